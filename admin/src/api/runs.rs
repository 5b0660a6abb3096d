//! `/runs`.

use std::convert::Infallible;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use belfry_common::native::Progress;
use futures_util::StreamExt;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{self, Caller, IdempotencyKey, Key};
use super::pools::ClaimantBody;
use super::query::{Paging, Params, parameters};
use super::{Answer, App, List, Routes, optional_time};
use crate::base::moment::Moment;
use crate::base::time::timestamp;
use crate::base::{AttemptId, BackfillId, Invalid, JobId, Millis, RunId};
use crate::history::run_query::States;
use crate::history::{self, RunQuery};
use crate::logs;
use crate::runs::attempt::Attempt;
use crate::runs::run::{self, Cause, ItemCounts};
use crate::runs::{self, RunView, repairs};
use crate::texts::{self, Text};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list))
        .routes(routes!(get))
        .routes(routes!(kill))
        .routes(routes!(log))
        .routes(routes!(log_lines))
        .routes(routes!(again))
        .routes(routes!(release))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Run)]
pub struct RunBody {
    id: RunId,
    job_id: JobId,
    /// `group/name`, as it was then.
    job: String,
    revision: i64,
    state: run::State,
    reason: Option<String>,
    /// Such as `no_executor`. Null without a reason, and for one that format 1 stored.
    reason_code: Option<&'static str>,
    cause: Cause,
    started_by: Option<String>,
    parent_id: Option<RunId>,
    root_id: RunId,
    backfill_id: Option<BackfillId>,
    /// The first run that this one does again.
    repairs: Option<RunId>,
    /// It did not succeed, and this later run for its due time did.
    repaired_by: Option<RunId>,
    params: String,
    shards: u32,
    /// How its items stand, if its job has `for_each`.
    items: Option<ItemCounts>,
    /// The body of the webhook's delivery, if the job reads that.
    event: Option<String>,
    /// While it waits for pools, those who hold them. Only a run that is read alone has this.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    waits_behind: Vec<ClaimantBody>,
    missed: Option<MissedBody>,
    /// The schedule's own time, which no spread or calendar moves.
    scheduled_for: Timestamp,
    due_at: Timestamp,
    created_at: Timestamp,
    started_at: Option<Timestamp>,
    finished_at: Option<Timestamp>,
    lateness_ms: Option<Millis>,
    /// Only a run that is read alone has those of all its items.
    attempts: Vec<AttemptBody>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Missed)]
struct MissedBody {
    count: u64,
    first_due_at: Timestamp,
    last_due_at: Timestamp,
    last_scheduled_for: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Attempt)]
struct AttemptBody {
    id: AttemptId,
    number: u32,
    shard: u32,
    item: Option<String>,
    executor: Option<String>,
    state: run::State,
    message: String,
    /// Null if the message is the executor's own, or format 1 stored it.
    reason_code: Option<&'static str>,
    progress: Option<ProgressBody>,
    sent_at: Option<Timestamp>,
    started_at: Option<Timestamp>,
    finished_at: Option<Timestamp>,
    lost_at: Option<Timestamp>,
    /// It was lost in a way that leaves open whether it has stopped, as when its executor fell silent.
    may_still_run: bool,
    queue_ms: Option<Millis>,
    run_ms: Option<Millis>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Progress)]
struct ProgressBody {
    done: u64,
    total: u64,
    note: String,
}

#[derive(Serialize, ToSchema)]
struct LogLines {
    /// Whole lines. Empty when there is nothing new.
    text: String,
    next_line: i64,
    /// How many lines the log has so far, if its executor says.
    lines: Option<i64>,
    /// The attempt has ended, and there was nothing more to read.
    is_last: bool,
}

/// A run that a call has started, and whether that was an earlier call with the same key.
pub struct Started(pub (RunView, bool));

impl IntoResponse for Started {
    fn into_response(self) -> Response {
        let (view, is_replay) = self.0;
        let replayed = is_replay.then_some([("idempotent-replayed", "true")]);
        (StatusCode::CREATED, replayed, Json(RunBody::from(view))).into_response()
    }
}

impl From<RunView> for RunBody {
    fn from(RunView { run, job, repaired_by }: RunView) -> Self {
        let due_at = timestamp(run.due_at);
        Self {
            id: run.id,
            job_id: run.job_id,
            job: job.spec.path(),
            revision: run.revision,
            state: run.state,
            cause: run.cause,
            root_id: run.root_id,
            shards: run.shards(),
            items: run.item_counts(),
            waits_behind: Vec::new(),
            scheduled_for: timestamp(run.scheduled_for),
            due_at,
            created_at: timestamp(run.created_at),
            started_at: optional_time(run.started_at()),
            finished_at: optional_time(run.finished_at()),
            lateness_ms: between(Some(run.due_at), run.first_sent_at()),
            reason: run.reason.as_ref().map(Text::english),
            reason_code: run.reason.as_ref().and_then(Text::main_code),
            started_by: run.details.started_by,
            event: run.details.event,
            parent_id: run.details.parent_id,
            backfill_id: run.details.backfill_id,
            repairs: run.details.repairs,
            repaired_by,
            params: run.details.params.unwrap_or_else(|| job.spec.params.clone()),
            missed: run.details.missed.map(|missed| MissedBody {
                count: missed.count,
                first_due_at: due_at,
                last_due_at: timestamp(missed.last_due_at),
                last_scheduled_for: timestamp(missed.last_scheduled_for()),
            }),
            attempts: run.attempts.into_iter().map(Into::into).collect(),
        }
    }
}

