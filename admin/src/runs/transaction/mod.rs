//! The one way to change runs.
//!
//! A [`RunTransaction`] holds the locks of some jobs. Its user loads or adds runs, and changes them
//! in memory. [`RunTransaction::commit`] then works out the retries and the calls to executors,
//! stores the runs, and lets the features add their own rows. It calls the executors only after the
//! commit. So a run is stored before it is sent, and a crash can lose only a call. Each live run has
//! a wake time, at which any admin repeats that call or asks what became of it.

mod after_commit;
mod calls;
mod candidates;
mod concurrency;
mod due_times;
mod edits;
mod holds;
mod item_lists;
mod locked_job;
mod place;
mod rewind;
mod secrets;
mod wait_for;
mod watch;
mod zone_rules;

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use tokio::sync::Notify;

pub use self::after_commit::AfterCommit;
pub use self::locked_job::{Entry, LockedJob};

use self::calls::CallPlan;
use super::attempt::HELD_MIDWAY;
use crate::holds::hold::Holds;

use super::Cursor;
use super::run::{Run, State};
use crate::base::{JobId, Millis, RunId};
use crate::calendars::calendar::Calendars;
use crate::db::clock_check::Reading;
use crate::db::versioned::Counted;
use crate::db::{Counter, Result, StoreError, Tx};
use crate::executors::directory::Directory;
use crate::jobs::graph::Graph;
use crate::jobs::placeholders::Inputs;
use crate::runs::scheduler::Scheduler;

pub struct RunTransaction<'a> {
    pub tx: Tx,
    pub now: Millis,
    pub calendars: Arc<Calendars>,
    /// As it was before this transaction's changes.
    pub graph: Arc<Graph>,
    pub holds: Arc<Holds>,
    reading: Reading,
    pub scheduler: &'a Scheduler,
    pub directory: Arc<Directory>,
    locked_jobs: BTreeMap<JobId, LockedJob>,
    to_wake: Vec<Arc<Notify>>,
}

impl<'a> RunTransaction<'a> {
    /// Takes over a transaction that has locked these cursors.
    pub async fn open(scheduler: &'a Scheduler, mut tx: Tx, cursors: Vec<Cursor>) -> Result<Self> {
        let counters = [
            Counter::Schema,
            Directory::COUNTER,
            Calendars::COUNTER,
            Graph::COUNTER,
            Holds::COUNTER,
        ];
        let [schema, directory, calendars, graph, holds] = tx.counters(counters).await?;
        scheduler.schema_check.note(schema)?;
        let directory = scheduler.directory.at(&mut tx, directory).await?;
        let calendars = scheduler.calendars.at(&mut tx, calendars).await?;
        let graph = scheduler.graph.at(&mut tx, graph).await?;
        let holds = scheduler.holds.at(&mut tx, holds).await?;
        let wanted: Vec<_> =
            cursors.iter().map(|cursor| (cursor.job_id, cursor.revision)).collect();
        let jobs = scheduler.jobs.get_all(&mut tx, &wanted).await?;
        let locked_job = |cursor: Cursor| {
            let job = jobs[&(cursor.job_id, cursor.revision)].clone();
            (cursor.job_id, LockedJob::new(cursor, job))
        };
        let locked_jobs = cursors.into_iter().map(locked_job).collect();
        let reading = scheduler.read_clock(&mut tx).await?;
        Ok(Self {
            tx,
            now: reading.common(),
            calendars,
            graph,
            holds,
            reading,
            scheduler,
            directory,
            locked_jobs,
            to_wake: Vec::new(),
        })
    }

    /// Whoever creates runs or moves due times asks for this; results are recorded on any clock.
    pub fn trusted_now(&self) -> Result<Millis> {
        self.reading.trusted().map(|_| self.now)
    }

    /// Acts as if `time` had come. The caller must not commit before it has.
    pub fn anticipate(&mut self, time: Millis) {
        self.now = self.now.max(time);
    }

