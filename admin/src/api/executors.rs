//! A group's executors: their load, their rotation and their token.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::groups::GroupBody;
use super::{Answer, App, Routes, Versioned};
use crate::base::Secret;
use crate::executors::group::Executor;
use crate::executors::{self, groups};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(load))
        .routes(routes!(rotation))
        .routes(routes!(label))
        .routes(routes!(change_token))
        .routes(routes!(end_overlap))
}

#[derive(Serialize, ToSchema)]
struct Loads {
    executors: Vec<Load>,
    /// There were too many live runs to count them all.
    is_partial: bool,
}

#[derive(Serialize, ToSchema)]
struct Load {
    address: String,
    running: usize,
    queued: usize,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Rotation {
    address: String,
    in_rotation: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Labelling {
    address: String,
    labels: Vec<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TokenChange {
    /// Without it, one is generated.
    token: Option<Secret>,
    /// How long the present token goes on working.
    overlap_hours: u32,
}

/// Count the attempts that each executor holds
#[utoipa::path(get, path = "/groups/{app}/load", responses((status = 200, body = Loads)))]
async fn load(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
) -> Answer<Json<Loads>> {
    let group = groups::get(&node, &actor, &app).await?.group;
    let loads = executors::loads(&node, &actor, &[group.id]).await?;
    let load = |Executor { address, .. }| {
        let executors::Load { running, queued } = loads.of(group.id, &address);
        Load { address, running, queued }
    };
    let executors = group.executors.into_iter().map(load).collect();
    Ok(Json(Loads { executors, is_partial: loads.is_partial }))
}

/// Take an executor out of rotation, or put it back
#[utoipa::path(post, path = "/groups/{app}/rotation", request_body = Rotation,
    responses((status = 200, body = GroupBody)))]
async fn rotation(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
    body: Body,
) -> Answer<Versioned<GroupBody>> {
    let Rotation { address, in_rotation } = body.parse(&[])?;
    executors::set_resting(&node, &actor, &app, &address, !in_rotation).await?;
    Ok(groups::get(&node, &actor, &app).await?.into())
}

/// Replace the labels that an administrator has given to an executor
#[utoipa::path(post, path = "/groups/{app}/labels", request_body = Labelling, responses((status = 200, body = GroupBody)))]
async fn label(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
    body: Body,
) -> Answer<Versioned<GroupBody>> {
    let Labelling { address, labels } = body.parse(&[])?;
    executors::set_labels(&node, &actor, &app, &address, &labels).await?;
    Ok(groups::get(&node, &actor, &app).await?.into())
}

/// Give a group a new token
#[utoipa::path(post, path = "/groups/{app}/token", request_body = TokenChange,
    responses((status = 200, body = GroupBody)))]
async fn change_token(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
    body: Body,
) -> Answer<Versioned<GroupBody>> {
    let TokenChange { token, overlap_hours } = body.parse(&[])?;
    let token = token.as_ref().map(|token| token.0.as_str());
    executors::rotate_token(&node, &actor, &app, token, overlap_hours).await?;
    Ok(groups::get(&node, &actor, &app).await?.into())
}

/// Make a group's former token stop working now
#[utoipa::path(post, path = "/groups/{app}/token/end-overlap",
    responses((status = 200, body = GroupBody)))]
async fn end_overlap(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
) -> Answer<Versioned<GroupBody>> {
    executors::end_overlap(&node, &actor, &app).await?;
    Ok(groups::get(&node, &actor, &app).await?.into())
}
