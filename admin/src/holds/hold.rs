//! One hold, and all that there are.

use crate::base::{GroupId, JobId, Millis};
use crate::texts::{self, Text};

pub type HoldId = i64;

pub const MAX_HOLDS: usize = 1_000;
pub const MAX_REASON_CHARS: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Everything,
    Group(GroupId),
    Job(JobId),
}

impl Target {
    pub fn covers(self, job: JobId, group: GroupId) -> bool {
        [Self::Everything, Self::Group(group), Self::Job(job)].contains(&self)
    }

    pub fn group_id(self) -> Option<GroupId> {
        if let Self::Group(id) = self { Some(id) } else { None }
    }

    pub fn job_id(self) -> Option<JobId> {
        if let Self::Job(id) = self { Some(id) } else { None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hold {
    pub id: HoldId,
    pub target: Target,
    pub reason: Text,
    pub author: String,
    pub created_at: Millis,
    pub until: Option<Millis>,
    /// The admin began with it, so what waits may have run already in a database that was lost.
    pub is_after_restore: bool,
    pub reminded_at: Millis,
}

impl Hold {
    pub fn is_on(&self, now: Millis) -> bool {
        self.until.is_none_or(|until| now < until)
    }

    /// Why a run waits, or was skipped.
    pub fn why(&self) -> Text {
        texts::held(&self.author, &self.reason)
    }
}

/// Oldest first. Those that have ended stay until the duty deletes them.
#[derive(Debug, Default)]
pub struct Holds(pub Vec<Hold>);

impl Holds {
    pub fn on(&self, now: Millis) -> impl Iterator<Item = &Hold> {
        self.0.iter().filter(move |hold| hold.is_on(now))
    }

    /// The one that stops the job for longest. `group` is that of the job, or of its run.
    pub fn of(&self, job: JobId, group: GroupId, now: Millis) -> Option<&Hold> {
        self.later_than(0, job, group, now)
    }

    /// As [`Self::of`], among those that began after the hold `past`.
    pub fn later_than(
        &self,
        past: HoldId,
        job: JobId,
        group: GroupId,
        now: Millis,
    ) -> Option<&Hold> {
        let stopping = self.on(now).filter(|hold| hold.id > past && hold.target.covers(job, group));
        stopping.max_by_key(|hold| hold.until.unwrap_or(Millis::MAX))
    }

    pub fn stop_everything(&self, now: Millis) -> bool {
        self.on(now).any(|hold| hold.target == Target::Everything)
    }

    pub fn stop_all_of(&self, group: GroupId, now: Millis) -> bool {
        self.on(now).any(|hold| [Target::Everything, Target::Group(group)].contains(&hold.target))
    }
}
