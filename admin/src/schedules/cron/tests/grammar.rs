use jiff::{Timestamp, tz::TimeZone};

use super::{Cron, at, cron, fire_times, refusal};
use crate::schedules::cron::MAX_LENGTH;

fn next(text: &str, after: &str) -> Option<Timestamp> {
    cron(text).next_after(at(after), &TimeZone::UTC)
}

fn times(text: &str) -> Vec<Timestamp> {
    fire_times(&cron(text), at("2027-01-01T00:00Z"), &TimeZone::UTC).take(60).collect()
}

#[test]
fn text_that_quartz_drops_gets_its_plain_meaning() {
    for (written, meant) in [
        ("0 0 9 ? * MON-FRI/2", "0 0 9 ? * 2,4,6"),
        ("0 0 9 1 JAN/3 ?", "0 0 9 1 1,4,7,10 ?"),
        ("0 0 9 ? * MONDAY", "0 0 9 ? * 2"),
        ("0 0 9 ? * Monday-friday", "0 0 9 ? * 2-6"),
        ("0 0 9 ? April,Sept Tues", "0 0 9 ? 4,9 3"),
        ("0 0 9 1,L 1,3 ?", "0 0 9 1,31 1,3 ?"),
        ("0 0 9 1,LW 1 ? 2027", "0 0 9 1,29 1 ? 2027"),
        ("0 0 9 1W,15W 5 ? 2027", "0 0 9 3,14 5 ? 2027"),
        ("0 10-59/90 9 * * ?", "0 10 9 * * ?"),
        ("0 50-10/99999999999 9 * * ?", "0 50 9 * * ?"),
        ("0 0 9 ? * L", "0 0 9 ? * SAT"),
    ] {
        assert_eq!(times(written), times(meant), "{written}");
        assert!(!times(written).is_empty(), "{written}");
    }
}

#[test]
fn crontab_and_spring_forms_mean_what_they_do_at_home() {
    for (written, meant) in [
        ("0 9 * * 5-7", "0 0 9 ? * FRI-SUN"),
        ("0 9 * * fri-sun", "0 0 9 ? * FRI-SUN"),
        ("0 9 * * 7-2", "0 0 9 ? * SUN-TUE"),
        ("0 9 * * 0-7", "0 0 9 * * ?"),
        ("0 9 * * */2", "0 0 9 ? * SUN,TUE,THU,SAT"),
        ("0 9 * * 5L", "0 0 9 ? * 6L"),
        ("0 9 * * 7#2", "0 0 9 ? * 1#2"),
        ("0 9 1-31 * 1", "0 0 9 * * ?"),
        ("*/60 */24 * * *", "0 0 0 * * ?"),
        ("@MIDNIGHT", "0 0 0 * * ?"),
        ("@annually", "0 0 0 1 1 ?"),
        ("0 0 9 * * FRI#2", "0 0 9 ? * 6#2"),
        ("0 0 9 L * * 2028", "0 0 9 L * ? 2028"),
    ] {
        assert_eq!(times(written), times(meant), "{written}");
    }
}

#[test]
fn a_crontab_day_field_that_starts_with_a_star_narrows_the_other() {
    let odd_mondays = ["2027-01-11T09:00Z", "2027-01-25T09:00Z", "2027-02-01T09:00Z"];
    assert_eq!(times("0 9 */2 * 1")[..3], odd_mondays.map(at));
}

#[test]
fn a_refusal_names_the_field_and_the_text_at_fault() {
    for (text, field, fault) in [
        ("5x 0 9 * * ?", "second", "trailing text \"x\""),
        ("0 1.5 9 * * ?", "minute", "trailing text \".5\""),
        ("0 0 9 5C * ?", "day-of-month", "trailing text \"C\""),
        ("0 0 9 Lx * ?", "day-of-month", "trailing text \"x\""),
        ("0 0 9点 * * ?", "hour", "trailing text \"点\""),
        ("0 0 9 1-5W * ?", "day-of-month", "'W'"),
        ("0 0 9 0W * ?", "day-of-month", "0 is out of range"),
        ("0 0 9 ? * 2-6L", "weekday", "'L'"),
        ("0 0 9 ? * 6LL", "weekday", "'L'"),
        ("0 0 9 ? * 2,6#3", "weekday", "'#'"),
        ("0/0 0 9 * * ?", "second", "step of zero"),
        ("0 */0 9 * * ?", "minute", "step of zero"),
        ("*/90 * * * *", "minute", "step 90"),
        ("0 1,,2 9 * * ?", "minute", "empty list item"),
        ("0 0 8, 20 * * ?", "hour", "empty list item"),
        ("0 0 L * * ?", "hour", "\"L\""),
        ("0 0 9 1 L ?", "month", "\"L\""),
        ("0 0 9 * * ? 27", "year", "27 is out of range"),
        ("0 0 9 * * ? 99999999999", "year", "99999999999 is out of range"),
        ("0 0 9 1 * MON", "weekday", "make one of them '?'"),
        ("0 0 9 * * 0", "weekday", "weekday numbers without ?"),
        ("0 0 9 * * */2", "weekday", "step needs a range"),
        ("0 0 9 * * L", "weekday", "'L'"),
    ] {
        let message = refusal(text);
        assert!(message.starts_with(&format!("in the {field} field")), "{text}: {message}");
        assert!(message.contains(fault), "{text}: {message}");
    }
}

