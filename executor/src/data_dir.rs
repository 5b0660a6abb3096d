//! The folder in which an executor keeps everything.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::logs::{self, Query};

const LOGS: &str = "logs";

/// A data directory that no other executor can have at the same time.
pub struct DataDir {
    path: PathBuf,
    lock: File,
}

impl DataDir {
    pub fn lock(path: &Path) -> Result<Self, Error> {
        let open = || {
            let path = std::path::absolute(path)?;
            logs::create_dir(&path)?;
            let lock = File::options().append(true).create(true).open(path.join("lock"))?;
            Ok((path, lock))
        };
        let (path, lock) = open().map_err(Error::data_dir(path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path, lock }),
            Err(TryLockError::WouldBlock) => Err(Error::DataDirInUse { path }),
            Err(TryLockError::Error(source)) => Err(Error::DataDir { path, source }),
        }
    }

    pub fn journal(&self) -> PathBuf {
        self.path.join("journal")
    }

    pub fn bridge(&self) -> PathBuf {
        self.path.join("bridge")
    }

    pub fn logs(&self) -> PathBuf {
        self.path.join(LOGS)
    }

    /// An empty, private folder for the scripts that are running.
    pub fn fresh_scripts(&self) -> io::Result<PathBuf> {
        let dir = self.path.join("running-scripts");
        match fs::remove_dir_all(&dir) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => DirBuilder::new().mode(0o700).create(&dir)?,
        }
        Ok(dir)
    }

    /// Explicit, because a child process holds the file open between its fork and its exec.
    pub fn unlock(&self) {
        let _closing_unlocks_too = self.lock.unlock();
    }
}

impl Drop for DataDir {
    fn drop(&mut self) {
        self.unlock();
    }
}

/// Whether an executor is running on this data directory: a health check for one without a port.
pub fn is_running_on(data_dir: impl AsRef<Path>) -> bool {
    let lock = File::open(data_dir.as_ref().join("lock"));
    lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Writes an attempt's log to `out`, straight from a data directory.
///
/// It changes nothing on disk, and works whether or not an executor is running there.
pub fn copy_log(
    data_dir: impl AsRef<Path>,
    attempt_id: i64,
    out: impl io::Write,
) -> Result<(), Error> {
    copy_log_decoded(data_dir, attempt_id, "utf-8", out)
}

/// As [`copy_log`], where programs write in another [encoding](crate::Builder::output_encoding).
/// `out` gets UTF-8.
pub fn copy_log_decoded(
    data_dir: impl AsRef<Path>,
    attempt_id: i64,
    output_encoding: &str,
    mut out: impl io::Write,
) -> Result<(), Error> {
    let encoding = logs::encoding(output_encoding)
        .map_err(|problem| Error::setting("output_encoding", problem))?;
    let data_dir = data_dir.as_ref();
    fs::metadata(data_dir).map_err(Error::data_dir(data_dir))?;
    let query = Query { log_id: attempt_id, log_date_time: None, job_id: None };
    let found = logs::copy(&data_dir.join(LOGS), query, encoding, &mut out)
        .map_err(Error::io("copy the log"))?;
    if found { Ok(()) } else { Err(Error::NoLog { path: data_dir.into(), attempt_id }) }
}
