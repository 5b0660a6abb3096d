//! The times of day of an expression.

use belfry_web::Messages;

use super::{listed, ranges, step};
use crate::schedules::cron::Outline;

/// Up to this many times a day are named one by one.
const MAX_NAMED: usize = 4;

pub enum Times {
    /// Such as `02:00 and 14:00`.
    At(String),
    /// Such as `every 5 minutes`.
    Repeating(String),
}

pub fn describe(outline: &Outline, t: &Messages) -> Option<Times> {
    let Outline { hours, minutes, seconds, .. } = outline;
    let count = hours.len() * minutes.len() * seconds.len();
    let named = || {
        let of_hour = |&hour| {
            let of_minute = move |&minute| seconds.iter().map(move |&s| clock(hour, minute, s));
            minutes.iter().flat_map(of_minute)
        };
        listed(hours.iter().flat_map(of_hour).collect(), t).map(Times::At)
    };
    if count <= MAX_NAMED {
        return named();
    }
    if count == hours.len() {
        return hourly(hours, minutes[0], seconds[0], t).map(Times::Repeating).or_else(named);
    }
    let cadence = within_the_hour(minutes, seconds, t)?;
    if hours.len() == 24 {
        return Some(Times::Repeating(cadence));
    }
    let window = |row: &[u32]| t.cron_range(clock(row[0], 0, 0), clock(row[row.len() - 1], 59, 0));
    let windows = hours.chunk_by(|a, b| a + 1 == *b).map(window).collect();
    Some(Times::Repeating(t.cron_during(cadence, listed(windows, t)?)))
}

/// Once in each of `hours`, if those are evenly spaced.
fn hourly(hours: &[u32], minute: u32, second: u32, t: &Messages) -> Option<String> {
    let step = step(hours)?;
    if hours.len() == 24 {
        return Some(match (minute, second) {
            (0, 0) => t.cron_every_hour().to_owned(),
            _ => within_the_hour(&[minute], &[second], t)?,
        });
    }
    let every = if step == 1 { t.cron_every_hour().to_owned() } else { t.cron_every_hours(step) };
    let (first, last) = (clock(hours[0], minute, second), clock(*hours.last()?, minute, second));
    Some(match hours.len() * step as usize {
        24 => t.cron_starting_at(every, first),
        _ => t.cron_from_to(every, first, last),
    })
}

fn within_the_hour(minutes: &[u32], seconds: &[u32], t: &Messages) -> Option<String> {
    let numbers = |values| listed(ranges(values, |value| value.to_string(), t), t);
    if let Some(step) = beat(seconds) {
        let every =
            if step == 1 { t.cron_every_second().to_owned() } else { t.cron_every_seconds(step) };
        return Some(match minutes.len() {
            60 => every,
            _ => t.cron_in_minutes(every, numbers(minutes)?),
        });
    }
    let by_minute = match (beat(minutes), numbers(minutes)) {
        (Some(1), _) => t.cron_every_minute().to_owned(),
        (Some(step), _) => t.cron_every_minutes(step),
        (None, Some(minutes)) => t.cron_at_minutes(minutes),
        (None, None) => t.cron_minutes_from_to(
            t.cron_every_minutes(step(minutes)?),
            minutes[0],
            minutes.last()?,
        ),
    };
    Some(if seconds == [0] { by_minute } else { t.cron_at_seconds(by_minute, numbers(seconds)?) })
}

/// The step of values that start at 0 and keep their pace across the 60. `0/45` does not.
fn beat(values: &[u32]) -> Option<u32> {
    step(values).filter(|&step| values[0] == 0 && values.len() * step as usize == 60)
}

fn clock(hour: u32, minute: u32, second: u32) -> String {
    match second {
        0 => format!("{hour:02}:{minute:02}"),
        _ => format!("{hour:02}:{minute:02}:{second:02}"),
    }
}
