//! A job as it is shown: its definition, where it stands, and what is amiss.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::dependencies;
use crate::access::Actor;
use crate::base::input::quote;
use crate::base::{Millis, RunId};
use crate::calendars::calendar::Calendars;
use crate::db::Conn;
use crate::error::Result;
use crate::executors::directory::Directory;
use crate::holds::hold::Hold;
use crate::jobs::JobEntry;
use crate::jobs::graph::Graph;
use crate::jobs::job::{Blocking, Job, JobSpec, Misfire, Task};
use crate::jobs::placeholders;
use crate::node::Node;
use crate::secrets::secret::Values;
use crate::texts::{self, Text};

#[derive(Debug, Clone)]
pub struct JobView {
    /// The current revision.
    pub job: Arc<Job>,
    /// As `job.spec`, but its children and parents have their present names. Those that the actor may
    /// not see go by their ids. Save this one.
    pub spec: JobSpec,
    /// When it is to run next, so past what its calendar skips.
    pub next_due_at: Option<Millis>,
    pub last_run_id: Option<RunId>,
    /// Set if it comes from a file: what that said when it was last applied.
    pub enabled_in_file: Option<bool>,
    /// What keeps it from starting.
    pub hold: Option<Hold>,
    /// It waits for some job, or is the child of one.
    pub has_parents: bool,
    /// What would keep it from running as things stand. Not errors, as a deploy may be under way.
    pub warnings: Vec<Text>,
}

pub(super) async fn views(
    node: &Node,
    actor: &Actor,
    conn: &mut Conn,
    entries: Vec<JobEntry>,
) -> Result<Vec<JobView>> {
    let directory = node.directory.current(conn).await?;
    let (calendars, graph) = (node.calendars.current(conn).await?, node.graph.current(conn).await?);
    let wanted: Vec<_> = entries.iter().map(|entry| (entry.id, entry.revision)).collect();
    let jobs = node.jobs.get_all(conn, &wanted).await?;
    let relatives: Vec<_> = jobs.values().flat_map(|job| dependencies::relatives(job)).collect();
    let paths = dependencies::paths_for(actor, conn, &directory, &relatives).await?;
    let secrets = conn.secret_values(&Vec::from_iter(jobs.values().map(Arc::as_ref))).await?;
    let (holds, now) = (node.holds.current(conn).await?, node.common_now());
    let applied = conn.applied_jobs(&Vec::from_iter(entries.iter().map(|entry| entry.id))).await?;
    let view = |entry: JobEntry| {
        let job = jobs[&(entry.id, entry.revision)].clone();
        let next_due_at = entry.next_run_at(&job, &calendars);
        JobView {
            spec: dependencies::present_spec(&job, &paths),
            warnings: warnings(node, (&directory, &calendars, &graph), &secrets, &job, next_due_at),
            next_due_at,
            last_run_id: entry.last_run_id,
            enabled_in_file: applied.get(&entry.id).copied(),
            hold: holds.of(entry.id, entry.group_id, now).cloned(),
            has_parents: !graph.above(entry.id).is_empty(),
            job,
        }
    };
    Ok(entries.into_iter().map(view).collect())
}

pub fn warnings(
    node: &Node,
    (directory, calendars, graph): (&Directory, &Calendars, &Graph),
    secrets: &Values,
    job: &Job,
    next_due_at: Option<Millis>,
) -> Vec<Text> {
    let (spec, now) = (&job.spec, node.now());
    let is_due_again = job.first_due_after(now, calendars).is_some();
    let never_runs = spec.enabled && spec.schedule.is_some() && next_due_at.is_none();
    let unheard = !spec.alarm.emails.is_empty() && node.settings.mailer.is_none();
    let loses_catch_up = spec.schedule.is_some()
        && spec.misfire == Misfire::FireAll
        && spec.blocking != Blocking::Serial;
    let has_timing = spec.calendar.is_some()
        || spec.spread_seconds.is_some()
        || spec.starts_at.is_some()
        || spec.ends_at.is_some();
    let found = [
        job.fault().map(texts::job_unreadable),
        spec.draft.then(texts::draft_never_starts),
        loses_catch_up.then(|| {
            texts::catch_up_is_dropped(match spec.blocking {
                Blocking::CoverEarly => texts::cover_early(),
                _ => texts::discard_later(),
            })
        }),
        directory.get(job.group_id).and_then(|group| group.obstacle_to(spec)),
 matches!(&spec.task, Task::Script { source, .. } if placeholders::secret_names(source).next().is_some()).then(texts::secret_in_script),
        (never_runs && !is_due_again).then(texts::schedule_has_ended),
        (never_runs && is_due_again && spec.calendar.is_some() && !job.has_fixed_delay())
            .then(texts::calendar_skips_all),
        (has_timing && spec.schedule.is_none()).then(texts::timing_without_schedule),
        spec.calendar.as_ref().and_then(|used| calendars.get(&used.name)?.warning(now)),
        graph.has_unrelated_parents(job.id).then(texts::parents_never_meet),
        unheard.then(texts::alarms_cannot_be_sent),
    ];
    let lacking = BTreeSet::from_iter(spec.secret_names()).into_iter().filter_map(|name| {
        match secrets.get(job.group_id, name) {
            Some(value) => Some(texts::secret_unreadable(quote(name), value.as_ref().err()?)),
            None => Some(texts::no_such_secret(&spec.group, quote(name))),
        }
    });
    found.into_iter().flatten().chain(lacking).chain(node.set_aside.warnings(job.id)).collect()
}
