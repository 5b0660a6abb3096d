//! Gives due times their records, and keeps each job's next due time right.
//!
//! A cursor names the job's first unanswered own time, and a record moves it on. Only an edit or
//! a corrected clock puts it back among times that have their records. It then lists those, so
//! that they are passed over.

use std::collections::{HashMap, HashSet};

use super::{LockedJob, RunTransaction};
use crate::base::time::{MINUTE, SECOND, timestamp};
use crate::base::{JobId, Millis};
use crate::calendars::calendar::Calendars;
use crate::db::Result;
use crate::holds::hold::{Hold, Holds};
use crate::jobs::job::{Blocking, Job, Misfire};
use crate::runs::run::{Cause, Missed, Run, State};
use crate::schedules::agenda::{Agenda, Interval, Stretch};
use crate::schedules::misfire::{self, Answer, FIRE_ALL_CAP, LATE_LIMIT};
use crate::schedules::schedule::Timetable;
use crate::texts::{self, Text};

/// Why due times did not fire on time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lapse {
    Outage,
    /// An edit of the job or its calendar put them into the past.
    Edit,
    /// A job that is due once was saved after its time.
    SavedLate,
    /// They were waiting for a spread or a move when the job got another schedule.
    NewSchedule,
    /// Likewise when the job, which has a fixed rate, was paused.
    Pause,
}

impl RunTransaction<'_> {
    /// Adds the records for the held jobs' due times up to now, and moves their cursors past
    /// them. Jobs that come after `max_runs` are left as they are.
    pub async fn answer_due_times(&mut self, max_runs: usize) -> Result<()> {
        let (now, calendars) = (self.trusted_now()?, self.calendars.clone());
        self.follow_zone_rules()?;
        self.pass_over_answered().await?;
        let (mut runs, holds) = (Vec::new(), self.holds.clone());
        // Longest due first, or under overload the same jobs would be left out each time.
        let mut locked_jobs: Vec<_> = self.locked_jobs().collect();
        locked_jobs.sort_by_key(|locked_job| locked_job.cursor.next_due_at);
        for locked_job in locked_jobs {
            if runs.len() < max_runs {
                runs.extend(locked_job.answer_due_times(&calendars, &holds, now));
            }
        }
        let runs = self.lengthen_closed_stretches(runs).await?;
        self.add(runs).await?;
        self.thin_out_held_times().await
    }

    /// Leaves out the jobs whose next run may be held, discarded or cover another because of a run
    /// that is live, as that may just have ended. Returns whether there were any.
    pub async fn leave_out_contested(&mut self) -> Result<bool> {
        let weighs_runs = |locked_job: &&LockedJob| {
            let spec = &locked_job.job.spec;
            spec.run_limit().is_some()
                || spec.blocking == Blocking::CoverEarly
                || locked_job.cursor.needs_live_runs
        };
        let jobs: Vec<_> =
            self.locked_jobs.values().filter(weighs_runs).map(LockedJob::job_id).collect();
        let contested = self.tx.jobs_with_live_runs(&jobs).await?;
        for job in &contested {
            self.locked_jobs.remove(job);
        }
        Ok(!contested.is_empty())
    }

    /// An edit or a step of the clock can put a job's next time before times that already have
    /// records. This looks those up, so that they do not fire again. Other jobs need no query.
    pub(super) async fn pass_over_answered(&mut self) -> Result<()> {
        let (now, calendars) = (self.now, self.calendars.clone());
        let mut searches = HashMap::<Option<Interval>, (Vec<JobId>, Interval)>::new();
        for LockedJob { cursor, job, .. } in self.locked_jobs.values() {
            let is_among_records = |&next: &Millis| {
                next <= cursor.answered_through && cursor.answered_ahead.is_empty()
            };
            let Some(next) = cursor.next_scheduled_for().filter(is_among_records) else { continue };
            // The repeating schedules share one search.
            let own_range = match job.timetable {
                Some(Ok(Timetable::Once(_))) => Some((next, next)),
                Some(Ok(Timetable::Delay(_))) => Some((next, next.max(now) + MINUTE)),
                _ => None,
            };
            let (from, to) = own_range.unwrap_or((next, cursor.answered_through));
            let (jobs, range) = searches.entry(own_range).or_insert((Vec::new(), (from, to)));
            jobs.push(job.id);
            *range = (range.0.min(from), range.1.max(to));
        }
        for (jobs, range) in searches.into_values() {
            let mut answered = HashMap::<_, Vec<_>>::new();
            for (job, times) in self.tx.answered_times(&jobs, range).await? {
                answered.entry(job).or_default().push(times);
            }
            for job in jobs {
                let Some(locked_job) = self.locked_jobs.get_mut(&job) else { continue };
                locked_job.pass_over(answered.remove(&job).unwrap_or_default(), &calendars);
            }
        }
        Ok(())
    }

    /// A stretch that the calendar or a hold skips is one record, which grows as its times pass.
    /// So it never claims a time that an edit could still let run.
    async fn lengthen_closed_stretches(&mut self, mut runs: Vec<Run>) -> Result<Vec<Run>> {
        let closed = runs.iter().filter(|run| {
            run.cause == Cause::Calendar
                || run.details.hold_id.is_some() && run.details.missed.is_some()
        });
        let latest: Vec<_> =
            closed.filter_map(|run| self.locked_jobs[&run.job_id].cursor.last_run_id).collect();
        if latest.is_empty() {
            return Ok(runs);
        }
        self.load(&latest).await?;
        let (calendars, mut seen) = (self.calendars.clone(), HashSet::new());
        let (holds, now) = (self.holds.clone(), self.now);
        runs.retain(|run| {
            let locked_job =
                self.locked_jobs.get_mut(&run.job_id).filter(|_| seen.insert(run.job_id));
            locked_job
                .and_then(|locked_job| locked_job.lengthen_by(run, (&calendars, &holds), now))
                .is_none()
        });
        Ok(runs)
    }

    /// The end of a run, whatever its outcome, starts its job's fixed delay.
    pub(super) fn count_delays(&mut self) {
        for locked_job in self.locked_jobs.values_mut() {
            let awaited = locked_job.cursor.awaited_run_id.and_then(|id| locked_job.run(id));
            let Some(end) = awaited.and_then(|run| run.finished_at()) else { continue };
            // The end is by the executor's clock, which must not put the next run off.
            let end = end.min(self.now) + SECOND - 1;
            let soonest = self.now - self.now.rem_euclid(SECOND);
            let next = locked_job.job.first_due_after(end, &self.calendars).map(|next| {
                let later = (soonest - next.due_at).max(0);
                (next.scheduled_for + later, next.due_at + later)
            });
            locked_job.cursor.awaited_run_id = None;
            locked_job.cursor.set_next(next);
        }
    }
}

