//! A low limit on open files, and connections that send nothing, keep no work from being done.

use std::sync::Arc;

use anyhow::Result;
use belfry_common::wire;
use belfry_trials::api::{Api, http_client};
use belfry_trials::cluster::{Admin, GROUP, create_api_token, new_secret, shell_job};
use belfry_trials::database::{Database, Engine};
use belfry_trials::process::{Program, Server};
use belfry_trials::wait::until;
use parking_lot::Mutex;
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

async fn silent_connections(server: &Server) -> Result<Vec<TcpStream>> {
    let mut silent = Vec::new();
    for _ in 0..300 {
        silent.push(
            TcpStream::connect(server.url().trim_start_matches("http://").trim_end_matches('/'))
                .await?,
        );
    }
    Ok(silent)
}

#[tokio::test]
async fn more_silent_connections_than_open_files_keep_no_request_out() -> Result<()> {
    let admin = Server::start(Program::belfry()?.limited("-n 200").args(["serve"])).await?;
    let _silent = silent_connections(&admin).await?;
    let response = http_client()?.get(format!("{}/readyz", admin.url())).send().await?;
    assert_eq!(response.status(), 200);
    Ok(())
}

#[tokio::test]
async fn nor_do_they_keep_an_executor_from_running_a_script() -> Result<()> {
    let (database, token) = (Database::fresh(Engine::Sqlite).await?, new_secret());
    let admin = Admin::start(&database, &[]).await?;
    admin.api.create_group(GROUP, &token).await?;
    let flags = ["--admin", admin.server.url(), "--app", GROUP, "--allow-scripts"];
    let program = Program::executor()?.limited("-n 200").args(flags);
    let executor = Server::start(program.env("BELFRY_ACCESS_TOKEN", &token)).await?;
    admin.api.executors(GROUP, 1).await?;
    let _silent = silent_connections(&executor).await?;
    let job = admin.api.create_job(&shell_job("job", "true", json!({}))).await?;
    admin.api.run_in_state(admin.api.trigger(job).await?, "succeeded").await.map(drop)
}

#[tokio::test]
async fn a_broadcast_reaches_each_of_a_thousand_executors_with_1024_open_files() -> Result<()> {
    const EXECUTORS: usize = 1_000;
    belfry_common::open_files::raise_limit();
    let (database, token) = (Database::fresh(Engine::Sqlite).await?, new_secret());
    let program = Program::belfry()?.limited("-n 1024").args(["serve"]);
    let admin = Server::start(program.env("BELFRY_DATABASE_URL", database.url())).await?;
    let api = Api::new(admin.url(), &create_api_token(database.url()).await?)?;
    api.create_group(GROUP, &token).await?;

    let (triggers, client) = (Arc::new(Mutex::new(vec![0; EXECUTORS])), http_client()?);
    let mut serving = JoinSet::new();
    for number in 0..EXECUTORS {
        let (listener, triggers) = (TcpListener::bind("127.0.0.1:0").await?, triggers.clone());
        let address = format!("http://{}/", listener.local_addr()?);
        let answer = async move |uri: axum::http::Uri, _body: axum::body::Bytes| {
            triggers.lock()[number] += usize::from(uri.path() == wire::route::RUN);
            r#"{"code": 200}"#
        };
        serving.spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        let body =
            json!({"registryGroup": "EXECUTOR", "registryKey": GROUP, "registryValue": address});
        let request = client.post(format!("{}{}", admin.url(), wire::route::REGISTER));
        request.header(wire::TOKEN_HEADER, &token).json(&body).send().await?.bytes().await?;
    }
    api.executors(GROUP, EXECUTORS).await?;
    let task = json!({"type": "handler", "name": "work"});
    let job = json!({"group": GROUP, "name": "wide", "task": task, "routing": "broadcast"});
    api.trigger(api.create_job(&job).await?).await?;
    let all_sent = async || Ok((triggers.lock().iter().sum::<usize>() >= EXECUTORS).then_some(()));
    until("every shard to be sent", all_sent).await?;
    assert_eq!(triggers.lock().iter().filter(|&&count| count != 1).count(), 0);
    Ok(())
}
