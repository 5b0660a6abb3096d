//! What an import did or would do, and what needs a look.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use jiff::tz::Offset;

use crate::audit::event::{Action, AuditEvent};
use crate::base::{GroupId, JobId, Millis};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub new: usize,
    pub updated: usize,
    pub deleted: usize,
    pub unchanged: usize,
    /// They have moved, or are Belfry's own.
    pub left_alone: usize,
}

impl Tally {
    pub(super) fn count(&mut self, is_new: bool, has_changed: bool) {
        match (is_new, has_changed) {
            (true, _) => self.new += 1,
            (_, true) => self.updated += 1,
            _ => self.unchanged += 1,
        }
    }
}

impl Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.new, "new"),
            (self.updated, "updated"),
            (self.deleted, "deleted"),
            (self.unchanged, "unchanged"),
            (self.left_alone, "left alone"),
        ];
        let told: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        formatter.write_str(&if told.is_empty() { "none".to_owned() } else { told.join(", ") })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    /// Such as `job 12 billing/nightly`.
    pub subject: String,
    pub text: String,
    /// It keeps the job paused at the cut-over.
    pub is_doubt: bool,
}

/// A group that is cut over or moved back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Moved {
    pub group_id: GroupId,
    pub app: String,
    pub is_back: bool,
    /// It was moved back before, and this only says again what XXL-JOB has yet to start.
    pub is_repeat: bool,
    /// The jobs that are resumed or, on the way back, paused, each with its next due time.
    pub jobs: Vec<(JobId, Option<Millis>)>,
    /// Those that were once started, and that the cut-over leaves or left paused.
    pub held: Vec<JobId>,
    /// XXL-JOB's ids of those of its jobs that have others here.
    pub their_ids: BTreeMap<JobId, JobId>,
}

impl Moved {
    pub fn their_id(&self, id: JobId) -> JobId {
        self.their_ids.get(&id).copied().unwrap_or(id)
    }

    pub(super) fn audit_event(&self) -> AuditEvent {
        let (action, done) =
            if self.is_back { (Action::MoveBack, "paused") } else { (Action::CutOver, "resumed") };
        let audit_event =
            AuditEvent::new(action, &self.app).noting(format!("jobs {done}: {}", self.jobs.len()));
        AuditEvent { group_id: Some(self.group_id), ..audit_event }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    pub groups: Tally,
    pub jobs: Tally,
    pub users: Tally,
    pub script_versions: usize,
    pub days: usize,
    pub runs: usize,
    /// The started cron jobs whose next time XXL-JOB has stored, and those of them that differ.
    pub times_checked: usize,
    pub times_differing: usize,
    /// Set if the stored times fit this better than `--cron-zone`.
    pub likelier_offset: Option<Offset>,
    pub notes: Vec<Note>,
    pub moved: Vec<Moved>,
}

impl Report {
    pub(super) fn note(&mut self, subject: &str, text: impl Display) {
        self.notes.push(Note {
            subject: subject.to_owned(),
            text: text.to_string(),
            is_doubt: false,
        });
    }

    pub(super) fn doubt(&mut self, subject: &str, text: impl Display) {
        self.notes.push(Note {
            subject: subject.to_owned(),
            text: text.to_string(),
            is_doubt: true,
        });
    }

    /// A line for each kind of thing.
    pub fn summary(&self) -> String {
        let Self { groups, jobs, users, script_versions, days, runs, .. } = self;
        format!(
            "groups: {groups}\njobs: {jobs}\nscript versions: {script_versions}\nusers: {users}\n\
             daily totals: {days}\nruns: {runs}"
        )
    }
}
