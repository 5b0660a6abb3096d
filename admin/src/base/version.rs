//! What tells a caller whether an object has changed since it was read.

use serde::Serialize;
use sha2::{Digest, Sha256};

pub trait Version {
    /// Differs whenever something that a caller can set does.
    fn version(&self) -> String;
}

pub fn digest(value: &impl Serialize) -> String {
    hex::encode(&Sha256::digest(belfry_common::client::json(value))[..16])
}
