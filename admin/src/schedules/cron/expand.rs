//! Expands ranges and steps into bit sets, with the `cron` crate.
//!
//! A `cron::Schedule` holds a tree for each field and stops at the year 2100, so it is read once
//! and dropped rather than searched.

use ::cron::{Schedule, TimeUnitSpec};

use super::error::CronError;
use super::field::{Field, Run};
use crate::texts;

/// Takes the runs of the six fields from second to weekday. In each result, bit `n` is value `n`.
pub(super) fn bit_sets(fields: [&[Run]; 6]) -> Result<[u64; 6], CronError> {
    use Field::{Day, Hour, Minute, Month, Second, Weekday};
    let kinds = [Second, Minute, Hour, Day, Month, Weekday];
    let lists: Vec<String> = kinds.into_iter().zip(fields).map(|(k, runs)| list(k, runs)).collect();
    let schedule = Schedule::try_from(lists.join(" "))
        .map_err(|error| CronError::whole(texts::internal_error(error.to_string())))?;
    let sets = [
        bits(schedule.seconds()),
        bits(schedule.minutes()),
        bits(schedule.hours()),
        bits(schedule.days_of_month()),
        bits(schedule.months()),
        bits(schedule.days_of_week()),
    ];
    Ok(std::array::from_fn(|index| if fields[index].is_empty() { 0 } else { sets[index] }))
}

fn bits(values: &impl TimeUnitSpec) -> u64 {
    values.iter().fold(0, |bits, value| bits | 1 << value)
}

/// Writes runs as the crate reads them: ascending, so a range that wraps becomes two.
fn list(field: Field, runs: &[Run]) -> String {
    let (max, cycle) = (field.bounds().1, field.cycle());
    let mut items = Vec::new();
    for run in runs {
        items.push(item(run.first, run.last.min(max), run.step));
        if let Some(wrapped) = run.at_or_after(max + 1) {
            items.push(item(wrapped - cycle, run.last - cycle, run.step));
        }
    }
    // The crate has no way to write an empty field.
    if items.is_empty() { "*".to_owned() } else { items.join(",") }
}

fn item(first: u32, last: u32, step: u32) -> String {
    if step > last - first { first.to_string() } else { format!("{first}-{last}/{step}") }
}
