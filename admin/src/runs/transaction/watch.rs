//! Looking after attempts in flight: kills to send, doubts to clear, executors to ask.

use std::collections::HashMap;

use super::LockedJob;
use super::calls::{AttemptIndex, CallPlan, ExecutorCall};
use crate::base::time::MINUTE;
use crate::base::{JobId, Millis};
use crate::runs::attempt::{Attempt, Delivery, INFER_AFTER, Stop};
use crate::runs::dispatch::Target;
use crate::runs::run::State;
use crate::texts;

/// The attempts in flight on each executor, in the order in which they were sent. It is made once
/// for all of a job's runs, as a search for each attempt would grow with the square of them.
#[derive(Default)]
struct InFlight(HashMap<String, Vec<(usize, usize)>>);

impl InFlight {
    fn of(locked_job: &LockedJob) -> Self {
        let mut all = Vec::new();
        for (position, entry) in locked_job.entries.iter().enumerate() {
            for (index, attempt) in entry.run.attempts.iter().enumerate() {
                let stock = attempt
                    .delivery
                    .as_ref()
                    .filter(|sent| attempt.is_in_flight() && !sent.is_native());
                all.extend(stock.map(|sent| (sent.sent_at, position, index, &sent.executor)));
            }
        }
        all.sort_unstable();
        let mut by_executor = HashMap::<String, Vec<_>>::new();
        for (_, position, index, executor) in all {
            by_executor.entry(executor.clone()).or_default().push((position, index));
        }
        Self(by_executor)
    }

    fn on(&self, address: &str) -> &[(usize, usize)] {
        self.0.get(address).map_or(&[], Vec::as_slice)
    }
}

/// Each look rewrites the run, so looking at a long queue can take all of a slow database's time
/// and keep it from shrinking. An admin that comes late therefore stays away longer, from those
/// that wait in a native executor's queue with no sign of trouble.
fn pause_after_look(attempt: &Attempt, delivery: &Delivery, now: Millis) -> Millis {
    let (interval, overdue) = (delivery.watch().interval, now - attempt.pending.wake_at);
    let is_calm =
        attempt.state == State::Queued && attempt.stop.is_none() && attempt.pending.strikes == 0;
    match delivery.is_native() && is_calm && overdue > interval {
        true => (4 * overdue).min(MINUTE),
        false => interval,
    }
}

/// For an attempt that waits behind others on a stock executor. The pause doubles from 1 to 16 s
/// as it waits. Each look loads the job's whole queue, so the times are multiples of the pause:
/// then one look serves all of the queue, whenever its runs were sent.
fn next_look_at_queue(job_id: JobId, waited: Millis, now: Millis) -> Millis {
    let pause = INFER_AFTER << (waited / 4 / INFER_AFTER).clamp(1, 16).ilog2();
    // Other jobs have other times.
    now + pause - (now + job_id * 997).rem_euclid(pause)
}

impl LockedJob {
    pub(super) fn watch_attempts(&mut self, plan: &mut CallPlan) {
        let mut in_flight = None;
        for position in 0..self.entries.len() {
            for index in 0..self.entries[position].run.attempts.len() {
                let attempt = self.attempt(position, index);
                if attempt.is_due(plan.now)
                    && let Some(delivery) = attempt.delivery.clone()
                {
                    let in_flight = in_flight.get_or_insert_with(|| InFlight::of(self));
                    self.watch(
                        (position, index),
                        &delivery,
                        in_flight.on(&delivery.executor),
                        plan,
                    );
                }
            }
        }
    }

    fn attempt(&mut self, position: usize, index: usize) -> &mut Attempt {
        &mut self.entries[position].run.attempts[index]
    }

