//! Past runs: finding them, counting them, explaining them and deleting them.

pub mod answers;
pub mod clearing;
pub mod errors;
pub mod numbered;
pub mod outcomes;
pub mod overview;
pub mod prune;
pub mod run_query;
mod service;
mod store;
pub mod streak;
pub mod totals;
pub mod track_record;
pub mod trends;

pub use self::service::*;
pub use self::store::Hits;
