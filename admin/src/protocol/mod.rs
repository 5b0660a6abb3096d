//! The routes that executors call, Belfry's own and XXL-JOB's alike.
//! Every reply is HTTP 200 with JSON, which is all they read.

mod logs;
mod outbound;
mod results;

use std::borrow::Cow;
use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{ConnectInfo, DefaultBodyLimit, FromRequest, Request, State};
use axum::http::{HeaderMap, header};
use axum::routing::post;
use axum::{Json, Router};
use belfry_common::json;
use belfry_common::logs::{UPLOAD_BYTES, route as log_route};
use belfry_common::native::Welcome;
use belfry_common::native::{self, Phase, Status};
use belfry_common::outbound::route as outbound_route;
use belfry_common::stock::Library;
use belfry_common::wire::{self, Registration, Reply};
use serde::de::DeserializeOwned;

use crate::base::{Invalid, input};
use crate::error::Result;
use crate::executors::registry::{self, Member};
use crate::node::Node;
use crate::runs::attempt::Notice;
use crate::runs::dispatch::Sender;
use crate::texts;

/// Java's executor sends all its pending results at once, each with up to 50,000 characters,
/// and repeats a refused batch for ever.
const MAX_CALLBACK_BYTES: usize = 32 << 20;
/// About 130,000 results.
const MAX_CALLBACK_VALUES: usize = 2_000_000;
const MAX_FAULTS_NAMED: usize = 20;
const MAX_FAULT_CHARS: usize = 500;

type App = State<Arc<Node>>;

pub fn router() -> Router<Arc<Node>> {
    Router::new()
        .route(wire::route::REGISTER, post(register))
        .route(wire::route::DEREGISTER, post(deregister))
        .route(native::route::PROGRESS, post(progress))
        .route(outbound_route::POLL, post(outbound::poll))
        .route(outbound_route::ANSWER, post(outbound::answer))
        .route(log_route::TAILS, post(logs::tails))
        .layer(DefaultBodyLimit::max(wire::MAX_REQUEST_BYTES))
        .route(
            wire::route::CALLBACK,
            post(callback).layer(DefaultBodyLimit::max(MAX_CALLBACK_BYTES)),
        )
        .route(log_route::UPLOAD, post(logs::upload).layer(DefaultBodyLimit::max(2 * UPLOAD_BYTES)))
}

async fn register(
    State(node): App,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Json<Reply<Welcome>> {
    reply_with(async {
        let incoming = Incoming::read(&node, request).await.inspect_err(|refusal| {
            registry::log_refusal(&node, &format!("at {}", peer.ip()), refusal);
        })?;
        registry::register(&node, member(&incoming.headers, incoming.parse()?)?).await
    })
    .await
}

async fn deregister(State(node): App, request: Request) -> Json<Reply> {
    reply(async {
        let incoming = Incoming::read(&node, request).await?;
        registry::deregister(&node, member(&incoming.headers, incoming.parse()?)?).await
    })
    .await
}

/// A bad item is logged and acknowledged with the rest, as it would be just as bad next time.
async fn callback(State(node): App, request: Request) -> Json<Reply> {
    let library = Library::of(text(request.headers(), header::USER_AGENT.as_str()));
    let (mut count, mut faults) = (0, Vec::new());
    let mut answer = reply(async {
        let (Incoming { sender, body, .. }, mut notices) =
            (Incoming::read(&node, request).await?, Vec::new());
        for item in
            wire::read_callbacks(&checked(&body, MAX_CALLBACK_VALUES)?).map_err(unreadable)?
        {
            match item.and_then(|result| results::notice(result, library, node.common_now())) {
                Ok(notice) => notices.push(notice),
                Err(fault) => {
                    count += 1;
                    faults.extend(
                        (count <= MAX_FAULTS_NAMED)
                            .then(|| input::shorten(&fault, MAX_FAULT_CHARS)),
                    );
                }
            }
        }
        drop(body);
        registry::report(&node, sender, notices).await
    })
    .await;
    if answer.code == wire::SUCCESS && count > 0 {
        tracing::warn!(count, ?faults, "ignored results that cannot be read");
        answer.msg = Some(format!("ignored {count} of the results: {}", faults.join("; ")));
    }
    answer
}

async fn progress(State(node): App, request: Request) -> Json<Reply> {
    let notice = |status: Status| Notice {
        left_at: None,
        attempt_id: status.key.log_id,
        sent_at: Some(status.key.log_date_time),
        event: status.into(),
    };
    reply(async {
        let incoming = Incoming::read(&node, request).await?;
        let statuses = incoming.parse::<Vec<Status>>()?.into_iter();
        let notices =
            statuses.filter(|status| status.phase == Phase::Running).map(notice).collect();
        registry::report(&node, incoming.sender, notices).await
    })
    .await
}

async fn reply(outcome: impl Future<Output = Result<()>>) -> Json<Reply> {
    reply_with(async { outcome.await.map(|()| None) }).await
}

async fn reply_with<T>(outcome: impl Future<Output = Result<Option<T>>>) -> Json<Reply<T>> {
    Json(outcome.await.map_or_else(
        |error| Reply::failure(error.to_string()),
        |data| Reply { data, ..Reply::ok() },
    ))
}

fn member(headers: &HeaderMap, registration: Registration) -> Result<Member<'_>> {
    if registration.kind != Registration::EXECUTOR {
        return Err(Invalid::new("registryGroup", texts::not_an_executor()).into());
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

/// A request with the token of some group.
struct Incoming {
    sender: Option<Sender>,
    headers: HeaderMap,
    body: Bytes,
}

impl Incoming {
    /// A stranger's body is never read. No content type is asked for, as some executors send none.
    async fn read(node: &Node, request: Request) -> Result<Self> {
        let headers = request.headers().clone();
        let sender = registry::authenticate(node, text(&headers, wire::TOKEN_HEADER)).await?;
        let body = Bytes::from_request(request, &()).await;
        let body = body
            .map_err(|rejection| Invalid::new("body", texts::malformed(rejection.body_text())))?;
        Ok(Self { sender, headers, body })
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_up_to(json::USUAL_MAX_VALUES)
    }

    fn parse_up_to<T: DeserializeOwned>(&self, max_values: usize) -> Result<T> {
        let text = checked(&self.body, max_values)?;
        // Tracking the path costs time, so it is left to a second pass.
        let again = || {
            serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(&text))
                .err()
        };
        Ok(serde_json::from_str(&text)
            .map_err(|error| again().map_or_else(|| unreadable(error), unreadable))?)
    }
}

fn checked(body: &[u8], max_values: usize) -> Result<Cow<'_, str>> {
    json::check_size(body, max_values).map_err(unreadable)?;
    Ok(match String::from_utf8_lossy(body) {
        Cow::Borrowed(text) => input::trim(text).into(),
        Cow::Owned(text) => input::trim(&text).to_owned().into(),
    })
}

fn unreadable(error: impl ToString) -> Invalid {
    Invalid::new("body", texts::malformed(input::shorten(&error.to_string(), MAX_FAULT_CHARS)))
}
