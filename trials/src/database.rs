//! An empty database of one's own.

use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Connection, MySqlConnection, PgConnection, Row};
use tempfile::TempDir;
use tokio::process::Command;
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Sqlite,
    Postgres,
    MySql,
}

/// Makes a module of three tests from `async fn NAME(Engine) -> anyhow::Result<()>`.
#[macro_export]
macro_rules! on_each_database {
    ($name:ident) => {
        $crate::on_each_server! {
            $name,
            #[tokio::test]
            async fn sqlite() -> anyhow::Result<()> {
                super::$name($crate::database::Engine::Sqlite).await
            }
        }
    };
}

/// As [`on_each_database`] for a test of several admins, which cannot share SQLite.
#[macro_export]
macro_rules! on_each_server {
    ($name:ident $(, $further_test:item)?) => {
        mod $name {
            $($further_test)?

            #[tokio::test]
            #[ignore = "needs PostgreSQL at BELFRY_TEST_POSTGRES_URL"]
            async fn postgres() -> anyhow::Result<()> {
                super::$name($crate::database::Engine::Postgres).await
            }

            #[tokio::test]
            #[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
            async fn mysql() -> anyhow::Result<()> {
                super::$name($crate::database::Engine::MySql).await
            }
        }
    };
}

/// Removed when dropped.
pub struct Database {
    url: String,
    home: Home,
}

enum Home {
    Folder(TempDir),
    Server { server: Server, name: String },
}

impl Database {
    /// In a temporary folder, or on the server that the engine's test variable names.
    pub async fn fresh(engine: Engine) -> Result<Self> {
        let variable = match engine {
            Engine::Sqlite => return Ok(Self::in_folder(TempDir::new()?)),
            Engine::Postgres => "BELFRY_TEST_POSTGRES_URL",
            Engine::MySql => "BELFRY_TEST_MYSQL_URL",
        };
        let url = env::var(variable).with_context(|| {
            format!("set {variable}, for example with eval \"$(.ci/services start DIR)\"")
        })?;
        Self::create_at(&url).await.context(variable)
    }

    /// `place` is `sqlite://FOLDER`, or the URL of a server whose user may create databases.
    pub async fn create_at(place: &str) -> Result<Self> {
        if let Some(folder) = place.strip_prefix("sqlite://") {
            return Ok(Self::in_folder(TempDir::new_in(folder)?));
        }
        belfry_common::client::install_tls_provider();
        let mut url = Url::parse(place).context("the database URL is not valid")?;
        let server = match url.scheme() {
            "postgres" | "postgresql" => Server::Postgres(url.to_string()),
            "mysql" | "mariadb" => Server::MySql(url.to_string()),
            _ => bail!("the database URL must start with sqlite://, postgres:// or mysql://"),
        };
        let name = format!("belfry_trial_{:016x}", rand::random::<u64>());
        let statement = format!("CREATE DATABASE {name}");
        server.execute(statement).await.context("cannot create a database")?;
        url.set_path(&name);
        Ok(Self { url: url.into(), home: Home::Server { server, name } })
    }

