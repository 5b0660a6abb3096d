//! Whether the pool held, and each item and delayed trigger started once.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::SignedDuration;

use super::{Category, Verdict, count_starts, describe_note};
use crate::evidence::State;
use crate::placing::{ITEMS, Placing, PoolLook, SLOTS};
use crate::worker::{Event, Note};

/// Longer than a frozen admin can hold a lock.
const STALL: SignedDuration = SignedDuration::from_secs(20);
/// Between two looks that are further apart, the database may have been away.
const LONGEST_GAP: SignedDuration = SignedDuration::from_secs(4);

pub fn check(placing: &Placing, verdict: &mut Verdict) {
    count_starts(&placing.notes, verdict);
    let pooled =
        Vec::from_iter(placing.notes.iter().filter(|note| placing.pooled.contains(&note.job)));
    check_crowding(&pooled, verdict);
    check_stalls(&placing.looks, &pooled, verdict);

    let mut done = BTreeMap::<i64, HashSet<u32>>::new();
    for note in placing.notes.iter().filter(|note| note.event == Event::Succeeded) {
        done.entry(note.purpose.map_or(0, |purpose| purpose.run)).or_default().insert(note.shard);
    }
    for run in &placing.runs {
        let (subject, owed) = (
            format!("run {} of job {}", run.id, run.job_id),
            if run.job_id == placing.with_items { ITEMS } else { 1 },
        );
        if !run.state.has_ended() {
            verdict.add(Category::Unanswered, "the run never ended", subject);
        } else if run.state == State::Succeeded
            && done.get(&run.id).map_or(0, HashSet::len) != owed as usize
        {
            verdict.add(
                Category::WrongFinalState,
                "it succeeded, but not all of its items did",
                subject,
            );
        }
    }
    let runs = placing.runs.iter().filter(|run| run.job_id == placing.delayed).count();
    if runs != placing.triggers.len() {
        let category = if runs < placing.triggers.len() {
            Category::Unanswered
        } else {
            Category::AnsweredTwice
        };
        verdict.add(
            category,
            "not each delayed trigger has one run",
            format!("{} triggers, {runs} runs", placing.triggers.len()),
        );
    }
}

/// Lost attempts count too. One whose process was killed was under way until that one's last note.
fn check_crowding(notes: &[&Note], verdict: &mut Verdict) {
    let last_of_life: HashMap<_, _> = notes.iter().map(|note| (note.by, note.at)).collect();
    let mut running = HashMap::new();
    for note in notes {
        running.retain(|_, by| last_of_life[by] >= note.at);
        if note.event != Event::Started {
            running.remove(&note.attempt);
        } else if running.insert(note.attempt, note.by).is_none() && running.len() > SLOTS {
            let subject = format!("{}, with {:?}", describe_note(note), running.keys());
            verdict.add(Category::WrongFinalState, "it started beyond its pool's slots", subject);
        }
    }
}

fn check_stalls(looks: &[PoolLook], notes: &[&Note], verdict: &mut Verdict) {
    let is_idle = |look: &PoolLook| look.held < SLOTS && look.waiting > 0;
    let goes_on = |one: &PoolLook, next: &PoolLook| {
        let is_between =
            |note: &&Note| note.event == Event::Started && (one.at..next.at).contains(&note.at);
        is_idle(one)
            && is_idle(next)
            && next.at.duration_since(one.at) < LONGEST_GAP
            && !notes.iter().any(is_between)
    };
    for streak in looks.chunk_by(goes_on) {
        let (from, to) = (streak[0].at, streak[streak.len() - 1].at);
        if to.duration_since(from) >= STALL {
            verdict.add(
                Category::Unanswered,
                "the pool had a free slot while work waited",
                format!("from {from} to {to}"),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::worker::Life;

    fn rules(placing: &Placing) -> Vec<&'static str> {
        let mut verdict = Verdict::default();
        check(placing, &mut verdict);
        verdict.damage.iter().map(|damage| damage.rule).collect()
    }

    #[test]
    fn a_third_attempt_a_stall_and_a_trigger_without_a_run_are_damage() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let by = Life { executor: 0, life: 0 };
        let start = |attempt| Note {
            attempt,
            job: 1,
            shard: 0,
            purpose: None,
            by,
            at: at(attempt),
            event: Event::Started,
        };
        let mut placing =
            Placing { pooled: vec![1], notes: vec![start(1), start(2)], ..Placing::default() };
        assert!(rules(&placing).is_empty());
        placing.notes.push(start(3));
        placing.looks.extend((10..=30).map(|second| PoolLook {
            at: at(second),
            held: 1,
            waiting: 1,
        }));
        placing.triggers.push((at(0), true));
        let found = [
            "it started beyond its pool's slots",
            "the pool had a free slot while work waited",
            "not each delayed trigger has one run",
        ];
        assert_eq!(rules(&placing), found);
    }
}
