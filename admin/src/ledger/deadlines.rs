//! Sets and lifts the deadlines of a ledger's runs. Only jobs that ask for them pay for them.

use std::collections::BTreeSet;

use super::book::Entry;
use super::{Ledger, entries};
use crate::model::JobId;
use crate::model::incident::{Deadline, Kind, Sign, Trouble};
use crate::model::run::{Cause, State};
use crate::store::Result;

impl Ledger<'_> {
    /// A firing also sets the deadlines of all that it should lead to, as that may never start.
    pub(super) async fn set_deadlines(&mut self) -> Result<()> {
        let expected: Vec<_> = entries(&self.books).map(|entry| self.expected_of(entry)).collect();
        let unheld = expected.iter().flatten().filter(|job| !self.books.contains_key(job));
        let unheld: Vec<_> = unheld.copied().collect();
        let followers = self.node.jobs.current(&mut self.tx, &unheld).await?;
        let mut deadlines = Vec::new();
        for (entry, expected) in entries(&self.books).zip(expected) {
            let (run, job) = (&entry.run, &entry.job);
            for id in expected {
                let job = self.books.get(&id).map(|book| &book.job).or(followers.get(&id));
                let deadline =
                    |seconds| Deadline::new(Kind::Overdue, id, run.id, run.due_at, seconds);
                deadlines.extend(job.and_then(|job| job.spec.alarm.deadline_seconds).map(deadline));
            }
            if entry.became(|state| state == State::Running) {
                let deadline =
                    |seconds| Deadline::new(Kind::Slow, job.id, run.id, self.now, seconds);
                deadlines.extend(job.spec.alarm.expected_seconds.map(deadline));
            }
        }
        self.tx.add_deadlines(&deadlines).await
    }

    /// The jobs that the new firing should lead to, its own included. None for any other run.
    fn expected_of(&self, Entry { run, stored, .. }: &Entry) -> BTreeSet<JobId> {
        let is_firing = stored.is_none()
            && run.is_root()
            && !matches!(run.cause, Cause::Calendar | Cause::Backfill | Cause::Repair);
        if is_firing { self.graph.usual_descendants(run.job_id) } else { BTreeSet::new() }
    }

    /// A success answers for its own due time and those before it.
    pub(super) async fn meet_deadlines(&mut self) -> Result<()> {
        let ended = || entries(&self.books).filter(|entry| entry.became(|s| s == State::Succeeded));
        let watched =
            ended().filter(|entry| self.books[&entry.run.job_id].job.spec.alarm.watches_time());
        let jobs: Vec<_> = watched.map(|entry| entry.run.job_id).collect();
        let (mut lifted, mut late) = (Vec::new(), Vec::new());
        for deadline in self.tx.deadlines_of(&jobs).await? {
            let book = &self.books[&deadline.job_id];
            let mut successes = (book.entries.iter())
                .filter(|entry| entry.became(|state| state == State::Succeeded))
                .map(|entry| &entry.run);
            let answer = match deadline.kind {
                Kind::Slow => successes.find(|run| run.id == deadline.run_id),
                _ => successes.find(|run| run.due_at >= deadline.since),
            };
            let Some(run) = answer else { continue };
            // No admin was there to see the deadline pass.
            if deadline.kind == Kind::Overdue && run.finished_at() > Some(deadline.check_at) {
                late.push((deadline.job_id, Trouble::overdue(&deadline, Some(run), self.now)));
            }
            lifted.push(deadline);
        }
        late.into_iter().for_each(|(job, trouble)| self.signal(job, Sign::Trouble(trouble)));
        self.tx.delete_deadlines(&lifted).await
    }
}
