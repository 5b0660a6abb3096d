//! The one way to change incidents: a transaction that also writes the messages about them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::channel::Channel;
use super::incident::{Ending, Event, Incident, IncidentEvent, Kind, Policy, Subject, Trouble};
use super::outbox::{Delivery, Notice, Recipient};
use crate::base::time::SECOND;
use crate::base::{GroupId, JobId, Millis};
use crate::db::{Counter, Result, Tx};
use crate::executors::directory::Directory;
use crate::jobs::alarm::Alarm;
use crate::jobs::job::Job;
use crate::node::Node;

/// How many of an outage's jobs a message names.
const JOBS_NAMED: usize = 10;

pub struct IncidentTransaction<'a> {
    pub tx: Tx,
    pub now: Millis,
    node: &'a Node,
    directory: Arc<Directory>,
    /// Those that are not deleted.
    jobs: HashMap<JobId, Arc<Job>>,
    /// Each subject's latest.
    incidents: BTreeMap<Subject, Incident>,
    stored: BTreeMap<Subject, Incident>,
    /// Closed ones that a newer incident has followed here.
    earlier: Vec<Incident>,
    /// Each with the incident as it was then.
    events: Vec<(Event, Incident)>,
}

impl<'a> IncidentTransaction<'a> {
    /// Waits for the lock of all incidents, and loads those of the subjects and their groups.
    pub async fn open(node: &'a Node, subjects: &[Subject]) -> Result<Self> {
        let mut tx = node.live_store.begin().await?;
        tx.advance(Counter::IncidentEdits).await?;
        let now = node.read_clock(&mut tx).await?.trusted()?;
        let directory = node.directory.current(&mut tx).await?;
        let ids: Vec<_> = subjects.iter().filter_map(|subject| subject.job_id()).collect();
        let jobs = node.jobs.current(&mut tx, &ids).await?;
        let groups = jobs.values().map(|job| Subject::Group(job.group_id));
        let subjects: Vec<_> = groups.chain(subjects.iter().copied()).collect();
        let latest = tx.latest_incidents(&subjects).await?;
        let stored: BTreeMap<_, _> =
            latest.into_iter().map(|incident| (incident.subject, incident)).collect();
        let (incidents, earlier, events) = (stored.clone(), Vec::new(), Vec::new());
        let mut transaction =
            Self { tx, now, node, directory, jobs, incidents, stored, earlier, events };
        transaction.close_those_of_moved_jobs();
        Ok(transaction)
    }

    /// An incident holds its group's errors, so it does not follow its job to another.
    fn close_those_of_moved_jobs(&mut self) {
        for (id, group_id) in Vec::from_iter(self.jobs.values().map(|job| (job.id, job.group_id))) {
            let (subject, now) = (Subject::Job(id), self.now);
            let left =
                self.incident(subject).filter(|one| one.is_open() && one.group_id != group_id);
            let event = left.and_then(|incident| incident.close(Ending::Moved, now));
            self.announce(subject, event);
        }
    }

    /// A run that began before its job was moved is its former group's concern, which is told once.
    /// Returns whether the trouble is such.
    pub async fn record_in_former_group(&mut self, job: JobId, trouble: &Trouble) -> Result<bool> {
        let Some((group_id, revision)) = self.group_of(job).zip(trouble.revision) else {
            return Ok(false);
        };
        let then = self.node.jobs.get(&mut self.tx, job, revision).await?;
        if then.group_id == group_id {
            return Ok(false);
        }
        let id = self.tx.advance(Counter::IncidentId).await?;
        let mut incident =
            Incident::open(id, Subject::Job(job), trouble.clone(), Policy::default(), self.now);
        name_after(&mut incident, &then);
        self.events.push((Event::Opened, incident.clone()));
        incident.close(Ending::Moved, self.now);
        self.earlier.push(incident);
        Ok(true)
    }

    pub fn incident(&mut self, subject: Subject) -> Option<&mut Incident> {
        self.incidents.get_mut(&subject)
    }

    /// `None` for a deleted job.
    pub fn group_of(&self, job: JobId) -> Option<GroupId> {
        self.jobs.get(&job).map(|job| job.group_id)
    }

    fn job(&self, subject: Subject) -> Option<&Arc<Job>> {
        self.jobs.get(&subject.job_id()?)
    }

