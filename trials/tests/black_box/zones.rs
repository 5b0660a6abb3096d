//! Admins on hosts whose time zones are set as people set them in containers.

use std::fs;

use anyhow::Result;
use belfry_trials::api::{Api, http_client};
use belfry_trials::cluster::{GROUP, create_api_token, new_secret, shell_job};
use belfry_trials::database::{Database, Engine};
use belfry_trials::on_each_server;
use belfry_trials::process::{Program, Server, build_folder};
use belfry_trials::wait::until;
use serde_json::{Value, json};

const SHANGHAI: &str = "/usr/share/zoneinfo/Asia/Shanghai";
/// As Docker does for `-v …/Shanghai:/etc/localtime`, where that is a link to `Etc/UTC`.
const MOUNT: &str = "ln -s /usr/share/zoneinfo/Etc/UTC /etc/localtime
    mount --bind /usr/share/zoneinfo/Asia/Shanghai /etc/localtime";
const BY_UTC: &str = "2099-01-31T18:00:00Z";
const BY_SHANGHAI: &str = "2099-01-31T10:00:00Z";

/// `belfry` in a mount namespace, whose `/etc` has no zone but what the shell code `setup` gives it.
fn on_host(setup: &str) -> Result<Program> {
    let script = format!(
        "mkdir etc; cp -a /etc/hosts /etc/passwd /etc/ssl etc; mount --bind etc /etc; unset TZ
        {setup}
        exec \"$@\""
    );
    let shell = ["--mount", "sh", "-ec", &script, "sh"];
    Ok(Program::new("unshare")?.args(shell).args([build_folder()?.join("belfry")]))
}

async fn start(program: Program, database: &Database) -> Result<(Server, Api)> {
    let server =
        Server::start(program.args(["serve"]).env("BELFRY_DATABASE_URL", database.url())).await?;
    let api = Api::new(server.url(), &create_api_token(database.url()).await?)?;
    Ok((server, api))
}

/// When a new job for 18:00 at the end of a month is due.
async fn month_end(api: &Api, zone: &str) -> Result<Value> {
    let schedule = json!({"type": "cron", "expression": "0 0 18 L 1 ? 2099", "zone": zone});
    let job = shell_job(&new_secret(), "true", json!({"schedule": schedule}));
    Ok(api.post::<Value>("/jobs", &job).await?["next_due_at"].take())
}

async fn readiness_with(server: &Server, part: &str) -> Result<String> {
    until(part, async || {
        let text =
            http_client()?.get(format!("{}/readyz", server.url())).send().await?.text().await?;
        Ok(Some(text).filter(|text| text.starts_with("ready") && text.contains(part)))
    })
    .await
}

#[tokio::test]
#[ignore = "needs root, for a mount namespace"]
async fn a_job_is_due_at_the_right_instant_or_refused_with_the_cause() -> Result<()> {
    let copy = format!("cp {SHANGHAI} /etc/localtime");
    for (setup, expected) in [
        ("".into(), Ok(BY_UTC)),
        ("export TZ=UTC0".into(), Ok(BY_UTC)),
        ("export TZ=Asia/Shanghai".into(), Ok(BY_SHANGHAI)),
        ("export TZ=:PRC; mount -t tmpfs none /usr/share/zoneinfo".into(), Ok(BY_SHANGHAI)),
        (format!("ln -s {SHANGHAI} /etc/localtime"), Ok(BY_SHANGHAI)),
        (format!("{copy}; echo Asia/Shanghai >/etc/timezone"), Ok(BY_SHANGHAI)),
        (format!("{MOUNT}; export BELFRY_DEFAULT_ZONE=Asia/Shanghai"), Ok(BY_SHANGHAI)),
        (MOUNT.into(), Err("it is called Etc/UTC")),
        (format!("{copy}; echo Etc/UTC >/etc/timezone"), Err("it is called Etc/UTC")),
        (copy, Err("but no name")),
        ("export TZ=CST-8".into(), Err("TZ=CST-8 is not")),
        ("export TZ=GMT+8".into(), Err("TZ=GMT+8 is not")),
        ("export TZ=Asia/Beijing".into(), Err("TZ=Asia/Beijing is not")),
    ] {
        let database = Database::fresh(Engine::Sqlite).await?;
        let (server, api) = start(on_host(&setup)?, &database).await?;
        api.create_group(GROUP, &new_secret()).await?;
        assert_eq!(month_end(&api, "Etc/UTC").await?, BY_UTC, "{setup}");
        let cause = match expected {
            Ok(due_at) => {
                assert_eq!(month_end(&api, "").await?, due_at, "{setup}");
                continue;
            }
            Err(cause) => cause,
        };
        assert!(server.process.stderr()?.contains(cause), "{setup}");
        let once = json!({"schedule": {"type": "once", "at": "2099-01-31 18:00"}});
        for refused in [
            month_end(&api, "").await,
            api.post("/jobs", &shell_job("once", "true", once)).await,
            api.post("/calendars", &json!({"name": "office"})).await,
            api.get("/runs?from=2027-01-31").await,
        ] {
            assert!(refused.unwrap_err().to_string().contains("--default-zone"), "{setup}");
        }
        for command in [["cron", "next", "@daily"], ["import", "crontab", "-"]] {
            let outcome = on_host(&setup)?.args(command).run().await?;
            assert!(
                outcome.code == Some(2)
                    && outcome.stderr.contains("--zone: ")
                    && outcome.stderr.contains(cause),
                "{outcome:?}"
            );
        }
    }
    Ok(())
}

