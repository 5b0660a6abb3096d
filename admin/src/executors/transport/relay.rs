//! Passes calls and answers between admins, as an outbound executor may poll one and answer
//! another, while a third has made the call.
//!
//! The admins need not reach each other. Each reads one small table, with one query for all its
//! polls. A row is gone once it is answered, or after a few seconds by the database's clock.

use std::collections::HashSet;
use std::time::Duration;

use belfry_common::client::CallError;
use serde_json::value::RawValue;
use tokio::time::{sleep, timeout};

use super::mailboxes::{CallId, Changes, Mailboxes, Outgoing, QueuedCall};
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result, Store, Tx};

/// Most of the time that a trigger takes longer through another admin.
const INTERVAL: Duration = Duration::from_millis(25);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(250);
/// Longer than any caller waits.
const ANSWERS_KEPT_MILLIS: i64 = 15_000;
const TABLE: &str = "relayed_calls (id, mailbox, stage, expires_at, message)";

/// No poll has been given it.
const WAITING: i64 = 0;
const OFFERED: i64 = 1;
/// Its `message` is the answer.
const ANSWERED: i64 = 2;

/// It costs nothing while no executor is outbound.
pub async fn run(mailboxes: &Mailboxes, store: &Store) {
    let mut is_failing = false;
    loop {
        let Some(changes) = mailboxes.take_changes() else {
            mailboxes.wake_relay.notified().await;
            continue;
        };
        match pass(mailboxes, store, changes).await {
            Ok(()) => {
                is_failing = false;
                let _is_due_anyway = timeout(INTERVAL, mailboxes.wake_relay.notified()).await;
            }
            // What was not written leaves its call without a reply, which its caller allows for.
            Err(error) => {
                if !std::mem::replace(&mut is_failing, true) {
                    tracing::warn!(%error, "cannot relay calls to outbound executors");
                }
                mailboxes.keep_fetched(&HashSet::new());
                sleep(PAUSE_AFTER_ERROR).await;
            }
        }
    }
}

/// Each transaction takes its rows in the order of their ids, so that admins cannot deadlock.
async fn pass(mailboxes: &Mailboxes, store: &Store, changes: Changes) -> Result<()> {
    let Changes { calls, answers, mut withdrawn, mut finished } = changes;
    if !calls.is_empty() || !answers.is_empty() {
        write(mailboxes, store, calls, answers).await?;
    }

    let (mut waiting, mut wanted, mut answered) = (HashSet::new(), Vec::new(), Vec::new());
    for (id, mailbox, stage, time_left) in store.read().await?.relayed_calls().await? {
        match stage {
            ANSWERED if mailboxes.is_own(id) => answered.push(id),
            _ if time_left <= 0 => finished.push(id),
            ANSWERED => {}
            _ => {
                waiting.insert(id);
                wanted.extend(
                    (mailboxes.wants(id, &mailbox) && !finished.contains(&id)).then_some(id),
                );
            }
        }
    }
    mailboxes.keep_fetched(&waiting);
    if !wanted.is_empty() {
        let mut tx = store.begin().await?;
        let calls = tx.offer_relayed_calls(&wanted).await?;
        tx.commit().await?;
        calls
            .into_iter()
            .for_each(|(id, mailbox, queued)| mailboxes.add_fetched(id, mailbox, queued));
    }
    if !answered.is_empty() {
        for (id, _, reply) in store.read().await?.relayed_messages(&answered, ANSWERED).await? {
            mailboxes.finish(
                id,
                RawValue::from_string(reply)
                    .map_err(|error| CallError::Unreadable(error.to_string())),
            );
        }
        finished.append(&mut answered);
    }

    if !withdrawn.is_empty() {
        withdrawn.sort_unstable();
        let (mut tx, mut unseen) = (store.begin().await?, Vec::new());
        for id in withdrawn {
            let sql = "DELETE FROM relayed_calls WHERE id = ? AND stage = ?";
            unseen.extend((tx.execute(sql, &args![id, WAITING]).await? > 0).then_some(id));
        }
        tx.commit().await?;
        unseen.into_iter().for_each(|id| mailboxes.note_withdrawn(id));
    }
    if !finished.is_empty() {
        let mut tx = store.begin().await?;
        tx.execute_in("DELETE FROM relayed_calls WHERE id IN ({ids})", &finished).await?;
        tx.commit().await?;
    }
    Ok(())
}

