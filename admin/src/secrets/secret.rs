//! What a secret's name and value may be, and what is known of one.

use std::collections::HashMap;

use belfry_common::mask::{Mask, TELLING_BYTES};

use crate::base::input::{self, name_key, quote};
use crate::base::version::Version;
use crate::base::{GroupId, Invalid, Millis, Secret};
use crate::texts::{self, Text};

pub const MAX_PER_GROUP: usize = 1_000;
const MAX_NAME_CHARS: usize = 200;
/// Holds a private key with its certificates.
const MAX_VALUE_BYTES: usize = 32 << 10;

/// One value that a secret has had, without the value itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SecretEntry {
    pub id: i64,
    pub group_id: GroupId,
    pub name: String,
    pub set_by: String,
    pub set_at: Millis,
}

impl SecretEntry {
    pub fn is_named(&self, name: &str) -> bool {
        name_key(&self.name) == name_key(name)
    }
}

/// `None` is a secret that has not been set.
impl Version for Option<&SecretEntry> {
    fn version(&self) -> String {
        self.map_or(0, |entry| entry.id).to_string()
    }
}

/// The present values of some secrets, or why they cannot be read.
#[derive(Default)]
pub struct Values(pub(super) HashMap<(GroupId, String), Result<Secret, Text>>);

impl Values {
    pub fn get(&self, group: GroupId, name: &str) -> Option<&Result<Secret, Text>> {
        self.0.get(&(group, name_key(name)))
    }
}

pub fn check_name(name: &str) -> Result<(), Text> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain && name.contains(char::is_alphanumeric) && name.chars().count() <= MAX_NAME_CHARS {
        return Ok(());
    }
    Err(texts::bad_secret_name(quote(name), MAX_NAME_CHARS))
}

pub fn clean_name(typed: &str) -> Result<String, Invalid> {
    let name = input::required_line("name", typed, MAX_NAME_CHARS)?;
    check_name(&name).map_err(|cause| Invalid::new("name", cause))?;
    Ok(name)
}

/// One line loses the spaces and line end that copying adds. Several stay whole, as a private key
/// needs its last line end.
pub fn clean_value(typed: &Secret) -> Result<Secret, Invalid> {
    let text = input::block("value", &typed.0, MAX_VALUE_BYTES)?;
    match input::trim(&text) {
        "" => Err(Invalid::new("value", texts::required())),
        short if !Mask::can_hide(short) => {
            Err(Invalid::new("value", texts::too_short_to_mask(TELLING_BYTES)))
        }
        line if !line.contains('\n') => Ok(Secret(line.to_owned())),
        _ => Ok(Secret(text)),
    }
}
