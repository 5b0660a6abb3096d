//! Sets and lifts the deadlines of a transaction's runs. Only jobs that ask for them pay for them.

use std::collections::BTreeSet;

use super::incident::{Deadline, IncidentEvent, Kind, Trouble};
use crate::base::JobId;
use crate::db::Result;
use crate::runs::run::{Cause, State};
use crate::runs::transaction::{Entry, RunTransaction};

/// A firing also sets the deadlines of all that it should lead to, as that may never start.
pub async fn set(transaction: &mut RunTransaction<'_>) -> Result<()> {
    let expected: Vec<_> =
        transaction.changes().map(|entry| expected_of(transaction, entry)).collect();
    let unheld = expected.iter().flatten().filter(|&&job| transaction.held(job).is_none());
    let unheld: Vec<_> = unheld.copied().collect();
    let followers = transaction.scheduler.jobs.current(&mut transaction.tx, &unheld).await?;
    let mut deadlines = Vec::new();
    for (entry, expected) in transaction.changes().zip(expected) {
        let (run, job) = (&entry.run, &entry.job);
        for id in expected {
            let job = transaction.held(id).map(|locked_job| &locked_job.job).or(followers.get(&id));
            let deadline = |seconds| Deadline::new(Kind::Overdue, id, run.id, run.due_at, seconds);
            deadlines.extend(job.and_then(|job| job.spec.alarm.deadline_seconds).map(deadline));
        }
        if entry.became(|state| state == State::Running) {
            let deadline =
                |seconds| Deadline::new(Kind::Slow, job.id, run.id, transaction.now, seconds);
            deadlines.extend(job.spec.alarm.expected_seconds.map(deadline));
        }
    }
    transaction.tx.add_deadlines(&deadlines).await
}

/// The jobs that the new firing should lead to, its own included. None for any other run.
fn expected_of(
    transaction: &RunTransaction<'_>,
    Entry { run, stored, .. }: &Entry,
) -> BTreeSet<JobId> {
    let is_firing = stored.is_none()
        && run.is_root()
        && run.details.hold_id.is_none()
        && !matches!(run.cause, Cause::Calendar | Cause::Backfill | Cause::Repair);
    if is_firing { transaction.graph.usual_descendants(run.job_id) } else { BTreeSet::new() }
}

/// A run with nothing to do lifts the deadlines of its firing: its own, and those of what follows it.
pub async fn lift_needless(transaction: &mut RunTransaction<'_>) -> Result<()> {
    let idle =
        transaction.changes().filter(|entry| entry.has_changed() && entry.run.had_nothing_to_do());
    let mut needless = BTreeSet::new();
    for Entry { run, .. } in idle {
        needless.extend(
            transaction.graph.descendants([run.job_id]).into_iter().map(|job| (job, run.root_id)),
        );
    }
    let jobs = Vec::from_iter(needless.iter().map(|firing| firing.0));
    let mut lifted = transaction.tx.deadlines_of(&jobs).await?;
    lifted.retain(|deadline| needless.contains(&(deadline.job_id, deadline.run_id)));
    transaction.tx.delete_deadlines(&lifted).await
}

/// A success answers for its own due time and those before it.
pub async fn meet(transaction: &mut RunTransaction<'_>) -> Result<()> {
    let ended = || transaction.changes().filter(|entry| entry.became(|s| s == State::Succeeded));
    let watched =
        ended().filter(|entry| transaction[entry.run.job_id].job.spec.alarm.watches_time());
    let jobs: Vec<_> = watched.map(|entry| entry.run.job_id).collect();
    let (mut lifted, mut late) = (Vec::new(), Vec::new());
    for deadline in transaction.tx.deadlines_of(&jobs).await? {
        let locked_job = &transaction[deadline.job_id];
        let mut successes = (locked_job.changes().iter())
            .filter(|entry| entry.became(|state| state == State::Succeeded))
            .map(|entry| &entry.run);
        let answer = match deadline.kind {
            Kind::Slow => successes.find(|run| run.id == deadline.run_id),
            _ => successes.find(|run| run.due_at >= deadline.since),
        };
        let Some(run) = answer else { continue };
        // No admin was there to see the deadline pass.
        if deadline.kind == Kind::Overdue && run.finished_at() > Some(deadline.check_at) {
            late.push((deadline.job_id, Trouble::overdue(&deadline, Some(run), transaction.now)));
        }
        lifted.push(deadline);
    }
    for (job, trouble) in late {
        super::signals::store(transaction, job, IncidentEvent::Trouble(trouble)).await?;
    }
    transaction.tx.delete_deadlines(&lifted).await
}
