//! The runs that come from one root firing, and which of them is to start next.
//!
//! A job has one place in a flow for its join, and one for each run of a parent that lists it as
//! a child. A place is filled again, in a new turn, after a resume or a corrected result.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::backfills::due_time::Outcome;
use crate::base::words::word_enum;
use crate::base::{JobId, RunId};
use crate::jobs::graph::{Graph, Link};
use crate::jobs::job::When;
use crate::runs::run::{Run, State};
use crate::schedules::agenda::Timing;

/// The place of the root, and of a join.
pub const OWN_PLACE: RunId = 0;

word_enum!(
    /// Whether a flow started the job or only recorded it as skipped.
    Fate {
        Started = "started",
        /// Its task has said so. It starts no child, and is no failure.
        NothingToDo = "nothing_to_do",
        Held = "held",
        /// Held because of a failure further up, so it counts as one for `any_failed`.
        HeldByFailure = "held_by_failure",
        /// Deleted before its turn, which no resume or corrected result can mend.
        Deleted = "deleted",
    }
);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Member {
    pub job_id: JobId,
    /// [`OWN_PLACE`], or the first run in its parent's place.
    pub via: RunId,
    pub turn: i64,
    pub run_id: RunId,
    pub fate: Fate,
    /// A resume has called for it to be decided again.
    pub is_stale: bool,
    /// It outlives its run. `None` only where format 1 cleared the run and kept nothing.
    pub state: Option<State>,
}

impl Member {
    pub fn is_live(&self) -> bool {
        self.state.is_some_and(|state| !state.has_ended())
    }

    fn is_held(&self) -> bool {
        matches!(self.fate, Fate::Held | Fate::HeldByFailure)
    }

    fn has_ended(&self) -> bool {
        !self.is_stale && !self.is_live()
    }

    fn has_failed(&self) -> bool {
        self.fate == Fate::HeldByFailure || self.state.is_some_and(State::is_failure)
    }

    /// It was started, and did not succeed.
    pub fn went_wrong(&self) -> bool {
        self.fate == Fate::Started
            && !self.is_stale
            && self.state.is_some_and(State::ended_without_success)
    }
}

/// Why a job is recorded as skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Unsuccessful(Member),
    /// A parent that this flow cannot lead to.
    Outsider(JobId),
    NoFailure,
}

/// A run to add to the flow.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move {
    pub job_id: JobId,
    pub via: RunId,
    pub turn: i64,
    pub parents: Vec<Member>,
    pub obstacle: Option<Obstacle>,
    /// The run that it does again, at a person's wish.
    pub repeats: Option<RunId>,
}

impl Move {
    /// Its own, and those that its run may name.
    pub fn jobs(&self) -> impl Iterator<Item = JobId> {
        let outsider = match self.obstacle {
            Some(Obstacle::Outsider(job)) => Some(job),
            _ => None,
        };
        self.parents.iter().map(|parent| parent.job_id).chain(outsider).chain([self.job_id])
    }

