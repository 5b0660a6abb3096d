use jiff::{SignedDuration, Timestamp};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{Cron, at, cron, fire_times, zone};

const ZONES: &[&str] = &[
    "UTC",
    "America/New_York",
    "America/Santiago",
    "Australia/Lord_Howe",
    "Africa/Casablanca",
    "Pacific/Apia",
    "Pacific/Kiritimati",
];

fn expressions() -> impl Strategy<Value = String> {
    let sixty = || select(&["0", "30", "59", "*", "*/20", "7/13", "0,15,45", "50-10/5"][..]);
    let hours = select(&["*", "0", "1", "2", "3", "23", "1-3", "22-2", "0/2"][..]);
    let days = prop_oneof![
        3 => Just("* * ?"),
        1 => select(&["? * SUN", "? * 1L", "? * 1#1", "L * ?", "1W,LW * ?", "29 2 ?", "* * ? 2011/3"][..]),
    ];
    (sixty(), sixty(), hours, days).prop_map(|(s, m, h, days)| format!("{s} {m} {h} {days}"))
}

fn any_time() -> impl Strategy<Value = Timestamp> {
    let (min, max) = (Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
    (prop_oneof![min..=max, min..min + 200_000, max - 200_000..=max], 0..1_000_000_000)
        .prop_map(|(second, nanosecond)| Timestamp::new(second, nanosecond).unwrap())
}

fn almost_expressions() -> impl Strategy<Value = String> {
    let pieces = [
        "*",
        "?",
        "/",
        "-",
        ",",
        "#",
        "L",
        "W",
        "0",
        "1",
        "5",
        "7",
        "31",
        "59",
        "2030",
        "4294967295",
        "MON",
        "sun",
        "JUL",
        "，",
        "月",
        "@",
    ];
    let field = prop::collection::vec(select(pieces.to_vec()), 1..6).prop_map(|p| p.concat());
    (select(&["0 0 0 * * ? *", "0 0 0 ? * *", "0 0 0 * * *", "0 0 1 * 1"][..]), 0..7_usize, field)
        .prop_map(|(valid, index, field)| {
            let mut fields: Vec<_> = valid.split(' ').collect();
            let index = index % fields.len();
            fields[index] = &field;
            fields.join(" ")
        })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn counting_agrees_with_iterating_across_clock_changes(
        text in expressions(),
        zone_name in select(ZONES),
        year in 1990..2045,
        lead in prop_oneof![-3..3_i64, -4000..8000_i64, 0..200_000_i64],
    ) {
        let (cron, zone) = (cron(&text), zone(zone_name));
        let new_year = at(&format!("{year}-01-01T00:00Z"));
        let change = zone.following(new_year).next().map_or(new_year, |t| t.timestamp());
        let after = change - SignedDuration::from_secs(lead);
        for (count, time) in (1..).zip(fire_times(&cron, after, &zone).take(40)) {
            let just_before = time - SignedDuration::from_nanos(1);
            prop_assert_eq!(cron.count_between(after, time, &zone), count);
            prop_assert_eq!(cron.count_between(after, just_before, &zone), count - 1);
            prop_assert_eq!(cron.next_after(just_before, &zone), Some(time));
        }
    }

    #[test]
    fn times_strictly_increase_from_any_instant(
        text in expressions(),
        zone_name in select(ZONES),
        after in any_time(),
    ) {
        let (cron, zone) = (cron(&text), zone(zone_name));
        let mut previous = after;
        for time in fire_times(&cron, after, &zone).take(5) {
            prop_assert!(time > previous);
            prop_assert_eq!(cron.count_between(previous, time, &zone), 1);
            previous = time;
        }
    }

    #[test]
    fn any_text_is_refused_or_survives_being_displayed(
        text in prop_oneof![1 => any::<String>(), 9 => almost_expressions()],
        after in any_time(),
    ) {
        match text.parse::<Cron>() {
            Ok(parsed) => {
                prop_assert_eq!(&cron(&parsed.to_string()), &parsed);
                prop_assert!(parsed.next_after(after, &zone("UTC")).is_none_or(|time| time > after));
            }
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
