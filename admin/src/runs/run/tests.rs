use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::time::MINUTE;
use crate::jobs::job::Retry;
use crate::jobs::job::{JobSpec, Task};
use crate::runs::attempt::{Delivery, Event, Report};

/// A run, with what a transaction would do for it between messages.
#[derive(Clone)]
struct Subject {
    run: Run,
    retry: Retry,
    now: Millis,
}

impl Subject {
    fn new(shards: u32, retries: u32) -> Self {
        let job = Job {
            id: 1,
            revision: 1,
            group_id: 1,
            spec: JobSpec::new("g", "n", Task::Handler { name: "h".into() }),
            child_ids: Vec::new(),
            parent_ids: Vec::new(),
            awaited_ids: Vec::new(),
            task_changed_at: 0,
            author: String::new(),
            saved_at: 0,
            timetable: None,
        };
        let mut run = Run::new(&job, Cause::Schedule, 0, 0);
        run.fan_out(shards, 0);
        Self { run, retry: Retry { count: retries, ..Retry::default() }, now: 1 }
    }

    fn send(&mut self, index: usize, native: bool) {
        let journal = native.then(|| "j".to_owned());
        let delivery = Delivery { executor: "http://e/".into(), journal, ..Delivery::default() };
        self.run.attempts[index].send(delivery, self.now);
        self.settle();
    }

    fn tell(&mut self, index: usize, event: Event) {
        self.run.attempts[index].apply(event, None, self.now);
        self.settle();
    }

    fn kill(&mut self) {
        self.run.kill(&texts::killed_by("ann"), self.now);
        self.settle();
    }

    fn settle(&mut self) {
        self.run.settle(&self.retry, self.now);
    }

    fn states(&self) -> Vec<State> {
        self.run.attempts.iter().map(|attempt| attempt.state).collect()
    }
}

fn result(state: State) -> Event {
    let message = state.to_string();
    Event::Finished(Report {
        state,
        message: Text::plain(message),
        started_at: None,
        finished_at: None,
        triggered_at: None,
        may_hide_a_kill: false,
        quirk: None,
    })
}

#[test]
fn only_the_failed_shard_is_retried_and_the_run_succeeds_when_all_have() {
    let mut subject = Subject::new(2, 1);
    subject.send(0, true);
    subject.send(1, true);
    subject.tell(0, result(State::Succeeded));
    subject.tell(1, result(State::Failed));
    assert_eq!(subject.run.state, State::Waiting);
    assert_eq!((subject.run.attempts[2].shard, subject.run.attempts[2].number), (1, 2));
    subject.send(2, true);
    subject.tell(2, result(State::Succeeded));
    assert_eq!((subject.run.state, subject.run.reason), (State::Succeeded, None));
}

#[test]
fn a_run_reads_killed_only_once_it_has_stopped() {
    let mut subject = Subject::new(1, 3);
    subject.send(0, true);
    subject.tell(0, Event::Running { started_at: Some(1), progress: None });
    subject.kill();
    subject.tell(0, Event::StopDelivered);
    assert_eq!(subject.run.state, State::Running);
    subject.tell(0, result(State::Killed));
    assert_eq!(subject.states(), [State::Killed]);
    assert_eq!(subject.run.reason, Some(texts::killed_by("ann")));
}

#[test]
fn a_run_that_finished_before_the_kill_arrived_succeeded() {
    let mut subject = Subject::new(1, 0);
    subject.send(0, true);
    subject.kill();
    subject.tell(0, result(State::Succeeded));
    assert_eq!(subject.run.state, State::Succeeded);
}

#[test]
fn a_late_result_corrects_lost_and_cancels_the_unsent_retry() {
    let mut subject = Subject::new(1, 1);
    subject.send(0, true);
    subject.tell(0, Event::Forgotten(texts::journal_lost()));
    assert_eq!(subject.states(), [State::Lost, State::Waiting]);
    subject.tell(0, result(State::Succeeded));
    assert_eq!(subject.states(), [State::Succeeded, State::Skipped]);
    assert_eq!(subject.run.state, State::Succeeded);
    assert!(subject.run.attempts[0].lost_at.is_some());
}

#[derive(Debug, Clone)]
enum Step {
    Send { native: bool },
    Tell(Event),
    Kill,
    Pause,
}

