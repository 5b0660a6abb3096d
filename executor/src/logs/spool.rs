//! The logs as a queue for an admin's log store. A day's index lists its blocks in the order in
//! which they were written, so one place in each index says what is yet to be sent.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use belfry_common::client::json;
use belfry_common::logs::{Lines, MAX_UPLOAD_ITEMS};
use encoding_rs::Encoding;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::blocks::{self, BlockReader};
use super::index::{self, Entry};
use super::layout;

const FILE_NAME: &str = "sent";

/// The last entry that was sent. Its number alone would mislead once the index is rebuilt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Mark {
    number: u32,
    log_id: i64,
    offset: u64,
}

impl Mark {
    fn of(number: u32, entry: &Entry) -> Self {
        Self { number, log_id: entry.block.key.log_id, offset: entry.block.offset }
    }
}

/// How far each day was sent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marks {
    /// The admins have a store, so what is not yet in it must not be removed for its age.
    pub is_wanted: bool,
    days: BTreeMap<Date, Mark>,
}

impl Marks {
    /// The day's entries that were not sent, each with its number.
    fn unsent(
        &self,
        root: &Path,
        date: Date,
    ) -> io::Result<impl Iterator<Item = (u32, Entry)> + use<>> {
        let dir = layout::day_dir(root, date);
        if let Some(&mark) = self.days.get(&date) {
            let mut entries = index::entries(&dir, mark.number)?;
            if entries.next().is_some_and(|(number, entry)| Mark::of(number, &entry) == mark) {
                return Ok(entries);
            }
        }
        index::entries(&dir, 0)
    }

    pub(super) fn holds_back(&self, root: &Path, date: Date) -> bool {
        self.is_wanted && self.unsent(root, date).is_ok_and(|mut entries| entries.next().is_some())
    }
}

pub struct Batch {
    pub lines: Vec<Lines>,
    /// Where it ends.
    pub marks: Marks,
    /// More was waiting than it could hold.
    pub is_full: bool,
}

/// Its methods block.
#[derive(Clone)]
pub struct Spool {
    pub(super) root: PathBuf,
    pub(super) encoding: &'static Encoding,
}

impl Spool {
    /// Without a readable file all is sent again, which does no harm.
    pub fn load(&self) -> Marks {
        let text = fs::read(self.root.join(FILE_NAME)).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    pub fn save(&self, marks: &Marks) -> io::Result<()> {
        let new = self.root.join(FILE_NAME).with_extension("new");
        fs::write(&new, json(marks))?;
        fs::rename(new, self.root.join(FILE_NAME))
    }

    /// What follows `marks`, up to about `max_bytes` of JSON. The latest day goes first, so that
    /// running attempts do not wait behind old logs.
    pub fn next(&self, mut marks: Marks, max_bytes: usize) -> io::Result<Batch> {
        let (dates, mut lines, mut bytes) = (layout::dates(&self.root)?, Vec::new(), 0);
        marks.days.retain(|date, _| dates.contains(date));
        for date in dates.into_iter().rev() {
            let mut reader = BlockReader::new(layout::day_dir(&self.root, date));
            for (number, entry) in marks.unsent(&self.root, date)? {
                if bytes >= max_bytes || lines.len() == MAX_UPLOAD_ITEMS {
                    return Ok(Batch { lines, marks, is_full: true });
                }
                if let Some(block) = reader.read(&entry.block)? {
                    let text = blocks::text(&block, self.encoding);
                    bytes += json_size(&text);
                    lines.push(Lines::new(entry.block.key, entry.first_line, text));
                }
                marks.days.insert(date, Mark::of(number, &entry));
            }
        }
        Ok(Batch { lines, marks, is_full: false })
    }
}

/// At most, with the other fields.
fn json_size(text: &str) -> usize {
    let escaped = text.bytes().filter(|byte| matches!(byte, ..b' ' | b'"' | b'\\')).count();
    text.len() + 5 * escaped + 128
}
