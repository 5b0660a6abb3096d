//! Reading runs, and killing them.

pub mod repairs;
mod start;

use std::sync::Arc;

pub use self::start::*;
use super::RunFilter;
use super::run::{Run, State};
use super::transaction::RunTransaction;
use crate::access::Actor;
use crate::access::rights::Need;
use crate::access::scope::TokenRole;
use crate::audit::event::{Action, AuditEvent};
use crate::base::{AttemptId, Invalid, JobId, RunId};
use crate::db::Conn;
use crate::error::{Error, Result};
use crate::history::clearing::order::Candidate;
use crate::holds::hold::Hold;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::{jobs, texts};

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

/// With all its attempts, however many items it has.
pub async fn get_whole(node: &Node, actor: &Actor, id: RunId) -> Result<RunView> {
    let mut view = get(node, actor, id).await?;
    node.store.read().await?.add_all_settled(&mut view.run).await?;
    Ok(view)
}

/// With that attempt, even if it is settled.
pub async fn get_with(
    node: &Node,
    actor: &Actor,
    id: RunId,
    attempt: AttemptId,
) -> Result<RunView> {
    let mut view = get(node, actor, id).await?;
    node.store.read().await?.add_settled(std::slice::from_mut(&mut view.run), &[attempt]).await?;
    Ok(view)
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
    let awaited = Vec::from_iter(jobs.values().flat_map(|job| job.awaited_ids.iter().copied()));
    if !awaited.is_empty() {
        let directory = node.directory.current(conn).await?;
        let paths = crate::jobs::dependencies::paths_for(actor, conn, &directory, &awaited).await?;
        let name = |text: &str| {
            text.strip_prefix('#')
                .and_then(|id| paths.get(&id.parse().ok()?))
                .map_or(text, String::as_str)
                .to_owned()
        };
        for run in runs.iter_mut().filter(|run| run.details.awaits_jobs) {
            run.reason = run.reason.as_ref().map(|reason| reason.map_plain(&name));
            run.attempts
                .iter_mut()
                .for_each(|attempt| attempt.message = attempt.message.map_plain(&name));
        }
    }
    if runs.iter().any(Run::is_held) {
        // The hold that has parked a run may have ended, with another still on.
        let holds = node.holds.current(conn).await?;
        for run in runs.iter_mut().filter(|run| run.is_held() && run.state == State::Waiting) {
            run.reason =
                run.hold_among(&holds, node.common_now()).map(Hold::why).or(run.reason.take());
        }
    }
    let needs_repair = |run: &Run| run.state.has_ended() && !run.is_done() && !run.is_stretch();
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