impl From<Attempt> for AttemptBody {
    fn from(attempt: Attempt) -> Self {
        let (sent_at, executor) =
            attempt.delivery.map(|sent| (sent.left_at(), sent.executor)).unzip();
        Self {
            id: attempt.id,
            number: attempt.number,
            shard: attempt.shard,
            item: attempt.item,
            executor,
            state: attempt.state,
            message: attempt.message.english(),
            reason_code: attempt.message.main_code(),
            progress: attempt.progress.map(|Progress { done, total, note }| ProgressBody {
                done,
                total,
                note,
            }),
            sent_at: optional_time(sent_at),
            started_at: optional_time(attempt.started_at),
            finished_at: optional_time(attempt.finished_at),
            lost_at: optional_time(attempt.lost_at),
            may_still_run: attempt.may_still_run,
            queue_ms: between(sent_at, attempt.started_at),
            run_ms: between(attempt.started_at, attempt.finished_at),
        }
    }
}

/// Never negative, though the two times may come from different hosts' clocks.
fn between(from: Option<Millis>, to: Option<Millis>) -> Option<Millis> {
    Some(to?.saturating_sub(from?).max(0))
}

parameters!(Filter {
    group: String,
    job: JobId,
    /// A run's state, or `failure` or `live`.
    #[param(value_type = Option<String>)]
    state: States,
    cause: Cause,
    /// Fired at or after this time or date.
    #[param(value_type = Option<String>)]
    from: Moment,
    /// Fired up to the end of this day or minute, or before this second.
    #[param(value_type = Option<String>)]
    until: Moment,
    /// Due at or after this time or date.
    #[param(value_type = Option<String>)]
    due_from: Moment,
    /// Due up to the end of this day or minute, or before this second.
    #[param(value_type = Option<String>)]
    due_until: Moment,
});

parameters!(WholeLog {
    /// The id of one attempt. Without it, each follows under a heading.
    attempt: AttemptId,
});

parameters!(LogPlace {
    #[param(required = true)]
    attempt: AttemptId,
    /// The `next_line` of the reply before.
    #[param(minimum = 1, default = 1)]
    from_line: i64,
});

/// List runs, newest first
#[utoipa::path(get, path = "/runs", params(Filter, Paging),
    responses((status = 200, body = List<RunBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    Params((filter, Paging { cursor, limit })): Params<(Filter, Paging)>,
) -> Answer<Json<List<RunBody>>> {
    let Filter { group, job: job_id, state: states, cause, from, until, due_from, due_until } =
        filter;
    let filter = RunQuery { group, job_id, states, cause, from, until, due_from, due_until };
    Ok(Json(List::of(history::search(&node, &actor, filter, cursor, limit).await?.page)))
}

/// Read a run
#[utoipa::path(get, path = "/runs/{id}", responses((status = 200, body = RunBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<RunId>,
) -> Answer<Json<RunBody>> {
    let view = runs::get_whole(&node, &actor, id).await?;
    let mut waits_behind = Vec::new();
    if !view.run.state.has_ended() {
        for (pool, holders) in crate::pools::holders_before(&node, &actor, &view).await? {
            waits_behind.extend(ClaimantBody::all(&pool.name, holders));
        }
    }
    Ok(Json(RunBody { waits_behind, ..view.into() }))
}

/// Let a run through its hold, or else start it without the jobs that it waits for
#[utoipa::path(post, path = "/runs/{id}/release", responses((status = 200, body = RunBody)))]
async fn release(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<RunId>,
) -> Answer<Json<RunBody>> {
    Ok(Json(runs::release(&node, &actor, id).await?.into()))
}

/// Kill a run, which reads `killed` once it has stopped
#[utoipa::path(post, path = "/runs/{id}/kill", responses((status = 200, body = RunBody)))]
async fn kill(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<RunId>,
) -> Answer<Json<RunBody>> {
    Ok(Json(runs::kill(&node, &actor, id).await?.into()))
}

/// Read a run's log, as far as it is written
#[utoipa::path(get, path = "/runs/{id}/log", params(WholeLog),
    responses((status = 200, body = String)))]
async fn log(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<RunId>,
    Params(WholeLog { attempt }): Params<WholeLog>,
) -> Answer<impl IntoResponse> {
    let text = logs::whole(&node, &actor, id, attempt).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/plain; charset=utf-8"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok((headers, Body::from_stream(text.map(Ok::<_, Infallible>))))
}

/// Follow an attempt's log
#[utoipa::path(get, path = "/runs/{id}/log/lines", params(LogPlace),
    responses((status = 200, body = LogLines)))]
async fn log_lines(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<RunId>,
    Params(place): Params<LogPlace>,
) -> Answer<Json<LogLines>> {
    let attempt = place.attempt.ok_or_else(|| Invalid::new("attempt", texts::required()))?;
    let logs::LogPage { text, next_line, lines, is_last } =
        logs::page(&node, &actor, id, attempt, place.from_line.unwrap_or(1)).await?;
    Ok(Json(LogLines { text, next_line, lines, is_last }))
}

/// Run a run's due time again, with the job as it is now
#[utoipa::path(post, path = "/runs/{id}/again", request_body = Option<repairs::Request>,
    responses((status = 201, body = RunBody)))]
async fn again(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<RunId>,
    IdempotencyKey(key): IdempotencyKey,
    body: extract::Body,
) -> Answer<Started> {
    Ok(Started(repairs::again(&node, &actor, id, body.parse(&[])?, key.as_deref()).await?))
}
