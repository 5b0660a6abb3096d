//! What a new revision or a deletion does to a job's schedule, its runs and the audit log.

use super::{book, rights};
use crate::ledger::Ledger;
use crate::model::audit::{Action, Deed};
use crate::model::graph::Link;
use crate::model::incident::Sign;
use crate::model::job::{Job, JobSpec};
use crate::model::schedule::Schedule;
use crate::model::time::SECOND;
use crate::model::{GroupId, JobId, Millis};
use crate::services::{Actor, Error, Result};
use crate::store::Tx;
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
pub async fn take_effect(ledger: &mut Ledger<'_>, actor: &Actor, job: Job) -> Result<()> {
    let (id, now) = (job.id, ledger.now);
    let old = book(ledger, id)?.job.clone();
    let pauses = old.spec.enabled && !job.spec.enabled;
    if pauses || job.spec.max_concurrent != old.spec.max_concurrent {
        ledger.load_live(&[id]).await?;
    }
    if (job.spec.path(), &job.spec.owner) != (old.spec.path(), &old.spec.owner) {
        ledger.signal(id, Sign::Renamed);
    }
    let calendars = ledger.calendars.clone();
    let book = book(ledger, id)?;
    book.revise(job, &calendars, now);
    if pauses {
        let reason = texts::paused_by(actor.name());
        book.runs().for_each(|run| run.wind_down(&reason, run.cause.is_scheduled(), now));
    }
    Ok(())
}

/// Deletes a held job that no other names.
pub async fn retire(ledger: &mut Ledger<'_>, actor: &Actor, id: JobId) -> Result<()> {
    let now = ledger.now;
    ledger.tx.mark_job_deleted(id, now).await?;
    let deed = Deed::on_job(Action::JobDelete, &book(ledger, id)?.job);
    actor.record(&mut ledger.tx, now, deed).await?;
    ledger.signal(id, Sign::Deleted);
    ledger.load_live(&[id]).await?;
    let book = book(ledger, id)?;
    book.cursor.awaited_run_id = None;
    book.cursor.set_next(None);
    let reason = texts::deleted_by(actor.name());
    for run in book.runs() {
        run.wind_down(&reason, true, now);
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
        Link::all_of(old).eq(Link::all_of(job))
            && job.spec.runs_like(&JobSpec { children, after, ..old.spec.clone() })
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
        let deed = Deed { revision: Some(job.revision), ..Deed::on_job(action, job) };
        actor.record(tx, job.saved_at, deed.noting(remark)).await?;
    }
    Ok(())
}
