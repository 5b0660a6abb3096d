//! Script jobs, as real processes.

use std::time::Duration;

use belfry_common::native::RunContext;
use belfry_common::wire::GlueType;

use crate::support::*;

/// Text that a shell would act on.
const PARAMS: &str = "two words; $(echo no) 你好";

async fn check_arguments(glue_type: GlueType, source: &str) {
    let rig = Rig::start().await;
    let script = with_params(shell(1, 1, source), PARAMS);
    let script = Trigger { glue_type, broadcast_index: 1, broadcast_total: 3, ..script };
    let log = rig.run(&script, Outcome::Succeeded, "").await;
    assert_eq!(texts(&log, "stdout"), [PARAMS, "1", "3"]);
}

#[tokio::test]
async fn a_shell_script_saved_on_windows_gets_the_arguments() {
    check_arguments(GlueType::GlueShell, "\u{feff}set -e\r\nprintf '%s\\n' \"$@\"\r\n").await;
}

#[tokio::test]
#[ignore = "needs python3"]
async fn a_python_script_gets_the_arguments() {
    check_arguments(GlueType::GluePython, "import sys\nprint(*sys.argv[1:], sep='\\n')").await;
}

#[tokio::test]
#[ignore = "needs node"]
async fn a_node_script_gets_the_arguments() {
    check_arguments(GlueType::GlueNodejs, "console.log(process.argv.slice(2).join('\\n'))").await;
}

