//! What can happen to a job, and a random choice of it that seeks out the awkward moments.

use std::collections::BTreeSet;

use jiff::civil::Date;
use jiff::civil::Weekday::{Friday, Monday, Saturday, Sunday, Wednesday};
use jiff::{SignedDuration, Timestamp, ToSpan};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::oracle::Oracle;
use super::timetable::{
    Calendar, Cron, Days, DaysOff, Job, Misfire, Schedule, seconds, whole_second,
};
use super::work::Role;
use crate::rig::START;

const HOUR: i64 = 3_600;
const DAY: i64 = 24 * HOUR;
/// The admin's default.
pub const RETENTION: SignedDuration = seconds(30 * DAY);
const ZONES: [&str; 3] = ["UTC", "Asia/Shanghai", "America/New_York"];

#[derive(Debug)]
pub struct Opening {
    pub now: Timestamp,
    pub job: Job,
    pub calendar: Calendar,
    pub has_child: bool,
}

#[derive(Debug)]
pub enum Step {
    /// With the admin at work.
    WaitUntil(Timestamp),
    OutageUntil(Timestamp),
    Restart,
    Edit(Edit),
    ToggleHoliday(Date),
    Pause,
    Resume,
    LetFail(Option<Role>),
    /// "Run again" on the run with that id.
    Repair(i64),
    Backfill(Backfill),
    Clear(Clearing),
    /// Clears everything when the next run has ended and its child has not.
    ClearDuringNextFlow,
    /// After an outage until then.
    PruneAt(Timestamp),
    /// The clock goes back, and is set right a little later.
    ClockBack {
        by: SignedDuration,
        lasting: SignedDuration,
    },
    /// The clock goes ahead, and is then set right for good.
    ClockAhead {
        by: SignedDuration,
    },
}

#[derive(Debug)]
pub enum Edit {
    Name(String),
    Spread(Option<u32>),
    DaysOff(Option<DaysOff>),
    Schedule(Schedule),
    Misfire(Misfire),
    Label(String),
}

#[derive(Debug)]
pub struct Backfill {
    pub from: Timestamp,
    pub to: Timestamp,
    pub concurrency: u32,
    pub run_forgotten: bool,
    pub repeat_succeeded: bool,
}

#[derive(Debug, Default)]
pub struct Clearing {
    /// `None` for both jobs.
    pub of: Option<Role>,
    pub keep: usize,
}

impl Edit {
    pub fn applied_to(self, mut job: Job) -> Job {
        match self {
            Self::Name(name) => job.name = name,
            Self::Spread(window) => job.spread_seconds = window,
            Self::DaysOff(days_off) => job.days_off = days_off,
            Self::Schedule(schedule) => job.schedule = schedule,
            Self::Misfire(policy) => job.misfire = policy,
            Self::Label(label) => job.label = label,
        }
        // Only a cron schedule's times can be moved. The oracle knows no move out of a job's dates.
        if !matches!(job.schedule, Schedule::Cron(Cron { starts_at: None, ends_at: None, .. })) {
            job.days_off = job.days_off.and(Some(DaysOff::Skip));
        }
        job
    }
}

