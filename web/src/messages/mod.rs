//! Every sentence of the console, in English and Simplified Chinese. A message that lacks a
//! language, or a translation that drops an argument, does not compile.

use crate::Locale;

pub struct Messages {
    pub locale: Locale,
}

pub static ENGLISH: Messages = Messages { locale: Locale::English };
pub static CHINESE: Messages = Messages { locale: Locale::Chinese };

macro_rules! texts {
    ($($name:ident: $english:literal, $chinese:literal;)+) => {
        impl $crate::Messages {
            $(pub fn $name(&self) -> &'static str {
                match self.locale {
                    $crate::Locale::English => $english,
                    $crate::Locale::Chinese => $chinese,
                }
            })+
        }
    };
}

macro_rules! phrases {
    ($($name:ident($($argument:ident),+): $english:literal, $chinese:literal;)+) => {
        impl $crate::Messages {
            $(pub fn $name(&self, $($argument: impl std::fmt::Display),+) -> String {
                match self.locale {
                    $crate::Locale::English => format!($english, $($argument = $argument),+),
                    $crate::Locale::Chinese => format!($chinese, $($argument = $argument),+),
                }
            })+
        }
    };
}

mod access;
mod channels;
mod frame;
mod groups;
mod history;
mod holds;
mod incidents;
mod jobs;
mod logs;
mod placing;
mod planning;
mod runs;
mod schedule;
mod secrets;
mod sign_on;
