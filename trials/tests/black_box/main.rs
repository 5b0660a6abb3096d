//! Belfry's binaries, used as an operator uses them. One executable, as each costs a link.

mod alarms;
mod backfill;
mod bad_input;
#[cfg(target_os = "linux")]
mod benchmark;
mod blocking;
mod bridge;
mod client;
mod connections;
mod cron;
mod databases;
mod deploys;
mod gate;
mod how_to;
mod import;
mod job_files;
mod jobs;
#[cfg(target_os = "linux")]
mod limits;
mod log_store;
mod old_server;
mod operations;
mod outbound;
mod pyxxl;
mod restarts;
mod secrets;
mod standalone;
mod stock_executors;
mod week;
mod xxl_clients;
#[cfg(target_os = "linux")]
mod zones;
