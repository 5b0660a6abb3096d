//! What a hold does to a job's runs and due times.
//!
//! A due time that its misfire policy would skip is recorded at once. One that the policy would catch
//! up is a run that waits, until later ones take its place or the hold ends.

use jiff::tz::TimeZone;

use super::due_times::misfire_rule;
use super::{Entry, LockedJob, RunTransaction};
use crate::base::{JobId, Millis};
use crate::calendars::calendar::Calendars;
use crate::db::Result;
use crate::holds::hold::Holds;
use crate::jobs::placeholders::Inputs;
use crate::runs::attempt::HELD_DUE_TIME;
use crate::runs::run::{Run, State};
use crate::schedules::misfire;
use crate::texts;

impl RunTransaction<'_> {
    /// Whether the job is held, or one that leads to it.
    pub async fn is_held_up(&mut self, job: JobId) -> Result<bool> {
        if self.holds.on(self.now).next().is_none() {
            return Ok(false);
        }
        let jobs = self.tx.job_entries(&Vec::from_iter(self.graph.ancestors(job))).await?;
        Ok(jobs.iter().any(|job| self.holds.of(job.id, job.group_id, self.now).is_some()))
    }

    /// For the jobs that have just got another held due time.
    pub(super) async fn thin_out_held_times(&mut self) -> Result<()> {
        let is_new = |entry: &&Entry| entry.stored.is_none() && entry.run.is_held_due_time();
        let jobs = Vec::from_iter(self.changes().filter(is_new).map(|entry| entry.run.job_id));
        if jobs.is_empty() {
            return Ok(());
        }
        let earlier = self.tx.run_ids_waking(&jobs, HELD_DUE_TIME..=HELD_DUE_TIME).await?;
        self.load(&earlier).await?;
        let (calendars, now) = (self.calendars.clone(), self.now);
        self.locked_jobs().for_each(|locked_job| locked_job.thin_out_held_times(&calendars, now));
        Ok(())
    }
}

impl LockedJob {
    /// Whether the run may go on. If not, it is parked.
    pub(super) fn passes_holds(&mut self, position: usize, holds: &Holds, now: Millis) -> bool {
        let run = &mut self.entries[position].run;
        match run.hold_among(holds, now) {
            Some(hold) => {
                run.hold(hold, now);
                return false;
            }
            // The others go when their turn in the job's backlog comes.
            None if run.is_held() && run.has_begun() => run.unhold(now),
            None => {}
        }
        !run.is_held()
    }

    /// Skips the held due times that the job's misfire policy would not catch up. All are loaded.
    pub fn thin_out_held_times(&mut self, calendars: &Calendars, now: Millis) {
        let job = self.job.clone();
        let Some(agenda) = job.agenda(calendars) else { return };
        let kept = misfire::to_catch_up(&agenda, job.spec.misfire, now) as usize;
        let rule = misfire_rule(&agenda, job.spec.misfire, now);
        let held = self.entries.iter_mut().rev().filter(|entry| entry.run.is_held_due_time());
        for attempt in held.skip(kept).flat_map(|entry| &mut entry.run.attempts) {
            attempt.end(State::Skipped, texts::held_time_skipped(&attempt.message, &rule), now);
        }
    }

    /// A due time is caught up with the job as it is now, as after an outage. A hold is often for a deploy.
    pub fn let_go(
        &mut self,
        is_chosen: impl Fn(&Run) -> bool,
        default_zone: &TimeZone,
        now: Millis,
    ) {
        let job = &self.job;
        for entry in self.entries.iter_mut().filter(|entry| is_chosen(&entry.run)) {
            let old = &entry.run;
            if old.is_held_due_time() && old.revision != job.revision {
                let mut run = Run::new(job, old.cause, old.timing(), old.created_at);
                (run.id, run.root_id, run.previous_id) = (old.id, old.root_id, old.previous_id);
                run.attempts.clone_from(&old.attempts);
                (run.details.hold_id, run.details.let_through_past) =
                    (old.details.hold_id, old.details.let_through_past);
                run.details.let_through_by.clone_from(&old.details.let_through_by);
                entry.run = run.with_placeholders(
                    job,
                    job.zone().unwrap_or(default_zone),
                    Inputs::default(),
                );
                entry.job = job.clone();
            }
            entry.run.unhold(now);
        }
    }
}
