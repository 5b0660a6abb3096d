//! Database servers as companies run them.

use std::fs;

use anyhow::{Context, Result};
use belfry_trials::api::Api;
use belfry_trials::cluster::{GROUP, create_api_token, new_secret, shell_job, start_executor};
use belfry_trials::database::{Database, Engine};
use belfry_trials::on_each_server;
use belfry_trials::process::{Program, Server};
use belfry_trials::wait::until;
use serde_json::json;
use tokio::net::{TcpSocket, TcpStream};
use url::Url;

fn serve(url: &Url) -> Result<Program> {
    Ok(Program::belfry()?.args(["serve"]).env("BELFRY_DATABASE_URL", url.as_str()))
}

fn free_port() -> Result<u16> {
    Ok(std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

fn on_port(url: &Url, port: u16) -> Result<Url> {
    let mut url = url.clone();
    url.set_port(Some(port)).ok().context("a URL with a host")?;
    Ok(url)
}

async fn readiness(port: u16) -> Option<(u16, String)> {
    let client = reqwest::Client::builder().no_proxy().build().ok()?;
    let response = client.get(format!("http://127.0.0.1:{port}/readyz")).send().await.ok()?;
    Some((response.status().as_u16(), response.text().await.ok()?))
}

on_each_server!(a_database_that_is_down_at_the_start_is_waited_for);
async fn a_database_that_is_down_at_the_start_is_waited_for(engine: Engine) -> Result<()> {
    let database = Database::fresh(engine).await?;
    let real = Url::parse(database.url())?;
    // Bound but not listening, so it is closed and stays ours.
    let closed = TcpSocket::new_v4()?;
    closed.bind("127.0.0.1:0".parse()?)?;
    let (url, port) = (on_port(&real, closed.local_addr()?.port())?, free_port()?);
    let mut admin = serve(&url)?.args(["--listen", &format!("127.0.0.1:{port}")]).spawn()?;
    let says_why = |(status, text): &(u16, String)| *status == 503 && text.contains("refused");
    let (_, text) =
        until("the reason", async || Ok(readiness(port).await.filter(says_why))).await?;
    assert!(!text.contains(real.password().context("a password")?), "{text}");
    let api = Api::new(&format!("http://127.0.0.1:{port}"), "any")?;
    let refusal = api.get::<()>("/jobs").await.err().context("a refusal")?.to_string();
    assert!(refusal.contains(r#""detail":"cannot open"#), "{refusal}");
    assert_eq!(admin.terminate().await?.code(), Some(0));
    let mut admin = serve(&url)?.args(["--listen", &format!("127.0.0.1:{port}")]).spawn()?;

    let (listener, server) = (closed.listen(64)?, real.socket_addrs(|| None)?[0]);
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            tokio::spawn(async move {
                let mut server = TcpStream::connect(server).await?;
                tokio::io::copy_bidirectional(&mut client, &mut server).await
            });
        }
    });
    until("readiness", async || Ok(readiness(port).await.filter(|reply| reply.0 == 200))).await?;
    assert!(admin.stdout()?.contains("Sign in as admin"), "it is ready before it has a user");
    admin.kill().await
}

on_each_server!(a_user_with_only_data_rights_opens_a_schema_that_is_up_to_date);
async fn a_user_with_only_data_rights_opens_a_schema_that_is_up_to_date(
    engine: Engine,
) -> Result<()> {
    let database = Database::fresh(engine).await?;
    create_api_token(database.url()).await?;
    let (mut url, password) = (Url::parse(database.url())?, new_secret());
    let (user, rights) = (format!("data_{}", &new_secret()[..8]), "SELECT, INSERT, UPDATE, DELETE");
    let (create, drop) = match engine {
        Engine::Postgres => (
            format!(
                "CREATE USER {user} PASSWORD '{password}'; \
                 GRANT {rights} ON ALL TABLES IN SCHEMA public TO {user}; \
                 GRANT USAGE, SELECT, UPDATE ON ALL SEQUENCES IN SCHEMA public TO {user}"
            ),
            format!("DROP OWNED BY {user}; DROP USER {user}"),
        ),
        _ => (
            format!(
                "CREATE USER {user} IDENTIFIED BY '{password}'; GRANT {rights} ON {}.* TO {user}",
                &url.path()[1..]
            ),
            format!("DROP USER {user}"),
        ),
    };
    database.execute(create).await?;
    url.set_username(&user).and(url.set_password(Some(&password))).ok().context("a host")?;
    let started = Server::start(serve(&url)?).await;
    assert!(started?.process.terminate().await?.success());
    database.execute(drop).await
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn jobs_go_on_firing_on_a_server_whose_sessions_begin_without_autocommit() -> Result<()> {
    let database = Database::fresh(Engine::MySql).await?;
    let (mut url, password) = (Url::parse(database.url())?, new_secret());
    let (user, name) = (format!("manual_{}", &new_secret()[..8]), url.path()[1..].to_owned());
    // It applies to no user with the SUPER right, so the server's other tests do not meet it.
    let setup = format!(
        "CREATE USER {user} IDENTIFIED BY '{password}'; GRANT ALL ON {name}.* TO {user}; \
         SET GLOBAL init_connect = 'SET autocommit = 0'"
    );
    database.execute(setup).await?;
    url.set_username(&user).and(url.set_password(Some(&password))).ok().context("a host")?;
    let mut admin = Server::start(serve(&url)?).await?;
    let (api, token) =
        (Api::new(admin.url(), &create_api_token(database.url()).await?)?, new_secret());
    api.create_group(GROUP, &token).await?;
    let _executor = start_executor(&[admin.url()], GROUP, &token).await?;
    let schedule = json!({"schedule": {"type": "fixed_rate", "seconds": 1}});
    let job = api.create_job(&shell_job("job", "true", schedule)).await?;
    let successes =
        async || Ok(api.runs(job).await?.iter().filter(|run| run.has_succeeded()).nth(3).map(drop));
    until("four runs to succeed", successes).await?;
    admin.process.kill().await?;
    database.execute(format!("SET GLOBAL init_connect = ''; DROP USER {user}")).await
}

#[tokio::test]
#[ignore = "needs PostgreSQL at BELFRY_TEST_POSTGRES_URL, and PgBouncer at BELFRY_TEST_PGBOUNCER"]
async fn pgbouncer_works_in_session_mode_and_is_refused_in_transaction_mode() -> Result<()> {
    let path = std::env::var("BELFRY_TEST_PGBOUNCER").context("set BELFRY_TEST_PGBOUNCER")?;
    let database = Database::fresh(Engine::Postgres).await?;
    let real = Url::parse(database.url())?;
    let (server, password) = (real.socket_addrs(|| None)?[0], real.password().unwrap_or_default());
    for mode in ["session", "transaction"] {
        let (port, settings) = (free_port()?, Program::new(&path)?);
        let text = format!(
            "[databases]\n* = host={} port={} user={} password={password}\n[pgbouncer]\n\
             listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = any\npool_mode = {mode}\n",
            server.ip(),
            server.port(),
            real.username(),
        );
        fs::write(settings.folder().join("pgbouncer.ini"), text)?;
        // It does not run as root.
        let user = rustix::process::geteuid().is_root().then_some("--user=nobody");
        let mut pooler = settings.args(user).args(["pgbouncer.ini"]).spawn()?;
        until("PgBouncer", async || Ok(TcpStream::connect(("127.0.0.1", port)).await.ok())).await?;
        let program = serve(&on_port(&real, port)?)?;
        if mode == "session" {
            assert!(Server::start(program).await?.process.terminate().await?.success());
        } else {
            let outcome = program.args(["--listen", "127.0.0.1:0"]).run().await?;
            assert!(outcome.stderr.contains("pool_mode=session"), "{}", outcome.stderr);
        }
        pooler.kill().await?;
    }
    Ok(())
}
