//! What a job asks of its alarms.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::job::limits;
use crate::base::input::{self, quote};
use crate::base::{Invalid, is_default, or_default};
use crate::texts;

const MAX_FAILURES: u32 = 1_000_000;
const MIN_REMIND_SECONDS: u32 = 60;
const MAX_LOG_LINES: u32 = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default, expecting = "an object with emails")]
pub struct Alarm {
    #[serde(deserialize_with = "or_default")]
    pub emails: Vec<String>,
    /// How many runs in a row must fail first; 1 without it.
    #[serde(skip_serializing_if = "is_default")]
    pub after_failures: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub every_failure: bool,
    /// 0 for no reminders. Without it, the admin's setting.
    #[serde(skip_serializing_if = "is_default")]
    pub remind_seconds: Option<u32>,
    /// The job must succeed this soon after each due time.
    #[serde(skip_serializing_if = "is_default")]
    pub deadline_seconds: Option<u32>,
    /// An attempt should not run longer.
    #[serde(skip_serializing_if = "is_default")]
    pub expected_seconds: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub ignore_missed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub log_lines: Option<u32>,
}

impl Alarm {
    pub const DEFAULT_LOG_LINES: u32 = 20;

    pub fn cleaned(self) -> Result<Self, Invalid> {
        check_reminder("alarm.remind_seconds", self.remind_seconds.unwrap_or(0))?;
        for (field, value, range) in [
            ("alarm.after_failures", self.after_failures, 1..=MAX_FAILURES),
            ("alarm.deadline_seconds", self.deadline_seconds, 1..=limits::SECONDS),
            ("alarm.expected_seconds", self.expected_seconds, 1..=limits::SECONDS),
            ("alarm.log_lines", self.log_lines, 0..=MAX_LOG_LINES),
        ] {
            value.map_or(Ok(()), |value| input::within(field, value, range))?;
        }
        Ok(Self { emails: clean_emails("alarm.emails", &self.emails)?, ..self })
    }

    pub fn watches_time(&self) -> bool {
        self.deadline_seconds.is_some() || self.expected_seconds.is_some()
    }
}

pub fn check_reminder(field: &str, seconds: u32) -> Result<(), Invalid> {
    if seconds == 0 || (MIN_REMIND_SECONDS..=limits::SECONDS).contains(&seconds) {
        return Ok(());
    }
    let cause = texts::bad_reminder(MIN_REMIND_SECONDS, limits::SECONDS);
    Err(Invalid::new(field, cause))
}

pub fn clean_emails(field: &str, typed: &[String]) -> Result<Vec<String>, Invalid> {
    input::list(field, typed, limits::EMAILS, |text| {
        let text = input::line(field, text, 254)?;
        // Also as mail programs copy it: `On Call <oncall@example.com>`.
        let mailbox = text
            .parse::<lettre::message::Mailbox>()
            .map_err(|_| Invalid::new(field, texts::not_a_mail_address(quote(&text))))?;
        Ok(mailbox.email.to_string())
    })
}
