//! XXL-JOB's real Java and Go executors, in the applications of `trials/peers`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use belfry_trials::api::{Api, Run};
use belfry_trials::cluster::{Cluster, GROUP};
use belfry_trials::database::Engine;
use belfry_trials::process::{Process, Program};
use reqwest::Method;
use serde_json::{Value, json};

#[tokio::test]
#[ignore = "needs trials/peers built at BELFRY_TEST_PEERS"]
async fn every_built_java_executor_runs_all_kinds_of_job() -> Result<()> {
    let mut versions = 0;
    for entry in std::fs::read_dir(peers()?)? {
        let entry = entry?;
        if let Some(version) = entry.file_name().to_string_lossy().strip_prefix("java-") {
            java(entry.path(), version).await.with_context(|| format!("xxl-job-core {version}"))?;
            println!("passed with xxl-job-core {version}");
            versions += 1;
        }
    }
    ensure!(versions > 0, "BELFRY_TEST_PEERS has no Java executor");
    Ok(())
}

#[tokio::test]
#[ignore = "needs trials/peers built at BELFRY_TEST_PEERS"]
async fn the_go_executor_runs_handlers() -> Result<()> {
    let pair = Pair::start(|| Program::new(peers()?.join("go"))).await?;
    pair.handlers().await?;
    let job = pair.job("unqueued", handler("hang"), json!({"routing": "first"})).await?;
    let running = pair.hanging(job).await?;
    pair.ends(pair.api().trigger(job).await?, "failed", "There are tasks running").await?;
    pair.kill(running).await?;
    pair.routing().await
}

pub fn peers() -> Result<PathBuf> {
    let folder = std::env::var_os("BELFRY_TEST_PEERS");
    Ok(folder
        .context("set BELFRY_TEST_PEERS to the folder that trials/peers/build.sh fills")?
        .into())
}

pub fn java_application(folder: &Path) -> Result<Program> {
    let class_path = format!("{0}:{0}/*", folder.display());
    // Before Java 18, the encoding of scripts and logs is the locale's.
    let flags = ["-Xmx128m", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp"];
    Ok(Program::new("java")?
        .env("LC_ALL", "C.UTF-8")
        .args(flags)
        .args([&class_path, "Application"]))
}

async fn java(folder: PathBuf, version: &str) -> Result<()> {
    let pair = Pair::start(|| java_application(&folder)).await?;
    pair.handlers().await?;
    pair.queues().await?;
    labels_pools_and_items(pair.api(), &pair.executors[1].0).await?;
    pair.scripts(version).await?;
    pair.routing().await
}

pub fn handler(name: &str) -> Value {
    json!({"type": "handler", "name": name})
}

pub fn script(language: &str, source: &str) -> Value {
    json!({"type": "script", "language": language, "source": source})
}

pub fn groovy(version: &str) -> Value {
    let method = if version.starts_with("2.2.") {
        r#"com.xxl.job.core.biz.model.ReturnT<String> execute(String params) {
            com.xxl.job.core.log.XxlJobLogger.log("你好, " + params)
            return SUCCESS
        }"#
    } else {
        r#"void execute() {
            def job = com.xxl.job.core.context.XxlJobHelper
            job.log("你好, " + job.getJobParam())
        }"#
    };
    let class =
        format!("class Greeting extends com.xxl.job.core.handler.IJobHandler {{ {method} }}");
    script("groovy", &class)
}

/// For an application with the handler `greet`, which has joined at `address`.
pub async fn labels_pools_and_items(api: &Api, address: &str) -> Result<()> {
    api.call(Method::POST, "/pools", Some(&json!({"name": "one", "slots": 1}))).await?;
    let labels = json!({"address": address, "labels": ["gpu"]});
    api.call(Method::POST, &format!("/groups/{GROUP}/labels"), Some(&labels)).await?;
    let job = json!({"group": GROUP, "name": "each", "task": handler("greet"), "requires": ["gpu"],
        "pools": ["one"], "params": "${belfry.item}", "for_each": {"items": ["甲", "b"], "concurrency": 2}});
    let run = api.trigger(api.create_job(&job).await?).await?;
    let attempts = api.run_in_state(run, "succeeded").await?.attempts;
    ensure!(
        attempts.len() == 2 && attempts.iter().all(|one| one.executor.as_deref() == Some(address))
    );
    api.log_with(run, "hello, 甲").await.map(drop)
}

/// Two executors in one group.
struct Pair {
    /// In routing order, with their addresses.
    executors: Vec<(String, Process)>,
    cluster: Cluster,
}

