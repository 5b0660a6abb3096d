//! Backfills: starting one, following it and cancelling it.

use std::sync::Arc;

use serde::Deserialize;
use utoipa::ToSchema;

use super::backfill::{Backfill, MAX_CONCURRENCY, MAX_UNFINISHED};
use super::due_time::{DueTime, Outcome};
use super::due_times::{self, BackfillPlan};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::audit::event::{Action, AuditEvent};
use crate::base::GroupId;
use crate::base::time::timestamp;
use crate::base::{BackfillId, Invalid, JobId, Millis, input};
use crate::db::{Conn, Counter, Page};
use crate::error::{Error, Result, check_page_size};
use crate::jobs;
use crate::jobs::job::{Blocking, Job};
use crate::node::Node;
use crate::texts;

#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
#[schema(as = BackfillRequest)]
pub struct Request {
    /// Both are included, and a date stands for its whole day.
    pub from: String,
    pub to: String,
    pub concurrency: u32,
    pub with_followers: bool,
    /// Also runs the times that have succeeded.
    pub repeat_succeeded: bool,
    /// Also runs the times whose records have been pruned or cleared, which may have succeeded.
    pub run_forgotten: bool,
    /// Takes the times of the present schedule, also where the job had another one.
    pub present_schedule: bool,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            from: String::new(),
            to: String::new(),
            concurrency: 1,
            with_followers: true,
            repeat_succeeded: false,
            run_forgotten: false,
            present_schedule: false,
        }
    }
}

#[derive(Debug, Clone)]
pub struct BackfillView {
    pub backfill: Backfill,
    pub job: Arc<Job>,
    pub running: i64,
    pub succeeded: i64,
    /// Ended in any other way.
    pub failed: i64,
    /// Cleared by format 1, which kept nothing of them.
    pub forgotten: i64,
}

pub async fn start(
    node: &Node,
    actor: &Actor,
    job_id: JobId,
    request: &Request,
) -> Result<BackfillView> {
    actor.require_on(Need::Operate, &jobs::get(node, actor, job_id).await?.job)?;
    input::within("concurrency", request.concurrency, 1..=MAX_CONCURRENCY)?;
    let BackfillPlan { job, from, to, slots, .. } =
        due_times::plan(node, actor, job_id, request).await?;
    job.require_turned_on().map_err(Error::Conflict)?;
    if request.concurrency > 1 && drops_overlaps(node, &job, request.with_followers).await? {
        let cause = texts::backfill_must_be_serial();
        return Err(Invalid::new("concurrency", cause).into());
    }
    let times: Vec<_> =
        slots.iter().filter(|slot| slot.1).map(|slot| (slot.0.timing, None)).collect();
    let mut tx = node.store.begin().await?;
    let (id, now) = (tx.advance(Counter::BackfillId).await?, node.now());
    let unfinished = tx.unfinished_backfills().await?;
    let is_any_forgotten = slots.iter().any(|slot| slot.0.outcome == Some(Outcome::Forgotten));
    let obstacle = match unfinished.iter().find(|other| other.job_id == job_id) {
        Some(other) => Some(texts::backfill_under_way(other.id)),
        None if unfinished.len() >= MAX_UNFINISHED => {
            Some(texts::too_many_backfills(MAX_UNFINISHED))
        }
        None if slots.is_empty() => Some(texts::no_past_due_time()),
        None if times.is_empty() && is_any_forgotten => {
            Some(texts::nothing_to_backfill_but_forgotten())
        }
        None => times.is_empty().then(texts::nothing_to_backfill),
    };
    obstacle.map_or(Ok(()), |cause| Err(Error::Conflict(Invalid::new("from", cause))))?;
    let backfill = Backfill {
        id,
        job_id,
        group_id: job.group_id,
        from,
        to,
        concurrency: request.concurrency,
        with_followers: request.with_followers,
        repeat_succeeded: request.repeat_succeeded,
        total: times.len(),
        started_by: actor.name().to_owned(),
        created_at: now,
        cancelled: None,
        finished_at: None,
        started: 0,
        reached: None,
        under_way: Vec::new(),
    };
    tx.save_backfill(&backfill).await?;
    tx.save_backfill_times(id, times.into_iter()).await?;
    let note = texts::backfill_range(id, backfill.total, timestamp(from), timestamp(to));
    actor
        .record(&mut tx, now, AuditEvent::on_job(Action::BackfillStart, &job).noting(note))
        .await?;
    tx.commit().await?;
    node.hints.backfill.notify_one();
    get(node, actor, id).await
}

async fn drops_overlaps(node: &Node, job: &Job, with_followers: bool) -> Result<bool> {
    let mut conn = node.store.read().await?;
    let mut ids = node.graph.current(&mut conn).await?.startable_from(job.id);
    ids.retain(|&id| with_followers || id == job.id);
    let jobs = node.jobs.current(&mut conn, &Vec::from_iter(ids)).await?;
    Ok(jobs.values().any(|job| job.spec.blocking != Blocking::Serial))
}

