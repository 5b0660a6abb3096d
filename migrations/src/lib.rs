//! The schema of each database that Belfry supports. Internal: no stable Rust API.

use sqlx::migrate::Migrator;

pub static SQLITE: Migrator = sqlx::migrate!("./sqlite");
pub static POSTGRES: Migrator = sqlx::migrate!("./postgres");
/// Also MariaDB's.
pub static MYSQL: Migrator = sqlx::migrate!("./mysql");

pub fn latest_version() -> i64 {
    SQLITE.iter().map(|step| step.version).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_database_has_the_same_steps() {
        let steps = |migrator: &Migrator| -> Vec<_> {
            migrator.iter().map(|step| (step.version, step.description.to_string())).collect()
        };
        assert!(!steps(&SQLITE).is_empty());
        assert_eq!(steps(&SQLITE), steps(&POSTGRES));
        assert_eq!(steps(&SQLITE), steps(&MYSQL));
    }
}
