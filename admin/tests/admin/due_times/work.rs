//! The oracle's runs and flows: what is started for a due time, and how it ends.

use jiff::Timestamp;

use super::timetable::DueTime;

/// The params of the child begin with this.
pub const CHILD_LABEL: &str = "child";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// The scheduled job.
    Root,
    Child,
}

#[derive(Debug, Clone)]
pub struct Run {
    pub role: Role,
    pub time: DueTime,
    pub cause: &'static str,
    pub label: String,
    /// `running`, `succeeded`, `failed`, or `skipped` for the child of a failure.
    pub state: &'static str,
    /// The position of its flow's first run.
    pub flow: usize,
    /// Known once the run list has shown it.
    pub id: Option<i64>,
    /// It has been cleared or pruned.
    pub is_gone: bool,
}

pub struct Work {
    pub has_child: bool,
    /// The job whose runs fail, except for due times at which it has succeeded before.
    pub failing: Option<Role>,
    /// Oldest first.
    pub runs: Vec<Run>,
}

impl Work {
    pub fn new(has_child: bool) -> Self {
        Self { has_child, failing: None, runs: Vec::new() }
    }

    /// Returns the flow.
    pub fn start_flow(&mut self, time: DueTime, cause: &'static str, label: &str) -> usize {
        let flow = self.runs.len();
        self.start(Role::Root, time, cause, label, flow);
        flow
    }

    pub fn start(
        &mut self,
        role: Role,
        time: DueTime,
        cause: &'static str,
        root_label: &str,
        flow: usize,
    ) {
        let label = if role == Role::Root { root_label } else { CHILD_LABEL }.to_owned();
        let state = "running";
        self.runs.push(Run { role, time, cause, label, state, flow, id: None, is_gone: false });
    }

    /// Ends the run at `position`, and decides its child. Returns whether it succeeded.
    pub fn finish(&mut self, position: usize) -> bool {
        let Run { role, time, flow, .. } = self.runs[position];
        let succeeds = self.failing != Some(role)
            || self.runs_for(role, time.own).any(|run| run.state == "succeeded");
        self.runs[position].state = if succeeds { "succeeded" } else { "failed" };
        if role == Role::Root && self.has_child {
            self.start(Role::Child, time, "parent", "", flow);
            if let Some(child) = self.runs.last_mut().filter(|_| !succeeds) {
                child.state = "skipped";
            }
        }
        succeeds
    }

    /// Oldest first, with those that are gone.
    pub fn runs_for(&self, role: Role, own: Timestamp) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(move |run| run.role == role && run.time.own == own)
    }

    pub fn successes_after(&self, position: usize) -> impl Iterator<Item = &Run> {
        let Run { role, time, .. } = self.runs[position];
        self.runs[position + 1..]
            .iter()
            .filter(move |run| (run.role, run.time.own, run.state) == (role, time.own, "succeeded"))
    }

    pub fn latest_in(&self, flow: usize, role: Role) -> Option<&Run> {
        self.runs.iter().rfind(|run| run.flow == flow && run.role == role)
    }

    /// Clearing and pruning do not change it.
    pub fn flow_state(&self, flow: usize) -> &'static str {
        let states = [Role::Root, Role::Child].map(|role| self.latest_in(flow, role));
        let mut states = states.into_iter().flatten().map(|run| run.state);
        states.find(|&state| state != "succeeded").unwrap_or("succeeded")
    }

    /// Of the root's runs for that time that are still there, the one that has come furthest.
    pub fn best_run(&self, own: Timestamp) -> Option<&Run> {
        self.runs_for(Role::Root, own).filter(|run| !run.is_gone).max_by_key(|run| {
            let whole = self.flow_state(run.flow);
            (whole == "succeeded", whole == "running", run.state == "succeeded")
        })
    }

    /// `None` if nothing was ever started for that time.
    pub fn outcome(&self, own: Timestamp) -> Option<&'static str> {
        self.runs_for(Role::Root, own).next()?;
        Some(self.best_run(own).map_or("forgotten", |run| self.flow_state(run.flow)))
    }
}
