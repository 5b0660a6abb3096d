//! A job's definition, its revisions, and the links between jobs.

pub mod alarm;
pub mod cache;
mod check;
pub mod env;
pub mod for_each;
pub mod graph;
pub mod job;
pub mod placeholders;
mod service;
mod store;

pub use self::service::*;
pub(crate) use self::store::{ENTRIES, read_entry};
pub use self::store::{
    JobEntry, JobFacets, JobFilter, JobParts, JobPast, RevisionKind, RevisionNote,
};
