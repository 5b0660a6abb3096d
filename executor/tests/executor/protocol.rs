//! The routes, in the dialects of all admins.

use belfry_common::wire::{GlueType, Reply};
use belfry_common::{client, native};
use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn every_route_checks_the_token() {
    let rig = Rig::start().await;
    let stock = ["/beat", "/idleBeat", "/run", "/trigger", "/kill", "/log"];
    let native = ["/belfry/info", "/belfry/run", "/belfry/status", "/belfry/kill"];
    let echo = trigger(1, 1, "echo");
    for route in stock.into_iter().chain(native) {
        for token in ["", "wrong"] {
            let reply: Reply = rig.caller.post(token, route, client::json(&echo)).await;
            assert_eq!(reply.into_result(), Err("the access token is wrong".into()), "{route}");
        }
    }
    assert_eq!(rig.caller.status(&echo).await.phase, Phase::Unknown);
}

#[tokio::test]
async fn a_stock_admin_of_any_version_runs_a_job_and_reads_its_log() {
    let rig = Rig::start().await;
    for beat in ["", "\"\""] {
        assert_eq!(rig.caller.post::<Reply>(TOKEN, route::BEAT, beat.into()).await.code, 200);
    }
    let date = trigger(0, 0, "").log_date_time;
    for (id, path, date_key) in [(1, "/run", "logDateTim"), (2, "/trigger", "logDateTime")] {
        let body = json!({"jobId": 7, "logId": id, "logDateTime": date, "glueType": "BEAN",
            "executorHandler": "echo", "executorParams": "你好", "glueSource": null, "new": 1});
        rig.caller.call(path, body).await.unwrap();
        rig.caller.log(&trigger(7, id, "echo")).await;

        let request = json!({"logId": id, date_key: date, "fromLineNum": 2});
        let reply: Value = rig.caller.post(TOKEN, route::LOG, client::json(&request)).await;
        assert_eq!(reply["content"], reply["data"]);
        assert_eq!(
            (&reply["data"]["toLineNum"], &reply["data"]["isEnd"]),
            (&json!(4), &json!(true))
        );
        assert_eq!(texts(reply["data"]["logContent"].as_str().unwrap(), "echo"), ["你好"]);
    }
    let item = &rig.admin.first_call(route::CALLBACK).await[0];
    assert_eq!([&item["logDateTim"], &item["logDateTime"]], [date, date]);
    assert_eq!([&item["handleCode"], &item["executeResult"]["code"]], [200, 200]);
    assert_eq!(item["belfry"]["outcome"], "succeeded");
}

#[tokio::test]
async fn a_bad_request_is_told_its_fault() {
    let rig = Rig::start().await;
    let keys = vec![trigger(1, 1, "").key(); 1_001];
    for (route, body, fault) in [
        (route::RUN, json!({"jobId": "one", "logId": 1, "logDateTime": 1}), "jobId: invalid type"),
        (route::RUN, json!({"jobId": 1, "logDateTime": 1}), "missing field `logId`"),
        (route::RUN, json!("x".repeat(5 << 20)), "up to 5 MiB"),
        (route::LOG, json!({"logId": 9, "fromLineNum": 1}), "no log of attempt 9"),
        (native::route::STATUS, json!(keys), "at most 1000"),
        ("/nothing", json!({}), "no route /nothing"),
    ] {
        let error = rig.caller.call(route, body).await.unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
}

#[tokio::test]
async fn what_cannot_run_here_is_rejected_with_advice() {
    let rig = Rig::with(|builder| builder).await;
    for (trigger, advice) in [
        (trigger(1, 1, "invoice"), "no handler named \"invoice\"; it has echo, hang"),
        (shell(1, 2, "true"), "--allow-scripts"),
        (Trigger { glue_type: GlueType::GlueGroovy, ..trigger(1, 3, "") }, "use a Java executor"),
        (trigger(1, 4, "command"), "--allow-commands"),
        (trigger(1, 5, "http"), "--allow-http-hosts"),
    ] {
        let message = rig.caller.call(route::RUN, &trigger).await.unwrap_err();
        assert!(message.contains(advice), "{message}");
        assert_eq!(rig.caller.offer(&trigger).await, Verdict::Rejected { message });
    }
}

#[tokio::test]
async fn a_batch_for_another_journal_starts_nothing() {
    let rig = Rig::start().await;
    let batch = [trigger(1, 1, "echo")];
    assert_eq!(rig.caller.offer_to("other".into(), &batch).await, [Verdict::OtherJournal]);
    assert_eq!(rig.caller.status(&batch[0]).await.phase, Phase::Unknown);
}

#[tokio::test]
async fn a_kill_for_another_journal_is_refused_and_reports_nothing() {
    let rig = Rig::start().await;
    let unheard_of = trigger(1, 1, "echo");
    let kill = json!({"jobId": 1, "logId": 1, "logDateTime": unheard_of.log_date_time,
        "reason": "killed by ann", "journal": "other"});
    let refusal = rig.caller.call(native::route::KILL, kill).await.unwrap_err();
    assert!(refusal.contains("another journal"), "{refusal}");
    assert_eq!(rig.caller.status(&unheard_of).await.phase, Phase::Unknown);
}

#[tokio::test]
async fn a_log_can_be_followed_from_the_queue_to_the_acknowledgement() {
    let rig = Rig::start().await;
    let running = rig.hang(1, 12).await;
    let queued = with_params(trigger(1, 112, "echo"), "first\nsecond");
    rig.caller.send(&queued).await;
    let page = rig.caller.page(&queued, 1).await;
    assert_eq!((page.to_line_num, page.log_content.as_str(), page.is_end), (0, "", false));
    let page = rig.caller.page(&running, 3).await;
    assert_eq!((page.to_line_num, page.is_end), (2, false));

    rig.caller.kill(&running).await;
    let log = rig.caller.log(&queued).await;
    assert_eq!(texts(&log, "echo"), ["first", "second"]);
    let own = texts(&log, "belfry");
    assert_eq!(
        [own[0], &own[1][..15], own[2]],
        ["started run 112", "succeeded after", "the admin has the result"]
    );
    for line in log.lines() {
        let (time, rest) = line.split_once(' ').unwrap();
        assert!(time.parse::<jiff::Timestamp>().is_ok() && rest.starts_with("INFO "), "{line}");
    }
}

#[tokio::test]
async fn a_long_log_comes_in_pages_and_only_the_last_is_the_end() {
    let rig = Rig::start().await;
    let lines: Vec<_> = (1..=2_500).map(|number| number.to_string()).collect();
    let long = with_params(trigger(1, 1, "echo"), lines.join("\n"));
    assert_eq!(texts(&rig.run(&long, Outcome::Succeeded, "").await, "echo"), lines);
    let page = rig.caller.page(&long, 1_200).await;
    assert_eq!((page.to_line_num, page.is_end), (2_199, false));
    assert_eq!(texts(&page.log_content, "echo")[0], "1199");
}
