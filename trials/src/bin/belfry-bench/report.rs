//! The figures of each round, side by side.

use std::fmt::Write;

use belfry_trials::usage::Usage;
use jiff::SignedDuration;

use crate::tally::Tally;

pub const MIB: f64 = (1 << 20) as f64;

pub struct Report {
    pub tally: Tally,
    pub usage: Usage,
    pub bytes_per_run: Option<u64>,
}

/// `None` where it does not apply. A lateness that a missed due time decides is infinite.
type Measure = fn(&Report) -> Option<f64>;

const COUNTS: [(&str, Measure); 7] = [
    ("due", |report| Some(report.tally.due as f64)),
    ("missed", |report| Some(report.tally.missed() as f64)),
    ("duplicates", |report| Some(report.tally.duplicates as f64)),
    ("early", |report| Some(report.tally.early() as f64)),
    ("recorded as succeeded", |report| Some(report.tally.succeeded? as f64)),
    ("recorded at all", |report| Some(report.tally.answered? as f64)),
    ("bytes stored per run", |report| Some(report.bytes_per_run? as f64)),
];

const COMPARED: [(&str, Measure); 5] = [
    ("lateness p50, ms", |report| lateness(report, 50)),
    ("lateness p99, ms", |report| lateness(report, 99)),
    ("lateness max, ms", |report| lateness(report, 100)),
    ("CPU per run, µs", |Report { tally, usage, .. }| {
        Some(usage.cpu.as_secs_f64() * 1e6 / (tally.due - tally.missed()).max(1) as f64)
    }),
    ("peak memory, MiB", |report| Some(report.usage.peak_memory as f64 / MIB)),
];

fn lateness(report: &Report, percent: usize) -> Option<f64> {
    Some(millis(report.tally.percentile(percent)))
}

pub fn millis(lateness: Option<SignedDuration>) -> f64 {
    lateness.map_or(f64::INFINITY, |time| time.as_millis_f64())
}

/// With `theirs`, each round's figure of that peer follows, and the ratio of the medians.
pub fn table(ours: &[Report], peer: &str, theirs: &[Report]) -> String {
    let mut text = String::new();
    let rows = COUNTS.map(|row| (row, 0)).into_iter().chain(COMPARED.map(|row| (row, 1)));
    for ((name, measure), decimals) in rows {
        let [ours, theirs] =
            [ours, theirs].map(|reports| Vec::from_iter(reports.iter().filter_map(measure)));
        let spelled = |figures: &[f64]| {
            figures.iter().map(|figure| format!("{figure:>9.decimals$}")).collect::<String>()
        };
        let _ = write!(text, "{name:<22}{}", spelled(&ours));
        if !theirs.is_empty() {
            let _ = write!(text, "   {peer}{}", spelled(&theirs));
            if decimals > 0 {
                let _ = write!(text, "   ratio {:.2}", median(ours) / median(theirs));
            }
        }
        text.push('\n');
    }
    text
}

/// `all` has our rounds and the peer's, for each way of sending results.
pub fn worst_ratios(all: &[(Vec<Report>, Vec<Report>)]) -> String {
    let mut text = "the worse ratio\n".to_owned();
    for (name, measure) in COMPARED {
        let of = |reports: &[Report]| median(reports.iter().filter_map(measure).collect());
        let worst = all.iter().map(|(ours, theirs)| of(ours) / of(theirs)).fold(0.0, f64::max);
        let _ = writeln!(text, "{name:<22}{worst:>9.2}");
    }
    text
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[(figures.len() - 1) / 2].midpoint(figures[figures.len() / 2])
}
