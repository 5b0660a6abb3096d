//! Merges the log store's small objects, and deletes those that have expired or were merged.

use std::io::{self, ErrorKind};
use std::time::Duration;

use futures_util::{StreamExt, stream};

use super::format::{self, Chunk, Unpacker};
use super::{LogObject, LogStore, writer};
use crate::base::Millis;
use crate::base::time::{HOUR, MINUTE, SECOND};
use crate::db::Result;
use crate::node::Node;

const IDLE: Millis = 5 * SECOND;
/// For each level, how old its oldest object gets before a merge that is not full.
const MERGE_AFTER: [Millis; LogObject::LAST_LEVEL as usize] = [MINUTE, HOUR];
const MAX_MERGED: usize = 240;
const MERGE_LEASE: Millis = 2 * MINUTE;
/// A store that hangs must not make this admin look unhealthy.
const STORE_TIME: Duration = Duration::from_secs(30);
/// For a search that has listed an object, and for an executor that asks after its receipt.
const KEPT_AFTER_REPLACING: Millis = 5 * MINUTE;
const BATCH: usize = 256;
const CALLS_AT_ONCE: usize = 8;

/// Returns how long to sleep. Only the database's faults are errors: the writer reports the store's.
pub async fn pass(node: &Node) -> Result<Millis> {
    let Some(log_store) = node.settings.log_store.as_deref() else { return Ok(HOUR) };
    if log_store.writer.trouble().is_some() {
        return Ok(IDLE);
    }
    let now = node.read_clock(&mut node.store.read().await?).await?.trusted()?;
    let mut has_more = false;
    for (level, age) in (0..).zip(MERGE_AFTER) {
        let merged =
            tokio::time::timeout(STORE_TIME, merge(node, log_store, level, now - age, now)).await;
        has_more |= merged.unwrap_or(Ok(false))?;
    }
    if let Some(retention) = log_store.retention {
        let expired = node.store.read().await?.expired_log_objects(now - retention, BATCH).await?;
        if !expired.is_empty() {
            let mut tx = node.store.begin().await?;
            has_more |= tx.replace_log_objects(&expired, now).await?;
            tx.commit().await?;
        }
    }
    has_more |= delete_disused(node, log_store, now).await?;
    Ok(if has_more { 0 } else { IDLE })
}

/// Returns whether it did anything.
async fn merge(
    node: &Node,
    log_store: &LogStore,
    level: i64,
    due_before: Millis,
    now: Millis,
) -> Result<bool> {
    let (mut sources, mut bytes) =
        (node.store.read().await?.mergeable_log_objects(level, now, MAX_MERGED).await?, 0);
    let is_full = |bytes| bytes >= 2 * LogObject::LARGE_BYTES;
    sources.retain(|object| {
        let has_room = !is_full(bytes);
        bytes += object.layout.text_bytes();
        has_room
    });
    let is_due = sources.first().is_some_and(|oldest| oldest.written_at <= due_before);
    if !is_due && !is_full(bytes) && sources.len() < MAX_MERGED {
        return Ok(false);
    }
    let mut tx = node.store.begin().await?;
    if let [only] = &sources[..] {
        tx.set_merge_level(only.id, level + 1).await?;
        return tx.commit().await.map(|()| true);
    }
    if !tx
        .hold_log_objects(
            &Vec::from_iter(sources.iter().map(|object| object.id)),
            now,
            now + MERGE_LEASE,
        )
        .await?
    {
        return Ok(false);
    }
    tx.commit().await?;

    let reads = sources
        .into_iter()
        .map(|object| async { (contents(node, log_store, &object).await, object) });
    let (mut chunks, mut merged, mut written_at) = (Vec::new(), Vec::new(), 0);
    for (contents, object) in
        stream::iter(reads).buffer_unordered(CALLS_AT_ONCE).collect::<Vec<_>>().await
    {
        match contents {
            Ok(mut contents) => {
                chunks.append(&mut contents);
                merged.push(object.id);
                written_at = written_at.max(object.written_at);
            }
            // It stays as it is, so that it holds up no other and is still reported.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::InvalidData | ErrorKind::UnexpectedEof
                ) =>
            {
                tracing::error!(object = object.name, %error, "cannot read an object of the log store");
                let mut tx = node.store.begin().await?;
                tx.set_merge_level(object.id, LogObject::LAST_LEVEL).await?;
                tx.commit().await?;
            }
            Err(error) => return Ok(put_off(&error.to_string())),
        }
    }
    if merged.is_empty() {
        return Ok(true);
    }
    let (bytes, layout) =
        match node.background.run(|| format::pack(chunks)).await.and_then(|packed| packed) {
            Ok(packed) => packed,
            Err(error) => return Ok(put_off(&error.to_string())),
        };
    let object = LogObject::new(LogObject::new_id(), level + 1, written_at, layout);
    if let Err(cause) = writer::put(node, log_store, &object, bytes.into()).await {
        return Ok(put_off(&cause.english()));
    }
    let mut tx = node.store.begin().await?;
    if tx.replace_log_objects(&merged, node.common_now() + KEPT_AFTER_REPLACING).await? {
        tx.publish_log_object(object.id).await?;
        tx.commit().await?;
    }
    Ok(true)
}

fn put_off(cause: &str) -> bool {
    tracing::warn!(cause, "cannot merge objects of the log store, and will try again");
    false
}

async fn contents(node: &Node, log_store: &LogStore, object: &LogObject) -> io::Result<Vec<Chunk>> {
    let frames = log_store.read(object, &object.layout.frames).await?;
    let unpack = move || {
        let (mut unpacker, mut chunks) = (Unpacker::new()?, Vec::new());
        for (frame, bytes) in frames {
            chunks.extend(
                format::chunks(unpacker.text(&frame, &bytes)?)?.into_iter().map(Chunk::from),
            );
        }
        Ok(chunks)
    };
    node.background.run(unpack).await?
}

/// Returns whether more may be left.
async fn delete_disused(node: &Node, log_store: &LogStore, now: Millis) -> Result<bool> {
    let disused = node.store.read().await?.disused_log_objects(now, BATCH).await?;
    let deletions = disused
        .into_iter()
        .map(|(id, name)| async move { log_store.objects.delete(&name).await.map(|()| id) });
    let outcomes = stream::iter(deletions)
        .buffer_unordered(CALLS_AT_ONCE)
        .take_until(tokio::time::sleep(STORE_TIME));
    let outcomes: Vec<_> = outcomes.collect().await;
    if let Some(error) = outcomes.iter().find_map(|outcome| outcome.as_ref().err()) {
        tracing::warn!(%error, "cannot delete an object of the log store, and will try again");
    }
    let deleted: Vec<_> = outcomes.into_iter().flatten().collect();
    if !deleted.is_empty() {
        let mut tx = node.store.begin().await?;
        tx.forget_log_objects(&deleted).await?;
        tx.commit().await?;
    }
    Ok(deleted.len() == BATCH)
}
