//! A job's past due times, how each stands, and which of them a backfill would run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::backfill::{self, MAX_TIMES, Remedy, Scope};
use super::due_time::DueTime;
use super::service::Request;
use crate::access::Actor;
use crate::base::moment::Edge;
use crate::base::time::{DAY, MINUTE};
use crate::base::{Invalid, JobId, Millis};
use crate::calendars::calendar::Calendars;
use crate::db::Conn;
use crate::error::{Error, MAX_PAGE_SIZE, Result};
use crate::jobs;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::RunSearch;
use crate::runs::forgotten::SCHEDULE;
use crate::runs::run::Run;
use crate::schedules::agenda::{Agenda, Interval, USUAL_MOVE};
use crate::schedules::schedule::{Timetable, read_time};
use crate::texts;

/// The most by which new rules move a zone's clock.
const MAX_ZONE_CHANGE: Millis = DAY;
const MAX_PAGES_SEARCHED: usize = 25;
const REVISIONS_SEARCHED: usize = 200;

#[derive(Debug, Clone)]
pub struct BackfillPlan {
    pub job: Arc<Job>,
    pub from: Millis,
    pub to: Millis,
    /// Each with whether it would be run.
    pub slots: Vec<(DueTime, bool)>,
    pub skipped_by_calendar: u64,
    /// Runs before this have been pruned.
    pub forgotten_before: Option<Millis>,
}

/// The job's due times in a range that has passed, by the schedule that it had at each.
pub async fn plan(
    node: &Node,
    actor: &Actor,
    job_id: JobId,
    request: &Request,
) -> Result<BackfillPlan> {
    let mut conn = node.store.read().await?;
    let entry = jobs::existing(&mut conn, actor, job_id).await?;
    let job = node.jobs.get(&mut conn, job_id, entry.revision).await?;
    let (calendars, now) = (node.calendars.current(&mut conn).await?, node.now());
    let Some(present) = job.agenda(&calendars).filter(|_| !job.has_fixed_delay()) else {
        let cause = texts::no_fixed_times();
        return Err(Error::Conflict(Invalid::new("schedule", cause)));
    };
    let zone = job.zone().unwrap_or(&node.settings.default_zone);
    let from = read_time("from", &request.from, zone, Edge::Start)?;
    let to = read_time("to", &request.to, zone, Edge::End)?;
    // A time that a calendar has moved may have run before it has come.
    let passed = present.due_through(now).max(now);
    if to < from {
        return Err(Invalid::new("to", texts::before_from()).into());
    }
    // A job that has come from another group has no history there for this actor.
    let mut revisions = conn.revisions_during(job_id, (from, to)).await?;
    // Back to the one with which that schedule and its beat began.
    while let Some(oldest) = revisions.first().filter(|_| revisions.len() < REVISIONS_SEARCHED)
        && let Some(before) = conn.revision(job_id, oldest.revision - 1).await?
        && keeps_the_beat(&before, oldest)
    {
        revisions.insert(0, before);
    }
    revisions.retain(|old| actor.sees(old.group_id));
    let records = records(&mut conn, &job, &revisions, (from, to), &calendars).await?;
    if from > passed && records.iter().all(|run| run.scheduled_for < from) {
        return Err(Invalid::new("from", texts::in_the_future()).into());
    }
    let mut beats: Vec<_> = records.iter().filter_map(|run| Some(run.answers()?.0)).collect();
    let forgotten = conn.forgotten_spans(&[job_id], (from, to)).await?.into_iter();
    beats.extend(forgotten.filter(|span| span.source == SCHEDULE).flat_map(|s| [s.first, s.last]));
    beats.sort_unstable();

    let last = to.min(passed);
    let earlier = if request.present_schedule { &[] } else { revisions.as_slice() };
    let (mut times, mut skipped_by_calendar) = (BTreeMap::new(), 0);
    for period in periods(&job, earlier, (from, last)) {
        let agenda = period.job.agenda(&calendars).unwrap_or(present);
        for (beat, part) in by_beat(agenda, &beats, entry.next_scheduled_for, period) {
            skipped_by_calendar += backfill::due_times(agenda, beat, part, &mut times)?;
        }
    }
    // Whatever the schedule and the calendar say now, a time that was tried was due.
    let tried = records.iter().filter(|run| !run.attempts.is_empty() && !request.present_schedule);
    let tried = tried.filter(|run| (from..=to).contains(&run.scheduled_for));
    times.extend(tried.map(|run| (run.scheduled_for, run.timing())));
    if times.len() > MAX_TIMES {
        return Err(backfill::too_many().into());
    }

    let &Request { with_followers, repeat_succeeded, run_forgotten, .. } = request;
    let scope = Scope { with_followers, repeat_succeeded, run_forgotten };
    let times = Vec::from_iter(times.into_values());
    let mut slots = conn.due_times(job_id, &times, with_followers).await?;
    // What the scheduler has yet to answer is its own.
    let is_coming = |time| entry.next_scheduled_for.is_some_and(|next| time >= next);
    slots.retain(|&DueTime { outcome, timing, .. }| {
        outcome.is_some() || timing.due_at <= now && !is_coming(timing.scheduled_for)
    });
    // After a zone's rules have changed, a past reading of its clock may be another instant. That
    // instant has no record, but is not owed a run: the reading has its record at the old instant.
    let is_unrecorded = |slot: &DueTime| slot.outcome.is_none();
    if job.zone().is_some() && slots.iter().any(is_unrecorded) {
        let around = (from - MAX_ZONE_CHANGE, to + MAX_ZONE_CHANGE);
        for run in self::records(&mut conn, &job, &revisions, around, &calendars).await? {
            let new = time_by_present_rules(&run, earlier, &calendars);
            slots.retain(|slot| !is_unrecorded(slot) || Some(slot.timing.scheduled_for) != new);
        }
    }
    let slots = slots.into_iter().map(|slot| (slot, Remedy::of(&slot, scope) != Remedy::None));
    let forgotten_before =
        node.settings.retention.map(|kept| now - kept).filter(|&time| time > from);
    Ok(BackfillPlan {
        from,
        to,
        slots: slots.collect(),
        skipped_by_calendar,
        forgotten_before,
        job,
    })
}

