//! The drill's executor, and the notes that its handler keeps of its own work.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::net::SocketAddr;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result};
use belfry_executor::{Context, Executor, Handler, HandlerResult};
use belfry_trials::cluster::GROUP;
use jiff::Timestamp;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::clock::true_time;

pub const HANDLER: &str = "drill";
pub const LIFE_VARIABLE: &str = "BELFRY_DRILL_LIFE";

#[derive(clap::Args)]
pub struct Options {
    #[arg(long)]
    number: usize,
    #[arg(long, env = LIFE_VARIABLE)]
    life: u32,
    #[arg(long)]
    admin: Vec<String>,
    #[arg(long, env = "BELFRY_ACCESS_TOKEN")]
    token: String,
    #[arg(long)]
    listen: SocketAddr,
    /// Without it, it is outbound.
    #[arg(long)]
    advertise: Option<String>,
    #[arg(long)]
    data_dir: PathBuf,
    #[arg(long)]
    notes: PathBuf,
}

/// A job's params.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Work {
    pub seed: u64,
    /// `None` is instant.
    pub millis: Option<Range<u64>>,
    pub failure_percent: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Started,
    Succeeded,
    Failed,
    /// The executor dropped the handler.
    Stopped,
}

/// One process of one executor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Life {
    pub executor: usize,
    pub life: u32,
}

/// Which try at which due time an attempt is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Purpose {
    pub run: i64,
    pub number: u32,
    pub due_at: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub attempt: i64,
    pub job: i64,
    pub shard: u32,
    /// A stock executor is not told.
    pub purpose: Option<Purpose>,
    pub by: Life,
    pub at: Timestamp,
    pub event: Event,
}

pub async fn run(options: Options) -> Result<()> {
    tracing_subscriber::fmt().with_ansi(false).init();
    let by = Life { executor: options.number, life: options.life };
    let path = options.notes.join(format!("{}-{}.jsonl", by.executor, by.life));
    let file = File::options().create(true).append(true).open(path)?;
    let executor = Executor::builder()
        .admins(options.admin)
        .app(GROUP)
        .token(options.token)
        .data_dir(options.data_dir)
        .stateful_handler(HANDLER, Diarist { file, by });
    let executor = match options.advertise {
        Some(url) => executor.listen(options.listen).advertise(url),
        None => executor.outbound(true),
    };
    let signal = belfry_common::shutdown::signal()?;
    let executor = executor.start().await?;
    println!("listening on {}", executor.address());
    signal.await;
    // The drill keeps the data directory, and takes the admins away on purpose.
    if let Err(error) = executor.shutdown().await {
        eprintln!("{error}");
    }
    Ok(())
}

struct Diarist {
    file: File,
    by: Life,
}

impl Diarist {
    /// Unbuffered, so that `kill -9` loses nothing that has happened.
    fn write(&self, note: Note) {
        let written = serde_json::to_string(&Note { at: true_time(), ..note })
            .map_err(Into::into)
            .and_then(|line| (&self.file).write_all((line + "\n").as_bytes()));
        if let Err(error) = written {
            eprintln!("cannot keep notes: {error}");
            std::process::exit(1);
        }
    }
}

/// Writes the note however the handler ends.
struct Ending<'a>(&'a Diarist, Note);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.write(self.1);
    }
}

impl Handler for Diarist {
    async fn run(&self, context: Context) -> HandlerResult {
        let work: Work = context.json_params()?;
        let (number, due_at) = (context.attempt(), context.due_at().try_into()?);
        let start = Note {
            attempt: context.attempt_id(),
            job: context.job_id(),
            shard: context.shard().index,
            purpose: Some(Purpose { run: context.run_id(), number, due_at }),
            by: self.by,
            at: true_time(),
            event: Event::Started,
        };
        self.write(start);
        let mut ending = Ending(self, Note { event: Event::Stopped, ..start });

        let mut seed = DefaultHasher::new();
        (work.seed, due_at, start.shard, number).hash(&mut seed);
        let mut dice = StdRng::seed_from_u64(seed.finish());
        if let Some(millis) = work.millis {
            tokio::time::sleep(Duration::from_millis(dice.random_range(millis))).await;
        }
        let fails = dice.random_ratio(work.failure_percent, 100);
        ending.1.event = if fails { Event::Failed } else { Event::Succeeded };
        if fails { Err("it failed, as its seed said".into()) } else { Ok(()) }
    }
}

/// All notes in `folder`, in order of time.
pub fn read_notes(folder: &Path) -> Result<Vec<Note>> {
    let mut notes = Vec::<Note>::new();
    for file in fs::read_dir(folder)? {
        let text = fs::read_to_string(file?.path())?;
        // A kill can cut the last line short.
        for line in text.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
            notes.push(serde_json::from_str(line).with_context(|| format!("in the note {line}"))?);
        }
    }
    notes.sort_by_key(|note| note.at);
    Ok(notes)
}

/// Grows with every note.
pub fn size_of_notes(folder: &Path) -> Result<u64> {
    fs::read_dir(folder)?.map(|file| Ok(file?.metadata()?.len())).sum()
}
