//! Telling a script that its result is the list of another job's items.

use super::{Entry, RunTransaction};
use crate::base::JobId;
use crate::db::Result;
use crate::jobs::job::Task;

impl RunTransaction<'_> {
    /// Otherwise only the last of the script's result lines would be its message.
    pub(super) async fn mark_lists_of_items(&mut self) -> Result<()> {
        let graph = self.graph.clone();
        let children = |job: JobId| graph.followed_from(job).map(|link| link.child);
        let is_new_script = |entry: &Entry| {
            matches!(entry.job.spec.task, Task::Script { .. }) && !entry.run.has_begun()
        };
        let parents = self.changes().filter(|entry| is_new_script(entry));
        let followers = Vec::from_iter(parents.flat_map(|entry| children(entry.run.job_id)));
        if followers.is_empty() {
            return Ok(());
        }
        let mut readers = self.scheduler.jobs.current(&mut self.tx, &followers).await?;
        readers.retain(|_, job| job.spec.takes_items_from_parent());
        let entries = self.locked_jobs().flat_map(|locked_job| &mut locked_job.entries);
        for Entry { run, .. } in entries.filter(|entry| is_new_script(entry)) {
            run.details.lists_items = children(run.job_id).any(|id| readers.contains_key(&id));
        }
        Ok(())
    }
}
