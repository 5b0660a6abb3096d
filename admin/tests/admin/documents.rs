//! Exporting and applying documents.

use anyhow::Result;
use belfry_admin::access::{Actor, accounts, tokens};
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{GROUP, Rig, TOKEN, each, id, items, job_body, text};

on_each_database!(a_document_is_applied_once_and_exports_as_it_was);
on_each_database!(one_fault_keeps_everything_from_changing);
on_each_database!(only_pruning_deletes);

/// The names of the jobs that it changed.
async fn apply(rig: &Rig, query: &str, document: Value) -> Result<Value> {
    let changes = rig.post(&format!("/apply?{query}"), document).await?;
    Ok(each(changes["jobs"].as_array().map_or(&[], Vec::as_slice), "name"))
}

async fn faults(rig: &Rig, query: &str, document: Value) -> Result<Value> {
    let (status, refusal) = rig.call(Method::POST, &format!("/apply?{query}"), document).await?;
    assert_eq!(status, 422, "{refusal}");
    Ok(each(refusal["errors"].as_array().map_or(&[], Vec::as_slice), "field"))
}

async fn a_document_is_applied_once_and_exports_as_it_was(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let cron = json!({"type": "cron", "expression": "* * * * *"});
    // Each refers to something that comes later, or that is new.
    let document = json!({
        "jobs": [
            job_body("root", json!({"schedule": cron, "calendar": {"name": "OFFICE"}, "children": ["左", "Reports/right"]})),
            job_body("join", json!({"after": {"parents": ["左", "reports/right"]}})),
            job_body("左", json!({})),
            job_body("right", json!({"group": "reports"})),
        ],
        "groups": [{"app": "reports", "title": "报表"}],
        "calendars": [{"name": "office", "holidays": ["2027-05-01"]}],
    });
    let planned = apply(&rig, "dry_run=true", document.clone()).await?;
    assert_eq!(items(&rig.get("/jobs").await?), [] as [Value; 0]);
    assert_eq!(apply(&rig, "", document.clone()).await?, planned);

    let (audit, exported) = (rig.get("/audit").await?, rig.get("/export").await?);
    for same in [document, exported.clone()] {
        assert_eq!(rig.post("/apply?prune=true", same).await?["jobs"], json!([]));
    }
    assert_eq!(rig.get("/audit").await?, audit);
    assert!(!exported.to_string().contains(TOKEN));

    rig.jump(60_000).await?;
    assert_eq!(executor.received().len(), 1);
    let later = rig.job("later", json!({})).await?;
    assert_eq!(later, 5, "the ids that it took are not given again");

    let other = Rig::start(Engine::Sqlite).await?;
    other.post("/apply", exported.clone()).await?;
    assert_eq!(other.get("/export").await?, exported);
    Ok(())
}

async fn one_fault_keeps_everything_from_changing(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    rig.job("stored", json!({"children": []})).await?;
    let before = rig.get("/export").await?;
    let good = job_body("stored", json!({"params": "changed"}));
    let with = |others: &[Value]| {
        let jobs: Vec<_> = std::iter::once(&good).chain(others).collect();
        json!({"groups": [{"app": "new"}], "jobs": jobs})
    };

    let several = with(&[
        job_body(
            "a",
            json!({"schedule": {"type": "cron", "expression": "* * * * *", "zone": "Mars"}}),
        ),
        job_body("b", json!({"group": "nowhere"})),
        job_body("STORED", json!({})),
    ]);
    assert_eq!(
        faults(&rig, "", several).await?,
        json!(["jobs[1].schedule.zone", "jobs[2].group", "jobs[3].name"])
    );
    let orphan = with(&[job_body("a", json!({"children": ["nobody"]}))]);
    assert_eq!(faults(&rig, "", orphan).await?, json!(["jobs[1].children"]));
    let circle = with(&[
        job_body("a", json!({"children": ["b"]})),
        job_body("b", json!({"children": ["a"]})),
    ]);
    assert_eq!(faults(&rig, "", circle).await?[0], "jobs[1].children");
    assert_eq!(rig.get("/export").await?, before);
    Ok(())
}

