//! A short drill on each database, and what a drill leaves behind.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use belfry_trials::process::{Program, Signal};
use belfry_trials::wait;
use rustix::process::{Pid, kill_process};
use tempfile::TempDir;
use tokio::process::Command;

const DRILL: &str = env!("CARGO_BIN_EXE_belfry-drill");
const JOBS: u32 = 25;
const SECONDS: u32 = 15;

/// Each kind of fault that fits strikes at least once.
async fn short_drill(database: &str) -> Result<()> {
    drill(&["--database", database], JOBS, 18).await.map(drop)
}

/// Returns the report.
async fn drill(flags: &[&str], jobs: u32, faults: u32) -> Result<String> {
    let mut drill = Command::new(DRILL);
    drill.arg("--no-build").args(flags).args(["--faults", &faults.to_string()]);
    drill.args(["--jobs", &jobs.to_string(), "--seconds", &SECONDS.to_string()]);
    let output = drill.stdin(Stdio::null()).kill_on_drop(true).output().await?;
    let report = String::from_utf8(output.stdout)?;
    ensure!(output.status.success(), "{}{report}", String::from_utf8_lossy(&output.stderr));

    let figure = |label| figure(&report, label);
    for label in ["unanswered", "answered twice", "attempts started twice", "wrong final state"] {
        assert_eq!(figure(label)?, 0, "{report}");
    }
    assert_eq!(figure("faults")?, faults, "{report}");
    assert!(figure("due times")? >= jobs * (SECONDS - 3), "{report}");
    assert!(figure("succeeded")? >= jobs, "{report}");
    assert!(figure("on outbound executors")? >= jobs, "{report}");
    for label in ["starts in the pool", "starts of items", "delayed triggers"] {
        assert!(figure(label)? > 0, "{report}");
    }
    Ok(report)
}

fn figure(report: &str, label: &str) -> Result<u32> {
    let value = report.lines().find_map(|line| line.trim().strip_prefix(label));
    Ok(value.with_context(|| format!("no {label} in {report}"))?.trim().parse()?)
}

#[tokio::test]
async fn a_short_drill_on_sqlite_finds_no_damage() -> Result<()> {
    short_drill("sqlite").await
}

#[tokio::test]
#[ignore = "needs PostgreSQL's server programs"]
async fn a_short_drill_on_postgres_finds_no_damage() -> Result<()> {
    short_drill("postgres").await
}

#[tokio::test]
#[ignore = "needs MariaDB's server programs"]
async fn a_short_drill_on_mariadb_finds_no_damage() -> Result<()> {
    short_drill("mariadb").await
}

#[tokio::test]
#[ignore = "needs PostgreSQL's server programs, BELFRY_TEST_PEERS and BELFRY_TEST_FAKETIME"]
async fn a_short_drill_with_java_executors_and_wrong_clocks_finds_no_damage() -> Result<()> {
    let variable = |name| std::env::var(name).with_context(|| format!("set {name}"));
    let (peers, faketime) = (variable("BELFRY_TEST_PEERS")?, variable("BELFRY_TEST_FAKETIME")?);
    let flags = ["--database", "postgres", "--peers", &peers, "--faketime", &faketime];
    let report = drill(&flags, 3 * JOBS, 24).await?;
    assert!(figure(&report, "for bridged executors")? >= JOBS, "{report}");
    assert!(figure(&report, "for stock executors")? >= JOBS, "{report}");
    assert_eq!(figure(&report, "admin's clock far ahead")?, 1, "{report}");
    Ok(())
}

#[tokio::test]
async fn faults_that_do_not_fit_are_refused() -> Result<()> {
    let outcome = Program::new(DRILL)?.args(["--seconds", "5", "--faults", "99"]).run().await?;
    assert_eq!(outcome.code, Some(2));
    assert!(outcome.stderr.contains("99 --faults do not fit into 5 --seconds"), "{outcome:?}");
    Ok(())
}

fn descendants(process: u32) -> Vec<u32> {
    let children = fs::read_to_string(format!("/proc/{process}/task/{process}/children"));
    let children = children.unwrap_or_default();
    let children = children.split_whitespace().flat_map(str::parse);
    children.flat_map(|child| descendants(child).into_iter().chain([child])).collect()
}

/// `None` once it has ended, whether or not it has been waited for.
fn state(process: u32) -> Option<char> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("State:")?.1.trim().chars().next().filter(|&state| state != 'Z')
}

/// Freezes all that a drill has started, signals the drill, and waits until they are gone.
async fn end_during_a_freeze(database: &str, signal: Signal, scratch: &Path) -> Result<()> {
    let flags = ["--no-build", "--database", database, "--jobs", "1", "--faults", "0"];
    let drill = Program::new(DRILL)?.args(flags).env("TMPDIR", &scratch.to_string_lossy());
    let mut drill = drill.spawn()?;
    let has_started = async || Ok(drill.stderr()?.contains("creating").then_some(()));
    wait::until("the drill to start its processes", has_started).await?;
    let started = descendants(drill.id());
    assert!(started.len() >= 4, "{started:?}");
    for process in started.iter().filter_map(|&id| Pid::from_raw(id.cast_signed())) {
        let _a_database_session_may_have_ended = kill_process(process, Signal::STOP);
    }
    drill.signal(signal)?;
    assert!(!drill.ended().await?.success());
    let all_gone = async || Ok(started.iter().all(|&id| state(id).is_none()).then_some(()));
    wait::until("the drill's processes to end", all_gone).await
}

async fn interrupt(database: &str) -> Result<()> {
    let scratch = TempDir::new()?;
    end_during_a_freeze(database, Signal::INT, scratch.path()).await?;
    assert_eq!(fs::read_dir(&scratch)?.count(), 0);
    Ok(())
}

#[tokio::test]
async fn ctrl_c_leaves_nothing_behind() -> Result<()> {
    interrupt("sqlite").await
}

#[tokio::test]
#[ignore = "needs PostgreSQL's server programs"]
async fn ctrl_c_leaves_nothing_of_a_frozen_postgres() -> Result<()> {
    interrupt("postgres").await
}

#[tokio::test]
async fn a_killed_drill_takes_its_processes_with_it() -> Result<()> {
    end_during_a_freeze("sqlite", Signal::KILL, TempDir::new()?.path()).await
}
