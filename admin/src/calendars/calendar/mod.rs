//! Business time: which days are worked, and the windows in which nothing may be due.

pub mod ical;
mod lines;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::lines::{Blackout, Dates};
use crate::base::time::{self, date_of, day_end};
use crate::base::version::{Version, digest};
use crate::base::words::word_enum;
use crate::base::{Invalid, Millis, input, or_default};
use crate::jobs::job::limits::{DESCRIPTION_BYTES, NAME_CHARS};
use crate::texts::{self, Text};

pub const MAX_CALENDARS: usize = 200;
/// For each of a calendar's lists.
pub const MAX_LINES: usize = 5_000;
const MAX_LISTED_DAYS: usize = 20_000;
const MAX_LINE_CHARS: usize = 300;
/// A due time moves no further than this to find a working day.
pub const MAX_MOVE_DAYS: usize = 366;
const WARNING_DAYS: i32 = 45;

word_enum!(
    #[derive(PartialOrd, Ord)]
    Day {
        Mon = "mon",
        Tue = "tue",
        Wed = "wed",
        Thu = "thu",
        Fri = "fri",
        Sat = "sat",
        Sun = "sun",
    }
);

impl From<Weekday> for Day {
    fn from(weekday: Weekday) -> Self {
        Self::ALL[usize::from(weekday.to_monday_zero_offset().unsigned_abs())]
    }
}

/// A calendar as it is written, the same in the API, in files and in the database.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct CalendarSpec {
    pub name: String,
    #[serde(deserialize_with = "or_default")]
    pub description: String,
    /// Of its blackouts, and of its days for a schedule that has no zone.
    #[serde(deserialize_with = "or_default")]
    pub zone: String,
    pub working_week: Vec<Day>,
    #[serde(deserialize_with = "or_default")]
    pub holidays: Vec<String>,
    /// Worked, though the working week says otherwise.
    #[serde(deserialize_with = "or_default")]
    pub working_days: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    pub blackouts: Vec<String>,
    /// The last day that the lists cover, if that is not the end of a year.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_until: Option<String>,
}

impl Default for CalendarSpec {
    fn default() -> Self {
        Self {
            name: String::new(),
            description: String::new(),
            zone: String::new(),
            working_week: Day::ALL[..5].to_vec(),
            holidays: Vec::new(),
            working_days: Vec::new(),
            blackouts: Vec::new(),
            known_until: None,
        }
    }
}

word_enum!(
    /// What becomes of a due time on a day that is not worked.
    #[derive(Default)]
    DaysOff {
        #[default]
        Skip = "skip",
        Next = "next",
        Previous = "previous",
    }
);

/// How a job uses a calendar.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with a name")]
pub struct CalendarUse {
    pub name: String,
    #[serde(default)]
    pub days_off: DaysOff,
}

/// A calendar in the form that judges times.
#[derive(Debug, Clone)]
pub struct Calendar {
    /// In its usual spelling.
    pub spec: CalendarSpec,
    pub zone: TimeZone,
    holidays: BTreeMap<Date, String>,
    working_days: BTreeMap<Date, String>,
    blackouts: Vec<Blackout>,
    known_until: Option<Date>,
}

impl Calendar {
    /// Checks and cleans `spec`. Without a zone it gets `default_zone`.
    pub fn new(spec: CalendarSpec, default_zone: &TimeZone) -> Result<Self, Invalid> {
        let dates = |line: &str| alone(&Dates::read(line)?.name);
        read_lines("holidays", &spec.holidays, dates)?;
        read_lines("working_days", &spec.working_days, dates)?;
        read_lines("blackouts", &spec.blackouts, |line| alone(&Blackout::read(line)?.name))?;
        Self::stored(spec, default_zone)
    }

    /// As [`Self::new`], but takes any name for an entry, as format 1 did.
    pub fn stored(spec: CalendarSpec, default_zone: &TimeZone) -> Result<Self, Invalid> {
        let zone = match input::trim(&spec.zone) {
            "" => crate::base::zones::require_default("zone", default_zone)?.clone(),
            name => time::zone(name).map_err(|cause| Invalid::new("zone", cause))?,
        };
        let holidays = read_lines("holidays", &spec.holidays, Dates::read)?;
        let working_days = read_lines("working_days", &spec.working_days, Dates::read)?;
        let blackouts = read_lines("blackouts", &spec.blackouts, Blackout::read)?;
        let known_until = spec.known_until.as_deref().map(input::trim).filter(|t| !t.is_empty());
        let known_until = known_until.map(lines::whole_date).transpose();
        let known_until = known_until.map_err(|cause| Invalid::new("known_until", cause))?;
        let description = input::trim(&spec.description);
        let calendar = Self {
            spec: CalendarSpec {
                name: input::required_line("name", &spec.name, NAME_CHARS)?,
                description: input::block("description", description, DESCRIPTION_BYTES)?,
                zone: time::zone_name(&zone),
                working_week: Day::ALL
                    .iter()
                    .copied()
                    .filter(|d| spec.working_week.contains(d))
                    .collect(),
                holidays: holidays.iter().map(ToString::to_string).collect(),
                working_days: working_days.iter().map(ToString::to_string).collect(),
                blackouts: blackouts.iter().map(ToString::to_string).collect(),
                known_until: known_until.map(|date| date.to_string()),
            },
            zone,
            holidays: by_date("holidays", &holidays)?,
            working_days: by_date("working_days", &working_days)?,
            blackouts,
            known_until,
        };
        // It is part of URLs, where these mean something else.
        if calendar.spec.name.starts_with(['.', '_']) || calendar.spec.name.contains('/') {
            return Err(Invalid::new("name", texts::bad_calendar_name()));
        }
        if let Some(date) = calendar.working_days.keys().find(|d| calendar.holidays.contains_key(d))
        {
            return Err(Invalid::new("working_days", texts::also_a_holiday(date)));
        }
        if calendar.spec.working_week.is_empty() && calendar.working_days.is_empty() {
            return Err(Invalid::new("working_week", texts::no_working_day()));
        }
        Ok(calendar)
    }

