//! The calls to executors that a transaction has decided on, held back until it has committed.

use std::collections::{BTreeMap, HashMap};

use super::secrets::{Resolved, Unresolved};
use super::{Entry, LockedJob};
use crate::base::hashing::QuickMap;
use crate::base::{GroupId, JobId, Millis};
use crate::executors::directory::Directory;
use crate::executors::group::{Executor, Group};
use crate::runs::dispatch::{self, Order, Search, Slot, Target, Watched};
use crate::runs::run::Cause;
use crate::runs::scheduler::Scheduler;
use crate::secrets::secret::Values;
use crate::texts::Text;

/// Where an attempt is in the transaction. A new attempt has no id until the transaction is written.
#[derive(Clone, Copy)]
pub struct AttemptIndex {
    pub job_id: JobId,
    pub position: usize,
    pub index: usize,
}

pub enum ExecutorCall {
    Trigger {
        attempt_index: AttemptIndex,
        slot: Slot,
        target: Target,
        resolved: Option<Box<Resolved>>,
    },
    Repeat {
        attempt_index: AttemptIndex,
        slot: Slot,
        target: Target,
        resolved: Option<Box<Resolved>>,
    },
    Kill {
        victims: Vec<AttemptIndex>,
        reason: Text,
        slot: Slot,
        target: Target,
    },
    Search {
        attempt_index: AttemptIndex,
        candidates: Vec<Target>,
        must_be_idle: bool,
    },
    Watch {
        attempt_index: AttemptIndex,
        target: Target,
        has_heartbeats: bool,
        is_known_busy: bool,
    },
}

pub struct CallPlan<'a> {
    pub scheduler: &'a Scheduler,
    pub directory: &'a Directory,
    pub now: Millis,
    secrets: Values,
    calls: Vec<ExecutorCall>,
    targets: QuickMap<(GroupId, &'a str), Target>,
}

#[derive(Default)]
pub struct ExecutorCalls(Vec<ExecutorCall>);

type LockedJobs = BTreeMap<JobId, LockedJob>;

impl AttemptIndex {
    fn key(self, locked_jobs: &LockedJobs) -> belfry_common::native::AttemptKey {
        let run = &locked_jobs[&self.job_id].entries[self.position].run;
        dispatch::attempt_key(run, &run.attempts[self.index])
    }

    fn trigger(
        self,
        locked_jobs: &LockedJobs,
        resolved: Option<Box<Resolved>>,
    ) -> belfry_common::wire::Trigger {
        let entry = &locked_jobs[&self.job_id].entries[self.position];
        let attempt = &entry.run.attempts[self.index];
        let mut trigger = dispatch::trigger(&entry.job, &entry.run, attempt);
        if let Some(resolved) = resolved {
            resolved
                .add_to(&mut trigger, attempt.delivery.as_ref().is_some_and(|sent| sent.has_env));
        }
        trigger
    }
}

impl<'a> CallPlan<'a> {
    pub fn new(
        scheduler: &'a Scheduler,
        directory: &'a Directory,
        secrets: Values,
        now: Millis,
    ) -> Self {
        Self { scheduler, directory, now, secrets, calls: Vec::new(), targets: QuickMap::default() }
    }

    pub fn resolve(
        &self,
        entry: &Entry,
        index: usize,
    ) -> Result<Option<Box<Resolved>>, Unresolved> {
        Resolved::of(entry, &entry.run.attempts[index], &self.secrets, &self.scheduler.default_zone)
    }

    pub fn add(&mut self, call: ExecutorCall) {
        self.calls.push(call);
    }

    pub fn shared_token(&self) -> Option<&str> {
        self.scheduler.shared_token.as_deref()
    }

    pub fn target(&mut self, group: &Group, executor: &'a Executor) -> Target {
        let shared_token = self.scheduler.shared_token.as_deref();
        let known = self.targets.entry((group.id, &executor.address));
        known.or_insert_with(|| Target::of_executor(group, executor, shared_token)).clone()
    }

    pub fn into_calls(self) -> ExecutorCalls {
        ExecutorCalls(self.calls)
    }
}

impl ExecutorCalls {
    pub fn carry_out(self, scheduler: &Scheduler, locked_jobs: &LockedJobs) {
        let (dispatcher, now) = (&scheduler.dispatcher, scheduler.now());
        let mut orders = Vec::with_capacity(self.0.len());
        let mut watched = HashMap::<Target, Vec<Watched>>::new();
        for call in self.0 {
            match call {
                ExecutorCall::Trigger { attempt_index, slot, target, resolved } => {
                    let run =
                        &locked_jobs[&attempt_index.job_id].entries[attempt_index.position].run;
                    if run.cause == Cause::Schedule && attempt_index.index == 0 {
                        scheduler.observer.run_sent(now - run.due_at);
                    }
                    orders.push((
                        slot,
                        target,
                        Order::Trigger(attempt_index.trigger(locked_jobs, resolved)),
                    ));
                }
                ExecutorCall::Repeat { attempt_index, slot, target, resolved } => {
                    orders.push((
                        slot,
                        target,
                        Order::Repeat(attempt_index.trigger(locked_jobs, resolved)),
                    ));
                }
                ExecutorCall::Kill { victims, reason, slot, target } => {
                    let victims = victims
                        .into_iter()
                        .map(|attempt_index| attempt_index.key(locked_jobs))
                        .collect();
                    orders.push((slot, target, Order::Kill { victims, reason }));
                }
                ExecutorCall::Search { attempt_index, candidates, must_be_idle } => {
                    dispatcher.search(Search {
                        key: attempt_index.key(locked_jobs),
                        candidates,
                        must_be_idle,
                    });
                }
                ExecutorCall::Watch { attempt_index, target, has_heartbeats, is_known_busy } => {
                    let key = attempt_index.key(locked_jobs);
                    watched.entry(target).or_default().push(Watched {
                        key,
                        has_heartbeats,
                        is_known_busy,
                    });
                }
            }
        }
        dispatcher.post(orders);
        for (target, watched) in watched {
            dispatcher.watch(target, watched);
        }
    }

    /// Sends nothing, and says so for each trigger, which spares it the fate of a doubtful one.
    pub fn withdraw(self, scheduler: &Scheduler, locked_jobs: &LockedJobs) {
        let keys = self.0.into_iter().filter_map(|call| match call {
            ExecutorCall::Trigger { attempt_index, .. } => Some(attempt_index.key(locked_jobs)),
            _ => None,
        });
        scheduler.dispatcher.withdraw(keys.collect());
    }
}
