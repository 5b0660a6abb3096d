//! One call to an executor, with whichever of its group's tokens it has.

use std::time::Duration;

use belfry_common::client::NOT_POLLING;
use belfry_common::client::{CallError, REFUSED, TIMED_OUT};
use belfry_common::wire::Reply;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::{Dispatcher, Target};
use crate::base::input;
use crate::executors::transport::Request;
use crate::texts::{self, Text, ToText};

impl Dispatcher {
    pub(super) async fn call<R: DeserializeOwned>(
        &self,
        target: &Target,
        route: &str,
        body: Vec<u8>,
        timeout: Duration,
    ) -> Result<R, CallError> {
        let reply = self.call_raw(target, route, body, timeout).await?;
        serde_json::from_str(reply.get()).map_err(|error| CallError::Unreadable(error.to_string()))
    }

    /// A call that was refused for its token did nothing, so it is safe to make again.
    pub(super) async fn call_raw(
        &self,
        target: &Target,
        route: &str,
        body: Vec<u8>,
        timeout: Duration,
    ) -> Result<Box<RawValue>, CallError> {
        let call =
            |token, body| self.0.transport.call(Request { target, token, route, body, timeout });
        let Some(other_token) = &target.other_token else { return call(&target.token, body).await };
        let answer = call(&target.token, body.clone()).await;
        if refuses_token(&answer) { call(other_token, body).await } else { answer }
    }
}

/// The protocol has no code for it, but every executor's refusal has the word.
fn refuses_token(answer: &Result<Box<RawValue>, CallError>) -> bool {
    match answer {
        Ok(text) => <Reply>::deserialize(&**text).is_ok_and(|reply| {
            reply.into_result().is_err_and(|said| said.to_lowercase().contains("token"))
        }),
        Err(error) => matches!(error, CallError::Status(401 | 403)),
    }
}

impl ToText for CallError {
    fn to_text(&self) -> Text {
        let detail = |cause: &str| match cause {
            TIMED_OUT => texts::call_timed_out(),
            REFUSED => texts::connection_refused(),
            NOT_POLLING => texts::not_polling(),
            _ => said(cause),
        };
        match self {
            Self::NotConnected(cause) => texts::not_connected(detail(cause)),
            Self::Shortage(cause) => texts::call_put_off(detail(cause)),
            Self::NoReply(cause) => texts::no_reply(detail(cause)),
            Self::Status(status) => texts::http_status(status),
            Self::Unreadable(cause) => texts::reply_unreadable(detail(cause)),
        }
    }
}

/// Its host has answered that nothing listens at the address.
pub fn is_refused_connection(cause: &Text) -> bool {
    *cause == CallError::NotConnected(REFUSED.into()).to_text()
}

/// An executor's own words, fit to be stored.
pub fn said(message: &str) -> Text {
    Text::plain(input::message(message))
}
