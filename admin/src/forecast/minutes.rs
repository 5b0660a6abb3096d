//! The next 24 hours of some jobs, minute by minute, from their schedules and usual durations.

use crate::base::time::{MINUTE, SECOND};
use crate::base::{JobId, Millis};
use crate::schedules::agenda::Agenda;
use crate::schedules::schedule::Timetable;

pub const MINUTES: usize = 24 * 60;
/// A minute is crowded if this many jobs start in it, and three times as many as in the average one.
const CROWD: usize = 10;
const CROWD_FACTOR: usize = 3;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Minute {
    /// The jobs that start in it.
    pub jobs: Vec<JobId>,
    pub starts: u64,
    /// How many runs are under way, on average.
    pub running: f64,
}

/// A job that is usually still running when it is due again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overrun {
    pub job_id: JobId,
    pub duration: Millis,
    pub period: Millis,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Forecast {
    /// The start of its first minute.
    pub from: Millis,
    pub minutes: Vec<Minute>,
    pub overruns: Vec<Overrun>,
}

/// The due times of one schedule, by minute.
#[derive(Debug, Clone, Default)]
pub struct Pattern {
    /// Each minute that has any, with its first due time and their number.
    minutes: Vec<(usize, Millis, u64)>,
    /// The least time from one that runs to the next.
    period: Option<Millis>,
}

impl Forecast {
    pub fn new(now: Millis) -> Self {
        Self {
            from: now - now.rem_euclid(MINUTE),
            minutes: vec![Minute::default(); MINUTES],
            overruns: Vec::new(),
        }
    }

    fn end(&self) -> Millis {
        self.from + MINUTES as Millis * MINUTE
    }

    fn minute_of(&self, at: Millis) -> usize {
        usize::try_from((at - self.from) / MINUTE).unwrap_or(0)
    }

    /// From the own time `first` on. A fixed delay is taken to repeat after `duration`.
    pub fn pattern(&self, agenda: Agenda, first: Millis, duration: Millis) -> Pattern {
        let repeating = match agenda.timetable {
            Timetable::Delay(delay) => {
                Some(Timetable::Every(delay + (duration + SECOND - 1) / SECOND * SECOND))
            }
            _ => None,
        };
        let agenda =
            repeating.as_ref().map_or(agenda, |timetable| agenda.with_timetable(timetable));
        let mut pattern = Pattern::default();
        let mut next = agenda.after(first, agenda.due_through(self.from - 1).max(first - 1));
        while let Some(time) = next.filter(|&time| agenda.due_at(time) < self.end()) {
            let (due_at, (closure, mut until)) = (agenda.due_at(time), agenda.closure(time));
            if closure.is_none() {
                let minute = self.minute_of(due_at);
                let end_of_minute = self.from + (minute as Millis + 1) * MINUTE - 1;
                until = until.min(time + (end_of_minute - due_at));
                pattern.minutes.push((minute, due_at, agenda.count(time, until)));
                let following = agenda
                    .following(time)
                    .filter(|&next| repeating.is_none() && agenda.closure(next).0.is_none());
                let period = following.map(|next| agenda.due_at(next) - due_at);
                pattern.period = pattern.period.into_iter().chain(period).min();
            }
            next = agenda.after(time, until);
        }
        pattern
    }

    /// `duration` is 0 if it is not known.
    pub fn add(&mut self, job_id: JobId, pattern: &Pattern, duration: Millis) {
        if let Some(period) = pattern.period.filter(|&period| duration > period) {
            self.overruns.push(Overrun { job_id, duration, period });
        }
        // Its runs queue behind each other, or are dropped.
        let duration = pattern.period.map_or(duration, |period| duration.min(period));
        for &(minute, first, count) in &pattern.minutes {
            let slot = &mut self.minutes[minute];
            if slot.jobs.last() != Some(&job_id) {
                slot.jobs.push(job_id);
            }
            slot.starts += count;
            let (mut start, end) =
                (first, (first + duration * count.cast_signed()).min(self.end()));
            while start < end {
                let (minute, until) =
                    (self.minute_of(start), end.min(start - start.rem_euclid(MINUTE) + MINUTE));
                self.minutes[minute].running += (until - start) as f64 / MINUTE as f64;
                start = until;
            }
        }
    }

    /// Each with its start, the most crowded first.
    pub fn crowded(&self) -> Vec<(Millis, &Minute)> {
        let average = self.minutes.iter().map(|minute| minute.jobs.len()).sum::<usize>() / MINUTES;
        let mut crowded: Vec<_> = self
            .by_time()
            .filter(|(_, minute)| minute.jobs.len() >= CROWD.max(CROWD_FACTOR * average))
            .collect();
        crowded.sort_by_key(|&(at, minute)| (std::cmp::Reverse(minute.jobs.len()), at));
        crowded
    }

    pub fn by_time(&self) -> impl Iterator<Item = (Millis, &Minute)> {
        (0..).map(|index| self.from + index * MINUTE).zip(&self.minutes)
    }
}
