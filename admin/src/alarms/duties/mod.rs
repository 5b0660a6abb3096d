//! The background work of alarms: finding trouble that ends no run, updating incidents, and sending.

pub mod deadlines;
pub mod heartbeat;
pub mod incidents;
mod log_tail;
pub mod outages;
pub mod send;
