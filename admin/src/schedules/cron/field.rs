//! The grammar that all fields share: lists of values, ranges and steps.

use super::error::CronError;
use crate::base::input::quote;
use crate::texts::{self, Text};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Second,
    Minute,
    Hour,
    Day,
    Month,
    Weekday,
    Year,
}

impl Field {
    pub(super) fn name(self) -> Text {
        match self {
            Self::Second => texts::cron_second(),
            Self::Minute => texts::cron_minute(),
            Self::Hour => texts::cron_hour(),
            Self::Day => texts::cron_day(),
            Self::Month => texts::cron_month(),
            Self::Weekday => texts::cron_weekday(),
            Self::Year => texts::cron_year(),
        }
    }

    /// The lowest and highest value, with weekdays numbered as in Quartz.
    pub(super) fn bounds(self) -> (u32, u32) {
        match self {
            Self::Second | Self::Minute => (0, 59),
            Self::Hour => (0, 23),
            Self::Day => (1, 31),
            Self::Month => (1, 12),
            Self::Weekday => (1, 7),
            Self::Year => (1970, 9999),
        }
    }

    /// How many values the field goes through before it wraps.
    pub(super) fn cycle(self) -> u32 {
        let (min, max) = self.bounds();
        max - min + 1
    }

    fn value_names(self) -> &'static [&'static str] {
        match self {
            Self::Month => &MONTHS,
            Self::Weekday => &WEEKDAYS,
            _ => &[],
        }
    }
}

/// Every `step`th value from `first` to `last`. A range that wraps has a `last` past the field's
/// maximum: the hours `22-2` are 22 to 26.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Run {
    pub first: u32,
    pub last: u32,
    pub step: u32,
    /// Written without an end, as in `*`, `*/5` and `0/5`.
    pub open: bool,
}

impl Run {
    /// The run's first value that is at least `from`, before wrapping.
    pub(super) fn at_or_after(self, from: u32) -> Option<u32> {
        let ahead = from.saturating_sub(self.first).checked_next_multiple_of(self.step)?;
        self.first.checked_add(ahead).filter(|&value| value <= self.last)
    }
}

/// The text of one field, and how to read it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub field: Field,
    pub text: &'a str,
    pub crontab: bool,
}

impl<'a> Source<'a> {
    pub(super) fn refuse(self, cause: Text) -> CronError {
        CronError::in_field(self.field, self.text, cause)
    }

    pub(super) fn items(self) -> Result<impl Iterator<Item = &'a str>, CronError> {
        if self.text.split(',').any(str::is_empty) {
            return Err(self.refuse(texts::cron_empty_item()));
        }
        Ok(self.text.split(','))
    }

    pub(super) fn runs(self) -> Result<Vec<Run>, CronError> {
        self.items()?.map(|item| self.run(item)).collect()
    }

    /// Reads one list item: `*`, `a` or `a-b`, with or without `/n`; or `/n` alone.
    pub(super) fn run(self, item: &str) -> Result<Run, CronError> {
        let (range, step) = item.split_once('/').map_or((item, None), |(r, s)| (r, Some(s)));
        let (min, max) = self.written_bounds();
        let (first, last, open) = match range.split_once('-') {
            None if range.is_empty() || range == "*" => (min, max, true),
            None => {
                let value = self.written_value(range)?;
                (value, if step.is_some() { max } else { value }, step.is_some())
            }
            Some((from, to)) => {
                let (first, last) = self.range(from, to)?;
                (first, last, false)
            }
        };
        let step = step.map_or(Ok(1), |step| self.step(step, open))?;
        let start = self.renumber(first);
        Ok(Run { first: start, last: start + (last - first), step, open })
    }

    /// Reads a single number or name.
    pub(super) fn value(self, text: &str) -> Result<u32, CronError> {
        self.written_value(text).map(|value| self.renumber(value))
    }

    /// Reads digits and nothing else. Too many digits give a value that no field allows.
    pub(super) fn number(self, text: &str, after: char) -> Result<u32, CronError> {
        if text.is_empty() {
            return Err(self.refuse(texts::cron_number_missing(format!("{after:?}"))));
        }
        match text.find(|c: char| !c.is_ascii_digit()) {
            Some(0) => {
                Err(self.refuse(texts::cron_not_a_number(quote(text), format!("{after:?}"))))
            }
            Some(end) => Err(self.trailing(text, end)),
            None => Ok(text.parse().unwrap_or(u32::MAX)),
        }
    }

    fn counts_weekdays_from_zero(self) -> bool {
        self.crontab && self.field == Field::Weekday
    }

    fn written_bounds(self) -> (u32, u32) {
        if self.counts_weekdays_from_zero() { (0, 7) } else { self.field.bounds() }
    }

    fn renumber(self, written: u32) -> u32 {
        if self.counts_weekdays_from_zero() { written % 7 + 1 } else { written }
    }

    fn range(self, from: &str, to: &str) -> Result<(u32, u32), CronError> {
        if from.is_empty() || to.is_empty() {
            return Err(self.refuse(texts::cron_open_range()));
        }
        let (first, last) = (self.written_value(from)?, self.written_value(to)?);
        if starts_with_digit(from) != starts_with_digit(to) {
            return Err(self.refuse(texts::cron_mixed_range()));
        }
        if first <= last {
            Ok((first, last))
        } else if self.field == Field::Year {
            Err(self.refuse(texts::cron_backward_range(last, first)))
        } else {
            Ok((first, last + self.field.cycle()))
        }
    }

    fn step(self, text: &str, open: bool) -> Result<u32, CronError> {
        let step = self.number(text, '/')?;
        // Crontabs often say `*/60` or `*/24`, which do what they seem to. Quartz refuses them.
        let limit = if self.crontab { self.field.cycle() } else { self.field.bounds().1 };
        if step == 0 {
            Err(self.refuse(texts::cron_zero_step()))
        } else if open && step > limit {
            Err(self.refuse(texts::cron_step_too_large(text, limit)))
        } else {
            Ok(step)
        }
    }

    fn written_value(self, text: &str) -> Result<u32, CronError> {
        let (min, max) = self.written_bounds();
        if starts_with_digit(text) {
            let value = self.number(text, ',')?;
            if (min..=max).contains(&value) {
                return Ok(value);
            }
            return Err(self.refuse(texts::cron_out_of_range(text, self.allowed())));
        }
        for (value, name) in (min..).zip(self.field.value_names()) {
            let pairs = text.bytes().zip(name.bytes());
            match pairs.take_while(|(typed, letter)| typed.eq_ignore_ascii_case(letter)).count() {
                0..3 => {}
                shared if shared == text.len() => return Ok(value),
                shared => return Err(self.trailing(text, shared)),
            }
        }
        Err(self.refuse(match text {
            "?" => texts::cron_misplaced_question_mark(),
            _ => texts::cron_bad_value(quote(text), self.allowed()),
        }))
    }

    fn allowed(self) -> Text {
        let (min, max) = self.written_bounds();
        match self.field {
            Field::Month => texts::cron_months(),
            Field::Weekday if self.crontab => texts::cron_crontab_weekdays(),
            Field::Weekday => texts::cron_quartz_weekdays(),
            _ => texts::from_to(min, max),
        }
    }

    fn trailing(self, text: &str, at: usize) -> CronError {
        let (value, rest) = text.split_at(at);
        self.refuse(texts::cron_trailing_text(quote(rest), quote(value)))
    }
}

pub(super) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