pub struct Dice {
    random: Xoshiro256PlusPlus,
    /// The job is due every few seconds and has no calendar, rather than every few hours or weeks.
    is_frequent: bool,
    /// The last step let time pass, so an edit now comes at an awkward moment.
    has_waited: bool,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { random, is_frequent: seed % 4 == 3, has_waited: false }
    }

    pub fn opening(&mut self) -> Opening {
        let start = Timestamp::from_millisecond(START).expect("a time");
        let now = start + self.span(20 * DAY, 29 * DAY);
        let job = Job {
            name: "Job".into(),
            schedule: self.schedule(now),
            spread_seconds: self.spread(),
            days_off: None,
            misfire: self.misfire(),
            label: "first".into(),
        };
        Opening {
            now,
            job: Edit::DaysOff(self.days_off()).applied_to(job),
            calendar: Calendar { zone: self.pick(&ZONES), holidays: BTreeSet::new() },
            has_child: self.chance(65),
        }
    }

    pub fn step(&mut self, oracle: &Oracle) -> Step {
        let wait = if self.has_waited { 10 } else { 55 };
        self.has_waited = self.chance(wait);
        if self.has_waited {
            return Step::WaitUntil(self.awkward_moment(oracle));
        }
        loop {
            if let Some(step) = self.audit_event(oracle) {
                return step;
            }
        }
    }

    /// `None` if what it has drawn makes no sense at present.
    fn audit_event(&mut self, oracle: &Oracle) -> Option<Step> {
        let is_cron = matches!(oracle.timetable.job.schedule, Schedule::Cron(_));
        let is_over = oracle.coming().next().is_none();
        Some(match self.random.random_range(0..100) {
            _ if oracle.is_paused && self.chance(35) => Step::Resume,
            _ if is_over && self.chance(50) => Step::Edit(self.schedule_edit(oracle)?),
            0..12 => Step::Edit(Edit::Spread(self.spread())),
            12..17 => Step::Edit(Edit::Name(format!("Job-{}", self.random.random::<u16>()))),
            17..22 if !self.is_frequent => Step::Edit(Edit::DaysOff(self.days_off())),
            22..31 => Step::Edit(self.schedule_edit(oracle)?),
            31..33 => Step::Edit(Edit::Misfire(self.misfire())),
            33..36 => Step::Edit(Edit::Label(format!("v{}", self.random.random::<u16>()))),
            36..50 if !self.is_frequent && (is_cron || self.chance(30)) => {
                Step::ToggleHoliday(self.awkward_day(oracle)?)
            }
            50..54 if !oracle.is_paused => Step::Pause,
            54..61 => Step::LetFail(self.pick(&[None, Some(Role::Root), Some(Role::Child)])),
            61..70 => Step::Repair(self.run_to_repair(oracle)?),
            70..77 => Step::Backfill(self.backfill(oracle)),
            77..81 => Step::Clear(Clearing {
                of: self.pick(&[None, None, Some(Role::Root), Some(Role::Child)]),
                keep: self.pick(&[0, 0, 1, 3]),
            }),
            81..82 if oracle.work.has_child && !oracle.is_paused => Step::ClearDuringNextFlow,
            82..84 if !self.is_frequent => {
                let recent = self.recent_time(oracle).min(oracle.now);
                Step::PruneAt(oracle.now.max(recent + RETENTION))
            }
            84..86 => Step::Restart,
            86..93 => Step::OutageUntil(oracle.now + self.long_span()),
            93..97 => Step::ClockBack {
                by: seconds(self.pick(&[3, 40, 80, 80, HOUR, 20 * HOUR])),
                lasting: self.span(1, 100),
            },
            97..100 => Step::ClockAhead { by: self.long_span() },
            _ => return None,
        })
    }

    /// Just after a run, or between an own time and its fire time, or shortly before either.
    fn awkward_moment(&mut self, oracle: &Oracle) -> Timestamp {
        let skipped = self.pick(&[0, 0, 0, 0, 1, 3]);
        let Some(time) = oracle.coming().take(skipped + 1).last() else {
            return oracle.now + self.long_span();
        };
        let (early, late) = (time.own.min(time.fires), time.own.max(time.fires));
        let moment = match self.random.random_range(0..10) {
            0..4 => time.fires + self.span(0, 8),
            4..8 => early + self.span(0, late.duration_since(early).as_secs()),
            _ => self.pick(&[early, late]) - self.span(1, if self.is_frequent { 5 } else { HOUR }),
        };
        let fraction = SignedDuration::from_millis(self.pick(&[0, 0, 0, 400]));
        (moment + fraction).max(oracle.now + seconds(1))
    }

    /// A day on which, or next to which, the job has just been due or is about to be.
    fn awkward_day(&mut self, oracle: &Oracle) -> Option<Date> {
        let last = oracle.answers.values().next_back().map(|answer| answer.time);
        let time = self.pick(&[last, oracle.coming().next(), oracle.coming().next()])?;
        let day = oracle.timetable.day_of(self.pick(&[time.own, time.own, time.told]));
        Some(day + self.pick(&[0, 0, 0, 0, -1, 1]).days())
    }

    fn schedule_edit(&mut self, oracle: &Oracle) -> Option<Edit> {
        let schedule = match (&oracle.timetable.job.schedule, self.schedule(oracle.now)) {
            // These keep some of the own times.
            (Schedule::Cron(old), Schedule::Cron(new)) if self.chance(60) => {
                Schedule::Cron(match self.chance(50) {
                    true => Cron { hours: new.hours, ..old.clone() },
                    false => Cron { days: new.days, ..old.clone() },
                })
            }
            // It would have no beat until it is resumed.
            (_, Schedule::FixedRate(_)) if oracle.is_paused => return None,
            (_, schedule) => schedule,
        };
        Some(Edit::Schedule(schedule))
    }

    fn schedule(&mut self, now: Timestamp) -> Schedule {
        let second = whole_second(now);
        match (self.random.random_range(0..10), self.is_frequent) {
            (0, _) => Schedule::Once(second + seconds(self.pick(&[-600, -6, -5, -1, 0, 30, 200]))),
            (1..6, true) => Schedule::FixedRate(self.pick(&[7, 10, 45])),
            (_, true) => Schedule::EverySeconds(self.pick(&[10, 15, 30])),
            (1, false) => Schedule::FixedRate(self.pick(&[7 * HOUR, DAY])),
            (_, false) => Schedule::Cron(Cron {
                days: self.pick(&[
                    Days::All,
                    Days::All,
                    Days::OfWeek(&[Monday, Wednesday, Friday]),
                    Days::OfWeek(&[Wednesday, Saturday, Sunday]),
                    Days::OfWeek(&[Friday]),
                    Days::FirstOfMonth,
                    Days::LastOfMonth,
                    Days::LastOfMonth,
                ]),
                hours: self.pick(&[&[0][..], &[0], &[18], &[23], &[0, 18], &[0, 9, 18]]),
                minute: self.pick(&[0, 0, 30]),
                zone: self.pick(&ZONES),
                starts_at: self.chance(10).then_some(second + self.span(-DAY, 3 * DAY)),
                ends_at: self.chance(10).then_some(second + self.span(4 * DAY, 12 * DAY)),
            }),
        }
    }

    fn spread(&mut self) -> Option<u32> {
        let windows = if self.is_frequent { [5, 20, 90] } else { [600, 7_200, 86_400] };
        self.chance(65).then_some(self.pick(&windows))
    }

    fn days_off(&mut self) -> Option<DaysOff> {
        let ways = [DaysOff::Skip, DaysOff::Previous, DaysOff::Previous, DaysOff::Next];
        (!self.is_frequent && self.chance(85)).then_some(self.pick(&ways))
    }

    fn misfire(&mut self) -> Misfire {
        use Misfire::{FireAll, FireOnce, Skip};
        self.pick(&[Skip, Skip, FireOnce, FireOnce, FireAll])
    }

    /// Mostly a recent failure; or else any run that was tried, or a skipped record.
    fn run_to_repair(&mut self, oracle: &Oracle) -> Option<i64> {
        let runs = |state| {
            let runs = oracle.work.runs.iter().filter(|run| !run.is_gone && run.state == state);
            Vec::from_iter(runs.filter_map(|run| run.id))
        };
        let ids = match self.random.random_range(0..10) {
            0..7 => runs("failed"),
            7..9 => runs("succeeded"),
            _ => {
                let kept = oracle.answers.values().filter(|answer| !answer.is_gone);
                kept.filter_map(|answer| answer.record).collect()
            }
        };
        (!ids.is_empty()).then(|| self.pick(&ids[ids.len().saturating_sub(6)..]))
    }

    fn backfill(&mut self, oracle: &Oracle) -> Backfill {
        let from = whole_second(self.recent_time(oracle).min(oracle.now));
        let length = if self.is_frequent { self.span(10, 90) } else { self.span(DAY, 5 * DAY) };
        Backfill {
            from,
            to: whole_second(oracle.now).min(from + length),
            concurrency: self.pick(&[1, 3]),
            run_forgotten: self.chance(30),
            repeat_succeeded: self.chance(15),
        }
    }

    /// One of the last few own times that were answered, or some time ago.
    fn recent_time(&mut self, oracle: &Oracle) -> Timestamp {
        let answered = oracle.answers.keys().rev().nth(self.random.random_range(0..8));
        answered.copied().filter(|_| self.chance(70)).unwrap_or(oracle.now - self.long_span())
    }

    /// Long enough for several due times.
    fn long_span(&mut self) -> SignedDuration {
        if self.is_frequent { self.span(6, 240) } else { self.span(HOUR, 6 * DAY) }
    }

    fn span(&mut self, least: i64, most: i64) -> SignedDuration {
        seconds(self.random.random_range(least..=most))
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())]
    }
}
