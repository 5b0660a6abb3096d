//! Agrees with the other admins on the key to encrypt with, and brings what is stored under it.
//! The keys themselves are in [`crate::db::keys`].

pub mod duty;
mod store;