    fn policy(&self, subject: Subject) -> Policy {
        let usual = Policy { remind_after: self.node.settings.remind_after, ..Policy::default() };
        match (subject, self.job(subject)) {
            (Subject::Group(id), _) => {
                Policy { is_deleted: self.directory.get(id).is_none(), ..usual }
            }
            (_, None) => Policy { is_deleted: true, ..usual },
            (_, Some(job)) => {
                let own =
                    job.spec.alarm.remind_seconds.map(|seconds| Millis::from(seconds) * SECOND);
                Policy {
                    remind_after: own.or(usual.remind_after).filter(|&interval| interval > 0),
                    every_failure: job.spec.alarm.every_failure,
                    is_paused: !job.spec.enabled,
                    is_deleted: false,
                }
            }
        }
    }

    pub async fn record_trouble(&mut self, subject: Subject, trouble: Trouble) -> Result<()> {
        let (policy, now) = (self.policy(subject), self.now);
        if policy.is_deleted {
            return Ok(());
        }
        let group = self.job(subject).map(|job| job.group_id);
        let covers = |known: &&mut Incident| {
            group.is_none_or(|group| group == known.group_id) && known.covers(&trouble, now)
        };
        let event = match self.incident(subject).filter(covers) {
            Some(incident) => incident.record_trouble(trouble, policy, now),
            None => {
                let id = self.tx.advance(Counter::IncidentId).await?;
                let incident = Incident::open(id, subject, trouble, policy, now);
                self.earlier.extend(self.incidents.insert(subject, incident));
                Some(Event::Opened)
            }
        };
        self.rename(subject);
        self.announce(subject, event);
        Ok(())
    }

    /// An open incident follows its job to another name or owner.
    fn rename(&mut self, subject: Subject) {
        let Some(incident) = self.incidents.get_mut(&subject).filter(|one| one.is_open()) else {
            return;
        };
        match subject {
            Subject::Job(id) => {
                self.jobs.get(&id).into_iter().for_each(|job| name_after(incident, job))
            }
            Subject::Group(id) => {
                if let Some(group) = self.directory.get(id) {
                    (incident.group_id, incident.name) = (id, group.app.clone());
                }
            }
        }
    }

    pub fn record_event(&mut self, subject: Subject, change: IncidentEvent) {
        if let (Some(job), IncidentEvent::Recovery(_)) = (self.job(subject).cloned(), &change)
            && let Some(outage) = self.incident(Subject::Group(job.group_id))
        {
            outage.unhealed.remove(&job.id);
        }
        self.rename(subject);
        let (policy, now) = (self.policy(subject), self.now);
        if let Some(incident) = self.incident(subject) {
            incident.record_event(change, now);
            let event = incident.tick(policy, now);
            self.announce(subject, event);
        }
    }

    pub fn announce(&mut self, subject: Subject, event: Option<Event>) {
        self.events
            .extend(event.and_then(|event| Some((event, self.incidents.get(&subject)?.clone()))));
    }

    /// Gives each job that a closed outage has left failed an incident of its own, to be reminded of.
    async fn hand_over(&mut self, group_id: GroupId, jobs: Vec<JobId>) -> Result<()> {
        let mut subjects = Vec::from_iter(jobs.iter().map(|&id| Subject::Job(id)));
        subjects.retain(|subject| !self.incidents.contains_key(subject));
        for incident in self.tx.latest_incidents(&subjects).await? {
            self.stored.insert(incident.subject, incident.clone());
            self.incidents.insert(incident.subject, incident);
        }
        self.jobs.extend(self.node.jobs.current(&mut self.tx, &jobs).await?);
        let streaks = self.tx.streaks(&jobs).await?;
        let failures = Vec::from_iter(streaks.values().map(|streak| streak.run_id));
        for run in self.tx.runs(&failures).await? {
            let subject = Subject::Job(run.job_id);
            let is_own = run.group_id == group_id && self.group_of(run.job_id) == Some(group_id);
            if !is_own || self.incident(subject).is_some_and(|incident| incident.is_open()) {
                continue;
            }
            let at = run.finished_at().unwrap_or(self.now);
            let in_a_row = streaks[&run.job_id].failures;
            let trouble = Trouble { in_a_row, ..Trouble::of_run(Kind::Failed, &run, at) };
            let id = self.tx.advance(Counter::IncidentId).await?;
            let incident =
                Incident::after_outage(id, run.job_id, trouble, self.policy(subject), self.now);
            self.earlier.extend(self.incidents.insert(subject, incident));
            self.rename(subject);
        }
        Ok(())
    }

