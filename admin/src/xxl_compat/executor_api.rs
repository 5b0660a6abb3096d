//! The routes that executors call. Every reply is HTTP 200 with JSON, which is all they read.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, header};
use axum::routing::post;
use axum::{Json, Router};
use belfry_common::native::{self, Phase, Status};
use belfry_common::wire::{self, Registration, Reply};
use serde::de::DeserializeOwned;

use super::results;
use crate::model::attempt::Notice;
use crate::model::{Invalid, input};
use crate::node::Node;
use crate::services::Result;
use crate::services::registry::{self, Member};

/// Java's executor sends all its pending results at once, each with up to 50,000 characters,
/// and repeats a refused batch for ever.
const MAX_CALLBACK_BYTES: usize = 32 << 20;
const MAX_FAULTS_NAMED: usize = 20;
const MAX_FAULT_CHARS: usize = 500;

type App = State<Arc<Node>>;
type Body = std::result::Result<Bytes, BytesRejection>;

pub fn router() -> Router<Arc<Node>> {
    Router::new()
        .route(wire::route::REGISTER, post(register))
        .route(wire::route::DEREGISTER, post(deregister))
        .route(native::route::PROGRESS, post(progress))
        .layer(DefaultBodyLimit::max(wire::MAX_REQUEST_BYTES))
        .route(
            wire::route::CALLBACK,
            post(callback).layer(DefaultBodyLimit::max(MAX_CALLBACK_BYTES)),
        )
}

async fn register(State(node): App, headers: HeaderMap, body: Body) -> Json<Reply> {
    reply(async { registry::register(&node, member(&headers, parse(body)?)?).await }).await
}

async fn deregister(State(node): App, headers: HeaderMap, body: Body) -> Json<Reply> {
    reply(async { registry::deregister(&node, member(&headers, parse(body)?)?).await }).await
}

/// A bad item is logged and acknowledged with the rest, as it would be just as bad next time.
async fn callback(State(node): App, headers: HeaderMap, body: Body) -> Json<Reply> {
    let is_go = text(&headers, header::USER_AGENT.as_str()).starts_with("Go-http-client");
    let (mut notices, mut faults) = (Vec::new(), Vec::new());
    let mut answer = reply(async {
        for item in read(body, wire::read_callbacks)? {
            match item.and_then(|result| results::notice(result, is_go, node.common_now())) {
                Ok(notice) => notices.push(notice),
                Err(fault) => faults.push(input::shorten(&fault, MAX_FAULT_CHARS)),
            }
        }
        registry::report(&node, text(&headers, wire::TOKEN_HEADER), notices).await
    })
    .await;
    if answer.code == wire::SUCCESS && !faults.is_empty() {
        let count = faults.len();
        faults.truncate(MAX_FAULTS_NAMED);
        tracing::warn!(count, ?faults, "ignored results that cannot be read");
        answer.msg = Some(format!("ignored {count} of the results: {}", faults.join("; ")));
    }
    answer
}

async fn progress(State(node): App, headers: HeaderMap, body: Body) -> Json<Reply> {
    let notice = |status: Status| Notice {
        left_at: None,
        attempt_id: status.key.log_id,
        sent_at: Some(status.key.log_date_time),
        event: status.into(),
    };
    reply(async {
        let statuses = parse::<Vec<Status>>(body)?.into_iter();
        let notices =
            statuses.filter(|status| status.phase == Phase::Running).map(notice).collect();
        registry::report(&node, text(&headers, wire::TOKEN_HEADER), notices).await
    })
    .await
}

async fn reply(outcome: impl Future<Output = Result<()>>) -> Json<Reply> {
    Json(outcome.await.map_or_else(|error| Reply::failure(error.to_string()), |()| Reply::ok()))
}

fn member(headers: &HeaderMap, registration: Registration) -> Result<Member<'_>> {
    if registration.kind != Registration::EXECUTOR {
        return Err(Invalid::new("registryGroup", "must be EXECUTOR").into());
    }
    Ok(Member {
        token: text(headers, wire::TOKEN_HEADER),
        app: registration.app,
        address: registration.address,
        native: registration.belfry,
    })
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn parse<T: DeserializeOwned>(body: Body) -> Result<T> {
    let json: serde_json::Value = read(body, |text| serde_json::from_str(text))?;
    Ok(serde_path_to_error::deserialize(json).map_err(unreadable)?)
}

/// Asks for no content type, as some executors send none.
fn read<T>(body: Body, parser: impl FnOnce(&str) -> serde_json::Result<T>) -> Result<T> {
    let bytes = body.map_err(|rejection| Invalid::new("body", rejection.body_text()))?;
    Ok(parser(input::trim(&String::from_utf8_lossy(&bytes))).map_err(unreadable)?)
}

fn unreadable(error: impl ToString) -> Invalid {
    Invalid::new("body", input::shorten(&error.to_string(), MAX_FAULT_CHARS))
}
