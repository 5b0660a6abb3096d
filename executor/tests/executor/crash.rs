//! The binary under SIGTERM and `kill -9`.

use crate::support::*;

#[tokio::test]
async fn sigterm_drains() {
    let (admin, dir) = admin_and_dir().await;
    let process = Process::start(&admin, dir.path()).await;
    let gate = dir.path().join("gate");
    let running = with_params(shell(1, 1, &format!("echo up; {WAIT_FOR_FILE}")), gate.display());
    process.caller.offer_all(&[running.clone(), shell(1, 2, "true")]).await;
    process.caller.logged(&running, "stdout: up").await;

    process.terminate();
    admin.first_call(route::DEREGISTER).await;
    let returned = admin.expect(2, Outcome::Returned, "shut down").await;
    assert_eq!(returned.belfry.unwrap().started_at, None);
    let message = "this executor is shutting down".to_owned();
    assert_eq!(process.caller.call(route::BEAT, ()).await, Err(message.clone()));
    let verdicts = process.caller.offer_all(&[shell(2, 3, "true"), running]).await;
    assert_eq!(verdicts, [Verdict::Unavailable { message }, Verdict::Accepted]);

    std::fs::write(gate, "").unwrap();
    assert!(process.exit_status().await.success());
    assert_eq!(admin.has_result(1).unwrap().belfry.unwrap().outcome, Outcome::Succeeded);
}

#[tokio::test]
async fn what_outlasts_the_drain_is_ended_and_reported() {
    let (admin, dir) = admin_and_dir().await;
    let process = Process::start_after("export BELFRY_DRAIN_SECONDS=1", &admin, dir.path()).await;
    let slow = shell(1, 1, "sleep 120 & echo pid $!; wait");
    process.caller.send(&slow).await;
    let pid = process.caller.logged(&slow, "pid ").await;
    process.terminate();
    assert!(process.exit_status().await.success());
    admin.expect(1, Outcome::Failed, "after waiting 1s").await;
    assert!(!is_alive(&pid));
}

#[tokio::test]
async fn after_kill_9_every_attempt_gets_its_true_result_and_none_starts_again() {
    let (admin, dir) = admin_and_dir().await;
    let process = Process::start(&admin, dir.path()).await;
    let acknowledged = shell(1, 1, "echo ran");
    process.caller.send(&acknowledged).await;
    process.caller.log(&acknowledged).await;
    admin.set_mood(Mood::Refusing);
    let running = shell(1, 3, "echo ran; exec sleep 5");
    let all = [acknowledged, shell(1, 2, "echo ran; exit 4"), running, shell(1, 4, "echo ran")];
    process.caller.offer_all(&all).await;
    process.caller.logged(&all[2], "stdout: ran").await;
    let before = process.caller.info().await;
    process.kill_9().await;

    admin.set_mood(Mood::Willing);
    let process = Process::start(&admin, dir.path()).await;
    let after = process.caller.info().await;
    assert!(before.journal == after.journal && before.incarnation != after.incarnation);
    admin.expect(2, Outcome::Failed, "exit code 4").await;
    admin.expect(3, Outcome::Interrupted, "stopped unexpectedly").await;
    admin.expect(4, Outcome::Returned, "stopped unexpectedly").await;

    assert_eq!(process.caller.offer_all(&all).await, vec![Verdict::Accepted; 4]);
    process.caller.send(&shell(1, 5, "true")).await;
    admin.result(5).await;
    for (trigger, starts) in all.iter().zip([1, 1, 1, 0]) {
        assert_eq!(texts(&process.caller.log(trigger).await, "stdout").len(), starts);
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_next_start_ends_its_own_leftovers_and_nothing_else() {
    let (admin, dir) = admin_and_dir().await;
    let process = Process::start(&admin, dir.path()).await;
    let neighbour = Rig::start().await;
    let script = shell(1, 1, "trap '' TERM; sleep 120 & echo pid $!; wait");
    let mut pids = Vec::new();
    for caller in [&process.caller, &neighbour.caller] {
        caller.send(&script).await;
        pids.push(caller.logged(&script, "pid ").await);
    }
    process.kill_9().await;
    assert!(is_alive(&pids[0]));

    let _restarted = Process::start(&admin, dir.path()).await;
    admin.expect(1, Outcome::Interrupted, "restarted and ended them").await;
    assert_eq!([is_alive(&pids[0]), is_alive(&pids[1])], [false, true]);
    neighbour.caller.kill(&script).await;
    neighbour.admin.result(1).await;
}

#[tokio::test]
async fn kill_9_under_load_starts_nothing_twice_and_leaves_finished_logs_whole() {
    let (admin, dir) = admin_and_dir().await;
    let starts = dir.path().join("starts");
    let source = r#"echo $BELFRY_RUN_ID >>"$1"; printf '%s\n' {1..50}"#;
    let mut sent = Vec::new();
    for round in 0..5 {
        let process = Process::start(&admin, dir.path()).await;
        let script = |id: i32| with_params(shell(id % 4, id.into(), source), starts.display());
        sent.extend((round * 40..round * 40 + 40).map(script));
        process.caller.offer_all(&sent).await;
        admin.result((round * 44).into()).await;
        process.kill_9().await;
    }

    let process = Process::start(&admin, dir.path()).await;
    let starts = std::fs::read_to_string(starts).unwrap();
    for trigger in &sent {
        let count = starts.lines().filter(|id| id.parse() == Ok(trigger.log_id)).count();
        let lines = texts(&process.caller.log(trigger).await, "stdout").len();
        match admin.result(trigger.log_id).await.belfry.unwrap().outcome {
            Outcome::Succeeded => assert_eq!((count, lines), (1, 50)),
            Outcome::Returned => assert_eq!((count, lines), (0, 0)),
            outcome => assert!(outcome == Outcome::Interrupted && count <= 1),
        }
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_damaged_journal_is_told_of_and_its_leftovers_are_still_ended() {
    let (admin, dir) = admin_and_dir().await;
    let process = Process::start(&admin, dir.path()).await;
    let script = shell(1, 1, "sleep 120 & echo pid $!; wait");
    process.caller.offer_all(&[script.clone(), shell(1, 2, "true")]).await;
    let pid = process.caller.logged(&script, "pid ").await;
    let before = process.caller.info().await;
    process.kill_9().await;
    let journal = std::fs::File::options().write(true).open(dir.path().join("journal/a"));
    journal.unwrap().set_len(4_096).unwrap();

    let (setup, stderr) = keep_stderr(&dir);
    let process = Process::start_after(&setup, &admin, dir.path()).await;
    assert_ne!(process.caller.info().await.journal, before.journal);
    assert!(std::fs::read_to_string(stderr).unwrap().contains("is damaged"));
    admin.expect(1, Outcome::Interrupted, "restarted and ended them").await;
    admin.expect(2, Outcome::Interrupted, "may or may not have run").await;
    assert!(!is_alive(&pid));
}
