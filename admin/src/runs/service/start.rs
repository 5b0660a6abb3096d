//! Starting a run at someone's wish.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{RunView, get};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::access::scope::TokenRole;
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{self, quote};
use crate::base::version::digest;
use crate::base::{Invalid, JobId, Millis, RunId};
use crate::db::{Conn, Tx};
use crate::error::{Error, Result};
use crate::holds::hold::Holds;
use crate::jobs::for_each::ItemList;
use crate::jobs::job::{Job, limits};
use crate::jobs::{self, placeholders};
use crate::node::Node;
use crate::runs::run::{Run, Worklist};
use crate::runs::transaction::RunTransaction;
use crate::texts;

const AUDITED_CHARS: usize = 1_000;
pub const KEY_FIELD: &str = "Idempotency-Key";
const KEY_CHARS: usize = 255;

/// What may differ from the job for one run.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Overrides {
    pub params: Option<String>,
    /// The address of one of the group's executors.
    pub executor: Option<String>,
    /// For a job with `for_each`, in place of its own or its parent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<String>>)]
    pub items: Option<ItemList>,
}

impl Overrides {
    /// Clean, and without what the job has anyway.
    pub(crate) async fn checked(
        self,
        node: &Node,
        actor: &Actor,
        conn: &mut Conn,
        job: &Job,
    ) -> Result<Self> {
        let params = self.params.map(|text| input::block("params", &text, limits::PARAMS_BYTES));
        let params = params.transpose()?.filter(|params| *params != job.spec.params);
        if params.iter().any(|typed| placeholders::secret_names(typed).next().is_some()) {
            return Err(Invalid::new("params", texts::secret_only_when_saved()).into());
        } else if params.is_some() && job.spec.gives_command_secrets() {
            actor.require_on(Need::Script, job)?;
        }
        let items = self.items.map(|items| items.cleaned("items")).transpose()?;
        match (&job.spec.for_each, &items) {
            (None, Some(_)) => return Err(Invalid::new("items", texts::job_has_no_items()).into()),
            (_, Some(items)) if items.is_empty() => {
                return Err(Invalid::new("items", texts::required()).into());
            }
            (Some(for_each), None) if for_each.from.is_some() => {
                return Err(Invalid::new("items", texts::items_need_parent()).into());
            }
            _ => {}
        }
        let executor = chosen_executor(node, conn, job, self.executor.as_deref()).await?;
        Ok(Self { params, executor, items })
    }

    /// For those that are [checked](Self::checked), and a new run of `job`.
    pub(crate) fn apply(self, mut run: Run, job: &Job) -> Run {
        run.details.has_typed_params = self.params.is_some();
        (run.details.params, run.details.executor) = (self.params, self.executor);
        match self.items {
            Some(texts) => run.with_items(job, Worklist { texts, ..Worklist::default() }),
            None => run,
        }
    }

    pub(crate) fn noted_in(&self, mut audit_event: AuditEvent) -> AuditEvent {
        let items = self.items.as_ref().map(|items| items.join(", "));
        for (field, value) in
            [("params", &self.params), ("executor", &self.executor), ("items", &items)]
        {
            if let Some(value) = value {
                audit_event = audit_event
                    .noting(texts::field_value(field, input::shorten(value, AUDITED_CHARS)));
            }
        }
        audit_event
    }
}

pub(crate) fn clean_key(key: Option<&str>) -> Result<Option<String>> {
    Ok(key.map(|key| input::required_line(KEY_FIELD, key, KEY_CHARS)).transpose()?)
}

/// The hashes of a call's `Idempotency-Key` and of what it asks for, if it has a key.
pub(crate) struct Keyed(Option<[String; 2]>);

impl Keyed {
    pub fn new(key: Option<&str>, request: &impl Serialize) -> Result<Self> {
        Ok(Self(clean_key(key)?.map(|key| [digest(&key), digest(request)])))
    }

    /// The run that the same call has made before.
    pub async fn earlier_run(&self, tx: &mut Tx, job: JobId) -> Result<Option<RunId>> {
        let Some([key, request]) = &self.0 else { return Ok(None) };
        match tx.keyed_trigger(job, key).await? {
            Some((first_request, run_id)) if first_request != *request => {
                Err(Invalid::new(KEY_FIELD, texts::key_reused(run_id)).into())
            }
            found => Ok(found.map(|(_, run_id)| run_id)),
        }
    }

    /// It is forgotten a day after `since`.
    pub async fn keep(&self, tx: &mut Tx, job: JobId, run: RunId, since: Millis) -> Result<()> {
        let Some(hashes) = &self.0 else { return Ok(()) };
        Ok(tx.add_trigger_key(job, hashes, run, since).await?)
    }
}

/// Holds a job that the actor may start. Also gives the actor with the rights that it has on that job.
pub(crate) async fn lock_to_start<'a>(
    node: &'a Node,
    actor: &Actor,
    job_id: JobId,
) -> Result<(RunTransaction<'a>, Actor, Arc<Job>)> {
    let actor = actor.for_jobs(&node.store, TokenRole::Trigger, &[job_id]).await?;
    let mut transaction = RunTransaction::lock(node, &[job_id]).await?;
    jobs::existing(&mut transaction.tx, &actor, job_id).await?;
    let job = jobs::locked_job(&mut transaction, job_id)?.job.clone();
    actor.require_on(Need::Operate, &job)?;
    job.require_turned_on().map_err(Error::Conflict)?;
    Ok((transaction, actor, job))
}

