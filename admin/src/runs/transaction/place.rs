//! Finding an executor for each attempt that is ready to be sent.

use super::LockedJob;
use super::calls::{AttemptIndex, CallPlan, ExecutorCall};
use super::candidates::{Candidates, is_busy_with_item};
use super::secrets::{Resolved, Unresolved};
use crate::base::Millis;
use crate::base::time::SECOND;
use crate::executors::group::{Executor, Group};
use crate::executors::routing::{Placement, Routing};
use crate::jobs::job::{Blocking, JobSpec};
use crate::runs::attempt::{Attempt, Delivery, PARKED, SENDING_LEASE, Slots, Stop};
use crate::runs::run::{Run, State};
use crate::schedules::misfire::LATE_LIMIT;
use crate::texts::{self, Text, ToText};

const FULL_QUEUE_PAUSE: Millis = 20;
const KILL_PAUSE: Millis = 200;
const EARLIER_TRY_PAUSE: Millis = 5 * SECOND;

impl LockedJob {
    pub(super) fn place_attempts(&mut self, position: usize, plan: &mut CallPlan) {
        let now = plan.now;
        let is_ready = |attempt: &Attempt| {
            attempt.is_unsent() && (attempt.is_due(now) || attempt.pending.awaits_other_item)
        };
        let entry = &mut self.entries[position];
        let run = &mut entry.run;
        let Some(group) = plan.directory.get(run.group_id) else {
            for attempt in run.attempts.iter_mut().filter(|attempt| is_ready(attempt)) {
                attempt.skip_for_want_of_executor(texts::group_deleted(), now);
            }
            return;
        };
        if let Some(fault) = entry.job.fault() {
            for attempt in run.attempts.iter_mut().filter(|attempt| is_ready(attempt)) {
                attempt.end(State::Failed, fault.to_text(), now);
            }
            return;
        }
        let requires = &entry.job.spec.requires;
        if entry.job.spec.routing == Routing::Broadcast
            && run.details.shards.is_none()
            && run.details.executor.is_none()
            && group.matching(requires).next().is_some()
            && run.attempts.iter().any(is_ready)
        {
            run.fan_out(group.matching(requires).count() as u32, now);
        }
        run.open_items(now);
        for index in 0..run.attempts.len() {
            let run = &mut self.entries[position].run;
            if !is_ready(&run.attempts[index]) {
                continue;
            }
            match run.earlier_try_in_flight(index) {
                Some(number) => run.attempts[index]
                    .hold(texts::earlier_attempt_runs(number), now + EARLIER_TRY_PAUSE),
                None => self.place(position, index, group, plan),
            }
        }
    }

