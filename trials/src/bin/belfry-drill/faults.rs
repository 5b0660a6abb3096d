//! The kinds of fault, and the seeded plan of when each strikes what.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use jiff::Timestamp;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::database::Engine;
use crate::proxy::Harm::{self, Delay, Drop, Swallow};
use crate::proxy::Leg::{Reply, Request};

/// The last two are outbound. Stock executors are numbered after these, and then the bridged ones.
pub const NATIVE_EXECUTORS: usize = 4;
/// Past what an admin tolerates, and past the 5 s for which a due time is merely late.
pub const SMALL_STEP_SECONDS: i64 = 8;
const LARGE_STEP_SECONDS: i64 = 23 * 3_600;
/// Every kind strikes once among this many faults.
const ROUND: usize = 60;
/// Left free after each fault, for its target to start again.
const RECOVERY_MILLIS: u64 = 700;
/// A second's runs are claimed and sent about this soon, so half of the faults strike then.
const BURST_MILLIS: u64 = 80;
const TRIES: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Admin,
    Executor,
    Database,
    CallsToAdmin,
    CallsToExecutor,
    ClockOfAdmin,
    ClockOfExecutor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Kill,
    Terminate,
    Freeze,
    /// Kill, and remove the data directory.
    Wipe,
    /// Of all admins at once: the second is frozen, and the others are killed.
    Outage,
    Disturb(Harm),
    /// The process runs for a fifth of the time.
    Slow,
    /// The clock is wrong by so many seconds, and is then set right.
    Step(i64),
}

