//! Takes flows a step further: starts, or records as skipped, what follows the runs that have ended.

use std::collections::BTreeMap;

use super::Step;
use super::flow::Flow;
use crate::base::{Millis, RunId};
use crate::db::{Counter, Result, Tx};
use crate::flows::steps;
use crate::node::Node;
use crate::runs::scheduler::POLL;
use crate::runs::transaction::RunTransaction;

const BATCH: usize = 256;

/// Begins the one transaction that may change flows. It may then take jobs' locks.
pub async fn lock(node: &Node) -> Result<Tx> {
    let mut tx = node.live_store.begin().await?;
    tx.advance(Counter::FlowEdits).await?;
    Ok(tx)
}

/// For a transaction from [`lock`]. A root that has just ended has no stored flow until its step
/// is taken, so this stores it.
pub async fn flow_of(node: &Node, tx: &mut Tx, root: RunId) -> Result<Option<Flow>> {
    let steps = tx.steps_of_flow(root).await?;
    flows_of(node, tx, &steps).await?;
    Ok(tx.flows(&[root]).await?.remove(&root))
}

/// Stores those that begin with one of the steps.
async fn flows_of(node: &Node, tx: &mut Tx, steps: &[Step]) -> Result<BTreeMap<RunId, Flow>> {
    let mut flows = tx.flows(&steps.iter().map(|step| step.root_id).collect::<Vec<_>>()).await?;
    let roots = steps.iter().filter(|step| step.run_id == step.root_id).map(|step| step.root_id);
    let roots: Vec<_> = roots.filter(|root| !flows.contains_key(root)).collect();
    let graph = node.graph.current(tx).await?;
    let begun: Vec<_> = tx.runs(&roots).await?.iter().map(|root| Flow::new(root, &graph)).collect();
    tx.add_flows(&begun, node.now()).await?;
    flows.extend(begun.into_iter().map(|flow| (flow.root_id, flow)));
    Ok(flows)
}

/// Takes one batch of steps, and returns how long to sleep.
pub async fn pass(node: &Node) -> Result<Millis> {
    if node.live_store.read().await?.flow_steps(1).await?.is_empty() {
        return Ok(POLL);
    }
    let mut tx = lock(node).await?;
    let steps = tx.flow_steps(BATCH).await?;
    tx.delete_flow_steps(&steps).await?;
    let flows = flows_of(node, &mut tx, &steps).await?;

    let moves =
        flows.values().flat_map(|flow| flow.moves().into_iter().map(move |one| (flow, one)));
    let moves: Vec<_> = moves.collect();
    let cursors =
        tx.lock_jobs(&moves.iter().map(|(_, one)| one.job_id).collect::<Vec<_>>()).await?;
    let mut transaction = RunTransaction::open(node, tx, cursors).await?;
    steps::make_moves(&mut transaction, &moves, None).await?;
    transaction.commit().await?;
    node.hints.backfill.notify_one();
    Ok(0)
}
