//! Refusals, worded for the person who typed the expression.

use super::field::Field;
use crate::base::input::quote;
use crate::texts::{self, Text};

/// Why an expression was refused: the field, the text at fault, the cause and, often, the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.english())]
pub struct CronError(pub Text);

impl CronError {
    pub(super) fn whole(cause: Text) -> Self {
        Self(texts::not_cron(cause))
    }

    pub(super) fn in_field(field: Field, text: &str, cause: Text) -> Self {
        Self(texts::bad_cron_field(field.name(), quote(text), cause))
    }
}
