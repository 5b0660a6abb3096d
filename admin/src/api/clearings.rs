//! `/clearings`: orders to clear history.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller};
use super::query::{Paging, Params};
use super::{Answer, App, List, Routes, optional_time};
use crate::base::time::timestamp;
use crate::base::{Invalid, JobId};
use crate::history::clearing::order::{Clearing, Rule};
use crate::history::clearing::{self, Target};
use crate::texts;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list, order))
}

/// With neither `job` nor `group`, it covers every group that the caller may edit.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ClearingOrder {
    job: Option<JobId>,
    group: Option<String>,
    /// Clears the runs that ended more than this many days ago.
    days: Option<u32>,
    /// Instead of `days`: clears all but this many runs of each job.
    keep: Option<u32>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Clearing)]
struct ClearingBody {
    id: i64,
    /// A job's `group/name` or a group's app name; null for all.
    subject: Option<String>,
    days: Option<u32>,
    keep: Option<u32>,
    asked_by: String,
    asked_at: Timestamp,
    jobs: i64,
    jobs_done: i64,
    deleted: i64,
    finished_at: Option<Timestamp>,
}

impl From<Clearing> for ClearingBody {
    fn from(Clearing { id, request, progress, finished_at }: Clearing) -> Self {
        let (days, keep) = match request.rule {
            Rule::OlderThanDays(days) => (Some(days), None),
            Rule::KeepNewest(count) => (None, Some(count)),
        };
        Self {
            id,
            subject: request.subject,
            days,
            keep,
            asked_by: request.asked_by,
            asked_at: timestamp(request.asked_at),
            jobs: request.jobs,
            jobs_done: progress.jobs_done.min(request.jobs),
            deleted: progress.deleted,
            finished_at: optional_time(finished_at),
        }
    }
}

/// List recent clearings, newest first
#[utoipa::path(get, path = "/clearings", responses((status = 200, body = List<ClearingBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    _: Params<Paging>,
) -> Answer<Json<List<ClearingBody>>> {
    Ok(Json(List::whole(clearing::list(&node, &actor).await?)))
}

/// Have ended runs deleted, in the background
#[utoipa::path(post, path = "/clearings", request_body = ClearingOrder, responses((status = 202)))]
async fn order(
    State(node): App,
    Caller(actor): Caller,
    _: Params<()>,
    body: Body,
) -> Answer<StatusCode> {
    let ClearingOrder { job, group, days, keep } = body.parse(&[])?;
    let target = match (job, group) {
        (Some(job), None) => Target::Job(job),
        (None, Some(app)) => Target::Group(app),
        (None, None) => Target::All,
        _ => return Err(Invalid::new("group", texts::conflicts_with_job()).into()),
    };
    let rule = match (days, keep) {
        (Some(days), None) => Rule::OlderThanDays(days),
        (None, Some(count)) => Rule::KeepNewest(count),
        _ => return Err(Invalid::new("days", texts::days_or_keep()).into()),
    };
    clearing::order(&node, &actor, target, rule).await?;
    Ok(StatusCode::ACCEPTED)
}