async fn write(
    mailboxes: &Mailboxes,
    store: &Store,
    mut calls: Vec<Outgoing>,
    mut answers: Vec<(CallId, Box<RawValue>)>,
) -> Result<()> {
    let now = store.read().await?.server_time().await?.unwrap_or_default();
    if !calls.is_empty() {
        calls.sort_unstable_by_key(|call| call.id);
        let (mut tx, mut rows) = (store.begin().await?, Vec::new());
        let key = tx.current_key().await?;
        for Outgoing { id, mailbox, queued, is_offered, time_left } in calls {
            // A trigger may hold secrets.
            match tx.seal_briefly(key, &owner(id), serde_json::to_string(&queued)?) {
                Ok(message) => {
                    let stage = if is_offered { OFFERED } else { WAITING };
                    rows.push(args![
                        id,
                        mailbox,
                        stage,
                        now + time_left.as_millis() as i64,
                        message
                    ]);
                }
                Err(cause) if !is_offered => {
                    mailboxes.finish(id, Err(CallError::Shortage(cause.english())))
                }
                Err(_) => {}
            }
        }
        // Its answer may be there already, if this admin had offered it.
        tx.upsert(TABLE, "id", &["mailbox"], rows).await?;
        tx.commit().await?;
    }
    if !answers.is_empty() {
        answers.sort_by_key(|answer| answer.0);
        answers.dedup_by_key(|answer| answer.0);
        let rows = answers
            .iter()
            .map(|(id, reply)| args![*id, "", ANSWERED, now + ANSWERS_KEPT_MILLIS, reply.get()]);
        let mut tx = store.begin().await?;
        tx.upsert(TABLE, "id", &["stage", "expires_at", "message"], rows.collect()).await?;
        tx.commit().await?;
    }
    Ok(())
}

fn owner(id: CallId) -> String {
    format!("relayed_calls:{id}")
}

impl Conn {
    /// Each with its mailbox, its stage and the time that it has left.
    async fn relayed_calls(&mut self) -> Result<Vec<(CallId, String, i64, i64)>> {
        let now = self.server_time_sql().unwrap_or("0");
        let sql =
            format!("SELECT id, mailbox, stage, expires_at - {now} FROM relayed_calls ORDER BY id");
        self.all(&sql, &[], |row| {
            Ok((row.int(0)?, row.text(1)?.to_owned(), row.int(2)?, row.int(3)?))
        })
        .await
    }

    async fn relayed_messages(
        &mut self,
        ids: &[CallId],
        stage: i64,
    ) -> Result<Vec<(CallId, String, String)>> {
        let sql =
            "SELECT id, mailbox, message FROM relayed_calls WHERE stage = ? AND id IN ({ids})";
        let read = |row: &Row| Ok((row.int(0)?, row.text(1)?.to_owned(), row.text(2)?.to_owned()));
        self.all_in(sql, &args![stage], ids, read).await
    }
}

impl Tx {
    /// From now on their callers cannot withdraw them. One that this admin cannot decrypt is left out.
    async fn offer_relayed_calls(
        &mut self,
        ids: &[CallId],
    ) -> Result<Vec<(CallId, String, QueuedCall)>> {
        let sql = format!(
            "UPDATE relayed_calls SET stage = {OFFERED} WHERE stage = {WAITING} AND id IN ({{ids}})"
        );
        self.execute_in(&sql, ids).await?;
        let messages = self.relayed_messages(ids, OFFERED).await?;
        let open = |(id, mailbox, message): (CallId, String, String)| {
            Some((
                id,
                mailbox,
                serde_json::from_str(&self.unseal_briefly(&owner(id), message).ok()?).ok()?,
            ))
        };
        Ok(messages.into_iter().filter_map(open).collect())
    }
}
