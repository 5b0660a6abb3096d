//! Our own API, under `/api/v1`. `docs/reference/api.md` is the reference.

mod audit;
mod backfills;
mod calendars;
mod channels;
mod clearings;
mod documents;
mod executors;
mod extract;
mod flows;
mod groups;
mod history;
mod holds;
mod incidents;
mod jobs;
mod logs;
mod openapi;
mod pools;
mod problem;
mod query;
mod revisions;
mod role_mappings;
mod runs;
mod secrets;
mod times;
mod tokens;
mod triggers;
mod users;
mod webhooks;

use std::sync::{Arc, LazyLock};

use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

pub use self::extract::bearer;
pub use self::jobs::READ_ONLY as JOB_READ_ONLY;
pub use self::problem::{FieldProblem, Problem};
use crate::base::Millis;
use crate::base::time::timestamp;
use crate::db::Page;
use crate::node::Node;
use crate::texts;

pub const BASE: &str = "/api/v1";

type Answer<T> = Result<T, Problem>;
type App = axum::extract::State<Arc<Node>>;
type Routes = utoipa_axum::router::OpenApiRouter<Arc<Node>>;

fn areas() -> [(&'static str, Routes); 23] {
    [
        ("audit", audit::routes()),
        ("backfills", backfills::routes()),
        ("calendars", calendars::routes()),
        ("channels", channels::routes()),
        ("clearings", clearings::routes()),
        ("documents", documents::routes()),
        ("executors", executors::routes()),
        ("flows", flows::routes()),
        ("groups", groups::routes()),
        ("history", history::routes()),
        ("holds", holds::routes()),
        ("incidents", incidents::routes()),
        ("jobs", jobs::routes().merge(times::routes())),
        ("logs", logs::routes()),
        ("pools", pools::routes()),
        ("revisions", revisions::routes()),
        ("role-mappings", role_mappings::routes()),
        ("runs", runs::routes()),
        ("secrets", secrets::routes()),
        ("tokens", tokens::routes()),
        ("triggers", triggers::routes()),
        ("users", users::routes()),
        ("webhooks", webhooks::routes()),
    ]
}

pub fn router() -> Router<Arc<Node>> {
    let routes = (areas().into_iter())
        .fold(Router::new(), |all, (_, routes)| all.merge(routes))
        .route("/openapi.json", get(describe))
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, texts::wrong_method())
        })
        .fallback(async || Problem::new(StatusCode::NOT_FOUND, texts::no_such_route()));
    let hook = format!("{}/{{token}}", crate::webhooks::PATH);
    Router::new().nest(BASE, routes).route(&hook, axum::routing::post(webhooks::deliver))
}

pub fn description() -> serde_json::Value {
    openapi::document(areas().map(|(tag, routes)| (tag, routes.into_openapi())).into())
}

async fn describe() -> impl IntoResponse {
    // Made once, and only on an admin that is asked for it.
    static TEXT: LazyLock<Bytes> = LazyLock::new(|| format!("{:#}\n", description()).into());
    ([(header::CONTENT_TYPE, "application/json")], TEXT.clone())
}

/// A reply, and the version that is its `ETag`.
struct Versioned<T>(String, T);

impl<T: Serialize> IntoResponse for Versioned<T> {
    fn into_response(self) -> Response {
        ([(header::ETAG, format!("\"{}\"", self.0))], Json(self.1)).into_response()
    }
}

#[derive(Serialize, ToSchema)]
struct List<T> {
    items: Vec<T>,
    /// The `cursor` of the next page, or null. It is text, so that its form can change.
    next: Option<String>,
}

impl<T> List<T> {
    fn of<V: Into<T>>(page: Page<V>) -> Self {
        let items = page.items.into_iter().map(Into::into).collect();
        Self { items, next: page.next.map(|cursor| cursor.to_string()) }
    }

    fn whole(items: impl IntoIterator<Item: Into<T>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect(), next: None }
    }
}

fn optional_time(at: Option<Millis>) -> Option<Timestamp> {
    at.map(timestamp)
}
