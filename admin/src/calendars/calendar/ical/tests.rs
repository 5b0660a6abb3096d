use jiff::tz::TimeZone;
use serde_json::json;

use super::*;
use crate::calendars::calendar::tests::{NOW, calendar};

fn read(events: &[&str], reading: Reading) -> Result<(CalendarSpec, Tally), Invalid> {
    let events: String =
        events.iter().map(|event| format!("BEGIN:VEVENT\n{event}\nEND:VEVENT\n")).collect();
    let file = format!("BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR");
    let merge = |text: &str| {
        let (spec, tally) = merge(&calendar(json!({}))?, text.as_bytes(), reading, NOW)?;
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
fn an_odd_event_is_left_out_and_named() {
    for (event, cause) in [
        ("SUMMARY:When", "DTSTART"),
        ("UID:a\nRECURRENCE-ID;RANGE=THISANDFUTURE:20270206\nDTSTART:20270207", "RANGE"),
        ("DTSTART:20270231", "DTSTART"),
        ("DTSTART;TZID=Mars/Base:20270110T090000", "unknown zone"),
        ("DTSTART;VALUE=DATE:20270206\nRRULE:RSCALE=CHINESE;FREQ=YEARLY", "RRULE"),
        ("DTSTART:20270110T090000\nRRULE:FREQ=MINUTELY", "50000 times"),
        ("DTSTART;VALUE=DATE:20270206\nSUMMARY:\u{fffd}", "UTF-8"),
        ("DTSTART;VALUE=DATE:20270206\nRRULE:FREQ=DAILY\nEXRULE:FREQ=WEEKLY", "EXRULE"),
    ] {
        let error = read(&[event], Reading::Auto).unwrap_err();
        assert!(error.cause.english().contains(cause), "{event}: {error}");
        let (spec, tally) = read(&[event, "DTSTART;VALUE=DATE:20270301"], Reading::Auto).unwrap();
        assert!(
            spec.holidays == ["2027-03-01"] && tally.unreadable[0].cause.english().contains(cause),
            "{event}"
        );
        assert_eq!(tally.left_out, [tally.unreadable[0].title.clone()]);
    }
    let old = read(&["DTSTART;VALUE=DATE:19990206"], Reading::Auto);
    assert!(old.unwrap_err().cause.english().contains("no event from 2022 to 2032"));
    let cut =
        merge(&calendar(json!({})).unwrap(), b"BEGIN:VCALENDAR\nBEGIN:VEVENT", Reading::Auto, NOW);
    assert!(cut.unwrap_err().cause.english().contains("not a whole"));
}

#[test]
fn an_event_is_read_by_all_that_it_says_and_by_its_weekday() {
    use {Doubt::*, Kind::*};
    let (saturday, friday) = ("20270206", "20270205");
    for (day, title, kind, doubt) in [
        (saturday, "春节·班", WorkingDay, None),
        (saturday, "【班】春节", WorkingDay, None),
        (saturday, "春节调休上班", WorkingDay, None),
        (saturday, "春节假期 补班 第1天", WorkingDay, None),
        (saturday, "上班(补春节假期)", WorkingDay, None),
        (saturday, "Make-up Saturday", WorkingDay, None),
        (saturday, "Working Saturday", WorkingDay, None),
        (saturday, "Canon workday", WorkingDay, None),
        (saturday, "Рабочая суббота", WorkingDay, None),
        (saturday, "春节\nCATEGORIES:补班", WorkingDay, Some(OnlyInDetails)),
        (saturday, "Työlauantai", Holiday, Some(OffAnyway)),
        (saturday, "春节放假（2月15日上班）", Holiday, Some(SaysBoth)),
        (saturday, "元旦放假，不上班", Holiday, None),
        (saturday, "Office closed - not a working day", Holiday, None),
        (saturday, "Non-working day", Holiday, None),
        (friday, "Holiday - last working day before summer", Holiday, Some(SaysBoth)),
        (friday, "Last working day", WorkingDay, Some(WorkedAnyway)),
        (friday, "国庆节", Holiday, None),
        (friday, "補假", Holiday, None),
        (friday, "Нерабочий день", Holiday, None),
        (friday, "Сокращённый рабочий день", WorkingDay, Some(WorkedAnyway)),
        (friday, "Carnival\nDESCRIPTION:Not a public holiday", Holiday, Some(SaysBoth)),
        (friday, "立夏", Nothing, None),
        (
            friday,
            "元宵节\nDESCRIPTION:节日\\n如需隐藏，请前往 Google 日历设置 > 中国节假日",
            Nothing,
            None,
        ),
    ] {
        let event = format!("DTSTART;VALUE=DATE:{day}\nSUMMARY:{title}");
        let read = read(&[&event], Reading::Auto).unwrap().1;
        assert_eq!((read.titles[0].read_as, read.titles[0].doubt), (kind, doubt), "{title}");
        assert_eq!(read.doubtful.len(), usize::from(doubt.is_some()));
    }
}

#[test]
fn a_make_up_day_takes_its_date_from_another_event_and_not_from_the_calendar() {
    let events = [
        "DTSTART;VALUE=DATE:20270508\nSUMMARY:劳动节（班）",
        "DTSTART;VALUE=DATE:20270508\nSUMMARY:母亲节",
        "DTSTART;VALUE=DATE:20270507\nDTEND;VALUE=DATE:20270511\nSUMMARY:Fair",
    ];
    let (spec, tally) = read(&events, Reading::Auto).unwrap();
    assert_eq!(spec.working_days, ["2027-05-08 劳动节（班）"]);
    assert_eq!(spec.holidays, ["2027-05-07 Fair", "2027-05-09..2027-05-10 Fair"]);
    assert_eq!((tally.left_out, tally.doubtful.len()), (vec!["母亲节".to_owned()], 2));

    let typed = calendar(json!({"holidays": ["2027-05-08 Outing"]})).unwrap();
    let file = format!("BEGIN:VCALENDAR\nBEGIN:VEVENT\n{}\nEND:VEVENT\nEND:VCALENDAR", events[0]);
    let (spec, tally) = merge(&typed, file.as_bytes(), Reading::Auto, NOW).unwrap();
    assert_eq!((spec, tally.doubtful[0].doubt), (typed.spec, Some(Doubt::Clash)));
}

#[test]
fn a_zone_that_the_file_defines_is_followed() {
    let observance = |kind, month, from, to| {
        format!(
            "BEGIN:{kind}\nDTSTART:16010101T020000\nTZOFFSETFROM:{from}\nTZOFFSETTO:{to}\n\
             RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH={month}\nEND:{kind}\n"
        )
    };
    let file = format!(
        "BEGIN:VCALENDAR\nBEGIN:VTIMEZONE\nTZID:Customized\n{}{}END:VTIMEZONE\nBEGIN:VEVENT\n\
         DTSTART;TZID=Customized:20270320T100000\nDTEND;TZID=Customized:20270320T110000\n\
         RRULE:FREQ=WEEKLY;UNTIL=20270410T123000Z\nEXDATE:20270403T123000Z\nEND:VEVENT\nEND:VCALENDAR",
        observance("STANDARD", 10, "-0230", "-0330"),
        observance("DAYLIGHT", 3, "-0330", "-0230"),
    );
    let spec = merge(&calendar(json!({})).unwrap(), file.as_bytes(), Reading::Auto, NOW).unwrap().0;
    let starts: Vec<_> = spec.blackouts.iter().map(|line| &line[..16]).collect();
    assert_eq!(starts, ["2027-03-20 21:30", "2027-03-27 21:30", "2027-04-10 20:30"]);
}

#[test]
fn a_line_may_be_folded_inside_a_character() {
    let file = "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART;VALUE=DATE:20271001\r\nSUMMARY:国庆节\r\nEND:VEVENT\r\nEND:VCALENDAR";
    let (before, after) = file.as_bytes().split_at(file.find('庆').unwrap() + 1);
    let folded = [before, b"\r\n ", after].concat();
    let spec = merge(&calendar(json!({})).unwrap(), &folded, Reading::Auto, NOW).unwrap().0;
    assert_eq!(spec.holidays, ["2027-10-01 国庆节"]);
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

#[test]
fn a_rule_keeps_its_zone() {
    for (event, windows) in [
        (
            "DTSTART:20270901T120000Z\nDTEND:20270901T140000Z\nRRULE:FREQ=DAILY;COUNT=3\nEXDATE:20270902T120000Z",
            ["2027-09-01 20:00..2027-09-01 22:00", "2027-09-03 20:00..2027-09-03 22:00"],
        ),
        (
            "DTSTART:20270901T000000Z\nDTEND:20270902T000000Z\nRRULE:FREQ=WEEKLY;COUNT=2",
            ["2027-09-01 08:00..2027-09-02 08:00", "2027-09-08 08:00..2027-09-09 08:00"],
        ),
        // Berlin has 02:30 twice on the second day.
        (
            "DTSTART;TZID=europe/berlin:20271030T023000\nDURATION:PT1H\nRRULE:FREQ=DAILY;COUNT=2",
            ["2027-10-30 08:30..2027-10-30 09:30", "2027-10-31 08:30..2027-10-31 09:30"],
        ),
    ] {
        assert_eq!(read(&[event], Reading::Auto).unwrap().0.blackouts, windows);
    }
}

#[test]
fn only_the_last_edit_of_an_event_counts() {
    let days = |events: &[&str]| read(events, Reading::Holidays).unwrap().0.holidays;
    let rule = "UID:a\nDTSTART:20270705\nRRULE:FREQ=WEEKLY;COUNT=2";
    let moved = "UID:a\nRECURRENCE-ID:20270712\nDTSTART:20270713\nRRULE:FREQ=WEEKLY\nSEQUENCE:1";
    let shortened = format!("{rule}\nEXDATE:20270712\nSEQUENCE:2");
    assert_eq!(days(&[rule, moved]), ["2027-07-05", "2027-07-13"]);
    assert_eq!(days(&[rule, moved, &shortened]), ["2027-07-05"]);
    let ended = "UID:a\nDTSTART:20270705\nRRULE:FREQ=WEEKLY;UNTIL=20270706\nSEQUENCE:2";
    assert_eq!(days(&[moved, ended]), ["2027-07-05"]);
    assert_eq!(
        days(&["DTSTART:20270705\nRDATE:20270707,20270709\nEXDATE:20270707"]),
        ["2027-07-05", "2027-07-09"]
    );
    assert_eq!(
        days(&["UID:a\nDTSTART:20270705\nSEQUENCE:1", "UID:a\nDTSTART:20270709\nSEQUENCE:2"]),
        ["2027-07-05", "2027-07-09"]
    );
}

#[test]
fn slips_of_the_hand_harm_no_other_event() {
    let (spec, tally) = read(
        &[
            "DTSTART:20270705\nEND:VEVENT\nDTSTART:20270707",
            "DTSTART:20270709\nBEGIN:VEVENT\nDTSTART:20270713",
            "DTSTART:20270801\nRRULE:FREQ=WEEKLY;UNTL=20270901\nSUMMARY:Misspelt",
            "DTSTART:20270801\nRRULE:FREQ=WEEKLY;COUNT=-1\nSUMMARY:Negative",
            "DTSTART:20270620\nSUMMARY:父亲节\nDESCRIPTION:六月的周日\\n\\n调休、补班日历",
        ],
        Reading::Auto,
    )
    .unwrap();
    assert_eq!(
        spec.holidays,
        ["2027-06-20 父亲节", "2027-07-05", "2027-07-07", "2027-07-09", "2027-07-13"]
    );
    assert_eq!(tally.left_out, ["Misspelt", "Negative"]);
}
