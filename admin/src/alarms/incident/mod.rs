//! One stretch of trouble of a job or a group, and when it is worth a message.

mod causes;
#[cfg(test)]
mod histories;
mod signal;
mod summary;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use self::causes::Causes;

pub use self::signal::{Deadline, Ending, IncidentEvent, Kind, Signal, Subject, Trouble};
pub use self::summary::{Phase, Standing, Summary};
use crate::base::time::{HOUR, MINUTE};
use crate::base::words::word_enum;
use crate::base::{GroupId, IncidentId, JobId, Millis, RunId};
use crate::runs::run::State;

/// The same trouble within this time of a recovery is flapping, and then takes this long to end.
pub const FLAP_WINDOW: Millis = HOUR;
/// An outage ends once executors have answered for this long. Its last losses turn up meanwhile.
pub const SETTLING: Millis = MINUTE;
/// Trouble that has come back without a message is told once it has lasted this long.
pub const LASTING: Millis = 5 * MINUTE;
const MAX_SLOW_RUNS: usize = 100;

word_enum!(
    /// What a message tells.
    Event {
        Opened = "opened",
        Worsened = "worsened",
        FailedAgain = "failed_again",
        Flapping = "flapping",
        Reminder = "reminder",
        Recovered = "recovered",
        /// It is over, but nothing has been seen to work.
        Closed = "closed",
        /// A hold without an end is still on.
        Held = "held",
        /// Work waits for a pool in which a lost attempt keeps a slot.
        SlotKept = "slot_kept",
        Test = "test",
    }
);

impl Event {
    pub fn is_an_end(self) -> bool {
        matches!(self, Self::Recovered | Self::Closed)
    }
}

/// How its job or group wants to be told, as things stand.
#[derive(Debug, Clone, Copy, Default)]
pub struct Policy {
    pub remind_after: Option<Millis>,
    pub every_failure: bool,
    pub is_paused: bool,
    pub is_deleted: bool,
}

/// A person, and a time: when they acknowledged, or until when they silenced.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub by: String,
    pub at: Millis,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incident {
    pub id: IncidentId,
    pub subject: Subject,
    pub group_id: GroupId,
    /// The job's `group/name`, or the group's app name.
    pub name: String,
    pub owner: String,
    /// The job's last revision in this group, which says whom to tell once it has left.
    #[serde(default)]
    pub revision: Option<i64>,
    pub opened_at: Millis,
    pub closed_at: Option<Millis>,
    /// The latest of its worst kind.
    pub trouble: Trouble,
    pub failures: i64,
    pub is_flapping: bool,
    pub acknowledged: Option<Mark>,
    pub silenced: Option<Mark>,
    /// Since when nothing is wrong, and why.
    pub calm: Option<(Millis, Ending)>,
    /// The jobs whose trouble an outage has absorbed, and those that have not succeeded since.
    pub absorbed: BTreeSet<JobId>,
    pub unhealed: BTreeSet<JobId>,
    /// The lowest and the highest id among its runs.
    runs: Option<(RunId, RunId)>,
    /// The kinds of trouble that it has had. A message is sent only for the first of each kind.
    kinds: BTreeSet<Kind>,
    #[serde(rename = "needs_relief")]
    needs_recovery: bool,
    slow_runs: BTreeSet<RunId>,
    remind_at: Option<Millis>,
    /// Something has gone wrong since the last message.
    has_news: bool,
    #[serde(default)]
    causes: Causes,
    /// When the problem came back, if no message has been sent about that yet.
    #[serde(default)]
    back_since: Option<Millis>,
    /// The last message that was sent said that it is over.
    #[serde(default)]
    is_thought_over: bool,
}

impl Incident {
    /// Its [`Event::Opened`] is due. The caller names it.
    pub fn open(
        id: IncidentId,
        subject: Subject,
        trouble: Trouble,
        policy: Policy,
        now: Millis,
    ) -> Self {
        let mut incident = Self {
            id,
            subject,
            group_id: 0,
            name: String::new(),
            owner: String::new(),
            revision: None,
            opened_at: trouble.at,
            closed_at: None,
            failures: (trouble.in_a_row - 1).max(0),
            trouble: trouble.clone(),
            is_flapping: false,
            acknowledged: None,
            silenced: None,
            calm: None,
            absorbed: BTreeSet::new(),
            unhealed: BTreeSet::new(),
            runs: None,
            kinds: BTreeSet::new(),
            needs_recovery: false,
            slow_runs: BTreeSet::new(),
            remind_at: None,
            has_news: false,
            causes: Causes::default(),
            back_since: None,
            is_thought_over: false,
        };
        incident.note(trouble);
        incident.tell(Event::Opened, policy, now);
        incident
    }

