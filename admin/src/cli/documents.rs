//! `belfry export`, `diff` and `apply`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use reqwest::Method;
use reqwest::header::CONTENT_TYPE;
use similar::TextDiff;

use super::client::{Client, Connection, Failure, Problem};
use super::job_file::variables::{self, Variables};
use super::job_file::{self, Files};
use super::output;
use crate::base::Invalid;
use crate::job_files::document::{Change, Changes, Document, MAX_BYTES};
use crate::job_files::documents::Options;

#[derive(clap::Args)]
pub struct Export {
    /// Only this group, and the calendars that its jobs use
    #[arg(long, value_name = "APP")]
    group: Option<String>,
    /// Print JSON, which `apply` reads too
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Args)]
pub struct Diff {
    /// Exit with 1 if there are changes
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    apply: Apply,
}

#[derive(clap::Args)]
pub struct Apply {
    /// YAML files, or folders of them; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The value of ${belfry.var.NAME} in the files. It can be repeated
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variables::assignment)]
    variables: Vec<(String, String)>,
    /// Also delete the jobs that were applied before and that the files lack, in the groups that they name
    #[arg(long)]
    prune: bool,
    /// Resume no paused job, even if its file now enables it
    #[arg(long)]
    keep_paused: bool,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connection: Connection,
}

impl Export {
    pub async fn run(self) -> anyhow::Result<()> {
        let (client, query) = (self.connection.open()?, [("group", self.group)]);
        let document: Document =
            output::working("exporting", client.get("/export", &query)).await?;
        Ok(if self.json {
            output::json(&document)
        } else {
            job_file::print(&job_file::text(&document)?)
        }?)
    }
}

impl Diff {
    pub async fn run(self) -> anyhow::Result<()> {
        let changes = self.apply.send(true).await?;
        let printed = report(&changes, true, self.apply.json);
        ensure!(!self.exit_code || changes.is_empty(), "the admin differs from the files");
        printed
    }
}

impl Apply {
    pub async fn run(self) -> anyhow::Result<()> {
        report(&self.send(false).await?, false, self.json)
    }

    async fn send(&self, dry_run: bool) -> anyhow::Result<Changes> {
        let client = self.connection.open()?;
        let variables = Variables::new(&self.variables);
        let files = Files::read(&self.files, &variables)?;
        for name in variables.unused() {
            output::note(format_args!("warning: no file uses the variable {name}"));
        }
        if self.prune && files.is_one_job() {
            let cause = "would delete all but the one job that is given; give all that are to stay, \
                         or name its group under `groups` too";
            return Err(Invalid::untranslated("--prune", cause).into());
        }
        let options =
            Options { dry_run, prune: self.prune, keep_paused: self.keep_paused, one_off: false };
        apply(&client, &files.document, options).await.map_err(|error| match error.downcast_ref() {
            Some(Failure::Refused(problem)) if !problem.errors.is_empty() => {
                files.locate(&problem.errors).into()
            }
            Some(Failure::Refused(Problem { status: 403, detail, .. })) => {
                let (entry, cause) = detail.split_once(": ").unwrap_or(("--api-token", detail));
                anyhow!("{}", files.locate(&[Invalid::untranslated(entry, cause).into()]))
            }
            _ => error,
        })
    }
}

pub async fn apply(
    client: &Client,
    document: &Document,
    options: Options,
) -> anyhow::Result<Changes> {
    let Options { dry_run, prune, keep_paused, one_off } = options;
    let query = [
        ("dry_run", dry_run),
        ("prune", prune),
        ("keep_paused", keep_paused),
        ("one_off", one_off),
    ]
    .map(|(name, is_set)| (name, Some(is_set.to_string())));
    let body = serde_json::to_vec(document)?;
    if body.len() > MAX_BYTES {
        let cause =
            format!("the jobs come to more than {} MiB; apply a group at a time", MAX_BYTES >> 20);
        return Err(Invalid::untranslated("FILE", cause).into());
    }
    let request =
        client.request(Method::POST, "/apply", &query).header(CONTENT_TYPE, "application/json");
    let jobs = document.jobs.as_ref().map_or(0, Vec::len);
    let doing = format!("{} {jobs} jobs", if dry_run { "comparing" } else { "applying" });
    Ok(output::working(doing, client.call(request.body(body))).await?)
}

/// A dry run shows each change line by line.
pub fn report(changes: &Changes, is_dry_run: bool, json: bool) -> anyhow::Result<()> {
    if json {
        return Ok(output::json(changes)?);
    }
    let mut report =
        Report { out: BufWriter::new(io::stdout().lock()), is_dry_run, counts: [0; 3] };
    report.list("channel", &changes.channels, job_file::entry_text)?;
    report.list("group", &changes.groups, job_file::entry_text)?;
    report.list("role mapping", &changes.role_mappings, job_file::entry_text)?;
    report.list("calendar", &changes.calendars, job_file::calendar_text)?;
    report.list("pool", &changes.pools, job_file::entry_text)?;
    report.list("job", &changes.jobs, job_file::job_text)?;
    for note in &changes.notes {
        writeln!(report.out, "{}", output::printable(note))?;
    }
    let ([created, changed, deleted], unchanged) = (report.counts, changes.unchanged);
    let [create, change, delete] = report.verbs();
    let to = if is_dry_run { "to " } else { "" };
    writeln!(
        report.out,
        "{created} {to}{create}, {changed} {to}{change}, {deleted} {to}{delete}, {unchanged} unchanged."
    )?;
    report.out.flush()?;
    changes.warnings.iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
    Ok(())
}

struct Report<W> {
    out: W,
    is_dry_run: bool,
    /// In the order of [`Self::verbs`].
    counts: [usize; 3],
}

impl<W: Write> Report<W> {
    fn verbs(&self) -> [&'static str; 3] {
        if self.is_dry_run {
            ["create", "change", "delete"]
        } else {
            ["created", "changed", "deleted"]
        }
    }

    fn list<T>(
        &mut self,
        kind: &str,
        changes: &[Change<T>],
        text: fn(&T) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        for Change { name, before, after } in changes {
            let place = match (before, after) {
                (None, _) => 0,
                (_, Some(_)) => 1,
                (_, None) => 2,
            };
            self.counts[place] += 1;
            writeln!(self.out, "{} {kind} {}", self.verbs()[place], output::printable(name))?;
            if self.is_dry_run {
                let text = |side: &Option<T>| side.as_ref().map_or(Ok(String::new()), text);
                self.differences(&text(before)?, &text(after)?)?;
            }
        }
        Ok(())
    }

    fn differences(&mut self, before: &str, after: &str) -> io::Result<()> {
        let diff = TextDiff::from_lines(before, after);
        for (index, hunk) in diff.unified_diff().iter_hunks().enumerate() {
            if index > 0 {
                writeln!(self.out, "  …")?;
            }
            for line in hunk.iter_changes() {
                write!(self.out, "{} {}", line.tag(), output::printable(line.value()))?;
            }
        }
        writeln!(self.out)
    }
}
