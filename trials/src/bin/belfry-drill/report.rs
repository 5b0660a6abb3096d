//! What the drill prints.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::{self, Display, Formatter};

use belfry_common::outbound::is_outbound;
use jiff::SignedDuration;

use crate::compare::{Category, Verdict};
use crate::evidence::{Attempt, Cause, Evidence, Run, State};
use crate::faults::{Fault, KINDS, Part};
use crate::worker::Event;

const EXAMPLES_OF_EACH: usize = 3;
const CATEGORIES: [(Category, &str); 4] = [
    (Category::Unanswered, "unanswered"),
    (Category::AnsweredTwice, "answered twice"),
    (Category::StartedTwice, "attempts started twice"),
    (Category::WrongFinalState, "wrong final state"),
];

pub struct Report {
    pub evidence: Evidence,
    pub verdict: Verdict,
}

fn line(out: &mut Formatter<'_>, label: &str, value: impl Display) -> fmt::Result {
    writeln!(out, "{label:<44}{value:>10}")
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        line(out, "due times", self.verdict.due_times)?;
        let missed = self.evidence.runs.iter().filter_map(|run| run.missed);
        line(out, "  skipped as misfires", missed.map(|missed| missed.count).sum::<usize>())?;
        for (category, label) in CATEGORIES {
            line(
                out,
                label,
                self.verdict.damage.iter().filter(|d| d.category == category).count(),
            )?;
        }
        self.faults(out)?;
        self.runs(out)?;
        self.placing(out)?;
        self.losses(out)?;
        self.lateness(out)?;
        self.examples(out)
    }
}

impl Report {
    fn faults(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let faults = &self.evidence.faults;
        line(out, "faults", faults.len())?;
        for kind in &KINDS {
            match faults.iter().filter(|fault| fault.kind == kind).count() {
                0 => {}
                count => line(out, &format!("  {}", kind.name), count)?,
            }
        }
        line(out, "messages dropped or delayed", self.evidence.messages_harmed)?;
        line(out, "kills by the operator", self.evidence.operator.kills.len())?;
        line(out, "edits by the operator", self.evidence.operator.edits)
    }

    fn runs(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let runs = &self.evidence.runs;
        line(out, "runs", runs.len())?;
        let mut by_state = BTreeMap::<State, usize>::new();
        runs.iter().for_each(|run| *by_state.entry(run.state).or_default() += 1);
        for (state, count) in by_state {
            let word = serde_json::json!(state);
            line(out, &format!("  {}", word.as_str().unwrap_or_default()), count)?;
        }
        let count = |such: fn(&&Attempt) -> bool| {
            runs.iter().flat_map(|run| &run.attempts).filter(such).count()
        };
        line(out, "attempts", count(|_| true))?;
        line(out, "  retries", count(|attempt| attempt.number > 1))?;
        let stock = runs.iter().filter(|run| self.is_stock(run));
        line(out, "  for stock executors", stock.map(|run| run.attempts.len()).sum::<usize>())?;
        let bridged = runs
            .iter()
            .filter(|run| self.evidence.jobs.get(&run.job_id).is_some_and(|job| job.is_bridged));
        line(out, "  for bridged executors", bridged.map(|run| run.attempts.len()).sum::<usize>())?;
        line(
            out,
            "  on outbound executors",
            count(|attempt| attempt.executor.as_deref().is_some_and(is_outbound)),
        )?;
        line(out, "  lost, then corrected", count(|a| a.was_lost() && a.state != State::Lost))
    }

    fn placing(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let placing = &self.evidence.placing;
        let starts = |jobs: &[i64]| {
            placing
                .notes
                .iter()
                .filter(|note| note.event == Event::Started && jobs.contains(&note.job))
                .count()
        };
        line(out, "starts in the pool", starts(&placing.pooled))?;
        line(out, "starts of items", starts(&[placing.with_items]))?;
        line(out, "delayed triggers", placing.triggers.len())
    }

    fn is_stock(&self, run: &Run) -> bool {
        self.evidence.jobs.get(&run.job_id).is_some_and(|job| job.is_stock)
    }

    /// One kill loses all that its executor holds, so a few faults decide the total.
    fn losses(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Evidence { runs, faults, notes, executors, .. } = &self.evidence;
        let started: HashSet<_> = notes.iter().map(|note| note.attempt).collect();
        let lost = |is_stock: bool| {
            let runs = runs.iter().filter(move |run| self.is_stock(run) == is_stock);
            runs.flat_map(|run| &run.attempts).filter(|attempt| attempt.state == State::Lost)
        };
        line(out, "left lost on stock executors", lost(true).count())?;
        line(out, "left lost on native executors", lost(false).count())?;
        line(out, "  never started", lost(false).filter(|a| !started.contains(&a.id)).count())?;
        let held_at = |fault: &Fault| {
            let was_held = |attempt: &&Attempt| {
                attempt.executor.as_ref().and_then(|address| executors.get(address))
                    == Some(&fault.target)
                    && attempt.sent_at <= Some(fault.during.end)
                    && attempt.lost_at >= Some(fault.during.start)
            };
            lost(false).filter(was_held).count()
        };
        let kills = faults
            .iter()
            .filter(|fault| fault.kind.part == Part::Executor && fault.kind.action.ends_process());
        match kills.map(|fault| (held_at(fault), fault.kind.name)).max() {
            Some((count, name)) => line(out, &format!("  most at once: {name}"), count),
            None => Ok(()),
        }
    }

    /// Of first tries. A child inherits its due time, and a retry is late by design.
    fn lateness(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let scheduled = self.evidence.runs.iter().filter(|run| run.cause != Cause::Parent);
        let first_tries = scheduled.flat_map(|run| {
            run.attempts.iter().filter(|a| a.number == 1).map(|attempt| (attempt.id, run.due_at))
        });
        let due_at: HashMap<_, _> = first_tries.collect();
        let mut lateness: Vec<SignedDuration> = (self.evidence.notes.iter())
            .filter(|note| note.event == Event::Started)
            .filter_map(|note| Some(note.at.duration_since(*due_at.get(&note.attempt)?)))
            .collect();
        lateness.sort_unstable();
        for (label, percent) in [("p50", 50), ("p99", 99), ("max", 100)] {
            let rank = (lateness.len() * percent).div_ceil(100).saturating_sub(1);
            let seconds = lateness.get(rank).map_or(f64::NAN, SignedDuration::as_secs_f64);
            line(out, &format!("lateness {label}"), format!("{seconds:.3} s"))?;
        }
        Ok(())
    }

    fn examples(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut by_rule = BTreeMap::<&str, Vec<&str>>::new();
        for damage in &self.verdict.damage {
            by_rule.entry(damage.rule).or_default().push(&damage.subject);
        }
        for (rule, subjects) in by_rule {
            writeln!(out, "\n{rule} ({}):", subjects.len())?;
            subjects.iter().take(EXAMPLES_OF_EACH).try_for_each(|it| writeln!(out, "  {it}"))?;
        }
        Ok(())
    }
}
