//! `belfry import`.

use std::io::{self, Write};
use std::time::Duration;

use super::crontab;
use super::options::{Database, given};
use crate::base::clock::{Clock, SystemClock};
use crate::base::time::{self, DAY, SECOND};
use crate::base::{Invalid, JobId, Millis};
use crate::executors::group::clean_token;
use crate::xxl_job::import::model::READ_AHEAD;
use crate::xxl_job::import::{self, Moved, Report, Request};
use crate::xxl_job::source::{self, Options};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Copy groups, jobs and users from an XXL-JOB database, which is only read. Jobs arrive paused
    XxlJob(Args),
    /// Turn a crontab into a job file, and list the lines that became no job
    Crontab(crontab::Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// XXL-JOB's database: mysql://USER:PASSWORD@HOST:3306/xxl_job
    #[arg(env = "BELFRY_MYSQL_URL", hide_env_values = true)]
    mysql_url: String,
    /// The zone in which XXL-JOB reads cron expressions: that of its admin's JVM
    #[arg(long, value_name = "ZONE")]
    cron_zone: String,
    /// The zone of the times in its database: serverTimezone in its spring.datasource.url
    #[arg(long, value_name = "ZONE")]
    db_zone: String,
    /// The token that its executors have (xxl.job.accessToken), for the imported groups
    #[arg(long, value_name = "TOKEN", hide_env_values = true)]
    access_token: Option<String>,
    /// Also import the runs of the last DAYS days, up to 100,000 of them
    #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u16).range(1..=3_650))]
    run_days: Option<u16>,
    /// Then resume the jobs of these groups that an earlier import saw started
    #[arg(long, value_name = "APP[,APP]", value_delimiter = ',')]
    cut_over: Vec<String>,
    /// Undo the cut-over of these groups: pause their jobs, and print the SQL that starts them in XXL-JOB. Repeat it to get that SQL again
    #[arg(long, value_name = "APP[,APP]", value_delimiter = ',', conflicts_with = "cut_over")]
    move_back: Vec<String>,
    /// Give other ids to those of its jobs whose ids Belfry has used, as after a pilot
    #[arg(long)]
    new_ids: bool,
    /// Print the plan, and store nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    database: Database,
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        let args = match self {
            Self::XxlJob(args) => args,
            Self::Crontab(args) => return crontab::run(args).await,
        };
        let zone = |flag, name| time::zone(name).map_err(|cause| Invalid::new(flag, cause));
        let token = given(&args.access_token).map(clean_token).transpose();
        let now = SystemClock.now();
        let mut options = Options {
            cron_zone: zone("--cron-zone", &args.cron_zone)?,
            db_zone: zone("--db-zone", &args.db_zone)?,
            token: token.map_err(|invalid| Invalid::new("--access-token", invalid.cause))?,
            runs_since: args.run_days.map(|days| now - Millis::from(days) * DAY),
            fired_since: None,
            now,
        };
        let progress = |step: String| tracing::info!("{step}");
        let mut source = source::read(&args.mysql_url, &options, progress).await?;
        let store = args.database.open().await?;
        if !args.dry_run {
            crate::encryption::duty::adopt_first_key(&store).await?;
        }
        let request = Request {
            cut_over: args.cut_over,
            move_back: args.move_back,
            gives_new_ids: args.new_ids,
            is_dry_run: args.dry_run,
        };
        if !request.cut_over.is_empty() {
            // This refuses a group that is still started, before any wait.
            let trial = Request { is_dry_run: true, ..request.clone() };
            import::import(&store, &source, &trial, || SystemClock.now(), drop).await?;
            if !request.is_dry_run {
                progress("waiting for the triggers that XXL-JOB has read ahead".into());
                tokio::time::sleep(Duration::from_millis((READ_AHEAD + 2 * SECOND).unsigned_abs()))
                    .await;
            }
            options.fired_since = import::last_seen_started(&store, &request.cut_over).await?;
            options.now = SystemClock.now();
            source = source::read(&args.mysql_url, &options, progress).await?;
        }
        let report =
            import::import(&store, &source, &request, || SystemClock.now(), progress).await;
        store.close().await;
        Ok(write_report(&mut io::stdout().lock(), &report?, request.is_dry_run)?)
    }
}

fn write_report(out: &mut impl Write, report: &Report, is_dry_run: bool) -> io::Result<()> {
    writeln!(out, "{}", if is_dry_run { "Nothing was stored. The plan:" } else { "Imported:" })?;
    for line in report.summary().lines() {
        writeln!(out, "  {line}")?;
    }
    let (checked, differing) = (report.times_checked, report.times_differing);
    writeln!(
        out,
        "  next times checked against XXL-JOB's: {checked}, of which {differing} differ"
    )?;
    for (heading, is_doubt) in
        [("Needs a look:", false), ("In doubt, so the cut-over leaves it paused:", true)]
    {
        let mut notes = report.notes.iter().filter(|note| note.is_doubt == is_doubt).peekable();
        if notes.peek().is_some() {
            writeln!(out, "\n{heading}")?;
        }
        notes.try_for_each(|note| writeln!(out, "  {}: {}", note.subject, note.text))?;
    }
    if let Some(offset) = report.likelier_offset {
        writeln!(out, "\n--cron-zone looks wrong: XXL-JOB's next times fit UTC{offset} better.")?;
    }
    report.moved.iter().try_for_each(|moved| write_move(out, moved, is_dry_run))
}

fn write_ids(
    out: &mut impl Write,
    heading: &str,
    ids: impl Iterator<Item = JobId>,
) -> io::Result<()> {
    let ids: Vec<_> = ids.map(|id| format!("job {id}")).collect();
    if ids.is_empty() { Ok(()) } else { writeln!(out, "{heading}: {}.", ids.join(", ")) }
}

fn write_move(out: &mut impl Write, moved: &Moved, is_dry_run: bool) -> io::Result<()> {
    let (app, count, is) =
        (&moved.app, moved.jobs.len(), if is_dry_run { "would be" } else { "is" });
    let held = moved.held.iter().copied();
    if !moved.is_back {
        writeln!(out, "\nGroup {app} {is} cut over. Jobs resumed: {count}.")?;
        write_ids(out, "They are", moved.jobs.iter().map(|&(id, _)| id))?;
        return write_ids(out, "These were started and stay paused; check and resume each", held);
    }
    if moved.is_repeat {
        writeln!(
            out,
            "\nGroup {app} was moved back before. Jobs that its SQL has yet to start: {count}."
        )?;
    } else {
        writeln!(out, "\nGroup {app} {is} moved back. Jobs paused: {count}.")?;
    }
    let held = held.map(|id| moved.their_id(id));
    write_ids(out, "The cut-over left these paused; start each in XXL-JOB's console", held)?;
    if count > 0 {
        writeln!(out, "To start the paused jobs in XXL-JOB:")?;
    }
    for (id, next) in moved.jobs.iter().filter_map(|&(id, next)| Some((moved.their_id(id), next?)))
    {
        writeln!(
            out,
            "UPDATE xxl_job_info SET trigger_status = 1, trigger_next_time = {next} WHERE id = {id} AND trigger_status = 0;"
        )?;
    }
    Ok(())
}
