//! The words of a message, in its reader's language.

use std::collections::BTreeMap;

use belfry_web::{Locale, Messages};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::message::Message;
use crate::alarms::channel::AlarmLanguage;
use crate::alarms::incident::{Ending, Event, Kind, Summary};
use crate::alarms::outbox::{Delivery, HeldSubject, KeptSlot, Notice};
use crate::base::input::shorten;
use crate::runs::run::State;
use crate::texts::ToText;

const REASON_CHARS: usize = 1_000;
const LISTED_REASON_CHARS: usize = 200;
/// Keeps a digest's JSON under the 1 MB that proxies commonly take.
const MAX_DIGEST_ENTRIES: usize = 200;

pub struct Wording<'a> {
    t: &'static Messages,
    public_url: &'a str,
    zone: &'a TimeZone,
}

impl<'a> Wording<'a> {
    pub fn new(language: AlarmLanguage, public_url: &'a str, zone: &'a TimeZone) -> Self {
        Self { t: locale(language).messages(), public_url, zone }
    }

    pub fn single(&self, delivery: &Delivery, log: Option<String>) -> Message {
        let (t, notice) = (self.t, &delivery.notice);
        let id = format!("belfry-{}-{}", delivery.created_at, delivery.id);
        if let Some(reminder) = self.without_incident(notice) {
            return Message { id, ..reminder };
        }
        let Some(incident) = &notice.incident else {
            let link = self.link("/channels");
            let data = json!({"event": notice.event, "url": link.1});
            let title = t.told_test().to_owned();
            return Message { id, is_good_news: true, title, link, data, ..Message::default() };
        };
        let mut data = self.entry(notice.event, incident);
        data["log"] = json!(log);
        data["unrecovered_jobs"] = json!(notice.jobs);
        let mut jobs = notice.jobs.clone();
        let unnamed = incident.unrecovered_jobs.saturating_sub(jobs.len());
        jobs.extend((unnamed > 0).then(|| t.and_more(unnamed)));
        Message {
            id,
            thread: Some(format!(
                "belfry-incident-{}-{}",
                incident.opened_at.as_second(),
                incident.id
            )),
            is_good_news: notice.event == Event::Recovered && incident.unrecovered_jobs == 0,
            title: title(notice.event, incident, t),
            facts: self.facts(notice, incident),
            list: Some((t.incident_unrecovered().to_owned(), jobs)),
            log: log.map(|log| (t.told_log().to_owned(), log)),
            link: self.link(&format!("/incidents/{}", incident.id)),
            data,
        }
    }

    fn without_incident(&self, notice: &Notice) -> Option<Message> {
        let of_hold = notice.hold.as_ref().map(|hold| self.of_hold(notice, hold));
        of_hold.or_else(|| notice.slot.as_ref().map(|slot| self.of_slot(slot)))
    }

    fn of_slot(&self, slot: &KeptSlot) -> Message {
        let (t, run) = (self.t, slot.run.as_ref());
        let link = self.link(&run.map_or("/pools".into(), |run| format!("/runs/{}", run.id)));
        let advice = run.map_or(t.told_slot_of_others().into(), |run| t.told_slot_advice(run.id));
        let facts = [
            (t.reason(), Some(advice)),
            (t.job(), run.map(|run| run.job.clone())),
            (t.executor(), run.map(|run| run.executor.clone())),
            (t.lost(), Some(self.time(slot.lost_at))),
            (t.pool_waiters(), Some(slot.waiting.to_string())),
        ];
        let known = facts.into_iter().filter_map(|(label, value)| Some((label.to_owned(), value?)));
        Message {
            title: t.told_slot_kept(slot.pools.join(", ")),
            facts: known.collect(),
            data: json!({"event": Event::SlotKept, "url": link.1, "slot": slot}),
            link,
            ..Message::default()
        }
    }

