//! Turns the events of an iCalendar file into a calendar's lines.

mod events;
mod meaning;
mod own_zone;
mod series;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{BTreeMap, HashMap, HashSet};

use calcard::icalendar::ICalendarProperty as Property;
use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use self::events::{Expander, Occurrence};
use self::meaning::{Setting, Statement};

pub use self::text::MAX_BYTES;
use super::lines::{Blackout, Dates, Window};
use super::{Calendar, CalendarSpec, end_of_listed_year};
use crate::base::time::date_of;
use crate::base::words::word_enum;
use crate::base::{Invalid, Millis, input};
use crate::texts::{self, Text};

/// Events are read from this many years before the present one to this many after it.
const YEARS: i16 = 5;
/// Of all events together, whether or not they overlap.
const MAX_DAYS: usize = 200_000;
/// No country has more public holidays in a year, or a longer one than this many days.
const USUAL_HOLIDAYS: usize = 40;
const USUAL_LENGTH: usize = 10;

word_enum!(
    /// What a file's events are taken for.
    #[derive(Default)]
    Reading {
        #[default]
        Auto = "auto",
        Holidays = "holidays",
        WorkingDays = "working_days",
        Blackouts = "blackouts",
    }
);

word_enum!(
    /// What an event becomes: a line in one of the lists, or nothing.
    #[derive(PartialOrd, Ord)]
    #[schema(as = EventKind)]
    Kind {
        Holiday = "holidays",
        WorkingDay = "working_days",
        Blackout = "blackouts",
        Nothing = "nothing",
    }
);

word_enum!(
    /// Why an event may have been misread.
    #[schema(as = EventDoubt)]
    Doubt {
        SaysBoth = "says_both",
        OnlyInDetails = "only_in_details",
        WorkedAnyway = "worked_anyway",
        OffAnyway = "off_anyway",
        Unmarked = "unmarked",
        PartOfDay = "part_of_day",
        Clash = "clash",
    }
);

/// How many lines were read for each list, and the events that a person should look at.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = EventsRead)]
pub struct Tally {
    pub holidays: usize,
    pub working_days: usize,
    pub blackouts: usize,
    /// The titles of the events that were not used, the unreadable ones too.
    pub left_out: Vec<String>,
    pub unreadable: Vec<Unreadable>,
    pub doubtful: Vec<Title>,
    /// Doubtful or not.
    #[serde(skip)]
    pub titles: Vec<Title>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = UnreadableEvent)]
pub struct Unreadable {
    pub title: String,
    #[schema(value_type = String)]
    #[serde(serialize_with = "Text::serialize_in_english")]
    pub cause: Text,
}

/// The events that have one title, and were read alike.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = EventTitle)]
pub struct Title {
    pub title: String,
    pub read_as: Kind,
    pub doubt: Option<Doubt>,
    /// Their lines among the holidays or the working days.
    pub days: Vec<String>,
    /// Their lines, if they are taken for blackouts.
    #[serde(skip)]
    pub windows: Vec<String>,
}

impl Title {
    pub fn lines(&self, kind: Kind) -> &[String] {
        if kind == Kind::Blackout { &self.windows } else { &self.days }
    }
}

impl Kind {
    pub fn list(self, spec: &mut CalendarSpec) -> Option<&mut Vec<String>> {
        match self {
            Self::Holiday => Some(&mut spec.holidays),
            Self::WorkingDay => Some(&mut spec.working_days),
            Self::Blackout => Some(&mut spec.blackouts),
            Self::Nothing => None,
        }
    }
}

/// An occurrence, and how it is read.
struct Entry<'a> {
    occurrence: Occurrence<'a>,
    title: String,
    says_off: bool,
    days: Vec<Date>,
    kind: Kind,
    doubt: Option<Doubt>,
}

