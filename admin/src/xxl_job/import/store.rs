//! What only an import reads and writes.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::model::{GroupMemo, JobMemo, Reservation, UserMemo};
use crate::base::{JobId, UserId};
use crate::db::sql::{Arg, args};
use crate::db::{Conn, Result, Tx};
use crate::jobs::{ENTRIES, JobEntry, read_entry};

pub trait Memo: Serialize + DeserializeOwned + PartialEq {
    const KIND: &str;
}

impl Memo for GroupMemo {
    const KIND: &str = "group";
}

impl Memo for JobMemo {
    const KIND: &str = "job";
}

impl Memo for UserMemo {
    const KIND: &str = "user";
}

impl Memo for Reservation {
    const KIND: &str = "reservation";
}

impl Conn {
    /// By the id of what each is about. A memo outlives that.
    pub(in crate::xxl_job) async fn memos<M: Memo>(&mut self) -> Result<BTreeMap<i64, M>> {
        let sql = "SELECT id, memo FROM import_memos WHERE kind = ?";
        let rows = self.all(sql, &args![M::KIND], |row| Ok((row.int(0)?, row.json(1)?))).await?;
        Ok(rows.into_iter().collect())
    }

    /// Deleted jobs included.
    pub(in crate::xxl_job) async fn all_job_entries(
        &mut self,
    ) -> Result<BTreeMap<JobId, JobEntry>> {
        let entries = self.all(ENTRIES, &[], read_entry).await?;
        Ok(entries.into_iter().map(|entry| (entry.id, entry)).collect())
    }
}

impl Tx {
    pub(in crate::xxl_job) async fn save_memos<M: Memo>(
        &mut self,
        memos: &BTreeMap<i64, M>,
    ) -> Result<()> {
        let rows = memos.iter().map(|(&id, memo)| args![M::KIND, id, Arg::json(memo)]).collect();
        self.upsert("import_memos (kind, id, memo)", "kind, id", &["memo"], rows).await
    }

    /// Does nothing if the user has signed in since, and so has a password of Belfry's.
    pub async fn replace_old_password(
        &mut self,
        id: UserId,
        old_hash: &str,
        hash: &str,
    ) -> Result<bool> {
        let sql = "UPDATE users SET password_hash = ? WHERE id = ? AND password_hash = ?";
        Ok(self.execute(sql, &args![hash, id, old_hash]).await? > 0)
    }
}
