//! The audit log: who did what.

pub mod event;
mod service;
mod store;

pub use self::service::*;
pub use self::store::AuditFilter;