    /// For a job that an outage has left failed. The outage's last message has named it, so the
    /// next is a reminder, or news of a further failure.
    pub fn after_outage(
        id: IncidentId,
        job: JobId,
        trouble: Trouble,
        policy: Policy,
        now: Millis,
    ) -> Self {
        Self { is_thought_over: true, ..Self::open(id, Subject::Job(job), trouble, policy, now) }
    }

    pub fn is_open(&self) -> bool {
        self.closed_at.is_none()
    }

    pub fn is_silenced(&self, now: Millis) -> bool {
        self.silenced.as_ref().is_some_and(|mark| now < mark.at)
    }

    /// Whether `trouble` belongs to this incident rather than to a new one.
    pub fn covers(&self, trouble: &Trouble, now: Millis) -> bool {
        let recovered = self.calm.as_ref().is_some_and(|(_, ending)| ending.is_recovery());
        // The admins were away, which says nothing about the job.
        let is_a_misfire = trouble.kind == Kind::Missed && trouble.attempts == 0;
        self.closed_at.is_none_or(|closed_at| {
            recovered
                && trouble.kind == self.trouble.kind
                && !is_a_misfire
                && now - closed_at < FLAP_WINDOW
        })
    }

    pub fn record_trouble(
        &mut self,
        trouble: Trouble,
        policy: Policy,
        now: Millis,
    ) -> Option<Event> {
        // The job had recovered, so an earlier acknowledgement does not cover this problem.
        let is_back = self.calm.is_some() && trouble.kind != Kind::Missed;
        let is_worse =
            !self.kinds.contains(&trouble.kind) && (is_back || trouble.kind > self.trouble.kind);
        // An incident from format 1 has no list of causes, so its present one is compared too.
        let is_news =
            |&cause: &i64| Some(cause) != self.trouble.cause() && self.causes.is_news(cause, now);
        let new_cause = trouble.cause().filter(is_news);
        if let Some((calm_since, _)) = self.calm {
            self.back_since = Some(trouble.at.max(calm_since).min(now));
            self.trouble = trouble.clone();
        }
        if is_back {
            self.acknowledged = None;
        }
        let event = if self.closed_at.take().is_some() {
            (self.is_flapping, self.acknowledged) = (true, None);
            Some(Event::Flapping)
        } else if is_worse || new_cause.is_some() {
            new_cause.into_iter().for_each(|cause| self.causes.note(cause, Some(now)));
            self.acknowledged = None;
            Some(Event::Worsened)
        } else if self.is_thought_over && self.acknowledged.is_none() {
            Some(Event::Worsened)
        } else {
            let is_wanted = policy.every_failure && self.acknowledged.is_none();
            (is_wanted && trouble.kind == Kind::Failed).then_some(Event::FailedAgain)
        };
        self.note(trouble);
        self.tell(event?, policy, now)
    }

    fn note(&mut self, trouble: Trouble) {
        self.calm = None;
        self.kinds.insert(trouble.kind);
        self.count(&trouble);
        if trouble.kind != Kind::Slow {
            self.needs_recovery = true;
        } else if self.slow_runs.len() < MAX_SLOW_RUNS {
            self.slow_runs.extend(trouble.run_id);
        }
        if trouble.kind >= self.trouble.kind {
            self.trouble = trouble;
        }
    }

    /// Whether this outage is the cause, though its group's executors answer again.
    pub fn explains(&self, trouble: &Trouble) -> bool {
        let began_before = |&(back_at, _): &(Millis, _)| trouble.due_at <= Some(back_at);
        let is_of_its_kind = self.trouble.kind == Kind::NoExecutors || trouble.is_a_loss();
        self.is_open() && is_of_its_kind && self.calm.as_ref().is_none_or(began_before)
    }

    pub fn absorb(&mut self, job: JobId, trouble: &Trouble) {
        self.count(trouble);
        self.absorbed.insert(job);
        self.unhealed.insert(job);
    }

    fn count(&mut self, trouble: &Trouble) {
        self.failures += i64::from(trouble.kind == Kind::Failed);
        self.has_news = true;
        if let Some(id) = trouble.run_id {
            self.runs = Some(self.runs.map_or((id, id), |(low, high)| (low.min(id), high.max(id))));
        }
    }

    /// Whether that run, if it went wrong, is among those that it is about.
    pub fn spans(&self, job: JobId, run: RunId) -> bool {
        (self.subject == Subject::Job(job) || self.absorbed.contains(&job))
            && self.runs.is_some_and(|(low, high)| (low..=high).contains(&run))
    }

