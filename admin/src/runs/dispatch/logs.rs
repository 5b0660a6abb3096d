//! Reading an attempt's log from its executor.

use std::time::Duration;

use belfry_common::client::json;
use belfry_common::logs;
use belfry_common::native::AttemptKey;
use belfry_common::stock;
use belfry_common::wire::{self, LogDate, LogPage, LogRequest, Reply};

use super::{Dispatcher, Target};
use crate::texts::{Text, ToText};

/// An executor reports after half a second how far it has come.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(5);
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
    pub async fn search_logs(
        &self,
        target: &Target,
        search: &logs::Search,
    ) -> Result<logs::Matches, Text> {
        let reply =
            self.call::<Reply<_>>(target, logs::route::SEARCH, json(search), SEARCH_TIMEOUT).await;
        let reply = reply.map_err(|error| error.to_text())?.into_result();
        reply.map(Option::unwrap_or_default).map_err(|refusal| super::call::said(&refusal))
    }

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
        if !stock::has_new_lines(&page, from_line) {
            return Ok(LogText::nothing_from(from_line));
        }
        let mut text = match target.journal {
            Some(_) => page.log_content,
            None => stock::log_text(&page.log_content),
        };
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
