//! How a message gets to an executor. What is sent, and when, is for [`crate::runs::dispatch`].

mod mailboxes;
pub mod relay;
mod target;

use std::sync::Arc;
use std::time::Duration;

use belfry_common::client::{CallError, Client, Peer};
use belfry_common::outbound::is_outbound;
use belfry_common::tls::Authorities;
use futures_util::future::BoxFuture;
use serde_json::value::RawValue;

pub use self::mailboxes::Mailboxes;
pub use self::target::Target;

pub struct Request<'a> {
    pub target: &'a Target,
    /// One of the target's.
    pub token: &'a str,
    /// One of the protocol's.
    pub route: &'a str,
    /// JSON.
    pub body: Vec<u8>,
    pub timeout: Duration,
}

pub trait Transport: Send + Sync {
    /// Sends it once, and gives the JSON of the reply. An error must tell truly whether the
    /// executor may have seen the request, as that decides whether a trigger is sent again.
    fn call<'a>(&'a self, request: Request<'a>) -> BoxFuture<'a, Result<Box<RawValue>, CallError>>;
}

/// Posts to an executor that listens, and leaves the call in its mailbox for one that is outbound.
pub struct Http {
    client: Client,
    mailboxes: Arc<Mailboxes>,
}

impl Http {
    pub fn new(authorities: &Authorities, mailboxes: Arc<Mailboxes>) -> std::io::Result<Self> {
        Ok(Self { client: Client::new(authorities)?, mailboxes })
    }
}

impl Transport for Http {
    fn call<'a>(&'a self, request: Request<'a>) -> BoxFuture<'a, Result<Box<RawValue>, CallError>> {
        if is_outbound(&request.target.address) {
            return Box::pin(self.mailboxes.call(request));
        }
        let Request { target, token, route, body, timeout } = request;
        let peer = Peer { address: &target.address, app: &target.app, token };
        Box::pin(self.client.post(peer, route, body, timeout))
    }
}
