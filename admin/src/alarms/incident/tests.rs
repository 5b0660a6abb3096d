use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::texts::Text;

const POLICY: Policy =
    Policy { remind_after: Some(HOUR), every_failure: false, is_paused: false, is_deleted: false };

/// The messages of a job whose runs end like this, each so long after the last, and then succeed.
fn messages(runs: &[(Millis, bool)]) -> Vec<(Millis, Event)> {
    let (mut latest, mut told, mut now) = (None::<Incident>, Vec::new(), 0);
    for &(pause, fails) in runs.iter().chain(&[(1, false), (2 * FLAP_WINDOW, false)]) {
        now += pause;
        while let Some(incident) = &mut latest
            && let Some(at) = incident.wake_at().filter(|&at| at < now)
        {
            told.extend(incident.tick(POLICY, at).map(|event| (at, event)));
        }
        let trouble = Trouble::new(Kind::Failed, Text::default(), now);
        let event = match &mut latest {
            Some(incident) if !fails => {
                incident
                    .record_event(IncidentEvent::Recovery(Ending::Succeeded { run_id: 1 }), now);
                incident.tick(POLICY, now)
            }
            None if !fails => None,
            Some(incident) if incident.covers(&trouble, now) => {
                incident.record_trouble(trouble, POLICY, now)
            }
            _ => {
                latest = Some(Incident::open(1, Subject::Job(1), trouble, POLICY, now));
                Some(Event::Opened)
            }
        };
        told.extend(event.map(|event| (now, event)));
    }
    told
}

#[test]
fn a_job_that_flaps_for_half_an_hour_gives_four_messages() {
    let runs: Vec<_> = (0..30).map(|minute| (MINUTE, minute % 2 == 0)).collect();
    let expected = [
        (MINUTE, Event::Opened),
        (2 * MINUTE, Event::Recovered),
        (3 * MINUTE, Event::Flapping),
        (30 * MINUTE + FLAP_WINDOW, Event::Recovered),
    ];
    assert_eq!(messages(&runs), expected);
}

#[test]
fn trouble_after_a_calm_ends_the_acknowledgement_and_a_new_kind_is_told_once() {
    let trouble = |kind| Trouble::new(kind, Text::default(), 0);
    let mut incident = Incident::open(1, Subject::Job(1), trouble(Kind::Failed), POLICY, 0);
    incident.is_flapping = true;
    for (kind, event) in [
        (Kind::Failed, None),
        (Kind::Overdue, Some(Event::Worsened)),
        (Kind::Failed, None),
        (Kind::Overdue, None),
    ] {
        incident.acknowledged = Some(Mark { by: "ann".into(), at: 0 });
        incident.record_event(IncidentEvent::Recovery(Ending::Succeeded { run_id: 1 }), 0);
        assert_eq!(incident.record_trouble(trouble(kind), POLICY, 0), event);
        assert_eq!(
            (incident.trouble.kind, incident.wake_at()),
            (kind, Some(if event.is_some() { HOUR } else { LASTING }))
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn every_alarm_gets_its_recovery(
        runs in prop::collection::vec((prop_oneof![1..MINUTE, 1..2 * HOUR], any::<bool>()), 1..200),
    ) {
        let told = messages(&runs);
        prop_assert_eq!(told.is_empty(), runs.iter().all(|run| !run.1));
        let mut is_open = false;
        for (_, event) in told {
            prop_assert_eq!(is_open, !matches!(event, Event::Opened | Event::Flapping));
            is_open = event != Event::Recovered;
        }
        prop_assert!(!is_open);
    }
}
