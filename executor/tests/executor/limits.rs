//! The binary on a host that is short of descriptors or of disk.

use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::support::*;

/// No file can grow past 3 MiB. With the signal ignored, a write fails as on a full disk.
const SMALL_DISK: &str = "trap '' XFSZ; ulimit -f 3072";

#[tokio::test]
async fn ten_thousand_jobs_run_with_1024_descriptors() {
    let (admin, dir) = admin_and_dir().await;
    let setup = "ulimit -n 1024; export BELFRY_ALLOW_COMMANDS=echo";
    let process = Process::start_after(setup, &admin, dir.path()).await;
    // Each job opens a log file. The last ones start a process too: enough to fill every slot
    // while the most files are open, and to exhaust the limit if each leaked a descriptor.
    let spawns = |id: i64| id > 8_900;
    let job = |id: i32| {
        let params = if spawns(id.into()) { format!("echo job {id}") } else { String::new() };
        with_params(trigger(id, id.into(), "command"), params)
    };
    let triggers: Vec<_> = (1..=10_000).map(job).collect();
    for batch in triggers.chunks(1_000) {
        assert_eq!(process.caller.offer_all(batch).await, vec![Verdict::Accepted; 1_000]);
    }
    for count in (1_000..10_000).step_by(1_000) {
        admin.results(count).await;
    }
    for result in admin.results(10_000).await {
        // A line that could not be written would show in the message.
        let expected =
            if spawns(result.log_id) { (200, "") } else { (500, "the params name no program") };
        assert_eq!((result.code().unwrap(), &*result.into_message()), expected);
    }
    for trigger in triggers.iter().step_by(250) {
        let log = process.caller.log(trigger).await;
        let output = trigger.executor_params.strip_prefix("echo ");
        assert_eq!(texts(&log, "stdout"), output.as_slice());
        assert_eq!(texts(&log, "belfry")[0], format!("started run {}", trigger.log_id));
    }
}

#[tokio::test]
async fn a_full_disk_costs_log_lines_and_says_so() {
    let (admin, dir) = admin_and_dir().await;
    let process = Process::start_after(SMALL_DISK, &admin, dir.path()).await;
    let loud = shell(1, 1, "for ((i = 0; i < 4000; i++)); do printf '%01000d\n' $i; done");
    process.caller.send(&loud).await;
    admin.expect(1, Outcome::Succeeded, "log lines were lost: File too large").await;
    let log = process.caller.log(&loud).await;
    assert_eq!(texts(&log, "stdout")[0], "0".repeat(1_000));

    process.caller.send(&shell(1, 2, "true")).await;
    admin.expect(2, Outcome::Succeeded, "").await;
}

