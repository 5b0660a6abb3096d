//! Parents and children, kept free of cycles as they are added.

use std::collections::{HashMap, HashSet};

use crate::base::JobId;

#[derive(Default)]
pub struct ChildLinks(HashMap<JobId, Vec<JobId>>);

impl ChildLinks {
    /// From pairs of parent and child.
    pub fn new(links: Vec<(JobId, JobId)>) -> Self {
        let mut child_links = Self::default();
        links
            .into_iter()
            .for_each(|(parent, child)| child_links.0.entry(parent).or_default().push(child));
        child_links
    }

    pub fn forget_children(&mut self, parent: JobId) {
        self.0.remove(&parent);
    }

    /// False, and nothing is added, if it would close a cycle.
    pub fn add_link(&mut self, parent: JobId, child: JobId) -> bool {
        let is_safe = !self.leads(child, parent);
        if is_safe {
            self.0.entry(parent).or_default().push(child);
        }
        is_safe
    }

    pub fn leads(&self, from: JobId, to: JobId) -> bool {
        let (mut unvisited, mut seen) = (vec![from], HashSet::from([from]));
        while let Some(job) = unvisited.pop() {
            unvisited.extend(
                self.0.get(&job).into_iter().flatten().filter(|&&child| seen.insert(child)),
            );
        }
        seen.contains(&to)
    }

    /// Pairs of parent and child.
    pub fn links(&self) -> impl Iterator<Item = (JobId, JobId)> {
        self.0
            .iter()
            .flat_map(|(&parent, children)| children.iter().map(move |&child| (parent, child)))
    }
}
