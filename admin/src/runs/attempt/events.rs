//! How each message about an attempt changes it.
//!
//! Every transition names the state it expects, so that a late or repeated
//! message changes nothing. The one exception: a real result corrects what was only inferred.

use belfry_common::native::Progress;

use super::{Attempt, Delivery, INFER_AFTER, NATIVE_WATCH, StockResultQuirk, Stop};
use crate::base::time::{DAY, SECOND};
use crate::base::{AttemptId, Millis};
use crate::runs::run::State;
use crate::texts::{self, Text};

/// Ten minutes, for a stock executor that sends heartbeats but answers no probe.
const UNANSWERED_TO_LOSE: u32 = 40;
const REFUSED_KILLS_TO_LOSE: u32 = 5;
/// An executor's time that is further than this from the attempt's own is not believed.
const WORST_CLOCK: Millis = DAY;

/// A trigger is withdrawn long before this, so anything more comes from a wrong clock.
const LONGEST_DEPARTURE: Millis = 30 * SECOND;

/// Something learned about an attempt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// A failover or busyover probe found this executor.
    Chosen(String),
    /// No executor answered the probe.
    NoneAnswered {
        tried: Vec<String>,
        cause: Text,
    },
    /// Every executor that answered the probe is busy with the job.
    NoneIdle(Text),
    /// The executor holds it.
    Accepted,
    /// This copy of the trigger certainly did not start anything.
    NotDelivered(Text),
    /// The admin did not send it after all, through no fault of the executor.
    Withdrawn,
    /// The executor took it, never started it, and gave it back.
    Returned(Text),
    /// The trigger may or may not have arrived.
    InDoubt(Text),
    Refused(Text),
    Discarded(Text),
    Running {
        started_at: Option<Millis>,
        progress: Option<Progress>,
    },
    StopDelivered,
    /// This copy of the kill certainly did not reach the executor.
    StopNotDelivered,
    /// The executor answered the kill with a no, and may still be at work.
    StopRefused(Text),
    /// A native executor answered a probe, but said nothing of this attempt.
    NoStatus,
    /// A probe got no answer.
    Silent(Text),
    /// The same, from a stock executor that still sends heartbeats.
    Unanswered(Text),
    /// A stock executor has nothing queued or running for the job. It may tell whether it
    /// has a log of this attempt, which shows whether it started.
    Idle {
        has_log: Option<bool>,
    },
    /// A stock executor has something queued or running for the job.
    Busy,
    /// A native executor cannot tell what became of it.
    Forgotten(Text),
    Finished(Report),
}

/// An event, and the attempt that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    pub attempt_id: AttemptId,
    /// Which delivery of the attempt is meant. Stock executors do not say.
    pub sent_at: Option<Millis>,
    pub event: Event,
    /// When its trigger left this admin, if that is what the event answers.
    pub left_at: Option<Millis>,
}

/// A result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub state: State,
    pub message: Text,
    pub started_at: Option<Millis>,
    pub finished_at: Option<Millis>,
    /// The trigger's date, from a stock executor of a kind that repeats it.
    pub triggered_at: Option<Millis>,
    /// Stock executors report the victims of a kill as plain failures, and Go's as successes.
    pub may_hide_a_kill: bool,
    pub quirk: Option<StockResultQuirk>,
}

impl Report {
    fn why_nothing_to_do(&self) -> Option<Text> {
        let said = self.message.as_plain().filter(|_| self.state == State::Succeeded)?;
        Some(match said.strip_prefix(belfry_common::native::SKIP_PREFIX)?.trim() {
            "" => texts::no_reason_given(),
            why => Text::plain(why),
        })
    }
}

impl Attempt {
    /// Also after its end, as a result may overtake the reply to its trigger.
    pub fn note_departure(&mut self, notice: &Notice) {
        if let (Some(delivery), Some(left_at)) = (&mut self.delivery, notice.left_at)
            && notice.sent_at == Some(delivery.sent_at)
            && (0..LONGEST_DEPARTURE).contains(&(left_at - delivery.sent_at))
        {
            delivery.left_after = left_at - delivery.sent_at;
        }
    }

