//! The audit log.

use super::event::{Action, AuditEvent, Entry};
use crate::base::input::name_key;
use crate::base::{GroupId, JobId, Millis};
use crate::db::sql::{Arg, Row, args, containing};
use crate::db::{Conn, Page, Result, Tx};

#[derive(Debug, Clone, Default)]
pub struct AuditFilter {
    /// A user's name, which covers the user's tokens.
    pub actor: Option<String>,
    pub part_of_actor: Option<String>,
    pub action: Option<Action>,
    pub group_id: Option<GroupId>,
    pub job_id: Option<JobId>,
}

fn read(row: &Row) -> Result<Entry> {
    Ok(Entry {
        id: row.int(0)?,
        at: row.int(1)?,
        actor: row.text(2)?.to_owned(),
        audit_event: AuditEvent {
            action: row.word(3)?,
            subject: row.text(4)?.to_owned(),
            group_id: row.optional_int(5)?,
            job_id: row.optional_int(6)?,
            revision: row.optional_int(7)?,
            run_id: row.optional_int(8)?,
            detail: row.wording(9)?.unwrap_or_default(),
        },
    })
}

impl Conn {
    /// Newest first, from the one before `before`.
    pub(super) async fn audit_entries(
        &mut self,
        filter: &AuditFilter,
        before: Option<i64>,
        limit: usize,
    ) -> Result<Page<Entry>> {
        let mut sql =
            "SELECT id, done_at, actor, action, subject, group_id, job_id, revision, run_id, \
                       detail FROM audit_log WHERE id < ?"
                .to_owned();
        let mut args = Vec::from(args![before.unwrap_or(i64::MAX)]);
        for (column, value) in [
            ("actor_key", filter.actor.as_deref().map(name_key).map(Arg::from)),
            ("action", filter.action.map(Action::as_str).map(Arg::from)),
            ("group_id", filter.group_id.map(Arg::from)),
            ("job_id", filter.job_id.map(Arg::from)),
        ] {
            if let Some(value) = value {
                sql.push_str(&format!(" AND {column} = ?"));
                args.push(value);
            }
        }
        if let Some(part) = &filter.part_of_actor {
            sql.push_str(" AND actor_key LIKE ? ESCAPE '!'");
            args.push(containing(&name_key(part)).into());
        }
        sql.push_str(" ORDER BY id DESC LIMIT ?");
        args.push((limit + 1).into());
        Ok(Page::of(self.all(&sql, &args, read).await?, limit, |entry| entry.id))
    }
}

impl Tx {
    /// `user` is who stands behind `actor`.
    pub async fn add_audit_entry(
        &mut self,
        at: Millis,
        actor: &str,
        user: &str,
        audit_event: &AuditEvent,
    ) -> Result<()> {
        let table = "audit_log (done_at, actor, actor_key, action, subject, group_id, job_id, revision, \
                     run_id, detail)";
        let row = args![
            at,
            actor,
            name_key(user),
            audit_event.action.as_str(),
            &audit_event.subject,
            audit_event.group_id,
            audit_event.job_id,
            audit_event.revision,
            audit_event.run_id,
            &audit_event.detail,
        ];
        self.insert(table, vec![row]).await
    }

    /// Deletes those of the `limit` oldest entries that are from before `cutoff`, and counts them.
    pub async fn prune_audit_log(&mut self, cutoff: Millis, limit: usize) -> Result<usize> {
        let sql = "SELECT id FROM (SELECT id, done_at FROM audit_log ORDER BY id LIMIT ?) oldest \
                   WHERE done_at < ?";
        let ids = self.ints(sql, &args![limit, cutoff]).await?;
        self.execute_in("DELETE FROM audit_log WHERE id IN ({ids})", &ids).await?;
        Ok(ids.len())
    }
}
