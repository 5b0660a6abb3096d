//! When a job is due. The scheduler, the preview, backfills and the forecast all ask this.
//!
//! A due time is known by the schedule's own time, `scheduled_for`, which no spread or calendar
//! changes. Every time here is an own time, unless it is called an instant. [`Agenda::due_at`]
//! gives the instant at which an own time fires, and those instants are in the same order.

mod moves;
mod spans;
#[cfg(test)]
mod tests;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use sha2::{Digest, Sha256};

pub use self::spans::{Closure, Stretch};
use super::schedule::{Timetable, cleaned_time};
use crate::base::input::name_key;
use crate::base::time::{DAY, SECOND, date_of, day_end, timestamp};
use crate::base::{Invalid, Millis};
use crate::calendars::calendar::{Calendar, Calendars, DaysOff};
use crate::jobs::job::JobSpec;

/// How far a search looks from an own time, if a calendar that has changed since may have moved it.
pub const USUAL_MOVE: Millis = 31 * DAY;

/// Own times from the first to the last, both included.
pub type Interval = (Millis, Millis);

/// A due time, and when it fires.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timing {
    pub scheduled_for: Millis,
    pub due_at: Millis,
    /// How much of `due_at` is the job's spread. Any other difference is the calendar's move.
    pub spread: Millis,
}

impl From<Millis> for Timing {
    fn from(at: Millis) -> Self {
        Self { scheduled_for: at, due_at: at, spread: 0 }
    }
}

impl Timing {
    /// The database stores this in place of `due_at`.
    pub fn shift(&self) -> Millis {
        self.due_at - self.scheduled_for
    }

    pub fn is_moved(&self) -> bool {
        self.shift() != self.spread
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Agenda<'a> {
    pub timetable: &'a Timetable,
    /// The job's place in its spread, by which every time fires later.
    pub offset: Millis,
    starts_at: Option<Millis>,
    ends_at: Option<Millis>,
    calendar: Option<&'a Calendar>,
    days_off: DaysOff,
    /// In order. They already have their records, so they are passed over.
    answered: &'a [Interval],
}

impl<'a> From<&'a Timetable> for Agenda<'a> {
    fn from(timetable: &'a Timetable) -> Self {
        Self {
            timetable,
            offset: 0,
            starts_at: None,
            ends_at: None,
            calendar: None,
            days_off: DaysOff::Skip,
            answered: &[],
        }
    }
}

impl<'a> Agenda<'a> {
    /// `spec` is clean.
    pub fn new(
        timetable: &'a Timetable,
        spec: &JobSpec,
        calendars: &'a Calendars,
    ) -> Result<Self, Invalid> {
        let time = |field, text: &Option<String>| {
            text.as_deref().map(|text| cleaned_time(field, text)).transpose()
        };
        Ok(Self {
            timetable,
            offset: spread_of(spec),
            starts_at: time("starts_at", &spec.starts_at)?,
            ends_at: time("ends_at", &spec.ends_at)?,
            calendar: spec
                .calendar
                .as_ref()
                .map(|used| calendars.require(&used.name))
                .transpose()?,
            days_off: spec.calendar.as_ref().map(|used| used.days_off).unwrap_or_default(),
            answered: &[],
        })
    }

    pub fn with_timetable(self, timetable: &'a Timetable) -> Self {
        Self { timetable, ..self }
    }

    pub fn without(self, answered: &'a [Interval]) -> Self {
        Self { answered, ..self }
    }

