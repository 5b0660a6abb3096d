//! What Belfry's admin and executor share: the messages between them and the
//! plumbing to send them. Internal: only `belfry-executor` has a stable Rust API.

pub mod address;
pub mod allocator;
#[cfg(feature = "cli")]
pub mod cli;
pub mod client;
#[cfg(feature = "cli")]
pub mod health;
pub mod json;
pub mod labels;
pub mod logs;
pub mod mask;
pub mod native;
pub mod open_files;
pub mod outbound;
pub mod permissions;
pub mod server;
pub mod shutdown;
pub mod stock;
pub mod tls;
pub mod token;
pub mod wire;

/// Prometheus's text format.
pub const METRICS_CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";
