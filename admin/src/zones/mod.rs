//! Time zones as the host and the other admins have them. [`crate::model::zones`] has the rules.

pub mod host;
pub mod supplied;
pub mod watch;
