//! Real applications, unmodified, behind `belfry-executor --bridge`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use belfry_trials::api::{Api, Run, http_client};
use belfry_trials::cluster::{Cluster, GROUP};
use belfry_trials::database::Engine;
use belfry_trials::process::{Process, Program, Signal};
use belfry_trials::wait::until;
use reqwest::Method;
use serde_json::{Value, json};

use crate::stock_executors::{
    groovy, handler, java_application, labels_pools_and_items, peers, script,
};

const ADMIN_PATH: &str = "/xxl-job-admin";

struct Bridged {
    application: Process,
    bridge: Process,
    application_program: Program,
    bridge_program: Program,
    /// Its bridge is restarted with SIGTERM, and otherwise with `kill -9`.
    is_gentle: bool,
    /// Of the bridge, without a path.
    url: String,
    cluster: Cluster,
}

impl Bridged {
    /// `program` takes its admin's URL with that path, its app name and its token.
    async fn start(
        program: Program,
        path: &str,
        log_dir: Option<&str>,
        flags: &[&str],
    ) -> Result<Self> {
        let cluster = Cluster::start(Engine::Sqlite, 0).await?;
        let log_dir =
            log_dir.map(|dir| format!("--bridge-log-dir={}", program.folder().join(dir).display()));
        let bridge_program =
            Program::executor()?.args(["--admin", cluster.admin.server.url(), "--app", GROUP]);
        let bridge_program = bridge_program
            .args(flags)
            .args(["--drain-seconds", "3"])
            .args(log_dir)
            .env("BELFRY_ACCESS_TOKEN", &cluster.token);
        let mut bridge = bridge_program.clone().args(["--bridge", "127.0.0.1:0"]).spawn()?;
        let url = bridge.printed_after("admin address is ").await?.replace(ADMIN_PATH, "");
        let bridge_program = bridge_program.args(["--bridge", url.trim_start_matches("http://")]);
        let application_program = program.args([&format!("{url}{path}"), GROUP, &cluster.token]);
        let application = application_program.spawn()?;
        cluster.api().executors(GROUP, 1).await?;
        let is_gentle = flags.contains(&"--outbound");
        Ok(Self {
            is_gentle,
            application,
            bridge,
            application_program,
            bridge_program,
            url,
            cluster,
        })
    }

    fn api(&self) -> &Api {
        self.cluster.api()
    }

    async fn job(&self, name: &str, task: Value, mut job: Value) -> Result<i64> {
        (job["group"], job["name"], job["task"]) = (GROUP.into(), name.into(), task);
        self.api().create_job(&job).await
    }

    async fn run(&self, name: &str, task: Value, fields: Value) -> Result<i64> {
        self.api().trigger(self.job(name, task, fields).await?).await
    }

    async fn ends(&self, run: i64, state: &str, reason: &str) -> Result<Run> {
        let run = self.api().run_in_state(run, state).await?;
        ensure!(run.reason.as_deref().unwrap_or_default().contains(reason), "{run:#?}");
        Ok(run)
    }

    async fn start_and_reach(&self, job: i64, state: &str) -> Result<i64> {
        Ok(self.api().run_in_state(self.api().trigger(job).await?, state).await?.id)
    }

    async fn kill(&self, run: i64) -> Result<()> {
        self.api().kill(run).await?;
        self.ends(run, "killed", "killed by").await.map(drop)
    }

