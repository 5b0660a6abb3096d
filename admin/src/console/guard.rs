//! What holds for every page: the session, the defence against forged requests, the headers.

use std::sync::Arc;

use axum::Extension;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use belfry_common::token;
use belfry_web::{Frame, Locale, Session, Theme};
use jiff::tz::TimeZone;
use sha2::{Digest, Sha256};
use url::{Position, Url};

use super::MAX_PUBLIC_FORM_BYTES;
use super::access::session::{LANGUAGE_COOKIE, THEME_COOKIE, ZONE_COOKIE};
use super::forms::with_query;
use super::problem::{self, Problem, Reply};
use super::sent_form::{self, SentForm};
use super::site::{Site, cookie, header};
use super::visit::Visit;
use crate::access::accounts;
use crate::base::time;
use crate::error::Error;
use crate::texts;

const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Surrounds every page.
pub async fn receive(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> Response {
    let chosen = cookie(request.headers(), ZONE_COOKIE).and_then(|name| time::zone(name).ok());
    let default = Some(site.node.settings.default_zone.clone()).filter(|zone| !zone.is_unknown());
    let zone = chosen.or(default).unwrap_or(jiff::tz::TimeZone::UTC);
    let mut visit = Visit { f: frame(&site, &request, &zone), zone, site, actor: None };
    let identified = match cookie(request.headers(), &visit.site.session_cookie) {
        Some(secret) => identify(&mut visit, secret).await,
        None => Ok(()),
    };
    let response = match identified {
        Err(error) => Problem::from(error).into_response(),
        Ok(())
            if !request.method().is_safe() && is_from_elsewhere(&visit.site, request.headers()) =>
        {
            Problem::FORGED.into_response()
        }
        Ok(()) => {
            let length = request.body().size_hint().upper().unwrap_or(u64::MAX);
            let is_large = !request.method().is_safe() && length > MAX_PUBLIC_FORM_BYTES as u64;
            let turn = (visit.actor.is_none() && is_large)
                .then(|| visit.site.strangers_forms.try_acquire());
            request.extensions_mut().insert(visit.clone());
            match &turn {
                Some(Err(_)) => {
                    Problem::new(StatusCode::TOO_MANY_REQUESTS, texts::sign_in_elsewhere())
                        .into_response()
                }
                _ => next.run(request).await,
            }
        }
    };
    let mut response = problem::as_page(&visit.f, response).await;
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Surrounds every private page. What may change something must carry the session's CSRF token.
pub async fn require_session(
    Extension(visit): Extension<Visit>,
    request: Request,
    next: Next,
) -> Reply {
    let sign_in = visit.actor.is_none().then(|| to_sign_in(&visit, &request));
    if request.method().is_safe() {
        return Ok(match sign_in {
            Some(sign_in) => sign_in,
            None => next.run(request).await,
        });
    }
    let (parts, body) = request.into_parts();
    let body = Bytes::from_request(Request::from_parts(parts.clone(), body), &()).await;
    let body = body
        .map_err(|refusal| Problem::new(refusal.status(), texts::malformed(refusal.body_text())))?;
    let form = SentForm::new(parts.uri.path_and_query().map_or("/", |path| path.as_str()), &body);
    let (f, key) = (&visit.f, form.key(&body));
    let is_of_session = form.value("csrf").is_some_and(|sent| token::matches(f.csrf_token(), sent));
    if sign_in.is_some() || !is_of_session {
        let is_from_browser =
            ["sec-fetch-site", "origin"].iter().any(|name| parts.headers.contains_key(*name));
        return match (sent_form::answered_before(&visit, key.as_ref()).await, sign_in) {
            (Some(answer), _) => answer,
            (_, Some(sign_in)) => form.ask_to_sign_in(f).unwrap_or(Ok(sign_in)),
            // The browser vouches that it came from one of our pages, so one of an earlier session.
            _ if is_from_browser => form.offer_again(
                f,
                StatusCode::FORBIDDEN,
                f.t.not_sent_yet(),
                f.t.not_sent_yet_advice(),
            ),
            _ => Err(Problem::FORGED),
        };
    }
    let act = next.run(Request::from_parts(parts, Body::from(body)));
    let mut response = match &key {
        Some(key) => sent_form::once(&visit, &form, key, act).await.into_response(),
        None => act.await,
    };
    response.extensions_mut().insert(form);
    Ok(response)
}

fn frame(site: &Site, request: &Request, zone: &TimeZone) -> Frame {
    let headers = request.headers();
    let languages = [cookie(headers, LANGUAGE_COOKIE), header(headers, "accept-language")];
    let locale = languages.into_iter().flatten().find_map(Locale::first_of).unwrap_or_default();
    // The address that a form was posted to may not be one to come back to.
    let here = match request.uri().path_and_query() {
        Some(path) if request.method().is_safe() => Some(path.to_string()),
        _ => page_named_by(site, headers, "referer"),
    };
    Frame {
        base: site.base.clone(),
        here: here.unwrap_or_else(|| "/".to_owned()),
        t: locale.messages(),
        theme: cookie(headers, THEME_COOKIE).and_then(Theme::named).unwrap_or_default(),
        zone: time::zone_name(zone),
        session: None,
        has_single_sign_on: site.node.settings.sign_on.oidc.is_some(),
        form_id: format!("{:032x}", rand::random::<u128>()),
        troubles: Vec::new(),
        warnings: Vec::new(),
        holds: Vec::new(),
        is_poll: headers.contains_key("hx-request")
            && !headers.contains_key("hx-history-restore-request"),
    }
}

/// Makes it a visit of the session's user, if the session is alive.
pub async fn identify(visit: &mut Visit, secret: &str) -> Result<(), Error> {
    let actor = match accounts::session_actor(visit.node(), secret).await {
        Err(Error::Unauthenticated(_)) => return Ok(()),
        other => other?,
    };
    // Prefixed, so that it differs from the hash under which the session is stored.
    let csrf_token = hex::encode(Sha256::digest(format!("csrf:{secret}")));
    visit.f.session = Some(Session {
        user: actor.name().to_owned(),
        is_administrator: actor.is_administrator(),
        csrf_token,
    });
    visit.f.troubles = visit.say_all(visit.node().troubles());
    if actor.is_administrator() {
        visit.f.troubles.extend(visit.say_all(visit.node().set_aside.notice()));
        visit.f.warnings = visit.say_all(visit.node().warnings());
    }
    // A single job's hold is shown with that job.
    let holds = crate::holds::list(visit.node(), &actor)
        .await?
        .into_iter()
        .filter(|view| view.job.is_none());
    visit.f.holds = holds.map(|view| visit.hold_notice(&view.hold, view.name())).collect();
    visit.actor = Some(actor);
    Ok(())
}

/// Also guards the sign-in form, which has no session and so no token.
/// Browsers send `Sec-Fetch-Site` only over HTTPS and to localhost.
fn is_from_elsewhere(site: &Site, headers: &HeaderMap) -> bool {
    match (header(headers, "sec-fetch-site"), header(headers, "origin")) {
        (Some(relation), _) => !matches!(relation, "same-origin" | "none"),
        (None, Some(origin)) => {
            let host = origin.split_once("://").map_or(origin, |(_, host)| host);
            origin != site.origin && Some(host) != header(headers, "host")
        }
        (None, None) => false,
    }
}

fn to_sign_in(visit: &Visit, request: &Request) -> Response {
    let page = page_named_by(&visit.site, request.headers(), "hx-current-url");
    let unsaved = if request.method().is_safe() { "" } else { "true" };
    let path = with_query(
        "/sign-in",
        [("next", page.as_deref().unwrap_or(&visit.f.here)), ("unsaved", unsaved)],
    );
    if !visit.f.is_poll {
        return visit.redirect(&path);
    }
    // A script would follow a redirect, and put the sign-in page inside its own.
    (StatusCode::UNAUTHORIZED, [("hx-redirect", format!("{}{path}", visit.site.base))])
        .into_response()
}

/// The console's path and query in a header that holds a URL.
fn page_named_by(site: &Site, headers: &HeaderMap, name: &str) -> Option<String> {
    let url = Url::parse(header(headers, name)?).ok()?;
    url[Position::BeforePath..Position::AfterQuery].strip_prefix(&site.base).map(str::to_owned)
}
