//! Questions to executors: who can take a run, and what became of one.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use belfry_common::client::{CallError, json};
use belfry_common::native::{self, Announcement, AttemptKey, Phase, Status};
use belfry_common::wire::{self, JobRequest, Reply};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::call::said;
use super::{Dispatcher, Target, notice};
use crate::base::input;
use crate::runs::attempt::{Event, Notice};
use crate::texts::{self, Text, ToText};

const TIMEOUT: Duration = Duration::from_secs(3);
const WAIT_FOR_TURN: Duration = Duration::from_secs(1);
/// After this a search reports whom it has tried, so that it ends within its lease.
const SEARCH_TIME: Duration = Duration::from_secs(4);

/// The inner error is what the executor said.
pub type Beat = Result<Result<(), String>, CallError>;

/// A failover or busyover choice to make.
pub struct Search {
    pub key: AttemptKey,
    pub candidates: Vec<Target>,
    pub must_be_idle: bool,
}

/// An attempt in flight to ask about.
pub struct Watched {
    pub key: AttemptKey,
    /// A stock executor that still sends them is given far longer to answer.
    pub has_heartbeats: bool,
    /// "Busy" would be no news, and recording it would load the whole run for nothing.
    pub is_known_busy: bool,
}

impl Dispatcher {
    async fn ask<T: DeserializeOwned>(
        &self,
        target: &Target,
        route: &str,
        body: Vec<u8>,
    ) -> Result<Result<Option<T>, String>, CallError> {
        let send_queue = self.send_queue(&target.address);
        // The executor's time begins only when it is asked.
        let turn = tokio::time::timeout(WAIT_FOR_TURN, send_queue.probes.acquire()).await;
        let _turn =
            turn.map_err(|_| CallError::Shortage("many other probes are under way".into()))?;
        let answer = self.call::<Reply<T>>(target, route, body, TIMEOUT).await;
        send_queue.note(answer).map(Reply::into_result)
    }

    /// All who ask while one is under way share its answer, so many runs cost few probes.
    pub async fn beat(&self, target: &Target) -> Beat {
        let (send_queue, asked_at) = (self.send_queue(&target.address), Instant::now());
        let mut latest = send_queue.latest_beat.lock().await;
        if let Some((_, _, answer)) =
            latest.as_ref().filter(|(of, at, _)| of == target && *at > asked_at)
        {
            return answer.clone();
        }
        let answer = self.ask::<IgnoredAny>(target, wire::route::BEAT, Vec::new()).await;
        latest.insert((target.clone(), Instant::now(), answer.map(|said| said.map(drop)))).2.clone()
    }

    pub(super) async fn idle_beat(
        &self,
        target: &Target,
        job_id: i32,
    ) -> Result<Result<(), String>, CallError> {
        let body = json(&JobRequest { job_id });
        Ok(self.ask::<IgnoredAny>(target, wire::route::IDLE_BEAT, body).await?.map(drop))
    }

    /// Whether a hand-entered executor answers and, if so, what it announces when it is native.
    pub async fn identify(&self, target: &Target) -> Option<Option<Announcement>> {
        self.beat(target).await.ok()?.ok()?;
        match self.ask(target, native::route::INFO, Vec::new()).await {
            Ok(answer) => Some(answer.ok().flatten()),
            Err(CallError::Status(_) | CallError::Unreadable(_)) => Some(None),
            Err(_) => None,
        }
    }

    pub fn search(&self, search: Search) {
        let dispatcher = self.clone();
        self.spawn(async move {
            let event = dispatcher.first_fit(&search).await;
            dispatcher
                .tell(vec![Notice {
                    attempt_id: search.key.log_id,
                    sent_at: None,
                    event,
                    left_at: None,
                }])
                .await;
        });
    }

    async fn first_fit(&self, search: &Search) -> Event {
        let began = Instant::now();
        let (mut tried, mut cause, mut busy) = (Vec::new(), Text::default(), None);
        for target in search.candidates.iter().take_while(|_| began.elapsed() < SEARCH_TIME) {
            let answer = if search.must_be_idle {
                self.idle_beat(target, search.key.job_id).await
            } else {
                self.beat(target).await
            };
            let obstacle = match answer {
                Ok(Ok(())) => return Event::Chosen(target.address.clone()),
                Ok(Err(message)) => {
                    busy = Some(texts::executor_said(&target.address, said(&message)));
                    said(&message)
                }
                Err(CallError::Shortage(_)) => return Event::Withdrawn,
                Err(error) => error.to_text(),
            };
            cause = texts::about(&target.address, obstacle);
            tried.push(target.address.clone());
        }
        match busy {
            Some(said) if search.must_be_idle && tried.len() == search.candidates.len() => {
                Event::NoneIdle(said)
            }
            _ => Event::NoneAnswered { tried, cause },
        }
    }

