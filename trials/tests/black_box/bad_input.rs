//! Commands that cannot work say why on stderr, and exit with 1, or with 2 for a wrong call.

use std::fs;
use std::net::TcpListener;

use anyhow::Result;
use belfry_trials::cluster::{Admin, new_secret};
use belfry_trials::database::{Database, Engine};
use belfry_trials::process::Program;
use serde_json::Value;
use tokio::net::TcpSocket;

/// Returns the message.
async fn refusal(program: Program, code: i32, causes: &[&str]) -> Result<String> {
    let outcome = program.run().await?;
    assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(code), ""), "{outcome:?}");
    for cause in causes {
        assert!(outcome.stderr.contains(cause), "{cause:?} is not in {outcome:?}");
    }
    Ok(outcome.stderr)
}

fn belfry(args: &[&str]) -> Result<Program> {
    Ok(Program::belfry()?.args(args).env("BELFRY_LISTEN", "127.0.0.1:0"))
}

#[tokio::test]
async fn an_unreachable_database_is_named_without_its_password() -> Result<()> {
    // Bound but not listening, so it is closed and stays ours.
    let closed = TcpSocket::new_v4()?;
    closed.bind("127.0.0.1:0".parse()?)?;
    let (place, password) = (closed.local_addr()?.to_string(), new_secret());
    for scheme in ["postgres", "mysql"] {
        let url = format!("{scheme}://belfry:{password}@{place}/belfry");
        let program = belfry(&["token", "create", "deploy"])?.args(["--database-url", &url]);
        assert!(!refusal(program, 1, &[&place, "refused"]).await?.contains(&password));
    }
    Ok(())
}

#[tokio::test]
async fn a_file_that_is_no_database_is_left_as_it_is() -> Result<()> {
    let program = belfry(&["serve", "--database-url", "sqlite://notes.txt"])?;
    let (path, notes) = (program.folder().join("notes.txt"), "Not a database.\n".repeat(100));
    fs::write(&path, &notes)?;
    refusal(program.clone(), 1, &["notes.txt", "not a database"]).await?;
    assert_eq!(fs::read_to_string(path)?, notes);
    Ok(())
}

#[tokio::test]
async fn a_port_in_use_is_named() -> Result<()> {
    let taken = TcpListener::bind("127.0.0.1:0")?;
    let address = taken.local_addr()?.to_string();
    let executor = Program::executor()?
        .args(["--admin", &format!("http://{address}"), "--app", "billing"])
        .env("BELFRY_ACCESS_TOKEN", &new_secret());
    for program in [belfry(&["serve"])?, belfry(&["standalone", "--demo"])?, executor] {
        refusal(program.args(["--listen", &address]), 1, &[&address, "in use"]).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_wrong_call_names_its_cause_and_stores_nothing() -> Result<()> {
    let cases: &[(&[&str], &[&str])] = &[
        (&["serve", "--database-url", "belfry.db"], &["database URL", "sqlite://"]),
        (&["serve", "--database-url", "postgres://127.0.0.1:port/x"], &["database URL", "port"]),
        (&["serve", "--database-url", "sqlite://:memory:"], &["database URL", "file"]),
        (&["serve", "--listen", "8080"], &["--listen", "8080"]),
        (&["serve", "--public-url", "belfry.example"], &["--public-url", "http"]),
        (&["serve", "--smtp-url", "mail", "--mail-from", "a@example.com"], &["--smtp-url"]),
        (&["serve", "--retention-days", "many"], &["--retention-days", "many"]),
        (&["standalone", "--default-zone", "Mars/Olympus"], &["--default-zone", "Mars/Olympus"]),
        (&["cron", "next", "0 0 2 * * ?", "--zone", "Mars/Olympus"], &["--zone", "Mars/Olympus"]),
        (&["cron", "next", "0 0 2 * * ?", "--after", "tomorrow"], &["--after", "tomorrow"]),
        (&["cron", "next", "0 0 25 * * ?"], &["hour", "25"]),
        (&["launch"], &["launch", "Usage"]),
    ];
    for (args, causes) in cases {
        let program = belfry(args)?;
        refusal(program.clone(), 2, causes).await?;
        assert_eq!(fs::read_dir(program.folder())?.count(), 0, "{args:?} left a file");
    }
    Ok(())
}

#[tokio::test]
async fn an_executor_refuses_a_wrong_call() -> Result<()> {
    let executor = Program::executor()?
        .args(["--listen", "127.0.0.1:0", "--admin", "belfry.example"])
        .env("BELFRY_ACCESS_TOKEN", &new_secret());
    refusal(executor.clone(), 2, &["--app"]).await?;
    refusal(executor.args(["--app", "billing"]), 2, &["--admin", "http"]).await.map(drop)
}

#[tokio::test]
async fn a_second_admin_on_one_sqlite_file_is_refused() -> Result<()> {
    let database = Database::fresh(Engine::Sqlite).await?;
    let first = Admin::start(&database, &[]).await?;
    let second = belfry(&["serve", "--database-url", database.url()])?;
    refusal(second, 1, &["belfry.db", "another admin"]).await?;

    first.api.create_group("billing", &new_secret()).await?;
    assert_eq!(first.api.list::<Value>("/groups").await?.len(), 1);
    Ok(())
}

#[tokio::test]
async fn a_command_for_users_makes_no_database_in_the_wrong_folder() -> Result<()> {
    let program = Program::belfry()?.args(["user", "reset-password", "admin"]);
    refusal(program.clone(), 2, &["there is no database at"]).await?;
    assert!(!program.folder().join("belfry-data").exists());
    Ok(())
}

#[tokio::test]
async fn the_item_of_a_script_is_not_taken_for_a_flag() -> Result<()> {
    let help = Program::belfry()?.args(["job", "run", "--help"]).run().await?.success()?;
    assert!(help.contains("--item") && !help.contains("BELFRY_ITEM"), "{help}");
    Ok(())
}
