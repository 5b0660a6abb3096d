//! An attempt that the application runs: handing it over, stopping it, and awaiting its result.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use belfry_common::client::CallError;
use belfry_common::native::{AttemptKey, ITEM_VARIABLE, Outcome};
use belfry_common::stock::{self, Library};
use belfry_common::wire::{self, BlockStrategy, Trigger};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, maybe_done};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout};
use tracing::Level;

use super::application::Application;
use super::record::{Record, Records, Reported};
use super::{Bridge, log_copy};
use crate::engine::{Attempt, Stop};
use crate::handler::DynHandler;
use crate::logs::AttemptLog;
use crate::{Context, HandlerResult, clock};

/// For a restarted bridge to find its application again.
const WAIT_FOR_APPLICATION: Duration = Duration::from_secs(3);
const BUSY_PAUSE: Duration = Duration::from_millis(200);
const PROBE_INTERVAL: Duration = Duration::from_secs(5);
/// Well past the 30 s after which Java sends a result again.
const IDLE_PROBES_TO_LOSE: u32 = 9;
const SILENT_PROBES_TO_LOSE: u32 = 24;
/// After a broken connection, this long is left for a result that is on its way.
const DOUBT: Duration = Duration::from_secs(2);
const WAIT_FOR_KILL: Duration = Duration::from_secs(60);
const LOG_INTERVAL: Duration = Duration::from_secs(1);
/// In case the application never stops sending.
const LAST_LOG_TIME: Duration = Duration::from_secs(60);

const DIED: &str = "the application ended while this attempt was running";
const SECRETS_FORGOTTEN: &str = "the bridge has restarted, and no longer has the secrets to mask. \
     The rest of this log and the result's message are only in the application's own log";

/// What an attempt and the route for results share.
pub struct Handover {
    log: Arc<AttemptLog>,
    records: Records,
    record: Mutex<Record>,
    result: watch::Sender<Option<Reported>>,
    /// It has secrets that this process does not know.
    cannot_mask: bool,
}

impl Handover {
    fn new(bridge: &Bridge, record: Record, log: Arc<AttemptLog>) -> Arc<Self> {
        let handover = Arc::new(Self {
            cannot_mask: record.has_secrets && log.mask().is_none(),
            result: watch::Sender::new(record.result.clone()),
            records: bridge.records.clone(),
            record: Mutex::new(record),
            log,
        });
        bridge.handed_over.lock().insert(handover.key().log_id, handover.clone());
        handover
    }

    pub fn key(&self) -> AttemptKey {
        self.log.key()
    }

    pub fn has_result(&self) -> bool {
        self.result.borrow().is_some()
    }

    /// The first one stands.
    pub fn take_result(&self, code: i32, message: &str) {
        let message = match self.cannot_mask {
            true => SECRETS_FORGOTTEN.into(),
            false => stock::message(&self.log.masked(message)),
        };
        self.result.send_if_modified(|result| {
            result.is_none() && result.replace(Reported { code, message }).is_none()
        });
    }

    /// A failure costs only what a restart would have known, so the attempt goes on.
    pub async fn save(self: &Arc<Self>, change: impl FnOnce(&mut Record)) -> std::io::Result<()> {
        change(&mut self.record.lock());
        let this = self.clone();
        spawn_blocking(move || {
            let mut record = this.record.lock();
            record.result.clone_from(&this.result.borrow());
            this.records.save(&record)
        })
        .await?
    }

    /// For one that was given up, and whose result has now come: the outcome, start and message.
    pub fn late_ending(&self) -> Option<(Outcome, i64, String)> {
        let (record, result) = (self.record.lock(), self.result.borrow().clone()?);
        let outcome = match outcome_of(&result) {
            Outcome::Failed if record.kill.is_some() => Outcome::Killed,
            outcome => outcome,
        };
        Some((outcome, record.started_at, result.message))
    }

    async fn result(&self) -> Option<Reported> {
        self.result.subscribe().wait_for(Option::is_some).await.ok()?.clone()
    }
}

