//! The one signature that the services share, each with its own key and text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

/// HMAC-SHA256, in base64.
pub fn sign(key: &[u8], text: &str) -> String {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes keys of any length");
    mac.update(text.as_bytes());
    base64(&mac.finalize().into_bytes())
}

pub fn base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}
