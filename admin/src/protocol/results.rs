//! What an executor's result means.

use belfry_common::native::{Ending, Outcome};
use belfry_common::wire::{self, Callback};

use crate::base::{Millis, input};
use crate::runs::attempt::{Event, Notice, Report, StockResultQuirk};
use crate::runs::run::State;
use crate::texts::{self, Text};

/// How the Rust SDK and Node's executor begin the result of a trigger that found its job busy.
const BUSY_PHRASES: [&str; 2] = ["Discard the job;", "There is already have a same job"];

/// The stock executors whose results differ from the others'.
#[derive(Clone, Copy, PartialEq, Eq)]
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

/// Fails for an item without a result.
pub fn notice(result: Callback, library: Library, now: Millis) -> Result<Notice, String> {
    let (attempt_id, code, ending) = (result.log_id, result.code(), result.belfry);
    let sent_at = result.date.get().filter(|_| ending.is_some());
    let triggered_at = result.date.get().filter(|&date| library != Library::Other && date > 0);
    let message = input::message(&result.into_message());
    let event = match ending {
        Some(ending) => native_event(ending, Text::plain(message)),
        None => {
            let code =
                code.ok_or_else(|| format!("logId {attempt_id}: handleCode is missing or 0"))?;
            Event::Finished(Report {
                triggered_at,
                ..stock_report(code, message, library == Library::Go, now)
            })
        }
    };
    Ok(Notice { attempt_id, sent_at, event, left_at: None })
}

fn native_event(ending: Ending, message: Text) -> Event {
    let state = match ending.outcome {
        Outcome::Succeeded => State::Succeeded,
        Outcome::Failed => State::Failed,
        Outcome::TimedOut => State::TimedOut,
        Outcome::Killed => State::Killed,
        Outcome::Interrupted => State::Lost,
        Outcome::Returned => return Event::Returned(texts::handed_back(message)),
    };
    // The executor explains these endings in English. A code lets other languages add their own.
    let message = match state {
        _ if message.is_empty() => message,
        State::TimedOut => texts::stopped_at_timeout(message),
        State::Killed => texts::stopped_by_executor(message),
        State::Lost => texts::interrupted(message),
        _ => message,
    };
    let (started_at, finished_at) = (ending.started_at, Some(ending.finished_at));
    Event::Finished(Report {
        state,
        message,
        started_at,
        finished_at,
        triggered_at: None,
        may_hide_a_kill: false,
        quirk: None,
    })
}

fn stock_report(code: i32, message: String, is_go: bool, now: Millis) -> Report {
    let state = match code {
        wire::SUCCESS => State::Succeeded,
        wire::TIMEOUT => State::TimedOut,
        // pyxxl has no code for it.
        _ if message == "TimeoutError" => State::TimedOut,
        _ => State::Failed,
    };
    let quirk = match state {
        State::Succeeded if is_go => Some(StockResultQuirk::Timeout { heard_at: now }),
        // Node's word for it.
        State::Failed if message == "timeout" => Some(StockResultQuirk::Timeout { heard_at: now }),
        State::Failed if BUSY_PHRASES.iter().any(|phrase| message.starts_with(phrase)) => {
            Some(StockResultQuirk::Discard)
        }
        _ => None,
    };
    Report {
        state,
        message: Text::plain(without_reflection(&message).replace("<br>", "\n")),
        started_at: None,
        finished_at: Some(now),
        triggered_at: None,
        may_hide_a_kill: is_go || state == State::Failed,
        quirk,
    }
}

/// Java wraps whatever a handler throws, which would give all its failures the same reason.
fn without_reflection(trace: &str) -> &str {
    let wrapped = trace.strip_prefix("java.lang.reflect.InvocationTargetException");
    wrapped.and_then(|rest| rest.split_once("\nCaused by: ")).map_or(trace, |(_, cause)| cause)
}
