//! What this admin has done since its start. Every label has a fixed set of values.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::alarms::channel::ChannelKind;
use crate::base::Millis;
use crate::base::time::SECOND;
use crate::history::totals::OUTCOMES;
use crate::runs::run::{Run, State};

type Counters = Family<[(&'static str, &'static str); 1], Counter>;

pub struct Metrics {
    runs_ended: Counters,
    lateness: Histogram,
    duration: Histogram,
    last_success: Gauge,
    alarms_sent: Counters,
    channel_failures: Counters,
}

impl Default for Metrics {
    fn default() -> Self {
        let kinds = || ChannelKind::ALL.iter().map(|kind| kind.as_str());
        Self {
            runs_ended: at_zero("state", OUTCOMES.into_iter().map(State::as_str)),
            lateness: Histogram::new([0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 5.0, 30.0]),
            duration: Histogram::new([0.01, 0.1, 1.0, 10.0, 60.0, 300.0, 1_800.0, 7_200.0]),
            last_success: Gauge::default(),
            alarms_sent: at_zero("type", kinds()),
            channel_failures: at_zero("type", kinds()),
        }
    }
}

/// A series that begins at 1 would hide its first increase.
fn at_zero(label: &'static str, values: impl Iterator<Item = &'static str>) -> Counters {
    let counters = Counters::default();
    values.for_each(|value| drop(counters.get_or_create(&[(label, value)])));
    counters
}

pub fn seconds(time: Millis) -> f64 {
    time as f64 / SECOND as f64
}

impl Metrics {
    pub fn run_ended(&self, run: &Run, now: Millis) {
        self.runs_ended.get_or_create(&[("state", run.state.as_str())]).inc();
        if let Some((sent_at, finished_at)) = run.first_sent_at().zip(run.finished_at()) {
            self.duration.observe(seconds((finished_at - sent_at).max(0)));
        }
        if run.state == State::Succeeded {
            self.last_success.set(now / SECOND);
        }
    }

    pub fn run_sent(&self, lateness: Millis) {
        self.lateness.observe(seconds(lateness));
    }

    pub fn alarm_tried(&self, kind: ChannelKind, was_sent: bool) {
        let counters = if was_sent { &self.alarms_sent } else { &self.channel_failures };
        counters.get_or_create(&[("type", kind.as_str())]).inc();
    }

    pub fn register(&self, registry: &mut Registry) {
        registry.register(
            "runs_ended",
            "Runs whose end this admin recorded",
            self.runs_ended.clone(),
        );
        registry.register(
            "lateness_seconds",
            "From a scheduled run's due time until it was handed over for sending",
            self.lateness.clone(),
        );
        registry.register(
            "run_duration_seconds",
            "From a run's first sending until its end",
            self.duration.clone(),
        );
        registry.register(
            "last_success_timestamp_seconds",
            "When this admin last recorded a success, or 0 if it has not",
            self.last_success.clone(),
        );
        registry.register("alarms_sent", "Messages that a channel took", self.alarms_sent.clone());
        registry.register(
            "channel_failures",
            "Tries to send an alarm that failed",
            self.channel_failures.clone(),
        );
    }
}
