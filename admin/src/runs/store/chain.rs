//! A job's history: the chain from its cursor through each run's `previous_id`. It stands in for
//! an index by job, which would be the main cost of every write.

use crate::base::{GroupId, JobId, Millis, RunId};
use crate::db::sql::{Dialect, Row, args};
use crate::db::{Conn, Result, Tx};
use crate::runs::run::State;

/// MySQL and MariaDB stop a recursion at 1,000 steps.
const MAX_DEPTH: usize = 500;

/// A run, as far as walking its job's history needs it.
#[derive(Debug, Clone, Copy)]
pub struct ChainEntry {
    pub id: RunId,
    pub previous_id: Option<RunId>,
    pub job_id: JobId,
    pub group_id: GroupId,
    pub state: State,
    pub finished_at: Option<Millis>,
}

const COLUMNS: &str = "id, previous_id, job_id, group_id, state, finished_at";

fn read(row: &Row) -> Result<ChainEntry> {
    Ok(ChainEntry {
        id: row.int(0)?,
        previous_id: row.optional_int(1)?,
        job_id: row.int(2)?,
        group_id: row.int(3)?,
        state: row.word(4)?,
        finished_at: row.optional_int(5)?,
    })
}

impl Conn {
    /// Each of `starts` and the runs before it, up to `depth` or 500 of each job, newest first.
    pub async fn links_from(&mut self, starts: &[RunId], depth: usize) -> Result<Vec<ChainEntry>> {
        // The limit keeps PostgreSQL from merging the whole table into each step.
        let step = match self.dialect() {
            Dialect::Postgres => {
                "CROSS JOIN LATERAL (SELECT * FROM runs WHERE id = l.previous_id LIMIT 1) r"
            }
            _ => "JOIN runs r ON r.id = l.previous_id",
        };
        let sql = format!(
            "WITH RECURSIVE links ({COLUMNS}, steps_left) AS (\
                 SELECT {COLUMNS}, ? - 1 FROM runs WHERE id IN ({{ids}}) \
                 UNION ALL \
                 SELECT r.id, r.previous_id, r.job_id, r.group_id, r.state, r.finished_at, \
                 l.steps_left - 1 FROM links l {step} WHERE l.steps_left > 0) \
             SELECT {COLUMNS} FROM links ORDER BY id DESC"
        );
        self.all_in(&sql, &args![depth.min(MAX_DEPTH)], starts, read).await
    }

    /// The job's run before `run`, or without one its latest.
    pub async fn link_before(&mut self, job: JobId, run: Option<RunId>) -> Result<Option<RunId>> {
        match run {
            None => {
                self.int("SELECT last_run_id FROM job_cursors WHERE job_id = ?", &args![job]).await
            }
            Some(run) => self.int("SELECT previous_id FROM runs WHERE id = ?", &args![run]).await,
        }
    }
}

impl Tx {
    /// Changes what [`Conn::link_before`] gives. The caller holds the job's lock.
    pub async fn relink(
        &mut self,
        job: JobId,
        run: Option<RunId>,
        to: Option<RunId>,
    ) -> Result<()> {
        let (sql, key) = match run {
            None => ("UPDATE job_cursors SET last_run_id = ? WHERE job_id = ?", job),
            Some(run) => ("UPDATE runs SET previous_id = ? WHERE id = ?", run),
        };
        self.execute(sql, &args![to, key]).await.map(drop)
    }
}
