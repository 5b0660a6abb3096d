//! `/jobs/{id}/webhook`, and the URL at which its deliveries arrive.

use axum::Json;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::{Answer, App, Problem, Routes, optional_time};
use crate::base::time::timestamp;
use crate::base::{JobId, RunId, Secret};
use crate::texts;
use crate::webhooks::delivery::{self, Delivered, MAX_BODY_BYTES};
use crate::webhooks::signature::Signature;
use crate::webhooks::{self, IssuedWebhook, WebhookSpec};

const READ_ONLY: &[&str] = &["url", "issued_by", "issued_at", "former_url_until"];

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get, set, delete)).routes(routes!(rotate))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Webhook)]
struct WebhookBody {
    /// Only in the reply that has made it.
    url: Option<Secret>,
    signature: Signature,
    /// Only in the reply that has generated it.
    secret: Option<Secret>,
    per_minute: i64,
    /// Who made the present URL, and when.
    issued_by: String,
    issued_at: Timestamp,
    /// Until when the URL before it works too.
    former_url_until: Option<Timestamp>,
}

impl From<IssuedWebhook> for WebhookBody {
    fn from(IssuedWebhook { webhook, url, secret }: IssuedWebhook) -> Self {
        Self {
            url,
            signature: webhook.signature,
            secret,
            per_minute: webhook.per_minute,
            issued_by: webhook.issued_by,
            issued_at: timestamp(webhook.issued_at),
            former_url_until: optional_time(webhook.former_hash.map(|_| webhook.former_until)),
        }
    }
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
struct UrlChange {
    /// How long the present URL goes on working.
    overlap_hours: u32,
}

/// Read a job's webhook, without its URL and its secret
#[utoipa::path(get, path = "/jobs/{id}/webhook", responses((status = 200, body = WebhookBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
) -> Answer<Json<WebhookBody>> {
    let webhook =
        webhooks::find(&node, &actor, id).await?.ok_or_else(|| webhooks::not_found(id))?;
    Ok(Json(IssuedWebhook { webhook, url: None, secret: None }.into()))
}

/// Give a job a webhook, or change it
#[utoipa::path(put, path = "/jobs/{id}/webhook", request_body = Option<WebhookSpec>, responses((status = 200, body = WebhookBody)))]
async fn set(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
    body: Body,
) -> Answer<Json<WebhookBody>> {
    Ok(Json(webhooks::set(&node, &actor, id, body.parse(READ_ONLY)?).await?.into()))
}

/// Give a job's webhook a new URL
#[utoipa::path(post, path = "/jobs/{id}/webhook/rotate", request_body = Option<UrlChange>, responses((status = 200, body = WebhookBody)))]
async fn rotate(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
    body: Body,
) -> Answer<Json<WebhookBody>> {
    let UrlChange { overlap_hours } = body.parse(&[])?;
    Ok(Json(webhooks::rotate(&node, &actor, id, overlap_hours).await?.into()))
}

/// Delete a job's webhook
#[utoipa::path(delete, path = "/jobs/{id}/webhook", responses((status = 204)))]
async fn delete(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
) -> Answer<StatusCode> {
    webhooks::delete(&node, &actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The URL is checked before the body is read.
pub async fn deliver(
    State(node): App,
    Key(token): Key<String>,
    request: Request,
) -> Answer<Response> {
    let (webhook, (parts, body)) = (delivery::find(&node, &token).await?, request.into_parts());
    let delivered = match webhook.throttled(node.common_now()) {
        Some(refusal) => refusal,
        None => match to_bytes(body, MAX_BODY_BYTES).await {
            Ok(body) => delivery::deliver(&node, (webhook, &token), &parts.headers, &body).await?,
            Err(_) => Delivered::TooLarge(texts::body_unreadable(MAX_BODY_BYTES >> 20)),
        },
    };
    let accepted = |run_id: RunId| (StatusCode::ACCEPTED, Json(json!({"run_id": run_id})));
    Ok(match delivered {
        Delivered::Started(run_id) => accepted(run_id).into_response(),
        Delivered::Repeated(run_id) => {
            ([("idempotent-replayed", "true")], accepted(run_id)).into_response()
        }
        Delivered::Ping => StatusCode::NO_CONTENT.into_response(),
        Delivered::TooMany(seconds, cause) => {
            let problem = Problem::new(StatusCode::TOO_MANY_REQUESTS, cause);
            ([(header::RETRY_AFTER, seconds)], problem).into_response()
        }
        Delivered::TooLarge(cause) => {
            Problem::new(StatusCode::PAYLOAD_TOO_LARGE, cause).into_response()
        }
    })
}
