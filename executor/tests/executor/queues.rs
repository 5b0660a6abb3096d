//! Block strategies, repeats, kills, timeouts and bounds.

use belfry_common::native::RunContext;
use belfry_common::wire::{self, BlockStrategy};
use serde_json::json;

use crate::support::*;

fn echo_with(strategy: BlockStrategy, log_id: i64) -> Trigger {
    Trigger { executor_block_strategy: strategy, ..trigger(1, log_id, "echo") }
}

#[tokio::test]
async fn a_job_runs_its_attempts_in_order_and_holds_up_no_other_job() {
    let rig = Rig::start().await;
    let first = rig.hang(1, 1).await;
    let queued = [trigger(1, 2, "echo"), trigger(1, 3, "echo")];
    rig.caller.offer_all(&queued).await;
    rig.run(&trigger(2, 4, "echo"), Outcome::Succeeded, "").await;
    assert_eq!(rig.caller.status(&first).await.phase, Phase::Running);
    assert_eq!(rig.caller.status(&queued[0]).await.phase, Phase::Queued);
    assert!(rig.caller.call(route::IDLE_BEAT, json!({"jobId": 1})).await.is_err());

    rig.caller.kill(&first).await;
    let results = rig.admin.results(4).await;
    assert_eq!(results.iter().map(|result| result.log_id).collect::<Vec<_>>(), [4, 1, 2, 3]);
    let (second, third) = (results[2].belfry.unwrap(), results[3].belfry.unwrap());
    assert!(second.finished_at <= third.started_at.unwrap());
    until("the acknowledgement", async || {
        (rig.caller.status(&first).await.phase == Phase::Acknowledged).then_some(())
    })
    .await;
    assert_eq!(rig.caller.call(route::IDLE_BEAT, json!({"jobId": 1})).await, Ok(()));
}

#[tokio::test]
async fn a_discarded_trigger_stays_discarded_once_the_job_is_idle() {
    let rig = Rig::start().await;
    let first = rig.hang(1, 1).await;
    let later = echo_with(BlockStrategy::DiscardLater, 2);
    let verdict = rig.caller.offer(&later).await;
    assert!(matches!(verdict, Verdict::Discarded { .. }));
    rig.caller.kill(&first).await;
    rig.admin.result(1).await;
    assert_eq!(rig.caller.offer(&later).await, verdict);
    rig.run(&echo_with(BlockStrategy::DiscardLater, 3), Outcome::Succeeded, "").await;
}

#[tokio::test]
async fn the_victims_of_cover_early_name_the_run_that_covered_them() {
    let rig = Rig::start().await;
    let first = rig.hang(1, 1).await;
    rig.caller.send(&trigger(1, 2, "echo")).await;
    let belfry = Some(RunContext { run_id: 77, due_at: 0, attempt: 1, lists_items: false });
    let cover = Trigger { belfry, ..echo_with(BlockStrategy::CoverEarly, 3) };
    assert!(!rig.run(&cover, Outcome::Succeeded, "").await.contains("covered"));
    for (log_id, started) in [(1, true), (2, false)] {
        let result = rig.admin.expect(log_id, Outcome::Killed, "covered by the later run 77").await;
        assert_eq!(result.belfry.unwrap().started_at.is_some(), started);
    }
    assert!(rig.caller.log(&first).await.contains("covered"));
}

#[tokio::test]
async fn a_repeated_trigger_never_starts_again() {
    let rig = Rig::start().await;
    let running = rig.hang(1, 1).await;
    let queued = with_params(trigger(1, 2, "echo"), "once");
    let covering =
        Trigger { executor_block_strategy: BlockStrategy::CoverEarly, ..running.clone() };
    let repeats = [queued.clone(), queued.clone(), running.clone(), covering];
    assert_eq!(rig.caller.offer_all(&repeats).await, vec![Verdict::Accepted; 4]);
    rig.caller.kill(&running).await;
    rig.admin.expect(1, Outcome::Killed, "killed by ann").await;
    rig.caller.log(&queued).await;

    rig.caller.call(route::RUN, &queued).await.unwrap();
    rig.run(&trigger(1, 3, "echo"), Outcome::Succeeded, "").await;
    assert_eq!(rig.admin.results(3).await.len(), 3);
    assert_eq!(texts(&rig.caller.log(&queued).await, "echo"), ["once"]);
}

