//! The SQL of incidents, signals, deadlines, channels and the outbox.

mod channels;
mod deadlines;
mod incidents;
mod outbox;
pub use self::incidents::IncidentFilter;
pub use self::outbox::DeliveriesOf;
