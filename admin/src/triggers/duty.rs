//! Starts the runs of triggers that are due. A trigger and its run are stored together.

use futures_util::FutureExt;

use crate::base::{JobId, Millis};
use crate::db::Result;
use crate::jobs::job::{Blocking, Job};
use crate::node::Node;
use crate::runs::run::{Cause, Run, State};
use crate::runs::scheduler::POLL;
use crate::runs::set_aside::{self, Work};
use crate::runs::transaction::RunTransaction;
use crate::texts;

const JOBS_AT_ONCE: usize = 16;
/// A job's triggers wait while it has this many live runs. It is fewer than may wait for
/// `max_concurrent` or on an executor, so that none is skipped there after an outage.
const MAX_LIVE_RUNS: usize = 100;
const PAUSE_WHEN_BUSY: Millis = 100;
const DROPPED_AT_ONCE: usize = 500;

/// Fires one batch, and returns how long to sleep.
pub async fn pass(node: &Node) -> Result<Millis> {
    let now = node.now();
    let left_out = node.set_aside.jobs(Work::Firing, now);
    let queues = node.live_store.read().await?.trigger_queues(&left_out, JOBS_AT_ONCE).await?;
    let due = Vec::from_iter(queues.iter().filter(|queue| queue.1 <= now).map(|queue| queue.0));
    if due.is_empty() {
        return Ok(queues.first().map_or(POLL, |queue| POLL.min(queue.1 - now)));
    }
    set_aside::isolate(node, Work::Firing, due, |jobs| fire(node, jobs).boxed()).await?;
    Ok(0)
}

async fn fire(node: &Node, jobs: Vec<JobId>) -> Result<()> {
    let mut transaction = RunTransaction::lock(node, &jobs).await?;
    let now = transaction.trusted_now()?;
    let current = node.jobs.current(&mut transaction.tx, &jobs).await?;
    for job_id in jobs {
        let tx = &mut transaction.tx;
        let Some(job) = current.get(&job_id) else {
            let mut dropped =
                tx.pending_triggers(job_id, (0, 0), Millis::MAX, DROPPED_AT_ONCE).await?;
            dropped.iter_mut().for_each(|trigger| trigger.ended_at = Some(now));
            tx.save_triggers(&dropped).await?;
            tx.renew_trigger_queue(job_id, -(dropped.len() as i64), 0).await?;
            continue;
        };
        // Otherwise its triggers would discard or cover each other.
        let limit = if job.spec.blocking == Blocking::Serial { MAX_LIVE_RUNS } else { 1 };
        let room = limit.saturating_sub(tx.live_run_ids(&[job_id]).await?.len());
        let mut due = tx.pending_triggers(job_id, (0, 0), now, room).await?;
        let ids =
            transaction.add(due.iter().map(|trigger| run_for(trigger, job, now)).collect()).await?;
        for (trigger, id) in due.iter_mut().zip(ids) {
            (trigger.ended_at, trigger.run_id) = (Some(now), Some(id));
        }
        transaction.tx.save_triggers(&due).await?;
        let not_before = if due.len() == room { now + PAUSE_WHEN_BUSY } else { 0 };
        transaction.tx.renew_trigger_queue(job_id, -(due.len() as i64), not_before).await?;
    }
    transaction.commit().await
}

fn run_for(trigger: &super::DelayedTrigger, job: &Job, now: Millis) -> Run {
    let details = &trigger.details;
    let mut run =
        details.overrides.clone().apply(Run::new(job, Cause::Delayed, trigger.due_at, now), job);
    run.details.started_by = Some(details.created_by.clone());
    // Whoever typed them may not have had the right that they take by now.
    if run.details.has_typed_params
        && details.revision != job.revision
        && job.spec.gives_command_secrets()
    {
        return run.never_tried(State::Failed, texts::typed_params_outdated());
    }
    run
}
