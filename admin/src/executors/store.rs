//! Groups and their executors.

use std::collections::{BTreeSet, HashMap};

use super::group::Reach;
use super::group::{Executor, Group};
use crate::base::input::name_key;
use crate::base::time::DAY;
use crate::base::{GroupId, Millis, RunId};
use crate::db::sql::{Arg, among, args, placeholders};
use crate::db::{Conn, Result, SealedTable, Tx};

/// An admin that is further behind reloads all groups.
const CHANGES_KEPT: i64 = 1_000;
const TOUCHED_AT_ONCE: usize = 64;

fn reach_column(reach: &Reach) -> Arg<'_> {
    match reach {
        Reach::Unchecked => Arg::Text(None),
        Reach::Reached => "".into(),
        Reach::Failed(advice) => advice.into(),
    }
}

impl Conn {
    /// Every group with its executors, in the order that the console shows.
    pub async fn groups(&mut self) -> Result<Vec<Group>> {
        self.groups_among(None).await
    }

    /// Those of them that exist.
    pub async fn groups_by_id(&mut self, ids: &[GroupId]) -> Result<Vec<Group>> {
        let ids = Vec::from_iter(BTreeSet::from_iter(ids.iter().copied()));
        if ids.is_empty() { Ok(Vec::new()) } else { self.groups_among(Some(&ids)).await }
    }

    pub(super) async fn group_named(&mut self, app: &str) -> Result<Option<Group>> {
        let sql = "SELECT id FROM executor_groups WHERE app_key = ?";
        let id = self.int(sql, &args![name_key(app)]).await?;
        Ok(self.groups_by_id(id.as_slice()).await?.pop())
    }

    pub(super) async fn group_count(&mut self) -> Result<usize> {
        let count = self.int("SELECT COUNT(*) FROM executor_groups", &[]).await?;
        Ok(count.unwrap_or(0).unsigned_abs() as usize)
    }

    /// The groups that have changed between two values of the directory's counter, if that is
    /// known for each value.
    pub(super) async fn groups_changed(
        &mut self,
        after: i64,
        through: i64,
    ) -> Result<Option<Vec<GroupId>>> {
        let sql = "SELECT group_id FROM directory_changes WHERE version > ? AND version <= ?";
        let ids = self.ints(sql, &args![after, through]).await?;
        Ok(Some(ids).filter(|ids| ids.len() as i64 == through - after))
    }

    async fn groups_among(&mut self, ids: Option<&[GroupId]>) -> Result<Vec<Group>> {
        let sql = format!(
            "SELECT group_id, list_order, address, announcement, shared_token, last_seen_at, \
             token_number, unreachable FROM executors WHERE 1 = 1{}",
            among("group_id", ids)
        );
        let mut listed = self
            .all(&sql, &[], |row| {
                let executor = Executor {
                    address: row.text(2)?.to_owned(),
                    native: row.optional_text(3)?.map(serde_json::from_str).transpose()?,
                    shared_token: row.flag(4)?,
                    token_number: row.int(6)?,
                    last_seen_at: row.optional_int(5)?,
                    reach: match row.wording(7)? {
                        None => Reach::Unchecked,
                        Some(advice) if advice.is_empty() => Reach::Reached,
                        Some(advice) => Reach::Failed(advice),
                    },
                };
                Ok((row.int(0)?, row.int(1)?, executor))
            })
            .await?;
        // Sorted here, because each database collates differently.
        listed.sort_by(|a, b| (a.1, &a.2.address).cmp(&(b.1, &b.2.address)));
        let mut executors = HashMap::<GroupId, Vec<Executor>>::new();
        for (group_id, _, executor) in listed {
            executors.entry(group_id).or_default().push(executor);
        }
        let sql = format!(
            "SELECT id, app, title, sort_order, token, hand_entered, token_number, \
             former_token, resting, channel_ids, job_api, sealed, labels FROM executor_groups WHERE 1 = 1{}",
            among("id", ids)
        );
        let rows = self
            .all(&sql, &[], |row| {
                let group = Group {
                    unreadable: None,
                    id: row.int(0)?,
                    app: row.text(1)?.to_owned(),
                    title: row.text(2)?.to_owned(),
                    sort_order: i32::try_from(row.int(3)?).unwrap_or_default(),
                    token: row.text(4)?.to_owned(),
                    hand_entered: row.flag(5)?,
                    token_number: row.int(6)?,
                    former_token: row.optional_text(7)?.map(serde_json::from_str).transpose()?,
                    resting: serde_json::from_str(row.optional_text(8)?.unwrap_or("[]"))?,
                    channel_ids: serde_json::from_str(row.optional_text(9)?.unwrap_or("[]"))?,
                    job_api: row.flag(10)?,
                    labels: row.json_or_default(12)?,
                    executors: Vec::new(),
                };
                Ok((group, row.optional_text(11)?.map(str::to_owned)))
            })
            .await?;
        let mut groups = Vec::with_capacity(rows.len());
        for (mut group, sealed) in rows {
            match sealed.map(|sealed| self.unseal_json(SealedTable::Groups, group.id, sealed)) {
                Some(Ok((token, former))) => (group.token, group.former_token) = (token, former),
                Some(Err(unreadable)) => group.unreadable = Some(unreadable),
                None => {}
            }
            group.executors = executors.remove(&group.id).unwrap_or_default();
            groups.push(group);
        }
        groups.sort_by_cached_key(|group| (group.sort_order, name_key(&group.app)));
        Ok(groups)
    }

