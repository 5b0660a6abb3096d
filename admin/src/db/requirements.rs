//! Refusing a database server that Belfry would not work on, before anything there is changed.

use sqlx::{Executor, MySqlConnection, PgConnection, Row};

use super::OpenError;

/// The first releases with `SKIP LOCKED`.
const OLDEST_MYSQL: [u32; 2] = [8, 0];
const OLDEST_MARIADB: [u32; 2] = [10, 6];

pub async fn check_mysql(connection: &mut MySqlConnection) -> Result<(), OpenError> {
    let row = connection.fetch_one("SELECT VERSION()").await.map_err(unfit)?;
    check_version(row.try_get_unchecked(0).map_err(unfit)?)
}

fn check_version(text: &str) -> Result<(), OpenError> {
    let oldest = if text.contains("MariaDB") { OLDEST_MARIADB } else { OLDEST_MYSQL };
    // Older proxies put this before MariaDB's own number.
    let numbers =
        text.trim_start_matches("5.5.5-").split(['.', '-']).map_while(|n| n.parse::<u32>().ok());
    if numbers.take(2).ge(oldest) {
        return Ok(());
    }
    Err(OpenError::Unfit(format!(
        "the server is version {text}, and Belfry needs MySQL 8.0 or MariaDB 10.6 or later"
    )))
}

/// Belfry keeps settings, locks and prepared statements in its sessions. A pooler in transaction
/// mode would hand those to its other clients, so this leaves none of them behind.
pub async fn check_own_sessions(
    first: &mut PgConnection,
    second: &mut PgConnection,
) -> Result<(), OpenError> {
    let mut sessions = Vec::new();
    for _ in 0..3 {
        sessions.push(session(first).await?);
        // It takes the session that `first` has just given back, if that is how it works here.
        second.execute("BEGIN").await.map_err(unfit)?;
        let other = session(second).await?;
        let is_shared = sessions.contains(&other) || session(first).await? != sessions[0];
        second.execute("ROLLBACK").await.map_err(unfit)?;
        if is_shared {
            return Err(OpenError::Unfit(
                "its connections share their sessions, as with PgBouncer in transaction mode; \
                 give Belfry's database pool_mode=session, or connect to PostgreSQL itself"
                    .into(),
            ));
        }
    }
    Ok(())
}

async fn session(connection: &mut PgConnection) -> Result<i32, OpenError> {
    let row = connection.fetch_one("SELECT pg_backend_pid()").await.map_err(unfit)?;
    row.try_get(0).map_err(unfit)
}

fn unfit(error: sqlx::Error) -> OpenError {
    OpenError::Unfit(error.to_string())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_server_without_skip_locked_is_refused() {
        for (version, is_fit) in [
            ("5.7.44-log", false),
            ("8.0.11", true),
            ("9.6.0", true),
            ("10.5.23-MariaDB", false),
            ("5.5.5-10.11.6-MariaDB-0+deb12u1", true),
        ] {
            assert_eq!(super::check_version(version).is_ok(), is_fit, "{version}");
        }
    }
}
