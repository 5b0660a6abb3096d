//! Turns the events of an iCalendar file into a calendar's lines.

use std::collections::HashMap;

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarEntry, ICalendarProperty as Property, ICalendarStatus,
    ICalendarValue,
};
use calcard::{Entry, Parser};
use jiff::ToSpan;
use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use serde::Serialize;
use utoipa::ToSchema;

use super::lines::{Blackout, Dates, Window};
use super::{Calendar, CalendarSpec, end_of_listed_year};
use crate::model::time::{DAY, SECOND, date_of, timestamp};
use crate::model::words::word_enum;
use crate::model::{Invalid, Millis, input};

pub const MAX_BYTES: usize = 2 << 20;
const MAX_OCCURRENCES: usize = 50_000;
/// Events are read from this many years before the present one to this many after it.
const YEARS: i16 = 5;
const NAME_CHARS: usize = 100;
const FIELD: &str = "file";
/// In Apple's regional calendars, which also list festivals that are worked.
const APPLE_MARK: &str = "X-APPLE-SPECIAL-DAY";

word_enum!(
    /// What a file's events are taken for.
    #[derive(Default)]
    Reading {
        #[default]
        Auto = "auto",
        Holidays = "holidays",
        WorkingDays = "working_days",
        Blackouts = "blackouts",
    }
);

/// How many lines were read for each list, and the names of the events that were not used.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = EventsRead)]
pub struct Tally {
    pub holidays: usize,
    pub working_days: usize,
    pub blackouts: usize,
    pub left_out: Vec<String>,
}

/// The calendar's spec with the file's events added.
pub fn merge(
    calendar: &Calendar,
    text: &str,
    reading: Reading,
    now: Millis,
) -> Result<(CalendarSpec, Tally), Invalid> {
    let (mut spec, mut tally, zone) = (calendar.spec.clone(), Tally::default(), &calendar.zone);
    let year = date_of(now, zone).year();
    let (mut has_recurring_days, mut last_listed) = (false, None);
    for mut file in parse(text)? {
        bound_recurrences(&mut file, year + YEARS)?;
        tie_exceptions_to_their_events(&mut file);
        let true_ends = loosen_ends_in_utc(&mut file);
        let is_marked = file.components.iter().any(|event| text_of(event, APPLE_MARK).is_some());
        let expanded = file.expand_dates(Tz::Floating, MAX_OCCURRENCES);
        if let Some(fault) = expanded.errors.first() {
            let name = file.component_by_id(fault.comp_id).map(title).unwrap_or_default();
            return Err(refusal(format!("the event {}: {}", input::quote(&name), fault.error)));
        }
        if expanded.events.len() >= MAX_OCCURRENCES {
            return Err(refusal(format!("its events occur {MAX_OCCURRENCES} times or more")));
        }
        for occurrence in expanded.events {
            let event = file.component_by_id(occurrence.comp_id);
            let Some(event) = event.filter(|event| event.component_type.is_event()) else {
                continue;
            };
            // A date has no zone, and is read as it stands.
            let own_zone =
                if occurrence.start.timezone().is_floating() { &TimeZone::UTC } else { zone };
            let (from, until) = occurrence.timestamps();
            if true_ends.get(&occurrence.comp_id).is_some_and(|&end| from > end) {
                continue;
            }
            let until = if is_a_moment(event) { from } else { until };
            let [from, until] =
                [from, until].map(|at| own_zone.to_datetime(timestamp(at * SECOND)));
            if until.year() < year - YEARS || from.year() > year + YEARS {
                continue;
            }
            let name = title(event);
            let last = until.saturating_sub(1.second()).date().max(from.date());
            let dates = Dates { first: from.date(), last, name: name.clone() }.to_string();
            let kind = match reading {
                _ if event.status() == Some(&ICalendarStatus::Cancelled) => None,
                Reading::Auto => kind_of(event, is_marked, is_whole_days(from, until)),
                chosen => Some(chosen),
            };
            if matches!(kind, Some(Reading::Holidays | Reading::WorkingDays)) {
                let recurs = has(event, &Property::Rrule) || has(event, &Property::RecurrenceId);
                has_recurring_days |= recurs;
                last_listed = last_listed.max((!recurs).then_some(last));
            }
            let (list, count, line) = match kind {
                Some(Reading::Holidays) => (&mut spec.holidays, &mut tally.holidays, dates),
                Some(Reading::WorkingDays) => {
                    (&mut spec.working_days, &mut tally.working_days, dates)
                }
                Some(Reading::Blackouts) if from < until => {
                    let blackout = Blackout { window: Window::Once { from, until }, name };
                    (&mut spec.blackouts, &mut tally.blackouts, blackout.to_string())
                }
                _ => {
                    tally.left_out.push(name);
                    continue;
                }
            };
            list.push(line);
            *count += 1;
        }
    }
    for list in
        [&mut tally.left_out, &mut spec.holidays, &mut spec.working_days, &mut spec.blackouts]
    {
        list.sort_unstable();
        list.dedup();
    }
    if tally == Tally::default() {
        return Err(refusal(format!("it has no event from {} to {}", year - YEARS, year + YEARS)));
    }
    // That New Year recurs for years says nothing of the holidays that are listed year by year.
    if let Some(last) = last_listed.filter(|_| has_recurring_days || spec.known_until.is_some()) {
        spec.known_until =
            calendar.known_until().max(Some(end_of_listed_year(last))).map(|day| day.to_string());
    }
    Ok((spec, tally))
}

