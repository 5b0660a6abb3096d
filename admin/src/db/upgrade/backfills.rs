//! Gives a backfill's times their own times, and notes that those it has reached had records.

use serde_json::Value;

use super::{Schedule, add_forgotten};
use crate::base::BackfillId;
use crate::db::sql::{Arg, Row, args};
use crate::db::{Result, Tx};

/// Returns the backfill that it did, if any was left.
pub async fn convert_next(tx: &mut Tx, after: BackfillId) -> Result<Option<BackfillId>> {
    let sql = "SELECT id, job_id, details FROM backfills WHERE id > ? ORDER BY id LIMIT 1";
    let read = |row: &Row| Ok((row.int(0)?, row.int(1)?, row.json::<Value>(2)?));
    let Some((id, job, mut details)) = tx.one(sql, &args![after], read).await? else {
        return Ok(None);
    };
    let sql = "SELECT revision, spec FROM job_revisions WHERE job_id = ? AND (saved_at <= ? OR revision = 1) \
               ORDER BY revision DESC LIMIT 1";
    let read = |row: &Row| Ok((row.int(0)?, Schedule::of(&row.json(1)?)));
    let then = tx.one(sql, &args![job, details["created_at"].as_i64()], read).await?;
    let Some((revision, schedule)) = then else { return Ok(Some(id)) };
    let timing = |due_at| schedule.timing(due_at, schedule.spread);

    let sql = "SELECT scheduled_for, run_id FROM backfill_times WHERE backfill_id = ? ORDER BY scheduled_for";
    let read = |row: &Row| Ok((timing(row.int(0)?), row.optional_int(1)?));
    let mut times = tx.all(sql, &args![id], read).await?;
    times.dedup_by_key(|(time, _)| time.scheduled_for);
    tx.execute("DELETE FROM backfill_times WHERE backfill_id = ?", &args![id]).await?;
    let rows = times
        .iter()
        .map(|(time, run)| args![id, time.scheduled_for, time.shift(), time.spread, *run]);
    tx.insert("backfill_times (backfill_id, scheduled_for, shift, spread, run_id)", rows.collect())
        .await?;

    details["total"] = times.len().into();
    details["started"] = times.iter().filter(|(_, run)| run.is_some()).count().into();
    if let Some(reached) = details["reached"].as_i64().map(|due_at| timing(due_at).scheduled_for) {
        details["reached"] = reached.into();
        let span =
            times.first().map(|(first, _)| (job, revision, id, first.scheduled_for, reached));
        add_forgotten(tx, span.as_slice()).await?;
    }
    let sql = "UPDATE backfills SET details = ? WHERE id = ?";
    tx.execute(sql, &[Arg::json(&details), id.into()]).await?;
    Ok(Some(id))
}
