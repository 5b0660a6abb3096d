//! A row of `xxl_job_log` as a run. XXL-JOB has a row for each retry and shard, and so each is a run.

use std::collections::HashMap;

use anyhow::{Context, Result};
use belfry_common::wire::SUCCESS;

use super::Options;
use super::tables::{Row, Tables};
use crate::base::time::{DAY, timestamp};
use crate::base::{JobId, Millis, input};
use crate::executors::group;
use crate::runs::attempt::{Attempt, Delivery};
use crate::runs::run::{Cause, State};
use crate::texts::Text;
use crate::xxl_job::import::model::SourceRun;

/// They are stored in the import's one transaction, which a live admin may have to wait for.
pub const MAX_RUNS: usize = 100_000;
const COLUMNS: &str = "id job_id executor_address executor_param trigger_time trigger_code \
                       trigger_msg~ handle_time handle_code handle_msg~";
const TIMED_OUT: i64 = 502;
/// After this long without a result, a run is taken for one that XXL-JOB has lost.
const WAIT_LIMIT: Millis = DAY;
/// The cause is stored only in the first line of a message, in the admin's language.
const CAUSES: [(Cause, [&str; 3]); 4] = [
    (Cause::Api, ["Api trigger", "API触发", "API觸發"]),
    (Cause::Manual, ["Manual", "手动", "手動"]),
    (Cause::Parent, ["Parent", "父任务", "父任務"]),
    (Cause::Misfire, ["Misfire", "调度过期", "調度過期"]),
];
const RETRY: [&str; 3] = ["retry", "重试", "重試"];

pub async fn read(tables: &mut Tables, since: Millis, options: &Options) -> Result<Vec<SourceRun>> {
    let since = datetime(since, options);
    let rest = format!("WHERE t.trigger_time >= '{since}' ORDER BY t.id DESC LIMIT {MAX_RUNS}");
    let rows = tables.select("xxl_job_log", COLUMNS, &rest).await?;
    let mut last_causes = HashMap::new();
    let runs = rows.iter().rev().filter_map(|row| {
        let last_cause = last_causes.entry(row.int("job_id")).or_insert(Cause::Schedule);
        *last_cause = cause(row.text("trigger_msg")).unwrap_or(*last_cause);
        run(row, *last_cause, options.now)
    });
    Ok(runs.collect())
}

fn datetime(time: Millis, options: &Options) -> impl std::fmt::Display {
    options.db_zone.to_datetime(timestamp(time)).strftime("%Y-%m-%d %H:%M:%S")
}

/// When each job's schedule last fired it. A row whose cause is not written yet counts as such.
pub async fn last_firings(
    tables: &mut Tables,
    since: Millis,
    options: &Options,
) -> Result<HashMap<JobId, Millis>> {
    let others =
        CAUSES.iter().filter(|(cause, _)| !cause.is_scheduled()).flat_map(|(_, words)| words);
    let is_not = |word| {
        format!(" AND INSTR(SUBSTRING_INDEX(COALESCE(trigger_msg, ''), '<br>', 1), '{word}') = 0")
    };
    let sql = format!(
        "SELECT CAST(job_id AS CHAR) AS job_id, CAST(MAX(trigger_time) AS CHAR) AS fired_at \
         FROM xxl_job_log WHERE trigger_time >= '{}'{} GROUP BY job_id",
        datetime(since, options),
        String::from_iter(others.chain(&RETRY).map(is_not))
    );
    let rows = tables.query(sql).await.context("cannot read xxl_job_log")?;
    Ok(rows.iter().filter_map(|row| Some((row.int("job_id"), row.time("fired_at")?))).collect())
}

/// `None` for a retry, which gets the cause of the job's row before it.
fn cause(told: &str) -> Option<Cause> {
    let first_line = told.split("<br>").next().unwrap_or_default();
    let says = |words: &[&str]| words.iter().any(|word| first_line.contains(word));
    let named = CAUSES.iter().find(|(_, words)| says(words));
    (!says(&RETRY)).then(|| named.map_or(Cause::Schedule, |(cause, _)| *cause))
}

fn run(row: &Row, cause: Cause, now: Millis) -> Option<SourceRun> {
    let (fired_at, told) = (row.time("trigger_time")?, row.text("trigger_msg"));
    let mut attempt = Attempt { id: row.int("id"), number: 1, ..Attempt::default() };
    let executor = group::clean_address("", row.text("executor_address")).ok();
    attempt.delivery =
        executor.map(|executor| Delivery { executor, sent_at: fired_at, ..Delivery::default() });
    let (result, success) = (plain(row.text("handle_msg")), i64::from(SUCCESS));
    let ending = match (row.int("trigger_code"), row.int("handle_code")) {
        (_, code) if code == success => Some((State::Succeeded, result)),
        (_, TIMED_OUT) => Some((State::TimedOut, result)),
        (code, 0) if code != 0 && code != success => {
            attempt.refused = true;
            let last_line = told.rsplit("<br>").map(plain).find(|line| !line.is_empty());
            Some((
                State::Failed,
                format!("XXL-JOB could not start it: {}", last_line.unwrap_or_default()),
            ))
        }
        (_, 0) => (now - fired_at > WAIT_LIMIT)
            .then(|| (State::Lost, "XXL-JOB has no result for it".into())),
        _ => Some((State::Failed, result)),
    };
    if let Some((state, message)) = ending {
        attempt.end(state, Text::plain(message), row.time("handle_time").unwrap_or(fired_at));
    }
    Some(SourceRun {
        job_id: row.int("job_id"),
        cause,
        fired_at,
        params: row.text("executor_param").replace('\0', "\u{fffd}"),
        attempt,
    })
}

fn plain(html: &str) -> String {
    input::message(&html.replace("<br>", "\n"))
}
