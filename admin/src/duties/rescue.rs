//! Picks up runs whose wake time has come: retries that are due, runs waiting for
//! an executor, work that a dead admin left, and attempts whose executor must be asked.
//! No admin owns a run, so any of them may do this.

use std::time::Duration;

use futures_util::{FutureExt, TryFutureExt};

use super::pause_until;
use crate::ledger::{Book, Ledger};
use crate::model::attempt::{Attempt, Delivery};
use crate::model::job::Blocking;
use crate::model::run::State;
use crate::model::{JobId, Millis, RunId};
use crate::node::Node;
use crate::set_aside::{self, Work};
use crate::store::{Result, RunFilter};

const BATCH: usize = 1_024;
const WAIT_FOR_INBOX: Duration = Duration::from_secs(5);
const RUNS_SEARCHED: usize = 30;

/// Advances one batch, and returns how long to sleep.
pub async fn pass(node: &Node) -> Result<Millis> {
    let now = node.now();
    let left_out = node.set_aside.jobs(Work::Watching, now);
    let next = node.live_store.read().await?.earliest_wake_at(&left_out).await?;
    if next.is_none_or(|next| next > now) {
        return Ok(pause_until(node, next, now));
    }
    // An attempt whose answer is still in the inbox looks neglected. Asking again would add
    // to the inbox, and take the locks that emptying it needs, until nothing else gets done.
    if !node.link.record(Vec::new(), None, WAIT_FOR_INBOX).await {
        return Ok(pause_until(node, next, now));
    }
    let due = node.live_store.read().await?.runs_to_wake(now, &left_out, BATCH).await?;
    let jobs: Vec<_> = due.iter().map(|&(_, job)| job).collect();
    match set_aside::guarded(advance(node, &due, jobs.clone())).await {
        Ok(true) => {}
        Ok(false) => return Ok(pause_until(node, next, now)),
        Err(_) => {
            let part = |jobs| advance(node, &due, jobs).map_ok(drop).boxed();
            set_aside::isolate(node, Work::Watching, jobs, part).await?;
        }
    }
    Ok(0)
}

/// Those of the runs that belong to `jobs`. False if other transactions hold them all.
async fn advance(node: &Node, due: &[(RunId, JobId)], jobs: Vec<JobId>) -> Result<bool> {
    let mut tx = node.live_store.begin().await?;
    let cursors = tx.lock_free_jobs(&jobs).await?;
    if cursors.is_empty() {
        return Ok(false);
    }
    let mut ledger = Ledger::open(node, tx, cursors).await?;
    let held = due.iter().copied().filter(|&(_, job)| ledger.book(job).is_some());
    let runs: Vec<_> = held.map(|(run, _)| run).collect();
    ledger.trusted_now()?;
    ledger.load(&runs).await?;
    mark_overtaken(&mut ledger).await?;
    ledger.commit().await?;
    Ok(true)
}

/// A stock executor that is never idle for a job cannot show that one attempt is gone. But it
/// takes a job's triggers in order, so one is gone once a later one has succeeded there, or
/// was sent after it had been idle.
async fn mark_overtaken(ledger: &mut Ledger<'_>) -> Result<()> {
    let now = ledger.now;
    let is_unexplained = |attempt: &Attempt| {
        let is_old =
            |sent: &Delivery| !sent.is_native() && now - sent.sent_at >= sent.watch().interval;
        attempt.is_due(now)
            && !attempt.pending.overtaken
            && attempt.delivery.as_ref().is_some_and(is_old)
    };
    let mut jobs = Vec::new();
    for book in ledger.books().filter(|book| book.job.spec.blocking != Blocking::CoverEarly) {
        if book.runs().any(|run| run.attempts.iter().any(is_unexplained)) {
            jobs.push(book.job_id());
        }
    }
    for job_id in jobs {
        let filter = RunFilter { job_id: Some(job_id), state: None };
        let recent = ledger.tx.list_runs(filter, None, RUNS_SEARCHED).await?.items;
        let sent: Vec<_> = (recent.iter().flat_map(|run| &run.attempts))
            .filter_map(|attempt| Some((attempt.delivery.as_ref()?, attempt.state)))
            .collect();
        let runs = ledger.book(job_id).into_iter().flat_map(Book::runs);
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
