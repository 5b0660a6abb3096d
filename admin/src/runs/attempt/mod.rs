//! One delivery of one shard of a run to one executor.

mod events;
mod quirks;

use belfry_common::native::Progress;
use serde::{Deserialize, Serialize};

pub use self::events::{Event, Notice, Report};
pub use self::quirks::StockResultQuirk;
use super::run::State;
use crate::base::time::SECOND;
use crate::base::{AttemptId, Millis, RunId, is_default};
use crate::executors::routing::Placement;
use crate::texts::{self, Text};

/// A sender has this long to report, after which the delivery counts as in doubt.
pub const SENDING_LEASE: Millis = 8 * SECOND;
/// The wake time of an attempt that something else will wake, such as a slot that comes free.
pub const PARKED: Millis = Millis::MAX / 2;
/// The wake times of an attempt that a hold has parked. They differ so that each kind of run can be
/// found without the others, which may be many: one that has begun, a due time, and any other.
pub const HELD_MIDWAY: Millis = PARKED + 1;
pub const HELD_DUE_TIME: Millis = PARKED + 2;
pub const HELD: Millis = PARKED + 3;
/// A kill has arrived or been given up by then.
const KILL_UNDER_WAY: Millis = 17 * SECOND;
/// Soon after a stock executor accepts, we infer whether it has started.
pub const INFER_AFTER: Millis = SECOND;

/// How an executor of one kind is watched while it holds an attempt. Unanswered probes are
/// counted rather than timed, so silence counts only while an admin could have heard.
#[derive(Debug, Clone, Copy)]
pub struct Watch {
    pub interval: Millis,
    pub strikes_to_lose: u32,
}

const NATIVE_WATCH: Watch = Watch { interval: 5 * SECOND, strikes_to_lose: 5 };
/// Well past the 30 s after which a stock executor sends a result again.
const STOCK_WATCH: Watch = Watch { interval: 15 * SECOND, strikes_to_lose: 7 };

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    /// 0 until it is stored.
    #[serde(skip)]
    pub id: AttemptId,
    /// 1 for a shard's first try.
    pub number: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub shard: u32,
    /// What it works on, if its job has `for_each`.
    #[serde(skip_serializing_if = "is_default")]
    pub item: Option<String>,
    /// Its item's outcome is final and counted, so no transaction loads it again.
    #[serde(skip)]
    pub is_settled: bool,
    pub state: State,
    /// The result, or what it is waiting for.
    #[serde(skip_serializing_if = "is_default")]
    pub message: Text,
    /// Stored before the trigger leaves.
    #[serde(skip_serializing_if = "is_default")]
    pub delivery: Option<Delivery>,
    #[serde(skip_serializing_if = "is_default")]
    pub started_at: Option<Millis>,
    #[serde(skip_serializing_if = "is_default")]
    pub finished_at: Option<Millis>,
    #[serde(skip_serializing_if = "is_default")]
    pub progress: Option<Progress>,
    /// When it was declared lost. Kept after a late result has corrected that.
    #[serde(skip_serializing_if = "is_default")]
    pub lost_at: Option<Millis>,
    /// It is lost but may be running still, as its executor fell silent or can be outlived.
    #[serde(skip_serializing_if = "is_default")]
    pub may_still_run: bool,
    /// A person has said that it is over, so it holds no slot in a pool.
    #[serde(skip_serializing_if = "is_default")]
    pub slots_freed: bool,
    /// It reads `killed` only because it was seen never to have started, so a result corrects it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_kill_inferred: bool,
    /// Its executor would not take it, so it never started.
    #[serde(skip_serializing_if = "is_default")]
    pub refused: bool,
    /// It ended because no executor could be given it, and not for the job's other runs.
    #[serde(skip_serializing_if = "is_default")]
    pub found_no_executor: bool,
    /// The executor that this transaction has just learned did not take its trigger.
    #[serde(skip)]
    pub bounced_from: Option<String>,
    /// A retry that was called off before it was sent. It has no say in the run's outcome.
    #[serde(skip_serializing_if = "is_default")]
    pub cancelled: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub stop: Option<Stop>,
    /// Dropped when the attempt ends.
    #[serde(skip_serializing_if = "is_default")]
    pub pending: Pending,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    pub executor: String,
    /// The wire's `logDateTime`. It differs between deliveries of one attempt.
    pub sent_at: Millis,
    /// How long after that the trigger left: it waits for the commit, and then in its queue.
    #[serde(skip_serializing_if = "is_default")]
    pub left_after: Millis,
    /// The native executor's journal; `None` for a stock executor.
    #[serde(skip_serializing_if = "is_default")]
    pub journal: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub shared_token: bool,
    /// As the executor's, which may leave its group while it still holds the attempt.
    #[serde(skip_serializing_if = "is_default")]
    pub token_number: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub placement: Placement,
    /// Another shard of its run was on that executor, so it must queue behind that.
    #[serde(skip_serializing_if = "is_default")]
    pub shares_executor: bool,
    /// It carried the job's variables, and the secrets for the executor to mask.
    #[serde(skip_serializing_if = "is_default")]
    pub has_env: bool,
    /// The executor is native, but its logs must be fetched as a stock one's are.
    #[serde(skip_serializing_if = "is_default")]
    pub sends_no_log: bool,
    /// It is a script or a command, or has gone to a bridge, and so can go on after its executor
    /// has crashed. Noted only for a job with pools.
    #[serde(skip_serializing_if = "is_default")]
    pub outlives_executor: bool,
    /// It was sent more than once, so one copy's failure says nothing about the others.
    #[serde(skip_serializing_if = "is_default")]
    pub repeated: bool,
}

