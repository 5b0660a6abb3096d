//! Skipping what waits behind a hold, so that its release starts nothing of the past.

use crate::access::Actor;
use crate::base::RunId;
use crate::error::Result;
use crate::holds::hold::Hold;
use crate::node::Node;
use crate::runs::transaction::RunTransaction;
use crate::{backfills, flows, texts, triggers};

const BATCH: usize = 512;

/// Runs that are under way go on, but get no retry. Returns how many runs it has ended.
pub(super) async fn all_that_wait(node: &Node, actor: &Actor, hold: &Hold) -> Result<usize> {
    // What another hold keeps back is for that one's release to decide, unless it may have run already.
    let (holds, now) =
        (node.holds.current(&mut node.store.read().await?).await?, node.common_now());
    let is_its_own = |job, group| {
        let mut others =
            holds.on(now).filter(|other| other.id != hold.id && !hold.is_after_restore);
        hold.target.covers(job, group) && !others.any(|other| other.target.covers(job, group))
    };
    backfills::cancel_where(node, actor, is_its_own).await?;
    let (reason, mut count) = (texts::skipped_at_release(actor.name(), hold.why()), 0);
    // Each round reaches one step further down the flows. Those that begin meanwhile, from jobs
    // outside the hold, must not keep it going.
    let mut newest_run = None;
    loop {
        // What is owed already must be among the runs, or it would start after the release.
        while triggers::duty::pass(node).await? == 0 {}
        while flows::duty::pass(node).await? == 0 {}
        let live = node.store.read().await?.live_runs_under(hold.target, None).await?;
        let newest = *newest_run.get_or_insert(live.iter().map(|run| run.0).max().unwrap_or(0));
        let mut may_have_followers = false;
        for batch in live.chunks(BATCH) {
            let (runs, jobs): (Vec<RunId>, Vec<_>) = batch.iter().map(|run| (run.0, run.1)).unzip();
            let mut transaction = RunTransaction::lock(node, &jobs).await?;
            transaction.load(&runs).await?;
            let now = transaction.trusted_now()?;
            for run in transaction.locked_jobs().flat_map(|locked_job| locked_job.runs()) {
                if is_its_own(run.job_id, run.group_id) && run.skip_for_hold(hold.id, &reason, now)
                {
                    may_have_followers |=
                        run.root_id <= newest && (!run.is_root() || run.has_begun());
                    count += 1;
                }
            }
            transaction.commit().await?;
        }
        if !may_have_followers {
            return Ok(count);
        }
    }
}