async fn only_pruning_deletes(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    rig.post("/groups", json!({"app": "other"})).await?;
    rig.job("elsewhere", json!({"group": "other"})).await?;
    apply(&rig, "one_off=true", json!({"jobs": [job_body("by hand", json!({}))]})).await?;
    apply(&rig, "", json!({"jobs": [job_body("old", json!({}))]})).await?;
    let kept = rig.job("kept", json!({"children": ["old"]})).await?;
    let listing = |fields| json!({"jobs": [job_body("kept", fields)]});

    assert_eq!(apply(&rig, "", listing(json!({"children": ["old"]}))).await?, json!([]));
    assert_eq!(apply(&rig, "prune=true", json!({"groups": [{"app": GROUP}]})).await?, json!([]));
    assert_eq!(
        faults(&rig, "prune=true", listing(json!({"children": ["old"]}))).await?,
        json!(["jobs[0].children"])
    );
    assert_eq!(
        apply(&rig, "prune=true", listing(json!({}))).await?,
        json!(["billing/kept", "billing/old"])
    );
    let left = items(&rig.get("/jobs").await?);
    assert_eq!(
        (each(&left, "name"), id(&left[2])?),
        (json!(["elsewhere", "by hand", "kept"]), kept)
    );
    Ok(())
}

on_each_database!(a_pause_stays_until_the_files_enabled_changes);
async fn a_pause_stays_until_the_files_enabled_changes(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let file = |enabled: bool, params: &str| json!({"jobs": [job_body("work", json!({"enabled": enabled, "params": params}))]});
    // As after an export, the first apply changes nothing.
    let path = format!("/jobs/{}", rig.job("work", json!({})).await?);
    assert_eq!(apply(&rig, "", file(true, "")).await?, json!([]));
    rig.act(&format!("{path}/pause")).await?;
    for (query, enabled, stays_paused, note) in [
        ("", true, true, "stays paused"),
        ("", false, true, "paused by its file"),
        ("keep_paused=true", true, true, "stays paused"),
        ("", false, true, ""),
        ("", true, false, "newly enables"),
    ] {
        let changes = rig.post(&format!("/apply?{query}"), file(enabled, "new")).await?;
        assert!(changes["notes"].to_string().contains(note), "{changes}");
        let job = rig.get(&path).await?;
        assert_eq!((&job["enabled"], &job["params"]), (&json!(!stays_paused), &json!("new")));
    }
    Ok(())
}

on_each_database!(a_renamed_job_keeps_its_id_and_an_unannounced_one_is_pointed_out);
async fn a_renamed_job_keeps_its_id_and_an_unannounced_one_is_pointed_out(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    rig.post("/groups", json!({"app": "finance"})).await?;
    let parent = |child: &str| job_body("first", json!({"params": "1", "children": [child]}));
    apply(&rig, "", json!({"jobs": [job_body("old", json!({})), parent("old")]})).await?;
    let moved = |from: Value| job_body("new", json!({"group": "finance", "renamed_from": from}));
    let unannounced =
        rig.post("/apply?dry_run=true", json!({"jobs": [job_body("new", json!({}))]})).await?;
    assert!(
        unannounced["warnings"].to_string().contains("add renamed_from: billing/old"),
        "{unannounced}"
    );
    let mistyped =
        rig.post("/apply?dry_run=true", json!({"jobs": [moved("billing/odl".into())]})).await?;
    assert!(mistyped["warnings"].to_string().contains("names none"), "{mistyped}");
    let too_late = json!({"jobs": [job_body("first", json!({"renamed_from": "old"}))]});
    assert!(rig.post("/apply?dry_run=true", too_late).await?.to_string().contains("both exist"));
    let both = json!({"jobs": [moved("billing/old".into()), job_body("old", json!({}))]});
    assert_eq!(faults(&rig, "", both).await?, json!(["jobs[0].renamed_from"]));
    let file = json!({"jobs": [moved(" Billing/OLD ".into()), parent("finance/new")]});
    assert_eq!(apply(&rig, "prune=true", file.clone()).await?, json!(["finance/new"]));
    assert_eq!(apply(&rig, "prune=true", file).await?, json!([]));
    let jobs = items(&rig.get("/jobs").await?);
    assert_eq!((each(&jobs, "id"), each(&jobs, "name")), (json!([1, 2]), json!(["new", "first"])));
    assert_eq!(jobs[1]["children"], json!(["finance/new"]));
    Ok(())
}

