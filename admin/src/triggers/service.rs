//! Making, listing, moving and cancelling delayed triggers.

use jiff::tz::TimeZone;

use super::store::{DelayedTrigger, TriggerDetails, TriggerState};
use crate::access::Actor;
use crate::access::scope::TokenRole;
use crate::audit::event::{Action, AuditEvent};
use crate::base::moment::{Edge, Moment};
use crate::base::time::{DAY, MINUTE, timestamp};
use crate::base::version::digest;
use crate::base::{Invalid, JobId, Millis, input};
use crate::error::{Error, Result, check_page_size};
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::scheduler::POLL;
use crate::runs::transaction::RunTransaction;
use crate::runs::{self, Overrides};
use crate::{jobs, texts};

pub const MAX_PENDING: i64 = 5_000_000;
const MAX_DAYS_AHEAD: i64 = 5 * 366;
/// A caller's clock may be behind. Anything earlier is more likely a mistake, such as of the zone.
const MAX_BEHIND: Millis = 10 * MINUTE;

/// Where a list goes on: the due time and the id of the last trigger before.
#[derive(Debug, Clone, Copy, Default)]
pub struct TriggerCursor(Millis, i64);

impl std::fmt::Display for TriggerCursor {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}_{}", self.0, self.1)
    }
}

impl std::str::FromStr for TriggerCursor {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let (at, id) = text.split_once('_').unwrap_or_default();
        Ok(Self(at.parse()?, id.parse()?))
    }
}

/// A time without an offset is in `zone`.
pub fn read_time(typed: &str, zone: &TimeZone) -> std::result::Result<Millis, Invalid> {
    typed
        .parse()
        .and_then(|at: Moment| at.resolve(zone, Edge::Start))
        .map_err(|cause| Invalid::new("at", cause))
}

fn check_time(at: Millis, now: Millis) -> Result<()> {
    let cause = match at - now {
        ahead if ahead < -MAX_BEHIND => texts::trigger_time_has_passed(timestamp(at)),
        ahead if ahead > MAX_DAYS_AHEAD * DAY => texts::trigger_too_far_ahead(MAX_DAYS_AHEAD),
        _ => return Ok(()),
    };
    Err(Invalid::new("at", cause).into())
}

/// A `key` that one of the job's triggers has gives that trigger. Also returns whether that is so.
pub async fn create(
    node: &Node,
    actor: &Actor,
    job_id: JobId,
    (at, overrides): (Millis, Overrides),
    key: Option<&str>,
) -> Result<(DelayedTrigger, bool)> {
    let (key, request_hash) = (runs::clean_key(key)?, digest(&overrides));
    let (mut transaction, actor, job) = runs::lock_to_start(node, actor, job_id).await?;
    if let Some(key) = &key
        && let Some(earlier) = transaction.tx.trigger_with_key(job_id, key).await?
    {
        // The time is not compared: a caller that repeats "in 30 minutes" works out a later one.
        if earlier.details.request_hash != request_hash {
            return Err(
                Invalid::new(runs::KEY_FIELD, texts::key_of_other_trigger(earlier.id)).into()
            );
        }
        return Ok((earlier, true));
    }
    if let Some(key) = &key
        && let Some((_, run_id)) = transaction.tx.keyed_trigger(job_id, &digest(key)).await?
    {
        return Err(Invalid::new(runs::KEY_FIELD, texts::key_reused(run_id)).into());
    }
    let (now, tx) = (transaction.trusted_now()?, &mut transaction.tx);
    check_time(at, now)?;
    let overrides = overrides.checked(node, &actor, tx, &job).await?;
    if tx.pending_trigger_count(job_id).await? >= MAX_PENDING {
        return Err(Error::Conflict(Invalid::new("at", texts::too_many_triggers(MAX_PENDING))));
    }
    let (id, created_by) = (tx.next_run_ids(1).await?[0], actor.name().to_owned());
    let audit_event = overrides.noted_in(event(Action::Trigger, &job, id, at));
    let details = TriggerDetails {
        overrides,
        key,
        request_hash,
        revision: job.revision,
        created_by,
        created_at: now,
    };
    let trigger = DelayedTrigger { id, job_id, due_at: at, ended_at: None, run_id: None, details };
    actor.record(tx, now, audit_event).await?;
    store(transaction, &trigger, 1, node).await?;
    Ok((trigger, false))
}

