//! Runs' logs: on their executors, in the log store, and as the admin's copies.

pub mod archive;
mod background;
pub mod copy;
mod excerpt;
pub mod fetch;
pub mod intake;
mod original;
pub mod search;
mod service;
mod sources;
mod store;
pub mod tails;
mod turns;

pub use self::background::Background;
pub use self::service::*;
pub use self::sources::read;
pub use self::store::{CopyOrder, LogCopy};
