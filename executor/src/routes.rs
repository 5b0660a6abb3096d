//! The routes that admins call. Every reply is HTTP 200, with the outcome in its `code`.

use std::sync::Arc;

use axum::extract::{FromRequest, Request, State};
use axum::http::Uri;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use belfry_common::logs::{self, MAX_SOUGHT_CHARS, Matches, Search};
use belfry_common::native::{self, Announcement, AttemptKey, Kill, Status, TriggerBatch, Verdict};
use belfry_common::wire::{self, JobRequest, LogPage, LogRequest, Reply, Trigger};
use belfry_common::{json, token};
use serde::de::DeserializeOwned;

use crate::engine::Engine;
use crate::logs::Query;
use crate::markup;

struct Shared {
    engine: Arc<Engine>,
    announcement: Announcement,
}

type App = State<Arc<Shared>>;
pub type Answer<T = ()> = Result<Json<Reply<T>>, Failure>;

pub fn router(engine: Arc<Engine>, token: String, announcement: Announcement) -> Router {
    let shared = Arc::new(Shared { engine, announcement });
    Router::new()
        .route(wire::route::BEAT, post(beat))
        .route(wire::route::IDLE_BEAT, post(idle_beat))
        .route(wire::route::RUN, post(run))
        .route(wire::route::TRIGGER, post(run))
        .route(wire::route::KILL, post(kill_job))
        .route(wire::route::LOG, post(log))
        .route(native::route::INFO, post(info))
        .route(native::route::RUN, post(run_batch))
        .route(native::route::STATUS, post(status))
        .route(native::route::KILL, post(kill))
        .route(logs::route::SEARCH, post(search))
        .method_not_allowed_fallback(async || Failure::from("this route takes only POST"))
        .route_layer(middleware::from_fn_with_state(token.into(), check_token))
        .with_state(shared)
}

/// For an executor's own server. Mounted routes leave other paths to the application.
pub async fn unknown_route(uri: Uri) -> impl IntoResponse {
    Failure(format!("this executor has no route {}", uri.path()))
}

pub struct Failure(String);

impl<T: std::fmt::Display> From<T> for Failure {
    fn from(cause: T) -> Self {
        Self(cause.to_string())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        Json(Reply::<()>::failure(self.0)).into_response()
    }
}

/// A JSON body, whatever its content type says.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Result<Self, Failure> {
        let limit = wire::MAX_REQUEST_BYTES;
        let bytes = axum::body::to_bytes(request.into_body(), limit).await.map_err(|error| {
            format!("cannot read the request, which may have up to {} MiB: {error}", limit >> 20)
        })?;
        json::check_size(&bytes, json::USUAL_MAX_VALUES)
            .map_err(|cause| format!("the request {cause}"))?;
        serde_json::from_slice(&bytes).map(Self).map_err(|error| {
            // Tracking the path costs time, so it is left to a second pass.
            let again = &mut serde_json::Deserializer::from_slice(&bytes);
            let located = serde_path_to_error::deserialize::<_, T>(again).err();
            let cause = located.map_or(error.to_string(), |error| error.to_string());
            Failure(format!("the request is wrong: {cause}"))
        })
    }
}

pub async fn check_token(
    State(expected): State<Arc<str>>,
    request: Request,
    next: Next,
) -> Response {
    let header = request.headers().get(wire::TOKEN_HEADER);
    let presented = header.and_then(|value| value.to_str().ok()).unwrap_or_default();
    if token::matches(&expected, presented) {
        next.run(request).await
    } else {
        Failure::from("the access token is wrong").into_response()
    }
}

/// Fails while draining, so that XXL-JOB's failover routing passes this executor by.
async fn beat(State(shared): App) -> Answer {
    if shared.engine.is_draining() {
        return Err("this executor is shutting down".into());
    }
    if let Some(cause) = &*shared.engine.absence.borrow() {
        return Err(format!("this bridge takes no work: {cause}").into());
    }
    Ok(Json(Reply::ok()))
}

async fn idle_beat(State(shared): App, Body(request): Body<JobRequest>) -> Answer {
    if shared.engine.is_busy(request.job_id) {
        return Err("the job is running or queued on this executor".into());
    }
    beat(State(shared)).await
}

