//! Turns wall-clock matches into instants.
//!
//! Time is cut at the zone's transitions into stretches with one offset each, within which the
//! wall clock and real time run together. A schedule that follows the clock fires at whatever
//! matches in each stretch. One with a fixed time reads on from where the clock stood before the
//! transition: so it does not repeat an overlap, and what a gap skipped fires once, as the stretch
//! begins. Finding and counting walk the same stretches, which is why they agree.

use jiff::{
    Timestamp,
    civil::DateTime,
    tz::{Offset, TimeZone},
};

use super::calendar::Calendar;

/// No two offsets differ by more seconds than this.
const WIDEST_SHIFT: i64 = 52 * 3600;

pub(super) fn next_after(
    calendar: &Calendar,
    after: Timestamp,
    zone: &TimeZone,
) -> Option<Timestamp> {
    let mut start = whole_second(after) + 1;
    loop {
        let stretch = Stretch::starting(start, calendar, zone)?;
        let found = calendar.first_from(stretch.read_from);
        let due = found.and_then(|time| stretch.offset.to_timestamp(time).ok());
        let Some(end) = stretch.end else {
            return due.map(|due| due.max(stretch.start));
        };
        start = match due {
            Some(due) if due.as_second() < end => return Some(due.max(stretch.start)),
            // The clock may be about to go back to a match that it has already passed.
            _ if end - start <= WIDEST_SHIFT => end,
            // Otherwise the transitions long before the match change nothing.
            _ => {
                let due = Offset::UTC.to_timestamp(found?).unwrap_or(Timestamp::MAX);
                end.max(due.as_second() - WIDEST_SHIFT)
            }
        };
    }
}

pub(super) fn count_between(
    calendar: &Calendar,
    after: Timestamp,
    until: Timestamp,
    zone: &TimeZone,
) -> u64 {
    let (mut start, until) = (whole_second(after) + 1, whole_second(until));
    let mut count = 0;
    while start <= until
        && let Some(stretch) = Stretch::starting(start, calendar, zone)
    {
        let last = stretch.end.map_or(until, |end| until.min(end - 1));
        let Some(read_to) = wall_clock(last, stretch.offset) else { break };
        let at_start = calendar.count(stretch.read_from, stretch.offset.to_datetime(stretch.start));
        count += calendar.count(stretch.read_from, read_to) - at_start.saturating_sub(1);
        start = last + 1;
    }
    count
}

/// The time from some second to the zone's next transition.
struct Stretch {
    start: Timestamp,
    /// The first second of the next stretch.
    end: Option<i64>,
    offset: Offset,
    /// The earliest wall-clock time that fires in this stretch.
    read_from: DateTime,
}

impl Stretch {
    /// `None` past the end of time.
    fn starting(second: i64, calendar: &Calendar, zone: &TimeZone) -> Option<Self> {
        let start = Timestamp::from_second(second).ok()?;
        let offset = zone.to_offset(start);
        let mut read_from = offset.to_datetime(start);
        if !calendar.follows_clock
            && let Some((changed_at, old_reading)) = latest_transition(start, zone)
            && (changed_at == second || old_reading > read_from)
        {
            read_from = old_reading;
        }
        let end = zone.following(start).next().map(|next| next.timestamp().as_second());
        Some(Self { start, end, offset, read_from })
    }
}

/// The last transition at or before `time`, and what the clock would have read then without it.
fn latest_transition(time: Timestamp, zone: &TimeZone) -> Option<(i64, DateTime)> {
    let just_after = Timestamp::from_second(time.as_second() + 1).unwrap_or(Timestamp::MAX);
    let changed_at = zone.preceding(just_after).next()?.timestamp().as_second();
    let old_offset = zone.to_offset(Timestamp::from_second(changed_at - 1).ok()?);
    Some((changed_at, wall_clock(changed_at, old_offset)?))
}

fn wall_clock(second: i64, offset: Offset) -> Option<DateTime> {
    Timestamp::from_second(second).ok().map(|time| offset.to_datetime(time))
}

/// Rounds down, where `as_second` would round a time before 1970 up.
fn whole_second(time: Timestamp) -> i64 {
    time.as_second() - i64::from(time.subsec_nanosecond() < 0)
}
