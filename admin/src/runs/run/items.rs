//! A run that works through a list. Each item is a shard.
//!
//! An item gets its first attempt when its turn comes. Once its outcome can no longer change, it is
//! *settled*: counted here, and left out whenever the run is loaded. So a step costs the same
//! however long the list is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Run, State};
use crate::base::Millis;
use crate::jobs::for_each::ItemList;
use crate::jobs::job::Job;
use crate::runs::attempt::{Attempt, PARKED};
use crate::texts;

/// Besides those under way, so many items may wait for their retries. Further ones wait to begin.
const MAX_AWAITING_RETRY: usize = 200;
/// More than a follower can take, so that one fails rather than reads a part.
const KEPT_RESULT_BYTES: usize = 2 * crate::jobs::for_each::MAX_LIST_BYTES;

/// A run's items, which never change.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worklist {
    pub texts: ItemList,
    /// The results of those that an earlier run has done, by their shards.
    pub done: BTreeMap<u32, String>,
    /// Those of them that had nothing to do.
    pub skipped: BTreeSet<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Items {
    pub total: u32,
    pub concurrency: u32,
    /// The list is the run's own, and not the one in its job's revision.
    pub has_own_list: bool,
    /// The shard to begin next. `None` until the run has been let through.
    pub next: Option<u32>,
    pub done_before: u32,
    skipped_before: u32,
    /// How many settled items have ended in each state.
    settled: Vec<(State, u32)>,
    /// The earliest start and the latest end among them.
    pub(super) started_at: Option<Millis>,
    pub(super) finished_at: Option<Millis>,
    /// No executor could be found for one, or the job was deleted, so the rest are not begun.
    is_given_up: bool,
    /// A transaction loads it. Elsewhere it is empty unless it was asked for.
    #[serde(skip)]
    pub list: Arc<Worklist>,
}

/// How many of a run's items stand how.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ItemCounts {
    pub total: u32,
    /// With those that an earlier run has done.
    pub succeeded: u32,
    /// Failed, timed out or lost.
    pub failed: u32,
    pub killed: u32,
    pub skipped: u32,
    /// Sent, or waiting for an executor, a pool or a retry.
    pub under_way: u32,
    pub not_begun: u32,
}

/// What a follower is told of one item.
#[derive(Debug, Clone, Serialize)]
pub struct ItemResult {
    pub item: String,
    pub state: State,
    pub message: String,
}

impl Items {
    pub fn new(list: Worklist, has_own_list: bool, concurrency: u32) -> Box<Self> {
        Box::new(Self {
            total: list.texts.len() as u32,
            done_before: list.done.len() as u32,
            skipped_before: list.skipped.len() as u32,
            concurrency,
            has_own_list,
            list: Arc::new(list),
            ..Self::default()
        })
    }

    /// The first try of the next item that is still to be done.
    fn begin_next(&mut self, now: Millis) -> Option<Attempt> {
        let shard = (self.next?..self.total).find(|shard| !self.list.done.contains_key(shard))?;
        let item = self.list.texts.get(shard as usize)?.clone();
        self.next = Some(shard + 1);
        let mut attempt = Attempt { item: Some(item), ..Attempt::new(1, shard, now) };
        attempt.pending.has_turn = true;
        Some(attempt)
    }

    fn count_settled(&mut self, state: State) {
        match self.settled.iter_mut().find(|count| count.0 == state) {
            Some(count) => count.1 += 1,
            None => self.settled.push((state, 1)),
        }
    }
}

impl Run {
    /// Gives a new run of `job` a list of its own.
    pub fn with_items(mut self, job: &Job, list: Worklist) -> Self {
        if list.texts.is_empty() {
            return self.never_tried(State::Skipped, texts::nothing_to_do(texts::list_is_empty()));
        }
        let concurrency = job.spec.for_each.as_ref().and_then(|for_each| for_each.concurrency);
        self.details.items = Some(Items::new(list, true, concurrency.unwrap_or(1)));
        self
    }

    /// Leaves out the items that `earlier`, which is whole, has done, unless it has done them all.
    pub fn with_items_left_by(self, job: &Job, earlier: &Self) -> Self {
        let Some(items) = earlier.details.items.as_ref().filter(|_| job.spec.for_each.is_some())
        else {
            return self;
        };
        let (mut done, mut room) = (earlier.results_by_shard(), KEPT_RESULT_BYTES);
        if done.len() == items.total as usize {
            done.clear();
        }
        for message in done.values_mut() {
            message.truncate(message.floor_char_boundary(room));
            room -= message.len();
        }
        if done.is_empty() && !items.has_own_list {
            return self;
        }
        let idle = earlier
            .last_words()
            .filter(|(_, attempt)| attempt.had_nothing_to_do())
            .map(|(shard, _)| shard);
        let skipped = idle
            .chain(items.list.skipped.iter().copied())
            .filter(|shard| done.contains_key(shard))
            .collect();
        self.with_items(job, Worklist { texts: items.list.texts.clone(), done, skipped })
    }

    /// Makes the run's one attempt that of its first item, once the run is let through.
    pub fn open_items(&mut self, now: Millis) {
        let Some(items) = self.details.items.as_mut().filter(|items| items.next.is_none()) else {
            return;
        };
        (items.next, self.details.shards) = (Some(0), Some(items.total));
        if let Some((first, only)) = items.begin_next(now).zip(self.attempts.first_mut()) {
            *only = Attempt { id: only.id, ..first };
        }
        self.give_turns(now);
    }

