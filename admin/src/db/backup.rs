//! Copying a SQLite database that may be in use.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, ensure};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use crate::base::{Invalid, input};

/// Tasks key their side effects by run id, so a restored copy must not give out again the ids of
/// the runs that came after it.
const IDS_SKIPPED: i64 = 10_000_000;

/// Writes the database as it was at one moment, and returns its size. Writers go on meanwhile.
/// It migrates nothing, so a new release can back up what an old one has stored.
pub async fn back_up(url: &str, to: &Path) -> anyhow::Result<u64> {
    let source = source(url)?;
    let name = to.display();
    if to.exists() {
        return Err(Invalid::untranslated("FILE", format!("{name} exists; name a new file")).into());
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
    let verdict: String = sqlx::query_scalar("PRAGMA quick_check").fetch_one(&mut copy).await?;
    ensure!(verdict == "ok", "the copy is damaged: {verdict}");
    copy.close().await?;

    draft.as_file().sync_all()?;
    let file = draft.persist_noclobber(to).with_context(|| format!("cannot write {name}"))?;
    File::open(folder)?.sync_all()?;
    Ok(file.metadata()?.len())
}

fn source(url: &str) -> Result<SqliteConnectOptions, Invalid> {
    let refuse = |cause: String| Invalid::untranslated("--database-url", cause);
    let (scheme, rest) = input::trim(url).split_once(':').unwrap_or_default();
    if !scheme.eq_ignore_ascii_case("sqlite") {
        return Err(refuse(
            "must start with sqlite://; for a server, use pg_dump or mysqldump".into(),
        ));
    }
    let options: SqliteConnectOptions =
        format!("sqlite:{rest}").parse().map_err(|error| refuse(format!("{error}")))?;
    if !options.get_filename().is_file() {
        return Err(refuse(format!(
            "there is no database at {}",
            options.get_filename().display()
        )));
    }
    Ok(options.read_only(true).disable_statement_logging())
}
