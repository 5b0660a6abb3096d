//! `/pools`.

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
use crate::base::{AttemptId, RunId};
use crate::pools::pool::PoolSpec;
use crate::pools::{self, Claimant, PoolUse, PoolView};

const READ_ONLY: &[&str] = &["held", "lost", "waiting", "holders", "waiters", "jobs"];

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list, create))
        .routes(routes!(get, update, delete))
        .routes(routes!(free))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Pool)]
struct PoolBody {
    name: String,
    slots: u32,
    /// Null if every group may use it.
    groups: Option<Vec<String>>,
    /// How many attempts hold a slot, and how many wait for one.
    held: usize,
    waiting: usize,
    /// How many of the held slots lost attempts keep.
    lost: usize,
    /// The first 100 of each, and the jobs that name it. A list of pools has none of the three.
    #[serde(skip_serializing_if = "Option::is_none")]
    holders: Option<Vec<ClaimantBody>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waiters: Option<Vec<ClaimantBody>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    jobs: Option<Vec<String>>,
}

/// Its run, attempt and job are null if the caller may not see its group.
#[derive(Serialize, ToSchema)]
#[schema(as = Claimant)]
pub struct ClaimantBody {
    pool: String,
    run_id: Option<RunId>,
    attempt_id: Option<AttemptId>,
    job: Option<String>,
    priority: i64,
    /// It was lost and may be running still, so it keeps its slot.
    lost: bool,
    /// When a lost attempt's timeout frees the slot. Null if none is sure to stop it.
    lost_until: Option<Timestamp>,
}

impl ClaimantBody {
    pub fn all(pool: &str, claimants: Vec<Claimant>) -> impl Iterator<Item = Self> {
        claimants.into_iter().map(|Claimant { attempt_id, priority, run, is_lost, lost_until }| {
            Self {
                pool: pool.to_owned(),
                run_id: run.as_ref().map(|view| view.run.id),
                attempt_id: run.as_ref().map(|_| attempt_id),
                job: run.map(|view| view.job.spec.path()),
                priority,
                lost: is_lost,
                lost_until: optional_time(lost_until),
            }
        })
    }
}

impl From<PoolView> for PoolBody {
    fn from(
        PoolView { spec: PoolSpec { name, slots, groups }, held, waiting, lost, .. }: PoolView,
    ) -> Self {
        Self { name, slots, groups, held, waiting, lost, holders: None, waiters: None, jobs: None }
    }
}

impl From<PoolUse> for Versioned<PoolBody> {
    fn from(PoolUse { pool, holders, waiters, jobs }: PoolUse) -> Self {
        let listed = |claimants| Some(ClaimantBody::all(&pool.spec.name, claimants).collect());
        let (holders, waiters) = (listed(holders), listed(waiters));
        let jobs = Some(jobs.into_iter().map(|job| job.1).collect());
        Self(pool.version.clone(), PoolBody { holders, waiters, jobs, ..pool.into() })
    }
}

/// List the pools
#[utoipa::path(get, path = "/pools", responses((status = 200, body = List<PoolBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    _: Params<Paging>,
) -> Answer<Json<List<PoolBody>>> {
    Ok(Json(List::whole(pools::list(&node, &actor).await?)))
}

/// Read a pool, with who holds it and who waits
#[utoipa::path(get, path = "/pools/{name}", responses((status = 200, body = PoolBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(name): Key<String>,
) -> Answer<Versioned<PoolBody>> {
    Ok(pools::get(&node, &actor, &name).await?.into())
}

/// Create a pool
#[utoipa::path(post, path = "/pools", request_body = PoolSpec, responses((status = 201, body = PoolBody)))]
async fn create(
    State(node): App,
    Caller(actor): Caller,
    body: Body,
) -> Answer<(StatusCode, Versioned<PoolBody>)> {
    Ok((StatusCode::CREATED, pools::create(&node, &actor, body.parse(READ_ONLY)?).await?.into()))
}

/// Replace a pool
#[utoipa::path(put, path = "/pools/{name}", request_body = PoolSpec, responses((status = 200, body = PoolBody)))]
async fn update(
    State(node): App,
    Caller(actor): Caller,
    Key(name): Key<String>,
    body: Body,
) -> Answer<Versioned<PoolBody>> {
    Ok(pools::update(&node, &actor, &name, body.parse(READ_ONLY)?).await?.into())
}

/// Delete a pool that no job uses
#[utoipa::path(delete, path = "/pools/{name}", responses((status = 204)))]
async fn delete(
    State(node): App,
    Caller(actor): Caller,
    Key(name): Key<String>,
) -> Answer<StatusCode> {
    pools::delete(&node, &actor, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}

parameters!(Which {
    /// The id of one attempt. Without it, all that are lost.
    attempt: AttemptId,
});

#[derive(Serialize, ToSchema)]
struct Freed {
    /// How many lost attempts had kept their slots.
    freed: usize,
}

/// Free the slots that a run's lost attempts keep
#[utoipa::path(post, path = "/runs/{id}/free-slots", params(Which), responses((status = 200, body = Freed)))]
async fn free(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<RunId>,
    Params(Which { attempt }): Params<Which>,
) -> Answer<Json<Freed>> {
    Ok(Json(Freed { freed: pools::lost::free(&node, &actor, id, attempt).await? }))
}
