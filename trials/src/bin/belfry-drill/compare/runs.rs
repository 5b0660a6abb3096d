//! Whether a run follows from its attempts, and from its job's policies.

use std::collections::{HashMap, HashSet};

use jiff::SignedDuration;

use super::attempts::not_after;
use super::{Case, Check, require};
use crate::evidence::{Attempt, Cause, Missed, Run, State};
use crate::jobs::{Job, Misfire};
use crate::worker::Event;

/// A due time up to this old is merely late.
const LATE_SECONDS: i64 = 5;
const FIRE_ALL_CAP: i64 = 100;

impl Case<'_> {
    pub(super) fn check_run(&self, run: &Run) -> Check {
        let job = self.evidence.jobs.get(&run.job_id).ok_or("the run belongs to no job")?;
        require(job.is_scheduled() != (run.cause == Cause::Parent), "the run has the wrong cause")?;
        let has_reason = run.reason.as_ref().is_some_and(|reason| !reason.is_empty());
        require(has_reason || run.state == State::Succeeded, "it gives no reason")?;
        if let Some(missed) = run.missed {
            check_missed(job, run, missed)?;
        } else if !is_held(run) {
            let against_policy = run.cause == Cause::Misfire && job.misfire == Misfire::Skip;
            require(!against_policy, "it was caught up, though the misfire policy is skip")?;
            run.attempts.iter().try_for_each(|attempt| self.check_attempt(job, run, attempt))?;
            self.check_shards(job, run)?;
        }
        self.check_followers(run)
    }

    fn check_shards(&self, job: &Job, run: &Run) -> Check {
        let mut unsuccessful = Vec::new();
        for shard in 0..run.shards {
            let tries: Vec<_> = run.attempts.iter().filter(|a| a.shard == shard).collect();
            self.check_retries(job, run, &tries)?;
            // A retry that was called off has no say.
            let counts = |attempt: &&&Attempt| {
                attempt.number == 1 || !attempt.message.starts_with("retry cancelled")
            };
            if !tries.iter().any(|attempt| attempt.state == State::Succeeded) {
                unsuccessful.extend(tries.iter().rfind(counts).map(|attempt| attempt.state));
            }
        }
        let follows = match unsuccessful.iter().any(|state| state.is_failure()) {
            _ if unsuccessful.is_empty() => run.state == State::Succeeded,
            failed => unsuccessful.contains(&run.state) && run.state.is_failure() == failed,
        };
        require(follows, "the run's state does not follow from its attempts")
    }

    fn check_retries(&self, job: &Job, run: &Run, tries: &[&Attempt]) -> Check {
        let (last, earlier) = tries.split_last().ok_or("a shard has no attempt")?;
        let calls_for_retry = |attempt: &&Attempt| attempt.state.is_failure() || attempt.was_lost();
        require(earlier.iter().all(calls_for_retry), "it was retried without having failed")?;
        require(earlier.len() <= job.retries as usize, "it was retried too often")?;
        let paused = run.finished_at.is_some_and(|at| not_after(self.evidence.paused_at, at))
            || run.reason.as_ref().is_some_and(|reason| reason.contains("paused the job"));
        let is_owed = last.state.is_failure()
            && earlier.len() < job.retries as usize
            && earlier.iter().all(|attempt| attempt.state != State::Succeeded);
        require(!is_owed || paused || self.may_be_killed(job, run, last), "a retry is missing")
    }

    fn check_followers(&self, run: &Run) -> Check {
        let flow = self.flows.get(&run.root_id).map_or(&[][..], Vec::as_slice);
        let runs_of = |job: i64| flow.iter().filter(move |run| run.job_id == job);
        let has_succeeded = |&job: &i64| runs_of(job).any(|run| run.state == State::Succeeded);
        let starts_no_flow = run.id == run.root_id && run.state == State::Skipped;
        for &follower in self.followers.get(&run.job_id).into_iter().flatten() {
            let is_owed = self.evidence.jobs[&follower].parents.iter().all(has_succeeded);
            let has_record = runs_of(follower).next().is_some();
            require(
                has_record || is_owed || starts_no_flow,
                "its child was not recorded as skipped",
            )?;
            let started =
                runs_of(follower).filter(|run| !is_held(run)).map(|run| run.scheduled_for);
            let owed = is_owed.then_some(run.scheduled_for);
            require(started.eq(owed), "its child did not start exactly once for a success")?;
        }
        Ok(())
    }

    /// Lost attempts do not count: nobody could know that they still ran.
    pub(super) fn attempts_over_their_limit(&self) -> HashSet<i64> {
        let attempts = self.evidence.runs.iter().flat_map(|run| &run.attempts);
        let lost: HashSet<_> = attempts.filter(|a| a.was_lost()).map(|a| a.id).collect();
        let mut running = HashMap::<i64, HashSet<i64>>::new();
        let mut over = HashSet::new();
        for note in self.evidence.notes.iter().filter(|note| !lost.contains(&note.attempt)) {
            let limit = self.evidence.jobs.get(&note.job).and_then(|job| job.max_concurrent);
            let has_end = self.traces.get(&note.attempt).is_some_and(|trace| trace.end.is_some());
            let Some(limit) = limit.filter(|_| has_end) else { continue };
            let running = running.entry(note.job).or_default();
            if note.event != Event::Started {
                running.remove(&note.attempt);
            } else if running.insert(note.attempt) && running.len() > limit {
                over.insert(note.attempt);
            }
        }
        over
    }
}

fn check_missed(job: &Job, run: &Run, missed: Missed) -> Check {
    let is_plain = run.state == State::Skipped && run.attempts.is_empty();
    require(is_plain && missed.count == run.answers().count(), "the missed stretch is miscounted")?;
    let caught_up = match job.misfire {
        Misfire::Skip => 0,
        Misfire::FireOnce => 1,
        Misfire::FireAll => FIRE_ALL_CAP,
    };
    let earliest = missed.last_scheduled_for + SignedDuration::from_secs(LATE_SECONDS + caught_up);
    require(
        missed.count == 0 || run.finished_at > Some(earliest),
        "it skips a due time that its policy would run",
    )
}

/// The record of a child whose parent had not succeeded.
fn is_held(run: &Run) -> bool {
    run.cause == Cause::Parent && run.state == State::Skipped && run.attempts.is_empty()
}
