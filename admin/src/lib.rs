//! Belfry's admin. Internal: the only stable Rust API is `belfry-executor`'s.
//!
//! Imports point one way: the edges ([`cli`], [`api`], the console, [`xxl_compat`]) call
//! [`services`]; those and the background [`duties`] change runs through a [`ledger`];
//! beneath are the [`store`], the executor [`link`] and the alarm [`channels`], and then
//! the pure [`model`].

pub mod api;
pub mod channels;
pub mod cli;
pub mod clock;
pub mod clock_check;
pub mod console;
mod cookies;
pub mod directory;
pub mod duties;
pub mod hashing;
mod health;
pub mod job_cache;
pub mod ledger;
pub mod link;
pub mod metrics;
pub mod model;
pub mod node;
pub mod proxies;
pub mod schema_check;
pub mod server;
pub mod services;
pub mod set_aside;
pub mod store;
pub mod texts;
pub mod throttle;
pub mod versioned;
pub mod vitals;
pub mod xxl_compat;
pub mod zones;