    fn place<'a>(
        &mut self,
        position: usize,
        index: usize,
        group: &'a Group,
        plan: &mut CallPlan<'a>,
    ) {
        let attempt_index = self.attempt_index(position, index);
        let entry = &mut self.entries[position];
        let has_awaited_item =
            std::mem::take(&mut entry.run.attempts[index].pending.awaits_other_item);
        let resolved = match plan.resolve(entry, index) {
            Ok(resolved) => resolved,
            Err(Unresolved::Failed(cause)) => {
                return entry.run.attempts[index].end(State::Failed, cause, plan.now);
            }
            Err(Unresolved::Unreadable(cause)) => {
                return wait_for_executor(&mut entry.run.attempts[index], cause, plan);
            }
        };
        let (run, routing) = (&mut entry.run, entry.job.spec.routing);
        let shortlisted =
            Candidates::new(run, index, &entry.job.spec, group, &plan.scheduler.dispatcher);
        let Candidates { executors, usable, .. } = &shortlisted;
        if usable.is_empty() {
            let cause = why_unrouted(run, index, &entry.job.spec, group);
            return wait_for_executor(&mut run.attempts[index], cause, plan);
        }
        // Another admin may have the key.
        if let Some(cause) = group
            .why_token_is_unreadable()
            .filter(|_| usable.iter().any(|&i| !executors[i].shared_token))
        {
            return wait_for_executor(&mut run.attempts[index], cause, plan);
        }
        let searches = matches!(routing, Routing::Failover | Routing::Busyover);
        let spec = &entry.job.spec;
        let found = run.attempts[index]
            .pending
            .chosen
            .take()
            .and_then(|address| shortlisted.named(&address));
        let found = found.filter(|executor| !is_busy_with_item(run, spec, executor));
        let must_wait = found.is_none() && shortlisted.are_busy_with_items(run, spec);
        let attempt = &mut run.attempts[index];
        if must_wait {
            return wait_for_other_item(attempt, has_awaited_item, plan.now);
        } else if !spec.pools.is_empty() && attempt.pending.slots != Slots::Held {
            attempt.pending.slots = Slots::WantedSince(plan.now);
            return attempt.hold(texts::waiting_for_pools(spec.pools.join(", ")), PARKED);
        }
        let executor = match found {
            Some(executor) => executor,
            None if searches && run.details.executor.is_none() => {
                attempt.pending.wake_at = plan.now + SENDING_LEASE;
                let candidates = usable.iter().map(|&i| plan.target(group, executors[i])).collect();
                let must_be_idle = routing == Routing::Busyover;
                return plan.add(ExecutorCall::Search { attempt_index, candidates, must_be_idle });
            }
            None => {
                executors[shortlisted.choose(
                    routing,
                    (run.job_id, attempt.shard),
                    &mut self.cursor.routing_memory,
                )]
            }
        };
        let placement = shortlisted.into_placement();
        let address = &executor.address;
        if executor.native.is_none() && self.kills_under_way.contains(address) {
            let why = texts::waiting_for_kill(address);
            return attempt.hold(why, plan.now + KILL_PAUSE);
        }
        if !send(attempt, attempt_index, group, executor, (placement, resolved), plan) {
            return;
        }
        if let Some(sent) = attempt.delivery.as_mut().filter(|_| !spec.pools.is_empty()) {
            sent.outlives_executor = spec.task.starts_processes()
                || executor.native.as_ref().is_some_and(|native| native.bridge);
        }
        let shares_executor =
            run.attempts.iter().filter(|one| one.is_in_flight_on(address)).count() > 1;
        run.attempts[index]
            .delivery
            .iter_mut()
            .for_each(|sent| sent.shares_executor = shares_executor);
        if executor.native.is_none() && !shares_executor {
            self.mark_covered(position, &executor.address);
        }
    }

    /// A `cover_early` trigger marks the attempts that it will stop. This takes the marks off again if
    /// the trigger did not arrive.
    pub(super) fn unmark_uncovered(&mut self) {
        let mut bounces = Vec::new();
        for run in self.runs() {
            let addresses =
                run.attempts.iter_mut().filter_map(|attempt| attempt.bounced_from.take());
            bounces.extend(addresses.map(|address| (run.id, address)));
        }
        for (id, address) in bounces {
            let attempts = self.runs().flat_map(|run| &mut run.attempts);
            for attempt in attempts.filter(|attempt| attempt.is_in_flight_on(&address)) {
                attempt.stop.take_if(|stop| stop.covered_by == Some(id));
            }
        }
    }

    /// A stock executor drops all of a job's work for a covering trigger or a changed task,
    /// and reports the victims as plain failures. So they are marked before it is sent.
    fn mark_covered(&mut self, position: usize, address: &str) {
        let (id, job) = (self.entries[position].run.id, self.entries[position].job.clone());
        for other in self.entries.iter_mut().filter(|other| other.run.id != id) {
            let reason = if job.spec.blocking == Blocking::CoverEarly && job.spec.for_each.is_none()
            {
                texts::covered(id)
            } else if other.job.task_changed_at != job.task_changed_at {
                texts::dropped_for_edited_task(id)
            } else {
                continue;
            };
            for attempt in other.run.attempts.iter_mut().filter(|a| a.is_in_flight_on(address)) {
                let stop = attempt.stop.get_or_insert_with(|| Stop {
                    reason: reason.clone(),
                    delivered: true,
                    covered_by: Some(id),
                    ..Stop::default()
                });
                stop.may_have_arrived |= !stop.delivered;
            }
        }
    }
}

