//! The harness for Belfry's black-box tests and benchmarks: real processes, real databases, and
//! mail and HTTP receivers, all on loopback. Everything is cleaned up when it is dropped.

pub mod api;
pub mod cluster;
pub mod database;
pub mod directory;
pub mod mail;
pub mod process;
pub mod receiver;
pub mod usage;
pub mod visitor;
pub mod wait;
pub mod xxl_job_database;
