//! Takes the logs that native executors send. It uses the connections for people's queries, so
//! that no amount of logs delays a run.

use belfry_common::logs::{Lines, MAX_UPLOAD_ITEMS, Receipt, Upload};
use belfry_common::native::MAX_BATCH;

use super::archive::format::{Chunk, Head};
use super::original::Claims;
use super::tails::Tail;
use crate::base::Invalid;
use crate::error::{Error, Result};
use crate::jobs::job::CopyLogs;
use crate::node::Node;
use crate::runs::dispatch::Sender;
use crate::runs::run::State;
use crate::texts;

/// Lines of attempts that are unknown, as after pruning, or of other groups are dropped.
pub async fn upload(node: &Node, sender: Option<&Sender>, upload: Upload) -> Result<Receipt> {
    let log_store =
        node.settings.log_store.as_ref().ok_or(Error::Unavailable(texts::no_log_store()))?;
    check_length("lines", &upload.lines, MAX_UPLOAD_ITEMS)?;
    check_length("receipts", &upload.receipts, MAX_BATCH)?;
    log_store.writer.check().map_err(Error::Unavailable)?;

    let chunks = accepted(node, sender, upload.lines, |_, _| true).await?;
    let added = (!chunks.is_empty()).then(|| log_store.writer.add(chunks)).transpose();
    let receipt = added.map_err(Error::Unavailable)?.map(|added| added.object_id.to_string());
    let asked: Vec<_> = upload.receipts.iter().flat_map(|receipt| receipt.parse()).collect();
    let stored = node.store.read().await?.written_log_objects(&asked).await?;
    Ok(Receipt {
        receipt,
        stored: stored.iter().map(i64::to_string).collect(),
        is_delayed: log_store.writer.trouble().is_some(),
    })
}

pub async fn tails(node: &Node, sender: Option<&Sender>, tails: Vec<Lines>) -> Result<()> {
    check_length("body", &tails, MAX_BATCH)?;
    let is_wanted =
        |state, policy| matches!(state, State::Running | State::Lost) && policy != CopyLogs::None;
    let tail = |Chunk { head, text }| {
        let Head { attempt_id, run_id, sent_at, first_line, next_line, .. } = head;
        Tail { attempt_id, run_id, sent_at, first_line, next_line, text }.storable()
    };
    let tails: Vec<_> =
        accepted(node, sender, tails, is_wanted).await?.into_iter().map(tail).collect();
    if !tails.is_empty() {
        let mut tx = node.store.begin().await?;
        tx.save_log_tails(tails).await?;
        tx.commit().await?;
    }
    Ok(())
}

fn check_length<T>(field: &str, items: &[T], limit: usize) -> Result<()> {
    if items.len() > limit {
        return Err(Invalid::new(field, texts::too_many_entries(limit)).into());
    }
    Ok(())
}

async fn accepted(
    node: &Node,
    sender: Option<&Sender>,
    all: Vec<Lines>,
    is_wanted: impl Fn(State, CopyLogs) -> bool,
) -> Result<Vec<Chunk>> {
    let claims = Claims::load(node, &Vec::from_iter(all.iter().map(|lines| lines.log_id))).await?;
    let (directory, now) = (node.directory.last_known(), node.common_now());
    let mut chunks = Vec::with_capacity(all.len());
    for Lines { log_id, log_date_time, first_line, mut text, .. } in all {
        let speaks_for =
            |group| sender.is_none_or(|sender| sender.speaks_for(group, &directory, now));
        let Some(claim) = claims.check(log_id, log_date_time, speaks_for).await? else { continue };
        if text.is_empty() || !is_wanted(claim.attempt.state, claim.job.spec.copy_logs) {
            continue;
        }
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let first_line = i64::from(first_line.max(1));
        let lines = first_line..first_line + text.matches('\n').count() as i64;
        // Another admin may have the key.
        let text = claim.masked(text).map_err(Error::Unavailable)?;
        chunks.push(Chunk { head: Head::new(claim.run, claim.attempt, lines, first_line), text });
    }
    Ok(chunks)
}
