//! Groups and their executors: who is there, which one gets a run, and how it is reached.

pub mod directory;
pub mod group;
pub mod labels;
pub mod routing;
mod service;
mod store;
pub mod transport;

pub use self::service::*;
