//! Each test starts from sound evidence, damages it, and names the rule that must object.

use std::ops::Range;

use jiff::Timestamp;

use super::Category::{self, AnsweredTwice, StartedTwice, Unanswered, WrongFinalState};
use super::compare;
use crate::evidence::{Attempt, Cause, Evidence, Missed, Run, State};
use crate::faults::{Fault, KINDS};
use crate::jobs::{Blocking, Job, Misfire};
use crate::worker::{Event, Life, Note, Purpose};

const JOB: i64 = 1;
const CHILD: i64 = 2;
const EXECUTOR: &str = "http://127.0.0.1:1/";

fn at(seconds: f64) -> Timestamp {
    Timestamp::from_millisecond((seconds * 1_000.0) as i64).unwrap()
}

/// Runs 0, 1 and 2 of one job, each due at that second and succeeding 0.2 s later.
fn sound() -> Evidence {
    let mut evidence = Evidence {
        jobs: [(JOB, Job::default())].into(),
        seconds: 0..3,
        paused_at: at(50.0),
        executors: [(EXECUTOR.into(), 0)].into(),
        ..Evidence::default()
    };
    (0..3).for_each(|id| evidence.add_success(id, JOB, id as f64));
    evidence
}

impl Evidence {
    fn add_success(&mut self, id: i64, job_id: i64, due: f64) {
        let (state, reason) = (State::Succeeded, Some("a reason".into()));
        let (due_at, finished_at) = (at(due), Some(at(due + 0.2)));
        let run = Run {
            id,
            root_id: id,
            job_id,
            state,
            reason,
            shards: 1,
            scheduled_for: due_at,
            due_at,
            finished_at,
            ..Run::default()
        };
        self.runs.push(run);
        self.add_try(self.runs.len() - 1, id, due);
    }

    fn add_try(&mut self, run: usize, id: i64, sent: f64) {
        let run = &mut self.runs[run];
        let number = run.attempts.len() as u32 + 1;
        run.attempts.push(Attempt {
            id,
            number,
            executor: Some(EXECUTOR.into()),
            state: State::Succeeded,
            sent_at: Some(at(sent)),
            finished_at: Some(at(sent + 0.2)),
            ..Attempt::default()
        });
        let (job, due_at, run, by) =
            (run.job_id, run.due_at, run.id, Life { executor: 0, life: 1 });
        self.notes.extend([(0.1, Event::Started), (0.2, Event::Succeeded)].map(
            |(after, event)| Note {
                attempt: id,
                job,
                shard: 0,
                purpose: Some(Purpose { run, number, due_at }),
                by,
                at: at(sent + after),
                event,
            },
        ));
    }

    fn job(&mut self) -> &mut Job {
        self.jobs.get_mut(&JOB).unwrap()
    }

    fn record(&mut self, run: usize, state: State) {
        self.runs[run].state = state;
        self.runs[run].attempts[0].state = state;
    }

    fn lose(&mut self, run: usize, when: f64) {
        self.record(run, State::Lost);
        self.runs[run].attempts[0].lost_at = Some(at(when));
    }

    fn end_of(&mut self, attempt: i64) -> &mut Note {
        self.notes.iter_mut().find(|n| n.attempt == attempt && n.event != Event::Started).unwrap()
    }

    fn never_start(&mut self, attempt: i64) {
        self.notes.retain(|note| note.attempt != attempt);
    }

    /// Replaces the faults with this one.
    fn strike(&mut self, name: &str, seconds: Range<f64>) {
        let kind = KINDS.iter().find(|kind| kind.name == name).unwrap();
        let during = at(seconds.start)..at(seconds.end);
        self.faults = vec![Fault { kind, target: 0, life: 1, during }];
    }

    fn damage(&mut self) -> Vec<(Category, &'static str)> {
        self.notes.sort_by_key(|note| note.at);
        compare(self).damage.iter().map(|damage| (damage.category, damage.rule)).collect()
    }

    #[track_caller]
    fn is_sound(&mut self) {
        assert_eq!(self.damage(), []);
    }

