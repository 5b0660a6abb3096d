//! Making a form that is sent twice act once, whichever admins it reaches.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep};

use crate::base::Millis;
use crate::error::Result;
use crate::node::Node;

/// For the first sending to end. A bulk action on thousands of jobs takes a while.
const WAIT_LIMIT: Duration = Duration::from_secs(45);
const LOOK_AGAIN: Duration = Duration::from_millis(50);

/// What tells a form from all others: a digest of its address and all its fields.
pub struct FormKey([u8; 32]);

pub enum Sending {
    /// Act on it, and then call [`finish`].
    First,
    Repeat {
        outcome: Vec<u8>,
        age: Millis,
    },
    /// It was sent before, and that is still under way or its admin has died.
    InDoubt,
}

impl FormKey {
    pub fn new(path: &str, body: &[u8]) -> Self {
        Self(
            Sha256::new().chain_update(path).chain_update([0]).chain_update(body).finalize().into(),
        )
    }

    fn hash(&self) -> String {
        hex::encode(Sha256::digest(self.0))
    }

    /// An outcome may hold a new password, so the database alone must not give it away.
    fn cipher(&self) -> Option<LessSafeKey> {
        UnboundKey::new(&CHACHA20_POLY1305, &self.0).ok().map(LessSafeKey::new)
    }

    fn seal(&self, mut text: Vec<u8>) -> Option<String> {
        let nonce: [u8; 12] = rand::random();
        let cipher = self.cipher()?;
        cipher
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut text)
            .ok()?;
        Some(STANDARD.encode([&nonce, text.as_slice()].concat()))
    }

    fn open(&self, sealed: &str) -> Option<Vec<u8>> {
        let mut sealed = STANDARD.decode(sealed).ok()?;
        let (nonce, text) = sealed.split_first_chunk_mut()?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        Some(self.cipher()?.open_in_place(nonce, Aad::empty(), text).ok()?.to_vec())
    }
}

/// Takes the form on, unless another request has.
pub async fn begin(node: &Node, key: &FormKey) -> Result<Sending> {
    let (hash, claim) = (key.hash(), rand::random());
    loop {
        let mut tx = node.store.begin().await?;
        tx.add_sent_form(&hash, claim, node.common_now()).await?;
        let holder = tx.sent_form(&hash).await?.map(|sent| sent.claim);
        tx.commit().await?;
        if holder == Some(claim) {
            return Ok(Sending::First);
        }
        if let Some(sending) = earlier(node, key).await? {
            return Ok(sending);
        }
    }
}

/// Waits for an earlier sending to end. `None` if there was none, or it changed nothing.
pub async fn earlier(node: &Node, key: &FormKey) -> Result<Option<Sending>> {
    let (hash, deadline) = (key.hash(), Instant::now() + WAIT_LIMIT);
    loop {
        let Some(sent) = node.store.read().await?.sent_form(&hash).await? else { return Ok(None) };
        let age = node.common_now() - sent.created_at;
        if let Some(sealed) = sent.outcome {
            let repeat = |outcome| Sending::Repeat { outcome, age };
            return Ok(Some(key.open(&sealed).map_or(Sending::InDoubt, repeat)));
        }
        if Instant::now() >= deadline || age >= WAIT_LIMIT.as_millis() as Millis {
            return Ok(Some(Sending::InDoubt));
        }
        sleep(LOOK_AGAIN).await;
    }
}

pub enum Finish {
    /// What a repeat is given.
    Done(Vec<u8>),
    /// Nothing was changed, so the form may be sent again.
    Refused,
    Unknown,
}

pub async fn finish(node: &Node, key: &FormKey, finish: Finish) -> Result<()> {
    let (mut tx, hash) = (node.store.begin().await?, key.hash());
    match finish {
        Finish::Done(outcome) => {
            tx.set_form_outcome(&hash, &key.seal(outcome).unwrap_or_default()).await?
        }
        Finish::Unknown => tx.set_form_outcome(&hash, "").await?,
        Finish::Refused => tx.delete_sent_form(&hash).await?,
    }
    Ok(tx.commit().await?)
}