    /// `neighbours` are the job's attempts on the same stock executor, this one included.
    fn watch(
        &mut self,
        (position, index): (usize, usize),
        delivery: &Delivery,
        neighbours: &[(usize, usize)],
        plan: &mut CallPlan,
    ) {
        let (now, attempt_index) = (plan.now, self.attempt_index(position, index));
        let Some(group) = plan.directory.get(self.entries[position].run.group_id) else {
            let finding = texts::group_deleted_meanwhile();
            return self.attempt(position, index).end(State::Lost, finding, now);
        };
        let target = Target::of_delivery(group, delivery, plan.shared_token());
        let interval = delivery.watch().interval;
        let attempt = self.attempt(position, index);
        attempt.pending.wake_at = now + pause_after_look(attempt, delivery, now);
        if self.attempt(position, index).awaits_kill() {
            self.send_kill((position, index), delivery, neighbours, target.clone(), plan);
        }
        if !delivery.is_native() && self.attempt(position, index).state == State::Queued {
            self.infer_start((position, index), delivery, neighbours, now);
        }

        let is_in_doubt = self.attempt(position, index).state == State::Waiting;
        // Without its secrets it cannot be repeated, but its executor can still be asked.
        let repeat = (is_in_doubt && delivery.is_native())
            .then(|| plan.resolve(&self.entries[position], index).ok())
            .flatten();
        let attempt = self.attempt(position, index);
        let last_contact = attempt.pending.probed_at.unwrap_or(delivery.sent_at);
        if is_in_doubt && attempt.message.is_empty() {
            attempt.message = texts::no_reply_seen(&delivery.executor);
        }
        if let Some(resolved) = repeat.filter(|_| attempt.stop.is_none()) {
            if let Some(slot) = plan.scheduler.dispatcher.reserve(&target) {
                attempt.delivery = Some(Delivery { repeated: true, ..delivery.clone() });
                plan.add(ExecutorCall::Repeat { attempt_index, slot, target, resolved });
            }
        } else if (now - last_contact).abs() >= interval {
            attempt.pending.probed_at = Some(now);
            let has_heartbeats =
                !group.hand_entered && group.executor(&delivery.executor).is_some();
            let is_known_busy = attempt.is_known_busy();
            plan.add(ExecutorCall::Watch { attempt_index, target, has_heartbeats, is_known_busy });
        }
    }

    fn send_kill(
        &mut self,
        (position, index): (usize, usize),
        delivery: &Delivery,
        neighbours: &[(usize, usize)],
        target: Target,
        plan: &mut CallPlan,
    ) {
        let Some(slot) = plan.scheduler.dispatcher.reserve_for_kill(&target) else { return };
        let reason = self.attempt(position, index).stop.clone().unwrap_or_default().reason;
        let victims = if delivery.is_native() {
            vec![self.attempt_index(position, index)]
        } else {
            let id = self.entries[position].run.id;
            let reason = texts::killed_along(id);
            let mark = Stop { reason, is_for_another: true, ..Stop::default() };
            for &(position, index) in neighbours {
                let victim = self.attempt(position, index);
                victim.stop.get_or_insert_with(|| mark.clone()).note_sending(plan.now);
                victim.pending.wake_at = plan.now + delivery.watch().interval;
            }
            neighbours
                .iter()
                .map(|&(position, index)| self.attempt_index(position, index))
                .collect()
        };
        plan.add(ExecutorCall::Kill { victims, reason, slot, target });
    }

    /// A stock executor reports no start. It works through a job's triggers in order, so an
    /// attempt is running once nothing that was sent before it remains.
    fn infer_start(
        &mut self,
        (position, index): (usize, usize),
        delivery: &Delivery,
        neighbours: &[(usize, usize)],
        now: Millis,
    ) {
        let mut earlier = neighbours.iter().take_while(|&&other| other != (position, index));
        let is_behind = earlier.any(|&(position, index)| {
            let other = &self.entries[position].run.attempts[index];
            other.stop.is_none() && !other.pending.seen_idle
        });
        let job_id = self.job_id();
        let attempt = self.attempt(position, index);
        if !is_behind && attempt.stop.is_none() {
            attempt.state = State::Running;
        } else if attempt.stop.is_none() {
            let next = next_look_at_queue(job_id, now - delivery.sent_at, now);
            let latest = if attempt.pending.strikes > 0 { attempt.pending.wake_at } else { next };
            attempt.pending.wake_at = next.min(latest);
        }
    }

    pub(super) fn attempt_index(&self, position: usize, index: usize) -> AttemptIndex {
        AttemptIndex { job_id: self.job_id(), position, index }
    }
}
