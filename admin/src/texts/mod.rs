//! Belfry's own words: every reason, warning and refusal, in English and Chinese.
//!
//! Code passes a [`Text`], which is a code with its arguments, and only an edge turns it into a
//! sentence for its reader. The functions of this module make them, one for each code.
//!
//! A code and the names of its arguments are stored and are shown by the API, so they must not
//! change once they are released. The sentences may.

mod stored;
#[cfg(test)]
mod tests;
mod text;

pub use self::text::{Text, ToText};

/// One code. Its sentences name the arguments as `{name}`, and have `{{` and `}}` for braces.
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    pub code: &'static str,
    arguments: &'static [&'static str],
    english: &'static str,
    chinese: &'static str,
}

macro_rules! catalog {
    ($($code:ident($($argument:ident),*): $english:literal, $chinese:literal;)+) => {
        $(pub fn $code($($argument: impl super::ToText),*) -> super::Text {
            super::Text::coded(&entries::$code, vec![$($argument.to_text()),*])
        })+

        #[allow(non_upper_case_globals)]
        mod entries {
            $(pub static $code: crate::texts::Entry = crate::texts::Entry {
                code: stringify!($code),
                arguments: &[$(stringify!($argument)),*],
                english: $english,
                chinese: $chinese,
            };)+
        }

        pub(super) static ENTRIES: &[&super::Entry] = &[$(&entries::$code),+];
    };
}

mod access;
mod api;
mod calendars;
mod channels;
mod common;
mod cron;
mod executors;
mod health;
mod history;
mod holds;
mod incidents;
mod jobs;
mod logs;
mod placing;
mod planning;
mod runs;
mod secrets;
mod sign_on;

pub use self::{
    access::*, api::*, calendars::*, channels::*, common::*, cron::*, executors::*, health::*,
    history::*, holds::*, incidents::*, jobs::*, logs::*, placing::*, planning::*, runs::*,
    secrets::*, sign_on::*,
};

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    let topics = [
        access::ENTRIES,
        api::ENTRIES,
        calendars::ENTRIES,
        channels::ENTRIES,
        common::ENTRIES,
        cron::ENTRIES,
        executors::ENTRIES,
        health::ENTRIES,
        history::ENTRIES,
        holds::ENTRIES,
        incidents::ENTRIES,
        jobs::ENTRIES,
        logs::ENTRIES,
        placing::ENTRIES,
        planning::ENTRIES,
        runs::ENTRIES,
        secrets::ENTRIES,
        sign_on::ENTRIES,
    ];
    topics.into_iter().flatten().copied()
}
