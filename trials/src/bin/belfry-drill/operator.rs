//! A person who kills runs and edits jobs while the faults strike.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Context, Result};
use belfry_trials::api::Api;
use jiff::Timestamp;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::jobs::Job;

pub const LONGEST_SPREAD_SECONDS: i64 = 3;
const PAUSE: Duration = Duration::from_millis(400);
/// The admin may be frozen. What it was asked can still take effect when it thaws.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default, Serialize, Deserialize)]
pub struct Actions {
    /// The runs that were to be killed, whether or not a reply came.
    pub kills: BTreeSet<i64>,
    /// How many were confirmed.
    pub edits: usize,
}

pub async fn work(
    apis: &[Api],
    jobs: &BTreeMap<i64, Job>,
    until: Timestamp,
    dice: &mut StdRng,
) -> Actions {
    let (ids, mut actions) = (Vec::from_iter(jobs.keys().copied()), Actions::default());
    while Timestamp::now() < until {
        let (Some(api), Some(&job)) = (apis.choose(dice), ids.choose(dice)) else { break };
        let _any_call_may_meet_a_fault = timeout(PATIENCE, async {
            match dice.random() {
                true => kill(api, &mut actions, dice).await,
                false => edit(api, job, dice).await.map(|()| actions.edits += 1),
            }
        })
        .await;
        sleep(PAUSE).await;
    }
    actions
}

async fn kill(api: &Api, actions: &mut Actions, dice: &mut StdRng) -> Result<()> {
    let state = ["running", "running", "queued", "waiting"][dice.random_range(0..4)];
    let page: Value = api.get(&format!("/runs?state={state}&limit=50")).await?;
    let run = page["items"].as_array().and_then(|runs| runs.choose(dice)?["id"].as_i64());
    let run = run.context("no run is in that state")?;
    actions.kills.insert(run);
    api.kill(run).await
}

/// None of these changes the job's own times, so each second is still due exactly once.
async fn edit(api: &Api, id: i64, dice: &mut StdRng) -> Result<()> {
    let path = format!("/jobs/{id}");
    let mut job: Value = api.get(&path).await?;
    let is_cron = job["schedule"]["type"] == "cron";
    match dice.random_range(0..4) {
        0 | 1 if is_cron => {
            job["spread_seconds"] = json!(dice.random_range(0..=LONGEST_SPREAD_SECONDS));
        }
        2 if is_cron => {
            let expression = ["* * * * * ?", "0/1 * * * * ?"].choose(dice);
            let zone = ["UTC", "Asia/Shanghai"].choose(dice);
            job["schedule"] = json!({"type": "cron", "expression": expression, "zone": zone});
        }
        _ => job["name"] = json!(format!("job-{id}-{}", dice.random::<u32>())),
    }
    api.call(Method::PUT, &path, Some(&job)).await.map(drop)
}
