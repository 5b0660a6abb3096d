//! Finding jobs by parts of their texts, and paging them by position.

use std::collections::HashMap;

use super::{ENTRIES, read_entry};
use crate::base::input::name_key;
use crate::base::{GroupId, JobId, Millis};
use crate::db::sql::{Arg, Row, among, args, containing};
use crate::db::{Conn, Result};
use crate::jobs::JobEntry;
use crate::jobs::job::Language;

/// Each text is a part of the job's, in any letter case.
#[derive(Debug, Clone, Default)]
pub struct JobParts {
    /// Of the name as it was given, without the id that made it distinct.
    pub name: String,
    pub owner: String,
    pub handler: String,
    /// Whether it has a next due time.
    pub is_scheduled: Option<bool>,
}

/// What only a job's earlier revisions tell.
#[derive(Debug, Clone, Default)]
pub struct JobPast {
    pub created_at: Millis,
    /// Of the revision that gave it its present task.
    pub task_remark: String,
}

impl JobParts {
    /// A `WHERE` clause over `jobs j` and `job_cursors c`, and its values.
    fn clause(&self, groups: Option<&[GroupId]>) -> (String, Vec<Arg<'static>>) {
        let mut sql = format!("WHERE j.deleted_at IS NULL{}", among("j.group_id", groups));
        sql.push_str(match self.is_scheduled {
            Some(true) => " AND c.next_due_at IS NOT NULL",
            Some(false) => " AND c.next_due_at IS NULL",
            None => "",
        });
        let pattern = |text: &str| Arg::from(containing(&name_key(text)));
        let mut values = Vec::new();
        if !self.name.is_empty() {
            sql.push_str(
                " AND j.name_key LIKE ? ESCAPE '!' AND (j.name_key NOT LIKE CONCAT('% #', j.id) \
                 OR j.name_key LIKE CONCAT(?, ' #', j.id) ESCAPE '!')",
            );
            values.extend([pattern(&self.name), pattern(&self.name)]);
        }
        if !self.owner.is_empty() {
            sql.push_str(" AND j.owner_key LIKE ? ESCAPE '!'");
            values.push(pattern(&self.owner));
        }
        if !self.handler.is_empty() {
            // A script's key is its language. Only the spec tells it from a handler of that name.
            let languages: Vec<_> = Language::ALL.iter().map(|word| format!("'{word}'")).collect();
            sql.push_str(&format!(
                " AND j.task_key LIKE ? ESCAPE '!' AND (j.task_key NOT IN ({}) OR EXISTS (\
                 SELECT 1 FROM job_revisions r \
                 WHERE r.job_id = j.id AND r.revision = c.revision AND r.spec LIKE ?))",
                languages.join(", ")
            ));
            values.extend([pattern(&self.handler), Arg::from(r#"%"type":"handler"%"#)]);
        }
        (sql, values)
    }
}

impl Conn {
    /// `groups` is `None` for all.
    pub(in crate::jobs) async fn count_jobs_with(
        &mut self,
        groups: Option<&[GroupId]>,
        parts: &JobParts,
    ) -> Result<usize> {
        let (clause, values) = parts.clause(groups);
        let sql =
            format!("SELECT COUNT(*) FROM jobs j JOIN job_cursors c ON c.job_id = j.id {clause}");
        Ok(self.int(&sql, &values).await?.and_then(|count| count.try_into().ok()).unwrap_or(0))
    }

    /// Highest id first.
    pub(in crate::jobs) async fn jobs_with(
        &mut self,
        groups: Option<&[GroupId]>,
        parts: &JobParts,
        offset: usize,
        limit: usize,
    ) -> Result<Vec<JobEntry>> {
        let (clause, mut values) = parts.clause(groups);
        values.extend(args![limit, offset]);
        let sql = format!("{ENTRIES} {clause} ORDER BY j.id DESC LIMIT ? OFFSET ?");
        self.all(&sql, &values, read_entry).await
    }

    pub(in crate::jobs) async fn job_pasts(
        &mut self,
        ids: &[JobId],
    ) -> Result<HashMap<JobId, JobPast>> {
        let sql = "SELECT r.job_id, r.saved_at, r.remark FROM job_revisions r JOIN (\
                   SELECT job_id, MIN(revision) AS revision FROM job_revisions \
                   WHERE job_id IN ({ids}) GROUP BY job_id, task_changed_at) t \
                   ON t.job_id = r.job_id AND t.revision = r.revision ORDER BY r.revision";
        let read = |row: &Row| {
            Ok((row.int(0)?, row.int(1)?, row.wording(2)?.unwrap_or_default().english()))
        };
        let mut pasts = HashMap::new();
        for (id, created_at, remark) in self.all_in(sql, &[], ids, read).await? {
            pasts.entry(id).or_insert(JobPast { created_at, ..JobPast::default() }).task_remark =
                remark;
        }
        Ok(pasts)
    }
}
