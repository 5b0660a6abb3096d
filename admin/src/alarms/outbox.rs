//! Messages on their way, and how fast each recipient gets them.

use serde::{Deserialize, Serialize};

use super::channel::{Channel, ChannelKind};
use super::incident::{Event, Summary};
use crate::base::time::{DAY, HOUR, MINUTE, SECOND};
use crate::base::words::word_enum;
use crate::base::{ChannelId, IncidentId, Millis, RunId};
use crate::holds::hold::HoldId;
use crate::texts::Text;

/// Longer than a send can take, so that no second admin sends the same.
pub const LEASE: Millis = 45 * SECOND;
/// A message that could not be sent for this long is dropped.
pub const SHELF_LIFE: Millis = 7 * DAY;
/// Both are within the limits of every chat service.
const GAP: Millis = SECOND;
const PER_MINUTE: u32 = 10;
const DIGEST_GAP: Millis = 15 * SECOND;
/// More than this many at once become a digest.
const MAX_SINGLES: usize = 3;

/// One place that messages go to, in order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Recipient {
    /// `None` for a job's own address.
    pub channel_id: Option<ChannelId>,
    /// For mail, where each address stands alone, so that a dead one holds up no other.
    pub address: Option<String>,
}

impl Recipient {
    pub fn all_of(channel: &Channel) -> Vec<Self> {
        let recipient = |address| Self { channel_id: Some(channel.id), address };
        match channel.spec.kind {
            ChannelKind::Mail => {
                channel.spec.emails.iter().cloned().map(Some).map(recipient).collect()
            }
            _ => vec![recipient(None)],
        }
    }
}

/// What a message is to say, as it was when that happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    pub event: Event,
    /// `None` for a test, a hold and a slot.
    pub incident: Option<Summary>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<HeldSubject>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<KeptSlot>,
    /// The hold's or the incident's, for its reader's language. Format 1 has only the English one.
    #[serde(default)]
    pub reason: Option<Text>,
    /// The first of an outage's unrecovered jobs.
    pub jobs: Vec<String>,
    pub log_lines: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldSubject {
    pub id: HoldId,
    /// Of the job or group. `None` for everything.
    pub name: Option<String>,
    pub author: String,
    pub since: jiff::Timestamp,
}

/// A lost run that keeps a slot which others wait for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptSlot {
    pub pools: Vec<String>,
    /// How many attempts wait for them.
    pub waiting: usize,
    pub lost_at: jiff::Timestamp,
    /// `None` for the people of another group.
    pub run: Option<LostRun>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LostRun {
    pub id: RunId,
    pub job: String,
    pub executor: String,
}

impl Notice {
    /// One that says nothing but its event.
    pub fn new(event: Event) -> Self {
        let jobs = Vec::new();
        Self { event, incident: None, hold: None, slot: None, reason: None, jobs, log_lines: 0 }
    }

    /// The same for notices of which the later makes the earlier needless.
    pub fn subject(&self) -> [Option<i64>; 3] {
        let slot = self.slot.as_ref().map(|slot| slot.run.as_ref().map_or(0, |run| run.id));
        [self.incident_id(), self.hold.as_ref().map(|hold| hold.id), slot]
    }

    pub fn incident_id(&self) -> Option<IncidentId> {
        self.incident.as_ref().map(|incident| incident.id)
    }
}

word_enum!(DeliveryState {
    Waiting = "waiting",
    Sent = "sent",
    /// Sent as part of a digest.
    Digested = "digested",
    /// While its recipient was broken, a later message about the incident took its place.
    Superseded = "superseded",
    Dropped = "dropped",
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Delivery {
    /// 0 until it is stored.
    pub id: i64,
    pub recipient: Recipient,
    pub created_at: Millis,
    pub notice: Notice,
    pub state: DeliveryState,
    pub tries: i64,
    pub tried_at: Option<Millis>,
    /// Why the last try failed.
    pub problem: Option<Text>,
}

impl Delivery {
    pub fn new(recipient: Recipient, notice: Notice, now: Millis) -> Self {
        let state = DeliveryState::Waiting;
        Self {
            id: 0,
            recipient,
            created_at: now,
            notice,
            state,
            tries: 0,
            tried_at: None,
            problem: None,
        }
    }
}

/// The pace and health of one recipient.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pace {
    /// An admin is sending until then, unless it has died.
    pub leased_until: Millis,
    pub paused_until: Millis,
    pub broken_since: Option<Millis>,
    pub problem: Option<Text>,
    failures: u32,
    minute_began: Millis,
    sent_in_minute: u32,
}

impl Pace {
    pub fn not_before(&self) -> Millis {
        self.leased_until.max(self.paused_until)
    }

    /// How many of the `waiting` go into the next message.
    pub fn batch(&self, waiting: usize) -> usize {
        if waiting > MAX_SINGLES || self.broken_since.is_some() { waiting } else { waiting.min(1) }
    }

    /// A digest is followed by a quiet while, in which the next one gathers.
    pub fn succeed(&mut self, was_digest: bool, now: Millis) {
        if !(0..MINUTE).contains(&(now - self.minute_began)) {
            (self.minute_began, self.sent_in_minute) = (now, 0);
        }
        self.sent_in_minute += 1;
        (self.failures, self.broken_since, self.problem) = (0, None, None);
        self.paused_until = match self.sent_in_minute {
            // A whole minute, as the services count over any 60 s.
            PER_MINUTE.. => now + MINUTE,
            _ if was_digest => now + DIGEST_GAP,
            _ => now + GAP,
        };
    }

    pub fn fail(
        &mut self,
        cause: &Text,
        is_lasting: bool,
        retry_after: Option<Millis>,
        now: Millis,
    ) {
        let longest = if is_lasting { 30 * MINUTE } else { 5 * MINUTE };
        let backoff = ((5 * SECOND) << self.failures.min(16)).min(longest);
        self.paused_until = now + backoff.max(retry_after.unwrap_or(0).min(HOUR));
        self.failures = self.failures.saturating_add(1);
        self.mark_broken(cause, now);
    }

    pub fn mark_broken(&mut self, cause: &Text, now: Millis) {
        self.broken_since.get_or_insert(now);
        self.problem = Some(cause.clone());
    }

    /// Someone may have mended it, so the next try does not wait.
    pub fn hurry(&mut self) {
        if self.broken_since.is_some() {
            (self.paused_until, self.failures) = (0, 0);
        }
    }

    /// It has had all the messages that a minute allows.
    pub fn is_spent(&self, now: Millis) -> bool {
        self.sent_in_minute >= PER_MINUTE && self.broken_since.is_none() && now < self.paused_until
    }
}
