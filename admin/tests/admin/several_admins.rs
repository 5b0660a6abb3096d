//! What keeps a further admin cheap, and that it still steps in.

use anyhow::Result;
use belfry_admin::base::time::MINUTE;
use belfry_admin::db::Counter;
use belfry_admin::runs::attempt::{Event, Notice};
use belfry_admin::runs::dispatch::Inbound;
use belfry_admin::runs::duties::{complete, schedule};
use belfry_admin::server::poller;
use belfry_trials::database::Engine;
use belfry_trials::{on_each_database, on_each_server};
use futures_util::FutureExt;
use serde_json::json;

use crate::rig::{Rig, START, every};

on_each_server!(an_admin_stands_by_until_the_one_with_the_turn_is_late);
async fn an_admin_stands_by_until_the_one_with_the_turn_is_late(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(60)})).await?;
    let mut frozen = rig.node().store.begin().await?;
    assert!(frozen.try_lock(Counter::ClaimTurn).await?);
    let runs_after = async |time| {
        rig.clock.advance(time);
        schedule::pass(rig.node()).await?;
        anyhow::Ok(rig.runs_of(job).await?.len())
    };
    assert_eq!(
        [runs_after(MINUTE).await?, runs_after(249).await?, runs_after(1).await?],
        [0, 0, 1]
    );

    // It takes over at the first due time that it finds left, and is punctual from then on.
    frozen.commit().await?;
    assert_eq!([runs_after(MINUTE - 250).await?, runs_after(250).await?], [1, 2]);
    assert_eq!(runs_after(MINUTE - 250).await?, 3);
    Ok(())
}

on_each_database!(the_poller_wakes_only_a_duty_that_has_work);
async fn the_poller_wakes_only_a_duty_that_has_work(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let job = rig.job("job", json!({})).await?;
    rig.post(&format!("/jobs/{job}/trigger"), json!({"at": "2027-01-01T00:01:00Z"})).await?;
    let hints = &rig.node().hints;
    let woken =
        || [&hints.triggers, &hints.flows].map(|hint| hint.notified().now_or_never().is_some());
    woken();
    for expected in [[false, false], [true, false]] {
        poller::pass(rig.node()).await?;
        assert_eq!(woken(), expected);
        rig.clock.advance(MINUTE);
    }
    Ok(())
}

on_each_server!(an_acceptance_after_the_result_is_stored_if_the_trigger_left_late);
async fn an_acceptance_after_the_result_is_stored_if_the_trigger_left_late(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.finish(run, 200, "").await?;
    for (after, lateness) in [(49, 0), (50, 50)] {
        let (sent_at, left_at) = (Some(START), Some(START + after));
        let accepted = Notice { attempt_id: run, sent_at, event: Event::Accepted, left_at };
        complete::record(rig.node(), &[Inbound::unawaited(vec![accepted])]).await?;
        assert_eq!(rig.run(run).await?["lateness_ms"], lateness);
    }
    Ok(())
}
