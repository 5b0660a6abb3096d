//! The names under `logs/`. Whatever is named otherwise is not ours.

use std::fs::{self, DirBuilder, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use jiff::tz::Offset;

use crate::clock;

/// In a day's folder: the new version of a job's file, while that is being written.
pub const REWRITE: &str = "rewrite";

/// The UTC date of a time. An attempt's whole log goes under that of its `logDateTime`.
pub fn date_of(millis: i64) -> Date {
    Offset::UTC.to_datetime(clock::timestamp(millis)).date()
}

/// Creates what is missing of a path, closed to other users, as jobs print secrets.
pub fn create_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o750).create(path)
}

pub fn day_dir(root: &Path, date: Date) -> PathBuf {
    root.join(date.to_string())
}

pub fn job_file(day_dir: &Path, job_id: i32) -> PathBuf {
    day_dir.join(format!("{job_id}.log"))
}

/// The days that have a folder, oldest first.
pub fn dates(root: &Path) -> io::Result<Vec<Date>> {
    let days = list::<Date>(root, "")?.into_iter().filter(|(_, metadata)| metadata.is_dir());
    let mut dates: Vec<_> = days.map(|(date, _)| date).collect();
    dates.sort_unstable();
    Ok(dates)
}

pub fn job_files(day_dir: &Path) -> io::Result<Vec<(i32, Metadata)>> {
    let mut files = list(day_dir, ".log")?;
    files.retain(|(_, metadata)| metadata.is_file());
    Ok(files)
}

/// The entries whose name is exactly a `T` and the suffix.
fn list<T: std::str::FromStr + ToString>(
    dir: &Path,
    suffix: &str,
) -> io::Result<Vec<(T, Metadata)>> {
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        other => other?,
    };
    let mut found = Vec::new();
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name();
        if let Some(stem) = name.to_str().and_then(|name| name.strip_suffix(suffix))
            && let Some(value) = stem.parse().ok().filter(|value: &T| value.to_string() == stem)
            && let Ok(metadata) = entry.metadata()
        {
            found.push((value, metadata));
        }
    }
    Ok(found)
}
