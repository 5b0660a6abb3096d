//! Logging in and out. These routes have no defence against forged requests but their cookie's
//! `SameSite`, so their sessions and the console's are kept apart.

use std::net::SocketAddr;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{LOCATION, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};

use super::App;
use super::params::Params;
use super::reply::{Answer, Family};
use crate::access::Actor;
use crate::access::automation::{self, IDLE_LIFETIME};
use crate::base::Millis;
use crate::base::cookies::cookie;
use crate::base::time::{SECOND, timestamp};
use crate::error::{Error, Result};
use crate::node::Node;
use crate::texts;

type Client = ConnectInfo<SocketAddr>;

impl Family {
    fn cookie_name(self) -> &'static str {
        match self {
            Self::Classic => "XXL_JOB_LOGIN_IDENTITY",
            Self::New => "xxl_job_login_token",
        }
    }

    /// Some of Java's cookie stores send it back in quotes.
    fn secret(self, headers: &HeaderMap) -> Option<&str> {
        cookie(headers, self.cookie_name()).map(|value| value.trim_matches('"'))
    }

    /// The cookie expires with the session, so that a client which keeps it on disk logs in again.
    /// It is never `Secure`: programs often reach the admin past its TLS proxy.
    fn set_cookie(self, secret: &str, now: Millis, lifetime: Millis) -> Response {
        let cookie = format!(
            "{}={secret}; Path=/; Max-Age={}; Expires={}; HttpOnly; SameSite=Strict",
            self.cookie_name(),
            lifetime / SECOND,
            timestamp(now + lifetime).strftime("%a, %d %b %Y %H:%M:%S GMT"),
        );
        ([(SET_COOKIE, cookie)], self.success(Answer::DONE)).into_response()
    }
}

pub async fn log_in_classic(State(node): App, client: Client, request: Request) -> Response {
    log_in(&node, Family::Classic, client, request).await
}

pub async fn log_in_new(State(node): App, client: Client, request: Request) -> Response {
    log_in(&node, Family::New, client, request).await
}

pub async fn log_out_classic(State(node): App, headers: HeaderMap) -> Response {
    log_out(&node, Family::Classic, &headers).await
}

pub async fn log_out_new(State(node): App, headers: HeaderMap) -> Response {
    log_out(&node, Family::New, &headers).await
}

async fn log_in(node: &Node, family: Family, client: Client, request: Request) -> Response {
    let secret = async {
        let params = Params::read(request).await?;
        let (name, password) = (params.required("userName")?, params.required("password")?);
        automation::log_in(node, name, password, client.ip()).await
    };
    match secret.await {
        Ok(secret) => family.set_cookie(&secret, node.common_now(), IDLE_LIFETIME),
        Err(error) => family.refusal(&error, &Params::default()),
    }
}

async fn log_out(node: &Node, family: Family, headers: &HeaderMap) -> Response {
    match automation::log_out(node, family.secret(headers).unwrap_or_default()).await {
        Ok(()) => family.set_cookie("", 0, 0),
        Err(error) => family.refusal(&error, &Params::default()),
    }
}

/// A client that has tried both logins may send a stale cookie beside its good one.
pub async fn identify(node: &Node, headers: &HeaderMap) -> (Family, Result<Actor>) {
    let mut found = (Family::Classic, Err(Error::Unauthenticated(texts::not_logged_in())));
    for family in [Family::Classic, Family::New] {
        if let (Some(secret), Err(Error::Unauthenticated(_))) = (family.secret(headers), &found.1) {
            found = (family, automation::session_actor(node, secret).await);
        }
    }
    found
}

/// A classic client knows by the redirect that it must log in again.
pub fn turn_away(family: Family, error: &Error) -> Response {
    let refusal = family.refusal(error, &Params::default());
    match (family, error) {
        // Relative, so that it holds under either base path and behind a proxy.
        (Family::Classic, Error::Unauthenticated(_)) => {
            (StatusCode::FOUND, [(LOCATION, "../toLogin")], refusal).into_response()
        }
        _ => refusal,
    }
}

/// For a client that follows the redirect.
pub async fn explain() -> Response {
    Family::New.refusal(&Error::Unauthenticated(texts::not_logged_in()), &Params::default())
}
