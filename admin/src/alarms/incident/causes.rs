//! Which causes of failure an incident has told of.

use serde::{Deserialize, Serialize};

use crate::base::Millis;
use crate::base::time::HOUR;

/// An error that reads differently each time would otherwise give a message for each run.
pub const NEW_CAUSES_AN_HOUR: usize = 3;
const REMEMBERED: usize = 50;

/// Each with when it was told as news, the latest last.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Causes(Vec<(i64, Option<Millis>)>);

impl Causes {
    fn knows(&self, cause: i64) -> bool {
        self.0.iter().any(|known| known.0 == cause)
    }

    pub fn is_news(&self, cause: i64, now: Millis) -> bool {
        let lately = self.0.iter().filter(|known| known.1.is_some_and(|at| now - at < HOUR));
        !self.knows(cause) && lately.count() < NEW_CAUSES_AN_HOUR
    }

    /// Without `as_news_at`, it came with a message that was due anyway.
    pub fn note(&mut self, cause: i64, as_news_at: Option<Millis>) {
        if !self.knows(cause) {
            self.0.drain(..self.0.len().saturating_sub(REMEMBERED - 1));
            self.0.push((cause, as_news_at));
        }
    }
}
