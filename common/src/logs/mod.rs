//! The messages by which a native executor sends its logs, and searches them.

mod finder;

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

pub use self::finder::{Finder, Found};
use crate::native::AttemptKey;

/// An upload ends with the lines that take its JSON past this.
pub const UPLOAD_BYTES: usize = 16 << 20;
pub const MAX_UPLOAD_ITEMS: usize = 50_000;
/// How much of the end of a running attempt's log an admin keeps.
pub const TAIL_BYTES: usize = 16 << 10;
pub const MAX_SOUGHT_CHARS: usize = 200;

pub mod route {
    /// On the admin: an [`Upload`](super::Upload), answered with a [`Receipt`](super::Receipt).
    pub const UPLOAD: &str = "/api/belfry/logs";
    /// On the admin: a list of [`Lines`](super::Lines), each the end of a running attempt's log.
    pub const TAILS: &str = "/api/belfry/log-tails";
    /// On the executor: a [`Search`](super::Search), answered with [`Matches`](super::Matches).
    pub const SEARCH: &str = "/belfry/search";
}

/// Consecutive lines of one attempt.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lines {
    pub job_id: i32,
    pub log_id: i64,
    pub log_date_time: i64,
    /// Lines count from 1.
    pub first_line: u32,
    /// Each line ends with a line break.
    pub text: String,
}

impl Lines {
    pub fn new(key: AttemptKey, first_line: u32, text: String) -> Self {
        let AttemptKey { job_id, log_id, log_date_time } = key;
        Self { job_id, log_id, log_date_time, first_line, text }
    }
}

/// Drops whole lines from the start, until at most `max_bytes` or a single line is left. Returns
/// how many.
pub fn keep_end(text: &mut String, max_bytes: usize) -> u32 {
    let (excess, mut cut, mut count) = (text.len().saturating_sub(max_bytes), 0, 0);
    for line in text.split_inclusive('\n') {
        if cut >= excess || cut + line.len() == text.len() {
            break;
        }
        (cut, count) = (cut + line.len(), count + 1);
    }
    text.drain(..cut);
    count
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Upload {
    pub lines: Vec<Lines>,
    /// Those of earlier uploads that are not yet known to be stored.
    pub receipts: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Receipt {
    /// Stands for this upload's lines, which the admin so far has only in its memory. It is absent
    /// if there was nothing to store.
    pub receipt: Option<String>,
    /// Those of the upload's `receipts` whose lines are in the store.
    pub stored: Vec<String>,
    /// The store is slow or down. The admin keeps what it has taken, so nothing need be sent again.
    pub is_delayed: bool,
}

/// A line's place in the order of a search: the latest attempt first, and its lines in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    pub log_date_time: i64,
    pub log_id: i64,
    pub line: u32,
}

impl Position {
    /// Just before all attempts that were sent at that time or earlier.
    pub fn before_time(log_date_time: i64) -> Self {
        Self { log_date_time, log_id: i64::MAX, line: 0 }
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        let attempt = |position: &Self| (position.log_date_time, position.log_id);
        attempt(other).cmp(&attempt(self)).then(self.line.cmp(&other.line))
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    pub text: String,
    pub job_id: Option<i32>,
    /// The earliest `logDateTime`.
    pub from: i64,
    /// Only lines that come after this one.
    pub after: Position,
    pub limit: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Match {
    pub position: Position,
    pub text: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Matches {
    /// In order.
    pub matches: Vec<Match>,
    /// Up to here, and including it, no match is missing. Absent if all was searched.
    pub searched_to: Option<Position>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_a_log_keeps_whole_lines_and_their_numbers() {
        for (max_bytes, first_line, text) in [
            (99, 5, "a\n账单\nc\n"),
            (10, 6, "账单\nc\n"),
            (9, 6, "账单\nc\n"),
            (8, 7, "c\n"),
            (0, 7, "c\n"),
        ] {
            let mut kept = String::from("a\n账单\nc\n");
            assert_eq!(
                (5 + keep_end(&mut kept, max_bytes), kept.as_str()),
                (first_line, text),
                "{max_bytes}"
            );
        }
    }
}
