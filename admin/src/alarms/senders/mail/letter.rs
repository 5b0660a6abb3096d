//! A message as a mail, in text and in HTML.

use lettre::Address;
use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{Mailbox, MultiPart};

use crate::alarms::senders::message::Message;
use crate::alarms::senders::{Failure, layout};
use crate::base::input;
use crate::texts;

/// Far below any server's limit, even with the HTML twin and its escapes.
const MAX_TEXT_BYTES: usize = 64 << 10;

pub fn compose(from: &Mailbox, to: &str, message: &Message) -> Result<lettre::Message, Failure> {
    let to: Address = input::trim(to)
        .parse()
        .map_err(|_| Failure::lasting(texts::bad_recipient(input::quote(to))))?;
    let shown = layout::fit(layout::tidy(message), |m| layout::plain(m).len() <= MAX_TEXT_BYTES);
    let domain =
        Some(from.email.domain()).filter(|name| name.is_ascii()).unwrap_or("belfry.invalid");
    let mut builder = lettre::Message::builder()
        .from(from.clone())
        .to(to.into())
        // A reader would decode "=?…?=", and with it any character at all.
        .subject(format!("[Belfry] {}", shown.title.replace("=?", "= ?")))
        .message_id(Some(format!("<{}@{domain}>", message.id)))
        // Keeps out-of-office replies away.
        .raw_header(HeaderValue::new(
            HeaderName::new_from_ascii_str("Auto-Submitted"),
            "auto-generated".into(),
        ));
    if let Some(thread) = &message.thread {
        builder = builder.references(format!("<{thread}@{domain}>"));
    }
    builder
        .multipart(MultiPart::alternative_plain_html(layout::plain(&shown), html(&shown)))
        .map_err(|error| Failure::lasting(texts::mail_not_written(error.to_string())))
}

/// Styles are inline, because mail readers drop style sheets.
fn html(message: &Message) -> String {
    let colour = if message.is_good_news { "#1a7f37" } else { "#cf222e" };
    let mut lines = vec![
        r#"<!DOCTYPE html><html><body style="font-family:sans-serif">"#.to_owned(),
        format!(r#"<h2 style="color:{colour}">{}</h2>"#, escape(&message.title)),
        "<table>".to_owned(),
    ];
    lines.extend(message.facts.iter().map(|(label, value)| {
        let style = "text-align:left;vertical-align:top;padding-right:1em;white-space:nowrap";
        format!(r#"<tr><th style="{style}">{}</th><td>{}</td></tr>"#, escape(label), escape(value))
    }));
    lines.push("</table>".to_owned());
    if let Some((label, items)) = &message.list {
        lines.push(format!("<h3>{}</h3><ul>", escape(label)));
        lines.extend(items.iter().map(|item| format!("<li>{}</li>", escape(item))));
        lines.push("</ul>".to_owned());
    }
    if let Some((label, log)) = &message.log {
        lines.push(format!("<h3>{}</h3>", escape(label)));
        lines.push(format!(r#"<pre style="white-space:pre-wrap">{}</pre>"#, escape(log)));
    }
    let (label, url) = &message.link;
    if layout::is_web_address(url) {
        lines.push(format!(r#"<p><a href="{}">{}</a></p>"#, escape(url), escape(label)));
    } else if !url.is_empty() {
        lines.push(format!("<p>{}: {}</p>", escape(label), escape(url)));
    }
    lines.push("</body></html>".to_owned());
    lines.join("\n")
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
