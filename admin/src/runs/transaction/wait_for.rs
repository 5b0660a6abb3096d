//! `wait_for`: holding a run until other jobs have succeeded for their latest due times.
//!
//! It only reads those jobs' records, and so needs none of their locks. A run that waits looks again
//! by itself, so a job that is waited for pays nothing.

use std::collections::HashMap;

use super::RunTransaction;
use crate::base::time::{MINUTE, SECOND, timestamp};
use crate::base::{JobId, Millis};
use crate::db::Result;
use crate::jobs::job::Job;
use crate::runs::forgotten::SCHEDULE;
use crate::runs::run::{Cause, Run, State};
use crate::schedules::schedule::Timetable;
use crate::texts::{self, Text, ToText};

const REVISIONS_SEARCHED: usize = 200;
const RUNS_SEARCHED: usize = 500;
const LONGEST_PAUSE: Millis = 16 * SECOND;

/// How a job stands for one that waits for it.
#[derive(Debug, Clone)]
enum Standing {
    Done,
    /// With the own time that is waited for, if there is one, and what became of it.
    Missing(Option<Millis>, Text),
}

impl RunTransaction<'_> {
    /// Lets each waiting run that is due go on, fails it at its timeout, or says what it waits for.
    pub(super) async fn check_awaited_jobs(&mut self) -> Result<()> {
        let now = self.now;
        let is_due =
            |run: &Run| run.details.awaits_jobs && run.attempts.iter().any(|one| one.is_due(now));
        let waiting = self
            .changes()
            .filter(|entry| is_due(&entry.run) && entry.run.hold_among(&self.holds, now).is_none());
        let waiting = Vec::from_iter(
            waiting.map(|entry| (entry.run.id, entry.run.nominal_due_at(), entry.job.clone())),
        );
        let mut known = HashMap::new();
        for (run_id, due_at, job) in waiting {
            let Some(wait_for) = &job.spec.wait_for else { continue };
            let (mut missing, mut awaits_hold) = (Vec::new(), false);
            for (&awaited, name) in job.awaited_ids.iter().zip(&wait_for.jobs) {
                let standing = match known.get(&(awaited, due_at)) {
                    Some(standing) => Standing::clone(standing),
                    None => self.standing(awaited, due_at).await?,
                };
                known.insert((awaited, due_at), standing.clone());
                let standing = match standing {
                    Standing::Missing(time, _) if self.is_held_up(awaited).await? => {
                        awaits_hold = true;
                        Standing::Missing(time, texts::awaited_job_held())
                    }
                    standing => standing,
                };
                // Whoever may see a job of another group is given its name when the run is read.
                let is_near = name.split_once('/').is_some_and(|(app, _)| app == job.spec.group);
                let name = &if is_near { name.clone() } else { format!("#{awaited}") };
                missing.extend(match standing {
                    Standing::Done => None,
                    Standing::Missing(Some(time), fate) => {
                        Some(texts::awaited_time(name, timestamp(time), fate))
                    }
                    Standing::Missing(None, fate) => Some(texts::about(name, fate)),
                });
            }
            if let Some(run) = self.locked_job(job.id).and_then(|locked_job| locked_job.run(run_id))
            {
                run.details.unheld_at = awaits_hold.then_some(now).or(run.details.unheld_at);
                apply(run, missing.into_iter().reduce(texts::list), wait_for.timeout(), now);
            }
        }
        Ok(())
    }

    async fn standing(&mut self, job_id: JobId, due_at: Millis) -> Result<Standing> {
        let (sources, times) = self.latest_times(job_id, due_at).await?;
        if sources.is_none() {
            return Ok(Standing::Missing(None, texts::awaited_job_deleted()));
        } else if times.is_empty() && sources == Some(0) {
            return Ok(Standing::Missing(None, texts::awaited_job_never_ran()));
        }
        let Some(&time) = times.first() else { return Ok(Standing::Done) };
        let runs = self.tx.runs_scheduled_for(job_id, &times).await?;
        let was_never_tried =
            runs.iter().all(|run| run.attempts.is_empty() && run.state == State::Skipped);
        if runs.iter().any(Run::is_done)
            || was_never_tried && self.was_spared(job_id, &times).await?
        {
            return Ok(Standing::Done);
        } else if let Some(latest) = runs.last() {
            return Ok(Standing::Missing(Some(latest.scheduled_for), latest.state.to_text()));
        }
        let fate = if !self.tx.skipped_stretches(&[job_id], (time, time)).await?.is_empty() {
            State::Skipped.to_text()
        } else if let Some(source) = self.forgotten_source(job_id, time).await? {
            // A monthly job's run may be pruned before its next. Its cursor remembers a success.
            let succeeded_at = self.tx.succeeded_at(job_id).await?;
            let is_latest = self.latest_times(job_id, self.now).await?.1 == times;
            if source < SCHEDULE || is_latest && succeeded_at >= Some(time) {
                return Ok(Standing::Done);
            }
            texts::awaited_record_gone()
        } else {
            texts::awaited_not_run()
        };
        Ok(Standing::Missing(Some(time), fate))
    }

    /// Whether a job that leads to it had nothing to do then, and none has failed or is still at work.
    async fn was_spared(&mut self, job_id: JobId, times: &[Millis]) -> Result<bool> {
        let mut is_spared = false;
        for ancestor in self.graph.ancestors(job_id).into_iter().filter(|&id| id != job_id) {
            let runs = self.tx.runs_scheduled_for(ancestor, times).await?;
            if runs.iter().any(|run| !run.attempts.is_empty()) && !runs.iter().any(Run::is_done) {
                return Ok(false);
            }
            is_spared |= runs.last().is_some_and(Run::had_nothing_to_do);
        }
        Ok(is_spared)
    }

    /// The lowest source of the spans that hold the time, so a successful repair's if there was one.
    async fn forgotten_source(&mut self, job_id: JobId, time: Millis) -> Result<Option<i64>> {
        let spans = self.tx.forgotten_spans(&[job_id], (time, time)).await?;
        Ok(spans.iter().map(|span| span.source).min())
    }

    /// The own time under which the job's latest run up to `due_at` is recorded, and then any others
    /// that it may be under. A job without fixed times has those of the jobs that lead to it, or else
    /// the time of its latest run. Also gives the number of schedules, or `None` if the job is deleted.
    async fn latest_times(
        &mut self,
        job_id: JobId,
        due_at: Millis,
    ) -> Result<(Option<usize>, Vec<Millis>)> {
        let ancestors = Vec::from_iter(self.graph.ancestors(job_id));
        let mut jobs = self.scheduler.jobs.current(&mut self.tx, &ancestors).await?;
        let Some(own) = jobs.get(&job_id) else { return Ok((None, Vec::new())) };
        let is_own_enough = has_fixed_times(own);
        let needs_picked_items = own.spec.takes_items_from_parent() && ancestors.len() == 1;
        jobs.retain(|&id, job| has_fixed_times(job) && (id == job_id || !is_own_enough));
        let mut latest = Vec::new();
        for job in jobs.values() {
            latest = latest.max(self.scheduled_times(job, due_at).await?);
        }
        if jobs.is_empty() {
            latest.extend(self.time_of_latest_run(job_id, due_at, needs_picked_items).await?);
        }
        Ok((Some(jobs.len()), latest))
    }

    /// By the schedule that the job had then. As for a backfill, a time in a pause was due all the same.
    async fn scheduled_times(&mut self, present: &Job, due_at: Millis) -> Result<Vec<Millis>> {
        let calendars = self.calendars.clone();
        let entry = self.tx.job_entries(&[present.id]).await?.pop();
        let mut next = entry.and_then(|entry| entry.next_scheduled_for);
        let (mut job, mut began_at, mut until) = (present.clone(), present.saved_at, due_at);
        let mut number = present.revision;
        loop {
            number -= 1;
            let is_in_reach = number > 0 && present.revision - number <= REVISIONS_SEARCHED as i64;
            let Some(agenda) = job.agenda(&calendars) else { return Ok(Vec::new()) };
            let beat = next.or_else(|| agenda.first_after(began_at)).unwrap_or(began_at);
            let time = agenda.latest_run_by(beat, until);
            // Worked out from when it was saved, a fixed rate's beat may be off by a second.
            let is_rough = next.is_none()
                && matches!(agenda.timetable, Timetable::Every(period) if *period > 2 * SECOND);
            let times = time.map_or(Vec::new(), |time| match is_rough {
                true => vec![time, time + SECOND],
                false => vec![time],
            });
            let fires_since = time.is_some_and(|time| agenda.due_at(time) > began_at);
            if fires_since && next.is_some() || !is_in_reach {
                return Ok(times);
            }
            let Some(before) = self.tx.revision(job.id, number).await? else { return Ok(times) };
            let is_resume = !before.spec.enabled && job.spec.enabled;
            let keeps_beat = before.spec.is_scheduled_like(&job.spec)
                && !(is_resume && matches!(agenda.timetable, Timetable::Every(_)));
            if keeps_beat {
                began_at = before.saved_at;
                job.spec.enabled = before.spec.enabled;
            } else if fires_since || !has_fixed_times(&before) {
                return Ok(times);
            } else {
                (until, next) = (until.min(began_at), None);
                (began_at, job) = (before.saved_at, before);
            }
        }
    }

    /// A run of some items is not the job's whole work, unless the job has no other way to get any.
    async fn time_of_latest_run(
        &mut self,
        job_id: JobId,
        due_at: Millis,
        needs_picked_items: bool,
    ) -> Result<Option<Millis>> {
        let newest = self.tx.link_before(job_id, None).await?;
        let links = self.tx.links_from(newest.as_slice(), RUNS_SEARCHED).await?;
        for links in links.chunks(16) {
            let runs = self.tx.runs(&Vec::from_iter(links.iter().map(|link| link.id))).await?;
            let counts = |run: &&Run| {
                run.nominal_due_at() <= due_at
                    && run.cause != Cause::Calendar
                    && run.details.repairs.is_none()
                    && (needs_picked_items || !run.has_picked_items())
            };
            if let Some(run) = runs.iter().rfind(counts) {
                return Ok(Some(run.scheduled_for));
            }
        }
        Ok(None)
    }
}

fn has_fixed_times(job: &Job) -> bool {
    job.spec.schedule.is_some() && !job.has_fixed_delay()
}

fn apply(run: &mut Run, missing: Option<Text>, timeout: Millis, now: Millis) {
    // The time in a hold does not count.
    let since = run.details.unheld_at.unwrap_or(run.created_at);
    let (waited, Some(attempt)) = (now - since, run.attempts.first_mut()) else { return };
    match missing {
        None => run.stop_awaiting(now),
        Some(missing) if waited >= timeout => {
            attempt.end(State::Failed, texts::waited_in_vain(timeout / SECOND, missing), now);
        }
        Some(missing) => {
            // Multiples of the pause, so that one transaction serves many runs.
            let pause = LONGEST_PAUSE.min(SECOND << (waited / MINUTE).max(1).ilog2());
            let next_look = now + pause - now.rem_euclid(pause);
            attempt.hold(texts::waiting_for_jobs(missing), next_look.min(since + timeout));
        }
    }
}
