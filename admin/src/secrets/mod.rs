//! Each group's named secrets, which jobs use as `${belfry.secret.NAME}`.

pub mod secret;
mod service;
mod store;

pub use self::service::*;
