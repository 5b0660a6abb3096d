//! The schema of each database that Belfry supports. Internal: no stable Rust API.

use std::sync::LazyLock;

use sqlx::SqlStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

/// Embeds a folder's steps. `sqlx::migrate!` would do that, but makes the first build compile every
/// database driver twice.
macro_rules! steps {
    ($folder:literal) => {
        steps!($folder:
            "0001_initial",
            "0002_scheduled_for",
            "0003_scheduled_for_converted",
            "0004_directory_changes",
            "0005_forms_and_access",
            "0006_zone_rules",
            "0007_secrets",
            "0008_sign_on",
            "0009_outbound_and_logs",
            "0010_pools_items_and_triggers",
            "0011_applied_jobs",
            "0012_holds",
            "0013_claims"
        )
    };
    ($folder:literal: $($name:literal),+) => {
        LazyLock::new(|| {
            migrator(&[$(($name, include_str!(concat!("../", $folder, "/", $name, ".sql")))),+])
        })
    };
}

pub static SQLITE: LazyLock<Migrator> = steps!("sqlite");
pub static POSTGRES: LazyLock<Migrator> = steps!("postgres");
/// Also MariaDB's.
pub static MYSQL: LazyLock<Migrator> = steps!("mysql");

fn migrator(files: &[(&str, &'static str)]) -> Migrator {
    let steps = (1..).zip(files).map(|(version, &(name, sql))| {
        let description = name["0000_".len()..].replace('_', " ").into();
        let sql = SqlStr::from_static(sql);
        Migration::new(version, description, MigrationType::Simple, sql, false)
    });
    Migrator::with_migrations(steps.collect())
}

pub fn latest_version() -> i64 {
    SQLITE.iter().map(|step| step.version).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[tokio::test]
    async fn every_file_is_embedded_as_sqlx_would_read_it() {
        let steps = |migrator: &Migrator| -> Vec<_> {
            let facts = |step: &Migration| {
                (step.version, step.description.clone(), step.checksum.clone(), step.no_tx)
            };
            migrator.iter().map(facts).collect()
        };
        for (folder, embedded) in [("sqlite", &SQLITE), ("postgres", &POSTGRES), ("mysql", &MYSQL)]
        {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
            assert_eq!(steps(embedded), steps(&Migrator::new(path).await.unwrap()), "{folder}");
        }
    }
}
