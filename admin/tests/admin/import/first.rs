//! What a first import brings over, and what it reports.

use std::net::Ipv4Addr;

use anyhow::Result;
use belfry_admin::access::rights::Need;
use belfry_admin::access::{Actor, accounts, users};
use belfry_admin::base::time::{DAY, HOUR};
use belfry_admin::history::run_query::Grain;
use belfry_admin::history::trends;
use belfry_admin::xxl_job::import::Request;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::xxl_job_database::Layout;
use serde_json::json;

use super::{Migration, TWO_AM, assert_has, assert_notes, into_each_database};
use crate::fake_executor::FakeExecutor;
use crate::rig::{START, TOKEN, each, items};

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn every_layout_gives_the_same_jobs_with_their_ids_scripts_and_chinese_text() -> Result<()> {
    let executor = FakeExecutor::start().await?;
    let rows = format!(
        "INSERT INTO xxl_job_group VALUES (4, 'shop', '商城', 1, '{address}, {address}');
         INSERT INTO xxl_job_info (id, job_desc, author, alarm_email, executor_param, executor_route_strategy,
             executor_block_strategy, executor_timeout, executor_fail_retry_count, child_jobid, trigger_status, trigger_next_time)
         VALUES (7, '每日对账 🧾', '李雷', 'a@example.com, b@example.com', '日期=昨天', 'CONSISTENT_HASH',
             'DISCARD_LATER', 600, 3, '12', 1, {TWO_AM});
         INSERT INTO xxl_job_info (id, job_group, job_desc, glue_type, glue_source, glue_updatetime)
         VALUES (12, 4, 'script', 'GLUE_SHELL', 'echo 三\\r\\n', '2026-12-31 08:00:00'), (13, 9, 'orphan', 'BEAN', '', NULL);
         INSERT INTO xxl_job_logglue (job_id, glue_source, glue_remark)
         VALUES (12, 'echo 一', '第一版'), (99, 'of a deleted job', ''), (12, 'echo 二', '第二版'), (12, 'echo 三\\r\\n', '第三版');
         INSERT INTO xxl_job_log (id, job_id, trigger_time, handle_code) VALUES (5000, 99, '2027-01-01 07:00:00', 200)",
        address = executor.address
    );
    for layout in [Layout::V2_2, Layout::V2_3, Layout::V3_2, Layout::V3_5] {
        let migration = Migration::new(Sqlite, layout, &rows).await?;
        let rig = &migration.rig;
        let plan = migration.request(Request { is_dry_run: true, ..Request::default() }).await?;
        assert_eq!(rig.get("/groups").await?["items"], json!([]));
        let report = migration.import().await?;
        assert_eq!(
            (&report, report.jobs.new, report.script_versions, report.times_checked),
            (&plan, 3, 3, 1)
        );
        assert_notes(&report, true, &[]);
        assert_notes(
            &report,
            false,
            &[
                ("group xxl-job-group-9", "but not the group"),
                ("job 7", "cut the two groups over together"),
            ],
        );
        assert_has(
            &migration.job(7).await?,
            json!({
                "group": "billing", "name": "每日对账 🧾", "owner": "李雷", "enabled": false, "next_due_at": null,
                "schedule": {"type": "cron", "expression": "0 0 2 * * ?", "zone": "Asia/Shanghai"},
                "task": {"type": "handler", "name": "work"}, "params": "日期=昨天", "routing": "consistent_hash",
                "blocking": "discard_later", "misfire": "skip", "timeout_seconds": 600, "children": ["shop/script"],
                "retry": {"count": 3, "delay_seconds": 10, "max_delay_seconds": 10},
                "alarm": {"emails": ["a@example.com", "b@example.com"]},
            }),
        );
        assert_has(&migration.job(13).await?, json!({"group": "xxl-job-group-9"}));
        let token = if layout == Layout::V3_5 { "token-4" } else { TOKEN };
        assert_has(
            &rig.get("/groups/shop").await?,
            json!({"title": "商城", "addresses": [executor.address], "token": token}),
        );

        assert_has(&migration.job(12).await?, json!({"revision": 3}));
        rig.trigger(12).await?;
        let sent = executor.last_trigger()?;
        assert_eq!(
            (sent.job_id, sent.glue_source.as_str(), sent.glue_updatetime),
            (12, "echo 三\n", START - DAY)
        );
        assert_eq!(sent.log_id, 100_005_001);
        assert!(rig.job("new", json!({})).await? > 100_000);
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn every_job_that_needs_a_look_is_named_and_none_is_dropped() -> Result<()> {
    let rows = "
        INSERT INTO xxl_job_group (id, app_name) VALUES (2, 'Billing'), (3, 'not a name');
        INSERT INTO xxl_job_info (id, job_group, job_desc, child_jobid) VALUES
            (1, 1, 'twin', '2'), (2, 2, 'TWIN', '3,404,x'), (3, 1, 'loop', '1,3'), (4, 1, NULL, NULL), (5, 3, REPEAT('长', 255), '');
        INSERT INTO xxl_job_info (id, job_desc, schedule_type, schedule_conf) VALUES
            (6, 'step', 'CRON', '0 0 9 ? * MON-FRI/2'), (7, 'zero', 'CRON', '0/0 * * * * ?'), (8, 'delay', 'FIX_DELAY', '5'),
            (9, 'manual', 'NONE', NULL);
        INSERT INTO xxl_job_info (id, job_desc, glue_type, alarm_email, executor_fail_retry_count, executor_route_strategy)
        VALUES (10, 'odd\\none', 'GLUE_SHELL', 'nobody,ok@example.com', 1000, 'NEAREST')";
    let migration = Migration::new(Sqlite, Layout::V3_2, rows).await?;
    let report = migration.import().await?;
    assert_notes(
        &report,
        true,
        &[
            ("job 6 billing/step", "ignores a step"),
            ("job 7", "\"0/0 * * * * ?\" is not imported"),
            ("job 8", "\"FIX_DELAY\" is not one of"),
            ("job 10", "task.source: is required"),
        ],
    );
    assert_notes(
        &report,
        false,
        &[
            ("group Billing", "same app name"),
            ("group Billing", "its id is 1 here, not 2"),
            ("group xxl-job-group-3", "\"not a name\" must start with"),
            ("job 2 billing/TWIN #2", "same name"),
            ("job 2", "child 404 does not exist"),
            ("job 2", "child \"x\""),
            ("job 3", "child 1 would close a cycle"),
            ("job 3", "child 3 would close a cycle"),
            ("job 10", "\"nobody\" is not a mail address"),
            ("job 10", "is 1000"),
            ("job 10", "NEAREST"),
        ],
    );
    assert_eq!(items(&migration.rig.get("/jobs").await?).len(), 10);
    assert_has(&migration.job(1).await?, json!({"children": ["billing/TWIN #2"]}));
    assert_has(
        &migration.job(7).await?,
        json!({"description": "Its schedule in XXL-JOB: CRON 0/0 * * * * ?"}),
    );
    assert_has(
        &migration.job(10).await?,
        json!({"name": "odd one", "alarm": {"emails": ["ok@example.com"]}}),
    );
    for id in 1..=10 {
        assert_eq!(migration.rig.edit(id, json!({"owner": "ann"})).await?.0, 200, "job {id}");
    }
    Ok(())
}

into_each_database!(an_old_password_works_once_and_the_default_one_never);
async fn an_old_password_works_once_and_the_default_one_never(engine: Engine) -> Result<()> {
    let rows = "INSERT INTO xxl_job_user (username, password, role, permission) VALUES
        ('admin', MD5('123456'), 1, NULL), ('root', SHA2('123456', 256), 1, ''),
        ('李雷', MD5('密码'), 0, '1,77'), ('bob smith', UPPER(SHA2('secret', 256)), 1, '')";
    let migration = Migration::new(engine, Layout::V3_2, rows).await?;
    let node = migration.rig.node();
    accounts::ensure_first_user(&node.store, Some("our own password")).await?;
    assert_notes(
        &migration.import().await?,
        false,
        &[
            ("user admin", "Belfry has a user of that name"),
            ("user root", "default, so it is disabled"),
            ("user bob_smith", "\"bob smith\" in XXL-JOB"),
        ],
    );
    let sign_in = async |name, password| {
        let session =
            accounts::sign_in(node, name, password, Ipv4Addr::LOCALHOST.into()).await.ok()?;
        accounts::session_actor(node, &session).await.ok()
    };
    for (name, password) in
        [("admin", "123456"), ("root", "123456"), ("root", ""), ("root", "disabled"), ("李雷", "x")]
    {
        assert!(sign_in(name, password).await.is_none(), "{name}");
    }
    assert!(sign_in("bob_smith", "secret").await.is_some_and(|bob| bob.is_administrator()));
    assert!(
        sign_in("李雷", "密码")
            .await
            .is_some_and(|li| li.may(Need::Script, 1) && !li.is_administrator())
    );

    migration.stock.execute("UPDATE xxl_job_user SET password = MD5('changed')").await?;
    migration.import().await?;
    assert!(sign_in("李雷", "密码").await.is_some() && sign_in("root", "changed").await.is_some());
    let stored = users::list(node, &Actor::local("test")).await?;
    assert!(
        stored.len() == 4 && stored.iter().all(|user| user.password_hash.starts_with("$argon2id$"))
    );
    Ok(())
}

into_each_database!(recent_runs_and_daily_totals_arrive_and_raise_nothing);
async fn recent_runs_and_daily_totals_arrive_and_raise_nothing(engine: Engine) -> Result<()> {
    let executor = FakeExecutor::start().await?;
    executor.script().log = vec!["旧日志".into()];
    let rows = format!(
        "INSERT INTO xxl_job_info (id, job_desc, executor_fail_retry_count, alarm_email, child_jobid)
         VALUES (1, 'parent', 3, 'a@example.com', '2'), (2, 'child', 0, '', '');
         INSERT INTO xxl_job_log (id, job_id, executor_address, trigger_time, trigger_code, trigger_msg, handle_code, handle_msg) VALUES
             (10, 1, '{0}', '2026-12-01 02:00:00', 200, '', 200, 'too old'),
             (11, 1, '{0}', '2026-12-29 02:00:00', 200, '', 0, NULL),
             (12, 1, '{0}', '2026-12-31 02:00:00', 200, '任务触发类型：手动触发<br>', 200, NULL),
             (13, 1, NULL, '2027-01-01 02:00:00', 500, '失败重试触发<br>调度失败：执行器地址为空<br><br>', 0, NULL),
             (14, 1, '{0}', '2027-01-01 02:00:00', 200, '', 502, '超时'),
             (15, 1, '{0}', '2027-01-01 07:59:00', 200, '', 0, NULL),
             (16, 1, '{0}', '2027-01-01 07:59:30', 200, '', 500, '磁盘已满');
         INSERT INTO xxl_job_log_report VALUES ('2026-12-31', 900, 7), (NULL, 1, 1)",
        executor.address
    );
    let migration = Migration::new(engine, Layout::V2_3, &rows).await?;
    let rig = &migration.rig;
    assert_eq!(migration.import().await?.runs, 4);
    migration.stock.execute("UPDATE xxl_job_log SET handle_code = 200 WHERE id = 15").await?;
    assert_eq!(migration.import().await?.runs, 2);
    rig.jump(HOUR).await?;

    let runs = rig.runs_of(1).await?;
    assert_eq!(each(&runs, "id"), json!([11, 12, 13, 14, 15, 16]));
    assert_eq!(
        each(&runs, "state"),
        json!(["lost", "succeeded", "failed", "timed_out", "succeeded", "failed"])
    );
    assert_has(&runs[1], json!({"cause": "manual", "due_at": "2026-12-30T18:00:00Z"}));
    assert_eq!([&runs[2]["cause"], &runs[3]["cause"]], ["manual", "schedule"]);
    rig.expect_saying(13, "failed", "执行器地址为空").await?;
    assert_eq!(
        rig.request(reqwest::Method::GET, "/runs/16/log").send().await?.text().await?,
        "旧日志\n"
    );
    assert!(executor.received().is_empty() && rig.runs_of(2).await?.is_empty());
    assert!(rig.node().store.read().await?.signals(1).await?.is_empty());

    for (grain, total) in [(Grain::Day, 907), (Grain::Hour, 0)] {
        let buckets = trends::buckets(rig.node(), &Actor::local("test"), None, grain).await?;
        assert_eq!(buckets.iter().map(|bucket| bucket.totals.count(|_| true)).sum::<i64>(), total);
    }
    Ok(())
}
