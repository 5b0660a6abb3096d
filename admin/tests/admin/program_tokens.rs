//! Tokens that belong to nobody, and may do one thing.

use anyhow::Result;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{GROUP, Rig, each, id, items, job_body, text};

on_each_database!(a_programs_token_does_what_its_role_allows_on_its_jobs_and_nothing_else);
async fn a_programs_token_does_what_its_role_allows_on_its_jobs_and_nothing_else(
    engine: Engine,
) -> Result<()> {
    let mut rig = Rig::start(engine).await?;
    let _executors = rig.executors::<1>().await?;
    let (own, other) = (rig.job("invoice", json!({})).await?, rig.job("other", json!({})).await?);
    let (other_run, administrator) = (rig.trigger(other).await?, rig.api_token.clone());
    let (on_job, in_group) = (json!({"jobs": ["Billing/Invoice "]}), json!({"groups": [GROUP]}));
    // Reading, triggering, killing and editing: first the job `invoice`, and then the other.
    for (role, limit, expected) in [
        ("viewer", &on_job, "y--- ----"),
        ("trigger", &on_job, "yy-- ----"),
        ("operator", &on_job, "yyy- ----"),
        ("trigger", &in_group, "yy-- yy--"),
        ("editor", &in_group, "yyyy yyyy"),
    ] {
        rig.api_token.clone_from(&administrator);
        let own_run = rig.trigger(own).await?;
        let mut spec = limit.clone();
        (spec["name"], spec["role"]) = ("shop".into(), role.into());
        let token = rig.post("/tokens", spec).await?;
        assert_eq!((&token["owner"], text(&token["role"])), (&Value::Null, role));
        rig.api_token = text(&token["token"]).to_owned();

        let mut found = Vec::new();
        for (job, name, run) in [(own, "invoice", own_run), (other, "other", other_run)] {
            let may = async |calls: &[(Method, String, Value)]| {
                let mut answers = Vec::new();
                for (method, path, body) in calls {
                    answers.push(rig.call(method.clone(), path, body.clone()).await?.0 < 300);
                }
                assert!(
                    answers.iter().all(|&one| one == answers[0]),
                    "{role}: {calls:?} {answers:?}"
                );
                anyhow::Ok(if answers[0] { 'y' } else { '-' })
            };
            let get = |path| (Method::GET, path, Value::Null);
            let post = |path| (Method::POST, path, Value::Null);
            found.push(String::from_iter([
                may(&[
                    get(format!("/jobs/{job}")),
                    get(format!("/runs/{run}")),
                    get(format!("/runs/{run}/log")),
                ])
                .await?,
                may(&[post(format!("/jobs/{job}/trigger"))]).await?,
                may(&[
                    post(format!("/runs/{run}/kill")),
                    post(format!("/jobs/{job}/pause")),
                    post(format!("/jobs/{job}/kill")),
                ])
                .await?,
                may(&[(Method::PUT, format!("/jobs/{job}"), job_body(name, json!({})))]).await?,
            ]));
        }
        assert_eq!(found.join(" "), expected, "{role} {limit}");
        let listed = each(&items(&rig.get("/jobs?group=billing").await?), "id");
        assert_eq!(listed, if *limit == on_job { json!([own]) } else { json!([own, other]) });
        assert_eq!(rig.runs_of(other).await?.is_empty(), *limit == on_job);
        assert!(!rig.runs_of(own).await?.is_empty());
        for (method, path) in
            [(Method::GET, "/tokens"), (Method::POST, "/tokens"), (Method::GET, "/users")]
        {
            assert_eq!(rig.call(method, path, json!({"name": "mine"})).await?.0, 403, "{path}");
        }
        assert_eq!(
            rig.call(Method::DELETE, &format!("/tokens/{}", id(&token)?), Value::Null).await?.0,
            403
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_limit_that_is_unclear_is_refused() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    for (mut spec, code) in [
        (json!({"groups": [GROUP]}), "required"),
        (json!({"role": "viewer"}), "scope_needs_groups_or_jobs"),
        (json!({"role": "viewer", "groups": ["nowhere"]}), "no_such_group"),
        (json!({"role": "trigger", "jobs": ["billing/none"]}), "scope_has_unknown_job"),
        (json!({"role": "editor", "jobs": ["billing/none"]}), "editor_needs_groups"),
        (
            json!({"role": "operator", "groups": [GROUP], "scripts": true}),
            "only_editor_has_scripts",
        ),
    ] {
        spec["name"] = "shop".into();
        assert_eq!(rig.call(Method::POST, "/tokens", spec).await?.1["code"], code);
    }
    Ok(())
}
