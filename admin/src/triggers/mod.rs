//! Delayed triggers: a run that is asked for now, and starts later.
//!
//! They have a table of their own, as runs are pruned in the order of their ids. A job's lock is
//! also that of its triggers.

pub mod duty;
mod service;
mod store;

pub use self::service::*;
pub use self::store::{DelayedTrigger, TriggerDetails, TriggerState};
