//! Where the console is served, and the cookies that follow from that.

use std::sync::Arc;

use axum::http::HeaderMap;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use url::Url;

pub use crate::base::cookies::cookie;
use crate::node::Node;

const LARGE_FORMS_OF_STRANGERS: usize = 2;

pub struct Site {
    pub node: Arc<Node>,
    /// The public URL's path, which a proxy removes from requests: empty, or such as `/belfry`.
    pub base: String,
    /// The public URL's scheme, host and port.
    pub origin: String,
    pub session_cookie: String,
    /// Bounds the memory that large forms take before their senders have signed in.
    pub strangers_forms: Semaphore,
}

impl Site {
    pub fn new(node: Arc<Node>) -> Self {
        let public_url = &node.settings.public_url;
        let url = Url::parse(public_url).ok();
        // Browsers send a host's cookies to all its ports, so each installation names its own.
        let installation = hex::encode(&Sha256::digest(public_url.as_bytes())[..4]);
        Self {
            base: url.as_ref().map_or("", |url| url.path().trim_end_matches('/')).to_owned(),
            origin: url.map(|url| url.origin().ascii_serialization()).unwrap_or_default(),
            session_cookie: format!("belfry_session_{installation}"),
            strangers_forms: Semaphore::new(LARGE_FORMS_OF_STRANGERS),
            node,
        }
    }

    /// A `Set-Cookie` value. `Lax`, so that a link in an alarm mail opens signed in.
    pub fn cookie(&self, name: &str, value: &str, seconds: i64) -> String {
        let path = if self.base.is_empty() { "/" } else { &self.base };
        let secure = if self.origin.starts_with("https:") { "; Secure" } else { "" };
        format!("{name}={value}; Path={path}; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}")
    }
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
