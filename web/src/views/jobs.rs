use askama::Template;

use super::revisions::Versions;
use super::runs::RunRow;
use crate::chart::Chart;
use crate::widgets::{Badge, Choice, Fact, May, Pager, Time};
use crate::{Form, Frame};

pub struct JobLink {
    pub id: i64,
    /// `group/name`.
    pub path: String,
}

pub struct Schedule {
    /// `None` if the expression says it better.
    pub words: Option<String>,
    /// The expression and its zone.
    pub cron: Option<(String, String)>,
}

/// One run in a strip.
pub struct Mark {
    pub id: i64,
    pub state: Badge,
    pub due: Time,
}

pub struct Job {
    pub id: i64,
    pub group: String,
    pub name: String,
    pub description: String,
    pub owner: String,
    pub tags: Vec<String>,
    pub enabled: bool,
    pub is_draft: bool,
    pub is_script: bool,
    pub schedule: Schedule,
    pub next_fire: Option<Time>,
    /// Its latest runs, oldest first.
    pub marks: Vec<Mark>,
    /// If it is failing, the run that failed last, and why.
    pub failure: Option<(i64, String)>,
    pub warnings: Vec<String>,
    pub hold: Option<super::holds::HoldNotice>,
    pub may: May,
}

impl Job {
    fn may_clone(&self) -> bool {
        if self.is_script { self.may.script } else { self.may.edit }
    }
}

#[derive(Template)]
#[template(path = "jobs/list.html")]
pub struct JobList<'a> {
    pub f: &'a Frame,
    pub form: Form,
    pub is_filtered: bool,
    pub groups: Vec<Choice>,
    pub states: Vec<Choice>,
    /// For each typed filter: its name, its label and its suggestions.
    pub facets: [(&'static str, &'static str, Vec<String>); 3],
    /// In at least one group.
    pub may_operate: bool,
    pub may_edit: bool,
    /// On all pages.
    pub total: i64,
    pub jobs: Vec<Job>,
    pub pager: Pager,
}

/// How a job has fared over its latest runs.
pub struct Record {
    /// How many runs that is.
    pub window: usize,
    pub percent: Option<usize>,
    pub succeeded: usize,
    pub failed: usize,
    pub last: Option<String>,
    pub median: Option<String>,
    pub p95: Option<String>,
    /// Some durations include the wait in an executor's queue.
    pub counts_from_sending: bool,
    pub chart: Option<Chart>,
}

#[derive(Template)]
#[template(path = "jobs/page.html")]
pub struct JobPage<'a> {
    pub f: &'a Frame,
    pub is_from_file: bool,
    pub job: Job,
    pub incident: Option<super::alarms::IncidentRow>,
    pub facts: Vec<Fact>,
    /// The params and the script.
    pub texts: Vec<Fact>,
    pub previous_fire: Option<Time>,
    pub record: Record,
    pub versions: Versions,
    pub calendar: Option<String>,
    pub has_fixed_times: bool,
    pub live_runs: usize,
    pub pools: Vec<String>,
    pub has_webhook: bool,
    pub pending_triggers: i64,
    /// That of its latest run.
    pub flow_id: Option<i64>,
    pub parents: Vec<JobLink>,
    pub children: Vec<JobLink>,
    pub runs: Vec<RunRow>,
}

#[derive(Template)]
#[template(path = "jobs/editor.html")]
pub struct JobEditor<'a> {
    pub f: &'a Frame,
    pub is_from_file: bool,
    /// `None` for a new job.
    pub job: Option<JobLink>,
    pub form: Form,
    /// The revision that someone else saved meanwhile.
    pub newer_revision: Option<i64>,
    pub their_changes: Option<super::revisions::Changes>,
    pub groups: Vec<Choice>,
    pub schedule_types: Vec<Choice>,
    pub calendars: Vec<Choice>,
    pub days_off: Vec<Choice>,
    pub whens: Vec<Choice>,
    pub task_types: Vec<Choice>,
    pub item_sources: Vec<Choice>,
    pub may_script: bool,
    /// The stored job is a script.
    pub has_script: bool,
    pub languages: Vec<Choice>,
    pub routings: Vec<Choice>,
    pub blockings: Vec<Choice>,
    pub misfires: Vec<Choice>,
    pub log_copies: Vec<Choice>,
    pub zones: Vec<String>,
}

impl JobEditor<'_> {
    /// Someone who uses none of these fields need not read past them.
    fn shows_placing(&self) -> bool {
        let fields = [
            "requires",
            "pools",
            "priority",
            "for_each.from",
            "wait_for.jobs",
            "wait_for.timeout_seconds",
        ];
        fields
            .iter()
            .any(|field| !self.form.value(field).is_empty() || self.form.their(field).is_some())
    }
}

/// A line under a field, which follows what is typed there.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<p{% if is_warning %} class="warning"{% endif %}>{{ text }}</p>"#
)]
pub struct Hint {
    pub text: String,
    pub is_warning: bool,
}

pub struct Fire {
    pub weekday: &'static str,
    pub time: Time,
    /// How the clocks have changed since the time before.
    pub clock_change: Option<String>,
    pub is_moved: bool,
    /// Why the calendar skips it.
    pub skipped: Option<String>,
    /// If it skips more in a row: how many, and the last.
    pub stretch: Option<(u64, Time)>,
}

#[derive(Template)]
#[template(path = "jobs/preview.html")]
pub struct SchedulePreview<'a> {
    pub f: &'a Frame,
    pub words: Option<String>,
    pub fires: Vec<Fire>,
    pub notes: Vec<String>,
    /// The zone's next clock change, and what the schedule does then.
    pub clock_note: Option<(String, &'static str)>,
    pub problem: Option<String>,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"{% for name in names %}<option value="{{ name }}"></option>{% endfor %}"#
)]
pub struct Suggestions {
    pub names: Vec<String>,
}

#[derive(Template)]
#[template(path = "jobs/trigger.html")]
pub struct TriggerPage<'a> {
    pub f: &'a Frame,
    /// The run that is to be run again, if it is not a new one.
    pub again: Option<i64>,
    pub has_items: bool,
    pub job: JobLink,
    pub form: Form,
    pub executors: Vec<Choice>,
}

pub struct BulkOutcome {
    pub job: JobLink,
    pub is_linked: bool,
    pub is_done: bool,
    pub text: String,
    /// Of the run or the job that was made.
    pub path: Option<String>,
}

/// Asks before many jobs are changed.
#[derive(Template)]
#[template(path = "jobs/bulk_question.html")]
pub struct BulkQuestion<'a> {
    pub f: &'a Frame,
    /// The last part of its route.
    pub verb: &'static str,
    pub action: &'static str,
    pub jobs: Vec<JobLink>,
    /// Chosen, but gone or beyond the visitor's rights.
    pub left_out: Vec<BulkOutcome>,
    pub form: Form,
    /// Empty unless the jobs share a group.
    pub executors: Vec<Choice>,
    pub back: String,
}

#[derive(Template)]
#[template(path = "jobs/bulk_report.html")]
pub struct BulkReport<'a> {
    pub f: &'a Frame,
    pub action: &'static str,
    pub done: usize,
    pub outcomes: Vec<BulkOutcome>,
    pub back: String,
}
