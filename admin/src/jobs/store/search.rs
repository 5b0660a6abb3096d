//! Finding jobs.

use super::{ENTRIES, read_entry};
use crate::base::input::name_key;
use crate::base::{GroupId, JobId};
use crate::db::sql::{Arg, among, args, containing};
use crate::db::{Conn, Page, Result};
use crate::jobs::JobEntry;
use crate::jobs::job::Standing;

/// Texts match in any letter case.
#[derive(Debug, Clone, Default)]
pub struct JobFilter {
    /// `None` for all.
    pub groups: Option<Vec<GroupId>>,
    /// `None` for all.
    pub ids: Option<Vec<JobId>>,
    /// Part of the name, or the whole id or handler.
    pub search: Option<String>,
    pub name: Option<String>,
    pub enabled: Option<bool>,
    pub standing: Option<Standing>,
    pub owner: Option<String>,
    pub part_of_owner: Option<String>,
    pub tag: Option<String>,
    /// Or a script's language.
    pub handler: Option<String>,
}

/// The values that the filters could take, in lower case.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct JobFacets {
    pub owners: Vec<String>,
    pub tags: Vec<String>,
    pub handlers: Vec<String>,
}

impl JobFilter {
    /// A `WHERE` clause over `jobs j`, and its values.
    fn clause(&self) -> (String, Vec<Arg<'static>>) {
        let mut sql =
            format!("WHERE j.deleted_at IS NULL{}", among("j.group_id", self.groups.as_deref()));
        sql.push_str(&among("j.id", self.ids.as_deref()));
        sql.push_str(match self.standing {
            Some(Standing::Enabled) => " AND j.enabled = 1",
            Some(Standing::Paused) => " AND j.enabled = 0",
            Some(Standing::Failing) => " AND j.id IN (SELECT job_id FROM failing_jobs)",
            None => "",
        });
        let key = |text: &Option<String>| text.as_deref().map(name_key).map(Arg::from);
        let part_of_owner = self.part_of_owner.as_deref().map(|part| containing(&name_key(part)));
        let mut values = Vec::new();
        for (condition, value) in [
            (" AND j.enabled = ?", self.enabled.map(Arg::from)),
            (" AND j.name_key = ?", key(&self.name)),
            (" AND j.owner_key = ?", key(&self.owner)),
            (" AND j.owner_key LIKE ? ESCAPE '!'", part_of_owner.map(Arg::from)),
            (" AND j.task_key = ?", key(&self.handler)),
            (" AND j.id IN (SELECT job_id FROM job_tags WHERE tag_key = ?)", key(&self.tag)),
        ] {
            if let Some(value) = value {
                sql.push_str(condition);
                values.push(value);
            }
        }
        if let Some(search) = self.search.as_deref().map(name_key) {
            sql.push_str(" AND (j.name_key LIKE ? ESCAPE '!' OR j.id = ? OR j.task_key = ?)");
            values.extend(args![containing(&search), search.parse::<JobId>().ok(), search]);
        }
        (sql, values)
    }
}

impl Conn {
    /// In the order of their ids, from the one after `after`.
    pub async fn list_jobs(
        &mut self,
        filter: &JobFilter,
        after: Option<JobId>,
        limit: usize,
    ) -> Result<Page<JobEntry>> {
        let (clause, mut values) = filter.clause();
        let sql = format!("{ENTRIES} {clause} AND j.id > ? ORDER BY j.id LIMIT ?");
        values.extend(args![after.unwrap_or(0), limit + 1]);
        Ok(Page::of(self.all(&sql, &values, read_entry).await?, limit, |entry| entry.id))
    }

    pub(in crate::jobs) async fn count_matching_jobs(&mut self, filter: &JobFilter) -> Result<i64> {
        let (clause, values) = filter.clause();
        let count = self.int(&format!("SELECT COUNT(*) FROM jobs j {clause}"), &values).await?;
        Ok(count.unwrap_or_default())
    }

    /// Up to `limit` of each kind, the most used first.
    pub(in crate::jobs) async fn job_facets(
        &mut self,
        filter: &JobFilter,
        limit: usize,
    ) -> Result<JobFacets> {
        let (clause, mut values) = filter.clause();
        values.push(limit.into());
        let mut found = [const { Vec::new() }; 3];
        let sources = [
            ("j.owner_key", "jobs j"),
            ("t.tag_key", "job_tags t JOIN jobs j ON j.id = t.job_id"),
            ("j.task_key", "jobs j"),
        ];
        for (keys, (column, tables)) in found.iter_mut().zip(sources) {
            let sql = format!(
                "SELECT {column} FROM {tables} {clause} AND {column} <> '' \
                 GROUP BY {column} ORDER BY COUNT(*) DESC, {column} LIMIT ?"
            );
            *keys = self.all(&sql, &values, |row| Ok(row.text(0)?.to_owned())).await?;
        }
        let [owners, tags, handlers] = found;
        Ok(JobFacets { owners, tags, handlers })
    }
}
