use serde_json::{Value, json};

use super::ical::{self, Reading};
use super::*;

/// 2027-01-01T00:00:00Z.
const NOW: Millis = 1_798_761_600_000;

fn calendar(mut fields: Value) -> Result<Calendar, Invalid> {
    (fields["name"], fields["zone"]) = ("cn".into(), "asia/shanghai".into());
    Calendar::new(serde_json::from_value(fields).unwrap(), &TimeZone::UTC)
}

fn read(events: &[&str], reading: Reading) -> Result<(CalendarSpec, ical::Tally), Invalid> {
    let events: String =
        events.iter().map(|event| format!("BEGIN:VEVENT\n{event}\nEND:VEVENT\n")).collect();
    let file = format!("BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR");
    let merge = |text: &str| {
        let (spec, tally) = ical::merge(&calendar(json!({}))?, text, reading, NOW)?;
        Ok((Calendar::new(spec, &TimeZone::UTC)?.spec, tally))
    };
    assert_eq!(merge(&file), merge(&format!("\u{feff}{}\r\n\r\n", file.replace('\n', "\r\n"))));
    assert_eq!(
        merge(&file),
        merge(&file.replace("\nEND", "  \nEND").replace("\nBEGIN", " \nBEGIN"))
    );
    merge(&file)
}

#[test]
fn lines_as_people_type_them_equal_clean_ones() {
    let typed = calendar(json!({
        "working_week": [" SAT", "mon", "mon"],
        "holidays": ["2027年2月6日至2027年2月12日 春节\r", "2027-02-06 … 2027-02-12 春节", "", "\u{feff}2027/1/1\tNew Year", "2027-5-1 - 2027.5.5, 1st of May", "2027-01-01 New Year"],
        "blackouts": ["FRI-mon 22:00-2:00 Backups", "2027-01-31T22:00 ~ 02:00", "daily 23：30..24:00"],
    }));
    let clean = typed.unwrap().spec;
    assert_eq!(clean.working_week, [Day::Mon, Day::Sat]);
    assert_eq!(
        clean.holidays,
        ["2027-01-01 New Year", "2027-02-06..2027-02-12 春节", "2027-05-01..2027-05-05 1st of May"]
    );
    assert_eq!(
        clean.blackouts,
        [
            "daily 23:30..00:00",
            "mon,fri,sat,sun 22:00..02:00 Backups",
            "2027-01-31 22:00..2027-02-01 02:00"
        ]
    );
    assert_eq!(Calendar::new(clean.clone(), &TimeZone::UTC).unwrap().spec, clean);
}

#[test]
fn an_unclear_line_is_refused_with_its_number() {
    for (field, line, cause) in [
        ("holidays", "01/02/2027", "year first"),
        ("holidays", "2027-02-30", "exists"),
        ("holidays", "2027-02-06..12 春节", "two whole dates"),
        ("holidays", "2027-02-06, 2027-02-07", "two whole dates"),
        ("holidays", "2027-01-01 New Year, 2027-01-04 Bridge", "second date"),
        ("holidays", "2027-01-01 元旦，1月4日 调休", "second date"),
        ("holidays", "2027-02-06..2027-02-31", "two whole dates"),
        ("holidays", "2027-02-06..2027-02-01", "ends before"),
        ("blackouts", "sunday morning", "daily 02:00"),
        ("blackouts", "2027-02-06 10:00..2027-02-06 09:00", "ends before"),
    ] {
        let error = calendar(json!({field: ["", line]})).unwrap_err();
        assert!(
            error.field == field
                && error.cause.starts_with("line 2")
                && error.cause.contains(cause),
            "{error}"
        );
    }
    for (fields, cause) in [
        (
            json!({"holidays": ["2027-02-06..2027-02-12"], "working_days": ["2027-02-07"]}),
            "also a holiday",
        ),
        (json!({"holidays": ["2000-01-01..2999-01-01"]}), "more than 20000 days"),
        (json!({"holidays": vec![""; 5_001]}), "more than 5000 lines"),
        (json!({"working_week": []}), "no day"),
    ] {
        assert!(calendar(fields).unwrap_err().cause.contains(cause), "{cause}");
    }
}