    pub fn watch(&self, target: Target, watched: Vec<Watched>) {
        let dispatcher = self.clone();
        self.spawn(async move {
            dispatcher.tell(dispatcher.ask_about(&target, &watched).await).await;
        });
    }

    pub async fn ask_about(&self, target: &Target, watched: &[Watched]) -> Vec<Notice> {
        if target.journal.is_some() {
            self.watch_native(target, watched).await
        } else {
            self.watch_stock(target, watched).await
        }
    }

    async fn watch_native(&self, target: &Target, watched: &[Watched]) -> Vec<Notice> {
        let mut notices = Vec::new();
        for chunk in watched.chunks(native::MAX_BATCH) {
            let keys: Vec<_> = chunk.iter().map(|watched| watched.key).collect();
            let answer = self.ask::<Vec<Status>>(target, native::route::STATUS, json(&keys)).await;
            if matches!(answer, Err(CallError::Shortage(_))) {
                continue;
            }
            match answer
                .map_err(|error| error.to_text())
                .and_then(|reply| reply.map_err(|refusal| said(&refusal)))
            {
                Ok(statuses) => {
                    // By position, so that an executor can speak only of what it was asked.
                    let events = statuses.unwrap_or_default().into_iter().map(Event::from);
                    let answers =
                        keys.into_iter().zip(events.chain(std::iter::repeat(Event::NoStatus)));
                    notices.extend(answers.map(|(key, event)| notice(key, event)));
                }
                Err(cause) => {
                    let silent = Event::Silent(cause);
                    notices.extend(keys.into_iter().map(|key| notice(key, silent.clone())));
                }
            }
        }
        notices
    }

    async fn watch_stock(&self, target: &Target, watched: &[Watched]) -> Vec<Notice> {
        let mut by_job = HashMap::new();
        // Only an executor that takes our token can be believed to be busy. One failure
        // speaks for the rest, or a hung executor would cost a timeout for each job.
        let mut silence = match self.beat(target).await {
            Ok(answer) => answer.err().as_deref().map(said),
            Err(CallError::Shortage(_)) => return Vec::new(),
            Err(error) => Some(error.to_text()),
        };
        let (mut notices, mut gives_logs) = (Vec::new(), true);
        for &Watched { key, has_heartbeats, is_known_busy } in watched {
            if silence.is_none() && !by_job.contains_key(&key.job_id) {
                match self.idle_beat(target, key.job_id).await {
                    Ok(Ok(())) => drop(by_job.insert(key.job_id, Event::Idle { has_log: None })),
                    // Some do not have the route, and so can never show that a run is gone.
                    Ok(Err(_)) | Err(CallError::Status(..500) | CallError::Unreadable(_)) => {
                        by_job.insert(key.job_id, Event::Busy);
                    }
                    Err(CallError::Shortage(_)) => break,
                    Err(error) => silence = Some(error.to_text()),
                }
            }
            let unheard = if has_heartbeats { Event::Unanswered } else { Event::Silent };
            let unheard = silence.clone().map(unheard);
            let mut event = by_job.get(&key.job_id).cloned().or(unheard);
            if let Some(Event::Idle { has_log }) = &mut event
                && gives_logs
            {
                *has_log = self.log(target, key, 1).await.ok().map(|page| !page.text.is_empty());
                gives_logs = has_log.is_some();
            }
            let news = event.filter(|event| !is_known_busy || *event != Event::Busy);
            notices.extend(news.map(|event| notice(key, event)));
        }
        notices
    }
}

impl From<Status> for Event {
    fn from(status: Status) -> Self {
        match status.phase {
            Phase::Queued | Phase::Finished => Self::Accepted,
            Phase::Running => Self::Running {
                started_at: status.started_at,
                progress: status.progress.map(|progress| native::Progress {
                    note: input::shorten(&input::message(&progress.note), 200),
                    ..progress
                }),
            },
            // Results are acknowledged after their commit, so this matters only if that was undone.
            Phase::Acknowledged => Self::Forgotten(texts::result_not_stored()),
            Phase::Unknown => Self::Forgotten(texts::journal_lost()),
        }
    }
}