fn outcome_of(result: &Reported) -> Outcome {
    match result.code {
        wire::SUCCESS => Outcome::Succeeded,
        wire::TIMEOUT => Outcome::TimedOut,
        _ => Outcome::Failed,
    }
}

/// How it ended, if not with a result.
enum Unreported {
    NotHandedOver(Arc<str>),
    Refused(String),
    Lost(String),
}

pub struct Bridged {
    bridge: Arc<Bridge>,
    /// As the application gets it.
    trigger: Trigger,
    /// Set if the previous process has handed it over.
    resumed: Option<Arc<Handover>>,
}

impl Bridged {
    pub fn new(bridge: Arc<Bridge>, trigger: &Trigger) -> Self {
        let trigger = Trigger {
            // The engine applies both, and in the same way for every library.
            executor_block_strategy: BlockStrategy::SerialExecution,
            executor_timeout: 0,
            belfry: None,
            belfry_env: None,
            ..trigger.clone()
        };
        Self { bridge, trigger, resumed: None }
    }

    pub fn resume(bridge: &Arc<Bridge>, record: Record, log: Arc<AttemptLog>) -> Arc<Attempt> {
        let (trigger, started_at, kill) =
            (record.trigger.clone(), record.started_at, record.kill.clone());
        let handover = Handover::new(bridge, record, log.clone());
        if handover.cannot_mask {
            log.note(Level::WARN, SECRETS_FORGOTTEN);
        }
        let work = Self { resumed: Some(handover), ..Self::new(bridge.clone(), &trigger) };
        let attempt = Attempt::new(trigger, Arc::new(work), log).resumed(started_at);
        if let Some(reason) = kill {
            attempt.stop(Stop { outcome: crate::Outcome::Killed, reason: reason.into() });
        }
        Arc::new(attempt)
    }

    async fn carry_out(&self, attempt: &Attempt) -> Result<Reported, Unreported> {
        let bridge = &self.bridge;
        let (application, handover) = match &self.resumed {
            Some(handover) => {
                (bridge.presence.application_within(WAIT_FOR_APPLICATION).await, handover.clone())
            }
            None if attempt.env.keys().any(|name| name != ITEM_VARIABLE) => {
                return Err(Unreported::Refused(
                    "an XXL-JOB library cannot be given variables".into(),
                ));
            }
            None => {
                let application = bridge.presence.available().map_err(Unreported::NotHandedOver)?;
                (
                    Some(application),
                    Handover::new(bridge, self.record_of(attempt), attempt.log.clone()),
                )
            }
        };
        let mut ending = match &application {
            Some(application) => self.follow(attempt, application, &handover).await,
            None => Err(Unreported::Lost(DIED.into())),
        };
        if matches!(ending, Err(Unreported::Lost(_))) && !bridge.give_up(&handover) {
            ending = handover.result().await.map_or(ending, Ok);
        }
        let has_run = matches!(ending, Ok(_) | Err(Unreported::Lost(_)));
        let is_gone =
            application.as_ref().is_none_or(|application| application.closed.is_cancelled());
        let source = application.as_deref().filter(|_| ending.is_ok() && !is_gone);
        // One that was lost while the application lives may write more.
        let is_copied = has_run
            && self.copy_rest_of_log(source, &handover).await
            && (ending.is_ok() || is_gone);
        if is_copied && bridge.log_dir.is_some() {
            let _file_only_stays = handover.save(|record| record.is_log_copied = true).await;
        }
        bridge.handed_over.lock().remove(&attempt.key.log_id);
        bridge.clean_up.add(attempt.key, is_copied);
        ending
    }

    fn record_of(&self, attempt: &Attempt) -> Record {
        let trigger = Trigger {
            executor_params: String::new(),
            glue_source: String::new(),
            executor_timeout: attempt.timeout.map_or(0, |limit| limit.as_secs() as i32),
            belfry: (!attempt.is_stock).then_some(attempt.run),
            ..self.trigger.clone()
        };
        Record {
            trigger,
            started_at: clock::now(),
            has_secrets: attempt.log.mask().is_some(),
            kill: None,
            result: None,
            log_place: log_copy::Place::Start,
            is_log_copied: false,
        }
    }