    pub fn member(&self, run_id: RunId) -> Member {
        let fate = match self.obstacle {
            None => Fate::Started,
            Some(_) if self.parents.iter().any(Member::has_failed) => Fate::HeldByFailure,
            Some(_) => Fate::Held,
        };
        let state = Some(if fate == Fate::Started { State::Waiting } else { State::Skipped });
        Member {
            job_id: self.job_id,
            via: self.via,
            turn: self.turn,
            run_id,
            fate,
            is_stale: false,
            state,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Flow {
    pub root_id: RunId,
    pub root_job_id: JobId,
    pub timing: Timing,
    /// As it was when the root ended, so that an edit changes no flow that is under way.
    pub graph: Graph,
    /// Earlier turns first.
    pub members: Vec<Member>,
}

/// Who stands in each place now, and the first run that did.
struct Places(BTreeMap<(JobId, RunId), (Member, RunId)>);

impl Places {
    fn of(&self, job: JobId) -> impl Iterator<Item = (Member, RunId)> {
        self.0.range((job, RunId::MIN)..=(job, RunId::MAX)).map(|(_, place)| *place)
    }

    fn latest(&self, job: JobId) -> Option<Member> {
        self.of(job).map(|(member, _)| member).max_by_key(|member| member.run_id)
    }

    fn at(&self, job: JobId, via: RunId) -> Option<Member> {
        self.0.get(&(job, via)).map(|place| place.0)
    }
}

impl Flow {
    /// Whether other jobs follow this root run. A due time that was skipped starts nothing.
    pub fn begins_with(root: &Run, graph: &Graph) -> bool {
        root.state != State::Skipped
            && !root.details.is_alone
            && graph.followed_from(root.job_id).next().is_some()
    }

    pub fn new(root: &Run, graph: &Graph) -> Self {
        let first = Move {
            job_id: root.job_id,
            via: OWN_PLACE,
            turn: 0,
            parents: Vec::new(),
            obstacle: None,
            repeats: None,
        };
        Self {
            root_id: root.id,
            root_job_id: root.job_id,
            timing: root.timing(),
            graph: graph.links_of_flow(root.job_id).into_iter().collect(),
            members: vec![Member { state: Some(root.state), ..first.member(root.id) }],
        }
    }

    fn places(&self) -> Places {
        let mut places = BTreeMap::new();
        for &member in &self.members {
            places.entry((member.job_id, member.via)).or_insert((member, member.run_id)).0 = member;
        }
        Places(places)
    }

    /// Those whose place no later turn has taken.
    pub fn current(&self) -> Vec<Member> {
        self.places().0.into_values().map(|place| place.0).collect()
    }

    /// Who stands now in the place that the run has had.
    pub fn in_place_of(&self, run: RunId) -> Option<Member> {
        let member = self.members.iter().find(|member| member.run_id == run)?;
        self.places().at(member.job_id, member.via)
    }

    /// The jobs through which the flow led to the run, from its own back to the first.
    pub fn path_to(&self, run: RunId) -> Vec<JobId> {
        let member = |run| self.members.iter().find(|member| member.run_id == run);
        let chain = std::iter::successors(member(run), |below| member(below.via));
        let mut path: Vec<_> =
            chain.map(|member| member.job_id).chain([self.root_job_id]).collect();
        path.dedup();
        path
    }

    /// Some work was tried and has never succeeded. A repeat that goes wrong undoes no success.
    fn has_work_undone(&self) -> bool {
        let with_state = |such: fn(State) -> bool| {
            let started = self.members.iter().filter(|member| member.fate == Fate::Started);
            let members = started.filter(|member| member.state.is_some_and(such));
            BTreeSet::from_iter(members.map(|member| (member.job_id, member.via)))
        };
        !with_state(State::ended_without_success)
            .is_subset(&with_state(|state| state == State::Succeeded))
    }

    /// How it has ended, once nothing is left to do.
    pub fn outcome(&self) -> Outcome {
        let (current, jobs) = (self.current(), self.graph.descendants([self.root_job_id]));
        // An `any_failed` job that was not needed is as it should be. A join that was held for
        // a parent outside the flow has left work undone.
        let lacks_a_parent = |member: &Member| {
            let is_outside = |link: &Link| {
                link.when.is_some_and(|when| when != When::AnyFailed)
                    && !jobs.contains(&link.parent)
            };
            member.is_held()
                && member.via == OWN_PLACE
                && self.graph.above(member.job_id).iter().any(is_outside)
        };
        let is_unknown = |member: &Member| member.fate == Fate::Started && member.state.is_none();
        if current.iter().any(Member::went_wrong) && self.has_work_undone() {
            Outcome::Failed
        } else if current.iter().any(is_unknown) {
            Outcome::Forgotten
        } else if current.iter().any(lacks_a_parent) {
            Outcome::Skipped
        } else {
            Outcome::Succeeded
        }
    }

    /// All that follows from the runs' present states. Once that is stored, there is nothing.
    pub fn moves(&self) -> Vec<Move> {
        let (places, mut moves) = (self.places(), Vec::new());
        let jobs = self.graph.descendants([self.root_job_id]);
        let mut offer = |job_id, via, parents, obstacle: Option<Obstacle>| {
            let turn = match places.at(job_id, via) {
                None => 0,
                Some(before) if before.is_stale && !before.is_live() => before.turn + 1,
                // A lost parent has turned out to have succeeded.
                Some(before) if before.is_held() && obstacle.is_none() => before.turn + 1,
                Some(_) => return,
            };
            moves.push(Move { job_id, via, turn, parents, obstacle, repeats: None });
        };
        let mut settled = HashMap::new();
        for job in self.in_order() {
            let links = self.graph.above(job);
            for link in links.iter().filter(|link| link.when.is_none()) {
                for (parent, via) in places.of(link.parent).filter(|place| place.0.has_ended()) {
                    offer(job, via, vec![parent], judge(When::AllSucceeded, &[parent], None));
                }
            }
            let (inside, outside): (Vec<_>, Vec<_>) =
                (links.iter().filter(|link| link.when.is_some()))
                    .map(|link| link.parent)
                    .partition(|parent| jobs.contains(parent));
            let is_settled = |parent: &JobId| settled.get(parent) == Some(&true);
            let when = links.iter().find_map(|link| link.when).filter(|_| !inside.is_empty());
            if let Some(when) = when.filter(|_| inside.iter().all(is_settled)) {
                let parents: Vec<_> =
                    inside.iter().flat_map(|&job| places.of(job)).map(|place| place.0).collect();
                let obstacle = judge(when, &parents, outside.first().copied());
                offer(job, OWN_PLACE, parents, obstacle);
            }
            // All its places are filled for good, and their runs have ended.
            let has_ended = |via| places.at(job, via).is_some_and(|member| member.has_ended());
            let is_done = links.iter().filter(|link| jobs.contains(&link.parent)).all(|link| {
                is_settled(&link.parent)
                    && match link.when {
                        Some(_) => has_ended(OWN_PLACE),
                        None => places.of(link.parent).all(|(_, via)| has_ended(via)),
                    }
            });
            settled.insert(job, is_done && (job != self.root_job_id || has_ended(OWN_PLACE)));
        }
        moves
    }

    /// Its jobs, each after all that lead to it.
    pub fn in_order(&self) -> Vec<JobId> {
        let mut depths = Vec::from_iter(self.graph.depths(self.root_job_id));
        depths.sort_by_key(|&(job, depth)| (depth, job));
        depths.into_iter().map(|(job, _)| job).collect()
    }

    /// What a resume starts again, and the runs that follow those and are to be decided anew.
    pub fn resumption(&self) -> (Vec<Move>, Vec<Member>) {
        self.restart(Member::went_wrong)
    }

    /// As [`Self::resumption`], for the members that are `chosen`.
    pub fn restart(&self, chosen: impl Fn(&Member) -> bool) -> (Vec<Move>, Vec<Member>) {
        let (places, mut moves, mut followers) = (self.places(), Vec::new(), Vec::new());
        // The first run of each place that is filled again, and the jobs that have such a place.
        let (mut redone, mut redone_jobs) = (BTreeSet::new(), BTreeSet::new());
        for job in self.in_order() {
            let joined = || {
                self.graph
                    .above(job)
                    .iter()
                    .filter(|link| link.when.is_some())
                    .map(|link| link.parent)
            };
            for (member, first_run) in places.of(job) {
                let follows = match member.via {
                    OWN_PLACE => joined().any(|parent| redone_jobs.contains(&parent)),
                    via => redone.contains(&via),
                };
                if follows {
                    followers.push(member);
                } else if chosen(&member) {
                    let parents = match member.via {
                        OWN_PLACE => joined().filter_map(|parent| places.latest(parent)).collect(),
                        via => places
                            .0
                            .values()
                            .filter(|place| place.1 == via)
                            .map(|place| place.0)
                            .collect(),
                    };
                    moves.push(Move {
                        job_id: job,
                        via: member.via,
                        turn: member.turn + 1,
                        parents,
                        obstacle: None,
                        repeats: Some(member.run_id),
                    });
                } else {
                    continue;
                }
                redone.insert(first_run);
                redone_jobs.insert(job);
            }
        }
        (moves, followers)
    }
}

fn judge(when: When, parents: &[Member], outsider: Option<JobId>) -> Option<Obstacle> {
    let unsuccessful = parents.iter().filter(|parent| parent.state != Some(State::Succeeded));
    match (when, outsider) {
        (When::AnyFailed, _) => {
            (!parents.iter().any(Member::has_failed)).then_some(Obstacle::NoFailure)
        }
        (_, Some(job)) => Some(Obstacle::Outsider(job)),
        (When::AllEnded, None) => None,
        (When::AllSucceeded, None) => unsuccessful
            .min_by_key(|parent| !parent.has_failed())
            .copied()
            .map(Obstacle::Unsuccessful),
    }
}
