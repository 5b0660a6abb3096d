//! Runs: starting one by hand, reading them, and killing one.

pub mod repairs;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::RunFilter;
use super::run::{Run, State};
use super::transaction::RunTransaction;
use crate::access::Actor;
use crate::access::rights::Need;
use crate::access::scope::TokenRole;
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{self, quote};
use crate::base::version::digest;
use crate::base::{AttemptId, Invalid, JobId, Millis, RunId};
use crate::db::{Conn, Tx};
use crate::error::{Error, Result};
use crate::history::clearing::order::Candidate;
use crate::jobs;
use crate::jobs::job::{Job, limits};
use crate::jobs::placeholders;
use crate::node::Node;
use crate::texts;

const AUDITED_CHARS: usize = 1_000;
const KEY_FIELD: &str = "Idempotency-Key";
const KEY_CHARS: usize = 255;

#[derive(Debug, Clone)]
pub struct RunView {
    pub run: Run,
    /// The revision that it ran.
    pub job: Arc<Job>,
    /// It did not succeed, and this later run for its due time did.
    pub repaired_by: Option<RunId>,
}

impl RunView {
    /// What it ran with.
    pub fn params(&self) -> &str {
        self.run.details.params.as_ref().unwrap_or(&self.job.spec.params)
    }
}

/// What may differ from the job for one run.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Overrides {
    pub params: Option<String>,
    /// The address of one of the group's executors.
    pub executor: Option<String>,
}

/// The hashes of a call's `Idempotency-Key` and of what it asks for, if it has a key.
pub(crate) struct Keyed(Option<[String; 2]>);

impl Keyed {
    pub fn new(key: Option<&str>, request: &impl Serialize) -> Result<Self> {
        let key = key.map(|key| input::required_line(KEY_FIELD, key, KEY_CHARS)).transpose()?;
        Ok(Self(key.map(|key| [digest(&key), digest(request)])))
    }

    /// The run that the same call has made before.
    pub async fn earlier_run(&self, tx: &mut Tx, job: JobId) -> Result<Option<RunId>> {
        let Some([key, request]) = &self.0 else { return Ok(None) };
        match tx.keyed_trigger(job, key).await? {
            Some((first_request, run_id)) if first_request != *request => {
                let cause = texts::key_reused(run_id);
                Err(Invalid::new(KEY_FIELD, cause).into())
            }
            found => Ok(found.map(|(_, run_id)| run_id)),
        }
    }

    pub async fn keep(&self, tx: &mut Tx, job: JobId, run: RunId, now: Millis) -> Result<()> {
        let Some(hashes) = &self.0 else { return Ok(()) };
        Ok(tx.add_trigger_key(job, hashes, run, now).await?)
    }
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
    let actor = &actor.for_jobs(&node.store, TokenRole::Trigger, &[job_id]).await?;
    let key = Keyed::new(key, &overrides)?;
    let params = overrides.params.map(|text| input::block("params", &text, limits::PARAMS_BYTES));
    let params = params.transpose()?;
    let mut transaction = RunTransaction::lock(node, &[job_id]).await?;
    jobs::existing(&mut transaction.tx, actor, job_id).await?;
    let job = jobs::locked_job(&mut transaction, job_id)?.job.clone();
    actor.require_on(Need::Operate, &job)?;
    job.require_turned_on().map_err(Error::Conflict)?;
    if let Some(run_id) = key.earlier_run(&mut transaction.tx, job_id).await? {
        drop(transaction);
        return Ok((get(node, actor, run_id).await?, true));
    }
    let now = transaction.trusted_now()?;
    let mut run = Run::new(&job, actor.cause, now, now);
    run.details.started_by = Some(actor.name().to_owned());
    run.details.params = params.filter(|params| *params != job.spec.params);
    run.details.has_typed_params = run.details.params.is_some();
    if let Some(typed) = &run.details.params {
        check_typed_params(actor, &job, typed)?;
    }
    run.details.executor =
        chosen_executor(node, &mut transaction.tx, &job, overrides.executor.as_deref()).await?;
    let mut audit_event = AuditEvent::on_job(Action::Trigger, &job);
    for (field, value) in [("params", &run.details.params), ("executor", &run.details.executor)] {
        if let Some(value) = value {
            audit_event =
                audit_event.noting(texts::field_value(field, input::shorten(value, AUDITED_CHARS)));
        }
    }
    let ids = transaction.add(vec![run]).await?;
    actor
        .record(&mut transaction.tx, now, AuditEvent { run_id: Some(ids[0]), ..audit_event })
        .await?;
    key.keep(&mut transaction.tx, job_id, ids[0], now).await?;
    transaction.commit().await?;
    Ok((get(node, actor, ids[0]).await?, false))
}

