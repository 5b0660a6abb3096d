//! What an edit of a job or of its calendar does to the job's due times.
//!
//! The caller has answered all that was due before the edit. The times that are still unanswered
//! keep their identity, and only get new instants. Those in the past are answered with the commit.

use std::sync::Arc;

use super::due_times::{Lapse, records};
use super::{LockedJob, RunTransaction};
use crate::base::Millis;
use crate::calendars::calendar::Calendars;
use crate::db::Result;
use crate::jobs::job::{Job, Misfire};
use crate::runs::Cursor;
use crate::runs::run::Run;
use crate::schedules::agenda::Agenda;
use crate::schedules::misfire;
use crate::schedules::schedule::Timetable;

impl RunTransaction<'_> {
    /// Holds a job that has just been stored for the first time.
    pub fn adopt(&mut self, job: Job) {
        let (job, calendars) = (Arc::new(job), self.calendars.clone());
        let mut locked_job = LockedJob::new(Cursor::default(), job.clone());
        (locked_job.cursor.job_id, locked_job.cursor.revision) = (job.id, job.revision);
        if let Some(agenda) = job.agenda(&calendars).filter(|_| job.spec.enabled) {
            locked_job.begin_schedule(&agenda, self.now);
        }
        self.locked_jobs.insert(job.id, locked_job);
    }

    pub(super) async fn answer_edits(&mut self) -> Result<()> {
        if self.locked_jobs.values().all(|locked_job| locked_job.lapse.is_none()) {
            return Ok(());
        }
        let records = self
            .locked_jobs()
            .flat_map(|locked_job| std::mem::take(&mut locked_job.unadded))
            .collect();
        self.add(records).await?;
        self.answer_due_times(usize::MAX).await
    }
}

impl LockedJob {
    /// Makes a revision that was just saved the current one.
    pub fn revise(&mut self, job: Job, calendars: &Calendars, now: Millis) {
        let job = Arc::new(job);
        let old = std::mem::replace(&mut self.job, job.clone());
        let cursor = &mut self.cursor;
        cursor.revision = job.revision;
        cursor.needs_live_runs |= job.task_changed_at != old.task_changed_at;
        cursor.awaited_run_id.take_if(|_| !job.has_fixed_delay());
        let (before, agenda) = (old.agenda(calendars), job.agenda(calendars));
        let is_same_schedule = job.spec.is_scheduled_like(&old.spec);
        let mut pending = cursor.next_scheduled_for();
        let paused_before = cursor.paused_before.take().filter(|_| is_same_schedule);
        if !job.spec.enabled || cursor.awaited_run_id.is_some() {
            match pending.zip(before) {
                // After a resume, a fixed rate counts from then on. So the times that have come but are
                // still waiting for their spread would never fire, and get their record now.
                Some((first, before)) if matches!(before.timetable, Timetable::Every(_)) => {
                    self.answer_pending((&old, before), None, first, now);
                }
                Some((first, before)) if is_same_schedule && !job.has_fixed_delay() => {
                    cursor.paused_before = Some((first, before.due_at(first)));
                }
                _ => cursor.paused_before = paused_before,
            }
            return self.cursor.set_next(None);
        }
        if let (Some(first), Some(before)) = (pending, before)
            && !(is_same_schedule && job.spec.ends_at == old.spec.ends_at)
            && !agenda.is_some_and(|agenda| {
                let has_first = match is_same_schedule {
                    true => agenda.unless_over(first).is_some(),
                    false => has_time(&agenda, first),
                };
                has_first && have_same_times(&before, &agenda, first, now)
            })
        {
            self.answer_pending((&old, before), agenda, first, now);
            pending = None;
        }
        let Some(agenda) = agenda else { return self.cursor.set_next(None) };
        match pending.filter(|_| before.is_some()) {
            Some(first) if is_same_schedule => {
                let had_moved = job.spec.calendar != old.spec.calendar;
                self.retime(&agenda, first, had_moved, now);
            }
            Some(first) => {
                let earliest = agenda.first_after(now).map_or(first, |fresh| fresh.min(first));
                self.replan(&agenda, Some(earliest), Lapse::Edit);
            }
            None if is_same_schedule => {
                // The pause was over before that time was to fire, so only an edit can have passed it.
                let spared = paused_before.filter(|&(_, due_at)| due_at > now);
                let spared = spared.and_then(|(time, _)| agenda.unless_over(time));
                self.replan(
                    &agenda,
                    spared.into_iter().chain(agenda.first_after(now)).min(),
                    Lapse::Edit,
                );
            }
            None => self.begin_schedule(&agenda, now),
        }
    }