/// The job's pending ones, soonest first. With `key`, only the one that has it, even if it has ended.
pub async fn list(
    node: &Node,
    actor: &Actor,
    job_id: JobId,
    key: Option<&str>,
    after: Option<TriggerCursor>,
    limit: usize,
) -> Result<(Vec<DelayedTrigger>, Option<TriggerCursor>)> {
    check_page_size(limit)?;
    let actor = &actor.for_jobs(&node.store, TokenRole::Viewer, &[job_id]).await?;
    let mut conn = node.store.read().await?;
    jobs::existing(&mut conn, actor, job_id).await?;
    if let Some(key) = key {
        return Ok((Vec::from_iter(conn.trigger_with_key(job_id, input::trim(key)).await?), None));
    }
    let TriggerCursor(at, id) = after.unwrap_or_default();
    let mut found = conn.pending_triggers(job_id, (at, id), Millis::MAX, limit + 1).await?;
    let has_more = found.len() > limit;
    found.truncate(limit);
    let next = found.last().filter(|_| has_more).map(|last| TriggerCursor(last.due_at, last.id));
    Ok((found, next))
}

/// How many of the job's are pending.
pub async fn count(node: &Node, actor: &Actor, job_id: JobId) -> Result<i64> {
    let mut conn = node.store.read().await?;
    jobs::existing(&mut conn, actor, job_id).await?;
    Ok(conn.pending_trigger_count(job_id).await?)
}

pub async fn get(node: &Node, actor: &Actor, id: i64) -> Result<DelayedTrigger> {
    let trigger =
        node.store.read().await?.delayed_trigger(id).await?.ok_or_else(|| not_found(id))?;
    match jobs::get(node, actor, trigger.job_id).await {
        Err(Error::NotFound(_)) => Err(not_found(id)),
        found => found.map(|_| trigger),
    }
}

pub async fn reschedule(node: &Node, actor: &Actor, id: i64, at: Millis) -> Result<DelayedTrigger> {
    change(node, actor, id, Some(at)).await
}

/// One that is already cancelled stays so.
pub async fn cancel(node: &Node, actor: &Actor, id: i64) -> Result<DelayedTrigger> {
    change(node, actor, id, None).await
}

/// Whoever may start the job may also change when that is.
async fn change(node: &Node, actor: &Actor, id: i64, at: Option<Millis>) -> Result<DelayedTrigger> {
    let job_id = get(node, actor, id).await?.job_id;
    let (mut transaction, actor, job) = runs::lock_to_start(node, actor, job_id).await?;
    let now = transaction.trusted_now()?;
    let mut trigger = transaction.tx.delayed_trigger(id).await?.ok_or_else(|| not_found(id))?;
    let action = match (trigger.state(), at) {
        (TriggerState::Cancelled, None) => return Ok(trigger),
        (TriggerState::Pending, None) => {
            trigger.ended_at = Some(now);
            Action::TriggerCancel
        }
        (TriggerState::Pending, Some(at)) => {
            check_time(at, now)?;
            trigger.due_at = at;
            Action::TriggerMove
        }
        _ => {
            let cause =
                trigger.run_id.map_or_else(texts::trigger_was_cancelled, texts::trigger_has_fired);
            return Err(Error::Conflict(Invalid::new("state", cause)));
        }
    };
    actor.record(&mut transaction.tx, now, event(action, &job, id, trigger.due_at)).await?;
    store(transaction, &trigger, -i64::from(at.is_none()), node).await?;
    Ok(trigger)
}

async fn store(
    mut transaction: RunTransaction<'_>,
    trigger: &DelayedTrigger,
    added: i64,
    node: &Node,
) -> Result<()> {
    transaction.tx.save_triggers(std::slice::from_ref(trigger)).await?;
    transaction.tx.renew_trigger_queue(trigger.job_id, added, 0).await?;
    if trigger.due_at < transaction.now + POLL {
        transaction.wake_after_commit(&node.hints.triggers);
    }
    Ok(transaction.commit().await?)
}

fn event(action: Action, job: &Job, id: i64, at: Millis) -> AuditEvent {
    AuditEvent::on_job(action, job).noting(texts::delayed_trigger(id, timestamp(at)))
}

fn not_found(id: i64) -> Error {
    Error::NotFound(texts::no_such_trigger(id))
}
