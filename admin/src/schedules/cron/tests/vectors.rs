use serde_json::Value;

use super::{at, cron, fire_times, refusal, zone};

/// Returns how many schedules and how many refusals it checked.
fn check(lines: &str) -> (usize, usize) {
    let (mut schedules, mut refusals) = (0, 0);
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| case[key].as_str().unwrap();
        if case["invalid"] == true {
            let message = refusal(text("expr"));
            for word in case["cause"].as_str().unwrap_or_default().split_whitespace() {
                assert!(message.contains(word), "{line}: {message}");
            }
            refusals += 1;
            continue;
        }
        let (cron, zone, after) = (cron(text("expr")), zone(text("zone")), at(text("after")));
        let expected: Vec<_> =
            case["next"].as_array().unwrap().iter().map(|t| at(t.as_str().unwrap())).collect();
        assert_eq!(fire_times(&cron, after, &zone).take(8).collect::<Vec<_>>(), expected, "{line}");
        for (count, &until) in (1..).zip(&expected) {
            assert_eq!(cron.count_between(after, until, &zone), count, "{line}");
        }
        schedules += 1;
    }
    (schedules, refusals)
}

#[test]
fn agrees_with_quartz() {
    assert_eq!(check(include_str!("../../../../tests/data/cron/quartz-vectors.jsonl")), (315, 46));
}

#[test]
fn departs_from_quartz_as_documented() {
    assert_eq!(check(include_str!("../../../../tests/data/cron/other-vectors.jsonl")), (26, 4));
}
