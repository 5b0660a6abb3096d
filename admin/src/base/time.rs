//! Instants, as they are stored and as they are shown.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

use super::{input, zones};
use crate::texts::{self, Text};

/// Milliseconds: since the Unix epoch for an instant, or a length of time.
pub type Millis = i64;

pub const SECOND: Millis = 1_000;
pub const MINUTE: Millis = 60 * SECOND;
pub const HOUR: Millis = 60 * MINUTE;
pub const DAY: Millis = 24 * HOUR;

/// A clock that goes back by less than this is simply waited for.
pub const SMALL_STEP: Millis = MINUTE;

/// Saturates at the years -9999 and 9999. Its `Display` is RFC 3339 in UTC.
pub fn timestamp(at: Millis) -> Timestamp {
    Timestamp::from_millisecond(at).unwrap_or(if at < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

/// RFC 3339 in `zone`, to the second.
pub fn rfc3339(at: Timestamp, zone: &TimeZone) -> String {
    at.to_zoned_datetime(zone.clone()).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

/// Looks up an IANA zone, in any letter case.
pub fn zone(name: &str) -> Result<TimeZone, Text> {
    let name = input::trim(name);
    zones::find(name).ok_or_else(|| {
        let name = input::quote(name);
        texts::unknown_zone(&name)
    })
}

pub fn zone_name(zone: &TimeZone) -> String {
    zone.iana_name().unwrap_or("UTC").to_owned()
}

pub fn date_of(at: Millis, zone: &TimeZone) -> Date {
    zone.to_datetime(timestamp(at)).date()
}

/// When the clock first reads that, or would have if it had not been put forward.
pub fn instant(local: DateTime, zone: &TimeZone) -> Millis {
    zone.to_timestamp(local).unwrap_or(Timestamp::MAX).as_millisecond()
}

pub fn day_start(date: Date, zone: &TimeZone) -> Millis {
    instant(date.into(), zone)
}

/// The last instant of that day.
pub fn day_end(date: Date, zone: &TimeZone) -> Millis {
    day_start(date.tomorrow().unwrap_or(Date::MAX), zone) - 1
}
