//! Lark's and Feishu's custom bot: <https://open.feishu.cn/document/client-docs/bot-v3/add-custom-bot>.

use serde_json::json;
use url::Url;

use super::exchange::{Meaning, Reply, Request};
use super::message::Message;
use super::{Failure, layout, signature};
use crate::base::Millis;
use crate::base::time::{MINUTE, SECOND};
use crate::texts;

/// The stricter reading of "20 KB".
const MAX_BODY_BYTES: usize = 20_000;

pub fn request(url: Url, secret: Option<&str>, message: &Message, now: Millis) -> Request {
    let seconds = now / SECOND;
    // Unlike DingTalk's, the time and the secret are the key, and the text is empty.
    let signature =
        secret.map(|secret| signature::sign(format!("{seconds}\n{secret}").as_bytes(), ""));
    let body = |shown: &Message| {
        let mut body = json!({"msg_type": "text", "content": {"text": layout::plain(shown)}});
        if let Some(signature) = &signature {
            body["timestamp"] = seconds.to_string().into();
            body["sign"] = signature.as_str().into();
        }
        body
    };
    let shown =
        layout::fit(layout::defuse(message), |m| body(m).to_string().len() < MAX_BODY_BYTES);
    let request = Request::new(url, &body(&shown));
    Request { signature, ..request }
}

pub fn verdict(reply: &Reply) -> Result<(), Failure> {
    reply.by_code(texts::channel_lark(), ("code", "msg"), |code, said| match code {
        // It counts by the minute, and also sheds load on the hour and the half hour.
        11232 => Meaning::TooFast(MINUTE),
        // The same code stands for a bad request and for too many.
        9499 if said.to_lowercase().contains("too many request") => Meaning::TooFast(MINUTE),
        9499 => Meaning::Unsayable(texts::message_not_accepted()),
        19001 => Meaning::Lasting(texts::bot_gone()),
        19021 => Meaning::Lasting(texts::check_bot_secret()),
        19022 => Meaning::Lasting(texts::address_not_allowed()),
        19024 => Meaning::Lasting(texts::keyword_missing()),
        _ => Meaning::Unknown,
    })
}
