//! Finding the parents and children that a job names, and keeping the graph of them sound.

use std::collections::{HashMap, HashSet};

use super::dependencies::{self, Paths, in_order, present_spec, relatives};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::base::input::{name_key, quote};
use crate::base::{GroupId, Invalid, JobId};
use crate::db::Conn;
use crate::error::Result;
use crate::executors::directory::Directory;
use crate::jobs::graph::{Graph, Link};
use crate::jobs::job::{Job, JobSpec, limits};
use crate::texts;

pub const CHILDREN: &str = "children";
pub const PARENTS: &str = "after.parents";
pub const AWAITED: &str = "wait_for.jobs";

/// Jobs that need not be looked up, and may not be stored yet.
#[derive(Default)]
pub struct KnownJobs {
    ids: HashMap<(GroupId, String), JobId>,
    paths: Paths,
}

impl KnownJobs {
    pub fn add(&mut self, job: &Job) {
        self.ids.insert((job.group_id, name_key(&job.spec.name)), job.id);
        self.paths.insert(job.id, job.spec.path());
    }

    pub fn id(&self, group: GroupId, name: &str) -> Option<JobId> {
        self.ids.get(&(group, name_key(name))).copied()
    }
}

pub struct DependencyResolver<'a> {
    pub conn: &'a mut Conn,
    pub directory: &'a Directory,
    pub actor: &'a Actor,
    pub known_jobs: &'a KnownJobs,
}

