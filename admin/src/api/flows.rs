//! `/flows`.

use axum::Json;
use axum::extract::State;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Caller, Key};
use super::{Answer, App, Routes};
use crate::backfills::due_time::Outcome;
use crate::base::time::timestamp;
use crate::base::{JobId, RunId};
use crate::flows::{self, FlowJob, FlowView};
use crate::jobs::graph::Link;
use crate::texts::Text;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get)).routes(routes!(resume))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Flow)]
pub struct FlowBody {
    id: RunId,
    state: Outcome,
    scheduled_for: Timestamp,
    due_at: Timestamp,
    jobs: Vec<FlowJobBody>,
    links: Vec<Link>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = FlowJob)]
struct FlowJobBody {
    job_id: JobId,
    job: String,
    state: Option<Outcome>,
    run_id: Option<RunId>,
    reason: Option<String>,
    reason_code: Option<&'static str>,
    run_ids: Vec<RunId>,
}

impl From<FlowView> for FlowBody {
    fn from(view: FlowView) -> Self {
        let job = |FlowJob { id, path, state, run, run_ids, .. }| {
            let (run_id, reason) = run.map(|run| (run.id, run.reason)).unzip();
            let reason = reason.flatten();
            FlowJobBody {
                job_id: id,
                job: path,
                state,
                run_id,
                reason: reason.as_ref().map(Text::english),
                reason_code: reason.as_ref().and_then(Text::main_code),
                run_ids,
            }
        };
        let FlowView { id, state, timing, jobs, links, .. } = view;
        Self {
            id,
            state,
            scheduled_for: timestamp(timing.scheduled_for),
            due_at: timestamp(timing.due_at),
            jobs: jobs.into_iter().map(job).collect(),
            links,
        }
    }
}

/// Read a flow, by the id of its first run
#[utoipa::path(get, path = "/flows/{id}", responses((status = 200, body = FlowBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<RunId>,
) -> Answer<Json<FlowBody>> {
    Ok(Json(flows::get(&node, &actor, id).await?.into()))
}

/// Run again what failed, and what follows it
#[utoipa::path(post, path = "/flows/{id}/resume", responses((status = 200, body = FlowBody)))]
async fn resume(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<RunId>,
) -> Answer<Json<FlowBody>> {
    Ok(Json(flows::resume(&node, &actor, id).await?.into()))
}
