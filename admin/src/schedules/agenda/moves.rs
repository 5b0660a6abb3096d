//! Moving a cron schedule's times from days off to the working day before or after.
//!
//! A job runs once at each time of a working day, however many days off lead there. So a day's
//! times move only if the schedule has no other day on the way. That also keeps them in order.

use jiff::civil::Date;

use super::Agenda;
use crate::base::Millis;
use crate::base::time::{DAY, HOUR, SECOND, day_end, day_start, instant, timestamp};
use crate::calendars::calendar::{DaysOff, MAX_MOVE_DAYS};
use crate::schedules::schedule::Timetable;

const LONGEST_MOVE: Millis = (MAX_MOVE_DAYS as Millis + 2) * DAY;

impl Agenda<'_> {
    /// Whether its calendar may change when its times fire, and not only whether they do.
    pub fn moves(&self) -> bool {
        self.calendar.is_some() && self.days_off != DaysOff::Skip
    }

    /// The working day that stands in for the day of `time`, if that is a day off.
    pub(super) fn substitute_day(&self, time: Millis) -> Option<Date> {
        let (calendar, day) = (self.calendar.filter(|_| self.moves())?, self.day(time));
        let step = if self.days_off == DaysOff::Next { 1 } else { -1 };
        calendar.working_day_from(day, step).filter(|&other| other != day)
    }

    /// The instant, before any spread, to which the calendar moves `time`.
    pub(super) fn moved(&self, time: Millis) -> Option<Millis> {
        let target = self.substitute_day(time)?;
        let Timetable::Cron(cron, zone) = self.timetable else { return None };
        let day = self.day(time);
        let is_merged = match self.days_off {
            DaysOff::Next => self
                .any_after(time, day_end(day, zone))
                .is_some_and(|later| self.day(later) <= target),
            _ => self
                .any_after(time, day_start(target, zone) - 1)
                .is_some_and(|earlier| self.day(earlier) < day),
        };
        if is_merged {
            return None;
        }
        let moved = instant(target.to_datetime(zone.to_datetime(timestamp(time)).time()), zone);
        let daily = cron.on_every_day();
        let next = |after| Some(daily.next_after(timestamp(after), zone)?.as_millisecond());
        if next(moved - 1) == Some(moved) {
            return Some(moved);
        }
        // On one of the two days the clocks go forward over that time of day.
        next(moved - HOUR - 1).filter(|&found| self.day(found) == target).or(Some(moved))
    }

    /// The times up to this one fire at the instant `at` or before it, and the others later.
    pub fn due_through(&self, at: Millis) -> Millis {
        let unspread = at - self.offset;
        if !self.moves() {
            return unspread;
        }
        let mut seconds = (unspread - LONGEST_MOVE) / SECOND..(unspread + LONGEST_MOVE) / SECOND;
        while !seconds.is_empty() {
            let middle = seconds.start.midpoint(seconds.end - 1);
            match self.any_after(0, middle * SECOND) {
                Some(next) if self.due_at(next) <= at => seconds.start = middle + 1,
                _ => seconds.end = middle,
            }
        }
        seconds.start * SECOND
    }
}