    pub async fn commit(mut self) -> Result<()> {
        for subject in Vec::from_iter(self.incidents.keys().copied()) {
            let (mut policy, now) = (self.policy(subject), self.now);
            if let Subject::Group(id) = subject {
                policy.is_paused = !self.tx.has_enabled_job(id).await?;
            }
            let event = self.incident(subject).and_then(|incident| incident.tick(policy, now));
            self.announce(subject, event);
            let was_open = self.stored.get(&subject).is_some_and(Incident::is_open);
            let incident = &self.incidents[&subject];
            let has_recovered = incident.calm.as_ref().is_some_and(|calm| calm.1.is_recovery());
            if was_open && !incident.is_open() && has_recovered && !incident.unhealed.is_empty() {
                self.hand_over(incident.group_id, Vec::from_iter(incident.unhealed.clone()))
                    .await?;
            }
        }
        let changed =
            self.incidents.values().filter(|&now| self.stored.get(&now.subject) != Some(now));
        self.tx.save_incidents(&self.earlier.iter().chain(changed).collect::<Vec<_>>()).await?;

        let channels = if self.events.is_empty() { Vec::new() } else { self.tx.channels().await? };
        let mut deliveries = Vec::new();
        for (event, incident) in std::mem::take(&mut self.events) {
            let group_id = incident.group_id;
            let (notice, emails) = self.compose(event, incident).await?;
            let delivery = |recipient| Delivery::new(recipient, notice.clone(), self.now);
            let group = self.directory.get(group_id);
            let serves = |channel: &&Channel| {
                group.map_or(channel.spec.all_groups, |group| channel.serves(group))
            };
            deliveries.extend(recipients(channels.iter().filter(serves), emails).map(delivery));
        }
        self.tx.add_deliveries(&deliveries).await?;
        self.tx.commit().await?;
        if !deliveries.is_empty() {
            self.node.hints.alarm.notify_one();
        }
        Ok(())
    }

    /// Also gives the jobs' own addresses: for an outage, those of all that it stops or has hit.
    async fn compose(
        &mut self,
        event: Event,
        mut incident: Incident,
    ) -> Result<(Notice, Vec<String>)> {
        let subject = incident.subject;
        if let Subject::Group(_) = subject {
            // An outage is summed up only now, with all that it has absorbed meanwhile.
            incident = self.incidents.get(&subject).cloned().unwrap_or(incident);
        }
        let summary = incident.summary(self.now);
        let mut notice = Notice {
            incident: Some(summary),
            reason: Some(incident.trouble.reason.clone()),
            ..Notice::new(event)
        };
        let emails = match subject {
            Subject::Job(id) => {
                // Also of a job that is deleted or moved, whose people are told that it is over.
                let mut job = match self.jobs.get(&id) {
                    Some(job) => Some(job.clone()),
                    None => self.tx.current_revisions(&[id]).await?.pop().map(Arc::new),
                };
                if job.take_if(|job| job.group_id != incident.group_id).is_some()
                    && let Some(revision) = incident.revision
                {
                    job = Some(self.node.jobs.get(&mut self.tx, id, revision).await?);
                }
                let alarm = job.map(|job| job.spec.alarm.clone()).unwrap_or_default();
                notice.log_lines = alarm.log_lines.unwrap_or(Alarm::DEFAULT_LOG_LINES);
                alarm.emails
            }
            Subject::Group(id) => {
                let mut ids = self.tx.enabled_jobs_of(id).await?;
                ids.extend(&incident.absorbed);
                let mut jobs = self.node.jobs.current(&mut self.tx, &ids).await?;
                jobs.retain(|_, job| job.group_id == id);
                let unhealed = incident.unhealed.iter().filter_map(|id| jobs.get(id));
                notice.jobs = unhealed.take(JOBS_NAMED).map(|job| job.spec.path()).collect();
                jobs.values().flat_map(|job| &job.spec.alarm.emails).cloned().collect()
            }
        };
        Ok((notice, emails))
    }
}

/// The channels and then `emails`, with no address twice.
pub(super) fn recipients<'a>(
    channels: impl Iterator<Item = &'a Channel>,
    emails: Vec<String>,
) -> impl Iterator<Item = Recipient> {
    let own = emails.into_iter().map(|email| Recipient { channel_id: None, address: Some(email) });
    let mut seen = HashSet::new();
    let is_new = move |to: &Recipient| {
        to.address.as_ref().is_none_or(|address| seen.insert(address.to_lowercase()))
    };
    channels.flat_map(Recipient::all_of).chain(own).filter(is_new)
}

fn name_after(incident: &mut Incident, job: &Job) {
    (incident.group_id, incident.revision) = (job.group_id, Some(job.revision));
    (incident.name, incident.owner) = (job.spec.path(), job.spec.owner.clone());
}
