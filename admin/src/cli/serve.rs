//! `belfry serve`.

use std::path::PathBuf;
use std::sync::Arc;

use belfry_common::shutdown;
use belfry_common::tls::{self, IdentityError};

use super::options::{self, local_url};
use super::{print, startup};
use crate::clock::SystemClock;
use crate::model::Invalid;
use crate::server::Server;
use crate::services::accounts::{self, FIRST_USER};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: options::Database,
    #[command(flatten)]
    admin: options::Admin,
    /// Serve HTTPS with this PEM certificate
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// That certificate's private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let tls = args.tls_cert.zip(args.tls_key).map(|(cert, key)| tls::acceptor(&cert, &key));
    let tls = tls.transpose().map_err(|error| match error {
        IdentityError::Certificate(cause) => Invalid::new("--tls-cert", cause),
        IdentityError::Key(cause) => Invalid::new("--tls-key", cause),
    })?;
    let (settings, listener) = args.admin.prepare(tls).await?;
    let url = local_url(&settings, listener.local_addr()?);
    let open = async || args.database.open().await;
    let (store, listener) = startup::open_store(open, &settings, listener).await?;
    let signal = shutdown::signal()?;
    let server = Server::start(settings, store, Arc::new(SystemClock), listener)?;
    open_for_business(&server, &args.admin, &url).await?;
    signal.await;
    tracing::info!("stopping");
    server.shutdown().await;
    Ok(())
}

/// The last step of a start, so that a generated password is not lost to a later failure.
pub async fn open_for_business(
    server: &Server,
    admin: &options::Admin,
    url: &str,
) -> anyhow::Result<()> {
    let generated = accounts::ensure_first_user(&server.node.store, admin.admin_password()).await?;
    server.start_duties();
    // Nobody reading our output is no reason to stop scheduling.
    if let Some(password) = generated {
        let _ = print(format_args!(
            "Sign in as {FIRST_USER} with this password, which is shown only once: {password}"
        ));
    }
    let _ = print(format_args!("Belfry is listening on {url}"));
    Ok(())
}