    /// Applies an event about the delivery made at `sent_at`, or about any delivery if that is `None`.
    pub fn apply(&mut self, event: Event, sent_at: Option<Millis>, now: Millis) {
        let Some(delivery) = self.delivery.clone() else {
            if self.is_unsent() {
                self.apply_to_unsent(event, now);
            }
            return;
        };
        if sent_at.is_some_and(|sent_at| sent_at != delivery.sent_at) {
            return;
        }
        match event {
            Event::Finished(report) if self.is_later_than(&report) => {}
            Event::Finished(report)
                if self.is_in_flight() || self.state == State::Lost || self.is_kill_inferred =>
            {
                self.finish(report, now);
            }
            // The executor is back, and never started it. It is not sent again, because a retry or an
            // alarm has already followed its loss.
            Event::Returned(cause) if self.state == State::Lost => match &self.stop {
                Some(stop) => self.end(State::Killed, stop.reason.clone(), now),
                None => {
                    let finding = texts::never_started(&delivery.executor);
                    self.end(State::Failed, texts::with_cause(&finding, &cause), now);
                }
            },
            _ if self.state.has_ended() => {}
            event => self.apply_in_flight(event, &delivery, now),
        }
    }

    /// The result is that of an earlier trigger with the same id, as after a restore of the database.
    /// A later date proves nothing, as an application may send results of its own, by its own clock.
    pub fn is_later_than(&self, report: &Report) -> bool {
        self.delivery.as_ref().zip(report.triggered_at).is_some_and(|(sent, at)| at < sent.sent_at)
    }

    /// Whether [`Event::Busy`] would leave it as it is.
    pub fn is_known_busy(&self) -> bool {
        let mut told = self.clone();
        told.apply(Event::Busy, None, self.pending.wake_at);
        self.stop.is_none() && told == *self
    }

