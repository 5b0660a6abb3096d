use std::collections::{BTreeMap, BTreeSet};

use jiff::ToSpan;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::base::time::{DAY, HOUR, day_start, instant};
use crate::jobs::job::Misfire;
use crate::schedules::misfire::{self, Answer};

const ZONE: &str = "America/New_York";
const DAYS: i64 = 20;

#[derive(Debug)]
struct Case {
    spec: JobSpec,
    timetable: Timetable,
    calendars: Calendars,
    start: Millis,
}

impl Case {
    fn agenda(&self) -> Agenda<'_> {
        Agenda::new(&self.timetable, &self.spec, &self.calendars).unwrap()
    }

    /// Each own time that fires in its days as the preview gives it, with whether it is skipped.
    fn previewed(&self) -> BTreeMap<Millis, bool> {
        let (agenda, end) = (self.agenda(), self.start + DAYS * DAY);
        let mut times = BTreeMap::new();
        for stretch in agenda
            .outlook(agenda.first_after(self.start))
            .take_while(|one| agenda.due_at(one.first) <= end)
        {
            let members = each(&agenda, stretch).take_while(|&time| agenda.due_at(time) <= end);
            times.extend(members.map(|due| (due, stretch.closure.is_some())));
        }
        times
    }
}

fn each<'a>(agenda: &'a Agenda, stretch: Stretch) -> impl Iterator<Item = Millis> + 'a {
    let times = std::iter::successors(Some(stretch.first), |&due| agenda.following(due));
    times.take(stretch.count as usize).zip(1..).map(move |(due, number)| {
        assert_eq!(due == stretch.last, number == stretch.count, "{stretch:?}");
        due
    })
}