    #[track_caller]
    fn is_wrong(&mut self, rule: &str) {
        assert_eq!(self.damage(), [(WrongFinalState, rule)]);
    }
}

#[test]
fn sound_evidence_has_no_damage() {
    sound().is_sound();
    assert_eq!(compare(&sound()).due_times, 3);
}

#[test]
fn a_due_time_without_a_record_is_unanswered_wherever_it_lies() {
    for run in 0..3 {
        let mut evidence = sound();
        evidence.runs.remove(run);
        evidence.never_start(run as i64);
        assert_eq!(evidence.damage(), [(Unanswered, "the due time has no record")]);
    }
    let mut evidence = sound();
    evidence.add_success(4, JOB, 4.0);
    assert_eq!(evidence.damage(), [(Unanswered, "the due time has no record")]);
}

#[test]
fn a_run_that_never_ended_is_unanswered() {
    let mut evidence = sound();
    evidence.record(1, State::Running);
    assert_eq!(evidence.damage(), [(Unanswered, "the run never ended")]);
}

#[test]
fn a_second_record_or_a_second_start_is_reported() {
    let mut evidence = sound();
    evidence.add_success(9, JOB, 1.0);
    assert_eq!(evidence.damage(), [(AnsweredTwice, "the due time has several records")]);
    let mut evidence = sound();
    evidence.notes.push(Note { at: at(9.0), ..evidence.notes[0] });
    assert_eq!(evidence.damage(), [(StartedTwice, "the handler started more than once")]);
}

#[test]
fn a_missed_stretch_answers_its_due_times_if_the_policy_allows_it() {
    let mut evidence = sound();
    evidence.runs.push(Run {
        id: 3,
        state: State::Skipped,
        cause: Cause::Misfire,
        missed: Some(Missed { count: 2, last_scheduled_for: at(4.0) }),
        scheduled_for: at(3.0),
        due_at: at(3.0),
        finished_at: Some(at(10.5)),
        attempts: Vec::new(),
        ..evidence.runs[0].clone()
    });
    evidence.seconds.end = 5;
    evidence.is_sound();
    evidence.job().misfire = Misfire::FireAll;
    evidence.is_wrong("it skips a due time that its policy would run");
    evidence.job().misfire = Misfire::Skip;
    evidence.runs[0].cause = Cause::Misfire;
    evidence.is_wrong("it was caught up, though the misfire policy is skip");
    evidence.runs[0].cause = Cause::Schedule;
    evidence.runs[3].scheduled_for = at(2.0);
    let overlap = (AnsweredTwice, "the due time has several records");
    assert_eq!(evidence.damage(), [overlap, (WrongFinalState, "the missed stretch is miscounted")]);
}

#[test]
fn a_state_must_be_the_handlers_own() {
    for (state, rule) in [
        (State::Failed, "failed, but its handler did not"),
        (State::Skipped, "skipped, but its handler started"),
        (State::Killed, "killed, though nothing kills it"),
        (State::TimedOut, "timed out, but no timeout had stopped its handler"),
    ] {
        let mut evidence = sound();
        evidence.record(1, state);
        evidence.is_wrong(rule);
    }
    let mut evidence = sound();
    evidence.end_of(1).event = Event::Failed;
    evidence.is_wrong("succeeded, but its handler did not");
    evidence.runs[1].attempts[0].state = State::Failed;
    evidence.is_wrong("the run's state does not follow from its attempts");
    evidence.record(1, State::Failed);
    evidence.is_sound();
    evidence.runs[1].reason = None;
    evidence.is_wrong("it gives no reason");
}

#[test]
fn a_run_reads_killed_only_once_its_handler_has_stopped() {
    let mut evidence = sound();
    evidence.job().blocking = Blocking::CoverEarly;
    evidence.record(1, State::Killed);
    evidence.end_of(1).event = Event::Stopped;
    evidence.is_sound();
    evidence.end_of(1).at = at(1.3);
    evidence.is_wrong("killed, but its handler had not been stopped");
}

