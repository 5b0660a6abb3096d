//! Converts the rows of format 1, which knew a due time only by the instant at which it fired.
//!
//! Each batch stores how far it has come, so an interrupted conversion goes on from there. The SQL
//! here is its own, as it must fit the schema of that moment whatever later migrations do.

mod backfills;
mod jobs;
mod runs;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use super::sql::args;
use super::{Conn, Result, Store, Tx};
use crate::base::time::{DAY, date_of, instant, timestamp};
use crate::base::{JobId, Millis};
use crate::calendars::calendar::DaysOff;
use crate::jobs::job::JobSpec;
use crate::schedules::agenda::{Timing, spread_of};
use crate::schedules::schedule::Timetable;

/// An admin looks for steps of flows twice a second.
const WAIT_FOR_ADMIN: Duration = Duration::from_millis(2_500);
const LOOK_AGAIN: Duration = Duration::from_millis(50);
const REPORT_EVERY: Duration = Duration::from_secs(10);

/// Whether an admin of format 1 is at work. It leaves no sign of life, so it is given a step of
/// a flow that does not exist, which it takes and ignores.
pub async fn has_running_admin(store: &Store) -> Result<bool> {
    let mut tx = store.begin().await?;
    tx.execute("INSERT INTO flow_steps (root_id, run_id) VALUES (0, 0)", &[]).await?;
    tx.commit().await?;
    let began = Instant::now();
    while began.elapsed() < WAIT_FOR_ADMIN {
        tokio::time::sleep(LOOK_AGAIN).await;
        let sql = "SELECT id FROM flow_steps WHERE root_id = 0";
        if store.read().await?.int(sql, &[]).await?.is_none() {
            return Ok(true);
        }
    }
    let mut tx = store.begin().await?;
    tx.execute("DELETE FROM flow_steps WHERE root_id = 0", &[]).await?;
    tx.commit().await.map(|()| false)
}

pub async fn convert(store: &Store) -> Result<()> {
    let (mut schedules, mut reported) = (Schedules::default(), Instant::now());
    // Jobs come first, as a run's conversion reads its job's cursor.
    for counter in ["upgraded_job", "upgraded_run", "upgraded_backfill"] {
        loop {
            let mut tx = store.begin().await?;
            let after = tx.counter_named(counter).await?;
            let reached = match counter {
                "upgraded_job" => jobs::convert_batch(&mut tx, after).await?,
                "upgraded_run" => runs::convert_batch(&mut tx, &mut schedules, after).await?,
                _ => backfills::convert_next(&mut tx, after).await?,
            };
            let Some(reached) = reached else { break };
            tx.execute("UPDATE counters SET value = ? WHERE name = ?", &args![reached, counter])
                .await?;
            tx.commit().await?;
            if reported.elapsed() > REPORT_EVERY {
                reported = Instant::now();
                tracing::info!(counter, reached, "still migrating");
            }
        }
    }
    Ok(())
}

/// What a revision tells of where its times came from.
struct Schedule {
    spread: Millis,
    /// Its cron, if a calendar moves its times, and in which direction.
    moves: Option<(Timetable, DaysOff)>,
}

impl Schedule {
    fn of(spec: &JobSpec) -> Self {
        let days_off = spec.calendar.as_ref().map(|used| used.days_off);
        let timetable = spec.schedule.as_ref().and_then(|schedule| schedule.timetable().ok());
        Self {
            spread: spread_of(spec),
            moves: timetable.zip(days_off.filter(|&to| to != DaysOff::Skip)),
        }
    }

    /// A time that the cron does not have came from its nearest day in the other direction.
    /// That needs no calendar, which may have changed since.
    fn timing(&self, due_at: Millis, spread: Millis) -> Timing {
        let time = due_at - spread;
        let own = || {
            let (Timetable::Cron(cron, zone), days_off) = self.moves.as_ref()? else { return None };
            let time_of_day = zone.to_datetime(timestamp(time)).time();
            let step = if *days_off == DaysOff::Next { -DAY } else { DAY };
            let on_day =
                |days| instant(date_of(time + days * step, zone).to_datetime(time_of_day), zone);
            (0..=366)
                .map(on_day)
                .find(|&at| cron.next_after(timestamp(at - 1), zone) == Some(timestamp(at)))
        };
        Timing { scheduled_for: own().unwrap_or(time), due_at, spread }
    }
}

#[derive(Default)]
struct Schedules {
    by_revision: HashMap<(JobId, i64), Schedule>,
    moving_jobs: Option<Vec<JobId>>,
}

impl Schedules {
    /// Those that have ever had a calendar that moves their times.
    async fn jobs_that_moved(&mut self, conn: &mut Conn) -> Result<Vec<JobId>> {
        if self.moving_jobs.is_none() {
            let sql = "SELECT DISTINCT job_id FROM job_revisions WHERE spec LIKE '%\"days_off\":\"next\"%' \
                       OR spec LIKE '%\"days_off\":\"previous\"%'";
            self.moving_jobs = Some(conn.ints(sql, &[]).await?);
        }
        Ok(self.moving_jobs.clone().unwrap_or_default())
    }

    async fn get(&mut self, conn: &mut Conn, job: JobId, revision: i64) -> Result<&Schedule> {
        match self.by_revision.entry((job, revision)) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(place) => {
                let sql = "SELECT spec FROM job_revisions WHERE job_id = ? AND revision = ?";
                let spec = conn.one(sql, &args![job, revision], |row| row.json(0)).await?;
                let plain = Schedule { spread: 0, moves: None };
                Ok(place.insert(spec.as_ref().map_or(plain, Schedule::of)))
            }
        }
    }
}

async fn add_forgotten(tx: &mut Tx, spans: &[(JobId, i64, i64, Millis, Millis)]) -> Result<()> {
    let table = "forgotten_times (job_id, revision, source, first_time, last_time, was_missed, newest_run_id)";
    let row = |&(job, revision, source, first, last): &(JobId, i64, i64, Millis, Millis)| {
        args![job, revision, source, first, last, false, 0_i64]
    };
    let key = "job_id, revision, source, first_time";
    tx.upsert(table, key, &["last_time"], spans.iter().map(row).collect()).await
}
