//! Incidents: reading them, and what people do about them.

use super::channels::{DeliveryView, delivery_views};
use super::incident::{Ending, Event, Incident, Kind, Mark, Phase, Subject, Trouble};
use super::transaction::IncidentTransaction;
use super::{DeliveriesOf, IncidentFilter};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::audit::event::{Action, AuditEvent};
use crate::base::moment::{Edge, Moment};
use crate::base::time::{DAY, timestamp};
use crate::base::{IncidentId, Invalid, JobId, Millis};
use crate::db::Page;
use crate::error::{Error, MAX_PAGE_SIZE, Result, check_page_size};
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::run::Run;
use crate::texts::{self, Text};

const MAX_SILENCE_DAYS: Millis = 366;
/// A run's incident is looked for among this many of its job's, and of its group's outages.
const LOOK_BACK: usize = 100;

#[derive(Debug, Clone, Default)]
pub struct Query {
    pub group: Option<String>,
    pub job_id: Option<JobId>,
    pub phase: Option<Phase>,
}

impl Query {
    pub fn open() -> Self {
        Self { phase: Some(Phase::Open), ..Self::default() }
    }

    async fn filter(self, node: &Node, actor: &Actor) -> Result<IncidentFilter> {
        let directory = node.directory.current(&mut node.store.read().await?).await?;
        Ok(IncidentFilter {
            groups: actor.scope(&directory, self.group.as_deref())?,
            job_id: self.job_id,
            is_open: self.phase.map(|phase| phase == Phase::Open),
        })
    }
}

/// Newest first, from the one before `before`.
pub async fn list(
    node: &Node,
    actor: &Actor,
    query: Query,
    before: Option<IncidentId>,
    limit: usize,
) -> Result<Page<Incident>> {
    check_page_size(limit)?;
    let filter = query.filter(node, actor).await?;
    Ok(node.store.read().await?.list_incidents(&filter, before, limit).await?)
}

pub async fn count(node: &Node, actor: &Actor, query: Query) -> Result<i64> {
    let filter = query.filter(node, actor).await?;
    Ok(node.store.read().await?.count_incidents(&filter).await?)
}

pub async fn get(node: &Node, actor: &Actor, id: IncidentId) -> Result<Incident> {
    let found = node.store.read().await?.incidents(&[id]).await?.pop();
    let gone = || Error::NotFound(texts::no_such_incident(id));
    found.filter(|incident| actor.sees(incident.group_id)).ok_or_else(gone)
}

/// The job's open incident, or else the open outage that has hit it.
pub async fn of_job(node: &Node, actor: &Actor, job: &Job) -> Result<Option<Incident>> {
    let mut conn = node.store.read().await?;
    let mut latest =
        conn.latest_incidents(&[Subject::Job(job.id), Subject::Group(job.group_id)]).await?;
    latest.sort_by_key(|incident| incident.subject);
    let concerns = |incident: &Incident| {
        incident.subject == Subject::Job(job.id) || incident.unhealed.contains(&job.id)
    };
    Ok(latest.into_iter().find(|one| one.is_open() && actor.sees(one.group_id) && concerns(one)))
}

/// The incident that a run which went wrong has opened or joined.
pub async fn of_run(node: &Node, actor: &Actor, run: &Run) -> Result<Option<Incident>> {
    let is_own = Trouble::of_run(Kind::Failed, run, 0).is_the_jobs_own;
    let mut conn = node.store.read().await?;
    // A job id of 0 stands for the group's outages.
    for job_id in if is_own { [run.job_id, 0] } else { [0, run.job_id] } {
        let groups = (job_id == 0).then(|| vec![run.group_id]);
        let filter = IncidentFilter { groups, job_id: Some(job_id), is_open: None };
        let mut latest = conn.list_incidents(&filter, None, LOOK_BACK).await?.items.into_iter();
        if let Some(found) = latest.find(|incident| incident.spans(run.job_id, run.id)) {
            return Ok(actor.sees(found.group_id).then_some(found));
        }
    }
    Ok(None)
}

/// The first `limit` jobs that an outage has hit and that have not succeeded since, with their paths.
pub async fn unrecovered(
    node: &Node,
    actor: &Actor,
    outage: &Incident,
    limit: usize,
) -> Result<Vec<(JobId, String)>> {
    let ids: Vec<_> = outage.unhealed.iter().copied().take(limit).collect();
    let jobs = node.jobs.current(&mut node.store.read().await?, &ids).await?;
    let seen = ids.iter().filter_map(|id| jobs.get(id)).filter(|job| actor.sees(job.group_id));
    Ok(seen.map(|job| (job.id, job.spec.path())).collect())
}

/// Who was told of it, newest first.
pub async fn deliveries(
    node: &Node,
    actor: &Actor,
    id: IncidentId,
    before: Option<i64>,
    limit: usize,
) -> Result<Page<DeliveryView>> {
    get(node, actor, id).await?;
    delivery_views(node, DeliveriesOf::Incident(id), before, limit).await
}

