//! Comparing what was due with what arrived and what was recorded.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use jiff::{SignedDuration, Timestamp};

use crate::records::Record;
use crate::stock::Arrival;

#[derive(Debug, Default)]
pub struct Tally {
    /// Jobs times seconds, whatever the admin says.
    pub due: usize,
    pub duplicates: usize,
    /// Due times with a run that reads `succeeded`, for a product that keeps them all.
    pub succeeded: Option<usize>,
    /// Due times with any record, one that says `skipped` included.
    pub answered: Option<usize>,
    /// Of each due time's first trigger, in ascending order.
    lateness: Vec<SignedDuration>,
}

impl Tally {
    /// Belfry's stock trigger does not carry its due time, so that is read from the run with its
    /// `logId`. It cannot hide lateness by naming a later one: the earlier would count as missed.
    pub fn of_runs(jobs: u32, seconds: Range<i64>, runs: &[Record], arrivals: &[Arrival]) -> Self {
        let count = |is_counted: fn(&&Record) -> bool| {
            let mut by_job = HashMap::new();
            for run in runs.iter().filter(is_counted) {
                let marks =
                    by_job.entry(run.job).or_insert_with(|| vec![false; seconds.clone().count()]);
                for second in run.seconds.clone().filter(|second| seconds.contains(second)) {
                    marks[(second - seconds.start) as usize] = true;
                }
            }
            by_job.values().flatten().filter(|&&is_marked| is_marked).count()
        };
        let due_of: HashMap<_, _> =
            runs.iter().map(|run| ((run.job, run.id), *run.seconds.start())).collect();
        let due_at = |arrival: &Arrival| {
            Timestamp::from_second(*due_of.get(&(arrival.job, arrival.attempt))?).ok()
        };
        Self {
            succeeded: Some(count(|run| run.has_succeeded)),
            answered: Some(count(|_| true)),
            ..Self::new(jobs, seconds.clone(), arrivals, due_at)
        }
    }

    /// For a product whose `logDateTime` is the due time.
    pub fn of_dates(jobs: u32, seconds: Range<i64>, arrivals: &[Arrival]) -> Self {
        Self::new(jobs, seconds, arrivals, |arrival| {
            Timestamp::from_millisecond(arrival.dated).ok()
        })
    }

    /// For a product that names no due time: a job's triggers answer its due times in order, so
    /// one that is left out makes all later ones late.
    pub fn of_sequence(
        jobs: u32,
        seconds: Range<i64>,
        arrivals: &[Arrival],
        first_due: i64,
    ) -> Self {
        let mut next = HashMap::new();
        Self::new(jobs, seconds, arrivals, |arrival| {
            Timestamp::from_second(
                *next.entry(arrival.job).and_modify(|due| *due += 1).or_insert(first_due),
            )
            .ok()
        })
    }

    fn new(
        jobs: u32,
        seconds: Range<i64>,
        arrivals: &[Arrival],
        mut due_at: impl FnMut(&Arrival) -> Option<Timestamp>,
    ) -> Self {
        let mut tally = Self { due: jobs as usize * seconds.clone().count(), ..Self::default() };
        let mut delivered = HashSet::new();
        for arrival in arrivals {
            match due_at(arrival).filter(|due| seconds.contains(&due.as_second())) {
                Some(due) if delivered.insert((arrival.job, due.as_second())) => {
                    tally.lateness.push(arrival.at.duration_since(due));
                }
                Some(_) => tally.duplicates += 1,
                None => {}
            }
        }
        tally.lateness.sort_unstable();
        tally
    }

    pub fn missed(&self) -> usize {
        self.due - self.lateness.len()
    }

    pub fn early(&self) -> usize {
        self.lateness.partition_point(SignedDuration::is_negative)
    }

    pub fn is_clean(&self) -> bool {
        self.missed() + self.duplicates + self.early() == 0 && self.succeeded == Some(self.due)
    }

    /// What must hold even when due times are shed.
    pub fn is_accounted_for(&self) -> bool {
        self.duplicates + self.early() == 0 && self.answered == Some(self.due)
    }

    /// By nearest rank among all due times. `None` if that one was missed.
    pub fn percentile(&self, percent: usize) -> Option<SignedDuration> {
        self.lateness.get((self.due * percent).div_ceil(100).saturating_sub(1)).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of job 1, with one attempt whose id is the due second.
    fn run(second: i64, state: &str) -> Record {
        Record { id: second, job: 1, seconds: second..=second, has_succeeded: state == "succeeded" }
    }

    fn tally(last_state: &str, arrivals: &[(i64, i64)]) -> Tally {
        let runs = [run(9, "failed"), run(10, "succeeded"), run(11, last_state)];
        let arrival = |&(attempt, millis)| Arrival {
            job: 1,
            attempt,
            dated: 0,
            at: Timestamp::from_millisecond(millis).unwrap(),
        };
        Tally::of_runs(1, 10..12, &runs, &arrivals.iter().map(arrival).collect::<Vec<_>>())
    }

    #[test]
    fn lateness_longer_than_the_period_is_not_hidden() {
        let tally = tally("succeeded", &[(9, 9_001), (11, 11_020), (10, 12_500)]);
        assert!(tally.is_clean());
        assert_eq!(tally.percentile(50), Some(SignedDuration::from_millis(20)));
        assert_eq!(tally.percentile(99), Some(SignedDuration::from_millis(2_500)));
    }

    #[test]
    fn a_duplicate_does_not_make_up_for_a_miss() {
        let tally = tally("succeeded", &[(10, 10_001), (10, 11_001)]);
        assert_eq!((tally.missed(), tally.duplicates, tally.percentile(99)), (1, 1, None));
        assert!(!tally.is_clean());
    }

    #[test]
    fn an_early_trigger_or_an_unrecorded_result_is_not_clean() {
        assert!(!tally("succeeded", &[(10, 9_999), (11, 11_001)]).is_clean());
        assert!(!tally("running", &[(10, 10_001), (11, 11_001)]).is_clean());
    }
}