    async fn follow(
        &self,
        attempt: &Attempt,
        application: &Application,
        handover: &Arc<Handover>,
    ) -> Result<Reported, Unreported> {
        if self.resumed.is_some() {
            return self.await_result(attempt, application, handover).await;
        }
        // It is busy only with a run that it did not get from this bridge, or that was given up.
        loop {
            let now = *attempt.live.lock().started_at.get_or_insert_with(clock::now);
            let _only_for_a_restart = handover.save(|record| record.started_at = now).await;
            match application.trigger(&self.trigger).await {
                Err(error @ (CallError::NotConnected(_) | CallError::Shortage(_))) => {
                    return Err(Unreported::NotHandedOver(
                        format!("its application {error}").into(),
                    ));
                }
                Err(error @ CallError::Status(300..500)) => {
                    return Err(Unreported::Refused(error.to_string()));
                }
                Ok(Err(refusal)) if stock::refuses_as_busy(&refusal) => {}
                Ok(Err(refusal)) => return Err(Unreported::Refused(refusal)),
                // One in doubt is never sent again. Its result will tell.
                Ok(Ok(())) | Err(_) => {
                    match self.await_result(attempt, application, handover).await {
                        Ok(result) if stock::reports_busy(&result.message) => {
                            drop(handover.result.send_replace(None))
                        }
                        ending => return ending,
                    }
                }
            }
            attempt.live.lock().started_at = None;
            if attempt.cancel.run_until_cancelled(sleep(BUSY_PAUSE)).await.is_none() {
                return Err(Unreported::NotHandedOver(
                    "its application is busy with the job".into(),
                ));
            }
        }
    }

    async fn await_result(
        &self,
        attempt: &Attempt,
        application: &Application,
        handover: &Arc<Handover>,
    ) -> Result<Reported, Unreported> {
        let mut kill = pin!(maybe_done(kill_when_stopped(attempt, application, handover)));
        let mut has_begun_kill = false;
        let killing = async {
            attempt.cancel.cancelled().await;
            has_begun_kill = true;
            kill.as_mut().await;
            std::future::pending().await
        };
        let result = tokio::select! {
            biased;
            Some(result) = handover.result() => Ok(result),
            () = application.ended() => Err(Unreported::Lost(DIED.into())),
            finding = watch_job(application, attempt.key.job_id) => Err(Unreported::Lost(finding)),
            never = killing => never,
            never = self.copy_log(application, handover) => match never {},
        };
        if has_begun_kill {
            // A kill names only the job, so one that is still on its way would hit the next attempt.
            let _given_up = timeout(WAIT_FOR_KILL, kill.as_mut()).await;
            let is_stopped = |result: &Reported| {
                result.code != wire::SUCCESS || application.registered.library == Library::Go
            };
            if kill.take_output() == Some(true) && result.as_ref().is_ok_and(is_stopped) {
                attempt.watched.store(true, Ordering::Relaxed);
            }
        }
        result
    }

    async fn copy_log(
        &self,
        application: &Application,
        handover: &Arc<Handover>,
    ) -> std::convert::Infallible {
        let mut pause = LOG_INTERVAL;
        loop {
            sleep(pause).await;
            let (began, place) = (Instant::now(), handover.record.lock().log_place);
            let next = match handover.cannot_mask {
                true => Ok(place),
                false => {
                    log_copy::copy_piece(
                        &self.bridge,
                        Some(application),
                        &handover.log,
                        place,
                        false,
                    )
                    .await
                }
            };
            // Java reads its whole file for each call, which must not keep it busy.
            pause = LOG_INTERVAL.max(began.elapsed() * 4);
            if let Some(next) = next.ok().filter(|next| *next != place) {
                let _only_for_a_restart = handover.save(|record| record.log_place = next).await;
                if matches!(next, log_copy::Place::Byte(_))
                    || application.registered.library != Library::Java
                {
                    pause = Duration::ZERO;
                }
            }
        }
    }

