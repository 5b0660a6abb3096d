//! A zone that is known only from the file's own `VTIMEZONE`.

use calcard::common::timezone::Tz;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarComponentType, ICalendarProperty as Property,
    ICalendarValue,
};

use super::events::bound_rules;
use super::text::entry;

/// Outlook lets its rules begin in 1601, so a zone has some 900.
const MAX_CHANGES: usize = 5_000;

/// Times are seconds since 1970. Local ones are counted as if they were UTC.
pub struct OwnZone {
    first_offset: i64,
    /// In order: the instant of a change, and the offset from then on.
    changes: Vec<(i64, i64)>,
}

impl OwnZone {
    pub fn read(file: &ICalendar, zone: &ICalendarComponent, last_year: i16) -> Option<Self> {
        let mut changes = Vec::new();
        for observance in zone.component_ids.iter().filter_map(|&id| file.component_by_id(id)) {
            let before = offset(observance, &Property::Tzoffsetfrom)?;
            let after = offset(observance, &Property::Tzoffsetto)?;
            // It begins and recurs as an event does.
            let mut event = ICalendarComponent {
                component_type: ICalendarComponentType::VEvent,
                ..observance.clone()
            };
            bound_rules(&mut event, last_year, true);
            let onsets =
                ICalendar { components: vec![event] }.expand_dates(Tz::Floating, MAX_CHANGES);
            changes.extend(
                onsets.events.iter().map(|onset| (onset.timestamps().0 - before, before, after)),
            );
            if !onsets.errors.is_empty() || changes.len() >= MAX_CHANGES {
                return None;
            }
        }
        changes.sort_unstable();
        let first_offset = changes.first()?.1;
        Some(Self {
            first_offset,
            changes: changes.into_iter().map(|(at, _, after)| (at, after)).collect(),
        })
    }

    pub fn local(&self, instant: i64) -> i64 {
        instant + self.offset_after(self.changes.partition_point(|&(at, _)| at <= instant))
    }

    /// A time that a change skips or repeats has the offset from before the change.
    pub fn instant(&self, local: i64) -> i64 {
        let mut passed = self.changes.partition_point(|&(at, after)| at + after <= local);
        if passed > 0 && local < self.changes[passed - 1].0 + self.offset_after(passed - 1) {
            passed -= 1;
        }
        local - self.offset_after(passed)
    }

    fn offset_after(&self, changes: usize) -> i64 {
        changes.checked_sub(1).map_or(self.first_offset, |last| self.changes[last].1)
    }
}

fn offset(observance: &ICalendarComponent, property: &Property) -> Option<i64> {
    let ICalendarValue::PartialDateTime(value) = entry(observance, property)?.values.first()?
    else {
        return None;
    };
    let seconds = i64::from(value.tz_hour?) * 3_600 + i64::from(value.tz_minute.unwrap_or(0)) * 60;
    Some(if value.tz_minus { -seconds } else { seconds })
}
