//! Text that must not be shown.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Text that must reach no page, reply or log.
#[derive(Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("(secret)")
    }
}

impl<'de> Deserialize<'de> for Secret {
    /// serde's own refusal would quote the value.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)
            .map(Self)
            .map_err(|_| serde::de::Error::custom("must be text"))
    }
}
