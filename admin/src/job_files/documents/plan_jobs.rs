//! The jobs of a [`ApplyPlan`]. They may name each other in any order.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use serde_json::json;

use super::plan::{ApplyPlan, first_mention};
use super::{Options, jobs_of, renames};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::base::{Invalid, JobId};
use crate::calendars::calendar::Calendars;
use crate::db::Conn;
use crate::error::{Error, Result};
use crate::executors::directory::Directory;
use crate::job_files::document::{Change, Document};
use crate::jobs::changes::successor;
use crate::jobs::graph::{Graph, Link};
use crate::jobs::job::{Job, JobSpec, Task};
use crate::jobs::resolver::{AWAITED, CHILDREN, DependencyResolver, KnownJobs, PARENTS};
use crate::jobs::{dependencies, rights, warnings};
use crate::node::Node;
use crate::secrets::secret::Values;
use crate::texts::{self, Text};

const JOBS: &str = "jobs";
const MAX_WARNINGS: usize = 100;
/// Far above what fits in a document, so that no stored job is overlooked.
const ALL: usize = i32::MAX as usize;

/// A job of the document, with its place there.
struct Draft {
    index: usize,
    old: Option<Arc<Job>>,
    job: Job,
}

impl ApplyPlan {
    pub async fn add_jobs(
        &mut self,
        node: &Node,
        conn: &mut Conn,
        actor: &Actor,
        (directory, calendars): (&Directory, &Calendars),
        document: &Document,
        options: Options,
    ) -> Result<()> {
        let Some(specs) = &document.jobs else { return Ok(()) };
        let cleaned: Vec<_> =
            specs.iter().map(|spec| clean(node, actor, directory, calendars, spec)).collect();
        let stored = if options.prune {
            let apps = specs.iter().map(|spec| &spec.group);
            let apps = apps.chain(document.groups.iter().map(|group| &group.app));
            let groups: BTreeSet<_> =
                apps.filter_map(|app| Some(actor.group(directory, app).ok()?.id)).collect();
            jobs_of(node, conn, Some(groups.into_iter().collect()), ALL).await?
        } else {
            let names = cleaned.iter().flatten().map(|(group, spec)| (*group, spec.name.as_str()));
            let ids = conn.jobs_named(&Vec::from_iter(names)).await?;
            node.jobs.current(conn, &ids).await?.into_values().collect()
        };
        let mut known_jobs = KnownJobs::default();
        stored.iter().for_each(|job| known_jobs.add(job));
        let mut formers = Vec::new();
        for spec in specs {
            formers.push(renames::former_job(node, conn, actor, directory, spec).await?);
        }
        let ids = Vec::from_iter(stored.iter().chain(formers.iter().flatten()).map(|job| job.id));
        let applied = conn.applied_jobs(&ids).await?;
        let named =
            cleaned.iter().flatten().filter_map(|(group, spec)| known_jobs.id(*group, &spec.name));
        let mut listed = HashSet::from_iter(named);
        let mut unlisted: BTreeMap<_, _> = stored.into_iter().map(|job| (job.id, job)).collect();

        let (mut drafts, mut seen, mut doubts) = (Vec::new(), HashSet::new(), Vec::new());
        for (index, spec) in cleaned.into_iter().enumerate() {
            let further = further_faults(&specs[index], spec.as_ref().err(), |spec| {
                clean(node, actor, directory, calendars, spec).err()
            });
            let draft = spec.and_then(|(group, mut spec)| {
                first_mention(&mut seen, "name", &spec.path())?;
                crate::pools::pool::resolve(&mut spec.pools, &self.pools, group)?;
                let (named, former) = (known_jobs.id(group, &spec.name), formers[index].take());
                doubts.extend(renames::doubt(&specs[index], named, former.as_deref(), &listed));
                let old = match (named, former) {
                    (Some(id), _) => unlisted.remove(&id),
                    (None, former) => {
                        former.map(|former| renames::claim(&mut listed, former)).transpose()?
                    }
                };
                self.last_job_id += i64::from(old.is_none());
                let id = old.as_ref().map_or(self.last_job_id, |old| old.id);
                let (last, is_paused) =
                    (applied.get(&id).copied(), old.as_ref().is_some_and(|old| !old.spec.enabled));
                if last != Some(spec.enabled) && !options.one_off && actor.may(Need::Edit, group) {
                    self.applied.push((id, spec.enabled));
                }
                if is_paused {
                    self.weigh_pause(&mut spec, last, options);
                }
                Ok(Draft {
                    index,
                    job: successor(actor, old.as_deref(), (id, group), spec, node.now())?,
                    old,
                })
            });
            drafts.extend(self.note(JOBS, index, draft)?);
            for fault in further {
                self.note::<()>(JOBS, index, Err(fault))?;
            }
        }
        // Else those that name a wrong job would be blamed too.
        self.stop_at_problems()?;
        drafts.iter().for_each(|draft| known_jobs.add(&draft.job));
        unlisted.retain(|id, _| options.prune && !listed.contains(id));
        for (_, job) in unlisted.extract_if(.., |id, _| !applied.contains_key(id)) {
            self.note_difference(texts::not_pruned(job.spec.path()));
        }
        let new = Vec::from_iter(
            drafts.iter().filter(|draft| draft.old.is_none()).map(|draft| &draft.job),
        );
        doubts.extend(renames::look_alikes(node, conn, actor, directory, &new, &listed).await?);

        let before = node.graph.current(conn).await?;
        let mut resolver = DependencyResolver { conn, directory, actor, known_jobs: &known_jobs };
        let places: HashMap<_, _> =
            drafts.iter().map(|draft| (draft.job.id, draft.index)).collect();
        let mut changed = Vec::new();
        for mut draft in drafts {
            let outcome = self.compare(&mut resolver, &mut draft).await;
            if self.note(JOBS, draft.index, outcome)? == Some(true) {
                changed.push(draft);
            }
        }
        self.stop_at_problems()?;

        let replaced: HashSet<_> =
            changed.iter().map(|draft| draft.job.id).chain(unlisted.keys().copied()).collect();
        let kept = before.links().filter(|link| !replaced.contains(&link.owner()));
        let after: Graph =
            kept.chain(changed.iter().flat_map(|draft| Link::all_of(&draft.job))).collect();
        let kept = before.waits().iter().copied().filter(|wait| !replaced.contains(&wait.job));
        let after =
            after.with_waits(kept.chain(changed.iter().flat_map(|draft| draft.job.waits())));
        for draft in &changed {
            let outcome = resolver.check(&before, &after, &draft.job).await;
            self.note(JOBS, draft.index, outcome)?;
        }
        for job in unlisted.values() {
            self.prune(&mut resolver, &after, &places, job).await?;
        }
        self.stop_at_problems()?;

        let jobs = Vec::from_iter(changed.iter().map(|draft| &draft.job));
        let secrets = resolver.conn.secret_values(&jobs).await?;
        self.changes.warnings =
            gather_warnings(node, (directory, calendars, &after), &secrets, &jobs);
        self.changes.warnings.extend(doubts.iter().take(MAX_WARNINGS).map(Text::english));
        self.jobs = changed.into_iter().map(|draft| (draft.old, draft.job)).collect();
        Ok(())
    }

