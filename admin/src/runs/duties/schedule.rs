//! Claims due jobs: one transaction stores their runs and moves their next due time.
//!
//! That transaction begins just ahead of the due time, and commits when it has come. Meanwhile it
//! holds the jobs, so a pause or an edit waits for it, and a crash leaves nothing behind.
//!
//! One admin claims at a time, while the others stand by. Racing for the same jobs would only cost
//! the database more. They join in as soon as it falls behind or is gone, and whoever then gets the
//! lock keeps the turn. So there is no lease to wait out.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::pause_until;
use crate::base::{JobId, Millis};
use crate::db::{Counter, Result, Tx};
use crate::runs::scheduler::{POLL, Scheduler};
use crate::runs::set_aside::{self, Work};
use crate::runs::transaction::{AfterCommit, RunTransaction};

/// Small enough that the first of a burst leave while the rest are being stored.
const BATCH: usize = 256;
/// Each commit waits for the disk, so a claim takes several batches if their executors have room.
const BATCHES: usize = 4;
/// The share of an executor's queue that a claim may fill once the time has come. The executor
/// works on that while the next claim is stored. Ahead of time nothing can leave, so it fills all.
const SHARE_WHEN_DUE: f64 = 0.45;
/// After an outage each job may bring a hundred runs. Jobs past this many are left for the next
/// claim, so that no transaction holds its locks for long.
const MAX_RUNS: usize = 1_024;
/// A claim begins this long ahead, and a millisecond more for every so many jobs.
const LEAD: Millis = 3;
const JOBS_PER_MILLISECOND: i64 = 20;
/// The jobs are counted this long ahead: the longest lead, and time for other duties to end a pass.
const COUNTED_AHEAD: Millis = 100;
/// Jobs that have been due this long are claimed by any admin, whoever has the turn.
const STAND_BY: Millis = 250;
/// Well within the time for which a due time is merely late.
const WAIT_FOR_RESULTS: Duration = Duration::from_secs(1);

/// Makes one claim, and returns how long to sleep.
pub async fn pass(scheduler: &Scheduler) -> Result<Millis> {
    let left_out = scheduler.set_aside.jobs(Work::Firing, scheduler.now());
    let next = scheduler.live_store.read().await?.earliest_due_at_without(&left_out).await?;
    let now = scheduler.now();
    let Some(due) = next.filter(|due| due - now <= 2 * POLL) else { return Ok(POLL) };
    if scheduler.stands_by.load(Ordering::Relaxed) && now < due + STAND_BY {
        return Ok(pause_until(scheduler, Some(due + STAND_BY), now));
    } else if due - now > COUNTED_AHEAD {
        return Ok(pause_until(scheduler, Some(due - COUNTED_AHEAD), now));
    } else if due > now {
        let begin_at = due - lead(scheduler, due).await?;
        if begin_at > now {
            return Ok(pause_until(scheduler, Some(begin_at), now));
        }
    }
    scheduler.dispatcher.make_room().await;
    match set_aside::guarded(claim(scheduler, due)).await {
        Ok(has_claimed) => Ok(if has_claimed { 0 } else { pause_until(scheduler, next, now) }),
        Err(error) => {
            let limit = BATCH * BATCHES;
            let jobs = scheduler
                .live_store
                .read()
                .await?
                .due_jobs(scheduler.now(), &left_out, limit)
                .await?;
            if jobs.is_empty() {
                // One that failed ahead of time is looked into when that has come.
                return if due > now { Ok(pause_until(scheduler, next, now)) } else { Err(error) };
            }
            tracing::warn!(%error, "a claim failed, and is made again in parts");
            set_aside::isolate(scheduler, Work::Firing, jobs, |jobs| {
                Box::pin(claim_these(scheduler, jobs))
            })
            .await?;
            Ok(0)
        }
    }
}

async fn claim_these(scheduler: &Scheduler, jobs: Vec<JobId>) -> Result<()> {
    let mut tx = scheduler.live_store.begin().await?;
    let cursors = tx.lock_free_jobs(&jobs).await?;
    let mut transaction = RunTransaction::open(scheduler, tx, cursors).await?;
    transaction.answer_due_times(MAX_RUNS).await?;
    transaction.commit().await
}

