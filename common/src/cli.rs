//! What the two binaries do alike: their logs, their variables, and secrets from files.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use clap::builder::BoolishValueParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, Parser};
use tracing::Level;
use tracing_subscriber::Layer;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

const MAX_SECRET_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Logging")]
pub struct Logging {
    /// What this program itself logs to stderr: error, warn, info, debug or trace
    #[arg(long, global = true, value_name = "LEVEL")]
    #[arg(default_value = "info")]
    log_level: Level,
    /// Lines for people, or one JSON object a line
    #[arg(long, global = true, value_name = "FORMAT")]
    #[arg(default_value = "text", ignore_case = true)]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Logging {
    pub fn start(self) {
        // Below warnings, libraries log what they send, and so passwords and tokens.
        let ours = Targets::new()
            .with_default(self.log_level.min(Level::WARN))
            .with_target("belfry", self.log_level);
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(io::stderr)
            .with_target(false)
            // Else a write to a terminal that has hung up would panic.
            .log_internal_errors(false);
        let lines = match self.log_format {
            Format::Text => lines.with_ansi(io::stderr().is_terminal()).boxed(),
            Format::Json => lines.json().flatten_event(true).boxed(),
        };
        tracing_subscriber::registry().with(lines).with(ours).init();
    }

    /// Says why the program ends.
    pub fn last_words(self, message: &str) {
        match self.log_format {
            Format::Text => drop(writeln!(io::stderr(), "error: {message}")),
            Format::Json => tracing::error!("{message}"),
        }
    }
}

/// Parses the command line, or exits. Every flag has a variable: `--api-token` has
/// `BELFRY_API_TOKEN`. That of a secret, which is an argument that hides its value, has a twin
/// that ends in `_FILE` and names a file with the value.
pub fn parse<Cli: Parser>() -> Cli {
    let command = with_variables(Cli::command());
    let rehearsal = command.clone().ignore_errors(true).try_get_matches().unwrap_or_default();
    let matches = with_secret_files(command, &rehearsal).get_matches();
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn with_variables(command: Command) -> Command {
    command.mut_subcommands(with_variables).mut_args(|mut arg| {
        let Some(name) = variable_of(&arg) else { return arg };
        if matches!(arg.get_action(), ArgAction::SetTrue) {
            arg = arg.value_parser(BoolishValueParser::new());
        }
        let is_blank = std::env::var_os(&name).is_some() && variable(&name).is_none();
        if is_blank { arg.env(None) } else { arg.env(&name) }
    })
}

/// Only of the subcommand that is called: another's file may not be there, or not be ours to read.
fn with_secret_files(mut command: Command, called: &ArgMatches) -> Command {
    if let Some((name, called)) = called.subcommand() {
        command = command.mut_subcommand(name, |inner| with_secret_files(inner, called));
    }
    command.mut_args(|arg| {
        let Some(name) = variable_of(&arg).filter(|_| arg.is_hide_env_values_set()) else {
            return arg;
        };
        from_file(arg, &name).unwrap_or_else(|cause| {
            clap::Error::raw(ErrorKind::Io, format!("{name}_FILE: {cause}\n")).exit()
        })
    })
}

fn variable_of(arg: &Arg) -> Option<String> {
    let by_flag = |flag: &str| format!("BELFRY_{}", flag.to_uppercase().replace('-', "_"));
    let own = arg.get_env().map(|name| name.to_string_lossy().into_owned());
    // A script has its own item in that one, which is not meant for the jobs that it starts.
    own.or_else(|| arg.get_long().map(by_flag)).filter(|name| name != crate::native::ITEM_VARIABLE)
}

fn from_file(arg: Arg, name: &str) -> Result<Arg, String> {
    let Some(file) = variable(&format!("{name}_FILE")) else { return Ok(arg) };
    if variable(name).is_some() {
        return Err(format!("{name} is set too; keep one of them"));
    }
    let path = Path::new(&file).display();
    let mut text = String::new();
    File::open(&file)
        .and_then(|file| file.take(MAX_SECRET_BYTES + 1).read_to_string(&mut text))
        .map_err(|error| format!("cannot read {path}: {error}"))?;
    match text.trim_start_matches('\u{feff}').trim() {
        _ if text.len() as u64 > MAX_SECRET_BYTES => {
            Err(format!("{path} is larger than {} KiB", MAX_SECRET_BYTES >> 10))
        }
        "" => Err(format!("{path} is empty")),
        secret => {
            let arg = arg.env(None).required(false);
            Ok(arg.default_value(secret.to_owned()).hide_default_value(true))
        }
    }
}

/// Compose files and unit files leave a variable empty to unset it.
fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
