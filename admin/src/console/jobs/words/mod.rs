//! A schedule in words. They are made from the values that the parser selected, never from the
//! text, so they cannot disagree with when the job fires.

mod days;
#[cfg(test)]
mod tests;
mod times;

use belfry_web::Messages;

use self::times::Times;
use crate::base::time::SECOND;
use crate::schedules::cron::Outline;
use crate::schedules::schedule::Timetable;

/// A longer list is harder to read than the expression.
const MAX_LISTED: usize = 8;

/// `None` if the expression says it better.
pub fn describe(timetable: &Timetable, t: &Messages) -> Option<String> {
    match timetable {
        Timetable::Cron(cron, _) => sentence(&cron.outline(), t),
        Timetable::Every(period) => Some(t.every(t.period((period / SECOND).try_into().ok()?))),
        Timetable::Delay(delay) => Some(t.delay_words(t.period((delay / SECOND).try_into().ok()?))),
        Timetable::Once(_) => None,
    }
}

fn sentence(outline: &Outline, t: &Messages) -> Option<String> {
    let days = days::describe(outline, t)?;
    let main = match (times::describe(outline, t)?, days.which) {
        (Times::At(times), which) => {
            t.cron_days_at(which.as_deref().unwrap_or(t.cron_every_day()), times)
        }
        (Times::Repeating(times), Some(which)) => t.cron_repeating_on(times, which),
        (Times::Repeating(times), None) => times,
    };
    let text = days.limits.iter().fold(main, |text, limit| t.cron_only_in(text, limit));
    let mut letters = text.chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}

/// The distance between values that are evenly spaced.
fn step(values: &[u32]) -> Option<u32> {
    let step = values.get(1)? - values[0];
    values.windows(2).all(|pair| pair[1] - pair[0] == step).then_some(step)
}

/// Names each value, but three or more in a row as one range.
fn ranges(values: &[u32], name: impl Fn(u32) -> String, t: &Messages) -> Vec<String> {
    let row = |row: &[u32]| match *row {
        [first, _, .., last] => vec![t.cron_range(name(first), name(last))],
        _ => row.iter().copied().map(&name).collect(),
    };
    values.chunk_by(|a, b| a + 1 == *b).flat_map(row).collect()
}

fn listed(items: Vec<String>, t: &Messages) -> Option<String> {
    match items.as_slice() {
        [only] => Some(only.clone()),
        [most @ .., last] if items.len() <= MAX_LISTED => {
            Some(t.cron_and(most.join(t.cron_list_comma()), last))
        }
        _ => None,
    }
}
