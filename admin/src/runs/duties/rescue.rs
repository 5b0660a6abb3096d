//! Picks up runs whose wake time has come: retries that are due, runs waiting for
//! an executor, work that a dead admin left, and attempts whose executor must be asked.
//! No admin owns a run, so any of them may do this.

use std::time::Duration;

use futures_util::{FutureExt, TryFutureExt};

use super::pause_until;
use crate::base::{JobId, Millis, RunId};
use crate::db::Result;
use crate::jobs::job::Blocking;
use crate::runs::RunFilter;
use crate::runs::attempt::{Attempt, Delivery};
use crate::runs::run::State;
use crate::runs::scheduler::Scheduler;
use crate::runs::set_aside::{self, Work};
use crate::runs::transaction::{LockedJob, RunTransaction};

const BATCH: usize = 1_024;
const WAIT_FOR_INBOX: Duration = Duration::from_secs(5);
const RUNS_SEARCHED: usize = 30;

/// Advances one batch, and returns how long to sleep.
pub async fn pass(scheduler: &Scheduler) -> Result<Millis> {
    let now = scheduler.now();
    let left_out = scheduler.set_aside.jobs(Work::Watching, now);
    let next = scheduler.live_store.read().await?.earliest_wake_at(&left_out).await?;
    if next.is_none_or(|next| next > now) {
        return Ok(pause_until(scheduler, next, now));
    }
    // An attempt whose answer is still in the inbox looks neglected. Asking again would add
    // to the inbox, and take the locks that emptying it needs, until nothing else gets done.
    if !scheduler.dispatcher.record(Vec::new(), None, WAIT_FOR_INBOX).await {
        return Ok(pause_until(scheduler, next, now));
    }
    let due = scheduler.live_store.read().await?.runs_to_wake(now, &left_out, BATCH).await?;
    let jobs: Vec<_> = due.iter().map(|&(_, job)| job).collect();
    match set_aside::guarded(advance(scheduler, &due, jobs.clone())).await {
        Ok(true) => {}
        Ok(false) => return Ok(pause_until(scheduler, next, now)),
        Err(_) => {
            let part = |jobs| advance(scheduler, &due, jobs).map_ok(drop).boxed();
            set_aside::isolate(scheduler, Work::Watching, jobs, part).await?;
        }
    }
    Ok(0)
}

/// Those of the runs that belong to `jobs`. False if other transactions hold them all.
async fn advance(scheduler: &Scheduler, due: &[(RunId, JobId)], jobs: Vec<JobId>) -> Result<bool> {
    let mut tx = scheduler.live_store.begin().await?;
    let cursors = tx.lock_free_jobs(&jobs).await?;
    if cursors.is_empty() {
        return Ok(false);
    }
    let mut transaction = RunTransaction::open(scheduler, tx, cursors).await?;
    let held = due.iter().copied().filter(|&(_, job)| transaction.locked_job(job).is_some());
    let runs: Vec<_> = held.map(|(run, _)| run).collect();
    transaction.trusted_now()?;
    transaction.load(&runs).await?;
    mark_overtaken(&mut transaction).await?;
    transaction.commit().await?;
    Ok(true)
}

/// A stock executor that is never idle for a job cannot show that one attempt is gone. But it
/// takes a job's triggers in order, so one is gone once a later one has succeeded there, or
/// was sent after it had been idle.
async fn mark_overtaken(transaction: &mut RunTransaction<'_>) -> Result<()> {
    let now = transaction.now;
    let is_unexplained = |attempt: &Attempt| {
        let is_old =
            |sent: &Delivery| !sent.is_native() && now - sent.sent_at >= sent.watch().interval;
        attempt.is_due(now)
            && !attempt.pending.overtaken
            && attempt.delivery.as_ref().is_some_and(is_old)
    };
    let mut jobs = Vec::new();
    for locked_job in transaction
        .locked_jobs()
        .filter(|locked_job| locked_job.job.spec.blocking != Blocking::CoverEarly)
    {
        if locked_job.runs().any(|run| run.attempts.iter().any(is_unexplained)) {
            jobs.push(locked_job.job_id());
        }
    }
    for job_id in jobs {
        let filter = RunFilter { job_id: Some(job_id), state: None };
        let recent = transaction.tx.list_runs(filter, None, RUNS_SEARCHED).await?.items;
        let sent: Vec<_> = (recent.iter().flat_map(|run| &run.attempts))
            .filter_map(|attempt| Some((attempt.delivery.as_ref()?, attempt.state)))
            .collect();
        let runs = transaction.locked_job(job_id).into_iter().flat_map(LockedJob::runs);
        for attempt in
            runs.flat_map(|run| &mut run.attempts).filter(|attempt| is_unexplained(attempt))
        {
            let (Some(own), pending) = (&attempt.delivery, &mut attempt.pending) else { continue };
            pending.overtaken = sent.iter().any(|&(other, state)| {
                // A trigger may be held up for a while, and so arrive after a somewhat later one.
                let is_later = other.sent_at > own.sent_at + own.watch().interval;
                other.executor == own.executor
                    && is_later
                    && (state == State::Succeeded || pending.seen_idle)
            });
            pending.seen_idle |= pending.overtaken;
        }
    }
    Ok(())
}
