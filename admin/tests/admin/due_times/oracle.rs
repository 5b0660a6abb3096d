//! Which times are due, and what answers each. It keeps one entry for each own time.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use super::timetable::{
    Calendar, DueTime, Job, Misfire, Schedule, Timetable, seconds, whole_second,
};
use super::work::Work;

/// A time up to this old is merely late.
const LATE_LIMIT: SignedDuration = seconds(5);
const FIRE_ALL_LIMIT: usize = 100;
/// A clock that goes back by more than this cuts off the skipped times that are then ahead.
const SMALL_STEP: SignedDuration = seconds(60);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fate {
    Ran,
    CaughtUp,
    DayOff,
    MissedInOutage,
    MissedByEdit,
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub time: DueTime,
    pub fate: Fate,
    /// The position of its schedule in [`Oracle::eras`].
    pub era: usize,
    revision: u32,
    /// The skipped record that holds it, once the run list has shown that.
    pub record: Option<i64>,
    /// That record has been cleared or pruned.
    pub is_gone: bool,
}

/// A schedule and its beat, which held for the times after `since`.
pub struct Era {
    pub since: Timestamp,
    pub timetable: Timetable,
    /// Each revision of the job in that time.
    pub jobs: Vec<Job>,
}

pub struct Oracle {
    pub now: Timestamp,
    pub timetable: Timetable,
    pub is_paused: bool,
    pub eras: Vec<Era>,
    /// By own time.
    pub answers: BTreeMap<Timestamp, Answer>,
    /// Own times that were to fire during a pause.
    pub paused_times: BTreeSet<Timestamp>,
    pub work: Work,
    /// The own times from here on are due, unless they have an answer.
    due_from: Option<Timestamp>,
    /// The time that was next when the job was paused.
    paused_before: Option<DueTime>,
    /// What an earlier schedule has skipped. A later one has no times there.
    covered: Vec<RangeInclusive<Timestamp>>,
    revision: u32,
}

impl Fate {
    pub fn is_run(self) -> bool {
        matches!(self, Self::Ran | Self::CaughtUp)
    }

    pub fn cause(self) -> &'static str {
        match self {
            Self::Ran => "schedule",
            Self::DayOff => "calendar",
            _ => "misfire",
        }
    }
}

impl Oracle {
    /// With a job that was created `now`.
    pub fn new(now: Timestamp, job: Job, calendar: Calendar, has_child: bool) -> Self {
        let mut oracle = Self {
            now,
            timetable: Timetable { job, calendar, beat: now },
            is_paused: false,
            eras: Vec::new(),
            answers: BTreeMap::new(),
            paused_times: BTreeSet::new(),
            work: Work::new(has_child),
            due_from: None,
            paused_before: None,
            covered: Vec::new(),
            revision: 1,
        };
        oracle.begin_era();
        oracle.answer_a_past_once();
        oracle
    }

    /// The times that have no answer yet, in order. During a pause, those that would come.
    pub fn coming(&self) -> impl Iterator<Item = DueTime> {
        let own_times = self.due_from.into_iter().flat_map(|from| self.timetable.own_times(from));
        let open = own_times.filter(|&own| self.is_open(own));
        open.map(|own| self.timetable.due_time(own))
    }

    pub fn is_coming(&self, own: Timestamp) -> bool {
        self.due_from.is_some_and(|from| own >= from)
            && self.is_open(own)
            && self.timetable.has(own)
    }

    /// The clock reads `now`, and the admin has not looked at it since the last call.
    pub fn set_clock(&mut self, now: Timestamp) {
        if now + SMALL_STEP < std::mem::replace(&mut self.now, now) {
            self.cut_stretches();
        }
        let passed = self.take_passed();
        match self.is_paused {
            true => self.paused_times.extend(passed.iter().map(|time| time.own)),
            false => self.answer_passed(passed, Fate::MissedInOutage),
        }
    }

    pub fn pause(&mut self) {
        if matches!(self.timetable.job.schedule, Schedule::FixedRate(_)) {
            let waiting = Vec::from_iter(self.coming().take_while(|time| time.own <= self.now));
            self.answer_missed(&waiting, Misfire::Skip, Fate::MissedByEdit);
            self.cover(&waiting);
        } else {
            let next = self.coming().next();
            self.paused_before = next;
        }
        self.revision += 1;
        self.is_paused = true;
    }

    pub fn resume(&mut self) {
        self.revision += 1;
        self.is_paused = false;
        if matches!(self.timetable.job.schedule, Schedule::FixedRate(_)) {
            // The old beat ends with the pause.
            self.paused_times.remove(&whole_second(self.now));
        }
        self.begin_era();
        let spared = self.paused_before.take().filter(|time| time.fires > self.now);
        self.make_due_from(spared.map(|time| time.own));
        let passed = self.take_passed();
        self.answer_passed(passed, Fate::MissedByEdit);
    }

    pub fn save(&mut self, job: Job) {
        if job == self.timetable.job {
            return;
        }
        if job.schedule == self.timetable.job.schedule {
            self.revision += 1;
            self.eras.last_mut().expect("an era").jobs.push(job.clone());
            self.timetable.job = job;
            return self.follow_edit();
        }
        let is_waiting = |time: &DueTime| time.own <= self.now && !self.is_paused;
        let waiting: Vec<_> = self.coming().take_while(is_waiting).collect();
        let old = self.timetable.clone();
        self.timetable = Timetable { job, beat: whole_second(self.now), ..old.clone() };
        let still_waiting = waiting.first().map(|first| first.own).filter(|&first| {
            self.timetable.own_times_in(first, self.now) == old.own_times_in(first, self.now)
        });
        if let (Some(first), None) = (waiting.first(), still_waiting) {
            let is_kept = self.timetable.has(first.own);
            let policy = if is_kept { self.timetable.job.misfire } else { Misfire::Skip };
            self.answer_missed(&waiting, policy, Fate::MissedByEdit);
            self.cover(&waiting);
        }
        self.paused_before = None;
        self.paused_times.retain(|&own| own < whole_second(self.now) - seconds(59));
        self.revision += 1;
        self.begin_era();
        self.make_due_from(still_waiting);
        self.answer_a_past_once();
        self.follow_edit();
    }

