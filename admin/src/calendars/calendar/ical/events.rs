//! When a file's events take place. Each is expanded alone, so that an odd one harms no other.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz;
use calcard::icalendar::dates::CalendarErrorType;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarParameterName, ICalendarProperty as Property,
    ICalendarValue,
};
use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};

use super::own_zone::OwnZone;
use super::series::{self, series};
use super::text::{entry, text_of, title};
use crate::base::input;
use crate::base::time::{self, DAY, SECOND, timestamp};
use crate::texts::{self, Text};

/// Of one event, from its start on. Also of all events, within the years that are read.
pub const MAX_OCCURRENCES: usize = 50_000;
/// How many events may be left out for that, each after the work of finding out.
const MAX_ENDLESS_EVENTS: usize = 10;
const MAX_ZONES: usize = 100;
const TIMES: [Property; 5] =
    [Property::Dtstart, Property::Dtend, Property::Exdate, Property::Rdate, Property::RecurrenceId];

pub struct Occurrence<'a> {
    pub event: &'a ICalendarComponent,
    /// By the calendar's clock. Whole days are the same days anywhere.
    pub from: DateTime,
    pub until: DateTime,
}

impl Occurrence<'_> {
    pub fn is_whole_days(&self) -> bool {
        is_whole_days(self.from, self.until)
    }

    pub fn last_day(&self) -> Date {
        self.until.saturating_sub(1.second()).date().max(self.from.date())
    }
}

pub struct Expander<'a> {
    zone: &'a TimeZone,
    years: RangeInclusive<i16>,
    /// By their names in the present file.
    own_zones: HashMap<String, Option<OwnZone>>,
    /// How many occurrences have been looked at.
    work: usize,
    pub occurrences: Vec<Occurrence<'a>>,
    /// Titles, each with the cause.
    pub unreadable: Vec<(String, Text)>,
}

impl<'a> Expander<'a> {
    pub fn new(zone: &'a TimeZone, years: RangeInclusive<i16>) -> Self {
        let (own_zones, occurrences, unreadable) = Default::default();
        Self { zone, years, own_zones, work: 0, occurrences, unreadable }
    }

    pub fn add(&mut self, file: &'a ICalendar) -> Result<(), Text> {
        let zones = file.timezones().map(|zone| (text_of(zone, "TZID"), zone)).collect();
        self.own_zones.clear();
        for series in series(file) {
            if let Err(cause) = self.expand(file, &zones, &series) {
                self.unreadable.push((title(series[0]), cause));
            }
            if self.occurrences.len() >= MAX_OCCURRENCES
                || self.work >= MAX_ENDLESS_EVENTS * MAX_OCCURRENCES
            {
                return Err(texts::too_many_occurrences(MAX_OCCURRENCES));
            }
        }
        Ok(())
    }

