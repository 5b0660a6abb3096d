//! Narrowing a group's executors to those that an attempt may go to, and noting who fell out.

use crate::base::JobId;
use crate::executors::group::{Executor, Group};
use crate::executors::routing::{Choice, Memory, PassedOver, Placement, Routing};
use crate::jobs::job::JobSpec;
use crate::runs::attempt::Attempt;
use crate::runs::dispatch::Dispatcher;
use crate::runs::run::Run;

pub struct Candidates<'a> {
    /// Those in rotation, and one that the run names, if they have the labels. Routing forgets any that is not listed.
    pub executors: Vec<&'a Executor>,
    /// The positions in `executors` that may be chosen, ascending.
    pub usable: Vec<usize>,
    passed_over: Vec<(PassedOver, usize)>,
}

impl<'a> Candidates<'a> {
    /// For the run's attempt at `index`.
    pub fn new(
        run: &Run,
        index: usize,
        spec: &JobSpec,
        group: &'a Group,
        dispatcher: &Dispatcher,
    ) -> Self {
        // One that a person names is used even out of rotation: that is how it is tried out.
        let only = run.details.executor.as_ref();
        let is_named = |executor: &Executor| Some(&executor.address) == only;
        let mut executors: Vec<_> =
            group.executors.iter().filter(|e| !group.is_resting(e) || is_named(e)).collect();
        let in_rotation = executors.len();
        executors.retain(|executor| group.has_labels(executor, &spec.requires));
        let usable =
            (0..executors.len()).filter(|&i| only.is_none() || is_named(executors[i])).collect();
        let mut list = Self { executors, usable, passed_over: Vec::new() };
        if only.is_none() {
            list.note(PassedOver::Resting, group.executors.len() - in_rotation);
            list.note(PassedOver::LacksLabels, in_rotation - list.executors.len());
        }
        if !spec.env.is_empty() {
            list.keep(PassedOver::LacksTask, |executor| executor.gives_variables_to(&spec.task));
        }
        let avoid = &run.attempts[index].pending.avoid;
        list.keep(PassedOver::Declined, |executor| !avoid.contains(&executor.address));
        let answers = |executor: &Executor| {
            !dispatcher.is_unresponsive(&executor.address) && executor.why_unreachable().is_none()
        };
        let is_free = |executor: &Executor| !is_busy_with_item(run, spec, executor);
        match spec.routing {
            // Any executor will do: rather one that has the task and answers, and not the one
            // that just failed it.
            Routing::Round | Routing::Random | Routing::Lfu | Routing::Lru => {
                let shard = run.attempts[index].shard;
                let failed_on = run.attempts[..index]
                    .iter()
                    .rfind(|one| one.shard == shard)
                    .and_then(Attempt::executor);
                list.prefer(PassedOver::LacksTask, |executor| executor.may_run(&spec.task));
                list.prefer(PassedOver::Unresponsive, answers);
                list.prefer(PassedOver::BusyWithItem, is_free);
                list.prefer(PassedOver::JustFailed, |executor| {
                    Some(executor.address.as_str()) != failed_on
                });
            }
            // Their probe would find the same, but only after its timeout.
            Routing::Failover | Routing::Busyover => {
                list.prefer(PassedOver::Unresponsive, answers);
                list.prefer(PassedOver::BusyWithItem, is_free);
            }
            // These promise a certain executor.
            Routing::First | Routing::Last | Routing::ConsistentHash | Routing::Broadcast => {}
        }
        list
    }

    /// Whether the routing can only choose an executor that must first finish another item of the run.
    pub fn are_busy_with_items(&self, run: &Run, spec: &JobSpec) -> bool {
        let is_busy = |position: usize| is_busy_with_item(run, spec, self.executors[position]);
        match spec.routing {
            _ if run.details.items.is_none() => false,
            Routing::First | Routing::Last | Routing::ConsistentHash => {
                is_busy(self.choose(spec.routing, (run.job_id, 0), &mut Memory::default()))
            }
            _ => self.usable.iter().all(|&position| is_busy(position)),
        }
    }

    /// The position of the executor for that job and shard.
    pub fn choose(
        &self,
        routing: Routing,
        (job_id, shard): (JobId, u32),
        memory: &mut Memory,
    ) -> usize {
        let addresses: Vec<_> = self.executors.iter().map(|e| e.address.as_str()).collect();
        let choice = Choice { job_id, shard, addresses: &addresses, usable: &self.usable };
        routing.choose(&choice, memory, &mut rand::rng())
    }

    pub fn named(&self, address: &str) -> Option<&'a Executor> {
        self.executors.iter().copied().find(|executor| executor.address == address)
    }

    pub fn into_placement(self) -> Placement {
        Placement { rivals: self.usable.len().saturating_sub(1), passed_over: self.passed_over }
    }

    /// Keeps only the better ones, if there are any.
    fn prefer(&mut self, cause: PassedOver, is_better: impl Fn(&Executor) -> bool) {
        if self.usable.len() > 1 && self.usable.iter().any(|&i| is_better(self.executors[i])) {
            self.keep(cause, is_better);
        }
    }

    fn keep(&mut self, cause: PassedOver, is_kept: impl Fn(&Executor) -> bool) {
        let before = self.usable.len();
        self.usable.retain(|&position| is_kept(self.executors[position]));
        self.note(cause, before - self.usable.len());
    }

    fn note(&mut self, cause: PassedOver, count: usize) {
        if count > 0 {
            self.passed_over.push((cause, count));
        }
    }
}

pub fn is_busy_with_item(run: &Run, spec: &JobSpec, executor: &Executor) -> bool {
    run.details.items.is_some()
        && !executor.runs_items_together(&spec.task)
        && run.attempts.iter().any(|attempt| attempt.is_in_flight_on(&executor.address))
}