    /// Returns whether the copy is whole.
    async fn copy_rest_of_log(
        &self,
        application: Option<&Application>,
        handover: &Arc<Handover>,
    ) -> bool {
        let (began, mut place) = (Instant::now(), handover.record.lock().log_place);
        if handover.cannot_mask {
            return false;
        }
        loop {
            let cause =
                match log_copy::copy_piece(&self.bridge, application, &handover.log, place, true)
                    .await
                {
                    Ok(next) if next == place => return true,
                    Ok(next) if began.elapsed() < LAST_LOG_TIME => {
                        (place, handover.record.lock().log_place) = (next, next);
                        continue;
                    }
                    Ok(_) => "it is too long".into(),
                    Err(cause) => cause,
                };
            handover
                .log
                .note(Level::WARN, &format!("the application's log may have more lines: {cause}"));
            break;
        }
        false
    }
}

/// Returns whether the application has taken the kill.
async fn kill_when_stopped(
    attempt: &Attempt,
    application: &Application,
    handover: &Arc<Handover>,
) -> bool {
    let kill = attempt.stopped().filter(|stop| stop.outcome == crate::Outcome::Killed);
    let _only_for_a_restart =
        handover.save(|record| record.kill = kill.map(|stop| stop.reason.to_string())).await;
    while !application.closed.is_cancelled() {
        match application.kill(attempt.key.job_id).await {
            Ok(Ok(())) => return true,
            Ok(Err(_)) | Err(CallError::Status(_) | CallError::Unreadable(_)) => {
                attempt.log.note(Level::WARN, "the application has refused to stop it");
                break;
            }
            Err(_) => sleep(BUSY_PAUSE).await,
        }
    }
    false
}

/// Resolves with the finding once no result is to be expected from a process that lives on.
async fn watch_job(application: &Application, job_id: i32) -> String {
    let (mut idle, mut silent) = (0, 0);
    loop {
        let has_reconnected =
            timeout(PROBE_INTERVAL, application.reconnected.notified()).await.is_ok();
        match application.idle_beat(job_id).await {
            Ok(Ok(())) if has_reconnected => {
                sleep(DOUBT).await;
                return "the application restarted while this attempt was running".into();
            }
            Ok(Ok(())) => (idle, silent) = (idle + 1, 0),
            Ok(Err(_)) | Err(CallError::Status(..500) | CallError::Unreadable(_)) => {
                (idle, silent) = (0, 0)
            }
            Err(error) if silent >= SILENT_PROBES_TO_LOSE => {
                return format!("the application has stopped answering: {error}");
            }
            Err(_) => silent += 1,
        }
        if idle >= IDLE_PROBES_TO_LOSE {
            return "the application is idle, but has sent no result".into();
        }
    }
}

impl DynHandler for Bridged {
    fn run(&self, context: Context) -> BoxFuture<'_, HandlerResult> {
        async move {
            let attempt = &context.0;
            let (outcome, message) = match self.carry_out(attempt).await {
                Ok(result) => (outcome_of(&result), result.message),
                Err(Unreported::Lost(finding)) => (Outcome::Interrupted, finding),
                Err(Unreported::NotHandedOver(cause)) => (Outcome::Returned, cause.to_string()),
                Err(Unreported::Refused(said)) => {
                    attempt.live.lock().started_at = None;
                    (
                        Outcome::Failed,
                        format!("the application refused it: {}", stock::message(&said)),
                    )
                }
            };
            match outcome {
                Outcome::Succeeded => {
                    context.set_message(message);
                    return Ok(());
                }
                Outcome::Failed => {}
                other => attempt.end_as(other, &message),
            }
            Err(message.into())
        }
        .boxed()
    }

    fn takes_one_at_a_time(&self) -> bool {
        true
    }

    fn outlives_executor(&self) -> bool {
        true
    }

    fn stops_when_dropped(&self) -> bool {
        false
    }

    fn lock(&self) -> Option<Arc<tokio::sync::Mutex<()>>> {
        self.bridge.lock_of(&self.trigger.executor_handler)
    }
}
