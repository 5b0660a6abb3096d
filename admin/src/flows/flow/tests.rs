use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::jobs::graph::Link;

const JOBS: JobId = 7;

/// Each job after the first has some earlier ones as parents, which list it or are waited for.
fn flows() -> impl Strategy<Value = Flow> {
    let job = (1..64_i64, prop::option::weighted(0.75, prop::sample::select(When::ALL)));
    prop::collection::vec(job, JOBS as usize - 1).prop_map(|jobs| {
        let links = (1..).zip(jobs).flat_map(|(child, (bits, when))| {
            let parents =
                (0..child).filter(move |parent| bits >> parent & 1 == 1 || bits % child == *parent);
            parents.map(move |parent| Link { parent, child, when })
        });
        let root = Move {
            job_id: 0,
            via: OWN_PLACE,
            turn: 0,
            parents: Vec::new(),
            obstacle: None,
            repeats: None,
        };
        Flow {
            root_id: 1,
            root_job_id: 0,
            timing: 0.into(),
            graph: links.collect(),
            members: vec![root.member(1)],
        }
    })
}

impl Flow {
    fn make(&mut self, moves: Vec<Move>) {
        for one in moves {
            let key = |member: &Member| (member.job_id, member.via, member.turn);
            let member = one.member(self.members.len() as RunId + 1);
            assert!(
                self.members.iter().all(|other| key(other) != key(&member)),
                "{member:?} comes twice"
            );
            let before = self.graph.ancestors(one.job_id);
            let is_early = |other: &Member| {
                other.is_live() && other.job_id != one.job_id && before.contains(&other.job_id)
            };
            assert!(one.via != OWN_PLACE || !self.members.iter().any(is_early), "{one:?} is early");
            self.members.push(member);
        }
    }

    /// Ends its live runs in an order that `picks` gives, until nothing is left to do.
    fn play(&mut self, failing: i64, picks: &[usize]) {
        for pick in picks.iter().cycle() {
            self.make(self.moves());
            let mut live: Vec<_> =
                self.members.iter_mut().filter(|member| member.is_live()).collect();
            if let Some(position) = pick.checked_rem(live.len()) {
                let fails = failing >> live[position].job_id & 1 == 1;
                live[position].state = Some(if fails { State::Failed } else { State::Succeeded });
            } else if self.moves().is_empty() {
                return;
            }
        }
    }

    fn endings(&self) -> Vec<(JobId, Fate, Option<State>, bool)> {
        let mut all: Vec<_> = self
            .current()
            .iter()
            .map(|one| (one.job_id, one.fate, one.state, one.is_stale))
            .collect();
        all.sort_by_key(|one| (one.0, one.1 as u8, one.2.map(|state| state as u8)));
        all
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(9), ..Default::default() })]

    #[test]
    fn every_job_is_answered_whatever_the_order_and_a_resume_ends_as_a_flow_without_failures(
        flow in flows(),
        failing in 0..1_i64 << JOBS,
        picks in prop::collection::vec(0..100_usize, 1..10),
    ) {
        let played = |failing, picks: &[usize]| {
            let mut flow = flow.clone();
            flow.play(failing, picks);
            flow
        };
        let mut failed = played(failing, &picks);
        prop_assert_eq!(failed.endings(), played(failing, &[0]).endings());
        prop_assert_eq!(BTreeSet::from_iter(failed.members.iter().map(|one| one.job_id)).len(), JOBS as usize);

        let (moves, followers) = failed.resumption();
        let redone = failed.graph.descendants(moves.iter().map(|one| one.job_id));
        let first_new = failed.members.len();
        failed.members.iter_mut().for_each(|member| member.is_stale = followers.contains(member));
        failed.make(moves);
        failed.play(0, &picks);
        prop_assert!(failed.members[first_new..].iter().all(|member| redone.contains(&member.job_id)));
        prop_assert_eq!(failed.endings(), played(0, &picks).endings());
    }
}
