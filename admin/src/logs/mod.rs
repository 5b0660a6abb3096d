//! Runs' logs, read from the executors or from the admin's copies.

pub mod duty;
mod excerpt;
mod service;
mod store;

pub use self::service::*;
pub use self::store::{CopyOrder, LogCopy};
