//! Replays each capture: the executor's calls are sent as they were, and our admin is made to ask
//! for each of the executor's replies.

use std::collections::{BTreeMap, HashMap};
use std::mem::discriminant;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use belfry_admin::base::Millis;
use belfry_admin::logs;
use belfry_admin::runs::dispatch::Target;
use belfry_common::wire::{self, route};
use belfry_trials::database::Engine::Sqlite;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::capture::{self, Exchange, Playback};
use super::endings;
use crate::history_rig::administrator;
use crate::rig::{Rig, START, text};

const CAPTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/xxl-job-executors");
const APP: &str = "demo-app";
const TOKEN: &str = "test-token";
/// The run whose log is asked for when the capture names an unknown one.
const FIRST_LOG_ID: i64 = 101;

#[tokio::test]
async fn every_captured_executor_is_understood_and_its_runs_end_truly() -> Result<()> {
    let mut replays = Vec::new();
    for entry in std::fs::read_dir(CAPTURES)? {
        let file = entry?.path();
        if !file.ends_with("README.md") {
            replays.push(async move { replay(&file).await.context(file.display().to_string()) });
        }
    }
    ensure!(!replays.is_empty(), "{CAPTURES} has no captures");
    try_join_all(replays).await.map(drop)
}

async fn replay(file: &Path) -> Result<()> {
    let endings = endings::of(&file.file_stem().unwrap_or_default().to_string_lossy())?;
    let mut stage = Stage::set(capture::read(file)?).await?;
    for (exchange, line) in stage.capture.clone().iter().zip(1..) {
        stage.play(exchange).await.with_context(|| format!("line {line}: {}", exchange.note))?;
    }
    stage.executor.keep_saying(stage.noted("idleBeat while idle")?);
    stage.rig.watch_for(130).await?;
    ensure!(stage.runs.keys().eq(endings.keys()), "it has the runs {:?}", stage.runs.keys());
    for (log_id, (state, reason)) in endings {
        let ended = stage.rig.expect_saying(stage.runs[&log_id], state, reason).await;
        ended.with_context(|| format!("logId {log_id}"))?;
    }
    Ok(())
}

struct Stage {
    rig: Rig,
    executor: Playback,
    capture: Vec<Exchange>,
    /// The playback's, with the captured path and slash.
    address: String,
    /// By name.
    jobs: HashMap<String, i64>,
    /// By the captured `logId`.
    runs: BTreeMap<i64, i64>,
    /// By the captured `logId`: the captured trigger's date, and that of ours.
    dates: HashMap<i64, (Value, Value)>,
    /// The first run of each captured job.
    first_runs: HashMap<i64, i64>,
    extra_jobs: usize,
}

impl Stage {
    async fn set(capture: Vec<Exchange>) -> Result<Self> {
        let (rig, executor) = (Rig::start(Sqlite).await?, Playback::start().await?);
        rig.post("/groups", json!({"app": APP, "token": TOKEN})).await?;
        let registration = capture.first().context("it is empty")?.request();
        let (_, port_and_path) =
            text(&registration["registryValue"]).rsplit_once(':').context("no address")?;
        let path = port_and_path.trim_start_matches(char::is_numeric);
        let address = format!("{}{path}", executor.origin);
        let (jobs, runs, first_runs) = Default::default();
        let stage = Self {
            rig,
            executor,
            capture,
            address,
            jobs,
            runs,
            first_runs,
            dates: HashMap::new(),
            extra_jobs: 0,
        };
        // For the calls that the admin makes of its own accord.
        for note in [
            "beat, empty body",
            "idleBeat while busy",
            "log of unknown run",
            "run path of the other dialect",
        ] {
            stage.executor.keep_saying(stage.noted(note)?);
        }
        Ok(stage)
    }

    fn noted(&self, note: &str) -> Result<&Exchange> {
        self.capture.iter().find(|exchange| exchange.note == note).context(note.to_owned())
    }

    fn accepted_trigger(&self) -> Result<Exchange> {
        self.noted("success, with an unknown field").cloned()
    }

    async fn play(&mut self, exchange: &Exchange) -> Result<()> {
        let due = START + (exchange.seconds * 1_000.0).round() as Millis;
        self.rig.jump((due - self.rig.node().now()).max(0)).await?;
        let last_segment = &exchange.path[exchange.path.rfind('/').unwrap_or_default()..];
        match (exchange.direction.as_str(), last_segment) {
            ("note", _) => Ok(()),
            ("executor>admin", _) => self.call_admin(exchange).await,
            (_, route::BEAT | "/beat?x=1") => self.beat(exchange).await,
            (_, route::IDLE_BEAT) => self.idle_beat(exchange).await,
            // It stands as the answer to that path, which the admin tries first with 3.5.
            _ if exchange.note == "run path of the other dialect" => Ok(()),
            (_, route::RUN | route::TRIGGER) => self.trigger(exchange).await,
            (_, route::KILL) => self.kill(exchange).await,
            (_, route::LOG) => self.log(exchange).await,
            _ => bail!("nothing replays {exchange:?}"),
        }
    }

