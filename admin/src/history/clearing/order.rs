//! An order to clear history, which any admin carries out a batch at a time.

use serde::{Deserialize, Serialize};

use crate::base::input::within;
use crate::base::time::{DAY, timestamp};
use crate::base::{GroupId, Invalid, JobId, Millis, RunId};
use crate::runs::run::{Cause, State};
use crate::texts::{self, Text, ToText};

pub const MAX_DAYS: u32 = 3_650;
pub const MAX_KEPT: u32 = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    OlderThanDays(u32),
    /// Of each job, so that a frequent job does not push out a nightly one's history.
    KeepNewest(u32),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// The job's path or the group's app name; `None` for all.
    pub subject: Option<String>,
    pub job_id: Option<JobId>,
    /// The group of that job, or the one that was named.
    pub group_id: Option<GroupId>,
    /// Only runs of these groups are cleared; `None` for any.
    pub groups: Option<Vec<GroupId>>,
    pub rule: Rule,
    #[serde(default)]
    pub filter: Filter,
    pub asked_by: String,
    pub asked_at: Millis,
    pub jobs: i64,
}

/// The run list's filters. Runs that do not match stay, and do not count among the newest.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// Empty for any.
    pub states: Vec<State>,
    pub cause: Option<Cause>,
    /// Each from the first, and before the second.
    pub fired: [Option<Millis>; 2],
    pub due: [Option<Millis>; 2],
    /// When a person was told how much would go. What has happened since adds nothing to that.
    pub counted_at: Option<Millis>,
}

/// As much of a run as decides whether it is cleared.
#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub job_id: JobId,
    pub group_id: GroupId,
    pub state: State,
    pub cause: Cause,
    pub created_at: Millis,
    pub due_at: Millis,
    pub finished_at: Option<Millis>,
}

impl Filter {
    pub fn matches(&self, run: &Candidate) -> bool {
        let within = |[from, until]: [Option<Millis>; 2], at| {
            from.is_none_or(|from| from <= at) && until.is_none_or(|until| at < until)
        };
        (self.states.is_empty() || self.states.contains(&run.state))
            && self.cause.is_none_or(|cause| cause == run.cause)
            && within(self.fired, run.created_at)
            && within(self.due, run.due_at)
            && self.counted_at.is_none_or(|at| run.created_at <= at)
    }

    /// For the audit log.
    pub fn notes(&self) -> impl Iterator<Item = Text> {
        let states = Vec::from_iter(self.states.iter().map(|state| state.as_str())).join(", ");
        let words = [("state", states), ("cause", self.cause.map_or("", Cause::as_str).into())];
        let names = ["from", "until", "due_from", "due_until"].into_iter();
        let spell = |at: Option<Millis>| at.map(|at| timestamp(at).to_string()).unwrap_or_default();
        let times = names.zip([self.fired, self.due].concat().into_iter().map(spell));
        let given = words.into_iter().chain(times).filter(|(_, value)| !value.is_empty());
        given.map(|(name, value)| texts::field_value(name, &value))
    }
}

/// Jobs are taken in the order of their ids, and each one's runs newest first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub jobs_done: i64,
    pub deleted: i64,
    /// The job in hand, or a lower bound for the next.
    pub job_id: JobId,
    /// That job's oldest run so far that stays, and how many do that match the filter.
    pub last_kept: Option<RunId>,
    pub kept: i64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clearing {
    pub id: i64,
    pub request: Request,
    pub progress: Progress,
    pub finished_at: Option<Millis>,
}

impl Rule {
    pub fn check(self) -> Result<(), Invalid> {
        match self {
            Self::OlderThanDays(days) => within("days", days, 0..=MAX_DAYS),
            Self::KeepNewest(count) => within("keep", count, 0..=MAX_KEPT),
        }
    }
}

impl ToText for Rule {
    fn to_text(&self) -> Text {
        match self {
            Self::OlderThanDays(days) => texts::older_than_days(days),
            Self::KeepNewest(count) => texts::runs_kept(count),
        }
    }
}

impl Request {
    /// Whether it clears a run that has `newer` matching runs of its job staying before it.
    /// Never one that is live, or that ended after the order was given.
    pub fn clears(&self, run: &Candidate, newer: i64) -> bool {
        let (days, keep) = match self.rule {
            Rule::OlderThanDays(days) => (days, 0),
            Rule::KeepNewest(count) => (0, count),
        };
        let as_of = self.filter.counted_at.map_or(self.asked_at, |at| at.clamp(0, self.asked_at));
        self.groups.as_ref().is_none_or(|groups| groups.contains(&run.group_id))
            && self.filter.matches(run)
            && run.finished_at.is_some_and(|end| end <= as_of - Millis::from(days) * DAY)
            && newer >= i64::from(keep)
    }
}

impl Progress {
    pub fn finish_job(&mut self) {
        *self = Self {
            jobs_done: self.jobs_done + 1,
            deleted: self.deleted,
            job_id: self.job_id + 1,
            ..Self::default()
        };
    }
}
