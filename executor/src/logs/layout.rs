//! The names under `logs/`. Whatever is named otherwise is not ours.

use std::fmt;
use std::fs::{self, DirBuilder, Metadata};
use std::io::{self, ErrorKind};
use std::num::ParseIntError;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use jiff::civil::Date;
use jiff::tz::Offset;

use crate::clock;

/// In a day's folder: the new version of a text file, while that is being written.
pub const REWRITE: &str = "rewrite";
/// So many jobs a day get a file of their own. Appending to many more keeps a disk busy with
/// updating their sizes, and delays every sync on it.
pub const MAX_OWN_FILES: usize = 2_048;
/// Several, so that making room need not remove the logs of all further jobs at once.
pub const SHARED_FILES: i32 = 16;

/// A file with lines. On any one day, all of a job's lines are in one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TextFile {
    /// By the job's id.
    Own(i32),
    /// By the remainder of its jobs' ids.
    Shared(i32),
}

impl TextFile {
    pub fn shared_by(job_id: i32) -> Self {
        Self::Shared(job_id.rem_euclid(SHARED_FILES))
    }

    /// Where the job's lines may be.
    pub fn either(job_id: i32) -> [Self; 2] {
        [Self::Own(job_id), Self::shared_by(job_id)]
    }

    pub fn is_shared(self) -> bool {
        matches!(self, Self::Shared(_))
    }

    pub fn path(self, day_dir: &Path) -> PathBuf {
        day_dir.join(self.to_string())
    }
}

impl fmt::Display for TextFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Own(job_id) => write!(out, "{job_id}.log"),
            Self::Shared(number) => write!(out, "shared-{number}.log"),
        }
    }
}

impl FromStr for TextFile {
    type Err = ParseIntError;

    fn from_str(name: &str) -> Result<Self, ParseIntError> {
        let stem = name.trim_end_matches(".log");
        match stem.strip_prefix("shared-") {
            Some(number) => number.parse().map(Self::shared_by),
            None => stem.parse().map(Self::Own),
        }
    }
}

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

/// The days that have a folder, oldest first.
pub fn dates(root: &Path) -> io::Result<Vec<Date>> {
    let days = list::<Date>(root)?.into_iter().filter(|(_, metadata)| metadata.is_dir());
    let mut dates: Vec<_> = days.map(|(date, _)| date).collect();
    dates.sort_unstable();
    Ok(dates)
}

pub fn text_files(day_dir: &Path) -> io::Result<Vec<(TextFile, Metadata)>> {
    let mut files = list(day_dir)?;
    files.retain(|(_, metadata)| metadata.is_file());
    Ok(files)
}

/// The entries whose name is exactly a `T`.
fn list<T: FromStr + ToString>(dir: &Path) -> io::Result<Vec<(T, Metadata)>> {
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        other => other?,
    };
    let mut found = Vec::new();
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name();
        if let Some(name) = name.to_str()
            && let Some(value) = name.parse().ok().filter(|value: &T| value.to_string() == name)
            && let Ok(metadata) = entry.metadata()
        {
            found.push((value, metadata));
        }
    }
    Ok(found)
}
