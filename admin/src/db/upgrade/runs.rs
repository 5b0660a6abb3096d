//! Gives runs their own times, and fills the indexes that format 2 keeps of them.
//!
//! The usual run, fired by a schedule with no spread or move, is right as it is and is not read.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::Schedules;
use crate::base::{JobId, Millis, RunId};
use crate::db::sql::{Arg, Row, among, args};
use crate::db::{Result, Tx};
use crate::runs::NEAR_DUE_TIME;
use crate::runs::run::Cause;
use crate::schedules::agenda::Timing;

/// Ids, of which few may need reading. It ends early after this many that do.
const IDS_AT_ONCE: i64 = 50_000;
const ROWS_AT_ONCE: usize = 4_096;

/// Format 1's reasons for a skip that no other run of the job had caused.
const NO_EXECUTOR: [&str; 2] = ["is not taking triggers fast enough", "its group was deleted"];

struct OldRun {
    id: RunId,
    job_id: JobId,
    revision: i64,
    cause: Cause,
    root_id: RunId,
    created_at: Millis,
    timing: Timing,
    has_key: bool,
    details: Value,
    stored: (Millis, bool, Value),
}

fn read(row: &Row) -> Result<OldRun> {
    let (due_at, has_key, details) =
        (row.int(6)?, row.optional_int(7)?.is_some(), row.json::<Value>(8)?);
    let spread = details["run"]["spread"].as_i64().unwrap_or(0);
    Ok(OldRun {
        id: row.int(0)?,
        job_id: row.int(1)?,
        revision: row.int(2)?,
        cause: row.word(3)?,
        root_id: row.int(4)?,
        created_at: row.int(5)?,
        timing: Timing { scheduled_for: due_at - spread, due_at, spread },
        has_key,
        stored: (due_at, has_key, details.clone()),
        details,
    })
}

/// Returns the last id that it did, if any was left.
pub async fn convert_batch(
    tx: &mut Tx,
    schedules: &mut Schedules,
    after: RunId,
) -> Result<Option<RunId>> {
    let Some(first) = tx.int("SELECT MIN(id) FROM runs WHERE id > ?", &args![after]).await? else {
        return Ok(None);
    };
    let moving = schedules.jobs_that_moved(tx).await?;
    let sql = format!(
        "SELECT id, job_id, revision, cause, root_id, created_at, scheduled_for, scheduled_job_id, details \
         FROM runs WHERE id BETWEEN ? AND ? AND (cause <> 'schedule' OR state = 'skipped' \
         OR details LIKE '%\"spread\":%' OR 1 = 1{}) ORDER BY id LIMIT ?",
        among("job_id", Some(&moving))
    );
    let mut runs = tx.all(&sql, &args![first, first + IDS_AT_ONCE, ROWS_AT_ONCE], read).await?;
    let reached = runs.get(ROWS_AT_ONCE - 1).map_or(first + IDS_AT_ONCE, |last| last.id);

    for run in runs.iter_mut().filter(|run| run.id == run.root_id && moving.contains(&run.job_id)) {
        if run.cause.is_scheduled() || run.cause == Cause::Backfill {
            find_own_time(run, schedules.get(tx, run.job_id, run.revision).await?);
        }
    }
    convert_flows(tx, &mut runs).await?;
    mark_typed_params(tx, &mut runs).await?;
    runs.iter_mut().for_each(mark_want_of_executor);
    index(tx, &mut runs).await?;
    store(tx, &mut runs).await?;
    Ok(Some(reached))
}

fn find_own_time(run: &mut OldRun, schedule: &super::Schedule) {
    let Timing { due_at, spread, .. } = run.timing;
    if run.details["run"]["closure"] == "day_off" {
        // It may only say that its time was moved, and the key then belongs to the moved run.
        run.has_key &= schedule.moves.is_none();
        return;
    }
    run.timing = schedule.timing(due_at, spread);
    if let Some(last) = run.details["run"]["missed"]["last_due_at"].as_i64() {
        run.details["run"]["missed"]["last_shift"] = schedule.timing(last, spread).shift().into();
    }
}

/// A flow has the timing of its first run, and so have the others in it.
async fn convert_flows(tx: &mut Tx, runs: &mut [OldRun]) -> Result<()> {
    let roots: Vec<_> = runs.iter().map(|run| run.root_id).collect();
    let sql = "SELECT root_id, shift FROM flows WHERE root_id IN ({ids})";
    let shifts = tx.all_in(sql, &[], &roots, |row| Ok((row.int(0)?, row.int(1)?))).await?;
    let mut shifts = BTreeMap::from_iter(shifts);
    for run in runs {
        match shifts.get_mut(&run.root_id) {
            // Its first run may have been pruned, so whichever comes first sets it.
            Some(shift @ 0) if run.timing.shift() != 0 => {
                *shift = run.timing.shift();
                let sql =
                    "UPDATE flows SET scheduled_for = ?, shift = ?, spread = ? WHERE root_id = ?";
                let values =
                    args![run.timing.scheduled_for, *shift, run.timing.spread, run.root_id];
                tx.execute(sql, &values).await?;
            }
            Some(shift) => run.timing.scheduled_for = run.timing.due_at - *shift,
            None => {}
        }
    }
    Ok(())
}

