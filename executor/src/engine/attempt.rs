//! An accepted trigger, as its handler and the engine share it.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use belfry_common::native::{self, AttemptKey, Environment, Phase, Progress, RunContext, Status};
use belfry_common::wire::Trigger;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::handler::DynHandler;
use crate::logs::AttemptLog;
use crate::{Outcome, Shard};

/// A job, and for an item its attempt.
pub type Lane = (i32, Option<i64>);

/// Why an attempt was told to stop.
#[derive(Debug, Clone)]
pub struct Stop {
    pub outcome: Outcome,
    pub reason: Arc<str>,
}

/// What changes while an attempt runs.
#[derive(Default)]
pub struct Live {
    pub started_at: Option<i64>,
    pub progress: Option<Progress>,
    pub message: String,
    /// An ending that a handler's result cannot express, with its message.
    pub ending: Option<(native::Outcome, String)>,
}

pub struct Attempt {
    pub key: AttemptKey,
    pub run: RunContext,
    /// It came from an XXL-JOB admin.
    pub is_stock: bool,
    /// The previous process had started it, and it runs on in a bridged application.
    pub is_resumed: bool,
    pub shard: Shard,
    pub handler: String,
    pub params: String,
    pub env: BTreeMap<String, String>,
    pub timeout: Option<Duration>,
    pub work: Arc<dyn DynHandler>,
    /// The memory that its texts take.
    pub weight: usize,
    pub log: Arc<AttemptLog>,
    pub live: Mutex<Live>,
    pub cancel: CancellationToken,
    /// The handler has asked about cancellation, so it is likely to act on it.
    pub watched: AtomicBool,
    /// Holds `None` once it is too late to stop.
    stop: OnceLock<Option<Stop>>,
}

impl Attempt {
    pub fn new(trigger: Trigger, work: Arc<dyn DynHandler>, log: Arc<AttemptLog>) -> Self {
        let stock = RunContext {
            run_id: trigger.log_id,
            due_at: trigger.log_date_time,
            attempt: 1,
            lists_items: false,
        };
        let timeout_seconds = u64::try_from(trigger.executor_timeout).unwrap_or(0);
        let key = trigger.key();
        let environment = trigger.belfry_env.map(|env| *env).unwrap_or_default();
        let (env_bytes, Environment { variables: env, secrets }) =
            (environment.bytes(), environment);
        log.hide(secrets);
        Self {
            key,
            is_stock: trigger.belfry.is_none(),
            is_resumed: false,
            run: trigger.belfry.unwrap_or(stock),
            shard: Shard {
                index: trigger.broadcast_index.max(0) as u32,
                total: trigger.broadcast_total.max(1) as u32,
            },
            timeout: (timeout_seconds > 0).then(|| Duration::from_secs(timeout_seconds)),
            work,
            weight: trigger.executor_handler.len()
                + trigger.executor_params.len()
                + trigger.glue_source.len()
                + env_bytes,
            handler: trigger.executor_handler,
            params: trigger.executor_params,
            env,
            log,
            live: Mutex::default(),
            cancel: CancellationToken::new(),
            watched: AtomicBool::new(false),
            stop: OnceLock::new(),
        }
    }

    /// Attempts of one lane run one after another. A job has one, and each item has its own.
    pub fn lane(&self) -> Lane {
        let is_apart =
            self.env.contains_key(native::ITEM_VARIABLE) && !self.work.takes_one_at_a_time();
        (self.key.job_id, is_apart.then_some(self.key.log_id))
    }

    pub fn resumed(mut self, started_at: i64) -> Self {
        self.live.get_mut().started_at = Some(started_at);
        Self { is_resumed: true, ..self }
    }

    pub fn end_as(&self, outcome: native::Outcome, message: &str) {
        let (message, mut live) = (self.log.masked(message).into_owned(), self.live.lock());
        live.started_at = live.started_at.filter(|_| outcome != native::Outcome::Returned);
        live.ending = Some((outcome, message));
    }

    /// The first reason stands.
    pub fn stop(&self, stop: Stop) {
        if self.stop.set(Some(stop)).is_ok() {
            self.cancel.cancel();
        }
    }

    /// The work is done, so a timeout or a kill must no longer change its outcome.
    /// Returns false if one came first.
    pub fn refuse_stops(&self) -> bool {
        self.stop.get_or_init(|| None).is_none()
    }

    pub fn stopped(&self) -> Option<&Stop> {
        self.stop.get()?.as_ref()
    }

    pub fn status(&self) -> Status {
        let live = self.live.lock();
        let phase = if live.started_at.is_some() { Phase::Running } else { Phase::Queued };
        Status {
            key: self.key,
            phase,
            started_at: live.started_at,
            progress: live.progress.clone(),
        }
    }
}
