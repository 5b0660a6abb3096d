//! `/backfills`, and a job's past due times.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params, parameters};
use super::{Answer, App, List, Routes, optional_time};
use crate::backfills::backfill::Phase;
use crate::backfills::due_time::{DueTime, Outcome};
use crate::backfills::{self, BackfillView, Request, due_times};
use crate::base::time::timestamp;
use crate::base::{BackfillId, JobId, RunId};
use crate::texts::Text;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(plan))
        .routes(routes!(list, start))
        .routes(routes!(get))
        .routes(routes!(slots))
        .routes(routes!(cancel))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Backfill)]
pub struct BackfillBody {
    id: BackfillId,
    job_id: JobId,
    job: String,
    state: Phase,
    reason: Option<String>,
    from: Timestamp,
    to: Timestamp,
    concurrency: u32,
    with_followers: bool,
    total: usize,
    not_started: usize,
    running: i64,
    succeeded: i64,
    failed: i64,
    /// An earlier release cleared their runs, and kept no outcome.
    forgotten: i64,
    started_by: String,
    created_at: Timestamp,
    finished_at: Option<Timestamp>,
}

impl From<BackfillView> for BackfillBody {
    fn from(
        BackfillView { backfill, job, running, succeeded, failed, forgotten }: BackfillView,
    ) -> Self {
        Self {
            id: backfill.id,
            job_id: job.id,
            job: job.spec.path(),
            state: backfill.phase(),
            reason: backfill.cancelled.as_ref().map(Text::english),
            from: timestamp(backfill.from),
            to: timestamp(backfill.to),
            concurrency: backfill.concurrency,
            with_followers: backfill.with_followers,
            total: backfill.total,
            not_started: backfill.total - backfill.started,
            running,
            succeeded,
            failed,
            forgotten,
            started_by: backfill.started_by,
            created_at: timestamp(backfill.created_at),
            finished_at: optional_time(backfill.finished_at),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = DueTime)]
pub struct SlotBody {
    scheduled_for: Timestamp,
    due_at: Timestamp,
    run_id: Option<RunId>,
    state: Option<Outcome>,
}

impl From<DueTime> for SlotBody {
    fn from(DueTime { timing, run_id, outcome, .. }: DueTime) -> Self {
        let (scheduled_for, due_at) = (timestamp(timing.scheduled_for), timestamp(timing.due_at));
        Self { scheduled_for, due_at, run_id, state: outcome }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = BackfillPlan)]
pub struct PlanBody {
    items: Vec<SlotBody>,
    /// Always null.
    next: Option<String>,
    to_run: usize,
    skipped_by_calendar: u64,
    forgotten_before: Option<Timestamp>,
}

parameters!(Range {
    /// A time, or a date for its whole day. Both ends are included.
    #[param(required = true)]
    from: String,
    #[param(required = true)]
    to: String,
    /// Takes the times of the present schedule, also where the job had another one.
    present_schedule: bool,
});

/// List a job's past due times, as a backfill would find them
#[utoipa::path(get, path = "/jobs/{id}/due-times", params(Range),
    responses((status = 200, body = PlanBody)))]
async fn plan(
    State(node): App,
    Caller(actor): Caller,
    Key(job): Key<JobId>,
    Params(range): Params<Range>,
) -> Answer<Json<PlanBody>> {
    let (from, to) = (range.from.unwrap_or_default(), range.to.unwrap_or_default());
    let present_schedule = range.present_schedule.unwrap_or_default();
    let request = Request { from, to, present_schedule, ..Request::default() };
    let plan = due_times::plan(&node, &actor, job, &request).await?;
    Ok(Json(PlanBody {
        to_run: plan.slots.iter().filter(|slot| slot.1).count(),
        items: plan.slots.into_iter().map(|slot| slot.0.into()).collect(),
        next: None,
        skipped_by_calendar: plan.skipped_by_calendar,
        forgotten_before: optional_time(plan.forgotten_before),
    }))
}

/// Start a backfill
#[utoipa::path(post, path = "/jobs/{id}/backfills", request_body = Request,
    responses((status = 201, body = BackfillBody)))]
async fn start(
    State(node): App,
    Caller(actor): Caller,
    Key(job): Key<JobId>,
    body: Body,
) -> Answer<(StatusCode, Json<BackfillBody>)> {
    let view = backfills::start(&node, &actor, job, &body.parse(&[])?).await?;
    Ok((StatusCode::CREATED, Json(view.into())))
}

/// List a job's backfills
#[utoipa::path(get, path = "/jobs/{id}/backfills", params(Paging),
    responses((status = 200, body = List<BackfillBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    Key(job): Key<JobId>,
    Params(Paging { cursor, limit }): Params<Paging>,
) -> Answer<Json<List<BackfillBody>>> {
    Ok(Json(List::of(backfills::list(&node, &actor, job, cursor, limit).await?)))
}

/// Read a backfill
#[utoipa::path(get, path = "/backfills/{id}", responses((status = 200, body = BackfillBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<BackfillId>,
) -> Answer<Json<BackfillBody>> {
    Ok(Json(backfills::get(&node, &actor, id).await?.into()))
}

/// List a backfill's due times
#[utoipa::path(get, path = "/backfills/{id}/due-times", params(Paging),
    responses((status = 200, body = List<SlotBody>)))]
async fn slots(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<BackfillId>,
    Params(Paging { cursor, limit }): Params<Paging>,
) -> Answer<Json<List<SlotBody>>> {
    Ok(Json(List::of(backfills::slots(&node, &actor, id, cursor, limit).await?)))
}

/// Cancel a backfill
#[utoipa::path(post, path = "/backfills/{id}/cancel",
    responses((status = 200, body = BackfillBody)))]
async fn cancel(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<BackfillId>,
) -> Answer<Json<BackfillBody>> {
    Ok(Json(backfills::cancel(&node, &actor, id).await?.into()))
}