/// The calendar's spec with the file's events added.
pub fn merge(
    calendar: &Calendar,
    bytes: &[u8],
    reading: Reading,
    now: Millis,
) -> Result<(CalendarSpec, Tally), Invalid> {
    let refusal = |cause| Invalid::new("file", cause);
    let files = text::parse(bytes).map_err(refusal)?;
    let year = date_of(now, &calendar.zone).year();
    let mut expander = Expander::new(&calendar.zone, year - YEARS..=year + YEARS);
    files.iter().try_for_each(|file| expander.add(file)).map_err(refusal)?;
    let Expander { occurrences, unreadable, .. } = expander;
    if occurrences.is_empty() {
        return Err(refusal(match unreadable.first() {
            Some((title, cause)) => texts::no_usable_event(input::quote(title), cause),
            None => texts::no_event_in_years(year - YEARS, year + YEARS),
        }));
    }
    let mut entries = read(occurrences, reading, calendar).map_err(refusal)?;
    if reading == Reading::Auto {
        doubt_bare_titles(&mut entries, calendar);
    }
    settle_clashes(&mut entries, calendar);

    let (mut spec, titles) = (calendar.spec.clone(), by_title(&entries));
    for title in &titles {
        if let Some(list) = title.read_as.list(&mut spec) {
            list.extend_from_slice(title.lines(title.read_as));
        }
    }
    for list in [&mut spec.holidays, &mut spec.working_days, &mut spec.blackouts] {
        list.sort_unstable();
        list.dedup();
    }
    if let Some(last) = last_listed_day(&entries, &spec) {
        spec.known_until =
            calendar.known_until().max(Some(end_of_listed_year(last))).map(|day| day.to_string());
    }
    Ok((spec, tally(titles, unreadable)))
}

fn read<'a>(
    occurrences: Vec<Occurrence<'a>>,
    reading: Reading,
    calendar: &Calendar,
) -> Result<Vec<Entry<'a>>, Text> {
    // An event's texts are read once, however often it occurs.
    let mut said = HashMap::new();
    for &Occurrence { event, .. } in &occurrences {
        said.entry(std::ptr::from_ref(event))
            .or_insert_with(|| (text::title(event), Statement::of(event)));
    }
    let others_are_declared = said.values().any(|(_, statement)| statement.is_declared_off());
    let (mut entries, mut day_count) = (Vec::new(), 0);
    for occurrence in occurrences {
        let (title, statement) = said[&std::ptr::from_ref(occurrence.event)].clone();
        let dates = Dates {
            first: occurrence.from.date(),
            last: occurrence.last_day(),
            name: String::new(),
        };
        let days: Vec<_> = dates.days().take(MAX_DAYS).collect();
        day_count += days.len();
        if day_count >= MAX_DAYS {
            return Err(texts::events_cover_too_much(MAX_DAYS, input::quote(&title)));
        }
        let is_on_days_off = !days.iter().any(|&day| calendar.is_in_working_week(day));
        let setting = Setting {
            is_whole_days: occurrence.is_whole_days(),
            is_on_days_off,
            others_are_declared,
        };
        let (kind, doubt) = match reading {
            _ if statement.is_cancelled() => (Kind::Nothing, None),
            Reading::Auto => statement.meaning(setting),
            Reading::Holidays => (Kind::Holiday, None),
            Reading::WorkingDays => (Kind::WorkingDay, None),
            Reading::Blackouts => (Kind::Blackout, None),
        };
        let kind = if kind == Kind::Blackout && occurrence.from == occurrence.until {
            Kind::Nothing
        } else {
            kind
        };
        entries.push(Entry {
            occurrence,
            title,
            says_off: statement.says_off(),
            days,
            kind,
            doubt,
        });
    }
    Ok(entries)
}

/// An event that only has a name, such as "Labour Day", is taken for a holiday. This finds those
/// that look more like a make-up day or a mere festival.
fn doubt_bare_titles(entries: &mut [Entry], calendar: &Calendar) {
    let holidays = || entries.iter().filter(|entry| entry.kind == Kind::Holiday);
    let (marked, bare): (Vec<_>, Vec<_>) = holidays().partition(|entry| entry.says_off);
    let mut days_by_year = HashMap::<_, HashSet<_>>::new();
    for &day in bare.iter().flat_map(|entry| &entry.days) {
        days_by_year.entry(day.year()).or_default().insert(day);
    }
    // A few titles have "holiday" in them in any file.
    let are_suspect = marked.len() > bare.len() / 3 && marked.len() > 1
        || days_by_year.values().any(|days| days.len() > USUAL_HOLIDAYS);
    let with_effect =
        holidays().filter(|entry| entry.days.iter().any(|&day| calendar.is_in_working_week(day)));
    let with_effect: HashSet<_> = with_effect.map(|entry| entry.title.clone()).collect();
    for entry in entries.iter_mut().filter(|entry| entry.kind == Kind::Holiday && !entry.says_off) {
        let off_anyway = (!with_effect.contains(&entry.title)).then_some(Doubt::OffAnyway);
        let unmarked = (are_suspect || entry.days.len() > USUAL_LENGTH).then_some(Doubt::Unmarked);
        entry.doubt = entry.doubt.or(off_anyway).or(unmarked);
    }
}

