//! Keeps an eye on the clock and the schema, and mends what was scheduled while the clock ran ahead.

use crate::ledger::Ledger;
use crate::model::Millis;
use crate::model::time::{MINUTE, SECOND, SMALL_STEP};
use crate::node::Node;
use crate::store::{Counter, Result};

const BATCH: usize = 256;
/// A step back that has not been undone in this time was a correction.
const BELIEVED_AFTER: Millis = 2 * MINUTE;

#[derive(Default)]
pub struct Timekeeper {
    complained: bool,
    /// False at the start too, as the last admin's clock may have been wrong.
    schedules_are_sound: bool,
    /// What the clock read after a step back that is not yet believed.
    stepped_to: Option<Millis>,
}

impl Timekeeper {
    /// Returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        let latest = node.clock_check.take_latest_trusted();
        self.schedules_are_sound &= latest <= node.now() + SMALL_STEP;
        let mut conn = node.live_store.read().await?;
        let [schema] = conn.counters([Counter::Schema]).await?;
        if node.schema_check.note(schema).is_err() {
            return Ok(SECOND);
        }
        let reading = node.read_clock(&mut conn).await?.trusted();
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
            note_step_back(node, now).await?;
        }
        if !self.schedules_are_sound {
            rewind(node, now, false).await?;
            (self.schedules_are_sound, self.stepped_to) = (true, Some(now));
        } else if let Some(stepped_to) = self.stepped_to.filter(|at| now >= at + BELIEVED_AFTER) {
            rewind(node, stepped_to, true).await?;
            self.stepped_to = None;
        }
        Ok(SECOND)
    }
}

/// Searches by time must know where runs are out of order.
async fn note_step_back(node: &Node, now: Millis) -> Result<()> {
    let Some(run) = node.live_store.read().await?.clock_step(now).await? else { return Ok(()) };
    let mut tx = node.live_store.begin().await?;
    tx.add_clock_step(run).await?;
    tx.commit().await
}

async fn rewind(node: &Node, stepped_to: Millis, has_lasted: bool) -> Result<()> {
    let jobs = node.live_store.read().await?.jobs_planned_beyond(node.now() + SMALL_STEP).await?;
    let mut rewound = 0;
    for batch in jobs.chunks(BATCH) {
        let mut ledger = Ledger::lock(node, batch).await?;
        rewound += ledger.rewind(stepped_to, has_lasted).await?;
        ledger.commit().await?;
    }
    if rewound > 0 {
        tracing::warn!(jobs = rewound, "the clock had been ahead; moved next due times back");
        node.hints.schedule.notify_one();
    }
    Ok(())
}
