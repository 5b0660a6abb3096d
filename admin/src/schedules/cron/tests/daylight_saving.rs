use jiff::{SignedDuration, Timestamp, Unit};

use super::{at, cron, fire_times, zone};

const NEW_YORK: &str = "America/New_York";
const LORD_HOWE: &str = "Australia/Lord_Howe";
const SANTIAGO: &str = "America/Santiago";

/// The first of `times` is where the search starts; the rest must be the next fire times.
#[track_caller]
fn check(text: &str, zone_name: &str, times: &[&str]) {
    let (cron, zone) = (cron(text), zone(zone_name));
    let times: Vec<_> = times.iter().map(|time| at(time)).collect();
    let found: Vec<_> = fire_times(&cron, times[0], &zone).take(times.len() - 1).collect();
    assert_eq!(found, times[1..], "{text}");
    for (count, &until) in (0..).zip(&times) {
        assert_eq!(cron.count_between(times[0], until, &zone), count, "{text}");
    }
}

#[test]
fn fixed_times_in_a_gap_fire_once_as_it_ends() {
    let (end, next_day) = ("2027-03-14T03:00-04", "2027-03-15T02:00-04");
    check("0 0,30 2 * * ?", NEW_YORK, &["2027-03-14T01:59:59.5-05", end, next_day]);
    check("0 0 2,3 * * ?", NEW_YORK, &["2027-03-14T00:00-05", end, next_day]);
    check("* 0 2 * * ?", NEW_YORK, &["2027-03-14T00:00-05", end, next_day]);
    check("0 30 2 14 3 ? 2027", NEW_YORK, &["2020-01-01T00:00Z", end]);
}

#[test]
fn every_spelling_of_hourly_fires_in_both_passes() {
    for text in ["@hourly", "0 0 * * * ?", "0 0 0/1 * * ?", "0 0 0-23 * * ?"] {
        let times =
            ["00:30-04", "01:00-04", "01:00-05", "02:00-05"].map(|t| format!("2027-11-07T{t}"));
        check(text, NEW_YORK, &times.each_ref().map(String::as_str));
    }
}

#[test]
fn a_schedule_that_ends_in_an_overlap_still_gets_its_second_pass() {
    let times = ["2027-11-07T01:45-04", "2027-11-07T01:00-05", "2027-11-07T01:30-05"];
    check("0 0/30 1 7 11 ? 2027", NEW_YORK, &times);
}

#[test]
fn lord_howe_shifts_by_half_an_hour() {
    let gap = ["2026-10-04T00:00+10:30", "2026-10-04T02:30+11", "2026-10-05T02:15+11"];
    check("0 15 2 * * ?", LORD_HOWE, &gap);
    let gap = ["2026-10-04T01:30+10:30", "2026-10-04T01:40+10:30", "2026-10-04T02:40+11"];
    check("0 */20 * * * ?", LORD_HOWE, &gap);
    let overlap = ["2026-04-05T00:00+11", "2026-04-05T01:45+11", "2026-04-06T01:45+10:30"];
    check("0 45 1 * * ?", LORD_HOWE, &overlap);
    let overlap = ["2026-04-05T01:00+11", "2026-04-05T01:45+11", "2026-04-05T01:45+10:30"];
    check("0 45 * * * ?", LORD_HOWE, &overlap);
}

#[test]
fn santiago_changes_at_midnight() {
    let gap = ["2024-09-07T12:00-04", "2024-09-08T01:00-03", "2024-09-09T00:00-03"];
    check("@daily", SANTIAGO, &gap);
    let overlap = ["2024-04-06T12:00-03", "2024-04-06T23:30-03", "2024-04-07T23:30-04"];
    check("0 30 23 * * ?", SANTIAGO, &overlap);
    let overlap = ["2024-04-06T23:00-03", "2024-04-06T23:30-03", "2024-04-06T23:30-04"];
    check("0 30 * ? * SAT", SANTIAGO, &overlap);
}

#[test]
fn a_skipped_day_is_a_gap_like_any_other() {
    let times = ["2011-12-29T13:00-10", "2011-12-31T00:00+14", "2011-12-31T12:00+14"];
    check("0 0 12 * * ?", "Pacific/Apia", &times);
}

#[test]
fn a_wildcard_that_is_always_in_the_gap_never_fires() {
    let cron = cron("0 * 2 ? 3 SUN#2");
    assert_eq!(cron.next_after(at("2027-01-01T00:00Z"), &zone(NEW_YORK)), None);
}

#[test]
fn a_job_for_every_second_fires_every_second_of_all_time() {
    let (cron, zone) = (cron("* * * * * ?"), zone(NEW_YORK));
    let seconds = Timestamp::MAX.as_second() - Timestamp::MIN.as_second();
    assert_eq!(cron.count_between(Timestamp::MIN, Timestamp::MAX, &zone), seconds as u64);
    assert_eq!(cron.count_between(Timestamp::MAX, Timestamp::MIN, &zone), 0);
    assert_eq!(cron.next_after(Timestamp::MAX, &zone), None);
}

/// The rules said another way: watch the clock minute by minute, as Debian's cron does.
#[test]
fn agrees_with_watching_the_clock() {
    const MINUTE: SignedDuration = SignedDuration::from_mins(1);
    let matches = |time: jiff::civil::DateTime, fixed: bool| {
        time.minute() % 20 == 0 && (!fixed || matches!(time.hour(), 23 | 0..=2))
    };
    for name in [NEW_YORK, LORD_HOWE, SANTIAGO, "Europe/Dublin", "Antarctica/Troll"] {
        let zone = zone(name);
        // Zone files list transitions up to 2037 at most, and give a rule for later ones.
        let changes = zone.following(at("2036-12-01T00:00Z")).take(4);
        for change in changes.map(|change| change.timestamp()) {
            for (text, fixed) in [("0 0,20,40 23-2 * * ?", true), ("0 0,20,40 * * * ?", false)] {
                let after = change.round(Unit::Minute).unwrap() - MINUTE * 300;
                let mut latest = zone.to_datetime(after);
                let mut expected = Vec::new();
                for now in (1..=600).map(|minutes| after + MINUTE * minutes) {
                    let reading = zone.to_datetime(now);
                    let mut due = !fixed && matches(reading, fixed);
                    while fixed && latest < reading {
                        latest += MINUTE;
                        due |= matches(latest, fixed);
                    }
                    expected.extend(due.then_some(now));
                }
                let cron = cron(text);
                let found =
                    fire_times(&cron, after, &zone).take_while(|&t| t <= after + MINUTE * 600);
                assert_eq!(found.collect::<Vec<_>>(), expected, "{text} in {name} at {change}");
            }
        }
    }
}
