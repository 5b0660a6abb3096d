//! The logs of all attempts, merged into at most one text file per job and day.
//! docs/internals/log-format.md describes the files.

mod attempt;
mod blocks;
mod day;
mod held_ends;
mod index;
mod layout;
mod line;
mod quota;
mod retention;
mod search;
mod spool;
#[cfg(test)]
mod tests;
mod writer;

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use belfry_common::logs::{Lines, Matches, Search, TAIL_BYTES, keep_end};
use belfry_common::native::AttemptKey;
use encoding_rs::{Encoding, UTF_8};
use parking_lot::Mutex;

pub use self::attempt::AttemptLog;
use self::day::Day;
pub use self::held_ends::HeldEnds;
pub use self::layout::create_dir;
pub use self::line::{MAX_TEXT_BYTES, Stream, encoding};
pub use self::retention::Retention;
pub use self::spool::{Batch, Marks, Spool};
use self::writer::Mailbox;

const PAGE_LINES: u32 = 1_000;
const PAGE_BYTES: usize = 256 << 10;
/// About as many as an admin keeps of a running attempt.
const TAIL_LINES: u32 = 300;
const RECHECK: Duration = Duration::from_secs(5);

/// What a caller knows of the attempt it looks for. The one that logged last is found.
#[derive(Debug, Clone, Copy)]
pub struct Query {
    pub log_id: i64,
    pub log_date_time: Option<i64>,
    pub job_id: Option<i32>,
}

impl Query {
    /// An XXL-JOB admin does not name the job.
    pub fn is_stock(&self) -> bool {
        self.job_id.is_none()
    }

    /// The `logDateTime`s that may be meant. An XXL-JOB admin gives the one from its database,
    /// which has rounded or cut it to a whole second.
    pub fn dates(&self) -> Option<RangeInclusive<i64>> {
        let slack = if self.is_stock() { 999 } else { 0 };
        self.log_date_time.map(|date| date.saturating_sub(slack)..=date.saturating_add(slack))
    }

    pub fn matches(&self, key: AttemptKey) -> bool {
        self.log_id == key.log_id
            && self.dates().is_none_or(|dates| dates.contains(&key.log_date_time))
            && self.job_id.is_none_or(|job_id| job_id == key.job_id)
    }
}

impl From<AttemptKey> for Query {
    fn from(key: AttemptKey) -> Self {
        Self {
            log_id: key.log_id,
            log_date_time: Some(key.log_date_time),
            job_id: Some(key.job_id),
        }
    }
}

#[derive(Debug)]
pub struct Page {
    pub text: String,
    /// The number of the first line that is not in this page.
    pub next_line: u32,
    /// That line exists already.
    pub more: bool,
    /// How many lines the attempt has so far.
    pub lines: u32,
    /// Some of this page's lines are no longer on the disk.
    pub has_gaps: bool,
}

pub struct LogStore {
    root: PathBuf,
    cap_bytes: u64,
    /// In which the lines of processes are read.
    pub output_encoding: &'static Encoding,
    mailbox: Arc<Mailbox>,
    writer: Mutex<Option<JoinHandle<()>>>,
    pages_read: AtomicU64,
    /// One search at a time, so that they take one core from the jobs at most.
    searching: Arc<tokio::sync::Mutex<()>>,
}

impl LogStore {
    /// `cap_bytes` limits each attempt's log.
    pub fn open(root: PathBuf, cap_bytes: u64) -> io::Result<Self> {
        create_dir(&root)?;
        let (mailbox, writer) = Mailbox::start(root.clone())?;
        Ok(Self {
            root,
            cap_bytes,
            output_encoding: UTF_8,
            mailbox: Arc::new(mailbox),
            writer: Mutex::new(Some(writer)),
            pages_read: AtomicU64::new(0),
            searching: Arc::default(),
        })
    }

    /// The log of an attempt that has no lines yet.
    pub fn begin(&self, key: AttemptKey) -> Arc<AttemptLog> {
        Arc::new(AttemptLog::new(key, self.cap_bytes, self.mailbox.clone(), false))
    }

    /// The log of an attempt that may have lines from before a restart.
    pub fn resume(&self, key: AttemptKey) -> Arc<AttemptLog> {
        Arc::new(AttemptLog::new(key, self.cap_bytes, self.mailbox.clone(), true))
    }

    /// Resolves once every line so far would survive `kill -9`, or is counted as lost.
    pub async fn flush(&self) {
        self.mailbox.flush().await;
    }

    /// `None` if the attempt has no line at all. Lines count from 1.
    pub async fn read(&self, query: Query, from_line: u32) -> io::Result<Option<Page>> {
        let encoding = self.output_encoding;
        let page = self.mailbox.call(move |days| days.read(query, from_line, encoding)).await?;
        if page.as_ref().is_some_and(|page| !page.text.is_empty()) {
            self.pages_read.fetch_add(1, Ordering::Relaxed);
        }
        Ok(page)
    }