    /// For a job that is paused. `last` is the `enabled` that its file had when it was last applied.
    fn weigh_pause(&mut self, spec: &mut JobSpec, last: Option<bool>, options: Options) {
        let is_a_persons = last == Some(true);
        if !spec.enabled && is_a_persons {
            self.note_difference(texts::pause_is_taken_over(spec.path()));
        } else if spec.enabled && (is_a_persons || options.keep_paused) {
            spec.enabled = false;
            self.note_difference(texts::stays_paused(spec.path()));
        } else if spec.enabled {
            self.note_difference(texts::pause_is_ended(spec.path()));
        }
    }

    fn note_difference(&mut self, note: Text) {
        self.changes.notes.push(note.english());
    }

    /// Returns whether the job changes. One that does not takes no right but to see it.
    async fn compare(
        &mut self,
        resolver: &mut DependencyResolver<'_>,
        Draft { old, job, .. }: &mut Draft,
    ) -> Result<bool> {
        let before = match old {
            Some(old) => Some(resolver.present_spec(old).await?),
            None => None,
        };
        let mut after = job.spec.clone();
        if before.as_ref() != Some(&after) {
            resolver.resolve(job).await?;
            after = resolver.present_spec(job).await?;
        }
        if before.as_ref() == Some(&after) {
            self.changes.unchanged += 1;
            return Ok(false);
        }
        let group = resolver.actor.group(resolver.directory, &job.spec.group)?;
        rights::check_save(
            resolver.conn,
            resolver.directory,
            resolver.actor,
            old.as_deref(),
            group,
            &job.spec,
        )
        .await?;
        self.changes.jobs.push(Change { name: job.spec.path(), before, after: Some(after) });
        Ok(true)
    }

