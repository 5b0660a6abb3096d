//! Parsed job revisions. A revision never changes, so nothing here can be stale.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;

use super::job::{Job, Task};
use crate::base::JobId;
use crate::base::hashing::QuickMap;
use crate::db::{Conn, Result, StoreError};

/// Past about this size the cache starts again.
const MAX_BYTES: usize = 128 << 20;

pub type Revisions = QuickMap<(JobId, i64), Arc<Job>>;

#[derive(Default)]
pub struct JobCache(Mutex<Latest>);

#[derive(Default)]
struct Latest {
    jobs: QuickMap<JobId, Arc<Job>>,
    bytes: usize,
}

impl JobCache {
    /// Every one of the `wanted` pairs of job and revision.
    pub async fn get_all(&self, conn: &mut Conn, wanted: &[(JobId, i64)]) -> Result<Revisions> {
        let mut found = Revisions::with_capacity_and_hasher(wanted.len(), Default::default());
        let mut missing = Vec::new();
        {
            let latest = self.0.lock();
            for &(id, revision) in wanted {
                match latest.jobs.get(&id).filter(|job| job.revision == revision) {
                    Some(job) => drop(found.insert((id, revision), job.clone())),
                    None => missing.push(id),
                }
            }
        }
        if missing.is_empty() {
            return Ok(found);
        }
        for job in conn.current_revisions(&missing).await?.into_iter().map(Arc::new) {
            self.remember(&job);
            found.insert((job.id, job.revision), job);
        }
        for &(id, revision) in wanted {
            if let Entry::Vacant(older) = found.entry((id, revision)) {
                let job = conn.revision(id, revision).await?.ok_or_else(|| {
                    StoreError::Corrupt(format!("revision {revision} of job {id} is missing"))
                })?;
                older.insert(Arc::new(job));
            }
        }
        Ok(found)
    }

    pub async fn get(&self, conn: &mut Conn, id: JobId, revision: i64) -> Result<Arc<Job>> {
        Ok(self.get_all(conn, &[(id, revision)]).await?[&(id, revision)].clone())
    }

    /// The current revisions of those of the jobs that are not deleted.
    pub async fn current(
        &self,
        conn: &mut Conn,
        ids: &[JobId],
    ) -> Result<HashMap<JobId, Arc<Job>>> {
        let entries = conn.job_entries(ids).await?.into_iter().filter(|entry| !entry.deleted);
        let wanted: Vec<_> = entries.map(|entry| (entry.id, entry.revision)).collect();
        let mut found = self.get_all(conn, &wanted).await?;
        Ok(wanted.into_iter().filter_map(|key| Some((key.0, found.remove(&key)?))).collect())
    }

    fn remember(&self, job: &Arc<Job>) {
        let source = match &job.spec.task {
            Task::Script { source, .. } => source.len(),
            Task::Handler { .. } => 0,
        };
        let mut latest = self.0.lock();
        if latest.bytes > MAX_BYTES {
            *latest = Latest::default();
        }
        latest.bytes += 2 * size_of::<Job>()
            + source
            + job.spec.params.len()
            + job.spec.for_each.as_ref().map_or(0, |for_each| for_each.items.bytes());
        latest.jobs.insert(job.id, job.clone());
    }
}
