//! Belfry's admin. Internal: the only stable Rust API is `belfry-executor`'s.
//!
//! Each feature is one folder, with its model, its SQL (`store`), its service and its duty.
//! Imports point down this list, and `tests/layers.rs` holds them to it:
//!
//! 1. The edges: [`api`], [`console`], [`cli`], [`protocol`], [`xxl_job`] and [`server`].
//! 2. The features, such as [`alarms`] and [`flows`], and the `service` of each folder below.
//! 3. [`runs`].
//! 4. The definitions: [`jobs`], [`schedules`], [`calendars`], [`secrets`], [`holds`] and [`executors`].
//! 5. [`db`].
//! 6. [`base`] and [`texts`].
//!
//! `observers.rs` lists what the features write when runs change.

pub mod access;
pub mod alarms;
pub mod api;
pub mod audit;
pub mod backfills;
pub mod base;
pub mod calendars;
pub mod cli;
pub mod console;
pub mod db;
pub mod encryption;
pub mod error;
pub mod executors;
pub mod flows;
pub mod forecast;
pub mod history;
pub mod holds;
pub mod job_files;
pub mod jobs;
pub mod logs;
pub mod monitoring;
pub mod node;
mod observers;
pub mod pools;
pub mod protocol;
pub mod runs;
pub mod schedules;
pub mod secrets;
pub mod sent_forms;
pub mod server;
pub mod texts;
pub mod triggers;
pub mod webhooks;
pub mod xxl_job;
pub mod zones;
