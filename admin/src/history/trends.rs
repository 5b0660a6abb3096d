//! Totals by hour and by day, for charts.

use jiff::ToSpan;
use jiff::tz::TimeZone;

use super::run_query::Grain;
use super::totals::{Totals, hour_of};
use crate::access::Actor;
use crate::base::Millis;
use crate::base::time::{HOUR, timestamp};
use crate::error::Result;
use crate::node::Node;

const HOURS: i64 = 24;
const DAYS: i64 = 30;

/// The ended runs that were fired from `from` until `until`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bucket {
    pub from: Millis,
    pub until: Millis,
    pub totals: Totals,
}

/// The last 24 hours or 30 days, oldest first. `app` narrows it to one group.
pub async fn buckets(
    node: &Node,
    actor: &Actor,
    app: Option<&str>,
    grain: Grain,
) -> Result<Vec<Bucket>> {
    buckets_in(node, actor, app, grain, &node.settings.default_zone).await
}

/// As [`buckets`], with the days of `zone`.
pub async fn buckets_in(
    node: &Node,
    actor: &Actor,
    app: Option<&str>,
    grain: Grain,
    zone: &TimeZone,
) -> Result<Vec<Bucket>> {
    let edges = edges(grain, node.common_now(), zone);
    let bucket =
        |pair: &[Millis]| Bucket { from: pair[0], until: pair[1], totals: Totals::default() };
    let mut buckets: Vec<_> = edges.windows(2).map(bucket).collect();
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let groups = actor.scope(&directory, app)?;
    let since = edges.first().copied().unwrap_or_default();
    for (hour, totals) in conn.hourly_totals(groups.as_deref(), since, grain == Grain::Day).await? {
        if let Some(bucket) = buckets.iter_mut().find(|bucket| hour < bucket.until) {
            bucket.totals += totals;
        }
    }
    Ok(buckets)
}

/// In a zone whose offset is not whole hours, a day starts with the hour that holds its midnight.
fn edges(grain: Grain, now: Millis, zone: &TimeZone) -> Vec<Millis> {
    let today = zone.to_datetime(timestamp(now)).date();
    let midnight = |days: i64| {
        let day = today.checked_add(days.days()).ok()?;
        Some(hour_of(zone.to_timestamp(day.into()).ok()?.as_millisecond()))
    };
    match grain {
        Grain::Hour => (1 - HOURS..=1).map(|hours| hour_of(now) + hours * HOUR).collect(),
        Grain::Day => (1 - DAYS..=1).filter_map(midnight).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_day_on_which_clocks_go_back_has_25_hours() {
        let now = "2027-11-08T12:00:00Z".parse::<jiff::Timestamp>().unwrap().as_millisecond();
        let edges = edges(Grain::Day, now, &TimeZone::get("America/New_York").unwrap());
        let hours: Vec<_> = edges.windows(2).map(|pair| (pair[1] - pair[0]) / HOUR).collect();
        assert_eq!((hours.len(), &hours[27..]), (30, &[24, 25, 24][..]));
    }
}