    /// After an edit of the job's calendar.
    pub fn follow_calendar(&mut self, calendars: &Calendars, now: Millis) {
        let job = self.job.clone();
        let Some(agenda) = job.agenda(calendars).filter(Agenda::moves) else { return };
        match self.cursor.next_scheduled_for() {
            Some(first) => self.retime(&agenda, first, true, now),
            None if job.spec.enabled => self.replan(&agenda, agenda.first_after(now), Lapse::Edit),
            None => {}
        }
    }

    /// Gives the unanswered times from `first` on their present instants.
    fn retime(&mut self, agenda: &Agenda, first: Millis, moves_differ: bool, now: Millis) {
        // A time that had moved into a pause may now be still to come.
        let is_cron = agenda.timetable.zone().is_some();
        let coming = (moves_differ && is_cron)
            .then(|| agenda.after(first, agenda.due_through(now).max(now)))
            .flatten();
        match coming.filter(|&coming| coming < first) {
            Some(coming) => self.replan(agenda, Some(coming), Lapse::Edit),
            None => {
                self.lapse.get_or_insert(Lapse::Edit);
                self.plan(agenda, Some(first));
            }
        }
    }

    fn begin_schedule(&mut self, agenda: &Agenda, now: Millis) {
        match agenda.timetable {
            // A one-off job gets a record even if its time has already passed.
            Timetable::Once(at) => self.replan(agenda, agenda.after(*at, at - 1), Lapse::SavedLate),
            _ => self.replan(agenda, agenda.first_after(now), Lapse::Edit),
        }
    }

    /// Puts the cursor at `time`, which may have records at or after it.
    pub(super) fn replan(&mut self, agenda: &Agenda, time: Option<Millis>, lapse: Lapse) {
        self.lapse = Some(lapse);
        self.cursor.rewound_from = None;
        self.cursor.answered_ahead.clear();
        self.plan(agenda, time);
        self.note_planned_offset();
    }

    /// Answers the times that had come under the `old` schedule and were still to fire.
    fn answer_pending(
        &mut self,
        (old, before): (&Job, Agenda),
        new: Option<Agenda>,
        first: Millis,
        now: Millis,
    ) {
        if old.has_fixed_delay() {
            return;
        }
        let is_still_wanted = new.is_some_and(|new| has_time(&new, first));
        let policy = if is_still_wanted { self.job.spec.misfire } else { Misfire::Skip };
        let before = before.without(&self.cursor.answered_ahead);
        let answers = misfire::answer_missed(&before, policy, first, now, now).0;
        let lapse = if self.job.spec.enabled { Lapse::NewSchedule } else { Lapse::Pause };
        let mut runs = records(old, &before, answers, (lapse, policy), now);
        for run in runs.iter_mut().filter(|run| !run.attempts.is_empty()) {
            *run = Run { revision: self.job.revision, group_id: self.job.group_id, ..run.clone() };
        }
        self.unadded = runs;
        self.lapse = Some(Lapse::Edit);
    }
}

/// A fixed rate or delay begins anew with its schedule, so it has none of the earlier times.
fn has_time(agenda: &Agenda, time: Millis) -> bool {
    matches!(agenda.timetable, Timetable::Cron(..) | Timetable::Once(_))
        && agenda.any_after(time, time - 1) == Some(time)
}

/// Whether both schedules have the same times from `first` to the last that has come.
fn have_same_times(old: &Agenda, new: &Agenda, first: Millis, now: Millis) -> bool {
    const COMPARED: usize = 100_000;
    let until = new.due_through(now).max(now);
    let times = |agenda: &Agenda| {
        let each = std::iter::successors(Some(first), |&time| agenda.any_after(first, time));
        each.take_while(|&time| time <= until).take(COMPARED).collect::<Vec<_>>()
    };
    times(old) == times(new)
}
