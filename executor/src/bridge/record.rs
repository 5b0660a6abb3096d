//! What a restarted bridge must know of its application, and of the attempts in its hands.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use belfry_common::client::json;
use belfry_common::native::AttemptKey;
use belfry_common::wire::Trigger;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::application::Registered;
use super::log_copy::Place;
use crate::logs;

const APPLICATION: &str = "application";
const DRAINED: &str = "drained";
const ATTEMPT_EXTENSION: &str = "attempt";

/// A result as the application sent it, but without its secrets.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reported {
    pub code: i32,
    pub message: String,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// Without its params, script and secrets.
    pub trigger: Trigger,
    pub started_at: i64,
    pub has_secrets: bool,
    /// Why it was killed.
    pub kill: Option<String>,
    pub result: Option<Reported>,
    pub log_place: Place,
    pub is_log_copied: bool,
}

/// Its methods block.
#[derive(Clone)]
pub struct Records(PathBuf);

impl Records {
    pub fn open(dir: PathBuf) -> io::Result<Self> {
        logs::create_dir(&dir).map(|()| Self(dir))
    }

    pub fn application(&self) -> Option<Registered> {
        read(&self.0.join(APPLICATION))
    }

    pub fn save_application(&self, registered: &Registered) -> io::Result<()> {
        write(&self.0.join(APPLICATION), registered, false)
    }

    pub fn is_drained(&self) -> bool {
        read(&self.0.join(DRAINED)).unwrap_or(false)
    }

    /// A failure costs only what a restart would have known.
    pub fn note_drained(&self, is_drained: bool) {
        if let Err(error) = write(&self.0.join(DRAINED), &is_drained, false) {
            tracing::warn!("cannot note whether the bridge is drained: {error}");
        }
    }

    /// One that cannot be read is left out, and its attempt then counts as interrupted.
    pub fn all(&self) -> Vec<Record> {
        let files = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        let attempts =
            files.filter(|file| file.extension().is_some_and(|is| is == ATTEMPT_EXTENSION));
        attempts.filter_map(|file| read(&file)).collect()
    }

    /// Only a result must survive a power cut, as that also ends the application.
    pub fn save(&self, record: &Record) -> io::Result<()> {
        write(&self.file(record.trigger.key()), record, record.result.is_some())
    }

    pub fn remove(&self, key: AttemptKey) -> io::Result<()> {
        fs::remove_file(self.file(key))
    }

    fn file(&self, key: AttemptKey) -> PathBuf {
        self.0.join(format!("{}-{}.{ATTEMPT_EXTENSION}", key.log_id, key.log_date_time))
    }
}

fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

fn write(path: &Path, value: &impl Serialize, must_sync: bool) -> io::Result<()> {
    let new = path.with_extension("new");
    let mut file = File::create(&new)?;
    file.write_all(&json(value))?;
    fs::rename(new, path)?;
    if must_sync { file.sync_all() } else { Ok(()) }
}