    pub fn toggle_holiday(&mut self, day: Date) {
        let holidays = &mut self.timetable.calendar.holidays;
        if !holidays.remove(&day) {
            holidays.insert(day);
        }
        // Nothing keeps the old calendar, which said when those were to fire.
        self.paused_times.clear();
        if self.timetable.job.days_off.is_some() {
            self.follow_edit();
        }
    }

    /// What the due time reads in `/due-times` and `/answer`.
    pub fn state(&self, own: Timestamp) -> Option<&'static str> {
        let skipped = |answer: &Answer| if answer.is_gone { "forgotten" } else { "skipped" };
        self.work.outcome(own).or(self.answers.get(&own).map(skipped))
    }

    /// A record of skipped times never reaches across another.
    fn cover(&mut self, waiting: &[DueTime]) {
        let own_times = waiting.iter().map(|time| time.own);
        let skipped = Vec::from_iter(own_times.filter(|own| !self.answers[own].fate.is_run()));
        let records = skipped.chunk_by(|&one, &next| self.answers.range(one..next).count() == 1);
        self.covered.extend(records.map(|times| times[0]..=times[times.len() - 1]));
    }

    fn is_open(&self, own: Timestamp) -> bool {
        !self.answers.contains_key(&own) && !self.covered.iter().any(|range| range.contains(&own))
    }

    fn begin_era(&mut self) {
        self.timetable.beat = whole_second(self.now);
        self.eras.push(Era {
            since: self.now,
            timetable: self.timetable.clone(),
            jobs: vec![self.timetable.job.clone()],
        });
        self.due_from = self.timetable.first_to_fire_after(self.now);
    }

    fn make_due_from(&mut self, own: Option<Timestamp>) {
        self.due_from = self.due_from.into_iter().chain(own).min();
    }

    /// A `once` that is saved too late never runs, whatever the policy.
    fn answer_a_past_once(&mut self) {
        let Schedule::Once(own) = self.timetable.job.schedule else { return };
        let time = self.timetable.due_time(own);
        if self.is_paused || time.fires > self.now || self.answers.contains_key(&own) {
            return;
        }
        match time.fires < self.now - LATE_LIMIT {
            true => self.answer_missed(&[time], Misfire::Skip, Fate::MissedByEdit),
            false => self.answer_passed(vec![time], Fate::MissedByEdit),
        }
    }

    /// The fire times may have changed.
    fn follow_edit(&mut self) {
        let is_ahead =
            |&own: &Timestamp| own > self.now && self.timetable.due_time(own).fires > self.now;
        let first_ahead = self.timetable.own_times(self.now).find(is_ahead);
        self.make_due_from(first_ahead);
        let passed = self.take_passed();
        if !self.is_paused {
            self.answer_passed(passed, Fate::MissedByEdit);
        }
    }

    fn take_passed(&mut self) -> Vec<DueTime> {
        let passed: Vec<_> = self.coming().take_while(|time| time.fires <= self.now).collect();
        if let Some(last) = passed.last() {
            self.due_from = Some(last.own + seconds(1));
        }
        passed
    }

    fn answer_passed(&mut self, passed: Vec<DueTime>, if_missed: Fate) {
        let (missed, on_time): (Vec<_>, Vec<_>) =
            passed.into_iter().partition(|time| time.fires < self.now - LATE_LIMIT);
        self.answer_missed(&missed, self.timetable.job.misfire, if_missed);
        for time in on_time {
            self.answer(time, if time.is_day_off { Fate::DayOff } else { Fate::Ran });
        }
    }

    fn answer_missed(&mut self, missed: &[DueTime], policy: Misfire, if_skipped: Fate) {
        let room = match policy {
            Misfire::Skip => 0,
            Misfire::FireOnce => 1,
            Misfire::FireAll => FIRE_ALL_LIMIT,
        };
        let caught_up: Vec<_> =
            missed.iter().rev().filter(|time| !time.is_day_off).take(room).collect();
        for time in missed {
            let fate = match time.is_day_off {
                true => Fate::DayOff,
                false if caught_up.contains(&time) => Fate::CaughtUp,
                false => if_skipped,
            };
            self.answer(*time, fate);
        }
    }

    fn answer(&mut self, time: DueTime, fate: Fate) {
        let (era, revision) = (self.eras.len() - 1, self.revision);
        let answer = Answer { time, fate, era, revision, record: None, is_gone: false };
        assert!(self.answers.insert(time.own, answer).is_none(), "the oracle answered twice");
        if fate.is_run() {
            self.work.start_flow(time, fate.cause(), &self.timetable.job.label);
        }
    }

    /// The clock has gone back, so times that were skipped may come after all.
    fn cut_stretches(&mut self) {
        let is_cut = |_: &Timestamp, answer: &mut Answer| {
            answer.fate == Fate::MissedInOutage
                && !answer.is_gone
                && answer.revision == self.revision
                && answer.time.fires > self.now
        };
        let first_cut = self.answers.extract_if(.., is_cut).map(|(own, _)| own).min();
        self.make_due_from(first_cut);
        if self.is_paused {
            let is_ahead = |&own: &Timestamp| self.timetable.due_time(own).fires > self.now;
            let first_ahead = self.paused_times.extract_if(.., is_ahead).min();
            self.make_due_from(first_ahead);
        }
    }
}
