//! Whether a fault explains that an attempt was lost. Those of admins and the database never do.

use std::ops::Range;

use belfry_common::outbound::is_outbound;
use jiff::{SignedDuration, Timestamp};

use super::{Case, Check, Trace, require};
use crate::evidence::{Attempt, Run, State};
use crate::faults::{Action, Fault};
use crate::jobs::Job;
use crate::worker::{Life, Note};

/// How long a result may take from its handler to the journal, on a loaded machine.
const JOURNAL_LAG: SignedDuration = SignedDuration::from_secs(5);
/// An executor that was out of reach for less than this must not be given up.
pub(super) const LEAST_SILENCE: SignedDuration = SignedDuration::from_secs(10);

impl Case<'_> {
    pub(super) fn check_loss(
        &self,
        job: &Job,
        run: &Run,
        attempt: &Attempt,
        trace: Option<Trace>,
    ) -> Check {
        let (Some(executor), Some(sent_at), Some(lost_at)) =
            (self.executor_of(attempt), attempt.sent_at, attempt.lost_at)
        else {
            return Err("lost, without a record of its delivery and its loss");
        };
        let held = sent_at - self.clock_error(sent_at)..lost_at + self.clock_error(lost_at);
        if job.is_stock {
            return self.check_stock_loss(job, run, attempt, executor, &held);
        }
        if trace.is_none() && self.went_to_a_wiped_name(attempt, executor, lost_at) {
            return Ok(());
        }
        if job.is_bridged {
            return self.check_bridged_loss(attempt, executor, &held);
        }
        let explained = self.time_out_of_reach(executor, &held) >= LEAST_SILENCE
            || self.kills(executor).any(|kill| !overlap(&self.reach_of(kill), &held).is_negative());
        require(explained, "lost, and no fault explains it")?;
        match trace.filter(|_| attempt.state == State::Lost) {
            None => Ok(()),
            Some(Trace { start, end: None }) => {
                require(self.kill_of(start.by).is_some(), "left lost, but its executor lived on")
            }
            Some(Trace { end: Some(end), .. }) => require(
                self.died_before_journalling(end) || self.was_wiped_undelivered(end),
                "left lost, though its handler ended and its result was journalled",
            ),
        }
    }

    /// An outbound executor has a new name after a wipe, and the old one stays in its group until it
    /// has been silent for long. Nobody can say what became of a trigger in doubt that was for it.
    fn went_to_a_wiped_name(&self, attempt: &Attempt, executor: usize, lost_at: Timestamp) -> bool {
        let Some(name) = attempt.executor.as_deref().filter(|name| is_outbound(name)) else {
            return false;
        };
        let last_start = self.last_start_on.get(name);
        let ended_it = |kill: &Fault| {
            kill.kind.action == Action::Wipe
                && kill.during.start <= lost_at
                && last_start <= Some(&kill.during.end)
        };
        self.kills(executor).any(ended_it)
    }

    /// A job's next attempt starts only once the result before it is in the journal.
    fn died_before_journalling(&self, end: &Note) -> bool {
        self.kill_of(end.by).is_some_and(|kill| kill.during.start <= end.at + JOURNAL_LAG)
            && self.last_start_of_job.get(&(end.by, end.job)) <= Some(&end.at)
    }

    /// Results leave in order, so one that was overtaken had been acknowledged.
    fn was_wiped_undelivered(&self, end: &Note) -> bool {
        let wipes = |kill: &Fault| kill.kind.action == Action::Wipe && kill.life >= end.by.life;
        self.kills(end.by.executor).any(wipes)
            && self.last_delivered.get(&end.by) <= Some(&(end.at + JOURNAL_LAG))
    }

    pub(super) fn faults_of(&self, executor: usize) -> impl Iterator<Item = &Fault> {
        self.evidence.faults.iter().filter(move |fault| fault.strikes_executor(executor))
    }

    fn kills(&self, executor: usize) -> impl Iterator<Item = &Fault> {
        self.faults_of(executor)
            .filter(|fault| matches!(fault.kind.action, Action::Kill | Action::Wipe))
    }

    pub(super) fn kill_of(&self, process: Life) -> Option<&Fault> {
        self.kills(process.executor).find(|kill| kill.life == process.life)
    }

    /// After a wipe the admins name the old journal until the executor has registered again,
    /// which its first start proves.
    fn reach_of(&self, kill: &Fault) -> Range<Timestamp> {
        if kill.kind.action != Action::Wipe {
            return kill.during.clone();
        }
        let is_later = |by: &Life| by.executor == kill.target && by.life > kill.life;
        let starts = self.first_start.iter().filter(|(by, _)| is_later(by)).map(|(_, &at)| at);
        kill.during.start..starts.min().unwrap_or(Timestamp::MAX)
    }

    /// For how much of `period` the executor, or the way to it, had a fault. Being slow is none.
    pub(super) fn time_out_of_reach(
        &self,
        executor: usize,
        period: &Range<Timestamp>,
    ) -> SignedDuration {
        (self.faults_of(executor).filter(|fault| fault.kind.action != Action::Slow))
            .map(|fault| overlap(&fault.during, period).max(SignedDuration::ZERO))
            .sum()
    }
}

/// Negative if they do not meet.
pub(super) fn overlap(one: &Range<Timestamp>, other: &Range<Timestamp>) -> SignedDuration {
    one.end.min(other.end).duration_since(one.start.max(other.start))
}
