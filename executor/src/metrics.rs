//! What `/metrics` reports of this executor. Every label has a fixed set of values.

use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::{Context, Outcome, RefusalKind, Report, clock};

type Counters = Family<[(&'static str, &'static str); 1], Counter>;

const OUTCOMES: [(Outcome, &str); 5] = [
    (Outcome::Succeeded, "succeeded"),
    (Outcome::Failed, "failed"),
    (Outcome::TimedOut, "timed_out"),
    (Outcome::Killed, "killed"),
    (Outcome::Interrupted, "interrupted"),
];

const REFUSALS: [(RefusalKind, &str); 8] = [
    (RefusalKind::Discarded, "discarded"),
    (RefusalKind::UnknownHandler, "unknown_handler"),
    (RefusalKind::ScriptsOff, "scripts_off"),
    (RefusalKind::UnsupportedLanguage, "unsupported_language"),
    (RefusalKind::ShuttingDown, "shutting_down"),
    (RefusalKind::Full, "full"),
    (RefusalKind::Storage, "storage"),
    (RefusalKind::ApplicationAway, "application_away"),
];

pub struct Metrics {
    ended: Counters,
    refused: Counters,
    start_delay: Histogram,
    duration: Histogram,
    last_success: Gauge,
}

/// How many attempts are at each stage.
pub struct Load {
    pub running: usize,
    pub queued: usize,
    pub unreported: usize,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            ended: at_zero("outcome", &OUTCOMES),
            refused: at_zero("reason", &REFUSALS),
            start_delay: Histogram::new([0.01, 0.05, 0.25, 1.0, 5.0, 30.0, 300.0]),
            duration: Histogram::new([0.01, 0.1, 1.0, 10.0, 60.0, 300.0, 1_800.0, 7_200.0]),
            last_success: Gauge::default(),
        }
    }
}

/// A series that begins at 1 would hide its first increase.
fn at_zero<T>(label: &'static str, values: &[(T, &'static str)]) -> Counters {
    let counters = Counters::default();
    values.iter().for_each(|&(_, word)| drop(counters.get_or_create(&[(label, word)])));
    counters
}

fn count<T: PartialEq>(
    counters: &Counters,
    label: &'static str,
    values: &[(T, &'static str)],
    value: T,
) {
    if let Some(&(_, word)) = values.iter().find(|known| known.0 == value) {
        counters.get_or_create(&[(label, word)]).inc();
    }
}

impl Metrics {
    pub fn started(&self, context: &Context) {
        let delay = (clock::now() - context.0.key.log_date_time).max(0);
        self.start_delay.observe(delay as f64 / 1_000.0);
    }

    pub fn ended(&self, report: &Report) {
        count(&self.ended, "outcome", &OUTCOMES, report.outcome);
        self.duration.observe(report.duration.as_secs_f64());
        if report.outcome == Outcome::Succeeded {
            self.last_success.set(clock::now() / 1_000);
        }
    }

    pub fn refused(&self, kind: RefusalKind) {
        count(&self.refused, "reason", &REFUSALS, kind);
    }

    pub fn render(&self, load: Load) -> String {
        let mut registry = Registry::with_prefix("belfry_executor");
        registry.register("attempts_ended", "Attempts that ran here", self.ended.clone());
        registry.register("triggers_refused", "Triggers that will not run", self.refused.clone());
        registry.register(
            "start_delay_seconds",
            "From the admin's sending of an attempt until its start",
            self.start_delay.clone(),
        );
        registry.register("duration_seconds", "How long attempts ran", self.duration.clone());
        registry.register(
            "last_success_timestamp_seconds",
            "When an attempt last succeeded, or 0 if none has since the start",
            self.last_success.clone(),
        );
        for (name, help, value) in [
            ("running_attempts", "Attempts that are running", load.running),
            ("queued_attempts", "Attempts that wait for their turn", load.queued),
            ("unreported_results", "Results that no admin has acknowledged", load.unreported),
        ] {
            registry.register(name, help, ConstGauge::new(value as i64));
        }
        let mut text = String::new();
        let _cannot_fail_on_a_string = prometheus_text::encode(&mut text, &registry);
        text
    }
}
