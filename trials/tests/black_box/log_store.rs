//! Logs that outlive their executor and its disk, with a real S3 server and without any store.

use std::net::TcpListener;

use anyhow::{Context, Result};
use belfry_trials::api::{Api, http_client};
use belfry_trials::cluster::{Admin, GROUP, new_secret, shell_job};
use belfry_trials::database::{Database, Engine};
use belfry_trials::process::{Process, Program, Server, Signal};
use belfry_trials::wait::until;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

const ACCESS_KEY: &str = "belfry";
const TICKING: &str = "while true; do echo tick; sleep 0.1; done";

/// SeaweedFS on loopback, with the bucket `logs`.
struct S3 {
    process: Process,
    endpoint: String,
    secret_key: String,
}

impl S3 {
    async fn start() -> Result<Self> {
        let weed =
            Program::new(std::env::var("BELFRY_TEST_WEED").context("set BELFRY_TEST_WEED")?)?;
        let secret_key = new_secret();
        let credentials = json!([{"accessKey": ACCESS_KEY, "secretKey": secret_key}]);
        let config = json!({"identities": [{"name": "belfry", "credentials": credentials, "actions": ["Admin", "Read", "Write"]}]});
        std::fs::write(weed.folder().join("s3.json"), config.to_string())?;
        let parts = ["master", "volume", "filer", "s3"];
        let names = Vec::from_iter(
            parts.iter().flat_map(|part| [format!("{part}.port"), format!("{part}.port.grpc")]),
        );
        let listeners = names
            .iter()
            .map(|_| TcpListener::bind("127.0.0.1:0"))
            .collect::<Result<Vec<_>, _>>()?;
        let ports = listeners
            .into_iter()
            .map(|one| Ok(one.local_addr()?.port()))
            .collect::<Result<Vec<_>>>()?;
        let flags = "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=64 \
                     -volume.max=50 -volume.minFreeSpace=0 -s3 -s3.config=s3.json -s3.port.iceberg=0";
        let port_flags = names.iter().zip(&ports).map(|(name, port)| format!("-{name}={port}"));
        let process = weed.args(flags.split_whitespace()).args(port_flags).spawn()?;
        let (endpoint, bucket) = (
            format!("http://127.0.0.1:{}", ports[6]),
            format!("http://127.0.0.1:{}/buckets/logs/", ports[4]),
        );
        let client = http_client()?;
        until("S3 to answer", async || Ok(client.get(&endpoint).send().await.ok())).await?;
        client.post(bucket).send().await?.error_for_status()?;
        let assign = format!("http://127.0.0.1:{}/dir/assign?collection=logs", ports[0]);
        until("it to have room", async || {
            Ok(client.get(&assign).send().await?.error_for_status().ok())
        })
        .await?;
        Ok(Self { process, endpoint, secret_key })
    }

    fn flags<'a>(&'a self, secret_key: &'a str) -> [&'a str; 8] {
        let (endpoint, keys) =
            ("--log-store-endpoint", ["--log-store-access-key", "--log-store-secret-key"]);
        [
            "--log-store",
            "s3://logs/belfry/测试",
            endpoint,
            &self.endpoint,
            keys[0],
            ACCESS_KEY,
            keys[1],
            secret_key,
        ]
    }
}

struct Site {
    executor: Option<Server>,
    admin: Admin,
    _database: Database,
}

impl Site {
    async fn start(admin_flags: &[&str], executor_flags: &[&str]) -> Result<Self> {
        let (database, token) = (Database::fresh(Engine::Sqlite).await?, new_secret());
        let admin = Admin::start(&database, admin_flags).await?;
        admin.api.create_group(GROUP, &token).await?;
        let flags = ["--admin", admin.server.url(), "--app", GROUP, "--allow-scripts"];
        let executor = Server::start(
            Program::executor()?
                .args(flags)
                .args(executor_flags)
                .env("BELFRY_ACCESS_TOKEN", &token),
        )
        .await?;
        admin.api.executors(GROUP, 1).await?;
        Ok(Self { executor: Some(executor), admin, _database: database })
    }

    async fn run(&self, name: &str, source: &str, state: &str) -> Result<i64> {
        let api = &self.admin.api;
        Ok(api
            .run_in_state(
                api.trigger(api.create_job(&shell_job(name, source, json!({}))).await?).await?,
                state,
            )
            .await?
            .id)
    }

    /// With its data directory. A script that writes then ends of a broken pipe.
    fn destroy_executor(&mut self) -> Timestamp {
        self.executor = None;
        Timestamp::now()
    }
}

async fn has_all_of(api: &Api, run: i64, count: usize) -> Result<()> {
    let log = until("the log", async || {
        Ok(api.log(run).await.ok().filter(|log| log.contains("belfry: succeeded")))
    })
    .await?;
    let numbers =
        log.lines().filter_map(|line| line.split_once("stdout: ")?.1.parse::<usize>().ok());
    assert!(numbers.eq(1..=count), "{log:.500}");
    Ok(())
}

fn last_tick(log: &str) -> Option<Timestamp> {
    log.lines().rfind(|line| line.ends_with("stdout: tick"))?.split(' ').next()?.parse().ok()
}

