//! Gathers the lines that arrive, and writes them as one object a second.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::format::{self, Chunk};
use super::store::ObjectId;
use super::{LogObject, LogStore};
use crate::base::Millis;
use crate::base::time::HOUR;
use crate::db::StoreError;
use crate::node::Node;
use crate::texts::{self, Text};

const INTERVAL: Duration = Duration::from_secs(1);
/// Past this it takes no more, and the lines wait on their executors' disks.
const MAX_WAITING_BYTES: usize = 32 << 20;
const SLOW: Duration = Duration::from_secs(5);
/// An object that was not published by then never will be.
const WRITING_TIME: Millis = HOUR;

/// Lines that were added, and the object that they will be in.
#[derive(Clone, Copy)]
pub struct Added {
    pub object_id: ObjectId,
    number: u64,
}

struct State {
    next: Added,
    chunks: Vec<Chunk>,
    bytes: usize,
    writing_since: Option<Instant>,
    failure: Option<Text>,
}

pub struct Writer {
    state: Mutex<State>,
    arrived: Notify,
    /// The number of the last object that is in the store.
    written: watch::Sender<u64>,
}

impl Default for Writer {
    fn default() -> Self {
        let next = Added { object_id: LogObject::new_id(), number: 1 };
        let state =
            State { next, chunks: Vec::new(), bytes: 0, writing_since: None, failure: None };
        Self { state: Mutex::new(state), arrived: Notify::new(), written: watch::Sender::new(0) }
    }
}

impl Writer {
    /// Why the store cannot be written, if that is so.
    pub fn trouble(&self) -> Option<Text> {
        let state = self.state.lock();
        let is_slow = state.writing_since.is_some_and(|since| since.elapsed() > SLOW);
        state.failure.clone().or_else(|| is_slow.then(texts::log_store_slow))
    }

    /// Fails while it takes no lines.
    pub fn check(&self) -> Result<(), Text> {
        if self.state.lock().bytes < MAX_WAITING_BYTES {
            return Ok(());
        }
        Err(texts::log_store_failing(self.trouble().unwrap_or_else(texts::log_store_slow)))
    }

    pub fn add(&self, mut chunks: Vec<Chunk>) -> Result<Added, Text> {
        self.check()?;
        let mut state = self.state.lock();
        state.bytes +=
            chunks.iter().map(|chunk| size_of::<Chunk>() + chunk.text.len()).sum::<usize>();
        state.chunks.append(&mut chunks);
        self.arrived.notify_one();
        Ok(state.next)
    }

    pub async fn stored(&self, added: Added) -> Option<()> {
        self.written.subscribe().wait_for(|&written| written >= added.number).await.ok().map(drop)
    }

    fn take(&self) -> Option<(Added, Vec<Chunk>)> {
        let mut state = self.state.lock();
        if state.chunks.is_empty() {
            return None;
        }
        let next = Added { object_id: LogObject::new_id(), number: state.next.number + 1 };
        (state.bytes, state.writing_since) = (0, Some(Instant::now()));
        Some((std::mem::replace(&mut state.next, next), std::mem::take(&mut state.chunks)))
    }

    fn note(&self, failure: Option<Text>) {
        let mut state = self.state.lock();
        match (&state.failure, &failure) {
            (None, Some(cause)) => tracing::error!("{}", texts::log_store_failing(cause).english()),
            (Some(_), None) => tracing::info!("the log store works again"),
            _ => {}
        }
        state.writing_since = state.writing_since.filter(|_| failure.is_some());
        state.failure = failure;
    }
}

/// Runs until `stop`, and then until what it has is written, if it can be.
pub async fn run(node: Arc<Node>, stop: CancellationToken) {
    let Some(log_store) = node.settings.log_store.as_deref() else { return };
    let writer = &log_store.writer;
    loop {
        let Some((added, chunks)) = writer.take() else {
            match stop.run_until_cancelled(writer.arrived.notified()).await {
                Some(()) => continue,
                None => return,
            }
        };
        let began = Instant::now();
        match spawn_blocking(|| format::pack(chunks))
            .await
            .map_err(Into::into)
            .and_then(|packed| packed)
        {
            Ok((bytes, layout)) => {
                let (object, bytes) = (
                    LogObject::new(added.object_id, 0, node.common_now(), layout),
                    Bytes::from(bytes),
                );
                // It keeps them through an outage, which their executor may not outlive.
                while let Err(cause) = write(&node, log_store, &object, bytes.clone()).await {
                    writer.note(Some(cause));
                    if stop.run_until_cancelled(sleep(INTERVAL)).await.is_none() {
                        return;
                    }
                }
                writer.written.send_replace(added.number);
            }
            Err(error) => tracing::error!(%error, "cannot compress logs, which will be sent again"),
        }
        writer.note(None);
        stop.run_until_cancelled(sleep_until(began + INTERVAL)).await;
    }
}

async fn write(
    node: &Node,
    log_store: &LogStore,
    object: &LogObject,
    bytes: Bytes,
) -> Result<(), Text> {
    put(node, log_store, object, bytes).await?;
    let publish = async {
        let mut tx = node.store.begin().await?;
        tx.publish_log_object(object.id).await?;
        tx.commit().await
    };
    publish.await.map_err(|_: StoreError| texts::database_failed())
}

/// Nobody reads the object until it is published.
pub(super) async fn put(
    node: &Node,
    log_store: &LogStore,
    object: &LogObject,
    bytes: Bytes,
) -> Result<(), Text> {
    let announce = async {
        let mut tx = node.store.begin().await?;
        tx.announce_log_object(object, node.common_now() + WRITING_TIME).await?;
        tx.commit().await
    };
    announce.await.map_err(|_: StoreError| texts::database_failed())?;
    log_store.objects.put(&object.name, bytes).await.map_err(|error| Text::plain(error.to_string()))
}
