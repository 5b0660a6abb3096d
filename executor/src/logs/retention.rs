//! Removes old logs: by age, and then oldest first until the rest fits.

use std::collections::HashMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use belfry_common::native::AttemptKey;
use jiff::civil::Date;

use super::layout::TextFile;
use super::writer::Days;
use super::{index, layout};

const MAX_FILES_NAMED: usize = 20;
const SMALL_INDEX_BYTES: u64 = 16 << 10;

#[derive(Debug, Clone, Copy)]
pub struct Retention {
    /// How many days before today are kept.
    pub days: Option<u32>,
    pub total_bytes: Option<u64>,
}

/// How many bytes to free from a day.
#[derive(Debug, Clone, Copy)]
pub enum Excess {
    Everything,
    Bytes { over: u64, limit: u64 },
}

/// What was removed of one day.
#[derive(Default)]
pub struct Removed {
    /// The largest come first.
    files: Vec<TextFile>,
    pub bytes: u64,
}

impl Removed {
    /// `total` is the size of all logs before the removal.
    pub fn tell(&self, date: Date, excess: Excess, total: u64) {
        if self.files.is_empty() {
            return;
        }
        let (named, others) = self.files.split_at(self.files.len().min(MAX_FILES_NAMED));
        let named = Vec::from_iter(named.iter().map(TextFile::to_string)).join(", ");
        let others =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        let what = format!("removed {} bytes of logs of {date}, from {named}{others}", self.bytes);
        match excess {
            Excess::Everything => tracing::info!("{what}: the day is past the retention"),
            Excess::Bytes { limit, .. } => {
                tracing::warn!(
                    "{what}: all logs took {total} bytes, and the limit is {limit}, \
                    of which a sixteenth is kept free"
                );
            }
        }
    }
}

/// The size of each day, oldest first.
pub fn survey(root: &Path) -> io::Result<Vec<(Date, u64)>> {
    let size = |date| {
        let dir = layout::day_dir(root, date);
        let text: u64 = layout::text_files(&dir)?.iter().map(|(_, file)| file.len()).sum();
        Ok((date, text + index_size(&dir)))
    };
    layout::dates(root)?.into_iter().map(size).collect()
}

impl Retention {
    /// How far below its limit the total is brought, so that this is not needed again at once.
    pub fn margin(&self) -> u64 {
        self.total_bytes.map_or(0, |limit| limit / 16)
    }

    pub fn excess(&self, date: Date, today: Date, total_bytes: u64) -> Option<Excess> {
        let age = i64::from((today - date).get_days());
        if self.days.is_some_and(|days| age > i64::from(days)) {
            return Some(Excess::Everything);
        }
        let limit = self.total_bytes?;
        let over = total_bytes.saturating_sub(limit - self.margin());
        (over > 0).then_some(Excess::Bytes { over, limit })
    }
}

/// Removes the day's largest files first, but for the lines of the `live` attempts.
pub fn shrink(
    days: &mut Days,
    date: Date,
    excess: Excess,
    live: &[AttemptKey],
) -> io::Result<Removed> {
    let (dir, mut live_by_file) = (days.dir(date), HashMap::<_, Vec<_>>::new());
    for &key in live.iter().filter(|key| layout::date_of(key.log_date_time) == date) {
        for file in TextFile::either(key.job_id) {
            live_by_file.entry(file).or_default().push(key);
        }
    }
    let mut files = layout::text_files(&dir)?;
    files.sort_by_key(|(_, file)| std::cmp::Reverse(file.len()));
    let (mut removed, mut kept_bytes) = (Removed::default(), None);
    for (file, length) in files.into_iter().map(|(file, metadata)| (file, metadata.len())) {
        let is_enough = matches!(excess, Excess::Bytes { over, .. } if removed.bytes >= over);
        let freed = match live_by_file.get(&file) {
            _ if is_enough => 0,
            Some(keys) => days.day(date)?.keep_only(file, keys, length).unwrap_or_else(|error| {
                tracing::warn!("cannot shorten the log {file} of {date}: {error}");
                0
            }),
            None => remove(&file.path(&dir)).map(|()| length)?,
        };
        if is_enough || live_by_file.contains_key(&file) {
            *kept_bytes.get_or_insert(0) += length - freed;
        }
        removed.files.extend((freed > 0).then_some(file));
        removed.bytes += freed;
    }
    days.close_day(date);
    remove(&dir.join(layout::REWRITE))?;
    // An index that is larger than its text is mostly of lines that are gone. It is rebuilt when
    // the day is next opened.
    if kept_bytes.is_none_or(|text| index_size(&dir) > text + SMALL_INDEX_BYTES) {
        removed.bytes += index_size(&dir);
        index::FILE_NAMES.iter().try_for_each(|name| remove(&dir.join(name)))?;
        let _stays_if_it_holds_other_files = fs::remove_dir(dir);
    }
    Ok(removed)
}

fn index_size(dir: &Path) -> u64 {
    index::FILE_NAMES.iter().flat_map(|name| dir.join(name).metadata()).map(|file| file.len()).sum()
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
