//! Triggers and kills, and what each kind of answer proves.

use std::sync::atomic::Ordering;
use std::time::Duration;

use belfry_common::client::{CallError, json};
use belfry_common::native::{self, AttemptKey, Verdict};
use belfry_common::stock;
use belfry_common::wire::{self, BlockStrategy, JobRequest, Reply, Trigger};

use super::call::said;
use super::queue::SendQueue;
use super::{Dispatcher, Order, Target, notice};
use crate::base::Millis;
use crate::runs::attempt::{Event, Notice};
use crate::texts::{self, Text, ToText};

const TIMEOUT: Duration = Duration::from_secs(5);

impl Dispatcher {
    /// `orders` is one kill, one trigger for a stock executor, or triggers for a native one.
    pub(super) async fn send(
        &self,
        send_queue: &SendQueue,
        target: &Target,
        orders: Vec<&Order>,
        notices: &mut Vec<Notice>,
    ) {
        let left_at = self.0.clock.now();
        match (orders.first(), &target.journal) {
            (None, _) => {}
            (Some(Order::Kill { victims, reason }), _) => {
                notices.extend(self.kill(target, victims, reason).await)
            }
            (Some(_), Some(journal)) => notices
                .extend(self.trigger_native(send_queue, target, journal, orders, left_at).await),
            (Some(Order::Trigger(trigger) | Order::Repeat(trigger)), None) => {
                let event = self.trigger_stock(send_queue, target, trigger).await;
                notices.push(Notice { left_at: Some(left_at), ..notice(trigger.key(), event) })
            }
        }
    }

    async fn trigger_stock(
        &self,
        send_queue: &SendQueue,
        target: &Target,
        trigger: &Trigger,
    ) -> Event {
        let mut renamed = send_queue.wants_trigger_route.load(Ordering::Relaxed);
        let mut answer = self.post_stock(target, renamed, trigger).await;
        // The executor does not know the route, so nothing ran and the other can follow safely.
        if matches!(&answer, Ok(Err(message)) if stock::refuses_route(message)) {
            renamed = !renamed;
            send_queue.wants_trigger_route.store(renamed, Ordering::Relaxed);
            answer = self.post_stock(target, renamed, trigger).await;
        }
        let discards = trigger.executor_block_strategy == BlockStrategy::DiscardLater;
        match send_queue.note(answer) {
            Ok(Ok(())) => Event::Accepted,
            Ok(Err(message)) if discards && stock::refuses_as_busy(&message) => {
                Event::Discarded(texts::still_busy())
            }
            Ok(Err(message)) => Event::Refused(said(&message)),
            Err(error) => after_failed_call(&error),
        }
    }

    async fn post_stock(
        &self,
        target: &Target,
        renamed: bool,
        trigger: &Trigger,
    ) -> Result<Result<(), String>, CallError> {
        let route = if renamed { wire::route::TRIGGER } else { wire::route::RUN };
        let reply = self.call_raw(target, route, trigger.to_json(), TIMEOUT).await?;
        stock::read_trigger_reply(&reply).map_err(|error| CallError::Unreadable(error.to_string()))
    }

    async fn trigger_native(
        &self,
        send_queue: &SendQueue,
        target: &Target,
        journal: &str,
        orders: Vec<&Order>,
        left_at: Millis,
    ) -> Vec<Notice> {
        let (repeats, triggers): (Vec<bool>, Vec<Trigger>) = orders
            .into_iter()
            .filter_map(|order| match order {
                Order::Trigger(trigger) => Some((false, trigger.clone())),
                Order::Repeat(trigger) => Some((true, trigger.clone())),
                Order::Kill { .. } => None,
            })
            .unzip();
        let batch = native::TriggerBatch { journal: journal.to_owned(), triggers };
        let answer = self
            .call::<Reply<Vec<Verdict>>>(target, native::route::RUN, json(&batch), TIMEOUT)
            .await;
        let answer = send_queue.note(answer).map(Reply::into_result);
        let event = |position: usize, repeat: bool| match &answer {
            Ok(Ok(Some(verdicts))) if verdicts.len() == repeats.len() => {
                after_verdict(&verdicts[position], repeat)
            }
            Ok(Ok(_)) => Event::InDoubt(texts::wrong_verdict_count()),
            Ok(Err(message)) if repeat => Event::Silent(said(message)),
            Ok(Err(message)) => Event::Refused(said(message)),
            Err(CallError::Shortage(_)) => Event::Withdrawn,
            Err(error) if repeat => Event::Silent(error.to_text()),
            Err(error) => after_failed_call(error),
        };
        let keys = batch.triggers.iter().map(Trigger::key).zip(&repeats).enumerate();
        keys.map(|(position, (key, &repeat))| Notice {
            left_at: (!repeat).then_some(left_at),
            ..notice(key, event(position, repeat))
        })
        .collect()
    }

    async fn kill(&self, target: &Target, victims: &[AttemptKey], reason: &Text) -> Vec<Notice> {
        let Some(&key) = victims.first() else { return Vec::new() };
        let native = target.journal.is_some();
        let (route, body) = if native {
            (
                native::route::KILL,
                json(&native::Kill {
                    key,
                    reason: reason.english(),
                    journal: target.journal.clone(),
                }),
            )
        } else {
            (wire::route::KILL, json(&JobRequest { job_id: key.job_id }))
        };
        let refusal = match self.call::<Reply>(target, route, body, TIMEOUT).await {
            Ok(reply) => reply.into_result().err().as_deref().map(said),
            Err(error @ (CallError::Status(_) | CallError::Unreadable(_))) => Some(error.to_text()),
            // In both cases the kill is still wanted, and is sent again.
            Err(CallError::NotConnected(_) | CallError::Shortage(_)) if !native => {
                return victims.iter().map(|&key| notice(key, Event::StopNotDelivered)).collect();
            }
            Err(_) => return Vec::new(),
        };
        let event = match refusal {
            None => Event::StopDelivered,
            // Some stock executors answer 500 when there is nothing to kill.
            Some(_) if !native && self.idle_beat(target, key.job_id).await == Ok(Ok(())) => {
                Event::StopDelivered
            }
            Some(cause) => Event::StopRefused(cause),
        };
        victims.iter().map(|&key| notice(key, event.clone())).collect()
    }
}

fn after_verdict(verdict: &Verdict, repeat: bool) -> Event {
    match verdict {
        Verdict::Accepted => Event::Accepted,
        Verdict::Discarded { message } => Event::Discarded(said(message)),
        Verdict::Rejected { message } => Event::Refused(said(message)),
        // The first copy could still arrive after a restart, so a repeat must keep asking.
        Verdict::Unavailable { message } if repeat => Event::Silent(said(message)),
        Verdict::Unavailable { message } => Event::NotDelivered(said(message)),
        Verdict::OtherJournal if repeat => Event::Forgotten(texts::restarted_without_journal()),
        Verdict::OtherJournal => Event::NotDelivered(texts::executor_replaced()),
    }
}

fn after_failed_call(error: &CallError) -> Event {
    match error {
        CallError::NotConnected(_) => Event::NotDelivered(error.to_text()),
        CallError::Shortage(_) => Event::Withdrawn,
        CallError::Status(300..500) => Event::Refused(error.to_text()),
        _ => Event::InDoubt(error.to_text()),
    }
}
