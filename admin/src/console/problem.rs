//! What went wrong with a request, and the page that says so.

use axum::body::to_bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use belfry_web::Frame;
use belfry_web::views::ProblemPage;

use super::sent_form::SentForm;
use super::visit::show_as;
use crate::base::Invalid;
use crate::error::Error;
use crate::texts::{self, Text, ToText};

const MAX_CAUSE_BYTES: usize = 64 << 10;

pub type Reply = Result<Response, Problem>;

/// Answers in plain text, like axum's own refusals. [`as_page`] turns both into a page.
#[derive(Debug)]
pub struct Problem {
    status: StatusCode,
    cause: Option<Text>,
}

impl Problem {
    pub const NO_SUCH_PAGE: Self = Self { status: StatusCode::NOT_FOUND, cause: None };
    pub const FORGED: Self = Self { status: StatusCode::FORBIDDEN, cause: None };

    pub fn new(status: StatusCode, cause: Text) -> Self {
        Self { status, cause: Some(cause) }
    }
}

pub fn status_of(error: &Error) -> StatusCode {
    StatusCode::from_u16(error.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

/// What a visitor may be told, who may be anyone.
pub fn shown(error: &Error) -> Text {
    match error {
        Error::Conflict(_) => error.cause(),
        Error::Store(_) => {
            tracing::error!("a console request failed: {error}");
            error.cause()
        }
        _ => error.to_text(),
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::new(status_of(&error), shown(&error))
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        Error::from(invalid).into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let english = self.cause.as_ref().map(Text::english).unwrap_or_default();
        (self.status, self.cause.map(axum::Extension), english).into_response()
    }
}

/// Leaves a response alone unless it is an error that is not yet a page.
pub async fn as_page(f: &Frame, response: Response) -> Response {
    let status = response.status();
    let media_type = response.headers().get(header::CONTENT_TYPE);
    let is_page = media_type.is_some_and(|value| value.as_bytes().starts_with(b"text/html"));
    if status.as_u16() < 400 || is_page || f.is_poll {
        return response;
    }
    let allowed =
        response.headers().get(header::ALLOW).map(|allow| [(header::ALLOW, allow.clone())]);
    let typed =
        response.extensions().get::<SentForm>().map(|form| form.typed(f)).unwrap_or_default();
    let own = response.extensions().get::<Text>().map(|cause| cause.render(f.t.locale));
    let body = to_bytes(response.into_body(), MAX_CAUSE_BYTES).await.unwrap_or_default();
    let cause = match own {
        Some(own) => own,
        // axum's English words for an address that names nothing, such as `/runs/x`.
        None if status == StatusCode::BAD_REQUEST => {
            texts::address_not_understood().render(f.t.locale)
        }
        None => String::from_utf8_lossy(&body).into_owned(),
    };
    let (title, advice) = match status {
        StatusCode::NOT_FOUND => (f.t.not_found(), f.t.not_found_advice()),
        StatusCode::FORBIDDEN if cause.is_empty() => (f.t.forged(), f.t.forged_advice()),
        StatusCode::FORBIDDEN => (f.t.forbidden(), f.t.forbidden_advice()),
        _ if status.is_client_error() => (f.t.not_done(), f.t.not_done_advice()),
        _ => (f.t.broken(), f.t.broken_advice()),
    };
    let page =
        show_as(status, ProblemPage { f, status: status.as_u16(), title, cause, advice, typed });
    (allowed, page).into_response()
}
