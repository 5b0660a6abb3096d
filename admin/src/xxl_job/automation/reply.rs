//! XXL-JOB's envelopes. A refusal is HTTP 200 too, as its clients read only the body.

use axum::Json;
use axum::response::{IntoResponse, Response};
use belfry_common::wire::{FAILURE, SUCCESS};
use serde_json::{Value, json};

use super::Call;
use super::params::Params;
use crate::base::window::{Numbered, Window};
use crate::error::Error;

/// Holds the status that our own API would give, since every refusal has the same `code`.
const STATUS_HEADER: &str = "belfry-status";

/// The versions of XXL-JOB that a client was written for, as its login tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// Up to 3.1.
    Classic,
    /// From 3.2, which still has the classic replies.
    New,
}

pub enum Answer {
    Payload(Value),
    /// The whole body.
    Bare(Value),
}

impl Answer {
    pub const DONE: Self = Self::Payload(Value::Null);

    /// `data` is an array in one shape and an object in the other, so no reply suits both.
    pub fn page<T>(
        call: &Call,
        window: Window,
        page: Numbered<T>,
        row: impl Fn(&T, Family) -> Value,
    ) -> Self {
        let has_any = |names: [&str; 2]| names.iter().any(|name| call.params.get(name).is_some());
        let is_new = has_any(["offset", "pagesize"])
            || (call.family == Family::New && !has_any(["start", "length"]));
        let rows: Value = page.items.iter().map(|item| row(item, call.family)).collect();
        let (Window { offset, length }, total) = (window, page.total);
        Self::Bare(if is_new {
            let data = json!({"data": rows, "total": total, "offset": offset, "pagesize": length});
            json!({"code": SUCCESS, "msg": "Success", "success": true, "data": data})
        } else {
            json!({"recordsTotal": total, "recordsFiltered": total, "data": rows})
        })
    }
}

impl Family {
    pub fn success(self, answer: Answer) -> Response {
        let body = match answer {
            Answer::Payload(payload) => {
                self.envelope(SUCCESS, (self == Self::New).then_some("Success"), payload)
            }
            Answer::Bare(body) => body,
        };
        respond(200, body)
    }

    /// Names the field at fault as the client does in `params`.
    pub fn refusal(self, error: &Error, params: &Params) -> Response {
        let message = match error {
            Error::Invalid(invalid) | Error::Conflict(invalid) => {
                format!("{}: {}", params.spelling(&invalid.field), invalid.cause.english())
            }
            Error::Store(_) => {
                tracing::error!("{error}");
                "the database failed; the admin's log has the cause".to_owned()
            }
            other => other.to_string(),
        };
        respond(error.http_status(), self.envelope(FAILURE, Some(&message), Value::Null))
    }

    fn envelope(self, code: i32, message: Option<&str>, payload: Value) -> Value {
        let mut body = json!({"code": code, "msg": message, "content": payload});
        if self == Self::New {
            (body["data"], body["success"]) = (payload, (code == SUCCESS).into());
        }
        body
    }
}

fn respond(status: u16, body: Value) -> Response {
    // A cache must not answer a GET that triggers a job.
    let headers = [("cache-control", "no-store"), ("x-content-type-options", "nosniff")];
    (headers, [(STATUS_HEADER, status.to_string())], Json(body)).into_response()
}
