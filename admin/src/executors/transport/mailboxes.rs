//! The calls that wait for outbound executors, and the polls that wait for calls.
//!
//! A call is offered to every poll that does not list it as in hand, so one that was cancelled
//! loses nothing. What this admin cannot hand over itself goes through the [`super::relay`].
//! None of this need survive a crash: the attempt is stored, and is sent again from there.

use std::collections::{HashMap, HashSet};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use belfry_common::client::{CallError, NOT_POLLING, TIMED_OUT};
use belfry_common::native;
use belfry_common::outbound::{Call, MAX_CALLS, POLL_TIME, Poll};
use belfry_common::wire::MAX_REQUEST_BYTES;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::sync::{Notify, oneshot};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::Request;
use crate::base::input::name_key;

/// An executor polls again at once, so this is how long a poll that comes here is awaited.
const NEXT_POLL: Duration = Duration::from_millis(5);
/// The poll that took a call may have been cancelled, with the next one at another admin.
const RECEIPT: Duration = Duration::from_millis(100);
/// As long as a connection to an executor that listens may take.
const PICK_UP: Duration = Duration::from_secs(2);

/// Random, so that only the executor which got a call can answer it.
pub(super) type CallId = i64;
type Outcome = Result<Box<RawValue>, CallError>;

#[derive(Serialize, Deserialize)]
pub(super) struct QueuedCall {
    pub call: Call,
    /// Set for triggers. A restarted executor does not know which calls it has had, and could accept
    /// one that it had refused as `unavailable`.
    pub incarnation: Option<String>,
}

#[derive(Default)]
struct Mailbox {
    calls: Vec<(CallId, Arc<QueuedCall>)>,
    polls: usize,
    arrived: Arc<Notify>,
}

/// A call that this admin has made.
struct OwnCall {
    mailbox: String,
    queued: Arc<QueuedCall>,
    deadline: Instant,
    caller: oneshot::Sender<Outcome>,
    is_offered: bool,
    is_in_hand: bool,
    /// The database may have it.
    is_relayed: bool,
}

/// A call for the database, where the other admins find it.
pub(super) struct Outgoing {
    pub id: CallId,
    pub mailbox: String,
    pub queued: Arc<QueuedCall>,
    pub is_offered: bool,
    pub time_left: Duration,
}

/// What the relay is to write.
#[derive(Default)]
pub(super) struct Changes {
    pub calls: Vec<Outgoing>,
    /// To calls of other admins.
    pub answers: Vec<(CallId, Box<RawValue>)>,
    pub withdrawn: Vec<CallId>,
    pub finished: Vec<CallId>,
}

#[derive(Default)]
struct State {
    mailboxes: HashMap<String, Mailbox>,
    own: HashMap<CallId, OwnCall>,
    /// The mailbox of each call that came from another admin.
    fetched: HashMap<CallId, String>,
    changes: Changes,
}

impl State {
    fn add(&mut self, mailbox: &str, id: CallId, queued: Arc<QueuedCall>) {
        let mailbox = self.mailboxes.entry(mailbox.to_owned()).or_default();
        mailbox.calls.push((id, queued));
        mailbox.arrived.notify_waiters();
    }

    fn change_mailbox(&mut self, name: &str, change: impl FnOnce(&mut Mailbox)) {
        let Some(mailbox) = self.mailboxes.get_mut(name) else { return };
        change(mailbox);
        if mailbox.calls.is_empty() && mailbox.polls == 0 {
            self.mailboxes.remove(name);
        }
    }

    fn stop_offering(&mut self, mailbox: &str, id: CallId) {
        self.change_mailbox(mailbox, |mailbox| mailbox.calls.retain(|call| call.0 != id));
    }

    fn remove(&mut self, id: CallId) -> Option<OwnCall> {
        let own = self.own.remove(&id)?;
        self.stop_offering(&own.mailbox, id);
        self.changes.finished.extend(own.is_relayed.then_some(id));
        Some(own)
    }

    fn finish(&mut self, id: CallId, outcome: Outcome) {
        if let Some(own) = self.remove(id) {
            let _caller_may_have_left = own.caller.send(outcome);
        }
    }

