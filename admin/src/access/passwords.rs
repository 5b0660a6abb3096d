//! Choosing, hashing and checking passwords.

use std::net::IpAddr;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};

use super::User;
use crate::base::Invalid;
use crate::base::input::{self, name_key};
use crate::error::{Error, Result};
use crate::node::Node;
use crate::texts;

const MIN_CHARS: usize = 8;
const MAX_CHARS: usize = 1_000;
const GENERATED_CHARS: usize = 20;
/// Before the hash of an imported password. That is taken of its digest, which is never stored.
const OF_MD5: &str = "md5:";
const OF_SHA256: &str = "sha256:";
/// Stands for the hash of a user who cannot sign in.
pub const DISABLED: &str = "disabled";

pub fn generate() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), GENERATED_CHARS)
}

/// Refuses, as `field`, one that is too short or too long.
pub fn clean(field: &str, password: &str) -> Result<String> {
    let password = input::line(field, password, MAX_CHARS)?;
    if password.chars().count() < MIN_CHARS {
        return Err(Invalid::new(field, texts::password_too_short(MIN_CHARS)).into());
    }
    Ok(password)
}

/// Of one that is [`clean`].
pub async fn hash(field: &str, password: &str) -> Result<String> {
    hash_unchecked(clean(field, password)?).await
}

pub async fn hash_imported(old: Option<&OldPassword>) -> Result<String> {
    let (prefix, digest) = match old {
        Some(OldPassword::Md5(digest)) => (OF_MD5, digest),
        Some(OldPassword::Sha256(digest)) => (OF_SHA256, digest),
        None => return Ok(DISABLED.to_owned()),
    };
    Ok(format!("{prefix}{}", hash_unchecked(digest.clone()).await?))
}

/// The user has not yet signed in with, or been given, a password of Belfry's.
pub fn is_imported(hash: &str) -> bool {
    [OF_MD5, OF_SHA256, DISABLED].iter().any(|start| hash.starts_with(start))
}

/// The hash proper, and what it must be the hash of.
fn unwrapped<'a>(hash: &'a str, password: &str) -> (&'a str, String) {
    let (hash, old) = match (hash.strip_prefix(OF_MD5), hash.strip_prefix(OF_SHA256)) {
        (Some(hash), _) => (hash, OldPassword::md5(password)),
        (_, Some(hash)) => (hash, OldPassword::sha256(password)),
        _ => return (hash, password.to_owned()),
    };
    let (OldPassword::Md5(digest) | OldPassword::Sha256(digest)) = old;
    (hash, digest)
}

async fn hash_unchecked(password: String) -> Result<String> {
    let hash = run_blocking(move || Argon2::default().hash_password(password.as_bytes())).await?;
    let hash =
        hash.map_err(|error| Error::Unavailable(texts::hashing_failed(error.to_string())))?;
    Ok(hash.to_string())
}

/// The user of that name, and whether the password is theirs. Counts as a try by `client`.
pub async fn check(
    node: &Node,
    name: &str,
    password: &str,
    client: IpAddr,
) -> Result<(Option<User>, bool)> {
    let key = (client, name_key(name));
    let turn = node.sign_ins.admit(&key, node.common_now()).await.ok_or(Error::Throttled)?;
    let mut user = node.store.read().await?.user_named(name).await?;
    let typed = input::trim(password);
    let (hash, password) = unwrapped(user.as_ref().map_or("", |user| &user.password_hash), typed);
    let stored = PasswordHash::new(hash).ok();
    let matches = run_blocking(move || {
        let _turn = turn;
        match stored {
            Some(stored) => Argon2::default().verify_password(password.as_bytes(), &stored).is_ok(),
            None => {
                // Takes as long as a real check, so that timing does not tell which users exist.
                std::hint::black_box(Argon2::default().hash_password(password.as_bytes()).ok());
                false
            }
        }
    })
    .await?;
    if matches {
        node.sign_ins.forgive(&key);
    }
    if let Some(user) = user.as_mut().filter(|user| matches && is_imported(&user.password_hash)) {
        let hash = hash_unchecked(typed.to_owned()).await?;
        let mut tx = node.store.begin().await?;
        if tx.replace_old_password(user.id, &user.password_hash, &hash).await? {
            user.password_hash = hash;
        }
        tx.commit().await?;
    }
    Ok((user, matches))
}

async fn run_blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| Error::Unavailable(texts::internal_error(error.to_string())))
}

/// An unsalted digest in lower-case hex.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum OldPassword {
    Md5(String),
    Sha256(String),
}

impl OldPassword {
    pub fn md5(password: &str) -> Self {
        Self::Md5(hex::encode(md5::Md5::digest(password)))
    }

    pub fn sha256(password: &str) -> Self {
        Self::Sha256(hex::encode(Sha256::digest(password)))
    }
}
