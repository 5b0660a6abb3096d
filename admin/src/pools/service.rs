//! Defining pools, and seeing who holds them and who waits.

use super::claims::{Claim, UNDER_WAY, UNTIL_FREED, WANTED, pools_in};
use super::pool::{MAX_POOLS, Pool, PoolSpec};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{name_key, quote};
use crate::base::version::Version;
use crate::base::{AttemptId, Invalid, JobId, Millis};
use crate::db::{Conn, Tx};
use crate::error::{Error, Result};
use crate::jobs::{JobEntry, dependencies, lock_definitions};
use crate::node::Node;
use crate::runs::attempt::Slots;
use crate::runs::{self, RunView};
use crate::texts;

/// Of those that hold a pool, and of those that wait for it.
pub const MAX_LISTED: usize = 100;

#[derive(Debug, Clone)]
pub struct PoolView {
    /// Without the groups that the actor may not see.
    pub spec: PoolSpec,
    pub version: String,
    pub held: usize,
    /// Those of `held` that lost attempts keep.
    pub lost: usize,
    pub waiting: usize,
}

/// An attempt that holds a slot, or waits for one.
#[derive(Debug, Clone)]
pub struct Claimant {
    pub attempt_id: AttemptId,
    pub priority: i64,
    /// `None` if it is of a group that the actor may not see.
    pub run: Option<RunView>,
    /// It keeps its slot because it may be running still.
    pub is_lost: bool,
    /// When the lost attempt's timeout will have stopped it.
    pub lost_until: Option<Millis>,
}

#[derive(Debug, Clone)]
pub struct PoolUse {
    pub pool: PoolView,
    pub holders: Vec<Claimant>,
    /// The first in line.
    pub waiters: Vec<Claimant>,
    /// Those that name it, and that the actor sees.
    pub jobs: Vec<(JobId, String)>,
}

/// Those that one of the actor's groups may use.
pub async fn list(node: &Node, actor: &Actor) -> Result<Vec<PoolView>> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let (held, wanted) = (conn.held_slots(node.common_now()).await?, conn.wanted_slots().await?);
    let mut lost = conn.lost_claims().await?;
    lost.retain(|(claim, _)| claim.held_until > node.common_now());
    let lost = Vec::from_iter(lost.into_iter().map(|(claim, _)| (claim.pool_keys, 1)));
    let count = |counts: &[(String, usize)], pool: &Pool| {
        counts.iter().filter(|(keys, _)| is_among(pool, keys)).map(|count| count.1).sum()
    };
    let view = |pool: Pool| PoolView {
        spec: pool.spec(&directory, |group| actor.sees(group)),
        version: pool.version(),
        held: count(&held, &pool),
        lost: count(&lost, &pool),
        waiting: count(&wanted, &pool),
    };
    Ok(visible(&mut conn, actor).await?.into_iter().map(view).collect())
}

pub async fn visible(conn: &mut Conn, actor: &Actor) -> Result<Vec<Pool>> {
    let (mut pools, groups) = (conn.pools().await?, actor.groups_for(Need::View));
    pools
        .retain(|pool| groups.as_ref().is_none_or(|ids| ids.iter().any(|&id| pool.is_open_to(id))));
    Ok(pools)
}

fn is_among(pool: &Pool, pool_keys: &str) -> bool {
    pools_in(pool_keys).any(|key| key == pool.key())
}

pub async fn get(node: &Node, actor: &Actor, name: &str) -> Result<PoolUse> {
    let is_named = |view: &PoolView| name_key(&view.spec.name) == name_key(name);
    let mut view =
        list(node, actor).await?.into_iter().find(is_named).ok_or_else(|| not_found(name))?;
    let mut conn = node.store.read().await?;
    let pool = named(&mut conn, name).await?;
    let mut waiting = Vec::new();
    for queue in conn.pool_queues().await?.iter().filter(|keys| is_among(&pool, keys)) {
        waiting.extend(conn.waiting_claims(queue, &[], (0, MAX_LISTED)).await?);
    }
    let mut holding = conn.holding_claims(node.common_now()).await?;
    holding.retain(|claim| is_among(&pool, &claim.pool_keys));
    // Slots may have been given out since they were counted.
    waiting.retain(|claim| holding.iter().all(|holder| holder.attempt_id != claim.attempt_id));
    view.held = holding.len();
    if waiting.len() < MAX_LISTED {
        view.waiting = waiting.len();
    }

    let (users, directory) =
        (conn.jobs_using_pool(&pool.key()).await?, node.directory.last_known());
    let entries =
        conn.job_entries(&users).await?.into_iter().filter(|job| actor.sees(job.group_id));
    Ok(PoolUse {
        pool: view,
        jobs: entries
            .map(|job| (job.id, format!("{}/{}", directory.app(job.group_id), job.name)))
            .collect(),
        holders: claimants(node, actor, &mut conn, holding).await?,
        waiters: claimants(node, actor, &mut conn, waiting).await?,
    })
}

/// For a run that waits for slots, or that is lost and keeps one: each of its pools, with those who hold it.
pub async fn holders_before(
    node: &Node,
    actor: &Actor,
    view: &RunView,
) -> Result<Vec<(Pool, Vec<Claimant>)>> {
    let waits =
        view.run.attempts.iter().any(|one| matches!(one.pending.slots, Slots::WantedSince(_)));
    if view.job.spec.pools.is_empty() {
        return Ok(Vec::new());
    }
    let (mut conn, mut found) = (node.store.read().await?, Vec::new());
    let holding = conn.holding_claims(node.common_now()).await?;
    let is_kept = |claim: &Claim| claim.run_id == view.run.id && claim.held_until != UNDER_WAY;
    if !waits && !holding.iter().any(is_kept) {
        return Ok(found);
    }
    for pool in conn.pools().await? {
        if view.job.spec.pools.iter().any(|name| name_key(name) == pool.key()) {
            let own =
                holding.iter().filter(|claim| is_among(&pool, &claim.pool_keys)).cloned().collect();
            let holders = claimants(node, actor, &mut conn, own).await?;
            found.push((pool, holders));
        }
    }
    Ok(found)
}