/// Returns whether it found jobs, and their time came.
async fn claim(scheduler: &Scheduler, due: Millis) -> Result<bool> {
    let mut tx = scheduler.live_store.begin().await?;
    let has_turn = tx.try_lock(Counter::ClaimTurn).await?;
    scheduler.stands_by.store(!has_turn, Ordering::Relaxed);
    if !has_turn && scheduler.now() < due + STAND_BY {
        return Ok(false);
    }
    let as_of = due.max(scheduler.now());
    let Some(first) = Claim::prepare(scheduler, tx, as_of, Results::MayLag).await? else {
        return Ok(false);
    };
    let has_left_some = first.has_left_some;
    let has_come = first.commit_on_time(scheduler).await?;
    if has_come && has_left_some {
        scheduler.dispatcher.record(Vec::new(), None, WAIT_FOR_RESULTS).await;
        let tx = scheduler.live_store.begin().await?;
        if let Some(rest) = Claim::prepare(scheduler, tx, as_of, Results::AreIn).await? {
            rest.commit_on_time(scheduler).await?;
        }
    }
    Ok(has_come)
}

async fn lead(scheduler: &Scheduler, due: Millis) -> Result<Millis> {
    let jobs = scheduler.live_store.read().await?.count_due_at(due, BATCH * BATCHES).await?;
    scheduler.bursts.expect(due, jobs);
    Ok(LEAD + jobs / JOBS_PER_MILLISECOND)
}

/// Whether the results that came before the due time are recorded. Until they are, a job that
/// looks busy may not be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Results {
    MayLag,
    AreIn,
}

/// Runs that are written, and not yet committed.
pub struct Claim {
    as_of: Millis,
    tx: Tx,
    after_commits: Vec<AfterCommit>,
    has_left_some: bool,
}

impl Claim {
    /// Answers due times up to `as_of`, which may be just ahead.
    pub async fn prepare(
        scheduler: &Scheduler,
        mut tx: Tx,
        as_of: Millis,
        results: Results,
    ) -> Result<Option<Self>> {
        let share = if as_of > scheduler.now() { 1.0 } else { SHARE_WHEN_DUE };
        let (mut after_commits, mut runs) = (Vec::new(), 0);
        let (mut has_left_some, left_out) =
            (false, scheduler.set_aside.jobs(Work::Firing, scheduler.now()));
        while after_commits.len() < BATCHES && runs < MAX_RUNS && !has_left_some {
            let cursors = tx.lock_due_jobs(as_of, &left_out, BATCH).await?;
            if cursors.is_empty() {
                break;
            }
            let (is_last, fullness_before) =
                (cursors.len() < BATCH, scheduler.dispatcher.fullness());
            let mut transaction = RunTransaction::open(scheduler, tx, cursors).await?;
            transaction.anticipate(as_of);
            has_left_some = results == Results::MayLag && transaction.leave_out_contested().await?;
            transaction.answer_due_times(MAX_RUNS - runs).await?;
            let after_commit;
            (tx, after_commit) = transaction.write().await?;
            runs += after_commit.runs();
            // It then holds rows of the totals, which must be a transaction's last locks.
            let must_end = after_commit.ends_runs();
            after_commits.push(after_commit);
            // Another batch would take about as much room as this one has.
            let fullness = scheduler.dispatcher.fullness();
            if is_last || must_end || fullness + (fullness - fullness_before) > share {
                break;
            }
        }
        Ok((!after_commits.is_empty()).then_some(Self { as_of, tx, after_commits, has_left_some }))
    }

    /// False if the clock has not come that far, which rolls everything back.
    pub async fn commit_on_time(mut self, scheduler: &Scheduler) -> Result<bool> {
        let wait = (self.as_of - scheduler.now()).min(POLL);
        if wait > 0 {
            tokio::time::sleep(Duration::from_millis(wait.unsigned_abs())).await;
        }
        if scheduler.now() < self.as_of {
            return Ok(false);
        }
        self.tx.put_off_housekeeping();
        AfterCommit::commit(scheduler, self.tx, self.after_commits).await.map(|()| true)
    }
}