    /// What every library gets from the bridge.
    async fn keeps_the_promise(&mut self) -> Result<()> {
        labels_pools_and_items(self.api(), &self.api().executors(GROUP, 1).await?[0]).await?;
        self.api()
            .call(
                Method::PUT,
                &format!("/groups/{GROUP}/secrets/db"),
                Some(&json!({"value": "correct-horse"})),
            )
            .await?;
        let params =
            json!({"params": "世界 ${belfry.run_id}/${belfry.attempt} ${belfry.secret.db}"});
        let run =
            self.ends(self.run("greet", handler("greet"), params).await?, "succeeded", "").await?;
        let log = self.api().log(run.id).await?;
        assert!(
            log.matches(&format!("hello, 世界 {}/1 ***", run.id)).count() == 1
                && !log.contains("horse"),
            "{log}"
        );
        assert!(
            run.started_at.is_some() && run.attempts[0].message.starts_with("greeted"),
            "{run:#?}"
        );
        for (name, timeout, state, reason) in [
            ("fail", 0, "failed", "the ledger is locked"),
            ("unknown", 0, "failed", "refused it"),
            ("hang", 1, "timed_out", "timeout"),
        ] {
            self.ends(
                self.run(name, handler(name), json!({"timeout_seconds": timeout})).await?,
                state,
                reason,
            )
            .await?;
        }

        // There is a queue, a kill spares the others, and a start is when the handler begins.
        let job = self.job("serial", handler("hang"), json!({})).await?;
        let first = self.start_and_reach(job, "running").await?;
        let (second, third) = (
            self.start_and_reach(job, "queued").await?,
            self.start_and_reach(job, "queued").await?,
        );
        self.kill(second).await?;
        assert_eq!(self.api().run(first).await?.state, "running");
        self.kill(first).await?;
        let started_at = self.api().run_in_state(third, "running").await?.started_at;
        assert!(started_at >= self.api().run(first).await?.finished_at);

        // The application goes on while its bridge restarts.
        match self.is_gentle {
            true => ensure!(self.bridge.terminate().await?.success()),
            false => self.bridge.kill().await?,
        }
        self.bridge = self.bridge_program.spawn()?;
        let is_resumed = async || {
            Ok(self
                .api()
                .log(third)
                .await
                .ok()
                .filter(|log| log.contains("the bridge has restarted")))
        };
        until("the bridge to take it up again", is_resumed).await?;
        let fourth = self.start_and_reach(job, "queued").await?;
        self.kill(third).await?;
        assert_eq!(self.api().run(third).await?.started_at, started_at);

        // Its death loses only what it was running, and the rest waits for its return.
        self.api().run_in_state(fourth, "running").await?;
        let fifth = self.start_and_reach(job, "queued").await?;
        self.application.kill().await?;
        self.ends(fourth, "lost", "the application ended").await?;
        self.api().executors(GROUP, 0).await?;
        self.application = self.application_program.spawn()?;
        assert_eq!(self.api().run_in_state(fifth, "running").await?.attempts.len(), 1);
        self.kill(fifth).await
    }

    async fn removes_the_log_files(&self, dir: &str) -> Result<()> {
        let dir = self.application_program.folder().join(dir);
        ensure!(dir.is_dir(), "the application has made no {}", dir.display());
        until("the log files to go", async || Ok(run_logs(&dir).is_empty().then_some(())))
            .await
            .with_context(|| format!("left: {:?}", run_logs(&dir)))
    }
}

/// The files that are named after a run.
fn run_logs(dir: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_of_run = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        stem.trim_start_matches("pyxxl-").parse::<u64>().is_ok()
    };
    entries
        .flat_map(|path| if path.is_dir() { run_logs(&path) } else { vec![path] })
        .filter(is_of_run)
        .collect()
}

const LISTEN: [&str; 2] = ["--listen", "127.0.0.1:0"];

#[tokio::test]
#[ignore = "needs trials/peers built at BELFRY_TEST_PEERS"]
async fn every_built_java_application_gets_the_full_promise() -> Result<()> {
    let mut versions = 0;
    for entry in std::fs::read_dir(peers()?)?.flatten() {
        if let Some(version) = entry.file_name().to_string_lossy().strip_prefix("java-") {
            // With and without its folder, and outbound or not.
            java(&entry.path(), version, versions % 2 == 0)
                .await
                .with_context(|| format!("xxl-job-core {version}"))?;
            versions += 1;
        }
    }
    ensure!(versions > 0, "BELFRY_TEST_PEERS has no Java executor");
    Ok(())
}

