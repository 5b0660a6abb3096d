//! A bounded queue for each executor, so that a slow one delays only its own work.
//!
//! A lane has several stripes that send side by side. A job always uses the same
//! stripe, so its triggers and kills arrive in the order in which they were queued.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use belfry_common::client::CallError;
use belfry_common::native::{AttemptKey, MAX_BATCH};
use belfry_common::wire::{MAX_REQUEST_BYTES, Trigger};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::probe::Beat;
use super::{Link, Target, notice};
use crate::model::attempt::{Event, Notice};
use crate::texts::{self, Text};

/// Orders queued or under way for one executor, and so the most that a crash leaves unsent.
const CAPACITY: usize = 1_024;
/// A stock executor's lane holds a quarter as many, because those cannot be sent again.
const STOCK_WEIGHT: u32 = 4;
const STOCK_STRIPES: usize = 128;
/// Enough for an executor that answers promptly. One that takes longer gets a call on each stripe.
const USUAL_CALLS: usize = 32;
const WAIT_FOR_USUAL_CALL: Duration = Duration::from_millis(200);
/// Fewer, because each of a native executor's requests carries a batch.
const NATIVE_STRIPES: usize = 2;
const USUAL_QUEUE: usize = CAPACITY / STOCK_WEIGHT as usize / STOCK_STRIPES;
const PROBES_AT_ONCE: usize = 128;
/// A trigger that has waited this long in its lane is taken back, before its lease can run out.
const MAX_WAIT: Duration = Duration::from_secs(3);
/// One that a slow database or a freeze has held up this long could be judged lost before it arrives.
const MAX_AGE: Duration = Duration::from_secs(12);
const BRISK: Duration = Duration::from_millis(50);
/// So many triggers for one lane, or posted together, are a crowd.
const CROWD: usize = 64;
/// One that has not moved for this long is over, or stuck.
const CROWD_PAUSE: Duration = Duration::from_millis(20);
/// In steps of a millisecond.
const LONGEST_WAIT_FOR_ROOM: u32 = 20;
/// JSON can take six bytes for one.
const MAX_BATCH_TEXT_BYTES: usize = MAX_REQUEST_BYTES / 8;

pub enum Order {
    Trigger(Trigger),
    /// The same trigger again, for a native executor that may already have it.
    Repeat(Trigger),
    /// A native executor's has one victim; a stock executor kills all of the job's at once.
    Kill {
        victims: Vec<AttemptKey>,
        reason: Text,
    },
}

impl Order {
    pub(super) fn trigger(&self) -> Option<&Trigger> {
        match self {
            Self::Trigger(trigger) | Self::Repeat(trigger) => Some(trigger),
            Self::Kill { .. } => None,
        }
    }

    fn job_id(&self) -> i32 {
        match self {
            Self::Trigger(trigger) | Self::Repeat(trigger) => trigger.job_id,
            Self::Kill { victims, .. } => victims.first().map_or(0, |victim| victim.job_id),
        }
    }
}

/// Room for one order. It is taken before the attempt is stored as sent.
pub struct Slot {
    lane: Arc<Lane>,
    taken_at: Instant,
    _room: OwnedSemaphorePermit,
}

pub(super) struct Lane {
    room: Arc<Semaphore>,
    stripes: [Mutex<Stripe>; STOCK_STRIPES],
    pub probes: Semaphore,
    /// Whom it asked, and when the answer came.
    pub latest_beat: tokio::sync::Mutex<Option<(Target, Instant, Beat)>>,
    /// The calls that are always let through. Further ones wait a moment for one of these.
    usual_calls: Semaphore,
    /// The executor speaks XXL-JOB 3.5's dialect.
    pub wants_trigger_route: AtomicBool,
    /// The last call got no answer.
    unresponsive: AtomicBool,
    /// The last call was answered within [`BRISK`].
    is_brisk: AtomicBool,
}

impl Lane {
    fn taken(&self) -> usize {
        CAPACITY - self.room.available_permits()
    }

    pub fn note<T>(&self, answer: Result<T, CallError>) -> Result<T, CallError> {
        let unanswered = matches!(answer, Err(CallError::NotConnected(_) | CallError::NoReply(_)));
        if !matches!(answer, Err(CallError::Shortage(_))) {
            self.unresponsive.store(unanswered, Ordering::Relaxed);
        }
        answer
    }
}

impl Default for Lane {
    fn default() -> Self {
        Self {
            room: Arc::new(Semaphore::new(CAPACITY)),
            stripes: std::array::from_fn(|_| Mutex::default()),
            probes: Semaphore::new(PROBES_AT_ONCE),
            latest_beat: Default::default(),
            usual_calls: Semaphore::new(USUAL_CALLS),
            wants_trigger_route: AtomicBool::new(false),
            unresponsive: AtomicBool::new(false),
            is_brisk: AtomicBool::new(true),
        }
    }
}

#[derive(Default)]
struct Stripe {
    queue: VecDeque<Parcel>,
    has_worker: bool,
}

struct Parcel {
    target: Target,
    order: Order,
    slot: Slot,
    queued_at: Instant,
}

impl Parcel {
    /// If it is too late to send it, what to report instead.
    fn overdue(&self) -> Option<Option<Notice>> {
        let now = Instant::now();
        let Order::Trigger(trigger) = &self.order else {
            // Its attempt may have been lost and retried since, and a kill could hit that retry.
            // If it is still wanted, it is ordered again.
            return (now - self.slot.taken_at > MAX_AGE).then_some(None);
        };
        let event = if now - self.slot.taken_at > MAX_AGE {
            Event::Withdrawn
        } else if now - self.queued_at > MAX_WAIT {
            Event::NotDelivered(texts::not_keeping_up())
        } else {
            return None;
        };
        Some(Some(notice(trigger.key(), event)))
    }
}

