//! Flows, their members, and the steps that they have yet to take.

use std::collections::{BTreeMap, HashMap};

use super::flow::{Flow, Member};
use crate::backfills::due_time::Outcome;
use crate::base::{JobId, Millis, RunId};
use crate::db::sql::{Arg, Row, args};
use crate::db::{Conn, Result, Tx};
use crate::jobs::graph::Link;
use crate::runs::read_timing;
use crate::runs::run::Run;

/// Bounds the memory, as a flow may have a thousand jobs.
const FLOWS_AT_ONCE: usize = 256;

/// A run that has ended, and whose flow is yet to go on.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    /// 0 until it is stored.
    pub id: i64,
    pub root_id: RunId,
    pub run_id: RunId,
}

const STEPS: &str = "SELECT id, root_id, run_id FROM flow_steps";

fn read_step(row: &Row) -> Result<Step> {
    Ok(Step { id: row.int(0)?, root_id: row.int(1)?, run_id: row.int(2)? })
}

fn read_member(row: &Row) -> Result<(RunId, Member)> {
    let member = Member {
        job_id: row.int(1)?,
        via: row.int(2)?,
        turn: row.int(3)?,
        run_id: row.int(4)?,
        fate: row.word(5)?,
        is_stale: row.flag(6)?,
        state: row.optional_word(7)?,
    };
    Ok((row.int(0)?, member))
}

impl Conn {
    /// The oldest.
    pub(super) async fn flow_steps(&mut self, limit: usize) -> Result<Vec<Step>> {
        self.all(&format!("{STEPS} ORDER BY id LIMIT ?"), &args![limit], read_step).await
    }

    pub(super) async fn steps_of_flow(&mut self, root: RunId) -> Result<Vec<Step>> {
        self.all(&format!("{STEPS} WHERE root_id = ?"), &args![root], read_step).await
    }

    /// Those of the flows that are stored, with their runs' present states.
    pub async fn flows(&mut self, roots: &[RunId]) -> Result<BTreeMap<RunId, Flow>> {
        let read = |row: &Row| {
            let (root_id, graph) = (row.int(0)?, row.json::<Vec<Link>>(2)?.into_iter().collect());
            Ok((
                root_id,
                Flow {
                    root_id,
                    root_job_id: row.int(1)?,
                    timing: read_timing(row, 3)?,
                    graph,
                    members: Vec::new(),
                },
            ))
        };
        let sql = "SELECT root_id, job_id, links, scheduled_for, shift, spread FROM flows WHERE root_id IN ({ids})";
        let mut flows = BTreeMap::from_iter(self.all_in(sql, &[], roots, read).await?);
        let sql = "SELECT root_id, job_id, via, turn, run_id, fate, stale, \
                   COALESCE((SELECT state FROM runs WHERE id = run_id), last_state) FROM flow_runs \
                   WHERE root_id IN ({ids}) ORDER BY turn, run_id";
        let stored = Vec::from_iter(flows.keys().copied());
        for (root_id, member) in self.all_in(sql, &[], &stored, read_member).await? {
            flows.entry(root_id).and_modify(|flow| flow.members.push(member));
        }
        Ok(flows)
    }

    /// That of each of these flows that begins with `job`, and `running` for any that is busy.
    pub async fn flow_outcomes(
        &mut self,
        job: JobId,
        roots: &[RunId],
    ) -> Result<HashMap<RunId, Outcome>> {
        // Before the members are read, or a flow that ends in between would seem over too soon.
        let busy = self.unfinished_roots(roots).await?;
        let mut outcomes = HashMap::new();
        for some in roots.chunks(FLOWS_AT_ONCE) {
            let own = self.flows(some).await?.into_values().filter(|flow| flow.root_job_id == job);
            outcomes.extend(own.map(|flow| (flow.root_id, flow.outcome())));
        }
        outcomes.extend(busy.into_iter().map(|root| (root, Outcome::Running)));
        Ok(outcomes)
    }

    /// [`Flow::path_to`] for each run. A job that several parents start does other work for each,
    /// so only runs with the same path are tries at the same work.
    pub async fn paths_to(&mut self, runs: &[&Run]) -> Result<HashMap<RunId, Vec<JobId>>> {
        let mut paths = HashMap::from_iter(runs.iter().map(|run| (run.id, vec![run.job_id])));
        let followers: Vec<_> = runs.iter().filter(|run| !run.is_root()).collect();
        for some in followers.chunks(FLOWS_AT_ONCE) {
            let flows = self.flows(&Vec::from_iter(some.iter().map(|run| run.root_id))).await?;
            let path = |run: &&&Run| Some((run.id, flows.get(&run.root_id)?.path_to(run.id)));
            paths.extend(some.iter().filter_map(path));
        }
        Ok(paths)
    }

