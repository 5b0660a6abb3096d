//! Signing in and out, and a visitor's preferences.

use std::net::SocketAddr;

use axum::Extension;
use axum::extract::ConnectInfo;
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use belfry_web::views::SignIn;
use belfry_web::{Form, Frame, Locale, Theme};

use crate::access::accounts;
use crate::base::Invalid;
use crate::base::time::{self, DAY, SECOND};
use crate::console::forms::{self, Typed};
use crate::console::guard;
use crate::console::problem::{Reply, status_of};
use crate::console::sent_form::SentForm;
use crate::console::site::cookie;
use crate::console::visit::{User, Visit, show, show_as};
use crate::error::Error;
use crate::texts;

pub const LANGUAGE_COOKIE: &str = "belfry_language";
pub const THEME_COOKIE: &str = "belfry_theme";
pub const ZONE_COOKIE: &str = "belfry_zone";
const PREFERENCE_SECONDS: i64 = 365 * DAY / SECOND;

pub async fn sign_in_page(Extension(visit): Extension<Visit>, Typed(form): Typed) -> Reply {
    if visit.actor.is_some() {
        return Ok(visit.return_to(form.value("next"), "/"));
    }
    let refusal = form.holds("unsaved", "true").then_some(visit.f.t.unsaved());
    show(SignIn { f: &visit.f, form, refusal })
}

pub async fn sign_in(
    Extension(mut visit): Extension<Visit>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    Typed(form): Typed,
) -> Reply {
    // Single sign-on leaves the page, so a form that is carried along waits here meanwhile.
    if form.holds("resume", "true") {
        let Some(unsaved) = SentForm::carried_by(&form).filter(|_| visit.actor.is_some()) else {
            return refuse(&visit, form, Error::Unauthenticated(texts::session_ended()));
        };
        return offer_again(&visit, unsaved, &form);
    }
    match accounts::sign_in(visit.node(), form.value("name"), form.value("password"), client.ip())
        .await
    {
        Ok(secret) => {
            let Some(unsaved) = SentForm::carried_by(&form) else {
                return Ok(begin(&visit, &secret, form.value("next")));
            };
            guard::identify(&mut visit, &secret).await?;
            Ok((session_cookie(&visit, &secret), offer_again(&visit, unsaved, &form)?)
                .into_response())
        }
        Err(error) => refuse(&visit, form, error),
    }
}

fn offer_again(visit: &Visit, unsaved: SentForm, sign_in: &Form) -> Reply {
    let f = &Frame { here: sign_in.value("next").to_owned(), ..visit.f.clone() };
    unsaved.offer_again(f, StatusCode::OK, f.t.not_sent_yet(), f.t.not_sent_yet_advice())
}

/// The sign-in page, with why it did not work.
pub fn refuse(visit: &Visit, form: Form, error: Error) -> Reply {
    let f = &visit.f;
    let refusal = match &error {
        Error::Unauthenticated(cause) if *cause == texts::wrong_password() => {
            f.t.wrong_password().to_owned()
        }
        Error::Forbidden(cause) if *cause == texts::user_disabled() => {
            f.t.sign_in_disabled().to_owned()
        }
        Error::Throttled => f.t.throttled().to_owned(),
        Error::Unauthenticated(cause) | Error::Forbidden(cause) | Error::Unavailable(cause) => {
            let mut sentence = visit.say(cause);
            sentence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            sentence + f.t.full_stop()
        }
        _ => return Err(error.into()),
    };
    show_as(status_of(&error), SignIn { f, form, refusal: Some(&refusal) })
}

/// Gives the browser a new session's cookie, and leads on to `next`.
pub fn begin(visit: &Visit, secret: &str, next: &str) -> Response {
    (session_cookie(visit, secret), visit.return_to(next, "/")).into_response()
}

fn session_cookie(visit: &Visit, secret: &str) -> [(HeaderName, String); 1] {
    let site = &visit.site;
    [(SET_COOKIE, site.cookie(&site.session_cookie, secret, accounts::SESSION_LIFETIME / SECOND))]
}

pub async fn sign_out(user: User, headers: HeaderMap) -> Reply {
    let name = &user.site.session_cookie;
    accounts::sign_out(user.node(), &user.actor, cookie(&headers, name).unwrap_or_default())
        .await?;
    Ok(([(SET_COOKIE, user.site.cookie(name, "", 0))], user.redirect("/sign-in")).into_response())
}

/// They live in cookies, so they hold before sign-in too.
pub async fn set_preferences(Extension(visit): Extension<Visit>, Typed(form): Typed) -> Reply {
    let zone = forms::text(&form, "time_zone").map(|name| time::zone(&name)).transpose();
    let zone = zone.map_err(|cause| Invalid::new(visit.f.t.time_zone(), cause))?;
    // A blank one brings back the admin's.
    let zone = form
        .values
        .get("time_zone")
        .map(|_| zone.as_ref().map(time::zone_name).unwrap_or_default());
    let chosen = [
        (ZONE_COOKIE, zone.as_deref()),
        (LANGUAGE_COOKIE, Locale::first_of(form.value("language")).map(Locale::tag)),
        (THEME_COOKIE, Theme::named(form.value("theme")).map(Theme::as_str)),
    ];
    let cookies = chosen.into_iter().filter_map(|(name, value)| {
        Some((SET_COOKIE, visit.site.cookie(name, value?, PREFERENCE_SECONDS)))
    });
    Ok((AppendHeaders(cookies), visit.return_to(form.value("next"), "/")).into_response())
}
