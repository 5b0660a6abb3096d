//! What a transaction's ended runs mean for incidents.

use std::collections::HashMap;

use super::incident::{Ending, IncidentEvent, Kind, Signal, Subject, Trouble};
use crate::base::{JobId, Millis};
use crate::db::Result;
use crate::history::streak::Streak;
use crate::jobs::job::Blocking;
use crate::runs::run::State;
use crate::runs::transaction::{Entry, LockedJob, RunTransaction};

/// Tells the duty that keeps incidents something about a job that the transaction holds.
pub async fn store(
    transaction: &mut RunTransaction<'_>,
    job: JobId,
    change: IncidentEvent,
) -> Result<()> {
    let signal = transaction.locked_job(job).map(|locked_job| signal(locked_job, change));
    transaction.tx.add_signals(signal.as_slice()).await
}

pub async fn store_outcomes(
    transaction: &mut RunTransaction<'_>,
    streaks: &HashMap<JobId, Streak>,
) -> Result<()> {
    let (now, mut signals) = (transaction.now, Vec::new());
    for locked_job in transaction.locked_jobs() {
        let streak = streaks.get(&locked_job.job_id());
        for change in troubles(locked_job, streak, now) {
            signals.push(signal(locked_job, change));
        }
        signals.extend(recovery(locked_job, streak).map(|change| signal(locked_job, change)));
    }
    transaction.tx.add_signals(&signals).await
}

/// The job's cursor remembers whether its next success is news.
fn signal(locked_job: &mut LockedJob, change: IncidentEvent) -> Signal {
    match change {
        IncidentEvent::Trouble(_) => locked_job.cursor.alarmed = true,
        IncidentEvent::Recovery(_) => locked_job.cursor.alarmed = false,
        _ => {}
    }
    Signal { subject: Subject::Job(locked_job.job_id()), change }
}

/// Its failures, missed times and ends of slow runs, in the order of the runs.
fn troubles(locked_job: &LockedJob, streak: Option<&Streak>, now: Millis) -> Vec<IncidentEvent> {
    let alarm = &locked_job.job.spec.alarm;
    let has_failed = |entry: &&Entry| entry.became(State::is_failure);
    let new_failures = locked_job.changes().iter().filter(has_failed).count() as i64;
    // A failure that a later run's success has overtaken is in no streak, but still counts.
    let mut in_a_row = streak.map_or(0, |streak| (streak.failures - new_failures).max(0));
    let mut changes = Vec::new();
    for entry in locked_job.changes().iter().filter(|entry| entry.became(State::has_ended)) {
        let run = &entry.run;
        if run.state.is_failure() {
            in_a_row += 1;
            if in_a_row >= alarm.after_failures.unwrap_or(1).into() {
                changes.push(IncidentEvent::Trouble(Trouble {
                    in_a_row,
                    ..Trouble::of_run(Kind::Failed, run, now)
                }));
            }
        } else if is_missed(entry) && !alarm.ignore_missed {
            changes.push(IncidentEvent::Trouble(Trouble::of_run(Kind::Missed, run, now)));
        }
        if run.details.overran {
            changes.push(IncidentEvent::SlowRunEnded { run_id: run.id, state: run.state });
        }
    }
    changes
}

/// A success is signalled only if the job has raised an alarm, so healthy jobs cost no write.
fn recovery(locked_job: &LockedJob, streak: Option<&Streak>) -> Option<IncidentEvent> {
    let success =
        locked_job.changes().iter().rfind(|entry| entry.became(|s| s == State::Succeeded));
    let success = success.filter(|_| locked_job.cursor.alarmed)?;
    let run_id = success.run.id;
    let corrects = success.stored.as_ref().is_some_and(|stored| stored.state.is_failure());
    match (streak, corrects) {
        (Some(_), corrects) => corrects.then_some(IncidentEvent::FailureWithdrawn),
        (None, true) => Some(IncidentEvent::Recovery(Ending::Corrected { run_id })),
        (None, false) => Some(IncidentEvent::Recovery(Ending::Succeeded { run_id })),
    }
}

/// A due time that did not run, though no person, hold, calendar or block strategy chose that.
fn is_missed(entry: &Entry) -> bool {
    let run = &entry.run;
    let was_chosen = run.details.retries_stopped.is_some()
        || run.details.hold_id.is_some()
        || !entry.job.spec.enabled
        || entry.job.spec.blocking == Blocking::DiscardLater
            && run.details.missed.is_none()
            && !run.attempts.iter().any(|attempt| attempt.found_no_executor);
    let is_closed = run.details.closure.is_some() || run.had_nothing_to_do();
    run.state == State::Skipped && run.cause.is_scheduled() && !was_chosen && !is_closed
}