    async fn prune(
        &mut self,
        resolver: &mut DependencyResolver<'_>,
        graph: &Graph,
        places: &HashMap<JobId, usize>,
        job: &Job,
    ) -> Result<()> {
        resolver.actor.require_on(Need::Edit, job)?;
        let name = job.spec.path();
        let links = graph.above(job.id).iter().chain(graph.below(job.id));
        let links =
            links.map(|link| (link.owner(), if link.when.is_some() { PARENTS } else { CHILDREN }));
        for (owner, field) in
            Vec::from_iter(links.chain(graph.waiting_for(job.id).map(|owner| (owner, AWAITED))))
        {
            let problem = match places.get(&owner) {
                Some(index) => {
                    Invalid::new(format!("{JOBS}[{index}].{field}"), texts::would_be_pruned(&name))
                }
                None => {
                    let owner = dependencies::listed(
                        resolver.actor,
                        resolver.conn,
                        resolver.directory,
                        &[owner],
                    )
                    .await?;
                    Invalid::new("prune", texts::pruned_job_is_named(&name, &owner, field))
                }
            };
            self.complain(problem)?;
        }
        self.changes.jobs.push(Change {
            name,
            before: Some(resolver.present_spec(job).await?),
            after: None,
        });
        self.deleted.push(job.id);
        Ok(())
    }
}

/// The spec with its group and calendar spelled as they are stored, and the group's id.
fn clean(
    node: &Node,
    actor: &Actor,
    directory: &Directory,
    calendars: &Calendars,
    spec: &JobSpec,
) -> Result<(i64, JobSpec)> {
    let mut spec =
        JobSpec { renamed_from: None, ..spec.clone() }.cleaned(&node.settings.default_zone)?;
    let group = actor.group(directory, &spec.group)?;
    spec.group.clone_from(&group.app);
    if let Some(used) = &mut spec.calendar {
        used.name.clone_from(&calendars.require(&used.name)?.spec.name);
    }
    Ok((group.id, spec))
}

/// A check stops at the `first` fault, so it is made again with each wrong field put right.
fn further_faults(
    spec: &JobSpec,
    first: Option<&Error>,
    check: impl Fn(&JobSpec) -> Option<Error>,
) -> Vec<Error> {
    let Some(first) = first else { return Vec::new() };
    let sound = json!(JobSpec::new(&spec.group, "name", Task::Handler { name: "name".into() }));
    let (mut trial, mut faults) = (json!(spec), Vec::<Error>::new());
    while let Some(path) = faults.last().unwrap_or(first).field() {
        let field = path.split(['.', '[']).next().unwrap_or(path);
        let Some(fields) = trial.as_object_mut() else { break };
        // Params that read the item would be blamed for the want of a list.
        if fields.get(field) == sound.get(field) || field == "for_each" {
            break;
        }
        fields.remove(field);
        fields.extend(sound.get(field).map(|value| (field.to_owned(), value.clone())));
        match serde_json::from_value(trial.clone()).ok().and_then(|spec| check(&spec)) {
            Some(fault) => faults.push(fault),
            None => break,
        }
    }
    faults
}

/// Each warning once, with the first job that it is about.
fn gather_warnings(
    node: &Node,
    world: (&Directory, &Calendars, &Graph),
    secrets: &Values,
    jobs: &[&Job],
) -> Vec<String> {
    let mut found = BTreeMap::<String, (&Job, usize)>::new();
    for job in jobs {
        for warning in warnings(
            node,
            world,
            secrets,
            job,
            job.first_due_after(node.now(), world.1).map(|first| first.due_at),
        ) {
            found.entry(warning.english()).and_modify(|about| about.1 += 1).or_insert((job, 0));
        }
    }
    let line = |(warning, (job, others)): (String, (&Job, usize))| match others {
        0 => texts::about(job.spec.path(), &warning),
        _ => texts::about_several(job.spec.path(), others, &warning),
    };
    found.into_iter().take(MAX_WARNINGS).map(line).map(|line| line.english()).collect()
}