#[tokio::test]
#[ignore = "needs php"]
async fn a_php_script_gets_the_arguments() {
    check_arguments(GlueType::GluePhp, r#"<?php echo implode("\n", array_slice($argv, 1));"#).await;
}

async fn check_reason(glue_type: GlueType, source: &str) {
    let rig = Rig::start().await;
    rig.caller.send(&Trigger { glue_type, ..shell(1, 1, source) }).await;
    let result = rig.admin.expect(1, Outcome::Failed, "Error: db is down").await;
    assert!(result.into_message().chars().count() <= 500);
}

#[tokio::test]
#[ignore = "needs node"]
async fn a_node_script_fails_with_its_error() {
    check_reason(GlueType::GlueNodejs, "const why = 'db is down'\nthrow new Error(why)").await;
}

#[tokio::test]
#[ignore = "needs php"]
async fn a_php_script_fails_with_its_error() {
    let source = "<?php ini_set('log_errors', '0'); throw new Error('db is down');";
    check_reason(GlueType::GluePhp, source).await;
}

#[tokio::test]
async fn powershell_is_given_its_file_and_a_missing_interpreter_is_named() {
    let (admin, dir) = admin_and_dir().await;
    // A stand-in that shows its arguments, alone on the PATH.
    let setup = format!(
        r#"cd '{}'; printf '#!/bin/sh\necho "$1 $2 ${{3##*.}} $4"' >pwsh; chmod +x pwsh; PATH=$PWD"#,
        dir.path().display()
    );
    let process = Process::start_after(&setup, &admin, dir.path()).await;
    let script =
        |log_id, glue_type| Trigger { glue_type, ..with_params(shell(1, log_id, ""), "p") };
    let scripts = [script(1, GlueType::GluePowershell), script(2, GlueType::GluePhp)];
    process.caller.offer_all(&scripts).await;
    let log = process.caller.log(&scripts[0]).await;
    assert_eq!(texts(&log, "stdout"), ["-NonInteractive -File ps1 p"]);
    admin.expect(2, Outcome::Failed, "cannot start php: there is no such program").await;
}

#[tokio::test]
async fn a_script_sees_the_runs_variables_and_none_of_the_executors() {
    let (admin, dir) = admin_and_dir().await;
    let secrets = "export BELFRY_SMTP_URL=secret XXL_JOB_ACCESS_TOKEN=secret";
    let process = Process::start_after(secrets, &admin, dir.path()).await;
    let belfry =
        Some(RunContext { run_id: 40, due_at: 86_400_000, attempt: 2, lists_items: false });
    let script = Trigger { belfry, ..shell(7, 1, "env | grep -e ^BELFRY_ -e ^XXL | sort") };
    process.caller.send(&script).await;
    let expected = [
        "BELFRY_ATTEMPT=2",
        "BELFRY_DUE_AT=1970-01-02T00:00:00Z",
        "BELFRY_JOB_ID=7",
        "BELFRY_RUN_ID=40",
        "BELFRY_SHARD_INDEX=0",
        "BELFRY_SHARD_TOTAL=1",
    ];
    assert_eq!(texts(&process.caller.log(&script).await, "stdout"), expected);
}

#[tokio::test]
async fn a_failure_has_the_exit_code_and_the_last_lines_of_stderr() {
    let rig = Rig::start().await;
    let source = r"echo early >&2; printf '\033[31mno such table\033[0m\n\n' >&2; echo out; exit 3";
    rig.run(&shell(1, 1, source), Outcome::Failed, "exit code 3: early\nno such table").await;
    rig.run(&shell(1, 4, "nonesuch"), Outcome::Failed, "127: script.sh: line 1: nonesuch").await;
    let on_stdout = shell(1, 5, "seq 5; echo no such table; exit 1");
    rig.run(&on_stdout, Outcome::Failed, "exit code 1: 4\n5\nno such table").await;
    rig.run(&shell(1, 2, "kill -9 $$"), Outcome::Failed, "SIGKILL").await;
    rig.run(&with_params(shell(1, 3, ""), "a\0b"), Outcome::Failed, "contain a NUL").await;
    assert_eq!(rig.dir.path().join("running-scripts").read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn output_is_live_and_an_edit_does_not_disturb_a_running_script() {
    let rig = Rig::start().await;
    let gate = rig.dir.path().join("gate");
    let source = format!("echo out; printf 'no newline' >&2; {WAIT_FOR_FILE}\necho old");
    let old = with_params(shell(1, 1, &source), gate.display());
    rig.caller.send(&old).await;
    rig.caller.logged(&old, "INFO  stdout: out").await;
    rig.caller.logged(&old, "WARN  stderr: no newline").await;

    let edited = Trigger { glue_updatetime: 2, ..shell(1, 2, "echo new") };
    rig.caller.send(&edited).await;
    std::fs::write(gate, "").unwrap();
    rig.admin.expect(1, Outcome::Succeeded, "").await;
    assert_eq!(texts(&rig.caller.log(&old).await, "stdout"), ["out", "old"]);
    assert_eq!(texts(&rig.caller.log(&edited).await, "stdout"), ["new"]);
}

#[tokio::test]
async fn any_bytes_are_ordinary_output() {
    let rig = Rig::start().await;
    let source = r"printf 'a\377b\0c\r\n\033[1mbold\033[0m\n[9]@9 like a tag\n\nend'";
    let log = rig.run(&shell(1, 1, source), Outcome::Succeeded, "").await;
    let expected = ["a\u{fffd}b\u{fffd}c", "\x1b[1mbold\x1b[0m", "[9]@9 like a tag", "", "end"];
    assert_eq!(texts(&log, "stdout"), expected);
}

#[tokio::test]
async fn output_in_gbk_is_stored_as_it_is_and_read_in_the_encoding_that_is_told() {
    let rig = Rig::with(|builder| builder.allow_scripts(true).output_encoding("GBK")).await;
    // The long line is split where a character would be cut in two.
    let source =
        r"printf 'a'; printf '\264\355%.0s' {1..9000}; printf '\264\355\316\363' >&2; exit 1";
    let log = rig.run(&shell(1, 1, source), Outcome::Failed, "exit code 1: 错误").await;
    assert_eq!(texts(&log, "stdout").concat(), format!("a{}", "错".repeat(9_000)));
    assert!(texts(&log, "stderr") == ["错误"] && log.contains("exit code 1: 错误"), "{log}");

    let day = rig.dir.path().join("logs").read_dir().unwrap().next().unwrap().unwrap();
    let stored = std::fs::read(day.path().join("1.log")).unwrap();
    assert!(stored.windows(12).any(|bytes| bytes == b"stderr: \xb4\xed\xce\xf3"));
    let mut copied = Vec::new();
    belfry_executor::copy_log_decoded(rig.dir.path(), 1, "gb18030", &mut copied).unwrap();
    assert_eq!(texts(str::from_utf8(&copied).unwrap(), "stderr"), ["错误"]);
}

#[tokio::test]
async fn the_first_line_is_honoured() {
    let rig = Rig::start().await;
    rig.run(&shell(1, 1, "#!/bin/bash -e\nfalse\necho done"), Outcome::Failed, "exit code 1").await;
    let needs_bash = shell(1, 2, "#!/bin/sh\n[[ -n $BASH ]] && declare -A map");
    rig.run(&needs_bash, Outcome::Succeeded, "").await;
    let elsewhere = shell(1, 3, "#!/opt/none/bash -eu -o pipefail\nfalse | true");
    let log = rig.run(&elsewhere, Outcome::Failed, "exit code 1").await;
    assert!(log.contains("names /opt/none/bash, which is not on this host"), "{log}");

    let own_python = rig.dir.path().join("python");
    std::os::unix::fs::symlink("/bin/cat", &own_python).unwrap();
    let source = format!("#!{}\nshown", own_python.display());
    let script = Trigger { glue_type: GlueType::GluePython, ..shell(1, 4, &source) };
    let log = rig.run(&script, Outcome::Failed, "").await;
    assert_eq!(texts(&log, "stdout")[1], "shown");
}

#[tokio::test]
async fn a_service_that_a_script_leaves_running_outlives_the_attempt_and_the_executor() {
    let (admin, dir) = admin_and_dir().await;
    let process = Process::start(&admin, dir.path()).await;
    let gate = dir.path().join("gate");
    // Once the gate opens, the service writes more than a pipe holds.
    let service = format!(r#"{WAIT_FOR_FILE}; seq 200000 && seq 200000 >&2 && touch "$1.done""#);
    let source = format!("({service}) &\nprintf started; exit 3");
    // The timeout falls into the wait for the last output.
    let script =
        Trigger { executor_timeout: 2, ..with_params(shell(1, 1, &source), gate.display()) };
    process.caller.send(&script).await;
    admin.expect(1, Outcome::Failed, "exit code 3").await;
    let log = process.caller.log(&script).await;
    assert!(
        texts(&log, "stdout") == ["started"] && log.contains("left processes running"),
        "{log}"
    );

    process.kill_9().await;
    let _restarted = Process::start(&admin, dir.path()).await;
    std::fs::write(&gate, "").unwrap();
    until("the service", async || gate.with_extension("done").exists().then_some(())).await;
}

#[tokio::test]
async fn a_service_that_never_stops_writing_does_not_hold_the_attempt() {
    let rig = Rig::start().await;
    let gate = rig.dir.path().join("gate");
    let source = r#"until [ -e "$1" ] || [ $SECONDS -gt 120 ]; do echo more; sleep 0.01; done &
        echo belfry-result: $!"#;
    rig.caller.send(&with_params(shell(1, 1, source), gate.display())).await;
    let pid = rig.admin.expect(1, Outcome::Succeeded, "").await.into_message();
    assert!(is_alive(&pid));
    std::fs::write(&gate, "").unwrap();
    until("the service's end", async || (!is_alive(&pid)).then_some(())).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
#[ignore = "needs root, for a mount namespace"]
async fn a_kill_for_lack_of_memory_is_named() {
    let (admin, dir) = admin_and_dir().await;
    // The executor sees a cgroup of version 2 whose count the script can raise.
    let setup = r#"exec unshare --mount bash -ec 'mount -t tmpfs none /sys/fs/cgroup
        echo "oom_kill 4" >/sys/fs/cgroup/memory.events; exec "$@"' bash "$@""#;
    let process = Process::start_after(setup, &admin, dir.path()).await;
    let count = |kills| format!("echo 'oom_kill {kills}' >/sys/fs/cgroup/memory.events");
    let scripts = [
        shell(1, 1, &format!("{}; kill -9 $$", count(5))),
        shell(1, 2, &format!("{}; sh -c 'kill -9 $$'; exit", count(6))),
        shell(1, 3, "kill -9 $$"),
    ];
    process.caller.offer_all(&scripts).await;
    admin.expect(1, Outcome::Failed, "(SIGKILL): out of memory").await;
    admin.expect(2, Outcome::Failed, "exit code 137: out of memory").await;
    assert!(admin.expect(3, Outcome::Failed, "").await.into_message().ends_with("(SIGKILL)"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_line_of_50_mb_arrives_whole() {
    let rig = Rig::start().await;
    let source =
        "printf -v s '%1000s'; s=${s// /汉a}; for ((i = 0; i < 12500; i++)); do echo -n $s; done";
    rig.caller.send(&shell(1, 1, source)).await;
    rig.admin.expect(1, Outcome::Succeeded, "").await;
    let mut log = Vec::new();
    belfry_executor::copy_log(rig.dir.path(), 1, &mut log).unwrap();
    let text = texts(str::from_utf8(&log).unwrap(), "stdout").concat();
    assert!(text == "汉a".repeat(12_500_000), "{} bytes arrived", text.len());
}

/// Starts a script with descendants that are hard to end, and returns their pids.
async fn start_tree(rig: &Rig, executor_timeout: i32) -> (Trigger, Vec<String>) {
    let source = r#"
        trap 'echo got TERM' TERM
        sleep 120 & plain=$!
        (trap '' TERM; exec sleep 120) & deaf=$!
        orphan=$(sleep 120 >/dev/null 2>&1 & echo $!)
        [[ $OSTYPE == linux* ]] && set -m
        env -i sleep 120 & own_group=$!
        daemon=$([[ $OSTYPE == linux* ]] && set -m; sleep 120 >/dev/null 2>&1 & echo $!)
        echo pids $$ $plain $deaf $orphan $own_group $daemon
        wait; wait"#;
    let script = Trigger { executor_timeout, ..shell(1, 1, source) };
    rig.caller.send(&script).await;
    let pids = rig.caller.logged(&script, "pids ").await;
    (script, pids.split(' ').map(String::from).collect())
}

async fn impatient_rig() -> Rig {
    Rig::with(|builder| builder.allow_scripts(true).stop_grace(Duration::from_secs(2))).await
}

#[tokio::test]
async fn a_kill_ends_the_whole_tree_with_term_and_then_kill() {
    let rig = impatient_rig().await;
    let bystander = shell(2, 2, "echo pid $$; exec sleep 120");
    rig.caller.send(&bystander).await;
    let (script, pids) = start_tree(&rig, 0).await;
    assert!(pids.len() == 6 && pids.iter().all(|pid| is_alive(pid)));
    rig.caller.kill(&script).await;
    rig.admin.expect(1, Outcome::Killed, "killed by ann").await;
    assert!(!pids.iter().any(|pid| is_alive(pid)));
    let log = rig.caller.log(&script).await;
    assert!(log.contains("got TERM") && log.contains("sending KILL"), "{log}");

    assert!(is_alive(&rig.caller.logged(&bystander, "pid ").await));
    rig.caller.kill(&bystander).await;
    rig.admin.result(2).await;
}

#[tokio::test]
async fn a_timeout_ends_the_whole_tree() {
    let rig = impatient_rig().await;
    let (_, pids) = start_tree(&rig, 3).await;
    rig.admin.expect(1, Outcome::TimedOut, "timeout of 3 s").await;
    assert!(!pids.iter().any(|pid| is_alive(pid)));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_child_tied_only_by_its_parent_does_not_escape_when_that_dies_of_term() {
    let rig = Rig::start().await;
    let script = shell(1, 1, "env -i setsid sh -c 'echo pid $$; exec sleep 120' & wait");
    rig.caller.send(&script).await;
    let pid = rig.caller.logged(&script, "pid ").await;
    rig.caller.kill(&script).await;
    rig.admin.expect(1, Outcome::Killed, "").await;
    assert!(!is_alive(&pid));
}