    /// Those of the root runs that have not ended, or whose flows have not.
    pub async fn unfinished_roots(&mut self, roots: &[RunId]) -> Result<Vec<RunId>> {
        // One statement, as a step becomes a run, and a run a step, at any moment.
        let sql = "SELECT DISTINCT root_id FROM (SELECT root_id FROM runs WHERE wake_at >= 0 \
                   UNION ALL SELECT root_id FROM flow_steps) busy WHERE root_id IN ({ids})";
        self.all_in(sql, &[], roots, |row| row.int(0)).await
    }
}

impl Tx {
    pub(super) async fn add_flow_steps(&mut self, steps: &[Step]) -> Result<()> {
        let rows = steps.iter().map(|step| args![step.root_id, step.run_id]).collect();
        self.insert("flow_steps (root_id, run_id)", rows).await
    }

    pub(super) async fn delete_flow_steps(&mut self, steps: &[Step]) -> Result<()> {
        let ids: Vec<_> = steps.iter().map(|step| step.id).collect();
        self.execute_in("DELETE FROM flow_steps WHERE id IN ({ids})", &ids).await
    }

    pub(super) async fn add_flows(&mut self, flows: &[Flow], now: Millis) -> Result<()> {
        let row = |flow: &Flow| {
            let links = Arg::json(&Vec::from_iter(flow.graph.links()));
            let (time, shift, spread) =
                (flow.timing.scheduled_for, flow.timing.shift(), flow.timing.spread);
            args![flow.root_id, flow.root_job_id, time, shift, spread, now, links]
        };
        self.insert(
            "flows (root_id, job_id, scheduled_for, shift, spread, created_at, links)",
            flows.iter().map(row).collect(),
        )
        .await?;
        let members =
            flows.iter().flat_map(|flow| flow.members.iter().map(|&one| (flow.root_id, one)));
        self.add_flow_members(&members.collect::<Vec<_>>()).await
    }

    /// Each with its flow. The table's key refuses a second run for one place and turn.
    pub(super) async fn add_flow_members(&mut self, members: &[(RunId, Member)]) -> Result<()> {
        let row = |&(root_id, one): &(RunId, Member)| {
            args![
                root_id,
                one.job_id,
                one.via,
                one.turn,
                one.run_id,
                one.fate.as_str(),
                one.is_stale
            ]
        };
        let table = "flow_runs (root_id, job_id, via, turn, run_id, fate, stale)";
        self.insert(table, members.iter().map(row).collect()).await
    }

    pub(super) async fn mark_nothing_to_do(&mut self, root_id: RunId, run_id: RunId) -> Result<()> {
        let sql = "UPDATE flow_runs SET fate = 'nothing_to_do' WHERE root_id = ? AND run_id = ?";
        self.execute(sql, &args![root_id, run_id]).await.map(drop)
    }

    pub(super) async fn mark_stale(&mut self, root_id: RunId, members: &[Member]) -> Result<()> {
        let runs: Vec<_> = members.iter().map(|member| member.run_id).collect();
        let sql = "UPDATE flow_runs SET stale = 1 WHERE root_id = ? AND run_id IN ({ids})";
        self.all_in(sql, &args![root_id], &runs, |_| Ok(())).await.map(drop)
    }

    /// Deletes up to `limit` from before `cutoff` whose runs and backfills are all gone, and counts them.
    pub async fn prune_flows(&mut self, cutoff: Millis, limit: usize) -> Result<usize> {
        let sql = "SELECT root_id FROM (SELECT root_id, created_at FROM flows ORDER BY root_id LIMIT ?) f \
                   WHERE created_at < ? AND NOT EXISTS \
                   (SELECT 1 FROM flow_runs m JOIN runs r ON r.id = m.run_id WHERE m.root_id = f.root_id) \
                   AND NOT EXISTS (SELECT 1 FROM backfill_times WHERE run_id = f.root_id)";
        let roots = self.ints(sql, &args![limit, cutoff]).await?;
        self.execute_in("DELETE FROM flow_runs WHERE root_id IN ({ids})", &roots).await?;
        self.execute_in("DELETE FROM flows WHERE root_id IN ({ids})", &roots).await?;
        Ok(roots.len())
    }
}
