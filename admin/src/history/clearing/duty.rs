//! Carries out orders to clear history: one batch of one job's runs in each transaction.

use std::collections::HashMap;

use super::order::Clearing;
use crate::base::time::SECOND;
use crate::base::{JobId, Millis};
use crate::db::{Result, Tx};
use crate::node::Node;

const BATCH: usize = 256;
/// Leaves the database to live work between batches.
const PAUSE: Millis = 5;
const IDLE: Millis = 5 * SECOND;

/// Returns how long to sleep.
pub async fn pass(node: &Node) -> Result<Millis> {
    if node.store.read().await?.unfinished_clearings().await? == 0 {
        return Ok(IDLE);
    }
    let mut tx = node.store.begin().await?;
    let Some(mut clearing) = tx.lock_clearing().await? else { return Ok(IDLE) };
    let now = node.read_clock(&mut tx).await?.trusted()?;
    match tx.job_to_clear(&clearing.request, clearing.progress.job_id).await? {
        Some(job) => clear_batch(&mut tx, &mut clearing, job, now).await?,
        None => clearing.finished_at = Some(now),
    }
    tx.save_clearing(&clearing).await?;
    tx.commit().await?;
    Ok(PAUSE)
}

/// Links the runs that stay to each other, so that the job's history is whole after every batch.
async fn clear_batch(tx: &mut Tx, clearing: &mut Clearing, job: JobId, now: Millis) -> Result<()> {
    let Clearing { request, progress, .. } = clearing;
    if progress.job_id != job {
        (progress.job_id, progress.last_kept, progress.kept) = (job, None, 0);
    }
    tx.lock_jobs(&[job]).await?;
    let start = tx.link_before(job, progress.last_kept).await?;
    let links = tx.links_from(start.as_slice(), BATCH).await?;

    let ids: Vec<_> = links.iter().map(|link| link.id).collect();
    let mut deletable: HashMap<_, _> =
        tx.deletable_runs(&ids).await?.into_iter().map(|run| (run.id, run)).collect();

    let (mut cleared, mut has_gap) = (Vec::new(), false);
    for (id, candidate) in tx.clearing_candidates(&ids).await?.into_iter().rev() {
        if request.clears(&candidate, progress.kept)
            && let Some(run) = deletable.remove(&id)
        {
            cleared.push(run);
            has_gap = true;
            continue;
        }
        if std::mem::take(&mut has_gap) {
            tx.relink(job, progress.last_kept, Some(id)).await?;
        }
        progress.last_kept = Some(id);
        progress.kept += i64::from(request.filter.matches(&candidate));
    }
    let rest = links.last().and_then(|link| link.previous_id);
    if has_gap {
        tx.relink(job, progress.last_kept, rest).await?;
    }
    tx.delete_runs(&cleared, now).await?;
    progress.deleted += cleared.len() as i64;
    if rest.is_none() {
        progress.finish_job();
    }
    Ok(())
}