impl Delivery {
    pub fn left_at(&self) -> Millis {
        self.sent_at + self.left_after
    }

    pub fn is_native(&self) -> bool {
        self.journal.is_some()
    }

    pub fn sends_its_log(&self) -> bool {
        self.is_native() && !self.sends_no_log
    }

    pub fn watch(&self) -> Watch {
        if self.is_native() { NATIVE_WATCH } else { STOCK_WATCH }
    }
}

/// Marks an attempt as the victim of a kill or a cover, before that is sent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stop {
    pub reason: Text,
    /// The executor has been told, by a kill or by the covering trigger.
    pub delivered: bool,
    /// When a stock executor was last sent the kill.
    #[serde(skip_serializing_if = "is_default")]
    pub sent_at: Option<Millis>,
    /// An earlier kill or cover may have arrived, whatever becomes of the latest.
    #[serde(skip_serializing_if = "is_default")]
    pub may_have_arrived: bool,
    /// How often the executor has answered the kill with a no.
    #[serde(skip_serializing_if = "is_default")]
    pub refusals: u32,
    /// The run whose trigger does it. If that does not arrive, the mark is taken off.
    #[serde(skip_serializing_if = "is_default")]
    pub covered_by: Option<RunId>,
    /// Nobody wants it stopped, but a stock executor's kill of another run would hit it too.
    #[serde(skip_serializing_if = "is_default")]
    pub is_for_another: bool,
}

impl Stop {
    /// False while it is certain that a stock executor has not been told.
    pub fn may_have_hit(&self) -> bool {
        self.delivered || self.may_have_arrived || self.sent_at.is_some()
    }

    pub fn note_sending(&mut self, now: Millis) {
        (self.may_have_arrived, self.sent_at) = (self.may_have_hit(), Some(now));
    }
}

/// What the admins keep in mind about an attempt that has not ended.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pending {
    /// When an admin must look at it next.
    pub wake_at: Millis,
    /// It is held by the job's `max_concurrent`.
    #[serde(skip_serializing_if = "is_default")]
    pub gated: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub slots: Slots,
    /// Its item is among the `concurrency` that are under way.
    #[serde(skip_serializing_if = "is_default")]
    pub has_turn: bool,
    /// Its executors are busy with other items of the run, so it is tried whenever one may have ended.
    #[serde(skip_serializing_if = "is_default")]
    pub awaits_other_item: bool,
    /// What the last executor that could not take it said.
    #[serde(skip_serializing_if = "is_default")]
    pub last_obstacle: Text,
    /// When its wait for an executor began.
    #[serde(rename = "homeless_since", skip_serializing_if = "is_default")]
    pub unrouted_since: Option<Millis>,
    /// Executors that just could not take it.
    #[serde(skip_serializing_if = "is_default")]
    pub avoid: Vec<String>,
    /// The executor that a failover or busyover probe found.
    #[serde(skip_serializing_if = "is_default")]
    pub chosen: Option<String>,
    /// The `sent_at` of its last delivery that came back.
    #[serde(skip_serializing_if = "is_default")]
    pub returned_delivery: Millis,
    #[serde(skip_serializing_if = "is_default")]
    pub probed_at: Option<Millis>,
    #[serde(skip_serializing_if = "is_default")]
    pub strikes: u32,
    /// A native executor's latest heartbeat, as of the last probe that it did not answer.
    #[serde(skip_serializing_if = "is_default")]
    pub heartbeat_at: Option<Millis>,
    /// Probes in a row that a stock executor did not answer, though it sends heartbeats.
    #[serde(skip_serializing_if = "is_default")]
    pub unanswered: u32,
    /// A stock executor had nothing of the job.
    #[serde(skip_serializing_if = "is_default")]
    pub seen_idle: bool,
    /// If a stock executor is busy with the job, that is with later runs.
    #[serde(skip_serializing_if = "is_default")]
    pub overtaken: bool,
}

