//! WeCom's group robot: <https://developer.work.weixin.qq.com/document/path/91770>.

use serde_json::json;
use url::Url;

use super::exchange::{Meaning, Reply, Request};
use super::message::Message;
use super::{Failure, layout};
use crate::base::time::MINUTE;
use crate::texts;

/// Of the content in UTF-8, not of the body.
const MAX_TEXT_BYTES: usize = 2_048;

pub fn request(url: Url, message: &Message) -> Request {
    let shown = layout::fit(layout::defuse(message), |m| layout::plain(m).len() <= MAX_TEXT_BYTES);
    Request::new(url, &json!({"msgtype": "text", "text": {"content": layout::plain(&shown)}}))
}

pub fn verdict(reply: &Reply) -> Result<(), Failure> {
    reply.by_code(texts::channel_wecom(), ("errcode", "errmsg"), |code, _| match code {
        -1 => Meaning::Passing(texts::service_busy()),
        // It counts by the minute.
        45009 => Meaning::TooFast(MINUTE),
        93000 => Meaning::Lasting(texts::robot_gone()),
        40058 => Meaning::Unsayable(texts::message_not_accepted()),
        _ => Meaning::Unknown,
    })
}
