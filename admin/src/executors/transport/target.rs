//! An executor, with all that it takes to call it.

use std::ops::Deref;
use std::sync::Arc;

use belfry_common::outbound::is_outbound;

use crate::executors::group::{Executor, Group};

/// An executor as it is called. Built only from a group's own list, or from a
/// delivery to that list, so a token never goes to an address from a request.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Target(Arc<Callee>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Callee {
    /// Its name in its group, and where [`Http`](super::Http) finds it.
    pub address: String,
    pub app: String,
    pub token: String,
    /// To try if that is refused.
    pub other_token: Option<String>,
    /// `None` for a stock executor.
    pub journal: Option<String>,
    /// The process of an outbound executor, while it is in its group.
    pub incarnation: Option<String>,
}

impl Deref for Target {
    type Target = Callee;

    fn deref(&self) -> &Callee {
        &self.0
    }
}

impl Target {
    pub fn of_executor(group: &Group, executor: &Executor, shared_token: Option<&str>) -> Self {
        Self(Arc::new(Callee {
            address: executor.address.clone(),
            app: group.app.clone(),
            token: shared_token
                .filter(|_| executor.shared_token)
                .unwrap_or_else(|| group.token_numbered(executor.token_number))
                .to_owned(),
            other_token: group.other_token(executor).map(str::to_owned),
            journal: executor.native.as_ref().map(|native| native.journal.clone()),
            incarnation: executor
                .native
                .as_ref()
                .filter(|_| is_outbound(&executor.address))
                .map(|native| native.incarnation.clone()),
        }))
    }

    /// For finding out which token it has.
    pub fn with_one_token(mut self) -> Self {
        Arc::make_mut(&mut self.0).other_token = None;
        self
    }

    pub fn with_journal(mut self, journal: Option<String>) -> Self {
        Arc::make_mut(&mut self.0).journal = journal;
        self
    }
}
