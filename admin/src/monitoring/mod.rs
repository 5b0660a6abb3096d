//! What the admin tells a monitor about itself.

pub mod gauges;
pub mod metrics;
mod store;
pub use self::store::JobHealth;
