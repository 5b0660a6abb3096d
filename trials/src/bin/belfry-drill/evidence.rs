//! All that is known after a drill: what was asked, what was done, and the two accounts of it.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::faults::Fault;
use crate::jobs::Job;
use crate::operator::Actions;
use crate::placing::Placing;
use crate::worker::Note;

#[derive(Default, Serialize, Deserialize)]
pub struct Evidence {
    pub jobs: BTreeMap<i64, Job>,
    /// The seconds in which every job certainly existed and was not paused.
    pub seconds: Range<i64>,
    /// When the pausing began.
    pub paused_at: Timestamp,
    /// Each executor's number, by its addresses. An outbound one has a new one after a wipe.
    pub executors: BTreeMap<String, usize>,
    pub faults: Vec<Fault>,
    pub messages_harmed: usize,
    pub operator: Actions,
    pub placing: Placing,
    /// The admins' account.
    pub runs: Vec<Run>,
    /// The handlers' account, in order of time.
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Waiting,
    Queued,
    Running,
    Succeeded,
    Failed,
    TimedOut,
    Killed,
    Lost,
    Skipped,
}

impl State {
    pub fn has_ended(self) -> bool {
        self > Self::Running
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::TimedOut | Self::Lost)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    #[default]
    Schedule,
    Misfire,
    Parent,
    Delayed,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Run {
    pub id: i64,
    pub job_id: i64,
    pub state: State,
    pub reason: Option<String>,
    pub cause: Cause,
    pub root_id: i64,
    pub shards: u32,
    pub missed: Option<Missed>,
    pub scheduled_for: Timestamp,
    pub due_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    pub attempts: Vec<Attempt>,
}

impl Run {
    /// The due times that it answers, in seconds.
    pub fn answers(&self) -> Range<i64> {
        let first = self.scheduled_for.as_second();
        match self.missed {
            None => first..first + 1,
            // After a step back of the clock, none of its times had really passed.
            Some(Missed { count: 0, .. }) => first..first,
            Some(missed) => first..missed.last_scheduled_for.as_second() + 1,
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Missed {
    pub count: usize,
    pub last_scheduled_for: Timestamp,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Attempt {
    pub id: i64,
    pub number: u32,
    pub shard: u32,
    pub executor: Option<String>,
    pub state: State,
    pub message: String,
    pub sent_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    pub lost_at: Option<Timestamp>,
}

impl Attempt {
    /// Even if a late result has corrected that.
    pub fn was_lost(&self) -> bool {
        self.state == State::Lost || self.lost_at.is_some()
    }
}
