//! What happens to jobs and groups, as far as incidents care.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::time::{HOUR, SECOND};
use crate::base::words::word_enum;
use crate::base::{AttemptId, GroupId, JobId, Millis, RunId};
use crate::runs::attempt::Attempt;
use crate::runs::failure;
use crate::runs::run::{Run, State};
use crate::texts::{self, Text};

word_enum!(
    /// Each is worse than the one before.
    #[derive(PartialOrd, Ord)]
    Kind {
        Slow = "slow",
        Missed = "missed",
        Overdue = "overdue",
        Failed = "failed",
        /// Several jobs' runs were lost together, though the group has an executor.
        RunsLost = "runs_lost",
        NoExecutors = "no_executors",
    }
);

/// Whom an incident is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Job(JobId),
    Group(GroupId),
}

impl Subject {
    pub fn job_id(self) -> Option<JobId> {
        match self {
            Self::Job(id) => Some(id),
            Self::Group(_) => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signal {
    pub subject: Subject,
    #[serde(rename = "sign")]
    pub change: IncidentEvent,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IncidentEvent {
    Trouble(Trouble),
    /// The job has succeeded, or an executor of the group answers.
    #[serde(rename = "relief")]
    Recovery(Ending),
    SlowRunEnded {
        run_id: RunId,
        state: State,
    },
    /// A late result has corrected one of several failures.
    FailureWithdrawn,
    /// The job has another group, name or owner.
    Renamed,
    Deleted,
}

/// Why an incident is over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Ending {
    Succeeded {
        run_id: RunId,
    },
    /// A run that counted as lost had succeeded.
    Corrected {
        run_id: RunId,
    },
    SlowRunEnded {
        run_id: RunId,
        state: State,
    },
    ExecutorsBack,
    ByHand {
        by: String,
    },
    /// The job is now in another group, and what went wrong stays with this one.
    Moved,
    Deleted,
}

impl Ending {
    pub fn is_recovery(&self) -> bool {
        matches!(self, Self::Succeeded { .. } | Self::Corrected { .. } | Self::ExecutorsBack)
    }
}

/// One thing that went wrong, with all that a message needs, as its run may be cleared first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trouble {
    pub kind: Kind,
    pub at: Millis,
    pub reason: Text,
    pub run_id: Option<RunId>,
    pub run_state: Option<State>,
    pub due_at: Option<Millis>,
    /// Those of the shard that it tells of.
    pub attempts: u32,
    /// The attempt whose log tells most.
    pub attempt_id: Option<AttemptId>,
    pub executor: Option<String>,
    /// How many runs in a row have failed, this one included.
    pub in_a_row: i64,
    /// An executor ran the job and says that it went wrong, so no outage explains it.
    pub is_the_jobs_own: bool,
    /// The revision of the job that its run had, and so the group that it belongs to.
    #[serde(default)]
    pub revision: Option<i64>,
}

impl Trouble {
    pub fn new(kind: Kind, reason: Text, at: Millis) -> Self {
        Self {
            kind,
            at,
            reason,
            run_id: None,
            run_state: None,
            due_at: None,
            attempts: 0,
            attempt_id: None,
            executor: None,
            in_a_row: 0,
            is_the_jobs_own: false,
            revision: None,
        }
    }

    /// The same for failures that the Errors page shows as one. Other kinds have none.
    pub fn cause(&self) -> Option<i64> {
        let state = self.run_state.unwrap_or(State::Failed);
        (self.kind == Kind::Failed).then(|| failure::fingerprint_of(state, &self.reason))
    }

    pub fn is_a_loss(&self) -> bool {
        self.kind == Kind::Failed && self.run_state == Some(State::Lost)
    }

    /// When it began: a run that never found an executor has been looking since it was due.
    pub fn began_at(&self) -> Millis {
        let was_unrouted =
            self.kind == Kind::Failed && self.attempts == 1 && self.attempt_id.is_none();
        self.due_at.filter(|&due| was_unrouted && self.at - due < HOUR).unwrap_or(self.at)
    }

    pub fn of_run(kind: Kind, run: &Run, at: Millis) -> Self {
        let has_succeeded = |shard| {
            run.attempts.iter().any(|other| other.shard == shard && other.state == State::Succeeded)
        };
        let is_telling = |attempt: &&Attempt| {
            attempt.state == run.state && !attempt.cancelled && !has_succeeded(attempt.shard)
        };
        let attempt = run.attempts.iter().rfind(is_telling);
        let sent = attempt.filter(|attempt| attempt.delivery.is_some());
        Self {
            run_id: Some(run.id),
            revision: Some(run.revision),
            run_state: Some(run.state),
            due_at: Some(run.due_at),
            attempts: attempt.map_or(0, |attempt| attempt.number),
            attempt_id: sent.map(|attempt| attempt.id),
            executor: sent.and_then(Attempt::executor).map(str::to_owned),
            is_the_jobs_own: kind != Kind::Overdue
                && sent.is_some_and(|attempt| attempt.state != State::Lost),
            ..Self::new(kind, run.reason.clone().unwrap_or_default(), at)
        }
    }

    /// `run` is the job's own for that due time, if it has one.
    pub fn overdue(deadline: &Deadline, run: Option<&Run>, at: Millis) -> Self {
        let standing = match run {
            None => texts::not_led_to(deadline.run_id),
            Some(run) => {
                let state = match run.state {
                    State::Waiting | State::Queued if run.attempts.len() == 1 => {
                        texts::not_started()
                    }
                    State::Succeeded => texts::succeeded_too_late(),
                    state if state.has_ended() => texts::its_run_ended(state),
                    state => texts::its_run_is_still(state),
                };
                run.reason.iter().fold(state, |state, reason| texts::with_cause(&state, reason))
            }
        };
        let seconds = (deadline.check_at - deadline.since) / SECOND;
        let reason = texts::overdue(seconds, &standing);
        let about = run.map_or_else(
            || Self::new(Kind::Overdue, Text::default(), at),
            |run| Self::of_run(Kind::Overdue, run, at),
        );
        Self { reason, due_at: Some(deadline.since), ..about }
    }
}

/// A time by which a job must have succeeded, or an attempt have ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deadline {
    /// 0 until it is stored.
    pub id: i64,
    pub job_id: JobId,
    /// The job's own run, or that of the ancestor which leads to it.
    pub run_id: RunId,
    /// [`Kind::Overdue`] or [`Kind::Slow`].
    pub kind: Kind,
    /// The due time, or the start.
    pub since: Millis,
    pub check_at: Millis,
}

impl Deadline {
    pub fn new(kind: Kind, job_id: JobId, run_id: RunId, since: Millis, seconds: u32) -> Self {
        Self {
            id: 0,
            job_id,
            run_id,
            kind,
            since,
            check_at: since + Millis::from(seconds) * SECOND,
        }
    }
}
