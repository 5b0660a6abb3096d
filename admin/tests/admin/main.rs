//! An admin in this process, on a real database and a clock that only the test moves,
//! with scripted executors on loopback.

mod access;
mod after_a_run;
mod ahead;
mod alarms;
mod api;
mod api_contract;
mod api_parity;
mod channels;
mod clearing;
mod clocks;
mod concurrency;
mod documents;
mod doubt;
mod due_times;
mod fake_executor;
mod formats;
mod history_rig;
mod import;
mod job_search;
mod jobs;
mod log_copies;
mod metrics;
mod outcomes;
mod planning;
mod registry;
mod results;
mod revisions;
mod rig;
mod routing;
mod run_search;
mod schedule;
mod stalls;
mod stock;
mod store;