fn check_typed_params(actor: &Actor, job: &Job, typed: &str) -> Result<()> {
    if placeholders::secret_names(typed).next().is_some() {
        return Err(Invalid::new("params", texts::secret_only_when_saved()).into());
    }
    if job.spec.gives_command_secrets() { actor.require_on(Need::Script, job) } else { Ok(()) }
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
    let group = directory.require(&job.spec.group)?;
    let same = |listed: &&String| listed.trim_end_matches('/') == address.trim_end_matches('/');
    let listed = group.executors.iter().map(|executor| &executor.address).find(same);
    let cause = || texts::not_in_group(quote(address), &group.app);
    Ok(Some(listed.ok_or_else(|| Invalid::new("executor", cause()))?.clone()))
}

/// Those of the runs that exist for the actor, in the order of their ids.
pub async fn get_many(node: &Node, actor: &Actor, ids: &[RunId]) -> Result<Vec<RunView>> {
    let mut conn = node.store.read().await?;
    let runs = conn.runs(ids).await?;
    views(node, actor, &mut conn, runs).await
}

pub async fn get(node: &Node, actor: &Actor, id: RunId) -> Result<RunView> {
    let run = node.store.read().await?.run(id).await?.ok_or_else(|| not_found(id))?;
    let actor = &actor.for_jobs(&node.store, TokenRole::Viewer, &[run.job_id]).await?;
    views(node, actor, &mut node.store.read().await?, vec![run])
        .await?
        .pop()
        .ok_or_else(|| not_found(id))
}

/// The run that has that attempt.
pub async fn of_attempt(node: &Node, actor: &Actor, id: AttemptId) -> Result<RunView> {
    let located = node.store.read().await?.locate_attempts(&[id]).await?;
    let run_ids: Vec<_> = located.values().map(|&(run_id, ..)| run_id).collect();
    get_many(node, actor, &run_ids).await?.pop().ok_or_else(|| not_found(id))
}

/// The job's latest success before `run`, if one is near enough to be found at once.
pub async fn success_before(node: &Node, actor: &Actor, run: &Run) -> Result<Option<RunView>> {
    let mut conn = node.store.read().await?;
    let filter = RunFilter { job_id: Some(run.job_id), state: Some(State::Succeeded) };
    let found = conn.list_runs(filter, Some(run.id), 1).await?.items;
    Ok(views(node, actor, &mut conn, found).await?.pop())
}

/// Asks all its shards to stop, and cancels its retries. It reads `killed` once they have stopped.
pub async fn kill(node: &Node, actor: &Actor, id: RunId) -> Result<RunView> {
    let job = get(node, actor, id).await?.job;
    let actor = &actor.for_jobs(&node.store, TokenRole::Operator, &[job.id]).await?;
    actor.require_on(Need::Operate, &job)?;
    let job_id = job.id;
    let mut transaction = RunTransaction::lock(node, &[job_id]).await?;
    transaction.load(&[id]).await?;
    let now = transaction.now;
    let run = jobs::locked_job(&mut transaction, job_id)?.run(id).ok_or_else(|| not_found(id))?;
    if run.state.has_ended() && run.details.kill.is_none() && !run.may_still_run() {
        let cause = texts::run_already_ended(id, run.state);
        return Err(Error::Conflict(Invalid::new("state", cause)));
    }
    run.kill_even_lost(&texts::killed_by(actor.name()), now);
    let audit_event = AuditEvent { run_id: Some(id), ..AuditEvent::on_job(Action::Kill, &job) };
    actor.record(&mut transaction.tx, now, audit_event).await?;
    transaction.commit().await?;
    get(node, actor, id).await
}

/// How many runs [`kill_all`] would find.
pub async fn count_live(node: &Node, actor: &Actor, job_id: JobId) -> Result<usize> {
    let mut conn = node.store.read().await?;
    jobs::existing(&mut conn, actor, job_id).await?;
    let lost = lost_within_reach(node, &mut conn, job_id).await?;
    Ok(conn.live_run_ids(&[job_id]).await?.len() + lost.len())
}

