//! The past of a job's definition.

use crate::base::{GroupId, JobId, Millis};
use crate::db::sql::{Row, among, args};
use crate::db::{Conn, Page, Result};
use crate::texts::Text;

/// Who saved a revision, when and why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RevisionNote {
    pub revision: i64,
    pub author: String,
    pub remark: Text,
    pub saved_at: Millis,
}

/// Which of a job's revisions a list holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RevisionKind {
    Any,
    /// Those that changed the task, so that pauses do not crowd out a script's versions.
    NewTask,
}

const NOTES: &str = "SELECT revision, author, remark, saved_at FROM job_revisions WHERE job_id = ?";

fn read(row: &Row) -> Result<RevisionNote> {
    Ok(RevisionNote {
        revision: row.int(0)?,
        author: row.text(1)?.to_owned(),
        remark: row.wording(2)?.unwrap_or_default(),
        saved_at: row.int(3)?,
    })
}

impl Conn {
    /// Its present one, and those that it was moved from.
    pub async fn groups_of_job(&mut self, job: JobId) -> Result<Vec<GroupId>> {
        self.ints("SELECT DISTINCT group_id FROM job_revisions WHERE job_id = ?", &args![job]).await
    }

    /// Those saved while the job was in one of `groups`; newest first, from the one before `before`.
    pub(in crate::jobs) async fn revision_notes(
        &mut self,
        id: JobId,
        kind: RevisionKind,
        groups: Option<&[GroupId]>,
        before: Option<i64>,
        limit: usize,
    ) -> Result<Page<RevisionNote>> {
        let seen = among("group_id", groups);
        let (only, mut values) = match kind {
            RevisionKind::Any => (seen, Vec::from(args![id])),
            RevisionKind::NewTask => (
                format!(
                    " AND revision IN (SELECT MIN(revision) FROM job_revisions \
                     WHERE job_id = ?{seen} GROUP BY task_changed_at)"
                ),
                Vec::from(args![id, id]),
            ),
        };
        values.extend(args![before.unwrap_or(i64::MAX), limit + 1]);
        let sql = format!("{NOTES}{only} AND revision < ? ORDER BY revision DESC LIMIT ?");
        Ok(Page::of(self.all(&sql, &values, read).await?, limit, |note| note.revision))
    }

    pub(in crate::jobs) async fn revision_note(
        &mut self,
        id: JobId,
        revision: i64,
    ) -> Result<Option<RevisionNote>> {
        self.one(&format!("{NOTES} AND revision = ?"), &args![id, revision], read).await
    }
}
