//! What the journal's records add up to.

use std::collections::HashMap;
use std::sync::Arc;

use belfry_common::native::{AttemptKey, Ending, Outcome};

use super::record::{ANSWERED_BYTES, Answer, ENDED_BYTES, Record};
use super::seen::{Recall, Seen};

/// What is kept of a result's message when the disk has no room for all of it.
pub const SHORT_MESSAGE_BYTES: usize = 200;
const IN_DOUBT: &str =
    "the executor's journal was damaged, so this attempt may or may not have run";

/// How far an attempt has come whose result no admin has acknowledged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stage {
    Queued,
    Started(i64),
    Ended(Ending, Arc<str>),
}

#[derive(Default)]
pub struct Ledger {
    seen: Seen,
    open: HashMap<AttemptKey, Stage>,
    message_bytes: usize,
}

impl Ledger {
    pub fn apply(&mut self, record: Record) {
        let replaced = match record {
            Record::Answered(key, answer) => return self.seen.insert(key, answer),
            Record::Forgotten(key) => return self.seen.mark_forgotten(key),
            Record::Queued(key) => {
                self.seen.insert(key, Answer::Accepted);
                self.open.insert(key, Stage::Queued)
            }
            Record::Started(key, at) => self.open.insert(key, Stage::Started(at)),
            Record::Ended(key, ending, message) => {
                self.message_bytes += message.len();
                self.open.insert(key, Stage::Ended(ending, message))
            }
            Record::Acknowledged(key) => self.open.remove(&key),
        };
        if let Some(Stage::Ended(_, message)) = replaced {
            self.message_bytes -= message.len();
        }
    }

    /// A later record of an attempt shows that it was accepted, should the first one be lost.
    pub fn infer_acceptance(&mut self, record: &Record) {
        if let Record::Started(key, _) | Record::Ended(key, ..) | Record::Acknowledged(key) = record
        {
            self.seen.insert(*key, Answer::Accepted);
        }
    }

    /// Ends the queued attempts as interrupted. With records missing, any of them may have
    /// started, and handing it back could run it twice.
    pub fn doubt_the_queued(&mut self, now: i64) {
        let ending = Ending { outcome: Outcome::Interrupted, started_at: None, finished_at: now };
        let queued = self.open.iter().filter(|(_, stage)| **stage == Stage::Queued);
        for key in queued.map(|(&key, _)| key).collect::<Vec<_>>() {
            self.apply(Record::Ended(key, ending, IN_DOUBT.into()));
        }
    }

    pub fn recall(&self, key: AttemptKey) -> Recall {
        match self.seen.recall(key, crate::clock::now()) {
            Recall::TooOld if self.open.contains_key(&key) => Recall::Answered(Answer::Accepted),
            recall => recall,
        }
    }

    pub fn open(&self) -> &HashMap<AttemptKey, Stage> {
        &self.open
    }

    /// The total size of the messages that wait for an admin.
    pub fn message_bytes(&self) -> usize {
        self.message_bytes
    }

    pub fn trim(&mut self, now: i64) {
        self.seen.trim(now);
    }

    /// The size of a snapshot once every open attempt has ended with a short message.
    pub fn space_needed(&self) -> u64 {
        let open = self.open.len() * (ENDED_BYTES + SHORT_MESSAGE_BYTES);
        ((self.seen.len() + 1) * ANSWERED_BYTES + open) as u64
    }

    /// Appends records that add up to this ledger, with messages cut to `message_limit` bytes.
    pub fn snapshot(&self, message_limit: usize, out: &mut Vec<u8>) {
        out.reserve(self.space_needed() as usize);
        self.seen.records().for_each(|record| record.encode(out));
        for (&key, stage) in &self.open {
            let record = match stage {
                Stage::Queued => Record::Queued(key),
                Stage::Started(at) => Record::Started(key, *at),
                Stage::Ended(ending, message) => {
                    let kept = &message[..message.floor_char_boundary(message_limit)];
                    Record::Ended(key, *ending, kept.into())
                }
            };
            record.encode(out);
        }
    }
}
