//! What a ledger's ended runs mean for incidents.

use std::collections::HashMap;

use super::book::Entry;
use super::{Book, Ledger};
use crate::model::incident::{Ending, Kind, Sign, Signal, Subject, Trouble};
use crate::model::job::Blocking;
use crate::model::run::State;
use crate::model::streak::Streak;
use crate::model::{JobId, Millis};

impl Ledger<'_> {
    /// Notes something of a held job, to be stored with the commit.
    pub fn signal(&mut self, job: JobId, sign: Sign) {
        if let Some(book) = self.books.get_mut(&job) {
            self.signals.push(book.signal(sign));
        }
    }

    pub(super) fn signal_outcomes(&mut self, streaks: &HashMap<JobId, Streak>) {
        for book in self.books.values_mut() {
            let streak = streaks.get(&book.job_id());
            for sign in book.setbacks(streak, self.now) {
                self.signals.push(book.signal(sign));
            }
            if let Some(sign) = book.relief(streak) {
                self.signals.push(book.signal(sign));
            }
        }
    }
}

impl Book {
    fn signal(&mut self, sign: Sign) -> Signal {
        match sign {
            Sign::Trouble(_) => self.cursor.alarmed = true,
            Sign::Relief(_) => self.cursor.alarmed = false,
            _ => {}
        }
        Signal { subject: Subject::Job(self.job_id()), sign }
    }

    /// Its failures, missed times and ends of slow runs, in the order of the runs.
    fn setbacks(&self, streak: Option<&Streak>, now: Millis) -> Vec<Sign> {
        let alarm = &self.job.spec.alarm;
        let has_failed = |entry: &&Entry| entry.became(State::is_failure);
        let new_failures = self.entries.iter().filter(has_failed).count() as i64;
        // A failure that a later run's success has overtaken is in no streak, but still counts.
        let mut in_a_row = streak.map_or(0, |streak| (streak.failures - new_failures).max(0));
        let mut signs = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.became(State::has_ended)) {
            let run = &entry.run;
            if run.state.is_failure() {
                in_a_row += 1;
                if in_a_row >= alarm.after_failures.unwrap_or(1).into() {
                    signs.push(Sign::Trouble(Trouble {
                        in_a_row,
                        ..Trouble::of_run(Kind::Failed, run, now)
                    }));
                }
            } else if entry.is_missed() && !alarm.ignore_missed {
                signs.push(Sign::Trouble(Trouble::of_run(Kind::Missed, run, now)));
            }
            if run.details.overran {
                signs.push(Sign::SlowRunEnded { run_id: run.id, state: run.state });
            }
        }
        signs
    }

    /// A healthy job's success is no signal, and costs no write.
    fn relief(&self, streak: Option<&Streak>) -> Option<Sign> {
        let success = self.entries.iter().rfind(|entry| entry.became(|s| s == State::Succeeded));
        let success = success.filter(|_| self.cursor.alarmed)?;
        let run_id = success.run.id;
        let corrects = success.stored.as_ref().is_some_and(|stored| stored.state.is_failure());
        match (streak, corrects) {
            (Some(_), corrects) => corrects.then_some(Sign::FailureWithdrawn),
            (None, true) => Some(Sign::Relief(Ending::Corrected { run_id })),
            (None, false) => Some(Sign::Relief(Ending::Succeeded { run_id })),
        }
    }
}

impl Entry {
    /// A due time that did not run, though no person, calendar or block strategy chose that.
    fn is_missed(&self) -> bool {
        let run = &self.run;
        let was_chosen = run.details.retries_stopped.is_some()
            || !self.job.spec.enabled
            || self.job.spec.blocking == Blocking::DiscardLater
                && run.details.missed.is_none()
                && !run.attempts.iter().any(|attempt| attempt.found_no_executor);
        let is_closed = run.details.closure.is_some();
        run.state == State::Skipped && run.cause.is_scheduled() && !was_chosen && !is_closed
    }
}
