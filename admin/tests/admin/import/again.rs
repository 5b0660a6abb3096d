//! Importing again, and into a Belfry that has things of its own.

use anyhow::{Context, Result};
use belfry_admin::xxl_job::import::Request;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::xxl_job_database::Layout;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Migration, assert_has, assert_notes, into_each_database};
use crate::rig::{each, items};

into_each_database!(importing_again_updates_duplicates_nothing_and_keeps_edits_made_here);
async fn importing_again_updates_duplicates_nothing_and_keeps_edits_made_here(
    engine: Engine,
) -> Result<()> {
    let rows = "INSERT INTO xxl_job_info (id, job_desc, child_jobid) VALUES
        (1, 'left', '3'), (2, 'right', ''), (3, 'gone', ''), (4, 'unwanted', ''), (5, 'left', '')";
    let migration = Migration::new(engine, Layout::V3_2, rows).await?;
    let rig = &migration.rig;
    migration.import().await?;
    let first = rig.get("/jobs").await?;
    let report = migration.import().await?;
    assert_eq!(
        (report.jobs.to_string(), report.groups.to_string()),
        ("5 unchanged".into(), "1 unchanged".into())
    );
    assert_eq!(rig.get("/jobs").await?, first);

    rig.edit(2, json!({"tags": ["ours"], "routing": "lru"})).await?;
    rig.must(Method::DELETE, "/jobs/4", Value::Null).await?;
    rig.must(Method::PUT, "/groups/billing", json!({"title": "账单", "token": "rotated"})).await?;
    let changes = "UPDATE xxl_job_info SET job_desc = IF(id = 1, 'right', 'left'), executor_param = 'new' WHERE id <= 2;
        DELETE FROM xxl_job_info WHERE id = 3; UPDATE xxl_job_group SET title = '结算';
        INSERT INTO xxl_job_group (id, app_name) VALUES (2, 'shop');
        INSERT INTO xxl_job_info (id, job_group, job_desc) VALUES (6, 2, 'added')";
    migration.stock.execute(changes).await?;
    let report = migration.import().await?;
    assert_eq!(report.jobs.to_string(), "1 new, 2 updated, 1 deleted, 1 unchanged, 1 left alone");
    assert_notes(
        &report,
        false,
        &[
            ("job 3", "deleted here too"),
            ("job 1", "child 3 does not exist"),
            ("job 5", "same name"),
        ],
    );
    let jobs = items(&rig.get("/jobs").await?);
    assert_eq!(each(&jobs, "name"), json!(["right", "left", "left #5", "added"]));
    assert_has(&jobs[0], json!({"children": [], "params": "new"}));
    assert_has(&jobs[1], json!({"tags": ["ours"], "routing": "lru", "params": "new"}));
    assert_has(&rig.get("/groups/billing").await?, json!({"title": "结算", "token": "rotated"}));
    Ok(())
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn a_pilots_jobs_stay_and_those_that_clash_get_new_ids_when_asked() -> Result<()> {
    let rows = "INSERT INTO xxl_job_info (id, job_desc, child_jobid, trigger_status) VALUES (1, 'theirs', '', 1), (2, 'other', '1', 0);
        INSERT INTO xxl_job_log (id, job_id, trigger_time, handle_code) VALUES (1, 2, '2027-01-01 07:00:00', 200)";
    let migration = Migration::new(Sqlite, Layout::V3_2, rows).await?;
    let rig = &migration.rig;
    rig.post("/groups", json!({"app": "ours"})).await?;
    rig.trigger(rig.job("own", json!({"group": "ours"})).await?).await?;
    let error = migration.import().await.err().context("it is refused")?.to_string();
    assert!(error.contains("such as 1 (billing/theirs)") && error.contains("--new-ids"), "{error}");
    assert_eq!(items(&rig.get("/groups").await?).len(), 1);
    let report = migration.request(Request { gives_new_ids: true, ..Request::default() }).await?;
    let notes = [
        ("group billing", "its id is 1002 here, not 1"),
        ("job 100003", "not 1"),
        ("run ids", "1 of XXL-JOB's runs"),
    ];
    assert_notes(&report, false, &notes);
    assert_eq!(migration.import().await?.jobs.unchanged, 2);
    assert_eq!(each(&items(&rig.get("/jobs").await?), "name"), json!(["own", "other", "theirs"]));
    assert_eq!(migration.job(2).await?["children"], json!(["billing/theirs"]));
    assert_eq!((rig.runs_of(1).await?.len(), rig.job("next", json!({})).await?), (1, 100_004));
    migration.stock.execute("UPDATE xxl_job_info SET trigger_status = 0").await?;
    assert_eq!(migration.cut_over("billing").await?.moved[0].jobs[0].0, 100_003);
    let back = migration
        .request(Request { move_back: vec!["billing".into()], ..Request::default() })
        .await?;
    assert_eq!(back.moved[0].their_id(100_003), 1);

    // The same id in the database of another installation.
    migration.stock.execute("UPDATE xxl_job_info SET add_time = '2020-01-01'").await?;
    assert!(
        migration
            .import()
            .await
            .is_err_and(|error| error.to_string().contains("such as 2 (billing/other)"))
    );
    Ok(())
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn a_failure_at_the_last_step_leaves_nothing_half_imported() -> Result<()> {
    let rows = "INSERT INTO xxl_job_info (id, job_desc) VALUES (1, 'job');
        INSERT INTO xxl_job_user (username, password) VALUES ('ann', MD5('secret'))";
    let migration = Migration::new(Sqlite, Layout::V3_2, rows).await?;
    let store = &migration.rig.node().store;
    let own = sqlx::SqlitePool::connect(&format!(
        "sqlite://{}",
        store.file().context("a file")?.display()
    ))
    .await?;
    let trap = "CREATE TRIGGER trap BEFORE INSERT ON audit_log BEGIN SELECT RAISE(FAIL, 'the disk is full'); END";
    sqlx::raw_sql(trap).execute(&own).await?;
    assert!(
        migration.import().await.is_err_and(|error| error.to_string().contains("the disk is full"))
    );
    assert!(
        store.read().await?.groups().await?.is_empty() && !store.read().await?.has_users().await?
    );

    sqlx::raw_sql("DROP TRIGGER trap").execute(&own).await?;
    let report = migration.import().await?;
    assert_eq!([report.groups.new, report.jobs.new, report.users.new], [1, 1, 1]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn another_database_deletes_nothing_and_a_demotion_is_reported() -> Result<()> {
    let rows = "INSERT INTO xxl_job_info (id, job_desc) VALUES (11, 'a'), (12, 'b'), (13, 'c');
        INSERT INTO xxl_job_user (username, password, role) VALUES ('boss', MD5('secret'), 1)";
    let migration = Migration::new(Sqlite, Layout::V3_2, rows).await?;
    migration.import().await?;
    migration.stock.execute("UPDATE xxl_job_user SET role = 0").await?;
    assert_notes(&migration.import().await?, false, &[("user boss", "administrator here")]);

    migration.stock.execute("DELETE FROM xxl_job_info WHERE id > 11").await?;
    let refusal = migration.import().await.err().context("it is refused")?;
    assert!(refusal.to_string().contains("lacks 2 of the 3 jobs"), "{refusal}");
    assert_eq!(items(&migration.rig.get("/jobs").await?).len(), 3);
    Ok(())
}
