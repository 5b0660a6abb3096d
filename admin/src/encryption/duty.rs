//! Each admin says which key is its first. Once all say the same, that becomes the current key, and
//! everything is encrypted again with it. So no admin ever meets a key that it was not yet given.

use std::collections::BTreeMap;

use crate::base::Millis;
use crate::base::time::{MINUTE, SECOND};
use crate::db::keys::KeyId;
use crate::db::{Counter, Result, SealedTable, Store};
use crate::node::Node;
use crate::texts::{self, Text};

const INTERVAL: Millis = 5 * SECOND;
/// An admin that has been silent for this long has stopped.
const GONE_AFTER: Millis = 4 * INTERVAL;
const BATCH: usize = 256;

#[derive(Default)]
pub struct KeyRotator {
    /// When its passes began to follow each other without a gap, and its latest. Other admins'
    /// silence counts only while the database could be reached.
    listening: Option<(Millis, Millis)>,
    /// The key under which it last found everything.
    finished: Option<KeyId>,
}

impl KeyRotator {
    /// Returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        let (store, own) = (&node.live_store, node.store.keys().first());
        let is_shared = store.file().is_none();
        let others = if is_shared { self.compare_with_others(node).await? } else { Vec::new() };
        let mut current = store.read().await?.current_key().await?;
        if others.is_empty() && ![KeyId::NONE, current].contains(&own) {
            switch(store, own).await?;
            current = own;
        }
        let mut warnings = Vec::from_iter(
            others.iter().map(|&other| texts::keys_differ(named(own), named(other))),
        );
        if current != KeyId::NONE {
            let (changed, unreadable) = bring_under(store, current).await?;
            if changed > 0 {
                return Ok(0);
            }
            if unreadable.is_empty()
                && current == own
                && others.is_empty()
                && self.finished.replace(own) != Some(own)
            {
                tracing::info!(
                    "everything secret is encrypted with the key {own}; no other is needed"
                );
            }
            warnings
                .extend(unreadable.into_iter().map(|(key, count)| texts::key_needed(count, key)));
        }
        node.key_warnings.set(warnings);
        Ok(if is_shared { INTERVAL } else { MINUTE })
    }

    /// For the start, before any request is served.
    pub async fn catch_up(&mut self, node: &Node) -> Result<()> {
        while self.pass(node).await? == 0 {}
        Ok(())
    }

    /// Returns the other admins' first keys, where they are not this one's.
    async fn compare_with_others(&mut self, node: &Node) -> Result<Vec<KeyId>> {
        let (mut tx, own) = (node.live_store.begin().await?, node.store.keys().first());
        let now = node.read_clock(&mut tx).await?.common();
        let unbroken = self.listening.filter(|(_, last)| (0..GONE_AFTER).contains(&(now - last)));
        let since = unbroken.map_or(now, |(since, _)| since);
        tx.note_admin_key(own, now).await?;
        let mut others = tx.admin_keys().await?;
        others.retain(|&(key, _)| key != own);
        if !others.is_empty() && now - since >= GONE_AFTER {
            tx.forget_admin_keys(now - GONE_AFTER).await?;
            others.retain(|&(_, seen_at)| seen_at >= now - GONE_AFTER);
        }
        tx.commit().await?;
        self.listening = Some((since, now));
        Ok(others.into_iter().map(|(key, _)| key).collect())
    }
}

/// For a command that writes tokens into a database on which no admin has run yet.
pub async fn adopt_first_key(store: &Store) -> Result<()> {
    let mut conn = store.read().await?;
    let is_new = conn.current_key().await? == KeyId::NONE && conn.admin_keys().await?.is_empty();
    drop(conn);
    if is_new { switch(store, store.keys().first()).await } else { Ok(()) }
}

fn named(key: KeyId) -> Text {
    if key == KeyId::NONE { texts::no_key() } else { texts::key_named(key) }
}

async fn switch(store: &Store, key: KeyId) -> Result<()> {
    let mut tx = store.begin().await?;
    tx.set_current_key(key).await?;
    tx.commit().await
}

/// Encrypts a batch with `key`. Returns its size, and how many values need each key that this
/// admin lacks.
async fn bring_under(store: &Store, key: KeyId) -> Result<(usize, BTreeMap<KeyId, usize>)> {
    let (mut conn, keys) = (store.read().await?, store.keys());
    let (mut resealed, mut unreadable) = (Vec::new(), BTreeMap::new());
    let known = if keys.has(key) { key } else { KeyId::NONE };
    for table in SealedTable::ALL {
        for (id, old) in conn.sealed_with_others(table, known).await? {
            let owner = table.owner(id);
            match keys.open(&owner, &old) {
                Ok(text) if resealed.len() < BATCH => {
                    resealed.extend(
                        keys.seal(key, &owner, &text).ok().map(|new| (table, id, old, new)),
                    );
                }
                Ok(_) => {}
                Err(_) => *unreadable.entry(KeyId::of(&old)).or_default() += 1,
            }
        }
    }
    let groups = conn.never_sealed(SealedTable::Groups, BATCH).await?;
    let channels = conn.never_sealed(SealedTable::Channels, BATCH).await?;
    drop(conn);
    let changed = resealed.len() + groups.len() + channels.len();
    if changed == 0 || known == KeyId::NONE {
        return Ok((0, unreadable));
    }
    let mut tx = store.begin().await?;
    tx.advance(Counter::Directory).await?;
    let wipes_plain_text = store.file().is_some() && groups.len() + channels.len() > 0;
    if wipes_plain_text {
        tx.set_secure_delete(true).await?;
    }
    for (table, id, old, new) in resealed {
        tx.replace_sealed(table, id, &old, &new).await?;
    }
    for group in tx.groups_by_id(&groups).await? {
        tx.save_group_alone(&group).await?;
    }
    for channel in tx.channels().await?.iter().filter(|channel| channels.contains(&channel.id)) {
        tx.save_channel(channel).await?;
    }
    if wipes_plain_text {
        tx.rewrite(SealedTable::Groups).await?;
        tx.rewrite(SealedTable::Channels).await?;
        tx.set_secure_delete(false).await?;
    }
    tx.commit().await?;
    Ok((changed, unreadable))
}
