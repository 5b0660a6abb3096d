//! `max_concurrent`: how many runs of a job may be under way in the whole cluster.

use super::LockedJob;
use crate::base::Millis;
use crate::base::time::SECOND;
use crate::jobs::job::Blocking;
use crate::runs::attempt::{Attempt, Slots};
use crate::runs::run::State;
use crate::texts;

/// The most runs of one job that may wait for a slot: room for what `fire_all` brings, and
/// not much more, as they are all loaded whenever one of the job's runs begins or ends.
const MAX_GATED: usize = 150;
/// The most runs of one job that may wait in executors' queues.
const MAX_BACKLOG: usize = 500;
/// From this many live runs on, each new one is counted against the cap. That loads them all,
/// so it is well above what `fire_all` brings every job at once after an outage.
pub(super) const MANY_LIVE_RUNS: usize = 250;
/// A native executor's queue is looked at as a whole once a run has been in it this long.
pub(super) const LONG_QUEUED: Millis = 60 * SECOND;
/// Only a safety net: the end of a run, or an edit, opens the gate at once.
const RECHECK: Millis = 45 * SECOND;

impl LockedJob {
    /// Whether the run may be sent. If not, the job's block strategy has been applied to it.
    pub(super) fn passes_gate(&mut self, position: usize, now: Millis) -> bool {
        let run = &self.entries[position].run;
        if run.state.has_ended() || run.has_begun() {
            return !run.state.has_ended();
        }
        let (id, blocking) = (run.id, self.job.spec.blocking);
        let limit = self.job.spec.run_limit().map_or(usize::MAX, |limit| limit as usize);
        if blocking == Blocking::CoverEarly {
            for victim in self.in_the_way(position, limit) {
                let entry = &mut self.entries[victim];
                entry.run.kill(&texts::covered(id), now);
                entry.settle(now);
            }
        }
        let in_the_way = self.in_the_way(position, limit).len();
        let queues_are_full = blocking == Blocking::Serial && self.queues_are_full();
        // More than one only if it repairs some shards.
        for attempt in &mut self.entries[position].run.attempts {
            Self::apply_gate(attempt, (in_the_way, queues_are_full), (blocking, limit), now);
        }
        in_the_way == 0 && !queues_are_full
    }

    fn apply_gate(
        attempt: &mut Attempt,
        (in_the_way, queues_are_full): (usize, bool),
        (blocking, limit): (Blocking, usize),
        now: Millis,
    ) {
        if queues_are_full {
            let reason = texts::queues_full(MAX_BACKLOG);
            return attempt.end(State::Skipped, reason, now);
        }
        if in_the_way > 0 && std::mem::take(&mut attempt.pending.slots) != Slots::NotWanted {
            attempt.pending.wake_at = now;
        }
        let was_gated = std::mem::replace(&mut attempt.pending.gated, in_the_way > 0);
        match (in_the_way, blocking) {
            (0, _) if was_gated => attempt.pending.wake_at = now,
            (0, _) => {}
            (_, Blocking::DiscardLater) => {
                let reason = texts::discarded_at_limit(limit);
                attempt.end(State::Skipped, reason, now);
            }
            _ if in_the_way > MAX_GATED => {
                let reason = texts::too_many_waiting(MAX_GATED);
                attempt.end(State::Skipped, reason, now);
            }
            _ if attempt.is_due(now) => {
                let reason = texts::waiting_for_slot(limit);
                attempt.hold(reason, now + RECHECK);
            }
            _ => {}
        }
    }

    fn queues_are_full(&self) -> bool {
        let queued = self.entries.iter().filter(|entry| entry.run.state == State::Queued);
        self.entries.len() > MAX_BACKLOG && queued.count() >= MAX_BACKLOG
    }

    /// The oldest runs that must end before this one has a slot.
    fn in_the_way(&self, position: usize, limit: usize) -> Vec<usize> {
        if self.entries.len() <= limit {
            return Vec::new();
        }
        let mut ahead: Vec<usize> = (0..self.entries.len())
            .filter(|&other| {
                let run = &self.entries[other].run;
                !run.state.has_ended()
                    && !run.details.awaits_jobs
                    && (other < position && !run.is_held() || run.has_begun())
            })
            .collect();
        ahead.truncate((ahead.len() + 1).saturating_sub(limit));
        ahead
    }
}