#[tokio::test]
async fn a_kill_takes_one_attempt_or_the_job_with_its_queue() {
    let rig = Rig::start().await;
    let running = rig.hang(1, 1).await;
    let queued = [trigger(1, 2, "echo"), trigger(1, 3, "echo")];
    rig.caller.offer_all(&queued).await;
    rig.caller.kill(&queued[0]).await;
    rig.admin.expect(2, Outcome::Killed, "killed by ann").await;
    assert_eq!(rig.caller.status(&running).await.phase, Phase::Running);
    assert_eq!(rig.caller.status(&queued[1]).await.phase, Phase::Queued);

    rig.caller.call(route::KILL, json!({"jobId": 1})).await.unwrap();
    for log_id in [1, 3] {
        rig.admin.expect(log_id, Outcome::Killed, "the job was killed").await;
    }
}

#[tokio::test]
async fn a_trigger_that_its_kill_overtook_never_starts() {
    let rig = Rig::start().await;
    let delayed = trigger(1, 1, "echo");
    rig.caller.kill(&delayed).await;
    let log = rig.run(&delayed, Outcome::Killed, "killed by ann").await;
    assert!(log.contains("killed before it started") && texts(&log, "echo").is_empty(), "{log}");
}

#[tokio::test]
async fn a_kill_answers_for_a_refused_trigger_and_leaves_a_finished_one_alone() {
    let rig = Rig::start().await;
    let (finished, refused) = (trigger(1, 1, "echo"), trigger(1, 2, "missing"));
    rig.run(&finished, Outcome::Succeeded, "").await;
    rig.caller.offer(&refused).await;
    rig.caller.kill(&finished).await;
    rig.caller.kill(&refused).await;
    rig.admin.expect(2, Outcome::Killed, "killed by ann").await;
    assert_eq!(rig.admin.results(2).await.len(), 2);
}

#[tokio::test]
async fn a_timeout_counts_from_the_start_and_has_its_own_code() {
    let rig = Rig::start().await;
    let slow = |log_id| Trigger { executor_timeout: 1, ..trigger(1, log_id, "hang") };
    rig.caller.offer_all(&[slow(1), slow(2)]).await;
    let result = rig.admin.expect(2, Outcome::TimedOut, "timeout of 1 s").await;
    let ending = result.belfry.unwrap();
    assert!(ending.finished_at - ending.started_at.unwrap() >= 990);
    assert_eq!(result.code(), Some(wire::TIMEOUT));
}

#[tokio::test]
async fn slots_and_queues_are_bounded() {
    let rig = Rig::with(|builder| builder.max_running(1).max_queued_per_job(1)).await;
    let running = rig.hang(1, 1).await;
    let (waiting, excess) = (trigger(2, 2, "echo"), trigger(2, 3, "echo"));
    rig.caller.send(&waiting).await;
    let message = "the job's queue on this executor is full, at 1 attempts".into();
    assert_eq!(rig.caller.offer(&excess).await, Verdict::Unavailable { message });
    assert_eq!(rig.caller.status(&waiting).await.phase, Phase::Queued);

    rig.caller.kill(&running).await;
    rig.admin.expect(2, Outcome::Succeeded, "").await;
    rig.run(&excess, Outcome::Succeeded, "").await;
}

#[tokio::test]
async fn the_text_that_waits_in_queues_is_bounded() {
    let rig = Rig::start().await;
    rig.hang(1, 1).await;
    let heavy = |log_id| with_params(trigger(1, log_id, "echo"), "x".repeat(4 << 20));
    for log_id in 2..18 {
        rig.caller.send(&heavy(log_id)).await;
    }
    let error = rig.caller.call(route::RUN, trigger(2, 18, "echo")).await.unwrap_err();
    assert!(error.contains("64 MiB"), "{error}");
}
