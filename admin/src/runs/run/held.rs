//! A run that a hold keeps from starting, or from going on.

use super::{Run, State};
use crate::base::Millis;
use crate::holds::hold::{Hold, HoldId, Holds};
use crate::runs::attempt::{Attempt, HELD, HELD_DUE_TIME, HELD_MIDWAY, PARKED, Pending};
use crate::texts::Text;

impl Run {
    /// The hold that stops its unsent attempts.
    pub fn hold_among<'a>(&self, holds: &'a Holds, now: Millis) -> Option<&'a Hold> {
        holds
            .later_than(self.details.let_through_past, self.job_id, self.group_id, now)
            .filter(|_| !self.state.has_ended())
    }

    pub fn is_held(&self) -> bool {
        self.attempts.iter().any(Attempt::is_held)
    }

    /// It came due during a hold, and waits to be caught up.
    pub fn is_held_due_time(&self) -> bool {
        self.wake_at() == Some(HELD_DUE_TIME)
    }

    /// Parks the attempts that are ready, or wait for something else. A retry first waits out its delay.
    pub fn hold(&mut self, hold: &Hold, now: Millis) {
        let wake_at = match (self.has_begun(), self.details.hold_id) {
            (true, _) => HELD_MIDWAY,
            (false, Some(_)) if self.details.unheld_at.is_none() => HELD_DUE_TIME,
            (false, _) => HELD,
        };
        for attempt in self.attempts.iter_mut().filter(|attempt| attempt.is_unsent()) {
            if attempt.number == 1 || !(now + 1..PARKED).contains(&attempt.pending.wake_at) {
                let Pending { has_turn, returned_delivery, .. } = attempt.pending;
                attempt.pending = Pending { has_turn, returned_delivery, ..Pending::default() };
                attempt.hold(hold.why(), wake_at);
            }
        }
    }

    pub fn unhold(&mut self, now: Millis) {
        for attempt in self.attempts.iter_mut().filter(|attempt| attempt.is_held()) {
            attempt.hold(Text::default(), now);
            self.details.unheld_at = Some(now);
        }
    }

    /// Ends what is unsent, and lets nothing else of it begin. Returns whether anything was unsent.
    pub fn skip_for_hold(&mut self, hold: HoldId, reason: &Text, now: Millis) -> bool {
        if self.state.has_ended() || self.details.let_through_past >= hold {
            return false;
        }
        let had_unsent = self.attempts.iter().any(Attempt::is_unsent);
        self.wind_down(reason, true, now);
        self.begin_no_more_items();
        for attempt in self.attempts.iter_mut().filter(|attempt| attempt.is_unsent()) {
            attempt.end(State::Skipped, reason.clone(), now);
        }
        self.details.hold_id = had_unsent.then_some(hold).or(self.details.hold_id);
        had_unsent
    }
}
