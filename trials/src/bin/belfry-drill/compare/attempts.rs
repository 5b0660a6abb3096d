//! Whether an attempt's state is what its handler noted.

use jiff::{SignedDuration, Timestamp};

use super::{Case, Check, Trace, require};
use crate::evidence::{Attempt, Run, State};
use crate::faults::{Action, SMALL_STEP_SECONDS};
use crate::jobs::{Blocking, Job};
use crate::worker::{Event, Purpose};

/// The default of `--executor-wait-seconds`.
const EXECUTOR_WAIT: SignedDuration = SignedDuration::from_secs(30);
/// A first try that the pause finds unsent after this long was stuck.
const STUCK_AFTER: SignedDuration = SignedDuration::from_secs(60);

impl Case<'_> {
    pub(super) fn check_attempt(&self, job: &Job, run: &Run, attempt: &Attempt) -> Check {
        let trace = self.traces.get(&attempt.id).copied();
        if let Some(Trace { start, .. }) = trace {
            let purpose =
                Purpose { run: run.id, number: attempt.number, due_at: run.scheduled_for };
            let noted = (start.job, start.shard, start.purpose);
            let recorded =
                (run.job_id, attempt.shard, (!job.is_stock && !job.is_bridged).then_some(purpose));
            require(noted == recorded, "the handler was given another run, due time or shard")?;
            let executor = self.executor_of(attempt);
            require(executor == Some(start.by.executor), "it ran on another executor")?;
        }
        if attempt.was_lost() {
            self.check_loss(job, run, attempt, trace)?;
        }
        let end = trace.and_then(|trace| trace.end).map(|end| end.event);
        // A bridge can tell no more than Java does of why a handler has stopped.
        let was_handed_back = job.is_bridged && attempt.was_lost() && trace.is_none();
        let stock_executor = self
            .executor_of(attempt)
            .filter(|_| job.is_stock || job.is_bridged && !was_handed_back);
        if let (Some(executor), State::Failed | State::TimedOut | State::Killed) =
            (stock_executor, attempt.state)
        {
            return self.check_stock_ending(job, run, attempt, executor);
        }
        match attempt.state {
            State::Succeeded => {
                require(end == Some(Event::Succeeded), "succeeded, but its handler did not")
            }
            State::Failed if attempt.executor.is_some() => {
                let drained = trace.is_some_and(|trace| self.was_stopped_by_drain(trace));
                let was_handed_back = attempt.was_lost() && trace.is_none();
                let has_cause = end == Some(Event::Failed) || drained || was_handed_back;
                require(has_cause, "failed, but its handler did not")
            }
            State::Failed => require(
                job.routing == "busyover" || self.found_no_executor(run, attempt),
                "failed unsent, though an executor was there",
            ),
            State::TimedOut => require(
                job.timeout_seconds.is_some()
                    && trace.is_some_and(|t| self.was_stopped(t, attempt)),
                "timed out, but no timeout had stopped its handler",
            ),
            State::Killed => {
                require(self.may_be_killed(job, run, attempt), "killed, though nothing kills it")?;
                let died = |trace: Trace| {
                    let kill = self.kill_of(trace.start.by).filter(|_| trace.end.is_none());
                    kill.is_some_and(|kill| self.is_by_the_end(kill.during.start, attempt))
                };
                let has_stopped = trace.is_none_or(|t| self.was_stopped(t, attempt) || died(t));
                require(has_stopped, "killed, but its handler had not been stopped")
            }
            State::Skipped => {
                require(trace.is_none(), "skipped, but its handler started")?;
                require(self.may_be_skipped(job, run, attempt), "skipped without a cause")
            }
            State::Lost => Ok(()),
            State::Waiting | State::Queued | State::Running => {
                Err("the run has ended before its attempt")
            }
        }
    }

    pub(super) fn executor_of(&self, attempt: &Attempt) -> Option<usize> {
        let address = attempt.executor.as_ref()?;
        self.evidence.executors.get(address).copied()
    }

    /// A stock executor can only kill all of a job's runs, so the kill may have been another's.
    pub(super) fn may_be_killed(&self, job: &Job, run: &Run, attempt: &Attempt) -> bool {
        let other = attempt.message.split_once("along with run ").filter(|_| job.is_stock);
        let other = other.and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
        let kills = &self.evidence.operator.kills;
        job.blocking == Blocking::CoverEarly
            || kills.contains(&run.id)
            || other.is_some_and(|other| kills.contains(&other))
    }

    fn was_stopped(&self, trace: Trace, attempt: &Attempt) -> bool {
        trace
            .end
            .is_some_and(|end| end.event == Event::Stopped && self.is_by_the_end(end.at, attempt))
    }

    fn was_stopped_by_drain(&self, trace: Trace) -> bool {
        let Some(end) = trace.end.filter(|end| end.event == Event::Stopped) else { return false };
        self.faults_of(end.by.executor)
            .any(|fault| fault.kind.action == Action::Terminate && fault.during.contains(&end.at))
    }

    fn is_by_the_end(&self, noted: Timestamp, attempt: &Attempt) -> bool {
        attempt.finished_at.is_some_and(|at| not_after(noted, at + self.clock_error(at)))
    }

    /// How far from the truth a recorded time may be, because some clock was a little wrong then.
    pub(super) fn clock_error(&self, recorded: Timestamp) -> SignedDuration {
        let step = SignedDuration::from_secs(SMALL_STEP_SECONDS);
        let is_near = self.evidence.faults.iter().any(|fault| {
            matches!(fault.kind.action, Action::Step(seconds) if seconds.abs() == SMALL_STEP_SECONDS)
                && (fault.during.start - step..fault.during.end + step * 2).contains(&recorded)
        });
        if is_near { step } else { SignedDuration::ZERO }
    }

    /// It has waited its time, and the executors' faults explain that.
    fn found_no_executor(&self, run: &Run, attempt: &Attempt) -> bool {
        let wait = run.due_at..attempt.finished_at.unwrap_or(run.due_at);
        wait.end.duration_since(wait.start) >= EXECUTOR_WAIT
            && (0..self.evidence.executors.len())
                .any(|executor| self.time_out_of_reach(executor, &wait).is_positive())
    }

    fn may_be_skipped(&self, job: &Job, run: &Run, attempt: &Attempt) -> bool {
        let paused_at = self.evidence.paused_at;
        let paused = attempt.finished_at.is_some_and(|at| not_after(paused_at, at))
            && (attempt.number > 1 || paused_at.duration_since(run.due_at) < STUCK_AFTER);
        let needless = run.attempts.iter().any(|other| {
            other.shard == attempt.shard && other.state == State::Succeeded && other.was_lost()
        });
        let held_back = job.max_concurrent.is_some() && attempt.number == 1;
        let unsent = attempt.executor.is_none();
        job.blocking == Blocking::DiscardLater
            || unsent && (paused || needless || held_back || self.found_no_executor(run, attempt))
    }
}

/// The API's times are whole milliseconds.
pub(super) fn not_after(noted: Timestamp, recorded: Timestamp) -> bool {
    noted.as_millisecond() <= recorded.as_millisecond()
}