#[test]
fn it_warns_from_45_days_before_its_last_year_ends() {
    let calendar = calendar(json!({"holidays": ["2026-10-01", "2027-01-01..2027-01-03"]})).unwrap();
    assert_eq!(calendar.warning(NOW - 47 * time::DAY), None);
    assert!(calendar.warning(NOW - 46 * time::DAY).unwrap().contains("no dates after 2026-12-31"));
}

#[test]
fn a_marked_file_gives_holidays_and_working_days_and_no_mere_festival() {
    let (spec, tally) = read(
        &[
            "DTSTART;VALUE=DATE:20270206\nDTEND;VALUE=DATE:20270213\nSUMMARY;LANGUAGE=zh_CN:春节\n （休）\nX-APPLE-SPECIAL-DAY:WORK-HOLIDAY",
            "DTSTART;VALUE=DATE:20270220\nSUMMARY:春节（班）\nX-APPLE-SPECIAL-DAY:ALTERNATE-WORKDAY",
            "DTSTART;VALUE=DATE:20270321\nSUMMARY:春分",
        ],
        Reading::Auto,
    )
    .unwrap();
    assert_eq!(
        (spec.holidays, spec.working_days),
        (
            vec!["2027-02-06..2027-02-12 春节（休）".to_owned()],
            vec!["2027-02-20 春节（班）".to_owned()]
        )
    );
    assert_eq!(tally.left_out, ["春分"]);
}

#[test]
fn recurrences_zones_and_cancellations_are_followed() {
    let (spec, tally) = read(
        &[
            "DTSTART;VALUE=DATE:20301128\nRRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH\nEXDATE;VALUE=DATE:20311127\nSUMMARY:Thanks\\, giving",
            "DTSTART;VALUE=DATE:20321225\nRRULE:FREQ=YEARLY\nSUMMARY:25.12. Christmas",
            "DTSTART:20270109T140000Z\nDURATION:PT3H\nSUMMARY:Migration",
            "DTSTART;TZID=Tokyo Standard Time:20270110T090000\nDTEND;TZID=Tokyo Standard Time:20270110T100000",
            "DTSTART:20270220T090000\nDTEND:20270220T180000\nSUMMARY:春节 补班",
            "DTSTART;VALUE=DATE:20270214\nSUMMARY:Valentine\nDESCRIPTION:Observance\\nTo hide",
            "DTSTART;VALUE=DATE:20270215\nSUMMARY:Outing\nSTATUS:CANCELLED",
        ],
        Reading::Auto,
    )
    .unwrap();
    assert_eq!(
        spec.holidays,
        ["2030-11-28 Thanks, giving", "2032-11-25 Thanks, giving", "2032-12-25 (25.12. Christmas)"]
    );
    assert_eq!(spec.working_days, ["2027-02-20 春节 补班"]);
    assert_eq!(
        spec.blackouts,
        ["2027-01-09 22:00..2027-01-10 01:00 Migration", "2027-01-10 08:00..2027-01-10 09:00"]
    );
    assert_eq!(tally.left_out, ["Outing", "Valentine"]);
    let chosen = read(&["DTSTART;VALUE=DATE:20270215"], Reading::Blackouts).unwrap().0;
    assert_eq!(chosen.blackouts, ["2027-02-15 00:00..2027-02-16 00:00"]);
}

