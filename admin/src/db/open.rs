//! Connecting to a database and migrating it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use belfry_common::permissions;
use sqlx::migrate::{Migrate, MigrateError};
use sqlx::mysql::MySqlConnectOptions;
use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Database, Executor, MySqlConnection};

use super::keys::KeyRing;
use super::migrate::{finish_interrupted_step, migrate};
use super::{Pools, Store, StoreError, requirements, server, sqlite, timeouts, url};
use crate::base::input;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For people's requests, and for live work.
const SERVER_CONNECTIONS: [u32; 2] = [4, 8];
/// Behind a pooler in session mode, an idle connection keeps a session from other admins.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// SQLSTATE for a server that is starting or stopping, or has no connection free.
const NOT_NOW: [&str; 5] = ["57P03", "57P01", "53300", "08004", "08S01"];
/// Room for each bulk statement in each of its sizes.
const CACHED_STATEMENTS: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("the database URL {0}")]
    Url(String),
    #[error("cannot open the database at {place}: {cause}")]
    Unreachable { place: String, cause: String },
    /// As that, but the server may only be down.
    #[error("cannot open the database at {place}: {cause}")]
    Down { place: String, cause: String },
    #[error("cannot use the database: {0}")]
    Unfit(String),
    #[error(
        "the database has schema version {0}, which is newer than this Belfry knows; \
         run the release that migrated it, or a later one"
    )]
    NewerSchema(i64),
    #[error("cannot migrate the database: {0}")]
    Migration(String),
    #[error(
        "an admin of an earlier release (format 1) is still running on this database, and cannot \
         share it with this one; stop all such admins, and this release will migrate it"
    )]
    OlderAdmin,
    #[error("another admin is still migrating the database")]
    BeingMigrated,
}

impl OpenError {
    /// Whether it may pass with no change to this admin.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Down { .. } | Self::OlderAdmin | Self::BeingMigrated)
    }
}

impl From<StoreError> for OpenError {
    fn from(error: StoreError) -> Self {
        Self::Migration(error.to_string())
    }
}

impl From<MigrateError> for OpenError {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(version) => Self::NewerSchema(version),
            other => Self::Migration(other.to_string()),
        }
    }
}

impl Store {
    /// Opens and migrates the database. Safe while another process does the same.
    pub async fn open(url: &str) -> Result<Self, OpenError> {
        Self::open_with_keys(url, KeyRing::default()).await
    }

    /// SQLite also has the keys of a file beside it, which is made if none is given here.
    pub async fn open_with_keys(url: &str, keys: KeyRing) -> Result<Self, OpenError> {
        belfry_common::client::install_tls_provider();
        let (scheme, rest) = input::trim(url).split_once(':').unwrap_or_default();
        let scheme = scheme.to_ascii_lowercase();
        let url = format!("{scheme}:{rest}");
        match scheme.as_str() {
            "sqlite" if url.contains(":memory:") || url.contains("mode=memory") => {
                Err(OpenError::Url("must name a file: runs are stored before they are sent".into()))
            }
            "sqlite" => open_sqlite(parse(&url)?, keys).await,
            "postgres" | "postgresql" => {
                open_postgres(url::postgres(&url).map_err(OpenError::Url)?, keys).await
            }
            "mysql" | "mariadb" => {
                open_mysql(url::mysql(&url).map_err(OpenError::Url)?, keys).await
            }
            _ => Err(OpenError::Url("must start with sqlite://, postgres:// or mysql://".into())),
        }
    }

    pub async fn open_file(path: &Path, keys: KeyRing) -> Result<Self, OpenError> {
        open_sqlite(SqliteConnectOptions::new().filename(path), keys).await
    }

    /// The database's file, if it is SQLite.
    pub fn file(&self) -> Option<PathBuf> {
        match &self.pools {
            Pools::Sqlite(pools) => Some(pools.path().into()),
            _ => None,
        }
    }
}

fn parse<O: FromStr<Err = sqlx::Error>>(url: &str) -> Result<O, OpenError> {
    url.parse().map_err(|error| OpenError::Url(format!("is not valid: {error}")))
}

async fn open_sqlite(options: SqliteConnectOptions, keys: KeyRing) -> Result<Store, OpenError> {
    let path = options.get_filename().to_owned();
    let place = path.display().to_string();
    let unreachable = |cause: String| OpenError::Unreachable { place: place.clone(), cause };
    let (_migrating, keys) = tokio::task::spawn_blocking(move || {
        let lock = create_and_lock(&path).map_err(|error| permissions::explain(error, &path))?;
        let file = KeyRing::file_beside(&path)?;
        let named =
            |error| std::io::Error::other(format!("its key file {}: {error}", file.display()));
        std::io::Result::Ok((lock, keys.with_file(&file).map_err(named)?))
    })
    .await
    .map_err(|error| unreachable(error.to_string()))?
    .map_err(|error| unreachable(error.to_string()))?;
    let options = options
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(CONNECT_TIMEOUT)
        .disable_statement_logging();
    let mut connection = connect(&options, &place).await?;
    let store = Store::new(Pools::Sqlite(sqlite::Pools::new(options.get_filename())), keys);
    let outcome = migrate(&mut connection, &belfry_migrations::SQLITE, &store).await;
    opened(store, connection, outcome).await
}

