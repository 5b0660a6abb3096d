//! How a job has fared over its recent runs.

use crate::base::Millis;
use crate::runs::run::{Run, State};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TrackRecord {
    pub succeeded: usize,
    /// Failed, timed out or lost. Killed and skipped runs say nothing about the job.
    pub failed: usize,
    /// Of the latest run that has one.
    pub last_duration: Option<Millis>,
    /// Of successes only, so that quick failures do not flatter a job.
    pub median: Option<Millis>,
    pub p95: Option<Millis>,
}

impl TrackRecord {
    /// From each run's state and [`duration`], newest first.
    pub fn of(runs: &[(State, Option<Millis>)]) -> Self {
        let successes = || runs.iter().filter(|run| run.0 == State::Succeeded);
        let mut durations: Vec<_> = successes().filter_map(|run| run.1).collect();
        durations.sort_unstable();
        let nearest_rank = |percent: usize| {
            durations.get((durations.len() * percent).div_ceil(100).checked_sub(1)?).copied()
        };
        Self {
            succeeded: successes().count(),
            failed: runs.iter().filter(|run| run.0.is_failure()).count(),
            last_duration: runs.iter().find_map(|run| run.1),
            median: nearest_rank(50),
            p95: nearest_rank(95),
        }
    }

    /// Rounded down, so that 100 means no failure.
    pub fn success_percent(&self) -> Option<usize> {
        (self.succeeded * 100).checked_div(self.succeeded + self.failed)
    }
}

/// Of a run that has ended. A stock executor reports no start, so there it counts from sending.
pub fn duration(run: &Run) -> Option<Millis> {
    let start = run.started_at().or(run.first_sent_at()).filter(|_| run.state != State::Skipped)?;
    // Format 1 stored whatever times an executor reported.
    Some(run.finished_at()?.saturating_sub(start).clamp(0, 366 * crate::base::time::DAY))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_of_successes_and_the_rate_leaves_out_kills_and_skips() {
        let mut runs = vec![
            (State::Running, None),
            (State::Failed, Some(1)),
            (State::Killed, Some(9_000)),
            (State::Skipped, None),
        ];
        runs.extend((1..=20).rev().map(|step| (State::Succeeded, Some(step * 10))));
        let record = TrackRecord::of(&runs);
        assert_eq!(
            (record.last_duration, record.median, record.p95),
            (Some(1), Some(100), Some(190))
        );
        assert_eq!(record.success_percent(), Some(95));
        assert_eq!(TrackRecord::of(&[]), TrackRecord::default());
        assert_eq!(TrackRecord::default().success_percent(), None);
    }
}
