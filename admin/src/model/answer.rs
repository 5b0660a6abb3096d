//! What became of a job at some time, in one word and one sentence.

use super::Millis;
use super::misfire::LATE_LIMIT;
use super::run::{Cause, Run, State};
use super::time::SECOND;
use super::words::word_enum;

word_enum!(Verdict {
    Ran = "ran",
    Late = "late",
    /// It is still waiting, or ended without reaching an executor.
    NotStarted = "not_started",
    SkippedForOverlap = "skipped_for_overlap",
    SkippedForCalendar = "skipped_for_calendar",
    SkippedForOutage = "skipped_for_outage",
    SkippedForParent = "skipped_for_parent",
    /// An edit put its time into the past, or took it out of the schedule while it waited.
    SkippedForEdit = "skipped_for_edit",
    /// Its executor did not take triggers fast enough.
    SkippedForExecutor = "skipped_for_executor",
    Paused = "paused",
    NotDue = "not_due",
    Upcoming = "upcoming",
    /// Its record has been pruned or cleared.
    Forgotten = "forgotten",
});

impl Verdict {
    pub fn of_record(run: &Run) -> (Self, String) {
        let (id, state) = (run.id, run.state);
        let reason = run.reason.as_deref().unwrap_or_default();
        if state == State::Skipped {
            let verdict = match run.cause {
                Cause::Calendar => Self::SkippedForCalendar,
                _ if run.details.is_missed_by_edit && run.attempts.is_empty() => {
                    Self::SkippedForEdit
                }
                _ if run.details.missed.is_some() => Self::SkippedForOutage,
                _ if run.attempts.is_empty() => Self::SkippedForParent,
                _ if run.attempts.iter().any(|attempt| attempt.found_no_executor) => {
                    Self::SkippedForExecutor
                }
                _ if run.details.retries_stopped.is_some() => Self::Paused,
                _ => Self::SkippedForOverlap,
            };
            return (verdict, format!("it was skipped: {reason}"));
        }
        let outcome = match (state.has_ended(), reason) {
            (true, "") => format!("run {id} {state}"),
            (false, "") => format!("run {id} is {state}"),
            (true, _) => format!("run {id} ended {state}: {reason}"),
            (false, _) => format!("run {id} is {state}: {reason}"),
        };
        let was_taken =
            run.attempts.iter().any(|attempt| attempt.delivery.is_some() && !attempt.refused);
        match (lateness(run).filter(|_| was_taken && state != State::Queued), run.cause) {
            (None, _) => (Self::NotStarted, format!("it has not started; {outcome}")),
            (Some(late), cause) if cause.is_scheduled() && late > LATE_LIMIT => {
                let why = match cause {
                    _ if run.details.is_missed_by_edit => ", as an edit put its time into the past",
                    Cause::Misfire => ", as no admin could fire it in time",
                    _ => "",
                };
                (Self::Late, format!("it ran {} s late{why}; {outcome}", late / SECOND))
            }
            (_, Cause::Schedule | Cause::Misfire) => {
                (Self::Ran, format!("it ran on time; {outcome}"))
            }
            (_, Cause::Parent) => (Self::Ran, format!("it ran after its parent; {outcome}")),
            _ => (
                Self::Ran,
                format!(
                    "{} started it; {outcome}",
                    run.details.started_by.as_deref().unwrap_or("someone")
                ),
            ),
        }
    }
}

/// A stock executor reports no start, so there it counts until the sending.
fn lateness(run: &Run) -> Option<Millis> {
    Some(run.started_at().or(run.first_sent_at())? - run.due_at)
}
