//! Setting channels up, and choosing them for groups.

use anyhow::Result;
use belfry_admin::audit::{self, AuditFilter};
use belfry_admin::base::time::SECOND;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use belfry_trials::receiver::Receiver;
use reqwest::Method;
use serde_json::{Value, json};

use super::Watch;
use crate::history_rig::administrator;
use crate::rig::{Rig, each, items, text};

on_each_database!(a_groups_jobs_inherit_its_channels);
async fn a_groups_jobs_inherit_its_channels(engine: Engine) -> Result<()> {
    let mut watch = Watch::start(engine).await?;
    let (_executors, slack) = (watch.executors::<1>().await?, Receiver::start().await?);
    for name in ["值班 Ops", "unchosen"] {
        watch.post("/channels", json!({"name": name, "type": "slack", "url": slack.url()})).await?;
    }
    let (status, reply) =
        watch.call(Method::PUT, "/groups/billing", json!({"channels": ["nobody"]})).await?;
    assert_eq!((status, text(&reply["field"])), (422, "channels"));
    watch
        .must(Method::PUT, "/groups/billing", json!({"channels": [" 值班 ops ", "值班 OPS", ""]}))
        .await?;
    let group = watch.must(Method::PUT, "/groups/billing", json!({"title": "Billing"})).await?;
    assert_eq!(group["channels"], json!(["值班 Ops"]));
    let job = watch.job("job", json!({})).await?;
    watch.outcome(job, "no").await?;
    assert_eq!(slack.requests().len(), 1);

    slack.reply_with(500, "");
    watch.outcome(job, "").await?;
    watch.must(Method::DELETE, "/channels/2", Value::Null).await?;
    watch.pass(10 * SECOND).await?;
    assert_eq!(
        (slack.requests().len(), &watch.get("/groups/billing").await?["channels"]),
        (2, &json!([]))
    );
    let told = items(&watch.get("/incidents/1/deliveries").await?);
    assert_eq!(each(&told, "state"), json!(["dropped", "sent", "sent", "sent"]));
    Ok(())
}

#[tokio::test]
async fn a_test_says_what_is_wrong_and_no_secret_is_shown_again() -> Result<()> {
    let (rig, bot) = (Rig::start(Sqlite).await?, Receiver::start().await?);
    let url = format!("\u{feff}{}/robot/send?access_token=hushhush1\r\n", bot.url());
    let created = rig
        .post(
            "/channels",
            json!({"name": "bot", "type": " DingTalk", "url": url, "secret": "SEChushhush2"}),
        )
        .await?;
    bot.reply_with(200, r#"{"errcode": 310000, "errmsg": "sign not match for hushhush1"}"#);
    let refused = rig.act("/channels/1/test").await?;
    assert!(
        refused["sent"] == false
            && text(&refused["deliveries"][0]["problem"]).contains("signing secret"),
        "{refused}"
    );
    let broken = rig.get("/channels").await?;
    assert!(broken["items"][0]["broken"][0].is_object());

    let mut renamed = created.clone();
    renamed["name"] = "robot".into();
    rig.must(Method::PUT, "/channels/1", renamed).await?;
    bot.reply_with(200, r#"{"errcode": 0}"#);
    assert_eq!(rig.act("/channels/1/test").await?["sent"], true);
    assert!(
        bot.requests()[1]
            .path_and_query
            .starts_with("/robot/send?access_token=hushhush1&timestamp=")
    );
    let (deliveries, mended) =
        (rig.get("/channels/1/deliveries").await?, rig.get("/channels/1").await?);
    assert_eq!(
        (each(&items(&deliveries), "state"), &mended["broken"]),
        (json!(["sent", "dropped"]), &json!([]))
    );
    let audited =
        audit::list(rig.node(), &administrator(), AuditFilter::default(), None, None, 10).await?;
    let shown = format!("{created}{refused}{broken}{deliveries}{mended}{:?}", audited.items);
    assert!(!shown.contains("hushhush") && shown.contains("ChannelUpdate"), "{shown}");

    for _ in 1..10 {
        rig.act("/channels/1/test").await?;
    }
    assert_eq!(rig.call(Method::POST, "/channels/1/test", Value::Null).await?.0, 409);

    let hook =
        rig.post("/channels", json!({"name": "hook", "type": "webhook", "url": bot.url()})).await?;
    assert!(text(&hook["secret"]).starts_with("whsec_"));
    assert!(rig.get("/channels/2").await?["secret"].is_null());
    Ok(())
}

#[tokio::test]
async fn a_bad_channel_is_refused_by_its_field_without_an_echo() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let mail = rig
        .post("/channels", json!({"name": "Team", "type": "mail", "emails": ["a@example.com"]}))
        .await?;
    assert!(text(&mail["warnings"][0]).contains("BELFRY_SMTP_URL"));
    let url = "http://127.0.0.1:9/hush";
    for (body, field) in [
        (json!({"name": "team ", "type": "slack", "url": url}), "name"),
        (json!({"name": " ", "type": "slack", "url": url}), "name"),
        (json!({"name": "a", "type": "pager", "url": url}), "type"),
        (json!({"name": "a", "type": "slack"}), "url"),
        (json!({"name": "a", "type": "slack", "url": "file:///hush"}), "url"),
        (json!({"name": "a", "type": "wecom", "url": url, "secret": "hush"}), "secret"),
        (json!({"name": "a", "type": "webhook", "url": url, "secret": "hush"}), "secret"),
        (json!({"name": "a", "type": "mail", "emails": ["nobody"]}), "emails"),
    ] {
        let (status, reply) = rig.call(Method::POST, "/channels", body).await?;
        assert!(
            status >= 400 && reply["field"] == field && !reply.to_string().contains("hush"),
            "{field}: {reply}"
        );
    }
    Ok(())
}
