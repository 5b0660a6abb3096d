//! The benchmarks work. Their figures are not judged here.

use anyhow::Result;
use belfry_trials::process::Program;

#[tokio::test]
async fn the_benchmark_accounts_for_every_due_time() -> Result<()> {
    let benchmark = Program::new(env!("CARGO_BIN_EXE_belfry-bench"))?;
    let outcome = benchmark.args(["--no-build", "--jobs", "5", "--seconds", "2"]).run().await?;
    let report = outcome.success()?.split_whitespace().collect::<Vec<_>>().join(" ");
    let counts = "due 10 missed 0 duplicates 0 early 0 recorded as succeeded 10 ";
    assert!(report.starts_with(counts), "{report}");
    Ok(())
}

#[tokio::test]
async fn the_soak_accounts_for_every_due_time_in_each_period() -> Result<()> {
    let benchmark = Program::new(env!("CARGO_BIN_EXE_belfry-bench"))?;
    let flags = ["--no-build", "--jobs", "5", "--seconds", "6", "--soak"];
    let report = benchmark.args(flags).run().await?.success()?;
    let report = report.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(report.starts_with("console: ") && !report.contains("inf"), "{report}");
    assert!(report.contains("due 30 missed 0 duplicates 0 early 0 recorded as succeeded 30 "));
    Ok(())
}

#[tokio::test]
async fn the_benchmark_of_pages_gets_every_page_as_both_users() -> Result<()> {
    let benchmark = Program::new(env!("CARGO_BIN_EXE_belfry-bench-pages"))?;
    let flags = ["--no-build", "--jobs", "20", "--runs", "2000", "--requests", "1"];
    let report = benchmark.args(flags).run().await?.success()?;
    for user in ["admin ", "viewer "] {
        assert!(
            report.lines().any(|line| line.starts_with(user) && line.contains("/errors")),
            "{report}"
        );
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs MariaDB at BELFRY_TEST_MYSQL_URL"]
async fn the_benchmark_of_the_import_gets_every_job() -> Result<()> {
    let benchmark = Program::new(env!("CARGO_BIN_EXE_belfry-bench-import"))?;
    let mariadb = std::env::var("BELFRY_TEST_MYSQL_URL")?;
    let report =
        benchmark.args([&mariadb, "--no-build", "--jobs", "150"]).run().await?.success()?;
    assert!(report.starts_with("imported 150 jobs"), "{report}");
    Ok(())
}

#[tokio::test]
async fn the_benchmark_of_outbound_executors_gets_both_figures() -> Result<()> {
    let benchmark = Program::new(env!("CARGO_BIN_EXE_belfry-bench-outbound"))?;
    let report =
        benchmark.args(["--no-build", "--seconds", "1", "--idle", "1"]).run().await?.success()?;
    assert!(report.contains("p99: ") && report.contains("1 idle executors: "), "{report}");
    Ok(())
}

#[tokio::test]
async fn the_benchmark_of_logs_finds_its_line() -> Result<()> {
    let benchmark = Program::new(env!("CARGO_BIN_EXE_belfry-bench-logs"))?;
    let report =
        benchmark.args(["--no-build", "--jobs", "5", "--runs", "100"]).run().await?.success()?;
    assert!(report.contains("one job: "), "{report}");
    Ok(())
}

#[tokio::test]
async fn the_benchmark_of_items_triggers_and_pools_gets_all_three() -> Result<()> {
    let benchmark = Program::new(env!("CARGO_BIN_EXE_belfry-bench-placing"))?;
    let report =
        benchmark.args(["--no-build", "--size", "20", "--seconds", "1"]).run().await?.success()?;
    for line in ["20 items", "20 runs wait", "2000 pending triggers"] {
        assert!(report.contains(line), "{report}");
    }
    Ok(())
}