#[tokio::test]
async fn an_editor_applies_an_export_but_no_script_group_or_calendar() -> Result<()> {
    let mut rig = Rig::start(Engine::Sqlite).await?;
    let script = json!({"task": {"type": "script", "language": "shell", "source": "true"}});
    rig.job("script", script.clone()).await?;
    rig.post("/calendars", json!({"name": "office"})).await?;
    let user = rig
        .post("/users", json!({"name": "ed", "grants": [{"group": GROUP, "role": "editor"}]}))
        .await?;
    let node = rig.node().clone();
    let session =
        accounts::sign_in(&node, "ed", text(&user["password"]), [127, 0, 0, 1].into()).await?;
    let actor: Actor = accounts::session_actor(&node, &session).await?;
    rig.api_token = tokens::create(&node.store, &actor, "ci", None, None, node.now()).await?;

    assert_eq!(apply(&rig, "", rig.get("/export").await?).await?, json!([]));
    for forbidden in [
        json!({"jobs": [job_body("another", script)]}),
        json!({"groups": [{"app": GROUP, "title": "mine"}]}),
        json!({"groups": [{"app": "new"}]}),
        json!({"calendars": [{"name": "office", "holidays": ["2027-05-01"]}]}),
    ] {
        let (status, refusal) = rig.call(Method::POST, "/apply", forbidden).await?;
        assert_eq!(status, 403, "{refusal}");
    }
    Ok(())
}

#[tokio::test]
async fn a_document_has_limits() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let (status, refusal) = rig
        .call(Method::POST, "/apply", json!({"jobs": vec![job_body("a", json!({})); 20_001]}))
        .await?;
    assert_eq!((status, text(&refusal["detail"])), (422, "jobs: has more than 20000 entries"));
    let response =
        rig.request(Method::POST, "/apply").body(" ".repeat((32 << 20) + 1)).send().await?;
    assert_eq!(response.status(), 413);
    assert!(response.text().await?.contains("32 MiB"));
    Ok(())
}

on_each_database!(channels_and_role_mappings_are_applied_with_the_groups_that_they_name);
async fn channels_and_role_mappings_are_applied_with_the_groups_that_they_name(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let document = |url: &str, role: &str| {
        json!({
            "channels": [{"name": "ops", "type": "slack", "url": url}],
            "groups": [{"app": "shop", "channels": ["OPS"]}],
            "role_mappings": [{"directory_group": "cn=shop, ou=teams", "grants": [{"group": "shop", "role": role}]}],
        })
    };
    let (status, _) =
        rig.call(Method::POST, "/apply", document("https://a.example/hunter2", "king")).await?;
    assert_eq!((status, items(&rig.get("/channels").await?).len()), (422, 0));
    for (url, role, unchanged) in
        [("hunter2", "viewer", 0), ("hunter2", "viewer", 3), ("hunter3", "operator", 1)]
    {
        let changes =
            rig.post("/apply", document(&format!("https://a.example/{url}"), role)).await?;
        assert!(
            changes["unchanged"] == unchanged && !changes.to_string().contains("hunter"),
            "{changes}"
        );
    }
    assert_eq!(rig.get("/groups/shop").await?["channels"], json!(["ops"]));
    let mappings = items(&rig.get("/role-mappings").await?);
    assert_eq!((mappings.len(), &mappings[0]["grants"][0]["role"]), (1, &json!("operator")));
    rig.post("/channels", json!({"name": "next", "type": "mail", "emails": ["a@example.com"]}))
        .await?;
    assert_eq!(items(&rig.get("/channels").await?).len(), 2);
    Ok(())
}

#[tokio::test]
async fn each_wrong_field_of_one_job_is_told() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let wrong = json!({"schedule": {"type": "cron", "expression": "x"}, "retry": {"count": 101}, "alarm": {"emails": ["x"]}});
    let document = json!({"jobs": [crate::rig::job_body(" ", wrong)]});
    let errors = rig.call(Method::POST, "/apply", document).await?.1["errors"].take();
    let fields =
        Vec::from_iter(errors.as_array().into_iter().flatten().map(|error| error["field"].clone()));
    assert_eq!(
        fields,
        ["schedule.expression", "name", "alarm.emails", "retry.count"]
            .map(|field| format!("jobs[0].{field}"))
    );
    Ok(())
}
