//! The habits of XXL-JOB's executor libraries, which an admin and a bridge must both know.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::wire::{Callback, LogPage, Reply};

/// How the Rust SDK and Node's executor begin the result of a trigger that found its job busy.
const BUSY_RESULTS: [&str; 2] = ["Discard the job;", "There is already have a same job"];
/// How Java, .NET, pyxxl and Go word a discard. They share its code with real refusals.
const DISCARDS: [&str; 4] =
    ["Discard Later", "：DISCARD_LATER", "has been discarded", "There are tasks running"];
/// pyxxl gives this as whichever line is asked for.
const PYXXL_NO_LOG: &str = "No such logid logs.";

/// The stock executors whose results differ from the others'.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Library {
    Java,
    /// It reports a stopped run as a success.
    Go,
    /// These date a result by their own clock, where Java's and Go's repeat the trigger's date.
    Other,
}

impl Library {
    pub fn of(user_agent: &str) -> Self {
        match user_agent.split('/').next() {
            Some("Java") => Self::Java,
            Some("Go-http-client") => Self::Go,
            _ => Self::Other,
        }
    }
}

/// The inner error is the executor's refusal.
pub fn read_trigger_reply(text: &RawValue) -> serde_json::Result<Result<(), String>> {
    // Go's executor refuses a trigger with a list shaped like a result.
    if text.get().starts_with('[') {
        let list = Vec::<Callback>::deserialize(text)?;
        return Ok(Err(list.into_iter().map(Callback::into_message).collect()));
    }
    <Reply>::deserialize(text).map(|reply| reply.into_result().map(drop))
}

/// The executor does not know the route, so nothing ran.
pub fn refuses_route(refusal: &str) -> bool {
    refusal.contains("uri-mapping(")
}

pub fn refuses_as_busy(refusal: &str) -> bool {
    DISCARDS.iter().any(|phrase| refusal.contains(phrase))
}

/// The executor took the trigger, and then found the job busy.
pub fn reports_busy(message: &str) -> bool {
    BUSY_RESULTS.iter().any(|phrase| message.starts_with(phrase))
}

/// A result's message as plain text.
pub fn message(text: &str) -> String {
    // Java wraps whatever a handler throws, which would give all its failures the same reason.
    let wrapped = text.strip_prefix("java.lang.reflect.InvocationTargetException");
    let cause = wrapped.and_then(|rest| rest.split_once("\nCaused by: "));
    with_line_breaks(cause.map_or(text, |(_, cause)| cause))
}

/// XXL-JOB's console shows logs and messages as HTML.
pub fn with_line_breaks(text: &str) -> String {
    text.replace("<br>", "\n")
}

/// `isEnd` means something else to every executor. With nothing new, Java's gives a lower line
/// number (and for a missing file an error text), and pyxxl no text.
pub fn has_new_lines(page: &LogPage, from_line: i64) -> bool {
    page.to_line_num >= from_line && !["", PYXXL_NO_LOG].contains(&page.log_content.as_str())
}

/// A page of a log as plain text.
pub fn log_text(content: &str) -> String {
    // Node's executor starts each line with a line break, instead of ending it with one.
    let rest = content.strip_prefix('\n').filter(|_| !content.ends_with('\n'));
    with_line_breaks(rest.unwrap_or(content))
}
