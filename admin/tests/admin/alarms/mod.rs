//! Incidents and their messages, with a webhook that gets those of every group.

mod channel_api;
mod deadlines;
mod delivery;
mod incidents;
mod outages;

use std::ops::Deref;

use anyhow::{Context, Result};
use belfry_admin::alarms::duties::deadlines::Checker;
use belfry_admin::alarms::duties::outages::OutageMonitor;
use belfry_admin::alarms::duties::send::Sender;
use belfry_admin::base::Millis;
use belfry_admin::base::time::SECOND;
use belfry_trials::database::Engine;
use belfry_trials::receiver::{Receiver, Request};
use serde_json::{Value, json};
use tokio_util::task::TaskTracker;

use crate::rig::{Rig, each, items};

struct Watch {
    rig: Rig,
    hook: Receiver,
    checker: Checker,
    outage_monitor: OutageMonitor,
}

impl Deref for Watch {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl Watch {
    async fn start(engine: Engine) -> Result<Self> {
        Self::over(Rig::start(engine).await?).await
    }

    async fn over(rig: Rig) -> Result<Self> {
        let hook = Receiver::start().await?;
        rig.post(
            "/channels",
            json!({"name": "hook", "type": "webhook", "url": hook.url(), "all_groups": true}),
        )
        .await?;
        let mut checker = Checker::default();
        checker.pass(rig.node()).await?;
        Ok(Self { rig, hook, checker, outage_monitor: OutageMonitor::default() })
    }

    /// Lets time pass at once, and does all the work that alarms take.
    async fn pass(&mut self, time: Millis) -> Result<()> {
        self.rig.jump(time).await?;
        while self.checker.pass(self.rig.node()).await? == 0 {}
        self.outage_monitor.pass(self.rig.node()).await?;
        fold_and_send(&self.rig).await
    }

    /// Runs the job to its end, a success if `error` is empty, and lets a second pass.
    async fn outcome(&mut self, job: i64, error: &str) -> Result<()> {
        self.complete(job, error).await?;
        self.pass(SECOND).await
    }

    fn messages(&self) -> Vec<Value> {
        self.hook.requests().iter().map(Request::json).collect()
    }

    fn events(&self) -> Value {
        each(&self.messages(), "event")
    }

    fn latest(&self) -> Result<Value> {
        self.messages().pop().context("no message has come")
    }

    async fn open_incidents(&self) -> Result<Vec<Value>> {
        Ok(items(&self.get("/incidents?state=open").await?))
    }
}

async fn fold_and_send(rig: &Rig) -> Result<()> {
    while belfry_admin::alarms::duties::incidents::pass(rig.node()).await? == 0 {}
    let tasks = TaskTracker::new();
    Sender::new(tasks.clone()).pass(rig.node()).await?;
    tasks.close();
    tasks.wait().await;
    Ok(())
}
