//! `belfry backup`.

use std::path::PathBuf;

use indicatif::BinaryBytes;

use super::options::Database;
use super::{output, print};
use crate::db;

#[derive(clap::Args)]
pub struct Args {
    /// The copy, which must not exist yet
    file: PathBuf,
    #[command(flatten)]
    database: Database,
}

pub async fn run(Args { file, database }: Args) -> anyhow::Result<()> {
    let size = output::working("copying", db::back_up(&database.database_url, &file)).await?;
    Ok(print(format_args!("Wrote {} ({}).", file.display(), BinaryBytes(size)))?)
}
