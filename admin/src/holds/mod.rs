//! Holds: nothing of a job, of a group or at all starts for a while. They are no part of any job.

pub mod hold;
mod service;
mod store;

pub use self::service::*;
