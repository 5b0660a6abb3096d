//! The forecast of a group's next 24 hours.

pub mod minutes;
mod service;

pub use self::service::*;