#[test]
fn a_run_that_was_never_sent_needs_a_cause() {
    let mut evidence = sound();
    evidence.never_start(1);
    evidence.runs[1].attempts[0].executor = None;
    evidence.record(1, State::Failed);
    evidence.is_wrong("failed unsent, though an executor was there");
    evidence.record(1, State::Skipped);
    evidence.is_wrong("skipped without a cause");
    evidence.paused_at = at(1.1);
    evidence.is_sound();
}

#[test]
fn a_start_must_match_a_record() {
    let mut evidence = sound();
    evidence.notes[0].purpose = Some(Purpose { run: 0, number: 1, due_at: at(7.0) });
    evidence.is_wrong("the handler was given another run, due time or shard");
    let mut evidence = sound();
    evidence.notes[0].by.executor = 1;
    evidence.is_wrong("it ran on another executor");
    let mut evidence = sound();
    evidence.notes.push(Note { attempt: 9, purpose: None, ..evidence.notes[0] });
    evidence.is_wrong("a handler started an attempt that has no record");
}

#[test]
fn a_loss_needs_a_fault_of_its_executor_at_that_time() {
    let mut evidence = sound();
    evidence.never_start(2);
    evidence.lose(2, 30.0);
    for (name, during) in [
        ("all admins out", 1.0..99.0),
        ("database killed", 1.0..20.0),
        ("executor killed", 31.0..32.0),
        ("executor slow", 1.0..40.0),
        ("executor's clock far ahead", 1.0..40.0),
        ("requests to an executor dropped", 1.0..9.0),
    ] {
        evidence.strike(name, during);
        evidence.is_wrong("lost, and no fault explains it");
    }
    for name in ["executor killed", "executor cut off for long"] {
        evidence.strike(name, 1.0..40.0);
        evidence.is_sound();
    }
}

#[test]
fn a_loss_that_was_corrected_still_needs_a_fault() {
    let mut evidence = sound();
    evidence.runs[2].attempts[0].lost_at = Some(at(30.0));
    evidence.is_wrong("lost, and no fault explains it");
}

#[test]
fn a_handler_that_ended_stays_lost_only_if_its_result_was_destroyed() {
    let journalled = "left lost, though its handler ended and its result was journalled";
    let mut evidence = sound();
    evidence.lose(2, 30.0);
    evidence.strike("executor killed", 2.3..4.0);
    evidence.is_sound();
    evidence.strike("executor killed", 20.0..22.0);
    evidence.is_wrong(journalled);
    evidence.strike("executor killed and wiped", 20.0..22.0);
    evidence.is_sound();

    // A later result got through before the wipe.
    evidence.add_success(3, JOB, 3.0);
    evidence.end_of(3).at = at(19.0);
    evidence.is_wrong(journalled);
    // The job's next attempt started before the kill.
    evidence.strike("executor killed", 3.5..4.0);
    evidence.is_wrong(journalled);
}

#[test]
fn a_handler_without_an_end_must_have_been_killed() {
    let mut evidence = sound();
    evidence.notes.pop();
    evidence.lose(2, 30.0);
    evidence.strike("executor frozen for long", 2.15..40.0);
    evidence.is_wrong("left lost, but its executor lived on");
    evidence.strike("executor killed", 2.15..4.0);
    evidence.is_sound();
}

#[test]
fn a_retry_follows_a_failure_and_nothing_else() {
    let mut evidence = sound();
    evidence.job().retries = 1;
    evidence.record(1, State::Failed);
    evidence.end_of(1).event = Event::Failed;
    evidence.is_wrong("a retry is missing");
    evidence.add_try(1, 9, 5.0);
    evidence.runs[1].state = State::Succeeded;
    evidence.is_sound();
    evidence.job().retries = 0;
    evidence.is_wrong("it was retried too often");
    evidence.record(1, State::Succeeded);
    evidence.end_of(1).event = Event::Succeeded;
    evidence.is_wrong("it was retried without having failed");
}

