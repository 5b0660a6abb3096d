//! `belfry backup`.

use std::path::PathBuf;

use indicatif::BinaryBytes;

use super::options::Database;
use super::{output, print};
use crate::db::keys::KeyId;
use crate::db::{self, Backup};

#[derive(clap::Args)]
pub struct Args {
    /// The copy, which must not exist yet
    file: PathBuf,
    /// Also copy the database's key file, to FILE.key. Whoever has both can read the secrets
    #[arg(long)]
    with_key: bool,
    #[command(flatten)]
    database: Database,
}

pub async fn run(Args { file, with_key, database }: Args) -> anyhow::Result<()> {
    let copying = db::back_up(&database.database_url, &file, with_key);
    let Backup { size, key, key_file } = output::working("copying", copying).await?;
    match key_file {
        _ if key == KeyId::NONE || with_key => {}
        Some(path) => output::note(format_args!(
            "The copy's tokens and secrets need the key {key}, which it does not hold. Keep {} safe, or pass --with-key.",
            path.display()
        )),
        None => output::note(format_args!(
            "The copy's tokens and secrets need the key {key}, from BELFRY_SECRET_KEY."
        )),
    }
    Ok(print(format_args!("Wrote {} ({}).", file.display(), BinaryBytes(size)))?)
}
