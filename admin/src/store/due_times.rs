//! A job's records by their due times, through the key that leads with the own time.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::sql::{Row, among, args};
use super::{Conn, Result};
use crate::model::agenda::{Interval, Timing};
use crate::model::due_time::{DueTime, Outcome};
use crate::model::forgotten::SCHEDULE;
use crate::model::run::{Run, State};
use crate::model::{JobId, Millis, RunId};

impl Conn {
    /// How each of these due times stands, in their order, which is that of their own times.
    pub async fn due_times(
        &mut self,
        job: JobId,
        times: &[Timing],
        with_followers: bool,
    ) -> Result<Vec<DueTime>> {
        let own_times: Vec<_> = times.iter().map(|timing| timing.scheduled_for).collect();
        let Some(range) = own_times.first().copied().zip(own_times.last().copied()) else {
            return Ok(Vec::new());
        };
        let mut runs = self.runs_scheduled_for(job, &own_times).await?;
        runs.retain(|run| !run.cause.is_by_hand() && run.details.missed.is_none());
        let roots: Vec<_> = runs.iter().map(|run| run.root_id).filter(|_| with_followers).collect();
        let flows = self.flow_outcomes(job, &roots).await?;
        let paths = self.paths_to(&Vec::from_iter(&runs)).await?;
        let as_due_time = |run: &Run| {
            let time = DueTime::of_run(run.timing(), run.id, run.root_id, run.state.into());
            (&paths[&run.id], time.with_flow(flows.get(&run.root_id).copied()))
        };
        let mut tries: Vec<_> = runs.iter().map(as_due_time).collect();
        tries.sort_by_key(|(_, one)| one.weight());
        let best: HashMap<_, _> =
            tries.into_iter().map(|(path, one)| ((one.timing.scheduled_for, path), one)).collect();
        // The job's own run tells, or else the worst of those that its parents have started.
        let mut best = Vec::from_iter(best);
        best.sort_by_key(|((_, path), one)| (path.len() == 1, Reverse(one.weight())));
        let telling: HashMap<_, _> = best.into_iter().map(|((time, _), one)| (time, one)).collect();
        // After the runs, so that one which is deleted meanwhile is in either.
        let stretches = self.skipped_stretches(&[job], range).await?;
        let forgotten = self.forgotten_spans(&[job], range).await?;

        let standing = |&timing: &Timing| {
            let time = timing.scheduled_for;
            let skipped = || {
                let &(id, ..) = stretches.iter().find(|one| one.2.0 <= time && time <= one.2.1)?;
                Some(DueTime::of_run(timing, id, id, Outcome::Skipped))
            };
            let mut gone = forgotten.iter().filter(|span| span.holds(time));
            let unknown = DueTime::without_run(timing, Some(Outcome::Forgotten));
            match telling.get(&time).copied().or_else(skipped) {
                None if gone.next().is_some() => unknown,
                None => DueTime::without_run(timing, None),
                // A later try, which may have succeeded, has been cleared.
                Some(known)
                    if known
                        .own_outcome
                        .and_then(Outcome::state)
                        .is_some_and(State::ended_without_success)
                        && gone.any(|span| {
                            span.source != SCHEDULE && Some(span.newest_run_id) > known.run_id
                        }) =>
                {
                    unknown
                }
                Some(known) => known,
            }
        };
        Ok(times.iter().map(standing).collect())
    }

    /// The job's runs for exactly these own times, whatever their cause, oldest first.
    pub async fn runs_scheduled_for(&mut self, job: JobId, times: &[Millis]) -> Result<Vec<Run>> {
        let mut ids = Vec::new();
        // Apart, so that each is a look-up in the key.
        for key in [format!("= {job}"), "IS NULL".to_owned()] {
            let sql = format!(
                "SELECT id FROM runs WHERE job_id = ? AND scheduled_job_id {key} AND scheduled_for IN ({{ids}})"
            );
            ids.extend(self.all_in(&sql, &args![job], times, |row| row.int(0)).await?);
        }
        self.runs(&ids).await
    }

