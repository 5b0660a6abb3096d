use askama::Template;

use super::jobs::JobLink;
use crate::widgets::{Choice, May, Pager, Time};
use crate::{Form, Frame};

pub struct RevisionRow {
    pub number: i64,
    pub author: String,
    pub remark: String,
    pub saved: Time,
}

/// Some of a job's revisions, newest first.
pub struct Versions {
    pub job_id: i64,
    pub current: i64,
    /// The first row is what the job has now.
    pub starts_with_current: bool,
    /// Only those that changed the script.
    pub of_script: bool,
    pub may_go_back: bool,
    pub rows: Vec<RevisionRow>,
    /// There are more before this one.
    pub next: Option<i64>,
}

pub struct Changes {
    pub values: Vec<ValueChange>,
    pub texts: Vec<TextChange>,
}

pub struct ValueChange {
    pub label: &'static str,
    pub before: String,
    pub after: String,
}

pub struct TextChange {
    pub label: &'static str,
    /// Empty if only the last line end differs.
    pub hunks: Vec<Vec<DiffLine>>,
    /// Lines beyond the limit.
    pub left_out: usize,
}

pub struct DiffLine {
    /// `same`, `removed` or `added`.
    pub kind: &'static str,
    pub sign: &'static str,
    pub old_number: Option<usize>,
    pub new_number: Option<usize>,
    pub text: String,
}

#[derive(Template)]
#[template(path = "jobs/revisions.html")]
pub struct RevisionList<'a> {
    pub f: &'a Frame,
    pub job: JobLink,
    pub versions: Versions,
    pub pager: Pager,
}

#[derive(Template)]
#[template(path = "jobs/comparison.html")]
pub struct Comparison<'a> {
    pub f: &'a Frame,
    pub job: JobLink,
    /// `None` once the job is deleted, or has moved out of the visitor's sight.
    pub current: Option<i64>,
    pub from: Option<RevisionRow>,
    pub to: RevisionRow,
    pub changes: Changes,
    /// The other fields are neither compared nor taken back.
    pub only_script: bool,
    pub may_go_back: bool,
}

impl Comparison<'_> {
    /// 0 stands for the time before the job existed.
    fn start(&self) -> i64 {
        self.from.as_ref().map_or(0, |row| row.number)
    }

    fn is_current(&self, row: &RevisionRow) -> bool {
        self.current == Some(row.number)
    }

    fn starts_at_current(&self) -> bool {
        self.current == Some(self.start())
    }
}

#[derive(Template)]
#[template(path = "jobs/script.html")]
pub struct ScriptEditor<'a> {
    pub is_from_file: bool,
    pub f: &'a Frame,
    pub job: JobLink,
    pub may: May,
    pub form: Form,
    pub languages: Vec<Choice>,
    /// From what someone else saved meanwhile to what was typed.
    pub conflict: Option<Changes>,
    pub versions: Versions,
    pub warnings: Vec<String>,
    /// The revision that was just saved, or 0 if nothing had changed.
    pub saved: Option<i64>,
    /// The run whose log is shown.
    pub run: Option<i64>,
}

impl ScriptEditor<'_> {
    /// In the order in which they must run.
    const LIBRARY: [&'static str; 9] = [
        "vendor/codemirror/codemirror.js",
        "vendor/codemirror/matchbrackets.js",
        "vendor/codemirror/clike.js",
        "vendor/codemirror/groovy.js",
        "vendor/codemirror/javascript.js",
        "vendor/codemirror/php.js",
        "vendor/codemirror/powershell.js",
        "vendor/codemirror/python.js",
        "vendor/codemirror/shell.js",
    ];
}
