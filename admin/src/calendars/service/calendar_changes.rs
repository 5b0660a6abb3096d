//! Which coming runs an edit of a calendar would change.

use std::sync::Arc;

use crate::access::Actor;
use crate::base::Millis;
use crate::base::time::DAY;
use crate::calendars;
use crate::calendars::calendar::{Calendar, CalendarSpec, Calendars};
use crate::error::{Error, Result};
use crate::jobs::JobEntry;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::schedules::agenda::{Agenda, Interval};
use crate::schedules::schedule::Timetable;
use crate::texts;

pub const DAYS_AHEAD: i64 = 400;
/// Of each job.
const CHANGES_NAMED: usize = 5;

#[derive(Debug, Clone)]
pub struct JobChanges {
    pub job: Arc<Job>,
    /// How many of its due times change.
    pub count: u64,
    /// The first of them.
    pub changes: Vec<Change>,
}

/// Due times of one day that change alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Change {
    /// The first of them.
    pub scheduled_for: Millis,
    pub count: u64,
    /// When that runs as things are, and with the edit. `None` if it is skipped.
    pub before: Option<Millis>,
    pub after: Option<Millis>,
}

/// The jobs whose runs would change if the calendar were saved as `spec`, the soonest first.
pub async fn preview(
    node: &Node,
    actor: &Actor,
    name: &str,
    spec: CalendarSpec,
) -> Result<Vec<JobChanges>> {
    actor.require_administrator()?;
    let old = calendars::get(node, name).await?;
    let edited = Calendar::new(CalendarSpec { name: old.spec.name.clone(), ..spec }, &old.zone)?;
    let mut conn = node.store.read().await?;
    let before = node.calendars.current(&mut conn).await?;
    let mut after = Calendars::clone(&before);
    after.put(edited);
    let users: Vec<_> = conn.jobs_with_calendar(name).await?.into_iter().map(|job| job.0).collect();
    let entries = conn.job_entries(&users).await?;
    let wanted: Vec<_> = entries.iter().map(|entry| (entry.id, entry.revision)).collect();
    let (jobs, now) = (node.jobs.get_all(&mut conn, &wanted).await?, node.now());
    drop(conn);
    let work = move || {
        let changed = |entry: &JobEntry| {
            let job = &jobs[&(entry.id, entry.revision)];
            let agendas = (entry.agenda(job, &before)?, entry.agenda(job, &after)?);
            let mut changes = compare(agendas, (entry.next_scheduled_for?, now + DAYS_AHEAD * DAY));
            let count = changes.iter().map(|change| change.count).sum();
            changes.truncate(CHANGES_NAMED);
            (count > 0).then(|| JobChanges { job: job.clone(), count, changes })
        };
        let mut found: Vec<_> = entries.iter().filter_map(changed).collect();
        found.sort_by_key(|one| (one.changes[0].scheduled_for, one.job.id));
        found
    };
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| Error::Unavailable(texts::internal_error(error.to_string())))
}

fn compare((old, new): (Agenda, Agenda), (first, end): Interval) -> Vec<Change> {
    // A fixed delay has no fixed times, so it is taken to repeat without waiting for its runs.
    let repeating = match old.timetable {
        Timetable::Delay(delay) => Timetable::Every(delay + old.offset),
        other => other.clone(),
    };
    let (old, new) = (old.with_timetable(&repeating), new.with_timetable(&repeating));
    let (mut changes, mut next) = (Vec::new(), Some(first));
    while let Some(time) = next.filter(|&time| time <= end) {
        let judge = |agenda: &Agenda| {
            let (closure, until) = agenda.closure(time);
            (closure.is_none().then(|| agenda.due_at(time)), until)
        };
        let ((before, old_until), (after, new_until)) = (judge(&old), judge(&new));
        let until = old_until.min(new_until).min(end);
        if before != after {
            changes.push(Change {
                scheduled_for: time,
                count: old.count(time, until),
                before,
                after,
            });
        }
        next = old.after(time, until);
    }
    changes
}
