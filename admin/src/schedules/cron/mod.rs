//! Cron expressions in the Quartz, Spring and crontab forms; `docs/reference/cron.md` is the reference.
//!
//! Text becomes a [`Calendar`], which knows only wall-clock times. The zone is applied last, in
//! [`zone`].

mod calendar;
mod days;
mod error;
mod expand;
mod field;
mod outline;
mod parse;
#[cfg(test)]
mod tests;
mod zone;

use std::{fmt, str::FromStr};

use jiff::{Timestamp, tz::TimeZone};

use self::calendar::Calendar;
use crate::texts;

pub use self::error::CronError;
pub use self::outline::{MovingDate, Outline, WeekdayRule};

/// The longest expression accepted, in characters.
pub const MAX_LENGTH: usize = 512;

/// A parsed cron expression. Parsing costs far more than searching, so keep it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cron {
    text: Box<str>,
    calendar: Calendar,
}

impl Cron {
    pub fn outline(&self) -> Outline {
        self.calendar.outline()
    }

    /// Whether it fires at whatever the clock reads, and not once for each fixed time of day.
    pub fn follows_clock(&self) -> bool {
        self.calendar.follows_clock
    }

    /// The same times of day, on every date.
    pub fn on_every_day(&self) -> Self {
        Self { text: Box::default(), calendar: self.calendar.on_every_day() }
    }

    /// The first fire time strictly after `after`; `None` when the schedule has ended.
    pub fn next_after(&self, after: Timestamp, zone: &TimeZone) -> Option<Timestamp> {
        zone::next_after(&self.calendar, after, zone)
    }

    /// How many fire times `t` satisfy `after < t <= until`. The cost grows with the months in
    /// between, not with the fire times.
    pub fn count_between(&self, after: Timestamp, until: Timestamp, zone: &TimeZone) -> u64 {
        zone::count_between(&self.calendar, after, until, zone)
    }
}

impl FromStr for Cron {
    type Err = CronError;

    fn from_str(text: &str) -> Result<Self, CronError> {
        if text.chars().nth(MAX_LENGTH).is_some() {
            return Err(CronError::whole(texts::cron_too_long(MAX_LENGTH)));
        }
        // A BOM or a zero-width space is invisible, so it must not separate fields.
        let visible = crate::base::input::half_width(text).replace(['\u{feff}', '\u{200b}'], "");
        let fields: Vec<&str> = visible.split_whitespace().collect();
        Ok(Self { calendar: parse::expression(&fields)?, text: fields.join(" ").into() })
    }
}

impl fmt::Display for Cron {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
