//! The page of a group's secrets, and a job's variables in the editor.

use anyhow::Result;
use serde_json::json;

use crate::rig::GROUP;
use crate::visitor::signed_in;

const PATH: &str = "/groups/billing/secrets";

#[tokio::test]
async fn a_secret_is_replaced_only_on_purpose_and_no_page_holds_its_value() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let fields = |name| [("name", name), ("secret_value", "hunter2")];
    let refused = user.save(PATH, &fields("a b")).await?;
    refused.shows(422, &["cannot name a secret"]);
    let saved = format!("{PATH}?saved=1");
    user.save(PATH, &fields("db")).await?.leads_to(&saved);
    user.get(&saved).await?.shows(200, &["The secret db is set."]);
    let clash = user.save(PATH, &fields("DB")).await?;
    clash.shows(409, &["enter the new one again", "Replace the value of DB"]);
    user.submit(&clash, PATH, &[("secret_value", "hunter2")])
        .await?
        .leads_to(&format!("{PATH}?saved=2"));

    rig.job("load", json!({"params": "${belfry.secret.db} ${belfry.secret.unset}"})).await?;
    let list = user.get(PATH).await?;
    list.shows(200, &[">load</a>", "?name=unset\""]);
    list.hides(&["/secrets/db/delete"]);
    user.csrf.clear();
    let unsent = user
        .send(reqwest::Method::POST, PATH, &fields("db"), &[("sec-fetch-site", "same-origin")])
        .await?;
    unsent.shows(403, &[r#"<textarea id="secret_value""#]);
    for page in [refused, clash, list, unsent] {
        page.hides(&["hunter2"]);
    }
    Ok(())
}

#[tokio::test]
async fn variables_are_typed_as_lines_and_shown_on_the_jobs_page() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let job = |env| {
        [
            ("group", GROUP),
            ("name", "load"),
            ("schedule.type", "manual"),
            ("task.type", "handler"),
            ("task.name", "work"),
            ("env", env),
        ]
    };
    user.post("/jobs/new", &job("A=1\r\nB")).await?.shows(422, &["line 2 is not NAME=value"]);
    user.post("/jobs/new", &job("A=1\r\nexport P=${belfry.secret.db}\r\n"))
        .await?
        .leads_to("/jobs/1");
    assert_eq!(rig.get("/jobs/1").await?["env"], json!({"A": "1", "P": "${belfry.secret.db}"}));
    user.get("/jobs/1").await?.shows(200, &["A=1\nP=${belfry.secret.db}", "has no secret"]);
    Ok(())
}