/// Kills every run of the job that has not ended, and returns how many there were.
pub async fn kill_all(node: &Node, actor: &Actor, job_id: JobId) -> Result<usize> {
    let actor = &actor.for_jobs(&node.store, TokenRole::Operator, &[job_id]).await?;
    // Before the job is held, as it searches history.
    let lost = lost_within_reach(node, &mut node.store.read().await?, job_id).await?;
    let mut transaction = RunTransaction::lock(node, &[job_id]).await?;
    let job = jobs::locked_job(&mut transaction, job_id)?.job.clone();
    if !actor.sees(job.group_id) {
        return Err(jobs::not_found(job_id));
    }
    actor.require_on(Need::Operate, &job)?;
    transaction.load_live(&[job_id]).await?;
    transaction.load(&lost).await?;
    let (now, reason) = (transaction.now, texts::killed_with_all(actor.name()));
    // A job that was moved may still have runs in its former group.
    let runs = jobs::locked_job(&mut transaction, job_id)?
        .runs()
        .filter(|run| !run.state.has_ended() || run.may_still_run())
        .filter(|run| actor.may(Need::Operate, run.group_id));
    let count = runs.map(|run| run.kill_even_lost(&reason, now)).count();
    let audit_event = AuditEvent::on_job(Action::Kill, &job).noting(texts::all_live_runs(count));
    actor.record(&mut transaction.tx, now, audit_event).await?;
    transaction.commit().await?;
    Ok(count)
}

/// A run that was lost to silence may be running still, if its executor is back.
async fn lost_within_reach(node: &Node, conn: &mut Conn, job_id: JobId) -> Result<Vec<RunId>> {
    const LATEST_RUNS: usize = 1_000;
    let newest = conn.link_before(job_id, None).await?;
    let links = conn.links_from(newest.as_slice(), LATEST_RUNS).await?;
    let runs = conn.clearing_candidates(&Vec::from_iter(links.iter().map(|link| link.id))).await?;
    let is_lost = |(id, run): (_, Candidate)| (run.state == State::Lost).then_some(id);
    let lost = conn.runs(&Vec::from_iter(runs.into_iter().filter_map(is_lost))).await?;
    let directory = node.directory.current(conn).await?;
    let is_reachable = |run: &&Run| {
        let unsure = run.attempts.iter().filter(|attempt| attempt.may_still_run);
        let mut executors = unsure.filter_map(|attempt| attempt.executor());
        let group = directory.get(run.group_id).filter(|_| run.may_still_run());
        group.is_some_and(|group| executors.any(|address| group.executor(address).is_some()))
    };
    Ok(lost.iter().filter(is_reachable).map(|run| run.id).collect())
}

/// Leaves out the runs of groups that the actor may not see.
pub(crate) async fn views(
    node: &Node,
    actor: &Actor,
    conn: &mut Conn,
    mut runs: Vec<Run>,
) -> Result<Vec<RunView>> {
    runs.retain(|run| actor.sees(run.group_id));
    let wanted: Vec<_> = runs.iter().map(|run| (run.job_id, run.revision)).collect();
    let jobs = node.jobs.get_all(conn, &wanted).await?;
    let needs_repair = |run: &Run| run.state.ended_without_success() && !run.is_stretch();
    let unsuccessful: Vec<_> = runs.iter().filter(|run| needs_repair(run)).collect();
    let successes = conn.later_successes(&unsuccessful).await?;
    let tried_again = |run: &&Run| successes.iter().any(|later| run.is_tried_again_by(later));
    let tries: Vec<_> = unsuccessful.into_iter().filter(tried_again).chain(&successes).collect();
    let paths = conn.paths_to(&tries).await?;
    let view = |run: Run| RunView {
        job: jobs[&(run.job_id, run.revision)].clone(),
        repaired_by: (successes.iter().filter(|_| needs_repair(&run)))
            .filter(|later| paths.get(&later.id) == paths.get(&run.id))
            .find(|later| run.is_tried_again_by(later) && actor.sees(later.group_id))
            .map(|later| later.id),
        run,
    };
    Ok(runs.into_iter().map(view).collect())
}

pub(crate) fn not_found(id: RunId) -> Error {
    Error::NotFound(texts::no_such_run(id))
}
