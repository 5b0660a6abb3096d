//! A transaction's part in flows: noting that a run has ended, and adding the runs that follow.

use std::collections::HashMap;
use std::sync::Arc;

use super::Step;
use super::flow::{Fate, Flow, Member, Move, Obstacle};
use crate::base::{JobId, RunId};
use crate::db::Result;
use crate::jobs::for_each::ItemList;
use crate::jobs::job::Job;
use crate::jobs::placeholders::{self, Inputs};
use crate::runs::run::{Cause, Run, State, Worklist};
use crate::runs::transaction::{Entry, RunTransaction};
use crate::texts::{self, Text};

/// Who has asked for runs of a flow to be done again, and how.
#[derive(Clone, Copy)]
pub struct Restart<'a> {
    pub by: &'a str,
    /// [`Cause::Resume`] or [`Cause::Repair`].
    pub cause: Cause,
}

type Jobs = HashMap<JobId, Arc<Job>>;

/// What follows needs other jobs' locks, so it is left to the duty. Returns whether there is any.
pub async fn note_ended_runs(transaction: &mut RunTransaction<'_>) -> Result<bool> {
    let is_step = |Entry { run, stored, .. }: &&Entry| {
        let has_news =
            run.state.has_ended() && stored.as_ref().is_none_or(|stored| stored.state != run.state);
        has_news && (!run.is_root() || Flow::begins_with(run, &transaction.graph))
    };
    let step = |entry: &Entry| Step { id: 0, root_id: entry.run.root_id, run_id: entry.run.id };
    let steps: Vec<_> = transaction.changes().filter(is_step).map(step).collect();
    transaction.tx.add_flow_steps(&steps).await?;
    // A root is in a flow only if it was lost before.
    let is_idle = |entry: &&Entry| {
        let was_lost = entry.stored.as_ref().is_some_and(|stored| stored.state == State::Lost);
        entry.has_changed() && entry.run.had_nothing_to_do() && (was_lost || !entry.run.is_root())
    };
    for step in Vec::from_iter(transaction.changes().filter(is_idle).map(step)) {
        transaction.tx.mark_nothing_to_do(step.root_id, step.run_id).await?;
    }
    Ok(!steps.is_empty())
}

/// Carries out what [`Flow::restart`] gave, whose jobs it holds. Returns the new runs.
pub async fn restart(
    transaction: &mut RunTransaction<'_>,
    flow: &Flow,
    (moves, followers): (Vec<Move>, Vec<Member>),
    restart: Restart<'_>,
) -> Result<Vec<RunId>> {
    transaction.tx.mark_stale(flow.root_id, &followers).await?;
    let moves: Vec<_> = moves.into_iter().map(|one| (flow, one)).collect();
    make_moves(transaction, &moves, Some(restart)).await
}

/// Adds a run for each move, whose job it holds, and returns them.
pub async fn make_moves(
    transaction: &mut RunTransaction<'_>,
    moves: &[(&Flow, Move)],
    restart: Option<Restart<'_>>,
) -> Result<Vec<RunId>> {
    let moves: Vec<_> =
        moves.iter().filter(|(_, one)| transaction.held(one.job_id).is_some()).collect();
    let named: Vec<_> =
        moves.iter().flat_map(|(flow, one)| one.jobs().chain([flow.root_job_id])).collect();
    let jobs = transaction.scheduler.jobs.current(&mut transaction.tx, &named).await?;
    let readers = moves.iter().filter(|(_, one)| reads_parents(&transaction[one.job_id].job));
    let mut wanted: Vec<_> =
        readers.flat_map(|(_, one)| &one.parents).map(|parent| parent.run_id).collect();
    wanted.extend(moves.iter().filter_map(|(_, one)| one.repeats));
    let mut earlier = HashMap::new();
    for mut run in transaction.tx.runs(&wanted).await? {
        transaction.scheduler.make_whole(&mut transaction.tx, &mut run).await?;
        earlier.insert(run.id, run);
    }

    let runs = moves
        .iter()
        .map(|(flow, one)| run_for(transaction, flow, one, &jobs, &earlier, restart))
        .collect();
    let ids = transaction.add(runs).await?;
    let member = |(&(flow, one), run_id): (&&(&Flow, Move), RunId)| {
        let member = one.member(run_id);
        let fate = if jobs.contains_key(&one.job_id) { member.fate } else { Fate::Deleted };
        (flow.root_id, Member { fate, ..member })
    };
    let members: Vec<_> = moves.iter().zip(ids.iter().copied()).map(member).collect();
    transaction.tx.add_flow_members(&members).await?;
    Ok(ids)
}