impl DependencyResolver<'_> {
    /// Resolves and checks the links of the one job that changes.
    pub async fn link(&mut self, stored: &Graph, job: &mut Job) -> Result<()> {
        self.resolve(job).await?;
        if added_links(stored, job).is_empty() && !adds_waits(stored, job) {
            return Ok(());
        }
        let others = stored.links().filter(|link| link.owner() != job.id);
        let waits =
            stored.waits().iter().copied().filter(|wait| wait.job != job.id).chain(job.waits());
        self.check(
            stored,
            &Graph::from_iter(others.chain(Link::all_of(job))).with_waits(waits),
            job,
        )
        .await
    }

    /// Finds the jobs that the spec names, and respells them as they are stored.
    pub async fn resolve(&mut self, job: &mut Job) -> Result<()> {
        let spec = &job.spec;
        job.child_ids =
            self.find(spec, CHILDREN, (&spec.children, &job.child_ids), Need::Operate).await?;
        job.parent_ids =
            self.find(spec, PARENTS, (spec.parents(), &job.parent_ids), Need::View).await?;
        job.awaited_ids =
            self.find(spec, AWAITED, (spec.awaited(), &job.awaited_ids), Need::View).await?;
        let (mut paths, others) = self.known_paths(&relatives(job));
        paths.extend(dependencies::paths(self.conn, self.directory, &others).await?);
        job.spec = present_spec(job, &paths);
        Ok(())
    }

    /// Its spec, in which its relatives have their present names, as the actor may see them.
    pub async fn present_spec(&mut self, job: &Job) -> Result<JobSpec> {
        let (mut paths, others) = self.known_paths(&relatives(job));
        paths
            .extend(dependencies::paths_for(self.actor, self.conn, self.directory, &others).await?);
        Ok(present_spec(job, &paths))
    }

    /// Checks the links that the job adds to `stored`. `graph` is the graph as it would be.
    pub async fn check(&mut self, stored: &Graph, graph: &Graph, job: &Job) -> Result<()> {
        let added = added_links(stored, job);
        let field = match added.first() {
            _ if adds_waits(stored, job) => AWAITED,
            Some(first) if first.when.is_some() => PARENTS,
            Some(_) => CHILDREN,
            None => return Ok(()),
        };
        let is_double = |link: &&Link| {
            graph.above(link.child).iter().filter(|other| other.parent == link.parent).count() > 1
        };
        let roots =
            graph.ancestors(job.id).into_iter().filter(|&other| graph.above(other).is_empty());
        let too_large = roots
            .map(|root| (root, graph.descendants([root]).len()))
            .find(|flow| flow.1 > limits::FLOW_JOBS);
        let (field, cause) = if let Some(cycle) = graph.cycle_through(job.id) {
            (field, texts::cycle(self.chain(job, &cycle).await?))
        } else if let Some(link) = added.iter().find(is_double) {
            let pair = self.chain(job, &[link.parent, link.child]).await?;
            (field, texts::linked_twice(pair))
        } else if let Some((root, size)) = too_large {
            let (root, limit) = (self.chain(job, &[root]).await?, limits::FLOW_JOBS);
            (field, texts::flow_too_large(&root, size, limit))
        } else if added.iter().any(|link| link.when.is_some())
            && graph.has_unrelated_parents(job.id)
        {
            (PARENTS, texts::parents_never_meet())
        } else {
            return Ok(());
        };
        Err(Invalid::new(field, cause).into())
    }

    /// Their names for a message, as the actor may see them.
    pub async fn chain(&mut self, job: &Job, ids: &[JobId]) -> Result<String> {
        let (mut paths, others) = self.known_paths(ids);
        paths
            .extend(dependencies::paths_for(self.actor, self.conn, self.directory, &others).await?);
        paths.insert(job.id, job.spec.path());
        Ok(in_order(&paths, ids).join(" → "))
    }

    /// The paths that the roster has, and the jobs that it lacks.
    fn known_paths(&self, ids: &[JobId]) -> (Paths, Vec<JobId>) {
        let known = ids.iter().filter_map(|id| Some((*id, self.known_jobs.paths.get(id)?.clone())));
        let others = ids.iter().filter(|id| !self.known_jobs.paths.contains_key(id));
        (known.collect(), others.copied().collect())
    }

    async fn named(&mut self, group: GroupId, name: &str) -> Result<Option<JobId>> {
        match self.known_jobs.id(group, name) {
            Some(id) => Ok(Some(id)),
            None => Ok(self.conn.job_named(group, name).await?),
        }
    }

    async fn find(
        &mut self,
        spec: &JobSpec,
        field: &str,
        (paths, linked): (&[String], &[JobId]),
        need: Need,
    ) -> Result<Vec<JobId>> {
        let (actor, directory, mut ids) = (self.actor, self.directory, Vec::new());
        for path in paths {
            let refuse = |cause| Invalid::new(field, cause);
            if name_key(path) == name_key(&spec.path()) {
                let cause =
                    if field == AWAITED { texts::waits_for_itself() } else { texts::own_child() };
                return Err(refuse(cause).into());
            }
            // A link that the job has may stay, though the actor knows the other job only by its id.
            if let Some(&id) = linked.iter().find(|&&id| *path == dependencies::hidden_path(id)) {
                ids.extend(Some(id).filter(|id| !ids.contains(id)));
                continue;
            }
            if !path.contains('/') {
                return Err(refuse(texts::hidden_job_not_linked(path)).into());
            }
            let (app, name) = path.split_once('/').unwrap_or_default();
            // A name in the job's own group may hold a slash.
            let is_plain_name =
                match (actor.group(directory, app).ok(), directory.named(&spec.group)) {
                    (None, Some(own)) => self.named(own.id, path).await?.is_some(),
                    _ => false,
                };
            let (app, name) =
                if is_plain_name { (spec.group.as_str(), path.as_str()) } else { (app, name) };
            let group = (actor.group(directory, app))
                .map_err(|_| refuse(texts::no_group_in_path(quote(path), quote(app))))?;
            actor.require(need, group.id, &group.app)?;
            let id = self.named(group.id, name).await?;
            let id = id.ok_or_else(|| refuse(texts::no_such_job(quote(path))))?;
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        Ok(ids)
    }
}

fn adds_waits(stored: &Graph, job: &Job) -> bool {
    job.waits().any(|wait| !stored.waits().contains(&wait))
}

fn added_links(stored: &Graph, job: &Job) -> Vec<Link> {
    let stored: HashSet<_> = stored.owned_by(job.id).collect();
    Link::all_of(job).filter(|link| !stored.contains(link)).collect()
}
