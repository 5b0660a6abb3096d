//! What the engine keeps on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Error;
use crate::data_dir::DataDir;
use crate::journal::Journal;
use crate::logs::LogStore;

pub struct Storage {
    pub journal: Arc<Journal>,
    pub logs: LogStore,
    /// Where scripts are put to run, if they are allowed.
    pub scripts: Option<PathBuf>,
    /// Last, so that it is unlocked only after the others have been dropped.
    dir: DataDir,
}

impl Storage {
    pub fn open(path: &Path, log_cap_bytes: u64, allow_scripts: bool) -> Result<Self, Error> {
        let dir = DataDir::lock(path)?;
        let refuse = Error::data_dir(path);
        Ok(Self {
            journal: Arc::new(Journal::open(&dir.journal()).map_err(refuse)?),
            logs: LogStore::open(dir.logs(), log_cap_bytes).map_err(refuse)?,
            scripts: allow_scripts.then(|| dir.fresh_scripts()).transpose().map_err(refuse)?,
            dir,
        })
    }

    pub fn bridge_dir(&self) -> PathBuf {
        self.dir.bridge()
    }

    /// Blocks until all is written. Another executor may then have the directory.
    pub fn close(&self) {
        self.logs.close();
        self.journal.close();
        self.dir.unlock();
    }
}
