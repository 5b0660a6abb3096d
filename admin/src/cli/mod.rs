//! The `belfry` command. Results go to stdout and all else to stderr; it exits with
//! 0 when done, 1 when it failed, and 2 for a wrong call or input.

mod accounts;
mod backfills;
mod backup;
mod channels;
mod client;
mod columns;
mod cron;
mod crontab;
mod demo;
mod documents;
mod flows;
mod follow;
mod groups;
mod hidden_input;
mod holds;
mod import;
mod incidents;
mod job_file;
mod jobs;
mod log_store;
mod logs;
mod options;
mod output;
mod pools;
mod runs;
mod secrets;
mod serve;
mod sign_on;
mod standalone;
mod startup;
mod status;
mod triggers;
mod webhooks;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use belfry_common::cli::{self, Logging};
use belfry_common::health::Probe;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use self::client::{Call, Failure};
use crate::base::{Invalid, zones};
use crate::db::OpenError;

const AFTER_HELP: &str = "Every flag but --item has a variable: --api-token is BELFRY_API_TOKEN. \
    A secret can also come from a file: BELFRY_API_TOKEN_FILE.\n\
    Exit codes: 0 done, 1 failed, 2 wrong call or input.";

/// Belfry, a distributed job scheduler that replaces XXL-JOB.
#[derive(Parser)]
#[command(name = "belfry", version, long_version = long_version(), after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// A folder of compiled time zone rules, which replace the built-in ones
    #[arg(long, global = true, value_name = "DIR", help_heading = "Time zones")]
    zone_rules: Option<PathBuf>,
    #[command(flatten)]
    logging: Logging,
}

#[derive(Subcommand)]
enum Command {
    /// Run an admin on SQLite, with an executor for the group `default`
    Standalone(standalone::Args),
    /// Run an admin
    Serve(serve::Args),
    /// Show what is broken, and exit with 1 if anything is
    Status(status::Args),
    /// List, show, run, pause, resume, kill and delete jobs
    #[command(after_help = jobs::EXAMPLES)]
    Job(Call<jobs::Command>),
    /// List, show, repeat and kill runs, and read their logs
    #[command(after_help = runs::EXAMPLES)]
    Run(Call<runs::Command>),
    /// List, acknowledge, silence and close incidents
    #[command(after_help = incidents::EXAMPLES)]
    Incident(Call<incidents::Command>),
    /// Keep a job, a group or everything from starting for a while
    #[command(after_help = holds::EXAMPLES)]
    Hold(Call<holds::Command>),
    /// Show and resume flows
    #[command(after_help = flows::EXAMPLES)]
    Flow(Call<flows::Command>),
    /// Run a job's past due times
    #[command(after_help = backfills::EXAMPLES)]
    Backfill(Call<backfills::Command>),
    /// List and show groups
    Group(Call<groups::GroupCommand>),
    /// List executors, take them out of rotation, and label them
    #[command(after_help = groups::EXECUTOR_EXAMPLES)]
    Executor(Call<groups::ExecutorCommand>),
    /// List and test alarm channels
    Channel(Call<channels::Command>),
    /// Search the logs of all runs
    #[command(after_help = logs::EXAMPLES)]
    Log(Call<logs::Command>),
    /// List, set and delete the secrets that jobs use
    #[command(after_help = secrets::EXAMPLES)]
    Secret(Call<secrets::Command>),
    /// List, show, set and delete pools
    #[command(after_help = pools::EXAMPLES)]
    Pool(Call<pools::Command>),
    /// List, move and cancel delayed triggers
    #[command(after_help = triggers::EXAMPLES)]
    Trigger(Call<triggers::Command>),
    /// Let another system start a job through a URL
    #[command(after_help = webhooks::EXAMPLES)]
    Webhook(Call<webhooks::Command>),
    /// Print groups, calendars, pools and jobs as a YAML file, without secrets
    Export(documents::Export),
    /// Show what applying job files would change
    Diff(documents::Diff),
    /// Make the admin's jobs match job files: all of them, or none
    Apply(documents::Apply),
    /// Print the JSON Schema of job files, for editors
    Schema,
    /// Copy a SQLite database, also while an admin uses it
    Backup(backup::Args),
    /// Manage API tokens
    #[command(subcommand)]
    Token(accounts::TokenCommand),
    /// Manage the console's users
    #[command(subcommand)]
    User(accounts::UserCommand),
    /// Try out cron expressions
    #[command(subcommand)]
    Cron(cron::Command),
    /// Take over from another scheduler
    #[command(subcommand)]
    Import(import::Command),
    /// Exit with 0 if the admin on this host is ready, and with 1 if not
    Health(Probe),
    /// Print completions for a shell
    Completions { shell: Shell },
}