/// Starts the job now, also while it is paused.
pub async fn trigger(
    node: &Node,
    actor: &Actor,
    job_id: JobId,
    overrides: Overrides,
) -> Result<RunView> {
    Ok(trigger_once(node, actor, job_id, overrides, None).await?.0)
}

/// As [`trigger`], but a `key` that the job has had lately gives the run that it made then.
/// Also returns whether that is so.
pub async fn trigger_once(
    node: &Node,
    actor: &Actor,
    job_id: JobId,
    overrides: Overrides,
    key: Option<&str>,
) -> Result<(RunView, bool)> {
    let (typed_key, key) = (clean_key(key)?, Keyed::new(key, &overrides)?);
    let (mut transaction, actor, job) = lock_to_start(node, actor, job_id).await?;
    if let Some(key) = typed_key
        && let Some(delayed) = transaction.tx.trigger_with_key(job_id, &key).await?
    {
        return Err(Invalid::new(KEY_FIELD, texts::key_of_other_trigger(delayed.id)).into());
    }
    if let Some(run_id) = key.earlier_run(&mut transaction.tx, job_id).await? {
        drop(transaction);
        return Ok((get(node, &actor, run_id).await?, true));
    }
    let now = transaction.trusted_now()?;
    let overrides = overrides.checked(node, &actor, &mut transaction.tx, &job).await?;
    let audit_event = overrides.noted_in(AuditEvent::on_job(Action::Trigger, &job));
    let mut run = overrides.apply(Run::new(&job, actor.cause, now, now), &job);
    run.details.started_by = Some(actor.name().to_owned());
    let id = transaction.add(vec![run]).await?[0];
    actor.record(&mut transaction.tx, now, AuditEvent { run_id: Some(id), ..audit_event }).await?;
    key.keep(&mut transaction.tx, job_id, id, now).await?;
    transaction.commit().await?;
    Ok((get(node, &actor, id).await?, false))
}

/// Whether to offer [`release`] to an actor who may operate the run's job. Only an
/// administrator may let a run through a hold on everything.
pub async fn offers_release(node: &Node, actor: &Actor, run: &Run) -> Result<bool> {
    if !run.is_held() && !run.is_awaiting_jobs() {
        return Ok(false);
    }
    let (holds, now) =
        (node.holds.current(&mut node.store.read().await?).await?, node.common_now());
    let needs_administrator = is_under_a_hold(run, &holds, now) && holds.stop_everything(now);
    Ok(!needs_administrator || actor.is_administrator())
}

/// A hold can cover a run that is not marked as held yet, as during a retry's delay.
fn is_under_a_hold(run: &Run, holds: &Holds, now: Millis) -> bool {
    run.is_held() || run.hold_among(holds, now).is_some()
}

/// Lets a run through its hold. One that is not held goes on without the jobs that it waits for.
pub async fn release(node: &Node, actor: &Actor, id: RunId) -> Result<RunView> {
    let job = get(node, actor, id).await?.job;
    let actor = &actor.for_jobs(&node.store, TokenRole::Operator, &[job.id]).await?;
    actor.require_on(Need::Operate, &job)?;
    let mut transaction = RunTransaction::lock(node, &[job.id]).await?;
    transaction.load(&[id]).await?;
    let (now, holds) = (transaction.trusted_now()?, transaction.holds.clone());
    let locked_job = jobs::locked_job(&mut transaction, job.id)?;
    let run = locked_job.run(id).ok_or_else(|| super::not_found(id))?;
    if is_under_a_hold(run, &holds, now) {
        if holds.stop_everything(now) {
            actor.require_administrator()?;
        }
        run.details.let_through_past = holds.0.last().map_or(0, |latest| latest.id);
        run.details.let_through_by = Some(actor.name().to_owned());
        locked_job.let_go(|run| run.id == id, &node.default_zone, now);
    } else if run.is_awaiting_jobs() {
        run.stop_awaiting(now);
        run.details.released_by = Some(actor.name().to_owned());
    } else if run.details.released_by.is_some() || run.details.let_through_by.is_some() {
        drop(transaction);
        return get(node, actor, id).await;
    } else {
        return Err(Error::Conflict(Invalid::new("state", texts::run_awaits_no_job(id))));
    }
    let audit_event = AuditEvent { run_id: Some(id), ..AuditEvent::on_job(Action::Release, &job) };
    actor.record(&mut transaction.tx, now, audit_event).await?;
    transaction.commit().await?;
    get(node, actor, id).await
}

/// The address as the job's group lists it. A blank one leaves the choice to the job's routing.
pub(crate) async fn chosen_executor(
    node: &Node,
    conn: &mut Conn,
    job: &Job,
    address: Option<&str>,
) -> Result<Option<String>> {
    let Some(address) = address.map(input::trim).filter(|address| !address.is_empty()) else {
        return Ok(None);
    };
    let directory = node.directory.current(conn).await?;
    let (group, required) = (directory.require(&job.spec.group)?, &job.spec.requires);
    let listed = group
        .executors
        .iter()
        .find(|one| one.address.trim_end_matches('/') == address.trim_end_matches('/'));
    let cause = match listed {
        Some(executor) if group.has_labels(executor, required) => {
            return Ok(Some(executor.address.clone()));
        }
        Some(executor) => texts::executor_lacks_labels(&executor.address, required.join(", ")),
        None => texts::not_in_group(quote(address), &group.app),
    };
    Err(Invalid::new("executor", cause).into())
}