    pub fn begin_no_more_items(&mut self) {
        self.details.items.iter_mut().for_each(|items| items.is_given_up = true);
    }

    pub(super) fn open_list(&self) -> Option<&Items> {
        self.details.items.as_deref().filter(|items| items.next.is_some())
    }

    /// Lets items go until `concurrency` are under way: first retries that are due, then new ones.
    pub(super) fn give_turns(&mut self, now: Millis) {
        let is_called_off = self.state.has_ended() || self.details.kill.is_some();
        let Some(items) = self.details.items.as_mut().filter(|items| items.next.is_some()) else {
            return;
        };
        let has_turn = |one: &&Attempt| one.is_in_flight() || one.pending.has_turn;
        let limit = items.concurrency as usize;
        let mut room = limit.saturating_sub(self.attempts.iter().filter(has_turn).count());
        let mut awaiting_retry = 0;
        for retry in self.attempts.iter_mut().filter(|one| one.is_unsent() && !one.pending.has_turn)
        {
            let is_due = retry.is_due(now) || retry.pending.wake_at == PARKED;
            if is_due && room > 0 {
                (retry.pending.has_turn, retry.pending.wake_at, room) = (true, now, room - 1);
                continue;
            } else if is_due {
                retry.hold(texts::waiting_for_other_items(limit), PARKED);
            }
            awaiting_retry += 1;
        }
        if !is_called_off && !items.is_given_up && awaiting_retry < MAX_AWAITING_RETRY {
            self.attempts.extend(std::iter::from_fn(|| items.begin_next(now)).take(room));
        }
    }

    /// Settles the items whose outcome is final. The first of those that ended in each way stays
    /// loaded, as the run's reason and its alarm tell of it.
    pub(super) fn settle_items(&mut self) {
        if self.open_list().is_none() {
            return;
        }
        let may_change = |one: &&Attempt| {
            !one.state.has_ended() || one.state == State::Lost || one.is_kill_inferred
        };
        let mut kept =
            BTreeSet::from_iter(self.attempts.iter().filter(may_change).map(|one| one.shard));
        let (mut deciding, mut told) = (self.deciding_attempts(), Vec::new());
        let lacks_executor = deciding
            .values()
            .map(|&position| &self.attempts[position])
            .any(|one| one.found_no_executor && !kept.contains(&one.shard));
        // The first attempt is stored in the run's own row.
        kept.extend(self.attempts.first().map(|first| first.shard));
        deciding.retain(|shard, position| {
            let attempt = &self.attempts[*position];
            let is_first = !attempt.is_done() && !told.contains(&attempt.state);
            told.extend(is_first.then_some(attempt.state));
            !is_first && !kept.contains(shard)
        });
        let Some(items) = &mut self.details.items else { return };
        items.is_given_up |= lacks_executor;
        deciding.values().for_each(|&position| items.count_settled(self.attempts[position].state));
        for attempt in self.attempts.iter_mut().filter(|one| deciding.contains_key(&one.shard)) {
            attempt.is_settled = true;
            items.started_at = items.started_at.into_iter().chain(attempt.started_at).min();
            items.finished_at = items.finished_at.max(attempt.finished_at);
        }
    }

    /// `None` for a run without items.
    pub fn item_counts(&self) -> Option<ItemCounts> {
        let items = self.details.items.as_ref()?;
        let mut counts = ItemCounts {
            total: items.total,
            succeeded: items.done_before - items.skipped_before,
            skipped: items.skipped_before,
            ..Default::default()
        };
        let loaded = self.deciding_attempts().into_values().filter(|_| items.next.is_some());
        let loaded = loaded.map(|position| (self.attempts[position].state, 1));
        counts.not_begun = items.total - items.done_before;
        for (state, count) in loaded.chain(items.settled.iter().copied()) {
            *match state {
                State::Succeeded => &mut counts.succeeded,
                State::Failed | State::TimedOut | State::Lost => &mut counts.failed,
                State::Killed => &mut counts.killed,
                State::Skipped => &mut counts.skipped,
                State::Waiting | State::Queued | State::Running => &mut counts.under_way,
            } += count;
            counts.not_begun = counts.not_begun.saturating_sub(count);
        }
        Some(counts)
    }

    /// Of a run that is whole.
    pub fn undone_items(&self) -> impl Iterator<Item = &String> {
        let done = self.results_by_shard();
        let all = self.details.items.iter().flat_map(|items| (0..).zip(&*items.list.texts));
        all.filter(move |(shard, _)| !done.contains_key(shard)).map(|(_, item)| item)
    }

    /// Of a run that is whole, for each item that was begun or is done.
    pub fn item_results(&self) -> Vec<ItemResult> {
        let Some(items) = self.open_list() else { return Vec::new() };
        let state = |shard| {
            if items.list.skipped.contains(&shard) { State::Skipped } else { State::Succeeded }
        };
        let before =
            items.list.done.iter().map(|(&shard, said)| (shard, (state(shard), said.clone())));
        let mut outcomes = BTreeMap::from_iter(before);
        for (shard, attempt) in self.last_words() {
            outcomes.insert(shard, (attempt.state, attempt.message.english()));
        }
        let result = |(shard, (state, message)): (u32, _)| {
            Some(ItemResult { item: items.list.texts.get(shard as usize)?.clone(), state, message })
        };
        outcomes.into_iter().filter_map(result).collect()
    }
}
