//! One serial queue for each lane, sharing a bounded number of slots.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use belfry_common::native::AttemptKey;

use super::attempt::{Attempt, Lane};

#[derive(Default)]
pub struct Queues {
    running: BTreeMap<Lane, Arc<Attempt>>,
    /// Holds no empty queue.
    waiting: BTreeMap<Lane, VecDeque<Arc<Attempt>>>,
    /// Lanes that wait for nothing but a slot, longest first. Some may have been emptied since.
    ready: VecDeque<Lane>,
    in_ready: HashSet<Lane>,
    waiting_bytes: usize,
    pub draining: bool,
}

fn lanes_of(job_id: i32) -> RangeInclusive<Lane> {
    (job_id, None)..=(job_id, Some(i64::MAX))
}

fn lanes_for(key: AttemptKey) -> impl Iterator<Item = Lane> {
    [(key.job_id, None), (key.job_id, Some(key.log_id))].into_iter()
}

impl Queues {
    pub fn running(&self) -> &BTreeMap<Lane, Arc<Attempt>> {
        &self.running
    }

    pub fn running_of(&self, job_id: i32) -> impl Iterator<Item = &Arc<Attempt>> {
        self.running.range(lanes_of(job_id)).map(|(_, attempt)| attempt)
    }

    pub fn in_slot(&self, key: AttemptKey) -> Option<&Arc<Attempt>> {
        lanes_for(key).filter_map(|lane| self.running.get(&lane)).find(|attempt| attempt.key == key)
    }

    pub fn is_busy(&self, job_id: i32) -> bool {
        self.running_of(job_id).next().is_some()
            || self.waiting.range(lanes_of(job_id)).next().is_some()
    }

    pub fn waiting_count(&self, job_id: i32) -> usize {
        self.waiting.range(lanes_of(job_id)).map(|(_, queue)| queue.len()).sum()
    }

    pub fn waiting_bytes(&self) -> usize {
        self.waiting_bytes
    }

    /// Queues the attempt, or gives it a slot at once and returns it.
    pub fn push(&mut self, attempt: Arc<Attempt>, slots: usize) -> Option<Arc<Attempt>> {
        let lane = attempt.lane();
        if self.running.len() < slots
            && !self.running.contains_key(&lane)
            && !self.waiting.contains_key(&lane)
        {
            self.running.insert(lane, attempt.clone());
            return Some(attempt);
        }
        self.waiting_bytes += attempt.weight;
        self.waiting.entry(lane).or_default().push_back(attempt);
        self.mark_if_ready(lane);
        None
    }

    /// Frees the lane's slot, and returns the attempt that takes it over.
    pub fn release(&mut self, lane: Lane) -> Option<Arc<Attempt>> {
        self.running.remove(&lane);
        self.mark_if_ready(lane);
        while let Some(lane) = self.ready.pop_front() {
            self.in_ready.remove(&lane);
            if let Some(attempt) = self.take(lane, 0) {
                self.running.insert(lane, attempt.clone());
                return Some(attempt);
            }
        }
        None
    }

    pub fn remove_waiting(&mut self, key: AttemptKey) -> Option<Arc<Attempt>> {
        lanes_for(key).find_map(|lane| {
            let at = self.waiting.get(&lane)?.iter().position(|attempt| attempt.key == key)?;
            self.take(lane, at)
        })
    }

    pub fn clear_job(&mut self, job_id: i32) -> Vec<Arc<Attempt>> {
        let next = || {
            let lane = *self.waiting.range(lanes_of(job_id)).next()?.0;
            self.take(lane, 0)
        };
        std::iter::from_fn(next).collect()
    }

    pub fn clear(&mut self) -> Vec<Arc<Attempt>> {
        self.waiting_bytes = 0;
        std::mem::take(&mut self.waiting).into_values().flatten().collect()
    }

    fn take(&mut self, lane: Lane, at: usize) -> Option<Arc<Attempt>> {
        let queue = self.waiting.get_mut(&lane)?;
        let attempt = queue.remove(at)?;
        if queue.is_empty() {
            self.waiting.remove(&lane);
        }
        self.waiting_bytes -= attempt.weight;
        Some(attempt)
    }

    fn mark_if_ready(&mut self, lane: Lane) {
        if self.waiting.contains_key(&lane)
            && !self.running.contains_key(&lane)
            && self.in_ready.insert(lane)
        {
            self.ready.push_back(lane);
        }
    }
}
