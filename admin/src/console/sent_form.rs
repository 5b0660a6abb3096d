//! A form as it was posted: acting on it once, and keeping what was typed when it cannot be acted on.

use axum::body::{Body, Bytes, to_bytes};
use axum::http::header::{CONTENT_TYPE, LOCATION, SET_COOKIE};
use axum::http::{HeaderName, StatusCode};
use axum::response::Response;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use belfry_web::views::{Question, SentBefore, SignIn};
use belfry_web::widgets::Fact;
use belfry_web::{Form, Frame};
use serde::{Deserialize, Serialize};
use url::form_urlencoded;

use super::problem::Reply;
use super::visit::{Visit, is_local, show_as};
use crate::base::Millis;
use crate::base::time::MINUTE;
use crate::sent_forms::{self, Finish, FormKey, Sending};

/// Every page gives its forms these anew.
const OWN_FIELDS: [&str; 2] = ["csrf", "form_id"];
/// The sign-in form's field that holds a form which found its session ended.
pub const CARRIED_FIELD: &str = "unsaved_form";
const KEPT_HEADERS: [HeaderName; 3] = [LOCATION, SET_COOKIE, CONTENT_TYPE];
/// Holds the report of the largest bulk action.
const MAX_KEPT_BYTES: usize = 6 << 20;
/// How long a form that has ended its own session, as a change of password does, is still answered.
const SECOND_CLICK: Millis = MINUTE;

#[derive(Clone, Serialize, Deserialize)]
pub struct SentForm {
    path: String,
    fields: Vec<(String, String)>,
}

/// What precedes the body in a kept response.
#[derive(Serialize, Deserialize)]
struct Head {
    status: u16,
    headers: Vec<(String, String)>,
}

impl SentForm {
    pub fn new(path: &str, body: &[u8]) -> Self {
        Self { path: path.to_owned(), fields: form_urlencoded::parse(body).into_owned().collect() }
    }

    pub fn value(&self, field: &str) -> Option<&str> {
        self.fields.iter().find(|(name, _)| name == field).map(|(_, value)| value.as_str())
    }

    /// The same form with other input, as after Back and a correction, is another intention.
    pub fn key(&self, body: &[u8]) -> Option<FormKey> {
        self.value("form_id").map(|_| FormKey::new(&self.path, body))
    }

    /// What a person has put in, under its labels.
    pub fn typed(&self, f: &Frame) -> Vec<Fact> {
        let given =
            self.fields.iter().filter(|(name, value)| !value.is_empty() && !is_password(name));
        let fact = |(name, value): &(String, String)| {
            Some(Fact { label: f.t.field_label(name)?, value: value.clone() })
        };
        given.filter_map(fact).collect()
    }

    /// For a page that holds it. No page holds a password.
    fn for_resending(mut self) -> Self {
        self.fields.retain(|(name, _)| !OWN_FIELDS.contains(&name.as_str()));
        self.fields
            .iter_mut()
            .filter(|(name, _)| is_password(name))
            .for_each(|field| field.1.clear());
        self
    }

    /// The sign-in page, which carries the form along. `None` if nothing was typed.
    pub fn ask_to_sign_in(self, f: &Frame) -> Option<Reply> {
        let has_input =
            |(name, _): &(String, String)| !OWN_FIELDS.contains(&name.as_str()) && name != "next";
        self.fields.iter().any(has_input).then(|| {
            let mut form = Form::default();
            form.set("next", &f.here);
            form.set(
                CARRIED_FIELD,
                URL_SAFE_NO_PAD.encode(belfry_common::client::json(&self.for_resending())),
            );
            show_as(
                StatusCode::UNAUTHORIZED,
                SignIn { f, form, refusal: Some(f.t.unsaved_but_kept()) },
            )
        })
    }

    /// The one that the sign-in form has carried.
    pub fn carried_by(sign_in: &Form) -> Option<Self> {
        let json = URL_SAFE_NO_PAD.decode(sign_in.value(CARRIED_FIELD)).ok()?;
        serde_json::from_slice(&json).ok().filter(|form: &Self| is_local(&form.path))
    }

