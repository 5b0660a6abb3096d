//! The lines of a calendar's lists, as people type them and in their usual spelling.

use std::fmt;
use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use super::Day;
use crate::base::moment::{date, prefix, time_of_day};
use crate::base::time::instant;
use crate::base::{Millis, input};
use crate::texts::{self, Text};

const RANGE_SIGNS: [&str; 18] = [
    "...", "..", "……", "…", "~", "～", "〜", "--", "-", "–", "——", "—", "−", "至", "到", "to ",
    "through ", "until ",
];

/// `2027-02-06..2027-02-12 Spring Festival`, with both days included.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dates {
    pub first: Date,
    pub last: Date,
    pub name: String,
}

impl Dates {
    pub fn read(line: &str) -> Result<Self, Text> {
        let (first, rest) = date(line).ok_or(texts::line_without_date())?;
        let (last, rest) = after_range_sign(rest).and_then(date).unwrap_or((first, rest));
        let name = name(rest);
        // Such as the 12 of "02-06..12", which as a name would silently shorten the holiday.
        let figures = name.trim_start_matches(|c: char| c.is_ascii_digit());
        let looks_like_a_date = figures.len() < name.len()
            && (figures.is_empty() || figures.starts_with(['-', '/', '.', ':', '月', '日']));
        let is_cut_range = after_range_sign(rest).is_some_and(starts_with_digit);
        if looks_like_a_date || is_cut_range {
            return Err(texts::partial_range());
        }
        if last < first {
            return Err(texts::range_is_backwards());
        }
        Ok(Self { first, last, name })
    }

    pub fn days(&self) -> impl Iterator<Item = Date> {
        self.first.series(1.day()).take_while(|&day| day <= self.last)
    }
}

impl fmt::Display for Dates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.first)?;
        if self.last != self.first {
            write!(f, "..{}", self.last)?;
        }
        write_name(f, &self.name)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blackout {
    pub window: Window,
    pub name: String,
}

/// Its end is not part of it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Window {
    /// One that does not end after it starts ends on the next day.
    Weekly {
        days: Vec<Day>,
        from: Time,
        until: Time,
    },
    Once {
        from: DateTime,
        until: DateTime,
    },
}

impl Blackout {
    pub fn read(line: &str) -> Result<Self, Text> {
        if let Ok(Dates { first, last, name }) = Dates::read(line)
            && time(&name).is_none()
        {
            let window =
                Window::Once { from: first.into(), until: last.saturating_add(1.day()).into() };
            return Ok(Self { window, name });
        }
        let (window, rest) = once(line).or_else(|| weekly(line)).ok_or(texts::bad_window())?;
        if matches!(window, Window::Once { from, until } if until <= from) {
            return Err(texts::range_is_backwards());
        }
        Ok(Self { window, name: name(rest) })
    }

    /// Those of its windows that may touch `today`.
    pub fn windows(&self, today: Date, zone: &TimeZone) -> Vec<Range<Millis>> {
        let span = |from, until| instant(from, zone)..instant(until, zone);
        match &self.window {
            Window::Once { from, until } if from.date() > today || until.date() < today => {
                Vec::new()
            }
            &Window::Once { from, until } => vec![span(from, until)],
            Window::Weekly { days, from, until } => [today.saturating_add((-1).day()), today]
                .into_iter()
                .filter(|date| days.contains(&date.weekday().into()))
                .map(|date| span(date.to_datetime(*from), end_of(date, *from, *until)))
                .collect(),
        }
    }
}

impl fmt::Display for Blackout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clock = |time: Time| time.strftime(if time.second() == 0 { "%R" } else { "%T" });
        match &self.window {
            Window::Once { from, until } => {
                write!(
                    f,
                    "{} {}..{} {}",
                    from.date(),
                    clock(from.time()),
                    until.date(),
                    clock(until.time())
                )?;
            }
            Window::Weekly { days, from, until } => {
                let listed: Vec<_> = days.iter().map(|day| day.as_str()).collect();
                let listed = if days == Day::ALL { "daily".into() } else { listed.join(",") };
                write!(f, "{listed} {}..{}", clock(*from), clock(*until))?;
            }
        }
        write_name(f, &self.name)
    }
}

/// Whether a line's name holds what looks like a further entry, which would be silently ignored.
/// What stands in brackets is a remark.
pub fn holds_further_entry(name: &str) -> bool {
    let (mut depth, mut is_in_number) = (0_u32, false);
    name.char_indices().any(|(at, c)| {
        match c {
            '(' | '（' => depth += 1,
            ')' | '）' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let starts_number =
            !std::mem::replace(&mut is_in_number, c.is_ascii_digit()) && is_in_number;
        let rest = &name[at..];
        let is_window = || time(rest).and_then(|(_, rest)| time(after_range_sign(rest)?)).is_some();
        depth == 0
            && starts_number
            && (date(rest).is_some() || prefix(rest, &["%m月%d日"]).is_some() || is_window())
    })
}

pub fn whole_date(text: &str) -> Result<Date, Text> {
    date(&input::half_width(text))
        .filter(|(_, rest)| rest.is_empty())
        .map(|(date, _)| date)
        .ok_or_else(texts::not_a_date)
}

fn once(line: &str) -> Option<(Window, &str)> {
    let (first, rest) = date(line)?;
    let (from, rest) = time(rest)?;
    let rest = after_range_sign(rest)?;
    let (last, rest) = date(rest).map_or((None, rest), |(date, rest)| (Some(date), rest));
    let (until, rest) = time(rest)?;
    let until = last.map_or_else(|| end_of(first, from, until), |last| last.to_datetime(until));
    Some((Window::Once { from: first.to_datetime(from), until }, rest))
}

fn weekly(line: &str) -> Option<(Window, &str)> {
    let (listed, rest) = line.split_at(line.find(|c: char| c.is_ascii_digit())?);
    let mut days = Vec::new();
    for item in listed.split([',', '，', '、', ' ']).filter(|item| !item.is_empty()) {
        let range = if item.eq_ignore_ascii_case("daily") { "mon-sun" } else { item };
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last) =
            (first.parse::<Day>().ok()? as usize, last.parse::<Day>().ok()? as usize);
        days.extend(Day::ALL.iter().cycle().skip(first).take((last + 7 - first) % 7 + 1));
    }
    days.sort_unstable();
    days.dedup();
    let (from, rest) = time(rest)?;
    let (until, rest) = time(after_range_sign(rest)?)?;
    (!days.is_empty()).then_some((Window::Weekly { days, from, until }, rest))
}

fn end_of(date: Date, from: Time, until: Time) -> DateTime {
    date.saturating_add(i32::from(until <= from).days()).to_datetime(until)
}

fn time(text: &str) -> Option<(Time, &str)> {
    let midnight = text.trim_start().trim_start_matches('T').strip_prefix("24:00");
    midnight.map(|rest| (Time::midnight(), rest)).or_else(|| time_of_day(text))
}

fn after_range_sign(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let rest = |sign: &&str| {
        text.split_at_checked(sign.len()).filter(|cut| cut.0.eq_ignore_ascii_case(sign))
    };
    RANGE_SIGNS.iter().find_map(rest).map(|(_, rest)| rest.trim_start())
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn name(rest: &str) -> String {
    rest.trim_start_matches(|c: char| c.is_whitespace() || ",，;:：-–—".contains(c)).to_owned()
}

fn write_name(f: &mut fmt::Formatter<'_>, name: &str) -> fmt::Result {
    if name.is_empty() { Ok(()) } else { write!(f, " {name}") }
}
