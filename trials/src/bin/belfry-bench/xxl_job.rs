//! Measuring a stock XXL-JOB admin, on its default settings. Written for 3.3.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use belfry_trials::cluster::{GROUP, new_secret};
use belfry_trials::database::Database;
use belfry_trials::process::Program;
use jiff::Timestamp;
use url::Url;

use crate::report::Report;
use crate::stock::{Arrivals, Fleet};
use crate::tally::Tally;
use crate::{EVERY_SECOND, EXECUTORS, Options, counted, watch, window};

/// For the JVM to compile its hot code.
const WARM_UP_SECONDS: i64 = 20;

pub async fn measure(
    options: &Options,
    pause: Duration,
    jar: &Path,
    tables: &Path,
) -> Result<Report> {
    let server = options.database_url.as_deref().filter(|url| url.starts_with("mysql"));
    let database =
        Database::create_at(server.context("XXL-JOB needs a mysql:// --database-url")?).await?;
    let script = std::fs::read_to_string(tables).context("cannot read --xxl-job-tables")?;
    // Past the lines that make and choose a database of its own.
    let start = script.find("CREATE TABLE").context("--xxl-job-tables creates no table")?;
    database
        .execute(format!(
            "{}; DELETE FROM xxl_job_info",
            script[start..].trim_end().trim_end_matches(';')
        ))
        .await?;

    let (token, url) = (new_secret(), Url::parse(database.url())?);
    let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    let mut process = Program::new("java")?
        .args([Path::new("-jar"), &std::path::absolute(jar)?])
        .env("LOG_HOME", "logs")
        .env("SERVER_ADDRESS", "127.0.0.1")
        .env("SERVER_PORT", &port.to_string())
        .env(
            "SPRING_DATASOURCE_URL",
            &format!("jdbc:mysql://{}", &url[url::Position::BeforeHost..]),
        )
        .env("SPRING_DATASOURCE_USERNAME", url.username())
        .env("SPRING_DATASOURCE_PASSWORD", url.password().unwrap_or_default())
        .env("XXL_JOB_ACCESSTOKEN", &token)
        .spawn()?;
    process.printed_after("Started XxlJobAdminApplication").await?;
    let (admin, arrivals) = (format!("http://127.0.0.1:{port}/xxl-job-admin"), Arrivals::default());
    let fleet =
        Fleet::start(EXECUTORS, (std::slice::from_ref(&admin), pause), &token, &arrivals).await?;

    eprintln!("XXL-JOB: creating {} jobs", options.jobs);
    let first_due = Timestamp::now().as_second() + 10;
    let job = format!(
        "(99, 'job', 'CRON', '{EVERY_SECOND}', 'ROUND', 'nothing', 'SERIAL_EXECUTION', 'BEAN', NOW(), 1, {first_due}000)"
    );
    let jobs = format!(
        "INSERT INTO xxl_job_group (id, app_name, title, address_type, address_list) VALUES (99, '{GROUP}', 'trial', 1, '{}');
         INSERT INTO xxl_job_info (job_group, job_desc, schedule_type, schedule_conf, executor_route_strategy,
         executor_handler, executor_block_strategy, glue_type, glue_updatetime, trigger_status, trigger_next_time)
         VALUES {}",
        fleet.addresses.join(","),
        vec![job; options.jobs as usize].join(",")
    );
    database.execute(jobs).await?;

    belfry_trials::wait::sleep_until(Timestamp::from_second(first_due + WARM_UP_SECONDS)?).await;
    let window = window(options);
    let usage = watch(&[process.id()], &window).await?;
    let tally = counted(&window, || {
        Tally::of_sequence(options.jobs, window.clone(), &arrivals.lock(), first_due)
    })
    .await?;
    process.hide_output();
    Ok(Report { tally, usage, bytes_per_run: None })
}
