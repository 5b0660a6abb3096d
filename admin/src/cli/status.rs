//! `belfry status`: what is broken.

use anyhow::ensure;
use serde_json::{Value, json};

use super::client::{Connection, Failure};
use super::columns::{self, Column, rows, text};
use super::{channels, groups, holds, incidents, output, print};
use crate::base::input::name_key;

const MAX_INCIDENTS: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// Only this group
    #[arg(long, value_name = "APP")]
    group: Option<String>,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connection: Connection,
}

const FAILING: [Column; 5] = [
    ("JOB", "latest/job"),
    ("FAILURES", "count"),
    ("SINCE", "since"),
    ("LATEST RUN", "latest/id"),
    ("REASON", "latest/reason"),
];
const POOLS: [Column; 4] =
    [("POOL", "name"), ("SLOTS", "slots"), ("LOST", "lost"), ("WAITING", "waiting")];
const GROUPS: [Column; 2] = [("GROUP", "group"), ("PROBLEM", "problem")];

pub async fn run(Args { group, json, connection }: Args) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let mut overview: Value = client.get("/overview", &[("group", group.clone())]).await?;
    let open = [("state", Some("open".to_owned())), ("group", group.clone())];
    let incidents = client.list("/incidents", &open, MAX_INCIDENTS).await?;
    let mut groups =
        Vec::from_iter(groups::groups(client, group.as_deref()).await?.iter().flat_map(problems));
    let mut channels = match client.list("/channels", &[], usize::MAX).await {
        Err(Failure::Refused(problem)) if problem.status == 403 => Vec::new(),
        channels => channels?,
    };
    channels.retain(|channel| !rows(channel, "broken").is_empty());
    if rows(&overview, "failing").is_empty() {
        // The overview is of whole groups, and so tells a token for single jobs nothing.
        let failing = [("state", Some("failing".to_owned())), ("group", group.clone())];
        let jobs = client.list("/jobs", &failing, MAX_INCIDENTS).await?;
        let row = |job: &Value| json!({"latest": {"job": format!("{}/{}", text(job, "group"), text(job, "name")), "id": job["last_run_id"]}});
        (overview["failing_jobs"], overview["failing"]) =
            (jobs.len().into(), jobs.iter().map(row).collect());
    }
    let mut pools = client.list("/pools", &[], usize::MAX).await?;
    pools.retain(|pool| pool["lost"] != 0 && pool["waiting"] != 0);
    let mut holds = holds::all(client).await?;
    let is_named = |hold: &Value, app: &str| name_key(&text(hold, "group")) == name_key(app);
    holds.retain(|hold| {
        hold["group"].is_null() || group.as_ref().is_none_or(|app| is_named(hold, app))
    });
    // Its executors may be stopped on purpose.
    groups.retain(|problem| {
        let is_whole = |hold: &Value| {
            hold["job"].is_null() && (hold["group"].is_null() || hold["group"] == problem["group"])
        };
        !holds.iter().any(is_whole)
    });
    let failing = rows(&overview, "failing");
    let is_sound =
        [&incidents[..], failing, &groups, &channels, &pools].iter().all(|found| found.is_empty());

    let printed = if json {
        let mut status = json!({"incidents": incidents, "groups": groups, "channels": channels, "holds": holds, "pools": pools});
        for field in ["failing", "failing_jobs", "running", "queued", "waiting"] {
            status[field] = overview[field].clone();
        }
        output::json(&status)
    } else {
        let [running, queued, waiting, count] =
            ["running", "queued", "waiting", "failing_jobs"].map(|field| text(&overview, field));
        print(format_args!(
            "Runs: {running} running, {queued} queued, {waiting} waiting. Failing jobs: {count}."
        ))
        .and_then(|()| section("Holds", holds::COLUMNS, &holds::named(holds)))
        .and_then(|()| section("Open incidents", incidents::COLUMNS, &incidents))
        .and_then(|()| section("Failing jobs", FAILING, failing))
        .and_then(|()| section("Executors", GROUPS, &groups))
        .and_then(|()| section("Pools in which lost runs keep slots", POOLS, &pools))
        .and_then(|()| section("Channels that cannot send", channels::COLUMNS, &channels))
        .and_then(|()| if is_sound { print("Nothing is broken.") } else { Ok(()) })
    };
    ensure!(is_sound, "something is broken");
    Ok(printed?)
}

fn problems(group: &Value) -> Vec<Value> {
    let executors = rows(group, "executors");
    let unreachable = executors.iter().filter(|executor| !executor["unreachable"].is_null());
    let mut found = Vec::from_iter(
        unreachable.map(|one| format!("{}: {}", text(one, "address"), text(one, "unreachable"))),
    );
    if group["job_count"] != 0 && executors.iter().all(|executor| executor["in_rotation"] == false)
    {
        found.push("it has jobs, and no executor in rotation".into());
    }
    found.into_iter().map(|problem| json!({"group": group["app"], "problem": problem})).collect()
}

fn section<const N: usize>(
    title: &str,
    columns: [Column; N],
    rows: &[Value],
) -> std::io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    print(format_args!("\n{title}"))?;
    columns::table(columns, rows)
}