    /// A page with a button that sends it again, as a new form.
    pub fn offer_again(self, f: &Frame, status: StatusCode, title: &str, why: &str) -> Reply {
        let (typed, Self { path, fields }) = (self.typed(f), self.for_resending());
        let (passwords, fields): (Vec<_>, _) =
            fields.into_iter().partition(|(name, _)| is_password(name));
        let page = Question {
            f,
            title: title.to_owned(),
            lines: vec![why.to_owned()],
            typed,
            path,
            fields,
            passwords: passwords.into_iter().map(|(name, _)| name).collect(),
            action: f.t.send_again().to_owned(),
            is_destructive: false,
            back: if is_local(&f.here) { f.here.clone() } else { "/".to_owned() },
        };
        show_as(status, page)
    }
}

fn is_password(field: &str) -> bool {
    field.ends_with("password") || field == super::secrets::VALUE_FIELD
}

/// Has `act` answer the form, unless it has been answered before: then that answer is given again.
pub async fn once(
    visit: &Visit,
    form: &SentForm,
    key: &FormKey,
    act: impl Future<Output = Response>,
) -> Reply {
    let (node, f) = (visit.node(), &visit.f);
    let repeat = match sent_forms::begin(node, key).await? {
        Sending::Repeat { outcome, .. } => response_from(&outcome),
        Sending::InDoubt => None,
        Sending::First => {
            let (response, finish) = outcome_of(act.await).await;
            if let Err(error) = sent_forms::finish(node, key, finish).await {
                tracing::error!("cannot keep a form's outcome: {error}");
            }
            return Ok(response);
        }
    };
    let in_doubt = || {
        form.clone().offer_again(
            f,
            StatusCode::CONFLICT,
            f.t.sent_before(),
            f.t.sent_before_advice(),
        )
    };
    repeat.map_or_else(in_doubt, Ok)
}

/// For a form whose session is over, if it was acted on: where it has just led, or else a page
/// that says so. Its own page is not given again, as that may hold a secret.
pub async fn answered_before(visit: &Visit, key: Option<&FormKey>) -> Option<Reply> {
    let way_on = match sent_forms::earlier(visit.node(), key?).await.ok()?? {
        Sending::Repeat { outcome, age } if age < SECOND_CLICK => {
            response_from(&outcome).filter(|response| response.status().is_redirection())
        }
        _ => None,
    };
    Some(way_on.map_or_else(|| show_as(StatusCode::CONFLICT, SentBefore { f: &visit.f }), Ok))
}

async fn outcome_of(response: Response) -> (Response, Finish) {
    match response.status() {
        status if status.is_client_error() => return (response, Finish::Refused),
        // The database may have failed after the commit.
        status if status.is_server_error() => return (response, Finish::Unknown),
        _ => {}
    }
    let (parts, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let kept = parts.headers.iter().filter(|(name, _)| KEPT_HEADERS.contains(name));
    let headers =
        kept.filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned())));
    let head = belfry_common::client::json(&Head {
        status: parts.status.as_u16(),
        headers: headers.collect(),
    });
    let finish = match body.len() {
        ..MAX_KEPT_BYTES => Finish::Done([&head, &b"\n"[..], &body].concat()),
        _ => Finish::Unknown,
    };
    (Response::from_parts(parts, Body::from(body)), finish)
}

fn response_from(outcome: &[u8]) -> Option<Response> {
    let (head, body) = outcome.split_at(outcome.iter().position(|&byte| byte == b'\n')?);
    let Head { status, headers } = serde_json::from_slice(head).ok()?;
    let with_header = |builder: axum::http::response::Builder, (name, value)| {
        builder.header::<String, String>(name, value)
    };
    let builder = headers.into_iter().fold(Response::builder().status(status), with_header);
    builder.body(Bytes::copy_from_slice(&body[1..]).into()).ok()
}
