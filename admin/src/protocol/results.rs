//! What an executor's result means.

use belfry_common::native::{Ending, Outcome};
use belfry_common::stock::{self, Library};
use belfry_common::wire::{self, Callback};

use crate::base::{Millis, input};
use crate::runs::attempt::{Event, Notice, Report, StockResultQuirk};
use crate::runs::run::State;
use crate::texts::{self, Text};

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
        State::Failed if stock::reports_busy(&message) => Some(StockResultQuirk::Discard),
        _ => None,
    };
    Report {
        state,
        message: Text::plain(stock::message(&message)),
        started_at: None,
        finished_at: Some(now),
        triggered_at: None,
        may_hide_a_kill: is_go || state == State::Failed,
        quirk,
    }
}