    /// Begins a transaction and waits for the jobs' locks.
    pub async fn lock(scheduler: &'a Scheduler, jobs: &[JobId]) -> Result<Self> {
        let mut tx = scheduler.live_store.begin().await?;
        let cursors = tx.lock_jobs(jobs).await?;
        Self::open(scheduler, tx, cursors).await
    }

    pub fn locked_job(&mut self, job: JobId) -> Option<&mut LockedJob> {
        self.locked_jobs.get_mut(&job)
    }

    pub fn locked_jobs(&mut self) -> impl Iterator<Item = &mut LockedJob> {
        self.locked_jobs.values_mut()
    }

    pub fn held(&self, job: JobId) -> Option<&LockedJob> {
        self.locked_jobs.get(&job)
    }

    /// Every run that it has loaded or added, with what was stored of that before.
    pub fn changes(&self) -> impl Iterator<Item = &Entry> {
        entries(&self.locked_jobs)
    }

    /// For querying while the held jobs are looked at.
    pub fn split(&mut self) -> (&mut Tx, &BTreeMap<JobId, LockedJob>) {
        (&mut self.tx, &self.locked_jobs)
    }

    /// For a duty to which this transaction leaves work.
    pub fn wake_after_commit(&mut self, duty: &Arc<Notify>) {
        self.to_wake.push(duty.clone());
    }

    /// Loads runs of the held jobs. One that is already here keeps its changes.
    pub async fn load(&mut self, ids: &[RunId]) -> Result<()> {
        let runs = self.tx.runs(ids).await?;
        for mut run in runs {
            if let Some(locked_job) = self.locked_jobs.get_mut(&run.job_id) {
                if run.details.is_unreadable {
                    return Err(StoreError::Corrupt(format!("the details of run {}", run.id)));
                }
                let job = match locked_job.job.revision == run.revision {
                    true => locked_job.job.clone(),
                    false => {
                        self.scheduler.jobs.get(&mut self.tx, run.job_id, run.revision).await?
                    }
                };
                self.scheduler.lists.fill(&mut self.tx, &mut run, &job).await?;
                locked_job.insert(Entry { stored: Some(run.clone()), run, job });
            }
        }
        Ok(())
    }

    /// Loads every run of these held jobs that has not ended.
    pub async fn load_live(&mut self, jobs: &[JobId]) -> Result<()> {
        let is_loaded = |job| self.held(job).is_some_and(|locked_job| locked_job.has_all_live);
        let jobs = Vec::from_iter(jobs.iter().copied().filter(|&job| !is_loaded(job)));
        let ids = self.tx.live_run_ids(&jobs).await?;
        self.load_as_all(&jobs, &ids).await
    }

    /// Loads what the jobs' next steps depend on. Only a limit on its runs counts those that are parked.
    async fn load_rivals(&mut self, jobs: Vec<JobId>) -> Result<()> {
        let (limited, others): (Vec<_>, Vec<_>) =
            jobs.into_iter().partition(|&job| self[job].job.spec.run_limit().is_some());
        let ids = self.tx.run_ids_waking(&limited, 0..=HELD_MIDWAY).await?;
        self.load_as_all(&limited, &ids).await?;
        let ids = self.tx.active_run_ids(&others).await?;
        self.load_as_all(&others, &ids).await
    }

    async fn load_as_all(&mut self, jobs: &[JobId], ids: &[RunId]) -> Result<()> {
        self.load(ids).await?;
        for job in jobs {
            self.locked_jobs.entry(*job).and_modify(|locked_job| locked_job.has_all_live = true);
        }
        Ok(())
    }