pub async fn get(node: &Node, actor: &Actor, id: BackfillId) -> Result<BackfillView> {
    let mut conn = node.store.read().await?;
    let backfill = existing(&mut conn, actor, id).await?;
    view(node, &mut conn, backfill).await
}

/// The job's, newest first.
pub async fn list(
    node: &Node,
    actor: &Actor,
    job_id: JobId,
    before: Option<BackfillId>,
    limit: usize,
) -> Result<Page<BackfillView>> {
    check_page_size(limit)?;
    let mut conn = node.store.read().await?;
    jobs::existing(&mut conn, actor, job_id).await?;
    let (page, mut items) = (conn.backfills_of(job_id, before, limit).await?, Vec::new());
    for backfill in page.items.into_iter().filter(|backfill| actor.sees(backfill.group_id)) {
        items.push(view(node, &mut conn, backfill).await?);
    }
    Ok(Page { items, next: page.next })
}

/// Its due times in order, from the one after `after`.
pub async fn slots(
    node: &Node,
    actor: &Actor,
    id: BackfillId,
    after: Option<Millis>,
    limit: usize,
) -> Result<Page<DueTime>> {
    check_page_size(limit)?;
    let mut conn = node.store.read().await?;
    let backfill = existing(&mut conn, actor, id).await?;
    with_flows(&mut conn, &backfill, after, limit).await
}

/// A due time has succeeded only when all that follows its run has.
async fn with_flows(
    conn: &mut Conn,
    backfill: &Backfill,
    after: Option<Millis>,
    limit: usize,
) -> Result<Page<DueTime>> {
    let mut page = conn.backfill_slots(backfill.id, after, limit).await?;
    let roots =
        page.items.iter().filter_map(|slot| slot.run_id).filter(|_| backfill.with_followers);
    let flows = conn.flow_outcomes(backfill.job_id, &roots.collect::<Vec<_>>()).await?;
    for slot in &mut page.items {
        *slot = slot.with_flow(slot.run_id.and_then(|root| flows.get(&root).copied()));
    }
    Ok(page)
}

/// It starts no more runs. Those under way go on.
pub async fn cancel(node: &Node, actor: &Actor, id: BackfillId) -> Result<BackfillView> {
    let BackfillView { backfill, job, .. } = get(node, actor, id).await?;
    actor.require(Need::Operate, backfill.group_id, &job.spec.group)?;
    let mut tx = node.store.begin().await?;
    tx.lock_jobs(&[job.id]).await?;
    let mut backfill = existing(&mut tx, actor, id).await?;
    if backfill.cancelled.is_none() {
        if backfill.finished_at.is_some() {
            return Err(Error::Conflict(Invalid::new("state", texts::backfill_finished(id))));
        }
        backfill.cancelled = Some(texts::cancelled_by(actor.name()));
        tx.save_backfill(&backfill).await?;
        actor
            .record(
                &mut tx,
                node.now(),
                AuditEvent::on_job(Action::BackfillCancel, &job).noting(texts::backfill_number(id)),
            )
            .await?;
    }
    tx.commit().await?;
    get(node, actor, id).await
}

/// Cancels the unfinished ones whose job and group are `such`.
pub async fn cancel_where(
    node: &Node,
    actor: &Actor,
    such: impl Fn(JobId, GroupId) -> bool,
) -> Result<()> {
    let unfinished = node.store.read().await?.unfinished_backfills().await?;
    for backfill in unfinished.iter().filter(|one| such(one.job_id, one.group_id)) {
        match cancel(node, actor, backfill.id).await {
            Err(Error::Conflict(_has_finished)) => {}
            outcome => drop(outcome?),
        }
    }
    Ok(())
}

async fn view(node: &Node, conn: &mut Conn, backfill: Backfill) -> Result<BackfillView> {
    let entry =
        conn.job_entries(&[backfill.job_id]).await?.pop().ok_or_else(|| not_found(backfill.id))?;
    let job = node.jobs.get(conn, entry.id, entry.revision).await?;
    let started = with_flows(conn, &backfill, None, backfill.started).await?.items;
    let outcomes: Vec<_> = started.iter().filter_map(|slot| slot.outcome).collect();
    let count = |such: fn(&&Outcome) -> bool| outcomes.iter().filter(such).count() as i64;
    let running = count(|outcome| outcome.is_live());
    let succeeded = count(|outcome| **outcome == Outcome::Succeeded);
    let forgotten = count(|outcome| **outcome == Outcome::Forgotten);
    let failed = outcomes.len() as i64 - running - succeeded - forgotten;
    Ok(BackfillView { backfill, job, running, succeeded, failed, forgotten })
}

async fn existing(conn: &mut Conn, actor: &Actor, id: BackfillId) -> Result<Backfill> {
    conn.backfill(id)
        .await?
        .filter(|backfill| actor.sees(backfill.group_id))
        .ok_or_else(|| not_found(id))
}

fn not_found(id: BackfillId) -> Error {
    Error::NotFound(texts::no_such_backfill(id))
}