/// Twenty days around one of the two clock changes, with holidays and working days at random.
fn cases() -> impl Strategy<Value = Case> {
    let expressions = vec![
        "0 0/50 * * * ?",
        "0 30 1,2 * * ?",
        "0 50 23 ? * SAT",
        "0 0 9,17 7,14 * ?",
        "0 0 0 ? * MON",
    ];
    let cron = (select(expressions), select(DaysOff::ALL)).prop_map(|(text, days_off)| {
        (json!({"type": "cron", "expression": text, "zone": ZONE}), days_off)
    });
    let rate = (2_000..90_000)
        .prop_map(|seconds| (json!({"type": "fixed_rate", "seconds": seconds}), DaysOff::Skip));
    let listed = prop::collection::btree_map(0..DAYS, any::<bool>(), 0..10);
    let bounds = prop::option::weighted(0.3, (0..8_i64, 8..DAYS));
    (prop_oneof![3 => cron, 1 => rate], listed, select(vec![3, 11]), select(vec![0, 7_200]), bounds, 0..DAY).prop_map(
        |((schedule, days_off), listed, month, spread, bounds, begun)| {
            let day = |number: i64| (jiff::civil::date(2027, month, 1) + number.days()).to_string();
            let days = |worked| listed.iter().filter(|one| *one.1 == worked).map(|one| day(*one.0)).collect::<Value>();
            let blackouts = json!(["tue,sat 23:00..02:15", format!("{} 12:00..{} 12:00", day(9), day(11))]);
            let calendar = json!({"name": "c", "zone": ZONE, "holidays": days(false), "working_days": days(true), "blackouts": blackouts});
            let mut calendars = Calendars::default();
            calendars.put(Calendar::new(serde_json::from_value(calendar).unwrap(), &TimeZone::UTC).unwrap());
            let spec = json!({
                "group": "g", "name": begun.to_string(), "task": {"type": "handler", "name": "h"}, "schedule": schedule,
                "calendar": {"name": "c", "days_off": days_off}, "spread_seconds": spread,
                "starts_at": bounds.map(|bounds| day(bounds.0)), "ends_at": bounds.map(|bounds| day(bounds.1)),
            });
            let spec = serde_json::from_value::<JobSpec>(spec).unwrap().cleaned(&TimeZone::UTC).unwrap();
            let timetable = spec.schedule.as_ref().unwrap().timetable().unwrap();
            Case { spec, timetable, calendars, start: day_start(day(0).parse().unwrap(), &TimeZone::UTC) + begun }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(8), ..Default::default() })]

    /// The scheduler wakes on time, or after an outage of up to four days.
    #[test]
    fn the_preview_and_the_scheduler_agree_on_every_time(
        case in cases(),
        policy in select(Misfire::ALL),
        delays in prop::collection::vec(prop_oneof![3 => Just(0), 1 => 0..4 * DAY], 1..20),
    ) {
        let (agenda, end) = (case.agenda(), case.start + DAYS * DAY);
        let (mut answered, mut next, mut delays) = (Vec::new(), agenda.first_after(case.start), delays.iter().cycle());
        while let Some(due) = next.filter(|&time| agenda.due_at(time) <= end) {
            let (answers, following) = misfire::answer(&agenda, policy, due, end.min(agenda.due_at(due) + delays.next().unwrap()));
            for answer in answers {
                match answer {
                    Answer::OnTime(due) | Answer::CaughtUp(due) => answered.push((due, false)),
                    Answer::Skipped(stretch) => answered.extend(each(&agenda, stretch).map(|due| (due, stretch.closure.is_some()))),
                }
            }
            next = following;
        }
        prop_assert_eq!(answered, Vec::from_iter(case.previewed()));
    }

    /// Moves each of the schedule's own times by hand. The hours of a clock change are left out.
    #[test]
    fn the_times_that_run_are_those_that_the_rules_give(case in cases()) {
        let (agenda, calendar) = (case.agenda(), case.calendars.require("c").unwrap());
        let Timetable::Cron(cron, zone) = &case.timetable else { return Ok(()) };
        let is_compared = |&due: &Millis| {
            let is_steady = zone.to_offset(timestamp(due - 5 * HOUR)) == zone.to_offset(timestamp(due + 5 * HOUR));
            is_steady && due > case.start && due <= case.start + DAYS * DAY
        };
        let own = std::iter::successors(Some(timestamp(case.start - 15 * DAY)), |&at| cron.next_after(at, zone));
        let mut expected = BTreeSet::new();
        for at in own.skip(1).take_while(|at| at.as_millisecond() < case.start + (DAYS + 15) * DAY) {
            let local = zone.to_datetime(at);
            let day = match agenda.days_off {
                DaysOff::Skip => Some(local.date()).filter(|&day| calendar.is_working(day)),
                DaysOff::Next => calendar.working_day_from(local.date(), 1),
                DaysOff::Previous => calendar.working_day_from(local.date(), -1),
            };
            let Some(day) = day else { continue };
            let moved = instant(day.to_datetime(local.time()), zone);
            let is_within = [moved, at.as_millisecond()].iter().all(|&time| {
                agenda.starts_at.is_none_or(|start| time >= start) && agenda.ends_at.is_none_or(|end| time <= end)
            });
            let is_own_time = cron.on_every_day().next_after(timestamp(moved - 1), zone) == Some(timestamp(moved));
            if is_within && is_own_time && calendar.blackout(moved + agenda.offset).0.is_none() {
                expected.insert(moved + agenda.offset);
            }
        }
        let running = case.previewed().into_iter().filter(|time| !time.1).map(|time| agenda.due_at(time.0));
        prop_assert_eq!(Vec::from_iter(running.filter(is_compared)), Vec::from_iter(expected.into_iter().filter(is_compared)));
    }
}

#[test]
fn a_spread_of_ten_minutes_parts_500_jobs_evenly() {
    let mut by_minute = [0; 10];
    for number in 0..500 {
        by_minute[(place_in(600, &format!("billing/job {number}")) / 60_000) as usize] += 1;
    }
    assert!(by_minute.iter().all(|count| (30..=70).contains(count)), "{by_minute:?}");
    assert_eq!(place_in(600, "Billing/JOB"), place_in(600, "billing/job"));
}
