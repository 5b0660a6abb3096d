//! Dates and times as people type them. Every field, filter and flag reads them here.

use std::ops::Range;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::TimeZone;

use super::time::{MINUTE, SECOND, day_end, instant};
use super::{Millis, input};
use crate::texts::{self, Text};

const DATE_FORMATS: [&str; 5] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%Y年%m月%d号"];
const SECOND_FORMATS: [&str; 4] = ["%H:%M:%S%.f", "%H：%M：%S", "%H时%M分%S秒", "%H点%M分%S秒"];
const MINUTE_FORMATS: [&str; 6] = ["%H:%M", "%H：%M", "%H时%M分", "%H点%M分", "%H时", "%H点"];
const YEARS: Range<i16> = 1970..3000;

/// A second, or a whole minute or day if that is all that was typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    start: Start,
    precision: Precision,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Start {
    Exact(Timestamp),
    Local(DateTime),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Precision {
    Day,
    Minute,
    Second,
}

/// Which instant of a [`Moment`] is meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Start,
    /// Its last millisecond.
    End,
    /// The limit of a range that stops short of it: just past a day or a minute, or else the very
    /// instant that was typed.
    Limit,
}

impl From<Timestamp> for Moment {
    fn from(at: Timestamp) -> Self {
        Self { start: Start::Exact(at), precision: Precision::Second }
    }
}

impl Moment {
    /// One without an offset is in `zone`.
    pub fn resolve(self, zone: &TimeZone, edge: Edge) -> Result<Millis, Text> {
        let start = match self.start {
            Start::Exact(at) => at.as_millisecond(),
            Start::Local(_) if zone.is_unknown() => {
                return Err(texts::offset_needed(texts::no_default_zone()));
            }
            Start::Local(local) => instant(local, zone),
        };
        let past_the_end = match (self.precision, self.start) {
            (Precision::Day, Start::Local(local)) => day_end(local.date(), zone) + 1,
            (Precision::Minute, _) => start + MINUTE,
            _ if edge == Edge::Limit => start,
            _ => start - start.rem_euclid(SECOND) + SECOND,
        };
        Ok(match edge {
            Edge::Start => start,
            Edge::End => past_the_end - 1,
            Edge::Limit => past_the_end,
        })
    }

    /// What the clock reads, if it was typed without an offset.
    pub fn local(self) -> Option<DateTime> {
        if let Start::Local(local) = self.start { Some(local) } else { None }
    }

    fn read(text: &str) -> Option<Self> {
        let (date, rest) = date(text)?;
        if rest.is_empty() {
            return Some(Self { start: Start::Local(date.into()), precision: Precision::Day });
        }
        let (time, precision, offset) = clock(rest)?;
        let local = date.to_datetime(time);
        let exact = |sign| format!("{local}{sign}{}", offset.trim_start()).parse().ok();
        let start = match offset.trim_start() {
            "" => Start::Local(local),
            "UTC" | "utc" => Start::Exact(TimeZone::UTC.to_timestamp(local).ok()?),
            // The plus of an offset that was not escaped in a URL arrives as a space.
            _ => {
                Start::Exact(exact("").or_else(|| exact("+").filter(|_| offset.starts_with(' ')))?)
            }
        };
        Some(Self { start, precision })
    }

    /// The rarer forms of ISO 8601, such as `20270304T100000Z`, and years out of the usual range.
    fn read_iso(text: &str) -> Option<Self> {
        let local = || text.parse().ok().filter(|_| !text.contains('[')).map(Start::Local);
        let start = text.parse().ok().map(Start::Exact).or_else(local)?;
        Some(Self { start, precision: Precision::Second })
    }
}

impl FromStr for Moment {
    type Err = Text;

    fn from_str(text: &str) -> Result<Self, Text> {
        let plain = input::half_width(input::trim(text));
        Self::read(&plain)
            .or_else(|| Self::read_iso(&plain))
            .ok_or_else(|| texts::not_a_time(input::quote(input::trim(text))))
    }
}

