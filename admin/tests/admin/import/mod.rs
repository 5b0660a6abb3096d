//! Importing XXL-JOB. Its database is always on MariaDB or MySQL, so every test here needs that.

mod again;
mod first;
mod moving;

use std::sync::Arc;

use anyhow::Result;
use belfry_admin::base::Millis;
use belfry_admin::base::clock::ManualClock;
use belfry_admin::base::time::{DAY, HOUR, zone};
use belfry_admin::xxl_job::import::{self, Report, Request};
use belfry_admin::xxl_job::source::{self, Options};
use belfry_trials::database::{Database, Engine};
use belfry_trials::xxl_job_database::{Layout, XxlJobDatabase};
use serde_json::Value;

use crate::rig::{Rig, START, TOKEN};

/// The first 02:00 in Shanghai after the rig's start.
const TWO_AM: Millis = START + 18 * HOUR;
const BILLING: &str =
    "INSERT INTO xxl_job_group (id, app_name, title) VALUES (1, 'billing', '账单')";

/// As `on_each_database!`, for Belfry's own database.
macro_rules! into_each_database {
    ($name:ident) => {
        mod $name {
            use belfry_trials::database::Engine;

            #[tokio::test]
            #[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
            async fn sqlite_and_mysql() -> anyhow::Result<()> {
                super::$name(Engine::Sqlite).await?;
                super::$name(Engine::MySql).await
            }

            #[tokio::test]
            #[ignore = "needs BELFRY_TEST_MYSQL_URL and BELFRY_TEST_POSTGRES_URL"]
            async fn postgres() -> anyhow::Result<()> {
                super::$name(Engine::Postgres).await
            }
        }
    };
}
use into_each_database;

struct Migration {
    rig: Rig,
    stock: XxlJobDatabase,
    cron_zone: &'static str,
}

impl Migration {
    /// An empty Belfry, and an XXL-JOB with the group `billing` and these rows.
    async fn new(engine: Engine, layout: Layout, rows: &str) -> Result<Self> {
        let stock = Database::fresh(Engine::MySql).await?;
        let stock = XxlJobDatabase::new(stock, layout, &format!("{BILLING}; {rows}")).await?;
        let database = Arc::new(Database::fresh(engine).await?);
        let rig = Rig::on(database, Arc::new(ManualClock::new(START)), |_| {}).await?;
        Ok(Self { rig, stock, cron_zone: "Asia/Shanghai" })
    }

    async fn import(&self) -> Result<Report> {
        self.request(Request::default()).await
    }

    async fn cut_over(&self, app: &str) -> Result<Report> {
        self.request(Request { cut_over: vec![app.into()], ..Request::default() }).await
    }

    async fn request(&self, request: Request) -> Result<Report> {
        self.request_with(request, drop).await
    }

    async fn request_with(&self, request: Request, progress: impl Fn(String)) -> Result<Report> {
        let node = self.rig.node();
        let options = Options {
            cron_zone: zone(self.cron_zone).map_err(|cause| anyhow::anyhow!(cause.english()))?,
            db_zone: zone("Asia/Shanghai").map_err(|cause| anyhow::anyhow!(cause.english()))?,
            token: Some(TOKEN.into()),
            runs_since: Some(node.now() - 7 * DAY),
            fired_since: import::last_seen_started(&node.store, &request.cut_over).await?,
            now: node.now(),
        };
        let source = source::read(self.stock.url(), &options, drop).await?;
        Ok(import::import(&node.store, &source, &request, || node.now(), progress).await?)
    }

    async fn job(&self, id: i64) -> Result<Value> {
        self.rig.get(&format!("/jobs/{id}")).await
    }
}

/// Each pair is the start of a note's subject, and a part of its text.
#[track_caller]
fn assert_notes(report: &Report, are_doubts: bool, expected: &[(&str, &str)]) {
    let notes: Vec<_> = report.notes.iter().filter(|note| note.is_doubt == are_doubts).collect();
    for (subject, text) in expected {
        let found =
            notes.iter().any(|note| note.subject.starts_with(subject) && note.text.contains(text));
        assert!(found, "no note on {subject} that says {text:?} in {notes:#?}");
    }
    assert_eq!(notes.len(), expected.len(), "{notes:#?}");
}

#[track_caller]
fn assert_has(object: &Value, fields: Value) {
    for (name, value) in fields.as_object().into_iter().flatten() {
        assert_eq!(&object[name], value, "{name} of {object:#}");
    }
}
