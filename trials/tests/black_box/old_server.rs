//! A real MySQL 5.7, which is too old for Belfry's own data but holds that of many an XXL-JOB.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use belfry_trials::database::Database;
use belfry_trials::process::{Process, Program, Server};
use belfry_trials::wait::until;
use belfry_trials::xxl_job_database::{Layout, XxlJobDatabase};
use sqlx::{Connection, Executor, MySqlConnection, Row};
use tempfile::TempDir;

use crate::databases::free_port;

/// For the test's own connections, as its driver does not speak the server's TLS either.
const WITHOUT_TLS: &str = "?ssl-mode=disabled";

struct OldServer {
    url: String,
    _process: Process,
    _data: TempDir,
}

impl OldServer {
    /// With certificates of its own, as its packages and its image set it up.
    async fn start() -> Result<Self> {
        let home = std::env::var("BELFRY_TEST_MYSQL_57").context("set BELFRY_TEST_MYSQL_57")?;
        let (bin, data, port) = (PathBuf::from(home).join("bin"), TempDir::new()?, free_port()?);
        let data_flag = format!("--datadir={}", data.path().display());
        let user = rustix::process::geteuid().is_root().then_some("--user=root");
        let server =
            Program::new(bin.join("mysqld"))?.args(["--no-defaults", &data_flag]).args(user);
        server.clone().args(["--initialize-insecure"]).run().await?.success()?;
        let certificates = Program::new(bin.join("mysql_ssl_rsa_setup"))?;
        certificates.args(["--no-defaults", &data_flag]).run().await?.success()?;
        // OpenSSL 3 has written the key in a form that this server cannot read.
        let key = data.path().join("server-key.pem").display().to_string();
        let rewrite = ["rsa", "-traditional", "-in", &key, "-out", &key];
        Program::new("openssl")?.args(rewrite).run().await?.success()?;
        let place = ["--bind-address=127.0.0.1", &format!("--port={port}"), "--socket=socket"];
        let process = server.args(place).spawn()?;

        belfry_common::client::install_tls_provider();
        let url = format!("mysql://root@127.0.0.1:{port}/mysql{WITHOUT_TLS}");
        let mut connection =
            until("MySQL 5.7", async || Ok(MySqlConnection::connect(&url).await.ok())).await?;
        let row = connection.fetch_one("SELECT @@version, @@have_ssl").await?;
        let (version, has_tls): (&str, &str) = (row.try_get(0)?, row.try_get(1)?);
        ensure!(version.starts_with("5.7.") && has_tls == "YES", "{version} with TLS: {has_tls}");
        Ok(Self { url, _process: process, _data: data })
    }
}

#[tokio::test]
#[ignore = "needs the folder of an installed MySQL 5.7 in BELFRY_TEST_MYSQL_57"]
async fn it_is_refused_before_any_table_is_created() -> Result<()> {
    let server = OldServer::start().await?;
    let database = Database::create_at(&server.url).await?;
    for url in [database.url(), database.url().trim_end_matches(WITHOUT_TLS)] {
        let program = Program::belfry()?.args(["serve", "--database-url", url]);
        let refusal = Server::start(program).await.err();
        let mut connection = MySqlConnection::connect(database.url()).await?;
        assert_eq!(connection.fetch_all("SHOW TABLES").await?.len(), 0, "tables, with {url}");
        let refusal = format!("{:#}", refusal.context("it was not refused")?);
        assert!(refusal.contains("5.7") && refusal.contains("needs MySQL 8.0"), "{refusal}");
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs the folder of an installed MySQL 5.7 in BELFRY_TEST_MYSQL_57"]
async fn jobs_are_imported_from_it_with_its_default_tls() -> Result<()> {
    let server = OldServer::start().await?;
    let rows = "INSERT INTO xxl_job_group (app_name) VALUES ('billing');
        INSERT INTO xxl_job_info (job_desc) VALUES ('对账')";
    let database = Database::create_at(&server.url).await?;
    let stock = XxlJobDatabase::new(database, Layout::V2_3, rows).await?;
    let url = stock.url().trim_end_matches(WITHOUT_TLS);
    let command = ["import", "xxl-job", url, "--cron-zone", "UTC", "--db-zone", "UTC"];
    let report = Program::belfry()?.args(command).run().await?.success()?;
    assert!(report.contains("jobs: 1 new"), "{report}");
    Ok(())
}
