//! DingTalk's custom robot: <https://help.dingtalk.io/open/development/custom-robots-send-group-messages>.

use serde_json::json;
use url::Url;

use super::exchange::{Meaning, Reply, Request};
use super::message::Message;
use super::{Failure, layout, signature};
use crate::base::Millis;
use crate::base::time::MINUTE;
use crate::texts;

const MAX_BODY_BYTES: usize = 20_000;
/// For more than 20 messages in a minute.
const PENALTY: Millis = 10 * MINUTE;

pub fn request(mut url: Url, secret: Option<&str>, message: &Message, now: Millis) -> Request {
    if let Some(secret) = secret {
        // A URL that was pasted from a script may have a stale signature in it.
        let mut kept: Vec<_> = url.query_pairs().into_owned().collect();
        kept.retain(|(name, _)| name != "timestamp" && name != "sign");
        url.query_pairs_mut()
            .clear()
            .extend_pairs(kept)
            .append_pair("timestamp", &now.to_string())
            .append_pair("sign", &signature::sign(secret.as_bytes(), &format!("{now}\n{secret}")));
    }
    let body = |shown: &Message| {
        json!({
            "msgtype": "text",
            // With it, DingTalk drops the repeat of a message whose reply was lost.
            "msgUuid": message.id,
            "text": {"content": layout::plain(shown)},
            "at": {"isAtAll": false},
        })
    };
    let shown =
        layout::fit(layout::defuse(message), |m| body(m).to_string().len() < MAX_BODY_BYTES);
    Request::new(url, &body(&shown))
}

pub fn verdict(reply: &Reply) -> Result<(), Failure> {
    reply.by_code(texts::channel_dingtalk(), ("errcode", "errmsg"), |code, _| match code {
        -1 => Meaning::Passing(texts::service_busy()),
        130101 | 410100 => Meaning::TooFast(PENALTY),
        // "sending too many messages per minute"
        660026 => Meaning::TooFast(MINUTE),
        90030 => Meaning::Lasting(texts::quota_used_up()),
        310000 => Meaning::Lasting(texts::check_robot_security()),
        300001 | 300005 | 400101 => Meaning::Lasting(texts::copy_robot_url()),
        400013 | 400102 | 400106 => Meaning::Lasting(texts::robot_off()),
        430101..=430104 => Meaning::Unsayable(texts::content_filtered()),
        460101 => Meaning::Unsayable(texts::message_too_large()),
        _ => Meaning::Unknown,
    })
}
