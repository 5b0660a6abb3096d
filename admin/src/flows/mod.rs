//! Jobs that start when others have ended.

pub mod duty;
pub mod flow;
mod service;
pub mod steps;
mod store;

pub use self::service::*;
use self::store::Step;
