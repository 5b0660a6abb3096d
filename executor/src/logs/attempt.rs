//! The writing end of one attempt's log. It locks nothing but its own buffer.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use belfry_common::mask::Mask;
use belfry_common::native::AttemptKey;
use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};
use tracing::Level;

use super::day::Chunk;
use super::line::{self, OWN_SOURCE, Stream};
use super::writer::Mailbox;

/// With this much unwritten, the one who logs waits for the disk.
const BACKLOG_BYTES: usize = 512 << 10;
/// How much of its end a log keeps when it is cut. That waits in memory.
const MAX_TAIL_BYTES: u64 = 1 << 20;
/// How much of its start a log keeps, however large the others are.
const ASSURED_BYTES: u64 = 64 << 10;

/// The latest lines of a log that is full. The error is usually among them.
#[derive(Default)]
struct Tail {
    /// Each with the length of its text.
    lines: VecDeque<(Vec<u8>, usize)>,
    bytes: usize,
    /// How many lines, and bytes of text, have been dropped.
    cut: (u64, u64),
}

impl Tail {
    fn push(&mut self, level: Level, source: &str, text: &[u8], max_bytes: usize) {
        let mut line = Vec::with_capacity(text.len() + source.len() + 40);
        line::write(&mut line, Timestamp::now(), level, source, text);
        self.bytes += line.len();
        while self.bytes > max_bytes
            && let Some((oldest, text_bytes)) = self.lines.pop_front()
        {
            self.bytes -= oldest.len();
            self.cut = (self.cut.0 + 1, self.cut.1 + text_bytes as u64);
        }
        self.lines.push_back((line, text.len()));
    }

    /// Its lines, after one that says how much is missing before them.
    fn formatted(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(self.bytes);
        if let (lines @ 1.., bytes) = self.cut {
            let note = format!("{lines} lines with {bytes} bytes of text were cut");
            line::write(&mut out, Timestamp::now(), Level::WARN, OWN_SOURCE, note.as_bytes());
        }
        self.lines.iter().for_each(|(line, _)| out.extend_from_slice(line));
        out
    }
}

#[derive(Default)]
struct Buffer {
    lines: Vec<u8>,
    /// The writer knows of these lines.
    announced: bool,
    on_disk: bool,
    total_bytes: u64,
    /// Whether they were kept or cut.
    lines_given: u64,
    /// Gets all further text once the log is full.
    tail: Option<Box<Tail>>,
    /// Lines that could not be written since the last note about that.
    lost_unnoted: u64,
    lost: Option<(u64, String)>,
}

impl Buffer {
    fn push(&mut self, level: Level, source: &str, text: &[u8]) {
        let before = self.lines.len();
        self.lines.reserve(text.len() + 256);
        line::write(&mut self.lines, Timestamp::now(), level, source, text);
        self.total_bytes += (self.lines.len() - before) as u64;
    }
}

pub struct AttemptLog {
    key: AttemptKey,
    cap_bytes: u64,
    /// Without one, the lines stay in the buffer.
    mailbox: Option<Arc<Mailbox>>,
    buffer: Mutex<Buffer>,
    mask: OnceLock<Box<Mask>>,
}

impl AttemptLog {
    pub(super) fn new(
        key: AttemptKey,
        cap_bytes: u64,
        mailbox: Arc<Mailbox>,
        on_disk: bool,
    ) -> Self {
        Self {
            key,
            cap_bytes,
            mailbox: Some(mailbox),
            buffer: Mutex::new(Buffer { on_disk, ..Buffer::default() }),
            mask: OnceLock::new(),
        }
    }

    pub fn in_memory(key: AttemptKey) -> Self {
        Self {
            key,
            cap_bytes: u64::MAX,
            mailbox: None,
            buffer: Mutex::default(),
            mask: OnceLock::new(),
        }
    }

    pub fn hide(&self, secrets: Vec<String>) {
        if !secrets.is_empty() {
            self.mask.get_or_init(|| Box::new(Mask::new(secrets)));
        }
    }

    pub fn mask(&self) -> Option<&Mask> {
        self.mask.get().map(Box::as_ref)
    }

