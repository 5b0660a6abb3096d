//! Which jobs lead to which. It has no cycle, as saving a job sees to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::job::{Job, When};
use crate::base::JobId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Link {
    pub parent: JobId,
    pub child: JobId,
    /// Set if the child waits for the parent, and `None` if the parent lists it in `children`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<When>,
}

impl Link {
    /// The job whose definition has it.
    pub fn owner(&self) -> JobId {
        if self.when.is_some() { self.child } else { self.parent }
    }

    pub fn all_of(job: &Job) -> impl Iterator<Item = Self> {
        let when = job.spec.after.as_ref().map(|after| after.when);
        let children =
            job.child_ids.iter().map(|&child| Self { parent: job.id, child, when: None });
        children.chain(job.parent_ids.iter().map(move |&parent| Self {
            parent,
            child: job.id,
            when,
        }))
    }
}

/// A job's `wait_for` names another. No flow goes along that, but it must be part of no cycle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wait {
    pub awaited: JobId,
    pub job: JobId,
}

impl Job {
    pub fn waits(&self) -> impl Iterator<Item = Wait> {
        self.awaited_ids.iter().map(|&awaited| Wait { awaited, job: self.id })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Graph {
    waits: BTreeSet<Wait>,
    by_parent: HashMap<JobId, Vec<Link>>,
    by_child: HashMap<JobId, Vec<Link>>,
    /// They have their links, so that no edit can break those, but no flow goes along them.
    drafts: HashSet<JobId>,
}

impl FromIterator<Link> for Graph {
    fn from_iter<I: IntoIterator<Item = Link>>(links: I) -> Self {
        let mut graph = Self::default();
        for link in links {
            graph.by_parent.entry(link.parent).or_default().push(link);
            graph.by_child.entry(link.child).or_default().push(link);
        }
        graph
    }
}

impl Graph {
    pub fn with_drafts(self, drafts: impl IntoIterator<Item = JobId>) -> Self {
        Self { drafts: drafts.into_iter().collect(), ..self }
    }

    pub fn with_waits(self, waits: impl IntoIterator<Item = Wait>) -> Self {
        Self { waits: waits.into_iter().collect(), ..self }
    }

    pub fn waits(&self) -> &BTreeSet<Wait> {
        &self.waits
    }

    /// The jobs whose `wait_for` names this one.
    pub fn waiting_for(&self, awaited: JobId) -> impl Iterator<Item = JobId> {
        let range = Wait { awaited, job: JobId::MIN }..=Wait { awaited, job: JobId::MAX };
        self.waits.range(range).map(|wait| wait.job)
    }

    /// The links along which a flow goes on from the job.
    pub fn followed_from(&self, job: JobId) -> impl Iterator<Item = &Link> {
        self.below(job).iter().filter(|link| !self.drafts.contains(&link.child))
    }

    /// The job and all that a run of it can start.
    pub fn startable_from(&self, job: JobId) -> BTreeSet<JobId> {
        reach([job], |job| self.followed_from(job).map(|link| link.child))
    }

    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.by_child.values().flatten().copied()
    }

    pub fn below(&self, job: JobId) -> &[Link] {
        self.by_parent.get(&job).map_or(&[], Vec::as_slice)
    }

    pub fn above(&self, job: JobId) -> &[Link] {
        self.by_child.get(&job).map_or(&[], Vec::as_slice)
    }

    /// The links that the job's own definition has.
    pub fn owned_by(&self, job: JobId) -> impl Iterator<Item = Link> {
        self.below(job)
            .iter()
            .chain(self.above(job))
            .copied()
            .filter(move |link| link.owner() == job)
    }

    /// The jobs and all that can follow from them.
    pub fn descendants(&self, jobs: impl IntoIterator<Item = JobId>) -> BTreeSet<JobId> {
        reach(jobs, |job| self.below(job).iter().map(|link| link.child))
    }

    /// The job and all that follows from it when all goes well.
    pub fn usual_descendants(&self, job: JobId) -> BTreeSet<JobId> {
        let is_usual = |link: &&Link| link.when != Some(When::AnyFailed);
        reach([job], |job| self.followed_from(job).filter(is_usual).map(|link| link.child))
    }

    /// The job and all that can lead to it.
    pub fn ancestors(&self, job: JobId) -> BTreeSet<JobId> {
        reach([job], |job| self.above(job).iter().map(|link| link.parent))
    }

    /// What a flow from `root` goes by: the links from its jobs, and all that its joins wait for.
    pub fn links_of_flow(&self, root: JobId) -> Vec<Link> {
        let jobs = self.startable_from(root);
        let links = jobs.iter().filter(|&&job| job != root).flat_map(|&job| self.above(job));
        links.copied().filter(|link| link.when.is_some() || jobs.contains(&link.parent)).collect()
    }

    /// Whether the job waits for parents that no firing leads to together.
    pub fn has_unrelated_parents(&self, job: JobId) -> bool {
        let needs_all = |link: &&Link| link.when.is_some_and(|when| when != When::AnyFailed);
        let each = self.above(job).iter().filter(needs_all).map(|link| self.ancestors(link.parent));
        each.reduce(|common, more| &common & &more).is_some_and(|common| common.is_empty())
    }

    /// The shortest chain from the job back to itself.
    pub fn cycle_through(&self, job: JobId) -> Option<Vec<JobId>> {
        let (mut reached_from, mut queue) = (HashMap::new(), VecDeque::from([job]));
        while !reached_from.contains_key(&job) {
            let before = queue.pop_front()?;
            for next in
                self.below(before).iter().map(|link| link.child).chain(self.waiting_for(before))
            {
                reached_from.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    before
                });
            }
        }
        let back =
            std::iter::successors(Some(reached_from[&job]), |id| reached_from.get(id).copied());
        let mut chain: Vec<_> = [job].into_iter().chain(back.take_while(|&id| id != job)).collect();
        chain.push(job);
        chain.reverse();
        Some(chain)
    }

    /// For each job of the flow from `root`, the length of the longest chain that leads to it.
    pub fn depths(&self, root: JobId) -> BTreeMap<JobId, usize> {
        let jobs = self.descendants([root]);
        let inside =
            |job| self.above(job).iter().filter(|link| jobs.contains(&link.parent)).count();
        let mut unmet: HashMap<_, _> = jobs.iter().map(|&job| (job, inside(job))).collect();
        let (mut depths, mut ready) = (BTreeMap::from([(root, 0)]), vec![root]);
        while let Some(job) = ready.pop() {
            for link in self.below(job) {
                let depth = depths[&job] + 1;
                depths
                    .entry(link.child)
                    .and_modify(|known| *known = depth.max(*known))
                    .or_insert(depth);
                let left = unmet.entry(link.child).or_default();
                *left = left.saturating_sub(1);
                ready.extend((*left == 0).then_some(link.child));
            }
        }
        depths
    }
}

fn reach<I: Iterator<Item = JobId>>(
    from: impl IntoIterator<Item = JobId>,
    step: impl Fn(JobId) -> I,
) -> BTreeSet<JobId> {
    let (mut found, mut unvisited) = (BTreeSet::new(), Vec::from_iter(from));
    while let Some(job) = unvisited.pop() {
        if found.insert(job) {
            unvisited.extend(step(job));
        }
    }
    found
}