impl Action {
    pub fn ends_process(self) -> bool {
        matches!(self, Self::Kill | Self::Wipe | Self::Terminate)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Kind {
    pub name: &'static str,
    pub part: Part,
    pub action: Action,
    seconds: Range<u64>,
    /// How often it is drawn, once each kind has struck in this round. The long ones never are.
    weight: u32,
}

#[rustfmt::skip]
pub static KINDS: [Kind; 30] = {
    use Action::*;
    use Part::*;
    const fn kind(name: &'static str, part: Part, action: Action, seconds: Range<u64>, weight: u32) -> Kind {
        Kind { name, part, action, seconds, weight }
    }
    [
        kind("all admins out", Admin, Outage, 95..100, 0),
        kind("admin frozen for long", Admin, Freeze, 31..40, 0),
        kind("database frozen for long", Database, Freeze, 31..35, 0),
        kind("executor down for long", Executor, Kill, 35..40, 0),
        kind("executor frozen for long", Executor, Freeze, 35..40, 0),
        kind("executor cut off for long", CallsToExecutor, Disturb(Swallow), 35..40, 0),
        kind("admin frozen", Admin, Freeze, 1..8, 3),
        kind("admin killed", Admin, Kill, 0..3, 4),
        kind("admin terminated", Admin, Terminate, 0..2, 2),
        kind("database frozen", Database, Freeze, 1..8, 1),
        kind("database killed", Database, Kill, 0..2, 1),
        kind("database restarted", Database, Terminate, 0..2, 1),
        kind("executor killed", Executor, Kill, 0..4, 4),
        kind("executor killed and wiped", Executor, Wipe, 0..4, 1),
        kind("executor terminated", Executor, Terminate, 0..2, 1),
        kind("executor slow", Executor, Slow, 3..15, 2),
        kind("admin's clock ahead", ClockOfAdmin, Step(SMALL_STEP_SECONDS), 2..15, 1),
        kind("admin's clock behind", ClockOfAdmin, Step(-SMALL_STEP_SECONDS), 2..15, 1),
        kind("admin's clock far ahead", ClockOfAdmin, Step(LARGE_STEP_SECONDS), 2..15, 1),
        kind("executor's clock ahead", ClockOfExecutor, Step(SMALL_STEP_SECONDS), 2..15, 1),
        kind("executor's clock behind", ClockOfExecutor, Step(-SMALL_STEP_SECONDS), 2..15, 1),
        kind("executor's clock far ahead", ClockOfExecutor, Step(LARGE_STEP_SECONDS), 2..15, 1),
        kind("requests to an executor dropped", CallsToExecutor, Disturb(Drop(Request)), 2..12, 1),
        kind("requests to an executor delayed", CallsToExecutor, Disturb(Delay(Request)), 2..12, 1),
        kind("replies of an executor dropped", CallsToExecutor, Disturb(Drop(Reply)), 2..12, 1),
        kind("replies of an executor delayed", CallsToExecutor, Disturb(Delay(Reply)), 2..12, 1),
        kind("requests to an admin dropped", CallsToAdmin, Disturb(Drop(Request)), 1..12, 1),
        kind("requests to an admin delayed", CallsToAdmin, Disturb(Delay(Request)), 1..12, 1),
        kind("replies of an admin dropped", CallsToAdmin, Disturb(Drop(Reply)), 1..12, 1),
        kind("replies of an admin delayed", CallsToAdmin, Disturb(Delay(Reply)), 1..12, 1),
    ]
};

/// What a plan must fit.
#[derive(Clone, Copy)]
pub struct Scope {
    pub engine: Engine,
    pub seconds: u64,
    pub faults: usize,
    pub spares_executors: bool,
    /// There are as many bridged ones.
    pub stock_executors: usize,
    pub steps_clocks: bool,
}

impl Scope {
    pub fn admins(&self) -> usize {
        if self.engine == Engine::Sqlite { 1 } else { 3 }
    }

    fn count(&self, part: Part) -> usize {
        match part {
            Part::Admin | Part::CallsToAdmin | Part::ClockOfAdmin => self.admins(),
            Part::Executor | Part::CallsToExecutor => NATIVE_EXECUTORS + 2 * self.stock_executors,
            Part::ClockOfExecutor => NATIVE_EXECUTORS,
            Part::Database => 1,
        }
    }

    fn allows(&self, kind: &Kind) -> bool {
        let applies = match (kind.part, kind.action) {
            (_, Action::Outage) => self.spares_executors,
            (_, Action::Step(_)) if !self.steps_clocks => false,
            // Nothing contradicts the only admin's clock, so it would answer a day of due times.
            (Part::ClockOfAdmin, Action::Step(LARGE_STEP_SECONDS)) => self.engine != Engine::Sqlite,
            (Part::Admin | Part::ClockOfAdmin, _) | (Part::Database, Action::Freeze) => true,
            (Part::Database, _) => self.engine != Engine::Sqlite,
            _ => !self.spares_executors,
        };
        applies && (kind.weight > 0 || 2 * kind.seconds.end <= self.seconds)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Planned {
    pub kind: &'static Kind,
    /// Which of the admins or executors.
    pub target: usize,
    /// From the start of the drill.
    millis: Range<u64>,
}

impl Planned {
    pub fn start(&self) -> Duration {
        Duration::from_millis(self.millis.start)
    }

    pub fn hold(&self) -> Duration {
        Duration::from_millis(self.millis.end - self.millis.start)
    }

    pub fn strikes(&self, part: Part, target: usize) -> bool {
        self.kind.part == part && (self.target == target || self.kind.action == Action::Outage)
    }

    fn collides_with(&self, earlier: &Self) -> bool {
        // With no admin to notice, a database's fault would be wasted.
        let wasted = earlier.kind.action == Action::Outage && self.kind.part == Part::Database;
        (wasted || earlier.strikes(self.kind.part, self.target))
            && self.millis.start < earlier.millis.end + RECOVERY_MILLIS
            && earlier.millis.start < self.millis.end + RECOVERY_MILLIS
    }
}

impl fmt::Display for Planned {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} (number {}, {:.1?})", self.kind.name, self.target, self.hold())
    }
}

/// In order of time. Faults overlap, except on one target. `None` if they do not fit.
pub fn plan(scope: Scope, dice: &mut StdRng) -> Option<Vec<Planned>> {
    let kinds: Vec<&Kind> = KINDS.iter().filter(|kind| scope.allows(kind)).collect();
    let mut try_plan = || {
        let mut plan = Vec::new();
        for number in 0..scope.faults {
            let drawn = kinds.choose_weighted(dice, |kind| kind.weight).ok()?;
            let kind = kinds.get(number % ROUND).unwrap_or(drawn);
            let mut candidates = (0..TRIES).filter_map(|_| draw(kind, scope, dice));
            let fits = |new: &Planned| !plan.iter().any(|earlier| new.collides_with(earlier));
            plan.push(candidates.find(fits)?);
        }
        plan.sort_by_key(|fault| fault.millis.start);
        Some(plan)
    };
    (0..TRIES).find_map(|_| try_plan())
}

fn draw(kind: &'static Kind, scope: Scope, dice: &mut StdRng) -> Option<Planned> {
    let within_second = if dice.random() { BURST_MILLIS } else { 1_000 };
    let start = dice.random_range(0..scope.seconds) * 1_000 + dice.random_range(0..within_second);
    let end = start + dice.random_range(kind.seconds.start * 1_000..kind.seconds.end * 1_000);
    let target = dice.random_range(0..scope.count(kind.part));
    (end <= scope.seconds * 1_000).then_some(Planned { kind, target, millis: start..end })
}

/// A fault as it happened.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fault {
    pub kind: &'static Kind,
    pub target: usize,
    /// Which of the target's processes it struck, counted from 1. 0 if it struck only a bridge.
    pub life: u32,
    /// Until the target served again.
    pub during: Range<Timestamp>,
}

impl Fault {
    /// The process, or the way to it.
    pub fn strikes_executor(&self, number: usize) -> bool {
        self.target == number && matches!(self.kind.part, Part::Executor | Part::CallsToExecutor)
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let kind = KINDS.iter().find(|kind| kind.name == name);
        kind.ok_or_else(|| D::Error::custom(format!("there is no fault {name:?}")))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    const FULL: Scope = Scope {
        engine: Engine::Postgres,
        seconds: 270,
        faults: 60,
        spares_executors: false,
        stock_executors: 2,
        steps_clocks: true,
    };

    fn planned(scope: Scope, seed: u64) -> Vec<Planned> {
        plan(scope, &mut StdRng::seed_from_u64(seed)).unwrap()
    }

    #[test]
    fn a_seed_fixes_a_plan_that_has_every_kind_but_the_outage() {
        let plan = planned(FULL, 1);
        assert_eq!((plan.len(), &plan), (60, &planned(FULL, 1)));
        assert_ne!(plan, planned(FULL, 2));
        for kind in &KINDS {
            let is_planned = plan.iter().any(|fault| fault.kind == kind);
            assert_eq!(is_planned, kind.action != Action::Outage, "{}", kind.name);
        }
    }

    #[test]
    fn sparing_the_executors_brings_an_outage_that_nothing_overlaps() {
        for (seed, engine) in (0..10).zip([Engine::Sqlite, Engine::Mariadb].into_iter().cycle()) {
            let plan = planned(
                Scope { engine, spares_executors: true, steps_clocks: false, ..FULL },
                seed,
            );
            assert!(plan.iter().all(|f| matches!(f.kind.part, Part::Admin | Part::Database)));
            let at = plan.iter().position(|fault| fault.kind.action == Action::Outage).unwrap();
            assert!(plan[at].hold() > Duration::from_secs(90));
            assert!(plan[..at].iter().all(|fault| fault.millis.end < plan[at].millis.start));
            assert!(plan[at + 1..].iter().all(|fault| fault.millis.start > plan[at].millis.end));
        }
    }
}
