//! Fires per-second jobs through crashes, stalls and a bad network, and then checks every
//! record against what the handlers noted themselves. See `docs/internals/drill.md`.

mod clock;
mod compare;
mod daemon;
mod database;
mod evidence;
mod faults;
mod fleet;
mod jobs;
mod member;
mod operator;
mod placing;
mod proxy;
mod report;
mod settle;
mod worker;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use belfry_trials::process::build_release;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand, value_parser};
use futures_util::FutureExt;
use jiff::Timestamp;
use rand::SeedableRng;
use rand::rngs::StdRng;

use database::Engine;
use evidence::{Evidence, State};
use faults::{Planned, Scope};
use fleet::{Extras, Fleet, Folders};
use placing::Placing;
use report::Report;

const EVIDENCE_FILE: &str = "evidence.json";

/// Checks that every due time gets one true answer, while processes and the network fail.
#[derive(Parser)]
#[command(name = "belfry-drill")]
struct Options {
    /// A server is started for the drill alone, from the installed programs
    #[arg(long, value_enum, default_value = "sqlite", ignore_case = true)]
    database: Engine,
    /// Fixes the faults and the jobs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many jobs are due every second
    #[arg(long, default_value_t = 400, value_parser = value_parser!(u16).range(1..=5_000))]
    jobs: u16,
    /// For how long faults strike
    #[arg(long, default_value_t = 260, value_parser = value_parser!(u64).range(5..=3_600))]
    seconds: u64,
    /// How many faults strike
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u16).range(..=1_000))]
    faults: u16,
    /// Strike only the admins and the database; any lost attempt is then damage
    #[arg(long)]
    spare_executors: bool,
    /// Add Java executors, stock and bridged, from the folder that trials/peers/build.sh has filled
    #[arg(long, value_name = "DIR")]
    peers: Option<PathBuf>,
    /// Add steps of the clocks, with this libfaketimeMT.so.1
    #[arg(long, value_name = "LIBRARY")]
    faketime: Option<PathBuf>,
    /// Keep the logs and the evidence in this new folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Try the admin that lies beside this program, without building it
    #[arg(long)]
    no_build: bool,
    #[command(subcommand)]
    role: Option<Role>,
}

#[derive(Subcommand)]
enum Role {
    /// Judge again what an earlier drill has kept
    Judge { folder: PathBuf },
    /// What the drill starts itself as.
    #[command(hide = true)]
    Executor(worker::Options),
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    match options.role {
        Some(Role::Executor(options)) => return worker::run(options).await,
        Some(Role::Judge { folder }) => {
            let evidence = serde_json::from_slice(&fs::read(folder.join(EVIDENCE_FILE))?)?;
            return conclude(&Report { verdict: compare::compare(&evidence), evidence });
        }
        None => {}
    }
    let extras = Extras {
        java: options.peers.as_deref().map(java_executors).transpose()?.unwrap_or_default(),
        faketime: options.faketime.map(fs::canonicalize).transpose().context("--faketime")?,
    };
    let scope = Scope {
        engine: options.database,
        seconds: options.seconds,
        faults: options.faults.into(),
        spares_executors: options.spare_executors,
        stock_executors: extras.java.len(),
        steps_clocks: extras.faketime.is_some(),
    };
    let mut dice = StdRng::seed_from_u64(options.seed);
    let Some(plan) = faults::plan(scope, &mut dice) else {
        let problem =
            format!("{} --faults do not fit into {} --seconds", scope.faults, scope.seconds);
        Options::command().error(ErrorKind::ArgumentConflict, problem).exit()
    };
    if !options.no_build {
        build_release()?;
    }

    let interrupted = belfry_common::shutdown::signal()?;
    let scratch = tempfile::Builder::new().prefix("belfry-drill-").tempdir()?;
    let folders = make_folders(scratch.path(), options.keep.as_deref())?;
    // Dropping the drill ends its processes.
    let report = tokio::select! {
        report = drill(scope, &plan, options.jobs.into(), &folders, &extras, &mut dice) => report?,
        () = interrupted => bail!("interrupted"),
    };
    if options.keep.is_some() {
        fs::write(folders.logs.join(EVIDENCE_FILE), serde_json::to_vec(&report.evidence)?)?;
    }
    conclude(&report)
}

fn conclude(report: &Report) -> Result<()> {
    print!("{report}");
    ensure!(report.verdict.damage.is_empty(), "the drill found damage");
    let has_success = report.evidence.runs.iter().any(|run| run.state == State::Succeeded);
    ensure!(has_success, "no run succeeded, so the drill shows nothing");
    Ok(())
}

/// One of each version that has the drill's application.
fn java_executors(peers: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(std::path::absolute(peers)?).context("--peers")? {
        folders.extend(Some(entry?.path()).filter(|path| path.join("Drill.class").exists()));
    }
    ensure!(!folders.is_empty(), "--peers has no Java executor of version 2.3 or later");
    folders.sort();
    Ok(folders)
}

fn make_folders(scratch: &Path, keep: Option<&Path>) -> Result<Folders> {
    // A database server's user must get through to its own folder.
    fs::set_permissions(scratch, Permissions::from_mode(0o711))?;
    let logs = std::path::absolute(keep.unwrap_or(&scratch.join("logs")))?;
    fs::create_dir(&logs).with_context(|| format!("cannot create {}", logs.display()))?;
    let notes = logs.join("notes");
    fs::create_dir(&notes)?;
    Ok(Folders { data: std::path::absolute(scratch)?, logs, notes })
}

async fn drill(
    scope: Scope,
    plan: &[Planned],
    jobs: usize,
    folders: &Folders,
    extras: &Extras,
    dice: &mut StdRng,
) -> Result<Report> {
    let mut fleet = Fleet::start(scope, folders, extras, dice).await?;
    let api = fleet.apis[0].clone();
    eprintln!("creating {jobs} jobs");
    let jobs = jobs::create(&api, jobs, scope.stock_executors > 0, dice).await?;

    let mut placing = Placing::create(&api).await?;

    let origin = Timestamp::from_second(Timestamp::now().as_second() + 1)?;
    let (apis, end) = (fleet.apis.clone(), origin + Duration::from_secs(scope.seconds));
    let operator = operator::work(&apis, &jobs, end, dice).map(Ok);
    let application = placing.work(&apis, end).map(Ok);
    let (faults, operator, ()) =
        tokio::try_join!(fleet.suffer(plan, origin), operator, application)?;
    fleet.check_alive()?;
    settle::await_firing(&fleet.apis).await?;
    placing.finish(&api).await?;

    let paused_at = Timestamp::now();
    eprintln!("{paused_at:.3} all is healed; pausing the jobs, and waiting for their runs");
    let mut evidence = Evidence {
        jobs,
        // A time that was still waiting for its spread is not due during the pause.
        seconds: origin.as_second()..paused_at.as_second() + 1 - operator::LONGEST_SPREAD_SECONDS,
        paused_at,
        executors: fleet.executor_addresses(),
        faults,
        messages_harmed: fleet.messages_harmed(),
        operator,
        placing,
        ..Evidence::default()
    };
    settle::pause(&api, &evidence).await?;
    let verdict = settle::judge(&api, &folders.notes, &mut evidence).await?;
    fleet.check_alive()?;
    Ok(Report { evidence, verdict })
}
