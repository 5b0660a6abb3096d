//! Running a run again: another try at its due time, with the job as it is now.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Keyed, RunView};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::audit::event::{Action, AuditEvent};
use crate::base::{Invalid, RunId};
use crate::db::Conn;
use crate::error::{Error, Result};
use crate::flows::flow::Flow;
use crate::flows::steps::Restart;
use crate::flows::{duty, steps, successor};
use crate::jobs;
use crate::jobs::job::Blocking;
use crate::node::Node;
use crate::runs;
use crate::runs::run::{Cause, Run, State};
use crate::runs::transaction::RunTransaction;
use crate::texts::{self, Text};

/// For a run that was tied to an executor which has left.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
#[schema(as = Again)]
pub struct Request {
    /// The address of one of the group's executors, or empty for the job's routing.
    pub executor: Option<String>,
}

/// A `key` that the job has had lately gives the run that it made then. Also returns whether
/// that is so.
pub async fn again(
    node: &Node,
    actor: &Actor,
    id: RunId,
    request: Request,
    key: Option<&str>,
) -> Result<(RunView, bool)> {
    let key = Keyed::new(key, &(id, &request))?;
    let Run { job_id, root_id, .. } = runs::get(node, actor, id).await?.run;
    // It also keeps a resume or a backfill from starting the same due time.
    let mut tx = duty::lock(node).await?;
    let cursors = tx.lock_jobs(&[job_id]).await?;
    let mut transaction = RunTransaction::open(node, tx, cursors).await?;
    jobs::existing(&mut transaction.tx, actor, job_id).await?;
    let job = jobs::locked_job(&mut transaction, job_id)?.job.clone();
    actor.require_on(Need::Operate, &job)?;
    if let Some(run_id) = key.earlier_run(&mut transaction.tx, job_id).await? {
        drop(transaction);
        return Ok((runs::get(node, actor, run_id).await?, true));
    }
    let now = transaction.trusted_now()?;
    let run = transaction.tx.run(id).await?.ok_or_else(|| runs::not_found(id))?;
    let (flow, mut latest) = latest_try(node, &mut transaction, run).await?;
    node.make_whole(&mut transaction.tx, &mut latest).await?;
    if job.spec.blocking != Blocking::Serial
        && let Some(live) = transaction.tx.live_run_ids(&[job_id]).await?.first()
    {
        return Err(refusal(texts::repair_would_collide(live)));
    }
    let chosen = request.executor.as_deref().or(latest.details.executor.as_deref());
    let executor = runs::chosen_executor(node, &mut transaction.tx, &job, chosen).await?;

    let ids = match flow {
        Some(flow) => {
            let plan = flow.restart(|member| member.run_id == latest.id);
            steps::restart(
                &mut transaction,
                &flow,
                plan,
                Restart { by: actor.name(), cause: Cause::Repair },
            )
            .await?
        }
        None => {
            let mut repair =
                Run::new(&job, Cause::Repair, latest.timing(), now).repeating(&job, &latest);
            repair.details.started_by = Some(actor.name().to_owned());
            let ids = transaction.add(vec![repair]).await?;
            transaction.tx.repair_backfill_time(latest.id, ids[0]).await?;
            ids
        }
    };
    let &repair = ids.first().ok_or_else(|| refusal(texts::no_place_in_flow(root_id)))?;
    if let Some(run) = jobs::locked_job(&mut transaction, job_id)?.run(repair) {
        run.details.executor = executor;
    }
    let audit_event = AuditEvent::on_job(Action::Trigger, &job).noting(texts::ran_again(id));
    actor
        .record(&mut transaction.tx, now, AuditEvent { run_id: Some(repair), ..audit_event })
        .await?;
    key.keep(&mut transaction.tx, job_id, repair, now).await?;
    transaction.commit().await?;
    Ok((runs::get(node, actor, repair).await?, false))
}

/// The run to go on from, with its flow. The page on which `run` was chosen may be an old one.
async fn latest_try(
    node: &Node,
    transaction: &mut RunTransaction<'_>,
    run: Run,
) -> Result<(Option<Flow>, Run)> {
    let id = run.id;
    if run.is_stretch() {
        return Err(refusal(texts::run_is_a_range(id)));
    } else if !run.state.has_ended() {
        return Err(refusal(texts::run_has_not_ended(id)));
    }
    let own_flow = duty::flow_of(node, &mut transaction.tx, run.root_id).await?;
    let mut tries = match &own_flow {
        Some(flow) => tries_in_flow(&mut transaction.tx, flow, &run).await?,
        None => transaction.tx.runs_scheduled_for(run.job_id, &[run.scheduled_for]).await?,
    };
    let paths = transaction.tx.paths_to(&Vec::from_iter(tries.iter().chain([&run]))).await?;
    tries.retain(|later| own_flow.is_some() || run.is_tried_again_by(later));
    tries.retain(|later| paths[&later.id] == paths[&id]);
    if let Some(live) = tries.iter().find(|later| !later.state.has_ended()) {
        return Err(refusal(texts::repair_under_way(live.id)));
    }
    let success = tries.iter().find(|later| later.state == State::Succeeded);
    if let Some(success) = success.filter(|_| !run.is_done()) {
        let later = success.id;
        return Err(refusal(texts::already_repaired(later)));
    }
    let is_in_place = |later: &Run| own_flow.is_none() || later.root_id == run.root_id;
    let latest = tries.into_iter().rfind(is_in_place).unwrap_or(run);
    let flow = match own_flow {
        None if latest.id != id => duty::flow_of(node, &mut transaction.tx, latest.root_id).await?,
        own_flow => own_flow,
    };
    let place = flow.as_ref().and_then(|flow| flow.in_place_of(latest.id));
    match place {
        Some(member) if member.is_stale => Err(refusal(texts::flow_will_repeat())),
        Some(member) if member.run_id != latest.id => {
            Err(refusal(texts::replacement_gone(member.run_id)))
        }
        _ => Ok((flow, latest)),
    }
}

/// The run that has taken its place in the flow, and its job's runs in a later flow of the same time.
async fn tries_in_flow(conn: &mut Conn, flow: &Flow, run: &Run) -> Result<Vec<Run>> {
    let in_place = flow.in_place_of(run.id).map(|member| member.run_id).filter(|&id| id != run.id);
    let later_flow = successor(conn, flow).await?;
    let mut tries = conn.runs_scheduled_for(run.job_id, &[run.scheduled_for]).await?;
    tries.retain(|later| Some(later.id) == in_place || Some(later.root_id) == later_flow);
    if let Some(root) = later_flow.filter(|_| tries.iter().all(|one| one.root_id == flow.root_id))
        && !conn.unfinished_roots(&[root]).await?.is_empty()
    {
        return Err(refusal(texts::flow_under_way(root)));
    }
    Ok(tries)
}

fn refusal(cause: Text) -> Error {
    Error::Conflict(Invalid::new("state", cause))
}