#[test]
fn a_file_that_would_be_misread_is_refused() {
    for (event, cause) in [
        ("SUMMARY:When", "DTSTART"),
        ("DTSTART:20270231", "DTSTART"),
        ("DTSTART;TZID=Mars/Base:20270110T090000", "unknown zone"),
        ("DTSTART;VALUE=DATE:20270206\nRRULE:RSCALE=CHINESE;FREQ=YEARLY", "RRULE"),
        ("DTSTART:20270110T090000\nRRULE:FREQ=MINUTELY", "50000 times"),
        ("DTSTART;VALUE=DATE:20270206\nSUMMARY:\u{fffd}", "UTF-8"),
        ("DTSTART;VALUE=DATE:19990206", "no event from 2022 to 2032"),
    ] {
        let error = read(&[event], Reading::Auto).unwrap_err();
        assert!(error.cause.contains(cause), "{event}: {error}");
    }
    let cut = ical::merge(
        &calendar(json!({})).unwrap(),
        "BEGIN:VCALENDAR\nBEGIN:VEVENT",
        Reading::Auto,
        NOW,
    );
    assert!(cut.unwrap_err().cause.contains("not a whole"));
}

#[test]
fn a_title_that_denies_work_is_no_working_day() {
    for (title, holidays, working_days) in [
        ("元旦放假，不上班", 1, 0),
        ("Office closed - not a working day", 1, 0),
        ("Non-working day", 1, 0),
        ("Canon workday", 0, 1),
        ("春节调休上班", 0, 1),
        ("春节放假（2月15日上班）", 0, 0),
        ("元宵节\nDESCRIPTION:节日\\n如需隐藏，请前往 Google 日历设置 > 中国节假日", 0, 0),
    ] {
        let tally =
            read(&[&format!("DTSTART;VALUE=DATE:20270206\nSUMMARY:{title}")], Reading::Auto)
                .unwrap()
                .1;
        assert_eq!((tally.holidays, tally.working_days), (holidays, working_days), "{title}");
    }
}

#[test]
fn an_edited_occurrence_replaces_its_own_and_no_other() {
    let weekly = |uid| {
        format!(
            "UID:{uid}\nSEQUENCE:0\nSUMMARY:{uid}\nDTSTART;VALUE=DATE:20270104\nRRULE:FREQ=WEEKLY;COUNT=3"
        )
    };
    let moved = "UID:b\nSEQUENCE:1\nSUMMARY:b\nRECURRENCE-ID;VALUE=DATE:20270111\nDTSTART;VALUE=DATE:20270112";
    let cancelled = "UID:b\nSEQUENCE:2\nSTATUS:CANCELLED\nRECURRENCE-ID;VALUE=DATE:20270118\nDTSTART;VALUE=DATE:20270118";
    let holidays =
        read(&[&weekly("a"), &weekly("b"), moved, cancelled], Reading::Auto).unwrap().0.holidays;
    assert_eq!(
        holidays,
        ["2027-01-04 a", "2027-01-04 b", "2027-01-11 a", "2027-01-12 b", "2027-01-18 a"]
    );
}

#[test]
fn a_rule_ends_at_its_instant_and_a_moment_blacks_nothing_out() {
    let blackouts = |start: &str, until: &str| {
        let event = format!("DTSTART;TZID={start}\nDURATION:PT1H\nRRULE:FREQ=WEEKLY;UNTIL={until}");
        read(&[&event, "DTSTART:20270301T020000"], Reading::Auto).unwrap().1.blackouts
    };
    assert_eq!(blackouts("Asia/Shanghai:20270103T020000", "20270116T180000Z"), 3);
    assert_eq!(blackouts("Asia/Shanghai:20270103T020000", "20270116T175959Z"), 2);
    assert_eq!(blackouts("America/New_York:20270103T020000", "20270117T045959Z"), 2);
}

#[test]
fn a_yearly_event_does_not_put_off_the_warning() {
    let events = ["DTSTART;VALUE=DATE:20270101\nRRULE:FREQ=YEARLY", "DTSTART;VALUE=DATE:20270206"];
    assert_eq!(read(&events, Reading::Auto).unwrap().0.known_until.as_deref(), Some("2027-12-31"));
    assert_eq!(read(&events[..1], Reading::Auto).unwrap().0.known_until, None);
}
