//! Narrowing a group's executors to those that an attempt may go to, and noting who fell out.

use crate::executors::group::{Executor, Group};
use crate::executors::routing::{PassedOver, Placement, Routing};
use crate::jobs::job::JobSpec;
use crate::runs::attempt::Attempt;
use crate::runs::dispatch::Dispatcher;
use crate::runs::run::Run;

pub struct Candidates<'a> {
    /// Those in rotation, and one that the run names. Routing forgets any that is not listed.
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
        let executors: Vec<_> =
            group.executors.iter().filter(|e| !group.is_resting(e) || is_named(e)).collect();
        let usable =
            (0..executors.len()).filter(|&i| only.is_none() || is_named(executors[i])).collect();
        let mut list = Self { executors, usable, passed_over: Vec::new() };
        if only.is_none() {
            list.note(PassedOver::Resting, group.executors.len() - list.executors.len());
        }
        if !spec.env.is_empty() {
            list.keep(PassedOver::LacksTask, |executor| executor.gives_variables_to(&spec.task));
        }
        let avoid = &run.attempts[index].pending.avoid;
        list.keep(PassedOver::Declined, |executor| !avoid.contains(&executor.address));
        let answers = |executor: &Executor| {
            !dispatcher.is_unresponsive(&executor.address) && executor.why_unreachable().is_none()
        };
        match spec.routing {
            // Any executor will do: rather one that has the task and answers, and not the one
            // that just failed it.
            Routing::Round | Routing::Random | Routing::Lfu | Routing::Lru => {
                let failed_on = run.attempts[..index].last().and_then(Attempt::executor);
                list.prefer(PassedOver::LacksTask, |executor| executor.may_run(&spec.task));
                list.prefer(PassedOver::Unresponsive, answers);
                list.prefer(PassedOver::JustFailed, |executor| {
                    Some(executor.address.as_str()) != failed_on
                });
            }
            // Their probe would find the same, but only after its timeout.
            Routing::Failover | Routing::Busyover => list.prefer(PassedOver::Unresponsive, answers),
            // These promise a certain executor.
            Routing::First | Routing::Last | Routing::ConsistentHash | Routing::Broadcast => {}
        }
        list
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
