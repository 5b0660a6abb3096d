//! Runs that are written just ahead of their due time.

use std::time::Duration;

use anyhow::{Context, Result};
use belfry_admin::base::Millis;
use belfry_admin::base::time::MINUTE;
use belfry_admin::runs::attempt::{Event, Notice, Report};
use belfry_admin::runs::duties::schedule::{self, Claim, Results};
use belfry_admin::runs::run::State;
use belfry_admin::texts::Text;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::{on_each_database, wait};
use serde_json::json;

use crate::rig::{Rig, START, each, every, job_body};

const DUE: Millis = START + MINUTE;
const AHEAD: Millis = 10;
const MOMENT: Duration = Duration::from_millis(20);

async fn prepare(rig: &Rig) -> Result<Claim> {
    rig.clock.advance(MINUTE - AHEAD);
    let tx = rig.node().live_store.begin().await?;
    Claim::prepare(rig.node(), tx, DUE, Results::MayLag).await?.context("nothing was claimed")
}

on_each_database!(nothing_is_seen_or_sent_before_the_due_time);
async fn nothing_is_seen_or_sent_before_the_due_time(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(60)})).await?;
    let claim = prepare(&rig).await?;
    assert!(rig.runs_of(job).await?.is_empty());
    assert!(!claim.commit_on_time(rig.node()).await?, "the clock stands still");
    rig.settle().await?;
    assert!(rig.runs_of(job).await?.is_empty() && executor.received().is_empty());

    rig.act(&format!("/jobs/{job}/pause")).await?;
    rig.jump(MINUTE).await?;
    assert!(rig.runs_of(job).await?.is_empty() && executor.received().is_empty());
    Ok(())
}

on_each_database!(a_pause_is_acknowledged_only_after_a_claim_that_holds_the_job);
async fn a_pause_is_acknowledged_only_after_a_claim_that_holds_the_job(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(60)})).await?;
    let claim = prepare(&rig).await?;
    let pause = async {
        rig.post(&format!("/jobs/{job}/pause"), json!({})).await?;
        anyhow::Ok(rig.node().now())
    };
    let commit = async {
        rig.get(&format!("/jobs/{job}")).await?;
        rig.clock.advance(AHEAD);
        Ok(claim.commit_on_time(rig.node()).await?)
    };
    assert_eq!(tokio::try_join!(pause, commit)?, (DUE, true));
    rig.jump(2 * MINUTE).await?;
    let runs = rig.runs_of(job).await?;
    assert_eq!(each(&runs, "due_at"), json!(["2027-01-01T00:01:00Z"]));
    assert_eq!(json!(executor.received()), each(&runs, "id"));
    assert_eq!(executor.last_trigger()?.log_date_time, DUE);
    Ok(())
}

on_each_database!(a_run_that_ends_just_before_the_due_time_is_not_in_the_way);
async fn a_run_that_ends_just_before_the_due_time_is_not_in_the_way(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let discards = json!({"schedule": every(60), "blocking": "discard_later", "max_concurrent": 1});
    let covers = json!({"schedule": every(60), "blocking": "cover_early"});
    let jobs = [rig.job("discards", discards).await?, rig.job("covers", covers).await?];
    let runs = [rig.trigger(jobs[0]).await?, rig.trigger(jobs[1]).await?];
    let claim = prepare(&rig).await?;
    rig.clock.advance(AHEAD);
    assert!(claim.commit_on_time(rig.node()).await?);

    // One message keeps the recorder waiting, so that the results are still in the inbox.
    let mut obstacle = rig.node().store.begin().await?;
    obstacle.lock_jobs(&jobs).await?;
    let report = Report {
        state: State::Failed,
        message: Text::plain("it broke"),
        started_at: None,
        finished_at: None,
        triggered_at: None,
        may_hide_a_kill: true,
        quirk: None,
    };
    for event in [Event::Busy, Event::Finished(report)] {
        let notice =
            |attempt_id| Notice { attempt_id, sent_at: None, event: event.clone(), left_at: None };
        assert!(!rig.node().dispatcher.record(runs.map(notice).into(), None, MOMENT).await);
    }
    tokio::try_join!(schedule::pass(rig.node()), obstacle.commit())?;
    rig.settle().await?;
    for job in jobs {
        assert_eq!(each(&rig.runs_of(job).await?, "state"), json!(["failed", "queued"]));
    }
    Ok(())
}

#[tokio::test]
async fn results_do_not_give_way_to_a_crowd_that_a_hung_executor_holds_up() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = |number| job_body(&format!("job {number}"), json!({"schedule": every(60)}));
    rig.post("/apply", json!({"jobs": Vec::from_iter((0..100).map(job))})).await?;
    let gate = executor.script().gate.clone();
    let _hang = gate.write().await;
    rig.clock.advance(MINUTE);
    schedule::pass(rig.node()).await?;
    let link = &rig.node().dispatcher;
    wait::until("a pause", async || Ok((!link.is_in_burst()).then_some(()))).await?;
    assert!(!link.is_unresponsive(&executor.address), "no trigger has timed out yet");
    Ok(())
}

on_each_database!(a_crowd_is_claimed_ahead_in_several_batches);
async fn a_crowd_is_claimed_ahead_in_several_batches(engine: Engine) -> Result<()> {
    assert_eq!(sent_by_one_claim::<4>(engine).await?, 600);
    Ok(())
}

#[tokio::test]
async fn no_more_is_claimed_ahead_than_the_executors_have_room_for() -> Result<()> {
    assert_eq!(sent_by_one_claim::<1>(Sqlite).await?, 256);
    Ok(())
}

/// Of 600 jobs, all of which must be sent once in the end.
async fn sent_by_one_claim<const EXECUTORS: usize>(engine: Engine) -> Result<usize> {
    let rig = Rig::start(engine).await?;
    let executors: [_; EXECUTORS] = rig.executors().await?;
    let received = || executors.iter().map(|executor| executor.received().len()).sum::<usize>();
    let job = |number| job_body(&format!("job {number}"), json!({"schedule": every(60)}));
    rig.post("/apply", json!({"jobs": Vec::from_iter((0..600).map(job))})).await?;
    let claim = prepare(&rig).await?;
    rig.clock.advance(AHEAD);
    assert!(claim.commit_on_time(rig.node()).await?);
    rig.node().dispatcher.settled().await;
    let sent_at_once = received();
    rig.settle().await?;
    assert_eq!(received(), 600);
    Ok(sent_at_once)
}

#[tokio::test]
async fn a_run_that_was_written_ahead_is_as_late_as_its_trigger_left() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executors: [_; 1] = rig.executors().await?;
    rig.job("job", json!({"schedule": every(60)})).await?;
    let claim = prepare(&rig).await?;
    rig.clock.advance(AHEAD + 40);
    assert!(claim.commit_on_time(rig.node()).await?);
    rig.settle().await?;
    rig.finish(1, 200, "").await?;
    assert_eq!(rig.run(1).await?["lateness_ms"], 40);
    let hours = crate::rig::items(&rig.get("/trends").await?);
    assert_eq!(hours.last().context("an hour")?["worst_lateness_ms"], 40);
    Ok(())
}