    fn of_hold(&self, notice: &Notice, hold: &HeldSubject) -> Message {
        let (t, reason) = (self.t, notice.reason.clone().unwrap_or_default());
        let link = self.link(&format!("/holds/{}", hold.id));
        let facts = [
            (t.reason(), reason.render(t.locale)),
            (t.hold_author(), t.actor(&hold.author)),
            (t.hold_since(), self.time(hold.since)),
        ];
        Message {
            title: t.told_held(hold.name.as_deref().unwrap_or(t.hold_everything())),
            facts: facts.map(|(label, value)| (label.to_owned(), value)).into(),
            data: json!({"event": notice.event, "url": link.1, "hold": hold, "reason": reason.english()}),
            link,
            ..Message::default()
        }
    }

    /// Gives each incident's latest news: those still open first, and of them the worst.
    pub fn digest(&self, batch: &[Delivery]) -> Message {
        let t = self.t;
        let told =
            batch.iter().filter_map(|one| Some((&one.notice, one.notice.incident.as_ref()?)));
        let latest: BTreeMap<_, _> = told.map(|news| (news.1.id, news)).collect();
        let mut latest: Vec<_> = latest.into_values().collect();
        latest.sort_by_key(|(notice, incident)| {
            (notice.event.is_an_end(), std::cmp::Reverse(incident.kind))
        });
        let open = latest.iter().filter(|(notice, _)| !notice.event.is_an_end()).count();
        let line = |&(notice, incident): &(&Notice, &Summary)| {
            let reason = shorten(&self.reason(notice, incident), LISTED_REASON_CHARS);
            let link = self.link(&format!("/incidents/{}", incident.id)).1;
            let parts = [title(notice.event, incident, t), incident.owner.clone(), reason, link];
            let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            format!("#{} {}", incident.id, parts.join(" · "))
        };
        let others =
            Vec::from_iter(batch.iter().filter_map(|one| self.without_incident(&one.notice)));
        let entries = latest.iter().map(|(notice, one)| self.entry(notice.event, one));
        let entries = Vec::from_iter(entries.take(MAX_DIGEST_ENTRIES));
        let other_entries =
            Vec::from_iter(others.iter().take(MAX_DIGEST_ENTRIES).map(|told| &told.data));
        let held =
            Vec::from_iter(others.iter().map(|told| format!("{} · {}", told.title, told.link.1)));
        let has_slots = batch.iter().any(|one| one.notice.slot.is_some());
        let link = self.link(if latest.is_empty() {
            if has_slots { "/pools" } else { "/holds" }
        } else if open > 0 {
            "/incidents"
        } else {
            "/incidents?state=closed"
        });
        let ends = batch.first().zip(batch.last());
        Message {
            id: ends.map_or_else(String::new, |(first, last)| {
                format!("belfry-{}-{}-{}", first.created_at, first.id, last.id)
            }),
            is_good_news: open == 0 && held.is_empty(),
            title: if latest.is_empty() {
                t.told_stopped(held.len())
            } else {
                t.told_digest(open, latest.len() - open)
            },
            facts: vec![(t.told_messages().to_owned(), batch.len().to_string())],
            list: Some((
                if latest.is_empty() { t.told_messages() } else { t.incidents() }.to_owned(),
                latest.iter().map(line).chain(held).collect(),
            )),
            data: json!({"event": "digest", "url": link.1, "count": latest.len(), "entries": entries, "others": other_entries}),
            link,
            ..Message::default()
        }
    }

    /// Stands in for a message whose text was refused, and has none of the users' words.
    pub fn bare(&self, refused: Message) -> Message {
        let Message { id, link, is_good_news, .. } = refused;
        Message {
            id: id + "-bare",
            link,
            is_good_news,
            title: self.t.told_refused().to_owned(),
            ..Message::default()
        }
    }

    fn entry(&self, event: Event, incident: &Summary) -> Value {
        let incident =
            Summary { reason: shorten(&incident.reason, REASON_CHARS), ..incident.clone() };
        json!({"event": event, "url": self.link(&format!("/incidents/{}", incident.id)).1, "incident": incident})
    }

    fn reason(&self, notice: &Notice, incident: &Summary) -> String {
        notice.reason.as_ref().map_or_else(
            || incident.reason.clone(),
            |reason| reason.with_times(&|at| self.time(at)).render(self.t.locale),
        )
    }

