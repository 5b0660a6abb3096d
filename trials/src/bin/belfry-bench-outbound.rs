//! How soon a job reaches an outbound executor, and what idle ones cost an admin.
//! See `docs/internals/performance.md`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use belfry_common::client::{Client, Peer, json};
use belfry_common::outbound::route::POLL;
use belfry_common::tls::Authorities;
use belfry_common::wire::Reply;
use belfry_common::wire::route::REGISTER;
use belfry_executor::{Context, Executor};
use belfry_trials::cluster::{Admin, GROUP, new_secret};
use belfry_trials::database::Database;
use belfry_trials::process::{build_folder, build_release};
use belfry_trials::usage::cpu_time;
use clap::{Parser, value_parser};
use parking_lot::Mutex;
use serde_json::json;
use tempfile::TempDir;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

/// As Belfry's executor does.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// Measures the lateness of a job on an outbound executor, and the CPU time that idle ones take.
#[derive(Parser)]
struct Options {
    /// Where to create a database, which is removed afterwards. On a server, a second admin fires
    /// the job [default: SQLite in the build folder]
    #[arg(long, value_name = "URL")]
    database_url: Option<String>,
    /// How long each of the two is measured
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u64).range(1..=3_600))]
    seconds: u64,
    /// How many idle executors
    #[arg(long, default_value_t = 1_000, value_parser = value_parser!(u32).range(1..=1_000))]
    idle: u32,
    /// Measure the admin that lies beside this program, without building it
    #[arg(long)]
    no_build: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    if !options.no_build {
        build_release()?;
    }
    belfry_common::open_files::raise_limit();
    let on_disk = format!("sqlite://{}", build_folder()?.display());
    let database = Database::create_at(options.database_url.as_ref().unwrap_or(&on_disk)).await?;
    let (mut polled, token) = (Admin::start(&database, &[]).await?, new_secret());
    polled.api.create_group(GROUP, &token).await?;
    let time = Duration::from_secs(options.seconds);

    let mut other = None;
    if !database.url().starts_with("sqlite") {
        other = Some(Admin::start(&database, &[]).await?);
    }
    let mut lateness = lateness(&polled, other.as_ref().unwrap_or(&polled), &token, time).await?;
    lateness.sort_unstable();
    let way = if other.is_some() { "through another admin" } else { "through the polled admin" };
    println!(
        "{} jobs alone, {way}, from the stored trigger to the handler's start:",
        lateness.len()
    );
    for percent in [50, 99, 100] {
        println!("  p{percent}: {:.1?}", lateness[(lateness.len() * percent).div_ceil(100) - 1]);
    }
    other.iter_mut().for_each(|admin| admin.server.process.hide_output());
    drop(other);

    let share = idle_share(&polled, &token, options.idle, time).await?;
    println!("{} idle executors: {:.1}% of a core", options.idle, share * 100.0);
    polled.server.process.hide_output();
    Ok(())
}

/// Of runs that `fired` starts one at a time, on a real executor that knows only `polled`.
async fn lateness(
    polled: &Admin,
    fired: &Admin,
    token: &str,
    time: Duration,
) -> Result<Vec<Duration>> {
    let (data, lateness) =
        (TempDir::new_in(build_folder()?)?, Arc::<Mutex<Vec<Duration>>>::default());
    let noted = lateness.clone();
    let note = move |context: Context| {
        noted.lock().push(context.due_at().elapsed().unwrap_or_default());
        async { Ok(()) }
    };
    let builder =
        Executor::builder().admin(polled.server.url()).app(GROUP).token(token).outbound(true);
    let executor = builder.data_dir(data.path()).handler("note", note).start().await?;
    fired.api.executors(GROUP, 1).await?;
    let job = json!({"group": GROUP, "name": "alone", "task": {"type": "handler", "name": "note"}});
    let (job, began) = (fired.api.create_job(&job).await?, tokio::time::Instant::now());
    while began.elapsed() < time {
        fired.api.run_in_state(fired.api.trigger(job).await?, "succeeded").await?;
        // At no fixed point of an admin's own rhythm.
        sleep(Duration::from_millis(rand::random_range(50..150))).await;
    }
    executor.shutdown().await?;
    Ok(std::mem::take(&mut lateness.lock()))
}

/// The executors only poll and send heartbeats, each on connections of its own.
async fn idle_share(admin: &Admin, token: &str, count: u32, time: Duration) -> Result<f64> {
    let mut executors = JoinSet::new();
    for number in 0..count {
        let (url, token) = (admin.server.url().to_owned(), token.to_owned());
        executors.spawn(async move {
            sleep(HEARTBEAT * number / count).await;
            stay_idle(Peer { address: &url, app: GROUP, token: &token }, number).await
        });
    }
    admin.api.executors(GROUP, count as usize).await?;
    sleep(HEARTBEAT).await;
    let before = cpu_time(admin.server.process.id())?;
    let ended = timeout(time, executors.join_next()).await;
    ensure!(ended.is_err(), "an executor has failed: {ended:?}");
    Ok((cpu_time(admin.server.process.id())? - before).div_duration_f64(time))
}

async fn stay_idle(admin: Peer<'_>, number: u32) -> Result<()> {
    let (client, address) =
        (Client::new(&Authorities::default())?, format!("outbound://idle-{number}"));
    let announcement = json!({"protocol": 1, "version": "1", "incarnation": "i", "journal": address, "handlers": ["note"]});
    let heartbeat = json!({"registryGroup": "EXECUTOR", "registryKey": GROUP, "registryValue": address, "belfry": announcement});
    let poll = json!({"app": GROUP, "address": address, "incarnation": "i"});
    let repeat = async |route, body, pause| -> Result<()> {
        loop {
            let reply: Reply = client.post(admin, route, json(&body), 3 * HEARTBEAT).await?;
            reply.into_result().map_err(anyhow::Error::msg)?;
            sleep(pause).await;
        }
    };
    tokio::try_join!(repeat(REGISTER, heartbeat, HEARTBEAT), repeat(POLL, poll, Duration::ZERO))
        .map(drop)
}
