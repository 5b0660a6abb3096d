//! The one way to change runs.
//!
//! A ledger is a transaction that holds some jobs' locks. Its user loads or adds
//! runs and changes them in memory. [`Ledger::commit`] then works out all that
//! follows (retries, steps of flows, alarms, totals, what to send and whom to ask), stores it
//! with the changes, and only after the commit lets anything leave the process.
//! So a run is stored before it is sent, and a crash can lose only a message,
//! which the run's wake time makes some admin repeat or look into.

mod alarms;
mod book;
mod deadlines;
mod due_times;
mod edits;
mod errands;
mod flows;
mod gate;
mod outcomes;
mod place;
mod rewind;
mod sequel;
mod shortlist;
mod watch;
mod zone_rules;

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::BoxFuture;

pub use book::Book;
pub use flows::Restart;
pub use sequel::Sequel;

use crate::clock_check::Reading;
use crate::directory::Directory;
use crate::model::calendar::Calendars;
use crate::model::graph::Graph;
use crate::model::incident::Signal;
use crate::model::placeholders::Messages;
use crate::model::run::Run;
use crate::model::{JobId, Millis, RunId};
use crate::node::Node;
use crate::store::{CopyOrder, Counter, Cursor, Result, StoreError, Tx};
use crate::versioned::Counted;
use book::Entry;
use errands::Plan;

pub struct Ledger<'a> {
    pub tx: Tx,
    pub now: Millis,
    pub calendars: Arc<Calendars>,
    /// As it was before this ledger's changes.
    pub graph: Arc<Graph>,
    reading: Reading,
    node: &'a Node,
    pub directory: Arc<Directory>,
    books: BTreeMap<JobId, Book>,
    signals: Vec<Signal>,
}

impl<'a> Ledger<'a> {
    /// Takes over a transaction that has locked these cursors.
    pub async fn open(node: &'a Node, mut tx: Tx, cursors: Vec<Cursor>) -> Result<Self> {
        let counters = [Counter::Schema, Directory::COUNTER, Calendars::COUNTER, Graph::COUNTER];
        let [schema, directory, calendars, graph] = tx.counters(counters).await?;
        node.schema_check.note(schema)?;
        let directory = node.directory.at(&mut tx, directory).await?;
        let calendars = node.calendars.at(&mut tx, calendars).await?;
        let graph = node.graph.at(&mut tx, graph).await?;
        let wanted: Vec<_> =
            cursors.iter().map(|cursor| (cursor.job_id, cursor.revision)).collect();
        let jobs = node.jobs.get_all(&mut tx, &wanted).await?;
        let book = |cursor: Cursor| {
            let job = jobs[&(cursor.job_id, cursor.revision)].clone();
            (cursor.job_id, Book::new(cursor, job))
        };
        let books = cursors.into_iter().map(book).collect();
        let reading = node.read_clock(&mut tx).await?;
        Ok(Self {
            tx,
            now: reading.common(),
            calendars,
            graph,
            reading,
            node,
            directory,
            books,
            signals: Vec::new(),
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
    pub async fn lock(node: &'a Node, jobs: &[JobId]) -> Result<Self> {
        let mut tx = node.live_store.begin().await?;
        let cursors = tx.lock_jobs(jobs).await?;
        Self::open(node, tx, cursors).await
    }

    pub fn book(&mut self, job: JobId) -> Option<&mut Book> {
        self.books.get_mut(&job)
    }

    pub fn books(&mut self) -> impl Iterator<Item = &mut Book> {
        self.books.values_mut()
    }

    /// Loads runs of the held jobs. One that is already here keeps its changes.
    pub async fn load(&mut self, ids: &[RunId]) -> Result<()> {
        let runs = self.tx.runs(ids).await?;
        for run in runs {
            if let Some(book) = self.books.get_mut(&run.job_id) {
                if run.details.is_unreadable {
                    return Err(StoreError::Corrupt(format!("the details of run {}", run.id)));
                }
                let job = match book.job.revision == run.revision {
                    true => book.job.clone(),
                    false => self.node.jobs.get(&mut self.tx, run.job_id, run.revision).await?,
                };
                book.insert(Entry { stored: Some(run.clone()), run, job });
            }
        }
        Ok(())
    }

    /// Loads every run of these held jobs that has not ended.
    pub async fn load_live(&mut self, jobs: &[JobId]) -> Result<()> {
        let ids = self.tx.live_run_ids(jobs).await?;
        self.load(&ids).await?;
        for job in jobs {
            self.books.entry(*job).and_modify(|book| book.has_all_live = true);
        }
        Ok(())
    }

    /// Gives new runs of the held jobs their ids, and appends each to its job's history.
    pub async fn add(&mut self, runs: Vec<Run>) -> Result<Vec<RunId>> {
        let ids = self.tx.next_run_ids(runs.len()).await?;
        for (mut run, &id) in runs.into_iter().zip(&ids) {
            if let Some(book) = self.books.get_mut(&run.job_id) {
                // Those that join a flow have had their placeholders filled from it.
                if run.root_id == 0 {
                    run.root_id = id;
                    let zone = book.job.zone().unwrap_or(&self.node.settings.default_zone);
                    run = run.with_placeholders(&book.job, zone, &Messages::new());
                }
                book.append(run, id);
            }
        }
        Ok(ids)
    }

    /// Boxed, as it is large and has many callers.
    pub fn commit(self) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let node = self.node;
            let (tx, sequel) = self.write().await?;
            Sequel::commit(node, tx, vec![sequel]).await
        })
    }

