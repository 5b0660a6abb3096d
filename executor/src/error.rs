use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use belfry_common::permissions;

use crate::HandlerError;

const MAX_ATTEMPTS_NAMED: usize = 20;

/// Why an executor did not start or shut down cleanly, or a log could not be read.
///
/// A cause is the error's [`source`](std::error::Error::source), and is not repeated in its text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is missing or wrong.
    #[error("{setting}: {problem}")]
    #[non_exhaustive]
    Setting {
        /// The setting's name.
        setting: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// Another executor has the data directory.
    #[error("another executor is using the data directory {path}; give each one its own")]
    #[non_exhaustive]
    DataDirInUse {
        /// The data directory.
        path: PathBuf,
    },
    /// The data directory cannot be read or written.
    #[error("cannot use the data directory {path}")]
    #[non_exhaustive]
    DataDir {
        /// The data directory.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The address cannot be listened on.
    #[error("cannot listen on {address}")]
    #[non_exhaustive]
    Listen {
        /// The address that was asked for.
        address: SocketAddr,
        /// The cause.
        source: io::Error,
    },
    /// No address was found at which the admins can reach this executor.
    #[error("cannot tell at which address an admin can reach this executor: {problem}")]
    #[non_exhaustive]
    Advertise {
        /// What was tried.
        problem: String,
    },
    /// A handler's [`init`](crate::Handler::init) failed.
    #[error("the handler {handler:?} failed to initialise")]
    #[non_exhaustive]
    Init {
        /// The handler's name.
        handler: String,
        /// What it returned.
        source: HandlerError,
    },
    /// The executor has shut down, and the admins lack some results.
    /// The next start on the same data directory reports these attempts.
    #[error(
        "{}{}the next start on this data directory will report them",
        clause("no admin took the results of attempts", .undelivered),
        clause("the shutdown could not stop attempts", .still_running)
    )]
    #[non_exhaustive]
    Unsettled {
        /// The ids of the attempts that ended, and whose result no admin acknowledged.
        undelivered: Vec<i64>,
        /// The ids of the attempts that did not stop, such as a blocking handler's.
        still_running: Vec<i64>,
    },
    /// The data directory holds no log of this attempt.
    #[error("there is no log of attempt {attempt_id} in {path}")]
    #[non_exhaustive]
    NoLog {
        /// The data directory.
        path: PathBuf,
        /// The attempt's id.
        attempt_id: i64,
    },
    /// Any other failure of the operating system.
    #[error("cannot {action}")]
    #[non_exhaustive]
    Io {
        /// What was being done, for people to read.
        action: &'static str,
        /// The cause.
        source: io::Error,
    },
}

impl Error {
    pub(crate) fn setting(setting: &'static str, problem: impl Into<String>) -> Self {
        Self::Setting { setting, problem: problem.into() }
    }

    pub(crate) fn data_dir(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        |source| Self::DataDir { path: path.into(), source: permissions::explain(source, path) }
    }

    pub(crate) fn io<E: Into<io::Error>>(action: &'static str) -> impl Fn(E) -> Self {
        move |source| Self::Io { action, source: source.into() }
    }
}

fn clause(text: &str, ids: &[i64]) -> String {
    let named: Vec<_> = ids.iter().take(MAX_ATTEMPTS_NAMED).map(i64::to_string).collect();
    match ids.len() - named.len() {
        _ if ids.is_empty() => String::new(),
        0 => format!("{text} {}; ", named.join(", ")),
        more => format!("{text} {} and {more} more; ", named.join(", ")),
    }
}
