//! The clock of one process, which libfaketime lets the drill set wrong.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use rustix::process::Pid;
use rustix::time::{ClockId, clock_gettime};

#[derive(Clone)]
pub struct Clock {
    /// Holds the offset, and is read again each second.
    file: PathBuf,
}

impl Clock {
    pub fn install(library: &Path, file: PathBuf, command: &mut Command) -> Result<Self> {
        command.env("LD_PRELOAD", library).env("FAKETIME_TIMESTAMP_FILE", &file);
        command.env("FAKETIME_CACHE_DURATION", "0").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        let clock = Self { file };
        clock.set(0).map(|()| clock)
    }

    pub async fn step(&self, seconds: i64, hold: Duration) -> Result<()> {
        self.set(seconds)?;
        tokio::time::sleep(hold).await;
        self.set(0)
    }

    fn set(&self, seconds: i64) -> Result<()> {
        // The process must never find the file half written.
        let draft = self.file.with_extension("new");
        fs::write(&draft, format!("{seconds:+}\n"))?;
        Ok(fs::rename(draft, &self.file)?)
    }
}

/// libfaketime removes these only when its process ends in an orderly way.
pub fn clean_up_after(process: Pid) {
    for name in ["faketime_shm", "sem.faketime_sem"] {
        let _most_have_none = fs::remove_file(format!("/dev/shm/{name}_{process}"));
    }
}

/// Asks the kernel directly, which libfaketime cannot intercept.
pub fn true_time() -> Timestamp {
    let time = clock_gettime(ClockId::Realtime);
    Timestamp::new(time.tv_sec, time.tv_nsec as i32).unwrap_or_default()
}
