//! What a PostgreSQL on this machine spends on the runs: its CPU, and its sessions' waits for locks.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use belfry_trials::usage;
use belfry_trials::wait::sleep_until;
use jiff::Timestamp;
use sqlx::{Connection, PgConnection};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(37);
const WAITING: &str = "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

/// Waits through the measured seconds, and prints both for each run.
pub async fn watch(url: &str, jobs: u32, window: &Range<i64>) -> Result<()> {
    let mut connection = PgConnection::connect(url).await?;
    sleep_until(Timestamp::from_second(window.start)?).await;
    let (before, mut samples, mut waiting) = (usage::cpu_time_of_all("postgres")?, 0_u32, 0);
    let mut ticks = tokio::time::interval(SAMPLE_INTERVAL);
    while Timestamp::now().as_second() < window.end {
        ticks.tick().await;
        waiting += sqlx::query_scalar::<_, i64>(WAITING).fetch_one(&mut connection).await?;
        samples += 1;
    }
    let runs = f64::from(jobs) * (window.end - window.start) as f64;
    let cpu = usage::cpu_time_of_all("postgres")?.saturating_sub(before).as_secs_f64() * 1e6 / runs;
    let waits = waiting as f64 / f64::from(samples) * 1e6 / f64::from(jobs);
    println!("the database, per run: {cpu:.1} µs of CPU, {waits:.1} µs of waits for locks");
    Ok(())
}
