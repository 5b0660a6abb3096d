//! Fetches the admins' calls, for an executor that they cannot connect to.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::Request;
use belfry_common::client::json;
use belfry_common::outbound::{Answer, Call, MAX_CALLS, POLL_TIME, Poll, route};
use belfry_common::wire::{self, Reply};
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::de::IgnoredAny;
use serde_json::value::{RawValue, to_raw_value};
use tokio::time::{Instant, sleep};
use tokio_util::task::TaskTracker;
use tower_service::Service;

use super::{Admins, CALL_TIMEOUT, Complaint};

/// Behind a load balancer the next try may well reach another admin, so the first is soon.
const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A poll whose connection has died in silence is noticed only when its time is up. So polls are
/// short while there is work or trouble, and grow while there is none.
const SHORTEST_POLL: Duration = Duration::from_secs(2);
const REMEMBERED_CALLS: usize = 10_000;

/// A call may come several times, and through several admins. It is carried out once, because a
/// trigger that was first refused as `unavailable` must not then be accepted.
#[derive(Default)]
struct Received {
    latest: VecDeque<String>,
    known: HashSet<String>,
    unanswered: HashSet<String>,
}

impl Received {
    fn is_new(&mut self, id: &str) -> bool {
        if !self.known.insert(id.to_owned()) {
            return false;
        }
        self.unanswered.insert(id.to_owned());
        self.latest.push_back(id.to_owned());
        if self.latest.len() > REMEMBERED_CALLS
            && let Some(oldest) = self.latest.pop_front()
        {
            self.known.remove(&oldest);
        }
        true
    }
}

pub struct Poller {
    admins: Arc<Admins>,
    /// Those that an executor which listens would serve.
    routes: Router,
    poll: Poll,
    received: Mutex<Received>,
    pub answering: TaskTracker,
}

impl Poller {
    pub fn new(admins: Arc<Admins>, routes: Router, address: &str, incarnation: &str) -> Arc<Self> {
        let poll = Poll {
            app: admins.app.clone(),
            address: address.into(),
            incarnation: incarnation.into(),
            in_hand: Vec::new(),
            wait_seconds: None,
        };
        let (received, answering) = Default::default();
        Arc::new(Self { admins, routes, poll, received, answering })
    }

    /// Keeps a poll open at each admin, so that one which hangs holds up no other's calls.
    pub async fn run(self: Arc<Self>) {
        join_all((0..self.admins.addresses.len()).map(|admin| self.keep_polling(admin))).await;
    }

    async fn keep_polling(self: &Arc<Self>, admin: usize) {
        let (mut pause, mut complaint) = (FIRST_PAUSE, Complaint::default());
        let (mut last_ids, mut wait) = (Vec::new(), SHORTEST_POLL);
        loop {
            last_ids.extend(self.received.lock().unanswered.iter().cloned());
            last_ids.sort_unstable();
            last_ids.dedup();
            last_ids.truncate(MAX_CALLS);
            let in_hand = std::mem::take(&mut last_ids);
            let poll =
                json(&Poll { in_hand, wait_seconds: Some(wait.as_secs()), ..self.poll.clone() });
            let began = Instant::now();
            let reply = self
                .admins
                .call_one::<Vec<Call>>(admin, route::POLL, &poll, wait + CALL_TIMEOUT)
                .await;
            let is_quiet =
                reply.as_ref().is_ok_and(|calls| calls.as_ref().is_none_or(Vec::is_empty));
            wait = if is_quiet { POLL_TIME.min(wait * 2) } else { SHORTEST_POLL };
            match reply {
                Ok(calls) => {
                    for call in calls.unwrap_or_default() {
                        last_ids.push(call.id.clone());
                        if self.received.lock().is_new(&call.id) {
                            self.answering.spawn(self.clone().answer(admin, call));
                        }
                    }
                    complaint.withdraw();
                    pause = FIRST_PAUSE;
                }
                // A gateway has cut it for taking long, or its admin has just died.
                Err(_) if began.elapsed() > 2 * LONGEST_PAUSE && pause == FIRST_PAUSE => {}
                Err(failure) => {
                    if pause == LONGEST_PAUSE && complaint.is_new(&failure) {
                        tracing::warn!("cannot fetch work, and will keep trying: {failure}");
                    }
                    sleep(pause.mul_f64(rand::random_range(0.5..1.0))).await;
                    pause = LONGEST_PAUSE.min(pause * 2);
                }
            }
        }
    }

    async fn answer(self: Arc<Self>, admin: usize, call: Call) {
        let id = call.id.clone();
        let reply = (self.carry_out(call).await)
            .or_else(|cause| to_raw_value(&Reply::<()>::failure(cause.to_string())));
        if let Ok(reply) = reply {
            let answer = json(&Answer { id: id.clone(), reply });
            // Any admin passes it on. If none does, the caller takes it as it would a broken connection.
            if self
                .admins
                .call_one::<IgnoredAny>(admin, route::ANSWER, &answer, CALL_TIMEOUT)
                .await
                .is_err()
            {
                let _in_doubt = self.admins.call(route::ANSWER, &answer).await;
            }
        }
        self.received.lock().unanswered.remove(&id);
    }

    async fn carry_out(&self, call: Call) -> Result<Box<RawValue>, crate::HandlerError> {
        let request = Request::post(call.route).header(wire::TOKEN_HEADER, &self.admins.token);
        let request = request.body(Body::from(String::from(Box::<str>::from(call.body))))?;
        let Ok(response) = self.routes.clone().call(request).await;
        Ok(serde_json::from_slice(&to_bytes(response.into_body(), usize::MAX).await?)?)
    }
}
