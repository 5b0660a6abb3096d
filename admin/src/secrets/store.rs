//! Secrets, with the values that they had before.

use std::collections::HashSet;

use belfry_common::mask::Mask;

use super::secret::{SecretEntry, Values};
use crate::base::input::name_key;
use crate::base::time::MINUTE;
use crate::base::{GroupId, JobId, Millis, Secret};
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result, SealedTable, Tx};
use crate::jobs::job::Job;
use crate::texts::Text;

const ENTRIES: &str = "SELECT id, group_id, name, set_by, set_at FROM secrets";
/// A transaction may read a value somewhat before or after the time that it notes.
const SLACK: Millis = MINUTE;

type Opened = std::result::Result<Secret, Text>;

fn read(row: &Row) -> Result<SecretEntry> {
    Ok(SecretEntry {
        id: row.int(0)?,
        group_id: row.int(1)?,
        name: row.text(2)?.to_owned(),
        set_by: row.text(3)?.to_owned(),
        set_at: row.int(4)?,
    })
}

impl Conn {
    /// By name.
    pub async fn secrets_of(&mut self, groups: &[GroupId]) -> Result<Vec<SecretEntry>> {
        let sql = format!("{ENTRIES} WHERE retired_at IS NULL AND group_id IN ({{ids}})");
        let mut entries = self.all_in(&sql, &[], groups, read).await?;
        entries.sort_by_cached_key(|entry| name_key(&entry.name));
        Ok(entries)
    }

    /// Of the secrets that these jobs name. It makes no query if they name none.
    pub async fn secret_values(&mut self, jobs: &[&Job]) -> Result<Values> {
        let wanted = named_by(jobs);
        if wanted.is_empty() {
            return Ok(Values::default());
        }
        let mut entries = self.secrets_of(&Vec::from_iter(wanted.iter().map(|key| key.0))).await?;
        entries.retain(|entry| wanted.contains(&(entry.group_id, name_key(&entry.name))));
        let opened = self.open_secrets(&entries).await?;
        Ok(Values(opened.into_iter().collect()))
    }

    /// For the values that the job's secrets had between those times, or why one cannot be read.
    pub async fn mask_for(
        &mut self,
        job: &Job,
        (from, to): (Millis, Millis),
    ) -> Result<std::result::Result<Mask, Text>> {
        let sql = format!(
            "{ENTRIES} WHERE group_id = ? AND set_at <= ? AND (retired_at IS NULL OR retired_at >= ?)"
        );
        let mut entries =
            self.all(&sql, &args![job.group_id, to + SLACK, from - SLACK], read).await?;
        let wanted = named_by(&[job]);
        entries.retain(|entry| wanted.contains(&(entry.group_id, name_key(&entry.name))));
        let values = self.open_secrets(&entries).await?.into_iter().map(|(_, value)| Ok(value?.0));
        Ok(values.collect::<std::result::Result<_, _>>().map(Mask::new))
    }

    /// The keys of their names.
    pub(super) async fn unreadable_secrets(
        &mut self,
        entries: &[SecretEntry],
    ) -> Result<HashSet<String>> {
        let opened = self.open_secrets(entries).await?.into_iter();
        Ok(opened.filter(|(_, value)| value.is_err()).map(|((_, name), _)| name).collect())
    }

    async fn open_secrets(
        &mut self,
        entries: &[SecretEntry],
    ) -> Result<Vec<((GroupId, String), Opened)>> {
        let ids = Vec::from_iter(entries.iter().map(|entry| entry.id));
        let sql = "SELECT id, group_id, name, sealed FROM secrets WHERE id IN ({ids})";
        let read = |row: &Row| {
            Ok((row.int(0)?, (row.int(1)?, name_key(row.text(2)?)), row.text(3)?.to_owned()))
        };
        let rows = self.all_in(sql, &[], &ids, read).await?.into_iter();
        Ok(rows
            .map(|(id, key, sealed)| {
                (key, self.unseal(SealedTable::Secrets, id, &sealed).map(Secret))
            })
            .collect())
    }

    /// The group's jobs whose definitions mention a secret anywhere.
    pub(super) async fn jobs_mentioning_secrets(&mut self, group: GroupId) -> Result<Vec<JobId>> {
        let sql = "SELECT j.id FROM jobs j JOIN job_cursors c ON c.job_id = j.id \
                   JOIN job_revisions r ON r.job_id = j.id AND r.revision = c.revision \
                   WHERE j.group_id = ? AND j.name_key IS NOT NULL AND r.spec LIKE '%belfry.secret.%'";
        self.ints(sql, &args![group]).await
    }
}

fn named_by(jobs: &[&Job]) -> HashSet<(GroupId, String)> {
    let of_job = |job: &Job| {
        Vec::from_iter(job.spec.secret_names().map(|name| (job.group_id, name_key(name))))
    };
    jobs.iter().copied().flat_map(of_job).collect()
}

impl Tx {
    pub(super) async fn add_secret(&mut self, entry: &SecretEntry, sealed: &str) -> Result<()> {
        let row = args![entry.id, entry.group_id, &entry.name, sealed, &entry.set_by, entry.set_at];
        self.insert("secrets (id, group_id, name, sealed, set_by, set_at)", vec![row]).await
    }

    pub(super) async fn retire_secret(&mut self, id: i64, now: Millis) -> Result<()> {
        self.execute("UPDATE secrets SET retired_at = ? WHERE id = ?", &args![now, id])
            .await
            .map(drop)
    }

    /// For one that cannot be read, and so could mask nothing.
    pub(super) async fn delete_secret(&mut self, id: i64) -> Result<()> {
        self.execute("DELETE FROM secrets WHERE id = ?", &args![id]).await.map(drop)
    }

    pub async fn delete_secrets_of(&mut self, group: GroupId) -> Result<()> {
        self.execute("DELETE FROM secrets WHERE group_id = ?", &args![group]).await.map(drop)
    }

    pub async fn delete_retired_secrets(&mut self, before: Millis) -> Result<()> {
        self.execute("DELETE FROM secrets WHERE retired_at < ?", &args![before]).await.map(drop)
    }
}
