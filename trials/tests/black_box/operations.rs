//! Running Belfry in earnest: HTTPS, secrets from files, JSON logs and backups.

use std::fs;
use std::path::Path;

use anyhow::Result;
use belfry_trials::api::{Api, http_client};
use belfry_trials::cluster::{Cluster, GROUP, create_api_token, new_secret, shell_job};
use belfry_trials::database::{Database, Engine};
use belfry_trials::process::{Program, Server};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use serde_json::{Value, json};
use tempfile::TempDir;

fn write(folder: &Path, name: &str, content: &str) -> Result<String> {
    fs::write(folder.join(name), content)?;
    Ok(folder.join(name).display().to_string())
}

/// The files of a new authority, and of a certificate for loopback with its key.
fn private_authority(folder: &Path) -> Result<[String; 3]> {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, "A private authority");
    let authority = CertifiedIssuer::self_signed(params, KeyPair::generate()?)?;
    let key = KeyPair::generate()?;
    let own = CertificateParams::new(["127.0.0.1".to_owned()])?.signed_by(&key, &authority)?;
    Ok([
        write(folder, "ca.pem", &authority.pem())?,
        write(folder, "cert.pem", &own.pem())?,
        write(folder, "key.pem", &key.serialize_pem())?,
    ])
}

#[tokio::test]
async fn all_talk_https_with_secrets_from_files_and_log_none_of_them() -> Result<()> {
    let (database, folder) = (Database::fresh(Engine::Sqlite).await?, TempDir::new()?);
    let [ca, cert, key] = private_authority(folder.path())?;
    let secrets @ [token, password, api_token] =
        &[new_secret(), new_secret(), create_api_token(database.url()).await?];
    let from_file = |program: Program, name: &str, secret: &str| {
        let file = write(folder.path(), name, &format!("\u{feff}{secret}\r\n"))?;
        anyhow::Ok(program.env(&format!("BELFRY_{name}_FILE"), &file))
    };
    let serving = |program: Program| {
        let flags =
            ["--tls-ca", &ca, "--tls-cert", &cert, "--tls-key", &key, "--log-format", "json"];
        from_file(program.args(flags).env("BELFRY_LOG_LEVEL", "trace"), "ACCESS_TOKEN", token)
    };
    let admin =
        from_file(serving(Program::belfry()?.args(["serve"]))?, "ADMIN_PASSWORD", password)?;
    // A file that `serve` has no use for need not be there.
    let admin =
        from_file(admin.env("BELFRY_API_TOKEN_FILE", "absent"), "DATABASE_URL", database.url())?;
    let mut admin = Server::start(admin).await?;
    let flags = ["--admin", admin.url(), "--app", GROUP, "--allow-scripts"];
    let mut executor = Server::start(serving(Program::executor()?.args(flags))?).await?;
    assert!(admin.url().starts_with("https://") && executor.url().starts_with("https://"));
    for (program, server) in [(Program::belfry()?, &admin), (Program::executor()?, &executor)] {
        let address = server.url().trim_start_matches("https://").trim_end_matches('/');
        program.args(["health", "--listen", address]).run().await?.success()?;
    }

    let client =
        from_file(Program::belfry()?.env("BELFRY_URL", admin.url()), "API_TOKEN", api_token)?;
    let distrustful = client.clone().args(["job", "list"]).run().await?;
    assert!(
        distrustful.code == Some(1) && distrustful.stderr.contains("certificate"),
        "{distrustful:?}"
    );
    let client = client.env("BELFRY_TLS_CA", &ca);
    let jobs = json!({"groups": [{"app": GROUP}], "jobs": [shell_job("spy", "env | grep ^BELFRY_", json!({}))]});
    let file = write(folder.path(), "jobs.json", &jobs.to_string())?;
    client.clone().args(["apply", &file]).run().await?.success()?;
    let mut seen = client.args(["job", "run", "trial/spy", "--wait"]).run().await?.success()?;
    assert!(seen.contains("BELFRY_RUN_ID=1") && !seen.contains("_FILE="), "{seen}");

    for server in [&mut executor, &mut admin] {
        assert!(server.process.terminate().await?.success());
        let log = server.process.stderr()?;
        let lines: Vec<Value> = log.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        assert!(!lines.is_empty() && lines.iter().all(|line| line["message"].is_string()), "{log}");
        seen += &(log + &server.process.stdout()?);
    }
    assert!(secrets.iter().all(|secret| !seen.contains(secret)), "{seen}");
    Ok(())
}

#[tokio::test]
async fn a_secret_file_that_cannot_be_used_is_named() -> Result<()> {
    let serve = Program::belfry()?.args(["serve", "--listen", "127.0.0.1:0"]);
    let (empty, full) =
        (write(serve.folder(), "empty", "\n")?, write(serve.folder(), "full", "a")?);
    for (file, also, expected) in
        [("absent", "", "cannot read absent"), (&empty, "", "is empty"), (&full, "b", "is set too")]
    {
        let outcome = serve
            .clone()
            .env("BELFRY_ACCESS_TOKEN_FILE", file)
            .env("BELFRY_ACCESS_TOKEN", also)
            .run()
            .await?;
        let is_named = outcome.stderr.contains("BELFRY_ACCESS_TOKEN_FILE")
            && outcome.stderr.contains(expected);
        assert!(outcome.code == Some(2) && is_named, "{outcome:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_backup_of_a_busy_database_starts_an_admin() -> Result<()> {
    let cluster = Cluster::start(Engine::Sqlite, 1).await?;
    let (api, token) = (cluster.api(), create_api_token(cluster.database.url()).await?);
    let busy = json!({"schedule": {"type": "fixed_rate", "seconds": 1}});
    let job = api.create_job(&shell_job("busy", "true", busy)).await?;
    let run = api.run_where(job, |run| run.has_succeeded()).await?;

    let backup = Program::belfry()?
        .args(["backup", "备份.db"])
        .env("BELFRY_DATABASE_URL", cluster.database.url());
    backup.run().await?.success()?;
    let second = backup.run().await?;
    assert!(second.code == Some(2) && second.stderr.contains("exists"), "{second:?}");
    assert_eq!(fs::read_dir(backup.folder())?.count(), 1);

    let url = format!("sqlite://{}", backup.folder().join("备份.db").display());
    let restored =
        Server::start(Program::belfry()?.args(["serve", "--database-url", &url])).await?;
    let restored = Api::new(restored.url(), &token)?;
    assert_eq!(restored.run(run.id).await?, run);
    let held = restored.run(restored.trigger(job).await?).await?;
    assert!(held.id > 10_000_000, "it gives no run id again");
    assert!(held.reason.is_some_and(|reason| reason.contains("may have been restored")));
    Ok(())
}

#[tokio::test]
async fn an_executor_counts_what_it_has_run() -> Result<()> {
    let cluster = Cluster::start(Engine::Sqlite, 1).await?;
    let api = cluster.api();
    let job = api.create_job(&shell_job("doomed", "false", json!({}))).await?;
    api.run_in_state(api.trigger(job).await?, "failed").await?;

    let url = format!("{}/metrics", cluster.executors[0].url().trim_end_matches('/'));
    let metrics = http_client()?.get(url).send().await?.text().await?;
    for series in [
        r#"attempts_ended_total{outcome="failed"} 1"#,
        "duration_seconds_count 1",
        "last_success_timestamp_seconds 0",
    ] {
        assert!(metrics.contains(&format!("\nbelfry_executor_{series}\n")), "{metrics}");
    }
    Ok(())
}
