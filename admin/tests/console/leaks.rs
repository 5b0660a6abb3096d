//! Nothing of one group reaches another's people, also when jobs move and link across groups.

use anyhow::Result;
use belfry_admin::alarms::duties::incidents;
use belfry_admin::alarms::duties::send::Sender;
use belfry_admin::base::time::{HOUR, SECOND};
use belfry_trials::receiver::Receiver;
use reqwest::Method;
use serde_json::json;
use tokio_util::task::TaskTracker;

use crate::rig::{GROUP, Rig, every};
use crate::route_rules::rules;
use crate::visitor::{Visitor, signed_in};

const MARKER: &str = "marker";
const OTHER_TOKEN: &str = "token-of-other";
/// No object in the test has a higher one.
const HIGHEST_ID: i64 = 12;

async fn tell(rig: &Rig) -> Result<()> {
    rig.jump(SECOND).await?;
    while incidents::pass(rig.node()).await? == 0 {}
    let tasks = TaskTracker::new();
    Sender::new(tasks.clone()).pass(rig.node()).await?;
    tasks.close();
    tasks.wait().await;
    Ok(())
}

async fn complete_in_other(rig: &Rig, job: i64, code: i32, message: &str) -> Result<()> {
    let run = rig.run(rig.trigger(job).await?).await?;
    let result =
        json!({"logId": run["attempts"][0]["id"], "handleCode": code, "handleMsg": message});
    rig.xxl("/api/callback", OTHER_TOKEN, json!([result])).await?;
    rig.settle().await
}

#[tokio::test]
async fn a_marker_in_one_group_is_on_no_page_reply_or_message_of_another() -> Result<()> {
    let (rig, _) = signed_in().await?;
    let [executor] = rig.executors().await?;
    executor.script().log = vec![MARKER.into()];
    rig.must(Method::PUT, "/groups/billing", json!({"title": MARKER})).await?;
    let [theirs, ours] = [crate::fake_executor::FakeExecutor::start().await?, executor];
    rig.post(
        "/groups",
        json!({"app": "other", "token": OTHER_TOKEN, "addresses": [theirs.address]}),
    )
    .await?;
    let hooks = [Receiver::start().await?, Receiver::start().await?];
    for (group, hook) in [GROUP, "other"].into_iter().zip(&hooks) {
        let channel = json!({"name": group, "type": "webhook", "url": hook.url()});
        rig.post("/channels", channel).await?;
        let mut body = rig.get(&format!("/groups/{group}")).await?;
        body["channels"] = json!([group]);
        rig.must(Method::PUT, &format!("/groups/{group}"), body).await?;
    }
    let marked = json!({
        "description": MARKER, "owner": MARKER, "tags": [MARKER], "params": MARKER,
        "task": {"type": "handler", "name": MARKER}, "schedule": every(86_400),
    });
    let parent = rig.job("marker parent", marked.clone()).await?;
    let moved = rig.job("marker moved", marked.clone()).await?;
    let after = |parent: &str| json!({"parents": [parent]});
    rig.job("child", json!({"group": "other", "after": after("billing/marker parent")})).await?;
    let other_parent = rig.job("parent", json!({"group": "other"})).await?;
    let child = rig.job("marker child", marked).await?;
    assert_eq!(rig.edit(child, json!({"after": after("other/parent")})).await?.0, 200);

    for job in [parent, moved] {
        rig.trigger(job).await?;
        rig.finish(ours.last_trigger()?.log_id, 500, MARKER).await?;
    }
    complete_in_other(&rig, other_parent, 200, "").await?;
    rig.finish(ours.last_trigger()?.log_id, 500, MARKER).await?;
    tell(&rig).await?;
    // This run ends after its job has left.
    rig.trigger(moved).await?;
    let straddling = ours.last_trigger()?.log_id;
    let plain = json!({
        "group": "other", "name": "moved", "description": "", "owner": "", "tags": [], "params": "",
        "task": {"type": "handler", "name": "work"},
    });
    assert_eq!(rig.edit(moved, plain).await?.0, 200);
    rig.finish(straddling, 500, MARKER).await?;
    tell(&rig).await?;
    complete_in_other(&rig, moved, 500, "its own").await?;
    tell(&rig).await?;
    rig.jump(2 * HOUR).await?;
    tell(&rig).await?;

    let told = hooks.map(|hook| Vec::from_iter(hook.requests().iter().map(|it| it.json())));
    assert!(json!(told[0]).to_string().contains(MARKER));
    let to_the_other = json!(told[1]).to_string();
    assert!(to_the_other.contains("its own") && !to_the_other.contains(MARKER), "{to_the_other}");

    let mut outsider = Visitor::with_roles(&rig, "outsider", &[("other", "scripter")]).await?;
    let (token, mut leaks) = (outsider.api_token("").await?, Vec::new());
    let mut client = crate::xxl::Client::new(&rig, "")?;
    client.log_in("/login", "outsider").await?.done();
    for rule in rules()?.iter().filter(|rule| rule.method == Method::GET && rule.takes != "public")
    {
        // These change things, on GET too.
        let is_reading = ["pageList", "ById", "ByGroup", "Cat"].map(|end| rule.path.ends_with(end));
        if rule.is_automation && !is_reading.contains(&true) {
            continue;
        }
        let mut addresses = Vec::from_iter((1..=HIGHEST_ID).map(|number| {
            let address = format!("{}?{}", rule.path, rule.input).replace("{revision}", "1");
            let address = address.replace("{app}", if number == 1 { GROUP } else { "other" });
            let names = ["{id}", "{job}", "{run}", "{group}", "{name}"];
            names.iter().fold(address, |text, name| text.replace(name, &number.to_string()))
        }));
        addresses.dedup();
        for address in addresses {
            let body = if rule.is_automation {
                client
                    .send(Method::GET, &rule.path, address.split('?').nth(1).unwrap_or_default())
                    .await?
                    .body
                    .to_string()
            } else if address.starts_with("/api/") {
                let request = rig.http.get(format!("{}{address}", rig.url));
                request.bearer_auth(&token).send().await?.text().await?
            } else {
                outsider.get(&address).await?.html
            };
            if let Some(line) = body.lines().find(|line| line.contains(MARKER)) {
                leaks.push(format!("{address}: {line}"));
            }
        }
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
    Ok(())
}