#[test]
fn a_wrong_number_of_fields_is_explained() {
    assert!(refusal("0 0 9 * * ? 2027 x").contains("\"x\" is an eighth field"));
    assert!(refusal("0 12 * * ?").contains("seconds come first"));
    assert!(refusal(" \r\n").contains("empty"));
}

#[test]
fn whitespace_is_normalised() {
    let typed = cron("\u{feff} 0\u{3000}0\u{a0} 1\u{200b}2\t* * ?\r\n");
    assert_eq!(typed.to_string(), "0 0 12 * * ?");
    assert_eq!(typed, cron("0 0 12 * * ?"));
}

#[test]
fn the_length_limit_counts_characters() {
    let longest = format!("{:\u{3000}<MAX_LENGTH$}", "@daily");
    assert_eq!(cron(&longest).to_string(), "@daily");
    assert!(refusal(&(longest + " ")).contains("longer than 512"));
}

#[test]
fn nearest_weekday_has_none_of_the_known_quartz_bugs() {
    for (text, after, expected) in [
        ("0 0 9 1W * ?", "2026-02-01T10:00Z", "2026-02-02T09:00Z"),
        ("0 15 0/2 L-3W * ?", "2027-01-27T13:00Z", "2027-01-28T00:15Z"),
        ("0 0 9 31W * ?", "2027-04-01T00:00Z", "2027-05-31T09:00Z"),
        ("0 0 9 29W * ?", "2025-02-01T00:00Z", "2025-03-28T09:00Z"),
        ("0 0 9 L-29W * ?", "2027-02-01T00:00Z", "2027-03-02T09:00Z"),
    ] {
        assert_eq!(next(text, after), Some(at(expected)), "{text}");
    }
}

#[test]
fn distant_times_are_found() {
    assert_eq!(next("0 0 0 1 1 ? 9999", "2027-01-01T00:00Z"), Some(at("9999-01-01T00:00Z")));
    assert_eq!(next("0 0 0 29 2 ?", "2096-03-01T00:00Z"), Some(at("2104-02-29T00:00Z")));
    assert_eq!(next("0 0 0 ? 2 MON#5", "2072-03-01T00:00Z"), Some(at("2112-02-29T00:00Z")));
}

#[test]
fn impossible_dates_never_fire() {
    for text in ["* * * 30 2 ?", "* * * 31W 4,6 ?", "* * * L-30 2 ?", "* * * 29 2 ? 2027/2"] {
        assert_eq!(next(text, "2027-01-01T00:00Z"), None, "{text}");
        assert_eq!(cron(text).count_between(Timestamp::MIN, Timestamp::MAX, &TimeZone::UTC), 0);
    }
}

#[test]
fn fractions_of_a_second_round_down_before_1970_too() {
    assert_eq!(next("* * * * * ?", "1969-12-31T23:59:58.5Z"), Some(at("1969-12-31T23:59:59Z")));
}

#[test]
fn a_parsed_expression_is_small_and_can_be_shared() {
    fn size<T: Send + Sync>() -> usize {
        size_of::<T>()
    }
    assert!(size::<Cron>() <= 80, "{}", size::<Cron>());
}

#[test]
fn what_a_chinese_keyboard_types_is_read_as_ascii() {
    let typed = "０\u{3000}0／5 1，2、9–17 ？ ＊ ６＃３".parse::<Cron>();
    assert_eq!(typed, "0 0/5 1,2,9-17 ? * 6#3".parse());
    assert!(typed.is_ok());
}