/// Creates the file for its owner alone, as it holds tokens, and takes the migration lock
/// that sqlx has none of for SQLite.
fn create_and_lock(path: &Path) -> std::io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let lock = File::create(path.with_added_extension("migrate-lock"))?;
    lock.lock()?;
    // Closing a second handle on an existing file would drop SQLite's own locks in this process.
    if !path.exists() {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create_new(true).open(path)?;
    }
    Ok(lock)
}

async fn open_postgres(options: PgConnectOptions, keys: KeyRing) -> Result<Store, OpenError> {
    let options = options.statement_cache_capacity(CACHED_STATEMENTS).disable_statement_logging();
    let place = format!("{}:{}", options.get_host(), options.get_port());
    let mut connection = connect(&options, &place).await?;
    let mut second = connect(&options, &place).await?;
    requirements::check_own_sessions(&mut connection, &mut second).await?;
    let _ = second.close().await;
    connection.lock().await?;
    let pools = SERVER_CONNECTIONS
        .map(|size| timeouts::postgres(pool(size)).connect_lazy_with(options.clone()));
    let store = Store::new(Pools::Server(server::Pools::Postgres(pools)), keys);
    let outcome = migrate(&mut connection, &belfry_migrations::POSTGRES, &store).await;
    opened(store, connection, outcome).await
}

async fn open_mysql(options: MySqlConnectOptions, keys: KeyRing) -> Result<Store, OpenError> {
    if options.get_database().is_none() {
        return Err(OpenError::Url("must end in the name of a database".into()));
    }
    let options = options.statement_cache_capacity(CACHED_STATEMENTS).disable_statement_logging();
    let place = format!("{}:{}", options.get_host(), options.get_port());
    let (mut connection, options) =
        connect_mysql(options).await.map_err(|error| refusal(&place, error))?;
    requirements::check_mysql(&mut connection).await?;
    connection.execute(timeouts::MYSQL_AUTOCOMMIT).await.map_err(StoreError::from)?;
    // sqlx asks for its lock with a negative timeout, which MariaDB answers without locking.
    let lock = "SELECT GET_LOCK(LEFT(CONCAT('belfry.', DATABASE()), 64), 60)";
    let locked: Option<i64> = sqlx::query_scalar(lock)
        .fetch_one(&mut connection)
        .await
        .map_err(|error| OpenError::Migration(error.to_string()))?;
    if locked != Some(1) {
        return Err(OpenError::BeingMigrated);
    }
    finish_interrupted_step(&mut connection, &belfry_migrations::MYSQL).await?;
    let store = Store::new(
        Pools::Server(server::Pools::MySql {
            main: SERVER_CONNECTIONS
                .map(|size| timeouts::mysql(pool(size)).connect_lazy_with(options.clone())),
            ids: timeouts::mysql(pool(2)).connect_lazy_with(options),
        }),
        keys,
    );
    let outcome = migrate(&mut connection, &belfry_migrations::MYSQL, &store).await;
    opened(store, connection, outcome).await
}

/// Closing the connection that has migrated frees the lock.
async fn opened(
    store: Store,
    connection: impl Connection,
    outcome: Result<(), OpenError>,
) -> Result<Store, OpenError> {
    let _ = connection.close().await;
    if outcome.is_err() {
        store.close().await;
    }
    outcome.map(|()| store)
}

/// Connects without a pool, which would report only that it timed out.
async fn connect<O: ConnectOptions>(options: &O, place: &str) -> Result<O::Connection, OpenError>
where
    O::Connection: Sized,
{
    in_time(options.connect()).await.map_err(|error| refusal(place, error))
}

/// Also gives the options that worked.
pub async fn connect_mysql(
    options: MySqlConnectOptions,
) -> sqlx::Result<(MySqlConnection, MySqlConnectOptions)> {
    let error = match in_time(options.connect()).await {
        Ok(connection) => return Ok((connection, options)),
        Err(error) => error,
    };
    let Some(plain) = url::without_failed_tls(&options, &error) else { return Err(error) };
    tracing::warn!(%error, "the database's TLS cannot be used, and its URL does not require it; connecting without");
    Ok((in_time(plain.connect()).await?, plain))
}

async fn in_time<T>(connecting: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    timeouts::within(CONNECT_TIMEOUT, connecting).await
}

fn refusal(place: &str, error: sqlx::Error) -> OpenError {
    let may_be_down = match &error {
        // A certificate that is not trusted comes as invalid data.
        sqlx::Error::Io(error) => error.kind() != std::io::ErrorKind::InvalidData,
        sqlx::Error::Database(error) => error.code().is_some_and(|code| NOT_NOW.contains(&&*code)),
        _ => false,
    };
    let (place, cause) = (place.to_owned(), error.to_string());
    if may_be_down {
        OpenError::Down { place, cause }
    } else {
        OpenError::Unreachable { place, cause }
    }
}

fn pool<D: Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(CONNECT_TIMEOUT)
        .idle_timeout(IDLE_TIMEOUT)
}