    async fn call_admin(&self, exchange: &Exchange) -> Result<()> {
        let mut body = exchange.request();
        if let Some(address) = body.get_mut("registryValue") {
            *address = self.address.as_str().into();
        }
        let list = if body.is_array() { Some(&mut body) } else { body.get_mut("callbackList") };
        for result in list.and_then(Value::as_array_mut).into_iter().flatten() {
            let log_id = number(result, "logId")?;
            result["logId"] = json!(self.runs.get(&log_id).context("no run")?);
            let (captured, sent) = &self.dates[&log_id];
            for key in ["logDateTim", "logDateTime"] {
                if result[key] == *captured {
                    result[key] = sent.clone();
                }
            }
        }
        let mut request = self.rig.http.post(format!("{}{}", self.rig.url, exchange.path));
        for (name, value) in &exchange.headers {
            request = request.header(name, value);
        }
        let response = request.body(body.to_string()).send().await?;
        // With any other reply, some executors repeat a result or turn it into a failure.
        ensure!(response.status() == 200);
        ensure!(response.headers()["content-type"] == "application/json");
        let reply: Value = response.json().await?;
        ensure!(reply == json!({"code": 200, "msg": null}), "{reply}");
        self.rig.settle().await?;

        let listed = &self.rig.get(&format!("/groups/{APP}")).await?["executors"];
        if exchange.path.ends_with(route::REGISTER) {
            ensure!(listed[0]["address"] == self.address && listed[1].is_null(), "{listed}");
        } else if exchange.path.ends_with(route::DEREGISTER) {
            ensure!(listed[0].is_null(), "{listed}");
        }
        Ok(())
    }

    /// The body of the call that took the cue.
    fn heard(&self) -> Result<Value> {
        let call = self.executor.heard()?;
        let header = |name: &str| call.headers.get(name).and_then(|value| value.to_str().ok());
        ensure!(header(wire::TOKEN_HEADER) == Some(TOKEN) && header(wire::APP_HEADER) == Some(APP));
        ensure!(header("content-type").is_some_and(|kind| kind.starts_with("application/json")));
        Ok(if call.body.is_empty() { Value::Null } else { serde_json::from_slice(&call.body)? })
    }

    /// Ours is always well formed, and is given the replies to the malformed ones too.
    async fn beat(&self, exchange: &Exchange) -> Result<()> {
        let path = self.noted("beat, empty body")?.path.clone();
        self.executor.cue(Exchange { path, ..exchange.clone() });
        let directory = self.rig.node().directory.last_known();
        let group = directory.named(APP).context("no group")?;
        let target = Target::of_executor(group, &group.executors[0], None);
        let answer = self.rig.node().dispatcher.beat(&target).await;
        ensure!(self.heard()?.is_null(), "Node refuses a body");
        ensure!((answer == Ok(Ok(()))) == exchange.was_accepted(), "{answer:?}");
        Ok(())
    }

    async fn extra_job(&mut self, routing: &str) -> Result<i64> {
        self.extra_jobs += 1;
        let name = format!("extra {}", self.extra_jobs);
        self.rig.job(&name, json!({"group": APP, "routing": routing})).await
    }

    async fn idle_beat(&mut self, exchange: &Exchange) -> Result<()> {
        let job = self.extra_job("busyover").await?;
        self.executor.keep_saying(&self.accepted_trigger()?);
        self.executor.cue(exchange.clone());
        let run = self.rig.trigger(job).await?;
        ensure!(self.heard()? == json!({"jobId": job}));
        let (state, reason) = if exchange.was_accepted() {
            ("queued", "")
        } else {
            ("failed", "no executor is free")
        };
        self.rig.expect_saying(run, state, reason).await.map(drop)
    }

