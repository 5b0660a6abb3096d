//! Times an import of many jobs. See `docs/internals/performance.md`.

use std::time::Instant;

use anyhow::{Result, ensure};
use belfry_trials::database::Database;
use belfry_trials::process::{Program, build_folder, build_release};
use belfry_trials::xxl_job_database::{Layout, XxlJobDatabase};
use clap::{Parser, value_parser};

/// Fills a database with XXL-JOB's tables, and times `belfry import xxl-job` on it.
#[derive(Parser)]
struct Options {
    /// A MariaDB server whose user may create databases
    mariadb_url: String,
    /// How many jobs
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u32).range(10..=100_000))]
    jobs: u32,
    /// Where to create Belfry's database: a server's URL, or sqlite://FOLDER [default: SQLite in
    /// the build folder]
    #[arg(long, value_name = "URL")]
    database_url: Option<String>,
    /// Use the admin that lies beside this program, without building it
    #[arg(long)]
    no_build: bool,
}

/// A hundred jobs to a group. Every fifth has a child, and every tenth a script with five versions.
fn rows(jobs: u32) -> String {
    format!(
        "INSERT INTO xxl_job_group (id, app_name) SELECT seq, CONCAT('app-', seq) FROM seq_1_to_{groups};
         INSERT INTO xxl_job_info (id, job_group, job_desc, schedule_conf, child_jobid)
             SELECT seq, (seq + 99) DIV 100, CONCAT('对账 ', seq),
                 CONCAT('0 ', seq % 60, ' ', seq % 24, ' * * ?'), IF(seq % 5 = 1, seq + 1, '')
             FROM seq_1_to_{jobs};
         UPDATE xxl_job_info SET glue_type = 'GLUE_SHELL', glue_source = REPEAT('echo 5\n', 100)
             WHERE id % 10 = 0;
         INSERT INTO xxl_job_logglue (job_id, glue_source)
             SELECT id, REPEAT(CONCAT('echo ', seq, '\n'), 100) FROM xxl_job_info, seq_1_to_5
             WHERE id % 10 = 0 ORDER BY seq",
        groups = jobs.div_ceil(100)
    )
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Options { mariadb_url, jobs, database_url, no_build } = Options::parse();
    if !no_build {
        build_release()?;
    }
    let stock = Database::create_at(&mariadb_url).await?;
    let stock = XxlJobDatabase::new(stock, Layout::V3_2, &rows(jobs)).await?;
    let on_disk = format!("sqlite://{}", build_folder()?.display());
    let own = Database::create_at(&database_url.unwrap_or(on_disk)).await?;
    let import = Program::belfry()?
        .args(["import", "xxl-job", stock.url(), "--cron-zone", "UTC", "--db-zone", "UTC"])
        .args(["--database-url", own.url()]);

    let start = Instant::now();
    let report = import.run().await?.success()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(report.contains(&format!("jobs: {jobs} new")), "not all jobs arrived:\n{report}");
    println!("imported {jobs} jobs in {seconds:.1} s");
    Ok(())
}