#[tokio::test]
#[ignore = "needs SeaweedFS's weed at BELFRY_TEST_WEED"]
async fn s3_has_every_log_after_an_outage_and_the_loss_of_the_executor() -> Result<()> {
    let mut s3 = S3::start().await?;
    let mut site = Site::start(&s3.flags(&s3.secret_key), &[]).await?;
    let api = site.admin.api.clone();
    let large = site.run("large", "seq 100000", "succeeded").await?;

    s3.process.signal(Signal::STOP)?;
    let during_outage = site.run("first", "seq 10", "succeeded").await?;
    let ready = format!("{}/readyz", site.admin.server.url());
    let is_failing = async || {
        anyhow::Ok(
            http_client()?
                .get(&ready)
                .send()
                .await?
                .error_for_status()?
                .text()
                .await?
                .contains("log store"),
        )
    };
    until("the warning", async || Ok(is_failing().await?.then_some(()))).await?;
    let after_warning = site.run("second", "seq 20", "succeeded").await?;
    s3.process.signal(Signal::CONT)?;
    until("the store to work", async || Ok((!is_failing().await?).then_some(()))).await?;

    let running = site.run("running", TICKING, "running").await?;
    until("some seconds of it", async || {
        Ok((api.log(running).await?.matches("tick").count() > 60).then_some(()))
    })
    .await?;
    let just_finished = site.run("last", "seq 3000", "succeeded").await?;
    let destroyed_at = site.destroy_executor();

    for (run, count) in
        [(large, 100_000), (during_outage, 10), (after_warning, 20), (just_finished, 3_000)]
    {
        has_all_of(&api, run, count).await?;
    }
    let last = last_tick(&api.log(running).await?).context("the running attempt has no log")?;
    assert!(
        destroyed_at.duration_since(last) <= SignedDuration::from_secs(5),
        "{last} to {destroyed_at}"
    );

    let found = api.command(&["log", "search", "STDOUT: 99999"])?.run().await?;
    assert!(found.stderr.contains("was not searched"), "{found:?}");
    assert!(found.success()?.contains(&format!("{GROUP}/large run {large} line 100000: ")));
    assert_eq!(api.command(&["log", "search", "no such text"])?.run().await?.code, Some(1));
    Ok(())
}

#[tokio::test]
#[ignore = "needs SeaweedFS's weed at BELFRY_TEST_WEED"]
async fn a_wrong_key_is_reported_without_its_value() -> Result<()> {
    let s3 = S3::start().await?;
    let site = Site::start(&s3.flags("not-the-key"), &[]).await?;
    site.run("job", "true", "succeeded").await?;
    let complaint = async || {
        Ok(Some(site.admin.server.process.stderr()?)
            .filter(|log| log.contains("cannot be written")))
    };
    let log = until("the complaint", complaint).await?;
    assert!(
        log.contains("HTTP 403 SignatureDoesNotMatch")
            && !log.contains("not-the-key")
            && !log.contains("X-Amz"),
        "{log}"
    );
    Ok(())
}

#[tokio::test]
async fn a_folder_has_the_last_log_of_an_executor_that_has_drained() -> Result<()> {
    let mut site = Site::start(&["--log-store", "file://logs"], &[]).await?;
    let run = site.run("job", "seq 5000", "succeeded").await?;
    site.executor.as_mut().context("it runs")?.process.terminate().await?;
    site.destroy_executor();
    has_all_of(&site.admin.api, run, 5_000).await
}

#[tokio::test]
async fn the_end_of_a_log_that_is_past_its_cap_survives_a_crash_without_a_store() -> Result<()> {
    let mut site = Site::start(&[], &["--max-attempt-log-mib", "1"]).await?;
    let api = site.admin.api.clone();
    let run = site.run("job", &format!("seq 100000; echo the cause; {TICKING}"), "running").await?;
    let executor = site.executor.as_mut().context("it runs")?;
    let ticks = async || {
        Ok(api.get::<serde_json::Value>("/logs/search?q=tick").await?["items"].get(25).map(drop))
    };
    until("the admin to have its end", ticks).await?;
    executor.process.kill().await?;
    assert!(api.log(run).await?.contains("stdout: the cause\n"));

    executor.restart().await?;
    api.run_in_state(run, "lost").await?;
    let log = api.log(run).await?;
    assert!(
        log.contains("stdout: 1\n")
            && log.contains("were cut")
            && log.contains("stdout: the cause\n")
    );
    Ok(())
}

#[tokio::test]
async fn a_wrong_store_is_refused_at_the_start() -> Result<()> {
    for (store, words) in [
        ("/var/logs", "--log-store: must be file://DIR or s3://"),
        ("s3://key:hunter2@logs/x", "flags of their own"),
        ("file:///dev/null/logs", "cannot create"),
    ] {
        let outcome = Program::belfry()?.args(["serve", "--log-store", store]).run().await?;
        assert!(
            outcome.code == Some(2)
                && outcome.stderr.contains(words)
                && !outcome.stderr.contains("hunter2"),
            "{outcome:?}"
        );
    }
    Ok(())
}