impl Stripe {
    /// What goes into the next request. With nothing left, the worker must end.
    fn take(&mut self) -> Vec<Parcel> {
        let Some(first) = self.queue.front() else {
            self.has_worker = false;
            self.queue.shrink_to(USUAL_QUEUE);
            return Vec::new();
        };
        let mut bytes = 0;
        let batchable = self.queue.iter().take(MAX_BATCH).take_while(|parcel| {
            let Some(trigger) = parcel.order.trigger() else { return false };
            bytes += trigger.executor_params.len() + trigger.glue_source.len() + 400;
            first.target.journal.is_some()
                && parcel.target == first.target
                && bytes < MAX_BATCH_TEXT_BYTES
        });
        let count = batchable.count().max(1);
        self.queue.drain(..count).collect()
    }
}

impl Link {
    /// How much room is taken in the fullest lane that will soon have emptied.
    fn fullest_brisk_lane(&self) -> usize {
        let lanes = self.0.lanes.lock();
        let brisk = lanes.values().filter(|lane| lane.is_brisk.load(Ordering::Relaxed));
        brisk.map(|lane| lane.taken()).max().unwrap_or(0)
    }

    /// The share of its room that is taken in the fullest lane.
    pub fn fullness(&self) -> f64 {
        self.fullest_brisk_lane() as f64 / CAPACITY as f64
    }

    /// Many triggers are leaving right now. Those that only wait for an executor do not count.
    pub fn is_crowded(&self) -> bool {
        self.0.crowd_moved_at.lock().is_some_and(|at| at.elapsed() < CROWD_PAUSE)
    }

    /// A run that finds its lane full costs two more writes, so the next of a crowd wait a
    /// moment for room. A lane that makes none in that time is not waited for again.
    pub async fn make_room(&self) {
        for _ in 0..LONGEST_WAIT_FOR_ROOM {
            if self.fullest_brisk_lane() <= CAPACITY / 2 {
                return;
            }
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        for lane in self.0.lanes.lock().values().filter(|lane| lane.taken() > CAPACITY / 2) {
            lane.is_brisk.store(false, Ordering::Relaxed);
        }
    }

    pub fn is_unresponsive(&self, address: &str) -> bool {
        self.0
            .lanes
            .lock()
            .get(address)
            .is_some_and(|lane| lane.unresponsive.load(Ordering::Relaxed))
    }

    /// `None` while the executor's lane is full.
    pub fn reserve(&self, target: &Target) -> Option<Slot> {
        let lane = self.lane(&target.address);
        let weight = if target.journal.is_some() { 1 } else { STOCK_WEIGHT };
        let room = lane.room.clone().try_acquire_many_owned(weight).ok()?;
        Some(Slot { lane, taken_at: Instant::now(), _room: room })
    }

    /// Queues orders whose attempts have been stored.
    pub fn post(&self, orders: Vec<(Slot, Target, Order)>) {
        let (mut unattended, queued_at) = (Vec::new(), Instant::now());
        if orders.len() >= CROWD {
            *self.0.crowd_moved_at.lock() = Some(queued_at);
        }
        for (slot, target, order) in orders {
            let stripes = if target.journal.is_some() { NATIVE_STRIPES } else { STOCK_STRIPES };
            let index = order.job_id().unsigned_abs() as usize % stripes;
            let lane = slot.lane.clone();
            let mut stripe = lane.stripes[index].lock();
            stripe.queue.push_back(Parcel { target, order, slot, queued_at });
            if !std::mem::replace(&mut stripe.has_worker, true) {
                unattended.push((lane.clone(), index));
            }
        }
        // Only now, so that a worker's first batch is a whole one.
        for (lane, index) in unattended {
            self.spawn(self.clone().work(lane, index));
        }
    }

    async fn work(self, lane: Arc<Lane>, index: usize) {
        loop {
            let parcels = lane.stripes[index].lock().take();
            let Some(Parcel { target, .. }) = parcels.first() else { return };
            let turn = tokio::time::timeout(WAIT_FOR_USUAL_CALL, lane.usual_calls.acquire()).await;
            let mut notices = Vec::new();
            let is_in_time = |parcel: &&Parcel| match parcel.overdue() {
                Some(notice) => {
                    notices.extend(notice);
                    false
                }
                None => true,
            };
            let orders = parcels.iter().filter(is_in_time).map(|parcel| &parcel.order).collect();
            let began = Instant::now();
            self.send(&lane, target, orders, &mut notices).await;
            drop(turn);
            let is_brisk = began.elapsed() < BRISK;
            lane.is_brisk.store(is_brisk, Ordering::Relaxed);
            if is_brisk && lane.taken() >= CROWD * STOCK_WEIGHT as usize {
                *self.0.crowd_moved_at.lock() = Some(Instant::now());
            }
            self.tell(notices).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::group::{Executor, Group};

    #[test]
    fn a_repeat_or_a_kill_that_a_freeze_has_held_up_is_not_sent() {
        let parcel = |order, age| {
            let lane = Arc::new(Lane::default());
            let _room = lane.room.clone().try_acquire_owned().unwrap();
            let (target, then) = (
                Target::of_executor(&Group::default(), &Executor::default(), None),
                Instant::now() - age,
            );
            Parcel { target, order, slot: Slot { lane, taken_at: then, _room }, queued_at: then }
        };
        for (age, overdue) in [(MAX_AGE / 2, None), (MAX_AGE * 2, Some(None))] {
            let kill = Order::Kill { victims: Vec::new(), reason: Text::default() };
            assert_eq!(parcel(kill, age).overdue(), overdue);
            assert_eq!(parcel(Order::Repeat(Trigger::default()), age).overdue(), overdue);
        }
    }
}