impl LockedJob {
    /// Makes `time` the job's next own time.
    pub(super) fn plan(&mut self, agenda: &Agenda, time: Option<Millis>) {
        let is_other_time = time != self.cursor.next_scheduled_for();
        self.cursor.set_next(time.map(|time| (time, agenda.due_at(time))));
        if is_other_time {
            self.note_planned_offset();
        }
    }

    /// `answered` is what is stored. This transaction may have added more.
    fn pass_over(&mut self, mut answered: Vec<Interval>, calendars: &Calendars) {
        let job = self.job.clone();
        let (Some(agenda), Some(mut next)) =
            (job.agenda(calendars), self.cursor.next_scheduled_for())
        else {
            return;
        };
        // The loaded runs say more than the database, if this transaction has changed them.
        for entry in &self.entries {
            let before = entry.stored.as_ref().and_then(Run::answers);
            let first = before.map(|(first, _)| (first, first));
            answered.retain(|&times| ![before, first].contains(&Some(times)));
            answered.extend(entry.run.answers());
        }
        answered.sort_unstable();
        if job.has_fixed_delay() {
            // It has no fixed times, so it only needs one that is not taken.
            while answered.iter().any(|&(first, _)| first == next) {
                next += SECOND;
            }
            return self.plan(&agenda, Some(next));
        }
        let answered = agenda.joined(next, answered);
        let next = agenda.without(&answered).after(next, next - 1);
        self.cursor.answered_ahead = answered;
        self.plan(&agenda, next);
    }

