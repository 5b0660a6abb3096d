//! The proxies that the environment names.

use std::{env, io};

use reqwest::{NoProxy, Proxy};

/// A proxy would take these for itself.
const LOOPBACK: &str = "localhost,localhost.,127.0.0.0/8,::1,::ffff:127.0.0.0/104";

/// reqwest reads the same variables, but makes no exception for loopback.
pub fn from_environment() -> io::Result<Vec<Proxy>> {
    let mut exceptions = variable("NO_PROXY").unwrap_or_default();
    if exceptions.split(',').any(|entry| entry.trim() == "*") {
        // To reqwest, the star covers only names.
        exceptions.push_str(",0.0.0.0/0,::/0");
    }
    let exceptions = NoProxy::from_string(&format!("{LOOPBACK},{exceptions}"));
    let proxies = [
        ("HTTPS_PROXY", variable("HTTPS_PROXY").map(Proxy::https)),
        ("HTTP_PROXY", variable("HTTP_PROXY").map(Proxy::http)),
    ];
    let given = proxies.into_iter().filter_map(|(name, proxy)| Some((name, proxy?)));
    given
        .map(|(name, proxy)| match proxy {
            Ok(proxy) => Ok(proxy.no_proxy(exceptions.clone())),
            // The library's message can quote the value, and with it a password.
            Err(_) => Err(io::Error::other(format!("{name} must look like http://host:3128"))),
        })
        .collect()
}

fn variable(name: &str) -> Option<String> {
    let read = |name: &str| Some(env::var(name).ok()?.trim().to_owned()).filter(|v| !v.is_empty());
    read(name).or_else(|| read(&name.to_lowercase()))
}
