//! `belfry cron`.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::options::{given, zone_or_host};
use super::print;
use crate::base::moment::{Edge, Moment};
use crate::base::time::{rfc3339, timestamp};
use crate::base::{Invalid, input};
use crate::schedules::cron::Cron;
use crate::texts::Text;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the next fire times, one a line; none when the schedule has ended
    Next {
        /// A Quartz, Spring or crontab expression, in quotes
        #[arg(value_name = "EXPR", allow_hyphen_values = true)]
        expression: String,
        /// An IANA zone such as Asia/Shanghai [default: this host's]
        #[arg(long)]
        zone: Option<String>,
        /// Start after this time; without an offset it is in the zone [default: now]
        #[arg(long, value_name = "TIME")]
        after: Option<String>,
        /// How many times to print, up to a million
        #[arg(long, value_name = "N", default_value_t = 5)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        count: u32,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        let Self::Next { expression, zone, after, count } = self;
        let cron: Cron =
            expression.parse().map_err(|error| Invalid::untranslated("expression", error))?;
        let zone = zone_or_host("--zone", &zone)?;
        let mut last =
            given(&after).map_or(Ok(Timestamp::now()), |text| parse_time(text, &zone))?;
        for _ in 0..count {
            let Some(next) = cron.next_after(last, &zone) else { break };
            print(rfc3339(next, &zone))?;
            last = next;
        }
        Ok(())
    }
}

fn parse_time(text: &str, zone: &TimeZone) -> Result<Timestamp, Invalid> {
    let refuse = |cause| Invalid::new("--after", cause);
    let moment: Moment = text.parse().map_err(refuse)?;
    if moment.local().is_some_and(|local| zone.to_ambiguous_timestamp(local).is_ambiguous()) {
        let typed = input::quote(text);
        return Err(refuse(Text::plain(format!(
            "{typed} is skipped or repeated by a clock change; add its offset"
        ))));
    }
    moment.resolve(zone, Edge::Start).map(timestamp).map_err(refuse)
}