    fn answer_due_times(&mut self, calendars: &Calendars, holds: &Holds, now: Millis) -> Vec<Run> {
        let (job, lapse) = (self.job.clone(), self.lapse.take().unwrap_or(Lapse::Outage));
        let is_due = self.cursor.next_due_at.is_some_and(|due_at| due_at <= now);
        let Some(mut first) = self.cursor.next_scheduled_for().filter(|_| is_due) else {
            return Vec::new();
        };
        let answered = std::mem::take(&mut self.cursor.answered_ahead);
        let other_rules = self.timetable_of_other_rules();
        let agenda = match job.try_agenda(calendars) {
            Some(Ok(agenda)) => agenda
                .with_timetable(other_rules.as_ref().unwrap_or(agenda.timetable))
                .without(&answered),
            broken => {
                self.cursor.set_next(None);
                let record = |invalid| {
                    let reason = texts::schedule_stopped(&invalid);
                    Run::new(&job, Cause::Schedule, first, now).never_tried(State::Failed, reason)
                };
                return broken.and_then(|agenda| agenda.err()).map(record).into_iter().collect();
            }
        };
        // The clock had stepped back, and is where it was again. Nothing was missed in between.
        let has_returned = now >= self.cursor.planned_at && agenda.due_at(first) < now - LATE_LIMIT;
        if let Some(resumed) = self.cursor.rewound_from.filter(|_| has_returned) {
            first = first.max(agenda.after(first, resumed - 1).unwrap_or(resumed));
        }
        let policy = if lapse == Lapse::SavedLate { Misfire::Skip } else { job.spec.misfire };
        let (answers, next) = misfire::answer(&agenda, policy, first, now);
        // A delay counts from now, unless a run is added that it must wait for.
        let restarts = job.has_fixed_delay() && !answers.is_empty();
        let next = if restarts { agenda.first_after(now) } else { next };
        let runs = match holds.of(job.id, job.group_id, now).filter(|_| lapse != Lapse::SavedLate) {
            Some(hold) => held_records(&job, &agenda, answers, hold, now),
            None => records(&job, &agenda, answers, (lapse, policy), now),
        };
        let next = next.map(|time| (time, agenda.due_at(time)));
        self.cursor.answered_ahead = answered;
        self.cursor.set_next(next);
        match other_rules {
            Some(_) => self.follow_zone_rules(calendars, now),
            None => self.note_planned_offset(),
        }
        runs
    }

    /// `None` unless the job's latest record is the beginning of the same stretch.
    fn lengthen_by(
        &mut self,
        more: &Run,
        (calendars, holds): (&Calendars, &Holds),
        now: Millis,
    ) -> Option<()> {
        let (job, closure) = (self.job.clone(), more.details.closure);
        let hold = holds.0.iter().find(|hold| Some(hold.id) == more.details.hold_id);
        (closure.is_some() || hold.is_some()).then_some(())?;
        let agenda = job.agenda(calendars)?;
        let record = self.run(self.cursor.last_run_id?)?;
        let (so_far, added) = (record.details.missed?, more.details.missed?);
        let (last_so_far, last) = (so_far.last_scheduled_for(), added.last_scheduled_for());
        let adjoins = match job.has_fixed_delay() {
            true => last_so_far < more.scheduled_for,
            false => agenda.following(last_so_far) == Some(more.scheduled_for),
        };
        // After an edit of the calendar, the reason could no longer be told for the whole.
        let is_alike = (record.details.closure, record.revision) == (closure, more.revision)
            && record.details.hold_id == more.details.hold_id
            && agenda.closure(record.scheduled_for).0 == closure;
        if !adjoins || !is_alike {
            return None;
        }
        let count = so_far.count + added.count;
        record.details.missed = Some(Missed::new(count, agenda.timing(last)));
        let stretch = Stretch { first: record.scheduled_for, last, count, closure };
        record.reason = Some(match hold {
            Some(hold) => why_held(&job, &agenda, stretch, hold, now),
            None => agenda.why_closed(stretch),
        });
        self.cursor.answered_through = self.cursor.answered_through.max(last);
        Some(())
    }
}

