//! XXL-JOB's words for a job's settings, as its database and its console routes have them.

use crate::base::Invalid;
use crate::base::input::{self, quote};
use crate::executors::routing::Routing;
use crate::jobs::job::{Blocking, Language, Misfire, Retry, Task};
use crate::schedules::schedule::Schedule;

/// The glue type of a named handler.
pub const BEAN: &str = "BEAN";
/// XXL-JOB looks for failures this often, and retries them at once.
const RETRY_SECONDS: u32 = 10;

pub trait Spelled: Copy + PartialEq + 'static {
    /// The first value with a word is the one that the word means.
    const WORDS: &[(Self, &str)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(value, _)| *value == self).map_or("", |(_, word)| word)
    }

    /// A refusal names `field`.
    fn read(field: &str, text: &str) -> Result<Self, Invalid> {
        let is_it = |(_, word): &&(Self, &str)| word.eq_ignore_ascii_case(input::trim(text));
        Self::WORDS.iter().find(is_it).map(|(value, _)| *value).ok_or_else(|| {
            let mut words: Vec<_> = Self::WORDS.iter().map(|(_, word)| *word).collect();
            words.dedup();
            Invalid::untranslated(
                field,
                format!("{} is not one of {}", quote(text), words.join(", ")),
            )
        })
    }
}

impl Spelled for Routing {
    const WORDS: &[(Self, &str)] = &[
        (Self::First, "FIRST"),
        (Self::Last, "LAST"),
        (Self::Round, "ROUND"),
        (Self::Random, "RANDOM"),
        (Self::ConsistentHash, "CONSISTENT_HASH"),
        (Self::Lfu, "LEAST_FREQUENTLY_USED"),
        (Self::Lru, "LEAST_RECENTLY_USED"),
        (Self::Failover, "FAILOVER"),
        (Self::Busyover, "BUSYOVER"),
        (Self::Broadcast, "SHARDING_BROADCAST"),
    ];
}

impl Spelled for Blocking {
    const WORDS: &[(Self, &str)] = &[
        (Self::Serial, "SERIAL_EXECUTION"),
        (Self::DiscardLater, "DISCARD_LATER"),
        (Self::CoverEarly, "COVER_EARLY"),
    ];
}

impl Spelled for Misfire {
    const WORDS: &[(Self, &str)] = &[
        (Self::Skip, "DO_NOTHING"),
        (Self::FireOnce, "FIRE_ONCE_NOW"),
        (Self::FireAll, "FIRE_ONCE_NOW"),
    ];
}

impl Spelled for Language {
    const WORDS: &[(Self, &str)] = &[
        (Self::Groovy, "GLUE_GROOVY"),
        (Self::Shell, "GLUE_SHELL"),
        (Self::Python, "GLUE_PYTHON"),
        (Self::Python2, "GLUE_PYTHON2"),
        (Self::Php, "GLUE_PHP"),
        (Self::Node, "GLUE_NODEJS"),
        (Self::Powershell, "GLUE_POWERSHELL"),
    ];
}

/// A refusal names the field `glueType`.
pub fn task(glue_type: &str, handler: &str, source: &str) -> Result<Task, Invalid> {
    if BEAN.eq_ignore_ascii_case(input::trim(glue_type)) {
        return Ok(Task::Handler { name: handler.to_owned() });
    }
    Ok(Task::Script { language: Language::read("glueType", glue_type)?, source: source.to_owned() })
}

/// Its type and its setting. The last two are Belfry's own, and can only be sent back unchanged.
pub fn schedule_words(schedule: Option<&Schedule>) -> (&'static str, String) {
    match schedule {
        None => ("NONE", String::new()),
        Some(Schedule::Cron { expression, .. }) => ("CRON", expression.clone()),
        Some(Schedule::FixedRate { seconds }) => ("FIX_RATE", seconds.to_string()),
        Some(Schedule::FixedDelay { seconds }) => ("FIX_DELAY", seconds.to_string()),
        Some(Schedule::Once { at }) => ("ONCE", at.clone()),
    }
}

/// Not yet cleaned. A refusal names the field `scheduleType` or `scheduleConf`.
pub fn schedule(kind: &str, conf: &str, zone: &str) -> Result<Option<Schedule>, Invalid> {
    match input::trim(kind).to_ascii_uppercase().as_str() {
        "NONE" => Ok(None),
        "CRON" => Ok(Some(Schedule::Cron { expression: conf.to_owned(), zone: zone.to_owned() })),
        "FIX_RATE" => match input::trim(conf).parse() {
            Ok(seconds) => Ok(Some(Schedule::FixedRate { seconds })),
            Err(_) => Err(Invalid::untranslated(
                "scheduleConf",
                format!("{} is not a number of seconds", quote(conf)),
            )),
        },
        _ => Err(Invalid::untranslated(
            "scheduleType",
            format!("{} is not one of NONE, CRON, FIX_RATE", quote(kind)),
        )),
    }
}

/// Without backoff, as in XXL-JOB.
pub fn retry(count: u32) -> Retry {
    match count {
        0 => Retry::default(),
        _ => Retry { count, delay_seconds: RETRY_SECONDS, max_delay_seconds: Some(RETRY_SECONDS) },
    }
}

/// The items of a list that is written with commas.
pub fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '，']).map(input::trim).filter(|item| !item.is_empty())
}
