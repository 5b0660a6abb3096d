//! Runs the jobs that a Belfry or XXL-JOB admin sends, inside your application.
//!
//! ```no_run
//! use belfry_executor::Executor;
//!
//! #[tokio::main]
//! async fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     Executor::builder()
//!         .admin("http://127.0.0.1:8080")
//!         .app("billing")
//!         .token(std::env::var("BELFRY_ACCESS_TOKEN")?)
//!         .handler("invoice", |context| async move {
//!             context.log(format!("invoicing {}", context.params()));
//!             Ok(())
//!         })
//!         .run_until_signal()
//!         .await?;
//!     Ok(())
//! }
//! ```
//!
//! - [`Builder`] has the settings, and three ways to start: [`start`](Builder::start),
//!   [`mount`](Builder::mount) in your own axum server, and
//!   [`run_until_signal`](Builder::run_until_signal), the only one that handles signals.
//! - [`Context`] is what a handler knows and can do.
//! - [`log_layer`] sends a handler's `tracing` events to its attempt's log.
//! - [`Listener`] hears of every attempt.
//! - [`TestAttempt`] makes a context for a handler's unit tests.

#![warn(missing_docs)]

#[cfg(not(unix))]
compile_error!("belfry-executor needs a Unix system, such as Linux or macOS");

mod advertise;
mod bridge;
mod builder;
mod builtin;
mod clock;
mod context;
mod data_dir;
mod engine;
mod error;
mod executor;
mod handler;
mod health;
mod journal;
mod layer;
mod link;
mod listener;
mod logs;
mod markup;
mod metrics;
mod properties;
mod routes;
mod script;
mod test_attempt;

pub use builder::Builder;
pub use context::{Context, Shard};
pub use data_dir::{copy_log, copy_log_decoded, is_running_on};
pub use error::Error;
pub use executor::Executor;
pub use handler::{Handler, HandlerError, HandlerResult};
pub use layer::log_layer;
pub use listener::{Listener, Outcome, Refusal, RefusalKind, Report};
pub use test_attempt::TestAttempt;
