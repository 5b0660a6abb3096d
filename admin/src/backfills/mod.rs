//! Running a job for due times that have passed.

pub mod backfill;
pub mod due_time;
pub mod due_times;
pub mod duty;
mod service;
mod store;

pub use self::service::*;
