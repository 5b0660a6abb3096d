//! Going back to a revision, and saving scripts.

use anyhow::Result;
use belfry_admin::access::Actor;
use belfry_admin::error::Error;
use belfry_admin::jobs::job::{Language, Task};
use belfry_admin::jobs::{self, RevisionKind, revisions};
use belfry_admin::texts::{self, Text};
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::Rig;

fn shell(source: &str) -> Task {
    Task::Script { language: Language::Shell, source: source.to_owned() }
}

on_each_database!(a_scripts_versions_keep_their_remarks_and_are_not_crowded_out_by_pauses);
async fn a_scripts_versions_keep_their_remarks_and_are_not_crowded_out_by_pauses(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let (node, ann) = (rig.node(), &Actor::local("ann"));
    let id = rig.job("job", json!({"task": shell("echo 1")})).await?;
    jobs::set_enabled(node, ann, id, false).await?;
    let saved = revisions::save_script(
        node,
        ann,
        id,
        shell("echo 2\r\n"),
        1,
        jobs::clean_remark(" 修复 ")?,
    )
    .await?;
    assert_eq!((saved.spec.task, saved.spec.enabled), (shell("echo 2\n"), false));
    let crossed = revisions::save_script(node, ann, id, shell("echo 3"), 2, Text::default()).await;
    assert!(matches!(crossed, Err(Error::Conflict(_))));

    rig.edit(id, json!({"params": "kept"})).await?;
    let rolled_back = revisions::roll_back_script(node, ann, id, 1, 4).await?;
    assert_eq!((rolled_back.spec.task, &*rolled_back.spec.params), (shell("echo 1"), "kept"));

    let newest = revisions::list(node, ann, id, RevisionKind::NewTask, None, 2).await?;
    let seen: Vec<_> =
        newest.items.iter().map(|note| (note.revision, note.remark.clone())).collect();
    assert_eq!(seen, [(5, texts::script_rolled_back(1)), (3, Text::plain("修复"))]);
    let rest = revisions::list(node, ann, id, RevisionKind::NewTask, newest.next, 2).await?;
    assert_eq!((rest.items[0].revision, rest.items.len(), rest.next), (1, 1, None));
    assert_eq!(revisions::list(node, ann, id, RevisionKind::Any, None, 9).await?.items.len(), 5);
    Ok(())
}

on_each_database!(a_revert_follows_renamed_children_and_does_not_resume);
async fn a_revert_follows_renamed_children_and_does_not_resume(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let (node, ann) = (rig.node(), &Actor::local("ann"));
    let child = rig.job("child", json!({})).await?;
    let id = rig.job("job", json!({"params": "old", "children": ["child"]})).await?;
    rig.edit(id, json!({"params": "new", "children": [], "enabled": false})).await?;
    rig.edit(child, json!({"name": "renamed"})).await?;
    assert!(matches!(revisions::revert(node, ann, id, 1, 1).await, Err(Error::Conflict(_))));
    let view = revisions::revert(node, ann, id, 1, 2).await?;
    assert_eq!((view.job.revision, &*view.spec.params, view.spec.enabled), (3, "old", false));
    assert_eq!(view.spec.children, ["billing/renamed"]);

    revisions::revert(node, ann, id, 2, 3).await?;
    rig.must(Method::DELETE, &format!("/jobs/{child}"), Value::Null).await?;
    let refusal = revisions::revert(node, ann, id, 1, 4).await.map(drop).map_err(|e| e.to_string());
    assert_eq!(refusal, Err(r#"children: there is no job "billing/child""#.to_owned()));
    Ok(())
}
