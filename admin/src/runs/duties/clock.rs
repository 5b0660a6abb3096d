//! Keeps an eye on the clock and the schema, and mends what was scheduled while the clock ran ahead.

use crate::base::Millis;
use crate::base::time::{MINUTE, SECOND, SMALL_STEP};
use crate::db::{Counter, Result};
use crate::runs::scheduler::Scheduler;
use crate::runs::transaction::RunTransaction;

const BATCH: usize = 256;
/// A step back that has not been undone in this time was a correction.
const BELIEVED_AFTER: Millis = 2 * MINUTE;

#[derive(Default)]
pub struct ClockMonitor {
    complained: bool,
    /// False at the start too, as the last admin's clock may have been wrong.
    schedules_are_sound: bool,
    /// What the clock read after a step back that is not yet believed.
    stepped_to: Option<Millis>,
}

impl ClockMonitor {
    /// Returns how long to sleep.
    pub async fn pass(&mut self, scheduler: &Scheduler) -> Result<Millis> {
        let latest = scheduler.clock_check.take_latest_trusted();
        self.schedules_are_sound &= latest <= scheduler.now() + SMALL_STEP;
        let mut conn = scheduler.live_store.read().await?;
        let [schema] = conn.counters([Counter::Schema]).await?;
        if scheduler.schema_check.note(schema).is_err() {
            return Ok(SECOND);
        }
        let reading = scheduler.read_clock(&mut conn).await?.trusted();
        drop(conn);
        match (&reading, std::mem::replace(&mut self.complained, reading.is_err())) {
            (Err(complaint), false) => tracing::error!("{complaint}"),
            (Ok(_), true) => tracing::info!("the clock agrees with the database's again"),
            _ => {}
        }
        // The wrong clock may be the database's, by which retries are timed meanwhile.
        self.schedules_are_sound &= reading.is_ok();
        let Ok(now) = reading else { return Ok(SECOND) };
        if !self.schedules_are_sound || latest > now + SECOND {
            note_step_back(scheduler, now).await?;
        }
        if !self.schedules_are_sound {
            rewind(scheduler, now, false).await?;
            (self.schedules_are_sound, self.stepped_to) = (true, Some(now));
        } else if let Some(stepped_to) = self.stepped_to.filter(|at| now >= at + BELIEVED_AFTER) {
            rewind(scheduler, stepped_to, true).await?;
            self.stepped_to = None;
        }
        Ok(SECOND)
    }
}

/// Searches by time must know where runs are out of order.
async fn note_step_back(scheduler: &Scheduler, now: Millis) -> Result<()> {
    let Some(run) = scheduler.live_store.read().await?.clock_step(now).await? else {
        return Ok(());
    };
    let mut tx = scheduler.live_store.begin().await?;
    tx.add_clock_step(run).await?;
    tx.commit().await
}

async fn rewind(scheduler: &Scheduler, stepped_to: Millis, has_lasted: bool) -> Result<()> {
    let jobs = scheduler
        .live_store
        .read()
        .await?
        .jobs_planned_beyond(scheduler.now() + SMALL_STEP)
        .await?;
    let mut rewound = 0;
    for batch in jobs.chunks(BATCH) {
        let mut transaction = RunTransaction::lock(scheduler, batch).await?;
        rewound += transaction.rewind(stepped_to, has_lasted).await?;
        transaction.commit().await?;
    }
    if rewound > 0 {
        tracing::warn!(jobs = rewound, "the clock had been ahead; moved next due times back");
        scheduler.wake_schedule.notify_one();
    }
    Ok(())
}
