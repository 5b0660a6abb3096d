//! A job's own times and when each is to fire, worked out a day at a time.

use std::collections::BTreeSet;

use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::rig::GROUP;

/// No spread and no move in this test takes a fire time further from its own time.
pub const LONGEST_SHIFT: SignedDuration = SignedDuration::from_hours(24 * 21);

pub const fn seconds(count: i64) -> SignedDuration {
    SignedDuration::from_secs(count)
}

pub fn whole_second(time: Timestamp) -> Timestamp {
    time - SignedDuration::from_nanos(time.subsec_nanosecond().into())
}

pub fn zone(name: &str) -> TimeZone {
    TimeZone::get(name).expect("a known zone")
}

#[derive(Debug, Clone, PartialEq)]
pub enum Schedule {
    Cron(Cron),
    /// The cron expression `0/n * * * * ?`.
    EverySeconds(i64),
    FixedRate(i64),
    Once(Timestamp),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cron {
    pub days: Days,
    /// In order, and none that daylight saving skips or repeats.
    pub hours: &'static [i8],
    pub minute: i8,
    pub zone: &'static str,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Days {
    All,
    OfWeek(&'static [Weekday]),
    FirstOfMonth,
    LastOfMonth,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DaysOff {
    Skip,
    Previous,
    Next,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Misfire {
    Skip,
    FireOnce,
    FireAll,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Job {
    pub name: String,
    pub schedule: Schedule,
    pub spread_seconds: Option<u32>,
    /// `None` if it does not follow the calendar.
    pub days_off: Option<DaysOff>,
    pub misfire: Misfire,
    /// The first word of its params. The second is `${belfry.due_at}`.
    pub label: String,
}

/// Monday to Friday are worked, but for the holidays.
#[derive(Debug, Clone)]
pub struct Calendar {
    pub zone: &'static str,
    pub holidays: BTreeSet<Date>,
}

/// A job and the calendar, as they stand at some time.
#[derive(Debug, Clone)]
pub struct Timetable {
    pub job: Job,
    pub calendar: Calendar,
    /// When the schedule was saved or resumed, to the second. A fixed rate counts from it.
    pub beat: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DueTime {
    /// The API's `scheduled_for`.
    pub own: Timestamp,
    /// As the calendar has moved it, which is what the task is told.
    pub told: Timestamp,
    /// That with the spread: the API's `due_at`.
    pub fires: Timestamp,
    pub is_day_off: bool,
}

impl Cron {
    fn times_on(&self, day: Date) -> Vec<Timestamp> {
        let is_due = match self.days {
            Days::All => true,
            Days::OfWeek(weekdays) => weekdays.contains(&day.weekday()),
            Days::FirstOfMonth => day == day.first_of_month(),
            Days::LastOfMonth => day == day.last_of_month(),
        };
        let bounds =
            self.starts_at.unwrap_or(Timestamp::MIN)..=self.ends_at.unwrap_or(Timestamp::MAX);
        let times = self.hours.iter().filter(|_| is_due).map(|&hour| self.at(day, hour));
        times.filter(|time| bounds.contains(time)).collect()
    }

    fn at(&self, day: Date, hour: i8) -> Timestamp {
        zone(self.zone).to_timestamp(day.at(hour, self.minute, 0, 0)).expect("a time")
    }

    fn expression(&self) -> String {
        let days = match self.days {
            Days::All => "* * ?".to_owned(),
            Days::OfWeek(weekdays) => {
                let name = |day: &Weekday| format!("{day:?}")[..3].to_uppercase();
                format!("? * {}", Vec::from_iter(weekdays.iter().map(name)).join(","))
            }
            Days::FirstOfMonth => "1 * ?".to_owned(),
            Days::LastOfMonth => "L * ?".to_owned(),
        };
        let hours = Vec::from_iter(self.hours.iter().map(i8::to_string)).join(",");
        format!("0 {} {hours} {days}", self.minute)
    }
}

impl Job {
    pub fn offset(&self) -> SignedDuration {
        let hash = Sha256::digest(format!("{GROUP}/{}", self.name).to_lowercase());
        let number = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]);
        seconds(self.spread_seconds.map_or(0, |window| number % window).into())
    }

    /// As the API takes it.
    pub fn fields(&self) -> Value {
        let cron =
            |expression, zone| json!({"type": "cron", "expression": expression, "zone": zone});
        let (mut starts_at, mut ends_at) = (None, None);
        let schedule = match &self.schedule {
            Schedule::Cron(form) => {
                (starts_at, ends_at) = (form.starts_at, form.ends_at);
                cron(form.expression(), form.zone)
            }
            Schedule::EverySeconds(step) => cron(format!("0/{step} * * * * ?"), "UTC"),
            Schedule::FixedRate(period) => json!({"type": "fixed_rate", "seconds": period}),
            Schedule::Once(at) => json!({"type": "once", "at": at}),
        };
        let calendar = |days_off| json!({"name": "office", "days_off": format!("{days_off:?}").to_lowercase()});
        json!({
            "name": self.name,
            "schedule": schedule,
            "starts_at": starts_at,
            "ends_at": ends_at,
            "spread_seconds": self.spread_seconds,
            "calendar": self.days_off.map(calendar),
            "misfire": match self.misfire {
                Misfire::Skip => "skip",
                Misfire::FireOnce => "fire_once",
                Misfire::FireAll => "fire_all",
            },
            "params": format!("{} ${{belfry.due_at}}", self.label),
        })
    }
}

impl Calendar {
    fn is_worked(&self, day: Date) -> bool {
        !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday)
            && !self.holidays.contains(&day)
    }

    /// As the API takes it.
    pub fn fields(&self) -> Value {
        json!({"name": "office", "zone": self.zone, "holidays": self.holidays})
    }
}

impl Timetable {
    /// In order, from `from` on. A fixed rate's reach back before its beat.
    pub fn own_times(&self, from: Timestamp) -> Box<dyn Iterator<Item = Timestamp> + '_> {
        let beats = |origin: Timestamp, period: i64| {
            let periods = from.duration_since(origin).as_secs().div_euclid(period);
            (periods..).map(move |count| origin + seconds(count * period))
        };
        let times: Box<dyn Iterator<Item = Timestamp>> = match &self.job.schedule {
            Schedule::Cron(cron) => {
                let days = self.day_of(from).series(jiff::Span::new().days(1));
                let last_day = cron.ends_at.map_or(Date::MAX, |end| self.day_of(end));
                Box::new(
                    days.take_while(move |&day| day <= last_day).flat_map(|day| cron.times_on(day)),
                )
            }
            Schedule::EverySeconds(step) => Box::new(beats(Timestamp::UNIX_EPOCH, *step)),
            Schedule::FixedRate(period) => Box::new(beats(self.beat, *period)),
            Schedule::Once(at) => Box::new([*at].into_iter()),
        };
        Box::new(times.filter(move |&time| time >= from))
    }

    /// Both ends are included.
    pub fn own_times_in(&self, from: Timestamp, to: Timestamp) -> Vec<Timestamp> {
        self.own_times(from).take_while(|&time| time <= to).collect()
    }

    pub fn has(&self, own: Timestamp) -> bool {
        self.own_times(own).next() == Some(own)
    }

    /// The first own time that is to fire after `now`.
    pub fn first_to_fire_after(&self, now: Timestamp) -> Option<Timestamp> {
        let from = match self.job.schedule {
            Schedule::Cron(_) => now - LONGEST_SHIFT,
            Schedule::FixedRate(_) => (now - self.job.offset()).max(self.beat + seconds(1)),
            _ => now - self.job.offset(),
        };
        self.own_times(from).find(|&own| self.due_time(own).fires > now)
    }

    pub fn day_of(&self, time: Timestamp) -> Date {
        let name = match &self.job.schedule {
            Schedule::Cron(cron) => cron.zone,
            Schedule::EverySeconds(_) => "UTC",
            _ => self.calendar.zone,
        };
        zone(name).to_datetime(time).date()
    }

    pub fn due_time(&self, own: Timestamp) -> DueTime {
        let runs_at = match self.job.days_off {
            Some(_) if self.calendar.is_worked(self.day_of(own)) => Some(own),
            Some(DaysOff::Skip) => None,
            Some(DaysOff::Previous) => self.moved(own, -1),
            Some(DaysOff::Next) => self.moved(own, 1),
            None => Some(own),
        };
        let told = runs_at.unwrap_or(own);
        DueTime { own, told, fires: told + self.job.offset(), is_day_off: runs_at.is_none() }
    }

    /// To the nearest working day in that direction, unless the job is due on the way or there.
    fn moved(&self, own: Timestamp, direction: i8) -> Option<Timestamp> {
        let Schedule::Cron(cron) = &self.job.schedule else { return None };
        let local = zone(cron.zone).to_datetime(own);
        let days = local.date().series(jiff::Span::new().days(direction)).skip(1);
        let mut free_days = days.take_while(|&day| cron.times_on(day).is_empty());
        free_days.find(|&day| self.calendar.is_worked(day)).map(|day| cron.at(day, local.hour()))
    }
}
