//! A pool of two, a job with items, and delayed triggers, which work beside the mix of jobs.

use std::time::Duration;

use anyhow::Result;
use belfry_trials::api::Api;
use belfry_trials::cluster::GROUP;
use jiff::Timestamp;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::evidence::Run;
use crate::worker::{HANDLER, Note, Work};

pub const SLOTS: usize = 2;
pub const ITEMS: u32 = 12;
const POOLED_JOBS: usize = 6;
const PAUSE: Duration = Duration::from_millis(200);
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default, Serialize, Deserialize)]
pub struct Placing {
    pub pooled: Vec<i64>,
    pub with_items: i64,
    pub delayed: i64,
    /// The time of each delayed trigger, and whether a reply came. Its position is its key.
    pub triggers: Vec<(Timestamp, bool)>,
    pub looks: Vec<PoolLook>,
    /// Of these jobs alone.
    pub runs: Vec<Run>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PoolLook {
    #[serde(default)]
    pub at: Timestamp,
    pub held: usize,
    pub waiting: usize,
}

async fn create_job(api: &Api, name: &str, work: Work, mut job: Value) -> Result<i64> {
    (job["group"], job["name"]) = (GROUP.into(), name.into());
    job["task"] = json!({"type": "handler", "name": HANDLER});
    job["params"] = serde_json::to_string(&work)?.into();
    job["retry"] = json!({"count": 1, "delay_seconds": 1, "max_delay_seconds": 2});
    api.create_job(&job).await
}

impl Placing {
    pub async fn create(api: &Api) -> Result<Self> {
        let every = |seconds: u32| json!({"type": "fixed_rate", "seconds": seconds});
        api.post::<Value>("/pools", &json!({"name": "drill", "slots": SLOTS})).await?;
        let mut pooled = Vec::new();
        // Together they want more than the pool has, so some always wait.
        for number in 0..POOLED_JOBS {
            let work = Work { seed: number as u64, millis: Some(100..700), failure_percent: 10 };
            let job = json!({"schedule": every(1), "pools": ["drill"], "priority": number % 2, "blocking": "discard_later"});
            pooled.push(create_job(api, &format!("pooled-{number}"), work, job).await?);
        }
        let work = Work { seed: 0, millis: Some(10..200), failure_percent: 10 };
        let for_each = json!({"items": Vec::from_iter(0..ITEMS), "concurrency": 4});
        let job = json!({"schedule": every(2), "for_each": for_each, "blocking": "discard_later"});
        let with_items = create_job(api, "with-items", work, job).await?;
        let delayed = create_job(api, "delayed", Work::default(), json!({})).await?;
        Ok(Self { pooled, with_items, delayed, ..Self::default() })
    }

    pub fn has(&self, job: i64) -> bool {
        self.pooled.contains(&job) || [self.with_items, self.delayed].contains(&job)
    }

    /// Orders triggers and looks at the pool, through any admin.
    pub async fn work(&mut self, apis: &[Api], until: Timestamp) {
        let mut dice = StdRng::seed_from_u64(0);
        while let Some(api) = apis.choose(&mut dice).filter(|_| Timestamp::now() < until) {
            let at = Timestamp::now() + Duration::from_millis(dice.random_range(0..5_000));
            self.triggers.push((at, false));
            let _any_call_may_meet_a_fault = timeout(PATIENCE, async {
                self.order(api, self.triggers.len() - 1).await?;
                let look = api.get("/pools/drill").await?;
                self.looks.push(PoolLook { at: Timestamp::now(), ..look });
                anyhow::Ok(())
            })
            .await;
            sleep(PAUSE).await;
        }
    }

    async fn order(&mut self, api: &Api, position: usize) -> Result<()> {
        let (path, (at, is_confirmed)) =
            (format!("/jobs/{}/trigger", self.delayed), &mut self.triggers[position]);
        api.post_once(&path, &position.to_string(), &json!({"at": at})).await?;
        *is_confirmed = true;
        Ok(())
    }

    /// Repeats each order that got no reply, as an application would, and pauses the jobs.
    pub async fn finish(&mut self, api: &Api) -> Result<()> {
        for position in 0..self.triggers.len() {
            let (at, is_confirmed) = &mut self.triggers[position];
            if !*is_confirmed {
                // A new trigger may not be for long ago, and a repeated one keeps its first time.
                *at = Timestamp::now();
                belfry_trials::wait::until("an order to be taken", async || {
                    Ok(self.order(api, position).await.ok())
                })
                .await?;
            }
        }
        for &job in self.pooled.iter().chain([&self.with_items]) {
            belfry_trials::wait::until("a job to be paused", async || {
                Ok(api.pause(job).await.ok())
            })
            .await?;
        }
        Ok(())
    }
}