    /// All of a commit but its last step, so that the transaction can go on.
    pub async fn write(mut self) -> Result<(Tx, Sequel)> {
        let now = self.now;
        self.answer_edits().await?;
        self.books().for_each(|book| book.settle(now));
        let incomplete: Vec<_> =
            self.books.values().filter(|book| book.needs_all_live(now)).map(Book::job_id).collect();
        self.load_live(&incomplete).await?;

        let directory = self.directory.clone();
        let mut plan = Plan::new(self.node, &directory, now);
        self.books().for_each(|book| book.advance(&mut plan));
        self.count_delays();
        self.note_successes();
        self.number_new_attempts().await?;
        self.write_runs().await?;
        let orders_copies = self.order_log_copies().await?;
        let has_flow_steps = self.note_flow_steps().await?;
        let streaks = self.update_streaks().await?;
        self.set_deadlines().await?;
        self.meet_deadlines().await?;
        self.signal_outcomes(&streaks);
        self.tx.add_signals(&self.signals).await?;
        let cursors: Vec<_> =
            self.books.values_mut().filter_map(|book| book.changed_cursor(now)).collect();
        self.tx.save_cursors(&cursors).await?;
        self.add_to_totals().await?;
        let (errands, books) = (plan.into_errands(), self.books);
        Ok((self.tx, Sequel { errands, books, now, orders_copies, has_flow_steps }))
    }

    async fn number_new_attempts(&mut self) -> Result<()> {
        let runs = self.books.values_mut().flat_map(Book::runs);
        let unnumbered: Vec<_> =
            runs.flat_map(|run| &mut run.attempts).filter(|attempt| attempt.id == 0).collect();
        let ids = self.tx.next_run_ids(unnumbered.len()).await?;
        for (attempt, id) in unnumbered.into_iter().zip(ids) {
            attempt.id = id;
        }
        Ok(())
    }

    /// Returns whether there were any.
    async fn order_log_copies(&mut self) -> Result<bool> {
        let (mut orders, next_try_at) = (Vec::new(), Some(self.now));
        for entry in entries(&self.books) {
            let order =
                |attempt_id| CopyOrder { attempt_id, run_id: entry.run.id, tries: 0, next_try_at };
            orders.extend(entry.logs_to_copy().map(order));
        }
        self.tx.save_copy_orders(&orders).await?;
        Ok(!orders.is_empty())
    }

    async fn write_runs(&mut self) -> Result<()> {
        let mut changes: Vec<_> = entries(&self.books)
            .filter(|entry| entry.has_changed())
            .map(|entry| (entry.stored.as_ref(), &entry.run))
            .collect();
        changes.sort_unstable_by_key(|(_, run)| run.id);
        self.tx.save_runs(&changes).await
    }
}

fn entries(books: &BTreeMap<JobId, Book>) -> impl Iterator<Item = &Entry> {
    books.values().flat_map(|book| &book.entries)
}