    fn in_folder(folder: TempDir) -> Self {
        let url = format!("sqlite://{}", folder.path().join("belfry.db").display());
        Self { url, home: Home::Folder(folder) }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub async fn execute(&self, statements: String) -> Result<()> {
        match &self.home {
            Home::Folder(_) => {
                let mut connection = sqlx::SqliteConnection::connect(&self.url).await?;
                sqlx::raw_sql(AssertSqlSafe(statements)).execute(&mut connection).await?;
                Ok(connection.close().await?)
            }
            Home::Server { server: Server::Postgres(_), .. } => {
                Server::Postgres(self.url.clone()).execute(statements).await
            }
            Home::Server { .. } => Server::MySql(self.url.clone()).execute(statements).await,
        }
    }

    /// The rows of a query whose columns are all 64-bit integers.
    pub async fn numbers<const N: usize>(&self, query: String) -> Result<Vec<[i64; N]>> {
        macro_rules! read_with {
            ($driver:ty) => {{
                let mut connection = <$driver>::connect(&self.url).await?;
                let mut rows = sqlx::query(AssertSqlSafe(query)).fetch(&mut connection);
                let mut all = Vec::new();
                while let Some(row) = rows.try_next().await? {
                    let mut numbers = [0; N];
                    for (column, number) in numbers.iter_mut().enumerate() {
                        *number = row.try_get_unchecked(column)?;
                    }
                    all.push(numbers);
                }
                Ok(all)
            }};
        }
        match &self.home {
            Home::Folder(_) => read_with!(sqlx::SqliteConnection),
            Home::Server { server: Server::Postgres(_), .. } => read_with!(PgConnection),
            Home::Server { .. } => read_with!(MySqlConnection),
        }
    }

    /// Its [`dump_bytes`](Self::dump_bytes), to be searched.
    pub async fn dump(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.dump_bytes().await?).into_owned())
    }

    /// All that it holds, as its own dump program gives it. For SQLite, that is a copy of its file.
    pub async fn dump_bytes(&self) -> Result<Vec<u8>> {
        let output = match &self.home {
            Home::Folder(_) => {
                let folder = TempDir::new()?;
                let copy = folder.path().join("copy");
                self.execute(format!("VACUUM INTO '{}'", copy.display())).await?;
                return Ok(fs::read(copy)?);
            }
            Home::Server { server: Server::Postgres(_), .. } => {
                Command::new("pg_dump").arg(&self.url).output().await?
            }
            Home::Server { .. } => {
                self.mysql_client("mysqldump")?.arg("--single-transaction").output().await?
            }
        };
        ensure!(
            output.status.success(),
            "cannot dump it: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(output.stdout)
    }

    /// Loads a server's [`dump_bytes`](Self::dump_bytes) into an empty database, with its own client.
    pub async fn restore(&self, dump: &[u8]) -> Result<()> {
        let mut client = match &self.home {
            Home::Folder(_) => bail!("SQLite is restored by copying its file"),
            Home::Server { server: Server::Postgres(_), .. } => {
                let mut psql = Command::new("psql");
                psql.args([
                    "--set",
                    "ON_ERROR_STOP=1",
                    "--single-transaction",
                    "--file",
                    "-",
                    &self.url,
                ]);
                psql
            }
            Home::Server { .. } => self.mysql_client("mysql")?,
        };
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, dump)?;
        let output = client.stdin(file.reopen()?).output().await?;
        ensure!(
            output.status.success(),
            "cannot restore it: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(())
    }

    fn mysql_client(&self, program: &str) -> Result<Command> {
        let url = Url::parse(&self.url)?;
        let (host, port) =
            (url.host_str().unwrap_or_default(), url.port().unwrap_or(3306).to_string());
        let mut client = Command::new(program);
        client.args([
            "--no-defaults",
            "--protocol=tcp",
            "-h",
            host,
            "-P",
            &port,
            "-u",
            url.username(),
        ]);
        client
            .arg(url.path().trim_start_matches('/'))
            .env("MYSQL_PWD", url.password().unwrap_or_default());
        Ok(client)
    }

    /// The size of its tables and indexes, without a server's own logs.
    pub async fn bytes_stored(&self) -> Result<u64> {
        match &self.home {
            Home::Folder(folder) => {
                fs::read_dir(folder)?.map(|file| Ok(file?.metadata()?.len())).sum()
            }
            Home::Server { server, name } => Ok(server.size_of(name).await?.unsigned_abs()),
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let Home::Server { server, name } = &self.home else { return };
        // The caller's runtime cannot be waited on from here, so this one has its own thread.
        let remove = || -> Result<()> {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(server.remove(name))
        };
        if let Ok(Err(error)) = thread::scope(|scope| scope.spawn(remove).join()) {
            eprintln!("cannot drop the database {name}: {error:#}");
        }
    }
}

enum Server {
    Postgres(String),
    MySql(String),
}

impl Server {
    async fn execute(&self, statement: String) -> Result<()> {
        let statement = sqlx::raw_sql(AssertSqlSafe(statement));
        match self {
            Self::Postgres(url) => {
                let mut connection = PgConnection::connect(url).await?;
                statement.execute(&mut connection).await?;
                Ok(connection.close().await?)
            }
            Self::MySql(url) => {
                let mut connection = MySqlConnection::connect(url).await?;
                statement.execute(&mut connection).await?;
                Ok(connection.close().await?)
            }
        }
    }

    /// Also ends the sessions that are left, whose open transactions would block it.
    async fn remove(&self, name: &str) -> Result<()> {
        let Self::MySql(url) = self else {
            return self.execute(format!("DROP DATABASE {name} WITH (FORCE)")).await;
        };
        let mut connection = MySqlConnection::connect(url).await?;
        let query = "SELECT CAST(id AS SIGNED) FROM information_schema.processlist WHERE db = ?";
        let sessions: Vec<i64> =
            sqlx::query_scalar(query).bind(name).fetch_all(&mut connection).await?;
        for session in sessions {
            let kill = sqlx::raw_sql(AssertSqlSafe(format!("KILL {session}")));
            let _ended_meanwhile = kill.execute(&mut connection).await;
        }
        connection.close().await?;
        self.execute(format!("DROP DATABASE {name}")).await
    }

    async fn size_of(&self, name: &str) -> Result<i64> {
        Ok(match self {
            Self::Postgres(url) => {
                let query = sqlx::query_scalar("SELECT pg_database_size($1::name)").bind(name);
                query.fetch_one(&mut PgConnection::connect(url).await?).await?
            }
            Self::MySql(url) => {
                let query = "SELECT CAST(SUM(data_length + index_length) AS SIGNED) \
                             FROM information_schema.tables WHERE table_schema = ?";
                let query = sqlx::query_scalar(query).bind(name);
                query.fetch_one(&mut MySqlConnection::connect(url).await?).await?
            }
        })
    }
}
