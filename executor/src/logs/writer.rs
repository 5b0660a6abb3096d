//! The one thread that touches the log files.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

use encoding_rs::Encoding;
use jiff::civil::Date;
use tokio::sync::oneshot;

use super::attempt::AttemptLog;
use super::day::{Chunk, Day};
use super::quota::Quota;
use super::{Page, Query, index, layout};

/// How long lines may wait for more to share their write, unless someone asks for them.
const LINGER: Duration = Duration::from_millis(20);
/// Files are closed this often, and days that were not used since the last time.
const TIDY_INTERVAL: Duration = Duration::from_secs(30);
const MAX_OPEN_DAYS: usize = 3;
const MAX_BATCH: usize = 4_096;

type Task = Box<dyn FnOnce(&mut Days) + Send>;

enum Message {
    Lines(Arc<AttemptLog>),
    /// Runs once all lines announced before it are written.
    Task(Task),
    Close,
}

pub struct Mailbox {
    sender: mpsc::Sender<Message>,
    thread: Thread,
    pub quota: Arc<Quota>,
}

impl Mailbox {
    pub fn start(root: PathBuf) -> io::Result<(Self, JoinHandle<()>)> {
        let (sender, receiver) = mpsc::channel();
        let quota = Arc::new(Quota::unlimited());
        let days =
            Days { root, quota: quota.clone(), open: Vec::new(), text: Vec::new(), failing: false };
        let writer =
            thread::Builder::new().name("belfry-logs".into()).spawn(|| serve(days, receiver))?;
        Ok((Self { sender, thread: writer.thread().clone(), quota }, writer))
    }

    pub fn announce(&self, log: Arc<AttemptLog>) {
        let _closed = self.sender.send(Message::Lines(log));
    }

    pub async fn call<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut Days) -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let (reply, replied) = oneshot::channel();
        self.send_now(Message::Task(Box::new(|days| drop(reply.send(task(days))))));
        replied.await.unwrap_or_else(|_| Err(io::Error::other("this executor has shut down")))
    }

    pub async fn flush(&self) {
        let _closed = self.call(|_| Ok(())).await;
    }

    /// Returns false if the logs are closed.
    pub fn flush_blocking(&self) -> bool {
        let (reply, replied) = mpsc::channel::<()>();
        self.send_now(Message::Task(Box::new(move |_| reply.send(()).unwrap_or_default())));
        replied.recv().is_ok()
    }

    pub fn close(&self) {
        self.send_now(Message::Close);
    }

    fn send_now(&self, message: Message) {
        let _closed = self.sender.send(message);
        self.thread.unpark();
    }
}

fn serve(mut days: Days, receiver: mpsc::Receiver<Message>) {
    let mut tidy_at = Instant::now() + TIDY_INTERVAL;
    loop {
        if Instant::now() >= tidy_at {
            days.tidy();
            tidy_at = Instant::now() + TIDY_INTERVAL;
        }
        let first = match receiver.recv_timeout(TIDY_INTERVAL) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        // Look before parking: the wait above may have used up the wake-up of a task.
        let mut batch = vec![first];
        batch.extend(receiver.try_iter().take(MAX_BATCH - 1));
        if batch.len() < MAX_BATCH && batch.iter().all(|next| matches!(next, Message::Lines(_))) {
            thread::park_timeout(LINGER);
            batch.extend(receiver.try_iter().take(MAX_BATCH - batch.len()));
        }
        let (mut logs, mut tasks, mut closing) = (Vec::new(), Vec::new(), false);
        for message in batch {
            match message {
                Message::Lines(log) => logs.push(log),
                Message::Task(task) => tasks.push(task),
                Message::Close => closing = true,
            }
        }
        days.write(logs);
        tasks.into_iter().for_each(|task| task(&mut days));
        if closing {
            return;
        }
    }
}

struct OpenDay {
    date: Date,
    day: Day,
    used: bool,
}

/// The folder `logs/`, with the days in use held open.
pub struct Days {
    root: PathBuf,
    quota: Arc<Quota>,
    /// The most recently used comes last.
    open: Vec<OpenDay>,
    text: Vec<u8>,
    failing: bool,
}

