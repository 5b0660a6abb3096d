//! A job's own due times, before its dates, its spread and its calendar have their say.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cron::{Cron, CronError};
use crate::base::moment::{Edge, Moment};
use crate::base::time::{self, SECOND, rfc3339, timestamp, zone_name};
use crate::base::words::word_enum;
use crate::base::{Invalid, Millis, input, zones};
use crate::jobs::job::limits;
use crate::texts;

/// A schedule as it is written.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", try_from = "ScheduleFields")]
pub enum Schedule {
    /// An empty `zone` is filled in when the job is saved.
    Cron {
        expression: String,
        #[schema(required = false)]
        zone: String,
    },
    FixedRate {
        seconds: u32,
    },
    /// Counted from the end of the run before.
    FixedDelay {
        seconds: u32,
    },
    Once {
        at: String,
    },
}

word_enum!(ScheduleKind {
    Cron = "cron",
    FixedRate = "fixed_rate",
    FixedDelay = "fixed_delay",
    Once = "once",
});

/// Read flat, because serde cannot say which field of a tagged enum is wrong.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a type")]
struct ScheduleFields {
    #[serde(rename = "type")]
    kind: ScheduleKind,
    expression: Option<String>,
    zone: Option<String>,
    seconds: Option<u32>,
    at: Option<String>,
}

impl TryFrom<ScheduleFields> for Schedule {
    type Error = String;

    fn try_from(fields: ScheduleFields) -> Result<Self, Self::Error> {
        let ScheduleFields { kind, expression, zone, seconds, at } = fields;
        match (kind, expression, zone, seconds, at) {
            (ScheduleKind::Cron, expression, zone, None, None) => Ok(Self::Cron {
                expression: expression.unwrap_or_default(),
                zone: zone.unwrap_or_default(),
            }),
            (ScheduleKind::FixedRate, None, None, seconds, None) => {
                Ok(Self::FixedRate { seconds: seconds.unwrap_or_default() })
            }
            (ScheduleKind::FixedDelay, None, None, seconds, None) => {
                Ok(Self::FixedDelay { seconds: seconds.unwrap_or_default() })
            }
            (ScheduleKind::Once, None, None, None, at) => {
                Ok(Self::Once { at: at.unwrap_or_default() })
            }
            (ScheduleKind::Cron, ..) => {
                Err("cron has an expression and a zone, and no other field".into())
            }
            (ScheduleKind::Once, ..) => Err("once has the field at, and no other".into()),
            _ => Err(format!("{kind} has seconds, and no other field")),
        }
    }
}

impl Schedule {
    /// The checked schedule in its usual spelling, with its zone or offset written in.
    pub fn cleaned(mut self, default_zone: &TimeZone) -> Result<Self, Invalid> {
        match &mut self {
            Self::Cron { zone, .. } if input::trim(zone).is_empty() => {
                *zone = zone_name(zones::require_default("schedule.zone", default_zone)?)
            }
            Self::Once { at } => *at = clean_time("schedule.at", at, default_zone, Edge::Start)?,
            _ => {}
        }
        Ok(match self.timetable()? {
            Timetable::Cron(cron, zone) => {
                Self::Cron { expression: cron.to_string(), zone: zone_name(&zone) }
            }
            _ => self,
        })
    }

    pub fn timetable(&self) -> Result<Timetable, Invalid> {
        let period = |seconds: u32| {
            input::within("schedule.seconds", seconds, 1..=limits::SECONDS)?;
            Ok(Millis::from(seconds) * SECOND)
        };
        match self {
            Self::Cron { expression, zone } => {
                Ok(Timetable::Cron(
                    Box::new(expression.parse().map_err(|error: CronError| {
                        Invalid::new("schedule.expression", error.0)
                    })?),
                    time::zone(zone).map_err(|error| Invalid::new("schedule.zone", error))?,
                ))
            }
            Self::FixedRate { seconds } => period(*seconds).map(Timetable::Every),
            Self::FixedDelay { seconds } => period(*seconds).map(Timetable::Delay),
            Self::Once { at } => cleaned_time("schedule.at", at).map(Timetable::Once),
        }
    }
}

/// A time as it was typed, to the second. One without an offset is in `zone`.
pub fn read_time(field: &str, text: &str, zone: &TimeZone, edge: Edge) -> Result<Millis, Invalid> {
    let text = input::required_line(field, text, limits::NAME_CHARS)?;
    let at = text.parse().and_then(|moment: Moment| moment.resolve(zone, edge));
    match at.map_err(|cause| Invalid::new(field, cause))? {
        at @ 0..YEAR_3000 => Ok(at - at % SECOND),
        _ => Err(Invalid::new(field, texts::year_out_of_range())),
    }
}

const YEAR_3000: Millis = 32_503_680_000_000;

/// As [`read_time`], in RFC 3339.
pub fn clean_time(field: &str, text: &str, zone: &TimeZone, edge: Edge) -> Result<String, Invalid> {
    Ok(rfc3339(timestamp(read_time(field, text, zone, edge)?), zone))
}

/// Reads what [`clean_time`] wrote.
pub fn cleaned_time(field: &str, text: &str) -> Result<Millis, Invalid> {
    text.parse()
        .map(Timestamp::as_millisecond)
        .map_err(|_| Invalid::new(field, texts::not_a_time(input::quote(text))))
}

/// A schedule in the form that computes times. [`Agenda`](super::agenda::Agenda) does that.
#[derive(Debug, Clone)]
pub enum Timetable {
    Cron(Box<Cron>, TimeZone),
    Every(Millis),
    Delay(Millis),
    Once(Millis),
}

impl Timetable {
    pub fn zone(&self) -> Option<&TimeZone> {
        match self {
            Self::Cron(_, zone) => Some(zone),
            _ => None,
        }
    }
}
