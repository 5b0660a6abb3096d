//! A log that is past its cap holds its end in memory. A copy of that on disk outlasts a crash.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use belfry_common::native::AttemptKey;

use super::{AttemptLog, layout};

/// Its methods block.
pub struct HeldEnds {
    dir: PathBuf,
    /// How many lines each log had been given when its end was saved.
    saved: HashMap<AttemptKey, u64>,
}

impl HeldEnds {
    pub(super) fn new(root: &std::path::Path) -> Self {
        Self { dir: root.join("held"), saved: HashMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.saved.is_empty()
    }

    /// Leaves files for exactly these logs.
    pub fn save(&mut self, logs: &[Arc<AttemptLog>]) -> io::Result<()> {
        let has_ended = |key: &AttemptKey, _: &mut u64| logs.iter().all(|log| log.key() != *key);
        for (key, _) in Vec::from_iter(self.saved.extract_if(has_ended)) {
            fs::remove_file(self.file(key))?;
        }
        for log in logs {
            let (key, count) = (log.key(), log.lines_given());
            if self.saved.get(&key) != Some(&count) {
                layout::create_dir(&self.dir)?;
                let new = self.dir.join("new");
                fs::write(&new, log.held_end())?;
                fs::rename(new, self.file(key))?;
                self.saved.insert(key, count);
            }
        }
        Ok(())
    }

    /// Adds what the previous process had saved of the log.
    pub fn restore(&self, log: &Arc<AttemptLog>) {
        if let Ok(lines) = fs::read(self.file(log.key())) {
            log.add_formatted(&lines);
        }
    }

    pub fn clear(&self) {
        let _usually_absent = fs::remove_dir_all(&self.dir);
    }

    fn file(&self, key: AttemptKey) -> PathBuf {
        self.dir.join(format!("{}-{}", key.log_id, key.log_date_time))
    }
}
