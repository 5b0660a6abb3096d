//! Finding jobs, and the latest runs of many at once.

use anyhow::Result;
use belfry_admin::access::Actor;
use belfry_admin::jobs::{self, JobQuery};
use belfry_admin::runs::run::State;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{Rig, each, items};

async fn names(rig: &Rig, query: &str) -> Result<Value> {
    Ok(each(&items(&rig.get(&format!("/jobs?{query}")).await?), "name"))
}

on_each_database!(filters_match_in_any_case_and_follow_edits);
async fn filters_match_in_any_case_and_follow_edits(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let script = json!({"type": "script", "language": "python", "source": "1"});
    let first =
        rig.job("a", json!({"owner": "Payments", "tags": ["Core", "core", "财务"]})).await?;
    rig.job("b", json!({"owner": "张三", "tags": ["core"], "enabled": false, "task": script}))
        .await?;
    let gone = rig.job("c", json!({"owner": "gone", "tags": ["core", "gone"]})).await?;
    rig.must(Method::DELETE, &format!("/jobs/{gone}"), Value::Null).await?;
    for (query, expected) in [
        ("owner=+PAYMENTS", json!(["a"])),
        ("owner=pay", json!([])),
        ("owner=张三", json!(["b"])),
        ("tag=CORE", json!(["a", "b"])),
        ("tag=财务", json!(["a"])),
        ("tag=core&state=Paused", json!(["b"])),
        ("state=enabled", json!(["a"])),
        ("handler=Work", json!(["a"])),
        ("handler=python", json!(["b"])),
        ("q=2", json!(["b"])),
        ("q=WORK", json!(["a"])),
        ("q=billing/B", json!(["b"])),
    ] {
        assert_eq!(names(&rig, query).await?, expected, "{query}");
    }
    let (status, problem) = rig.call(Method::GET, "/jobs?state=broken", Value::Null).await?;
    assert_eq!((status, &problem["field"]), (422, &json!("state")));

    let actor = Actor::local("ann");
    let facets = jobs::facets(rig.node(), &actor).await?;
    assert_eq!((facets.tags, facets.owners.len()), (vec!["core".into(), "财务".into()], 2));
    rig.edit(first, json!({"owner": "", "tags": ["new"]})).await?;
    assert_eq!(names(&rig, "tag=new").await?, json!(["a"]));
    assert_eq!(names(&rig, "owner=payments").await?, json!([]));
    let core = JobQuery { tag: Some("core".into()), ..JobQuery::default() };
    assert_eq!(jobs::count(rig.node(), &actor, core).await?, 1);
    Ok(())
}

on_each_database!(each_job_gets_its_own_latest_runs_and_is_failing_until_it_succeeds);
async fn each_job_gets_its_own_latest_runs_and_is_failing_until_it_succeeds(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors = rig.executors::<1>().await?;
    let (good, bad) = (rig.job("good", json!({})).await?, rig.job("bad", json!({})).await?);
    let idle = rig.job("idle", json!({})).await?;
    let mut bad_runs = Vec::new();
    for _ in 0..4 {
        rig.finish(rig.trigger(good).await?, 200, "").await?;
        bad_runs.insert(0, rig.trigger(bad).await?);
        rig.finish(bad_runs[0], 500, "disk full").await?;
    }
    let actor = Actor::local("ann");
    let views = jobs::list(rig.node(), &actor, JobQuery::default(), None, 10).await?.items;
    let marks = jobs::latest_marks(rig.node(), &actor, &views, 3).await?;
    assert_eq!(marks[&bad].iter().map(|mark| mark.id).collect::<Vec<_>>(), bad_runs[..3]);
    assert!(
        marks[&bad][2].reason.as_ref().is_some_and(|reason| reason.english().contains("disk full"))
    );
    assert_eq!(
        marks[&good].iter().map(|mark| mark.state).collect::<Vec<_>>(),
        [State::Succeeded; 3]
    );
    assert!(!marks.contains_key(&idle));

    assert_eq!(names(&rig, "state=failing").await?, json!(["bad"]));
    rig.finish(rig.trigger(bad).await?, 200, "").await?;
    assert_eq!(names(&rig, "state=failing").await?, json!([]));
    Ok(())
}
