//! One call to an executor, with whichever of its group's tokens it has.

use std::time::Duration;

use belfry_common::client::{CallError, Peer};
use belfry_common::wire::Reply;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::{Link, Target};

impl Link {
    /// A call that was refused for its token did nothing, so it is safe to make again.
    pub(super) async fn call<R: DeserializeOwned>(
        &self,
        target: &Target,
        route: &str,
        body: Vec<u8>,
        timeout: Duration,
    ) -> Result<R, CallError> {
        let client = &self.0.client;
        let Some(token) = &target.other_token else {
            return client.post(target.peer(), route, body, timeout).await;
        };
        let answer = client.post(target.peer(), route, body.clone(), timeout).await;
        if refuses_token(&answer) {
            return client.post(Peer { token, ..target.peer() }, route, body, timeout).await;
        }
        serde_json::from_str(answer?.get())
            .map_err(|error| CallError::Unreadable(error.to_string()))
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
