use askama::Template;

use super::jobs::JobLink;
use crate::widgets::{Choice, Fact};
use crate::{Form, Frame};

pub struct CalendarRow {
    pub name: String,
    pub description: String,
    pub zone: String,
    pub week: String,
    pub known_until: Option<String>,
    pub warning: Option<String>,
}

#[derive(Template)]
#[template(path = "calendars/list.html")]
pub struct CalendarList<'a> {
    pub f: &'a Frame,
    pub calendars: Vec<CalendarRow>,
}

pub struct Month {
    pub title: String,
    /// The empty cells before its first day, in a week that starts on Monday.
    pub lead: usize,
    pub days: Vec<Day>,
}

pub struct Day {
    pub number: i8,
    /// `off`, `holiday`, `made-up` or empty.
    pub class: &'static str,
    pub name: String,
}

#[derive(Template)]
#[template(path = "calendars/page.html")]
pub struct CalendarPage<'a> {
    pub f: &'a Frame,
    pub calendar: CalendarRow,
    pub weekdays: Vec<&'static str>,
    pub months: Vec<Month>,
    pub facts: Vec<Fact>,
    /// The first of its jobs, and how many more there are.
    pub jobs: (Vec<JobLink>, usize),
}

#[derive(Template)]
#[template(path = "calendars/editor.html")]
pub struct CalendarEditor<'a> {
    pub f: &'a Frame,
    /// `None` for a new one.
    pub name: Option<String>,
    pub form: Form,
    pub weekdays: Vec<Choice>,
    pub readings: Vec<Choice>,
    /// What was just read from a file.
    pub report: Vec<String>,
    /// Of that file's events, and what each can be taken for.
    pub titles: Vec<EventTitle>,
    pub kinds: Vec<Choice>,
    pub changes: Option<RunChanges>,
}

pub struct EventTitle {
    pub title: String,
    pub dates: String,
    pub doubt: Option<String>,
    /// The form's field for its reading, and those that are only carried along.
    pub field: String,
    pub hidden: Vec<String>,
}

/// What saving the form would do to coming runs.
pub struct RunChanges {
    pub heading: String,
    pub jobs: Vec<ChangedJob>,
    pub more_jobs: usize,
    /// Sent back with the form, to say that this was shown for it.
    pub seen: String,
}

pub struct ChangedJob {
    pub job: JobLink,
    /// Each a due time, and what becomes of it.
    pub lines: Vec<(String, String)>,
    pub more: u64,
}
