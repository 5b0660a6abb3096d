//! The command line can do whatever the API lets an operator do.

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use crate::route_rules::{Fixture, rules};

/// `{id}` is the id in the route's path, and `{address}` that of an executor.
const COMMANDS: [(&str, &str); 21] = [
    ("POST /holds", "hold add --group billing --reason test --for 1h"),
    ("DELETE /holds/{id}", "hold release {id} --skip"),
    ("POST /jobs/{id}/trigger", "job run {id}"),
    ("POST /jobs/{id}/pause", "job pause {id}"),
    ("POST /jobs/{id}/resume", "job resume {id}"),
    ("POST /jobs/{id}/kill", "job kill {id}"),
    ("POST /jobs/{id}/backfills", "backfill start {id} --from 2026-12-31T23:59 --to 2026-12-31"),
    ("POST /backfills/{id}/cancel", "backfill cancel {id}"),
    ("POST /runs/{id}/kill", "run kill {id}"),
    ("POST /runs/{id}/again", "run again {id}"),
    ("POST /runs/{id}/release", "run release {id}"),
    ("POST /runs/{id}/free-slots", "pool free {id}"),
    ("POST /flows/{id}/resume", "flow resume {id}"),
    ("POST /incidents/{id}/acknowledge", "incident acknowledge {id}"),
    ("POST /incidents/{id}/silence", "incident silence {id} --until 2027-02-01"),
    ("DELETE /incidents/{id}/silence", "incident unsilence {id}"),
    ("POST /incidents/{id}/close", "incident close {id}"),
    ("POST /groups/{app}/rotation", "executor take-out billing {address}"),
    ("POST /groups/{app}/rotation", "executor put-back billing {address}"),
    ("PATCH /triggers/{id}", "trigger move {id} --at 2027-03-01T12:00"),
    ("DELETE /triggers/{id}", "trigger cancel {id}"),
];

/// The exit code and stdout. The first of the admins that it is given does not answer.
async fn belfry(fixture: &Fixture, line: &str) -> Result<(i32, String)> {
    let closed = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_belfry"));
    command.args(line.split(' ')).env_clear().env("BELFRY_API_TOKEN", &fixture.rig.api_token);
    let output =
        command.env("BELFRY_URL", format!("http://{closed}, {}", fixture.rig.url)).output().await?;
    let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
    Ok((output.status.code().context("it was killed")?, printed))
}

#[tokio::test]
async fn each_action_of_an_operator_has_a_command_that_works() -> Result<()> {
    let mut fixture = Fixture::start().await?;
    let address = fixture.rig.get("/groups/billing").await?["executors"][0]["address"].take();
    for rule in rules()?.iter().filter(|rule| rule.takes == "operator") {
        let Some(path) = rule.path.strip_prefix("/api/v1") else { continue };
        let route = format!("{} {path}", rule.method);
        let commands = Vec::from_iter(COMMANDS.iter().filter(|command| command.0 == route));
        ensure!(!commands.is_empty(), "the command line has nothing for {route}");
        let request = fixture.aim(rule).await?;
        let id = request.path.split('/').nth(4).unwrap_or_default();
        for (_, line) in commands {
            let line = line.replace("{id}", id).replace("{address}", crate::rig::text(&address));
            let (code, printed) = belfry(&fixture, &line).await?;
            ensure!(code == 0, "{line}: {printed}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_failure_is_found_and_repaired_with_it_alone() -> Result<()> {
    let fixture = Fixture::start().await?;
    let says = async |line: &str, code: i32, part: &str| {
        let found = belfry(&fixture, line).await?;
        ensure!(found.0 == code && found.1.contains(part), "{line}: {found:?}");
        anyhow::Ok(())
    };
    let settle = async || {
        fixture.rig.settle().await?;
        belfry_admin::alarms::duties::incidents::pass(fixture.rig.node()).await?;
        anyhow::Ok(())
    };
    settle().await?;
    says("status", 1, "billing/confidential failure").await?;
    says("incident list", 0, "confidential failure").await?;
    says("job answer 1 --at 2027-01-01T00:00", 0, "Answer:").await?;
    says("executor list", 0, "stock").await?;
    says("group show BILLING", 0, "Jobs:").await?;
    ensure!(!belfry(&fixture, "group list --json").await?.1.contains(crate::rig::TOKEN));
    says("job pause --all --state failing", 0, "paused billing/confidential failure").await?;
    says("job pause --group billing", 2, "--all").await?;
    says("job pause --all --group=", 2, "--group: is empty").await?;
    says("flow show 1", 2, "not part of a flow").await?;
    says("job resume --all --group billing", 0, "resumed").await?;
    says("run again 1", 0, "Started run 2").await?;
    settle().await?;
    fixture.rig.finish(2, 200, "").await?;
    settle().await?;
    says("status", 0, "Nothing is broken").await
}
