//! The `health` subcommand of both binaries, so that an image needs no HTTP client of its own.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use crate::client;

const TIMEOUT: Duration = Duration::from_secs(5);

/// Its flag is named as the server's is, so `BELFRY_LISTEN` sets both.
#[derive(clap::Args)]
pub struct Probe {
    /// The address and port that the server listens on [default: as the server's]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
}

impl Probe {
    pub fn has_address(&self) -> bool {
        self.listen.is_some()
    }

    /// What `/readyz` says, as an error unless the server is ready.
    pub async fn run(self, default_port: u16) -> Result<String, String> {
        let listen = self.listen.unwrap_or_else(|| format!("127.0.0.1:{default_port}"));
        let address =
            listen.trim().parse().map_or(listen.clone(), |address| reachable(address).to_string());
        client::install_tls_provider();
        // The certificate is not checked: it names the public host, and no secret is sent.
        let client = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(TIMEOUT)
            .tls_certs_only([])
            .tls_danger_accept_invalid_certs(true);
        let client = client.build().map_err(|error| error.to_string())?;
        let get = |scheme| client.get(format!("{scheme}://{}/readyz", address.trim())).send();
        // Both are tried, as this process cannot see whether the server was given `--tls-cert`.
        let reply = match get("http").await {
            Err(error) if !error.is_timeout() => get("https").await,
            reply => reply,
        };
        let reply = reply.map_err(|_| format!("nothing answers at {}", address.trim()))?;
        let is_ready = reply.status().is_success();
        let text = reply.text().await.unwrap_or_default().trim().to_owned();
        if is_ready { Ok(text) } else { Err(text) }
    }
}

/// How this host reaches what listens on `address`.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    address
}