/// The date that `text` starts with, and what follows it.
pub fn date(text: &str) -> Option<(Date, &str)> {
    let text = text.trim_start();
    let is_compact = text.bytes().take_while(u8::is_ascii_digit).count() == 8;
    let (parts, rest) = prefix(text, if is_compact { &["%Y%m%d"] } else { &DATE_FORMATS })?;
    Some((parts.to_date().ok().filter(|date| YEARS.contains(&date.year()))?, rest))
}

/// The time of day that `text` starts with, and what follows it.
pub fn time_of_day(text: &str) -> Option<(Time, &str)> {
    clock(text).map(|(time, _, rest)| (time, rest))
}

fn clock(text: &str) -> Option<(Time, Precision, &str)> {
    let text = text.trim_start().trim_start_matches(['T', 't']);
    let read = |formats: &[&str], precision| {
        let (parts, rest) = prefix(text, formats)?;
        Some((parts.to_time().ok()?, precision, rest))
    };
    // A dot after the seconds may begin a range, as in 02:00:00..04:00:00.
    let whole_seconds = || read(&["%H:%M:%S"], Precision::Second);
    (read(&SECOND_FORMATS, Precision::Second).or_else(whole_seconds))
        .or_else(|| read(&MINUTE_FORMATS, Precision::Minute))
}

/// Reads the first of `formats` that `text` starts with, unless that would split a number.
pub fn prefix<'a>(text: &'a str, formats: &[&str]) -> Option<(BrokenDownTime, &'a str)> {
    let text = text.trim_start();
    let (parts, length) =
        formats.iter().find_map(|form| BrokenDownTime::parse_prefix(form, text).ok())?;
    let (read, rest) = text.split_at_checked(length)?;
    let is_digit = |character: char| character.is_ascii_digit();
    (!(read.ends_with(is_digit) && rest.starts_with(is_digit))).then_some((parts, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, edge: Edge) -> Result<String, Text> {
        let at =
            text.parse::<Moment>()?.resolve(&crate::base::time::zone("Asia/Shanghai")?, edge)?;
        Ok(crate::base::time::timestamp(at).to_string())
    }

    #[test]
    fn every_usual_spelling_gives_the_same_instant() {
        for text in [
            " 2027-03-04 ",
            "2027/03/04",
            "2027/3/4 0:00",
            "2027.3.4 00:00:00",
            "20270304",
            "2027/3/4 0点",
            "2027年3月4日",
            "2027年3月4日0时00分",
            "２０２７／０３／０４\u{3000}００：００",
            "2027-03-04t00:00",
            "2027-03-04T01:00:00 09:00",
            "2027/03/04 01:00 +0900",
            "2027-03-03 16:00:00.000 UTC",
            "20270303T160000Z",
            "2027-03-04T00:00:00+08:00[Asia/Shanghai]",
        ] {
            assert_eq!(read(text, Edge::Start).as_deref(), Ok("2027-03-03T16:00:00Z"), "{text}");
        }
        for text in [
            "昨天",
            "03/04/2027",
            "2027-02-30",
            "2027-03-04 2:00 PM",
            "2027-03-04T00:00[Asia/Tokyo]",
        ] {
            assert_eq!(read(text, Edge::Start).unwrap_err().code(), Some("not_a_time"), "{text}");
        }
    }

    #[test]
    fn a_day_or_a_minute_is_covered_whole() {
        for (text, end, limit) in [
            ("2027/3/4", "2027-03-04T15:59:59.999Z", "2027-03-04T16:00:00Z"),
            ("2027-03-04 18:00", "2027-03-04T10:00:59.999Z", "2027-03-04T10:01:00Z"),
            ("2027-03-04T10:00Z", "2027-03-04T10:00:59.999Z", "2027-03-04T10:01:00Z"),
            ("2027-03-04 18:00:00", "2027-03-04T10:00:00.999Z", "2027-03-04T10:00:00Z"),
        ] {
            assert_eq!(
                [Edge::End, Edge::Limit].map(|edge| read(text, edge).unwrap()),
                [end, limit]
            );
        }
    }
}
