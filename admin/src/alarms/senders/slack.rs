//! Slack's incoming webhook: <https://docs.slack.dev/messaging/sending-messages-using-incoming-webhooks>.

use serde_json::{Value, json};
use url::Url;

use super::exchange::{Meaning, Reply, Request};
use super::message::Message;
use super::{Failure, layout};
use crate::texts;

const MAX_HEADER_CHARS: usize = 150;
const MAX_SECTION_CHARS: usize = 3_000;

pub fn request(url: Url, message: &Message) -> Request {
    let message =
        layout::fit(layout::defuse(message), |m| length(&layout::details(m)) <= MAX_SECTION_CHARS);
    let (title, details, (label, link)) =
        (&message.title, layout::details(&message), &message.link);
    let title_kind = if length(title) <= MAX_HEADER_CHARS { "header" } else { "section" };
    let mut blocks = Vec::from_iter(plain(title_kind, title));
    blocks.extend(plain("section", &details));
    if layout::is_web_address(link) {
        // Not a button, which needs an app that listens for the click.
        let text = format!("<{}|{}>", escape(link), escape(label));
        let text = json!({"type": "mrkdwn", "text": text, "verbatim": true});
        blocks.push(json!({"type": "section", "text": text}));
    } else {
        blocks.extend(plain("section", link));
    }
    let body = json!({
        // What a notification shows.
        "text": escape(title),
        "mrkdwn": false,
        "unfurl_links": false,
        "unfurl_media": false,
        "blocks": blocks,
    });
    Request::new(url, &body)
}

/// Slack refuses a block with no text.
fn plain(kind: &str, text: &str) -> Option<Value> {
    let block = json!({"type": kind, "text": {"type": "plain_text", "text": text, "emoji": false}});
    (!text.is_empty()).then_some(block)
}

/// Slack does not say what it counts as a character, so this is the stricter reading.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn verdict(reply: &Reply) -> Result<(), Failure> {
    let advice = match reply.body.trim() {
        "ok" if reply.status.is_success() => return Ok(()),
        "invalid_token" | "no_service" | "no_active_hooks" | "no_team" => texts::webhook_gone(),
        "channel_not_found" | "channel_is_archived" => texts::slack_channel_gone(),
        "action_prohibited" => texts::slack_posting_denied(),
        _ => return Err(reply.unexpected("Slack")),
    };
    Err(reply.refusal("Slack", Meaning::Lasting(advice)))
}
