//! Reading an attempt's log from its executor.

use std::time::Duration;

use belfry_common::client::json;
use belfry_common::native::AttemptKey;
use belfry_common::wire::{self, LogDate, LogPage, LogRequest, Reply};

use super::{Dispatcher, Target};
use crate::texts::{Text, ToText};

/// pyxxl gives this as whichever line is asked for.
const PYXXL_NO_LOG: &str = "No such logid logs.";
const TIMEOUT: Duration = Duration::from_secs(10);

/// Some lines of a log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogText {
    /// Whole lines. Empty when there is nothing new.
    pub text: String,
    pub next_line: i64,
    /// How many lines the whole log has so far, if the executor says.
    pub lines: Option<i64>,
    /// The executor has removed some of these lines.
    pub has_gaps: bool,
}

impl LogText {
    pub fn nothing_from(line: i64) -> Self {
        Self { text: String::new(), next_line: line, lines: None, has_gaps: false }
    }
}

impl Dispatcher {
    /// The lines from `from_line` on, as many as the executor gives at once.
    pub async fn log(
        &self,
        target: &Target,
        key: AttemptKey,
        from_line: i64,
    ) -> Result<LogText, Text> {
        let request = LogRequest {
            log_id: key.log_id,
            date: LogDate::new(key.log_date_time),
            from_line_num: from_line,
            job_id: Some(key.job_id),
        };
        let reply: Reply<LogPage> = self
            .call(target, wire::route::LOG, json(&request), TIMEOUT)
            .await
            .map_err(|error| error.to_text())?;
        let page = reply.into_result().map_err(Text::plain)?.unwrap_or_default();
        // `isEnd` means something else to every executor. With nothing new, Java's gives a
        // lower line number (and for a missing file an error text), and pyxxl no text.
        if page.to_line_num < from_line || ["", PYXXL_NO_LOG].contains(&page.log_content.as_str()) {
            return Ok(LogText::nothing_from(from_line));
        }
        let mut text = page.log_content;
        if target.journal.is_none() {
            // Node's executor starts each line with a line break, instead of ending it with one.
            if text.starts_with('\n') && !text.ends_with('\n') {
                text.remove(0);
            }
            text = text.replace("<br>", "\n");
        }
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let lines = page.belfry.map(|extent| extent.lines);
        Ok(LogText {
            text,
            next_line: page.to_line_num.saturating_add(1),
            lines,
            has_gaps: page.belfry.is_some_and(|extent| extent.has_gaps),
        })
    }
}