/// Only the audit log tells typed params from the job's with their placeholders filled.
async fn mark_typed_params(tx: &mut Tx, runs: &mut [OldRun]) -> Result<()> {
    let may_be_typed = |run: &&mut OldRun| {
        (run.cause.is_by_hand() || run.cause == Cause::Resume)
            && run.details["run"]["params"].is_string()
    };
    let mut runs: Vec<_> = runs.iter_mut().filter(may_be_typed).collect();
    let jobs: Vec<_> = runs.iter().map(|run| run.job_id).collect();
    let roots = runs.iter().map(|run| run.root_id);
    let sql = "SELECT run_id, job_id FROM audit_log WHERE run_id BETWEEN ? AND ? AND action = 'trigger' \
               AND detail LIKE 'params: %' AND job_id IN ({ids})";
    let range = args![roots.clone().min(), roots.max()];
    let typed = tx.all_in(sql, &range, &jobs, |row| Ok((row.int(0)?, row.int(1)?))).await?;
    let typed = HashSet::<_>::from_iter(typed);
    for run in &mut runs {
        if typed.contains(&(run.root_id, run.job_id)) || run.details["run"]["is_imported"] == true {
            run.details["run"]["has_typed_params"] = true.into();
        }
    }
    Ok(())
}

fn mark_want_of_executor(run: &mut OldRun) {
    let attempt = &run.details["attempt"];
    let message = attempt["message"].as_str().unwrap_or_default();
    if attempt["state"] == "skipped" && NO_EXECUTOR.iter().any(|reason| message.ends_with(reason)) {
        run.details["attempt"]["found_no_executor"] = true.into();
    }
}

async fn index(tx: &mut Tx, runs: &mut [OldRun]) -> Result<()> {
    let with_stretch = runs.iter().filter(|run| run.details["run"]["missed"].is_object());
    let jobs: Vec<_> = with_stretch.map(|run| run.job_id).collect();
    let sql = "SELECT job_id, next_due_at - next_shift FROM job_cursors WHERE next_due_at >= 0 AND job_id IN ({ids})";
    let unanswered = tx.all_in(sql, &[], &jobs, |row| Ok((row.int(0)?, row.int(1)?))).await?;
    let unanswered = BTreeMap::from_iter(unanswered);
    let (mut stretches, mut displaced) = (Vec::new(), Vec::new());
    for run in runs {
        let Timing { scheduled_for, due_at, spread } = run.timing;
        if (run.created_at - due_at).abs() > NEAR_DUE_TIME || run.timing.is_moved() {
            displaced.push(args![run.id, due_at]);
        }
        let missed = &run.details["run"]["missed"];
        let Some(last_due_at) = missed["last_due_at"].as_i64().filter(|_| missed["count"] != 0)
        else {
            continue;
        };
        let last_shift = missed["last_shift"].as_i64().unwrap_or(spread);
        if last_shift != 0 {
            run.details["run"]["missed"]["last_shift"] = last_shift.into();
        }
        let mut last = last_due_at - last_shift;
        // It must not answer for a time that was moved to a day still to come.
        if let Some(next) = unanswered.get(&run.job_id).filter(|_| !run.has_key) {
            last = last.min(next - 1);
        }
        if scheduled_for <= last {
            stretches.push(args![run.id, run.job_id, scheduled_for, last]);
        }
    }
    tx.insert("skipped_stretches (run_id, job_id, first_time, last_time)", stretches).await?;
    tx.insert("displaced_runs (run_id, due_at)", displaced).await
}

/// Format 1 could run one due time twice. The run that has the key keeps it, and both stay.
async fn store(tx: &mut Tx, runs: &mut [OldRun]) -> Result<()> {
    let is_rekeyed = |run: &OldRun| run.has_key && run.timing.shift() != 0;
    let wanted = runs.iter().filter(|run| is_rekeyed(run));
    let (times, jobs): (Vec<_>, HashSet<_>) =
        wanted.map(|run| (run.timing.scheduled_for, run.job_id)).unzip();
    let sql = format!(
        "SELECT scheduled_for, scheduled_job_id FROM runs WHERE 1 = 1{} AND scheduled_for IN ({{ids}})",
        among("scheduled_job_id + 0", Some(&Vec::from_iter(jobs)))
    );
    let taken = tx.all_in(&sql, &[], &times, |row| Ok((row.int(0)?, row.int(1)?))).await?;
    let (mut taken, mut rows) = (HashSet::<_>::from_iter(taken), Vec::new());
    // In the order in which they are written, as each may take the key that another gave up.
    for run in runs {
        let (due_at, had_key, details) = &run.stored;
        if *had_key && (is_rekeyed(run) || !run.has_key) {
            taken.remove(&(*due_at, run.job_id));
            run.has_key = run.has_key && taken.insert((run.timing.scheduled_for, run.job_id));
        }
        if (run.timing.shift(), run.has_key, &run.details) != (0, *had_key, details) {
            let key = run.has_key.then_some(run.job_id);
            let [id, time, shift, key] =
                args![run.id, run.timing.scheduled_for, run.timing.shift(), key];
            // The servers want a whole row, of which they take only the first columns.
            let [zero, none] = args![0_i64, ""];
            rows.push([
                id,
                time,
                shift,
                key,
                Arg::json(&run.details),
                zero.clone(),
                zero.clone(),
                zero.clone(),
                zero.clone(),
                zero,
                none.clone(),
                none,
            ]);
        }
    }
    let table = "runs (id, scheduled_for, shift, scheduled_job_id, details, \
                 job_id, group_id, revision, created_at, root_id, cause, state)";
    tx.update(table, &["scheduled_for", "shift", "scheduled_job_id", "details"], rows).await
}
