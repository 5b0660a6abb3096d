//! Calendars. Everyone may read them; as they are shared, only administrators change them.

pub mod calendar_changes;

use std::sync::Arc;

use super::calendar::ical::{self, Reading, Tally};
use super::calendar::{Calendar, CalendarSpec, Calendars, MAX_CALENDARS};
use crate::access::Actor;
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{name_key, quote};
use crate::base::{Invalid, JobId};
use crate::error::{Error, Result};
use crate::jobs::{dependencies, lock_definitions};
use crate::node::Node;
use crate::runs::transaction::RunTransaction;
use crate::texts::{self, Text};

const AUDITED_LINES: usize = 20;

/// By name.
pub async fn list(node: &Node) -> Result<Vec<Arc<Calendar>>> {
    Ok(all(node).await?.all().cloned().collect())
}

pub async fn all(node: &Node) -> Result<Arc<Calendars>> {
    Ok(node.calendars.current(&mut node.store.read().await?).await?)
}

pub async fn get(node: &Node, name: &str) -> Result<Arc<Calendar>> {
    existing(&*all(node).await?, name)
}

/// Of the calendars that are running out of dates, and that a job of the actor's uses.
pub async fn warnings(node: &Node, actor: &Actor) -> Result<Vec<Text>> {
    let mut warnings = Vec::new();
    for calendar in list(node).await? {
        if let Some(warning) = calendar.warning(node.now())
            && jobs(node, actor, &calendar.spec.name, 0).await?.1 > 0
        {
            warnings.push(warning);
        }
    }
    Ok(warnings)
}

/// The first `limit` of its jobs that the actor sees, each with its `group/name`; and their number.
pub async fn jobs(
    node: &Node,
    actor: &Actor,
    name: &str,
    limit: usize,
) -> Result<(Vec<(JobId, String)>, usize)> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let users = conn.jobs_with_calendar(name).await?;
    let seen: Vec<_> = users.iter().filter(|job| actor.sees(job.1)).map(|job| job.0).collect();
    let named = &seen[..seen.len().min(limit)];
    let paths = dependencies::paths(&mut conn, &directory, named).await?;
    Ok((named.iter().filter_map(|id| Some((*id, paths.get(id)?.clone()))).collect(), seen.len()))
}

pub async fn create(node: &Node, actor: &Actor, spec: CalendarSpec) -> Result<Arc<Calendar>> {
    actor.require_administrator()?;
    let calendar = Calendar::new(spec, &node.settings.default_zone)?;
    let (mut tx, name) = (lock_definitions(node).await?, &calendar.spec.name);
    let known = node.calendars.current(&mut tx).await?;
    let refuse = |cause| Err(Error::Conflict(Invalid::new("name", cause)));
    if known.get(name).is_some() {
        return refuse(texts::calendar_exists(quote(name)));
    } else if known.all().len() >= MAX_CALENDARS {
        return refuse(texts::calendars_at_limit(MAX_CALENDARS));
    }
    tx.save_calendar(&calendar.spec).await?;
    actor.record(&mut tx, node.now(), AuditEvent::new(Action::CalendarCreate, name)).await?;
    tx.commit().await?;
    Ok(Arc::new(calendar))
}

/// `spec` may leave out the name, which never changes.
pub async fn update(
    node: &Node,
    actor: &Actor,
    name: &str,
    spec: CalendarSpec,
) -> Result<Arc<Calendar>> {
    if ![name_key(name), String::new()].contains(&name_key(&spec.name)) {
        return Err(Invalid::new("name", texts::calendar_name_is_fixed()).into());
    }
    let (calendar, ()) = change(node, actor, name, |_| Ok((spec, ()))).await?;
    Ok(calendar)
}

/// Adds the events of an iCalendar file.
pub async fn import(
    node: &Node,
    actor: &Actor,
    name: &str,
    file: Vec<u8>,
    reading: Reading,
) -> Result<(Arc<Calendar>, Tally)> {
    actor.require_administrator()?;
    let seen = get(node, name).await?;
    let (spec, tally) = read_file(node, seen.clone(), file, reading).await?;
    change(node, actor, name, |old| match old.spec == seen.spec {
        true => Ok((spec, tally)),
        false => Err(Error::Conflict(Invalid::new("name", texts::calendar_changed_meanwhile()))),
    })
    .await
}

/// What the calendar would be with the file's events. Nothing is saved.
pub async fn read_file(
    node: &Node,
    calendar: Arc<Calendar>,
    file: Vec<u8>,
    reading: Reading,
) -> Result<(CalendarSpec, Tally)> {
    let now = node.now();
    let merged =
        tokio::task::spawn_blocking(move || ical::merge(&calendar, &file, reading, now)).await;
    Ok(merged.map_err(|_| Invalid::new("file", texts::not_ical()))??)
}

