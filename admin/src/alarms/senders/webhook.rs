//! The generic webhook, signed as <https://www.standardwebhooks.com> specifies.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use url::Url;

use super::exchange::Request;
use super::message::Message;
use super::{Failure, layout, signature};
use crate::base::time::SECOND;
use crate::base::{Millis, input};
use crate::texts::{self, Text};

const KEY_PREFIX: &str = "whsec_";
const MIN_KEY_LENGTH: usize = 16;
/// The specification advises bodies under 20 kB, and the data repeats what the text says.
const MAX_TEXT_BYTES: usize = 8_000;

pub fn new_secret() -> String {
    format!("{KEY_PREFIX}{}", signature::base64(&rand::random::<[u8; 24]>()))
}

/// Says why a secret cannot sign, without quoting it.
pub fn check_secret(secret: &str) -> Result<(), Text> {
    key(secret).map(drop)
}

pub fn key(secret: &str) -> Result<Vec<u8>, Text> {
    let secret = input::trim(secret);
    match secret.strip_prefix(KEY_PREFIX) {
        Some(encoded) => STANDARD_NO_PAD
            .decode(encoded.trim_end_matches('='))
            .ok()
            .filter(|key| key.len() >= MIN_KEY_LENGTH)
            .ok_or_else(|| texts::secret_too_few_bytes(MIN_KEY_LENGTH, KEY_PREFIX)),
        None if secret.chars().count() >= MIN_KEY_LENGTH => Ok(secret.into()),
        None => Err(texts::secret_too_short(MIN_KEY_LENGTH)),
    }
}

pub(super) fn request(
    url: Url,
    secret: Option<&str>,
    message: &Message,
    now: Millis,
) -> Result<Request, Failure> {
    let key = key(secret.unwrap_or_default())
        .map_err(|cause| Failure::lasting(texts::bad_secret(&cause)))?;
    let shown = layout::fit(layout::tidy(message), |m| layout::plain(m).len() <= MAX_TEXT_BYTES);
    let mut fields = message.data.as_object().cloned().unwrap_or_default();
    fields.insert("id".into(), message.id.clone().into());
    fields.insert("text".into(), layout::plain(&shown).into());
    fields.insert("title".into(), shown.title.into());
    let mut request = Request::new(url, &fields.into());
    let seconds = now / SECOND;
    let signature = signature::sign(&key, &format!("{}.{seconds}.{}", message.id, request.body));
    request.headers = vec![
        ("webhook-id", message.id.clone()),
        ("webhook-timestamp", seconds.to_string()),
        ("webhook-signature", format!("v1,{signature}")),
    ];
    Ok(Request { signature: Some(signature), ..request })
}
