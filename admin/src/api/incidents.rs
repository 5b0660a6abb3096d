//! `/incidents`.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::channels::DeliveryBody;
use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params, parameters};
use super::{Answer, App, List, Routes};
use crate::alarms::incident::{Phase, Summary};
use crate::alarms::incidents;
use crate::base::{IncidentId, Invalid, JobId};
use crate::db::Page;

type Id = Key<IncidentId>;
type One = Answer<Json<Summary>>;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list))
        .routes(routes!(get))
        .routes(routes!(acknowledge))
        .routes(routes!(silence, end_silence))
        .routes(routes!(close))
        .routes(routes!(deliveries))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Silence {
    /// Without an offset it is in the admin's zone.
    until: String,
}

parameters!(Filter { group: String, job: JobId, state: Phase });

/// List incidents, newest first
#[utoipa::path(get, path = "/incidents", params(Filter, Paging),
    responses((status = 200, body = List<Summary>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    Params((filter, Paging { cursor, limit })): Params<(Filter, Paging)>,
) -> Answer<Json<List<Summary>>> {
    let filter = incidents::Query { group: filter.group, job_id: filter.job, phase: filter.state };
    let Page { items, next } = incidents::list(&node, &actor, filter, cursor, limit).await?;
    let items = items.iter().map(|incident| incident.summary(node.common_now())).collect();
    Ok(Json(List::of(Page::<Summary> { items, next })))
}

/// Read an incident
#[utoipa::path(get, path = "/incidents/{id}", responses((status = 200, body = Summary)))]
async fn get(State(node): App, Caller(actor): Caller, Key(id): Id) -> One {
    Ok(Json(incidents::get(&node, &actor, id).await?.summary(node.common_now())))
}

/// Acknowledge an incident
#[utoipa::path(post, path = "/incidents/{id}/acknowledge",
    responses((status = 200, body = Summary)))]
async fn acknowledge(State(node): App, Caller(actor): Caller, Key(id): Id) -> One {
    Ok(Json(incidents::acknowledge(&node, &actor, id).await?.summary(node.common_now())))
}

/// Silence an incident
#[utoipa::path(post, path = "/incidents/{id}/silence", request_body = Silence,
    responses((status = 200, body = Summary)))]
async fn silence(State(node): App, Caller(actor): Caller, Key(id): Id, body: Body) -> One {
    let Silence { until } = body.parse(&[])?;
    let until = until.parse().map_err(|cause| Invalid::new("until", cause))?;
    Ok(Json(incidents::silence(&node, &actor, id, until).await?.summary(node.common_now())))
}

/// End an incident's silence
#[utoipa::path(delete, path = "/incidents/{id}/silence", responses((status = 200, body = Summary)))]
async fn end_silence(State(node): App, Caller(actor): Caller, Key(id): Id) -> One {
    Ok(Json(incidents::end_silence(&node, &actor, id).await?.summary(node.common_now())))
}

/// Close an incident
#[utoipa::path(post, path = "/incidents/{id}/close", responses((status = 200, body = Summary)))]
async fn close(State(node): App, Caller(actor): Caller, Key(id): Id) -> One {
    Ok(Json(incidents::close(&node, &actor, id).await?.summary(node.common_now())))
}

/// List what was sent about an incident
#[utoipa::path(get, path = "/incidents/{id}/deliveries", params(Paging),
    responses((status = 200, body = List<DeliveryBody>)))]
async fn deliveries(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Id,
    Params(Paging { cursor, limit }): Params<Paging>,
) -> Answer<Json<List<DeliveryBody>>> {
    Ok(Json(List::of(incidents::deliveries(&node, &actor, id, cursor, limit).await?)))
}
