//! The pages of incidents and channels.

use anyhow::Result;
use belfry_admin::alarms::duties::incidents;
use belfry_trials::receiver::Receiver;
use serde_json::json;

use crate::rig::GROUP;
use crate::visitor::{Visitor, signed_in};

#[tokio::test]
async fn an_incident_is_found_acknowledged_silenced_and_closed() -> Result<()> {
    let (rig, mut admin) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    admin.get("/incidents").await?.shows(200, &["No incident is open", "No channel is set up"]);
    let job = rig.job("<b>对账", json!({"owner": "payments"})).await?;
    let run = rig.complete(job, "<script>disk full").await?;
    incidents::pass(rig.node()).await?;
    for path in ["/incidents".to_owned(), format!("/jobs/{job}"), format!("/runs/{run}")] {
        admin.get(&path).await?.shows(200, &[r#"href="/incidents/1""#]);
    }
    admin.get("/").await?.shows(200, &["Open incidents: 1"]);
    let page = admin.get("/incidents/1").await?;
    page.shows(200, &["对账 failed", "disk full", "payments", "Nobody was told", "/acknowledge"]);
    page.hides(&["<b>对账", "<script>disk"]);
    let mut viewer = Visitor::with_roles(&rig, "viewer", &[(GROUP, "viewer")]).await?;
    viewer.get("/incidents/1").await?.hides(&["/acknowledge", "/silence", "/close", "/channels"]);

    admin.post("/incidents/1/acknowledge", &[]).await?;
    admin
        .post("/incidents/1/silence", &[("until", "2026-01-01T00:00")])
        .await?
        .shows(422, &["must be in the future"]);
    admin
        .post("/incidents/1/silence", &[("until", ""), ("hours", "8")])
        .await?
        .leads_to("/incidents/1");
    admin
        .get("/incidents/1")
        .await?
        .shows(200, &["Acknowledged by", "2027-01-01 08:00:00", "End the silence"]);
    admin.post("/incidents/1/end-silence", &[]).await?;
    assert_eq!(rig.get("/incidents/1").await?["state"], "acknowledged");
    admin.post("/incidents/1/close", &[]).await?;
    admin.get("/incidents?state=closed").await?.shows(200, &["对账 failed"]);
    admin
        .get("/audit")
        .await?
        .shows(200, &["Acknowledged an incident", "Silenced an incident", "Closed an incident"]);
    Ok(())
}

#[tokio::test]
async fn a_channel_is_created_tested_mended_and_chosen_for_a_group() -> Result<()> {
    let ((rig, mut admin), hook) = (signed_in().await?, Receiver::start().await?);
    let url = format!("{}/hushhush", hook.url());
    admin
        .post("/channels/new", &[("type", "webhook"), ("url", &url)])
        .await?
        .shows(422, &["is required"]);
    let secret = admin
        .post("/channels/new", &[("type", "webhook"), ("name", "Ops"), ("url", &url)])
        .await?
        .secret()?;

    hook.reply_with(404, "no /hushhush here");
    admin.post("/channels/1/test", &[]).await?.leads_to("/channels/1");
    let page = admin.get("/channels/1").await?;
    page.shows(200, &["Broken since", "HTTP 404", "No group uses it"]);
    page.hides(&["The test was accepted"]);
    admin.get("/").await?.shows(200, &["Alarms do not reach everyone"]);
    for path in ["/channels", "/channels/1", "/channels/1/edit", "/audit"] {
        admin.get(path).await?.hides(&["hushhush", &secret]);
    }

    hook.reply_with(204, "");
    admin
        .save(
            "/channels/1/edit",
            &[("type", "webhook"), ("name", "On call"), ("url", ""), ("secret", "")],
        )
        .await?
        .leads_to("/channels/1");
    admin.post("/channels/1/test", &[]).await?.leads_to("/channels/1?tested=true");
    admin.get("/channels/1?tested=true").await?.shows(200, &["The test was accepted"]);
    assert_eq!(hook.requests()[1].path_and_query, "/hushhush");
    let renewal = [("type", "webhook"), ("name", "On call"), ("reset_secret", "true")];
    assert_ne!(admin.save("/channels/1/edit", &renewal).await?.secret()?, secret);

    admin.save("/groups/billing/edit", &[("channel-1", "true")]).await?.leads_to("/groups/billing");
    admin
        .get("/groups/billing/edit")
        .await?
        .shows(200, &[r#"value="true" checked>On call (Webhook)"#]);
    admin
        .get(&format!("/jobs/{}", rig.job("job", json!({})).await?))
        .await?
        .shows(200, &["On call"]);
    admin.save("/groups/billing/edit", &[]).await?;
    assert_eq!(rig.get("/groups/billing").await?["channels"], json!([]));
    Ok(())
}
