//! Copying a SQLite database that may be in use.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::keys::{KeyId, KeyRing};
use crate::base::Invalid;

/// Tasks key their side effects by run id, so a restored copy must not give out again the ids of
/// the runs that came after it.
pub const IDS_SKIPPED: i64 = 10_000_000;

pub struct Backup {
    pub size: u64,
    /// The one that its secrets are encrypted with.
    pub key: KeyId,
    /// Beside the database, if there is one.
    pub key_file: Option<PathBuf>,
}

/// Writes the database as it was at one moment. Writers go on meanwhile.
/// It migrates nothing, so a new release can back up what an old one has stored.
pub async fn back_up(url: &str, to: &Path, with_key: bool) -> anyhow::Result<Backup> {
    let source = source(url)?;
    let (name, key_copy) = (to.display(), to.with_added_extension("key"));
    if let Some(taken) =
        [to, &key_copy].into_iter().take(1 + usize::from(with_key)).find(|path| path.exists())
    {
        return Err(Invalid::untranslated(
            "FILE",
            format!("{} exists; name a new file", taken.display()),
        )
        .into());
    }
    let key_file = Some(KeyRing::file_beside(source.get_filename())?).filter(|path| path.exists());
    if with_key && key_file.is_none() {
        return Err(Invalid::untranslated(
            "--with-key",
            "there is no key file beside the database",
        )
        .into());
    }
    let folder = to.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    // For its owner alone, and under its name only once it is whole.
    let draft = tempfile::Builder::new().prefix(".belfry-backup-").tempfile_in(folder).map_err(
        |error| {
            Invalid::untranslated(
                "FILE",
                format!("cannot write in {}: {}", folder.display(), error.kind()),
            )
        },
    )?;
    let draft_path = std::path::absolute(draft.path())?;
    let draft_name = draft_path.to_str().context("the folder's name is not UTF-8")?;

    let mut live = source.connect().await.context("cannot open the database")?;
    let copying = sqlx::query("VACUUM INTO ?").bind(draft_name).execute(&mut live).await;
    copying.context("cannot copy the database")?;
    live.close().await?;

    let mut copy = SqliteConnectOptions::new().filename(&draft_path).connect().await?;
    let skip = "UPDATE counters SET value = value + ? WHERE name = 'run_id'";
    sqlx::query(skip)
        .bind(IDS_SKIPPED)
        .execute(&mut copy)
        .await
        .context("it is not Belfry's database")?;
    // An admin that finds this holds everything, as the copy has forgotten what ran after it.
    let mark = "INSERT OR REPLACE INTO counters (name, value) VALUES ('backup', 1)";
    sqlx::query(mark).execute(&mut copy).await?;
    let verdict: String = sqlx::query_scalar("PRAGMA quick_check").fetch_one(&mut copy).await?;
    ensure!(verdict == "ok", "the copy is damaged: {verdict}");
    let key = sqlx::query_scalar("SELECT value FROM counters WHERE name = 'secret_key'");
    let key = key.fetch_optional(&mut copy).await?.map_or(KeyId::NONE, KeyId);
    copy.close().await?;

    if let Some(original) = key_file.as_ref().filter(|_| with_key) {
        let copied =
            std::fs::copy(original, &key_copy).and_then(|_| File::open(&key_copy)?.sync_all());
        copied.with_context(|| format!("cannot write {}", key_copy.display()))?;
    }

    draft.as_file().sync_all()?;
    let file = draft.persist_noclobber(to).with_context(|| format!("cannot write {name}"))?;
    File::open(folder)?.sync_all()?;
    Ok(Backup { size: file.metadata()?.len(), key, key_file })
}

fn source(url: &str) -> Result<SqliteConnectOptions, Invalid> {
    let cause = "must start with sqlite://; for a server, use pg_dump or mysqldump";
    let options = super::url::existing_file(url)?
        .ok_or_else(|| Invalid::untranslated("--database-url", cause))?;
    Ok(options.read_only(true).disable_statement_logging())
}