fn step() -> impl Strategy<Value = Step> {
    let text = || Text::plain("text");
    let hidden_kill = Report {
        state: State::Failed,
        message: text(),
        started_at: None,
        finished_at: None,
        triggered_at: None,
        may_hide_a_kill: true,
        quirk: None,
    };
    let events = vec![
        Event::Chosen("text".into()),
        Event::NoneAnswered { tried: vec!["text".into()], cause: text() },
        Event::NoneIdle(text()),
        Event::Accepted,
        Event::NotDelivered(text()),
        Event::Withdrawn,
        Event::StopNotDelivered,
        Event::Unanswered(text()),
        Event::Returned(text()),
        Event::InDoubt(text()),
        Event::Refused(text()),
        Event::Discarded(text()),
        Event::Running { started_at: Some(1), progress: None },
        Event::StopDelivered,
        Event::Silent(text()),
        Event::Idle { has_log: None },
        Event::Busy,
        Event::Forgotten(text()),
        Event::Finished(hidden_kill),
        result(State::Succeeded),
        result(State::Failed),
        result(State::TimedOut),
        result(State::Killed),
        result(State::Lost),
    ];
    prop_oneof![
        12 => any::<bool>().prop_map(|native| Step::Send { native }),
        30 => prop::sample::select(events).prop_map(Step::Tell),
        1 => Just(Step::Kill),
        1 => Just(Step::Pause),
    ]
}

fn take(subject: &mut Subject, index: usize, step: Step) {
    match step {
        Step::Send { native } if subject.run.attempts[index].is_unsent() => {
            subject.send(index, native)
        }
        Step::Send { .. } => {}
        Step::Tell(event) => subject.tell(index, event),
        Step::Kill => subject.kill(),
        Step::Pause => {
            subject.run.wind_down(&texts::paused_by("ann"), true, subject.now);
            subject.settle();
        }
    }
}

fn check_step(before: &Run, after: &Run, retries: u32) -> Result<(), TestCaseError> {
    for (old, new) in before.attempts.iter().zip(&after.attempts) {
        if old.state.has_ended() && old.state != State::Lost {
            prop_assert_eq!(old, new, "an ended attempt changed");
        }
        if new.state == State::Killed && old.is_in_flight() {
            prop_assert!(!new.may_still_run && new.lost_at == old.lost_at, "silence is no kill");
        }
        if old.state == State::Lost {
            prop_assert!(new.state.has_ended() && new.lost_at.is_some(), "the loss was forgotten");
        }
    }
    let had_a_loss = before.attempts.iter().any(|attempt| attempt.state == State::Lost);
    if before.state.has_ended() {
        prop_assert!(after.state.has_ended());
        prop_assert!(
            after.state == before.state || (had_a_loss && before.state != State::Succeeded)
        );
    }
    if before.state.has_ended()
        || after.details.kill.is_some()
        || after.details.retries_stopped.is_some()
    {
        prop_assert_eq!(before.attempts.len(), after.attempts.len(), "a retry came too late");
    }
    prop_assert_eq!(after.state.has_ended(), after.wake_at().is_none());
    prop_assert!(
        !after.state.ended_without_success()
            || after.reason.as_ref().is_some_and(|r| !r.is_empty())
    );
    let mut every_shard_succeeded = true;
    for shard in 0..after.shards() {
        let tries: Vec<_> =
            after.attempts.iter().filter(|attempt| attempt.shard == shard).collect();
        prop_assert!(tries.len() <= retries as usize + 1);
        prop_assert!(tries.iter().filter(|attempt| !attempt.state.has_ended()).count() <= 1);
        every_shard_succeeded &= tries.iter().any(|attempt| attempt.state == State::Succeeded);
    }
    prop_assert_eq!(
        after.state == State::Succeeded,
        after.state.has_ended() && every_shard_succeeded
    );
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn any_order_and_repetition_of_messages_gives_one_true_answer(
        shards in 1..4_u32,
        retries in 0..3_u32,
        steps in prop::collection::vec((any::<prop::sample::Index>(), step()), 0..60),
    ) {
        let mut subject = Subject::new(shards, retries);
        for (index, step) in steps {
            subject.now += MINUTE;
            let (before, index) = (subject.run.clone(), index.index(subject.run.attempts.len()));
            if let (Step::Tell(event), Some(delivery)) = (&step, &before.attempts[index].delivery) {
                let mut attempt = before.attempts[index].clone();
                attempt.apply(event.clone(), Some(delivery.sent_at - 1), subject.now);
                prop_assert_eq!(&attempt, &before.attempts[index], "an earlier delivery had a say");
            }
            take(&mut subject, index, step.clone());
            check_step(&before, &subject.run, retries)?;

            // Probes are counted, so only they may tell twice.
            if !matches!(step, Step::Tell(Event::Silent(_) | Event::Unanswered(_) | Event::Idle { .. } | Event::Busy | Event::Forgotten(_))) {
                let mut repeated = subject.clone();
                take(&mut repeated, index, step);
                prop_assert_eq!(repeated.states(), subject.states());
                prop_assert_eq!(&repeated.run.reason, &subject.run.reason);
            }
        }
        // Whatever came before, an answer to each live attempt ends the run.
        while let Some(index) = subject.states().iter().position(|state| !state.has_ended()) {
            take(&mut subject, index, Step::Send { native: true });
            subject.tell(index, result(State::Failed));
        }
        prop_assert!(subject.run.state.has_ended());
    }
}
