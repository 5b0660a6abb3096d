//! The one way to change incidents: a transaction that also writes the messages about them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::directory::Directory;
use crate::model::alarm::Alarm;
use crate::model::channel::Channel;
use crate::model::incident::{Event, Incident, Policy, Sign, Subject, Summary, Trouble};
use crate::model::job::Job;
use crate::model::outbox::{Delivery, Notice, Recipient};
use crate::model::time::SECOND;
use crate::model::{GroupId, JobId, Millis};
use crate::node::Node;
use crate::store::{Counter, Result, Tx};

/// How many of an outage's jobs a message names.
const JOBS_NAMED: usize = 10;

pub struct Desk<'a> {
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
    /// An outage is summed up only at the commit, with all that it has absorbed by then.
    events: Vec<(Subject, Event, Option<Summary>)>,
}

impl<'a> Desk<'a> {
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
        Ok(Self { tx, now, node, directory, jobs, incidents, stored, earlier, events })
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

    pub async fn suffer(&mut self, subject: Subject, trouble: Trouble) -> Result<()> {
        let (policy, now) = (self.policy(subject), self.now);
        if policy.is_deleted {
            return Ok(());
        }
        let event = match self.incident(subject).filter(|known| known.covers(&trouble, now)) {
            Some(incident) => incident.suffer(trouble, policy, now),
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

    /// An open incident follows its job to another group, name or owner.
    fn rename(&mut self, subject: Subject) {
        let names = match (subject, self.job(subject)) {
            (_, Some(job)) => (job.group_id, job.spec.path(), job.spec.owner.clone()),
            (Subject::Group(id), _) if self.directory.get(id).is_some() => {
                (id, self.directory.app(id).to_owned(), String::new())
            }
            _ => return,
        };
        if let Some(incident) = self.incident(subject).filter(|incident| incident.is_open()) {
            (incident.group_id, incident.name, incident.owner) = names;
        }
    }

    pub fn ease(&mut self, subject: Subject, sign: Sign) {
        if let (Some(job), Sign::Relief(_)) = (self.job(subject).cloned(), &sign)
            && let Some(outage) = self.incident(Subject::Group(job.group_id))
        {
            outage.unhealed.remove(&job.id);
        }
        self.rename(subject);
        let (policy, now) = (self.policy(subject), self.now);
        if let Some(incident) = self.incident(subject) {
            incident.ease(sign, now);
            let event = incident.tick(policy, now);
            self.announce(subject, event);
        }
    }

    pub fn announce(&mut self, subject: Subject, event: Option<Event>) {
        if let (Some(event), Some(incident)) = (event, self.incidents.get(&subject)) {
            let summary = matches!(subject, Subject::Job(_)).then(|| incident.summary(self.now));
            self.events.push((subject, event, summary));
        }
    }

    pub async fn commit(mut self) -> Result<()> {
        for subject in Vec::from_iter(self.incidents.keys().copied()) {
            let (mut policy, now) = (self.policy(subject), self.now);
            if let Subject::Group(id) = subject {
                policy.is_paused = !self.tx.has_enabled_job(id).await?;
            }
            let event = self.incident(subject).and_then(|incident| incident.tick(policy, now));
            self.announce(subject, event);
        }
        let changed =
            self.incidents.values().filter(|&now| self.stored.get(&now.subject) != Some(now));
        self.tx.save_incidents(&self.earlier.iter().chain(changed).collect::<Vec<_>>()).await?;

        let channels = if self.events.is_empty() { Vec::new() } else { self.tx.channels().await? };
        let mut deliveries = Vec::new();
        for (subject, event, summary) in std::mem::take(&mut self.events) {
            let (notice, emails) = self.compose(subject, event, summary).await?;
            let group_id =
                self.job(subject).map_or(self.incidents[&subject].group_id, |job| job.group_id);
            let delivery = |recipient| Delivery::new(recipient, notice.clone(), self.now);
            deliveries.extend(self.recipients(&channels, group_id, emails).map(delivery));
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
        subject: Subject,
        event: Event,
        summary: Option<Summary>,
    ) -> Result<(Notice, Vec<String>)> {
        let incident = &self.incidents[&subject];
        let summary = summary.unwrap_or_else(|| incident.summary(self.now));
        let mut notice = Notice { event, incident: Some(summary), jobs: Vec::new(), log_lines: 0 };
        let emails = match subject {
            Subject::Job(id) => {
                // Also of a deleted job, whose people are told that it is over.
                let job = match self.jobs.get(&id) {
                    Some(job) => Some(job.spec.alarm.clone()),
                    None => self.tx.current_revisions(&[id]).await?.pop().map(|job| job.spec.alarm),
                };
                let alarm = job.unwrap_or_default();
                notice.log_lines = alarm.log_lines.unwrap_or(Alarm::DEFAULT_LOG_LINES);
                alarm.emails
            }
            Subject::Group(id) => {
                let mut ids = self.tx.enabled_jobs_of(id).await?;
                ids.extend(&incident.absorbed);
                let jobs = self.node.jobs.current(&mut self.tx, &ids).await?;
                let unhealed = incident.unhealed.iter().filter_map(|id| jobs.get(id));
                notice.jobs = unhealed.take(JOBS_NAMED).map(|job| job.spec.path()).collect();
                jobs.values().flat_map(|job| &job.spec.alarm.emails).cloned().collect()
            }
        };
        Ok((notice, emails))
    }

    /// The group's channels and then `emails`, with no address twice.
    fn recipients(
        &self,
        channels: &[Channel],
        group_id: GroupId,
        emails: Vec<String>,
    ) -> impl Iterator<Item = Recipient> {
        let group = self.directory.get(group_id);
        let serves = move |channel: &&Channel| {
            group.map_or(channel.spec.all_groups, |group| channel.serves(group))
        };
        let own =
            emails.into_iter().map(|email| Recipient { channel_id: None, address: Some(email) });
        let mut seen = HashSet::new();
        let is_new = move |to: &Recipient| {
            to.address.as_ref().is_none_or(|address| seen.insert(address.to_lowercase()))
        };
        channels.iter().filter(serves).flat_map(Recipient::all_of).chain(own).filter(is_new)
    }
}