fn parse(text: &str) -> Result<Vec<ICalendar>, Invalid> {
    if text.len() > MAX_BYTES {
        return Err(refusal(format!("is larger than {} MiB", MAX_BYTES >> 20)));
    }
    if text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        return Err(refusal("is not UTF-8; save it in that encoding".into()));
    }
    let text = input::trim(text);
    // The parser would take what there is of a file that was cut short.
    if !text.lines().last().is_some_and(|line| line.eq_ignore_ascii_case("END:VCALENDAR")) {
        return Err(refusal("is not a whole iCalendar file, which ends with END:VCALENDAR".into()));
    }
    // Unfolded first, as only there can a space at a line's end be meant.
    let unfolded = text.replace("\r\n", "\n").replace("\n ", "").replace("\n\t", "");
    let text: String = unfolded.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let (mut parser, mut files) = (Parser::new(&text), Vec::new());
    loop {
        match parser.entry() {
            Entry::ICalendar(file) => files.push(file),
            Entry::Eof => return Ok(files),
            Entry::InvalidLine(line) => {
                return Err(refusal(format!("{} is not a line of iCalendar", input::quote(&line))));
            }
            _ => return Err(refusal("its BEGIN and END lines do not pair up".into())),
        }
    }
}

/// Ends endless rules, or the first would use up the limit. Refuses what would be misread.
fn bound_recurrences(file: &mut ICalendar, last_year: i16) -> Result<(), Invalid> {
    let zones = file.build_owned_tz_resolver();
    for event in file.components.iter_mut().filter(|event| event.component_type.is_event()) {
        let name = input::quote(&title(event));
        for entry in &mut event.entries {
            if let Some(zone) = entry.tz_id().filter(|zone| zones.resolve(zone).is_none()) {
                return Err(refusal(format!(
                    "the event {name} is in the unknown zone {}",
                    input::quote(zone)
                )));
            }
            match (&entry.name, entry.values.first_mut()) {
                (_, Some(ICalendarValue::RecurrenceRule(rule))) if rule.rscale.is_none() => {
                    let (year, month, day) = (Some(last_year.unsigned_abs()), Some(12), Some(31));
                    let last = PartialDateTime { year, month, day, ..Default::default() };
                    let own = rule.until.take().filter(|end| end.year <= year);
                    rule.until = own.or(rule.count.is_none().then_some(last));
                }
                (
                    Property::Dtstart | Property::Dtend,
                    Some(ICalendarValue::PartialDateTime(at)),
                ) if at.to_date_time().is_some() => {}
                (Property::Rrule | Property::Dtstart | Property::Dtend, _) => {
                    return Err(refusal(format!(
                        "cannot read the {} of the event {name}",
                        entry.name.as_str()
                    )));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// The expander pairs an exception with an event by SEQUENCE, which calendar programs raise for
/// each edit, and not by UID. So each UID gets a sequence of its own.
fn tie_exceptions_to_their_events(file: &mut ICalendar) {
    let mut numbers = HashMap::new();
    for event in file.components.iter_mut().filter(|event| event.component_type.is_event()) {
        let next = numbers.len() as i64;
        let number = *numbers.entry(text_of(event, "UID").map(str::to_owned)).or_insert(next);
        event.entries.retain(|entry| entry.name != Property::Sequence);
        let values = vec![ICalendarValue::Integer(number)];
        event.entries.push(ICalendarEntry { name: Property::Sequence, params: Vec::new(), values });
    }
}

/// The expander compares a rule's end in UTC with local times. So each such end is put off by a
/// day, and returned as it was, in seconds and by its event's place.
fn loosen_ends_in_utc(file: &mut ICalendar) -> HashMap<u32, i64> {
    let mut ends = HashMap::new();
    for (place, event) in (0..).zip(&mut file.components) {
        let has_zone = event
            .entries
            .iter()
            .any(|entry| entry.name == Property::Dtstart && entry.tz_id().is_some());
        for value in
            event.entries.iter_mut().flat_map(|entry| &mut entry.values).filter(|_| has_zone)
        {
            if let ICalendarValue::RecurrenceRule(rule) = value
                && let Some(end) = rule
                    .until
                    .as_ref()
                    .filter(|end| end.tz_hour.is_some())
                    .and_then(PartialDateTime::to_timestamp)
            {
                ends.insert(place, end);
                rule.until = Some(PartialDateTime::from_utc_timestamp(end + DAY / SECOND));
            }
        }
    }
    ends
}

fn has(event: &ICalendarComponent, property: &Property) -> bool {
    event.entries.iter().any(|entry| entry.name == *property)
}

/// It has a time of day and no end, so it takes no time.
fn is_a_moment(event: &ICalendarComponent) -> bool {
    let start = event.entries.iter().find(|entry| entry.name == Property::Dtstart);
    let is_timed = matches!(start.and_then(|entry| entry.values.first()), Some(ICalendarValue::PartialDateTime(at)) if at.hour.is_some());
    is_timed && !has(event, &Property::Dtend) && !has(event, &Property::Duration)
}

/// `None` for a day that is only observed, or whose title says both.
fn kind_of(event: &ICalendarComponent, is_marked: bool, is_whole_days: bool) -> Option<Reading> {
    let name = title(event).to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| name.contains(sign));
    let is_denied = says(&["不上班", "不用上班", "无需上班", "不补班", "不補班", "nonwork"])
        || name
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| ["no", "non", "not"].contains(&word));
    let is_made_up = !is_denied
        && says(&["补班", "補班", "上班", "(班)", "（班）", "[班]", "working day", "workday"]);
    // Google's holiday calendars say, in their language, where its settings hide such days.
    let is_observance = text_of(event, "DESCRIPTION").is_some_and(|text| {
        text.starts_with("Observance")
            || text.lines().skip(1).any(|line| line.contains("Google") && line.contains('>'))
    });
    match text_of(event, APPLE_MARK) {
        Some("ALTERNATE-WORKDAY") => Some(Reading::WorkingDays),
        Some("WORK-HOLIDAY") => Some(Reading::Holidays),
        _ if is_made_up && says(&["放假", "closed", "day off"]) => None,
        _ if is_made_up => Some(Reading::WorkingDays),
        _ if is_marked || is_observance => None,
        _ if is_whole_days => Some(Reading::Holidays),
        _ => Some(Reading::Blackouts),
    }
}

/// Some programs end a day at 23:59.
fn is_whole_days(from: DateTime, until: DateTime) -> bool {
    let end = (until.hour(), until.minute());
    from.time() == Time::midnight() && [(0, 0), (23, 59)].contains(&end)
}

fn text_of<'a>(event: &'a ICalendarComponent, property: &str) -> Option<&'a str> {
    let entry =
        event.entries.iter().find(|entry| entry.name.as_str().eq_ignore_ascii_case(property));
    entry?.values.first()?.as_text().map(str::trim)
}

fn title(event: &ICalendarComponent) -> String {
    let words: Vec<_> = text_of(event, "SUMMARY").unwrap_or_default().split_whitespace().collect();
    let name = input::shorten(&words.join(" "), NAME_CHARS);
    // A line would read its figures as a second date.
    let has_figures =
        name.starts_with(|c: char| c.is_ascii_digit()) || super::lines::holds_further_entry(&name);
    if has_figures { format!("({name})") } else { name }
}

fn refusal(cause: String) -> Invalid {
    Invalid::new(FIELD, cause)
}