    /// Up to `limit` of the groups' runs that have not ended. Reads only the index of live runs.
    pub(super) async fn live_run_ids_of_groups(
        &mut self,
        groups: &[GroupId],
        limit: usize,
    ) -> Result<Vec<RunId>> {
        // The sum keeps a planner off the index of the groups' whole history.
        let of_groups = among("group_id + 0", Some(groups));
        let sql =
            format!("SELECT id FROM runs WHERE wake_at >= 0{of_groups} ORDER BY wake_at LIMIT ?");
        self.ints(&sql, &args![limit]).await
    }
}

impl Tx {
    /// Says that this value of the directory's counter changed no other group.
    pub(super) async fn note_only_change(&mut self, version: i64, group: GroupId) -> Result<()> {
        self.insert("directory_changes (version, group_id)", vec![args![version, group]]).await?;
        let sql = "DELETE FROM directory_changes WHERE version <= ?";
        self.execute(sql, &args![version - CHANGES_KEPT]).await.map(drop)
    }

    /// Stores the group, with exactly its listed executors.
    pub async fn save_group(&mut self, group: &Group) -> Result<()> {
        self.save_group_alone(group).await?;
        self.execute("DELETE FROM executors WHERE group_id = ?", &args![group.id]).await?;
        for (position, executor) in group.executors.iter().enumerate() {
            let list_order = if group.hand_entered { position } else { 0 };
            self.save_executor(group.id, executor, list_order).await?;
        }
        Ok(())
    }

    /// Leaves its executors as they are stored.
    pub async fn save_group_alone(&mut self, group: &Group) -> Result<()> {
        let tokens = serde_json::to_string(&(&group.token, &group.former_token))?;
        let sealed = match &group.unreadable {
            Some(unreadable) => Some(unreadable.sealed.clone()),
            None => self.seal(SealedTable::Groups, group.id, &tokens).await?,
        };
        let plain = Some(group).filter(|_| sealed.is_none());
        let table = "executor_groups (id, app, app_key, title, sort_order, token, hand_entered, \
                     token_number, former_token, resting, channel_ids, job_api, sealed, labels)";
        let row = args![
            group.id,
            &group.app,
            name_key(&group.app),
            &group.title,
            i64::from(group.sort_order),
            plain.map_or("", |group| &group.token),
            group.hand_entered,
            group.token_number,
            plain.and_then(|group| group.former_token.as_ref()).map_or(Arg::Text(None), Arg::json),
            Arg::json(&group.resting),
            Arg::json(&group.channel_ids),
            group.job_api,
            sealed.as_deref(),
            Arg::json(&group.labels)
        ];
        let changing = [
            "title",
            "sort_order",
            "token",
            "hand_entered",
            "token_number",
            "former_token",
            "resting",
            "channel_ids",
            "job_api",
            "sealed",
            "labels",
        ];
        self.upsert(table, "id", &changing, vec![row]).await
    }

