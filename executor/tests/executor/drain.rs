//! Shutdowns that meet many scripts, absent admins and slow readers.

use std::time::Duration;

use belfry_executor::{Builder, Error};
use rustix::process::Signal;

use crate::support::*;

fn hasty(builder: Builder) -> Builder {
    builder.drain_deadline(Duration::ZERO).stop_grace(Duration::ZERO)
}

#[tokio::test]
async fn two_hundred_scripts_are_all_ended_and_reported() {
    let (admin, dir) = admin_and_dir().await;
    let process = Process::start_after("export BELFRY_DRAIN_SECONDS=0", &admin, dir.path()).await;
    let sources = ["sleep 120 & echo pid $!; wait", "trap '' TERM; sleep 120 & echo pid $!; wait"];
    let scripts: Vec<_> =
        (0..200).map(|id| shell(id, id.into(), sources[id as usize % 2])).collect();
    process.caller.offer_all(&scripts).await;
    let mut pids = Vec::new();
    for script in &scripts {
        pids.push(process.caller.logged(script, "pid ").await);
    }
    process.terminate();
    assert!(process.exit_status().await.success());
    assert!(!pids.iter().any(|pid| is_alive(pid)));
    for script in &scripts {
        admin.expect(script.log_id, Outcome::Failed, "shut down").await;
    }
}

#[tokio::test]
async fn the_last_results_get_past_hanging_admins() {
    let (admins, dir) =
        ([Admin::start().await, Admin::start().await], tempfile::tempdir().unwrap());
    let [hanging, healthy] = &admins;
    let builder = hasty(builder(hanging, &dir)).admins([&hanging.url; 3]).admin(&healthy.url);
    let executor = builder.start().await.unwrap();
    hanging.first_call(route::REGISTER).await;
    let (caller, running) = (Caller::new(executor.address()), trigger(1, 1, "hang"));
    caller.send(&running).await;
    caller.logged(&running, "hanging").await;
    hanging.set_mood(Mood::Hanging);

    executor.shutdown().await.unwrap();
    assert!(healthy.has_result(1).is_some() && healthy.calls(route::DEREGISTER).len() == 1);
}

#[tokio::test]
async fn a_drain_waits_for_an_admin_to_come_back() {
    let rig = Rig::with(|builder| builder.drain_deadline(Duration::from_secs(80))).await;
    rig.admin.set_mood(Mood::Refusing);
    rig.caller.send(&trigger(1, 1, "echo")).await;
    let comeback = async {
        // With the pauses between them, these outlast the least time that results get.
        rig.admin.has_refused(route::CALLBACK, 26).await;
        rig.admin.set_mood(Mood::Willing);
    };
    tokio::join!(rig.executor.shutdown(), comeback).0.unwrap();
    assert!(rig.admin.has_result(1).is_some());
}

#[tokio::test]
async fn an_undelivered_result_is_named_fails_the_exit_and_survives_it() {
    let (admin, dir) = admin_and_dir().await;
    admin.set_mood(Mood::Hanging);
    let (setup, stderr) = keep_stderr(&dir);
    let setup = format!("{setup}; export BELFRY_DRAIN_SECONDS=0");
    let process = Process::start_after(&setup, &admin, dir.path()).await;
    let script = shell(7, 812, "true");
    process.caller.send(&script).await;
    process.caller.logged(&script, "succeeded after").await;
    process.terminate();
    assert_eq!(process.exit_status().await.code(), Some(1));
    let stderr = std::fs::read_to_string(stderr).unwrap();
    assert!(stderr.contains("attempt 812 of job 7: succeeded"), "{stderr}");
    assert!(stderr.contains("error: no admin took the results of attempts 812;"), "{stderr}");

    admin.set_mood(Mood::Willing);
    let _restarted = Process::start(&admin, dir.path()).await;
    admin.expect(812, Outcome::Succeeded, "").await;
}

#[tokio::test]
async fn shutdown_names_an_attempt_that_did_not_stop() {
    let (release, released) = std::sync::mpsc::channel::<()>();
    let released = parking_lot::Mutex::new(released);
    let rig = Rig::with(|builder| {
        hasty(builder).blocking_handler("stuck", move |context| {
            context.log("is stuck");
            Ok(released.lock().recv()?)
        })
    })
    .await;
    let stuck = trigger(1, 12, "stuck");
    rig.caller.send(&stuck).await;
    rig.caller.logged(&stuck, "is stuck").await;
    let outcome = rig.executor.shutdown().await;
    drop(release);
    let Err(Error::Unsettled { undelivered, still_running, .. }) = outcome else {
        panic!("{outcome:?}");
    };
    assert_eq!((undelivered, still_running), (vec![], vec![12]));
}

#[tokio::test]
async fn a_log_that_is_being_read_keeps_the_executor_up() {
    let rig = Rig::start().await;
    let long = with_params(trigger(1, 1, "echo"), "line\n".repeat(30));
    rig.run(&long, Outcome::Succeeded, "").await;
    let slow_reader = async {
        for line in 1..=30 {
            assert_eq!(rig.caller.page(&long, line).await.belfry.unwrap().lines, 33);
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::join!(rig.executor.shutdown(), slow_reader).0.unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn sighup_drains() {
    let (admin, dir) = admin_and_dir().await;
    // The tests themselves may run under nohup.
    let setup = r#"set -- env --default-signal=HUP "$@""#;
    let process = Process::start_after(setup, &admin, dir.path()).await;
    process.signal(Signal::HUP);
    assert!(process.exit_status().await.success());
    assert_eq!(admin.calls(route::DEREGISTER).len(), 1);
}

#[tokio::test]
async fn sighup_stays_ignored_under_nohup() {
    let (admin, dir) = admin_and_dir().await;
    let process = Process::start_after("trap '' HUP", &admin, dir.path()).await;
    process.signal(Signal::HUP);
    for log_id in [1, 2] {
        process.caller.send(&shell(1, log_id, "true")).await;
        admin.expect(log_id, Outcome::Succeeded, "").await;
    }
}
