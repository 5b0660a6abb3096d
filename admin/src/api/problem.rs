//! Errors in the form of RFC 9457.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::Invalid;
use crate::error::Error;
use crate::texts::Text;

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// In English. Programs should go by `code`.
    detail: String,
    /// What is wrong, such as `no_such_job`. For a document, it is that of the first fault.
    code: &'static str,
    /// The field at fault, as a path such as `schedule.zone`.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// Each fault of a document.
    #[serde(skip_serializing_if = "Option::is_none")]
    errors: Option<Box<[FieldProblem]>>,
}

/// A value that cannot be accepted: which one, and why.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Invalid)]
pub struct FieldProblem {
    /// A path such as `schedule.zone`.
    pub field: String,
    pub cause: String,
    #[serde(default)]
    pub code: String,
}

impl From<Invalid> for FieldProblem {
    fn from(Invalid { field, cause }: Invalid) -> Self {
        Self { field, cause: cause.english(), code: code(&cause).to_owned() }
    }
}

fn code(cause: &Text) -> &'static str {
    cause.main_code().unwrap_or("invalid")
}

impl Problem {
    pub fn new(status: StatusCode, cause: Text) -> Self {
        Self {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: cause.english(),
            code: code(&cause),
            field: None,
            errors: None,
        }
    }
}

fn status(code: u16) -> StatusCode {
    StatusCode::from_u16(code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let mut problem = Self::new(status(error.http_status()), error.cause());
        problem.detail = error.to_string();
        problem.field = error.field().map(str::to_owned);
        match error {
            Error::Store(error) => tracing::error!(%error, "an API request failed"),
            Error::Several(all) => problem.errors = Some(all.into_iter().map(Into::into).collect()),
            _ => {}
        }
        problem
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        Error::from(invalid).into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let content_type = [(header::CONTENT_TYPE, "application/problem+json")];
        let mut response = (status(self.status), content_type, Json(self)).into_response();
        if response.status() == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
