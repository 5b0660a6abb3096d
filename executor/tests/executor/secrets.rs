//! A job's variables, and the masking of its secrets.

use belfry_common::native::Environment;
use belfry_executor::Context;

use crate::support::*;

const SECRET: &str = "open 'sesame' 芝麻";

fn with_env(trigger: Trigger, name: &str) -> Trigger {
    let variables = [(name.to_owned(), SECRET.to_owned())].into();
    let env = Environment { variables, secrets: vec![SECRET.into()] };
    Trigger { belfry_env: Some(Box::new(env)), ..trigger }
}

#[tokio::test]
async fn a_script_gets_its_variables_and_cannot_print_a_secret() {
    let rig = Rig::start().await;
    let source = r#"
        echo "${#PASSWORD} $PASSWORD"
        for ((i = 0; i < ${#PASSWORD}; i++)); do printf %s "${PASSWORD:i:1}"; sleep 0.01; done; echo
        printf %s "$PASSWORD" | fold -b -w 8; echo
        printf '%q\n' "$PASSWORD"
        set -x; true "$PASSWORD"; exit 3"#;
    let script = with_env(shell(1, 1, &format!("export LC_ALL=C.UTF-8{source}")), "PASSWORD");
    let log = rig.run(&script, Outcome::Failed, "+ true '***'").await;
    assert_eq!(texts(&log, "stdout"), ["16 ***", "***", "***", "***", "***", "***"]);
    assert!(!log.contains("sesame"), "{log}");
}

#[tokio::test]
async fn a_handler_gets_its_variables_and_cannot_report_a_secret() {
    let leak = async |context: Context| {
        let password = context.env("PASSWORD").unwrap_or_default();
        assert_eq!(password, SECRET);
        context.log(format!("logged {password:?}"));
        context.progress(1, 2, format!("{}{password}", "x".repeat(490)));
        std::future::pending().await
    };
    let fail = async |context: Context| Err(format!("bad {}", context.params()).into());
    let rig = Rig::with(|builder| builder.handler("leak", leak).handler("reveal", fail)).await;
    let leaking = with_env(trigger(1, 1, "leak"), "PASSWORD");
    rig.caller.send(&leaking).await;
    rig.caller.logged(&leaking, r#"logged "***""#).await;
    let progress = until("progress", async || rig.caller.status(&leaking).await.progress).await;
    assert!(progress.note.ends_with("x***"), "{progress:?}");
    let failing = with_env(with_params(trigger(2, 2, "reveal"), SECRET), "UNUSED");
    rig.run(&failing, Outcome::Failed, "bad ***").await;
    rig.caller.kill(&leaking).await;
}

#[tokio::test]
async fn a_command_gets_its_variables_but_none_that_choose_its_code() {
    let rig = Rig::with(|builder| builder.allow_commands(["printenv"])).await;
    let command =
        |id, name| with_env(with_params(trigger(1, id, "command"), "printenv PASSWORD"), name);
    let log = rig.run(&command(1, "PASSWORD"), Outcome::Succeeded, "").await;
    assert_eq!(texts(&log, "stdout"), ["***"]);
    for (id, name) in [(2, "PATH"), (3, "LD_PRELOAD")] {
        rig.run(&command(id, name), Outcome::Failed, name).await;
    }
}
