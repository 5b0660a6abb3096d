//! `/groups`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use belfry_common::outbound::is_outbound;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params};
use super::{Answer, App, List, Routes, Versioned, optional_time};
use crate::base::version::Version;
use crate::executors::group::{Executor, Group, GroupSpec};
use crate::executors::groups::{self, GroupView};
use crate::texts::Text;

const READ_ONLY: &[&str] = &["executors", "job_count", "former_token_until"];

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list, create)).routes(routes!(get, update, delete))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Group)]
pub struct GroupBody {
    app: String,
    title: String,
    sort_order: i32,
    addresses: Vec<String>,
    channels: Vec<String>,
    job_api: bool,
    /// Only for an administrator.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[schema(required = false)]
    token: String,
    /// Until when the token before it works too.
    former_token_until: Option<Timestamp>,
    job_count: i64,
    executors: Vec<ExecutorBody>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Executor)]
struct ExecutorBody {
    address: String,
    /// `native` or `stock`.
    kind: &'static str,
    version: Option<String>,
    handlers: Option<Vec<String>>,
    last_seen_at: Option<Timestamp>,
    in_rotation: bool,
    /// Its own, and those that an administrator has given it.
    labels: Vec<String>,
    /// It fetches its work, and its address is only a name.
    outbound: bool,
    /// It stands for an application on an XXL-JOB library, whose handlers are not listed.
    bridge: bool,
    /// Why no admin could connect to it since it registered, and what to do about that.
    unreachable: Option<String>,
}

impl From<GroupView> for GroupBody {
    fn from(GroupView { group, job_count, channels, .. }: GroupView) -> Self {
        let entered = group.executors.iter().filter(|_| group.hand_entered);
        Self {
            addresses: entered.map(|executor| executor.address.clone()).collect(),
            executors: group
                .executors
                .iter()
                .map(|e| ExecutorBody::new(&group, e.clone()))
                .collect(),
            app: group.app,
            title: group.title,
            sort_order: group.sort_order,
            job_api: group.job_api,
            token: group.token,
            former_token_until: optional_time(group.former_token.map(|former| former.until)),
            job_count,
            channels,
        }
    }
}

impl From<GroupView> for Versioned<GroupBody> {
    fn from(view: GroupView) -> Self {
        Self(view.group.version(), view.into())
    }
}

impl ExecutorBody {
    fn new(group: &Group, executor: Executor) -> Self {
        let in_rotation = !group.is_resting(&executor);
        let labels = group.labels_of(&executor);
        let kind = if executor.native.is_some() { "native" } else { "stock" };
        let (outbound, unreachable) =
            (is_outbound(&executor.address), executor.why_unreachable().map(Text::english));
        let bridge = executor.native.as_ref().is_some_and(|native| native.bridge);
        let (version, handlers) =
            executor.native.map(|native| (native.version, native.handlers)).unzip();
        let last_seen_at = optional_time(executor.last_seen_at);
        Self {
            address: executor.address,
            kind,
            version,
            handlers,
            last_seen_at,
            in_rotation,
            labels,
            outbound,
            bridge,
            unreachable,
        }
    }
}

/// List the groups
#[utoipa::path(get, path = "/groups", responses((status = 200, body = List<GroupBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    _: Params<Paging>,
) -> Answer<Json<List<GroupBody>>> {
    Ok(Json(List::whole(groups::list(&node, &actor).await?)))
}

/// Read a group
#[utoipa::path(get, path = "/groups/{app}", responses((status = 200, body = GroupBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
) -> Answer<Versioned<GroupBody>> {
    Ok(groups::get(&node, &actor, &app).await?.into())
}

/// Create a group
#[utoipa::path(post, path = "/groups", request_body = GroupSpec,
    responses((status = 201, body = GroupBody)))]
async fn create(
    State(node): App,
    Caller(actor): Caller,
    body: Body,
) -> Answer<(StatusCode, Versioned<GroupBody>)> {
    let view = groups::create(&node, &actor, body.parse(READ_ONLY)?).await?;
    Ok((StatusCode::CREATED, view.into()))
}

/// Replace a group
#[utoipa::path(put, path = "/groups/{app}", request_body = GroupSpec,
    responses((status = 200, body = GroupBody)))]
async fn update(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
    body: Body,
) -> Answer<Versioned<GroupBody>> {
    Ok(groups::update(&node, &actor, &app, body.parse(READ_ONLY)?).await?.into())
}

/// Delete a group that has no jobs
#[utoipa::path(delete, path = "/groups/{app}", responses((status = 204)))]
async fn delete(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
) -> Answer<StatusCode> {
    groups::delete(&node, &actor, &app).await?;
    Ok(StatusCode::NO_CONTENT)
}
