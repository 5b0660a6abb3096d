//! Folds signals into incidents, and sees to the reminders and endings that are due.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures_util::future::join_all;

use super::outages;
use crate::alarms::incident::{IncidentEvent, Kind, Signal, Subject, Trouble};
use crate::alarms::transaction::IncidentTransaction;
use crate::base::{GroupId, JobId, Millis};
use crate::db::Result;
use crate::node::Node;
use crate::runs::scheduler::POLL;

const BATCH: usize = 1_024;
const SHARED_LOSSES: usize = 3;

/// What is wrong with a group's executors, for each group with which something is.
type Findings = HashMap<GroupId, Trouble>;

/// Folds one batch, and returns how long to sleep. Only the poller wakes it, so a burst is taken whole.
pub async fn pass(node: &Node) -> Result<Millis> {
    let mut conn = node.live_store.read().await?;
    let mut signals = conn.signals(BATCH).await?;
    let mut subjects = conn.subjects_to_wake(node.now(), BATCH).await?;
    drop(conn);
    if signals.is_empty() && subjects.is_empty() {
        return Ok(POLL);
    }
    let has_more = signals.len().max(subjects.len()) == BATCH;
    let outages = probe_troubled_groups(node, &signals).await?;

    subjects.extend(signals.iter().map(|(_, signal)| signal.subject));
    let mut transaction = IncidentTransaction::open(node, &subjects).await?;
    // Another admin may have been quicker.
    let ids: Vec<_> = signals.iter().map(|&(id, _)| id).collect();
    let taken = BTreeSet::from_iter(transaction.tx.take_signals(&ids).await?);
    signals.retain(|(id, _)| taken.contains(id));
    let mut present = Vec::new();
    for (id, signal) in signals {
        match &signal {
            Signal { subject: Subject::Job(job), change: IncidentEvent::Trouble(trouble) }
                if transaction.record_in_former_group(*job, trouble).await? => {}
            _ => present.push((id, signal)),
        }
    }
    let signals = present;
    let mut findings = shared_losses(&transaction, &signals);
    findings.extend(outages);
    for (_, Signal { subject, change }) in signals {
        match (subject, change) {
            (Subject::Job(job), IncidentEvent::Trouble(trouble)) => {
                attribute(&mut transaction, job, trouble, &findings).await?
            }
            (subject, IncidentEvent::Trouble(trouble)) => {
                transaction.record_trouble(subject, trouble).await?
            }
            (subject, change) => transaction.record_event(subject, change),
        }
    }
    transaction.commit().await?;
    Ok(if has_more { 0 } else { POLL })
}

/// Asks the executors themselves: those that were killed stay listed long after their jobs fail.
async fn probe_troubled_groups(node: &Node, signals: &[(i64, Signal)]) -> Result<Findings> {
    let troubled = |(_, signal): &(i64, Signal)| match signal {
        Signal { subject: Subject::Job(job), change: IncidentEvent::Trouble(_) } => Some(*job),
        _ => None,
    };
    let mut conn = node.live_store.read().await?;
    let jobs = conn.job_entries(&signals.iter().filter_map(troubled).collect::<Vec<_>>()).await?;
    let directory = node.directory.current(&mut conn).await?;
    drop(conn);
    let groups: BTreeSet<_> = jobs.iter().map(|job| job.group_id).collect();
    let probes = (groups.into_iter().filter_map(|id| directory.get(id))).map(|group| async move {
        let cause = outages::probe(node, group).await?;
        Some((group.id, Trouble::new(Kind::NoExecutors, cause, node.now())))
    });
    Ok(join_all(probes).await.into_iter().flatten().collect())
}

/// One trouble for each group in which so many jobs have lost runs that an executor is the cause.
fn shared_losses(transaction: &IncidentTransaction<'_>, signals: &[(i64, Signal)]) -> Findings {
    let mut losses = HashMap::<_, BTreeMap<_, _>>::new();
    for (_, Signal { subject, change }) in signals {
        if let (&Subject::Job(job), IncidentEvent::Trouble(trouble)) = (subject, change)
            && let Some(group) = transaction.group_of(job).filter(|_| trouble.is_a_loss())
        {
            losses.entry(group).or_default().insert(job, trouble);
        }
    }
    let shared = losses.into_iter().filter(|(_, jobs)| jobs.len() >= SHARED_LOSSES);
    let finding = |(group, mut jobs): (_, BTreeMap<_, &Trouble>)| {
        let (_, one) = jobs.pop_first()?;
        let trouble = Trouble::new(Kind::RunsLost, one.reason.clone(), one.at);
        Some((group, Trouble { executor: one.executor.clone(), ..trouble }))
    };
    shared.filter_map(finding).collect()
}

/// Gives a job's trouble to its group's incident if that is the cause, and else to its own.
async fn attribute(
    transaction: &mut IncidentTransaction<'_>,
    job: JobId,
    trouble: Trouble,
    findings: &Findings,
) -> Result<()> {
    let Some(group_id) = transaction.group_of(job) else { return Ok(()) };
    if trouble.is_the_jobs_own {
        return transaction.record_trouble(Subject::Job(job), trouble).await;
    }
    let group = Subject::Group(group_id);
    let finding = findings
        .get(&group_id)
        .filter(|found| found.kind == Kind::NoExecutors || trouble.is_a_loss());
    if let Some(found) = finding {
        transaction
            .record_trouble(group, Trouble { at: trouble.began_at(), ..found.clone() })
            .await?;
    }
    match transaction
        .incident(group)
        .filter(|outage| finding.is_some() || outage.explains(&trouble))
    {
        Some(outage) => outage.absorb(job, &trouble),
        None => transaction.record_trouble(Subject::Job(job), trouble).await?,
    }
    Ok(())
}