    /// The zone of its days, if anything says.
    pub fn zone(&self) -> Option<&'a TimeZone> {
        self.timetable.zone().or(self.calendar.map(|calendar| &calendar.zone))
    }

    /// The instant at which `time` fires.
    pub fn due_at(&self, time: Millis) -> Millis {
        self.moved(time).unwrap_or(time) + self.offset
    }

    pub fn timing(&self, time: Millis) -> Timing {
        Timing { scheduled_for: time, due_at: self.due_at(time), spread: self.offset }
    }

    /// The first time of a schedule that starts at the instant `now`. Times are whole seconds.
    pub fn first_after(&self, now: Millis) -> Option<Millis> {
        let now = now - now.rem_euclid(SECOND);
        match (self.timetable, self.starts_at) {
            (Timetable::Every(_), Some(start)) => self.after(start, self.due_through(now)),
            (Timetable::Delay(_), Some(start)) if start > now => self.unless_over(start),
            (Timetable::Every(period) | Timetable::Delay(period), _) => {
                self.unless_over(now + period)
            }
            _ => self.after(now, self.due_through(now)),
        }
    }

    /// The time after `time`. A fixed delay has none until its run has ended.
    pub fn following(&self, time: Millis) -> Option<Millis> {
        self.after(time, time)
    }

    /// The first unanswered time after `time`. `beat` is any time, which a fixed rate keeps to.
    pub fn after(&self, beat: Millis, time: Millis) -> Option<Millis> {
        let mut next = self.any_after(beat, time)?;
        while let Some(&(_, last)) = self.answered_from(next).filter(|(first, _)| *first <= next) {
            next = self.any_after(beat, last)?;
        }
        Some(next)
    }

    /// As [`Self::after`], answered or not.
    pub fn any_after(&self, beat: Millis, time: Millis) -> Option<Millis> {
        let time = time.max(self.starts_at.map_or(Millis::MIN, |start| start - 1));
        let next = match self.timetable {
            Timetable::Cron(cron, zone) => cron.next_after(timestamp(time), zone)?.as_millisecond(),
            &Timetable::Every(period) => time - (time - beat).rem_euclid(period) + period,
            &Timetable::Once(at) => Some(at).filter(|&at| at > time)?,
            Timetable::Delay(_) => return None,
        };
        self.unless_over(next)
    }

    /// The first answered interval that reaches `time` or lies after it.
    fn answered_from(&self, time: Millis) -> Option<&Interval> {
        self.answered.get(self.answered.partition_point(|&(_, last)| last < time))
    }

    /// Joins sorted intervals that have no time between them, so that few need to be kept.
    pub fn joined(&self, beat: Millis, mut intervals: Vec<Interval>) -> Vec<Interval> {
        intervals.dedup_by(|next, before| {
            let touches = self.any_after(beat, before.1).is_none_or(|time| time >= next.0);
            before.1 = if touches { before.1.max(next.1) } else { before.1 };
            touches
        });
        intervals
    }

    pub fn unless_over(&self, time: Millis) -> Option<Millis> {
        Some(time).filter(|&time| self.ends_at.is_none_or(|end| time <= end))
    }

    /// How many times there are from the time `first` to `until`, both included.
    pub fn count(&self, first: Millis, until: Millis) -> u64 {
        let until = self.ends_at.map_or(until, |end| end.min(until));
        match self.timetable {
            _ if until < first => 0,
            Timetable::Cron(cron, zone) => {
                1 + cron.count_between(timestamp(first), timestamp(until), zone)
            }
            Timetable::Every(period) => 1 + ((until - first) / period).unsigned_abs(),
            Timetable::Once(_) | Timetable::Delay(_) => 1,
        }
    }

    /// Time number `n`, where `first` is number 1 and number `n` is no later than `until`.
    pub fn nth(&self, first: Millis, n: u64, until: Millis) -> Millis {
        // Bisects, so that a month of seconds is not walked. Each step counts only its own half.
        let (mut low, mut high, mut wanted) = (first, until, n);
        while wanted > 1 && low < high {
            let middle = low + (high - low) / 2;
            let in_first_half = self.count(low, middle);
            if in_first_half >= wanted {
                high = middle;
                continue;
            }
            wanted -= in_first_half;
            let Some(next) = self.any_after(low, middle) else { break };
            low = next;
        }
        low
    }

    fn day(&self, time: Millis) -> Date {
        date_of(time, self.zone().unwrap_or(&TimeZone::UTC))
    }

    fn end_of_day(&self, time: Millis) -> Millis {
        day_end(self.day(time), self.zone().unwrap_or(&TimeZone::UTC)).max(time)
    }
}

/// The job's place in its spread.
pub fn spread_of(spec: &JobSpec) -> Millis {
    spec.spread_seconds.map_or(0, |window| place_in(window, &spec.path()))
}

/// By name, so that it is the same on every installation and can be shown before the job exists.
fn place_in(window_seconds: u32, path: &str) -> Millis {
    let hash = Sha256::digest(name_key(path));
    let number = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]);
    Millis::from(number % window_seconds.max(1)) * SECOND
}