/// Holds the calendar's jobs, so that each due time is judged by the calendar that it had.
async fn change<T>(
    node: &Node,
    actor: &Actor,
    name: &str,
    change: impl FnOnce(&Calendar) -> Result<(CalendarSpec, T)>,
) -> Result<(Arc<Calendar>, T)> {
    actor.require_administrator()?;
    let mut tx = lock_definitions(node).await?;
    let old = existing(&*node.calendars.current(&mut tx).await?, name)?;
    actor.require_expected(&old.spec)?;
    let (spec, outcome) = change(&old)?;
    let calendar = Calendar::new(CalendarSpec { name: old.spec.name.clone(), ..spec }, &old.zone)?;
    if calendar.spec == old.spec {
        return Ok((old, outcome));
    }
    let users: Vec<_> = tx.jobs_with_calendar(name).await?.into_iter().map(|job| job.0).collect();
    let cursors = tx.lock_jobs(&users).await?;
    let mut transaction = RunTransaction::open(node, tx, cursors).await?;
    transaction.answer_due_times(usize::MAX).await?;
    save(&mut transaction, actor, Some(&old.spec), &calendar).await?;
    transaction.commit().await?;
    node.wake_schedule.notify_one();
    Ok((Arc::new(calendar), outcome))
}

/// The transaction holds the calendar's jobs, and has answered their due times.
pub(crate) async fn save(
    transaction: &mut RunTransaction<'_>,
    actor: &Actor,
    old: Option<&CalendarSpec>,
    calendar: &Calendar,
) -> Result<()> {
    Arc::make_mut(&mut transaction.calendars).put(calendar.clone());
    let (now, calendars, name) =
        (transaction.now, transaction.calendars.clone(), &calendar.spec.name);
    for locked_job in transaction.locked_jobs() {
        let uses_it = locked_job.job.spec.calendar.as_ref().is_some_and(|used| used.name == *name);
        if uses_it {
            locked_job.follow_calendar(&calendars, now);
        }
    }
    transaction.tx.save_calendar(&calendar.spec).await?;
    let audit_event = old
        .map_or(AuditEvent::new(Action::CalendarCreate, name), |old| changes(old, &calendar.spec));
    actor.record(&mut transaction.tx, now, audit_event).await
}

pub async fn delete(node: &Node, actor: &Actor, name: &str) -> Result<()> {
    actor.require_administrator()?;
    let mut tx = lock_definitions(node).await?;
    let calendar = existing(&*node.calendars.current(&mut tx).await?, name)?;
    actor.require_expected(&calendar.spec)?;
    let users: Vec<_> = tx.jobs_with_calendar(name).await?.into_iter().map(|job| job.0).collect();
    if !users.is_empty() {
        let directory = node.directory.current(&mut tx).await?;
        let names = dependencies::listed(actor, &mut tx, &directory, &users).await?;
        return Err(Error::Conflict(Invalid::new("name", texts::calendar_in_use(&names))));
    }
    tx.delete_calendar(name).await?;
    actor
        .record(&mut tx, node.now(), AuditEvent::new(Action::CalendarDelete, &calendar.spec.name))
        .await?;
    Ok(tx.commit().await?)
}

fn changes(old: &CalendarSpec, new: &CalendarSpec) -> AuditEvent {
    let week = |spec: &CalendarSpec| {
        spec.working_week.iter().map(|day| day.as_str()).collect::<Vec<_>>().join(",")
    };
    let mut audit_event = AuditEvent::new(Action::CalendarUpdate, &new.name)
        .changing("zone", &old.zone, &new.zone)
        .changing("working_week", week(old), week(new));
    for (field, old, new) in [
        ("holidays", &old.holidays, &new.holidays),
        ("working_days", &old.working_days, &new.working_days),
        ("blackouts", &old.blackouts, &new.blackouts),
    ] {
        for (sign, lines, others) in [('-', old, new), ('+', new, old)] {
            let only_here = lines.iter().filter(|line| !others.contains(line)).take(AUDITED_LINES);
            audit_event = only_here.fold(audit_event, |audit_event, line| {
                audit_event.noting(texts::line_changed(field, sign, line))
            });
        }
    }
    audit_event
}

fn existing(calendars: &Calendars, name: &str) -> Result<Arc<Calendar>> {
    calendars
        .get(name)
        .cloned()
        .ok_or_else(|| Error::NotFound(texts::no_such_calendar(quote(name))))
}
