//! The slots of attempts that are lost.
//!
//! Such an attempt may be running still, so no amount of waiting frees its slots. Its executor is
//! asked until it shows that the attempt is over. If it never does, a person is asked to decide.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use futures_util::future::join_all;

use super::claims::{Claim, pools_in};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::access::scope::TokenRole;
use crate::alarms::slot_reminders;
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::name_key;
use crate::base::time::{MINUTE, SECOND};
use crate::base::{AttemptId, JobId, Millis, RunId};
use crate::db::{self, Conn};
use crate::error::Result;
use crate::executors::directory::Directory;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::attempt::{Attempt, Event};
use crate::runs::dispatch::{Target, Watched, attempt_key, is_refused_connection};
use crate::runs::transaction::RunTransaction;
use crate::{runs, texts};

const INTERVAL: Millis = 15 * SECOND;
/// Most executors are back by then, and tell what became of their attempts.
pub const TIME_TO_RETURN: Millis = 5 * MINUTE;

pub struct LostHolder {
    pub claim: Claim,
    /// When people were last told of it; 0 if never.
    pub told_at: Millis,
    pub job: Arc<Job>,
    pub attempt: Attempt,
    key: belfry_common::native::AttemptKey,
}

impl LostHolder {
    pub fn lost_at(&self) -> Millis {
        self.attempt.finished_at.unwrap_or_default()
    }

    /// `has_heartbeats` means that the executor lives, whatever stands between it and this admin.
    fn is_shown_over(&self, answer: &Event, has_heartbeats: bool, now: Millis) -> bool {
        let has_left_executor = match answer {
            Event::Idle { .. } | Event::Forgotten(_) => true,
            Event::Silent(cause) if is_refused_connection(cause) => {
                !has_heartbeats && now - self.lost_at() >= TIME_TO_RETURN
            }
            _ => false,
        };
        has_left_executor && !self.attempt.outlives_executor()
    }
}

/// Returns how long to sleep.
pub async fn pass(node: &Node) -> db::Result<Millis> {
    let (now, mut conn) = (node.now(), node.live_store.read().await?);
    let claims = conn.lost_claims().await?;
    if claims.is_empty() {
        return Ok(INTERVAL);
    }
    // What is left of this after the holders are taken out has timed out, or has lost its run.
    let mut over = HashSet::<_>::from_iter(claims.iter().map(|claim| claim.0.attempt_id));
    let mut holders = load(node, &mut conn, claims).await?;
    holders.retain(|holder| holder.claim.held_until > now);
    holders.iter().for_each(|holder| _ = over.remove(&holder.attempt.id));
    let (directory, waiting) =
        (node.directory.current(&mut conn).await?, conn.waiting_jobs().await?);
    drop(conn);

    over.extend(ask_executors(node, &directory, &holders).await);
    if !over.is_empty() {
        let mut tx = node.live_store.begin().await?;
        tx.delete_lost_claims(&Vec::from_iter(over.iter().copied())).await?;
        tx.commit().await?;
        node.hints.pools.notify_one();
    }
    // One attempt speaks for its run.
    holders.retain(|holder| !over.contains(&holder.attempt.id));
    holders.sort_unstable_by_key(|holder| (holder.claim.run_id, holder.attempt.id));
    holders.dedup_by_key(|holder| holder.claim.run_id);
    for holder in holders.iter().filter(|holder| slot_reminders::is_due(node, holder)) {
        slot_reminders::send(node, holder, &Waiters::behind(holder, &waiting)).await?;
    }
    Ok(INTERVAL)
}

/// What waits for a lost attempt's pools.
#[derive(Default)]
pub struct Waiters {
    pub pools: BTreeSet<String>,
    pub jobs: Vec<JobId>,
    pub attempts: usize,
}

impl Waiters {
    fn behind(holder: &LostHolder, waiting: &[(String, usize, JobId)]) -> Self {
        let mut found = Self::default();
        for (pool_keys, count, job) in waiting {
            let is_awaited = |name: &&String| pools_in(pool_keys).any(|key| key == name_key(name));
            let shared = Vec::from_iter(holder.job.spec.pools.iter().filter(is_awaited).cloned());
            if !shared.is_empty() {
                found.pools.extend(shared);
                found.jobs.push(*job);
                found.attempts += count;
            }
        }
        found
    }
}

