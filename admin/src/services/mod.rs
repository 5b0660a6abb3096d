//! What can be done with Belfry. Every edge calls these, so validation and access exist once.

pub mod accounts;
mod actor;
pub mod answers;
pub mod audit;
pub mod automation;
pub mod backfills;
pub mod calendar_changes;
pub mod calendars;
pub mod channels;
pub mod documents;
pub mod due_times;
pub mod executors;
pub mod flows;
pub mod forecast;
pub mod gauges;
pub mod groups;
pub mod history;
pub mod import;
pub mod incidents;
pub mod jobs;
pub mod logs;
pub mod passwords;
pub mod registry;
pub mod repairs;
pub mod runs;
pub mod schedules;
pub mod sent_forms;
pub mod tokens;
pub mod users;

pub use actor::Actor;

use crate::model::Invalid;
use crate::store::StoreError;

pub const DEFAULT_PAGE_SIZE: usize = 100;
pub const MAX_PAGE_SIZE: usize = 1_000;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A value that is fine in itself, but clashes with what is stored.
    #[error(transparent)]
    Conflict(Invalid),
    /// Never empty.
    #[error("{}", .0.iter().map(Invalid::to_string).collect::<Vec<_>>().join("\n"))]
    Several(Vec<Invalid>),
    #[error("it has been changed since you read it; read it again")]
    Stale,
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Unauthenticated(&'static str),
    /// The caller may see the object, but not do this. What it may not see is `NotFound`.
    #[error("{0}")]
    Forbidden(String),
    #[error("too many attempts to sign in; wait a minute")]
    Throttled,
    /// An executor did not give what was asked of it.
    #[error("{0}")]
    Executor(String),
    #[error("{0}")]
    Unavailable(String),
    #[error("the database failed: {0}")]
    Store(StoreError),
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Unfit(complaint) => Self::Unavailable(complaint),
            error => Self::Store(error),
        }
    }
}

impl Error {
    /// The field at fault, as a path such as `schedule.zone`.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Invalid(invalid) | Self::Conflict(invalid) => Some(&invalid.field),
            Self::Several(all) => all.first().map(|invalid| invalid.field.as_str()),
            _ => None,
        }
    }

    pub fn http_status(&self) -> u16 {
        match self {
            Self::Invalid(_) | Self::Several(_) => 422,
            Self::Stale => 412,
            Self::Conflict(_) => 409,
            Self::NotFound(_) => 404,
            Self::Unauthenticated(_) => 401,
            Self::Forbidden(_) => 403,
            Self::Throttled => 429,
            Self::Executor(_) => 502,
            Self::Unavailable(_) | Self::Store(_) => 503,
        }
    }
}

fn check_page_size(limit: usize) -> Result<()> {
    if (1..=MAX_PAGE_SIZE).contains(&limit) {
        return Ok(());
    }
    Err(Invalid::new("limit", format!("must be from 1 to {MAX_PAGE_SIZE}")).into())
}