    /// The smallest first, so that no kill or question waits behind triggers.
    fn offer(&mut self, mailbox: &str, poll: &Poll, in_hand: &HashSet<CallId>) -> Vec<Call> {
        let mut calls =
            self.mailboxes.get(mailbox).map(|mailbox| mailbox.calls.clone()).unwrap_or_default();
        calls.retain(|(id, queued)| {
            !in_hand.contains(id)
                && queued.incarnation.as_ref().is_none_or(|own| *own == poll.incarnation)
        });
        calls.sort_by_key(|(_, queued)| queued.call.body.get().len());
        let (mut offered, mut bytes) = (Vec::new(), 0);
        for (id, queued) in calls.into_iter().take(MAX_CALLS) {
            bytes += queued.call.body.get().len();
            if bytes > MAX_REQUEST_BYTES && !offered.is_empty() {
                break;
            }
            self.own.entry(id).and_modify(|own| own.is_offered = true);
            offered.push(queued.call.clone());
        }
        offered
    }
}

pub struct Mailboxes {
    state: Mutex<State>,
    /// False on SQLite, which has no other admin.
    has_relay: bool,
    pub(super) wake_relay: Notify,
    closed: CancellationToken,
}

/// Undoes something when its future is dropped, as when a client hangs up.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

fn mailbox_of(app: &str, address: &str) -> String {
    format!("{} {address}", name_key(app))
}

fn not_polling() -> CallError {
    CallError::NotConnected(NOT_POLLING.into())
}

impl Mailboxes {
    pub fn new(has_relay: bool) -> Self {
        let (state, wake_relay, closed) = Default::default();
        Self { state, has_relay, wake_relay, closed }
    }

    pub(super) async fn call(&self, request: Request<'_>) -> Outcome {
        let Request { target, route, body, timeout, .. } = request;
        let body = serde_json::from_slice(if body.is_empty() { b"null" } else { &body });
        let body = body.map_err(|error| CallError::Shortage(error.to_string()))?;
        let (id, began) = (rand::random_range(1..CallId::MAX), Instant::now());
        let call = Call { id: id.to_string(), route: route.to_owned(), body };
        let queued = Arc::new(QueuedCall {
            call,
            incarnation: target.incarnation.clone().filter(|_| route == native::route::RUN),
        });
        let (mailbox, deadline) = (mailbox_of(&target.app, &target.address), began + timeout);
        let (caller, mut outcome) = oneshot::channel();
        {
            let mut state = self.state.lock();
            state.add(&mailbox, id, queued.clone());
            let (is_offered, is_in_hand, is_relayed) = Default::default();
            state.own.insert(
                id,
                OwnCall { mailbox, queued, deadline, caller, is_offered, is_in_hand, is_relayed },
            );
        }
        let _forget = OnDrop(|| drop(self.state.lock().remove(id)));

        type Step = fn(&Mailboxes, CallId);
        let steps: [(Instant, Step); 4] = [
            (began + NEXT_POLL, |this, id| this.relay_unless(id, |own| own.is_offered)),
            (began + RECEIPT, |this, id| this.relay_unless(id, |own| own.is_in_hand)),
            (began + PICK_UP, Self::withdraw),
            (deadline, |_, _| {}),
        ];
        for (time, step) in steps {
            match timeout_at(time.min(deadline), &mut outcome).await {
                Ok(Ok(outcome)) => return outcome,
                Ok(Err(_)) => break,
                Err(_) => step(self, id),
            }
        }
        Err(CallError::NoReply(TIMED_OUT.into()))
    }

    fn relay_unless(&self, id: CallId, is_needless: impl Fn(&OwnCall) -> bool) {
        let state = &mut *self.state.lock();
        if let Some(own) = state
            .own
            .get_mut(&id)
            .filter(|own| self.has_relay && !own.is_relayed && !is_needless(own))
        {
            own.is_relayed = true;
            let (mailbox, queued, is_offered) =
                (own.mailbox.clone(), own.queued.clone(), own.is_offered);
            let time_left = own.deadline.saturating_duration_since(Instant::now());
            state.changes.calls.push(Outgoing { id, mailbox, queued, is_offered, time_left });
        }
        // Also for an answer that goes to another admin.
        self.wake_relay.notify_one();
    }

