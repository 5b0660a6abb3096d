//! One request: who makes it, and the ways to answer.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Redirect, Response};
use belfry_web::widgets::May;
use belfry_web::{Frame, Template};
use jiff::tz::TimeZone;

use super::problem::{Problem, Reply};
use super::site::Site;
use crate::access::Actor;
use crate::access::rights::Need;
use crate::base::GroupId;
use crate::node::Node;
use crate::texts;

/// A request by anyone. [`super::guard::receive`] makes it.
#[derive(Clone)]
pub struct Visit {
    pub site: Arc<Site>,
    pub f: Frame,
    /// In which the visitor reads and types times.
    pub zone: TimeZone,
    pub actor: Option<Actor>,
}

impl Visit {
    pub fn node(&self) -> &Arc<Node> {
        &self.site.node
    }

    pub fn redirect(&self, path: &str) -> Response {
        Redirect::to(&format!("{}{path}", self.site.base)).into_response()
    }

    /// Redirects to a path that the request named, if it is one of the console's.
    pub fn return_to(&self, path: &str, otherwise: &str) -> Response {
        self.redirect(if is_local(path) { path } else { otherwise })
    }
}

/// Browsers take `//host` and `/\host` for another site, also with a tab or line end between.
pub fn is_local(path: &str) -> bool {
    path.starts_with('/')
        && !path[1..].starts_with(['/', '\\'])
        && path.bytes().all(|byte| byte.is_ascii_graphic())
}

/// A request by someone who has signed in.
pub struct User {
    visit: Visit,
    pub actor: Actor,
}

impl User {
    /// What they change now must still be at that version.
    pub fn expecting(self, version: String) -> Self {
        Self { actor: self.actor.expecting(vec![version]), ..self }
    }

    pub fn may(&self, group: GroupId) -> May {
        let may = |need| self.actor.may(need, group);
        May { operate: may(Need::Operate), edit: may(Need::Edit), script: may(Need::Script) }
    }
}

impl std::ops::Deref for User {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.visit
    }
}

impl<S: Sync> FromRequestParts<S> for User {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, StatusCode> {
        let visit = parts.extensions.remove::<Visit>();
        let user = visit.and_then(|visit| Some(Self { actor: visit.actor.clone()?, visit }));
        user.ok_or(StatusCode::UNAUTHORIZED)
    }
}

pub fn show(view: impl Template) -> Reply {
    show_as(StatusCode::OK, view)
}

pub fn show_as(status: StatusCode, view: impl Template) -> Reply {
    let html = view.render().map_err(|error| {
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, texts::internal_error(error.to_string()))
    })?;
    Ok((status, Html(html)).into_response())
}
