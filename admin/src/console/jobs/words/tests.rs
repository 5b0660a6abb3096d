use std::collections::HashMap;

use belfry_web::Locale;

use super::sentence;
use crate::schedules::cron::Cron;

fn words(expression: &str, locale: Locale) -> Option<String> {
    sentence(&expression.parse::<Cron>().unwrap().outline(), locale.messages())
}

/// Each line is an expression, its English and its Chinese.
fn check(table: &str) {
    for line in table.trim().lines() {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let said = Locale::ALL.map(|locale| words(cells[0], locale).unwrap_or_default());
        assert_eq!(said, cells[1..], "{}", cells[0]);
    }
}

#[test]
fn times_of_day() {
    check(
        "
        0 30 2 * * ?        | Every day at 02:30 | 每天 02:30
        15 0 9,18 * * ?     | Every day at 09:00:15 and 18:00:15 | 每天 09:00:15、18:00:15
        * * * * * ?         | Every second | 每秒
        0/10 * * * * ?      | Every 10 seconds | 每 10 秒
        */5 * * * *         | Every 5 minutes | 每 5 分钟
        30 * * * * ?        | Every minute, at second 30 | 每分钟的第 30 秒
        @hourly             | Every hour | 每小时
        0 15 * * * ?        | At minute 15 of the hour | 每小时的第 15 分
        0 30 1/2 * * ?      | Every 2 hours from 01:30 | 从 01:30 起每 2 小时
        0 0 9-17 * * ?      | Every hour from 09:00 to 17:00 | 09:00 至 17:00 每小时
        0 0 1,2,5,9,20 * * ? | Every day at 01:00, 02:00, 05:00, 09:00 and 20:00 | 每天 01:00、02:00、05:00、09:00、20:00
        0 0/10 22-2 * * ?   | Every 10 minutes during 00:00–02:59 and 22:00–23:59 | 00:00至02:59、22:00至23:59 期间每 10 分钟
        * 0-4 * * * ?       | Every second in minute 0–4 of the hour | 每小时的第 0至4 分内每秒
        ",
    );
}

#[test]
fn a_step_that_restarts_is_not_called_even() {
    check(
        "
        0 0/45 * * * ?  | At minute 0 and 45 of the hour | 每小时的第 0、45 分
        0/45 * * * * ?  | Every minute, at second 0 and 45 | 每分钟的第 0、45 秒
        0 0/7 * * * ?   | Every 7 minutes from minute 0 to 56 of the hour | 每小时的第 0 至 56 分每 7 分钟
        0 0 0/5 * * ?   | Every 5 hours from 00:00 to 20:00 | 00:00 至 20:00 每 5 小时
        0 0 0 1/2 * ?   | Every 2 days from the 1st to the 31st of each month at 00:00 | 每月1日至31日每 2 天 00:00
        ",
    );
}

#[test]
fn days_months_and_years() {
    check(
        "
        0 0 9 ? * 2-6       | Mon–Fri at 09:00 | 每周一至周五 09:00
        0 9 * * 0,6         | Sat and Sun at 09:00 | 每周六、周日 09:00
        0 0 9 ? * L         | Sat at 09:00 | 每周六 09:00
        0 0/5 * ? * FRI-MON | Every 5 minutes, on Mon and Fri–Sun | 每周一、周五至周日，每 5 分钟
        0 0 0 2,13,23,L * ? | The 2nd, the 13th, the 23rd and the last day of each month at 00:00 | 每月2日、13日、23日、最后一天 00:00
        0 0 0 L-2 * ?       | The 3rd-last day of each month at 00:00 | 每月倒数第3天 00:00
        0 0 0 15W * ?       | The weekday nearest the 15th of each month at 00:00 | 每月最接近15日的工作日 00:00
        0 0 0 LW 3 ?        | The last weekday of Mar at 00:00 | 3月最后一个工作日 00:00
        0 0 0 ? * 6L        | The last Fri of each month at 00:00 | 每月最后一个周五 00:00
        0 0 0 ? 1,7 1#2     | The 2nd Sun of Jan and Jul at 00:00 | 1月、7月第2个周日 00:00
        @yearly             | The 1st of Jan at 00:00 | 1月1日 00:00
        0 0 0 * 6-8 ? 2027  | Every day at 00:00, only in Jun–Aug, only in 2027 | 每天 00:00，仅限 6月至8月，仅限 2027年
        ",
    );
}

#[test]
fn a_crontabs_two_day_fields_combine_as_they_fire() {
    check(
        "
        0 0 13 * 5    | The 13th of each month and also Fri at 00:00 | 每月13日以及每周五 00:00
        0 0 */20 * 5  | The 1st and the 21st of each month (if Fri) at 00:00 | 每月1日、21日（限每周五） 00:00
        0 0 1-31 * 5  | Every day at 00:00 | 每天 00:00
        0 0 13 * 0-6  | Every day at 00:00 | 每天 00:00
        ",
    );
}

#[test]
fn what_would_be_a_long_list_is_left_to_the_expression() {
    for expression in ["0 1,3,7,12,20,22,31,40,55 * * * ?", "0 0 0 1 1 ? 2000/4"] {
        assert_eq!(Locale::ALL.map(|locale| words(expression, locale)), [None, None]);
    }
}

#[test]
fn schedules_that_fire_differently_never_read_the_same() {
    let sixty = ["0", "30", "*", "0/15", "5/15", "0/7", "0/45", "10-20"];
    let hours = ["*", "2", "0/2", "1/2", "0/5", "9-17", "22-2"];
    let days = ["* * ?", "1 * ?", "L-1W 2 ?", "? 2 2", "? * 2#1 2030"];
    let mut meanings = HashMap::new();
    for time in sixty.iter().flat_map(|second| sixty.map(|minute| format!("{second} {minute}"))) {
        for rest in hours.iter().flat_map(|hour| days.map(|days| format!("{hour} {days}"))) {
            let outline = format!("{time} {rest}").parse::<Cron>().unwrap().outline();
            for said in Locale::ALL.iter().filter_map(|l| sentence(&outline, l.messages())) {
                assert_eq!(
                    meanings.entry(said.clone()).or_insert(outline.clone()),
                    &outline,
                    "{said}"
                );
            }
        }
    }
    assert!(meanings.len() > 2_000, "{}", meanings.len());
}
