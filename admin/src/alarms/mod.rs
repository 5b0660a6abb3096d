//! From what went wrong to who is told.
//!
//! A transaction that ends runs also stores [`signals`] about them. The [`duties`] turn signals into
//! an [`incident`], put its messages into the [`outbox`], and deliver those through the [`senders`].
//! [`incidents`] and [`channels`] are the services.

pub mod channel;
pub mod channels;
pub mod deadlines;
pub mod duties;
pub mod hold_reminders;
pub mod incident;
pub mod incidents;
pub mod outbox;
pub mod senders;
pub mod signals;
pub mod slot_reminders;
mod store;
mod transaction;
pub use self::store::{DeliveriesOf, IncidentFilter};