    async fn trigger(&mut self, exchange: &Exchange) -> Result<()> {
        let captured = exchange.request();
        // Ours never repeats a trigger or sends broken JSON, so another job gets those replies.
        let new_id = captured["logId"].as_i64().filter(|log_id| !self.runs.contains_key(log_id));
        let job = match new_id {
            Some(_) => self.job_like(&captured).await?,
            None => self.extra_job("first").await?,
        };
        self.executor.cue(exchange.clone());
        let run = self.rig.trigger(job).await?;
        let sent = self.heard()?;
        self.dates.extend(
            new_id.map(|id| (id, (captured["logDateTime"].clone(), sent["logDateTime"].clone()))),
        );
        // A missing field, a null or a wrong type is fatal to some executors.
        for (name, usual) in self.noted("long run")?.request().as_object().into_iter().flatten() {
            ensure!(discriminant(&sent[name]) == discriminant(usual), "{name} in {sent}");
        }
        if let Some(log_id) = new_id {
            for name in ["executorBlockStrategy", "executorTimeout"] {
                ensure!(sent[name] == captured[name], "{name} in {sent}");
            }
            self.runs.insert(log_id, run);
            self.first_runs.entry(number(&captured, "jobId")?).or_insert(run);
        }
        let run = self.rig.run(run).await?;
        let allowed: &[&str] = match exchange.status {
            _ if exchange.was_accepted() => &["queued"],
            500 => &["waiting"],
            _ => &["failed", "skipped"],
        };
        ensure!(allowed.contains(&text(&run["state"])), "{run}");
        Ok(())
    }

    /// Creates or edits the job that would send such a trigger.
    async fn job_like(&mut self, trigger: &Value) -> Result<i64> {
        let task = match text(&trigger["glueType"]) {
            "GLUE_SHELL" => {
                // The executor knows a script by this time alone.
                let source = format!("# {}", trigger["glueUpdatetime"]);
                json!({"type": "script", "language": "shell", "source": source})
            }
            _ => json!({"type": "handler", "name": trigger["executorHandler"]}),
        };
        let blocking = text(&trigger["executorBlockStrategy"]).replace("_EXECUTION", "");
        let fields = json!({"group": APP, "task": task, "blocking": blocking.to_lowercase(),
            "params": text(&trigger["executorParams"]),
            "timeout_seconds": trigger["executorTimeout"]});
        let name = format!("{} {}", trigger["jobId"], text(&trigger["executorHandler"]));
        if let Some(&job) = self.jobs.get(&name) {
            let (status, reply) = self.rig.edit(job, fields).await?;
            ensure!(status == 200, "{reply}");
            return Ok(job);
        }
        let job = self.rig.job(name.trim(), fields).await?;
        self.jobs.insert(name, job);
        Ok(job)
    }

    async fn kill(&mut self, exchange: &Exchange) -> Result<()> {
        let run = match self.first_runs.remove(&number(&exchange.request(), "jobId")?) {
            Some(run) => run,
            // Ours kills a run once, so another run gets the reply to a second kill.
            None => {
                let job = self.extra_job("first").await?;
                self.executor.cue(self.accepted_trigger()?);
                let run = self.rig.trigger(job).await?;
                self.heard().map(|_| run)?
            }
        };
        self.executor.cue(exchange.clone());
        // The admin asks this after a 500, which here only means that there was nothing to kill.
        self.executor.keep_saying(self.noted("idleBeat while idle")?);
        let killed = self.rig.act(&format!("/runs/{run}/kill")).await?;
        self.executor.keep_saying(self.noted("idleBeat while busy")?);
        ensure!(self.heard()? == json!({"jobId": killed["job_id"]}));
        Ok(())
    }

    async fn log(&self, exchange: &Exchange) -> Result<()> {
        let (captured, reply) = (exchange.request(), exchange.answer());
        let known = self.runs.get(&number(&captured, "logId")?);
        let run = *known.unwrap_or(&self.runs[&FIRST_LOG_ID]);
        let from_line = number(&captured, "fromLineNum")?;
        self.executor.cue(exchange.clone());
        let page = logs::page(self.rig.node(), &administrator(), run, run, from_line).await?;
        let sent = self.heard()?;
        ensure!(sent["logDateTim"].is_i64() && sent["logDateTim"] == sent["logDateTime"], "{sent}");
        ensure!(sent["logId"] == run && sent["fromLineNum"] == from_line, "{sent}");

        let theirs = if reply["data"].is_object() { &reply["data"] } else { &reply["content"] };
        let their_text = text(&theirs["logContent"]);
        // Go's default handler gives one text for every run, and the Rust SDK none.
        let is_real = known.is_some() || their_text.contains("LogHandler");
        if is_real && from_line == 1 && !theirs.is_null() {
            let expected = their_text.replace("<br>", "\n");
            ensure!(
                page.text.trim_end() == expected.trim() && page.text.ends_with('\n'),
                "{page:?}"
            );
            ensure!(page.next_line == number(theirs, "toLineNum")? + 1 && !page.is_last);
        } else {
            ensure!(page.text.is_empty() && page.next_line == from_line, "{page:?}");
        }
        Ok(())
    }
}

fn number(object: &Value, field: &str) -> Result<i64> {
    object[field].as_i64().with_context(|| format!("no {field} in {object}"))
}
