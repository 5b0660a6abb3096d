//! Many daily jobs and their history, written straight into a SQLite database.

use std::time::{Duration, Instant};

use anyhow::Result;
use belfry_trials::cluster::{Admin, GROUP};
use belfry_trials::database::Database;
use belfry_trials::usage;
use jiff::Timestamp;

const DAY: i64 = 86_400_000;
const HASTE: &str =
    "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000;";
const RUNS_AT_ONCE: i64 = 5_000;
const WATCHED: Duration = Duration::from_secs(20);
/// No job is due for this long, so that the admin is seen idle.
const LULL_SECONDS: i64 = 30;

/// Restarts the admin on them, and prints how long that took and what it then costs to do nothing.
pub async fn install(admin: &mut Admin, database: &Database, jobs: i64, days: i64) -> Result<()> {
    admin.server.process.terminate().await?;
    admin.server.process.hide_output();
    eprintln!("Belfry: seeding {jobs} daily jobs and {} runs", jobs * days);
    database.execute(history(jobs, days)).await?;
    // Each job's time of day follows from its id.
    let soonest = Timestamp::now().as_second() + LULL_SECONDS + jobs / 100_000;
    let cursors = format!(
        "INSERT INTO job_cursors (job_id, revision, next_due_at, last_run_id, needs_live_runs, routing_memory)
         SELECT id, 1, 1000 * ({soonest} + (id * 86399 / {jobs} + 86400 - {soonest} % 86400) % 86400),
         id + {jobs} * ({days} - 1), 0, '{{}}' FROM jobs"
    );
    database.execute(cursors).await?;

    let began = Instant::now();
    admin.server.restart().await?;
    admin.api.get::<serde_json::Value>("/jobs/1").await?;
    println!("start-up, ms {:>18}", began.elapsed().as_millis());
    let process = admin.server.process.id();
    let before = usage::cpu_time(process)?;
    tokio::time::sleep(WATCHED).await;
    println!(
        "idle CPU, % {:>19.2}",
        100.0 * (usage::cpu_time(process)? - before).div_duration_f64(WATCHED)
    );
    println!("idle memory, MiB {:>14.1}", usage::memory(process)? as f64 / crate::report::MIB);
    tokio::time::sleep(Duration::from_secs(
        (soonest - Timestamp::now().as_second()).max(0).unsigned_abs(),
    ))
    .await;
    Ok(())
}

fn history(jobs: i64, days: i64) -> String {
    let now = Timestamp::now().as_millisecond();
    let first_day = now - now % DAY - days * DAY;
    let each_job = numbers(1, jobs);
    let due_at = format!(
        "{first_day} + (id - 1) / {jobs} * {DAY} + ((id - 1) % {jobs} + 1) * 86399 / {jobs} * 1000"
    );
    let runs = succeeded_runs(jobs, jobs * days, 0, &due_at);
    format!(
        r#"{HASTE}
        {each_job} INSERT INTO jobs (id, group_id, name, name_key, enabled, task_key)
        SELECT id, 1, 'daily-' || id, 'daily-' || id, 1, 'nothing' FROM n;
        INSERT INTO job_revisions (job_id, revision, group_id, spec, child_ids, task_changed_at, author, saved_at)
        SELECT id, 1, 1, printf('{{"group":"{GROUP}","name":"%s","schedule":{{"type":"cron","expression":"%d %d %d * * ?","zone":"UTC"}},"task":{{"type":"handler","name":"nothing"}}}}',
        name, at % 60, at / 60 % 60, at / 3600), '[]', {first_day}, 'benchmark', {first_day}
        FROM (SELECT id, name, id * 86399 / {jobs} AS at FROM jobs);
        UPDATE counters SET value = {jobs} WHERE name = 'job_id';
        {runs}"#
    )
}

/// Writes `count` runs of the jobs in turn, with ids after `last_id`. `due_at` is an expression of
/// `id`, which counts them from 1.
pub fn succeeded_runs(jobs: i64, count: i64, last_id: i64, due_at: &str) -> String {
    // As the admin does, it stores each as sent and then adds its result. The rows grow by that,
    // and so lie less tightly than if they were written whole.
    let batch = |first: i64| {
        let last = count.min(first + RUNS_AT_ONCE - 1);
        let each_run = numbers(first, last);
        format!(
            r#"{each_run} INSERT INTO runs (id, job_id, group_id, revision, cause, scheduled_for, scheduled_job_id, created_at, root_id, previous_id, state, wake_at, details)
            SELECT {last_id} + id, job, 1, 1, 'schedule', at, job, at, {last_id} + id, CASE WHEN id > {jobs} THEN {last_id} + id - {jobs} END, 'waiting', at,
            printf('{{"attempt":{{"number":1,"state":"waiting","delivery":{{"executor":"http://127.0.0.1:39999/","sent_at":%d,"placement":{{"rivals":3}}}},"pending":{{"wake_at":%d}}}}}}', at, at)
            FROM (SELECT id, (id - 1) % {jobs} + 1 AS job, {due_at} AS at FROM n);
            UPDATE runs SET state = 'succeeded', wake_at = NULL, finished_at = created_at + 9,
            details = printf('{{"attempt":{{"number":1,"state":"succeeded","delivery":{{"executor":"http://127.0.0.1:39999/","sent_at":%d,"left_after":%d,"placement":{{"rivals":3}}}},"finished_at":%d}}}}', created_at, 1 + id % 20, created_at + 9)
            WHERE id BETWEEN {last_id} + {first} AND {last_id} + {last};"#
        )
    };
    let batches = String::from_iter((1..=count).step_by(RUNS_AT_ONCE as usize).map(batch));
    format!(
        "{HASTE} {batches} UPDATE counters SET value = {last_id} + {count} WHERE name = 'run_id';
        PRAGMA journal_mode = WAL"
    )
}

fn numbers(first: i64, last: i64) -> String {
    format!(
        "WITH RECURSIVE n (id) AS (SELECT {first} UNION ALL SELECT id + 1 FROM n WHERE id < {last})"
    )
}