    /// A call that no poll has taken certainly started nothing, so its trigger may go elsewhere.
    fn withdraw(&self, id: CallId) {
        let mut state = self.state.lock();
        let Some(own) = state.own.get(&id).filter(|own| !own.is_offered) else { return };
        let (mailbox, is_relayed) = (own.mailbox.clone(), own.is_relayed);
        if !is_relayed {
            state.finish(id, Err(not_polling()));
        } else if state.changes.calls.extract_if(.., |call| call.id == id).count() > 0 {
            state.finish(id, Err(CallError::Shortage("the database is slow".into())));
        } else {
            state.stop_offering(&mailbox, id);
            state.changes.withdrawn.push(id);
            self.wake_relay.notify_one();
        }
    }

    /// Waits for calls. `None` once this admin is stopping.
    pub async fn poll(&self, poll: &Poll) -> Option<Vec<Call>> {
        let wait = poll.wait_seconds.map_or(POLL_TIME, Duration::from_secs).min(POLL_TIME);
        let (name, deadline) = (mailbox_of(&poll.app, &poll.address), Instant::now() + wait);
        let in_hand: HashSet<CallId> = poll.in_hand.iter().flat_map(|id| id.parse()).collect();
        let arrived = {
            let mut state = self.state.lock();
            if state.mailboxes.is_empty() {
                self.wake_relay.notify_one();
            }
            for &id in &in_hand {
                state.own.entry(id).and_modify(|own| own.is_in_hand = true);
            }
            let mailbox = state.mailboxes.entry(name.clone()).or_default();
            mailbox.polls += 1;
            mailbox.arrived.clone()
        };
        let _leave =
            OnDrop(|| self.state.lock().change_mailbox(&name, |mailbox| mailbox.polls -= 1));
        let calls = async {
            loop {
                let arrival = pin!(arrived.notified());
                let calls = self.state.lock().offer(&name, poll, &in_hand);
                if !calls.is_empty() || timeout_at(deadline, arrival).await.is_err() {
                    return calls;
                }
            }
        };
        self.closed.run_until_cancelled(calls).await
    }

    pub fn answer(&self, id: &str, reply: Box<RawValue>) {
        let (Ok(id), mut state) = (id.parse(), self.state.lock()) else { return };
        if state.own.contains_key(&id) {
            return state.finish(id, Ok(reply));
        }
        if let Some(mailbox) = state.fetched.get(&id).cloned() {
            state.stop_offering(&mailbox, id);
        }
        if self.has_relay && state.changes.answers.len() < MAX_CALLS {
            state.changes.answers.push((id, reply));
            self.wake_relay.notify_one();
        }
    }

    /// Ends the polls, which would hold up a shutdown.
    pub fn close(&self) {
        self.closed.cancel();
    }

    /// `None` if this admin neither holds a poll nor awaits an answer, and has nothing to write.
    pub(super) fn take_changes(&self) -> Option<Changes> {
        let mut state = self.state.lock();
        let changes = std::mem::take(&mut state.changes);
        let is_idle = state.mailboxes.is_empty() && state.own.is_empty();
        (!is_idle || !changes.answers.is_empty() || !changes.finished.is_empty()).then_some(changes)
    }

    pub(super) fn is_own(&self, id: CallId) -> bool {
        self.state.lock().own.contains_key(&id)
    }

    /// A poll is waiting here for a call of another admin.
    pub(super) fn wants(&self, id: CallId, mailbox: &str) -> bool {
        let state = self.state.lock();
        state.mailboxes.get(mailbox).is_some_and(|mailbox| mailbox.polls > 0)
            && !state.own.contains_key(&id)
            && !state.fetched.contains_key(&id)
    }

    pub(super) fn add_fetched(&self, id: CallId, mailbox: String, queued: QueuedCall) {
        let mut state = self.state.lock();
        state.add(&mailbox, id, Arc::new(queued));
        state.fetched.insert(id, mailbox);
    }

    /// Forgets the calls of other admins that are no longer waiting for their answers.
    pub(super) fn keep_fetched(&self, waiting: &HashSet<CallId>) {
        let mut state = self.state.lock();
        for (id, mailbox) in Vec::from_iter(state.fetched.extract_if(|id, _| !waiting.contains(id)))
        {
            state.stop_offering(&mailbox, id);
        }
    }

    pub(super) fn finish(&self, id: CallId, outcome: Outcome) {
        self.state.lock().finish(id, outcome);
    }

    pub(super) fn note_withdrawn(&self, id: CallId) {
        self.finish(id, Err(not_polling()));
    }
}
