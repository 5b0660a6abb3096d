//! Which of a file's events belong together, and which were replaced by a later edit.

use std::collections::{HashMap, HashSet};

use calcard::common::PartialDateTime;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarProperty as Property, ICalendarValue,
};

use super::text::{entry, text_of};
use crate::base::time::{DAY, SECOND};

/// Each event, together with the exceptions to its rule.
pub fn series(file: &ICalendar) -> Vec<Vec<&ICalendarComponent>> {
    let events = latest_versions(file);
    let exceptions = events.iter().filter(|event| is_exception(event));
    let mut places: HashMap<_, _> = exceptions.map(|event| (text_of(event, "UID"), None)).collect();
    let mut all: Vec<Vec<_>> = Vec::new();
    for event in events {
        match places.get_mut(&text_of(event, "UID")).map(|place| *place.get_or_insert(all.len())) {
            Some(place) if place < all.len() => all[place].push(event),
            _ => all.push(vec![event]),
        }
    }
    for events in &mut all {
        let Some(&rule) = events.iter().find(|event| !is_exception(event)) else { continue };
        let (excluded, version) = (times(rule, &Property::Exdate), sequence(rule));
        let end = values(rule, &Property::Rrule).find_map(|value| match value {
            ICalendarValue::RecurrenceRule(rule) => seconds(rule.until.as_ref()?),
            _ => None,
        });
        // An occurrence that was first changed, and then deleted. The end may be in another zone.
        let is_gone = |time: &i64| {
            excluded.contains(time) || end.is_some_and(|end| *time > end + DAY / SECOND)
        };
        events.retain(|event| {
            sequence(event) >= version || !times(event, &Property::RecurrenceId).iter().any(is_gone)
        });
    }
    all
}

/// Copies of the events, without what the expander would misread.
pub fn for_expansion(series: &[&ICalendarComponent]) -> Vec<ICalendarComponent> {
    let has_rule = series.iter().any(|event| !is_exception(event));
    let copy = |&event: &&ICalendarComponent| {
        let (mut copy, excluded) = (event.clone(), times(event, &Property::Exdate));
        copy.entries.retain_mut(|entry| match entry.name {
            // It pairs an exception with its event by this number, which each edit raises.
            Property::Sequence => false,
            // Thunderbird repeats the rule in each exception.
            Property::Rrule | Property::Rdate if has_rule && is_exception(event) => false,
            Property::Rdate => {
                entry
                    .values
                    .retain(|value| as_written(value).is_none_or(|time| !excluded.contains(&time)));
                true
            }
            _ => true,
        });
        copy
    };
    series.iter().map(copy).collect()
}

/// Many holiday files give all their events one UID, so two events count as versions of one only if
/// they also start together.
fn latest_versions(file: &ICalendar) -> Vec<&ICalendarComponent> {
    let events = || file.components.iter().filter(|event| event.component_type.is_event());
    let identity = |event: &ICalendarComponent| {
        let mut starts =
            values(event, &Property::RecurrenceId).chain(values(event, &Property::Dtstart));
        let start = as_written(starts.next()?)?;
        let uid = Some(text_of(event, "UID")).filter(|uid| !uid.is_empty())?;
        Some((uid, is_exception(event), start))
    };
    let mut latest = HashMap::new();
    for event in events() {
        let highest = latest.entry(identity(event)).or_insert(sequence(event));
        *highest = sequence(event).max(*highest);
    }
    latest.remove(&None);
    events()
        .filter(|event| latest.get(&identity(event)).is_none_or(|&last| last == sequence(event)))
        .collect()
}

fn is_exception(event: &ICalendarComponent) -> bool {
    entry(event, &Property::RecurrenceId).is_some()
}

fn times(event: &ICalendarComponent, property: &Property) -> HashSet<i64> {
    values(event, property).filter_map(as_written).collect()
}

/// For comparing times that are in the same zone.
fn as_written(value: &ICalendarValue) -> Option<i64> {
    seconds(value.as_partial_date_time()?)
}

fn seconds(time: &PartialDateTime) -> Option<i64> {
    Some(time.to_date_time()?.date_time.and_utc().timestamp())
}

fn sequence(event: &ICalendarComponent) -> i64 {
    values(event, &Property::Sequence).find_map(ICalendarValue::as_integer).unwrap_or(0)
}

fn values<'a>(
    event: &'a ICalendarComponent,
    property: &'a Property,
) -> impl Iterator<Item = &'a ICalendarValue> {
    event
        .entries
        .iter()
        .filter(move |entry| entry.name == *property)
        .flat_map(|entry| &entry.values)
}
