//! The executor as an admin meets it: over HTTP on loopback, with real files and processes.

#![allow(clippy::unwrap_used, reason = "a panic in a helper fails its test")]

mod builtin;
mod cli;
mod crash;
mod drain;
mod formats;
mod handlers;
mod limits;
mod link;
mod protocol;
mod queues;
mod scripts;
mod secrets;
mod stock_admin;
mod support;
