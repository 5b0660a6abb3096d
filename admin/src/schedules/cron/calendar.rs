//! Finds and counts the wall-clock times that an expression matches. No zones here.

use jiff::civil::{Date, DateTime, Time};

use super::days::Days;
use super::field::Run;

/// The parsed fields. In each bit set, bit `n` is value `n`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Calendar {
    pub seconds: u64,
    pub minutes: u64,
    pub hours: u32,
    pub days: Days,
    pub months: u16,
    /// `months` less those that never have the day, so that February 30 needs no search.
    pub months_with_a_day: u16,
    /// Empty for every year.
    pub years: Box<[Run]>,
    /// The hour or the minute is a wildcard, which decides what a clock change does.
    pub follows_clock: bool,
}

impl Calendar {
    pub(super) fn on_every_day(&self) -> Self {
        const ALL_MONTHS: u16 = 0b1_1111_1111_1110;
        let (months, months_with_a_day) = (ALL_MONTHS, ALL_MONTHS);
        Self { days: Days::ALL, months, months_with_a_day, years: Box::default(), ..*self }
    }

    /// The first match at or after `from`.
    pub(super) fn first_from(&self, from: DateTime) -> Option<DateTime> {
        let mut date = self.first_date_from(from.date())?;
        if date == from.date() {
            if let Some(time) = self.first_time_from(from.time()) {
                return Some(date.to_datetime(time));
            }
            date = self.first_date_from(date.tomorrow().ok()?)?;
        }
        Some(date.to_datetime(self.first_time_from(Time::midnight())?))
    }

    /// How many matches lie in `from..=to`.
    pub(super) fn count(&self, from: DateTime, to: DateTime) -> u64 {
        if from > to {
            return 0;
        }
        let (first, last) = (from.date(), to.date());
        let whole_days = self.count_dates(first, last) * self.times_before(24, 0, 0);
        let (from, to) = (from.time(), to.time());
        let too_early = self.times_before(from.hour(), from.minute(), from.second());
        let too_late = self.times_before(24, 0, 0)
            - self.times_before(to.hour(), to.minute(), to.second() + 1);
        whole_days
            - self.count_dates(first, first) * too_early
            - self.count_dates(last, last) * too_late
    }

    fn first_date_from(&self, mut from: Date) -> Option<Date> {
        loop {
            from = self.skip_to_selected_month(from)?;
            if let Some(day) = first_bit(self.days.in_month_of(from), from.day()) {
                return Date::new(from.year(), from.month(), day).ok();
            }
            from = from.last_of_month().tomorrow().ok()?;
        }
    }

    fn count_dates(&self, first: Date, last: Date) -> u64 {
        let (mut count, mut next) = (0, Some(first));
        while let Some(from) = next.and_then(|date| self.skip_to_selected_month(date))
            && from <= last
        {
            let to = from.last_of_month().min(last);
            let days = self.days.in_month_of(from);
            count += bits_below(days, to.day() + 1) - bits_below(days, from.day());
            next = to.tomorrow().ok();
        }
        count
    }

    /// `from` itself if its month and year are selected, or else the 1st of the next such month.
    fn skip_to_selected_month(&self, from: Date) -> Option<Date> {
        let mut year = self.first_year_from(from.year())?;
        if year == from.year() {
            match first_bit(self.months_with_a_day, from.month()) {
                Some(month) if month == from.month() => return Some(from),
                Some(month) => return Date::new(year, month, 1).ok(),
                None => year = self.first_year_from(year + 1)?,
            }
        }
        Date::new(year, first_bit(self.months_with_a_day, 1)?, 1).ok()
    }

    fn first_year_from(&self, from: i16) -> Option<i16> {
        if self.years.is_empty() {
            return Some(from);
        }
        let from = u32::try_from(from).unwrap_or(0);
        self.years.iter().filter_map(|run| run.at_or_after(from)).min()?.try_into().ok()
    }

    fn first_time_from(&self, from: Time) -> Option<Time> {
        let (hour, minute) = (from.hour(), from.minute());
        let time = |hour, minute, second| Time::new(hour, minute, second, 0).ok();
        if has_bit(self.hours, hour) {
            if has_bit(self.minutes, minute)
                && let Some(second) = first_bit(self.seconds, from.second())
            {
                return time(hour, minute, second);
            }
            if let Some(minute) = first_bit(self.minutes, minute + 1) {
                return time(hour, minute, first_bit(self.seconds, 0)?);
            }
        }
        let hour = first_bit(self.hours, hour + 1)?;
        time(hour, first_bit(self.minutes, 0)?, first_bit(self.seconds, 0)?)
    }

    /// How many of a day's times are earlier than this one, which may be 24:00:00 or end in :60.
    fn times_before(&self, hour: i8, minute: i8, second: i8) -> u64 {
        let per_minute = u64::from(self.seconds.count_ones());
        let per_hour = u64::from(self.minutes.count_ones()) * per_minute;
        let mut count = bits_below(self.hours, hour) * per_hour;
        if has_bit(self.hours, hour) {
            count += bits_below(self.minutes, minute) * per_minute;
            if has_bit(self.minutes, minute) {
                count += bits_below(self.seconds, second);
            }
        }
        count
    }
}

fn has_bit(set: impl Into<u64>, bit: i8) -> bool {
    set.into() >> bit & 1 == 1
}

fn first_bit(set: impl Into<u64>, from: i8) -> Option<i8> {
    let rest = set.into() >> from;
    (rest != 0).then(|| from + rest.trailing_zeros() as i8)
}

fn bits_below(set: impl Into<u64>, bit: i8) -> u64 {
    (set.into() & ((1 << bit) - 1)).count_ones().into()
}
