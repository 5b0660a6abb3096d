//! The calls to executors that a ledger has decided on, held back until it has committed.

use std::collections::{BTreeMap, HashMap};

use super::Book;
use crate::directory::Directory;
use crate::hashing::QuickMap;
use crate::link::{self, Order, Search, Slot, Target, Watched};
use crate::model::group::{Executor, Group};
use crate::model::run::Cause;
use crate::model::{GroupId, JobId, Millis};
use crate::node::Node;
use crate::texts::Text;

/// Where an attempt is in the ledger. A new attempt has no id until the ledger is written.
#[derive(Clone, Copy)]
pub struct Spot {
    pub job_id: JobId,
    pub position: usize,
    pub index: usize,
}

pub enum Errand {
    Trigger { spot: Spot, slot: Slot, target: Target },
    Repeat { spot: Spot, slot: Slot, target: Target },
    Kill { victims: Vec<Spot>, reason: Text, slot: Slot, target: Target },
    Search { spot: Spot, candidates: Vec<Target>, must_be_idle: bool },
    Watch { spot: Spot, target: Target, has_heartbeats: bool },
}

pub struct Plan<'a> {
    pub node: &'a Node,
    pub directory: &'a Directory,
    pub now: Millis,
    errands: Vec<Errand>,
    targets: QuickMap<(GroupId, &'a str), Target>,
}

pub struct Errands(Vec<Errand>);

type Books = BTreeMap<JobId, Book>;

impl Spot {
    fn key(self, books: &Books) -> belfry_common::native::AttemptKey {
        let run = &books[&self.job_id].entries[self.position].run;
        link::attempt_key(run, &run.attempts[self.index])
    }

    fn trigger(self, books: &Books) -> belfry_common::wire::Trigger {
        let entry = &books[&self.job_id].entries[self.position];
        link::trigger(&entry.job, &entry.run, &entry.run.attempts[self.index])
    }
}

impl<'a> Plan<'a> {
    pub fn new(node: &'a Node, directory: &'a Directory, now: Millis) -> Self {
        Self { node, directory, now, errands: Vec::new(), targets: QuickMap::default() }
    }

    pub fn add(&mut self, errand: Errand) {
        self.errands.push(errand);
    }

    pub fn shared_token(&self) -> Option<&str> {
        self.node.settings.shared_token.as_deref()
    }

    pub fn target(&mut self, group: &Group, executor: &'a Executor) -> Target {
        let shared_token = self.node.settings.shared_token.as_deref();
        let known = self.targets.entry((group.id, &executor.address));
        known.or_insert_with(|| Target::of_executor(group, executor, shared_token)).clone()
    }

    pub fn into_errands(self) -> Errands {
        Errands(self.errands)
    }
}

impl Errands {
    pub fn carry_out(self, node: &Node, books: &Books) {
        let (link, now) = (&node.link, node.now());
        let mut orders = Vec::with_capacity(self.0.len());
        let mut watched = HashMap::<Target, Vec<Watched>>::new();
        for errand in self.0 {
            match errand {
                Errand::Trigger { spot, slot, target } => {
                    let run = &books[&spot.job_id].entries[spot.position].run;
                    if run.cause == Cause::Schedule && spot.index == 0 {
                        node.metrics.run_sent(now - run.due_at);
                    }
                    orders.push((slot, target, Order::Trigger(spot.trigger(books))));
                }
                Errand::Repeat { spot, slot, target } => {
                    orders.push((slot, target, Order::Repeat(spot.trigger(books))));
                }
                Errand::Kill { victims, reason, slot, target } => {
                    let victims = victims.into_iter().map(|spot| spot.key(books)).collect();
                    orders.push((slot, target, Order::Kill { victims, reason }));
                }
                Errand::Search { spot, candidates, must_be_idle } => {
                    link.search(Search { key: spot.key(books), candidates, must_be_idle });
                }
                Errand::Watch { spot, target, has_heartbeats } => {
                    let key = spot.key(books);
                    watched.entry(target).or_default().push(Watched { key, has_heartbeats });
                }
            }
        }
        link.post(orders);
        for (target, watched) in watched {
            link.watch(target, watched);
        }
    }

    /// Sends nothing, and says so for each trigger, which spares it the fate of a doubtful one.
    pub fn withdraw(self, node: &Node, books: &Books) {
        let keys = self.0.into_iter().filter_map(|errand| match errand {
            Errand::Trigger { spot, .. } => Some(spot.key(books)),
            _ => None,
        });
        node.link.withdraw(keys.collect());
    }
}
