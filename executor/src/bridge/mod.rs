//! The bridge to an application on an XXL-JOB library, for which this executor is the admin.
//!
//! The engine journals and queues as for any handler, so the application gets one attempt of a job
//! at a time, and only when that is to start. Its own queues and block strategies never act.

mod application;
mod attempt;
mod clean_up;
mod log_copy;
mod presence;
mod record;
mod routes;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use belfry_common::client::Client;
use belfry_common::native::AttemptKey;
use belfry_common::stock::Library;
use belfry_common::wire::Trigger;
use encoding_rs::Encoding;
use parking_lot::Mutex;
use tokio::task::JoinSet;

use self::attempt::{Bridged, Handover};
use self::clean_up::CleanUp;
pub use self::presence::NOT_REGISTERED;
use self::presence::Presence;
use self::record::Records;
pub use self::routes::router;
use crate::Error;
use crate::builder::Settings;
use crate::engine::{Attempt, Engine, Storage};
use crate::handler::DynHandler;

/// How many attempts that were given up can still be corrected by their results.
const MAX_GIVEN_UP: usize = 10_000;

pub struct Bridge {
    app: String,
    token: String,
    client: Client,
    /// Where the application writes a file for each run.
    log_dir: Option<PathBuf>,
    encoding: &'static Encoding,
    records: Records,
    presence: Presence,
    clean_up: CleanUp,
    /// The attempts whose results are awaited, by their ids.
    handed_over: Mutex<HashMap<i64, Arc<Handover>>>,
    given_up: Mutex<BTreeMap<i64, Arc<Handover>>>,
    handler_locks: Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>,
}

impl Bridge {
    pub fn new(settings: &Settings, storage: &Storage) -> Result<Arc<Self>, Error> {
        let records =
            Records::open(storage.bridge_dir()).map_err(Error::data_dir(&settings.data_dir))?;
        // The application may create it later.
        if let Some(dir) = settings.bridge_log_dir.as_ref().filter(|dir| !dir.is_dir()) {
            tracing::warn!("the application's log folder {} does not exist yet", dir.display());
        }
        let (handed_over, given_up, handler_locks) = Default::default();
        Ok(Arc::new(Self {
            app: settings.app.clone(),
            token: settings.token.clone(),
            client: Client::new(&settings.authorities)
                .map_err(Error::io("set up an HTTP client"))?,
            log_dir: settings.bridge_log_dir.clone(),
            encoding: settings.output_encoding,
            presence: Presence::new(records.application()),
            records,
            clean_up: CleanUp::default(),
            handed_over,
            given_up,
            handler_locks,
        }))
    }

    pub fn spawn(self: &Arc<Self>, engine: &Arc<Engine>, duties: &mut JoinSet<()>) {
        duties.spawn(presence::follow(self.clone(), engine.clone()));
        duties.spawn(clean_up::run(self.clone()));
    }

    pub fn work(self: &Arc<Self>, trigger: &Trigger) -> Arc<dyn DynHandler> {
        Arc::new(Bridged::new(self.clone(), trigger))
    }

    /// Those of the `started` attempts that the previous process had handed over. The application
    /// may be running them still.
    pub fn resume(
        self: &Arc<Self>,
        started: &[AttemptKey],
        storage: &Storage,
    ) -> Vec<Arc<Attempt>> {
        let mut resumed = Vec::new();
        for record in self.records.all() {
            let key = record.trigger.key();
            if started.contains(&key) {
                resumed.push(Bridged::resume(self, record, storage.logs.resume(key)));
            } else {
                self.clean_up.add(key, record.is_log_copied);
            }
        }
        resumed
    }

    /// Go's library keeps one state for each handler, and mixes up the results of runs that overlap.
    fn lock_of(&self, handler: &str) -> Option<Arc<tokio::sync::Mutex<()>>> {
        self.presence.library().filter(|&library| library == Library::Go)?;
        let mut locks = self.handler_locks.lock();
        locks.retain(|_, lock| lock.strong_count() > 0);
        let lock = locks.get(handler).and_then(Weak::upgrade).unwrap_or_default();
        locks.insert(handler.to_owned(), Arc::downgrade(&lock));
        Some(lock)
    }

    /// Moves the attempt to those that are given up, unless its result has just come.
    fn give_up(&self, handover: &Arc<Handover>) -> bool {
        let mut handed_over = self.handed_over.lock();
        if handover.has_result() {
            return false;
        }
        let (log_id, mut given_up) = (handover.key().log_id, self.given_up.lock());
        handed_over.remove(&log_id);
        given_up.insert(log_id, handover.clone());
        if given_up.len() > MAX_GIVEN_UP {
            given_up.pop_first();
        }
        true
    }
}