/// The time of its cron schedule that a run stands for, if other zone rules gave it a different one.
fn time_by_present_rules(run: &Run, revisions: &[Job], calendars: &Calendars) -> Option<Millis> {
    let (old, _) = run.answers()?;
    let job = revisions.iter().find(|job| job.revision == run.revision && job.zone().is_some())?;
    let agenda = job.agenda(calendars)?;
    if agenda.any_after(old, old - 1) == Some(old) {
        return None;
    }
    // Each step doubles, so that a schedule with many times is not walked.
    let mut distances = std::iter::successors(Some(MINUTE), |distance| Some(distance * 2))
        .take_while(|&distance| distance < 2 * MAX_ZONE_CHANGE);
    distances.find_map(|distance| {
        let after = |time| agenda.any_after(old, time);
        let times = std::iter::successors(after(old - distance - 1), |&time| after(time));
        times.take_while(|&time| time <= old + distance).min_by_key(|time| time.abs_diff(old))
    })
}

/// The records for the job's own due times in and around the range.
async fn records(
    conn: &mut Conn,
    job: &Job,
    revisions: &[Job],
    (from, to): Interval,
    calendars: &Calendars,
) -> Result<Vec<Run>> {
    let reach = |agenda: Agenda| match agenda.timetable {
        _ if agenda.moves() => USUAL_MOVE,
        // As far as the next record, which gives the beat.
        Timetable::Every(period) => agenda.offset + period,
        _ => agenda.offset,
    };
    let agendas = revisions.iter().chain([job]).filter_map(|job| job.agenda(calendars));
    let margin = agendas.map(reach).max().unwrap_or(0);
    let search = RunSearch {
        job_id: Some(job.id),
        // A fixed rate may have had its last record before the range long ago.
        due_from: Some(from - margin).filter(|_| job.zone().is_some()),
        due_until: Some(to + margin + 1),
        ..RunSearch::default()
    };
    let (mut records, mut before) = (Vec::new(), None);
    for _ in 0..MAX_PAGES_SEARCHED {
        let page = conn.search_runs(&search, before, MAX_PAGE_SIZE).await?.page;
        let is_belated = |run: &Run| {
            run.cause.is_belated() && !run.is_by_hand() && run.details.parent_id.is_none()
        };
        records.extend(
            page.items.into_iter().filter(|run| run.answers().is_some() || is_belated(run)),
        );
        before = page.next;
        let oldest = records.iter().rev().find_map(Run::answers);
        if before.is_none() || oldest.is_some_and(|(time, _)| time < from) {
            break;
        }
    }
    Ok(records)
}

/// A time in which the job kept one schedule and one beat.
#[derive(Clone, Copy)]
struct Period<'a> {
    /// A revision with that schedule.
    job: &'a Job,
    /// When that was saved or resumed, if the job had it then.
    began_at: Option<Millis>,
    range: Interval,
}

/// False after a change of schedule or a resume, from which a fixed rate counts anew.
fn keeps_the_beat(before: &Job, after: &Job) -> bool {
    before.spec.is_scheduled_like(&after.spec) && (before.spec.enabled || !after.spec.enabled)
}

/// Where the job had no fixed times, as before it was created, or had the same ones as now, the
/// present revision speaks for it.
fn periods<'a>(present: &'a Job, revisions: &'a [Job], range: Interval) -> Vec<Period<'a>> {
    let mut periods = vec![Period { job: present, began_at: None, range }];
    for era in revisions.chunk_by(keeps_the_beat) {
        let (first, spec) = (&era[0], &era[0].spec);
        let had_times = spec.schedule.is_some() && !first.has_fixed_delay();
        let job = if had_times && spec.schedule != present.spec.schedule { first } else { present };
        if let Some(before) = periods.last_mut() {
            before.range.1 = before.range.1.min(first.saved_at);
        }
        let began_at = Some(first.saved_at).filter(|_| had_times);
        periods.push(Period { job, began_at, range: (range.0.max(first.saved_at + 1), range.1) });
    }
    periods
}

/// Splits a fixed rate's period into parts, each with a time from which its due times are counted.
/// That is the last recorded time before the part: a job that ran at 10:00 every 15 minutes has
/// missed 10:15, 10:30 and so on. Without a record, it is the period's first due time.
fn by_beat(
    agenda: Agenda,
    answered: &[Millis],
    next: Option<Millis>,
    Period { began_at, range: (from, to), .. }: Period,
) -> Vec<(Millis, Interval)> {
    let &Timetable::Every(period) = agenda.timetable else { return vec![(from, (from, to))] };
    let answered = &answered[answered.partition_point(|&time| Some(time) <= began_at)..];
    let (before, rest) = answered.split_at(answered.partition_point(|&time| time < from));
    let first_beat = (before.last().copied())
        .or(began_at.and_then(|at| agenda.first_after(at)))
        .or(rest.first().copied())
        .or(next)
        .unwrap_or(from);
    let mut parts = vec![(first_beat, (from, to))];
    for &time in rest.iter().take_while(|&&time| time <= to) {
        if let Some(part) = parts.last_mut().filter(|part| (time - part.0) % period != 0) {
            part.1.1 = time - 1;
            parts.push((time, (time, to)));
        }
    }
    parts
}