/// Stops its reminders, unless it gets worse. Its end is still told.
pub async fn acknowledge(node: &Node, actor: &Actor, id: IncidentId) -> Result<Incident> {
    change(node, actor, id, Action::IncidentAcknowledge, None, |incident, mark| {
        incident.acknowledged.get_or_insert(mark);
        None
    })
    .await
}

/// As [`acknowledge`], for each that matches, that the actor may operate, and whose id is at most
/// `newest`: one that has opened since has not been seen.
pub async fn acknowledge_all(
    node: &Node,
    actor: &Actor,
    query: Query,
    newest: IncidentId,
) -> Result<()> {
    let filter = Query { phase: Some(Phase::Open), ..query }.filter(node, actor).await?;
    if actor.groups_for(Need::Operate).is_some_and(|groups| groups.is_empty()) {
        return Err(Error::Forbidden(texts::needs_role_somewhere(Need::Operate.words())));
    }
    let mut before = Some(newest.saturating_add(1));
    while before.is_some() {
        let page = node.store.read().await?.list_incidents(&filter, before, MAX_PAGE_SIZE).await?;
        let subjects = Vec::from_iter(page.items.iter().map(|incident| incident.subject));
        let mut transaction = IncidentTransaction::open(node, &subjects).await?;
        let now = transaction.now;
        for listed in page.items.iter().filter(|one| actor.may(Need::Operate, one.group_id)) {
            let is_due = |one: &&mut Incident| {
                one.id == listed.id && one.is_open() && one.acknowledged.is_none()
            };
            if let Some(incident) = transaction.incident(listed.subject).filter(is_due) {
                incident.acknowledged = Some(Mark { by: actor.name().to_owned(), at: now });
                actor
                    .record(
                        &mut transaction.tx,
                        now,
                        audit_event(Action::IncidentAcknowledge, listed),
                    )
                    .await?;
            }
        }
        transaction.commit().await?;
        before = page.next;
    }
    Ok(())
}

fn audit_event(action: Action, incident: &Incident) -> AuditEvent {
    let (group_id, job_id) = (Some(incident.group_id), incident.subject.job_id());
    AuditEvent { group_id, job_id, ..AuditEvent::new(action, &incident.name) }
        .noting(texts::incident_number(incident.id))
}

/// Stops its bad news until then. Its recovery is still told.
pub async fn silence(
    node: &Node,
    actor: &Actor,
    id: IncidentId,
    until: Moment,
) -> Result<Incident> {
    let at = until
        .resolve(&node.settings.default_zone, Edge::Limit)
        .map_err(|cause| Invalid::new("until", cause))?;
    if !(1..=MAX_SILENCE_DAYS * DAY).contains(&(at - node.common_now())) {
        let cause = texts::bad_silence_end(MAX_SILENCE_DAYS);
        return Err(Invalid::new("until", cause).into());
    }
    let note = Some(texts::until(timestamp(at)));
    change(node, actor, id, Action::IncidentSilence, note, |incident, mark| {
        incident.silence(Mark { at, ..mark });
        None
    })
    .await
}

pub async fn end_silence(node: &Node, actor: &Actor, id: IncidentId) -> Result<Incident> {
    change(
        node,
        actor,
        id,
        Action::IncidentSilence,
        Some(texts::silence_ended()),
        |incident, mark| {
            if incident.is_silenced(mark.at) {
                incident.silence(mark);
            }
            None
        },
    )
    .await
}

/// For what no success will close. The next failure opens a new one.
pub async fn close(node: &Node, actor: &Actor, id: IncidentId) -> Result<Incident> {
    change(node, actor, id, Action::IncidentClose, None, |incident, Mark { by, at }| {
        incident.close(Ending::ByHand { by }, at)
    })
    .await
}

/// `edit` is given who acts, and the present time.
async fn change(
    node: &Node,
    actor: &Actor,
    id: IncidentId,
    action: Action,
    note: Option<Text>,
    edit: impl FnOnce(&mut Incident, Mark) -> Option<Event>,
) -> Result<Incident> {
    let subject = get(node, actor, id).await?.subject;
    let mut transaction = IncidentTransaction::open(node, &[subject]).await?;
    let now = transaction.now;
    let is_closed = || Error::Conflict(Invalid::new("state", texts::incident_closed(id)));
    let incident = transaction
        .incident(subject)
        .filter(|latest| latest.id == id && latest.is_open())
        .ok_or_else(is_closed)?;
    actor.require(Need::Operate, incident.group_id, &incident.summary(now).group)?;
    let audit_event = note.into_iter().fold(audit_event(action, incident), AuditEvent::noting);
    let event = edit(incident, Mark { by: actor.name().to_owned(), at: now });
    transaction.announce(subject, event);
    actor.record(&mut transaction.tx, now, audit_event).await?;
    transaction.commit().await?;
    get(node, actor, id).await
}
