//! Why a service did not do what it was asked.

use crate::base::Invalid;
use crate::db::StoreError;
use crate::texts::{self, Text, ToText};

pub const DEFAULT_PAGE_SIZE: usize = 100;
pub const MAX_PAGE_SIZE: usize = 1_000;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_text().english())]
pub enum Error {
    Invalid(Invalid),
    /// A value that is fine in itself, but clashes with what is stored.
    Conflict(Invalid),
    /// Never empty.
    Several(Vec<Invalid>),
    Stale,
    NotFound(Text),
    Unauthenticated(Text),
    /// The caller may see the object, but not do this. What it may not see is `NotFound`.
    Forbidden(Text),
    Throttled,
    /// An executor did not give what was asked of it.
    Executor(Text),
    Unavailable(Text),
    Store(StoreError),
}

impl ToText for Error {
    fn to_text(&self) -> Text {
        match self {
            Self::Invalid(invalid) | Self::Conflict(invalid) => invalid.to_text(),
            Self::Several(all) => Text::lines(all.iter().map(Invalid::to_text)),
            Self::Store(error) => texts::with_cause(texts::database_failed(), error.to_string()),
            _ => self.cause(),
        }
    }
}

/// Not derived, which would make it the source, and so print it twice.
impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::Invalid(invalid)
    }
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
    /// Without the field, and without a database's own words, which may name hosts and users.
    pub fn cause(&self) -> Text {
        match self {
            Self::Invalid(invalid) | Self::Conflict(invalid) => invalid.cause.clone(),
            Self::Several(all) => all.first().map(|first| first.cause.clone()).unwrap_or_default(),
            Self::Stale => texts::stale(),
            Self::Throttled => texts::throttled(),
            Self::Store(_) => texts::database_failed(),
            Self::NotFound(cause)
            | Self::Unauthenticated(cause)
            | Self::Forbidden(cause)
            | Self::Executor(cause)
            | Self::Unavailable(cause) => cause.clone(),
        }
    }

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

pub(crate) fn check_page_size(limit: usize) -> Result<()> {
    if (1..=MAX_PAGE_SIZE).contains(&limit) {
        return Ok(());
    }
    Err(Invalid::new("limit", texts::bad_page_size(MAX_PAGE_SIZE)).into())
}