fn run_for(
    transaction: &RunTransaction<'_>,
    flow: &Flow,
    one: &Move,
    jobs: &Jobs,
    earlier: &HashMap<RunId, Run>,
    restart: Option<Restart>,
) -> Run {
    let job = &transaction[one.job_id].job;
    let cause = restart.map_or(Cause::Parent, |restart| restart.cause);
    let mut run = Run::new(job, cause, flow.timing, transaction.now);
    run.root_id = flow.root_id;
    run.details.parent_id = one.parents.iter().map(|parent| parent.run_id).max();
    run.details.started_by = restart.map(|restart| restart.by.to_owned());
    if let Some(obstacle) = one.obstacle {
        return run.never_tried(State::Skipped, why_held(obstacle, job, jobs));
    } else if !jobs.contains_key(&job.id) {
        return run.never_tried(State::Skipped, texts::job_deleted());
    }
    if let Some(repeated) = one.repeats.and_then(|id| earlier.get(&id)) {
        run = run.repeating(job, repeated);
    }
    let lacks_items =
        job.spec.for_each.is_some() && run.details.items.is_none() && !run.attempts.is_empty();
    let cleared = one.parents.iter().find(|parent| !earlier.contains_key(&parent.run_id));
    if let Some(parent) =
        cleared.filter(|_| placeholders::read_parents(&job.spec.params) || lacks_items)
    {
        let parent = name_for(job, parent.job_id, jobs);
        let reason = texts::parent_result_gone(&parent);
        return run.never_tried(State::Failed, reason);
    }
    let message =
        |parent: &Member| Some((path(parent.job_id, jobs), earlier.get(&parent.run_id)?.message()));
    let zone = job.zone().or_else(|| jobs.get(&flow.root_job_id)?.zone());
    let parents = || one.parents.iter().filter_map(|parent| earlier.get(&parent.run_id));
    if lacks_items && !one.parents.is_empty() {
        run = match ItemList::of_messages(
            parents().flat_map(|parent| parent.results_by_shard().into_values()),
        ) {
            Ok(texts) => run.with_items(job, Worklist { texts, ..Worklist::default() }),
            Err(cause) => run.never_tried(State::Failed, texts::no_list_from_parent(cause)),
        };
    }
    let inputs = Inputs {
        messages: one.parents.iter().filter_map(message).collect(),
        items: parents()
            .flat_map(Run::item_results)
            .map(|result| serde_json::json!(result))
            .collect(),
        event: String::new(),
    };
    run.with_placeholders(job, zone.unwrap_or(&transaction.scheduler.default_zone), inputs)
}

fn reads_parents(job: &Job) -> bool {
    placeholders::read_parents(&job.spec.params) || job.spec.takes_items_from_parent()
}

fn why_held(obstacle: Obstacle, held: &Job, jobs: &Jobs) -> Text {
    match obstacle {
        Obstacle::NoFailure => texts::no_parent_failed(),
        Obstacle::Outsider(job) => texts::parent_outside_flow(name_for(held, job, jobs)),
        Obstacle::Unsuccessful(Member { job_id, run_id, state, fate, .. }) => {
            let what = match (state, fate) {
                (None, _) => texts::parent_cleared(),
                (_, Fate::HeldByFailure) => texts::parent_held(),
                (_, Fate::NothingToDo) => texts::parent_had_nothing_to_do(),
                (Some(State::Failed), _) => texts::parent_failed(),
                (Some(State::TimedOut), _) => texts::parent_timed_out(),
                (Some(State::Lost), _) => texts::parent_lost(),
                (Some(State::Killed), _) => texts::parent_killed(),
                _ => texts::parent_skipped(),
            };
            texts::parent_unsuccessful(name_for(held, job_id, jobs), &what, run_id)
        }
    }
}

/// A reason is read by all who see `reader`'s group, who may not see the other job's.
fn name_for(reader: &Job, other: JobId, jobs: &Jobs) -> Text {
    match jobs.get(&other) {
        Some(job) if job.group_id != reader.group_id => texts::job_of_another_group(other),
        _ => Text::plain(path(other, jobs)),
    }
}

fn path(job: JobId, jobs: &Jobs) -> String {
    jobs.get(&job).map_or_else(|| format!("#{job}"), |job| job.spec.path())
}
