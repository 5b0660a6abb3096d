//! The end of the log that a message is about.

use std::time::Duration;

use crate::alarms::outbox::Notice;
use crate::base::{AttemptId, RunId};
use crate::logs;
use crate::node::Node;

/// A message without its log is better than a late one.
const WAIT_LIMIT: Duration = Duration::from_secs(3);
const MAX_BYTES: usize = 8 << 10;

/// `None` if there is none, or it cannot be read in time.
pub async fn of(node: &Node, notice: &Notice) -> Option<String> {
    let is_bad_news = !notice.event.is_an_end();
    let incident = notice.incident.as_ref().filter(|_| is_bad_news && notice.log_lines > 0)?;
    let reading = read(node, incident.run_id?, incident.attempt_id?, notice.log_lines);
    let text = tokio::time::timeout(WAIT_LIMIT, reading).await.ok()??;
    let text = anstream::adapter::strip_str(&text).to_string();
    let lines: Vec<_> = text.trim_end().lines().collect();
    let tail = lines[lines.len().saturating_sub(notice.log_lines as usize)..].join("\n");
    Some(tail).filter(|tail| !tail.is_empty())
}

async fn read(node: &Node, run: RunId, attempt: AttemptId, lines: u32) -> Option<String> {
    let mut conn = node.store.read().await.ok()?;
    if let Some(copy) = conn.log_copy(attempt).await.ok()? {
        return Some(end_of(copy.text));
    }
    let run = conn.run_with(run, attempt).await.ok()??;
    drop(conn);
    let attempt = run.attempts.iter().find(|other| other.id == attempt)?;
    let (mut text, mut from_line) = (String::new(), 1);
    loop {
        let page = logs::read(node, &run, attempt, from_line).await.ok()?;
        text = end_of(text + &page.text);
        if page.text.is_empty() || page.lines.is_some_and(|count| page.next_line > count) {
            return Some(text);
        }
        from_line = page.next_line.max(page.lines.map_or(0, |count| count - i64::from(lines) + 1));
    }
}

fn end_of(mut text: String) -> String {
    text.split_off(text.ceil_char_boundary(text.len().saturating_sub(MAX_BYTES)))
}
