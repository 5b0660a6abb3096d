//! Raises the alarm for deadlines that have passed.

use crate::alarms::incident::{Deadline, IncidentEvent, Kind, Trouble};
use crate::alarms::signals;
use crate::base::Millis;
use crate::base::time::SECOND;
use crate::db::Result;
use crate::node::Node;
use crate::runs::run::{Run, State};
use crate::runs::scheduler::POLL;
use crate::runs::transaction::RunTransaction;
use crate::texts;

const BATCH: usize = 256;
/// Results that found no admin arrive within this time: a stock executor repeats them every 30 s.
pub const GRACE: Millis = 35 * SECOND;

#[derive(Default)]
pub struct Checker {
    listening_since: Option<Millis>,
}

impl Checker {
    /// Checks one batch, and returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        let now = node.now();
        // An error leaves it unset, as results could not be recorded either.
        let since = self.listening_since.take().unwrap_or(now).min(now);
        let passed = node.live_store.read().await?.passed_deadlines(now, BATCH).await?;
        let has_work = !passed.is_empty() && now - since >= GRACE;
        if has_work {
            check(node, &passed).await?;
        }
        self.listening_since = Some(since);
        Ok(if has_work { 0 } else { POLL })
    }
}

async fn check(node: &Node, seen: &[Deadline]) -> Result<()> {
    let jobs: Vec<_> = seen.iter().map(|deadline| deadline.job_id).collect();
    let mut transaction = RunTransaction::lock(node, &jobs).await?;
    let now = transaction.trusted_now()?;
    let mut passed = transaction.tx.passed_deadlines(now, BATCH).await?;
    passed.retain(|deadline| jobs.contains(&deadline.job_id));
    transaction.tx.delete_deadlines(&passed).await?;
    // A child's run for an ancestor's firing is, as a rule, its latest.
    let mut runs: Vec<_> =
        transaction.locked_jobs().filter_map(|locked_job| locked_job.cursor.last_run_id).collect();
    runs.extend(passed.iter().map(|deadline| deadline.run_id));
    transaction.load(&runs).await?;
    for deadline in passed {
        if deadline.kind == Kind::Overdue && transaction.is_held_up(deadline.job_id).await? {
            continue;
        }
        let Some(locked_job) = transaction.locked_job(deadline.job_id) else { continue };
        let job = locked_job.job.clone();
        let run = locked_job.runs().find(|run| [run.id, run.root_id].contains(&deadline.run_id));
        let was_called_off =
            !job.spec.enabled && run.as_ref().is_some_and(|run| run.cause.is_scheduled());
        let trouble = match deadline.kind {
            Kind::Slow => run
                .filter(|_| job.spec.alarm.expected_seconds.is_some())
                .and_then(|run| overrun(&deadline, run, now)),
            _ if job.spec.alarm.deadline_seconds.is_none() || was_called_off => None,
            _ => Some(Trouble::overdue(&deadline, run.as_deref(), now)),
        };
        if let Some(trouble) = trouble {
            signals::store(&mut transaction, job.id, IncidentEvent::Trouble(trouble)).await?;
        }
    }
    transaction.commit().await
}

/// `None` if what was running then has ended. A retry has a deadline of its own.
fn overrun(deadline: &Deadline, run: &mut Run, now: Millis) -> Option<Trouble> {
    let running = run.attempts.iter().filter(|attempt| attempt.state == State::Running);
    let is_same_try =
        running.flat_map(|attempt| &attempt.delivery).any(|sent| sent.sent_at <= deadline.since);
    // The time is for all of a run's items.
    (is_same_try || run.details.items.is_some() && run.state == State::Running).then_some(())?;
    run.details.overran = true;
    let seconds = (deadline.check_at - deadline.since) / SECOND;
    let reason = texts::running_too_long(seconds);
    Some(Trouble { reason, ..Trouble::of_run(Kind::Slow, run, now) })
}
