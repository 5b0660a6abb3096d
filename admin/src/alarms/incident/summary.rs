//! An incident at one moment, the same in the API, in webhooks and in the outbox.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Ending, Incident, Kind};
use crate::base::time::timestamp;
use crate::base::words::word_enum;
use crate::base::{AttemptId, IncidentId, JobId, Millis, RunId};
use crate::runs::run::State;

word_enum!(
    #[schema(as = IncidentState)]
    Standing {
    Open = "open",
    Acknowledged = "acknowledged",
    Silenced = "silenced",
    /// Nothing is wrong now, and it closes if that lasts.
    Recovering = "recovering",
    Closed = "closed",
});

word_enum!(
    /// What a list is narrowed to. Acknowledged and silenced incidents are open.
    #[schema(as = IncidentPhase)]
    Phase {
        Open = "open",
        Closed = "closed",
    }
);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = Incident)]
pub struct Summary {
    pub id: IncidentId,
    pub kind: Kind,
    pub state: Standing,
    pub group: String,
    /// `None`, like `job`, for a group's outage.
    pub job_id: Option<JobId>,
    pub job: Option<String>,
    pub owner: String,
    /// In English.
    pub reason: String,
    /// Null for one that format 1 stored.
    #[serde(default)]
    pub reason_code: Option<String>,
    pub run_id: Option<RunId>,
    pub run_state: Option<State>,
    pub due_at: Option<Timestamp>,
    pub attempts: u32,
    pub attempt_id: Option<AttemptId>,
    pub executor: Option<String>,
    pub failures: i64,
    pub flapping: bool,
    pub affected_jobs: usize,
    /// Those of them that have not succeeded since.
    pub unrecovered_jobs: usize,
    pub opened_at: Timestamp,
    pub latest_at: Timestamp,
    pub acknowledged_by: Option<String>,
    pub acknowledged_at: Option<Timestamp>,
    pub silenced_by: Option<String>,
    pub silenced_until: Option<Timestamp>,
    pub ending: Option<Ending>,
    pub ended_at: Option<Timestamp>,
    pub closed_at: Option<Timestamp>,
}

impl Summary {
    /// The job's `group/name`, or the group's app name.
    pub fn name(&self) -> &str {
        self.job.as_deref().unwrap_or(&self.group)
    }
}

impl Incident {
    pub fn summary(&self, now: Millis) -> Summary {
        let (trouble, acknowledged) = (&self.trouble, self.acknowledged.as_ref());
        let silenced = self.silenced.as_ref().filter(|_| self.is_open() && self.is_silenced(now));
        let job_id = self.subject.job_id();
        Summary {
            id: self.id,
            kind: trouble.kind,
            state: match (self.closed_at, &self.calm, silenced, acknowledged) {
                (Some(_), ..) => Standing::Closed,
                (_, Some(_), ..) => Standing::Recovering,
                (_, _, Some(_), _) => Standing::Silenced,
                (.., Some(_)) => Standing::Acknowledged,
                _ => Standing::Open,
            },
            group: self.name.split('/').next().unwrap_or_default().to_owned(),
            job_id,
            job: job_id.map(|_| self.name.clone()),
            owner: self.owner.clone(),
            reason: trouble.reason.english(),
            reason_code: trouble.reason.main_code().map(str::to_owned),
            run_id: trouble.run_id,
            run_state: trouble.run_state,
            due_at: trouble.due_at.map(timestamp),
            attempts: trouble.attempts,
            attempt_id: trouble.attempt_id,
            executor: trouble.executor.clone(),
            failures: self.failures,
            flapping: self.is_flapping,
            affected_jobs: self.absorbed.len(),
            unrecovered_jobs: self.unhealed.len(),
            opened_at: timestamp(self.opened_at),
            latest_at: timestamp(trouble.at),
            acknowledged_by: acknowledged.map(|mark| mark.by.clone()),
            acknowledged_at: acknowledged.map(|mark| timestamp(mark.at)),
            silenced_by: silenced.map(|mark| mark.by.clone()),
            silenced_until: silenced.map(|mark| timestamp(mark.at)),
            ending: self.calm.as_ref().map(|calm| calm.1.clone()),
            ended_at: self.calm.as_ref().map(|calm| timestamp(calm.0)),
            closed_at: self.closed_at.map(timestamp),
        }
    }
}
