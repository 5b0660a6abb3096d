//! `belfry import crontab`.

use std::path::{Path, PathBuf};

use belfry_common::labels::HOST;
use reqwest::Method;
use reqwest::header::IF_MATCH;
use serde_json::json;

use super::client::{Client, Connection, Failure, part};
use super::options::zone_or_host;
use super::secrets::Listed;
use super::standalone::GROUP;
use super::{documents, job_file, output};
use crate::base::Invalid;
use crate::base::Secret;
use crate::base::input::{self, name_key};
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
    /// The host whose executor is to run them [default: this host's name]
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Let any executor of the group run them
    #[arg(long, conflicts_with = "host")]
    any_host: bool,
    /// Apply the jobs and store their secrets, instead of printing the jobs. It replaces nothing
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
    let Converted { mut jobs, secrets, left_out, notes } = crontab::convert(&text, &settings);
    // A crontab's commands need the files and programs of their own host.
    let host = match &args.host {
        Some(name) => {
            crate::executors::labels::cleaned("--host", &[format!("{HOST}={name}")])?.pop()
        }
        None => belfry_common::labels::of_this_host().filter(|_| !args.any_host),
    };
    if let Some(label) = host {
        output::note(format_args!(
            "The jobs require an executor with {label}. Change that with --host or --any-host."
        ));
        jobs.iter_mut().for_each(|job| job.requires = vec![label.clone()]);
    }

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
        for name in secrets.keys() {
            output::note(format_args!(
                "Set its value with: belfry secret set {}/{name}",
                settings.group
            ));
        }
        if !secrets.is_empty() {
            output::note(
                "If other jobs have secrets of these names, import again with --name-prefix.",
            );
        }
        // In the file too, where whoever reviews it will see them.
        return Ok(job_file::print(
            &(job_file::comments(&remarks) + &job_file::jobs_text(&jobs)?),
        )?);
    };
    let paths = Vec::from_iter(jobs.iter().map(|job| name_key(&job.path())));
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
    if !secrets.is_empty() {
        refuse_secrets_of_others(&client, settings.group, secrets.keys(), &paths).await?;
    }
    for (name, value) in secrets {
        store_secret(&client, &format!("{}/{name}", settings.group), value).await?;
    }
    documents::report(
        &documents::apply(&client, &document, Options { one_off: true, ..Options::default() })
            .await?,
        false,
        false,
    )
}

/// Another host's `PGPASSWORD` has the same name, and is another password.
async fn refuse_secrets_of_others(
    client: &Client,
    app: &str,
    names: impl Iterator<Item = &String>,
    own_jobs: &[String],
) -> anyhow::Result<()> {
    let (names, mut taken) = (Vec::from_iter(names.map(|name| name_key(name))), Vec::new());
    for listed in super::secrets::list(client, app).await? {
        let Listed { name, jobs, .. } = part(&listed)?;
        if names.contains(&name_key(&name))
            && jobs.iter().any(|job| !own_jobs.contains(&name_key(job)))
        {
            taken.push(name);
        }
    }
    if taken.is_empty() {
        return Ok(());
    }
    let cause =
        format!("is needed, as other jobs use secrets of these names: {}", taken.join(", "));
    Err(Invalid::untranslated("--name-prefix", cause).into())
}

/// Replaces none. One that cannot be stored is left for a person, and its jobs warn of it.
async fn store_secret(client: &Client, secret: &str, value: Option<Secret>) -> anyhow::Result<()> {
    let request = super::secrets::request(client, Method::PUT, secret)?.header(IF_MATCH, "\"0\"");
    let obstacle = match value {
        None => "the shell would have changed its value".to_owned(),
        Some(value) => match client.send(request.json(&json!({"value": value}))).await {
            Ok(_) => {
                output::note(format_args!("Stored the secret {secret}."));
                return Ok(());
            }
            Err(Failure::Refused(problem)) if problem.status == 412 => {
                "it exists, and keeps its value".to_owned()
            }
            Err(Failure::Refused(problem)) => problem.detail,
            Err(failure) => return Err(failure.into()),
        },
    };
    output::note(format_args!(
        "Did not store {secret}: {obstacle}. Set it with: belfry secret set {secret}"
    ));
    Ok(())
}

fn is_system_file(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    path.ends_with("etc/crontab") || path.parent().is_some_and(|folder| folder.ends_with("cron.d"))
}

fn dialect(text: &str) -> Result<Dialect, String> {
    text.parse().map_err(|cause: Text| cause.english())
}
