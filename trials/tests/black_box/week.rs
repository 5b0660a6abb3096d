//! A week of a team that keeps its jobs in Git and works in a terminal. Its days are seconds long.

use std::collections::HashSet;
use std::fs;

use anyhow::{Context, Result, ensure};
use belfry_trials::api::Api;
use belfry_trials::cluster::{Admin, create_api_token, start_executor};
use belfry_trials::database::{Database, Engine};
use belfry_trials::on_each_server;
use belfry_trials::process::{Outcome, Program};
use belfry_trials::wait::until;
use serde_json::Value;
use tempfile::TempDir;

const FILES: [(&str, &str); 3] = [
    ("groups.yaml", "groups: [{app: billing}, {app: finance}]"),
    (
        "pay.yaml",
        r#"
- group: billing
  name: pay
  schedule: {type: cron, expression: "* * * * * ?", zone: UTC}
  misfire: fire_all
  children: [receipt]
  params: ${belfry.var.dir}
  task: {type: script, language: shell, source: 'echo "pay $BELFRY_DUE_AT" >> "$1/ledger"'}
- group: billing
  name: receipt
  params: ${belfry.var.dir}
  task: {type: script, language: shell, source: 'echo "receipt $BELFRY_DUE_AT" >> "$1/ledger"'}
"#,
    ),
    (
        "report.yaml",
        r#"
group: billing
name: report
schedule: {type: cron, expression: "0 0 1 1 *", zone: UTC}
params: ${belfry.var.dir}
task: {type: script, language: shell, source: 'cat "$1/figures"'}
"#,
    ),
];

struct Team {
    git: TempDir,
    /// Where production's jobs write.
    dir: TempDir,
    api: Api,
}

impl Team {
    async fn try_to(&self, line: &str) -> Result<Outcome> {
        self.api.command(&Vec::from_iter(line.split(' ')))?.run().await
    }

    async fn says(&self, line: &str) -> Result<String> {
        self.try_to(line).await?.success().context(line.to_owned())
    }

    async fn json(&self, line: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.says(&format!("{line} --json")).await?)?)
    }

    async fn apply(&self) -> Result<String> {
        self.says(&format!(
            "apply {} --prune --var dir={}",
            self.git.path().display(),
            self.dir.path().display()
        ))
        .await
    }

    fn ledger(&self) -> Vec<String> {
        let text = fs::read_to_string(self.dir.path().join("ledger")).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }

    async fn sees_more_payments(&self) -> Result<()> {
        let before = self.ledger().len();
        until("more payments", async || Ok((self.ledger().len() >= before + 6).then_some(()))).await
    }

    async fn sees_waiting(&self, hold: &Value, count: u64) -> Result<()> {
        let waiting = async || {
            Ok((self.json(&format!("hold show {hold}")).await?["waiting"].as_u64() >= Some(count))
                .then_some(()))
        };
        until("runs that wait", waiting).await
    }
}

on_each_server!(no_due_time_runs_twice_from_the_first_apply_to_a_restore);
async fn no_due_time_runs_twice_from_the_first_apply_to_a_restore(engine: Engine) -> Result<()> {
    let (staging_database, database) =
        (Database::fresh(Engine::Sqlite).await?, Database::fresh(engine).await?);
    let (staging, mut admin) =
        (Admin::start(&staging_database, &[]).await?, Admin::start(&database, &[]).await?);
    let url = admin.server.url().to_owned();
    let api = Api::new(&url, &create_api_token(database.url()).await?)?;
    let team = Team { git: TempDir::new()?, dir: TempDir::new()?, api };
    FILES.iter().try_for_each(|(name, text)| fs::write(team.git.path().join(name), text))?;

    // Monday: one folder goes to two installations.
    let folder = team.git.path().to_string_lossy();
    staging.api.command(&["apply", &folder, "--var", "dir=/staging"])?.run().await?.success()?;
    assert_eq!(staging.api.get::<Value>("/jobs/1").await?["params"], "/staging");
    drop(staging);
    assert!(team.apply().await?.contains("5 created"));
    let mut executors = Vec::new();
    for app in ["billing", "finance"] {
        let group: Value = team.api.get(&format!("/groups/{app}")).await?;
        executors
            .push(start_executor(&[&url], app, group["token"].as_str().context("a token")?).await?);
    }
    team.sees_more_payments().await?;

    // Tuesday: a pause outlasts an apply, and a move between groups.
    team.says("job pause billing/report").await?;
    assert!(team.apply().await?.contains("billing/report stays paused"));
    let moved =
        FILES[2].1.replace("group: billing", "group: finance\nrenamed_from: billing/report");
    fs::write(team.git.path().join("report.yaml"), moved)?;
    assert!(team.apply().await?.contains("0 created, 1 changed, 0 deleted"));
    let report = team.json("job show finance/report").await?;
    ensure!(report["id"] == 3 && report["enabled"] == false, "{report}");

    // Wednesday: a maintenance window, which an apply does not end either.
    let hold = &team.json("hold add --group billing --reason upgrade --wait").await?["id"];
    let paid = team.ledger();
    team.apply().await?;
    team.sees_waiting(hold, 3).await?;
    assert_eq!(team.ledger(), paid);
    team.says(&format!("hold release {hold}")).await?;
    team.sees_more_payments().await?;

    // Thursday: a failure is found and repaired.
    assert_eq!(team.try_to("job run finance/report --wait").await?.code, Some(1));
    let status = team.try_to("status").await?;
    ensure!(status.code == Some(1) && status.stdout.contains("finance/report"), "{status:?}");
    let failed = &team.json("run list --job finance/report").await?[0]["id"];
    assert!(team.says(&format!("run logs {failed}")).await?.contains("No such file"));
    fs::write(team.dir.path().join("figures"), "42")?;
    team.says(&format!("run again {failed} --wait")).await?;
    until("a sound status", async || {
        Ok((team.try_to("status").await?.code == Some(0)).then_some(()))
    })
    .await?;

    // Friday: the database is lost, some payments after its last dump.
    let dump = database.dump_bytes().await?;
    team.sees_more_payments().await?;
    admin.server.process.kill().await?;
    let restored = Database::fresh(engine).await?;
    restored.restore(&dump).await?;
    let held =
        Program::belfry()?.args(["serve", "--hold"]).env("BELFRY_DATABASE_URL", restored.url());
    admin.server.restart_as(held).await?;
    let hold = &team.json("hold list").await?[0]["id"];
    team.sees_waiting(hold, 3).await?;
    assert_eq!(team.try_to(&format!("hold release {hold}")).await?.code, Some(2));
    assert!(team.says(&format!("hold show {hold}")).await?.contains("billing/pay"));
    team.says(&format!("hold release {hold} --skip")).await?;
    team.sees_more_payments().await?;

    team.says("hold add --all --reason weekend --wait").await?;
    let (ledger, mut seen) = (team.ledger(), HashSet::new());
    let twice = Vec::from_iter(ledger.iter().filter(|&line| !seen.insert(line)));
    ensure!(twice.is_empty(), "{twice:?} in {ledger:#?}");
    admin.server.process.kill().await
}
