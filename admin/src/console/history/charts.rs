//! The overview's charts.

use belfry_web::Form;
use belfry_web::chart::{Chart, Scale, Series, Slot, Tone};

use super::in_group;
use crate::base::time::{HOUR, timestamp};
use crate::console::visit::User;
use crate::history::run_query::Grain;
use crate::history::trends::Bucket;
use crate::runs::run::State;

pub struct Charts<'a> {
    pub user: &'a User,
    pub form: &'a Form,
    pub grain: Grain,
    pub buckets: &'a [Bucket],
}

impl Charts<'_> {
    /// Failures lie lowest, where their heights can be compared.
    pub fn outcomes(&self) -> Option<Chart> {
        let t = self.user.f.t;
        let bars = |label, tone, such: fn(State) -> bool| {
            let counts = self.buckets.iter().map(|bucket| bucket.totals.count(such));
            Series::bars(label, tone, counts.map(|count| (count > 0).then_some(count)))
        };
        let series = [
            bars(t.overview_failures(), Tone::Bad, State::is_failure),
            bars(t.succeeded(), Tone::Good, |state| state == State::Succeeded),
            bars(t.killed(), Tone::Warn, |state| state == State::Killed),
            bars(t.skipped(), Tone::Muted, |state| state == State::Skipped),
        ];
        let has_runs = self.buckets.iter().any(|bucket| bucket.totals.count(|_| true) > 0);
        has_runs.then(|| {
            Chart::new(&self.user.f, t.overview_outcomes(), Scale::Count, self.slots(), &series)
        })
    }

    pub fn lateness(&self) -> Option<Chart> {
        let (f, totals) = (&self.user.f, || self.buckets.iter().map(|bucket| bucket.totals));
        let series = [
            Series::line(f.t.overview_worst(), Tone::Warn, totals().map(|t| t.worst_lateness())),
            Series::line(
                f.t.overview_typical(),
                Tone::Accent,
                totals().map(|t| t.typical_lateness()),
            ),
        ];
        let has_runs = totals().any(|totals| totals.late_runs > 0);
        has_runs.then(|| {
            Chart::new(f, f.t.overview_lateness(), Scale::WideDuration, self.slots(), &series)
        })
    }

    fn slots(&self) -> Vec<Slot> {
        let zone = &self.user.zone;
        let spell = |at, format| zone.to_datetime(timestamp(at)).strftime(format).to_string();
        let slot = |bucket: &Bucket| {
            let (from, until) = (self.user.time(bucket.from), self.user.time(bucket.until));
            // A day may start up to an hour before its midnight.
            let (tick, title) = match self.grain {
                Grain::Hour => (spell(bucket.from, "%H:%M"), spell(bucket.from, "%Y-%m-%d %H:%M")),
                Grain::Day => {
                    (spell(bucket.from + HOUR, "%m-%d"), spell(bucket.from + HOUR, "%Y-%m-%d"))
                }
            };
            let link =
                in_group(self.form, "/runs", &[("from", &from.rfc3339), ("until", &until.rfc3339)]);
            Slot { tick, title: format!("{title} {}", from.zone), link: Some(link) }
        };
        self.buckets.iter().map(slot).collect()
    }
}