async fn load(
    node: &Node,
    conn: &mut Conn,
    claims: Vec<(Claim, Millis)>,
) -> db::Result<Vec<LostHolder>> {
    let found = conn.runs(&Vec::from_iter(claims.iter().map(|(claim, _)| claim.run_id))).await?;
    let revisions = Vec::from_iter(found.iter().map(|run| (run.job_id, run.revision)));
    let jobs = node.jobs.get_all(conn, &revisions).await?;
    let found = HashMap::<_, _>::from_iter(found.iter().map(|run| (run.id, run)));
    let holder = |(claim, told_at): (Claim, Millis)| {
        let run = found.get(&claim.run_id)?;
        let attempt = run.attempts.iter().find(|attempt| attempt.id == claim.attempt_id)?.clone();
        let job = jobs.get(&(run.job_id, run.revision))?.clone();
        Some(LostHolder { key: attempt_key(run, &attempt), claim, told_at, job, attempt })
    };
    Ok(claims.into_iter().filter_map(holder).collect())
}

/// Returns the attempts that are over.
async fn ask_executors(
    node: &Node,
    directory: &Directory,
    holders: &[LostHolder],
) -> Vec<AttemptId> {
    let mut by_executor = HashMap::<_, HashMap<_, _>>::new();
    for holder in holders {
        let group = directory.get(holder.job.group_id);
        let Some((group, sent)) = group.zip(holder.attempt.delivery.as_ref()) else { continue };
        let target = Target::of_delivery(group, sent, node.shared_token.as_deref());
        let has_heartbeats = !group.hand_entered && group.executor(&target.address).is_some();
        by_executor.entry((target, has_heartbeats)).or_default().insert(holder.attempt.id, holder);
    }
    let asked = by_executor.iter().map(|(&(ref target, has_heartbeats), holders)| async move {
        let watched =
            |holder: &&LostHolder| Watched { key: holder.key, has_heartbeats, is_known_busy: true };
        let watched = Vec::from_iter(holders.values().map(watched));
        let mut answers = node.dispatcher.ask_about(target, &watched).await;
        answers.retain(|answer| {
            holders[&answer.attempt_id].is_shown_over(&answer.event, has_heartbeats, node.now())
        });
        answers
    });
    join_all(asked).await.into_iter().flatten().map(|answer| answer.attempt_id).collect()
}

/// A person's word that the run's lost attempts are over, or `only` one. Returns how many had
/// kept their slots.
pub async fn free(
    node: &Node,
    actor: &Actor,
    run_id: RunId,
    only: Option<AttemptId>,
) -> Result<usize> {
    let job = runs::get(node, actor, run_id).await?.job;
    let actor = &actor.for_jobs(&node.store, TokenRole::Operator, &[job.id]).await?;
    actor.require_on(Need::Operate, &job)?;
    let mut transaction = RunTransaction::lock(node, &[job.id]).await?;
    transaction.load(&[run_id]).await?;
    let holding = transaction.tx.holding_claims(transaction.now).await?;
    let run = transaction.locked_job(job.id).and_then(|locked_job| locked_job.run(run_id));
    let mut freed = 0;
    for attempt in run.into_iter().flat_map(|run| &mut run.attempts) {
        let holds = holding.iter().any(|claim| claim.attempt_id == attempt.id);
        if holds && attempt.is_unaccounted_for() && only.is_none_or(|id| id == attempt.id) {
            (attempt.slots_freed, freed) = (true, freed + 1);
        }
    }
    if freed > 0 {
        let event = AuditEvent::on_job(Action::SlotsFree, &job)
            .noting(texts::slots_freed(freed, job.spec.pools.join(", ")));
        let (now, event) = (transaction.now, AuditEvent { run_id: Some(run_id), ..event });
        actor.record(&mut transaction.tx, now, event).await?;
    }
    transaction.commit().await?;
    Ok(freed)
}
