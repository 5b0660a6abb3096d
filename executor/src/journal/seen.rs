//! The memory of triggers, at 24 bytes each.
//!
//! Triggers arrive nearly in the order of their `logDateTime`, so a sorted deque
//! inserts near its end and forgets from its front. Remembering where it stopped
//! forgetting means that an old trigger is never mistaken for a new one.

use std::collections::VecDeque;

use belfry_common::native::AttemptKey;

use super::record::{Answer, Record};

/// This many of the latest triggers are remembered, whatever their age.
const AT_LEAST: usize = 100_000;
/// Beyond those, triggers are remembered for this long ...
const RECENT_MILLIS: i64 = 3_600_000;
/// ... up to this many.
const AT_MOST: usize = 1_000_000;
/// A date this near to the clock is the present.
const PRESENT_MILLIS: u64 = 600_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recall {
    New,
    Answered(Answer),
    /// Older than the memory, so it may or may not be a repeat.
    TooOld,
}

#[derive(Clone, Copy)]
struct Entry {
    log_date_time: i64,
    log_id: i64,
    job_id: i32,
    answer: Answer,
}

impl Entry {
    fn key(&self) -> AttemptKey {
        AttemptKey { job_id: self.job_id, log_id: self.log_id, log_date_time: self.log_date_time }
    }
}

fn rank(key: AttemptKey) -> (i64, i64, i32) {
    (key.log_date_time, key.log_id, key.job_id)
}

#[derive(Default)]
pub struct Seen {
    entries: VecDeque<Entry>,
    forgotten: Option<AttemptKey>,
}

impl Seen {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn recall(&self, key: AttemptKey, now: i64) -> Recall {
        // Triggers were forgotten up to a time still to come, so all clocks ran ahead and have been
        // set right. One that bears the present time is of the new clock.
        let is_of_corrected_clock = |last: AttemptKey| {
            last.log_date_time > now && key.log_date_time.abs_diff(now) <= PRESENT_MILLIS
        };
        let may_be_forgotten = |last| rank(key) <= rank(last) && !is_of_corrected_clock(last);
        match self.search(key) {
            Ok(at) => Recall::Answered(self.entries[at].answer),
            Err(_) if self.forgotten.is_some_and(may_be_forgotten) => Recall::TooOld,
            Err(_) => Recall::New,
        }
    }

    /// The first answer stays.
    pub fn insert(&mut self, key: AttemptKey, answer: Answer) {
        if let Err(at) = self.search(key) {
            let AttemptKey { job_id, log_id, log_date_time } = key;
            self.entries.insert(at, Entry { log_date_time, log_id, job_id, answer });
        }
    }

    pub fn mark_forgotten(&mut self, key: AttemptKey) {
        if self.forgotten.is_none_or(|last| rank(last) < rank(key)) {
            self.forgotten = Some(key);
        }
    }

    pub fn trim(&mut self, now: i64) {
        // Those of a clock that ran ahead must not push out the present ones.
        let is_ahead = |entry: &Entry| entry.log_date_time > now + RECENT_MILLIS;
        let has_present = self.entries.front().is_some_and(|oldest| !is_ahead(oldest));
        while has_present && self.len() > AT_MOST && self.entries.back().is_some_and(is_ahead) {
            self.entries.pop_back();
        }
        while self.len() > AT_LEAST {
            let oldest = self.entries[0].key();
            if self.len() <= AT_MOST && oldest.log_date_time > now - RECENT_MILLIS {
                break;
            }
            self.entries.pop_front();
            // A date from a clock far ahead must not shut out the triggers of sound ones.
            if oldest.log_date_time <= now + RECENT_MILLIS {
                self.mark_forgotten(oldest);
            }
        }
        if self.entries.capacity() > 4 * self.len().max(1024) {
            self.entries.shrink_to(self.len().next_power_of_two());
        }
    }

    pub fn records(&self) -> impl Iterator<Item = Record> {
        let answers = self.entries.iter().map(|entry| Record::Answered(entry.key(), entry.answer));
        answers.chain(self.forgotten.map(Record::Forgotten))
    }

    fn search(&self, key: AttemptKey) -> Result<usize, usize> {
        if self.entries.back().is_none_or(|last| rank(last.key()) < rank(key)) {
            return Err(self.len());
        }
        self.entries.binary_search_by_key(&rank(key), |entry| rank(entry.key()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: usize) -> AttemptKey {
        AttemptKey { job_id: 1, log_id: number as i64, log_date_time: number as i64 }
    }

    #[test]
    fn the_memory_is_bounded_and_a_forgotten_trigger_is_never_new() {
        assert_eq!(size_of::<Entry>(), 24);
        let mut seen = Seen::default();
        let total = AT_MOST + 10;
        (0..total).for_each(|number| seen.insert(key(number), Answer::Accepted));

        seen.trim(total as i64);
        assert_eq!(seen.len(), AT_MOST);
        assert_eq!(seen.recall(key(9), i64::MAX), Recall::TooOld);
        assert_eq!(seen.recall(key(10), i64::MAX), Recall::Answered(Answer::Accepted));

        seen.trim(total as i64 + 100 * RECENT_MILLIS);
        assert_eq!(seen.len(), AT_LEAST);
        assert!(seen.entries.capacity() < 2 * AT_LEAST);
        assert_eq!(seen.recall(key(total - AT_LEAST - 1), i64::MAX), Recall::TooOld);
        assert_eq!(
            seen.recall(key(total - AT_LEAST), i64::MAX),
            Recall::Answered(Answer::Accepted)
        );
        assert_eq!(seen.recall(key(total), i64::MAX), Recall::New);
    }

    #[test]
    fn triggers_may_arrive_in_any_order_and_keep_their_first_answer() {
        let mut seen = Seen::default();
        seen.insert(key(5), Answer::Accepted);
        seen.insert(key(3), Answer::Discarded);
        seen.insert(key(3), Answer::Accepted);
        assert_eq!(seen.recall(key(3), i64::MAX), Recall::Answered(Answer::Discarded));
        assert_eq!(seen.recall(key(4), i64::MAX), Recall::New);
        assert_eq!(seen.recall(AttemptKey { log_date_time: 6, ..key(5) }, i64::MAX), Recall::New);
    }

    #[test]
    fn once_a_clock_that_ran_ahead_is_set_right_present_triggers_are_new() {
        let (now, ahead) = (10 * RECENT_MILLIS as usize, 34 * RECENT_MILLIS as usize);
        let mut seen = Seen::default();
        (0..AT_MOST + 10).for_each(|number| seen.insert(key(ahead + number), Answer::Accepted));
        seen.trim((ahead + AT_MOST) as i64);
        assert_eq!(seen.recall(key(now), now as i64), Recall::New);
        assert_eq!(seen.recall(key(ahead), now as i64), Recall::TooOld);
        seen.insert(key(now), Answer::Accepted);
        seen.trim(now as i64);
        assert_eq!(seen.recall(key(now), now as i64), Recall::Answered(Answer::Accepted));
    }
}
