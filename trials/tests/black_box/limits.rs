//! What the programs take of memory and open files, as Linux's `/proc` tells it.

use std::fs;

use anyhow::{Context, Result};
use belfry_common::wire;
use belfry_trials::api::{Api, http_client};
use belfry_trials::cluster::{GROUP, create_api_token, new_secret};
use belfry_trials::database::{Database, Engine};
use belfry_trials::process::{Program, Server};
use belfry_trials::wait::PATIENCE;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

/// Room for a few copies of the largest body, but not for its parsed form.
const MAX_GROWTH_KIB: u64 = 160 << 10;

/// The first number on the line that starts with `label`.
fn figure(server: &Server, file: &str, label: &str) -> Result<u64> {
    let text = fs::read_to_string(format!("/proc/{}/{file}", server.process.id()))?;
    let word = text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next());
    Ok(word.with_context(|| format!("no {label} in {text}"))?.parse()?)
}

/// An admin that cannot take the machine's memory with it if it fails a test.
struct CappedAdmin {
    server: Server,
    api_token: String,
    group_token: String,
    _database: Database,
}

impl CappedAdmin {
    async fn start() -> Result<Self> {
        let (database, group_token) = (Database::fresh(Engine::Sqlite).await?, new_secret());
        let program = Program::belfry()?.limited("-d 2000000").args(["serve"]);
        let server = Server::start(program.env("BELFRY_DATABASE_URL", database.url())).await?;
        let api_token = create_api_token(database.url()).await?;
        Api::new(server.url(), &api_token)?.create_group(GROUP, &group_token).await?;
        Ok(Self { server, api_token, group_token, _database: database })
    }

    async fn refuses(&self, path: &str, header: &str, body: &str, cause: &str) -> Result<()> {
        let before = figure(&self.server, "status", "VmHWM:")?;
        let address = self.server.url().trim_start_matches("http://");
        let request = format!(
            "POST {path} HTTP/1.1\r\nHost: {address}\r\n{header}\r\nConnection: close\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        // A refusal that leaves the body unread breaks the connection, and an HTTP client may
        // report that in place of the reply.
        let (mut stream, mut reply) = (TcpStream::connect(address).await?, Vec::new());
        let _broken = timeout(PATIENCE, stream.write_all(request.as_bytes())).await?;
        let _reset = timeout(PATIENCE, stream.read_to_end(&mut reply)).await?;
        let reply = String::from_utf8_lossy(&reply);
        assert!(reply.contains(cause), "{cause:?} is not in {reply:?}");

        let growth = figure(&self.server, "status", "VmHWM:")?.saturating_sub(before);
        assert!(growth < MAX_GROWTH_KIB, "its peak of memory rose by {growth} KiB");
        let response = http_client()?.get(format!("{}/readyz", self.server.url())).send().await?;
        assert_eq!(response.status(), 200);
        Ok(())
    }
}

#[tokio::test]
async fn a_callback_of_32_mib_of_zeros_is_refused_in_little_memory() -> Result<()> {
    let admin = CappedAdmin::start().await?;
    let zeros = format!("[{}0]", "0,".repeat((16 << 20) - 2));
    for (token, cause) in [("wrong", "token"), (&admin.group_token, "JSON values")] {
        let header = format!("{}: {token}", wire::TOKEN_HEADER);
        admin.refuses(wire::route::CALLBACK, &header, &zeros, cause).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_document_of_200_000_jobs_is_refused_in_little_memory() -> Result<()> {
    let admin = CappedAdmin::start().await?;
    let task = json!({"type": "handler", "name": "work"});
    let job = |number| format!(r#"{{"group":"{GROUP}","name":"job {number}","task":{task}}}"#);
    let document = format!(r#"{{"jobs":[{}]}}"#, Vec::from_iter((0..200_000).map(job)).join(","));
    let header = format!("Authorization: Bearer {}", admin.api_token);
    admin.refuses("/api/v1/apply", &header, &document, "20000").await
}

async fn raises_its_limit_on_open_files(program: Program) -> Result<()> {
    let server = Server::start(program.limited("-Sn 200")).await?;
    let hard = rustix::process::getrlimit(rustix::process::Resource::Nofile).maximum;
    let soft = figure(&server, "limits", "Max open files")?;
    assert!(soft > 200, "it is still {soft}, and may be {hard:?}");
    assert_eq!(soft, hard.unwrap_or(u64::MAX).min(65_536));
    Ok(())
}

#[tokio::test]
async fn an_admin_raises_its_limit_on_open_files() -> Result<()> {
    raises_its_limit_on_open_files(Program::belfry()?.args(["serve"])).await
}

#[tokio::test]
async fn an_executor_raises_its_limit_on_open_files() -> Result<()> {
    let admin = CappedAdmin::start().await?;
    let program = Program::executor()?.args(["--admin", admin.server.url(), "--app", GROUP]);
    raises_its_limit_on_open_files(program.env("BELFRY_ACCESS_TOKEN", &admin.group_token)).await
}
