//! Tables for people, JSON for programs, and signs of life on a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use tabwriter::TabWriter;

use super::print;
use crate::base::time::rfc3339;
use crate::base::{Millis, input};

const ABSENT: &str = "-";
const MAX_CELL_CHARS: usize = 120;

pub fn json(value: &impl Serialize) -> io::Result<()> {
    print(serde_json::to_string_pretty(value)?)
}

/// A heading, and a row a line.
pub fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut out = TabWriter::new(BufWriter::new(io::stdout().lock()));
    writeln!(out, "{}", heading.join("\t"))?;
    for row in rows {
        writeln!(out, "{}", row.map(|cell| one_line(&cell)).join("\t"))?;
    }
    out.flush()
}

/// A label and its value a line. Those without a value are left out.
pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, Option<String>)>) -> io::Result<()> {
    let mut out = TabWriter::new(io::stdout().lock());
    for (label, value) in facts {
        let Some(value) = value.filter(|value| !value.is_empty()) else { continue };
        writeln!(out, "{label}:\t{}", printable(&value).replace('\t', " ").replace('\n', "\n\t"))?;
    }
    out.flush()
}

/// Says something that is not a result.
pub fn note(text: impl Display) {
    let _nobody_listens = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// What others have typed must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

fn one_line(text: &str) -> String {
    match text.split_whitespace().collect::<Vec<_>>().join(" ") {
        line if line.is_empty() => ABSENT.to_owned(),
        line => printable(&line),
    }
}

/// For a column of free text.
pub fn brief(text: &str) -> String {
    input::shorten(text, MAX_CELL_CHARS)
}

pub fn optional(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// In this host's zone.
pub fn time(at: Timestamp) -> String {
    rfc3339(at, &TimeZone::system())
}

pub fn duration(length: Millis) -> String {
    let shown = if length < 10_000 { length } else { length - length % 1_000 };
    format!("{:#}", jiff::SignedDuration::from_millis(shown.max(0)))
}

/// Shows a spinner on stderr, if that is a terminal, until `work` is done.
pub async fn working<T>(doing: impl Display, work: impl Future<Output = T>) -> T {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_message(doing.to_string())
        .with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(120));
    work.await
}