    /// In the order in which a short message keeps them.
    fn facts(&self, notice: &Notice, incident: &Summary) -> Vec<(String, String)> {
        let (t, event, is_over) = (self.t, notice.event, notice.event.is_an_end());
        let above = |count: i64, least: i64| (count > least).then(|| count.to_string());
        let lasted = incident
            .ended_at
            .filter(|_| is_over)
            .map(|end| t.duration(end.as_millisecond() - incident.opened_at.as_millisecond()));
        let facts = [
            (
                t.incident_ending(),
                incident.ending.as_ref().filter(|_| is_over).map(|why| ending(why, t)),
            ),
            (
                if is_over { t.told_former_reason() } else { t.reason() },
                Some(shorten(&self.reason(notice, incident), REASON_CHARS)),
            ),
            (t.job(), incident.job.clone()),
            (t.owner(), Some(incident.owner.clone())),
            (t.incident_affected(), above(incident.affected_jobs as i64, 0)),
            (t.executor(), incident.executor.clone().filter(|_| !is_over)),
            (t.attempts(), above(incident.attempts.into(), 0).filter(|_| !is_over)),
            (t.due(), incident.due_at.filter(|_| !is_over).map(|at| self.time(at))),
            (t.incident_failures(), above(incident.failures, 1)),
            (t.incident_opened(), Some(self.time(incident.opened_at))),
            (t.incident_lasted(), lasted),
            (
                t.incident_flapping(),
                (event == Event::Flapping).then(|| t.incident_flapping_effect().to_owned()),
            ),
        ];
        let known = facts.into_iter().filter_map(|(label, value)| Some((label.to_owned(), value?)));
        known.filter(|(_, value)| !value.is_empty()).collect()
    }

    fn time(&self, at: Timestamp) -> String {
        at.to_zoned_datetime(self.zone.clone()).strftime("%Y-%m-%d %H:%M:%S %:z").to_string()
    }

    fn link(&self, path: &str) -> (String, String) {
        (self.t.told_link().to_owned(), format!("{}{path}", self.public_url))
    }
}

pub fn locale(language: AlarmLanguage) -> Locale {
    match language {
        AlarmLanguage::English => Locale::English,
        AlarmLanguage::Chinese => Locale::Chinese,
    }
}

fn title(event: Event, incident: &Summary, t: &Messages) -> String {
    let headline = headline(incident, t);
    match event {
        Event::Opened | Event::Worsened | Event::Held | Event::SlotKept | Event::Test => headline,
        Event::FailedAgain => t.told_again(headline),
        Event::Flapping => t.told_flapping(headline),
        Event::Reminder => t.told_reminder(headline),
        Event::Recovered if incident.unrecovered_jobs > 0 => {
            t.told_partly_recovered(incident.name(), incident.unrecovered_jobs)
        }
        Event::Recovered => t.told_recovered(incident.name()),
        Event::Closed => t.told_closed(headline),
    }
}

/// What is wrong, and with whom.
pub fn headline(incident: &Summary, t: &Messages) -> String {
    let name = incident.name();
    match (incident.kind, incident.run_state) {
        (Kind::Failed, Some(State::TimedOut)) => t.told_timed_out(name),
        (Kind::Failed, Some(State::Lost)) => t.told_lost(name),
        (Kind::Failed, _) => t.told_failed(name),
        (Kind::Overdue, _) => t.told_overdue(name),
        (Kind::Missed, _) => t.told_missed(name),
        (Kind::Slow, _) => t.told_slow(name),
        (Kind::RunsLost, _) => t.told_runs_lost(name),
        (Kind::NoExecutors, _) => t.told_no_executors(name),
    }
}

pub fn ending(ending: &Ending, t: &Messages) -> String {
    match ending {
        Ending::Succeeded { run_id } => t.ending_succeeded(run_id),
        Ending::Corrected { run_id } => t.ending_corrected(run_id),
        Ending::SlowRunEnded { run_id, state } => {
            t.ending_slow_run(run_id, state.to_text().render(t.locale))
        }
        Ending::ExecutorsBack => t.ending_executors_back().to_owned(),
        Ending::ByHand { by } => t.ending_by_hand(by),
        Ending::Moved => t.ending_moved().to_owned(),
        Ending::Deleted => t.ending_deleted().to_owned(),
    }
}