fn why_unrouted(run: &Run, index: usize, spec: &JobSpec, group: &Group) -> Text {
    let app = &group.app;
    match &run.details.executor {
        Some(only) if group.executor(only).is_none() => texts::chosen_executor_left(only, app),
        Some(only)
            if group.executor(only).is_some_and(|one| !group.has_labels(one, &spec.requires)) =>
        {
            texts::executor_lacks_labels(only, spec.requires.join(", "))
        }
        None if group.matching(&spec.requires).next().is_none() => {
            group.why_none_matches(&spec.requires).unwrap_or_else(|| group.why_empty())
        }
        only if !spec.env.is_empty()
            && !group.executors.iter().any(|one| {
                one.gives_variables_to(&spec.task)
                    && group.has_labels(one, &spec.requires)
                    && only.as_ref().map_or(!group.is_resting(one), |only| *only == one.address)
            }) =>
        {
            texts::env_needs_native(app)
        }
        _ => texts::no_executor_took_it(app, &run.attempts[index].pending.last_obstacle),
    }
}

/// How long the attempt has been looking for an executor while admins could hear from one.
/// They could not while it was left unattended, so that time does not count.
fn waited(attempt: &mut Attempt, plan: &CallPlan) -> Millis {
    let pending = &mut attempt.pending;
    let unattended = (plan.now - pending.wake_at - LATE_LIMIT).max(0);
    let since = pending.unrouted_since.map_or(plan.now, |since| (since + unattended).min(plan.now));
    plan.now - *pending.unrouted_since.insert(since)
}

fn wait_for_executor(attempt: &mut Attempt, cause: Text, plan: &CallPlan) {
    let (waited, limit) = (waited(attempt, plan), plan.scheduler.executor_wait);
    if waited >= limit {
        attempt.found_no_executor = attempt.item.is_some();
        return attempt.end(State::Failed, cause, plan.now);
    }
    attempt.pending.slots = Slots::NotWanted;
    attempt.pending.avoid.clear();
    let pause = (waited / 4).max(SECOND).min(limit - waited);
    attempt.hold(texts::waiting_for_executor(&cause, limit / SECOND), plan.now + pause);
}

/// Its row is left as it is while its wake time is still to come.
fn wait_for_other_item(attempt: &mut Attempt, has_waited: bool, now: Millis) {
    let pending = &mut attempt.pending;
    (pending.awaits_other_item, pending.slots, pending.unrouted_since) =
        (true, Slots::NotWanted, None);
    if !has_waited || attempt.is_due(now) {
        attempt.hold(texts::waiting_for_free_executor(), now + EARLIER_TRY_PAUSE);
    }
}

/// False if the executor's queue has no room.
fn send<'a>(
    attempt: &mut Attempt,
    attempt_index: AttemptIndex,
    group: &Group,
    executor: &'a Executor,
    (placement, resolved): (Placement, Option<Box<Resolved>>),
    plan: &mut CallPlan<'a>,
) -> bool {
    let target = plan.target(group, executor);
    let Some(slot) = plan.scheduler.dispatcher.reserve(&target) else {
        let cause = texts::executor_too_slow(&executor.address);
        match waited(attempt, plan) {
            waited if waited > plan.scheduler.executor_wait.max(SENDING_LEASE) => {
                attempt.skip_for_want_of_executor(cause, plan.now)
            }
            waited => attempt.hold(cause, plan.now + FULL_QUEUE_PAUSE.max(waited / 4)),
        }
        return false;
    };
    let delivery = Delivery {
        executor: executor.address.clone(),
        journal: executor.native.as_ref().map(|native| native.journal.clone()),
        shared_token: executor.shared_token,
        token_number: executor.token_number,
        placement,
        has_env: resolved.is_some() && executor.takes_env(),
        sends_no_log: executor.native.as_ref().is_some_and(|native| !native.logs),
        ..Delivery::default()
    };
    attempt.send(delivery, plan.now);
    plan.add(ExecutorCall::Trigger { attempt_index, slot, target, resolved });
    true
}
