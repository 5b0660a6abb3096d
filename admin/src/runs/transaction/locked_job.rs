//! One held job, with those of its runs that a transaction has loaded or added.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::calls::CallPlan;
use super::concurrency::{LONG_QUEUED, MANY_LIVE_RUNS};
use super::due_times::Lapse;
use crate::base::{JobId, Millis, RunId};
use crate::holds::hold::Holds;
use crate::jobs::job::{Blocking, Job};
use crate::runs::Cursor;
use crate::runs::run::{Run, State};

pub struct LockedJob {
    pub cursor: Cursor,
    /// The current revision.
    pub job: Arc<Job>,
    stored_cursor: Cursor,
    /// In the order of their ids.
    pub(super) entries: Vec<Entry>,
    pub(super) has_all_live: bool,
    /// The stock executors that a kill of the job may be on its way to.
    pub(super) kills_under_way: BTreeSet<String>,
    /// Set while its due times have been planned anew, and not yet been looked at.
    pub(super) lapse: Option<Lapse>,
    /// Records that an edit has made, which still need their ids.
    pub(super) unadded: Vec<Run>,
}

/// A run, and what it was before this transaction.
pub struct Entry {
    pub run: Run,
    /// The run's own revision, which all its attempts use.
    pub job: Arc<Job>,
    /// `None` for a new run.
    pub stored: Option<Run>,
}

impl Entry {
    pub fn has_changed(&self) -> bool {
        self.stored.as_ref() != Some(&self.run)
    }

    /// Whether this transaction moved the run into such a state.
    pub fn became(&self, such: impl Fn(State) -> bool) -> bool {
        such(self.run.state) && !self.stored.as_ref().is_some_and(|stored| such(stored.state))
    }

    pub fn settle(&mut self, now: Millis) {
        self.run.settle(&self.job.spec.retry, now);
    }
}

impl LockedJob {
    pub(super) fn new(cursor: Cursor, job: Arc<Job>) -> Self {
        Self {
            stored_cursor: cursor.clone(),
            cursor,
            job,
            entries: Vec::new(),
            has_all_live: false,
            kills_under_way: BTreeSet::new(),
            lapse: None,
            unadded: Vec::new(),
        }
    }

    pub fn job_id(&self) -> JobId {
        self.cursor.job_id
    }

    pub fn changes(&self) -> &[Entry] {
        &self.entries
    }

    pub fn runs(&mut self) -> impl Iterator<Item = &mut Run> {
        self.entries.iter_mut().map(|entry| &mut entry.run)
    }

    pub fn run(&mut self, id: RunId) -> Option<&mut Run> {
        self.position(id).ok().map(|position| &mut self.entries[position].run)
    }

    /// With the revision that it uses.
    pub fn run_with_job(&mut self, id: RunId) -> Option<(&mut Run, &Job)> {
        let position = self.position(id).ok()?;
        let entry = &mut self.entries[position];
        Some((&mut entry.run, &entry.job))
    }

    fn position(&self, id: RunId) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.run.id)
    }

    pub(super) fn insert(&mut self, entry: Entry) {
        if let Err(position) = self.position(entry.run.id) {
            self.entries.reserve_exact(usize::from(self.entries.is_empty()));
            self.entries.insert(position, entry);
        }
    }

    pub(super) fn append(&mut self, mut run: Run, id: RunId) {
        run.id = id;
        run.previous_id = self.cursor.last_run_id.replace(id);
        if run.cause.is_scheduled() && self.job.has_fixed_delay() && !run.attempts.is_empty() {
            self.cursor.awaited_run_id = Some(id);
            self.cursor.set_next(None);
        }
        if let Some((_, last)) = run.answers() {
            self.cursor.answered_through = self.cursor.answered_through.max(last);
        }
        if let Some(first) = run.attempts.first_mut() {
            first.id = id;
        }
        self.insert(Entry { run, job: self.job.clone(), stored: None });
    }

    pub(super) fn changed_cursor(&mut self, now: Millis) -> Option<&Cursor> {
        if self.cursor.next_due_at != self.stored_cursor.next_due_at {
            self.cursor.planned_at = self.cursor.planned_at.max(now);
        }
        Some(&self.cursor).filter(|&cursor| *cursor != self.stored_cursor)
    }

    pub(super) fn settle(&mut self, now: Millis) {
        self.entries.iter_mut().for_each(|entry| entry.settle(now));
    }

    /// Whether the next step depends on the job's other live runs. The usual one does not.
    pub(super) fn needs_all_live(&self, now: Millis) -> bool {
        let depends_on_others = |entry: &Entry| {
            let covers =
                entry.job.spec.blocking == Blocking::CoverEarly || self.cursor.needs_live_runs;
            if covers && entry.run.attempts.iter().any(|attempt| attempt.bounced_from.is_some()) {
                return true;
            }
            let mut due = entry.run.attempts.iter().filter(|attempt| attempt.is_due(now));
            due.any(|attempt| match &attempt.delivery {
                None => covers,
                Some(delivery) if delivery.is_native() => {
                    attempt.state == State::Queued && now - delivery.sent_at >= LONG_QUEUED
                }
                Some(_) => attempt.state == State::Queued || attempt.awaits_kill(),
            })
        };
        let moves_the_gate =
            |entry: &Entry| entry.became(State::has_ended) || !entry.run.has_begun();
        let limited =
            self.job.spec.run_limit().is_some() && self.entries.iter().any(moves_the_gate);
        !self.has_all_live && (limited || self.entries.iter().any(depends_on_others))
    }

    fn executors_being_killed_on(&self, now: Millis) -> BTreeSet<String> {
        let attempts = self.entries.iter().flat_map(|entry| &entry.run.attempts);
        let victims = attempts.filter(|attempt| attempt.has_kill_under_way(now));
        victims.filter_map(|attempt| Some(attempt.executor()?.to_owned())).collect()
    }

    /// Takes every step that is due, oldest run first.
    pub(super) fn advance(&mut self, plan: &mut CallPlan, holds: &Holds) {
        self.unmark_uncovered();
        self.kills_under_way = self.executors_being_killed_on(plan.now);
        for position in 0..self.entries.len() {
            if self.passes_holds(position, holds, plan.now)
                && !self.entries[position].run.details.awaits_jobs
                && self.passes_gate(position, plan.now)
            {
                self.place_attempts(position, plan);
            }
            self.entries[position].settle(plan.now);
        }
        self.watch_attempts(plan);
        self.settle(plan.now);
        if self.has_all_live {
            let live = || self.entries.iter().filter(|entry| !entry.run.state.has_ended());
            self.cursor.needs_live_runs = live().count() >= MANY_LIVE_RUNS
                || !self.executors_being_killed_on(plan.now).is_empty()
                || live().any(|entry| entry.job.task_changed_at != self.job.task_changed_at);
        }
    }
}
