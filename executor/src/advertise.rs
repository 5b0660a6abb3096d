//! Works out the address at which the admins can reach this executor.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use url::Url;

use crate::Error;
use crate::builder::Settings;

const MAX_HOST_CHARS: usize = 64;

/// For an executor that listens on `bound`.
pub async fn url(settings: &Settings, bound: SocketAddr) -> Result<String, Error> {
    let scheme = if settings.tls.is_some() { "https" } else { "http" };
    Ok(match (&settings.advertise, &settings.advertised_host) {
        (Some(url), _) => url.clone(),
        (None, Some(host)) => format!("{scheme}://{host}:{}/", bound.port()),
        (None, None) => {
            let admins = settings.admins.clone();
            let found = tokio::task::spawn_blocking(move || discover(bound, &admins)).await;
            format!("{scheme}://{}/", found.map_err(Error::io("start"))??)
        }
    })
}

/// Hosts in different places may share a name, so a part of the journal's id follows it.
pub fn outbound_name(journal: &str) -> String {
    let system = rustix::system::uname();
    let host = system.nodename().to_string_lossy();
    let host = host.chars().filter(|&c| c.is_ascii_alphanumeric() || "-._".contains(c));
    let (host, id) =
        (String::from_iter(host.take(MAX_HOST_CHARS)), String::from_iter(journal.chars().take(8)));
    format!("{}{host}-{id}", belfry_common::outbound::SCHEME)
}

/// Blocks while it looks up the admins' names.
fn discover(bound: SocketAddr, admins: &[String]) -> Result<SocketAddr, Error> {
    let ip = match bound.ip() {
        ip if ip.is_unspecified() => facing(ip, &resolve(admins)?)?,
        ip if ip.is_loopback() => {
            // A name that does not resolve yet says nothing about where the admin is.
            check_local(bound, &resolve(admins).unwrap_or_default())?;
            ip
        }
        ip => ip,
    };
    Ok(SocketAddr::new(ip, bound.port()))
}

fn resolve(admins: &[String]) -> Result<Vec<SocketAddr>, Error> {
    let mut found = Vec::new();
    let mut failure = None;
    for admin in admins {
        match Url::parse(admin).map_err(io::Error::other).and_then(|url| url.socket_addrs(|| None))
        {
            Ok(addresses) => found.extend(addresses),
            Err(error) => failure = Some(format!("cannot look up {admin}: {error}")),
        }
    }
    match failure {
        Some(failure) if found.is_empty() => Err(advise(&failure)),
        _ => Ok(found),
    }
}

fn check_local(bound: SocketAddr, admins: &[SocketAddr]) -> Result<(), Error> {
    if admins.is_empty() || admins.iter().any(|admin| admin.ip().is_loopback()) {
        return Ok(());
    }
    Err(advise(&format!("it listens on {bound}, but the admin's address is not a loopback one")))
}

/// The local address that the routing table picks for an admin, preferring one on another host.
fn facing(any: IpAddr, admins: &[SocketAddr]) -> Result<IpAddr, Error> {
    let mut admins: Vec<_> =
        admins.iter().filter(|admin| any.is_ipv6() || admin.is_ipv4()).collect();
    admins.sort_by_key(|admin| admin.ip().is_loopback());
    let mut failure = "it listens on IPv4, and the admins have only IPv6 addresses".to_owned();
    for admin in admins {
        let any: IpAddr = if admin.is_ipv4() {
            Ipv4Addr::UNSPECIFIED.into()
        } else {
            Ipv6Addr::UNSPECIFIED.into()
        };
        // Connecting a UDP socket sends nothing.
        let socket = UdpSocket::bind((any, 0));
        match socket.and_then(|socket| socket.connect(admin).and_then(|()| socket.local_addr())) {
            Ok(local) => return Ok(local.ip()),
            Err(error) => failure = format!("there is no route to {admin}: {error}"),
        }
    }
    Err(advise(&failure))
}

fn advise(cause: &str) -> Error {
    Error::Advertise { problem: format!("{cause}; set the address to advertise") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_becomes_the_address_that_faces_the_admin() {
        let admins = ["http://127.0.0.1:8080/xxl-job-admin".to_owned()];
        let found = discover("0.0.0.0:9999".parse().unwrap(), &admins).unwrap();
        assert_eq!(found.to_string(), "127.0.0.1:9999");
    }

    #[test]
    fn an_address_that_no_admin_can_reach_is_explained() {
        let remote = ["192.0.2.1:8080".parse().unwrap()];
        let error = check_local("127.0.0.1:9999".parse().unwrap(), &remote).unwrap_err();
        assert!(error.to_string().contains("listens on 127.0.0.1:9999"), "{error}");

        let error = discover("0.0.0.0:9999".parse().unwrap(), &["http://[::1]:8080".into()]);
        assert!(error.unwrap_err().to_string().contains("only IPv6"));
    }
}
