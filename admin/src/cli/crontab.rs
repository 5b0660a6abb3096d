//! `belfry import crontab`.

use std::path::{Path, PathBuf};

use super::client::Connection;
use super::options::zone_or_host;
use super::standalone::GROUP;
use super::{documents, job_file, output};
use crate::base::{Invalid, input};
use crate::executors::group::clean_app;
use crate::job_files::crontab::{self, Converted, Dialect, Remark, Settings};
use crate::job_files::document::Document;
use crate::job_files::documents::Options;
use crate::texts::Text;

const MAX_BYTES: usize = 4 << 20;

#[derive(clap::Args)]
#[command(after_help = "Example:
  crontab -l | belfry import crontab --group billing > billing.yaml")]
pub struct Args {
    /// The crontab; - is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The group whose executors are to run its commands
    #[arg(long, value_name = "APP", default_value = GROUP)]
    group: String,
    /// Its lines name a user before the command. /etc/crontab and files in cron.d are read so anyway
    #[arg(long)]
    system: bool,
    /// Which cron has read it: debian, cronie or busybox [default: note where they differ]
    #[arg(long, value_name = "KIND", value_parser = dialect)]
    cron: Option<Dialect>,
    /// The zone in which cron has read it [default: BELFRY_DEFAULT_ZONE, or this host's]
    #[arg(long)]
    zone: Option<String>,
    /// Begin each job's name with this, such as the host's name and a dash
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    name_prefix: String,
    /// Apply the jobs, instead of printing them. It replaces no job
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    connection: Connection,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let client = args.apply.then(|| args.connection.open()).transpose()?;
    let settings = Settings {
        group: &clean_app("--group", &args.group)?,
        zone: &zone_or_host("--zone", &args.zone)?,
        is_system: args.system || is_system_file(&args.file),
        dialect: args.cron,
        name_prefix: input::trim(&args.name_prefix),
    };
    let (name, text) = job_file::read_text(&args.file, MAX_BYTES)?;
    let Converted { jobs, left_out, notes } = crontab::convert(&text, &settings);

    let lines: Vec<_> = text.lines().collect();
    let mut remarks = Vec::new();
    for Remark { line, text } in &left_out {
        remarks.push(format!(
            "{name}:{line}: left out: {text}\n    {}",
            crontab::without_secrets(lines[line - 1])
        ));
    }
    remarks
        .extend(notes.iter().map(|Remark { line, text }| format!("{name}:{line}: note: {text}")));
    remarks.iter().for_each(output::note);
    output::note(format_args!(
        "Jobs: {}. Lines left out: {}. Zone: {}.",
        jobs.len(),
        left_out.len(),
        crate::base::time::zone_name(settings.zone)
    ));

    let Some(client) = client else {
        // In the file too, where whoever reviews it will see them.
        return Ok(job_file::print(
            &(job_file::comments(&remarks) + &job_file::jobs_text(&jobs)?),
        )?);
    };
    let document = Document { jobs: Some(jobs), ..Document::default() };
    let plan =
        documents::apply(&client, &document, Options { dry_run: true, ..Options::default() })
            .await?;
    let taken: Vec<_> =
        plan.jobs.iter().filter(|job| job.before.is_some()).map(|job| job.name.as_str()).collect();
    if !taken.is_empty() {
        let cause = format!("is needed, as other jobs have these names: {}", taken.join(", "));
        return Err(Invalid::untranslated("--name-prefix", cause).into());
    }
    documents::report(
        &documents::apply(&client, &document, Options::default()).await?,
        false,
        false,
    )
}

fn is_system_file(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    path.ends_with("etc/crontab") || path.parent().is_some_and(|folder| folder.ends_with("cron.d"))
}

fn dialect(text: &str) -> Result<Dialect, String> {
    text.parse().map_err(|cause: Text| cause.english())
}
