//! Notices when a background duty stops getting its work done.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use super::Millis;
use super::time::{MINUTE, SECOND};
use crate::texts::{self, Text};

const URGENT_STALL: Millis = 10 * SECOND;

#[derive(Debug, Clone, Copy)]
pub struct Duty {
    name: fn() -> Text,
    stall_limit: Millis,
}

impl PartialEq for Duty {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Duty {
    fn key(self) -> &'static str {
        (self.name)().code().unwrap_or_default()
    }

    pub fn is_urgent(self) -> bool {
        self.stall_limit == URGENT_STALL
    }

    /// One that runs depend on from second to second.
    pub const fn urgent(name: fn() -> Text) -> Self {
        Self { name, stall_limit: URGENT_STALL }
    }

    /// One whose passes may rightly wait for a slow peer.
    pub const fn patient(name: fn() -> Text) -> Self {
        Self { name, stall_limit: 2 * MINUTE }
    }
}

struct Unfinished {
    duty: Duty,
    since: Millis,
    error: Option<Text>,
}

#[derive(Default)]
pub struct DutyHealth(Mutex<BTreeMap<&'static str, Unfinished>>);

impl DutyHealth {
    /// A pass begins. After a failed one, the time goes on counting.
    pub fn begin(&self, duty: Duty, now: Millis) {
        self.0.lock().entry(duty.key()).or_insert(Unfinished { duty, since: now, error: None });
    }

    pub fn succeed(&self, duty: Duty) {
        if self.0.lock().remove(duty.key()).is_some_and(|pass| pass.error.is_some()) {
            tracing::info!(duty = (duty.name)().english(), "working again");
        }
    }

    /// Logs an error once, however often it repeats.
    pub fn fail(&self, duty: Duty, error: Text) {
        let mut passes = self.0.lock();
        if let Some(pass) =
            passes.get_mut(duty.key()).filter(|pass| pass.error.as_ref() != Some(&error))
        {
            tracing::error!(
                duty = (duty.name)().english(),
                error = error.english(),
                "a pass failed and will be tried again"
            );
            pass.error = Some(error);
        }
    }

    pub fn is_stalled(&self, duty: Duty, now: Millis) -> bool {
        self.0.lock().get(duty.key()).is_some_and(|pass| now - pass.since >= duty.stall_limit)
    }

    pub fn stalls(&self, now: Millis) -> Vec<Text> {
        let passes = self.0.lock();
        let stalled = passes.values().filter(|pass| now - pass.since >= pass.duty.stall_limit);
        let describe = |pass: &Unfinished| {
            let cause = pass.error.clone().unwrap_or_else(texts::probably_waiting_for_database);
            texts::duty_stalled((pass.duty.name)(), (now - pass.since) / SECOND, &cause)
        };
        stalled.map(describe).collect()
    }
}
