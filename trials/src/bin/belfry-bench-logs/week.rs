//! A week of runs, and logs for them that compress about as real ones do.

use std::fmt::Write;
use std::time::Duration;

use anyhow::Result;
use belfry_common::client::{Client, Peer, json};
use belfry_common::logs::{Lines, Receipt, Upload, route};
use belfry_common::tls::Authorities;
use belfry_common::wire::Reply;
use belfry_trials::cluster::GROUP;
use belfry_trials::database::Database;
use belfry_trials::wait::{PATIENCE, until};
use jiff::Timestamp;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// Only the first run logs it.
pub const RARE_TEXT: &str = "chargeback-4711";

const WEEK: i64 = 7 * 86_400_000;
const BYTES_PER_RUN: usize = 2_450;
/// About 35 minutes of the usual week, and so much that the admin does not merge it again.
const RUNS_PER_UPLOAD: usize = 7_000;

pub struct Week {
    jobs: i64,
    runs: i64,
    start: i64,
}

impl Week {
    pub fn new(jobs: i64, runs: i64) -> Self {
        Self { jobs, runs, start: Timestamp::now().as_millisecond() - WEEK - 60_000 }
    }

    pub fn job_of(&self, run: i64) -> i64 {
        1 + run % self.jobs
    }

    fn sent_at(&self, run: i64) -> i64 {
        self.start + run * WEEK / self.runs
    }

    /// Straight into SQLite, while no admin runs.
    pub async fn add_runs(&self, database: &Database) -> Result<()> {
        let Self { jobs, runs, start } = self;
        let sql = format!(
            r#"WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < {runs})
               INSERT INTO runs (id, job_id, group_id, revision, cause, scheduled_for, shift, created_at, root_id, state, finished_at, details)
               SELECT id, 1 + id % {jobs}, 1, 1, 'manual', at, 0, at, id, 'succeeded', at,
                      '{{"attempt":{{"number":1,"state":"succeeded","delivery":{{"executor":"outbound://gone","journal":"j","sent_at":' || at || '}}}}}}'
               FROM (SELECT id, {start} + id * {WEEK} / {runs} AS at FROM ids);
               UPDATE counters SET value = {runs} WHERE name = 'run_id'"#
        );
        database.execute(sql).await
    }

    /// As an executor sends them. Returns the bytes of text, once all are in the store.
    pub async fn upload(&self, admin_url: &str, token: &str) -> Result<usize> {
        let (client, admin) =
            (Client::new(&Authorities::default())?, Peer { address: admin_url, app: GROUP, token });
        let send = async |upload: &Upload| {
            let body = json(upload);
            until("the admin to take an upload", async || {
                let reply: Reply<Receipt> =
                    client.post(admin, route::UPLOAD, body.clone(), PATIENCE).await?;
                if reply.data.is_none() {
                    tokio::time::sleep(Duration::from_millis(200)).await;
                }
                Ok(reply.data)
            })
            .await
        };
        let (mut dice, mut bytes, mut receipts) = (SmallRng::seed_from_u64(21), 0, Vec::new());
        for runs in Vec::from_iter(1..=self.runs).chunks(RUNS_PER_UPLOAD) {
            let lines = Vec::from_iter(runs.iter().map(|&run| self.log_of(run, &mut dice)));
            bytes += lines.iter().map(|lines| lines.text.len()).sum::<usize>();
            receipts = Vec::from_iter(send(&Upload { lines, receipts: Vec::new() }).await?.receipt);
        }
        let question = Upload { lines: Vec::new(), receipts };
        until("the last object", async || Ok(send(&question).await?.stored.pop())).await?;
        Ok(bytes)
    }

    fn log_of(&self, run: i64, dice: &mut SmallRng) -> Lines {
        let (job, sent_at) = (self.job_of(run), self.sent_at(run));
        let (mut text, mut now) = (String::with_capacity(2 * BYTES_PER_RUN), sent_at);
        while text.len() < BYTES_PER_RUN {
            now += dice.random_range(1..400);
            let (order, millis) =
                (dice.random_range(10_000_000..99_999_999), dice.random_range(1..900));
            let _infallible = write!(
                text,
                "{:.3} INFO  stdout: ",
                Timestamp::from_millisecond(now).unwrap_or_default()
            );
            let _infallible = match dice.random_range(0..5) {
                0 => writeln!(
                    text,
                    "order {order} settled for {}.{:02} EUR",
                    dice.random_range(1..5_000),
                    millis % 100
                ),
                1 => writeln!(
                    text,
                    "GET /api/v2/shops/{job}/orders/{order} 200 in {millis} ms, trace {:016x}",
                    dice.random::<u64>()
                ),
                2 => writeln!(
                    text,
                    "com.example.billing.Job{job}Service - batch {} has {millis} rows",
                    dice.random_range(1..50)
                ),
                3 => writeln!(text, "对账完成：渠道流水 {order}，耗时 {millis} 毫秒"),
                _ => writeln!(
                    text,
                    "SELECT id, amount FROM ledger_{job} WHERE account = {order} took {millis} ms"
                ),
            };
        }
        if run == 1 {
            text += &format!("{RARE_TEXT}\n");
        }
        Lines { job_id: job as i32, log_id: run, log_date_time: sent_at, first_line: 1, text }
    }
}
