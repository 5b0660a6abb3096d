//! Pools: how many attempts of any jobs may use something at once.
//!
//! An attempt that is ready to be sent asks for its job's pools, and waits. [`claims`] keeps an index
//! of the attempts that want or hold slots, in the transaction that changes them. Only the [`duty`]
//! gives slots out, under one lock. Giving one back needs no lock.

pub mod claims;
pub mod duty;
pub mod lost;
pub mod pool;
mod service;
mod store;

pub use self::service::*;