#[test]
fn a_broadcast_needs_every_shard() {
    let mut evidence = sound();
    evidence.runs[1].shards = 2;
    evidence.is_wrong("a shard has no attempt");
}

#[test]
fn a_child_starts_once_for_each_success() {
    let rule = "its child did not start exactly once for a success";
    let mut evidence = sound();
    evidence.jobs.insert(CHILD, Job { parents: vec![JOB], ..Job::default() });
    let add_child = |evidence: &mut Evidence, parent: i64| {
        evidence.add_success(evidence.runs.len() as i64, CHILD, parent as f64);
        let child = evidence.runs.last_mut().unwrap();
        (child.cause, child.root_id) = (Cause::Parent, parent);
    };
    add_child(&mut evidence, 0);
    add_child(&mut evidence, 1);
    evidence.is_wrong(rule);
    add_child(&mut evidence, 2);
    evidence.is_sound();
    add_child(&mut evidence, 2);
    evidence.is_wrong(rule);
    evidence.runs[6].root_id = 99;
    evidence.is_wrong("the child has no parent");
    evidence.runs[6].root_id = 2;
    evidence.record(2, State::Failed);
    evidence.end_of(2).event = Event::Failed;
    evidence.is_wrong(rule);
    evidence.runs.truncate(5);
    evidence.notes.retain(|note| note.attempt < 5);
    evidence.is_wrong("its child was not recorded as skipped");
}

#[test]
fn max_concurrent_holds_apart_from_lost_attempts() {
    let mut evidence = sound();
    evidence.job().max_concurrent = Some(1);
    evidence.is_sound();
    evidence.end_of(1).at = at(2.15);
    evidence.is_wrong("it started beyond the job's max_concurrent");
    evidence.runs[1].attempts[0].lost_at = Some(at(30.0));
    evidence.strike("executor cut off for long", 1.0..40.0);
    evidence.is_sound();
}

#[test]
fn a_join_starts_only_once_all_its_parents_have_succeeded() {
    const JOIN: i64 = 3;
    let mut evidence = sound();
    evidence.jobs.insert(CHILD, Job { parents: vec![JOB], ..Job::default() });
    evidence.jobs.insert(JOIN, Job { parents: vec![JOB, CHILD], ..Job::default() });
    for (id, (root_id, job)) in (3..).zip((0..3).flat_map(|root| [(root, CHILD), (root, JOIN)])) {
        evidence.add_success(id, job, root_id as f64);
        let run = evidence.runs.last_mut().unwrap();
        (run.cause, run.root_id) = (Cause::Parent, root_id);
    }
    evidence.is_sound();
    evidence.record(3, State::Failed);
    evidence.end_of(3).event = Event::Failed;
    let early = (WrongFinalState, "its child did not start exactly once for a success");
    assert_eq!(evidence.damage(), [early, early]);
}

#[test]
fn an_operator_kills_only_the_run_that_was_named() {
    let mut evidence = sound();
    evidence.record(1, State::Killed);
    evidence.end_of(1).event = Event::Stopped;
    evidence.operator.kills.insert(0);
    evidence.runs[1].attempts[0].message = "killed along with run 0: it must".into();
    evidence.is_wrong("killed, though nothing kills it");
    evidence.operator.kills.insert(1);
    evidence.is_sound();
}

#[test]
fn a_stock_executor_may_lose_a_trigger_in_doubt_but_no_result() {
    let rule = "lost on a stock executor, and no fault explains it";
    let mut evidence = sound();
    evidence.job().is_stock = true;
    evidence.notes.iter_mut().for_each(|note| note.purpose = None);
    evidence.is_sound();
    evidence.lose(2, 120.0);
    evidence.strike("admin killed", 2.0..4.0);
    evidence.is_wrong(rule);
    evidence.never_start(2);
    evidence.is_sound();
    evidence.strike("admin killed", 60.0..62.0);
    evidence.is_wrong(rule);
    evidence.record(2, State::Failed);
    evidence.is_wrong(rule);
}