    pub fn is_working(&self, date: Date) -> bool {
        self.working_days.contains_key(&date)
            || self.is_in_working_week(date) && !self.holidays.contains_key(&date)
    }

    fn is_in_working_week(&self, date: Date) -> bool {
        self.spec.working_week.contains(&date.weekday().into())
    }

    /// The name under which the date is listed as a holiday or as a working day.
    pub fn listing(&self, date: Date) -> Option<&str> {
        self.holidays.get(&date).or_else(|| self.working_days.get(&date)).map(String::as_str)
    }

    /// The nearest working day from `date` on, going by `step` days.
    pub fn working_day_from(&self, date: Date, step: i8) -> Option<Date> {
        date.series(step.days()).take(MAX_MOVE_DAYS + 1).find(|&date| self.is_working(date))
    }

    /// The name of a blackout that covers `at`, and an instant until which that answer holds.
    pub fn blackout(&self, at: Millis) -> (Option<&str>, Millis) {
        if self.blackouts.is_empty() {
            return (None, Millis::MAX);
        }
        let today = date_of(at, &self.zone);
        let mut until = day_end(today, &self.zone).max(at) + 1;
        for blackout in &self.blackouts {
            for window in blackout.windows(today, &self.zone) {
                if window.contains(&at) {
                    return (Some(&blackout.name), window.end - 1);
                } else if window.start > at {
                    until = until.min(window.start);
                }
            }
        }
        (None, until - 1)
    }

    /// The last day for which its lists are taken to be complete. `None` if it lists no day.
    pub fn known_until(&self) -> Option<Date> {
        let last = self.holidays.keys().chain(self.working_days.keys()).max();
        self.known_until.or(last.copied().map(end_of_listed_year))
    }

    pub fn warning(&self, now: Millis) -> Option<Text> {
        let (today, last) = (date_of(now, &self.zone), self.known_until()?);
        (today.saturating_add(WARNING_DAYS.days()) >= last).then(|| {
            let name = &self.spec.name;
            texts::calendar_runs_out(name, last)
        })
    }
}

/// A year's list often ends with the New Year break, which says nothing of the next.
fn end_of_listed_year(last: Date) -> Date {
    last.saturating_add((-14).days()).last_of_year()
}

/// All calendars, by name in any letter case.
#[derive(Debug, Clone, Default)]
pub struct Calendars(BTreeMap<String, Arc<Calendar>>);

impl Calendars {
    pub fn get(&self, name: &str) -> Option<&Arc<Calendar>> {
        self.0.get(&input::name_key(name))
    }

    /// The one that a job's field `calendar` names.
    pub fn require(&self, name: &str) -> Result<&Calendar, Invalid> {
        let cause = || texts::no_such_calendar(input::quote(name));
        self.get(name).map(Arc::as_ref).ok_or_else(|| Invalid::new("calendar.name", cause()))
    }

    pub fn put(&mut self, calendar: Calendar) {
        self.0.insert(input::name_key(&calendar.spec.name), Arc::new(calendar));
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = &Arc<Calendar>> {
        self.0.values()
    }
}

fn alone(name: &str) -> Result<(), Text> {
    let advice = texts::second_date_in_line();
    if lines::holds_further_entry(name) { Err(advice) } else { Ok(()) }
}

/// Sorted, without blank or repeated lines.
fn read_lines<T: Ord>(
    field: &str,
    lines: &[String],
    read: fn(&str) -> Result<T, Text>,
) -> Result<Vec<T>, Invalid> {
    if lines.len() > MAX_LINES {
        return Err(Invalid::new(field, texts::too_many_lines(MAX_LINES)));
    }
    let mut entries = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let refuse = |cause: Text| {
            Invalid::new(field, texts::bad_line(index + 1, input::quote(line), &cause))
        };
        // Cells pasted from a spreadsheet have tabs between them.
        let line = input::line(field, &line.replace('\t', " "), MAX_LINE_CHARS);
        match line.map_err(|invalid| refuse(invalid.cause))?.as_str() {
            "" => {}
            line if line.starts_with(|c| ('０'..='９').contains(&c)) => {
                entries.push(read(&input::half_width(line)).map_err(refuse)?);
            }
            line => entries.push(read(line).map_err(refuse)?),
        }
    }
    entries.sort_unstable();
    entries.dedup();
    Ok(entries)
}

fn by_date(field: &str, entries: &[Dates]) -> Result<BTreeMap<Date, String>, Invalid> {
    let days = entries.iter().flat_map(|entry| entry.days().map(|day| (day, entry.name.clone())));
    let days: Vec<_> = days.take(MAX_LISTED_DAYS + 1).collect();
    if days.len() > MAX_LISTED_DAYS {
        return Err(Invalid::new(field, texts::too_many_days(MAX_LISTED_DAYS)));
    }
    Ok(days.into_iter().collect())
}

impl Version for CalendarSpec {
    fn version(&self) -> String {
        digest(self)
    }
}