#[tokio::test]
async fn only_a_trigger_that_cannot_be_journalled_is_refused() {
    let (admin, dir) = admin_and_dir().await;
    admin.set_mood(Mood::Refusing);
    let setup = format!("{SMALL_DISK}; export BELFRY_ALLOW_COMMANDS=true");
    let process = Process::start_after(&setup, &admin, dir.path()).await;
    // Each fails at once, and its result then waits in the journal.
    let quick = |id: i32| trigger(id % 100, id.into(), "command");
    let mut accepted = 0;
    let refusal = loop {
        let batch: Vec<_> = (accepted..accepted + 500).map(quick).collect();
        let verdicts = process.caller.offer_all(&batch).await;
        accepted += verdicts.iter().filter(|verdict| **verdict == Verdict::Accepted).count() as i32;
        if let Some(Verdict::Unavailable { message }) = verdicts.last() {
            break message.clone();
        }
        assert!(accepted < 20_000);
    };
    assert!(
        accepted > 5_000 && refusal.contains("cannot write its journal"),
        "{accepted} {refusal}"
    );

    admin.set_mood(Mood::Willing);
    assert_eq!(admin.results(accepted as usize).await.len(), accepted as usize);
    process.caller.send(&quick(accepted)).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_script_runs_even_if_the_data_directory_cannot_hold_it() {
    let rig = Rig::start().await;
    let scripts = rig.dir.path().join("running-scripts");
    fs::remove_dir(&scripts).unwrap();
    fs::write(&scripts, "").unwrap();
    let log = rig.run(&shell(1, 1, "echo $0"), Outcome::Succeeded, "").await;
    let path = texts(&log, "stdout")[0];
    assert!(path.starts_with("/dev/shm/") && !fs::exists(path).unwrap(), "{path}");
}

#[tokio::test]
async fn the_cap_keeps_the_start_and_the_end_and_says_what_was_cut() {
    let rig = Rig::with(|builder| builder.max_attempt_log_bytes(1_000)).await;
    let lines: Vec<_> = (100..200).map(|number| number.to_string()).collect();
    let loud = with_params(trigger(1, 1, "echo"), lines.join("\n"));
    let log = rig.run(&loud, Outcome::Succeeded, "").await;
    let (start, end) = log.split_once(" bytes of text were cut\n").unwrap();
    let (first, last) = (texts(start, "echo"), texts(end, "echo"));
    assert!(first.len() > 5 && first == lines[..first.len()], "{log}");
    assert!(last.len() > 5 && last == lines[100 - last.len()..], "{log}");
    let cut = 100 - first.len() - last.len();
    assert!(start.ends_with(&format!("{cut} lines with {}", cut * 3)), "{log}");
    assert!(cut > 50 && end.contains("succeeded after"), "{log}");
}

#[tokio::test]
async fn a_job_that_is_always_busy_stays_within_the_total_limit() {
    const LIMIT: u64 = 1 << 20;
    let rig = Rig::with(|builder| builder.max_total_log_bytes(Some(LIMIT))).await;
    // The job always has an attempt that runs or waits.
    let mut running = rig.hang(1, 1).await;
    for round in 1..=20 {
        let loud = with_params(trigger(1, 2 * round, "echo"), "x".repeat(200_000));
        let next = trigger(1, 2 * round + 1, "hang");
        rig.caller.offer_all(&[loud, next.clone()]).await;
        rig.caller.kill(&running).await;
        rig.caller.logged(&next, "hanging").await;
        running = next;
    }
    let size = || {
        let entries = |dir: &std::path::Path| dir.read_dir().into_iter().flatten().flatten();
        let files = entries(&rig.dir.path().join("logs")).flat_map(|day| entries(&day.path()));
        files.flat_map(|file| file.metadata()).map(|file| file.len()).sum::<u64>()
    };
    until("the logs to fit", async || (size() <= LIMIT).then_some(())).await;
    rig.caller.kill(&running).await;
    assert_eq!(texts(&rig.caller.log(&running).await, "hang"), ["hanging"]);
}

#[tokio::test]
async fn old_logs_are_removed_at_the_start() {
    let (admin, dir) = admin_and_dir().await;
    let old_day = dir.path().join("logs/2001-01-01");
    fs::create_dir_all(&old_day).unwrap();
    fs::write(old_day.join("1.log"), "old\n").unwrap();
    let _executor = builder(&admin, &dir).start().await.unwrap();
    until("the old day's removal", async || (!old_day.exists()).then_some(())).await;
}

#[tokio::test]
async fn a_removal_by_size_says_what_went_and_why() {
    let (admin, dir) = admin_and_dir().await;
    let day = dir.path().join("logs/2001-01-01");
    fs::create_dir_all(&day).unwrap();
    fs::write(day.join("7.log"), vec![b'\n'; 2 << 20]).unwrap();
    let (setup, stderr) = keep_stderr(&dir);
    let setup = format!("{setup}; export BELFRY_LOG_RETENTION_DAYS=0 BELFRY_MAX_TOTAL_LOG_MIB=1");
    let _process = Process::start_after(&setup, &admin, dir.path()).await;
    let notice = "removed 2097152 bytes of logs of 2001-01-01, from 7.log: \
        all logs took 2097152 bytes, and the limit is 1048576";
    until(notice, async || fs::read_to_string(&stderr).unwrap().contains(notice).then_some(()))
        .await;
}

#[tokio::test]
async fn other_users_cannot_enter_the_logs_or_the_journal() {
    let (admin, dir) = admin_and_dir().await;
    let _process = Process::start_after("umask 022", &admin, dir.path()).await;
    for name in ["logs", "journal"] {
        assert_eq!(dir.path().join(name).metadata().unwrap().mode() & 0o777, 0o750, "{name}");
    }
}
