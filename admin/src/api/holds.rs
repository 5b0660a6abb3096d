//! `/holds`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params, parameters};
use super::runs::RunBody;
use super::{Answer, App, List, Routes, optional_time};
use crate::access::Actor;
use crate::base::JobId;
use crate::base::time::timestamp;
use crate::holds::hold::HoldId;
use crate::holds::{self, HoldView, NewHold, Standing, Waiting};
use crate::node::Node;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list, create)).routes(routes!(get, release))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Hold)]
struct HoldBody {
    id: HoldId,
    /// Also that of a held job. Null if everything is held.
    group: Option<String>,
    job: Option<String>,
    job_id: Option<JobId>,
    reason: String,
    author: String,
    created_at: Timestamp,
    until: Option<Timestamp>,
    /// The admin began with it, so the runs that wait may have run before the database was restored.
    after_restore: bool,
    /// How many of its runs executors have, and how many wait.
    under_way: usize,
    waiting: usize,
    /// None is under way.
    drained: bool,
    /// The oldest 1,000 of each. Only a hold that is read by its id has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    runs_under_way: Option<Vec<RunBody>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waiting_runs: Option<Vec<RunBody>>,
}

impl HoldBody {
    fn new(HoldView { hold, group, job }: HoldView, standing: &Standing) -> Self {
        Self {
            id: hold.id,
            group: group.map(|group| group.1),
            job,
            job_id: hold.target.job_id(),
            reason: hold.reason.english(),
            author: hold.author,
            created_at: timestamp(hold.created_at),
            until: optional_time(hold.until),
            after_restore: hold.is_after_restore,
            under_way: standing.under_way.len(),
            waiting: standing.waiting.len(),
            drained: standing.under_way.is_empty(),
            runs_under_way: None,
            waiting_runs: None,
        }
    }

    async fn counted(node: &Node, actor: &Actor, view: HoldView) -> Answer<Self> {
        let standing = holds::standing(node, actor, &view.hold).await?;
        Ok(Self::new(view, &standing))
    }
}

parameters!(Release {
    /// What becomes of the runs that wait. By default they run, but after a restore it must be given.
    waiting: Waiting,
});

/// List the holds that are on
#[utoipa::path(get, path = "/holds", responses((status = 200, body = List<HoldBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    _: Params<Paging>,
) -> Answer<Json<List<HoldBody>>> {
    let mut all = Vec::new();
    for view in holds::list(&node, &actor).await? {
        all.push(HoldBody::counted(&node, &actor, view).await?);
    }
    Ok(Json(List::whole(all)))
}

/// Read a hold, with the runs that are under way and those that wait
#[utoipa::path(get, path = "/holds/{id}", responses((status = 200, body = HoldBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<HoldId>,
) -> Answer<Json<HoldBody>> {
    let view = holds::get(&node, &actor, id).await?;
    let standing = holds::standing(&node, &actor, &view.hold).await?;
    let listed = standing.runs(&node, &actor).await?;
    let [runs_under_way, waiting_runs] =
        listed.map(|runs| Some(runs.into_iter().map(Into::into).collect()));
    Ok(Json(HoldBody { runs_under_way, waiting_runs, ..HoldBody::new(view, &standing) }))
}

/// Hold a job, a group or everything
#[utoipa::path(post, path = "/holds", request_body = NewHold, responses((status = 201, body = HoldBody)))]
async fn create(
    State(node): App,
    Caller(actor): Caller,
    body: Body,
) -> Answer<(StatusCode, Json<HoldBody>)> {
    let view = holds::create(&node, &actor, body.parse(&[])?, &node.settings.default_zone).await?;
    Ok((StatusCode::CREATED, Json(HoldBody::counted(&node, &actor, view).await?)))
}

/// Release a hold
#[utoipa::path(delete, path = "/holds/{id}", params(Release), responses((status = 204)))]
async fn release(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<HoldId>,
    Params(Release { waiting }): Params<Release>,
) -> Answer<StatusCode> {
    holds::release(&node, &actor, id, waiting).await?;
    Ok(StatusCode::NO_CONTENT)
}
