//! The console over HTTP, as a browser without scripts would use it.

#[path = "../admin/fake_executor.rs"]
mod fake_executor;
#[expect(dead_code, reason = "shared with the admin's other tests")]
#[path = "../admin/history_rig.rs"]
mod history_rig;
#[expect(dead_code, reason = "shared with the admin's other tests")]
#[path = "../admin/rig.rs"]
mod rig;

mod access;
mod alarms;
mod chinese;
mod command_line;
mod editors;
mod executors;
mod forms;
mod history;
mod job_list;
mod job_pages;
mod job_rights;
mod leaks;
mod logs;
mod pages;
mod route_rules;
mod routes;
mod run_page;
mod secrets;
mod sign_on;
mod users;
mod visitor;
mod vulnerabilities;
mod xxl;
