//! Random histories of trouble, relief and people's actions, and what must have been told of them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::causes::NEW_CAUSES_AN_HOUR;
use super::*;
use crate::texts::Text;

const POLICY: Policy =
    Policy { remind_after: Some(HOUR), every_failure: false, is_paused: false, is_deleted: false };
/// One for each time that trouble has lasted, the new causes, and an opening, an end and a flap.
const MOST_IN_AN_HOUR: usize = (HOUR / LASTING) as usize + NEW_CAUSES_AN_HOUR + 4;
/// Closing, for one, is told, and so are the next opening, its end, and that one's flapping.
const MOST_FOR_AN_ACTION: usize = 4 + NEW_CAUSES_AN_HOUR;

#[derive(Debug, Clone)]
enum Step {
    Trouble { cause: String },
    Recovery,
    Acknowledge,
    Silence(Millis),
    Close,
}

#[derive(Default)]
struct History {
    incident: Option<Incident>,
    told: Vec<(Millis, Event)>,
    actions: Vec<Millis>,
    is_in_trouble: bool,
    /// Since when there is trouble that has been neither told nor acknowledged.
    untold_since: Option<Millis>,
    silent_until: Millis,
}

impl History {
    fn hear(&mut self, event: Option<Event>, at: Millis) {
        self.told.extend(event.map(|event| (at, event)));
        if event.is_some_and(|event| !event.is_an_end()) {
            self.untold_since = None;
        }
    }

    fn wait_until(&mut self, now: Millis) {
        let mut clock = self.told.last().map_or(0, |told| told.0);
        while let Some(incident) = &mut self.incident
            && let Some(at) = incident.wake_at().filter(|&at| at <= now)
        {
            clock = clock.max(at);
            let event = incident.tick(POLICY, clock);
            self.hear(event, clock);
        }
    }

    fn take(&mut self, step: Step, subject: Subject, now: Millis) {
        let mark = |at| Mark { by: "ann".into(), at };
        let open = self.incident.as_mut().filter(|incident| incident.is_open());
        let event = match (step, open) {
            (Step::Trouble { cause }, _) => return self.record_trouble(cause, subject, now),
            (_, None) => None,
            (Step::Recovery, Some(incident)) => {
                (self.is_in_trouble, self.untold_since) = (false, None);
                incident
                    .record_event(IncidentEvent::Recovery(Ending::Succeeded { run_id: 1 }), now);
                incident.tick(POLICY, now)
            }
            (Step::Acknowledge, Some(incident)) => {
                (incident.acknowledged, self.untold_since) = (Some(mark(now)), None);
                None
            }
            (Step::Silence(time), Some(incident)) => {
                self.actions.push(now);
                self.silent_until = now + time;
                incident.silence(mark(now + time));
                None
            }
            (Step::Close, Some(incident)) => {
                self.actions.push(now);
                (self.is_in_trouble, self.untold_since, self.silent_until) = (false, None, 0);
                incident.close(Ending::ByHand { by: "ann".into() }, now)
            }
        };
        self.hear(event, now);
    }

    fn record_trouble(&mut self, cause: String, subject: Subject, now: Millis) {
        if !std::mem::replace(&mut self.is_in_trouble, true) {
            self.untold_since = Some(now);
        }
        let kind = if subject.job_id().is_some() { Kind::Failed } else { Kind::NoExecutors };
        let trouble = Trouble::new(kind, Text::plain(cause), now);
        let event = match &mut self.incident {
            Some(incident) if incident.covers(&trouble, now) => {
                incident.record_trouble(trouble, POLICY, now)
            }
            _ => {
                self.incident = Some(Incident::open(1, subject, trouble, POLICY, now));
                Some(Event::Opened)
            }
        };
        self.hear(event, now);
    }
}

fn steps() -> impl Strategy<Value = Vec<(Millis, Step)>> {
    let step = prop_oneof![
        30 => Just(Step::Trouble { cause: "the usual".into() }),
        10 => "[g-z]{6}".prop_map(|cause| Step::Trouble { cause }),
        30 => Just(Step::Recovery),
        2 => Just(Step::Acknowledge),
        1 => (1..3 * HOUR).prop_map(Step::Silence),
        1 => Just(Step::Close),
    ];
    let pause = prop_oneof![20 => 1..MINUTE, 10 => 1..2 * LASTING, 1 => 1..2 * HOUR];
    prop::collection::vec((pause, step), 1..300)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn no_trouble_lasts_five_minutes_untold_and_none_floods(
        steps in steps(),
        subject in prop_oneof![Just(Subject::Job(1)), Just(Subject::Group(1))],
    ) {
        let (mut history, mut now) = (History::default(), 0);
        for (pause, step) in steps {
            now += pause;
            history.wait_until(now);
            let due = history.untold_since.map(|since| history.silent_until.max(since + 5 * MINUTE));
            prop_assert!(due.is_none_or(|due| now < due), "untold at {now}: {:?}", history.told);
            history.take(step, subject, now);
        }
        for &(start, _) in &history.told {
            let told = history.told.iter().filter(|told| (start..start + HOUR).contains(&told.0));
            let actions = history.actions.iter().filter(|at| (start - HOUR..start + HOUR).contains(at));
            prop_assert!(told.count() <= MOST_IN_AN_HOUR + MOST_FOR_AN_ACTION * actions.count());
        }
    }
}