/// How an attempt that has not been sent stands with its job's pools.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slots {
    #[default]
    NotWanted,
    WantedSince(Millis),
    Held,
}

impl Attempt {
    pub fn new(number: u32, shard: u32, wake_at: Millis) -> Self {
        Self {
            number,
            shard,
            pending: Pending { wake_at, ..Pending::default() },
            ..Self::default()
        }
    }

    pub fn is_unsent(&self) -> bool {
        self.state == State::Waiting && self.delivery.is_none()
    }

    pub fn is_held(&self) -> bool {
        self.pending.wake_at > PARKED
    }

    pub fn is_in_flight(&self) -> bool {
        !self.state.has_ended() && self.delivery.is_some()
    }

    pub fn had_nothing_to_do(&self) -> bool {
        self.state == State::Skipped && texts::is_nothing_to_do(&self.message)
    }

    /// Its shard needs no other attempt.
    pub fn is_done(&self) -> bool {
        self.state == State::Succeeded || self.had_nothing_to_do()
    }

    /// It is lost, or was so until a kill that its executor has not answered.
    pub fn is_unaccounted_for(&self) -> bool {
        self.may_still_run || self.is_in_flight() && self.lost_at.is_some() && self.awaits_kill()
    }

    pub fn outlives_executor(&self) -> bool {
        self.delivery.as_ref().is_some_and(|sent| sent.outlives_executor)
    }

    /// Its wait for the pools does not count as one for an executor.
    pub fn take_slots(&mut self, now: Millis) {
        if let Slots::WantedSince(since) = std::mem::replace(&mut self.pending.slots, Slots::Held) {
            self.pending.unrouted_since.iter_mut().for_each(|began| *began += (now - since).max(0));
        }
        self.hold(Text::default(), now);
    }

    /// An admin must look at it now.
    pub fn is_due(&self, now: Millis) -> bool {
        !self.state.has_ended() && self.pending.wake_at <= now
    }

    pub fn executor(&self) -> Option<&str> {
        self.delivery.as_ref().map(|delivery| delivery.executor.as_str())
    }

    pub fn is_in_flight_on(&self, address: &str) -> bool {
        self.is_in_flight() && self.executor() == Some(address)
    }

    /// Records the executor that it is about to be sent to.
    pub fn send(&mut self, mut delivery: Delivery, now: Millis) {
        delivery.sent_at = now.max(self.pending.returned_delivery + 1);
        self.delivery = Some(delivery);
        self.message.clear();
        self.pending.wake_at = now + SENDING_LEASE;
    }

    /// Leaves it unsent until `wake_at`, and says why.
    pub fn hold(&mut self, why: Text, wake_at: Millis) {
        self.message = why;
        self.pending.wake_at = wake_at;
    }

    pub fn end(&mut self, state: State, message: Text, at: Millis) {
        self.state = state;
        self.message = message;
        self.finished_at = Some(at);
        self.may_still_run = false;
        self.pending = Pending::default();
    }

    pub fn skip_for_want_of_executor(&mut self, why: Text, at: Millis) {
        self.found_no_executor = true;
        self.end(State::Skipped, why, at);
    }

    /// Puts a lost attempt back in flight, so that it is watched again and can be told to stop.
    pub fn revive(&mut self) {
        (self.state, self.finished_at, self.may_still_run) = (State::Running, None, false);
        self.message.clear();
    }

    /// A kill that may be on its way to a stock executor would also hit any run sent there now.
    pub fn has_kill_under_way(&self, now: Millis) -> bool {
        let is_under_way = |stop: &Stop| {
            !stop.delivered && stop.sent_at.is_some_and(|at| (now - at).abs() < KILL_UNDER_WAY)
        };
        self.is_in_flight() && self.stop.as_ref().is_some_and(is_under_way)
    }

    /// A kill is wanted, and the executor has not yet confirmed it. One that would only hit this
    /// attempt too is the other run's to send, and must not outlive that run.
    pub fn awaits_kill(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| !stop.delivered && !stop.is_for_another)
    }
}
