//! The routes that the application calls: those of an XXL-JOB admin, and one to drain.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, header};
use axum::middleware;
use axum::routing::post;
use belfry_common::stock::Library;
use belfry_common::wire::{self, Callback, Registration, Reply, route};
use belfry_common::{address, json, token};
use tokio::time::timeout;

use super::Bridge;
use super::application::Registered;
use crate::engine::Engine;
use crate::routes::{Answer, Body, Failure, check_token, unknown_route};

/// Java sends all its pending results at once.
const MAX_CALLBACK_BYTES: usize = 32 << 20;
const MAX_CALLBACK_VALUES: usize = 2_000_000;

#[derive(Clone)]
struct Shared {
    bridge: Arc<Bridge>,
    engine: Arc<Engine>,
    drain_deadline: Duration,
}

pub fn router(bridge: Arc<Bridge>, engine: Arc<Engine>, drain_deadline: Duration) -> Router {
    let token: Arc<str> = bridge.token.as_str().into();
    let routes = Router::new()
        .route(route::REGISTER, post(register))
        .route(route::DEREGISTER, post(deregister))
        .route(route::CALLBACK, post(callback))
        .route("/drain", post(drain).delete(undrain))
        .route_layer(middleware::from_fn_with_state(token.clone(), check_token))
        .route_layer(middleware::map_request_with_state(token, note_wrong_token))
        .with_state(Shared { bridge, engine, drain_deadline });
    routes.clone().nest("/xxl-job-admin", routes).fallback(unknown_route)
}

/// Most libraries say nothing when they are refused, so this is the only trace.
async fn note_wrong_token(State(token): State<Arc<str>>, request: Request) -> Request {
    let presented = request.headers().get(wire::TOKEN_HEADER).and_then(|value| value.to_str().ok());
    if !token::matches(&token, presented.unwrap_or_default()) {
        tracing::warn!(
            "refused a call of {}: the application's access token is not this bridge's",
            request.uri().path()
        );
    }
    request
}

fn library(headers: &HeaderMap) -> Library {
    Library::of(
        headers.get(header::USER_AGENT).and_then(|agent| agent.to_str().ok()).unwrap_or_default(),
    )
}

async fn register(
    State(Shared { bridge, engine, .. }): State<Shared>,
    headers: HeaderMap,
    Body(registration): Body<Registration>,
) -> Answer {
    let (app, address) = (registration.app.trim(), registration.address.trim());
    let refusal = match address::check(address) {
        Err(fault) => format!("registryValue: {fault}"),
        Ok(()) if app.to_lowercase() != bridge.app.to_lowercase() => {
            format!("its app name is not this bridge's, which is {:?}", bridge.app)
        }
        Ok(()) => {
            let registered = Registered { address: address.into(), library: library(&headers) };
            let Some(other) = bridge.presence.register(registered, &engine) else {
                return Ok(Json(Reply::ok()));
            };
            format!("this bridge serves the process at {other}; give each process its own bridge")
        }
    };
    tracing::warn!("refused an application: {refusal}");
    Err(refusal.into())
}

/// The reply waits for the running attempts, as a library that waits for it then stops none.
async fn deregister(
    State(shared): State<Shared>,
    Body(registration): Body<Registration>,
) -> Answer {
    let presence = &shared.bridge.presence;
    let application =
        presence.application().filter(|one| one.registered.address == registration.address.trim());
    if let Some(application) = application {
        let _still_lives = application.farewell.read().await;
        presence.change(&shared.engine, |obstacles| obstacles.has_deregistered = true);
        // Java sends no result any more once it has been told that it may go.
        let _its_own_deadline_rules = timeout(shared.drain_deadline, shared.engine.idle()).await;
    }
    Ok(Json(Reply::ok()))
}

/// For a deploy: takes no work until the application has restarted, and answers once none runs.
async fn drain(State(Shared { bridge, engine, drain_deadline }): State<Shared>) -> Answer {
    bridge.records.note_drained(true);
    bridge.presence.change(&engine, |obstacles| obstacles.is_drained = true);
    match timeout(drain_deadline, engine.idle()).await {
        Ok(()) => Ok(Json(Reply::ok())),
        Err(_) => Err(format!(
            "attempts still running after {drain_deadline:?}: {}",
            engine.running().len()
        )
        .into()),
    }
}

async fn undrain(State(Shared { bridge, engine, .. }): State<Shared>) -> Json<Reply<()>> {
    bridge.records.note_drained(false);
    bridge.presence.change(&engine, |obstacles| obstacles.is_drained = false);
    Json(Reply::ok())
}

async fn callback(State(shared): State<Shared>, request: Request) -> Answer {
    let library = library(request.headers());
    let body = axum::body::to_bytes(request.into_body(), MAX_CALLBACK_BYTES).await?;
    json::check_size(&body, MAX_CALLBACK_VALUES)?;
    let results = Vec::from_iter(wire::read_callbacks(&String::from_utf8_lossy(&body))?);
    // In a task of its own, as the application may hang up, and never send them again.
    tokio::spawn(async move {
        let mut answer = Ok(Json(Reply::ok()));
        for result in results {
            match result {
                Ok(result) => answer = take(&shared, result, library).await.and(answer),
                Err(fault) => tracing::warn!("ignored a result that cannot be read: {fault}"),
            }
        }
        answer
    })
    .await?
}

async fn take(
    Shared { bridge, engine, .. }: &Shared,
    result: Callback,
    library: Library,
) -> Result<(), Failure> {
    let (log_id, code) = (result.log_id, result.code().unwrap_or(wire::FAILURE));
    let date = result.date.get().filter(|&date| library != Library::Other && date > 0);
    let message = result.into_message();
    let (handover, is_late) = {
        // Under this lock, so that the attempt is not given up meanwhile.
        let handed_over = bridge.handed_over.lock();
        let awaited = handed_over.get(&log_id).map(|handover| (handover.clone(), false));
        let found = awaited.or_else(|| Some((bridge.given_up.lock().get(&log_id)?.clone(), true)));
        // An earlier date is that of another trigger with this id.
        let Some(found) =
            found.filter(|(one, _)| date.is_none_or(|date| date >= one.key().log_date_time))
        else {
            tracing::info!(
                "ignored a result of attempt {log_id}, which has ended or is not from here"
            );
            return Ok(());
        };
        found.0.take_result(code, &message);
        found
    };
    if !is_late {
        return Ok(handover.save(|_| {}).await?);
    }
    if let Some((outcome, started_at, message)) = handover.late_ending() {
        engine.correct(handover.key(), outcome, started_at, &message).await?;
    }
    bridge.given_up.lock().remove(&log_id);
    Ok(())
}
