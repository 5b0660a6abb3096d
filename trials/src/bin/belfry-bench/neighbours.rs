//! Further jobs that are in flows or that fail, to see whether they delay the measured ones.

use anyhow::Result;
use belfry_trials::api::Api;
use serde_json::{Value, json};

use crate::Options;
use crate::belfry::job;
use crate::stock::FAILING;

pub fn count(options: &Options) -> u32 {
    2 * options.flows + options.failing
}

/// They get the lowest ids, so call it before the measured jobs are made.
pub async fn install(api: &Api, options: &Options) -> Result<()> {
    let mut jobs = Vec::new();
    for number in 0..options.flows {
        let (mut parent, mut child) =
            (job(&format!("parent-{number}")), job(&format!("child-{number}")));
        (parent["children"], child["schedule"]) = (json!([child["name"]]), Value::Null);
        jobs.extend([parent, child]);
    }
    for number in 0..options.failing {
        let mut failing = job(&format!("failing-{number}"));
        failing["params"] = FAILING.into();
        jobs.push(failing);
    }
    api.post::<Value>("/apply", &json!({"jobs": jobs})).await.map(drop)
}
