//! The cut-over, and the way back.

use anyhow::{Context, Result};
use belfry_admin::base::time::{HOUR, SECOND};
use belfry_admin::xxl_job::import::Request;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::xxl_job_database::Layout;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::task::block_in_place;

use super::{Migration, TWO_AM, assert_has, assert_notes, into_each_database};
use crate::rig::{START, each, items};

const STOP_BILLING: &str =
    "UPDATE xxl_job_info SET trigger_status = 0, trigger_next_time = 0 WHERE job_group = 1";

async fn refusal(migration: &Migration, app: &str) -> Result<String> {
    Ok(migration.cut_over(app).await.err().context("it is refused")?.to_string())
}

into_each_database!(a_cut_over_resumes_just_what_was_started_and_can_be_undone);
async fn a_cut_over_resumes_just_what_was_started_and_can_be_undone(engine: Engine) -> Result<()> {
    let rows = format!(
        "INSERT INTO xxl_job_group (id, app_name) VALUES (2, 'shop');
         INSERT INTO xxl_job_info (id, job_group, job_desc, schedule_type, schedule_conf, trigger_status, trigger_next_time) VALUES
             (1, 1, 'nightly', 'CRON', '0 0 2 * * ?', 1, {TWO_AM}), (2, 1, 'stopped', 'CRON', '* * * * * ?', 0, 0),
             (3, 1, 'daily rate', 'FIX_RATE', '86400', 1, {}), (4, 1, 'doubtful', 'CRON', '0 0 2 ? * MON-FRI/2', 1, 0),
             (5, 1, 'frequent', 'CRON', '* * * * * ?', 1, {}), (6, 2, 'elsewhere', 'CRON', '0 0 2 * * ?', 1, {TWO_AM})",
        START + 3 * HOUR,
        START + 5 * SECOND
    );
    let migration = Migration::new(engine, Layout::V3_2, &rows).await?;
    let (rig, stock) = (&migration.rig, &migration.stock);
    assert!(refusal(&migration, "billing").await?.contains("import first"));
    migration.import().await?;
    let [executor] = rig.executors().await?;
    rig.run_for(10).await?;
    let refused = refusal(&migration, "billing").await?;
    assert!(
        refused.contains("started (4, such as 1 \"nightly\")") && executor.received().is_empty()
    );

    stock.execute(refused.lines().last().context("the statement that stops them")?).await?;
    stock.execute("INSERT INTO xxl_job_log (job_id, trigger_time, handle_code) VALUES (5, '2027-01-01 08:00:10', 200)").await?;
    // An import in between must not forget what was started.
    assert_notes(&migration.import().await?, false, &[("group billing", "before: 1, 3, 4, 5")]);
    stock.execute("UPDATE xxl_job_info SET executor_param = 'last minute' WHERE id = 1").await?;
    let moved = migration.cut_over(" Billing").await?.moved.remove(0);
    assert_eq!(
        moved.jobs,
        [(1, Some(TWO_AM)), (3, Some(START + 3 * HOUR)), (5, Some(START + 11 * SECOND))]
    );
    assert_eq!(moved.held, [4]);
    let jobs = items(&rig.get("/jobs").await?);
    assert_eq!(each(&jobs, "enabled"), json!([true, false, true, false, true, false]));
    assert_has(&jobs[0], json!({"params": "last minute", "next_due_at": "2027-01-01T18:00:00Z"}));
    rig.run_for(7).await?;
    assert_eq!(executor.received().len(), 7);

    let changes = "UPDATE xxl_job_info SET executor_param = 'too late', trigger_status = (id IN (2, 6));
        DELETE FROM xxl_job_info WHERE id = 3; INSERT INTO xxl_job_info (id, job_desc) VALUES (7, 'late')";
    stock.execute(changes).await?;
    let report = migration.import().await?;
    assert_notes(
        &report,
        false,
        &[("job 2", "may fire twice"), ("job 7", "after its group had moved")],
    );
    let params = each(&items(&rig.get("/jobs").await?), "params");
    assert_eq!(params, json!(["last minute", "", "", "", "", "too late"]));
    assert!(refusal(&migration, "billing").await?.contains("cut over already"));

    let report = migration
        .request(Request { move_back: vec!["billing".into()], ..Request::default() })
        .await?;
    assert_eq!(report.moved[0].jobs, [(1, Some(TWO_AM)), (5, Some(START + 18 * SECOND))]);
    assert_eq!(report.moved[0].held, [4]);
    assert!(
        report
            .notes
            .iter()
            .any(|note| note.subject.starts_with("job 3") && note.text.contains("goes on firing"))
    );
    rig.run_for(3).await?;
    assert_eq!(executor.received().len(), 7);
    let again = migration
        .request(Request { move_back: vec!["billing".into()], ..Request::default() })
        .await?;
    assert_eq!((&again.moved[0].jobs, &again.moved[0].held), (&report.moved[0].jobs, &vec![4]));
    migration.import().await?;
    stock.execute(STOP_BILLING).await?;
    assert_eq!(
        migration.cut_over("billing").await?.moved[0]
            .jobs
            .iter()
            .map(|job| job.0)
            .collect::<Vec<_>>(),
        [2]
    );
    Ok(())
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn a_wrong_cron_zone_is_caught_and_can_be_corrected_after_the_jobs_were_stopped() -> Result<()>
{
    let rows = format!(
        "INSERT INTO xxl_job_info (id, job_desc, schedule_conf, trigger_status, trigger_next_time)
         VALUES (1, 'nightly', '0 0 2 * * ?', 1, {TWO_AM}), (2, 'agrees by chance', '0 0 * 1 * ?', 1, {})",
        START + HOUR
    );
    let mut migration = Migration::new(Sqlite, Layout::V2_2, &rows).await?;
    migration.cron_zone = "UTC";
    let told = "2027-01-01T18:00:00+00:00 in XXL-JOB, and 2027-01-01T02:00:00+00:00 here";
    assert_notes(&migration.import().await?, true, &[("job 1", told)]);
    migration.stock.execute(STOP_BILLING).await?;
    assert!(refusal(&migration, "billing").await?.contains("fit UTC+08 better"));

    migration.cron_zone = "Asia/Shanghai";
    assert!(refusal(&migration, "billing").await?.contains("was imported with --cron-zone UTC"));
    assert_notes(&migration.import().await?, true, &[]);
    assert_eq!(
        migration.cut_over("billing").await?.moved[0].jobs,
        [(1, Some(TWO_AM)), (2, Some(START + HOUR))]
    );
    Ok(())
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn a_cut_over_that_would_fire_twice_or_strand_a_child_is_refused() -> Result<()> {
    let rows = "INSERT INTO xxl_job_group (id, app_name) VALUES (2, 'shop');
        INSERT INTO xxl_job_info (id, job_group, job_desc, trigger_status, child_jobid) VALUES
        (1, 1, 'early', 1, ''), (2, 1, 'late', 1, ''), (3, 2, 'parent', 1, '2'), (4, 2, 'stray', 1, '')";
    let migration = Migration::new(Sqlite, Layout::V3_2, rows).await?;
    let (rig, stock) = (&migration.rig, &migration.stock);
    migration.import().await?;
    stock.execute("UPDATE xxl_job_info SET trigger_status = 0 WHERE id = 1").await?;
    rig.edit(4, json!({"enabled": true})).await?;
    let notes = [("job 1", "will not resume"), ("job 4", "fire twice"), ("job 3", "together")];
    assert_notes(&migration.import().await?, false, &notes);

    stock.execute(STOP_BILLING).await?;
    rig.edit(4, json!({"enabled": false, "group": "billing"})).await?;
    assert!(refusal(&migration, "billing").await?.contains("job 4 is in billing here"));
    rig.edit(4, json!({"group": "shop"})).await?;
    assert!(refusal(&migration, "billing").await?.contains("starts job 2 of group billing"));
    stock.execute("UPDATE xxl_job_info SET child_jobid = ''; UPDATE xxl_job_group SET app_name = 'bills' WHERE id = 1").await?;
    assert!(refusal(&migration, "billing").await?.contains("no longer has the app name"));
    stock.execute("UPDATE xxl_job_group SET app_name = 'billing' WHERE id = 1").await?;
    let moved = migration.cut_over("billing").await?.moved.remove(0);
    assert_eq!((moved.jobs, moved.held), (vec![(2, Some(TWO_AM))], vec![1]));
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn the_way_back_hands_over_no_time_that_fired_while_it_was_planned() -> Result<()> {
    let rows = "INSERT INTO xxl_job_info (id, job_desc, schedule_conf, trigger_status)
        VALUES (1, 'frequent', '* * * * * ?', 1)";
    let migration = Migration::new(Sqlite, Layout::V3_2, rows).await?;
    migration.import().await?;
    migration.stock.execute(STOP_BILLING).await?;
    migration.cut_over("billing").await?;
    let fire = |step: String| {
        if step.starts_with("storing") {
            let fired = block_in_place(|| Handle::current().block_on(migration.rig.run_for(7)));
            assert!(fired.is_ok(), "{fired:?}");
        }
    };
    let request = Request { move_back: vec!["billing".into()], ..Request::default() };
    let report = migration.request_with(request, fire).await?;
    assert_eq!(report.moved[0].jobs, [(1, Some(START + 8 * SECOND))]);
    Ok(())
}

into_each_database!(times_between_the_stop_and_the_cut_over_follow_the_misfire_policy);
async fn times_between_the_stop_and_the_cut_over_follow_the_misfire_policy(
    engine: Engine,
) -> Result<()> {
    let rows = format!(
        "INSERT INTO xxl_job_info (id, job_desc, schedule_conf, misfire_strategy, trigger_status, trigger_next_time) VALUES
         (1, 'skips', '0 0 * * * ?', 'DO_NOTHING', 1, {0}), (2, 'fires', '0 0 * * * ?', 'FIRE_ONCE_NOW', 1, {0})",
        START + HOUR
    );
    let migration = Migration::new(engine, Layout::V3_2, &rows).await?;
    let (rig, stock) = (&migration.rig, &migration.stock);
    migration.import().await?;
    // XXL-JOB fires 09:00, once a little early, and is stopped. A person's run answers no due time.
    let fired = "INSERT INTO xxl_job_log (job_id, trigger_time, trigger_msg, handle_code) VALUES
        (1, '2027-01-01 08:59:59', NULL, 200), (2, '2027-01-01 09:00:00', 'Cron<br>Manual', 200),
        (2, '2027-01-01 10:30:00', '任务触发类型：手动触发<br>', 200)";
    stock.execute(&format!("{fired}; {STOP_BILLING}")).await?;
    rig.jump(3 * HOUR + 600 * SECOND).await?;
    let [executor] = rig.executors().await?;
    migration.cut_over("billing").await?;
    rig.settle().await?;
    let own = async |job| {
        let mut runs = rig.runs_of(job).await?;
        runs.retain(|run| run["cause"] == "misfire");
        anyhow::Ok(json!([each(&runs, "scheduled_for"), each(&runs, "state")]))
    };
    let [ten, eleven] = ["2027-01-01T02:00:00Z", "2027-01-01T03:00:00Z"];
    assert_eq!(own(1).await?, json!([[ten], ["skipped"]]));
    assert_eq!(own(2).await?, json!([[ten, eleven], ["skipped", "queued"]]));
    assert_eq!(executor.received().len(), 1);

    // Someone goes back, and changes their mind before they have run its SQL.
    migration.request(Request { move_back: vec!["billing".into()], ..Request::default() }).await?;
    let noon = Some(START + 4 * HOUR);
    assert_eq!(migration.cut_over("billing").await?.moved[0].jobs, [(1, noon), (2, noon)]);
    Ok(())
}
