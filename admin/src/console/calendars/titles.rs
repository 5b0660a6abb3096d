//! The titles of a file's events in the editor, where each can be read in another way.
//!
//! The form carries each title's lines, so the file is not needed again and typed changes stay.

use std::collections::HashSet;

use belfry_web::views::calendars::EventTitle;
use belfry_web::{Form, Messages};

use crate::base::input;
use crate::calendars::calendar::ical::{Doubt, Kind, Title};
use crate::console::forms;
use crate::console::present::Label;

pub const MAX_SHOWN: usize = 1_000;
const DATES_SHOWN: usize = 3;

fn field(number: usize, part: &str) -> String {
    format!("event.{number}.{part}")
}

fn numbers(form: &Form) -> std::ops::Range<usize> {
    0..(0..MAX_SHOWN).take_while(|&number| form.values.contains_key(&field(number, "was"))).count()
}

pub fn write(titles: &[Title], form: &mut Form) {
    for (number, title) in titles.iter().take(MAX_SHOWN).enumerate() {
        form.set(&field(number, "title"), &title.title);
        form.set(&field(number, "was"), title.read_as);
        form.set(&field(number, "as"), title.read_as);
        form.set(&field(number, "doubt"), title.doubt.map_or("", Doubt::as_str));
        form.set(&field(number, "days"), title.days.join("\n"));
        form.set(&field(number, "windows"), title.windows.join("\n"));
    }
}

/// Moves the lines of each title whose reading was changed. A list's field has its kind's name.
pub fn apply(form: &mut Form) {
    for number in numbers(form) {
        let kind = |part| forms::word::<Kind>(form, &field(number, part)).ok().flatten();
        let Some((old, new)) = kind("was").zip(kind("as")).filter(|(old, new)| old != new) else {
            continue;
        };
        let own = |kind| {
            forms::lines(
                form,
                &field(number, if kind == Kind::Blackout { "windows" } else { "days" }),
            )
        };
        let (removed, added) = (HashSet::<_>::from_iter(own(old)), own(new));
        if old != Kind::Nothing {
            let mut lines = forms::lines(form, old.as_str());
            lines.retain(|line| !removed.contains(input::trim(line)));
            form.set(old.as_str(), lines.join("\n"));
        }
        // A date cannot be in both lists, and this choice is the later one.
        if let Some(other) = opposite(new) {
            let dates = |line: &str| input::trim(line).split(' ').next().map(str::to_owned);
            let taken = HashSet::<_>::from_iter(added.iter().map(|line| dates(line)));
            let mut lines = forms::lines(form, other.as_str());
            lines.retain(|line| !taken.contains(&dates(line)));
            form.set(other.as_str(), lines.join("\n"));
        }
        if new != Kind::Nothing {
            form.set(new.as_str(), [forms::lines(form, new.as_str()), added].concat().join("\n"));
        }
        form.set(&field(number, "was"), new);
    }
}

fn opposite(kind: Kind) -> Option<Kind> {
    match kind {
        Kind::Holiday => Some(Kind::WorkingDay),
        Kind::WorkingDay => Some(Kind::Holiday),
        Kind::Blackout | Kind::Nothing => None,
    }
}

pub fn rows(form: &Form, t: &Messages) -> Vec<EventTitle> {
    let row = |number| {
        let days = forms::lines(form, &field(number, "days"));
        let dates = days.iter().take(DATES_SHOWN).filter_map(|line| line.split(' ').next());
        let doubt = forms::word::<Doubt>(form, &field(number, "doubt")).ok().flatten();
        EventTitle {
            title: form.value(&field(number, "title")).to_owned(),
            dates: Vec::from_iter(dates.chain((days.len() > DATES_SHOWN).then_some("…")))
                .join(", "),
            doubt: doubt.map(|doubt| doubt.label(t).to_owned()),
            field: field(number, "as"),
            hidden: ["title", "was", "doubt", "days", "windows"]
                .map(|part| field(number, part))
                .into(),
        }
    };
    numbers(form).map(row).collect()
}