pub fn main() -> ExitCode {
    let Cli { command, zone_rules, logging } = cli::parse();
    logging.start();
    belfry_common::open_files::raise_limit();
    belfry_common::allocator::keep_little_unused();
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(run(command, zone_rules));
        runtime.shutdown_background();
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            logging.last_words(&output::printable(&format!("{error:#}")));
            ExitCode::from(if is_wrong_input(&error) { 2 } else { 1 })
        }
    }
}

fn long_version() -> String {
    format!("{} (time zone rules {})", env!("CARGO_PKG_VERSION"), zones::version())
}

async fn run(command: Command, zone_rules: Option<PathBuf>) -> anyhow::Result<()> {
    if let Some(folder) = zone_rules {
        let refuse =
            |cause| Invalid::untranslated("--zone-rules", format!("{}: {cause}", folder.display()));
        zones::supply(crate::base::zones::supplied::read(&folder).map_err(refuse)?);
    }
    match command {
        Command::Standalone(args) => standalone::run(args).await,
        Command::Serve(args) => serve::run(args).await,
        Command::Job(args) => jobs::run(args).await,
        Command::Run(args) => runs::run(args).await,
        Command::Status(args) => status::run(args).await,
        Command::Incident(args) => incidents::run(args).await,
        Command::Hold(args) => holds::run(args).await,
        Command::Flow(args) => flows::run(args).await,
        Command::Backfill(args) => backfills::run(args).await,
        Command::Group(args) => groups::run_group(args).await,
        Command::Executor(args) => groups::run_executor(args).await,
        Command::Channel(args) => channels::run(args).await,
        Command::Schema => Ok(output::json(&job_file::schema())?),
        Command::Log(args) => logs::run(args).await,
        Command::Secret(args) => secrets::run(args).await,
        Command::Pool(args) => pools::run(args).await,
        Command::Trigger(args) => triggers::run(args).await,
        Command::Webhook(args) => webhooks::run(args).await,
        Command::Export(args) => args.run().await,
        Command::Diff(args) => args.run().await,
        Command::Apply(args) => args.run().await,
        Command::Backup(args) => backup::run(args).await,
        Command::Completions { shell } => Ok(print_completions(shell)?),
        Command::Health(probe) => Ok(print(probe.run(8080).await.map_err(anyhow::Error::msg)?)?),
        Command::Token(command) => command.run().await,
        Command::User(command) => command.run().await,
        Command::Cron(command) => command.run(),
        Command::Import(command) => command.run().await,
    }
}

fn print_completions(shell: Shell) -> io::Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "belfry", &mut script);
    io::stdout().write_all(&script)
}

fn is_wrong_input(error: &anyhow::Error) -> bool {
    use crate::error::Error as Service;
    error.is::<Invalid>()
        || error.is::<job_file::Faults>()
        || error.downcast_ref().is_some_and(Failure::is_wrong_input)
        || matches!(error.downcast_ref(), Some(OpenError::Url(_)))
        || matches!(error.downcast_ref(), Some(Service::Invalid(_) | Service::NotFound(_)))
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Unlike `println!`, it does not panic on a closed pipe.
fn print(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Scripts get variables of these names, and often call the command line.
    const OF_SCRIPTS: [&str; 6] =
        ["job-id", "run-id", "due-at", "attempt", "shard-index", "shard-total"];

    #[test]
    fn no_flag_takes_its_value_from_what_a_script_is_told() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            for flag in command.get_arguments().filter_map(clap::Arg::get_long) {
                assert!(!OF_SCRIPTS.contains(&flag), "{} --{flag}", command.get_name());
            }
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