impl Pair {
    async fn start(program: impl Fn() -> Result<Program>) -> Result<Self> {
        let cluster = Cluster::start(Engine::Sqlite, 0).await?;
        let admin_url = format!("{}/xxl-job-admin", cluster.admin.server.url());
        let mut executors: Vec<(String, Process)> = Vec::new();
        for count in 1..=2 {
            let process = program()?.args([&admin_url, GROUP, &cluster.token]).spawn()?;
            let mut listed = cluster.api().executors(GROUP, count).await?;
            listed.retain(|address| executors.iter().all(|(known, _)| known != address));
            executors.push((listed.pop().context("no new address")?, process));
        }
        executors.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Self { executors, cluster })
    }

    fn api(&self) -> &Api {
        self.cluster.api()
    }

    async fn job(&self, name: &str, task: Value, mut job: Value) -> Result<i64> {
        (job["group"], job["name"], job["task"]) = (GROUP.into(), name.into(), task);
        job["params"] = "世界 <b>".into();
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

    /// Starts a run of `hang`, and reads its log while it runs.
    async fn hanging(&self, job: i64) -> Result<i64> {
        let run = self.api().trigger(job).await?;
        self.api().log_with(run, "hanging").await.map(|_| run)
    }

    async fn kill(&self, run: i64) -> Result<()> {
        self.api().kill(run).await?;
        self.ends(run, "killed", "killed by").await.map(drop)
    }

    async fn handlers(&self) -> Result<()> {
        let run = self.run("greet", handler("greet"), json!({"routing": "broadcast"})).await?;
        let shards = self.ends(run, "succeeded", "").await?.attempts;
        assert_eq!(shards.len(), 2);
        for (shard, (attempt, (address, _))) in shards.iter().zip(&self.executors).enumerate() {
            assert_eq!(attempt.message, format!("greeted as shard {shard} of 2"));
            assert_eq!(attempt.executor.as_ref(), Some(address));
        }
        let log = self.api().log(run).await?;
        assert!(log.matches("hello, 世界 <b>").count() == 2 && !log.contains("<br>"), "{log}");

        let discards = json!({"routing": "first", "blocking": "discard_later"});
        let job = self.job("discards", handler("hang"), discards).await?;
        let running = self.hanging(job).await?;
        self.ends(self.api().trigger(job).await?, "skipped", "discarded").await?;
        self.kill(running).await?;

        for (name, timeout, state, reason) in [
            ("fail", 0, "failed", "the ledger is locked"),
            ("unknown", 0, "failed", "refused it"),
            ("hang", 1, "timed_out", "timeout"),
        ] {
            let run = self.run(name, handler(name), json!({"timeout_seconds": timeout})).await?;
            self.ends(run, state, reason).await?;
        }
        Ok(())
    }

    async fn queues(&self) -> Result<()> {
        let job = self.job("serial", handler("hang"), json!({"routing": "first"})).await?;
        let (running, queued) = (self.hanging(job).await?, self.api().trigger(job).await?);
        self.api().run_in_state(queued, "queued").await?;
        assert_eq!(self.api().log(queued).await?, "");
        self.kill(running).await?;
        self.ends(queued, "killed", "killed along with").await?;

        let covers = json!({"routing": "first", "blocking": "cover_early"});
        let job = self.job("covers", handler("hang"), covers).await?;
        let (covered, covering) = (self.hanging(job).await?, self.hanging(job).await?);
        self.ends(covered, "killed", "covered by").await?;
        self.kill(covering).await
    }

    async fn scripts(&self, version: &str) -> Result<()> {
        let shell = script("shell", "echo \"你好, $1 $2/$3\"; exit $2");
        let run = self.run("shell", shell, json!({"routing": "broadcast"})).await?;
        self.ends(run, "failed", "shard 1: script exit value(1)").await?;
        for shard in 0..2 {
            self.api().log_with(run, &format!("你好, 世界 <b> {shard}/2")).await?;
        }

        let run = self.run("groovy", groovy(version), json!({})).await?;
        self.ends(run, "succeeded", "").await?;
        self.api().log_with(run, "你好, 世界 <b>").await.map(drop)
    }

    /// Ends both executors.
    async fn routing(mut self) -> Result<()> {
        let job = self.job("busyover", handler("hang"), json!({"routing": "busyover"})).await?;
        let runs = [self.hanging(job).await?, self.hanging(job).await?];
        self.ends(self.api().trigger(job).await?, "failed", "no executor is free").await?;
        for (run, (address, _)) in runs.into_iter().zip(&self.executors) {
            assert_eq!(self.api().run(run).await?.attempts[0].executor.as_ref(), Some(address));
            self.kill(run).await?;
        }

        let job = self.job("failover", handler("greet"), json!({"routing": "failover"})).await?;
        for position in 0..2 {
            let run = self.ends(self.api().trigger(job).await?, "succeeded", "").await?;
            let (address, process) = &mut self.executors[position];
            assert_eq!(run.attempts[0].executor.as_ref(), Some(&*address));
            if position == 0 {
                process.kill().await?
            } else {
                process.terminate().await.map(drop)?
            }
        }
        // The one that crashed is still listed, and the other has left.
        assert_eq!(self.api().executors(GROUP, 1).await?, [self.executors[0].0.clone()]);
        Ok(())
    }
}
