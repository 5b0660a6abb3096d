//! Running a job for due times that have passed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::due_time::{DueTime, Outcome};
use crate::base::words::word_enum;
use crate::base::{BackfillId, GroupId, Invalid, JobId, Millis, RunId};
use crate::runs::run::State;
use crate::schedules::agenda::{Agenda, Interval, Timing};
use crate::texts::{self, Text};

pub const MAX_TIMES: usize = 10_000;
/// Fewer than may wait for a job's `max_concurrent`, so that none is skipped there.
pub const MAX_CONCURRENCY: u32 = 100;
pub const MAX_UNFINISHED: usize = 100;
/// Bounds the work of looking through a range that the calendar mostly skips.
const MAX_CLOSED_STRETCHES: usize = 10_000;

word_enum!(
    #[schema(as = BackfillState)]
    Phase {
    Running = "running",
    Finished = "finished",
    Cancelled = "cancelled",
});

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Backfill {
    pub id: BackfillId,
    pub job_id: JobId,
    pub group_id: GroupId,
    pub from: Millis,
    pub to: Millis,
    pub concurrency: u32,
    /// Whether each run starts a flow, as a scheduled one would.
    pub with_followers: bool,
    pub repeat_succeeded: bool,
    pub total: usize,
    pub started_by: String,
    pub created_at: Millis,
    /// Why it starts no more runs.
    pub cancelled: Option<Text>,
    pub finished_at: Option<Millis>,
    pub started: usize,
    /// The own time of its latest run.
    pub reached: Option<Millis>,
    /// Its runs that had not ended at the last look, or whose flows had not.
    pub under_way: Vec<RunId>,
}

impl Backfill {
    pub fn phase(&self) -> Phase {
        match (&self.cancelled, self.finished_at) {
            (Some(_), _) => Phase::Cancelled,
            (_, Some(_)) => Phase::Finished,
            _ => Phase::Running,
        }
    }

    /// How many runs it may start now.
    pub fn room(&self) -> usize {
        let left = if self.cancelled.is_some() { 0 } else { self.total - self.started };
        left.min((self.concurrency as usize).saturating_sub(self.under_way.len()))
    }

    pub fn is_done(&self) -> bool {
        self.under_way.is_empty() && self.room() == 0
    }
}

/// Which due times a backfill runs, besides those that have no run or no success.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scope {
    /// A time has succeeded only when all that follows its run has.
    pub with_followers: bool,
    pub repeat_succeeded: bool,
    pub run_forgotten: bool,
}

/// What a due time needs from a backfill.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    /// It has succeeded, is running, or may have succeeded.
    None,
    Run,
    /// The job's own run has succeeded, and something that follows it has not.
    Resume(RunId),
}

impl Remedy {
    pub fn of(time: &DueTime, scope: Scope) -> Self {
        let has_failed =
            |outcome: Outcome| outcome.state().is_some_and(State::ended_without_success);
        match (time.outcome, time.own_outcome, time.root_id) {
            (Some(outcome), ..) if outcome.is_live() => Self::None,
            _ if scope.repeat_succeeded => Self::Run,
            (_, own, _) if own.is_none_or(has_failed) => Self::Run,
            (Some(Outcome::Forgotten), ..) if scope.run_forgotten => Self::Run,
            (Some(Outcome::Failed), _, Some(flow)) => Self::Resume(flow),
            _ => Self::None,
        }
    }
}

/// Adds the range's times that the calendar lets run, and counts those that it does not.
pub fn due_times(
    agenda: Agenda,
    beat: Millis,
    (from, to): Interval,
    times: &mut BTreeMap<Millis, Timing>,
) -> Result<u64, Invalid> {
    let (mut closed, mut stretches) = (0, 0);
    for stretch in
        agenda.outlook(agenda.after(beat, from - 1)).take_while(|stretch| stretch.first <= to)
    {
        match stretch.closure {
            None => drop(times.insert(stretch.first, agenda.timing(stretch.first))),
            Some(_) => {
                (closed, stretches) =
                    (closed + agenda.count(stretch.first, stretch.last.min(to)), stretches + 1)
            }
        }
        if times.len() > MAX_TIMES || stretches > MAX_CLOSED_STRETCHES {
            return Err(too_many());
        }
    }
    Ok(closed)
}

pub fn too_many() -> Invalid {
    Invalid::new("to", texts::too_many_due_times(MAX_TIMES))
}
