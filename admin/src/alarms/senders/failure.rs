//! Why a message did not arrive.

use super::layout;
use crate::base::{Millis, input};
use crate::texts::Text;

/// Of what a server or a library says.
const MAX_SAID_CHARS: usize = 150;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", cause.english())]
pub struct Failure {
    /// One short line for an operator, without the channel's URL or secret.
    pub cause: Text,
    /// A person must change something before another try can succeed.
    pub is_lasting: bool,
    /// The service works, but will not take this text.
    pub is_about_text: bool,
    /// How long the service wants to be left alone.
    pub retry_after: Option<Millis>,
}

impl Failure {
    pub fn lasting(cause: Text) -> Self {
        Self { is_lasting: true, ..Self::passing(cause) }
    }

    pub fn passing(cause: Text) -> Self {
        // One character is left for the mark of the cut.
        let cause =
            cause.map_plain(&|said| input::shorten(&layout::line(said), MAX_SAID_CHARS - 1));
        Self { cause, is_lasting: false, is_about_text: false, retry_after: None }
    }
}
