//! Makes a console form that is sent twice act only once.

mod service;
mod store;

pub use self::service::*;
