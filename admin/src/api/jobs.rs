//! `/jobs`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params, parameters};
use super::{Answer, App, List, Routes, Versioned, optional_time};
use crate::base::time::timestamp;
use crate::base::version::Version;
use crate::base::{JobId, RunId};
use crate::holds::hold::HoldId;
use crate::jobs::job::{JobSpec, Standing};
use crate::jobs::{self, JobQuery, JobView};
use crate::runs;
use crate::texts::Text;

pub const READ_ONLY: &[&str] = &[
    "id",
    "revision",
    "updated_at",
    "updated_by",
    "next_due_at",
    "last_run_id",
    "hold_id",
    "enabled_in_file",
    "warnings",
];

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list, create))
        .routes(routes!(get, update, delete))
        .routes(routes!(pause))
        .routes(routes!(resume))
        .routes(routes!(clone))
        .routes(routes!(kill))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Job)]
pub struct JobBody {
    id: JobId,
    #[serde(flatten)]
    spec: JobSpec,
    revision: i64,
    updated_at: Timestamp,
    updated_by: String,
    next_due_at: Option<Timestamp>,
    last_run_id: Option<RunId>,
    /// The hold that keeps it from starting. Absent if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    hold_id: Option<HoldId>,
    /// What its job file said when it was last applied. Absent if it comes from none.
    #[serde(skip_serializing_if = "Option::is_none")]
    enabled_in_file: Option<bool>,
    warnings: Vec<String>,
}

impl From<JobView> for JobBody {
    fn from(view: JobView) -> Self {
        Self {
            id: view.job.id,
            spec: view.spec,
            revision: view.job.revision,
            updated_at: timestamp(view.job.saved_at),
            updated_by: view.job.author.clone(),
            next_due_at: optional_time(view.next_due_at),
            last_run_id: view.last_run_id,
            enabled_in_file: view.enabled_in_file,
            hold_id: view.hold.map(|hold| hold.id),
            warnings: Text::all_in_english(view.warnings),
        }
    }
}

impl From<JobView> for Versioned<JobBody> {
    fn from(view: JobView) -> Self {
        Self(view.job.version(), view.into())
    }
}

parameters!(Filter {
    group: String,
    /// The whole name.
    name: String,
    /// Part of the name, alone or after `group/`, or a whole id or handler.
    q: String,
    /// The same as `q`.
    search: String,
    enabled: bool,
    state: Standing,
    owner: String,
    tag: String,
    /// A handler's name, or a script's language.
    handler: String,
});

parameters!(Remark {
    /// Why it was changed, for the list of revisions.
    remark: String,
});

/// List jobs, in the order of their ids
#[utoipa::path(get, path = "/jobs", params(Filter, Paging),
    responses((status = 200, body = List<JobBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    Params((filter, Paging { cursor, limit })): Params<(Filter, Paging)>,
) -> Answer<Json<List<JobBody>>> {
    let filter = JobQuery {
        group: filter.group,
        name: filter.name,
        search: filter.q.or(filter.search),
        enabled: filter.enabled,
        standing: filter.state,
        owner: filter.owner,
        part_of_owner: None,
        tag: filter.tag,
        handler: filter.handler,
    };
    Ok(Json(List::of(jobs::list(&node, &actor, filter, cursor, limit).await?)))
}

/// Read a job
#[utoipa::path(get, path = "/jobs/{id}", responses((status = 200, body = JobBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
) -> Answer<Versioned<JobBody>> {
    Ok(jobs::get(&node, &actor, id).await?.into())
}

/// Create a job
#[utoipa::path(post, path = "/jobs", request_body = JobSpec,
    responses((status = 201, body = JobBody)))]
async fn create(
    State(node): App,
    Caller(actor): Caller,
    body: Body,
) -> Answer<(StatusCode, Versioned<JobBody>)> {
    let view = jobs::create(&node, &actor, body.parse(READ_ONLY)?).await?;
    Ok((StatusCode::CREATED, view.into()))
}

/// Replace a job
#[utoipa::path(put, path = "/jobs/{id}", params(Remark), request_body = JobSpec,
    responses((status = 200, body = JobBody)))]
async fn update(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
    Params(Remark { remark }): Params<Remark>,
    body: Body,
) -> Answer<Versioned<JobBody>> {
    let (spec, remark) = (body.parse(READ_ONLY)?, remark.unwrap_or_default());
    Ok(jobs::update_with_remark(&node, &actor, id, spec, None, &remark).await?.into())
}

/// Delete a job
#[utoipa::path(delete, path = "/jobs/{id}", responses((status = 204)))]
async fn delete(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
) -> Answer<StatusCode> {
    jobs::delete(&node, &actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Stop a job's schedule and its pending retries
#[utoipa::path(post, path = "/jobs/{id}/pause", responses((status = 200, body = JobBody)))]
async fn pause(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
) -> Answer<Versioned<JobBody>> {
    Ok(jobs::set_enabled(&node, &actor, id, false).await?.into())
}

/// Start a job's schedule again
#[utoipa::path(post, path = "/jobs/{id}/resume", responses((status = 200, body = JobBody)))]
async fn resume(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
) -> Answer<Versioned<JobBody>> {
    Ok(jobs::set_enabled(&node, &actor, id, true).await?.into())
}

/// Make a paused copy of a job
#[utoipa::path(post, path = "/jobs/{id}/clone", responses((status = 201, body = JobBody)))]
async fn clone(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
) -> Answer<(StatusCode, Versioned<JobBody>)> {
    Ok((StatusCode::CREATED, jobs::copy(&node, &actor, id).await?.into()))
}

#[derive(Serialize, ToSchema)]
pub struct Killed {
    runs: usize,
}

/// Kill all runs of a job that have not ended
#[utoipa::path(post, path = "/jobs/{id}/kill", responses((status = 200, body = Killed)))]
async fn kill(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
) -> Answer<Json<Killed>> {
    Ok(Json(Killed { runs: runs::kill_all(&node, &actor, id).await? }))
}
