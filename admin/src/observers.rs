//! What each feature does in a transaction that changes runs, in which order, and why.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use crate::alarms::{deadlines, signals};
use crate::base::Millis;
use crate::db::Result;
use crate::flows::steps;
use crate::history::outcomes;
use crate::logs;
use crate::monitoring::metrics::Metrics;
use crate::node::Hints;
use crate::runs::run::{Cause, State};
use crate::runs::scheduler::Observer;
use crate::runs::transaction::{AfterCommit, RunTransaction};

pub struct Features {
    pub hints: Arc<Hints>,
    pub metrics: Arc<Metrics>,
    /// The rows of the totals that this admin adds to, so that admins seldom wait for each other.
    pub stripe: u8,
    pub has_log_store: bool,
}

impl Observer for Features {
    fn write<'a>(&'a self, transaction: &'a mut RunTransaction<'_>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            // These four only leave work for their duties, so their place does not matter.
            if logs::copy::order_copies(transaction).await? {
                transaction.wake_after_commit(&self.hints.copy_logs);
            }
            if logs::fetch::order_fetches(transaction, self.has_log_store).await? {
                transaction.wake_after_commit(&self.hints.fetch_logs);
            }
            if steps::note_ended_runs(transaction).await? {
                transaction.wake_after_commit(&self.hints.flows);
            }
            if crate::pools::claims::write(transaction).await? {
                transaction.wake_after_commit(&self.hints.pools);
            }
            logs::tails::drop_after_success(transaction).await?;
            outcomes::note_successes(transaction);
            // Deadlines are set before they are met, as a run may begin and end in one transaction.
            deadlines::set(transaction).await?;
            deadlines::meet(transaction).await?;
            deadlines::lift_needless(transaction).await?;
            // An alarm may wait for several failures in a row, so those are counted first.
            let streaks = outcomes::update_streaks(transaction).await?;
            signals::store_outcomes(transaction, &streaks).await
        })
    }

    fn write_last<'a>(
        &'a self,
        transaction: &'a mut RunTransaction<'_>,
    ) -> BoxFuture<'a, Result<()>> {
        Box::pin(outcomes::add_to_totals(transaction, self.stripe))
    }

    fn run_sent(&self, lateness: Millis) {
        self.metrics.run_sent(lateness);
    }

    fn committed(&self, after_commit: &AfterCommit) {
        for change in after_commit.changes().filter(|change| change.became(State::has_ended)) {
            self.metrics.run_ended(&change.run, after_commit.now);
            if change.run.cause == Cause::Backfill {
                self.hints.backfill.notify_one();
            }
        }
    }
}
