//! What a new revision or a deletion does to a job's schedule, its runs and the audit log.

use std::collections::BTreeSet;

use super::{locked_job, rights};
use crate::access::Actor;
use crate::alarms::incident::IncidentEvent;
use crate::alarms::signals;
use crate::audit::event::{Action, AuditEvent};
use crate::base::time::SECOND;
use crate::base::{GroupId, JobId, Millis};
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::jobs::graph::Link;
use crate::jobs::job::{Job, JobSpec, WaitFor};
use crate::runs::transaction::RunTransaction;
use crate::schedules::schedule::Schedule;
use crate::texts::{self, Text};

/// The revision after `old`. It has the relatives of that until they are resolved.
pub fn successor(
    actor: &Actor,
    old: Option<&Job>,
    (id, group_id): (JobId, GroupId),
    mut spec: JobSpec,
    now: Millis,
) -> Result<Job> {
    if i32::try_from(id).is_err() {
        return Err(Error::Unavailable(texts::job_ids_used_up()));
    }
    spec.draft = !spec.enabled && old.map_or(spec.draft, |old| old.spec.draft);
    Ok(Job {
        id,
        revision: old.map_or(1, |old| old.revision + 1),
        group_id,
        child_ids: old.map(|old| old.child_ids.clone()).unwrap_or_default(),
        parent_ids: old.map(|old| old.parent_ids.clone()).unwrap_or_default(),
        awaited_ids: old.map(|old| old.awaited_ids.clone()).unwrap_or_default(),
        task_changed_at: match old {
            Some(old) if old.spec.task == spec.task => old.task_changed_at,
            // Some stock executors compare it to the second.
            Some(old) => now.max(old.task_changed_at + SECOND),
            None => now,
        },
        author: actor.name().to_owned(),
        saved_at: now,
        timetable: spec.schedule.as_ref().map(Schedule::timetable),
        spec,
    })
}

/// Makes a stored revision the current one of a held job.
pub async fn take_effect(
    transaction: &mut RunTransaction<'_>,
    actor: &Actor,
    job: Job,
) -> Result<()> {
    let (id, now) = (job.id, transaction.now);
    let old = locked_job(transaction, id)?.job.clone();
    let pauses = old.spec.enabled && !job.spec.enabled;
    if pauses || job.spec.run_limit() != old.spec.run_limit() {
        transaction.load_live(&[id]).await?;
    }
    if (job.spec.path(), &job.spec.owner) != (old.spec.path(), &old.spec.owner) {
        signals::store(transaction, id, IncidentEvent::Renamed).await?;
    }
    crate::pools::claims::follow_edit(&mut transaction.tx, &old, &job).await?;
    let calendars = transaction.calendars.clone();
    let locked_job = locked_job(transaction, id)?;
    locked_job.revise(job, &calendars, now);
    if pauses {
        let reason = texts::paused_by(actor.name());
        locked_job.runs().for_each(|run| run.wind_down(&reason, run.cause.is_scheduled(), now));
    }
    Ok(())
}

/// Deletes a held job that no other names.
pub async fn retire(transaction: &mut RunTransaction<'_>, actor: &Actor, id: JobId) -> Result<()> {
    let now = transaction.now;
    transaction.tx.mark_job_deleted(id, now).await?;
    let audit_event = AuditEvent::on_job(Action::JobDelete, &locked_job(transaction, id)?.job);
    actor.record(&mut transaction.tx, now, audit_event).await?;
    signals::store(transaction, id, IncidentEvent::Deleted).await?;
    transaction.load_live(&[id]).await?;
    let locked_job = locked_job(transaction, id)?;
    locked_job.cursor.awaited_run_id = None;
    locked_job.cursor.set_next(None);
    let reason = texts::deleted_by(actor.name());
    for run in locked_job.runs() {
        run.wind_down(&reason, true, now);
        run.begin_no_more_items();
        if run.is_only_queued_natively() {
            run.kill(&reason, now);
        }
    }
    Ok(())
}

pub async fn record_revision(
    tx: &mut Tx,
    actor: &Actor,
    old: Option<&Job>,
    job: &Job,
    remark: &Text,
) -> Result<()> {
    let only_toggles = |old: &Job| {
        let (children, after) = (job.spec.children.clone(), job.spec.after.clone());
        let renamed = |wait_for| WaitFor { jobs: job.spec.awaited().to_vec(), ..wait_for };
        let wait_for = old.spec.wait_for.clone().map(renamed);
        Link::all_of(old).eq(Link::all_of(job))
            && old.awaited_ids == job.awaited_ids
            && job.spec.runs_like(&JobSpec { children, after, wait_for, ..old.spec.clone() })
    };
    let change = match old {
        None => Action::JobCreate,
        Some(old) if only_toggles(old) && job.spec.enabled => Action::JobResume,
        Some(old) if only_toggles(old) => Action::JobPause,
        Some(_) => Action::JobUpdate,
    };
    // A script is always found under its own action, also that of a new job.
    let script = rights::places_script(old, job.group_id, &job.spec).then_some(Action::ScriptEdit);
    let change = Some(change).filter(|_| old.is_none() || script.is_none());
    for action in change.into_iter().chain(script) {
        let audit_event =
            AuditEvent { revision: Some(job.revision), ..AuditEvent::on_job(action, job) };
        actor.record(tx, job.saved_at, audit_event.noting(remark)).await?;
    }
    if rights::places_secrets(old, job.group_id, &job.spec) {
        let names = Vec::from_iter(BTreeSet::from_iter(job.spec.secret_names())).join(", ");
        let audit_event = AuditEvent {
            revision: Some(job.revision),
            ..AuditEvent::on_job(Action::SecretUse, job)
        };
        actor.record(tx, job.saved_at, audit_event.noting(texts::uses_secrets(names))).await?;
    }
    Ok(())
}
