//! The rules for an attempt on a stock executor, which promises less than a native one.

use std::ops::Range;

use jiff::{SignedDuration, Timestamp};

use super::losses::LEAST_SILENCE;
use super::losses::overlap;
use super::{Case, Check, Trace, require};
use crate::evidence::{Attempt, Run, State};
use crate::faults::{Fault, Part};
use crate::jobs::{Blocking, Job};
use crate::worker::Event;

/// A trigger is on its way for at most this long.
const DELIVERY: SignedDuration = SignedDuration::from_secs(15);
/// What Java, or its bridge, says of a trigger that it has stopped or dropped.
const STOP_WORDS: [&str; 4] =
    ["the executor shut down", "killed]", "killed.]", "InterruptedException"];

impl Case<'_> {
    /// For one that was sent, and has neither succeeded nor been skipped.
    pub(super) fn check_stock_ending(
        &self,
        job: &Job,
        run: &Run,
        attempt: &Attempt,
        executor: usize,
    ) -> Check {
        let trace = self.traces.get(&attempt.id).copied();
        let end = trace.and_then(|trace| trace.end).map(|end| end.event);
        let is_over =
            trace.is_none_or(|trace| trace.end.is_some() || self.end_of_process(trace).is_some());
        match attempt.state {
            State::Failed if end == Some(Event::Failed) => Ok(()),
            // It stops its jobs when it shuts down, and obeys a kill or a cover however late.
            State::Failed => {
                let sent_at = attempt.sent_at.unwrap_or(run.due_at);
                let life = sent_at - DELIVERY..attempt.finished_at.unwrap_or(sent_at) + DELIVERY;
                let has_cause = job.is_stock && job.blocking == Blocking::CoverEarly
                    || self.faults_of(executor).any(|fault| meets(fault, &life));
                let says_so = STOP_WORDS.iter().any(|words| attempt.message.contains(words));
                require(has_cause && says_so && is_over, "failed, but its handler did not")
            }
            State::TimedOut => require(
                job.timeout_seconds.is_some() && is_over && end != Some(Event::Succeeded),
                "timed out, but no timeout had stopped its handler",
            ),
            State::Killed => {
                require(self.may_be_killed(job, run, attempt), "killed, though nothing kills it")?;
                require(is_over, "killed, but its handler had not been stopped")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_stock_loss(
        &self,
        job: &Job,
        run: &Run,
        attempt: &Attempt,
        executor: usize,
        held: &Range<Timestamp>,
    ) -> Check {
        let held = &(held.start - DELIVERY..held.end);
        let faults = || self.evidence.faults.iter();
        let has_ended = |fault: &Fault| fault.kind.action.ends_process() && meets(fault, held);
        let is_explained = match self.traces.get(&attempt.id) {
            // Its queue and its unsent results die with it.
            _ if self.faults_of(executor).any(has_ended) => true,
            // A trigger in doubt is not sent again, and a kill drops one that arrives with it.
            None => {
                let sending = held.start..held.start + DELIVERY + DELIVERY;
                let may_cause_doubt = |fault: &&Fault| {
                    matches!(fault.kind.part, Part::Admin | Part::Database)
                        || fault.strikes_executor(executor)
                };
                faults().filter(may_cause_doubt).any(|fault| meets(fault, &sending))
                    || self.may_be_killed(job, run, attempt)
            }
            // It sends a result again only every 30 s, so several may fail before one arrives.
            Some(_) => attempt.state != State::Lost && faults().any(|fault| meets(fault, held)),
        };
        require(is_explained, "lost on a stock executor, and no fault explains it")
    }

    /// Its own crash loses a bridge nothing that the application has started.
    pub(super) fn check_bridged_loss(
        &self,
        attempt: &Attempt,
        executor: usize,
        held: &Range<Timestamp>,
    ) -> Check {
        let has_ended = |fault: &Fault| fault.kind.action.ends_process() && meets(fault, held);
        let is_explained = self.faults_of(executor).any(has_ended)
            || self.time_out_of_reach(executor, held) >= LEAST_SILENCE;
        require(is_explained, "lost behind a bridge, and no fault explains it")?;
        let trace = self.traces.get(&attempt.id).filter(|_| attempt.state == State::Lost);
        require(
            trace.is_none_or(|&trace| self.end_of_process(trace).is_some()),
            "left lost, but its application lived on",
        )
    }

    fn end_of_process(&self, trace: Trace) -> Option<&Fault> {
        self.faults_of(trace.start.by.executor)
            .find(|fault| fault.kind.action.ends_process() && fault.life == trace.start.by.life)
    }
}

fn meets(fault: &Fault, period: &Range<Timestamp>) -> bool {
    !overlap(&fault.during, period).is_negative()
}