    /// For whatever else leaves the attempt. Call it before the text is shortened.
    pub fn masked<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.mask().map_or(text.into(), |mask| mask.text(text).into())
    }

    pub fn unwritten_texts(&self) -> Vec<String> {
        let lines = String::from_utf8_lossy(&self.buffer.lock().lines).into_owned();
        lines.lines().filter_map(|line| Some(line.split_once(": ")?.1.to_owned())).collect()
    }

    /// Adds a handler's text. Blocks while the disk is far behind.
    pub fn write(self: &Arc<Self>, level: Level, source: &str, text: &str) {
        line::split(&self.masked(text)).for_each(|text| self.write_line(level, source, text));
    }

    /// As [`Self::write`], for a process's bytes. They are masked, and none of their lines is too long.
    pub fn write_output(self: &Arc<Self>, stream: Stream, bytes: &[u8]) {
        let (level, source) = stream.level_and_source();
        line::split_bytes(bytes).for_each(|text| self.write_line(level, source, text));
    }

    fn write_line(self: &Arc<Self>, level: Level, source: &str, text: &[u8]) {
        let mut buffer = self.buffer.lock();
        buffer.lines_given += 1;
        let tail_bytes = (self.cap_bytes / 2).min(MAX_TAIL_BYTES);
        if buffer.tail.is_none()
            && let Some(cause) = self.why_full(buffer.total_bytes, tail_bytes)
        {
            let note = format!("{cause}; only its end will follow, when the attempt has ended");
            buffer.push(Level::WARN, OWN_SOURCE, note.as_bytes());
            buffer.tail = Some(Box::default());
        }
        match &mut buffer.tail {
            Some(tail) => tail.push(level, source, text, tail_bytes as usize),
            None => buffer.push(level, source, text),
        }
        let behind = buffer.lines.len() > BACKLOG_BYTES;
        self.announce(buffer);
        if behind && self.mailbox.as_ref().is_some_and(|mailbox| !mailbox.flush_blocking()) {
            self.buffer.lock().lines.clear();
        }
    }

    /// Why a log with `written` bytes has room for nothing but its tail, if that is so.
    fn why_full(&self, written: u64, tail_bytes: u64) -> Option<String> {
        if written >= self.cap_bytes - tail_bytes {
            return Some(format!("the log is close to its cap of {} bytes", self.cap_bytes));
        }
        (written >= ASSURED_BYTES && self.mailbox.as_ref()?.quota.is_exceeded())
            .then(|| "the log is cut, as the executor's logs are at their total limit".into())
    }

    /// Adds a line of the executor's own, which the cap does not hold back.
    pub fn note(self: &Arc<Self>, level: Level, text: &str) {
        let text = self.masked(text);
        let mut buffer = self.buffer.lock();
        buffer.lines_given += 1;
        line::split(&text).for_each(|text| buffer.push(level, OWN_SOURCE, text));
        self.announce(buffer);
    }

    /// Adds the last lines of a log that was cut, and says how much is missing before them.
    pub fn write_tail(self: &Arc<Self>) {
        let mut buffer = self.buffer.lock();
        let Some(tail) = buffer.tail.as_deref_mut().map(std::mem::take) else { return };
        buffer.lines.append(&mut tail.formatted());
        self.announce(buffer);
    }

    pub fn key(&self) -> AttemptKey {
        self.key
    }

    /// Grows whenever something is logged.
    pub fn lines_given(&self) -> u64 {
        self.buffer.lock().lines_given
    }

    /// It is past its cap, and holds its end in memory.
    pub fn is_cut(&self) -> bool {
        self.buffer.lock().tail.is_some()
    }

    /// What [`Self::write_tail`] would add now.
    pub(super) fn held_end(&self) -> Vec<u8> {
        self.buffer.lock().tail.as_deref().map(Tail::formatted).unwrap_or_default()
    }

    pub(super) fn add_formatted(self: &Arc<Self>, lines: &[u8]) {
        let mut buffer = self.buffer.lock();
        buffer.lines.extend_from_slice(lines);
        self.announce(buffer);
    }

    /// Lets an async writer wait for the disk before [`write`](Self::write) would block.
    pub async fn keep_pace(&self) {
        if self.buffer.lock().lines.len() > BACKLOG_BYTES / 4
            && let Some(mailbox) = &self.mailbox
        {
            mailbox.flush().await;
        }
    }

    /// How many lines could not be written, and why.
    pub fn loss(&self) -> Option<(u64, String)> {
        self.buffer.lock().lost.clone()
    }

    fn announce(self: &Arc<Self>, mut buffer: MutexGuard<'_, Buffer>) {
        if !buffer.lines.is_empty()
            && !std::mem::replace(&mut buffer.announced, true)
            && let Some(mailbox) = &self.mailbox
        {
            // Under the lock, or another thread's flush could overtake the announcement.
            mailbox.announce(self.clone());
        }
    }

    /// Hands the buffered lines to the writer, which reports back through [`Self::settle`].
    pub(super) fn take(&self) -> Chunk {
        let mut buffer = self.buffer.lock();
        buffer.announced = false;
        let mut lines = std::mem::take(&mut buffer.lines);
        if let (count @ 1.., Some((_, cause))) = (buffer.lost_unnoted, &buffer.lost) {
            let mut noted = Vec::new();
            let note = format!("{count} lines were lost here: {cause}");
            line::write(&mut noted, Timestamp::now(), Level::WARN, OWN_SOURCE, note.as_bytes());
            noted.append(&mut lines);
            lines = noted;
        }
        Chunk { key: self.key, lines, first: !buffer.on_disk }
    }

    pub(super) fn settle(&self, chunk: &Chunk, failure: Option<&std::io::Error>) {
        let mut buffer = self.buffer.lock();
        let Some(error) = failure else {
            (buffer.on_disk, buffer.lost_unnoted) = (true, 0);
            return;
        };
        let count = line::each(&chunk.lines).count() as u64 - u64::from(buffer.lost_unnoted > 0);
        buffer.lost_unnoted += count;
        let earlier = buffer.lost.as_ref().map_or(0, |(count, _)| *count);
        buffer.lost = Some((earlier + count, error.to_string()));
    }
}
