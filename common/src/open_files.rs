//! The process's limit on open files, shared out so that connections leave room for the database
//! and the logs.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Scripts inherit the limit, and some programs take time in proportion to it.
const WANTED: u64 = 65_536;
const MAX_INCOMING: usize = 10_000;

/// For our own programs only. Many systems start a process with 1,024, and allow it far more.
pub fn raise_limit() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.map_or(WANTED, |maximum| maximum.min(WANTED));
    if current.is_some_and(|current| current < wanted) {
        let _stays_as_it_was =
            setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

fn limit() -> usize {
    getrlimit(Resource::Nofile).current.map_or(WANTED, |limit| limit.min(WANTED)) as usize
}

pub fn for_incoming() -> usize {
    (limit() * 3 / 8).clamp(1, MAX_INCOMING)
}

pub fn for_outgoing() -> usize {
    (limit() * 3 / 8).max(1)
}
