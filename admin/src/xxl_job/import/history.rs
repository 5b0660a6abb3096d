//! The source's daily totals and recent runs. They bypass the transaction, so nothing follows from them.

use std::collections::{BTreeMap, HashSet};

use super::model::{Source, SourceRun};
use super::{Report, jobs};
use crate::base::{JobId, RunId};
use crate::db::{Conn, Tx};
use crate::error::Result;
use crate::jobs::job::{Job, Retry};
use crate::runs::run::Run;

/// So that no statement waits long for its rows to be made.
const RUNS_AT_ONCE: usize = 2_000;

#[derive(Default)]
pub struct HistoryPlan {
    runs: Vec<Run>,
    /// For each job that gets runs, the last of them.
    pub last_ids: BTreeMap<JobId, RunId>,
}

impl HistoryPlan {
    /// A job's history only grows at its end. So it stops before a run whose result is still out,
    /// for a later import to go on from, and gets nothing once the job has run in Belfry.
    pub async fn new(
        conn: &mut Conn,
        source: &Source,
        jobs: &jobs::JobsPlan,
        report: &mut Report,
    ) -> Result<Self> {
        let (mut plan, mut unfinished) = (Self::default(), HashSet::new());
        let ids = Vec::from_iter(source.runs.iter().map(|run| run.attempt.id));
        let (taken, mut left_out) = (conn.locate_attempts(&ids).await?, 0);
        for theirs in &source.runs {
            let Some(job) = jobs.current.get(&theirs.job_id) else { continue };
            let stored = jobs.entries.get(&job.id).and_then(|entry| entry.last_run_id);
            let (id, previous_id) =
                (theirs.attempt.id, plan.last_ids.get(&job.id).copied().or(stored));
            if previous_id >= Some(id) {
                continue;
            }
            if taken.contains_key(&id) {
                left_out += 1;
                continue;
            }
            if !theirs.attempt.state.has_ended() {
                unfinished.insert(job.id);
            }
            if !unfinished.contains(&job.id) {
                plan.runs.push(Run { previous_id, ..run(job, theirs) });
                plan.last_ids.insert(job.id, id);
            }
        }
        if left_out > 0 {
            report.note(
                "run ids",
                format!(
                    "{left_out} of XXL-JOB's runs are left out, as Belfry's own have their ids"
                ),
            );
        }
        (report.runs, report.days) = (plan.runs.len(), source.days.len());
        Ok(plan)
    }

    pub async fn apply(&self, tx: &mut Tx, source: &Source) -> Result<()> {
        for runs in self.runs.chunks(RUNS_AT_ONCE) {
            tx.save_runs(&Vec::from_iter(runs.iter().map(|run| (None, run)))).await?;
        }
        Ok(tx.save_imported_days(&source.days).await?)
    }
}

fn run(job: &Job, theirs: &SourceRun) -> Run {
    let (id, at) = (theirs.attempt.id, theirs.fired_at);
    let mut run = Run {
        id,
        root_id: id,
        attempts: vec![theirs.attempt.clone()],
        ..Run::new(job, theirs.cause, at, at)
    };
    run.details.is_imported = true;
    run.details.params = Some(theirs.params.clone()).filter(|params| *params != job.spec.params);
    run.details.has_typed_params = run.cause.is_by_hand() && run.details.params.is_some();
    run.settle(&Retry::default(), at);
    run
}
