//! Deletes runs that ended longer ago than the retention, in small batches.

use futures_util::FutureExt;

use crate::base::time::{DAY, MINUTE};
use crate::base::{JobId, Millis, RunId};
use crate::db::Result;
use crate::node::Node;
use crate::runs::set_aside::{self, Work};

pub const AUDIT_RETENTION: Millis = 400 * DAY;
const TRIGGER_KEYS_KEPT: Millis = DAY;
/// After they have fired or were cancelled.
const DELAYED_TRIGGERS_KEPT: Millis = 7 * DAY;
/// A form lasts no longer than the session that it was opened in.
const SENT_FORMS_KEPT: Millis = crate::access::accounts::SESSION_LIFETIME;
const BATCH: usize = 512;
/// Leaves the database to live work between batches.
const PAUSE: Millis = 10;

#[derive(Default)]
pub struct Pruner {
    /// How far this round has come. Old runs that are still live stay behind it.
    after: RunId,
}

impl Pruner {
    /// Prunes one batch, and returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        let now = node.read_clock(&mut node.live_store.read().await?).await?.trusted()?;
        let cutoff = node.settings.retention.map_or(0, |retention| now - retention);
        let expired = node.live_store.read().await?.expired_runs(cutoff, self.after, BATCH).await?;
        let left_out = node.set_aside.jobs(Work::Pruning, now);
        let jobs = expired.items.iter().map(|run| run.1).filter(|job| !left_out.contains(job));
        let part = |jobs: Vec<JobId>| {
            let runs =
                expired.items.iter().copied().filter(|run| jobs.binary_search(&run.1).is_ok());
            let runs: Vec<_> = runs.collect();
            async move { delete(node, &runs, cutoff, now).await }.boxed()
        };
        set_aside::isolate(node, Work::Pruning, jobs.collect(), part).await?;
        let mut tx = node.live_store.begin().await?;
        // Never shorter than that of runs, so that each run's trigger can be traced.
        let old_entries = tx.prune_audit_log(cutoff.min(now - AUDIT_RETENTION), BATCH).await?;
        let old_triggers = tx.forget_trigger_keys(now - TRIGGER_KEYS_KEPT, BATCH).await?;
        let old_incidents = tx.prune_incidents(cutoff, BATCH).await?;
        let old_deliveries = tx.prune_deliveries(cutoff, BATCH).await?;
        let old_delayed = tx.prune_triggers(now - DELAYED_TRIGGERS_KEPT, BATCH).await?;
        let old_flows = tx.prune_flows(cutoff, BATCH).await? > 0;
        let old_backfill = tx.prune_backfill(cutoff).await?;
        if expired.next.is_none() {
            tx.forget_deleted_jobs(cutoff, BATCH).await?;
            tx.delete_expired_sessions(now).await?;
            // A run may have lasted long, and its log is masked for as long as the run is kept.
            tx.delete_retired_secrets(cutoff - 7 * DAY).await?;
            tx.forget_sent_forms(now - SENT_FORMS_KEPT).await?;
        }
        tx.commit().await?;
        self.after = expired.next.unwrap_or(0);
        let has_more = [old_entries, old_incidents, old_deliveries, old_delayed].contains(&BATCH);
        let others = [old_triggers, old_flows, old_backfill];
        Ok(if expired.next.is_some() || has_more || others.contains(&true) {
            PAUSE
        } else {
            MINUTE
        })
    }
}

/// Judges the runs again under their jobs' locks, as a kill or a late result may have come since.
pub async fn delete(
    node: &Node,
    expired: &[(RunId, JobId)],
    cutoff: Millis,
    now: Millis,
) -> Result<()> {
    if expired.is_empty() {
        return Ok(());
    }
    let (ids, jobs): (Vec<_>, Vec<_>) = expired.iter().copied().unzip();
    let mut tx = node.live_store.begin().await?;
    tx.lock_jobs(&jobs).await?;
    let mut runs = tx.deletable_runs(&ids).await?;
    runs.retain(|run| run.finished_at().is_some_and(|end| end < cutoff));
    tx.delete_runs(&runs, now).await?;
    tx.commit().await
}