on_each_server!(two_admins_agree_and_the_one_with_the_mount_names_the_jobs_that_move);
async fn two_admins_agree_and_the_one_with_the_mount_names_the_jobs_that_move(
    engine: Engine,
) -> Result<()> {
    let database = Database::fresh(engine).await?;
    let (_plain, api) = start(on_host("")?, &database).await?;
    api.create_group(GROUP, &new_secret()).await?;
    assert_eq!(month_end(&api, "Etc/UTC").await?, BY_UTC);
    let (mounted, api) = start(on_host(MOUNT)?, &database).await?;
    assert!(
        readiness_with(&mounted, "wrong rules to the zone of 1 jobs")
            .await?
            .contains("another has")
    );
    let job = &api.list::<Value>("/jobs").await?[0];
    assert!(
        mounted
            .process
            .stderr()?
            .contains(&format!("{GROUP}/{} (Etc/UTC)", job["name"].as_str().unwrap_or_default()))
    );
    assert_eq!(month_end(&api, "Etc/UTC").await?, BY_UTC);
    Ok(())
}

on_each_server!(supplied_rules_move_stored_jobs_and_an_admin_without_them_is_named);
async fn supplied_rules_move_stored_jobs_and_an_admin_without_them_is_named(
    engine: Engine,
) -> Result<()> {
    let (database, rules) = (Database::fresh(engine).await?, tempfile::tempdir()?);
    let (_old, api) = start(Program::belfry()?, &database).await?;
    api.create_group(GROUP, &new_secret()).await?;
    assert_eq!(month_end(&api, "Asia/Shanghai").await?, BY_SHANGHAI);

    fs::create_dir(rules.path().join("Asia"))?;
    fs::copy("/usr/share/zoneinfo/Asia/Tokyo", rules.path().join("Asia/Shanghai"))?;
    fs::write(rules.path().join("tzdata.zi"), "# version 2098z\n")?;
    let with_rules =
        || Ok::<_, anyhow::Error>(Program::belfry()?.args(["--zone-rules"]).args([rules.path()]));
    let (new, api) = start(with_rules()?, &database).await?;
    assert!(
        readiness_with(&new, "another has").await?.contains("this admin has the zone rules 2098z+")
    );
    assert_eq!(api.list::<Value>("/jobs").await?[0]["next_due_at"], "2099-01-31T09:00:00Z");
    assert_eq!(month_end(&api, "UTC").await?, BY_UTC);

    fs::copy(SHANGHAI, rules.path().join("UTC"))?;
    let outcome = with_rules()?.args(["cron", "next", "@daily"]).run().await?;
    assert!(outcome.code == Some(2) && outcome.stderr.contains("is not UTC"), "{outcome:?}");
    Ok(())
}
