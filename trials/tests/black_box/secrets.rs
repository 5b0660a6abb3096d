//! A planted secret is used in every way, and is then found nowhere.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use belfry_trials::api::Api;
use belfry_trials::cluster::{Cluster, GROUP, create_api_token, new_secret, shell_job};
use belfry_trials::database::{Database, Engine};
use belfry_trials::mail::MailSink;
use belfry_trials::on_each_server;
use belfry_trials::process::{Program, Server, build_folder};
use belfry_trials::receiver::Receiver;
use belfry_trials::visitor::Visitor;
use belfry_trials::wait::until;
use reqwest::Method;
use serde_json::{Value, json};

/// Every spelling of it has one of the two words, or their base64.
const SECRET: &str = "Xylophone9 \"/'&密 Quagmire7";
const PASSWORD: &str = "the administrator's password";
const PRINTS: &str = r#"
echo "$P"; echo "$P" >&2; echo "$1"
for ((i = 0; i < ${#P}; i++)); do printf %s "${P:i:1}"; sleep 0.01; done; echo
printf %s "$P" | fold -b -w 6; echo
printf %s "$P" | base64; echo "a:$P" | base64 -w 12; echo "ab:$P" | base64
printf '%q\n' "$P"; declare -p P; env; echo "${P^^}"
python3 -c 'import os, json, urllib.parse as u; p = os.environ["P"]; print(json.dumps(p), repr(p), u.quote(p), u.quote_plus(p), p.encode().hex(), p.encode(), ascii(p))'
(LC_ALL=C; set -x; true "$P")
echo "belfry-result: $P"
set -x; true "$P"; exit $FAILS
"#;

fn traces() -> Vec<String> {
    let mut all = Vec::new();
    for word in ["Xylophone", "Quagmire7"] {
        all.extend([word.to_lowercase(), word.bytes().map(|byte| format!("{byte:02x}")).collect()]);
        all.extend((0..3).map(|skipped| STANDARD.encode(&word[skipped..][..6]).to_lowercase()));
    }
    all
}

fn check(place: &str, text: &str, others: &[&str]) -> Result<()> {
    let text = text.to_lowercase();
    for trace in traces().iter().map(String::as_str).chain(others.iter().copied()) {
        let line = text.lines().find(|line| line.contains(trace));
        ensure!(line.is_none(), "{place} has {trace}: {line:?}");
    }
    Ok(())
}

fn all_files(folder: &Path) -> Result<String> {
    let read = |path: &Path| match path.is_dir() {
        true => all_files(path),
        false => Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned()),
    };
    fs::read_dir(folder)?.map(|entry| read(&entry?.path())).collect()
}

fn admin(database: &Database, keys: &str) -> Result<Program> {
    Ok(Program::belfry()?
        .args(["serve", "--log-level", "trace"])
        .env("BELFRY_DATABASE_URL", database.url())
        .env("BELFRY_ADMIN_PASSWORD", PASSWORD)
        .env("BELFRY_SECRET_KEY", keys))
}

fn executor(admins: &str, token: &str) -> Result<Program> {
    let flags = ["--admin", admins, "--app", GROUP, "--allow-scripts", "--log-level", "trace"];
    Ok(Program::executor()?.args(flags).env("BELFRY_ACCESS_TOKEN", token))
}

async fn set_secret(api: &Api, app: &str) -> Result<String> {
    api.call(
        Method::PUT,
        &format!("/groups/{app}/secrets/planted"),
        Some(&json!({"value": SECRET})),
    )
    .await
}

#[tokio::test]
#[ignore = "needs a Python with pyxxl at BELFRY_TEST_PYXXL_PYTHON"]
async fn a_planted_secret_is_found_nowhere_on_sqlite() -> Result<()> {
    a_planted_secret_is_found_nowhere(Engine::Sqlite).await
}

on_each_server!(a_planted_secret_is_found_nowhere);
async fn a_planted_secret_is_found_nowhere(engine: Engine) -> Result<()> {
    let python =
        std::env::var("BELFRY_TEST_PYXXL_PYTHON").context("set BELFRY_TEST_PYXXL_PYTHON")?;
    let (database, mail) = (Database::fresh(engine).await?, MailSink::start().await?);
    let (hook, service, token) = (Receiver::start().await?, Receiver::start().await?, new_secret());
    let key = if engine == Engine::Sqlite { String::new() } else { new_secret() };
    let flags = ["--smtp-url", &mail.url(), "--mail-from", "belfry@example.com"];
    let admin = Server::start(admin(&database, &key)?.args(flags)).await?;
    let api = Api::new(admin.url(), &create_api_token(database.url()).await?)?;
    for app in [GROUP, "stock"] {
        api.create_group(app, &token).await?;
        set_secret(&api, app).await?;
    }
    let hook_url = format!("{}/unguessable-path", hook.url().trim_end_matches('/'));
    api.post::<Value>(
        "/channels",
        &json!({"name": "hook", "type": "webhook", "url": hook_url, "all_groups": true}),
    )
    .await?;
    let native = executor(admin.url(), &token)?.args([
        "--allow-http-hosts",
        service.url().trim_start_matches("http://").trim_end_matches('/'),
    ]);
    let executor = Server::start(native.clone()).await?;
    let _pyxxl = Program::new(python)?
        .args(["-c", include_str!("pyxxl_app.py"), admin.url(), "stock", &token])
        .spawn()?;
    api.executors(GROUP, 1).await?;
    api.executors("stock", 1).await?;

    service.reply_with(500, &json!({"denied": SECRET}).to_string());
    let secret = "${belfry.secret.planted}";
    let call = format!(
        r#"{{"url": "{}/${{belfry.secret.planted:url}}", "body": ${{belfry.secret.planted:json}}}}"#,
        service.url().trim_end_matches('/')
    );
    let handler = |name| json!({"type": "handler", "name": name});
    let jobs = [
        ("succeeded", json!({"env": {"P": secret, "FAILS": 0}, "params": secret})),
        ("failed", json!({"env": {"P": secret, "FAILS": 1}, "params": secret})),
        ("failed", json!({"task": handler("http"), "params": call})),
        ("failed", json!({"task": handler("repeat"), "params": secret, "group": "stock"})),
    ];
    let mut paths =
        Vec::from(["/jobs", "/runs", "/errors", "/incidents", "/audit"].map(String::from));
    for (number, (state, mut fields)) in jobs.into_iter().enumerate() {
        (fields["alarm"], fields["copy_logs"]) =
            (json!({"emails": ["oncall@example.com"], "log_lines": 50}), "all".into());
        let job = api.create_job(&shell_job(&format!("job {number}"), PRINTS, fields)).await?;
        let run = api.run_in_state(api.trigger(job).await?, state).await?;
        ensure!(run.attempts[0].message.contains("***"), "{:?}", run.attempts[0].message);
        api.log_with(run.id, "***").await?;
        paths.extend([
            format!("/jobs/{job}"),
            format!("/jobs/{job}/revisions/1"),
            format!("/runs/{}", run.id),
        ]);
        check("a log", &api.log(run.id).await?, &[])?;
    }
    assert_eq!(service.requests()[0].body, SECRET);
    let alarms = until("the alarms", async || {
        let texts = [
            mail.received().into_iter().map(|mail| mail.plain + &mail.html).collect::<String>(),
            hook.requests().into_iter().map(|call| call.body).collect(),
        ];
        let names_all =
            |text: &String| (1..4).all(|number| text.contains(&format!("job {number}")));
        Ok(texts.iter().all(names_all).then(|| texts.concat()))
    })
    .await?;
    check("an alarm", &alarms, &[])?;

    let visitor = Visitor::sign_in(admin.url(), "admin", PASSWORD).await?;
    paths.push(format!("/groups/{GROUP}/secrets"));
    for path in &paths {
        check(path, &api.call(Method::GET, path, None).await?, &[])?;
        check(path, &visitor.page(path).await?, &[])?;
    }
    check("the metrics", &visitor.page("/metrics").await?, &[])?;
    check("the export", &api.command(&["export"])?.run().await?.success()?, &[])?;
    let dump = until("the logs' copies", async || {
        Ok(Some(database.dump().await?)
            .filter(|dump| dump.contains("hello, ***") && dump.contains("P=***")))
    })
    .await?;
    check("the database", &dump, &[&token, "unguessable-path"])?;
    let files = all_files(native.folder())?;
    ensure!(files.contains("P=***"));
    check("the executor's folder", &files, &[])?;
    check(
        "the programs' own logs",
        &(admin.process.stderr()? + &executor.process.stderr()?),
        &[&token],
    )
}

on_each_server!(a_key_is_rotated_under_load_and_no_run_fails);
async fn a_key_is_rotated_under_load_and_no_run_fails(engine: Engine) -> Result<()> {
    let (database, token, old, new) =
        (Database::fresh(engine).await?, new_secret(), new_secret(), new_secret());
    let mut admins = [
        Server::start(admin(&database, &old)?).await?,
        Server::start(admin(&database, &old)?).await?,
    ];
    let api = Api::new(admins[0].url(), &create_api_token(database.url()).await?)?;
    api.create_group(GROUP, &token).await?;
    set_secret(&api, GROUP).await?;
    let _executor =
        Server::start(executor(&format!("{},{}", admins[0].url(), admins[1].url()), &token)?)
            .await?;
    api.executors(GROUP, 1).await?;
    let fields = json!({"schedule": {"type": "fixed_rate", "seconds": 1}, "misfire": "fire_all", "env": {"P": "${belfry.secret.planted}"}});
    let mut jobs = Vec::new();
    for number in 0..20 {
        jobs.push(
            api.create_job(&shell_job(
                &format!("job {number}"),
                "[[ $P == Xylophone9*Quagmire7 ]]",
                fields.clone(),
            ))
            .await?,
        );
    }

    for keys in [format!("{new},{old}"), new.clone()] {
        for server in &mut admins {
            server.process.terminate().await?;
            server.restart_as(admin(&database, &keys)?).await?;
            set_secret(&api, GROUP).await?;
            let after = api.trigger(jobs[0]).await?;
            api.run_where(jobs[19], |run| run.id > after && run.has_ended()).await?;
        }
        let is_done = |admin: &Server| {
            admin.process.stderr().is_ok_and(|log| log.contains("no other is needed"))
        };
        until("the rotation", async || Ok(admins.iter().all(is_done).then_some(()))).await?;
    }
    for &job in &jobs {
        api.pause(job).await?;
        let runs = until("its runs", async || {
            Ok(Some(api.runs(job).await?).filter(|runs| runs.iter().all(|run| run.has_ended())))
        })
        .await?;
        // The pause may skip the last one.
        let unsuccessful = runs.iter().filter(|run| {
            !run.has_succeeded()
                && run.reason.as_ref().is_none_or(|reason| !reason.contains("paused"))
        });
        assert_eq!(Vec::from_iter(unsuccessful.map(|run| &run.reason)), [&None; 0]);
        assert!(runs.len() > 10, "{}", runs.len());
    }
    Ok(())
}

#[tokio::test]
async fn a_backup_opens_only_with_its_key_and_the_command_line_keeps_secrets() -> Result<()> {
    let database = Database::fresh(Engine::Sqlite).await?;
    let first = Server::start(admin(&database, "")?).await?;
    let api_token = create_api_token(database.url()).await?;
    let api = Api::new(first.url(), &api_token)?;
    api.create_group(GROUP, &new_secret()).await?;
    let import = api
        .command(&["import", "crontab", "crontab", "--group", GROUP, "--zone", "UTC", "--apply"])?;
    fs::write(import.folder().join("crontab"), "PGPASSWORD=Xylophone9\n@daily pg_dump shop\n")?;
    import.run().await?.success()?;
    import.run().await?.success()?;
    fs::write(import.folder().join("crontab"), "PGPASSWORD=of-another-host\n@daily psql\n")?;
    let clash = import.run().await?.stderr;
    assert!(clash.contains("other jobs use secrets of these names: PGPASSWORD"), "{clash}");
    let listed = api.command(&["secret", "list", GROUP])?.run().await?.success()?;
    assert!(listed.contains("PGPASSWORD") && listed.contains("trial/pg_dump"), "{listed}");
    let refused = api.command(&["secret", "delete", "trial/pgpassword"])?.run().await?;
    assert!(refused.stderr.contains("these jobs use it"), "{}", refused.stderr);

    for (flags, is_readable) in [(&[][..], false), (&["--with-key"], true)] {
        let backup = Program::belfry()?
            .args(["backup", "copy.db"])
            .args(flags)
            .env("BELFRY_DATABASE_URL", database.url());
        assert_eq!(backup.run().await?.stderr.contains("belfry.db.key safe"), !is_readable);
        check("the backup", &all_files(backup.folder())?, &[])?;
        let url = format!("sqlite://{}", backup.folder().join("copy.db").display());
        let restored =
            Server::start(admin(&database, "")?.env("BELFRY_DATABASE_URL", &url)).await?;
        assert_eq!(restored.process.stderr()?.contains("They need the key"), !is_readable);
        let api = Api::new(restored.url(), &api_token)?;
        let listed = api.command(&["secret", "list", GROUP])?.run().await?.success()?;
        assert_eq!(listed.contains("cannot be read"), !is_readable, "{listed}");
        let job: Value = api.get("/jobs/1").await?;
        assert_eq!(job["warnings"].to_string().contains("PGPASSWORD"), !is_readable, "{job}");
    }
    Ok(())
}

/// Types its first argument at the prompt of the command in the others. Prints the exit code, and
/// whether the terminal shows typing again.
const TYPIST: &str = r#"
import os, subprocess, sys, termios
keyboard, terminal = os.openpty()
program = subprocess.Popen(sys.argv[2:], stdin=terminal, stderr=subprocess.PIPE)
program.stderr.read(1)
os.write(keyboard, sys.argv[1].encode())
print(program.wait(), bool(termios.tcgetattr(terminal)[3] & termios.ECHO))
"#;

#[tokio::test]
async fn what_is_typed_or_pasted_at_a_terminal_is_stored_whole() -> Result<()> {
    let (cluster, belfry) =
        (Cluster::start(Engine::Sqlite, 1).await?, build_folder()?.join("belfry"));
    let (api, token) = (cluster.api(), create_api_token(cluster.database.url()).await?);
    let counting = r#"echo "bytes: $(printf %s "$P" | wc -c)."; echo"#;
    let job = shell_job("count", counting, json!({"env": {"P": "${belfry.secret.p}"}}));
    let job = api.create_job(&job).await?;
    for (keys, ending, bytes) in [
        ("wrong\x15hunter密\x7f2\r", "0 True", 7),
        (&("x".repeat(6_000) + "\r"), "0 True", 6_000),
        ("first\rsecond\r", "0 True", 13),
        ("never mind\x03", "1 True", 13),
    ] {
        let typist = Program::new("python3")?.args(["-c", TYPIST, keys]).args([&belfry]);
        let typist = typist.args(["secret", "set", "trial/p"]).env("BELFRY_API_TOKEN", &token);
        let printed =
            typist.env("BELFRY_URL", cluster.admin.server.url()).run().await?.success()?;
        assert_eq!(printed.trim(), ending);
        api.log_with(api.trigger(job).await?, &format!("bytes: {bytes}.")).await?;
    }
    Ok(())
}