    /// The end of a running attempt's log. `None` if it has no line.
    pub async fn tail(&self, log: &AttemptLog) -> io::Result<Option<Lines>> {
        let (key, encoding, held) = (log.key(), self.output_encoding, log.held_end());
        let read = move |days: &mut writer::Days| {
            let Some(Page { lines, .. }) = days.read(key.into(), u32::MAX, encoding)? else {
                return Ok(None);
            };
            let mut next_line = lines.saturating_sub(TAIL_LINES) + 1;
            let mut tail = Lines::new(key, next_line, String::new());
            while let Some(page) = days
                .read(key.into(), next_line, encoding)?
                .filter(|page| page.next_line > next_line)
            {
                tail.text += &page.text;
                next_line = page.next_line;
            }
            tail.text.extend(line::each(&held).map(|line| line::decode(line, encoding)));
            tail.first_line += keep_end(&mut tail.text, TAIL_BYTES);
            Ok(Some(tail))
        };
        self.mailbox.call(read).await
    }

    pub async fn search(&self, search: Search) -> io::Result<Matches> {
        let (root, encoding) = (self.root.clone(), self.output_encoding);
        let turn = self.searching.clone().lock_owned().await;
        self.mailbox.call(writer::Days::rebuild_missing_indexes).await?;
        tokio::task::spawn_blocking(move || (search::search(&root, encoding, &search), turn).0)
            .await?
    }

    pub fn spool(&self) -> Spool {
        Spool { root: self.root.clone(), encoding: self.output_encoding }
    }

    pub fn held_ends(&self) -> HeldEnds {
        HeldEnds::new(&self.root)
    }

    /// Empty pages do not count, so following a log that has ended is not reading it.
    pub fn pages_read(&self) -> u64 {
        self.pages_read.load(Ordering::Relaxed)
    }

    /// Applies `retention` once. `live` lists the attempts whose files must stay.
    pub async fn prune(
        &self,
        retention: Retention,
        now: i64,
        live: impl Fn() -> Vec<AttemptKey> + Clone + Send + 'static,
    ) -> io::Result<()> {
        let (root, spent) = (self.root.clone(), self.mailbox.quota.spent());
        let sizes = tokio::task::spawn_blocking(move || retention::survey(&root)).await??;
        let mut total: u64 = sizes.iter().map(|(_, size)| size).sum();
        let sent = self.spool().load();
        for (date, _) in sizes {
            // What a log store has yet to get is removed only for want of room.
            let days = retention.days.filter(|_| !sent.holds_back(&self.root, date));
            let retention = Retention { days, ..retention };
            let Some(excess) = retention.excess(date, layout::date_of(now), total) else {
                continue;
            };
            let live = live.clone();
            // On the writer's thread, so that no attempt gets its first line in between.
            let shrink = move |days: &mut _| retention::shrink(days, date, excess, &live());
            let removed = self.mailbox.call(shrink).await?;
            removed.tell(date, excess, total);
            if sent.is_wanted {
                self.mailbox.call(writer::Days::rebuild_missing_indexes).await?;
            }
            total = total.saturating_sub(removed.bytes);
        }
        if let Some(limit) = retention.total_bytes {
            let room = limit.saturating_sub(total).max(retention.margin());
            self.mailbox.quota.renew(spent.saturating_add(room), total > limit);
        }
        Ok(())
    }

    /// Resolves when the logs may have outgrown the limit that [`Self::prune`] last applied.
    pub async fn outgrown(&self) {
        let quota = &self.mailbox.quota;
        tokio::select! {
            () = quota.used_up() => {}
            // Attempts end, and their lines can then be removed.
            () = tokio::time::sleep(RECHECK), if quota.is_exceeded() => {}
        }
    }

    /// Writes what is left, and blocks until that is done.
    pub fn close(&self) {
        self.mailbox.close();
        if let Some(writer) = self.writer.lock().take() {
            let _panic_was_printed = writer.join();
        }
    }
}

impl Drop for LogStore {
    fn drop(&mut self) {
        self.close();
    }
}

/// Copies a whole log to `out` without changing anything on disk. Returns whether there is one.
pub fn copy(
    root: &Path,
    query: Query,
    encoding: &'static Encoding,
    out: &mut dyn io::Write,
) -> io::Result<bool> {
    for date in layout::dates(root)?.into_iter().rev() {
        let day = Day::open(layout::day_dir(root, date), false)?;
        let Some(newest) = day.find(query)? else { continue };
        let mut from_line = 1;
        loop {
            let page = day.read(newest, from_line, encoding)?;
            out.write_all(page.text.as_bytes())?;
            if !page.more {
                return Ok(true);
            }
            from_line = page.next_line;
        }
    }
    Ok(false)
}