pub(super) fn records(
    job: &Job,
    agenda: &Agenda,
    answers: Vec<Answer>,
    (lapse, policy): (Lapse, Misfire),
    now: Millis,
) -> Vec<Run> {
    let new = |cause, time| {
        let mut run = Run::new(job, cause, agenda.timing(time), now);
        run.details.is_missed_by_edit = cause == Cause::Misfire && lapse != Lapse::Outage;
        run
    };
    let record = |answer| match answer {
        Answer::OnTime(time) => new(Cause::Schedule, time),
        Answer::CaughtUp(time) => new(Cause::Misfire, time),
        Answer::Skipped(stretch) => {
            let (cause, reason) = match stretch.closure {
                Some(_) => (Cause::Calendar, agenda.why_closed(stretch)),
                None => (Cause::Misfire, why_missed(agenda, stretch, (lapse, policy), now)),
            };
            let mut run = new(cause, stretch.first);
            run.details.missed = Some(Missed::new(stretch.count, agenda.timing(stretch.last)));
            run.details.closure = stretch.closure;
            run.never_tried(State::Skipped, reason)
        }
    };
    answers.into_iter().map(record).collect()
}

/// Under a hold every time is missed. Those that are to be caught up wait for its end.
fn held_records(
    job: &Job,
    agenda: &Agenda,
    answers: Vec<Answer>,
    hold: &Hold,
    now: Millis,
) -> Vec<Run> {
    let policy = job.spec.misfire;
    let missed = |answer| match answer {
        Answer::OnTime(time) if misfire::to_catch_up(agenda, policy, now) > 0 => {
            Answer::CaughtUp(time)
        }
        Answer::OnTime(time) => {
            Answer::Skipped(Stretch { first: time, last: time, count: 1, closure: None })
        }
        answer => answer,
    };
    let answers = Vec::from_iter(answers.into_iter().map(missed));
    let mut runs = records(job, agenda, answers.clone(), (Lapse::Outage, policy), now);
    for (run, answer) in
        runs.iter_mut().zip(answers).filter(|(run, _)| run.cause != Cause::Calendar)
    {
        run.details.hold_id = Some(hold.id);
        match answer {
            Answer::Skipped(stretch) => {
                run.reason = Some(why_held(job, agenda, stretch, hold, now))
            }
            _ => run.hold(hold, now),
        }
    }
    runs
}

fn why_held(job: &Job, agenda: &Agenda, stretch: Stretch, hold: &Hold, now: Millis) -> Text {
    texts::held_times(
        times_of(agenda, stretch),
        hold.why(),
        misfire_rule(agenda, job.spec.misfire, now),
    )
}

fn times_of(agenda: &Agenda, Stretch { first, last, count, .. }: Stretch) -> Text {
    let (first, last) = (timestamp(agenda.due_at(first)), timestamp(agenda.due_at(last)));
    match count {
        1 => texts::one_due_time(first),
        _ => texts::several_due_times(count, first, last),
    }
}

/// Why a missed time is not caught up.
pub(super) fn misfire_rule(agenda: &Agenda, policy: Misfire, now: Millis) -> Text {
    match policy {
        Misfire::Skip => texts::misfire_skips(),
        _ if agenda.is_blacked_out(now) => texts::misfire_in_blackout(),
        Misfire::FireOnce => texts::misfire_fires_once(),
        Misfire::FireAll => texts::misfire_fires_latest(FIRE_ALL_CAP),
    }
}

fn why_missed(
    agenda: &Agenda,
    stretch: Stretch,
    (lapse, policy): (Lapse, Misfire),
    now: Millis,
) -> Text {
    let (what, rule) = (times_of(agenda, stretch), misfire_rule(agenda, policy, now));
    match lapse {
        Lapse::Outage => texts::missed_in_outage(&what, &rule),
        Lapse::Edit => texts::missed_by_edit(&what, &rule),
        Lapse::SavedLate => texts::saved_late(&what, LATE_LIMIT / SECOND),
        Lapse::NewSchedule => texts::dropped_by_new_schedule(&what),
        Lapse::Pause => texts::dropped_by_pause(&what),
    }
}
