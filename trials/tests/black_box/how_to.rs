//! The examples of the how-to pages, run as they are written.

use anyhow::{Context, Result, ensure};
use belfry_trials::cluster::{Admin, new_secret};
use belfry_trials::database::{Database, Engine};
use belfry_trials::process::{Program, build_folder};
use belfry_trials::wait;
use serde_json::Value;

/// Returns what the page's commands print. They must lead to `runs`, each a job and a state.
async fn follow(page: &str, runs: &[(&str, &str)]) -> Result<String> {
    let database = Database::fresh(Engine::Sqlite).await?;
    let (admin, token) = (Admin::start(&database, &[]).await?, new_secret());
    admin.api.create_group("default", &token).await?;
    let url = admin.server.url();
    let _executor = belfry_trials::cluster::start_executor(&[url], "default", &token).await?;
    let path = format!("{}:{}", build_folder()?.display(), std::env::var("PATH")?);
    let api_token = belfry_trials::cluster::create_api_token(database.url()).await?;
    let bash = |script: &str| {
        let program =
            Program::new("/bin/bash")?.args(["-eo", "pipefail", "-c", script]).env("PATH", &path);
        anyhow::Ok(program.env("BELFRY_URL", url).env("BELFRY_API_TOKEN", &api_token))
    };
    let file = format!("{}/../docs/how-to/{page}.md", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(file)?.replace("http://127.0.0.1:8080", url);
    let (mut script, mut executors) = (String::new(), Vec::new());
    for block in text.split("```sh\n").skip(1) {
        let block = block.split_once("```").context("a block has no end")?.0;
        match block.starts_with("belfry-executor") {
            true => executors
                .push(bash(&format!("exec {block}"))?.env("BELFRY_ACCESS_TOKEN", &token).spawn()?),
            false => script += block,
        }
    }
    // The admin takes itself to be behind a proxy.
    let script =
        script.replace("curl -fsS \"$URL\"", &format!("curl -fsS \"{url}/hooks/${{URL##*/}}\""));
    let printed = bash(&script)?.run().await?.success()?;
    let mut found = Vec::new();
    let expected =
        Vec::from_iter(runs.iter().map(|(job, state)| format!("\"default/{job}\" \"{state}\"")));
    let at_rest = wait::until("the page's runs", async || {
        let all = admin.api.list::<Value>("/runs").await?;
        found = Vec::from_iter(all.iter().map(|run| format!("{} {}", run["job"], run["state"])));
        found.sort_unstable();
        Ok((found == expected).then_some(()))
    });
    ensure!(at_rest.await.is_ok(), "{found:?}\n{printed}");
    Ok(printed)
}

const OK: &str = "succeeded";

#[tokio::test]
async fn labels() -> Result<()> {
    assert!(follow("choose-an-executor", &[("train", OK)]).await?.contains("training"));
    Ok(())
}

#[tokio::test]
async fn pools() -> Result<()> {
    let runs = [("load-orders", OK), ("load-payments", OK), ("load-stock", OK)];
    assert!(follow("share-a-pool", &runs).await?.contains("warehouse"));
    Ok(())
}

#[tokio::test]
async fn items() -> Result<()> {
    let runs = [("bill", OK), ("bill", OK), ("find-tenants", OK), ("sum-up", OK), ("sum-up", OK)];
    assert!(follow("run-for-each-item", &runs).await?.contains("billed globex"));
    Ok(())
}

#[tokio::test]
async fn waiting() -> Result<()> {
    assert!(
        follow("wait-for-other-jobs", &[("report", "waiting")]).await?.contains("default/sales of")
    );
    Ok(())
}

#[tokio::test]
async fn nothing_to_do() -> Result<()> {
    let runs = [("poll", "skipped")];
    assert!(follow("nothing-to-do", &runs).await?.contains("no file came"));
    Ok(())
}

#[tokio::test]
#[ignore = "needs jq"]
async fn delayed_triggers() -> Result<()> {
    assert!(follow("trigger-later", &[]).await?.contains("order-4711"));
    Ok(())
}

#[tokio::test]
#[ignore = "needs jq and curl"]
async fn webhooks() -> Result<()> {
    assert!(
        follow("receive-a-webhook", &[("deploy", OK)]).await?.contains(r#"got {"ref": "main"}"#)
    );
    Ok(())
}

#[tokio::test]
async fn jobs_in_git() -> Result<()> {
    assert!(follow("keep-jobs-in-git", &[]).await?.contains("job default/sync stays paused"));
    Ok(())
}

#[tokio::test]
#[ignore = "needs jq"]
async fn maintenance() -> Result<()> {
    let printed = follow("hold-for-maintenance", &[("invoice", OK)]).await?;
    assert!(printed.contains("Waiting: 1 of 1") && printed.contains("invoiced"), "{printed}");
    Ok(())
}
