//! Gives each cursor its own time, and notes which times each job's schedule has answered.
//!
//! Format 1 kept nothing of a record that it deleted. But every time of an enabled job got one, so
//! any of those that has none now is forgotten.

use std::collections::BTreeMap;

use super::add_forgotten;
use crate::base::{JobId, Millis};
use crate::calendars::calendar::Calendars;
use crate::db::sql::{Row, args};
use crate::db::{Result, Tx};
use crate::jobs::job::JobSpec;
use crate::runs::forgotten::SCHEDULE;
use crate::schedules::agenda::Agenda;
use crate::schedules::schedule::Timetable;

const BATCH: usize = 200;

struct Revision {
    number: i64,
    saved_at: Millis,
    spec: JobSpec,
}

/// Returns the last job that it did, if any was left.
pub async fn convert_batch(tx: &mut Tx, after: JobId) -> Result<Option<JobId>> {
    let sql = "SELECT c.job_id, c.next_due_at, c.planned_at, j.deleted_at \
               FROM job_cursors c JOIN jobs j ON j.id = c.job_id WHERE c.job_id > ? ORDER BY c.job_id LIMIT ?";
    let read =
        |row: &Row| Ok((row.int(0)?, row.optional_int(1)?, row.int(2)?, row.optional_int(3)?));
    let cursors = tx.all(sql, &args![after, BATCH], read).await?;
    let ids: Vec<_> = cursors.iter().map(|cursor| cursor.0).collect();
    let sql = "SELECT job_id, revision, saved_at, spec FROM job_revisions WHERE job_id IN ({ids}) ORDER BY revision";
    let read = |row: &Row| {
        Ok((
            row.int(0)?,
            Revision { number: row.int(1)?, saved_at: row.int(2)?, spec: row.json(3)? },
        ))
    };
    let mut revisions = BTreeMap::<_, Vec<_>>::new();
    for (job, revision) in tx.all_in(sql, &[], &ids, read).await? {
        revisions.entry(job).or_default().push(revision);
    }
    let (calendars, mut spans) = (tx.calendars().await?, Vec::new());
    for &(job, next_due_at, planned_at, deleted_at) in &cursors {
        let revisions = revisions.remove(&job).unwrap_or_default();
        let convert = |agenda: Agenda| {
            let due_at = next_due_at?;
            // A moved time had a second record on its own day, which the cursor may have named.
            let time = match agenda.moves() {
                true => agenda.first_after(due_at - 1),
                false => Some(due_at - agenda.offset),
            };
            Some(time.map(|time| agenda.timing(time)))
        };
        let next = revisions.last().and_then(|current| with_agenda(current, &calendars, convert));
        if let Some(next) = next.filter(|next| {
            next.is_none_or(|next| next.shift() != 0 || Some(next.due_at) != next_due_at)
        }) {
            let sql = "UPDATE job_cursors SET next_due_at = ?, next_shift = ? WHERE job_id = ?";
            let (due_at, shift) =
                (next.map(|next| next.due_at), next.map_or(0, |next| next.shift()));
            tx.execute(sql, &args![due_at, shift, job]).await?;
        }

        let series: Vec<_> = revisions.chunk_by(|a, b| is_timed_alike(&a.spec, &b.spec)).collect();
        for (position, alike) in series.iter().enumerate() {
            let (began, ended_at) =
                (&alike[0], series.get(position + 1).map(|later| later[0].saved_at));
            let next = next.flatten().map(|next| next.scheduled_for).filter(|_| ended_at.is_none());
            let answered = |agenda: Agenda| {
                let first = match (agenda.timetable, next) {
                    // An import may have given it another beat than that of its saving.
                    (Timetable::Every(_), Some(beat)) => agenda.after(beat, began.saved_at),
                    _ => agenda.first_after(began.saved_at),
                };
                let until = agenda.due_through(ended_at.or(deleted_at).unwrap_or(planned_at));
                let last = next.map_or(until, |next| next - 1);
                let first = first.filter(|&first| first <= last && began.spec.enabled)?;
                let last = match agenda.timetable {
                    Timetable::Delay(_) => last,
                    _ => agenda.nth(first, agenda.count(first, last), last),
                };
                Some((job, began.number, SCHEDULE, first, last))
            };
            spans.extend(with_agenda(began, &calendars, answered));
        }
    }
    add_forgotten(tx, &spans).await?;
    Ok(ids.last().copied())
}

fn with_agenda<T>(
    revision: &Revision,
    calendars: &Calendars,
    work: impl FnOnce(Agenda) -> Option<T>,
) -> Option<T> {
    let timetable = revision.spec.schedule.as_ref()?.timetable().ok()?;
    // Its calendar may have been deleted since.
    let plain = JobSpec { calendar: None, ..revision.spec.clone() };
    let agenda = Agenda::new(&timetable, &revision.spec, calendars);
    work(agenda.or_else(|_| Agenda::new(&timetable, &plain, calendars)).ok()?)
}

/// Any other edit made format 1 begin the schedule anew.
fn is_timed_alike(a: &JobSpec, b: &JobSpec) -> bool {
    let timing = |spec: &JobSpec| {
        (
            spec.enabled,
            spec.ends_at.clone(),
            spec.spread_seconds.map(|window| (window, spec.path())),
        )
    };
    a.is_scheduled_like(b) && timing(a) == timing(b)
}
