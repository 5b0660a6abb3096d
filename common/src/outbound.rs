//! How an executor that opens no port is called: it fetches the calls, and posts its answers.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// What such an executor's address starts with. The rest is only a name.
pub const SCHEME: &str = "outbound://";
/// How long an admin holds a poll for which it has no call. Well below what gateways allow.
pub const POLL_TIME: Duration = Duration::from_secs(15);
/// The most ids in a poll, and the most calls in its reply.
pub const MAX_CALLS: usize = 1_000;

pub mod route {
    /// On the admin: a [`Poll`](super::Poll), answered with a list of [`Call`](super::Call).
    pub const POLL: &str = "/api/belfry/poll";
    /// On the admin: an [`Answer`](super::Answer).
    pub const ANSWER: &str = "/api/belfry/answer";
}

pub fn is_outbound(address: &str) -> bool {
    address.starts_with(SCHEME)
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Poll {
    pub app: String,
    pub address: String,
    pub incarnation: String,
    /// The calls that the executor has, and that need not be handed out again.
    #[serde(default)]
    pub in_hand: Vec<String>,
    /// Less than [`POLL_TIME`], for a gateway that allows less.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait_seconds: Option<u64>,
}

/// What an admin would post to an executor that listens. It has no `Debug`, as a trigger may hold
/// secrets.
#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub route: String,
    pub body: Box<RawValue>,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub id: String,
    /// The body of the reply that an executor which listens would give.
    pub reply: Box<RawValue>,
}
