//! Notices that a later release has migrated the database under a running admin.

use std::sync::atomic::{AtomicI64, Ordering};

use super::{Result, StoreError};
use crate::texts::{self, Text};

/// The schema's version as of the last look.
#[derive(Default)]
pub struct SchemaCheck(AtomicI64);

impl SchemaCheck {
    /// Refuses a version that this release does not know.
    pub fn note(&self, version: i64) -> Result<()> {
        let is_news = self.0.swap(version, Ordering::Relaxed) != version;
        let Some(complaint) = self.complaint() else { return Ok(()) };
        if is_news {
            tracing::error!("{}", complaint.english());
        }
        Err(StoreError::Unfit(complaint))
    }

    pub fn complaint(&self) -> Option<Text> {
        let (found, known) = (self.0.load(Ordering::Relaxed), belfry_migrations::latest_version());
        (found > known).then(|| texts::schema_is_newer(found, known))
    }
}
