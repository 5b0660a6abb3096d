//! The values that people type to narrow a list of runs or failures.

use std::str::FromStr;

use crate::base::time::{DAY, HOUR};
use crate::base::words::word_enum;
use crate::base::{Millis, input};
use crate::runs::run::State;
use crate::texts::{self, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum States {
    One(State),
    /// Waiting, queued or running.
    Live,
    /// Failed, timed out or lost.
    Failure,
}

impl States {
    pub const LIVE: &str = "live";
    pub const FAILURE: &str = "failure";

    pub fn as_str(self) -> &'static str {
        match self {
            Self::One(state) => state.as_str(),
            Self::Live => Self::LIVE,
            Self::Failure => Self::FAILURE,
        }
    }

    pub fn members(self) -> Vec<State> {
        let includes = |state: &State| match self {
            Self::One(only) => *state == only,
            Self::Live => !state.has_ended(),
            Self::Failure => state.is_failure(),
        };
        State::ALL.iter().copied().filter(includes).collect()
    }
}

impl FromStr for States {
    type Err = Text;

    fn from_str(text: &str) -> Result<Self, Text> {
        match input::name_key(text).as_str() {
            Self::LIVE => Ok(Self::Live),
            Self::FAILURE => Ok(Self::Failure),
            _ => (text.parse().map(Self::One)).map_err(|_| {
                let words = State::ALL
                    .iter()
                    .map(|state| state.as_str())
                    .chain([Self::LIVE, Self::FAILURE]);
                texts::not_one_of(input::quote(input::trim(text)), Vec::from_iter(words).join(", "))
            }),
        }
    }
}

word_enum!(
    /// A stretch of time that ends now.
    #[derive(Default)]
    Period {
        Hour = "1h",
        #[default]
        Day = "24h",
        Week = "7d",
        Month = "30d",
    }
);

impl Period {
    pub fn length(self) -> Millis {
        match self {
            Self::Hour => HOUR,
            Self::Day => DAY,
            Self::Week => 7 * DAY,
            Self::Month => 30 * DAY,
        }
    }
}

word_enum!(
    /// What one bar of a chart covers.
    #[derive(Default)]
    Grain {
        #[default]
        Hour = "hour",
        Day = "day",
    }
);
