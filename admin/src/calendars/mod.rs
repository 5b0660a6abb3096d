//! Holidays, make-up working days and blackouts.

pub mod calendar;
mod service;
mod store;

pub use self::service::*;