async fn java(classes: &Path, version: &str, has_folder: bool) -> Result<()> {
    let (log_dir, flags) =
        if has_folder { (Some("xxl-job-logs"), &["--outbound"][..]) } else { (None, &LISTEN[..]) };
    let mut bridged =
        Bridged::start(java_application(classes)?, ADMIN_PATH, log_dir, flags).await?;
    bridged.keeps_the_promise().await?;
    for (name, task) in
        [("groovy", groovy(version)), ("shell", script("shell", "echo \"你好, $1\""))]
    {
        let run = bridged
            .ends(bridged.run(name, task, json!({"params": "世界"})).await?, "succeeded", "")
            .await?;
        let log = bridged.api().log(run.id).await?;
        assert!(
            log.lines().any(|line| line.contains("application: ") && line.ends_with("你好, 世界")),
            "{log}"
        );
    }

    // A drain lets the running attempt finish, and nothing starts until the application is new.
    let gate = bridged.application_program.folder().join("gate");
    let waits = script("shell", &format!("until [ -e {} ]; do sleep 0.05; done", gate.display()));
    let job = bridged.job("deployed", waits, json!({})).await?;
    let (running, queued) = (
        bridged.start_and_reach(job, "running").await?,
        bridged.start_and_reach(job, "queued").await?,
    );
    let drain = http_client()?
        .post(format!("{}/drain", bridged.url))
        .header("XXL-JOB-ACCESS-TOKEN", &bridged.cluster.token);
    let release = async {
        bridged.api().executors(GROUP, 0).await?;
        anyhow::Ok(std::fs::write(&gate, "")?)
    };
    let (drained, ()) =
        tokio::try_join!(async { Ok(drain.send().await?.json::<Value>().await?) }, release)?;
    assert_eq!(drained["code"], 200);
    bridged.application.terminate().await?;
    bridged.ends(running, "succeeded", "").await?;
    assert_eq!(bridged.api().run(queued).await?.state, "waiting");
    bridged.application = bridged.application_program.spawn()?;
    bridged.ends(queued, "succeeded", "").await?;
    if let Some(dir) = log_dir { bridged.removes_the_log_files(dir).await } else { Ok(()) }
}

#[tokio::test]
#[ignore = "needs trials/peers built at BELFRY_TEST_PEERS"]
async fn a_go_application_gets_a_queue_and_true_results() -> Result<()> {
    let flags = ["--outbound", "--allow-scripts"];
    let mut bridged =
        Bridged::start(Program::new(peers()?.join("go"))?, ADMIN_PATH, None, &flags).await?;
    bridged.keeps_the_promise().await?;
    let run = bridged
        .run("shell", script("shell", "echo $WHERE"), json!({"env": {"WHERE": "on the bridge"}}))
        .await?;
    bridged.api().log_with(run, "stdout: on the bridge").await?;

    // Its library would mix up the results of two jobs that run one handler at once.
    let first = bridged
        .start_and_reach(bridged.job("one", handler("hang"), json!({})).await?, "running")
        .await?;
    let second = bridged
        .start_and_reach(bridged.job("two", handler("hang"), json!({})).await?, "queued")
        .await?;
    bridged.kill(first).await?;
    bridged.api().log_with(second, "hanging").await?;
    bridged.kill(second).await?;

    // It never sends a result twice.
    bridged.application.signal(Signal::STOP)?;
    let run = bridged
        .start_and_reach(bridged.job("outage", handler("greet"), json!({})).await?, "running")
        .await?;
    bridged.cluster.admin.server.process.kill().await?;
    bridged.application.signal(Signal::CONT)?;
    until("the result to be refused", async || {
        Ok(bridged.bridge.stderr()?.contains("cannot deliver results").then_some(()))
    })
    .await?;
    bridged.cluster.admin.server.restart().await?;
    bridged.ends(run, "succeeded", "").await.map(drop)
}

#[tokio::test]
#[ignore = "needs a Python with pyxxl at BELFRY_TEST_PYXXL_PYTHON"]
async fn a_pyxxl_application_gets_the_full_promise() -> Result<()> {
    let python =
        std::env::var("BELFRY_TEST_PYXXL_PYTHON").context("set BELFRY_TEST_PYXXL_PYTHON")?;
    for log_dir in [None, Some("logs")] {
        let program = Program::new(&python)?.args(["-c", include_str!("pyxxl_app.py")]);
        let mut bridged = Bridged::start(program, "", log_dir, &LISTEN).await?;
        bridged.keeps_the_promise().await?;
        if let Some(dir) = log_dir {
            bridged.removes_the_log_files(dir).await?;
        }
    }
    Ok(())
}
