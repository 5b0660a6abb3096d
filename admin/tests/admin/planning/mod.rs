//! Business time, flows and backfills, with a stock executor.

mod answers;
mod backfills;
mod calendars;
mod clean_up;
mod edits;
mod flows;
mod forecast;
mod repairs;
mod schedules;

use std::ops::Deref;

use anyhow::{Context, Result, ensure};
use belfry_admin::base::Millis;
use belfry_common::wire::{self, Trigger};
use belfry_trials::database::Engine;
use reqwest::Method;
use serde_json::{Value, json};

use crate::fake_executor::FakeExecutor;
use crate::rig::{Rig, TOKEN, each, items, job_body, text};

struct Office {
    rig: Rig,
    executor: FakeExecutor,
}

impl Deref for Office {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl Office {
    async fn start(engine: Engine) -> Result<Self> {
        let rig = Rig::start(engine).await?;
        let [executor] = rig.executors().await?;
        Ok(Self { rig, executor })
    }

    async fn restart(self) -> Result<Self> {
        Ok(Self { rig: self.rig.restart().await?, ..self })
    }

    /// Ends all that is sent until nothing more is, and returns it. Runs of `failing` jobs fail.
    async fn work(&self, failing: &[i64]) -> Result<Vec<Trigger>> {
        let mut done = Vec::new();
        loop {
            self.settle().await?;
            let sent = std::mem::take(&mut self.executor.script().triggers);
            if sent.is_empty() {
                return Ok(done);
            }
            let result = |one: &Trigger| {
                let code = if failing.contains(&one.job_id.into()) { 500 } else { 200 };
                json!({"logId": one.log_id, "handleCode": code, "handleMsg": format!("said by {}", one.log_id)})
            };
            let reply =
                self.xxl(wire::route::CALLBACK, TOKEN, sent.iter().map(result).collect()).await?;
            ensure!(reply["code"] == 200, "{reply}");
            done.extend(sent);
        }
    }

    /// Stops at each due time on the way, and returns the params of all that ran.
    async fn work_until(&self, end: &str) -> Result<Vec<String>> {
        let (end, mut params) = (millis(end)?, Vec::new());
        while self.node().now() < end {
            let next = self.node().store.read().await?.earliest_due_at().await?;
            self.clock.advance(next.map_or(end, |next| next.min(end)) - self.node().now());
            params.extend(self.work(&[]).await?.into_iter().map(|sent| sent.executor_params));
        }
        Ok(params)
    }

    /// As in an outage.
    async fn jump_to(&self, time: &str) -> Result<()> {
        self.jump(millis(time)? - self.node().now()).await
    }

    /// The verdict for a time, and the state of its due time.
    async fn answer(&self, job: i64, time: &str) -> Result<Value> {
        let answer = self.get(&format!("/jobs/{job}/answer?at={time}")).await?;
        Ok(json!([answer["verdict"], answer["state"]]))
    }

    /// The state of each due time from one date to another.
    async fn due_states(&self, job: i64, from: &str, to: &str) -> Result<Value> {
        let plan = self.get(&format!("/jobs/{job}/due-times?from={from}&to={to}")).await?;
        Ok(each(&items(&plan), "state"))
    }

    /// The field and the cause.
    async fn refusal(&self, path: &str, body: Value) -> Result<String> {
        let (status, reply) = self.call(Method::POST, path, body).await?;
        ensure!([409, 422].contains(&status), "{status} {reply}");
        Ok(format!("{} {}", text(&reply["field"]), text(&reply["detail"])))
    }

    async fn job_refusal(&self, fields: Value) -> Result<String> {
        self.refusal("/jobs", job_body("refused", fields)).await
    }
}

fn millis(time: &str) -> Result<Millis> {
    Ok(time.parse::<jiff::Timestamp>().context("a time")?.as_millisecond())
}

fn cron(expression: &str, zone: &str) -> Value {
    json!({"type": "cron", "expression": expression, "zone": zone})
}

#[track_caller]
fn assert_holds(text: impl ToString, part: &str) {
    assert!(text.to_string().contains(part), "{part:?} is not in {}", text.to_string());
}