async fn run(State(shared): App, Body(trigger): Body<Trigger>) -> Answer {
    let is_stock = trigger.belfry.is_none();
    match shared.engine.admit(vec![trigger]).await?.remove(0) {
        Verdict::Accepted => Ok(Json(Reply::ok())),
        Verdict::Discarded { message }
        | Verdict::Rejected { message }
        | Verdict::Unavailable { message } => {
            Err(Failure(if is_stock { markup::message(&message) } else { message }))
        }
        Verdict::OtherJournal => {
            Err("the trigger is too old for this executor to know whether it is a repeat".into())
        }
    }
}

async fn kill_job(State(shared): App, Body(request): Body<JobRequest>) -> Answer {
    shared.engine.kill_job(request.job_id).await?;
    Ok(Json(Reply::ok()))
}

async fn log(State(shared): App, Body(request): Body<LogRequest>) -> Answer<LogPage> {
    let LogRequest { log_id, date, job_id, from_line_num } = request;
    let query = Query { log_id, log_date_time: date.get(), job_id };
    let from_line = u32::try_from(from_line_num.max(1)).unwrap_or(u32::MAX);
    // Asked first: if it is not open now, the read below sees all that the executor adds.
    let open = shared.engine.is_open(query);
    let read = shared.engine.storage.logs.read(query, from_line).await;
    let (log_content, next_line, more, extent) = match read {
        Ok(Some(page)) => (
            page.text,
            page.next_line,
            page.more,
            native::LogExtent { lines: page.lines.into(), has_gaps: page.has_gaps },
        ),
        Ok(None) if open => {
            (String::new(), from_line, false, native::LogExtent { lines: 0, has_gaps: false })
        }
        Ok(None) => {
            let causes = "it never began here, its log was removed for its age or to free space, \
                          or the data directory was replaced";
            return Err(format!("this executor has no log of attempt {log_id}: {causes}").into());
        }
        Err(error) => {
            return Err(format!("cannot read the log of attempt {log_id}: {error}").into());
        }
    };
    Ok(Json(Reply::with(LogPage {
        from_line_num: from_line.into(),
        to_line_num: i64::from(next_line) - 1,
        log_content: if query.is_stock() { markup::log(&log_content) } else { log_content },
        is_end: !open && !more,
        belfry: Some(extent),
    })))
}

async fn search(State(shared): App, Body(search): Body<Search>) -> Answer<Matches> {
    if !(1..=MAX_SOUGHT_CHARS).contains(&search.text.chars().count()) {
        return Err(format!("text: must have 1 to {MAX_SOUGHT_CHARS} characters").into());
    }
    Ok(Json(Reply::native(shared.engine.storage.logs.search(search).await?)))
}

async fn info(State(shared): App) -> Json<Reply<Announcement>> {
    Json(Reply::native(shared.announcement.clone()))
}

async fn run_batch(State(shared): App, Body(batch): Body<TriggerBatch>) -> Answer<Vec<Verdict>> {
    check_batch(&batch.triggers)?;
    Ok(Json(Reply::native(if batch.journal == shared.announcement.journal {
        shared.engine.admit(batch.triggers).await?
    } else {
        vec![Verdict::OtherJournal; batch.triggers.len()]
    })))
}

async fn status(State(shared): App, Body(keys): Body<Vec<AttemptKey>>) -> Answer<Vec<Status>> {
    check_batch(&keys)?;
    Ok(Json(Reply::native(shared.engine.statuses(&keys))))
}

async fn kill(State(shared): App, Body(kill): Body<Kill>) -> Answer {
    if kill.journal.as_ref().is_some_and(|journal| *journal != shared.announcement.journal) {
        return Err(
            "this executor has another journal than the one that was given the attempt".into()
        );
    }
    shared.engine.kill(kill).await?;
    Ok(Json(Reply::ok()))
}

fn check_batch<T>(items: &[T]) -> Result<(), Failure> {
    if items.len() > native::MAX_BATCH {
        return Err(format!("a request has at most {} items", native::MAX_BATCH).into());
    }
    Ok(())
}
