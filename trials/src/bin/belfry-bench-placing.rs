//! How the cost of items, pending triggers and a pool's queue grows with their number.
//! See `docs/internals/performance.md`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use belfry_executor::{Context, Executor};
use belfry_trials::api::Api;
use belfry_trials::cluster::{Admin, GROUP, new_secret};
use belfry_trials::database::Database;
use belfry_trials::process::{build_folder, build_release};
use belfry_trials::usage::cpu_time;
use belfry_trials::wait;
use clap::{Parser, value_parser};
use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::time::sleep;

const TRIGGERS_FOR_EACH: usize = 100;
const POOLED_JOBS: usize = 100;
const LONGEST: Duration = Duration::from_secs(600);

/// Measures each at a tenth of its size, and at its size.
#[derive(Parser)]
struct Options {
    /// Where to create the databases, which are removed afterwards [default: SQLite in the build folder]
    #[arg(long, value_name = "URL")]
    database_url: Option<String>,
    /// How many items, and how many waiting runs. There are 100 times as many triggers
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u16).range(10..=20_000))]
    size: u16,
    /// How long other work is watched beside what waits
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u16).range(1..=600))]
    seconds: u16,
    /// Measure the admin that lies beside this program, without building it
    #[arg(long)]
    no_build: bool,
}

struct Bench {
    admin: Admin,
    database: Database,
    /// Of each attempt that has started.
    lateness: Arc<Mutex<Vec<Duration>>>,
    seconds: u16,
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    if !options.no_build {
        build_release()?;
    }
    let on_disk = format!("sqlite://{}", build_folder()?.display());
    for size in [options.size / 10, options.size].map(usize::from) {
        let database =
            Database::create_at(options.database_url.as_ref().unwrap_or(&on_disk)).await?;
        let (admin, token) = (Admin::start(&database, &[]).await?, new_secret());
        admin.api.create_group(GROUP, &token).await?;
        let mut bench =
            Bench { admin, database, lateness: Arc::default(), seconds: options.seconds };
        let (noted, data) = (bench.lateness.clone(), TempDir::new_in(build_folder()?)?);
        let note = move |context: Context| {
            noted.lock().push(context.due_at().elapsed().unwrap_or_default());
            async { Ok(()) }
        };
        let builder = Executor::builder().admin(bench.admin.server.url()).app(GROUP).token(token);
        let builder = builder.listen(([127, 0, 0, 1], 0).into()).data_dir(data.path());
        let executor = builder.handler("note", note).start().await?;
        bench.api().executors(GROUP, 1).await?;
        bench.items(size).await?;
        bench.pool(size).await?;
        bench.triggers(size * TRIGGERS_FOR_EACH).await?;
        executor.shutdown().await?;
        bench.admin.server.process.hide_output();
    }
    Ok(())
}

impl Bench {
    fn api(&self) -> &Api {
        &self.admin.api
    }

    async fn job(&self, name: &str, mut job: Value) -> Result<i64> {
        (job["group"], job["name"]) = (GROUP.into(), name.into());
        job["task"] = json!({"type": "handler", "name": "note"});
        self.api().create_job(&job).await
    }

    /// The time and the admin's CPU time from `start` until `count` attempts have started.
    async fn timed<T>(
        &self,
        count: usize,
        start: impl Future<Output = Result<T>>,
    ) -> Result<(T, String)> {
        self.lateness.lock().clear();
        let (began, before) = (Instant::now(), cpu_time(self.admin.server.process.id())?);
        let started = start.await?;
        while self.lateness.lock().len() < count {
            ensure!(began.elapsed() < LONGEST, "not all have started");
            sleep(Duration::from_millis(5)).await;
        }
        let cpu = cpu_time(self.admin.server.process.id())? - before;
        Ok((started, format!("{:.2?}, {cpu:.2?} of CPU", began.elapsed())))
    }

    /// Fires 20 delayed triggers a second, and tells how late they start.
    async fn other_work(&self, job: i64) -> Result<String> {
        let (count, now) =
            (20 * u32::from(self.seconds), Timestamp::now() + Duration::from_secs(1));
        let order = async {
            for at in (0..count).map(|number| now + Duration::from_millis(50) * number) {
                self.api()
                    .post::<Value>(&format!("/jobs/{job}/trigger"), &json!({"at": at}))
                    .await?;
            }
            Ok(())
        };
        let (_, cost) = self.timed(count as usize, order).await?;
        let mut lateness = self.lateness.lock().clone();
        lateness.sort_unstable();
        Ok(format!(
            "{count} other runs: p99 {:.1?}, {cost}",
            lateness[(lateness.len() * 99).div_ceil(100) - 1]
        ))
    }

    async fn items(&self, count: usize) -> Result<()> {
        let for_each = json!({"items": Vec::from_iter(0..count), "concurrency": 10});
        let job = self.job("items", json!({"for_each": for_each})).await?;
        let (run, cost) = self.timed(count, self.api().trigger(job)).await?;
        ensure!(self.api().run_in_state(run, "succeeded").await?.attempts.len() == count);
        println!("{count} items, 10 at once: {cost}");
        Ok(())
    }

    async fn pool(&self, count: usize) -> Result<()> {
        self.api().post::<Value>("/pools", &json!({"name": "two", "slots": 0})).await?;
        let mut jobs = Vec::new();
        for number in 0..POOLED_JOBS {
            jobs.push(self.job(&format!("pooled-{number}"), json!({"pools": ["two"]})).await?);
        }
        let triggers =
            stream::iter(jobs.iter().cycle().take(count)).map(|&job| self.api().trigger(job));
        triggers.buffer_unordered(16).try_collect::<Vec<_>>().await?;
        let pool_has = async |field: &str, wanted: usize| {
            wait::until(field, async || {
                Ok((self.api().get::<Value>("/pools/two").await?[field] == wanted).then_some(()))
            })
            .await
        };
        pool_has("waiting", count).await?;
        let beside = self.other_work(self.job("other", json!({})).await?).await?;
        let slots = json!({"slots": 2});
        let (_, cost) =
            self.timed(count, self.api().call(Method::PUT, "/pools/two", Some(&slots))).await?;
        println!("{count} runs wait for a pool; {beside}; all through 2 slots: {cost}");
        pool_has("held", 0).await
    }

    /// One is ordered, and then copied in the database.
    async fn triggers(&self, count: usize) -> Result<()> {
        let (job, at) =
            (self.job("delayed", json!({})).await?, Timestamp::now() + Duration::from_secs(86_400));
        self.api().post::<Value>(&format!("/jobs/{job}/trigger"), &json!({"at": at})).await?;
        let mut stored = 1;
        while stored < count {
            let (more, shift) = (stored.min(count - stored), stored << 32);
            self.database.execute(format!(
                "INSERT INTO delayed_triggers (id, job_id, key_hash, due_at, pending_at, details) \
                 SELECT id + {shift}, job_id, CONCAT('key ', id + {shift}), due_at + {stored}, pending_at + {stored}, details \
                 FROM delayed_triggers WHERE job_id = {job} ORDER BY id LIMIT {more}; \
                 UPDATE trigger_queues SET pending = pending + {more} WHERE job_id = {job}"
            )).await?;
            stored += more;
        }
        let began = Instant::now();
        self.api().get::<Value>(&format!("/jobs/{job}/triggers")).await?;
        let listing = began.elapsed();
        println!(
            "{count} pending triggers; a page of them: {listing:.1?}; {}",
            self.other_work(job).await?
        );
        Ok(())
    }
}
