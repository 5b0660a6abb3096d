//! Which times `/due-times` is to list.
//!
//! A past time has one own time, but an edit since may have given it another fire time, or a day
//! off. Where the job as it was and the job as it is disagree about that, either reading will do.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::oracle::{Era, Oracle};
use super::timetable::{DueTime, Job, Schedule, Timetable};
use super::work::Role;

#[derive(Default)]
pub struct Entry {
    /// It may be left out otherwise.
    pub is_required: bool,
    /// It is listed as one of these.
    pub readings: Vec<DueTime>,
}

impl Oracle {
    /// A fixed rate had no beat before the job was created, so nothing is asked about that time.
    pub fn listable_from(&self, from: Timestamp) -> Timestamp {
        match self.timetable.job.schedule {
            Schedule::FixedRate(_) => from.max(self.eras[0].since + SignedDuration::from_secs(1)),
            _ => from,
        }
    }

    /// By own time. Both ends are included.
    pub fn listing(&self, from: Timestamp, to: Timestamp) -> BTreeMap<Timestamp, Entry> {
        let mut entries = BTreeMap::<_, Entry>::new();
        for (own, era) in self.times_by_era(from, to) {
            let has_passed = |time: &DueTime| match self.state(own) {
                Some(_) => true,
                None => time.fires <= self.now && (self.is_paused || !self.is_coming(own)),
            };
            let is_listed = |time: &DueTime| has_passed(time) && !time.is_day_off;
            let readings = self.readings(own, era);
            if readings.iter().any(is_listed) {
                let is_required = readings.iter().all(is_listed) && own <= self.now;
                entries.insert(own, Entry { is_required, readings });
            }
        }
        for (&own, answer) in self.answers.range(from..=to) {
            let readings = self.readings(own, &self.eras[answer.era]);
            if readings.iter().any(|time| !time.is_day_off) || entries.contains_key(&own) {
                let entry = entries.entry(own).or_default();
                entry.readings.extend(readings.into_iter().chain([answer.time]));
            }
        }
        for run in self.work.runs.iter().filter(|run| run.role == Role::Root) {
            if (from..=to).contains(&run.time.own) {
                let entry = entries.entry(run.time.own).or_default();
                entry.is_required |= !run.is_gone;
                entry.readings.insert(0, run.time);
            }
        }
        entries
    }

    /// By the schedule that the job had at each, or by the present one before it was created.
    fn times_by_era(&self, from: Timestamp, to: Timestamp) -> Vec<(Timestamp, &Era)> {
        let present = &self.eras[self.eras.len() - 1];
        // Only a move lets a time fire before it has come.
        let is_cron = matches!(present.timetable.job.schedule, Schedule::Cron(_));
        let to = if is_cron { to } else { to.min(self.now) };
        let ends = self.eras.iter().map(|era| era.since.min(to)).chain([to]);
        let (mut times, mut start) = (Vec::new(), from);
        for (era, end) in [present].into_iter().chain(&self.eras).zip(ends) {
            times.extend(era.timetable.own_times_in(start, end).into_iter().map(|own| (own, era)));
            start = from.max(end + SignedDuration::from_millis(1));
        }
        times
    }

    /// On the present calendar: with the present spread and `days_off`, and if the schedule is
    /// another by now, also with those that the job had then.
    fn readings(&self, own: Timestamp, era: &Era) -> Vec<DueTime> {
        let (present, then) = (&self.timetable, &era.timetable);
        let as_now = Job { schedule: then.job.schedule.clone(), ..present.job.clone() };
        let earlier = self.eras.iter().flat_map(|era| &era.jobs).filter(|job| {
            job.schedule == then.job.schedule && job.schedule != present.job.schedule
        });
        let mut jobs = Vec::from_iter(earlier.cloned().chain([as_now]));
        jobs.dedup();
        let read = |job| Timetable { job, ..present.clone() }.due_time(own);
        jobs.into_iter().map(read).collect()
    }
}
