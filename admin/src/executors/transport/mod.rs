//! How a message gets to an executor. What is sent, and when, is for [`crate::runs::dispatch`].

mod target;

use std::time::Duration;

use belfry_common::client::{CallError, Client, Peer};
use belfry_common::tls::Authorities;
use futures_util::future::BoxFuture;
use serde_json::value::RawValue;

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

/// For executors that listen on an address.
pub struct Http(Client);

impl Http {
    pub fn new(authorities: &Authorities) -> std::io::Result<Self> {
        Client::new(authorities).map(Self)
    }
}

impl Transport for Http {
    fn call<'a>(&'a self, request: Request<'a>) -> BoxFuture<'a, Result<Box<RawValue>, CallError>> {
        let Request { target, token, route, body, timeout } = request;
        Box::pin(self.0.post(
            Peer { address: &target.address, app: &target.app, token },
            route,
            body,
            timeout,
        ))
    }
}