impl Days {
    pub fn read(
        &mut self,
        query: Query,
        from_line: u32,
        encoding: &'static Encoding,
    ) -> io::Result<Option<Page>> {
        let mut dates = match query.dates() {
            Some(millis) => vec![layout::date_of(*millis.start()), layout::date_of(*millis.end())],
            None => layout::dates(&self.root)?,
        };
        dates.dedup();
        for date in dates.into_iter().rev() {
            if layout::day_dir(&self.root, date).is_dir() {
                let day = self.day(date)?;
                if let Some(newest) = day.find(query)? {
                    return day.read(newest, from_line, encoding).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// For those who read the indexes without opening their days.
    pub fn rebuild_missing_indexes(&mut self) -> io::Result<()> {
        for date in layout::dates(&self.root)? {
            let dir = self.dir(date);
            if !dir.join(index::FILE_NAMES[0]).exists() && !layout::text_files(&dir)?.is_empty() {
                self.day(date)?;
            }
        }
        Ok(())
    }

    pub fn close_day(&mut self, date: Date) {
        self.open.retain(|open| open.date != date);
    }

    fn write(&mut self, logs: Vec<Arc<AttemptLog>>) {
        let mut chunks: Vec<_> = logs
            .into_iter()
            .map(|log| {
                let chunk = log.take();
                (layout::date_of(chunk.key.log_date_time), chunk, log)
            })
            .collect();
        chunks.sort_by_key(|(date, ..)| *date);
        for of_day in chunks.chunk_by(|a, b| a.0 == b.0) {
            self.write_day(of_day[0].0, of_day);
        }
    }

    fn write_day(&mut self, date: Date, chunks: &[(Date, Chunk, Arc<AttemptLog>)]) {
        let mut text = std::mem::take(&mut self.text);
        // Only one day at a time keeps files open, which makes their bound a total.
        self.open
            .iter_mut()
            .filter(|open| open.date != date)
            .for_each(|open| open.day.close_files());
        let (mut failure, mut written) = (None, chunks.len() * index::ENTRY_BYTES);
        // No text is added while index entries wait in memory, so those cannot pile up.
        match self.day(date).and_then(|day| day.flush_index().map(|()| day)) {
            Ok(day) => {
                let mut chunks: Vec<_> = chunks
                    .iter()
                    .map(|(_, chunk, log)| (day.assign_file(chunk.key.job_id), chunk, log))
                    .collect();
                chunks.sort_by_key(|(file, ..)| *file);
                for of_file in chunks.chunk_by(|a, b| a.0 == b.0) {
                    let lines = of_file.iter().map(|(_, chunk, _)| *chunk);
                    let error = day.append(of_file[0].0, lines, &mut text).err();
                    written += text.len();
                    of_file.iter().for_each(|(_, chunk, log)| log.settle(chunk, error.as_ref()));
                    failure = error.or(failure);
                }
                failure = day.flush_index().err().or(failure);
            }
            Err(error) => {
                chunks.iter().for_each(|(_, chunk, log)| log.settle(chunk, Some(&error)));
                failure = Some(error);
            }
        }
        if let Some(error) = failure.as_ref().filter(|_| !self.failing) {
            tracing::error!(
                "cannot write to {}, so log lines are lost: {error}",
                self.root.display()
            );
        }
        self.quota.spend(written as u64);
        self.failing = failure.is_some();
        self.text = text;
    }

    pub fn dir(&self, date: Date) -> PathBuf {
        layout::day_dir(&self.root, date)
    }

    pub fn day(&mut self, date: Date) -> io::Result<&mut Day> {
        let dir = self.dir(date);
        let day = match self.open.iter().position(|open| open.date == date) {
            Some(at) => Some(self.open.remove(at).day).filter(Day::is_in_place),
            None => None,
        };
        let day = day.map_or_else(|| Day::open(dir, true), Ok)?;
        if self.open.len() >= MAX_OPEN_DAYS {
            self.open.remove(0);
        }
        self.open.push(OpenDay { date, day, used: true });
        Ok(&mut self.open.last_mut().expect("just pushed").day)
    }

    pub fn tidy(&mut self) {
        self.text = Vec::new();
        self.open.retain_mut(|open| {
            open.day.close_files();
            std::mem::take(&mut open.used)
        });
    }
}