    fn expand(
        &mut self,
        file: &ICalendar,
        zones: &HashMap<String, &ICalendarComponent>,
        series: &[&'a ICalendarComponent],
    ) -> Result<(), Text> {
        let start = series
            .iter()
            .filter_map(|event| time_of(entry(event, &Property::Dtstart)?.values.first()?)?.year)
            .min();
        if start.is_some_and(|year| i32::from(year) > i32::from(*self.years.end())) {
            return Ok(());
        }
        series.iter().try_for_each(|event| check(event))?;
        let mut components = series::for_expansion(series);
        let names: HashSet<_> = series.iter().flat_map(|event| zone_names(event)).collect();
        let is_known = |name: &&str| {
            name.parse::<Tz>().is_ok()
                || zones.get(*name).is_some_and(|zone| zone.timezone().is_some())
        };
        let own_zone = match names.iter().copied().find(|name| !is_known(name)) {
            None => None,
            Some(name) => {
                let unknown = || texts::event_in_unknown_zone(input::quote(name));
                let is_usable = names.len() == 1
                    && (self.own_zones.len() < MAX_ZONES || self.own_zones.contains_key(name));
                let definition = zones.get(name).filter(|_| is_usable).ok_or_else(unknown)?;
                let read = || OwnZone::read(file, definition, *self.years.end() + 1);
                Some(
                    self.own_zones
                        .entry(name.to_owned())
                        .or_insert_with(read)
                        .as_ref()
                        .ok_or_else(unknown)?,
                )
            }
        };
        let mut true_ends = Vec::new();
        for event in &mut components {
            true_ends.push(bound_rules(event, *self.years.end(), !names.is_empty()));
            own_zone.inspect(|zone| make_local(event, zone));
        }
        components
            .extend(names.iter().filter_map(|name| zones.get(*name)).map(|&zone| zone.clone()));
        let expanded = ICalendar { components }.expand_dates(Tz::Floating, MAX_OCCURRENCES);
        self.work += expanded.events.len();
        if let Some(fault) = expanded.errors.first() {
            return Err(match fault.error {
                CalendarErrorType::MissingDtStart => texts::event_without_start(),
                ref error => texts::malformed(error.to_string()),
            });
        } else if expanded.events.len() >= MAX_OCCURRENCES {
            return Err(texts::event_too_frequent(MAX_OCCURRENCES));
        }
        let named_zone = (expanded.events.iter())
            .find_map(|found| time::zone(&found.start.timezone().name()?).ok());
        for found in expanded.events {
            let place = found.comp_id as usize;
            let (start, end) = found.timestamps();
            let times = [start, if is_a_moment(series[place]) { start } else { end.max(start) }];
            let written = found.start.naive_local().and_utc().timestamp();
            let instants = match own_zone {
                Some(zone) => Some(times.map(|time| zone.instant(time))),
                None if !found.start.timezone().is_floating() => Some(times),
                // The expander forgets the zone of a rule in UTC, and of a time at a clock change.
                None => fixed_zone(series[place])
                    .or(zone_names(series[place]).next().and(named_zone.clone()))
                    .map(|zone| {
                        let local = TimeZone::UTC.to_datetime(timestamp(start * SECOND));
                        let shift = time::instant(local, &zone) / SECOND - start;
                        times.map(|time| time + shift)
                    }),
            };
            if true_ends[place].is_some_and(|end| instants.unwrap_or(times)[0] > end) {
                continue;
            }
            let on_clock = |zone: &TimeZone, times: [i64; 2]| {
                times.map(|at| zone.to_datetime(timestamp(at * SECOND)))
            };
            let as_written = on_clock(&TimeZone::UTC, [written, written + times[1] - times[0]]);
            let means_days = !is_timed(series[place])
                || is_whole_days(as_written[0], as_written[1])
                    && !found.start.timezone().is_utc()
                    && fixed_zone(series[place]) != Some(TimeZone::UTC);
            let [from, until] = instants
                .filter(|_| !means_days)
                .map_or(as_written, |times| on_clock(self.zone, times));
            // Many files end a day's event on that day, although the end is not part of it.
            let until = if means_days && until == from && !is_timed(series[place]) {
                from.saturating_add(1.day())
            } else {
                until
            };
            if until.year() >= *self.years.start() && from.year() <= *self.years.end() {
                self.occurrences.push(Occurrence { event: series[place], from, until });
            }
        }
        Ok(())
    }
}

/// Refuses what the expander would misread.
fn check(event: &ICalendarComponent) -> Result<(), Text> {
    if text_of(event, "SUMMARY").contains(char::REPLACEMENT_CHARACTER) {
        return Err(texts::title_not_utf8());
    }
    let mut rules = 0;
    for entry in &event.entries {
        rules += usize::from(entry.name == Property::Rrule);
        let is_sound = |value: &ICalendarValue| match (&entry.name, value) {
            (Property::Rrule, ICalendarValue::RecurrenceRule(rule)) => {
                rule.rscale.is_none() && rules == 1
            }
            (Property::Rdate, ICalendarValue::Period(_))
            | (Property::Duration, ICalendarValue::Duration(_)) => true,
            (Property::Rrule | Property::Exrule | Property::Duration, _) => false,
            (name, _) => {
                !TIMES.contains(name)
                    || time_of(value).is_some_and(|at| at.to_date_time().is_some())
            }
        };
        if entry.name == Property::RecurrenceId
            && entry.has_parameter(&ICalendarParameterName::Range)
        {
            return Err(texts::range_exception());
        }
        if !entry.values.iter().all(is_sound) {
            return Err(texts::bad_event_property(entry.name.as_str()));
        }
    }
    Ok(())
}

/// Ends a rule with `last_year` at the latest.
///
/// The expander compares an end in UTC with local times. So if the event `has_zone`, such an end
/// is put off by a day, and returned as it was, in seconds.
pub fn bound_rules(event: &mut ICalendarComponent, last_year: i16, has_zone: bool) -> Option<i64> {
    let mut true_end = None;
    for value in event.entries.iter_mut().flat_map(|entry| &mut entry.values) {
        let ICalendarValue::RecurrenceRule(rule) = value else { continue };
        let (year, month, day) = (Some(last_year.unsigned_abs()), Some(12), Some(31));
        let last = PartialDateTime { year, month, day, ..Default::default() };
        let own = rule.until.take().filter(|end| end.year <= year);
        true_end = own
            .as_ref()
            .filter(|end| has_zone && end.tz_hour.is_some())
            .and_then(PartialDateTime::to_timestamp);
        let loosened = true_end.map(|end| PartialDateTime::from_utc_timestamp(end + DAY / SECOND));
        rule.until = loosened.or(own).or(rule.count.is_none().then_some(last));
    }
    true_end
}

/// The expander takes the times of a zone that it does not know as they stand, so those that are
/// given in UTC must join them.
fn make_local(event: &mut ICalendarComponent, zone: &OwnZone) {
    let entries = event.entries.iter_mut().filter(|entry| TIMES.contains(&entry.name));
    for value in entries.flat_map(|entry| &mut entry.values) {
        if let ICalendarValue::PartialDateTime(at) = value
            && let Some(instant) = at.tz_hour.and(at.to_timestamp())
        {
            **at = PartialDateTime::from_naive_timestamp(zone.local(instant));
        }
    }
}

/// A date is in no zone, whatever the file says.
fn zone_names(event: &ICalendarComponent) -> impl Iterator<Item = &str> {
    event
        .entries
        .iter()
        .filter(|entry| is_timed(event) && TIMES.contains(&entry.name))
        .filter_map(|entry| entry.tz_id())
}

fn time_of(value: &ICalendarValue) -> Option<&PartialDateTime> {
    if let ICalendarValue::PartialDateTime(at) = value { Some(at) } else { None }
}

/// Of a start that ends in `Z` or an offset.
fn fixed_zone(event: &ICalendarComponent) -> Option<TimeZone> {
    let start = time_of(entry(event, &Property::Dtstart)?.values.first()?)?;
    let seconds = start.to_date_time()?.offset?.local_minus_utc();
    Offset::from_seconds(seconds).ok().map(TimeZone::fixed)
}

fn is_timed(event: &ICalendarComponent) -> bool {
    let start = entry(event, &Property::Dtstart).and_then(|entry| time_of(entry.values.first()?));
    start.is_some_and(|at| at.hour.is_some())
}

/// It has a time of day and no end, so it takes no time.
fn is_a_moment(event: &ICalendarComponent) -> bool {
    is_timed(event)
        && [Property::Dtend, Property::Duration].iter().all(|end| entry(event, end).is_none())
}

/// Some programs end a day at 23:59.
fn is_whole_days(from: DateTime, until: DateTime) -> bool {
    let end = (until.hour(), until.minute());
    from < until && from.time() == Time::midnight() && [(0, 0), (23, 59)].contains(&end)
}
