//! A job's records by their due times, through the key that leads with the own time.

use crate::base::{JobId, Millis, RunId};
use crate::db::sql::{Row, among, args};
use crate::db::{Conn, Result};
use crate::runs::forgotten::SCHEDULE;
use crate::runs::run::Run;
use crate::schedules::agenda::{Interval, Timing};

impl Conn {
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
    pub(in crate::runs) async fn later_successes(&mut self, runs: &[&Run]) -> Result<Vec<Run>> {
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
             AND (cause IN ('manual', 'api', 'delayed', 'webhook', 'backfill', 'resume', 'repair')) = {by_someone} \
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
    pub(in crate::runs) async fn answered_times(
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

/// From the columns `scheduled_for, shift, spread`, which begin at `first`.
pub(crate) fn read_timing(row: &Row, first: usize) -> Result<Timing> {
    let scheduled_for = row.int(first)?;
    let due_at = scheduled_for + row.int(first + 1)?;
    Ok(Timing { scheduled_for, due_at, spread: row.int(first + 2)? })
}
