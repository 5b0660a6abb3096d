//! The two steps of signing in through an OIDC provider.

use std::net::SocketAddr;

use axum::Extension;
use axum::extract::ConnectInfo;
use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{AppendHeaders, IntoResponse, Redirect};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use belfry_web::Form;

use super::session;
use crate::access::accounts::new_secret;
use crate::access::sign_on::oidc::{self, Pending};
use crate::base::input;
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::site::{cookie, header};
use crate::console::visit::Visit;
use crate::error::Error;
use crate::texts;

const SECONDS_TO_FINISH: i64 = 600;
/// A longer path would not fit into the cookie.
const MAX_NEXT_BYTES: usize = 2_000;

/// One for each sign-in, as several tabs may each begin one.
fn cookie_name(state: &str) -> String {
    format!(
        "belfry_sign_on_{}",
        String::from_iter(state.chars().filter(char::is_ascii_alphanumeric).take(12))
    )
}

pub async fn begin(
    Extension(visit): Extension<Visit>,
    headers: HeaderMap,
    Typed(form): Typed,
) -> Reply {
    let (site, next) = (&visit.site, form.value("next"));
    // The provider sends the browser back to the public URL, where a cookie of another host is missing.
    let is_elsewhere =
        header(&headers, "host").is_some_and(|host| !site.origin.ends_with(&format!("//{host}")));
    if is_elsewhere && site.node.settings.sign_on.oidc.is_some() && !form.holds("moved", "true") {
        let path = forms::with_query("/sign-in/oidc", [("next", next), ("moved", "true")]);
        return Ok(
            Redirect::to(&format!("{}{path}", site.node.settings.public_url)).into_response()
        );
    }
    let secret = new_secret();
    let url = match oidc::begin(&site.node, &Pending(&secret)).await {
        Ok(url) => url,
        Err(error) => return session::refuse(&visit, form, error),
    };
    let next = URL_SAFE_NO_PAD.encode(if next.len() <= MAX_NEXT_BYTES { next } else { "" });
    let cookie = site.cookie(
        &cookie_name(&Pending(&secret).state()),
        &format!("{secret}.{next}"),
        SECONDS_TO_FINISH,
    );
    Ok(([(SET_COOKIE, cookie)], Redirect::to(&url)).into_response())
}

pub async fn finish(
    Extension(visit): Extension<Visit>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Typed(answer): Typed,
) -> Reply {
    let (name, mut form) = (cookie_name(answer.value("state")), Form::default());
    let held = cookie(&headers, &name).and_then(|value| value.split_once('.'));
    let Some((secret, next)) =
        held.filter(|(secret, _)| Pending(secret).state() == answer.value("state"))
    else {
        return match visit.actor {
            // As after the browser's Back button.
            Some(_) => Ok(visit.redirect("/")),
            None => {
                session::refuse(&visit, form, Error::Unauthenticated(texts::sign_on_not_begun()))
            }
        };
    };
    form.set("next", String::from_utf8_lossy(&URL_SAFE_NO_PAD.decode(next).unwrap_or_default()));
    let signed_in = match forms::text(&answer, "error") {
        Some(code) => {
            let said = format!("{code} {}", answer.value("error_description"));
            Err(Error::Unauthenticated(texts::provider_refused(input::shorten(said.trim(), 300))))
        }
        None => {
            oidc::finish(visit.node(), &Pending(secret), answer.value("code"), client.ip()).await
        }
    };
    let response = match signed_in {
        Ok(session) => session::begin(&visit, &session, form.value("next")),
        Err(error) => session::refuse(&visit, form, error)?,
    };
    Ok((AppendHeaders([(SET_COOKIE, visit.site.cookie(&name, "", 0))]), response).into_response())
}
