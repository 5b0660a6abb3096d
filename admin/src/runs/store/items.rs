//! What a run with items keeps apart from its row: its list, and the attempts that are settled.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::hashing::QuickMap;
use crate::base::{AttemptId, Millis, RunId};
use crate::db::sql::{Arg, Row, args};
use crate::db::{Conn, Result, StoreError, Tx};
use crate::jobs::job::Job;
use crate::runs::attempt::Attempt;
use crate::runs::run::{Run, Worklist};

const CACHED_LISTS: usize = 64;

/// The lists of the runs that were loaded last. A run's time is in the key, as a restored database
/// gives its ids out again.
#[derive(Default)]
pub struct ListCache(Mutex<QuickMap<(RunId, Millis), Arc<Worklist>>>);

impl ListCache {
    /// Gives the run its list, if it has items. `job` is its revision.
    pub async fn fill(&self, conn: &mut Conn, run: &mut Run, job: &Job) -> Result<()> {
        let Some(items) = &mut run.details.items else { return Ok(()) };
        let key = (run.id, run.created_at);
        let known = self.0.lock().get(&key).cloned();
        items.list = match (known, &job.spec.for_each) {
            (Some(list), _) => list,
            (None, Some(for_each)) if !items.has_own_list => {
                Arc::new(Worklist { texts: for_each.items.clone(), ..Worklist::default() })
            }
            (None, _) => {
                let sql = "SELECT items FROM item_lists WHERE run_id = ?";
                let list: Option<Worklist> =
                    conn.one(sql, &args![run.id], |row| row.json(0)).await?;
                let list =
                    list.ok_or_else(|| StoreError::Corrupt(format!("the items of run {}", key.0)))?;
                let mut cached = self.0.lock();
                if cached.len() >= CACHED_LISTS {
                    cached.clear();
                }
                cached.entry(key).or_insert(Arc::new(list)).clone()
            }
        };
        Ok(())
    }
}

fn read(row: &Row) -> Result<(RunId, Attempt)> {
    Ok((row.int(0)?, Attempt { id: row.int(1)?, is_settled: true, ..row.json(2)? }))
}

impl Conn {
    /// Adds all the settled attempts to a run that was loaded without them.
    pub async fn add_all_settled(&mut self, run: &mut Run) -> Result<()> {
        if run.details.items.is_some() {
            let sql = "SELECT run_id, id, details FROM settled_attempts WHERE run_id = ?";
            let settled = self.all(sql, &args![run.id], read).await?;
            add(std::slice::from_mut(run), settled);
        }
        Ok(())
    }

    /// Adds those of these attempts that are settled. The runs are in the order of their ids.
    pub async fn add_settled(&mut self, runs: &mut [Run], ids: &[AttemptId]) -> Result<()> {
        if runs.iter().any(|run| run.details.items.is_some()) {
            let sql = "SELECT run_id, id, details FROM settled_attempts WHERE id IN ({ids})";
            add(runs, self.all_in(sql, &[], ids, read).await?);
        }
        Ok(())
    }

    /// The run, with that attempt even if it is settled.
    pub async fn run_with(&mut self, id: RunId, attempt: AttemptId) -> Result<Option<Run>> {
        let mut runs = self.runs(&[id]).await?;
        self.add_settled(&mut runs, &[attempt]).await?;
        Ok(runs.pop())
    }
}

/// One may have been settled since its run was read. It then stays as it was read, and as it is counted.
fn add(runs: &mut [Run], settled: Vec<(RunId, Attempt)>) {
    for (run_id, attempt) in settled {
        if let Ok(position) = runs.binary_search_by_key(&run_id, |run| run.id) {
            runs[position].attempts.push(attempt);
        }
    }
    for run in runs {
        run.attempts.sort_by_key(|attempt| attempt.id);
        run.attempts.dedup_by_key(|attempt| attempt.id);
    }
}

impl Tx {
    pub(super) async fn save_items(&mut self, changes: &[(Option<&Run>, &Run)]) -> Result<()> {
        let (mut lists, mut settled, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        for &(before, run) in changes {
            let Some(items) = &run.details.items else { continue };
            if before.is_none() && items.has_own_list {
                lists.push(args![run.id, Arg::json(&*items.list)]);
            }
            for attempt in run.attempts.iter().filter(|attempt| attempt.is_settled) {
                settled.push(args![attempt.id, run.id, Arg::json(attempt)]);
                ids.push(attempt.id);
            }
        }
        self.insert("item_lists (run_id, items)", lists).await?;
        self.insert("settled_attempts (id, run_id, details)", settled).await?;
        self.execute_in("DELETE FROM later_attempts WHERE id IN ({ids})", &ids).await
    }
}
