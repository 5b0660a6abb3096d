//! The console: pages for people. Handlers parse, call a service and render a view.

mod access;
mod alarms;
mod assets;
mod calendars;
mod conflict;
mod forms;
mod groups;
mod guard;
mod history;
mod holds;
mod jobs;
mod planning;
mod pools;
mod present;
mod problem;
mod run;
mod secrets;
mod sent_form;
mod site;
mod visit;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{MethodRouter, get, post};

use self::access::{oidc, session};
use self::problem::Problem;
use self::site::Site;
use crate::access::sign_on::oidc::CALLBACK_PATH;
use crate::node::Node;

/// Holds a job at all its limits, with every byte percent-encoded.
const MAX_FORM_BYTES: usize = 8 << 20;
/// With a form that it carries along.
const MAX_SIGN_IN_BYTES: usize = 2 * MAX_FORM_BYTES;
const MAX_PUBLIC_FORM_BYTES: usize = 64 << 10;
const PAGE_SIZE: usize = 50;

type Route = (&'static str, MethodRouter<Arc<Node>>);

/// Also answers every path that no other router has. Needs the client's address as `ConnectInfo`.
pub fn router(node: &Arc<Node>) -> Router<Arc<Node>> {
    let site = Arc::new(Site::new(node.clone()));
    let private = private_routes()
        .into_iter()
        .fold(Router::new(), |router, (path, route)| router.route(path, route))
        .route_layer(from_fn(guard::require_session))
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES));
    Router::new()
        .route("/sign-in/oidc", get(oidc::begin))
        .route(CALLBACK_PATH, get(oidc::finish))
        .route("/preferences", post(session::set_preferences))
        .layer(DefaultBodyLimit::max(MAX_PUBLIC_FORM_BYTES))
        .route(
            "/sign-in",
            get(session::sign_in_page)
                .post(session::sign_in)
                .layer(DefaultBodyLimit::max(MAX_SIGN_IN_BYTES)),
        )
        .merge(private)
        .fallback(async || Problem::NO_SUCH_PAGE)
        .layer(from_fn_with_state(site, guard::receive))
        .route("/assets/{checksum}/{*name}", get(assets::serve))
}

/// The path of every route that needs a session, so that a test can walk them all.
pub fn private_paths() -> Vec<&'static str> {
    private_routes().into_iter().map(|(path, _)| path).collect()
}

fn private_routes() -> Vec<Route> {
    let areas = [
        access::routes,
        alarms::routes,
        calendars::routes,
        groups::routes,
        history::routes,
        holds::routes,
        jobs::routes,
        planning::routes,
        pools::routes,
        run::routes,
        secrets::routes,
    ];
    areas.into_iter().flat_map(|routes| routes()).collect()
}
