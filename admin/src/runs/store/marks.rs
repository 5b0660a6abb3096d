//! The latest runs of many jobs at once.

use crate::base::{GroupId, JobId, Millis, RunId};
use crate::db::{Conn, Result};
use crate::runs::run::{Run, State};
use crate::texts::Text;

/// As much of a run as a list of jobs shows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunMark {
    pub id: RunId,
    pub job_id: JobId,
    pub group_id: GroupId,
    pub state: State,
    pub reason: Option<Text>,
    pub due_at: Millis,
}

impl From<&Run> for RunMark {
    fn from(run: &Run) -> Self {
        let &Run { id, job_id, group_id, state, due_at, .. } = run;
        Self { id, job_id, group_id, state, reason: run.reason.clone(), due_at }
    }
}

impl Conn {
    /// Each of the `latest` runs and those of its job before it, `depth` in all; newest first.
    /// MySQL allows a depth of 1,000.
    pub async fn run_marks(&mut self, latest: &[RunId], depth: usize) -> Result<Vec<RunMark>> {
        let sql = format!(
            "WITH RECURSIVE links (id, job_id, group_id, state, reason, due_at, previous_id, depth) AS (\
                 SELECT id, job_id, group_id, state, reason, scheduled_for + shift, previous_id, 1 \
                 FROM runs WHERE id IN ({{ids}}) \
                 UNION ALL \
                 SELECT r.id, r.job_id, r.group_id, r.state, r.reason, r.scheduled_for + r.shift, r.previous_id, l.depth + 1 \
                 FROM links l JOIN runs r ON r.id = l.previous_id WHERE l.depth < {depth}) \
             SELECT id, job_id, group_id, state, reason, due_at FROM links ORDER BY depth"
        );
        self.all_in(&sql, &[], latest, |row| {
            Ok(RunMark {
                id: row.int(0)?,
                job_id: row.int(1)?,
                group_id: row.int(2)?,
                state: row.word(3)?,
                reason: row.wording(4)?,
                due_at: row.int(5)?,
            })
        })
        .await
    }
}
