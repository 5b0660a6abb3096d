//! Starting a job, now or later.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, IdempotencyKey, Key};
use super::query::{Params, parameters};
use super::runs::{RunBody, Started};
use super::{Answer, App, List, Routes};
use crate::base::time::timestamp;
use crate::base::{JobId, RunId};
use crate::error::DEFAULT_PAGE_SIZE;
use crate::jobs::for_each::ItemList;
use crate::runs::{self, Overrides};
use crate::triggers::{self, DelayedTrigger, TriggerCursor, TriggerState};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(trigger))
        .routes(routes!(list))
        .routes(routes!(get, reschedule, cancel))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TriggerRequest {
    params: Option<String>,
    /// The address of one of the group's executors.
    executor: Option<String>,
    /// For a job with `for_each`, in place of its own or its parent's.
    #[schema(value_type = Option<Vec<String>>)]
    items: Option<ItemList>,
    /// When the run is to start, if not now. Without an offset it is in the admin's zone.
    at: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewTime {
    at: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = DelayedTrigger)]
struct TriggerBody {
    id: i64,
    job_id: JobId,
    at: Timestamp,
    state: TriggerState,
    /// Once it has fired.
    run_id: Option<RunId>,
    /// Null where the job's own are used.
    params: Option<String>,
    executor: Option<String>,
    items: Option<Vec<String>>,
    /// Its `Idempotency-Key`.
    key: Option<String>,
    created_by: String,
    created_at: Timestamp,
}

impl From<DelayedTrigger> for TriggerBody {
    fn from(trigger: DelayedTrigger) -> Self {
        let (state, details) = (trigger.state(), trigger.details);
        Self {
            id: trigger.id,
            job_id: trigger.job_id,
            at: timestamp(trigger.due_at),
            state,
            run_id: trigger.run_id,
            params: details.overrides.params,
            executor: details.overrides.executor,
            items: details.overrides.items.map(|items| items.to_vec()),
            key: details.key,
            created_by: details.created_by,
            created_at: timestamp(details.created_at),
        }
    }
}

parameters!(Filter {
    /// Only the one with this `Idempotency-Key`, even if it has fired or was cancelled.
    key: String,
    /// The `next` of the page before.
    #[param(value_type = Option<String>)]
    cursor: TriggerCursor,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: usize,
});

/// Run a job now or at a later time, also while it is paused
#[utoipa::path(post, path = "/jobs/{id}/trigger", request_body = Option<TriggerRequest>,
    responses((status = 201, body = RunBody), (status = 202, body = TriggerBody)))]
async fn trigger(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
    IdempotencyKey(key): IdempotencyKey,
    body: Body,
) -> Answer<Response> {
    let TriggerRequest { params, executor, items, at } = body.parse(&[])?;
    let (overrides, key) = (Overrides { params, executor, items }, key.as_deref());
    let Some(at) = at else {
        return Ok(
            Started(runs::trigger_once(&node, &actor, id, overrides, key).await?).into_response()
        );
    };
    let at = triggers::read_time(&at, &node.settings.default_zone)?;
    let (trigger, is_replay) = triggers::create(&node, &actor, id, (at, overrides), key).await?;
    let replayed = is_replay.then_some([("idempotent-replayed", "true")]);
    Ok((StatusCode::ACCEPTED, replayed, Json(TriggerBody::from(trigger))).into_response())
}

/// List a job's pending triggers, soonest first
#[utoipa::path(get, path = "/jobs/{id}/triggers", params(Filter), responses((status = 200, body = List<TriggerBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
    Params(Filter { key, cursor, limit }): Params<Filter>,
) -> Answer<Json<List<TriggerBody>>> {
    let limit = limit.unwrap_or(DEFAULT_PAGE_SIZE);
    let (found, next) = triggers::list(&node, &actor, id, key.as_deref(), cursor, limit).await?;
    Ok(Json(List { next: next.map(|cursor| cursor.to_string()), ..List::whole(found) }))
}

/// Read a delayed trigger
#[utoipa::path(get, path = "/triggers/{id}", responses((status = 200, body = TriggerBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<i64>,
) -> Answer<Json<TriggerBody>> {
    Ok(Json(triggers::get(&node, &actor, id).await?.into()))
}

/// Move a pending trigger to another time
#[utoipa::path(patch, path = "/triggers/{id}", request_body = NewTime, responses((status = 200, body = TriggerBody)))]
async fn reschedule(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<i64>,
    body: Body,
) -> Answer<Json<TriggerBody>> {
    let NewTime { at } = body.parse(&[])?;
    let at = triggers::read_time(&at, &node.settings.default_zone)?;
    Ok(Json(triggers::reschedule(&node, &actor, id, at).await?.into()))
}

/// Cancel a pending trigger
#[utoipa::path(delete, path = "/triggers/{id}", responses((status = 204)))]
async fn cancel(State(node): App, Caller(actor): Caller, Key(id): Key<i64>) -> Answer<StatusCode> {
    triggers::cancel(&node, &actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
