//! When a job is due: cron expressions, fixed rates, and missed due times.

pub mod agenda;
pub mod cron;
pub mod misfire;
pub mod schedule;
mod service;

pub use self::service::*;
