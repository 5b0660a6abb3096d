//! A crontab's time fields, as an expression with the meaning that their author had in mind.

use sha2::{Digest, Sha256};

use super::dialect::Dialect::{BusyBox, Cronie, Debian};
use super::dialect::Notes;

const MONTHS: &[&str] =
    &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

#[derive(PartialEq)]
struct Field {
    name: &'static str,
    min: u32,
    max: u32,
    value_names: &'static [&'static str],
}

const DAY: Field = Field { name: "day", min: 1, max: 31, value_names: &[] };
const WEEKDAY: Field = Field { name: "weekday", min: 0, max: 6, value_names: WEEKDAYS };
const FIELDS: [Field; 5] = [
    Field { name: "minute", min: 0, max: 59, value_names: &[] },
    Field { name: "hour", min: 0, max: 23, value_names: &[] },
    DAY,
    Field { name: "month", min: 1, max: 12, value_names: MONTHS },
    WEEKDAY,
];

/// Random values are drawn from `seed`, so that a second import gives the same.
/// What is not understood is left for the check of the job.
pub fn expression(fields: &[&str], seed: &str, notes: &mut Notes) -> String {
    let whole = fields.join(" ");
    if !whole.is_ascii() || whole.starts_with('@') && whole.contains(char::is_uppercase) {
        notes.add(format!("no cron accepts {whole:?} as it is spelled, but the job will run"));
    }
    let [_, _, day, _, weekday] = fields else { return whole };
    if !day.starts_with('*') && ["0-6", "sun-sat"].contains(&weekday.to_lowercase().as_str()) {
        notes.add_for(&[BusyBox], "the job runs every day, as either day field suffices; BusyBox went by the day of the month alone");
    }
    let read = |(field, text): (&Field, &&str)| {
        Vec::from_iter(text.split(',').map(|item| field.item(item, seed, notes))).join(",")
    };
    Vec::from_iter(FIELDS.iter().zip(fields).map(read)).join(" ")
}

impl Field {
    fn item(&self, item: &str, seed: &str, notes: &mut Notes) -> String {
        let name = self.name;
        if let Some(value) = item.split_once('~').and_then(|range| self.draw(range, seed)) {
            notes.add(format!("{name} {item} is now always {value}, where cronie draws one each time that it reads the file"));
            return value.to_string();
        }
        let (range, step) =
            item.split_once('/').map_or((item, None), |(range, step)| (range, step.parse().ok()));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        match self.value(first).zip(self.value(last)) {
            Some((first, last)) if first > last => notes.add_for(
                &[Debian, Cronie],
                format!("{name} {range} runs past the end and on from the start, where Debian's cron and cronie may match nothing"),
            ),
            Some((2.., 7)) if *self == WEEKDAY => {
                notes.add_for(&[BusyBox], "weekday 7 is Sunday, where BusyBox runs every day");
            }
            None if range.to_uppercase().contains(['L', 'W', '#']) => {
                notes.add(format!("{name} {item} is read as in Quartz; no cron understands it"));
            }
            _ => {}
        }
        if [first, last].iter().any(|word| word.len() > 3 && self.value(word).is_some()) {
            notes.add(format!(
                "{name} {range} is read in full, where cron knows only names of three letters"
            ));
        }
        let cycle = self.max - self.min + 1;
        match step {
            Some(_) if range != "*" && !range.contains('-') => notes.add(format!(
                "{name} {item} steps on from {range}, where BusyBox takes only {range} and the other crons refuse it"
            )),
            Some(step) if step > cycle && range == "*" => {
                notes.add(format!("{name} {item} means only {name} {}, as under cron: a step starts anew at the end of its field", self.min));
                return format!("*/{cycle}");
            }
            Some(2..) if range == "*" && *self == DAY => {
                notes.add_for(&[BusyBox], format!("day {item} counts from the 1st, where BusyBox counts from 0"));
            }
            _ => {}
        }
        item.to_owned()
    }

    /// For cronie's `5~40`, of which either end may be left out.
    fn draw(&self, (from, to): (&str, &str), seed: &str) -> Option<u32> {
        let bound =
            |text: &str, default| if text.is_empty() { Some(default) } else { self.value(text) };
        let (from, to) = (bound(from, self.min)?, bound(to, self.max)?);
        let hash = Sha256::digest(format!("{} {seed}", self.name));
        let number = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]);
        (from >= self.min && to <= self.max + u32::from(*self == WEEKDAY))
            .then_some(from + number % to.checked_sub(from)?.saturating_add(1))
    }

    fn value(&self, text: &str) -> Option<u32> {
        let is_named = |name: &&str| {
            text.to_lowercase().starts_with(name) && text.chars().all(char::is_alphabetic)
        };
        let by_name = || Some(self.min + self.value_names.iter().position(is_named)? as u32);
        text.parse::<u16>().ok().map(u32::from).or_else(by_name)
    }
}
