//! What ended runs add up to. Totals are kept by group and hour, and outlive the runs.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use crate::base::time::HOUR;
use crate::base::{GroupId, Millis};
use crate::runs::run::{Run, State};

/// Stands for the sum of all groups, which an administrator's charts read alone.
pub const ALL_GROUPS: GroupId = 0;
/// The states that [`Totals::runs`] counts, in its order.
pub const OUTCOMES: [State; 6] =
    [State::Succeeded, State::Failed, State::TimedOut, State::Killed, State::Lost, State::Skipped];
/// Logarithms are stored as whole millionths.
const LOG_SCALE: f64 = 1_000_000.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub runs: [i64; OUTCOMES.len()],
    /// How many runs have a lateness: the scheduled ones that were sent.
    pub late_runs: i64,
    /// The sum of the logarithms of their lateness.
    pub late_logs: i64,
    pub late_worst: Millis,
}

impl Totals {
    pub fn count(&self, such: impl Fn(State) -> bool) -> i64 {
        OUTCOMES.into_iter().zip(self.runs).filter(|&(state, _)| such(state)).map(|c| c.1).sum()
    }

    /// The geometric mean. One run caught up hours late would swamp the arithmetic one.
    pub fn typical_lateness(&self) -> Option<Millis> {
        let mean = self.late_logs as f64 / LOG_SCALE / self.late_runs as f64;
        Some((mean.exp_m1().round() as Millis).min(self.worst_lateness()?))
    }

    pub fn worst_lateness(&self) -> Option<Millis> {
        (self.late_runs > 0).then_some(self.late_worst)
    }

    /// Counts an ended run in, or with a `sign` of -1 out again.
    fn tally(&mut self, run: &Run, sign: i64) {
        let Some(outcome) = OUTCOMES.iter().position(|&state| state == run.state) else { return };
        self.runs[outcome] += sign;
        if let Some(sent_at) = run.first_sent_at().filter(|_| run.cause.is_scheduled()) {
            let lateness = (sent_at - run.due_at).max(0);
            self.late_runs += sign;
            self.late_logs += sign * ((lateness as f64).ln_1p() * LOG_SCALE).round() as i64;
            self.late_worst = self.late_worst.max(lateness);
        }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.runs.iter_mut().zip(other.runs).for_each(|(sum, count)| *sum += count);
        self.late_runs += other.late_runs;
        self.late_logs += other.late_logs;
        self.late_worst = self.late_worst.max(other.late_worst);
    }
}

/// All that another scheduler has kept of a day.
#[derive(Debug, Clone, Copy)]
pub struct DayTotal {
    pub noon: Millis,
    pub succeeded: i64,
    pub failed: i64,
}

pub fn hour_of(at: Millis) -> Millis {
    at - at.rem_euclid(HOUR)
}

/// What to add to each group's hour when runs change, each from what was stored of it.
pub fn changes<'a>(
    runs: impl IntoIterator<Item = (Option<&'a Run>, &'a Run)>,
) -> BTreeMap<(GroupId, Millis), Totals> {
    let mut changes = BTreeMap::<_, Totals>::new();
    for (before, run) in runs {
        let was = before.map(|before| before.state).filter(|state| state.has_ended());
        let is_as_late =
            was.is_none() || before.and_then(Run::first_sent_at) == run.first_sent_at();
        if is_as_late && was == Some(run.state).filter(|state| state.has_ended()) {
            continue;
        }
        let mut change = Totals::default();
        change.tally(run, 1);
        if let Some(before) = before {
            change.tally(before, -1);
        }
        for group in [run.group_id, ALL_GROUPS] {
            *changes.entry((group, hour_of(run.created_at))).or_default() += change;
        }
    }
    changes
}
