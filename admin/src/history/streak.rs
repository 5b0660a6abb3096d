//! Whether a job is failing: whether, of its runs that succeeded or failed, the last fired failed.
//! Runs that are live, killed or skipped have no say.

use std::collections::BTreeMap;

use crate::base::{Millis, RunId};
use crate::runs::run::State;

/// A job's failures since its last success.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Streak {
    /// The latest of them.
    pub run_id: RunId,
    /// When the first of them ended.
    pub since: Millis,
    pub failures: i64,
}

/// Works out a job's streak after some runs have changed, from its history read newest first.
/// It needs that only as far back as the oldest of those runs.
#[derive(Debug)]
pub struct Recount {
    stored: Option<Streak>,
    oldest_change: RunId,
    /// The stored streak's latest run and those that changed, each with its state and end.
    known: BTreeMap<RunId, (State, Option<Millis>)>,
    /// The streak's length, unless a success turns up.
    expected: i64,
    seen: Option<Streak>,
    met_success: bool,
    reached: RunId,
}

/// Whether a run's move between these states can change its job's streak.
pub fn is_news(before: Option<State>, after: State) -> bool {
    let verdict = |state: State| (state == State::Succeeded, state.is_failure());
    before.map(verdict).unwrap_or_default() != verdict(after)
}

impl Recount {
    pub fn new(stored: Option<Streak>) -> Self {
        Self {
            stored,
            oldest_change: RunId::MAX,
            known: stored.iter().map(|s| (s.run_id, (State::Failed, Some(s.since)))).collect(),
            expected: stored.map_or(0, |streak| streak.failures),
            seen: None,
            met_success: false,
            reached: RunId::MAX,
        }
    }

    pub fn note_change(
        &mut self,
        run: RunId,
        before: Option<State>,
        after: State,
        finished_at: Option<Millis>,
    ) {
        self.known.insert(run, (after, finished_at));
        self.oldest_change = self.oldest_change.min(run);
        self.expected +=
            i64::from(after.is_failure()) - i64::from(before.is_some_and(State::is_failure));
    }

    /// Takes the next older run.
    pub fn see(&mut self, run: RunId, state: State, finished_at: Option<Millis>) {
        if self.is_settled() {
            return;
        }
        self.reached = run;
        self.met_success = state == State::Succeeded;
        if let Some(at) = finished_at.filter(|_| state.is_failure()) {
            let seen = self.seen.get_or_insert(Streak { run_id: run, since: at, failures: 0 });
            (seen.since, seen.failures) = (seen.since.min(at), seen.failures + 1);
        }
    }

    pub fn is_settled(&self) -> bool {
        self.met_success
            || self.reached <= self.oldest_change && (self.seen.is_some() || self.expected <= 0)
    }

    /// If the reading was given up, as after a long run that had thousands skipped behind it,
    /// the unread runs are taken to have no say.
    pub fn streak(mut self) -> Option<Streak> {
        let reached = self.reached;
        for (&run, &(state, finished_at)) in std::mem::take(&mut self.known).range(..reached).rev()
        {
            self.see(run, state, finished_at);
        }
        match (self.seen, self.stored) {
            _ if self.met_success => self.seen,
            (Some(seen), Some(stored)) => Some(Streak {
                since: seen.since.min(stored.since),
                failures: self.expected.max(seen.failures),
                ..seen
            }),
            (seen, _) => seen,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_failure_counts_though_the_reading_never_reaches_it() {
        let mut recount = Recount::new(Some(Streak { run_id: 1, since: 10, failures: 1 }));
        recount.note_change(2, Some(State::Running), State::TimedOut, Some(20));
        (5_000..6_000).rev().for_each(|run| recount.see(run, State::Skipped, Some(15)));
        assert_eq!(recount.streak(), Some(Streak { run_id: 2, since: 10, failures: 2 }));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

        #[test]
        fn a_recount_agrees_with_reading_all_history(
            batches in prop::collection::vec(
                prop::collection::btree_map(0..12_usize, prop::sample::select(State::ALL), 1..4),
                1..30,
            ),
        ) {
            let (mut history, mut streak) = ([State::Running; 12], None);
            for batch in batches {
                let mut recount = Recount::new(streak);
                let mut has_news = false;
                for (run, after) in batch {
                    let before = history[run];
                    if before.has_ended() && before != State::Lost {
                        continue;
                    }
                    history[run] = after;
                    if is_news(Some(before), after) {
                        recount.note_change(run as RunId, Some(before), after, Some(0));
                        has_news = true;
                    }
                }
                let newest_first = || history.into_iter().enumerate().rev();
                if has_news {
                    newest_first().for_each(|(run, state)| recount.see(run as RunId, state, Some(0)));
                    streak = recount.streak();
                }
                let failures: Vec<_> = newest_first()
                    .take_while(|run| run.1 != State::Succeeded)
                    .filter(|run| run.1.is_failure())
                    .collect();
                prop_assert_eq!(
                    streak.map(|streak| (streak.run_id as usize, streak.failures as usize)),
                    failures.first().map(|latest| (latest.0, failures.len()))
                );
            }
        }
    }
}
