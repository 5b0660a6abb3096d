use askama::Template;
use askama::filters::HtmlSafe;

use super::jobs::JobLink;
use crate::Frame;
use crate::widgets::{Badge, Fact, May, Time};

pub struct RunRow {
    pub id: i64,
    pub job: JobLink,
    pub state: Badge,
    pub reason: Option<String>,
    pub cause: &'static str,
    pub due: Time,
    pub fired: Time,
    pub repaired_by: Option<i64>,
    pub duration: Option<String>,
}

/// A point on a run's timeline.
pub struct Step {
    pub label: &'static str,
    pub at: Option<Time>,
    /// How long after the step before.
    pub after: Option<String>,
}

pub struct Progress {
    pub done: u64,
    pub total: u64,
    pub note: String,
}

pub struct Attempt {
    pub id: i64,
    pub name: String,
    pub state: Badge,
    pub executor: Option<String>,
    /// Why it went to that executor.
    pub placement: Option<String>,
    pub started: Option<Time>,
    pub duration: Option<String>,
    pub message: String,
    pub was_lost: bool,
    pub progress: Option<Progress>,
}

pub struct ItemProgress {
    pub ended: u32,
    pub total: u32,
    pub counts: Vec<(Badge, u32)>,
    /// What the listed items contain.
    pub sought: String,
    pub pager: crate::widgets::Pager,
}

/// One aspect of a failed run, and of the job's last success.
pub struct Difference {
    pub label: &'static str,
    pub then: String,
    pub now: String,
    pub is_changed: bool,
}

/// The default says that no earlier success was found.
#[derive(Default)]
pub struct Comparison {
    pub success: Option<(i64, Time)>,
    pub aspects: Vec<Difference>,
    /// Of the two revisions, if they differ.
    pub diff_path: Option<String>,
}

impl Comparison {
    fn has_changes(&self) -> bool {
        self.aspects.iter().any(|aspect| aspect.is_changed)
    }
}

#[derive(PartialEq, Eq)]
pub enum LogMode {
    End,
    Hits,
    /// From the line of that number.
    From(usize),
}

pub struct Log {
    pub mode: LogMode,
    /// Of its first piece.
    pub path: String,
    pub attempt: i64,
    /// The attempt's, if it is one of several and the pieces do not say.
    pub name: Option<String>,
    pub sought: String,
}

#[derive(Template)]
#[template(path = "runs/page.html")]
pub struct RunPage<'a> {
    pub f: &'a Frame,
    pub run: RunRow,
    pub may: May,
    pub has_ended: bool,
    pub may_run_again: bool,
    /// Its flow held it back, so its parents may not have done their part.
    pub is_repeat_in_doubt: bool,
    /// Offered instead, for a record of several due times.
    pub backfill_path: Option<String>,
    /// The first run that this one does again.
    pub repairs: Option<i64>,
    pub is_being_killed: bool,
    /// It was lost to silence, so a kill may yet stop it.
    pub may_still_run: bool,
    /// A stock executor holds it, and can only kill all of a job's runs.
    pub kill_hits_others: bool,
    /// Something on the page may still change.
    pub is_live: bool,
    pub timeline: Vec<Step>,
    pub facts: Vec<Fact>,
    pub parent_id: Option<i64>,
    pub flow_id: Option<i64>,
    pub backfill_id: Option<i64>,
    /// For a stretch of missed due times, their number and the last.
    pub missed: Option<(u64, Time)>,
    pub incident: Option<super::alarms::IncidentRow>,
    pub attempts: Vec<Attempt>,
    pub items: Option<ItemProgress>,
    pub offers_release: bool,
    pub is_held: bool,
    /// Each pool that it waits for, with its slots and those who hold them.
    pub pools: Vec<(String, u32, Vec<super::pools::ClaimantRow>)>,
    /// The attempt whose log was asked for.
    pub pinned: Option<i64>,
    pub comparison: Option<Comparison>,
    /// `None` if nothing was tried.
    pub log: Option<Log>,
}

#[derive(Template)]
#[template(path = "runs/live.html")]
pub struct LiveRun<'a> {
    pub f: &'a Frame,
    pub run: RunRow,
    pub has_ended: bool,
    pub log: Option<Log>,
}

/// Some of a log, in one style.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"{% if is_marked %}<mark>{{ text }}</mark>{% else if class.is_empty() %}{{ text }}{% else %}<span class="{{ class }}">{{ text }}</span>{% endif %}"#
)]
pub struct Span {
    pub class: String,
    pub text: String,
    /// It is what was searched for.
    pub is_marked: bool,
}

impl HtmlSafe for Span {}

/// A line that holds what was searched for.
pub struct Hit {
    pub number: usize,
    /// Shows the log around it.
    pub path: String,
    pub spans: Vec<Span>,
}

/// The next hits of a search. They replace the element that asked for them.
#[derive(Template)]
#[template(path = "runs/hits.html")]
pub struct LogHits<'a> {
    pub f: &'a Frame,
    pub hits: Vec<Hit>,
    /// How many lines were searched so far.
    pub searched: usize,
    pub status: LogStatus,
    pub next_path: String,
}

/// The next piece of a log. It replaces the element that asked for it.
#[derive(Template)]
#[template(path = "runs/log.html")]
pub struct LogPiece<'a> {
    pub f: &'a Frame,
    pub heading: Option<String>,
    pub spans: Vec<Span>,
    /// Lines before these were left out.
    pub is_cut: bool,
    pub status: LogStatus,
    pub next_path: String,
}

pub enum LogStatus {
    /// More is ready to be read.
    Behind,
    /// More comes when the reader asks for it.
    Paused,
    Following,
    Unreadable(String),
    Ended,
}
