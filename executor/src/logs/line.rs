//! The text of a log: lines, and the tags that tie them to an attempt.

use std::io::Write;

use belfry_common::native::AttemptKey;
use encoding_rs::{Encoding, UTF_8};
use jiff::Timestamp;
use tracing::Level;

use super::layout::TextFile;

/// Longer text continues on the next line.
pub const MAX_TEXT_BYTES: usize = 16 << 10;
const MAX_SOURCE_BYTES: usize = 100;
/// The source of the executor's own lines.
pub const OWN_SOURCE: &str = "belfry";
/// Where the source begins in a line: after the time and the level, which have fixed widths.
const SOURCE_COLUMN: usize = "2027-01-15T08:00:00.004Z INFO  ".len();

/// An output of a process.
#[derive(Debug, Clone, Copy)]
pub enum Stream {
    Out,
    Err,
}

impl Stream {
    pub fn level_and_source(self) -> (Level, &'static str) {
        match self {
            Self::Out => (Level::INFO, "stdout"),
            Self::Err => (Level::WARN, "stderr"),
        }
    }
}

/// The lines of `bytes`, without their ends.
pub fn split_bytes(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes.strip_suffix(b"\n").unwrap_or(bytes).split(|&byte| byte == b'\n');
    lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line))
}

/// The lines that `text` becomes.
pub fn split(text: &str) -> impl Iterator<Item = &[u8]> {
    text.strip_suffix('\n').unwrap_or(text).split('\n').flat_map(|line| {
        let mut rest = Some(line.strip_suffix('\r').unwrap_or(line));
        std::iter::from_fn(move || {
            let (piece, after) = rest?.split_at(rest?.floor_char_boundary(MAX_TEXT_BYTES));
            rest = (!after.is_empty()).then_some(after);
            Some(piece.as_bytes())
        })
    })
}

/// Appends one line, as a person reads it. `text` has no line end.
pub fn write(out: &mut Vec<u8>, time: Timestamp, level: Level, source: &str, text: &[u8]) {
    let _infallible = write!(out, "{time:.3} {:<5} ", level.as_str());
    let source = &source[..source.floor_char_boundary(MAX_SOURCE_BYTES)];
    out.extend(source.bytes().map(|byte| if byte == b'\n' { b' ' } else { byte }));
    out.extend_from_slice(b": ");
    out.extend_from_slice(text);
    out.push(b'\n');
}

/// A line as text. Those of processes are in `output_encoding`, and all others in UTF-8.
pub fn decode(line: &[u8], output_encoding: &'static Encoding) -> String {
    let source = line.get(SOURCE_COLUMN..).unwrap_or_default();
    let is_output = source.starts_with(b"stdout: ") || source.starts_with(b"stderr: ");
    let encoding = if is_output { output_encoding } else { UTF_8 };
    // An admin's database may refuse a NUL.
    encoding.decode_without_bom_handling(line).0.replace('\0', "\u{fffd}")
}

/// Looks up an encoding by a name such as `gbk`.
pub fn encoding(name: &str) -> Result<&'static Encoding, String> {
    // In the others, such as UTF-16, a newline's byte can be part of another character.
    Encoding::for_label(name.as_bytes()).filter(|found| found.is_ascii_compatible()).ok_or_else(|| {
        format!("{name:?} is not an encoding that contains ASCII, such as utf-8, gbk, big5 or shift_jis")
    })
}

/// The first word of a stored line: `[logId]`, or `[logId]@logDateTime` at the start of a block,
/// to which a shared file adds `/jobId`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tag {
    pub log_id: i64,
    pub log_date_time: Option<i64>,
    pub job_id: Option<i32>,
}

impl Tag {
    pub fn first(key: AttemptKey, file: TextFile) -> Self {
        let job_id = file.is_shared().then_some(key.job_id);
        Self { log_id: key.log_id, log_date_time: Some(key.log_date_time), job_id }
    }

    pub fn further(key: AttemptKey) -> Self {
        Self { log_id: key.log_id, log_date_time: None, job_id: None }
    }

    /// The attempt whose block begins with this tag, if one does.
    pub fn begins(self, file: TextFile) -> Option<AttemptKey> {
        let job_id = match file {
            TextFile::Own(job_id) => job_id,
            TextFile::Shared(_) => self.job_id?,
        };
        Some(AttemptKey { job_id, log_id: self.log_id, log_date_time: self.log_date_time? })
    }

    pub fn write(self, out: &mut Vec<u8>) {
        let _infallible = match (self.log_date_time, self.job_id) {
            (Some(date), Some(job_id)) => write!(out, "[{}]@{date}/{job_id} ", self.log_id),
            (Some(date), None) => write!(out, "[{}]@{date} ", self.log_id),
            (None, _) => write!(out, "[{}] ", self.log_id),
        };
    }

    /// Splits a stored line into its tag and the rest.
    pub fn strip(line: &[u8]) -> Option<(Self, &[u8])> {
        let space = line.iter().position(|&byte| byte == b' ')?;
        let word = str::from_utf8(&line[..space]).ok()?;
        let (word, job_id) = match word.split_once('/') {
            Some((word, job_id)) => (word, Some(job_id.parse().ok()?)),
            None => (word, None),
        };
        let (log_id, date) = word.strip_prefix('[')?.split_once(']')?;
        let log_date_time = match date {
            "" => None,
            date => Some(date.strip_prefix('@')?.parse().ok()?),
        };
        Some((Self { log_id: log_id.parse().ok()?, log_date_time, job_id }, &line[space + 1..]))
    }
}

/// The lines of `bytes`, each with its newline.
pub fn each(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}