    /// Takes any event but trouble. [`Self::tick`] then says whether it is over.
    pub fn record_event(&mut self, change: IncidentEvent, now: Millis) {
        if !self.is_open() {
            return;
        }
        let ending = match change {
            IncidentEvent::Recovery(ending) => {
                self.failures -=
                    i64::from(matches!(ending, Ending::Corrected { .. }) && self.failures > 0);
                self.needs_recovery = false;
                ending
            }
            IncidentEvent::SlowRunEnded { run_id, state } if self.slow_runs.remove(&run_id) => {
                match state {
                    State::Succeeded => Ending::Succeeded { run_id },
                    state => Ending::SlowRunEnded { run_id, state },
                }
            }
            IncidentEvent::FailureWithdrawn => return self.failures = (self.failures - 1).max(1),
            _ => return,
        };
        if !self.needs_recovery && self.slow_runs.is_empty() {
            self.calm.get_or_insert((now, ending));
            self.back_since = None;
        }
    }

    /// Closes it, or tells of it, if the time has come.
    pub fn tick(&mut self, policy: Policy, now: Millis) -> Option<Event> {
        if self.is_open() && policy.is_deleted {
            return self.close(Ending::Deleted, now);
        }
        if self.wake_at()? > now {
            return None;
        }
        match self.calm.clone() {
            // It stays open, so that a further failure is silent too.
            Some((_, ending)) if self.is_silenced(now) => return self.tell_end(&ending),
            Some((since, ending)) if since + self.closing_time() > now => {
                return self.tell_end(&ending);
            }
            Some((_, ending)) => return self.close(ending, now),
            None => {}
        }
        if self.back_since.is_some_and(|since| since + LASTING <= now) {
            return self.tell(Event::Worsened, policy, now);
        }
        // Nobody waits for a paused job to succeed, and a missed time is past.
        if (policy.is_paused || self.trouble.kind == Kind::Missed) && !self.has_news {
            self.remind_at = policy.remind_after.map(|interval| now + interval);
            return None;
        }
        self.tell(Event::Reminder, policy, now)
    }

    pub fn close(&mut self, ending: Ending, now: Millis) -> Option<Event> {
        let is_by_hand = matches!(ending, Ending::ByHand { .. });
        let event = self.tell_end(&ending).or(is_by_hand.then_some(Event::Closed));
        let since = self.calm.as_ref().filter(|calm| calm.1 == ending).map_or(now, |calm| calm.0);
        (self.closed_at, self.calm) = (Some(now), Some((since, ending)));
        event
    }

    /// A time that is past ends a silence. What is wrong at its end gets a reminder.
    pub fn silence(&mut self, mark: Mark) {
        self.remind_at = Some(mark.at);
        self.silenced = Some(mark);
    }

    /// For how long nothing must be wrong before it closes.
    fn closing_time(&self) -> Millis {
        if self.is_flapping { FLAP_WINDOW } else { self.settling_time() }
    }

    fn settling_time(&self) -> Millis {
        if self.subject.job_id().is_some() { 0 } else { SETTLING }
    }

    /// When [`Self::tick`] has something to do.
    pub fn wake_at(&self) -> Option<Millis> {
        let silence_end = self.silenced.as_ref().map_or(Millis::MIN, |mark| mark.at);
        match self.calm {
            _ if !self.is_open() => None,
            // A silence holds back bad news only, and flapping cannot flood through it.
            Some((since, _))
                if !self.is_thought_over && since + self.settling_time() < silence_end =>
            {
                Some(since + self.settling_time())
            }
            Some((since, _)) => Some(silence_end.max(since + self.closing_time())),
            None if self.acknowledged.is_some() => None,
            None => {
                let lasting = self.back_since.map(|since| since + LASTING);
                self.remind_at.into_iter().chain(lasting).min().map(|at| at.max(silence_end))
            }
        }
    }

    fn tell(&mut self, event: Event, policy: Policy, now: Millis) -> Option<Event> {
        if self.is_silenced(now) {
            return None;
        }
        self.trouble.cause().into_iter().for_each(|cause| self.causes.note(cause, None));
        (self.has_news, self.back_since, self.is_thought_over) = (false, None, false);
        self.remind_at = policy.remind_after.map(|interval| now + interval);
        Some(event)
    }

    fn tell_end(&mut self, ending: &Ending) -> Option<Event> {
        let event = if ending.is_recovery() { Event::Recovered } else { Event::Closed };
        // After an admin's outage, each of hundreds of jobs would report its next success.
        let is_only_missed = self.trouble.kind == Kind::Missed && self.kinds.len() == 1;
        (!std::mem::replace(&mut self.is_thought_over, true) && !is_only_missed).then_some(event)
    }
}
