//! The OpenAPI document, `If-Match` and `Idempotency-Key`.

use anyhow::{Context, Result};
use belfry_admin::base::time::DAY;
use belfry_admin::history::prune::Pruner;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use futures_util::future::try_join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{Rig, id, job_body, text};

on_each_database!(a_change_is_refused_unless_it_matches);
on_each_database!(a_key_starts_one_run);

#[tokio::test]
async fn the_openapi_document_is_the_one_in_the_docs() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let served =
        rig.http.get(format!("{}/api/v1/openapi.json", rig.url)).send().await?.text().await?;
    let snapshot = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/openapi.json");
    if std::env::var_os("UPDATE_SNAPSHOT").is_some() {
        std::fs::write(snapshot, &served)?;
    }
    let is_same = served == std::fs::read_to_string(snapshot)?;
    assert!(is_same, "the API has changed; if that is meant, run this with UPDATE_SNAPSHOT=1");

    let document: Value = serde_json::from_str(&served)?;
    for reference in
        served.split(r##""$ref": "#"##).skip(1).filter_map(|rest| rest.split('"').next())
    {
        assert!(document.pointer(reference).is_some(), "{reference} is not defined");
    }
    Ok(())
}

/// The status, the header `wanted`, and the body.
async fn send(
    rig: &Rig,
    (method, path): (Method, &str),
    (name, value): (&str, &str),
    body: &Value,
    wanted: &str,
) -> Result<(u16, String, Value)> {
    let response = rig.request(method, path).header(name, value).json(body).send().await?;
    let header = response.headers().get(wanted).map(|value| value.to_str()).transpose()?;
    Ok((
        response.status().as_u16(),
        header.unwrap_or_default().to_owned(),
        response.json().await.unwrap_or_default(),
    ))
}

async fn a_change_is_refused_unless_it_matches(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    rig.post("/users", json!({"name": "root", "administrator": true})).await?;
    let mail = json!({"name": "mail", "type": "mail", "emails": ["a@example.com"]});
    for (list, key, object, field, value) in [
        ("/jobs", "id", job_body("work", json!({})), "params", json!("new")),
        ("/groups", "app", json!({"app": "spare"}), "title", json!("new")),
        ("/calendars", "name", json!({"name": "office"}), "description", json!("new")),
        ("/channels", "id", mail, "all_groups", json!(true)),
        ("/users", "id", json!({"name": "bob"}), "administrator", json!(true)),
    ] {
        let path =
            format!("{list}/{}", rig.post(list, object).await?[key].to_string().trim_matches('"'));
        let call = async |method, tag: &str, body: &Value| {
            send(&rig, (method, &path), ("if-match", tag), body, "etag").await
        };
        let (_, first_tag, first) = call(Method::GET, "*", &Value::Null).await?;
        let mut edited = first.clone();
        edited[field] = value;

        let (status, second_tag, _) =
            call(Method::PUT, &format!("\"other\", W/{first_tag}"), &edited).await?;
        assert_eq!(status, 200, "{path}");
        assert_eq!(call(Method::PUT, &first_tag, &first).await?.0, 412, "{path}");
        assert_eq!(call(Method::DELETE, &first_tag, &Value::Null).await?.0, 412, "{path}");
        let (_, tag, stored) = call(Method::GET, "*", &Value::Null).await?;
        assert_eq!((&tag, &stored[field]), (&second_tag, &edited[field]));
        assert_eq!(call(Method::DELETE, &second_tag, &Value::Null).await?.0, 204, "{path}");
    }

    let path = format!("/jobs/{}", rig.job("contended", json!({})).await?);
    let bodies = [0, 1, 2, 3].map(|n| job_body("contended", json!({"params": n.to_string()})));
    let writers = bodies
        .iter()
        .map(|body| send(&rig, (Method::PUT, &path), ("if-match", "\"1\""), body, "etag"));
    let mut statuses: Vec<_> =
        try_join_all(writers).await?.into_iter().map(|reply| reply.0).collect();
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 412, 412, 412]);
    Ok(())
}

async fn a_key_starts_one_run(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let (job, other) = (rig.job("work", json!({})).await?, rig.job("other", json!({})).await?);
    let trigger = async |rig: &Rig, job: i64, params: &str| {
        let (path, key) = (format!("/jobs/{job}/trigger"), ("idempotency-key", "deploy-7"));
        send(rig, (Method::POST, &path), key, &json!({"params": params}), "idempotent-replayed")
            .await
    };

    let replies = try_join_all((0..4).map(|_| trigger(&rig, job, "a"))).await?;
    let run = id(rig.runs_of(job).await?.first().context("a run")?)?;
    assert!(
        replies.iter().all(|(status, _, body)| *status == 201 && body["id"] == run),
        "{replies:?}"
    );
    assert_eq!(replies.iter().filter(|reply| reply.1 == "true").count(), 3);

    let rig = rig.restart().await?;
    assert_eq!(trigger(&rig, job, "a").await?.2["id"], run);
    let (status, _, refusal) = trigger(&rig, job, "b").await?;
    assert_eq!((status, text(&refusal["field"])), (422, "Idempotency-Key"));
    assert_ne!(id(&trigger(&rig, other, "a").await?.2)?, run);
    assert_eq!(rig.runs_of(job).await?.len(), 1);

    rig.jump(DAY + 1).await?;
    Pruner::default().pass(rig.node()).await?;
    assert_ne!(id(&trigger(&rig, job, "a").await?.2)?, run);
    Ok(())
}
