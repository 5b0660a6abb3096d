//! Which due times the calendar lets through, and why it stops the others.

use jiff::ToSpan;
use serde::{Deserialize, Serialize};

use super::Agenda;
use crate::base::Millis;
use crate::base::time::{DAY, SECOND, rfc3339, timestamp};
use crate::schedules::schedule::Timetable;
use crate::texts::{self, Text, ToText};

/// A closed stretch is followed this far when it is only looked at.
const LONGEST_LOOK: Millis = 400 * DAY;
/// More closed stretches in a row than this are taken to go on for ever.
const CLOSED_STRETCHES: usize = 8;
const NAMES_GIVEN: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Closure {
    DayOff,
    Blackout,
}

/// Consecutive own times.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stretch {
    pub first: Millis,
    pub last: Millis,
    pub count: u64,
    /// Why the calendar skips them, if it does.
    pub closure: Option<Closure>,
}

impl<'a> Agenda<'a> {
    /// Why `time` is skipped, if it is, and a time until which the same holds.
    pub fn closure(&self, time: Millis) -> (Option<Closure>, Millis) {
        let unanswered = self.answered_from(time).map_or(Millis::MAX, |next| next.0 - 1).max(time);
        let Some(calendar) = self.calendar else { return (None, unanswered) };
        let mut until = self.end_of_day(time).min(unanswered);
        let moved = self.moved(time);
        if let Some(moved) = moved {
            // Where the job's dates or a clock change fall on either day, its times differ.
            let is_like_the_rest = self.end_of_day(moved) - moved == self.end_of_day(time) - time
                && [self.starts_at, self.ends_at]
                    .into_iter()
                    .flatten()
                    .all(|bound| !(moved..self.end_of_day(moved)).contains(&bound));
            until = if is_like_the_rest { until } else { time };
            if !self.is_within_dates(moved) {
                return (Some(Closure::DayOff), until);
            }
        } else if !calendar.is_working(self.day(time)) {
            return (Some(Closure::DayOff), until);
        }
        let due_at = moved.unwrap_or(time) + self.offset;
        let (blackout, same_until) = calendar.blackout(due_at);
        (blackout.map(|_| Closure::Blackout), until.min(time.saturating_add(same_until - due_at)))
    }

    fn is_within_dates(&self, at: Millis) -> bool {
        self.starts_at.is_none_or(|start| start <= at) && self.unless_over(at).is_some()
    }

    pub fn is_blacked_out(&self, at: Millis) -> bool {
        self.calendar.is_some_and(|calendar| calendar.blackout(at).0.is_some())
    }

    /// The unanswered times in a row from `first` that the calendar treats alike, up to `until`.
    pub fn stretch(&self, first: Millis, until: Millis) -> Stretch {
        let closure = self.closure(first).0;
        let until = self.answered_from(first).map_or(until, |next| until.min(next.0 - 1));
        let (mut count, mut latest, mut next) = (0, (first, 1, first), Some(first));
        while let Some(time) = next.filter(|&time| time <= until.max(first)) {
            let (same, end) = self.closure(time);
            if same != closure {
                break;
            }
            let end = end.min(until).max(time);
            latest = (time, self.count(time, end), end);
            count += latest.1;
            next = self.after(time, end);
        }
        Stretch { first, last: self.nth(latest.0, latest.1, latest.2), count, closure }
    }

    /// From the time `first` on: each time that runs, and each stretch that is skipped.
    pub fn outlook(self, first: Option<Millis>) -> impl Iterator<Item = Stretch> + 'a {
        let entry = move |time: Millis| match self.closure(time).0 {
            Some(_) => self.stretch(time, time + LONGEST_LOOK),
            None => Stretch { first: time, last: time, count: 1, closure: None },
        };
        std::iter::successors(first.map(entry), move |before| {
            self.following(before.last).map(entry)
        })
    }

    /// The instant of the first run from the time `first` on, so past what the calendar skips.
    pub fn next_run_at(self, first: Option<Millis>) -> Option<Millis> {
        // While it is skipped, a fixed delay has no run to wait for.
        let repeating = match self.timetable {
            Timetable::Delay(delay) => Some(Timetable::Every(delay + self.offset)),
            _ => None,
        };
        let agenda = repeating.as_ref().map_or(self, |timetable| self.with_timetable(timetable));
        let mut outlook = agenda.outlook(first).take(CLOSED_STRETCHES);
        outlook.find(|stretch| stretch.closure.is_none()).map(|open| self.due_at(open.first))
    }

    /// The latest time that runs at the instant `at` or before it, leaving its spread aside.
    pub fn latest_run_by(&self, beat: Millis, at: Millis) -> Option<Millis> {
        let until = self.due_through(at + self.offset);
        // Each step looks four times as far back, so that a schedule with many times is not walked.
        let distances = std::iter::successors(Some(4 * SECOND), |distance| Some(distance * 4));
        distances.take_while(|&distance| distance < 10 * LONGEST_LOOK).find_map(|distance| {
            let first = self.any_after(beat, until - distance);
            let stretch = |time: Option<Millis>| {
                Some(self.stretch(time.filter(|&time| time <= until)?, until))
            };
            let all = std::iter::successors(stretch(first), |before| {
                stretch(self.following(before.last))
            });
            all.filter(|stretch| stretch.closure.is_none()).last().map(|open| open.last)
        })
    }

    /// The reason that is recorded for a closed stretch.
    pub fn why_closed(&self, stretch: Stretch) -> Text {
        let (Some(calendar), Some(zone)) = (self.calendar, self.zone()) else {
            return Text::default();
        };
        let Stretch { first, last, count, .. } = stretch;
        let mut names = Vec::new();
        if stretch.closure == Some(Closure::Blackout) {
            let name = |time| calendar.blackout(self.due_at(time)).0.map(Text::plain);
            names.extend([first, last].into_iter().filter_map(name));
        } else {
            let days = self.day(first).series(1.day()).take_while(|&day| day <= self.day(last));
            let days_off = days.filter(|&day| !calendar.is_working(day));
            names.extend(days_off.map(|day| match calendar.listing(day) {
                Some("") => texts::unnamed_holiday(),
                Some(name) => Text::plain(name),
                None => day.weekday().to_text(),
            }));
        }
        names.retain(|name| !name.is_empty());
        names.dedup();
        names.truncate(NAMES_GIVEN);
        let names =
            names.into_iter().reduce(texts::list).map(texts::in_brackets).unwrap_or_default();
        let is_blackout = stretch.closure == Some(Closure::Blackout);
        let time = |own| {
            texts::instant(rfc3339(
                timestamp(if is_blackout { self.due_at(own) } else { own }),
                zone,
            ))
        };
        let (what, days) = match count {
            1 => (texts::one_closed_time(time(first)), texts::day_off()),
            _ => (texts::several_closed_times(count, time(first), time(last)), texts::days_off()),
        };
        let name = &calendar.spec.name;
        let on_days_off = texts::skipped_for_day_off(&what, &days, name, &names);
        match (self.substitute_day(first), self.moved(first)) {
            _ if is_blackout => texts::skipped_for_blackout(&what, name, &names),
            (Some(day), Some(_)) => texts::substitute_day_ruled_out(&on_days_off, day),
            (Some(day), None) => texts::merged_into_working_day(&on_days_off, day),
            (None, _) => on_days_off,
        }
    }
}
