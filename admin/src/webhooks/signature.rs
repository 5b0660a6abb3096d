//! Checking that a delivery was signed with the webhook's secret.

use axum::http::HeaderMap;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::alarms::senders::webhook;
use crate::base::Millis;
use crate::base::time::{MINUTE, SECOND};
use crate::base::words::word_enum;
use crate::texts::{self, Text};

/// How old a Standard Webhooks signature may be, so that a recorded request is soon useless.
const TOLERANCE: Millis = 5 * MINUTE;

word_enum!(
    #[derive(Default)]
    Signature {
        #[default]
        None = "none",
        /// In `X-Hub-Signature-256`.
        Github = "github",
        /// As <https://www.standardwebhooks.com> specifies.
        Standard = "standard",
    }
);

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

impl Signature {
    /// Over the body's bytes as they came.
    pub fn verify(
        self,
        secret: &str,
        headers: &HeaderMap,
        body: &[u8],
        now: Millis,
    ) -> Result<(), Text> {
        let required =
            |name| header(headers, name).ok_or_else(|| texts::signature_header_missing(name));
        let is_right = match self {
            Self::None => true,
            Self::Github => {
                let hex = required("X-Hub-Signature-256")?.trim_start_matches("sha256=");
                hex::decode(hex).is_ok_and(|tag| matches(secret.as_bytes(), &[body], &tag))
            }
            Self::Standard => {
                let (id, time) = (required("webhook-id")?, required("webhook-timestamp")?);
                let age = time
                    .parse::<i64>()
                    .ok()
                    .and_then(|seconds| now.checked_sub(seconds.checked_mul(SECOND)?));
                if !age.is_some_and(|age| (-TOLERANCE..=TOLERANCE).contains(&age)) {
                    return Err(texts::signature_is_stale(TOLERANCE / MINUTE));
                }
                let (key, head) = (webhook::key(secret)?, format!("{id}.{time}."));
                let tags = required("webhook-signature")?
                    .split(' ')
                    .filter_map(|tag| tag.strip_prefix("v1,"));
                let mut tags = tags.take(16).filter_map(|tag| STANDARD.decode(tag).ok());
                tags.any(|tag| matches(&key, &[head.as_bytes(), body], &tag))
            }
        };
        if is_right { Ok(()) } else { Err(texts::signature_is_wrong()) }
    }
}

fn matches(key: &[u8], parts: &[&[u8]], tag: &[u8]) -> bool {
    Hmac::<Sha256>::new_from_slice(key).is_ok_and(|mut mac| {
        parts.iter().for_each(|part| mac.update(part));
        mac.verify_slice(tag).is_ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(all: &[(&'static str, &str)]) -> HeaderMap {
        all.iter().map(|&(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

    /// The test values in GitHub's "Validating webhook deliveries".
    #[test]
    fn githubs_own_example_verifies() {
        let tag = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
        let sent = headers(&[("x-hub-signature-256", tag)]);
        let verify =
            |body: &[u8]| Signature::Github.verify("It's a Secret to Everybody", &sent, body, 0);
        assert_eq!(verify(b"Hello, World!"), Ok(()));
        assert_eq!(verify(b"Hello, World!\n"), Err(texts::signature_is_wrong()));
    }

    /// The test values of the Standard Webhooks libraries.
    #[test]
    fn the_standards_own_example_verifies_while_it_is_fresh() {
        let sent = headers(&[
            ("webhook-id", "msg_p5jXN8AQM9LWM0D4loKWxJek"),
            ("webhook-timestamp", "1614265330"),
            (
                "webhook-signature",
                "v2,AAAA v1,AAAA v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
            ),
        ]);
        let (secret, body) = ("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", br#"{"test": 2432232314}"#);
        let verify = |age| Signature::Standard.verify(secret, &sent, body, 1_614_265_330_000 + age);
        assert_eq!([verify(0), verify(TOLERANCE)], [Ok(()), Ok(())]);
        assert_eq!(verify(TOLERANCE + 1), Err(texts::signature_is_stale(5)));
    }
}
