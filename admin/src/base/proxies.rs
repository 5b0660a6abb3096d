//! Who the client is, when a request has come through proxies.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

use super::input::{self, quote};

/// Those whose `X-Forwarded-For` is believed.
#[derive(Debug, Clone, Default)]
pub struct TrustedProxies(Vec<IpNet>);

impl TrustedProxies {
    pub fn parse(list: &str) -> Result<Self, String> {
        let entries = list.split([',', ' ']).map(input::trim).filter(|entry| !entry.is_empty());
        let network = |entry: &str| {
            let parsed = entry.parse().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from));
            parsed.map_err(|_| {
                format!("{} is not an address or a network such as 10.0.0.0/8", quote(entry))
            })
        };
        entries.map(network).collect::<Result<_, _>>().map(Self)
    }

    /// Each proxy appends whom it heard from. All before the last stranger could be made up.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(','));
        let mut client = peer.to_canonical();
        while self.0.iter().any(|network| network.contains(&client))
            && let Some(hop) = hops.next().and_then(address)
        {
            client = hop.to_canonical();
        }
        client
    }
}

/// Some proxies add the port.
fn address(hop: &str) -> Option<IpAddr> {
    let hop = hop.trim();
    hop.parse().ok().or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_trusted_proxies_have_added_is_believed() {
        let proxies = TrustedProxies::parse(" 10.0.0.0/8, ::1").unwrap();
        for (peer, lines, client) in [
            ("192.0.2.1", &["198.51.100.1"][..], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &["203.0.113.9, 198.51.100.1"], "198.51.100.1"),
            ("::ffff:10.0.0.1", &["203.0.113.9", "198.51.100.1:4711 , 10.0.0.2"], "198.51.100.1"),
            ("::1", &["198.51.100.1, unknown"], "::1"),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append("x-forwarded-for", line.parse().unwrap());
            }
            assert_eq!(proxies.client(peer.parse().unwrap(), &headers).to_string(), client);
        }
        assert!(TrustedProxies::parse("proxy.example").unwrap_err().contains("proxy.example"));
    }
}
