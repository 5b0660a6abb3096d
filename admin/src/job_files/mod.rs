//! Jobs as files: export, diff and apply, and the import of a crontab.

pub mod crontab;
pub mod document;
pub mod documents;
mod store;
