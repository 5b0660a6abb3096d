//! What follows from a run's attempts: its retries, its state and its reason.

use std::collections::BTreeMap;

use super::{ItemCounts, Run, State};
use crate::base::Millis;
use crate::base::input::shorten;
use crate::base::time::timestamp;
use crate::jobs::job::Retry;
use crate::runs::attempt::{Attempt, Stop};
use crate::texts::{self, Text};

/// A run's reason is a summary; the attempt keeps the whole message.
const MAX_REASON_CHARS: usize = 500;
const MAX_QUOTED_ITEM_CHARS: usize = 80;

impl Run {
    /// Creates or cancels retries as the attempts call for, then derives the state and the reason.
    pub fn settle(&mut self, retry: &Retry, now: Millis) {
        if self.attempts.is_empty() {
            return;
        }
        let deciding = self.deciding_attempts();
        for position in 0..self.attempts.len() {
            let attempt = &self.attempts[position];
            if attempt.is_unsent() && self.attempts[deciding[&attempt.shard]].is_done() {
                cancel(&mut self.attempts[position], &texts::earlier_attempt_succeeded(), now);
            }
        }
        let mut unsuccessful = Vec::new();
        for position in deciding.into_values() {
            let attempt = &self.attempts[position];
            if attempt.state.is_failure() && self.may_retry(attempt, retry) {
                let at = now + retry.delay(attempt.number, attempt.id);
                let mut next = Attempt::new(attempt.number + 1, attempt.shard, at);
                let (tries, when) = (retry.count + 1, timestamp(at));
                next.message = texts::retry_due(next.number, tries, when, summary(attempt));
                next.item.clone_from(&attempt.item);
                self.attempts.push(next);
            } else if attempt.state.has_ended() && !attempt.is_done() {
                unsuccessful.push(position);
            }
        }
        self.settle_items();
        self.give_turns(now);
        (self.state, self.reason) = match self.live_attempts().max_by_key(|a| a.state as u8) {
            Some(attempt) => (self.live_state(attempt), self.live_reason(attempt)),
            None => self.outcome(&unsuccessful, retry),
        };
    }

    /// For each shard that is not settled, the position of its success or else of its last real attempt.
    pub(super) fn deciding_attempts(&self) -> BTreeMap<u32, usize> {
        self.deciding_among(|attempt| !attempt.is_settled)
    }

    /// As [`Self::deciding_attempts`], for each shard that is loaded.
    pub fn last_words(&self) -> impl Iterator<Item = (u32, &Attempt)> {
        self.deciding_among(|_| true)
            .into_iter()
            .map(|(shard, position)| (shard, &self.attempts[position]))
    }

    fn deciding_among(&self, counts: impl Fn(&Attempt) -> bool) -> BTreeMap<u32, usize> {
        let mut deciding = BTreeMap::new();
        for (position, attempt) in self.attempts.iter().enumerate().filter(|one| counts(one.1)) {
            let earlier = deciding.entry(attempt.shard).or_insert(position);
            let is_outdone = !self.attempts[*earlier].is_done()
                || attempt.state == State::Succeeded && self.attempts[*earlier].had_nothing_to_do();
            if is_outdone && !attempt.cancelled {
                *earlier = position;
            }
        }
        deciding
    }

    fn may_retry(&self, attempt: &Attempt, retry: &Retry) -> bool {
        // Another run's kill was to hit it, but it went wrong by itself first.
        let was_spared = |stop: &Stop| stop.is_for_another && attempt.state != State::Lost;
        attempt.number <= retry.count
            && attempt.stop.as_ref().is_none_or(was_spared)
            && self.details.kill.is_none()
            && self.details.retries_stopped.is_none()
            && !self.details.awaits_jobs
            && !self.state.has_ended()
    }

    /// A list that is being worked through is running, also between two items, unless it is held.
    fn live_state(&self, furthest: &Attempt) -> State {
        let has_got_going = || {
            self.state == State::Running || self.attempts.iter().any(|one| one.state.has_ended())
        };
        if self.open_list().is_some() && has_got_going() && !furthest.is_held() {
            State::Running
        } else {
            furthest.state
        }
    }

    fn live_reason(&self, attempt: &Attempt) -> Option<Text> {
        match (&self.details.kill, attempt.message.is_empty()) {
            (Some(kill), true) => Some(texts::stopping(kill)),
            (Some(kill), _) => Some(texts::stopping_with_news(kill, summary(attempt))),
            (None, true) => None,
            (None, _) => Some(summary(attempt)),
        }
    }

    fn outcome(&self, unsuccessful: &[usize], retry: &Retry) -> (State, Option<Text>) {
        // A failure outranks a kill or a skip, so that it is alarmed.
        let worst = unsuccessful
            .iter()
            .map(|&position| &self.attempts[position])
            .min_by_key(|attempt| (!attempt.state.is_failure(), attempt.state as u8));
        let counts = self.open_list().and(self.item_counts());
        let Some(attempt) = worst else { return self.outcome_without_fault(counts) };
        let mut reason = summary(attempt);
        if let Some((counts, item)) = counts.zip(attempt.item.as_ref()) {
            let (count, item) =
                (counts.failed + counts.killed, shorten(item, MAX_QUOTED_ITEM_CHARS));
            reason = match counts.not_begun {
                0 => texts::items_failed(count, counts.total, item, &reason),
                left => texts::items_left(left, counts.total, item, &reason),
            };
        } else if self.shards() > 1 {
            let (count, shards, shard) = (unsuccessful.len(), self.shards(), attempt.shard);
            reason = texts::shards_failed(count, shards, shard, &reason);
        }
        if let Some(why) = &self.details.retries_stopped
            && attempt.state.is_failure()
            && attempt.number <= retry.count
        {
            reason = texts::not_retried(&reason, why);
        }
        (attempt.state, Some(reason))
    }

    /// Each shard that was begun has succeeded, or has had nothing to do.
    fn outcome_without_fault(&self, items: Option<ItemCounts>) -> (State, Option<Text>) {
        if let Some(items) = items.filter(|items| items.not_begun > 0) {
            let left = texts::items_not_begun(items.not_begun, items.total);
            return match self.details.kill.as_ref().or(self.details.retries_stopped.as_ref()) {
                Some(kill) => (State::Killed, Some(texts::with_cause(kill, left))),
                None => (State::Failed, Some(left)),
            };
        }
        let has_worked = items.is_some_and(|items| items.succeeded > 0)
            || !self.details.done_shards.is_empty()
            || self.attempts.iter().any(|attempt| attempt.state == State::Succeeded);
        match self.attempts.iter().find(|attempt| !has_worked && attempt.had_nothing_to_do()) {
            Some(attempt) => (State::Skipped, Some(summary(attempt))),
            None => (State::Succeeded, None),
        }
    }
}

pub(super) fn cancel(attempt: &mut Attempt, why: &Text, now: Millis) {
    attempt.cancelled = true;
    attempt.end(State::Skipped, texts::retry_cancelled(why), now);
}

fn summary(attempt: &Attempt) -> Text {
    let short = |text: &str| shorten(text, MAX_REASON_CHARS);
    match (attempt.message.as_plain(), attempt.state) {
        (Some(""), State::TimedOut) => texts::timed_out(),
        (Some(""), state) => texts::no_message(state),
        (Some(said), _) => texts::executor_message(short(said)),
        (None, _) => attempt.message.map_plain(&short),
    }
}
