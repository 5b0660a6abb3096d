//! The SQL of failures, totals, the overview and clearings.

mod clearings;
mod expired;
mod failures;
mod overview;
mod totals;
pub use self::failures::Hits;