/// A date cannot be in both lists. What the calendar has stays. Within the file, a make-up day
/// wins unless it is doubtful, as whatever shares its date is mostly a festival.
fn settle_clashes(entries: &mut [Entry], calendar: &Calendar) {
    let days_of = |entries: &[Entry], kind| -> HashSet<Date> {
        entries
            .iter()
            .filter(|entry| entry.kind == kind)
            .flat_map(|entry| entry.days.clone())
            .collect()
    };
    let give_up = |entry: &mut Entry, is_taken: &dyn Fn(&Date) -> bool| {
        if entry.days.iter().all(is_taken) {
            (entry.kind, entry.doubt) = (Kind::Nothing, Some(Doubt::Clash));
        } else if entry.days.iter().any(is_taken) {
            entry.days.retain(|day| !is_taken(day));
            entry.doubt = Some(Doubt::Clash);
        }
    };
    let holidays = days_of(entries, Kind::Holiday);
    for entry in entries.iter_mut().filter(|entry| entry.kind == Kind::WorkingDay) {
        let is_doubtful = entry.doubt.is_some();
        give_up(entry, &|day| {
            calendar.holidays.contains_key(day) || is_doubtful && holidays.contains(day)
        });
    }
    let worked = days_of(entries, Kind::WorkingDay);
    for entry in entries.iter_mut().filter(|entry| entry.kind == Kind::Holiday) {
        give_up(entry, &|day| calendar.working_days.contains_key(day) || worked.contains(day));
    }
}

/// The doubtful ones come first, and all by their first date.
fn by_title(entries: &[Entry]) -> Vec<Title> {
    let mut titles = BTreeMap::new();
    for Entry { occurrence, title: name, days, kind, doubt, .. } in entries {
        let title = titles.entry((name, *kind)).or_insert_with(|| Title {
            title: name.clone(),
            read_as: *kind,
            doubt: None,
            days: Vec::new(),
            windows: Vec::new(),
        });
        title.doubt = title.doubt.or(*doubt);
        for run in days.chunk_by(|day, next| day.saturating_add(1.day()) == *next) {
            title.days.push(
                Dates { first: run[0], last: run[run.len() - 1], name: name.clone() }.to_string(),
            );
        }
        let &Occurrence { from, until, .. } = occurrence;
        let window = Blackout { window: Window::Once { from, until }, name: name.clone() };
        title.windows.extend((from < until).then(|| window.to_string()));
    }
    let mut titles = Vec::from_iter(titles.into_values());
    for list in titles.iter_mut().flat_map(|title| [&mut title.days, &mut title.windows]) {
        list.sort_unstable();
        list.dedup();
    }
    titles.sort_by(|a, b| (a.doubt.is_none(), &a.days).cmp(&(b.doubt.is_none(), &b.days)));
    titles
}

/// The last day of an event that does not recur, if `known_until` must be set by that. That New
/// Year recurs for years says nothing of the holidays that are listed year by year.
fn last_listed_day(entries: &[Entry], spec: &CalendarSpec) -> Option<Date> {
    let recurs = |entry: &&Entry| {
        let has = |property| text::entry(entry.occurrence.event, property).is_some();
        has(&Property::Rrule) || has(&Property::RecurrenceId)
    };
    let listed =
        entries.iter().filter(|entry| [Kind::Holiday, Kind::WorkingDay].contains(&entry.kind));
    let (recurring, single): (Vec<_>, Vec<_>) = listed.partition(recurs);
    let last = single.iter().map(|entry| entry.occurrence.last_day()).max();
    last.filter(|_| !recurring.is_empty() || spec.known_until.is_some())
}

fn tally(titles: Vec<Title>, mut unreadable: Vec<(String, Text)>) -> Tally {
    let of = |kind| titles.iter().filter(move |title| title.read_as == kind);
    let count = |kind| of(kind).map(|title| title.lines(kind).len()).sum();
    unreadable.sort_by_cached_key(|(title, cause)| (title.clone(), cause.english()));
    unreadable.dedup();
    let names = of(Kind::Nothing)
        .map(|title| &title.title)
        .chain(unreadable.iter().map(|(title, _)| title));
    let mut left_out = Vec::from_iter(names.cloned());
    left_out.sort_unstable();
    left_out.dedup();
    Tally {
        holidays: count(Kind::Holiday),
        working_days: count(Kind::WorkingDay),
        blackouts: count(Kind::Blackout),
        left_out,
        unreadable: unreadable
            .into_iter()
            .map(|(title, cause)| Unreadable { title, cause })
            .collect(),
        doubtful: titles.iter().filter(|title| title.doubt.is_some()).cloned().collect(),
        titles,
    }
}
