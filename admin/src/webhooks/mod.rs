//! Webhooks: a secret URL at which another system starts a job.

pub mod delivery;
mod service;
pub mod signature;
mod store;

pub use self::service::*;
pub use self::store::Webhook;
