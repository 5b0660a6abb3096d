//! A bounded queue for each executor, so that a slow one delays only its own work.
//!
//! A queue has several stripes that send side by side. A job always uses the same
//! stripe, so its triggers, and a stock executor's kills, arrive in the order in which they were
//! queued.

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
use super::{Dispatcher, Target, notice};
use crate::runs::attempt::{Event, Notice};
use crate::texts::{self, Text};

/// Orders queued or under way for one executor, and so the most that a crash leaves unsent.
const CAPACITY: usize = 1_024;
/// A stock executor's queue holds a quarter as many, because those cannot be sent again.
const STOCK_WEIGHT: u32 = 4;
const STOCK_STRIPES: usize = 128;
/// Enough for an executor that answers promptly. One that takes longer gets a call on each stripe.
const USUAL_CALLS: usize = 32;
const WAIT_FOR_USUAL_CALL: Duration = Duration::from_millis(200);
/// Fewer, because each of a native executor's requests carries a batch.
const NATIVE_STRIPES: usize = 2;
/// Its kills may overtake their triggers, as it remembers them.
const NATIVE_KILL_STRIPES: usize = 16;
const USUAL_QUEUE: usize = CAPACITY / STOCK_WEIGHT as usize / STOCK_STRIPES;
const PROBES_AT_ONCE: usize = 128;
/// A trigger that has waited this long in its queue is taken back, before its lease can run out.
const MAX_WAIT: Duration = Duration::from_secs(3);
/// One that a slow database or a freeze has held up this long could be judged lost before it arrives.
const MAX_AGE: Duration = Duration::from_secs(12);
const FAST: Duration = Duration::from_millis(50);
/// So many triggers for one queue, or posted together, are a burst.
const BURST: usize = 64;
/// One that has not moved for this long is over, or stuck.
const BURST_PAUSE: Duration = Duration::from_millis(20);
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

    fn stripe(&self, is_native: bool) -> usize {
        let (job_id, log_id) = match self {
            Self::Trigger(trigger) | Self::Repeat(trigger) => (trigger.job_id, trigger.log_id),
            Self::Kill { victims, .. } => {
                victims.first().map_or((0, 0), |victim| (victim.job_id, victim.log_id))
            }
        };
        match self {
            _ if !is_native => job_id.unsigned_abs() as usize % STOCK_STRIPES,
            Self::Kill { .. } => {
                NATIVE_STRIPES + log_id.unsigned_abs() as usize % NATIVE_KILL_STRIPES
            }
            _ => job_id.unsigned_abs() as usize % NATIVE_STRIPES,
        }
    }
}

/// Room for one order. It is taken before the attempt is stored as sent.
pub struct Slot {
    send_queue: Arc<SendQueue>,
    taken_at: Instant,
    _room: OwnedSemaphorePermit,
}

pub(super) struct SendQueue {
    room: Arc<Semaphore>,
    /// For kills on a native executor, which must not wait until triggers have made room.
    kill_room: Arc<Semaphore>,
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
    /// The last call was answered within [`FAST`].
    is_fast: AtomicBool,
}

impl SendQueue {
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

impl Default for SendQueue {
    fn default() -> Self {
        Self {
            room: Arc::new(Semaphore::new(CAPACITY)),
            kill_room: Arc::new(Semaphore::new(CAPACITY)),
            stripes: std::array::from_fn(|_| Mutex::default()),
            probes: Semaphore::new(PROBES_AT_ONCE),
            latest_beat: Default::default(),
            usual_calls: Semaphore::new(USUAL_CALLS),
            wants_trigger_route: AtomicBool::new(false),
            unresponsive: AtomicBool::new(false),
            is_fast: AtomicBool::new(true),
        }
    }
}

#[derive(Default)]
struct Stripe {
    queue: VecDeque<QueuedOrder>,
    has_worker: bool,
}

struct QueuedOrder {
    target: Target,
    order: Order,
    slot: Slot,
    queued_at: Instant,
}

impl QueuedOrder {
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
    fn take(&mut self) -> Vec<QueuedOrder> {
        let Some(first) = self.queue.front() else {
            self.has_worker = false;
            self.queue.shrink_to(USUAL_QUEUE);
            return Vec::new();
        };
        let mut bytes = 0;
        let batchable = self.queue.iter().take(MAX_BATCH).take_while(|queued| {
            let Some(trigger) = queued.order.trigger() else { return false };
            bytes += trigger.executor_params.len() + trigger.glue_source.len() + 400;
            bytes += trigger.belfry_env.as_ref().map_or(0, |env| env.bytes());
            first.target.journal.is_some()
                && queued.target == first.target
                && bytes < MAX_BATCH_TEXT_BYTES
        });
        let count = batchable.count().max(1);
        self.queue.drain(..count).collect()
    }
}

impl Dispatcher {
    /// How much room is taken in the fullest queue that will soon have emptied.
    fn fullest_fast_queue(&self) -> usize {
        let send_queues = self.0.send_queues.lock();
        let fast =
            send_queues.values().filter(|send_queue| send_queue.is_fast.load(Ordering::Relaxed));
        fast.map(|send_queue| send_queue.taken()).max().unwrap_or(0)
    }

