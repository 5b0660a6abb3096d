//! How a due time stands, over all the runs that were made for it.

use crate::base::RunId;
use crate::base::words::word_enum;
use crate::runs::run::State;
use crate::schedules::agenda::Timing;

word_enum!(
    /// The state of a due time or of a flow: that of a run, unless its record is gone.
    Outcome {
        Waiting = "waiting",
        Queued = "queued",
        Running = "running",
        Succeeded = "succeeded",
        Failed = "failed",
        TimedOut = "timed_out",
        Killed = "killed",
        Lost = "lost",
        Skipped = "skipped",
        /// It had a record, which has been pruned or cleared.
        Forgotten = "forgotten",
    }
);

impl From<State> for Outcome {
    fn from(state: State) -> Self {
        match state {
            State::Waiting => Self::Waiting,
            State::Queued => Self::Queued,
            State::Running => Self::Running,
            State::Succeeded => Self::Succeeded,
            State::Failed => Self::Failed,
            State::TimedOut => Self::TimedOut,
            State::Killed => Self::Killed,
            State::Lost => Self::Lost,
            State::Skipped => Self::Skipped,
        }
    }
}

impl Outcome {
    /// A due time with nothing to do needs no other run, so it counts as succeeded.
    pub fn of(run: &crate::runs::run::Run) -> Self {
        if run.is_done() { Self::Succeeded } else { run.state.into() }
    }

    /// `None` if it is forgotten.
    pub fn state(self) -> Option<State> {
        State::ALL.iter().copied().find(|&state| Self::from(state) == self)
    }

    pub fn is_live(self) -> bool {
        self.state().is_some_and(|state| !state.has_ended())
    }
}

/// A due time, with the run that says most about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DueTime {
    pub timing: Timing,
    pub run_id: Option<RunId>,
    /// That run's flow.
    pub root_id: Option<RunId>,
    /// With all that follows that run. `None` if it has never had a record.
    pub outcome: Option<Outcome>,
    /// Of that run alone.
    pub own_outcome: Option<Outcome>,
}

impl DueTime {
    pub fn without_run(timing: Timing, outcome: Option<Outcome>) -> Self {
        Self { timing, run_id: None, root_id: None, outcome, own_outcome: outcome }
    }

    pub fn of_run(timing: Timing, run_id: RunId, root_id: RunId, own: Outcome) -> Self {
        Self {
            run_id: Some(run_id),
            root_id: Some(root_id),
            ..Self::without_run(timing, Some(own))
        }
    }

    /// Takes in the outcome of its run's flow. A run that has failed itself says how.
    pub fn with_flow(self, flow: Option<Outcome>) -> Self {
        let own = self.own_outcome.and_then(Outcome::state);
        match flow {
            Some(Outcome::Failed) if own.is_some_and(State::ended_without_success) => self,
            _ => Self { outcome: flow.or(self.outcome), ..self },
        }
    }

    /// Of several runs for one due time, the greatest tells: a success, or else one under way,
    /// or else one whose own work was done, or else the latest.
    pub fn weight(&self) -> impl Ord + use<> {
        let succeeded = |outcome| outcome == Some(Outcome::Succeeded);
        let is_live = self.outcome.is_some_and(Outcome::is_live);
        (succeeded(self.outcome), is_live, succeeded(self.own_outcome), self.run_id)
    }
}
