//! What the API says to bad input.

use anyhow::Result;
use belfry_trials::database::Engine::Sqlite;
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{Rig, each, items, job_body};

#[tokio::test]
async fn a_refusal_names_the_field_and_the_cause_and_saves_nothing() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let job = |fields| (Method::POST, "/jobs", job_body("job", fields));
    let group = |body| (Method::POST, "/groups", body);
    let get = |path| (Method::GET, path, Value::Null);
    for ((method, path, body), field, code) in [
        (job(json!({"group": "biling"})), "group", "no_such_group"),
        (job(json!({"task": null})), "task", "required"),
        (job(json!({"task": {"name": "work"}})), "task.type", "required"),
        (
            job(json!({"task": {"type": "script", "language": "perl"}})),
            "task.language",
            "malformed",
        ),
        (
            job(json!({"schedule": {"type": "cron", "expression": "61 * * * *"}})),
            "schedule.expression",
            "bad_cron_field",
        ),
        (job(json!({"children": ["nobody"]})), "children", "no_such_job"),
        (job(json!({"children": ["job"]})), "children", "own_child"),
        (job(json!({"routing": "nearest"})), "routing", "malformed"),
        (job(json!({"retry": {"count": -1}})), "retry.count", "malformed"),
        (job(json!({"timeout": 5})), "timeout", "malformed"),
        (group(json!({})), "app", "required"),
        (group(json!({"app": "new", "addresses": ["worker:9999"]})), "addresses", "bad_address"),
        (group(json!({"app": "new", "token": ""})), "token", "token_is_empty"),
        ((Method::PUT, "/groups/billing", json!({"app": "new"})), "app", "app_name_is_fixed"),
        (get("/runs?state=done"), "state", "not_one_of"),
        (get("/runs?job=x"), "job", "not_a_number"),
        (get("/runs?job_id=1"), "job_id", "unknown_parameter"),
        (get("/runs?limit=1001"), "limit", "bad_page_size"),
        (get("/jobs?search=%00"), "search", "control_character"),
    ] {
        let (status, problem) = rig.call(method, path, body).await?;
        let is_right = problem["field"] == field && problem["code"] == code;
        assert!(status == 422 && is_right, "{field}: {problem}");
    }
    assert!(items(&rig.get("/jobs").await?).is_empty());
    assert_eq!(each(&items(&rig.get("/groups").await?), "app"), json!(["billing"]));
    Ok(())
}

#[tokio::test]
async fn every_other_error_is_a_problem_with_a_true_status() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    for (method, path, body, status) in [
        (Method::POST, "/jobs", b"{\"name\": ".to_vec(), 400),
        (Method::POST, "/jobs", b"\xff\xfe{\0}\0".to_vec(), 400),
        (Method::POST, "/jobs", [b"{\"a\":".to_vec(), vec![b'['; 100_000]].concat(), 400),
        (Method::POST, "/jobs", vec![b' '; (4 << 20) + 1], 413),
        (Method::GET, "/jobs/7", Vec::new(), 404),
        (Method::GET, "/jobs/seven", Vec::new(), 404),
        (Method::GET, "/runs/7/log", Vec::new(), 404),
        (Method::GET, "/nothing", Vec::new(), 404),
        (Method::GET, "/jobs/7/trigger", Vec::new(), 405),
    ] {
        let response = rig.request(method, path).body(body).send().await?;
        assert_eq!(response.status(), status, "{path}");
        assert_eq!(response.headers()["content-type"], "application/problem+json");
        assert_eq!(response.json::<Value>().await?["status"], status);
    }
    Ok(())
}

#[tokio::test]
async fn a_body_saved_on_windows_is_accepted() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let body = format!("\u{feff}{:#}\n", job_body("job", json!({}))).replace('\n', "\r\n");
    assert_eq!(rig.request(Method::POST, "/jobs").body(body).send().await?.status(), 201);
    Ok(())
}

#[tokio::test]
async fn a_job_warns_of_a_handler_that_no_executor_announces() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let job = rig.post("/jobs", job_body("job", json!({}))).await?;
    assert_eq!(job["warnings"], json!(["no executor is online in group billing"]));
    let mut native = crate::rig::registration("billing", "http://127.0.0.1:9/");
    native["belfry"] = json!({"protocol": 1, "version": "1", "incarnation": "i", "journal": "j", "handlers": ["wrok"]});
    rig.xxl("/api/registry", crate::rig::TOKEN, native).await?;
    let expected = "no executor in group billing has the handler \"work\"; they announce wrok";
    assert_eq!(items(&rig.get("/jobs").await?)[0]["warnings"], json!([expected]));
    Ok(())
}
