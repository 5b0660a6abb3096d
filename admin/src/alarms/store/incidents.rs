//! Incidents, and the signals that are yet to be folded into them.

use crate::alarms::incident::{Incident, Signal, Subject};
use crate::base::{GroupId, IncidentId, JobId, Millis};
use crate::db::sql::{Arg, among, args};
use crate::db::{Conn, Page, Result, Tx};

#[derive(Debug, Clone, Default)]
pub struct IncidentFilter {
    /// `None` for all.
    pub groups: Option<Vec<GroupId>>,
    pub job_id: Option<JobId>,
    pub is_open: Option<bool>,
}

impl IncidentFilter {
    fn conditions(&self) -> String {
        let state = match self.is_open {
            Some(true) => " AND closed_at = 0",
            Some(false) => " AND closed_at + 0 > 0",
            None => "",
        };
        let job = among("job_id", self.job_id.as_ref().map(std::slice::from_ref));
        format!("{state}{job}{}", among("group_id", self.groups.as_deref()))
    }
}

impl Conn {
    /// The oldest, each with its id. One job's are in order, as its lock is held to write them.
    pub async fn signals(&mut self, limit: usize) -> Result<Vec<(i64, Signal)>> {
        let sql = "SELECT id, details FROM alarm_signals ORDER BY id LIMIT ?";
        self.all(sql, &args![limit], |row| Ok((row.int(0)?, row.json(1)?))).await
    }

    pub(in crate::alarms) async fn incidents(
        &mut self,
        ids: &[IncidentId],
    ) -> Result<Vec<Incident>> {
        self.all_in("SELECT details FROM incidents WHERE id IN ({ids})", &[], ids, |row| {
            row.json(0)
        })
        .await
    }

    /// The open incident of each, or else its newest if it has had one.
    pub(in crate::alarms) async fn latest_incidents(
        &mut self,
        subjects: &[Subject],
    ) -> Result<Vec<Incident>> {
        let (mut jobs, mut groups) = (Vec::new(), Vec::new());
        for subject in subjects {
            match *subject {
                Subject::Job(id) => jobs.push(id),
                Subject::Group(id) => groups.push(id),
            }
        }
        let sql = "SELECT COALESCE(MAX(CASE WHEN closed_at = 0 THEN id END), MAX(id)) \
                   FROM incidents WHERE job_id IN ({ids}) GROUP BY job_id";
        let mut ids = self.all_in(sql, &[], &jobs, |row| row.int(0)).await?;
        let sql = "SELECT MAX(id) FROM incidents WHERE job_id = 0 AND group_id IN ({ids}) GROUP BY group_id";
        ids.extend(self.all_in(sql, &[], &groups, |row| row.int(0)).await?);
        self.incidents(&ids).await
    }

    pub(in crate::alarms) async fn open_outages(&mut self) -> Result<Vec<Incident>> {
        let sql = "SELECT details FROM incidents WHERE job_id = 0 AND closed_at = 0";
        self.all(sql, &[], |row| row.json(0)).await
    }

    /// Those whose open incident has a reminder or its end due.
    pub(in crate::alarms) async fn subjects_to_wake(
        &mut self,
        now: Millis,
        limit: usize,
    ) -> Result<Vec<Subject>> {
        let sql = "SELECT job_id, group_id FROM incidents WHERE wake_at BETWEEN 0 AND ? ORDER BY wake_at LIMIT ?";
        self.all(sql, &args![now, limit], |row| {
            Ok(match row.int(0)? {
                0 => Subject::Group(row.int(1)?),
                job => Subject::Job(job),
            })
        })
        .await
    }

    /// Newest first, from the one before `before`.
    pub(in crate::alarms) async fn list_incidents(
        &mut self,
        filter: &IncidentFilter,
        before: Option<IncidentId>,
        limit: usize,
    ) -> Result<Page<Incident>> {
        let sql = format!(
            "SELECT details FROM incidents WHERE id < ?{} ORDER BY id DESC LIMIT ?",
            filter.conditions()
        );
        let found = self
            .all(&sql, &args![before.unwrap_or(i64::MAX), limit + 1], |row| row.json(0))
            .await?;
        Ok(Page::of(found, limit, |incident: &Incident| incident.id))
    }

    pub async fn count_incidents(&mut self, filter: &IncidentFilter) -> Result<i64> {
        let sql = format!("SELECT COUNT(*) FROM incidents WHERE 1 = 1{}", filter.conditions());
        Ok(self.int(&sql, &[]).await?.unwrap_or(0))
    }
}

impl Tx {
    pub(in crate::alarms) async fn add_signals(&mut self, signals: &[Signal]) -> Result<()> {
        let rows = signals.iter().map(|signal| [Arg::json(signal)]).collect();
        self.insert("alarm_signals (details)", rows).await
    }

    /// Deletes them, and says which were still there. The caller holds the incidents' lock.
    pub(in crate::alarms) async fn take_signals(&mut self, ids: &[i64]) -> Result<Vec<i64>> {
        let sql = "SELECT id FROM alarm_signals WHERE id IN ({ids})";
        let found = self.all_in(sql, &[], ids, |row| row.int(0)).await?;
        self.execute_in("DELETE FROM alarm_signals WHERE id IN ({ids})", &found).await?;
        Ok(found)
    }

    pub(in crate::alarms) async fn save_incidents(
        &mut self,
        incidents: &[&Incident],
    ) -> Result<()> {
        let row = |incident: &&Incident| {
            let job_id = incident.subject.job_id().unwrap_or(0);
            let closed_at = incident.closed_at.unwrap_or(0);
            args![
                incident.id,
                incident.group_id,
                job_id,
                closed_at,
                incident.wake_at(),
                Arg::json(incident)
            ]
        };
        let table = "incidents (id, group_id, job_id, closed_at, wake_at, details)";
        let changing = ["group_id", "closed_at", "wake_at", "details"];
        self.upsert(table, "id", &changing, incidents.iter().map(row).collect()).await
    }

    /// Deletes up to `limit` that closed before `cutoff`, and counts them.
    pub async fn prune_incidents(&mut self, cutoff: Millis, limit: usize) -> Result<usize> {
        let sql = "SELECT id FROM incidents WHERE closed_at BETWEEN 1 AND ? LIMIT ?";
        let ids = self.ints(sql, &args![cutoff, limit]).await?;
        self.execute_in("DELETE FROM incidents WHERE id IN ({ids})", &ids).await?;
        Ok(ids.len())
    }
}
