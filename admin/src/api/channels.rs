//! `/channels`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params};
use super::{Answer, App, List, Routes, Versioned, optional_time};
use crate::alarms::channel::{AlarmLanguage, ChannelKind, ChannelSpec};
use crate::alarms::channels::{self, Break, ChannelView, DeliveryView};
use crate::alarms::incident::Event;
use crate::alarms::outbox::DeliveryState;
use crate::base::Secret;
use crate::base::time::timestamp;
use crate::base::{ChannelId, IncidentId};
use crate::texts::Text;

const READ_ONLY: &[&str] = &["id", "host", "has_secret", "groups", "waiting", "broken", "warnings"];

type Id = Key<ChannelId>;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list, create))
        .routes(routes!(get, update, delete))
        .routes(routes!(test))
        .routes(routes!(deliveries))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Channel)]
pub struct ChannelBody {
    id: ChannelId,
    name: String,
    #[serde(rename = "type")]
    kind: ChannelKind,
    host: Option<String>,
    has_secret: bool,
    /// Only in the reply to the call that generated it.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<Secret>,
    emails: Vec<String>,
    language: Option<AlarmLanguage>,
    all_groups: bool,
    groups: Vec<String>,
    waiting: i64,
    broken: Vec<BreakBody>,
    warnings: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Break)]
struct BreakBody {
    address: Option<String>,
    since: Timestamp,
    problem: String,
    next_try_at: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Delivery)]
pub struct DeliveryBody {
    incident_id: Option<IncidentId>,
    event: Event,
    channel_id: Option<ChannelId>,
    channel: Option<String>,
    address: Option<String>,
    state: DeliveryState,
    tries: i64,
    problem: Option<String>,
    created_at: Timestamp,
    tried_at: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ChannelTest)]
pub struct TestBody {
    sent: bool,
    deliveries: Vec<DeliveryBody>,
}

impl From<ChannelView> for ChannelBody {
    fn from(view: ChannelView) -> Self {
        let broken = |one: Break| BreakBody {
            address: one.recipient.address,
            since: timestamp(one.since),
            problem: one.problem.english(),
            next_try_at: optional_time(one.next_try_at),
        };
        Self {
            id: view.id,
            name: view.spec.name,
            kind: view.spec.kind,
            host: view.host,
            has_secret: view.has_secret,
            secret: None,
            emails: view.spec.emails,
            language: view.spec.language,
            all_groups: view.spec.all_groups,
            groups: view.groups,
            waiting: view.waiting,
            broken: view.breaks.into_iter().map(broken).collect(),
            warnings: Text::all_in_english(view.warning),
        }
    }
}

impl From<DeliveryView> for DeliveryBody {
    fn from(DeliveryView { delivery, channel }: DeliveryView) -> Self {
        Self {
            incident_id: delivery.notice.incident_id(),
            event: delivery.notice.event,
            channel_id: delivery.recipient.channel_id,
            channel,
            address: delivery.recipient.address,
            state: delivery.state,
            tries: delivery.tries,
            problem: delivery.problem.as_ref().map(Text::english),
            created_at: timestamp(delivery.created_at),
            tried_at: optional_time(delivery.tried_at),
        }
    }
}

fn versioned(view: ChannelView, secret: Option<Secret>) -> Versioned<ChannelBody> {
    Versioned(view.version.clone(), ChannelBody { secret, ..view.into() })
}

/// List the channels
#[utoipa::path(get, path = "/channels", responses((status = 200, body = List<ChannelBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    _: Params<Paging>,
) -> Answer<Json<List<ChannelBody>>> {
    Ok(Json(List::whole(channels::list(&node, &actor).await?)))
}

/// Read a channel
#[utoipa::path(get, path = "/channels/{id}", responses((status = 200, body = ChannelBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Id,
) -> Answer<Versioned<ChannelBody>> {
    Ok(versioned(channels::get(&node, &actor, id).await?, None))
}

/// Create a channel
#[utoipa::path(post, path = "/channels", request_body = ChannelSpec,
    responses((status = 201, body = ChannelBody)))]
async fn create(
    State(node): App,
    Caller(actor): Caller,
    body: Body,
) -> Answer<(StatusCode, Versioned<ChannelBody>)> {
    let (view, secret) = channels::save(&node, &actor, None, body.parse(READ_ONLY)?).await?;
    Ok((StatusCode::CREATED, versioned(view, secret)))
}

/// Replace a channel
#[utoipa::path(put, path = "/channels/{id}", request_body = ChannelSpec,
    responses((status = 200, body = ChannelBody)))]
async fn update(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Id,
    body: Body,
) -> Answer<Versioned<ChannelBody>> {
    let (view, secret) = channels::save(&node, &actor, Some(id), body.parse(READ_ONLY)?).await?;
    Ok(versioned(view, secret))
}

/// Delete a channel
#[utoipa::path(delete, path = "/channels/{id}", responses((status = 204)))]
async fn delete(State(node): App, Caller(actor): Caller, Key(id): Id) -> Answer<StatusCode> {
    channels::delete(&node, &actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Send a test message
#[utoipa::path(post, path = "/channels/{id}/test", responses((status = 200, body = TestBody)))]
async fn test(State(node): App, Caller(actor): Caller, Key(id): Id) -> Answer<Json<TestBody>> {
    let tests = channels::test(&node, &actor, id).await?;
    let sent = tests.iter().all(|test| test.delivery.state == DeliveryState::Sent);
    Ok(Json(TestBody { sent, deliveries: tests.into_iter().map(Into::into).collect() }))
}

/// List what a channel has sent
#[utoipa::path(get, path = "/channels/{id}/deliveries", params(Paging),
    responses((status = 200, body = List<DeliveryBody>)))]
async fn deliveries(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Id,
    Params(Paging { cursor, limit }): Params<Paging>,
) -> Answer<Json<List<DeliveryBody>>> {
    Ok(Json(List::of(channels::deliveries(&node, &actor, id, cursor, limit).await?)))
}
