//! Finding the executor that holds an attempt.

use crate::executors::group::{Executor, Group};
use crate::executors::transport::Target;
use crate::runs::attempt::Delivery;

impl Target {
    /// The executor that holds a delivery. A native one is followed to a new address by its journal.
    pub fn of_delivery(group: &Group, delivery: &Delivery, shared_token: Option<&str>) -> Self {
        let has_journal = |executor: &&Executor| {
            executor.native.as_ref().is_some_and(|n| Some(&n.journal) == delivery.journal.as_ref())
        };
        let in_place = group.executor(&delivery.executor);
        let departed = Executor {
            address: delivery.executor.clone(),
            shared_token: delivery.shared_token,
            token_number: delivery.token_number,
            ..Executor::default()
        };
        let executor = in_place
            .filter(has_journal)
            .or_else(|| group.executors.iter().find(has_journal))
            .or(in_place)
            .unwrap_or(&departed);
        Self::of_executor(group, executor, shared_token).with_journal(delivery.journal.clone())
    }

    /// As [`Self::of_delivery`], and then any other executor with its journal: one that has crashed
    /// stays listed for a while after it is back at another address.
    pub fn all_of_delivery(
        group: &Group,
        delivery: &Delivery,
        shared_token: Option<&str>,
    ) -> Vec<Self> {
        let first = Self::of_delivery(group, delivery, shared_token);
        let all = group.executors.iter().map(|one| Self::of_executor(group, one, shared_token));
        let others: Vec<_> = all
            .filter(|other| {
                other.journal.is_some() && other.journal == first.journal && *other != first
            })
            .collect();
        [vec![first], others].concat()
    }
}
