//! Flows: seeing one, and resuming it.

use super::duty;
use super::flow::Flow;
use super::steps::Restart;
use crate::access::Actor;
use crate::access::rights::Need;
use crate::audit::event::{Action, AuditEvent};
use crate::backfills::due_time::Outcome;
use crate::base::{Invalid, JobId, RunId};
use crate::db::Conn;
use crate::error::{Error, Result};
use crate::flows::steps;
use crate::jobs::dependencies;
use crate::jobs::graph::Link;
use crate::node::Node;
use crate::runs::run::{Cause, Run};
use crate::runs::transaction::RunTransaction;
use crate::schedules::agenda::Timing;
use crate::texts;

#[derive(Debug, Clone)]
pub struct FlowView {
    pub id: RunId,
    pub timing: Timing,
    /// `running` until nothing is left to do.
    pub state: Outcome,
    /// Each after all that lead to it.
    pub jobs: Vec<FlowJob>,
    pub links: Vec<Link>,
    /// Something in it went wrong, and the actor may start that again.
    pub may_resume: bool,
    /// How many runs that would start at once.
    pub to_redo: usize,
}

#[derive(Debug, Clone)]
pub struct FlowJob {
    pub id: JobId,
    /// `group/name`, or `#id` for one that the actor may not see.
    pub path: String,
    pub depth: usize,
    /// Of its run that most needs attention. `None` while it waits for its parents.
    pub state: Option<Outcome>,
    /// That run, if the actor may see it.
    pub run: Option<Run>,
    /// All its runs, also those that a resume has replaced.
    pub run_ids: Vec<RunId>,
}

/// The flow that the run is part of, or will be when it has ended.
pub async fn of_run(node: &Node, run: &Run) -> Result<Option<RunId>> {
    let mut conn = node.store.read().await?;
    let will_begin =
        !run.state.has_ended() && Flow::begins_with(run, &*node.graph.current(&mut conn).await?);
    // The step is read first, as taking it is what stores the flow.
    let has_one = !run.is_root()
        || will_begin
        || !conn.steps_of_flow(run.id).await?.is_empty()
        || !conn.flows(&[run.id]).await?.is_empty();
    Ok(has_one.then_some(run.root_id))
}

/// `id` is that of its root run.
pub async fn get(node: &Node, actor: &Actor, id: RunId) -> Result<FlowView> {
    let mut conn = node.store.read().await?;
    // Before the flow is read, or one that ends in between would seem over with jobs still to come.
    let is_busy = !conn.unfinished_roots(&[id]).await?.is_empty();
    let flow = find(node, &mut conn, id).await?.ok_or_else(|| not_found(id))?;
    let (order, depths, current) =
        (flow.in_order(), flow.graph.depths(flow.root_job_id), flow.current());
    let entries = conn.job_entries(&order).await?;
    if !entries.iter().any(|entry| actor.sees(entry.group_id)) {
        return Err(not_found(id));
    }
    let directory = node.directory.current(&mut conn).await?;
    let paths = dependencies::paths_for(actor, &mut conn, &directory, &order).await?;
    let runs = conn.runs(&current.iter().map(|member| member.run_id).collect::<Vec<_>>()).await?;
    let job = |id: JobId| {
        let own = current
            .iter()
            .filter(|member| member.job_id == id && (!member.is_stale || member.is_live()));
        let telling =
            own.max_by_key(|member| (member.went_wrong(), member.is_live(), member.run_id));
        let run =
            telling.and_then(|member| runs.binary_search_by_key(&member.run_id, |run| run.id).ok());
        FlowJob {
            id,
            path: paths.get(&id).cloned().unwrap_or_else(|| format!("#{id}")),
            depth: depths[&id],
            state: telling.map(|member| member.state.map_or(Outcome::Forgotten, Outcome::from)),
            run: run.map(|position| runs[position].clone()).filter(|run| actor.sees(run.group_id)),
            run_ids: flow
                .members
                .iter()
                .filter(|member| member.job_id == id)
                .map(|member| member.run_id)
                .collect(),
        }
    };
    let redone = flow.resumption().0;
    let is_open = !redone.is_empty() && successor(&mut conn, &flow).await?.is_none();
    let may_operate = |job| {
        entries.iter().any(|entry| entry.id == job && actor.may(Need::Operate, entry.group_id))
    };
    Ok(FlowView {
        id,
        timing: flow.timing,
        state: if is_busy { Outcome::Running } else { flow.outcome() },
        may_resume: is_open && redone.iter().all(|one| may_operate(one.job_id)),
        to_redo: redone.len(),
        jobs: order.into_iter().map(job).collect(),
        links: flow.in_order().into_iter().flat_map(|job| flow.graph.below(job)).copied().collect(),
    })
}

