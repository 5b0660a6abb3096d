mod daylight_saving;
mod grammar;
mod properties;
mod vectors;

use jiff::{Timestamp, tz::TimeZone};

use super::Cron;

fn cron(text: &str) -> Cron {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn refusal(text: &str) -> String {
    text.parse::<Cron>().expect_err(text).to_string()
}

fn at(time: &str) -> Timestamp {
    time.parse().unwrap()
}

fn zone(name: &str) -> TimeZone {
    TimeZone::get(name).unwrap()
}

fn fire_times(cron: &Cron, after: Timestamp, zone: &TimeZone) -> impl Iterator<Item = Timestamp> {
    std::iter::successors(cron.next_after(after, zone), |&time| cron.next_after(time, zone))
}
