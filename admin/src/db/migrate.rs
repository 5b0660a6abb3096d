//! Bringing a database to the latest schema, so that an interruption at any point does no harm.

use sqlx::migrate::{Migrate, Migrator};
use sqlx::mysql::MySqlDatabaseError;
use sqlx::{AssertSqlSafe, Executor, MySqlConnection};

use super::{OpenError, Store, upgrade};

const TABLE: &str = "_sqlx_migrations";
/// The last step of format 1, and the one after which its rows are converted.
const FORMAT_1: i64 = 1;
const BEFORE_CONVERSION: i64 = 2;

/// MySQL's errors for a statement that has been carried out before: a table, a column, an index or
/// a row that exists, and a table or a column that no longer does.
const ALREADY_DONE: [u16; 7] = [1050, 1060, 1061, 1062, 1051, 1054, 1146];

/// The caller holds the database's migration lock. Changes nothing if all is up to date, so a user
/// with rights to the data alone can open it.
pub async fn migrate(
    connection: &mut impl Migrate,
    migrator: &Migrator,
    store: &Store,
) -> Result<(), OpenError> {
    // It fails if the table is missing. Any other cause comes up again below.
    let applied = connection.list_applied_migrations(TABLE).await.unwrap_or_default();
    let done = applied.iter().map(|step| (step.version, &step.checksum));
    if done.eq(migrator.iter().map(|step| (step.version, &step.checksum))) {
        return Ok(());
    }
    let version = applied.last().map(|step| step.version);
    if version == Some(FORMAT_1) && upgrade::has_running_admin(store).await? {
        return Err(OpenError::OlderAdmin);
    }
    if version.is_some_and(|version| version <= BEFORE_CONVERSION) {
        tracing::info!("migrating the database to format 2; no job fires until that is done");
        migrator.run_direct(Some(BEFORE_CONVERSION), connection, false).await?;
        upgrade::convert(store).await?;
    }
    Ok(migrator.run_direct(None, connection, false).await?)
}

/// MySQL commits each change of the schema by itself, so a step may be left half done.
/// Its statements are run again, and those that had been carried out refuse to.
pub async fn finish_interrupted_step(
    connection: &mut MySqlConnection,
    migrator: &Migrator,
) -> Result<(), OpenError> {
    let Ok(Some(version)) = connection.dirty_version(TABLE).await else { return Ok(()) };
    let step = migrator.iter().find(|step| step.version == version);
    let sql = step.ok_or(OpenError::NewerSchema(version))?.sql.as_str();
    let failure = |error: sqlx::Error| OpenError::Migration(error.to_string());
    for statement in sql.split(";\n").filter(|statement| !statement.trim().is_empty()) {
        if let Err(error) = connection.execute(AssertSqlSafe(statement)).await {
            let mysql = error.as_database_error().and_then(|error| error.try_downcast_ref());
            if !mysql
                .is_some_and(|error: &MySqlDatabaseError| ALREADY_DONE.contains(&error.number()))
            {
                return Err(failure(error));
            }
        }
    }
    let done = sqlx::query("UPDATE _sqlx_migrations SET success = TRUE WHERE version = ?");
    done.bind(version).execute(connection).await.map(drop).map_err(failure)
}