/// Starts again what did not succeed. What follows that is decided anew, and the rest stays.
pub async fn resume(node: &Node, actor: &Actor, id: RunId) -> Result<FlowView> {
    get(node, actor, id).await?;
    let mut tx = duty::lock(node).await?;
    let flow = duty::flow_of(node, &mut tx, id).await?;
    let moves = flow.as_ref().map(|flow| flow.resumption().0).unwrap_or_default();
    let Some(flow) = flow.filter(|_| !moves.is_empty()) else {
        return Err(Error::Conflict(Invalid::new("state", texts::nothing_to_resume(id))));
    };
    if let Some(later) = successor(&mut tx, &flow).await? {
        let cause = texts::flow_superseded(later);
        return Err(Error::Conflict(Invalid::new("state", cause)));
    }
    let first_run = moves.iter().find(|one| one.job_id == flow.root_job_id);
    if let Some(run) = first_run.and_then(|one| one.repeats)
        && tx.run(run).await?.is_none()
    {
        let cause = texts::flow_root_gone(run);
        return Err(Error::Conflict(Invalid::new("state", cause)));
    }
    let cursors = tx.lock_jobs(&moves.iter().map(|one| one.job_id).collect::<Vec<_>>()).await?;
    let mut transaction = RunTransaction::open(node, tx, cursors).await?;
    let now = transaction.trusted_now()?;
    for job in
        transaction.locked_jobs().map(|locked_job| locked_job.job.clone()).collect::<Vec<_>>()
    {
        if !actor.may(Need::Operate, job.group_id) {
            let cause = texts::needs_role_for_each(Need::Operate.words());
            return Err(Error::Forbidden(cause));
        }
        let audit_event =
            AuditEvent { run_id: Some(id), ..AuditEvent::on_job(Action::FlowResume, &job) };
        actor.record(&mut transaction.tx, now, audit_event).await?;
    }
    steps::restart(
        &mut transaction,
        &flow,
        flow.resumption(),
        Restart { by: actor.name(), cause: Cause::Resume },
    )
    .await?;
    transaction.commit().await?;
    get(node, actor, id).await
}

/// A later firing for the flow's due time, such as a backfill's, that has succeeded or is running.
pub(crate) async fn successor(conn: &mut Conn, flow: &Flow) -> Result<Option<RunId>> {
    let runs = conn.runs_scheduled_for(flow.root_job_id, &[flow.timing.scheduled_for]).await?;
    let later = runs.iter().filter(|run| run.root_id > flow.root_id && !run.cause.is_by_hand());
    Ok(later.filter(|run| !run.state.ended_without_success()).map(|run| run.root_id).max())
}

/// Until its root has ended, a flow is what the jobs now say.
async fn find(node: &Node, conn: &mut Conn, id: RunId) -> Result<Option<Flow>> {
    let is_busy = !conn.unfinished_roots(&[id]).await?.is_empty();
    let stored = conn.flows(&[id]).await?.remove(&id);
    if stored.is_some() || !is_busy {
        return Ok(stored);
    }
    let (root, graph) = (conn.run(id).await?, node.graph.current(conn).await?);
    Ok(root.filter(|root| Flow::begins_with(root, &graph)).map(|root| Flow::new(&root, &graph)))
}

fn not_found(id: RunId) -> Error {
    Error::NotFound(texts::no_such_flow(id))
}