    pub(super) async fn delete_group(&mut self, id: GroupId) -> Result<()> {
        self.execute("DELETE FROM executors WHERE group_id = ?", &args![id]).await?;
        self.execute("DELETE FROM executor_groups WHERE id = ?", &args![id]).await.map(drop)
    }

    /// Adds or updates an executor. An existing one keeps its place in the list.
    pub(super) async fn save_executor(
        &mut self,
        group_id: GroupId,
        executor: &Executor,
        list_order: usize,
    ) -> Result<()> {
        let table = "executors (group_id, address, list_order, announcement, shared_token, \
                     token_number, last_seen_at, unreachable)";
        let announcement = executor.native.as_ref().map_or(Arg::Text(None), Arg::json);
        let row = args![
            group_id,
            &executor.address,
            list_order,
            announcement,
            executor.shared_token,
            executor.token_number,
            executor.last_seen_at,
            reach_column(&executor.reach)
        ];
        let changing =
            ["announcement", "shared_token", "token_number", "last_seen_at", "unreachable"];
        self.upsert(table, "group_id, address", &changing, vec![row]).await
    }

    pub(super) async fn save_reach(
        &mut self,
        group_id: GroupId,
        address: &str,
        reach: &Reach,
    ) -> Result<()> {
        let sql = "UPDATE executors SET unreachable = ? WHERE group_id = ? AND address = ?";
        self.execute(sql, &args![reach_column(reach), group_id, address]).await.map(drop)
    }

    /// Records a sign of life. False if the group does not list the address.
    pub(super) async fn touch_executor(
        &mut self,
        group_id: GroupId,
        address: &str,
        now: Millis,
    ) -> Result<bool> {
        let sql = "UPDATE executors SET last_seen_at = ? WHERE group_id = ? AND address = ?";
        Ok(self.execute(sql, &args![now, group_id, address]).await? > 0)
    }

    /// The same for many.
    pub(super) async fn touch_executors(
        &mut self,
        group_id: GroupId,
        addresses: &[&str],
        at: Millis,
    ) -> Result<()> {
        let sql = format!(
            "UPDATE executors SET last_seen_at = ? WHERE last_seen_at < ? AND group_id = ? AND address IN ({})",
            placeholders(TOUCHED_AT_ONCE)
        );
        for chunk in addresses.chunks(TOUCHED_AT_ONCE) {
            let mut values = Vec::from(args![at, at, group_id]);
            values.extend(
                chunk.iter().cycle().take(TOUCHED_AT_ONCE).map(|&address| Arg::from(address)),
            );
            self.execute(&sql, &values).await?;
        }
        Ok(())
    }

    /// Removes a registered executor, unless it was heard from after `last_seen_by`.
    pub(super) async fn remove_executor(
        &mut self,
        group_id: GroupId,
        address: &str,
        (last_seen_by, now): (Millis, Millis),
    ) -> Result<bool> {
        let sql = "DELETE FROM executors WHERE group_id = ? AND address = ? AND last_seen_at <= ? \
                   AND group_id IN (SELECT id FROM executor_groups WHERE hand_entered = 0)";
        if self.execute(sql, &args![group_id, address, last_seen_by]).await? == 0 {
            return Ok(false);
        }
        let sql = "DELETE FROM departed_executors WHERE group_id = ? AND left_at < ?";
        self.execute(sql, &args![group_id, now - DEPARTURES_KEPT]).await?;
        let row = args![group_id, address, now];
        self.upsert(
            "departed_executors (group_id, address, left_at)",
            "group_id, address",
            &["left_at"],
            vec![row],
        )
        .await?;
        Ok(true)
    }
}

/// As long as executors keep their logs by default.
const DEPARTURES_KEPT: Millis = 30 * DAY;

impl Conn {
    /// The groups and addresses of those that have left since then and have not come back, latest first.
    pub async fn departed_executors(&mut self, since: Millis) -> Result<Vec<(GroupId, String)>> {
        let sql = "SELECT group_id, address FROM departed_executors d WHERE left_at >= ? AND NOT EXISTS \
                   (SELECT 1 FROM executors e WHERE e.group_id = d.group_id AND e.address = d.address) \
                   ORDER BY left_at DESC";
        self.all(sql, &args![since], |row| Ok((row.int(0)?, row.text(1)?.to_owned()))).await
    }
}
