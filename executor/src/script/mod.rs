//! Script jobs.

mod census;
mod environment;
mod interpreter;
mod last_words;
mod memory;
mod output;
mod process;
mod tree;

use std::fs::DirBuilder;
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use belfry_common::wire::Trigger;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tempfile::TempPath;
use tokio::task::spawn_blocking;
use tracing::Level;

pub use self::interpreter::Language;
pub use self::process::Launcher;
use crate::handler::DynHandler;
use crate::{Context, HandlerResult};

/// Where a script goes when the disk is full. It may be the very job that clears the disk.
const IN_MEMORY: &str = "/dev/shm";

/// The script of one attempt. It has a file of its own, so an edit cannot disturb it.
pub struct Script {
    language: Language,
    source: String,
    dir: PathBuf,
    launcher: Launcher,
}

impl Script {
    pub fn new(language: Language, trigger: &Trigger, dir: &Path, launcher: Launcher) -> Self {
        // As saved on Windows or sent by a browser, bash would take these for commands.
        let source = trigger.glue_source.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Self { language, source, dir: dir.into(), launcher }
    }

    async fn execute(&self, path: &Path, context: &Context) -> HandlerResult {
        let shard = context.shard();
        let (mut command, note) = self.language.command(&self.source);
        if let Some(note) = note {
            context.0.log.note(Level::WARN, &note);
        }
        command.arg(path).arg(context.params());
        command.args([shard.index.to_string(), shard.total.to_string()]);
        // Python would otherwise hold its output back until it exits.
        command.env("PYTHONUNBUFFERED", "1");
        let outcome = self.launcher.run(command, context).await;
        outcome.map_err(|error| self.without_path(&error.to_string(), path).into())
    }

    /// The path differs with each attempt, and would make equal failures look different.
    fn without_path(&self, message: &str, path: &Path) -> String {
        let plain = format!("script.{}", self.language.suffix);
        // An interpreter may spell the folder in its own way.
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        message.replace(&*path.to_string_lossy(), &plain).replace(&*name, &plain)
    }

    /// The file is removed when the path is dropped.
    async fn save(&self, context: &Context) -> io::Result<TempPath> {
        let prefix = format!("job{}-{}-", context.job_id(), context.attempt_id());
        let suffix = format!(".{}", self.language.suffix);
        let (dir, source) = (self.dir.clone(), self.source.clone());
        let save_in = move |dir: &Path| {
            DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
            let mut file =
                tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(dir)?;
            file.write_all(source.as_bytes())?;
            Ok(file.into_temp_path())
        };
        spawn_blocking(move || match save_in(&dir) {
            Err(error) if Path::new(IN_MEMORY).is_dir() => {
                save_in(Path::new(IN_MEMORY)).or(Err(error))
            }
            saved => saved,
        })
        .await?
    }
}

impl DynHandler for Script {
    fn run(&self, context: Context) -> BoxFuture<'_, HandlerResult> {
        async move {
            let path = self.save(&context).await.map_err(|error| {
                format!("cannot save the script in {}: {error}", self.dir.display())
            })?;
            self.execute(&path, &context).await
        }
        .boxed()
    }

    fn stops_when_dropped(&self) -> bool {
        false
    }
}
