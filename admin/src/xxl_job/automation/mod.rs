//! The routes that scripts and libraries call: those of XXL-JOB's console, and 3.5's job API.
//! `docs/reference/xxl-job-routes.md` is the reference.

mod groups;
mod job_form;
mod jobs;
mod params;
mod reply;
mod rows;
mod runs;
mod session;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use belfry_common::wire;
use tracing::Instrument;

use self::params::Params;
use self::reply::{Answer, Family};
use crate::access::{Actor, automation};
use crate::base::input;
use crate::error::Result;
use crate::node::Node;

/// Holds a job at all its limits, with every byte percent-encoded.
const MAX_BODY_BYTES: usize = 4 << 20;
const MAX_LOGIN_BYTES: usize = 64 << 10;

type App = State<Arc<Node>>;

/// A request whose caller is known.
struct Call {
    node: Arc<Node>,
    actor: Actor,
    family: Family,
    params: Arc<Params>,
}

trait Action: Copy + Send + Sync + 'static {
    fn act(self, call: Call) -> impl Future<Output = Result<Answer>> + Send + 'static;
}

impl<F, R> Action for F
where
    F: Fn(Call) -> R + Copy + Send + Sync + 'static,
    R: Future<Output = Result<Answer>> + Send + 'static,
{
    fn act(self, call: Call) -> impl Future<Output = Result<Answer>> + Send + 'static {
        self(call)
    }
}

pub fn router() -> Router<Arc<Node>> {
    let logins = Router::new()
        .route("/login", post(session::log_in_classic))
        .route("/logout", post(session::log_out_classic))
        .route("/toLogin", get(session::explain).post(session::explain))
        .route("/auth/doLogin", post(session::log_in_new))
        .route("/auth/logout", post(session::log_out_new))
        .layer(DefaultBodyLimit::max(MAX_LOGIN_BYTES));
    Router::new()
        .route("/jobinfo/pageList", by_cookie(jobs::list))
        .route("/jobinfo/add", by_cookie(jobs::add))
        .route("/jobinfo/insert", by_cookie(jobs::add))
        .route("/jobinfo/update", by_cookie(jobs::update))
        .route("/jobinfo/remove", by_cookie(jobs::remove))
        .route("/jobinfo/delete", by_cookie(jobs::remove))
        .route("/jobinfo/start", by_cookie(jobs::start))
        .route("/jobinfo/stop", by_cookie(jobs::stop))
        .route("/jobinfo/trigger", by_cookie(jobs::trigger))
        .route("/jobinfo/nextTriggerTime", by_cookie(jobs::next_times))
        .route("/jobcode/save", by_cookie(jobs::save_script))
        .route("/jobgroup/pageList", by_cookie(groups::list))
        .route("/jobgroup/loadById", by_cookie(groups::load))
        .route("/jobgroup/save", by_cookie(groups::add))
        .route("/jobgroup/insert", by_cookie(groups::add))
        .route("/jobgroup/update", by_cookie(groups::update))
        .route("/jobgroup/remove", by_cookie(groups::remove))
        .route("/jobgroup/delete", by_cookie(groups::remove))
        .route("/joblog/pageList", by_cookie(runs::list))
        .route("/joblog/getJobsByGroup", by_cookie(jobs::of_group))
        .route("/joblog/logDetailCat", by_cookie(runs::log))
        .route("/joblog/logKill", by_cookie(runs::kill))
        .route("/joblog/clearLog", by_cookie(runs::clear))
        .route("/api/addJob", by_token(jobs::add))
        .route("/api/updateJob", by_token(jobs::update_but_children))
        .route("/api/removeJob", by_token(jobs::remove))
        .route("/api/startJob", by_token(jobs::start))
        .route("/api/stopJob", by_token(jobs::stop))
        .route("/api/triggerJob", by_token(jobs::trigger))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .merge(logins)
}

fn by_cookie(action: impl Action) -> MethodRouter<Arc<Node>> {
    let handler = move |State(node): App, request: Request| async move {
        match session::identify(&node, request.headers()).await {
            (family, Ok(actor)) => serve(action, node, actor, family, request).await,
            (family, Err(error)) => session::turn_away(family, &error),
        }
    };
    get(handler).post(handler)
}

fn by_token(action: impl Action) -> MethodRouter<Arc<Node>> {
    post(move |State(node): App, request: Request| async move {
        let [app, token] = [wire::APP_HEADER, wire::TOKEN_HEADER]
            .map(|name| header(request.headers(), name).to_owned());
        match automation::token_actor(&node, &app, &token).await {
            Ok(actor) => serve(action, node, actor, Family::New, request).await,
            Err(error) => Family::New.refusal(&error, &Params::default()),
        }
    })
}

async fn serve(
    action: impl Action,
    node: Arc<Node>,
    actor: Actor,
    family: Family,
    request: Request,
) -> Response {
    let params = match Params::read(request).await {
        Ok(params) => Arc::new(params),
        Err(invalid) => return family.refusal(&invalid.into(), &Params::default()),
    };
    let acting = action.act(Call { node, actor, family, params: params.clone() });
    // Here a GET changes things too, so it too must finish when its client hangs up.
    match tokio::spawn(acting.in_current_span()).await {
        Ok(Ok(answer)) => family.success(answer),
        Ok(Err(error)) => family.refusal(&error, &params),
        Err(_panicked) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

/// As UTF-8, because an app name may be Chinese.
fn header<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    let value = headers.get(name).and_then(|value| str::from_utf8(value.as_bytes()).ok());
    input::trim(value.unwrap_or_default())
}
