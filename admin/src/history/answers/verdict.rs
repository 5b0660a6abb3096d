//! What became of a job at some time, in one word and one sentence.

use crate::base::Millis;
use crate::base::time::SECOND;
use crate::base::words::word_enum;
use crate::runs::run::{Cause, Run, State};
use crate::schedules::misfire::LATE_LIMIT;
use crate::texts::{self, Text};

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
    SkippedForHold = "skipped_for_hold",
    Paused = "paused",
    NotDue = "not_due",
    Upcoming = "upcoming",
    /// Its record has been pruned or cleared.
    Forgotten = "forgotten",
});

impl Verdict {
    pub fn of_record(run: &Run) -> (Self, Text) {
        let (id, state) = (run.id, run.state);
        let reason = run.reason.clone().unwrap_or_default();
        if state == State::Skipped && (!run.had_nothing_to_do() || run.attempts.is_empty()) {
            let verdict = match run.cause {
                Cause::Calendar => Self::SkippedForCalendar,
                _ if run.details.hold_id.is_some() && run.details.unheld_at.is_none() => {
                    Self::SkippedForHold
                }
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
            return (verdict, texts::answer_skipped(&reason));
        }
        let outcome = match (state.has_ended(), reason.is_empty()) {
            (true, true) => texts::run_ended(id, state),
            (false, true) => texts::run_is(id, state),
            (true, _) => texts::run_ended_because(id, state, &reason),
            (false, _) => texts::run_is_because(id, state, &reason),
        };
        let was_taken =
            run.attempts.iter().any(|attempt| attempt.delivery.is_some() && !attempt.refused);
        match (lateness(run).filter(|_| was_taken && state != State::Queued), run.cause) {
            (None, _) => (Self::NotStarted, texts::answer_not_started(&outcome)),
            (Some(late), cause) if cause.is_scheduled() && late > LATE_LIMIT => {
                let why = match cause {
                    _ if run.details.unheld_at.is_some() => texts::late_by_hold(),
                    _ if run.details.is_missed_by_edit => texts::late_by_edit(),
                    Cause::Misfire => texts::late_by_outage(),
                    _ => Text::default(),
                };
                (Self::Late, texts::answer_late(late / SECOND, &why, &outcome))
            }
            (_, Cause::Schedule | Cause::Misfire) => (Self::Ran, texts::answer_on_time(&outcome)),
            (_, Cause::Webhook) => (Self::Ran, texts::answer_by_webhook(&outcome)),
            (_, Cause::Parent) => (Self::Ran, texts::answer_after_parent(&outcome)),
            _ => (
                Self::Ran,
                texts::answer_by_hand(
                    run.details.started_by.as_deref().unwrap_or("someone"),
                    &outcome,
                ),
            ),
        }
    }
}

/// A stock executor reports no start, so there it counts until the sending.
fn lateness(run: &Run) -> Option<Millis> {
    Some(run.started_at().or(run.first_sent_at())? - run.due_at)
}
