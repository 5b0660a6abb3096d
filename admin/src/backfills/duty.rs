//! Keeps each backfill's runs under way. Runs and progress are stored together, so none is repeated.

use super::backfill::{Backfill, Remedy, Scope};
use crate::base::Millis;
use crate::db::Result;
use crate::flows::steps::Restart;
use crate::flows::{duty, steps};
use crate::jobs::job::Blocking;
use crate::node::Node;
use crate::runs::run::{Cause, Run};
use crate::runs::scheduler::POLL;
use crate::runs::transaction::RunTransaction;
use crate::schedules::agenda::Timing;
use crate::texts;

/// Returns how long to sleep.
pub async fn pass(node: &Node) -> Result<Millis> {
    let mut pause = POLL;
    let backfills = node.live_store.read().await?.unfinished_backfills().await?;
    for mut backfill in backfills {
        backfill.under_way =
            node.live_store.read().await?.unfinished_roots(&backfill.under_way).await?;
        if (backfill.room() > 0 || backfill.is_done()) && advance(node, &backfill).await? {
            pause = 0;
        }
    }
    Ok(pause)
}

/// Returns whether it has come any further.
async fn advance(node: &Node, seen: &Backfill) -> Result<bool> {
    // It keeps a resume from starting the same due time, and other admins from this backfill.
    let mut tx = duty::lock(node).await?;
    let stored = tx.backfill(seen.id).await?.filter(|stored| stored.finished_at.is_none());
    let Some(stored) = stored else { return Ok(false) };
    let mut backfill =
        Backfill { under_way: tx.unfinished_roots(&stored.under_way).await?, ..stored.clone() };
    let (id, job_id) = (backfill.id, backfill.job_id);
    // Whoever started it may have no rights where the job is now.
    let job = node.jobs.current(&mut tx, &[job_id]).await?.remove(&job_id);
    let job = job.filter(|job| job.group_id == backfill.group_id);
    if job.is_none() {
        backfill.cancelled.get_or_insert_with(texts::job_deleted_or_moved);
    }
    let is_serial = job.as_ref().is_none_or(|job| job.spec.blocking == Blocking::Serial);
    let room = if is_serial { backfill.room() } else { backfill.room().min(1) };
    let slots = tx.backfill_slots(id, backfill.reached, room).await?.items;
    let times: Vec<_> = slots.iter().map(|slot| slot.timing).collect();
    // Judged again, as someone may have seen to a time since the backfill began. One whose record
    // has gone since was asked for.
    let Backfill { with_followers, repeat_succeeded, .. } = backfill;
    let scope = Scope { with_followers, repeat_succeeded, run_forgotten: true };
    let standing = tx.due_times(job_id, &times, with_followers).await?.into_iter();
    let remedies: Vec<_> = standing.map(|time| (time, Remedy::of(&time, scope))).collect();
    let to_resume = remedies.iter().filter_map(|(_, remedy)| match remedy {
        Remedy::Resume(flow) => Some(*flow),
        _ => None,
    });
    let resumed = tx.flows(&to_resume.collect::<Vec<_>>()).await?;
    let restarted = resumed.values().flat_map(|flow| flow.resumption().0).map(|one| one.job_id);
    let cursors = tx.lock_jobs(&restarted.chain([job_id]).collect::<Vec<_>>()).await?;
    let mut transaction = RunTransaction::open(node, tx, cursors).await?;
    let now = transaction.trusted_now()?;
    // A cancel or an edit takes only the job's lock.
    let held = transaction.locked_job(job_id).map(|locked_job| locked_job.job.revision);
    if transaction.tx.backfill(id).await? != Some(stored)
        || job.as_ref().is_some_and(|job| held != Some(job.revision))
    {
        return Ok(true);
    }
    // Its run would be discarded, or would cover another. Only the job's lock keeps it idle.
    if !is_serial && !times.is_empty() && !transaction.tx.live_run_ids(&[job_id]).await?.is_empty()
    {
        return Ok(false);
    }

    for flow in resumed.values() {
        let restart = Restart { by: &backfill.started_by, cause: Cause::Resume };
        steps::restart(&mut transaction, flow, flow.resumption(), restart).await?;
    }
    // Items that an earlier run has done are not done twice.
    let has_items = job.as_ref().is_some_and(|job| job.spec.for_each.is_some());
    let tried = remedies.iter().filter(|(_, remedy)| has_items && *remedy == Remedy::Run);
    let tried = Vec::from_iter(tried.filter_map(|(slot, _)| slot.run_id));
    let mut earlier = transaction.tx.runs(&tried).await?;
    for run in &mut earlier {
        node.make_whole(&mut transaction.tx, run).await?;
    }
    let run = |timing: Timing| {
        let job = job.as_ref()?;
        let mut run = Run::new(job, Cause::Backfill, timing, now);
        if let Some(earlier) = earlier.iter().find(|run| run.scheduled_for == timing.scheduled_for)
        {
            run = run.with_items_left_by(job, earlier);
        }
        run.details.started_by = Some(backfill.started_by.clone());
        run.details.backfill_id = Some(id);
        run.details.is_alone = !backfill.with_followers;
        Some(run)
    };
    let to_run = remedies.iter().filter(|(_, remedy)| *remedy == Remedy::Run);
    let mut new_ids = transaction
        .add(to_run.filter_map(|(slot, _)| run(slot.timing)).collect())
        .await?
        .into_iter();
    let mut answered = Vec::new();
    for (slot, remedy) in remedies {
        let run = match remedy {
            Remedy::Run => new_ids.next(),
            Remedy::Resume(flow) => Some(flow),
            Remedy::None => slot.run_id,
        };
        backfill.under_way.extend(if remedy == Remedy::Run { run } else { slot.root_id });
        answered.push((slot.timing, run));
    }
    backfill.started += times.len();
    backfill.reached = times.last().map(|time| time.scheduled_for).or(backfill.reached);
    backfill.finished_at = backfill.is_done().then_some(now);
    transaction.tx.save_backfill_times(id, answered.into_iter()).await?;
    transaction.tx.save_backfill(&backfill).await?;
    transaction.commit().await?;
    Ok(!times.is_empty())
}
