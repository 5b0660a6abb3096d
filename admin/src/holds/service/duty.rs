//! Lets runs go on once their holds have ended, and reminds of holds without an end.

use std::collections::HashSet;

use futures_util::FutureExt;

use super::view;
use crate::access::Actor;
use crate::alarms::hold_reminders;
use crate::base::time::SECOND;
use crate::base::{GroupId, JobId, Millis};
use crate::db::{Counter, Result};
use crate::holds::hold::HoldId;
use crate::node::Node;
use crate::runs::attempt::HELD_DUE_TIME;
use crate::runs::set_aside::{self, Work};
use crate::runs::transaction::RunTransaction;

const JOBS_AT_ONCE: usize = 32;
/// A job's backlog is let go as its runs end. All at once would overflow its queues, and be skipped.
const MAX_ACTIVE_RUNS: usize = 100;
/// The admin that releases a hold begins at once. This covers one that dies meanwhile.
const INTERVAL: Millis = 15 * SECOND;
/// A transaction that began before a release may hold a run after it, so the duty looks again.
const AFTER_A_CHANGE: Millis = 5 * SECOND;

#[derive(Default)]
pub struct Releaser {
    seen: Vec<HoldId>,
    changed_at: Millis,
}

impl Releaser {
    /// Returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        let (now, mut conn) = (node.now(), node.live_store.read().await?);
        let holds = node.holds.current(&mut conn).await?;
        let on =
            view::of(node, &Actor::local(""), &mut conn, holds.on(now).cloned().collect()).await?;
        let (mut freed, left_out) =
            (conn.jobs_with_held_runs().await?, node.set_aside.jobs(Work::Watching, now));
        drop(conn);
        freed.retain(|&(job, group)| {
            holds.of(job, group, now).is_none() && !left_out.contains(&job)
        });
        for batch in freed.chunks(JOBS_AT_ONCE) {
            let part = |jobs| let_go(node, batch, jobs).boxed();
            set_aside::isolate(node, Work::Watching, batch.iter().map(|one| one.0).collect(), part)
                .await?;
        }

        let ids = Vec::from_iter(on.iter().map(|view| view.hold.id));
        if ids.len() < holds.0.len() {
            let over = holds.0.iter().map(|hold| hold.id).filter(|id| !ids.contains(id));
            let mut tx = node.live_store.begin().await?;
            tx.advance(Counter::Holds).await?;
            tx.delete_holds(&Vec::from_iter(over)).await?;
            tx.commit().await?;
        }
        hold_reminders::send_those_due(node, &on).await?;
        if std::mem::replace(&mut self.seen, ids) != self.seen {
            self.changed_at = now;
        }
        let is_busy = !freed.is_empty() || (now - self.changed_at).abs() < AFTER_A_CHANGE;
        let ends = on.iter().filter_map(|view| Some(view.hold.until? - now));
        Ok(ends.fold(if is_busy { SECOND / 2 } else { INTERVAL }, Millis::min))
    }
}

/// Those of `freed` that are among `jobs`.
async fn let_go(node: &Node, freed: &[(JobId, GroupId)], jobs: Vec<JobId>) -> Result<()> {
    let mut transaction = RunTransaction::lock(node, &jobs).await?;
    let (now, calendars) = (transaction.trusted_now()?, transaction.calendars.clone());
    let mut chosen = HashSet::new();
    for &(job, group) in freed.iter().filter(|one| jobs.contains(&one.0)) {
        let active = transaction.tx.active_run_ids(&[job]).await?.len();
        let room = MAX_ACTIVE_RUNS.saturating_sub(active);
        chosen.extend(transaction.tx.oldest_held_runs(job, group, room).await?);
    }
    let mut runs = transaction.tx.run_ids_waking(&jobs, HELD_DUE_TIME..=HELD_DUE_TIME).await?;
    runs.extend(&chosen);
    transaction.load(&runs).await?;
    for locked_job in transaction.locked_jobs() {
        locked_job.thin_out_held_times(&calendars, now);
        locked_job.let_go(|run| chosen.contains(&run.id), &node.default_zone, now);
    }
    transaction.commit().await
}