    /// Gives new runs of the held jobs their ids, and appends each to its job's history.
    pub async fn add(&mut self, runs: Vec<Run>) -> Result<Vec<RunId>> {
        let ids = self.tx.next_run_ids(runs.len()).await?;
        for (mut run, &id) in runs.into_iter().zip(&ids) {
            if let Some(locked_job) = self.locked_jobs.get_mut(&run.job_id) {
                // Those that join a flow have had their placeholders filled from it.
                if run.root_id == 0 {
                    run.root_id = id;
                    let zone = locked_job.job.zone().unwrap_or(&self.scheduler.default_zone);
                    run = run.with_placeholders(&locked_job.job, zone, Inputs::default());
                }
                locked_job.append(run, id);
            }
        }
        Ok(ids)
    }

    /// Boxed, as it is large and has many callers.
    pub fn commit(self) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let scheduler = self.scheduler;
            let (tx, after_commit) = self.write().await?;
            AfterCommit::commit(scheduler, tx, vec![after_commit]).await
        })
    }

    /// All of a commit but its last step, so that the transaction can go on.
    pub async fn write(mut self) -> Result<(Tx, AfterCommit)> {
        let now = self.now;
        self.answer_edits().await?;
        self.check_awaited_jobs().await?;
        self.locked_jobs().for_each(|locked_job| locked_job.settle(now));
        let incomplete: Vec<_> = self
            .locked_jobs
            .values()
            .filter(|locked_job| locked_job.needs_all_live(now))
            .map(LockedJob::job_id)
            .collect();
        self.load_rivals(incomplete).await?;
        self.mark_lists_of_items().await?;

        let (directory, holds) = (self.directory.clone(), self.holds.clone());
        let to_be_sent = entries(&self.locked_jobs)
            .filter(|entry| entry.run.attempts.iter().any(|one| one.state == State::Waiting));
        let with_secrets = to_be_sent
            .map(|entry| &*entry.job)
            .filter(|job| job.spec.secret_names().next().is_some());
        let secrets = self.tx.secret_values(&Vec::from_iter(with_secrets)).await?;
        let mut plan = CallPlan::new(self.scheduler, &directory, secrets, now);
        self.locked_jobs().for_each(|locked_job| locked_job.advance(&mut plan, &holds));
        self.count_delays();

        self.number_new_attempts().await?;
        self.write_runs().await?;
        let observer = &self.scheduler.observer;
        observer.write(&mut self).await?;
        let cursors: Vec<_> = self
            .locked_jobs
            .values_mut()
            .filter_map(|locked_job| locked_job.changed_cursor(now))
            .collect();
        self.tx.save_cursors(&cursors).await?;
        observer.write_last(&mut self).await?;
        let (calls, locked_jobs) = (plan.into_calls(), self.locked_jobs);
        Ok((self.tx, AfterCommit { calls, locked_jobs, now, to_wake: self.to_wake }))
    }

    async fn number_new_attempts(&mut self) -> Result<()> {
        let runs = self.locked_jobs.values_mut().flat_map(LockedJob::runs);
        let unnumbered: Vec<_> =
            runs.flat_map(|run| &mut run.attempts).filter(|attempt| attempt.id == 0).collect();
        let ids = self.tx.next_run_ids(unnumbered.len()).await?;
        for (attempt, id) in unnumbered.into_iter().zip(ids) {
            attempt.id = id;
        }
        Ok(())
    }

    async fn write_runs(&mut self) -> Result<()> {
        let mut changes: Vec<_> = entries(&self.locked_jobs)
            .filter(|entry| entry.has_changed())
            .map(|entry| (entry.stored.as_ref(), &entry.run))
            .collect();
        changes.sort_unstable_by_key(|(_, run)| run.id);
        self.tx.save_runs(&changes).await
    }
}

fn entries(locked_jobs: &BTreeMap<JobId, LockedJob>) -> impl Iterator<Item = &Entry> {
    locked_jobs.values().flat_map(|locked_job| &locked_job.entries)
}

/// For a job that the transaction is known to hold.
impl std::ops::Index<JobId> for RunTransaction<'_> {
    type Output = LockedJob;

    fn index(&self, job: JobId) -> &LockedJob {
        &self.locked_jobs[&job]
    }
}
