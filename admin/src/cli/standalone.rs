//! `belfry standalone`: an admin on SQLite and an executor, in one process.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use belfry_common::shutdown;
use belfry_executor::Executor;

use super::options::{self, DATABASE_FILE, DEFAULT_DATA_DIR, local_url};
use super::{demo, serve};
use crate::access::{Actor, accounts};
use crate::base::clock::SystemClock;
use crate::db::Store;
use crate::error;
use crate::executors::group::{Group, GroupSpec};
use crate::executors::groups;
use crate::node::Node;
use crate::server::Server;

pub const GROUP: &str = "default";
/// Each script holds three descriptors, and the admin shares the usual `ulimit -n 1024`.
const MAX_RUNNING: usize = 200;
const DRAIN: Duration = Duration::from_secs(10);
const LONGEST_WAIT_TO_JOIN: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    /// Add a few jobs that show what Belfry does, unless there have been jobs before
    #[arg(long)]
    demo: bool,
    /// The folder for the database and the logs
    #[arg(long, value_name = "DIR", default_value = DEFAULT_DATA_DIR)]
    data_dir: PathBuf,
    /// The encoding in which scripts write, such as gbk
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    output_encoding: String,
    #[command(flatten)]
    key: options::Key,
    #[command(flatten)]
    admin: options::Admin,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let (mut settings, listener) = args.admin.prepare(None).await?;
    // Not the group's token, which may be changed while the built-in executor runs.
    let token = settings.shared_token.get_or_insert_with(accounts::new_secret).clone();
    let url = local_url(&settings, listener.local_addr()?);
    let store = Store::open_file(&args.data_dir.join(DATABASE_FILE), args.key.ring()?).await?;
    super::startup::create_first_user(&store, &args.admin).await?;
    let signal = shutdown::signal()?;
    let server = Server::start(settings, store, Arc::new(SystemClock), listener).await?;
    let actor = Actor::local("belfry standalone");
    ensure_group(&server.node, &actor).await?;
    let executor = start_executor(&args, &url, &token).await?;
    if tokio::time::timeout(LONGEST_WAIT_TO_JOIN, joined(&server.node, &executor)).await.is_err() {
        tracing::warn!("the group {GROUP} does not list the built-in executor");
    }
    if args.demo {
        demo::seed(&server.node, &actor).await.context("cannot add the demo jobs")?;
    }
    serve::open_for_business(&server, &url);

    signal.await;
    tracing::info!("stopping; running jobs have {} s to finish", DRAIN.as_secs());
    server.stop_duties().await;
    let drained = executor.shutdown().await;
    server.shutdown().await;
    Ok(drained?)
}

async fn ensure_group(node: &Node, actor: &Actor) -> error::Result<()> {
    let spec = GroupSpec { app: GROUP.into(), title: "This host".into(), ..GroupSpec::default() };
    match groups::get(node, actor, GROUP).await {
        Err(error::Error::NotFound(_)) => groups::create(node, actor, spec).await,
        found => found,
    }
    .map(drop)
}

/// Takes the port that it had before if that is free, so that a crash leaves no dead
/// address in the group.
async fn start_executor(args: &Args, admin: &str, token: &str) -> anyhow::Result<Executor> {
    let data_dir = &args.data_dir;
    let port_file = data_dir.join("executor-port");
    let on_loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let remembered = std::fs::read_to_string(&port_file).ok().and_then(|text| text.parse().ok());
    let port = remembered.filter(|&port| std::net::TcpListener::bind(on_loopback(port)).is_ok());
    let builder = Executor::builder()
        .admin(admin)
        .app(GROUP)
        .token(token)
        .listen(on_loopback(port.unwrap_or(0)))
        .data_dir(data_dir.join("executor"))
        .allow_scripts(true)
        .output_encoding(&args.output_encoding)
        .max_running(MAX_RUNNING)
        .drain_deadline(DRAIN);
    let executor =
        demo::with_handlers(builder).start().await.context("cannot start the executor")?;
    if let Some(address) = executor.local_addr() {
        std::fs::write(&port_file, address.port().to_string())
            .with_context(|| format!("cannot write {}", port_file.display()))?;
    }
    Ok(executor)
}

async fn joined(node: &Node, executor: &Executor) {
    let is_listed = |group: &Group| group.executor(executor.address()).is_some();
    while !node.directory.last_known().named(GROUP).is_some_and(is_listed) {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}
