//! All calls to the admins.

mod membership;
mod outbound;
mod progress;
mod results;
mod tails;
mod upload;

use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use belfry_common::client::{CallError, Client, Peer};
use belfry_common::native::Welcome;
use belfry_common::wire::Reply;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

pub use self::membership::Membership;
pub use self::outbound::Poller;
pub use self::progress::post_progress;
pub use self::results::deliver_results;
pub use self::tails::post_tails;
pub use self::upload::Uploader;
use crate::Error;
use crate::builder::Settings;

const CALL_TIMEOUT: Duration = Duration::from_secs(5);
/// During a shutdown, how long one admin has before all the others are called too.
const HEAD_START: Duration = Duration::from_millis(500);

/// No admin answered with code 200.
#[derive(Debug, Default, thiserror::Error)]
#[error("{causes}")]
pub struct Failure {
    causes: String,
    /// One of them understood the call and said no.
    refused: bool,
    /// One of them is up, and has no such route.
    unknown_route: bool,
    /// One of them, or its proxy, takes no request of that size.
    too_large: bool,
}

impl Failure {
    /// The call could not even be made.
    fn local(cause: impl ToString) -> Self {
        Self { causes: cause.to_string(), ..Self::default() }
    }

    fn of_all(mut failures: Vec<Self>) -> Self {
        failures.sort_unstable_by(|a, b| a.causes.cmp(&b.causes));
        Self {
            causes: Vec::from_iter(failures.iter().map(|one| one.causes.as_str())).join("; "),
            refused: failures.iter().any(|one| one.refused),
            unknown_route: failures.iter().any(|one| one.unknown_route),
            too_large: failures.iter().any(|one| one.too_large),
        }
    }
}

pub struct Admins {
    client: Client,
    addresses: Vec<String>,
    app: String,
    token: String,
    /// The one that answered last, so that a dead one costs a single timeout.
    preferred: AtomicUsize,
    /// Cancelled when the shutdown begins.
    leaving: CancellationToken,
    /// The answer to the last heartbeat.
    welcome: watch::Sender<Welcome>,
}

impl Admins {
    pub fn new(settings: &Settings, leaving: CancellationToken) -> Result<Self, Error> {
        let client = if settings.outbound { Client::through_proxies } else { Client::new };
        Ok(Self {
            welcome: watch::Sender::default(),
            client: client(&settings.authorities).map_err(Error::io("set up an HTTP client"))?,
            addresses: settings.admins.clone(),
            app: settings.app.clone(),
            token: settings.token.clone(),
            preferred: AtomicUsize::new(0),
            leaving,
        })
    }

    async fn call_one<T: DeserializeOwned>(
        &self,
        number: usize,
        route: &str,
        body: &[u8],
        timeout: Duration,
    ) -> Result<Option<T>, Failure> {
        let address = &self.addresses[number];
        let peer = Peer { address, app: &self.app, token: &self.token };
        match self.client.post::<Reply<T>>(peer, route, body.to_vec(), timeout).await {
            Ok(reply) => reply.into_result().map_err(|message| Failure {
                refused: true,
                ..Failure::local(format!("{address} refused: {message}"))
            }),
            Err(error) => Err(Failure {
                unknown_route: matches!(error, CallError::Status(300..500)),
                too_large: error == CallError::Status(413),
                ..Failure::local(format!("{address}: {error}"))
            }),
        }
    }

    async fn call(&self, route: &str, body: &[u8]) -> Result<(), Failure> {
        self.ask::<IgnoredAny>(route, body, CALL_TIMEOUT).await.map(drop)
    }

    /// Tries each admin once, until one answers with code 200.
    ///
    /// A shutdown has no time for one timeout after another. Then the others are called beside
    /// one that is slow, which is safe because every call may be repeated.
    async fn ask<T: DeserializeOwned>(
        &self,
        route: &str,
        body: &[u8],
        timeout: Duration,
    ) -> Result<Option<T>, Failure> {
        let post = |number| {
            self.call_one(number, route, body, timeout).map(move |answer| (number, answer))
        };
        let mut hurry = pin!(self.leaving.cancelled().then(|()| sleep(HEAD_START)).fuse());
        let first = self.preferred.load(Ordering::Relaxed);
        let mut untried = (first..self.addresses.len()).chain(0..first);
        let mut calls = FuturesUnordered::new();
        let mut failures = Vec::new();
        loop {
            if calls.is_empty()
                && let Some(number) = untried.next()
            {
                calls.push(post(number));
            }
            let answer = tokio::select! {
                answer = calls.next() => answer,
                () = &mut hurry => {
                    untried.by_ref().for_each(|number| calls.push(post(number)));
                    continue;
                }
            };
            match answer {
                Some((number, Ok(payload))) => {
                    self.preferred.store(number, Ordering::Relaxed);
                    return Ok(payload);
                }
                Some((_, Err(failure))) => failures.push(failure),
                None => return Err(Failure::of_all(failures)),
            }
        }
    }
}

/// Keeps a lasting failure from filling the executor's own log.
#[derive(Default)]
struct Complaint(Option<String>);

impl Complaint {
    fn is_new(&mut self, failure: &Failure) -> bool {
        self.0.replace(failure.causes.clone()).as_ref() != Some(&failure.causes)
    }

    /// Returns whether there was one.
    fn withdraw(&mut self) -> bool {
        self.0.take().is_some()
    }
}
