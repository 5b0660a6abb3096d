//! The life of a run, from its due time to its result.
//!
//! Every change to a run is made in a [`transaction`]. This module knows no feature: alarms, flows
//! and the rest see each transaction through the [`scheduler::Observer`].

pub mod attempt;
pub mod bursts;
pub mod dispatch;
pub mod duties;
pub mod failure;
pub mod forgotten;
pub mod masking;
pub mod run;
pub mod scheduler;
mod service;
pub mod set_aside;
mod store;
pub mod transaction;

pub use self::service::*;
pub use self::store::{Cursor, FoundRuns, ListCache, RunFilter, RunMark, RunSearch};
pub(crate) use self::store::{NEAR_DUE_TIME, read_timing};
