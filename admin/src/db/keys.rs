//! The keys that encrypt what must not be readable from the database alone.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::hmac;

use crate::base::{Invalid, input};
use crate::texts::{self, Text, ToText};

/// Too long to be a password that somebody made up.
const MIN_KEY_CHARS: usize = 32;
const MAX_KEYS: usize = 10;

/// Names a key, and tells nothing of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyId(pub i64);

impl KeyId {
    /// Stands for no key.
    pub const NONE: Self = Self(0);

    /// The key that `sealed` needs.
    pub fn of(sealed: &str) -> Self {
        let id = sealed.split_once(':').and_then(|(id, _)| i64::from_str_radix(id, 16).ok());
        id.map_or(Self::NONE, Self)
    }
}

impl fmt::Display for KeyId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:012x}", self.0)
    }
}

impl ToText for KeyId {
    fn to_text(&self) -> Text {
        Text::plain(self.to_string())
    }
}

/// Any of them decrypts. The first is the one that this admin wants all to encrypt with.
#[derive(Debug, Clone, Default)]
pub struct KeyRing(Vec<(KeyId, LessSafeKey)>);

impl KeyRing {
    /// From `new,old`, or a key on each line. A refusal never quotes a key.
    pub fn parse(field: &str, text: &str) -> Result<Self, Invalid> {
        let refuse = |cause: String| Err(Invalid::untranslated(field, cause));
        let keys = Vec::from_iter(
            text.split([',', '，', '\n']).map(input::trim).filter(|key| !key.is_empty()),
        );
        if !(1..=MAX_KEYS).contains(&keys.len()) {
            return refuse(format!("must hold from 1 to {MAX_KEYS} keys"));
        }
        match keys.iter().position(|key| key.len() < MIN_KEY_CHARS) {
            Some(position) => refuse(format!(
                "key {} is shorter than {MIN_KEY_CHARS} characters; make one with `openssl rand -hex 32`",
                position + 1
            )),
            None => Ok(Self(keys.into_iter().map(derive).collect())),
        }
    }

    /// Where a SQLite database's own key lies.
    pub fn file_beside(database: &Path) -> io::Result<PathBuf> {
        Ok(database.canonicalize()?.with_added_extension("key"))
    }

    /// Adds the keys of that file, which is made if there is no key at all. The caller holds the
    /// lock for migrating, so nobody else makes it meanwhile.
    pub(super) fn with_file(mut self, path: &Path) -> io::Result<Self> {
        let text = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound && self.0.is_empty() => {
                generate(path)?
            }
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(self),
            read => read?,
        };
        self.0.extend(Self::parse("its text", &text).map_err(io::Error::other)?.0);
        Ok(self)
    }

    pub fn first(&self) -> KeyId {
        self.0.first().map_or(KeyId::NONE, |key| key.0)
    }

    pub fn has(&self, id: KeyId) -> bool {
        self.key(id).is_ok()
    }

    fn key(&self, id: KeyId) -> Result<&LessSafeKey, Text> {
        let found = self.0.iter().find(|key| key.0 == id);
        found.map(|key| &key.1).ok_or_else(|| texts::key_missing(id))
    }

    /// It opens only for the same `owner`, so it cannot be moved to another row.
    pub fn seal(&self, id: KeyId, owner: &str, text: &str) -> Result<String, Text> {
        let (nonce, mut bytes) = (rand::random::<[u8; NONCE_LEN]>(), text.as_bytes().to_vec());
        self.key(id)?
            .seal_in_place_append_tag(
                Nonce::assume_unique_for_key(nonce),
                Aad::from(owner),
                &mut bytes,
            )
            .map_err(|_| texts::sealed_is_damaged())?;
        Ok(format!("{id}:{}", STANDARD_NO_PAD.encode([&nonce[..], &bytes].concat())))
    }

    pub fn open(&self, owner: &str, sealed: &str) -> Result<String, Text> {
        let key = self.key(KeyId::of(sealed))?;
        let decrypt = || {
            let mut bytes = STANDARD_NO_PAD.decode(sealed.split_once(':')?.1).ok()?;
            let (nonce, rest) = bytes.split_first_chunk_mut()?;
            let text =
                key.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(owner), rest);
            String::from_utf8(text.ok()?.to_vec()).ok()
        };
        decrypt().ok_or_else(texts::sealed_is_damaged)
    }
}

fn derive(text: &str) -> (KeyId, LessSafeKey) {
    let master = hmac::Key::new(hmac::HMAC_SHA256, text.as_bytes());
    let id = hmac::sign(&master, b"belfry key id").as_ref()[..6]
        .iter()
        .fold(0, |id, &byte| id << 8 | i64::from(byte));
    let key =
        UnboundKey::new(&CHACHA20_POLY1305, hmac::sign(&master, b"belfry encryption").as_ref());
    (KeyId(id), LessSafeKey::new(key.expect("SHA-256 gives the 32 bytes of such a key")))
}

/// For its owner alone, and on the disk before anything is encrypted with it.
fn generate(path: &Path) -> io::Result<String> {
    let (text, folder) = (hex::encode(rand::random::<[u8; 32]>()), path.parent().unwrap_or(path));
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{text}")?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path)?;
    std::fs::File::open(folder)?.sync_all()?;
    tracing::info!(
        "made a new key in {}; keep a copy of it apart from your backups",
        path.display()
    );
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "0123456789abcdef0123456789abcdef";
    const NEW: &str = "fedcba9876543210fedcba9876543210";

    fn ring(text: &str) -> KeyRing {
        KeyRing::parse("key", text).unwrap()
    }

    #[test]
    fn it_opens_only_with_its_key_for_its_owner_and_unchanged() {
        let old = ring(OLD);
        let sealed = old.seal(old.first(), "secrets:1", "芝麻").unwrap();
        assert_ne!(sealed, old.seal(old.first(), "secrets:1", "芝麻").unwrap());
        let both = ring(&format!("\u{feff}{NEW} ,\r\n{OLD}\r\n"));
        assert_eq!(both.open("secrets:1", &sealed).unwrap(), "芝麻");
        assert_eq!(ring(NEW).open("secrets:1", &sealed), Err(texts::key_missing(old.first())));
        assert_eq!(old.open("secrets:2", &sealed), Err(texts::sealed_is_damaged()));
        assert_eq!(old.open("secrets:1", &sealed[..30]), Err(texts::sealed_is_damaged()));
    }

    #[test]
    fn a_short_key_is_refused_without_being_quoted() {
        let refusal = KeyRing::parse("key", &format!("{NEW},hunter2")).unwrap_err().to_string();
        assert!(refusal.contains("key 2 is shorter") && !refusal.contains("hunter2"), "{refusal}");
    }
}
