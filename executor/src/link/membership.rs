//! Registration, heartbeats and deregistration.

use std::sync::Arc;
use std::time::Duration;

use belfry_common::client::json;
use belfry_common::native::{Announcement, Welcome};
use belfry_common::wire::{Registration, route};
use futures_util::FutureExt;
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::{Admins, CALL_TIMEOUT, Complaint};
use crate::engine::Absence;

const HEARTBEAT: Duration = Duration::from_secs(10);
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// How long leaving awaits a heartbeat under way, which must not follow the deregistration.
const LAST_HEARTBEAT: Duration = Duration::from_secs(2);
/// Time for a trigger that was routed just before the deregistration to get a clear refusal.
/// A connection that closed under it would leave the admin in doubt.
const LAST_TRIGGERS: Duration = Duration::from_millis(250);

pub struct Membership {
    admins: Arc<Admins>,
    registration: Registration,
    absence: watch::Receiver<Absence>,
}

impl Membership {
    pub fn new(
        admins: Arc<Admins>,
        address: &str,
        announcement: Announcement,
        absence: watch::Receiver<Absence>,
    ) -> Self {
        let registration = Registration {
            kind: Registration::EXECUTOR.into(),
            app: admins.app.clone(),
            address: address.into(),
            belfry: Some(announcement),
        };
        Self { admins, registration, absence }
    }

    /// Stays in the group whenever it takes work. Returns within 8 s of the shutdown's start,
    /// however many admins hang.
    pub async fn keep(&self) {
        let (stop, mut absence) = (&self.admins.leaving, self.absence.clone());
        loop {
            if stop.run_until_cancelled(absence.wait_for(Option::is_none)).await.is_none() {
                return;
            }
            let was_registered = self.send_heartbeats().await;
            match self.admins.call(route::DEREGISTER, &json(&self.registration)).await {
                Ok(()) => sleep(LAST_TRIGGERS).await,
                Err(failure) if was_registered => tracing::warn!("cannot deregister: {failure}"),
                Err(_) => {}
            }
        }
    }

    async fn must_leave(&self) {
        let mut absence = self.absence.clone();
        self.admins.leaving.run_until_cancelled(absence.wait_for(Option::is_some)).await;
    }

    /// Until it must leave. Returns whether the last was accepted.
    async fn send_heartbeats(&self) -> bool {
        let Registration { app, address, .. } = &self.registration;
        let body = json(&self.registration);
        let mut complaint = Complaint::default();
        let mut registered = false;
        loop {
            let heartbeat = tokio::select! {
                heartbeat = self.admins.ask::<Value>(route::REGISTER, &body, CALL_TIMEOUT) => heartbeat,
                () = self.must_leave().then(|()| sleep(LAST_HEARTBEAT)) => return registered,
            };
            match heartbeat {
                Ok(reply) => {
                    complaint.withdraw();
                    // XXL-JOB's admin says nothing, or something else.
                    self.note(
                        reply
                            .and_then(|reply| serde_json::from_value(reply).ok())
                            .unwrap_or_default(),
                    );
                    if !std::mem::replace(&mut registered, true) {
                        tracing::info!("registered in the group {app} as {address}");
                    }
                }
                Err(failure) => {
                    registered = false;
                    if complaint.is_new(&failure) {
                        tracing::warn!("cannot register, and will keep trying: {failure}");
                    }
                }
            }
            let pause = if registered { HEARTBEAT } else { RETRY_PAUSE };
            if timeout(pause, self.must_leave()).await.is_ok() {
                return registered;
            }
        }
    }

    fn note(&self, welcome: Welcome) {
        let before = self.admins.welcome.send_replace(welcome.clone());
        if let Some(warning) = welcome.warning.filter(|_| before.warning.is_none()) {
            tracing::warn!("{warning}");
        }
    }
}