    pub fn has_refused_to_stop(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.refusals >= REFUSED_KILLS_TO_LOSE)
    }

    fn apply_to_unsent(&mut self, event: Event, now: Millis) {
        match event {
            Event::Chosen(address) => {
                self.pending.chosen = Some(address);
                self.pending.wake_at = now;
            }
            Event::NoneAnswered { tried, cause } => {
                self.pending.avoid.extend(tried);
                self.pending.last_obstacle = cause;
                self.pending.wake_at = now;
            }
            Event::Withdrawn => self.pending.wake_at = now + SECOND,
            Event::NoneIdle(said) => self.end(State::Failed, texts::none_idle(&said), now),
            _ => {}
        }
    }

    fn apply_in_flight(&mut self, event: Event, delivery: &Delivery, now: Millis) {
        let executor = &delivery.executor;
        let unconfirmed = self.state == State::Waiting;
        match event {
            Event::Accepted if unconfirmed => {
                self.confirm(State::Queued);
                let pause = if delivery.is_native() { NATIVE_WATCH.interval } else { INFER_AFTER };
                self.pending.wake_at = if self.awaits_kill() { now } else { now + pause };
            }
            Event::Accepted => self.confirm(self.state),
            Event::Running { started_at, progress } => {
                self.confirm(State::Running);
                self.started_at = self.started_at.or(self.believed(started_at, now));
                self.progress = progress.or(self.progress.take());
                if unconfirmed {
                    self.pending.wake_at = now + NATIVE_WATCH.interval;
                }
            }
            Event::NotDelivered(cause) if unconfirmed && !delivery.repeated => {
                self.bounced_from = Some(executor.clone());
                self.take_back(delivery, Some(&cause), now);
            }
            Event::Withdrawn if unconfirmed && !delivery.repeated => {
                self.bounced_from = Some(executor.clone());
                self.take_back(delivery, None, now);
            }
            Event::Returned(cause) => self.take_back(delivery, Some(&cause), now),
            Event::Refused(cause) if unconfirmed => {
                self.refused = true;
                self.bounced_from = Some(executor.clone());
                self.end(State::Failed, texts::refused(executor, &cause), now);
            }
            Event::Discarded(cause) if unconfirmed => {
                self.end(State::Skipped, texts::discarded(executor, &cause), now);
            }
            Event::InDoubt(cause) if unconfirmed => {
                self.pending.strikes = self.pending.strikes.max(delivery.is_native().into());
                self.message = texts::in_doubt(executor, &cause);
                self.pending.wake_at = self.pending.wake_at.min(now + SECOND);
            }
            Event::StopDelivered => {
                self.stop.iter_mut().for_each(|stop| (stop.delivered, stop.refusals) = (true, 0));
                if self.state == State::Queued && !delivery.is_native() {
                    self.pending.probed_at = Some(0);
                    self.pending.wake_at = now + INFER_AFTER;
                }
            }
            Event::StopNotDelivered => {
                self.stop
                    .iter_mut()
                    .filter(|stop| !stop.delivered)
                    .for_each(|stop| stop.sent_at = None);
                self.stop.take_if(|stop| stop.is_for_another && !stop.may_have_hit());
            }
            // This attempt was only going to be hit by another run's kill, which has failed. It is
            // marked again when that kill is tried again.
            Event::StopRefused(_)
                if self
                    .stop
                    .as_ref()
                    .is_some_and(|stop| stop.is_for_another && !stop.delivered) =>
            {
                self.stop = None;
            }
            Event::StopRefused(said) => {
                let Some(stop) = self.stop.as_mut().filter(|stop| !stop.delivered) else { return };
                (stop.refusals, stop.sent_at) = (stop.refusals + 1, None);
                let finding = texts::kill_refused(executor, &said);
                if stop.refusals < REFUSED_KILLS_TO_LOSE {
                    self.message = finding;
                } else {
                    self.lose(finding, now);
                    self.may_still_run = true;
                }
            }
            Event::NoStatus => {
                self.strike(delivery, texts::no_status(executor), now);
                self.may_still_run = self.state == State::Lost;
            }
            // Some stock executors drop a killed job's queue without a word. Being idle does not
            // show that: it may have run, with its result still to come. Having no log does.
            Event::Idle { has_log: Some(false) }
                if self.state == State::Queued
                    && self.stop.as_ref().is_some_and(|stop| stop.delivered) =>
            {
                let reason = self.stop.as_ref().map(|stop| stop.reason.clone()).unwrap_or_default();
                self.end(State::Killed, reason, now);
                self.is_kill_inferred = true;
            }
            // With nothing sent after it, only this attempt can have made an idle executor busy.
            Event::Busy if !self.is_overtaken() => {
                self.pending.seen_idle = false;
                // So a kill of another run, to which no reply came, has not hit it.
                if !self.has_kill_under_way(now) {
                    self.stop.take_if(|stop| stop.is_for_another && !stop.delivered);
                }
                self.confirm(self.state);
            }
            Event::Busy => {
                self.strike(delivery, texts::overtaken(executor), now);
            }
            Event::Idle { has_log } => {
                (self.pending.seen_idle, self.pending.unanswered) = (true, 0);
                let evidence = match has_log {
                    Some(true) => texts::has_log(),
                    Some(false) => texts::has_no_log(),
                    None => Text::default(),
                };
                self.strike(delivery, texts::idle_without_result(executor, &evidence), now);
            }
            Event::Unanswered(cause) if self.stop.is_none() => {
                self.pending.unanswered += 1;
                self.message = texts::only_heartbeats(executor, &cause);
                if self.pending.unanswered >= UNANSWERED_TO_LOSE {
                    self.lose(self.message.clone(), now);
                    self.may_still_run = true;
                }
            }
            Event::Silent(cause) | Event::Unanswered(cause) => {
                self.strike(delivery, texts::executor_silent(executor, &cause), now);
                self.may_still_run = self.state == State::Lost;
            }
            // The probe may have overtaken both the trigger and the kill that answers for it.
            Event::Forgotten(cause) if unconfirmed && self.stop.is_some() => {
                self.strike(delivery, texts::joined(executor, &cause), now);
            }
            Event::Forgotten(cause) => self.lose(texts::joined(executor, &cause), now),
            _ => {}
        }
    }

    /// If a stock executor is busy with the job, that is with later runs.
    fn is_overtaken(&self) -> bool {
        let is_gone = |stop: &Stop| self.pending.seen_idle || stop.covered_by.is_some();
        self.pending.overtaken || self.stop.as_ref().is_some_and(is_gone)
    }

    /// An executor that some admin still hears from is alive, and will report how this ended.
    /// So silence counts only from its latest heartbeat.
    pub fn note_heartbeat(&mut self, latest: Option<Millis>) {
        if self.is_in_flight() && latest.is_some() {
            let before = std::mem::replace(&mut self.pending.heartbeat_at, latest);
            if before.is_some() && before != latest && self.pending.strikes > 0 {
                self.pending.strikes = 0;
            }
        }
    }

    fn believed(&self, time: Option<Millis>, now: Millis) -> Option<Millis> {
        let sent_at = self.delivery.as_ref().map_or(now, |delivery| delivery.sent_at);
        time.filter(|time| {
            (sent_at.min(now) - WORST_CLOCK..=sent_at.max(now) + WORST_CLOCK).contains(time)
        })
    }

    fn confirm(&mut self, state: State) {
        if state != State::Waiting {
            self.message.clear();
        }
        self.state = state;
        (self.pending.strikes, self.pending.unanswered) = (0, 0);
        self.pending.heartbeat_at = None;
        // Should it come back, its search for an executor starts afresh.
        self.pending.unrouted_since = None;
        self.pending.avoid.clear();
    }

    /// `obstacle` is what the executor said or did, if it is to blame.
    fn take_back(&mut self, delivery: &Delivery, obstacle: Option<&Text>, now: Millis) {
        self.delivery = None;
        if let Some(stop) = &self.stop {
            return self.end(State::Killed, stop.reason.clone(), now);
        }
        self.state = State::Waiting;
        self.pending.returned_delivery = delivery.sent_at;
        self.pending.probed_at = None;
        self.pending.strikes = 0;
        if let Some(obstacle) = obstacle {
            self.pending.avoid.push(delivery.executor.clone());
            self.pending.last_obstacle = texts::about(&delivery.executor, obstacle);
        }
        self.pending.wake_at = now;
    }

    fn strike(&mut self, delivery: &Delivery, finding: Text, now: Millis) {
        self.pending.strikes += 1;
        if self.pending.strikes < delivery.watch().strikes_to_lose {
            self.message = finding;
            self.pending.wake_at = self.pending.wake_at.min(now + delivery.watch().interval);
        } else {
            self.lose(finding, now);
        }
    }

    fn lose(&mut self, finding: Text, now: Millis) {
        let finding = match &self.stop {
            Some(stop) => texts::lost_while_stopping(&finding, &stop.reason),
            None => finding,
        };
        self.lost_at = Some(now);
        self.end(State::Lost, finding, now);
        self.may_still_run = self.outlives_executor();
    }

    fn finish(&mut self, report: Report, now: Millis) {
        self.started_at = self.believed(report.started_at, now).or(self.started_at);
        let mut at = self.believed(report.finished_at, now).unwrap_or(now);
        // A stock result is dated by the admin that heard it, whose clock may just have stepped.
        if let Some(sent) = self.delivery.as_ref().filter(|sent| !sent.is_native()) {
            at = at.max(sent.sent_at).min(now);
        }
        self.is_kill_inferred = false;
        if report.state == State::Lost {
            self.lost_at.get_or_insert(now);
        }
        match &self.stop {
            Some(stop)
                if report.state == State::Killed
                    || report.may_hide_a_kill && stop.may_have_hit() && stop.refusals == 0 =>
            {
                // It may have ended by itself just then, so its own words are kept.
                let message = match &report.message {
                    said if said.is_empty() || !report.may_hide_a_kill => stop.reason.clone(),
                    said => texts::killed_saying(&stop.reason, said),
                };
                self.end(State::Killed, message, at);
            }
            Some(stop) if report.state == State::Lost => {
                let message = texts::lost_while_stopping(&report.message, &stop.reason);
                self.end(State::Lost, message, at);
            }
            _ => match report.why_nothing_to_do() {
                Some(why) => self.end(State::Skipped, texts::nothing_to_do(why), at),
                None => self.end(report.state, report.message, at),
            },
        }
    }
}
