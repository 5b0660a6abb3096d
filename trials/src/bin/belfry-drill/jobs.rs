//! The mix of jobs.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use belfry_trials::api::Api;
use belfry_trials::cluster::GROUP;
use rand::RngExt;
use rand::rngs::StdRng;
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::worker::{HANDLER, Work};

pub const STOCK_GROUP: &str = "stock";
pub const BRIDGED_GROUP: &str = "bridged";
/// The mix of jobs repeats after this many.
const MIX: usize = 25;
const ROUTINGS: [&str; 9] =
    ["round", "first", "last", "random", "consistent_hash", "lfu", "lru", "failover", "busyover"];
const MISFIRES: [Misfire; 3] = [Misfire::Skip, Misfire::FireOnce, Misfire::FireAll];
/// Longer than any drill, so that only a timeout or a later run ends it.
const FOR_EVER: Option<Range<u64>> = Some(86_400_000..86_400_001);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Misfire {
    Skip,
    #[default]
    FireOnce,
    FireAll,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blocking {
    #[default]
    Serial,
    DiscardLater,
    CoverEarly,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Job {
    /// It runs once in a flow in which all of these succeed. Without any, it is due every second.
    pub parents: Vec<i64>,
    pub is_stock: bool,
    /// It runs in Java, behind a bridge.
    pub is_bridged: bool,
    pub work: Work,
    pub routing: String,
    pub blocking: Blocking,
    pub misfire: Misfire,
    pub retries: u32,
    pub max_concurrent: Option<usize>,
    pub timeout_seconds: Option<i64>,
}

impl Job {
    pub fn is_scheduled(&self) -> bool {
        self.parents.is_empty()
    }

    fn routed(self, routing: &str) -> Self {
        Self { routing: routing.into(), ..self }
    }

    fn taking(self, millis: Option<Range<u64>>, blocking: Blocking) -> Self {
        Self { work: Work { millis, ..self.work }, blocking, ..self }
    }

    fn failing(self, failure_percent: u32, retries: u32) -> Self {
        Self { work: Work { failure_percent, ..self.work }, retries, ..self }
    }

    fn at_most(self, runs: usize) -> Self {
        Self { max_concurrent: Some(runs), ..self }
    }

    fn hanging(self, timeout_seconds: i64, blocking: Blocking) -> Self {
        Self { timeout_seconds: Some(timeout_seconds), ..self.taking(FOR_EVER, blocking) }
    }

    fn to_json(&self, name: &str, schedule: Value) -> Result<Value> {
        Ok(json!({
            "group": if self.is_stock { STOCK_GROUP } else if self.is_bridged { BRIDGED_GROUP } else { GROUP },
            "name": name,
            "schedule": schedule,
            "task": {"type": "handler", "name": HANDLER},
            "params": serde_json::to_string(&self.work)?,
            "routing": self.routing,
            "blocking": self.blocking,
            "misfire": self.misfire,
            "max_concurrent": self.max_concurrent,
            "timeout_seconds": self.timeout_seconds,
            "retry": {"count": self.retries, "delay_seconds": 1, "max_delay_seconds": 2},
        }))
    }
}

/// Creates `count` per-second jobs and those that follow them, and returns them by id.
pub async fn create(
    api: &Api,
    count: usize,
    has_stock: bool,
    dice: &mut StdRng,
) -> Result<BTreeMap<i64, Job>> {
    use Blocking::{CoverEarly, DiscardLater, Serial};
    let mut jobs = BTreeMap::new();
    for number in 0..count {
        let name = format!("job-{number}");
        let plain = Job {
            work: Work { seed: dice.random(), ..Work::default() },
            is_stock: has_stock && number / MIX % 8 == 1,
            is_bridged: has_stock && number / MIX % 8 == 2,
            routing: ROUTINGS[dice.random_range(0..ROUTINGS.len())].into(),
            misfire: MISFIRES[number % MISFIRES.len()],
            ..Job::default()
        };
        let job = match number % MIX {
            0 => plain.routed("broadcast").failing(10, 1),
            // Spread out, and with no catching up, or its queue would outlast the drill.
            1 => Job { misfire: Misfire::FireOnce, ..plain }
                .routed("round")
                .taking(Some(500..2_500), Serial)
                .failing(10, 1),
            2 => plain.taking(Some(1_000..4_000), DiscardLater),
            3 => plain.taking(Some(200..1_500), Serial).failing(10, 1).at_most(1),
            4 => plain.taking(Some(1_000..4_000), DiscardLater).at_most(2),
            5 => plain.hanging(1, DiscardLater).failing(0, 1),
            6 => plain.hanging(3, CoverEarly),
            7 => plain.hanging(3, CoverEarly).at_most(1),
            8 | 9 => plain.failing(20, 0),
            10..=14 => plain.failing(25, 2),
            _ => plain,
        };
        let schedule = match number % 2 {
            0 => json!({"type": "cron", "expression": "* * * * * ?", "zone": "UTC"}),
            _ => json!({"type": "fixed_rate", "seconds": 1}),
        };
        let follower = Job { is_stock: job.is_stock, is_bridged: job.is_bridged, ..Job::default() }
            .routed("round");
        let mut body = job.to_json(&name, schedule)?;
        match number % MIX {
            9 => {
                let child_name = format!("{name}-child");
                let child = api.create_job(&follower.to_json(&child_name, Value::Null)?).await?;
                body["children"] = json!([child_name]);
                let id = api.create_job(&body).await?;
                jobs.extend([(id, job), (child, Job { parents: vec![id], ..follower })]);
            }
            10 => {
                // It fires only once its whole flow exists.
                body["enabled"] = false.into();
                let id = api.create_job(&body).await?;
                jobs.insert(id, job);
                jobs.extend(create_diamond(api, (id, name), &follower).await?);
                api.call(Method::POST, &format!("/jobs/{id}/resume"), None).await?;
            }
            _ => drop(jobs.insert(api.create_job(&body).await?, job)),
        }
    }
    Ok(jobs)
}

/// Two jobs after `first`, of which one fails at times, and a join after both.
async fn create_diamond(api: &Api, first: (i64, String), plain: &Job) -> Result<Vec<(i64, Job)>> {
    let mut jobs = Vec::new();
    let mut create = async |suffix: &str, job: Job, parents: &[(i64, String)]| {
        let name = format!("{}-{suffix}", first.1);
        let (parents, names): (Vec<_>, Vec<_>) = parents.iter().cloned().unzip();
        let mut body = job.to_json(&name, Value::Null)?;
        body["after"] = json!({"parents": names});
        let id = api.create_job(&body).await?;
        jobs.push((id, Job { parents, ..job }));
        anyhow::Ok((id, name))
    };
    let after_first = std::slice::from_ref(&first);
    let left = create("left", plain.clone(), after_first).await?;
    let right = create("right", plain.clone().failing(20, 1), after_first).await?;
    create("join", plain.clone(), &[left, right]).await?;
    Ok(jobs)
}
