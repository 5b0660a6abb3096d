//! Where a job runs, how many at once, over what, and after what.

mod for_each;
mod labels;
mod lost_slots;
mod pools;
mod triggers;
mod wait_for;
mod webhooks;

use anyhow::{Result, ensure};
use belfry_common::wire::Trigger;
use reqwest::Method;
use serde_json::Value;

use crate::fake_executor::FakeExecutor;
use crate::rig::{Rig, job_body, text};

/// What it was sent since the last call.
fn take(executor: &FakeExecutor) -> Vec<Trigger> {
    std::mem::take(&mut executor.script().triggers)
}

fn params(triggers: &[Trigger]) -> Vec<&str> {
    triggers.iter().map(|trigger| &*trigger.executor_params).collect()
}

/// The field for which such a job is refused.
async fn refused_field(rig: &Rig, fields: Value) -> Result<String> {
    let (status, reply) = rig.call(Method::POST, "/jobs", job_body("refused", fields)).await?;
    ensure!(status == 422, "{status} {reply}");
    Ok(text(&reply["field"]).to_owned())
}
