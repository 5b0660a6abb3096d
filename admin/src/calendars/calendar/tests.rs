use serde_json::{Value, json};

use super::*;

/// 2027-01-01T00:00:00Z.
pub const NOW: Millis = 1_798_761_600_000;

pub fn calendar(mut fields: Value) -> Result<Calendar, Invalid> {
    (fields["name"], fields["zone"]) = ("cn".into(), "asia/shanghai".into());
    Calendar::new(serde_json::from_value(fields).unwrap(), &TimeZone::UTC)
}

#[test]
fn lines_as_people_type_them_equal_clean_ones() {
    let typed = calendar(json!({
        "working_week": [" SAT", "mon", "mon"],
        "holidays": ["2027年2月6日至2027年2月12日 春节\r", "2027-02-06 … 2027-02-12 春节", "", "\u{feff}2027/1/1\tNew Year", "2027-5-1 - 2027.5.5, 1st of May", "2027-01-01 New Year"],
        "blackouts": ["FRI-mon 22:00-2:00 Backups", "2027-01-31T22:00 ~ 02:00", "daily 23：30..24:00", "2027/3/9..2027/3/10 Move"],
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
            "2027-01-31 22:00..2027-02-01 02:00",
            "2027-03-09 00:00..2027-03-11 00:00 Move"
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
                && error.cause.english().starts_with("line 2")
                && error.cause.english().contains(cause),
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
        assert!(calendar(fields).unwrap_err().cause.english().contains(cause), "{cause}");
    }
}

#[test]
fn it_warns_from_45_days_before_its_last_year_ends() {
    let calendar = calendar(json!({"holidays": ["2026-10-01", "2027-01-01..2027-01-03"]})).unwrap();
    assert_eq!(calendar.warning(NOW - 47 * time::DAY), None);
    assert!(
        calendar
            .warning(NOW - 46 * time::DAY)
            .is_some_and(|warning| warning.argument("last") == Some(&Text::plain("2026-12-31")))
    );
}
