//! Refusals, worded for the person who typed the expression.

use super::field::Field;

/// Why an expression was refused: the field, the text at fault, the cause and, often, the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CronError(String);

impl CronError {
    pub(super) fn whole(cause: impl AsRef<str>) -> Self {
        Self(format!("not a cron expression: {}", cause.as_ref()))
    }

    pub(super) fn in_field(field: Field, text: &str, cause: impl AsRef<str>) -> Self {
        Self(format!("in the {} field {text:?}: {}", field.name(), cause.as_ref()))
    }
}
