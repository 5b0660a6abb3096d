use askama::Template;

use super::jobs::JobLink;
use super::runs::RunRow;
use super::runs::Span;
use crate::chart::Chart;
use crate::widgets::{Badge, Choice, Pager, Time};
use crate::{Form, Frame};

#[derive(Template)]
#[template(path = "history/overview.html")]
pub struct OverviewPage<'a> {
    pub f: &'a Frame,
    pub form: Form,
    pub groups: Vec<Choice>,
    pub grains: Vec<Choice>,
    pub has_jobs: bool,
    pub failing_tile: Tile,
    pub live_tile: Tile,
    pub success_tile: Tile,
    pub executors_tile: Tile,
    /// Groups with jobs but no executor online: the first few, and how many more.
    pub unserved: (Vec<String>, usize),
    pub open_incidents: i64,
    /// Some alarms do not get through.
    pub has_breaks: bool,
    pub calendar_warnings: Vec<String>,
    pub failing: Vec<FailingJob>,
    pub errors_path: String,
    pub incidents_path: String,
    pub live: Vec<LiveRun>,
    pub next_due: Vec<(JobLink, Time)>,
    /// What the charts cover, and in which zone.
    pub span: String,
    pub outcomes: Option<Chart>,
    pub lateness: Option<Chart>,
}

/// A headline figure, and the list behind it.
pub struct Tile {
    pub figure: String,
    pub note: String,
    pub path: String,
    pub is_alarming: bool,
}

pub struct FailingJob {
    /// Its latest failure.
    pub run: RunRow,
    pub since: Time,
    pub failures: String,
}

pub struct LiveRun {
    pub run: RunRow,
    /// Since it was fired.
    pub age: String,
}

#[derive(Template)]
#[template(path = "history/runs.html")]
pub struct RunList<'a> {
    pub f: &'a Frame,
    pub form: Form,
    /// The job that the list is filtered by.
    pub job: Option<JobLink>,
    pub is_filtered: bool,
    /// It is narrowed by when runs were fired, as the chart's links are, so it shows that too.
    pub is_by_firing: bool,
    pub groups: Vec<Choice>,
    pub states: Vec<Choice>,
    pub causes: Vec<Choice>,
    /// The zone in which its times are read.
    pub zone: String,
    pub runs: Vec<RunRow>,
    /// Set if the page was ended early.
    pub searched_to: Option<Time>,
    pub pager: Pager,
    /// `None` for a visitor who may clear nothing.
    pub clear_path: Option<String>,
}

#[derive(Template)]
#[template(path = "history/errors.html")]
pub struct ErrorsPage<'a> {
    pub f: &'a Frame,
    pub form: Form,
    pub groups: Vec<Choice>,
    pub periods: Vec<Choice>,
    pub summary: String,
    /// Says that only the newest failures were counted, and from when.
    pub cut: Option<(String, Time)>,
    pub errors: Vec<ErrorRow>,
    /// Set on the page of one error: the way back to all.
    pub all_path: Option<String>,
    /// The same page over the longest period, unless this is it.
    pub longest_path: Option<String>,
}

pub struct ErrorRow {
    pub fingerprint: i64,
    pub path: String,
    pub state: Badge,
    pub pattern: String,
    pub count: String,
    pub first: Time,
    pub last: Time,
    pub job_count: usize,
    pub jobs: Vec<JobHit>,
}

pub struct JobHit {
    /// Its latest failure with this error.
    pub run: RunRow,
    pub count: String,
    pub last: Time,
}

#[derive(Template)]
#[template(path = "history/clear.html")]
pub struct ClearPage<'a> {
    pub f: &'a Frame,
    pub form: Form,
    pub job: Option<JobLink>,
    pub groups: Vec<Choice>,
    pub rules: Vec<Choice>,
    /// The run list's filters in words, and this page without them.
    pub filter: Option<String>,
    pub unfiltered_path: String,
    pub days_hint: String,
    pub keep_hint: String,
    pub clearings: Vec<ClearingRow>,
    pub is_under_way: bool,
}

pub struct ClearingRow {
    pub id: i64,
    pub subject: String,
    pub rule: String,
    pub asked_by: String,
    pub asked_at: Time,
    pub deleted: String,
    /// Jobs done and jobs in all, until it has finished.
    pub progress: Option<(i64, i64)>,
}

#[derive(Template)]
#[template(path = "history/logs.html")]
pub struct LogSearchPage<'a> {
    pub f: &'a Frame,
    pub form: Form,
    pub groups: Vec<Choice>,
    /// `None` before a search.
    pub found: Option<FoundLines<'a>>,
}

/// The next lines that a search across runs has found.
#[derive(Template)]
#[template(path = "history/found_lines.html")]
pub struct FoundLines<'a> {
    pub f: &'a Frame,
    pub lines: Vec<FoundLine>,
    pub unreached: Vec<String>,
    /// The path that goes on, and how far back it has come.
    pub next: Option<(String, Time)>,
    /// It goes on only when it is asked to.
    pub is_full: bool,
    /// With those before.
    pub shown: usize,
}

pub struct FoundLine {
    pub path: String,
    pub job: String,
    pub run_id: i64,
    pub has_run: bool,
    pub sent: Time,
    pub number: u32,
    pub spans: Vec<Span>,
}
