//! The README's first command.

use std::collections::BTreeMap;

use anyhow::Result;
use belfry_trials::api::{Api, Run, http_client};
use belfry_trials::cluster::create_api_token;
use belfry_trials::process::{Program, Server};
use belfry_trials::wait;
use jiff::Timestamp;
use serde::Deserialize;

#[derive(Deserialize)]
struct Job {
    id: i64,
    name: String,
}

async fn job_ids(api: &Api) -> Result<BTreeMap<String, i64>> {
    Ok(api.list::<Job>("/jobs").await?.into_iter().map(|job| (job.name, job.id)).collect())
}

#[tokio::test]
async fn the_demo_shows_the_product_and_survives_a_restart() -> Result<()> {
    let program = Program::belfry()?.args(["standalone", "--demo"]);
    let database = format!("sqlite://{}", program.folder().join("belfry-data/belfry.db").display());
    let mut server = Server::start(program).await?;
    let password = server.process.printed_after("shown only once:").await?;
    assert!(password.len() >= 16 && !password.contains(' '), "{password:?}");
    let console = http_client()?.get(server.url()).send().await?.error_for_status()?;
    assert_eq!(console.url().path(), "/sign-in");

    let api = Api::new(server.url(), &create_api_token(&database).await?)?;
    let jobs = job_ids(&api).await?;
    assert_eq!(jobs.len(), 12, "{jobs:?}");
    let history = watch_the_demo(&api, &jobs).await?;

    assert_eq!(server.process.terminate().await?.code(), Some(0));
    let stderr = server.process.stderr()?;
    assert!(!stderr.contains("ERROR") && !stderr.contains("panicked"), "{stderr}");
    server.restart().await?;
    let restarted_at = Timestamp::now();

    assert!(!server.process.stdout()?.contains("password"));
    assert_eq!(job_ids(&api).await?, jobs);
    assert_eq!(api.run(history.id).await?, history);
    api.log_with(history.id, "received 128 orders").await?;
    let runs: Vec<Run> = api.list("/runs").await?;
    let seeded = |run: &&Run| run.job_id == jobs["heartbeat"] && run.cause == "manual";
    assert_eq!(runs.iter().filter(seeded).count(), 1, "{runs:#?}");
    api.executors("default", 1).await?;
    api.run_where(jobs["heartbeat"], |run| run.has_succeeded() && run.due_at > restarted_at)
        .await?;
    Ok(())
}

/// Returns the run that was retried.
async fn watch_the_demo(api: &Api, jobs: &BTreeMap<String, i64>) -> Result<Run> {
    let slow = api.run_where(jobs["rebuild-index"], |run| run.state == "running").await?;
    let early = api.log_with(slow.id, "rebuilding part 1 ").await?;
    let longer = async || Ok(Some(api.log(slow.id).await?).filter(|log| log.len() > early.len()));
    assert!(wait::until("the log to grow", longer).await?.starts_with(&early));
    api.kill(slow.id).await?;
    api.run_in_state(slow.id, "killed").await?;

    api.run_where(jobs["heartbeat"], |run| run.has_succeeded() && run.cause == "schedule").await?;
    api.run_where(jobs["send-report"], |run| run.has_succeeded() && run.cause == "parent").await?;
    let joined = api.run_where(jobs["publish-totals"], Run::has_succeeded).await?;
    for result in ["128 sales", "3 refunds"] {
        api.log_with(joined.id, result).await?;
    }
    let retried = api.run_where(jobs["sync-orders"], Run::has_succeeded).await?;
    let states: Vec<_> = retried.attempts.iter().map(|attempt| attempt.state.as_str()).collect();
    assert_eq!(states, ["failed", "failed", "succeeded"]);
    Ok(retried)
}
