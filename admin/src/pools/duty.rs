//! Gives free slots to the attempts that wait: by priority, and then by the age of their runs.

use std::collections::{HashMap, HashSet};

use futures_util::{FutureExt, TryFutureExt};

use super::claims::{Claim, pools_in};
use crate::base::time::SECOND;
use crate::base::{JobId, Millis};
use crate::db::{Conn, Counter, Result};
use crate::executors::routing::Routing;
use crate::jobs::job::JobSpec;
use crate::node::Node;
use crate::runs::attempt::{Attempt, Slots};
use crate::runs::run::State;
use crate::runs::scheduler::POLL;
use crate::runs::set_aside::{self, Work};
use crate::runs::transaction::RunTransaction;
use crate::texts;

const BATCH: usize = 256;
/// Of the attempts that need the same pools. The last in line beyond that are skipped.
pub const MAX_WAITING: usize = 100_000;
const TIDY_INTERVAL: Millis = 30 * SECOND;

#[derive(Default)]
pub struct Granter {
    tidied_at: Millis,
}

impl Granter {
    /// Gives out one batch, and returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        let (now, mut conn) = (node.now(), node.live_store.read().await?);
        let left_out = node.set_aside.jobs(Work::Watching, now);
        let queues = conn.pool_queues().await?;
        let jobs = Vec::from_iter(
            next_in_line(node, &mut conn, &queues, &left_out, now)
                .await?
                .iter()
                .map(|one| one.job_id),
        );
        drop(conn);
        if !queues.is_empty() && (now - self.tidied_at).abs() >= TIDY_INTERVAL {
            let has_more = tidy(node, &queues).await?;
            self.tidied_at = if has_more { 0 } else { now };
        }
        if jobs.is_empty() {
            return Ok(POLL);
        }
        let (queues, left_out) = (&queues, &left_out);
        let part = |jobs| grant(node, queues, left_out, jobs).map_ok(drop).boxed();
        set_aside::isolate(node, Work::Watching, jobs, part).await?;
        Ok(0)
    }
}

/// Those that can have slots in all their pools. One that a full pool holds up takes none in another.
async fn next_in_line(
    node: &Node,
    conn: &mut Conn,
    queues: &[String],
    left_out: &[JobId],
    now: Millis,
) -> Result<Vec<Claim>> {
    if queues.is_empty() {
        return Ok(Vec::new());
    }
    let mut free: HashMap<_, _> =
        conn.pools().await?.iter().map(|pool| (pool.key(), pool.slots as usize)).collect();
    for (pool_keys, count) in conn.held_slots(now).await? {
        take(&mut free, &pool_keys, count);
    }
    let holders = conn.jobs_holding_slots().await?;
    let left_out = &[left_out, &taking_turns(node, conn, holders).await?].concat();
    let mut claims = Vec::new();
    for queue in queues {
        let limit = room(&free, queue).min(BATCH);
        if limit > 0 {
            claims.extend(conn.waiting_claims(queue, left_out, (0, limit)).await?);
        }
    }
    claims.sort_unstable_by_key(Claim::rank);
    let serial =
        taking_turns(node, conn, claims.iter().map(|claim| claim.job_id).collect()).await?;
    let mut served = HashSet::new();
    claims.retain(|claim| {
        let fits = room(&free, &claim.pool_keys) > 0
            && (served.insert(claim.job_id) || !serial.contains(&claim.job_id));
        take(&mut free, &claim.pool_keys, fits.into());
        fits
    });
    claims.truncate(BATCH);
    Ok(claims)
}

/// Those of the jobs that get one slot at a time. A second run would only hold its slot in an
/// executor's queue, behind the first.
async fn taking_turns(node: &Node, conn: &mut Conn, jobs: Vec<JobId>) -> Result<Vec<JobId>> {
    let takes_turns =
        |spec: &JobSpec| spec.run_limit().is_none() && spec.routing != Routing::Broadcast;
    let jobs = node.jobs.current(conn, &jobs).await?;
    Ok(jobs.values().filter(|job| takes_turns(&job.spec)).map(|job| job.id).collect())
}

/// A pool that has been deleted holds nothing up.
fn room(free: &HashMap<String, usize>, pool_keys: &str) -> usize {
    pools_in(pool_keys).filter_map(|key| free.get(key).copied()).min().unwrap_or(usize::MAX)
}

fn take(free: &mut HashMap<String, usize>, pool_keys: &str, count: usize) {
    for key in pools_in(pool_keys) {
        free.get_mut(key).into_iter().for_each(|slots| *slots = slots.saturating_sub(count));
    }
}

/// To those of `jobs` that are still next in line once nobody else can give out slots.
async fn grant(node: &Node, queues: &[String], left_out: &[JobId], jobs: Vec<JobId>) -> Result<()> {
    let mut tx = node.live_store.begin().await?;
    tx.advance(Counter::PoolGrants).await?;
    let cursors = tx.lock_jobs(&jobs).await?;
    let mut transaction = RunTransaction::open(node, tx, cursors).await?;
    let now = transaction.trusted_now()?;
    let mut claims = next_in_line(node, &mut transaction.tx, queues, left_out, now).await?;
    claims.retain(|claim| jobs.contains(&claim.job_id));
    change(transaction, &claims, |attempt| attempt.take_slots(now)).await
}

/// Bounds the queues. Returns whether more is to do.
async fn tidy(node: &Node, queues: &[String]) -> Result<bool> {
    let (mut conn, mut surplus) = (node.live_store.read().await?, Vec::new());
    for queue in queues {
        surplus.extend(conn.waiting_claims(queue, &[], (MAX_WAITING, BATCH)).await?);
    }
    drop(conn);
    if surplus.is_empty() {
        return Ok(false);
    }
    let jobs = Vec::from_iter(surplus.iter().map(|claim| claim.job_id));
    let transaction = RunTransaction::lock(node, &jobs).await?;
    let now = transaction.trusted_now()?;
    let skip = |attempt: &mut Attempt| {
        attempt.end(State::Skipped, texts::too_many_wait_for_pools(MAX_WAITING), now)
    };
    change(transaction, &surplus, skip).await.map(|()| true)
}

/// Acts on those of the attempts that still wait, and commits.
async fn change(
    mut transaction: RunTransaction<'_>,
    claims: &[Claim],
    act: impl Fn(&mut Attempt),
) -> Result<()> {
    transaction.load(&Vec::from_iter(claims.iter().map(|claim| claim.run_id))).await?;
    let mut stale = Vec::new();
    for claim in claims {
        let run = transaction
            .locked_job(claim.job_id)
            .and_then(|locked_job| locked_job.run(claim.run_id));
        match run.and_then(|run| run.attempts.iter_mut().find(|one| one.id == claim.attempt_id)) {
            Some(attempt) if matches!(attempt.pending.slots, Slots::WantedSince(_)) => act(attempt),
            Some(_) => {}
            None => stale.push(claim.attempt_id),
        }
    }
    transaction.tx.save_claims(&[], &stale).await?;
    transaction.commit().await
}
