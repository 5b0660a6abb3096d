//! A form as it was typed, so that a refusal can show it again.

use std::collections::{HashMap, HashSet};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldError {
    pub field: String,
    pub cause: String,
}

impl FieldError {
    /// For a field without a label: whether its cause makes sense only after its key.
    pub fn needs_its_key(&self) -> bool {
        !["version", "revision", "rule", "seen"].contains(&self.field.as_str())
    }
}

/// Fields are named as in the API, such as `schedule.zone`, so an error finds its field.
#[derive(Debug, Clone, Default)]
pub struct Form {
    pub values: HashMap<String, String>,
    pub errors: Vec<FieldError>,
    /// It has met an edit conflict, and now also holds what the other person changed.
    pub is_merged: bool,
    /// The fields that this has changed.
    pub taken_over: HashSet<String>,
    /// The stored values that clash with the typed ones.
    pub theirs: HashMap<String, String>,
}

impl Form {
    pub fn new(values: HashMap<String, String>) -> Self {
        Self { values, ..Self::default() }
    }

    pub fn value(&self, field: &str) -> &str {
        self.values.get(field).map_or("", String::as_str)
    }

    pub fn set(&mut self, field: &str, value: impl ToString) {
        self.values.insert(field.to_owned(), value.to_string());
    }

    pub fn holds(&self, field: &str, value: &str) -> bool {
        self.value(field) == value
    }

    pub fn refuse(&mut self, field: &str, cause: impl ToString) {
        self.errors.push(FieldError { field: field.to_owned(), cause: cause.to_string() });
    }

    pub fn is_taken_over(&self, field: &str) -> bool {
        self.taken_over.contains(field)
    }

    pub fn error_of(&self, field: &str) -> Option<&str> {
        self.errors.iter().find(|error| error.field == field).map(|error| error.cause.as_str())
    }

    pub fn their(&self, field: &str) -> Option<&str> {
        self.theirs.get(field).map(String::as_str)
    }
}