    /// The successes that the schedule did not fire, for the jobs and own times of these runs.
    pub async fn later_successes(&mut self, runs: &[&Run]) -> Result<Vec<Run>> {
        let times: Vec<_> = runs.iter().map(|run| run.scheduled_for).collect();
        let jobs: Vec<_> = runs.iter().map(|run| run.job_id).collect();
        let sql = format!(
            "SELECT id FROM runs WHERE scheduled_job_id IS NULL AND state = 'succeeded'{} \
             AND scheduled_for IN ({{ids}})",
            among("job_id", Some(&jobs))
        );
        let ids = self.all_in(&sql, &[], &times, |row| row.int(0)).await?;
        self.runs(&ids).await
    }

    /// The earliest own time in the range for which the job has a run: one that someone started,
    /// or else one that its schedule or a parent did.
    pub async fn first_time_with_run(
        &mut self,
        job: JobId,
        (from, to): Interval,
        by_someone: bool,
    ) -> Result<Option<Millis>> {
        // A skipped stretch without a key has given up its first time.
        let sql = format!(
            "SELECT scheduled_for FROM runs WHERE scheduled_for BETWEEN ? AND ? AND job_id = ? \
             AND (cause IN ('manual', 'api', 'backfill', 'resume', 'repair')) = {by_someone} \
             AND NOT (cause IN ('misfire', 'calendar') AND state = 'skipped' AND scheduled_job_id IS NULL) \
             ORDER BY scheduled_for LIMIT 1"
        );
        self.int(&sql, &args![from, to, job]).await
    }

    /// The own time of a run that a calendar has moved into this range of instants.
    pub async fn time_moved_into(
        &mut self,
        job: JobId,
        (from, to): Interval,
    ) -> Result<Option<Millis>> {
        let sql = "SELECT r.scheduled_for FROM displaced_runs d JOIN runs r ON r.id = d.run_id \
                   WHERE d.due_at BETWEEN ? AND ? AND r.job_id = ? ORDER BY d.due_at LIMIT 1";
        self.int(sql, &args![from, to, job]).await
    }

    /// The jobs' records of skipped times that reach into the range.
    pub async fn skipped_stretches(
        &mut self,
        jobs: &[JobId],
        (from, to): Interval,
    ) -> Result<Vec<(RunId, JobId, Interval)>> {
        let sql = "SELECT run_id, job_id, first_time, last_time FROM skipped_stretches \
                   WHERE last_time >= ? AND first_time <= ? AND job_id IN ({ids})";
        let read = |row: &Row| Ok((row.int(0)?, row.int(1)?, (row.int(2)?, row.int(3)?)));
        self.all_in(sql, &args![from, to], jobs, read).await
    }

    /// All in the range that the jobs' schedules have answered, whether the record is kept or not.
    pub async fn answered_times(
        &mut self,
        jobs: &[JobId],
        range: Interval,
    ) -> Result<Vec<(JobId, Interval)>> {
        let sql = "SELECT scheduled_job_id, scheduled_for FROM runs \
                   WHERE scheduled_for BETWEEN ? AND ? AND scheduled_job_id IN ({ids})";
        let read = |row: &Row| Ok((row.int(0)?, (row.int(1)?, row.int(1)?)));
        let mut answered = self.all_in(sql, &args![range.0, range.1], jobs, read).await?;
        let stretches = self.skipped_stretches(jobs, range).await?;
        answered.extend(stretches.into_iter().map(|(_, job, times)| (job, times)));
        let forgotten = self.forgotten_spans(jobs, range).await?.into_iter();
        let own = forgotten.filter(|span| span.source == SCHEDULE);
        answered.extend(own.map(|span| (span.job_id, (span.first, span.last))));
        Ok(answered)
    }
}
