mod crashes;
mod reading;
mod retention;
mod sharing;

use std::fs::File;

use tempfile::TempDir;
use tracing::Level;

use super::*;

const DAY: i64 = 86_400_000;

fn key(job_id: i32, log_id: i64) -> AttemptKey {
    AttemptKey { job_id, log_id, log_date_time: 0 }
}

fn open(dir: &TempDir) -> LogStore {
    LogStore::open(dir.path().into(), u64::MAX).unwrap()
}

fn fresh() -> (TempDir, LogStore) {
    let dir = TempDir::new().unwrap();
    let store = open(&dir);
    (dir, store)
}

fn say(log: &Arc<AttemptLog>, text: &str) {
    log.write(Level::INFO, "test", text);
}

fn texts(page: &str) -> impl Iterator<Item = String> {
    page.lines().map(|line| line.split_once(" test: ").map_or(line, |split| split.1).to_owned())
}

/// The texts of an attempt's lines from `from_line` on.
async fn read(store: &LogStore, key: AttemptKey, mut from_line: u32) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some(page) = store.read(key.into(), from_line).await.unwrap() {
        assert!(page.text.len() <= PAGE_BYTES && page.next_line - from_line <= PAGE_LINES);
        lines.extend(texts(&page.text));
        from_line = page.next_line;
        if !page.more {
            break;
        }
    }
    lines
}

fn truncate(path: &Path, length: u64) {
    File::options().write(true).open(path).unwrap().set_len(length).unwrap();
}

/// The files of all days with their lengths, sorted.
fn files(dir: &TempDir) -> Vec<(String, u64)> {
    let list = |dir: &Path| dir.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let describe = |path: PathBuf| {
        let name = path.strip_prefix(dir.path()).unwrap().display().to_string();
        (name, path.metadata().unwrap().len())
    };
    let mut files: Vec<_> = list(dir.path()).flat_map(|day| list(&day)).map(describe).collect();
    files.sort();
    files
}

fn names(dir: &TempDir) -> Vec<String> {
    files(dir).into_iter().map(|(name, _)| name).collect()
}
