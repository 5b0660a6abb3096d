//! Database servers as companies run them.

use std::fs;

use anyhow::{Context, Result};
use belfry_trials::api::{Api, http_client};
use belfry_trials::cluster::{GROUP, create_api_token, new_secret, shell_job, start_executor};
use belfry_trials::database::{Database, Engine};
use belfry_trials::on_each_server;
use belfry_trials::process::{Process, Program, Server};
use belfry_trials::wait::{PATIENCE, until};
use serde_json::json;
use sqlx::{Connection, Executor, PgConnection, Row};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::timeout;
use url::Url;

fn serve(url: &Url) -> Result<Program> {
    Ok(Program::belfry()?.args(["serve"]).env("BELFRY_DATABASE_URL", url.as_str()))
}

pub fn free_port() -> Result<u16> {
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

#[tokio::test]
async fn a_new_database_is_not_ready_before_its_first_user_exists() -> Result<()> {
    let (address, client) = (format!("127.0.0.1:{}", free_port()?), http_client()?);
    let admin = Program::belfry()?.args(["serve", "--listen", &address]).spawn()?;
    let ask = || client.get(format!("http://{address}/readyz")).send();
    // Without a pause, in which the user could be made unseen.
    let ready = async { while !ask().await.is_ok_and(|response| response.status() == 200) {} };
    timeout(PATIENCE, ready).await.context("it never became ready")?;
    assert!(admin.stdout()?.contains("Sign in as admin"), "it is ready before it has a user");
    Ok(())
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

/// Returns it with the database's URL through it.
async fn start_pgbouncer(database: &Database, settings: &str) -> Result<(Process, Url)> {
    let path = std::env::var("BELFRY_TEST_PGBOUNCER").context("set BELFRY_TEST_PGBOUNCER")?;
    let real = Url::parse(database.url())?;
    let (server, password) = (real.socket_addrs(|| None)?[0], real.password().unwrap_or_default());
    let (port, program) = (free_port()?, Program::new(&path)?);
    let text = format!(
        "[databases]\n* = host={} port={} user={} password={password}\n[pgbouncer]\n\
         listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
         auth_type = any\n{settings}\n",
        server.ip(),
        server.port(),
        real.username(),
    );
    fs::write(program.folder().join("pgbouncer.ini"), text)?;
    // It does not run as root.
    let user = rustix::process::geteuid().is_root().then_some("--user=nobody");
    let pooler = program.args(user).args(["pgbouncer.ini"]).spawn()?;
    until("PgBouncer", async || Ok(TcpStream::connect(("127.0.0.1", port)).await.ok())).await?;
    Ok((pooler, on_port(&real, port)?))
}

#[tokio::test]
#[ignore = "needs PostgreSQL at BELFRY_TEST_POSTGRES_URL, and PgBouncer at BELFRY_TEST_PGBOUNCER"]
async fn pgbouncer_works_in_session_mode_and_is_refused_in_transaction_mode() -> Result<()> {
    let database = Database::fresh(Engine::Postgres).await?;
    for mode in ["session", "transaction"] {
        let (mut pooler, url) = start_pgbouncer(&database, &format!("pool_mode = {mode}")).await?;
        let program = serve(&url)?;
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

const POOLED_SESSIONS: usize = 4;

/// What the pool's sessions have that new ones on an empty database would not.
async fn traces_in_pool(url: &Url) -> Result<Vec<String>> {
    // PgBouncer itself sets the four that are left out, for each client.
    const TRACES: &str = "
        SELECT 'setting ' || name FROM pg_settings WHERE source = 'session'
            AND name NOT IN ('application_name', 'client_encoding', 'DateStyle', 'TimeZone')
        UNION ALL SELECT 'statement ' || name FROM pg_prepared_statements
        UNION ALL SELECT 'lock ' || objid FROM pg_locks
            WHERE locktype = 'advisory' AND pid = pg_backend_pid()
        UNION ALL SELECT 'table ' || tablename FROM pg_tables WHERE schemaname = 'public'";
    // Each keeps its transaction open, so together they see every session.
    let (mut clients, mut traces) = (Vec::new(), Vec::<String>::new());
    for _ in 0..POOLED_SESSIONS {
        let mut client = PgConnection::connect(url.as_str()).await?;
        client.execute("BEGIN").await?;
        traces.extend(client.fetch_all(TRACES).await?.iter().map(|row| row.get(0)));
        clients.push(client);
    }
    for mut client in clients {
        client.execute("ROLLBACK").await?;
    }
    Ok(traces)
}

#[tokio::test]
#[ignore = "needs PostgreSQL at BELFRY_TEST_POSTGRES_URL, and PgBouncer at BELFRY_TEST_PGBOUNCER"]
async fn pgbouncer_in_transaction_mode_passes_nothing_to_its_other_clients() -> Result<()> {
    let database = Database::fresh(Engine::Postgres).await?;
    let settings = format!(
        "pool_mode = transaction\ndefault_pool_size = {POOLED_SESSIONS}\n\
         ignore_startup_parameters = extra_float_digits"
    );
    let (_pooler, url) = start_pgbouncer(&database, &settings).await?;
    assert_eq!(traces_in_pool(&url).await?, [""; 0]);
    let refusal = Server::start(serve(&url)?).await.err();
    assert_eq!(traces_in_pool(&url).await?, [""; 0]);
    let refusal = format!("{:#}", refusal.context("it was not refused")?);
    assert!(refusal.contains("pool_mode=session"), "{refusal}");
    Ok(())
}
