//! `belfry serve`.

use std::path::PathBuf;
use std::sync::Arc;

use belfry_common::shutdown;
use belfry_common::tls::{self, IdentityError};

use super::options::{self, local_url};
use super::{print, startup};
use crate::base::Invalid;
use crate::base::clock::SystemClock;
use crate::db::Store;
use crate::server::Server;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: options::Database,

    /// Serve HTTPS with this PEM certificate
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// That certificate's private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    #[command(flatten)]
    admin: options::Admin,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let tls = args.tls_cert.zip(args.tls_key).map(|(cert, key)| tls::acceptor(&cert, &key));
    let tls = tls.transpose().map_err(|error| match error {
        IdentityError::Certificate(cause) => Invalid::untranslated("--tls-cert", cause),
        IdentityError::Key(cause) => Invalid::untranslated("--tls-key", cause),
    })?;
    let (settings, listener) = args.admin.prepare(tls).await?;
    let url = local_url(&settings, listener.local_addr()?);
    let keys = args.database.key.ring()?;
    let open = async || Store::open_with_keys(&args.database.database_url, keys.clone()).await;
    let mut signal = std::pin::pin!(shutdown::signal()?);
    let (store, listener) = tokio::select! {
        opened = startup::open_store(open, &args.admin, &settings, listener) => opened?,
        // An interrupted migration goes on at the next start.
        () = &mut signal => return Ok(()),
    };
    let server = Server::start(settings, store, Arc::new(SystemClock), listener).await?;
    open_for_business(&server, &url);
    signal.await;
    tracing::info!("stopping");
    server.shutdown().await;
    Ok(())
}

pub fn open_for_business(server: &Server, url: &str) {
    server.start_duties();
    // Nobody reading our output is no reason to stop scheduling.
    let _ = print(format_args!("Belfry is listening on {url}"));
}