    /// The share of its room that is taken in the fullest queue.
    pub fn fullness(&self) -> f64 {
        self.fullest_fast_queue() as f64 / CAPACITY as f64
    }

    /// Many triggers are leaving right now. Those that only wait for an executor do not count.
    pub fn is_in_burst(&self) -> bool {
        self.0.burst_moved_at.lock().is_some_and(|at| at.elapsed() < BURST_PAUSE)
    }

    /// A run that finds its queue full costs two more writes, so the next of a burst wait a
    /// moment for room. A queue that makes none in that time is not waited for again.
    pub async fn make_room(&self) {
        for _ in 0..LONGEST_WAIT_FOR_ROOM {
            if self.fullest_fast_queue() <= CAPACITY / 2 {
                return;
            }
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        for send_queue in self
            .0
            .send_queues
            .lock()
            .values()
            .filter(|send_queue| send_queue.taken() > CAPACITY / 2)
        {
            send_queue.is_fast.store(false, Ordering::Relaxed);
        }
    }

    pub fn is_unresponsive(&self, address: &str) -> bool {
        self.0
            .send_queues
            .lock()
            .get(address)
            .is_some_and(|send_queue| send_queue.unresponsive.load(Ordering::Relaxed))
    }

    /// `None` while the executor's queue is full.
    pub fn reserve(&self, target: &Target) -> Option<Slot> {
        let send_queue = self.send_queue(&target.address);
        let weight = if target.journal.is_some() { 1 } else { STOCK_WEIGHT };
        let room = send_queue.room.clone().try_acquire_many_owned(weight).ok()?;
        Some(Slot { send_queue, taken_at: Instant::now(), _room: room })
    }

    pub fn reserve_for_kill(&self, target: &Target) -> Option<Slot> {
        if target.journal.is_none() {
            return self.reserve(target);
        }
        let send_queue = self.send_queue(&target.address);
        let room = send_queue.kill_room.clone().try_acquire_owned().ok()?;
        Some(Slot { send_queue, taken_at: Instant::now(), _room: room })
    }

    /// Queues orders whose attempts have been stored.
    pub fn post(&self, orders: Vec<(Slot, Target, Order)>) {
        let (mut unattended, queued_at) = (Vec::new(), Instant::now());
        if orders.len() >= BURST {
            *self.0.burst_moved_at.lock() = Some(queued_at);
        }
        for (slot, target, order) in orders {
            let index = order.stripe(target.journal.is_some());
            let send_queue = slot.send_queue.clone();
            let mut stripe = send_queue.stripes[index].lock();
            stripe.queue.push_back(QueuedOrder { target, order, slot, queued_at });
            if !std::mem::replace(&mut stripe.has_worker, true) {
                unattended.push((send_queue.clone(), index));
            }
        }
        // Only now, so that a worker's first batch is a whole one.
        for (send_queue, index) in unattended {
            self.spawn(self.clone().work(send_queue, index));
        }
    }

    async fn work(self, send_queue: Arc<SendQueue>, index: usize) {
        loop {
            let orders_queued = send_queue.stripes[index].lock().take();
            let Some(QueuedOrder { target, .. }) = orders_queued.first() else { return };
            let turn =
                tokio::time::timeout(WAIT_FOR_USUAL_CALL, send_queue.usual_calls.acquire()).await;
            let mut notices = Vec::new();
            let is_in_time = |queued: &&QueuedOrder| match queued.overdue() {
                Some(notice) => {
                    notices.extend(notice);
                    false
                }
                None => true,
            };
            let orders =
                orders_queued.iter().filter(is_in_time).map(|queued| &queued.order).collect();
            let began = Instant::now();
            self.send(&send_queue, target, orders, &mut notices).await;
            drop(turn);
            let is_fast = began.elapsed() < FAST;
            send_queue.is_fast.store(is_fast, Ordering::Relaxed);
            if is_fast && send_queue.taken() >= BURST * STOCK_WEIGHT as usize {
                *self.0.burst_moved_at.lock() = Some(Instant::now());
            }
            self.tell(notices).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::executors::group::{Executor, Group};

    #[test]
    fn a_repeat_or_a_kill_that_a_freeze_has_held_up_is_not_sent() {
        let queued = |order, age| {
            let send_queue = Arc::new(SendQueue::default());
            let _room = send_queue.room.clone().try_acquire_owned().unwrap();
            let (target, then) = (
                Target::of_executor(&Group::default(), &Executor::default(), None),
                Instant::now() - age,
            );
            QueuedOrder {
                target,
                order,
                slot: Slot { send_queue, taken_at: then, _room },
                queued_at: then,
            }
        };
        for (age, overdue) in [(MAX_AGE / 2, None), (MAX_AGE * 2, Some(None))] {
            let kill = Order::Kill { victims: Vec::new(), reason: Text::default() };
            assert_eq!(queued(kill, age).overdue(), overdue);
            assert_eq!(queued(Order::Repeat(Trigger::default()), age).overdue(), overdue);
        }
    }
}