async fn claimants(
    node: &Node,
    actor: &Actor,
    conn: &mut Conn,
    mut claims: Vec<Claim>,
) -> Result<Vec<Claimant>> {
    claims.sort_unstable_by_key(Claim::rank);
    claims.truncate(MAX_LISTED);
    let found = conn.runs(&Vec::from_iter(claims.iter().map(|claim| claim.run_id))).await?;
    let views = runs::views(node, actor, conn, found).await?;
    let claimant = |claim: Claim| Claimant {
        attempt_id: claim.attempt_id,
        priority: -claim.precedence,
        run: views.iter().find(|view| view.run.id == claim.run_id).cloned(),
        is_lost: ![WANTED, UNDER_WAY].contains(&claim.held_until),
        lost_until: Some(claim.held_until).filter(|until| (1..UNTIL_FREED).contains(until)),
    };
    Ok(claims.into_iter().map(claimant).collect())
}

pub async fn create(node: &Node, actor: &Actor, spec: PoolSpec) -> Result<PoolUse> {
    actor.require_administrator()?;
    let mut tx = lock_definitions(node).await?;
    let (directory, pools) = (node.directory.current(&mut tx).await?, tx.pools().await?);
    let pool = Pool::new(&spec, |app| Some(directory.named(app)?.id))?;
    if let Some(other) = pools.iter().find(|other| other.key() == pool.key()) {
        return Err(Error::Conflict(Invalid::new("name", texts::pool_exists(quote(&other.name)))));
    } else if pools.len() >= MAX_POOLS {
        return Err(Invalid::new("name", texts::too_many_pools(MAX_POOLS)).into());
    }
    save(node, actor, &mut tx, None, &pool).await?;
    tx.commit().await?;
    get(node, actor, &pool.name).await
}

/// An empty `spec.name` means the pool's own, which cannot change. Attempts under way keep their slots.
pub async fn update(node: &Node, actor: &Actor, name: &str, spec: PoolSpec) -> Result<PoolUse> {
    actor.require_administrator()?;
    let mut tx = lock_definitions(node).await?;
    let (old, directory) = (named(&mut tx, name).await?, node.directory.current(&mut tx).await?);
    actor.require_expected(&old)?;
    if !["", &old.key()].contains(&name_key(&spec.name).as_str()) {
        return Err(Invalid::new("name", texts::pool_name_is_fixed()).into());
    }
    let spec = PoolSpec { name: old.name.clone(), ..spec };
    let pool = Pool::new(&spec, |app| Some(directory.named(app)?.id))?;
    refuse_users(node, actor, &mut tx, &pool, "groups", |job| !pool.is_open_to(job.group_id))
        .await?;
    save(node, actor, &mut tx, Some(&old), &pool).await?;
    tx.commit().await?;
    node.hints.pools.notify_one();
    get(node, actor, name).await
}

pub async fn delete(node: &Node, actor: &Actor, name: &str) -> Result<()> {
    actor.require_administrator()?;
    let mut tx = lock_definitions(node).await?;
    let pool = named(&mut tx, name).await?;
    actor.require_expected(&pool)?;
    refuse_users(node, actor, &mut tx, &pool, "name", |_| true).await?;
    tx.delete_pool(&pool).await?;
    actor
        .record(&mut tx, node.common_now(), AuditEvent::new(Action::PoolDelete, &pool.name))
        .await?;
    Ok(tx.commit().await?)
}

/// Fails if a job that names the pool would be `shut_out`.
pub(crate) async fn refuse_users(
    node: &Node,
    actor: &Actor,
    conn: &mut Conn,
    pool: &Pool,
    field: &str,
    shut_out: impl Fn(&JobEntry) -> bool,
) -> Result<()> {
    let users = conn.jobs_using_pool(&pool.key()).await?;
    let ids = Vec::from_iter(
        conn.job_entries(&users).await?.into_iter().filter(shut_out).map(|job| job.id),
    );
    if ids.is_empty() {
        return Ok(());
    }
    let jobs = dependencies::listed(actor, conn, &node.directory.last_known(), &ids).await?;
    Err(Error::Conflict(Invalid::new(field, texts::pool_is_used(jobs))))
}

/// The caller has locked the definitions.
pub(crate) async fn save(
    node: &Node,
    actor: &Actor,
    tx: &mut Tx,
    old: Option<&Pool>,
    pool: &Pool,
) -> Result<()> {
    if old == Some(pool) {
        return Ok(());
    }
    tx.save_pool(pool).await?;
    let directory = node.directory.last_known();
    let groups = |pool: &Pool| {
        pool.spec(&directory, |_| true)
            .groups
            .map_or("*".into(), |apps| format!("[{}]", apps.join(", ")))
    };
    let audit_event = AuditEvent::new(Action::PoolSave, &pool.name)
        .changing("slots", old.map_or(0, |old| old.slots), pool.slots)
        .changing("groups", old.map_or("*".into(), groups), groups(pool));
    actor.record(tx, node.common_now(), audit_event).await
}

async fn named(conn: &mut Conn, name: &str) -> Result<Pool> {
    conn.pools()
        .await?
        .into_iter()
        .find(|pool| pool.key() == name_key(name))
        .ok_or_else(|| not_found(name))
}

fn not_found(name: &str) -> Error {
    Error::NotFound(texts::no_such_pool(quote(name)))
}
