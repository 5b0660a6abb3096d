//! Adding, listing, changing and starting jobs.

use anyhow::Result;
use belfry_admin::base::time::{HOUR, MINUTE};
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use futures_util::future::try_join_all;
use jiff::tz::TimeZone;
use serde_json::{Value, json};
use url::form_urlencoded::Serializer;

use super::{Client, JOB, administrator, assert_has, logged_in};
use crate::rig::{Rig, START, each, every};
use crate::visitor::Visitor;

on_each_database!(a_row_gives_back_what_was_sent);
async fn a_row_gives_back_what_was_sent(engine: Engine) -> Result<()> {
    let (rig, client) = logged_in(engine).await?;
    let child = client.add("jobDesc=child").await?;
    let optional = "executorParam= a%26b &alarmEmail=a@example.com，b@example.com&executorTimeout=5&executorFailRetryCount=2&glueRemark=first";
    let job = client.add(&format!("{optional}&childJobId={child},")).await?;
    rig.clock.advance(MINUTE);
    client.post("/jobinfo/start", &format!("id={job}")).await?.done();

    // The fields and their types are those of XXL-JOB 2.4.2, and `jobCron`.
    let expected = json!({
        "id": job, "jobGroup": 1, "jobDesc": "对账", "author": "Ann",
        "addTime": "2027-01-01T00:00:00.000+00:00", "updateTime": "2027-01-01T00:01:00.000+00:00",
        "alarmEmail": "a@example.com,b@example.com",
        "scheduleType": "CRON", "scheduleConf": "0 0 1 * * ?", "jobCron": "0 0 1 * * ?",
        "misfireStrategy": "DO_NOTHING", "executorRouteStrategy": "FIRST",
        "executorHandler": "work", "executorParam": " a&b ",
        "executorBlockStrategy": "SERIAL_EXECUTION", "executorTimeout": 5, "executorFailRetryCount": 2,
        "glueType": "BEAN", "glueSource": "", "glueRemark": "first",
        "glueUpdatetime": "2027-01-01T00:00:00.000+00:00", "childJobId": child.to_string(),
        "triggerStatus": 1, "triggerLastTime": 0, "triggerNextTime": START + HOUR,
    });
    assert_eq!(client.row("jobinfo", job).await?, expected);
    let of_group = client.post("/joblog/getJobsByGroup", "jobGroup=1").await?.done();
    assert_has(&of_group, json!([{"id": child, "triggerStatus": 0}, expected]));

    client.update(job, "glueType=GLUE_SHELL&triggerStatus=0").await?.done();
    let cleared = json!({"executorParam": "", "alarmEmail": "", "childJobId": "", "executorTimeout": 0,
                         "executorFailRetryCount": 0, "glueType": "BEAN", "triggerStatus": 1});
    assert_has(&client.row("jobinfo", job).await?, cleared);
    Ok(())
}

on_each_database!(a_list_is_filtered_by_parts_and_paged_by_position);
async fn a_list_is_filtered_by_parts_and_paged_by_position(engine: Engine) -> Result<()> {
    let (rig, client) = logged_in(engine).await?;
    rig.post("/groups", json!({"app": "shop"})).await?;
    for changes in [
        "jobDesc=Ärger 100%25&author=Bob&executorHandler=shell",
        "triggerStatus=1",
        "glueType=GLUE_SHELL&glueSource=true",
        "jobGroup=2&jobDesc=3rd party&executorHandler=sendMail",
    ] {
        client.add(changes).await?;
    }
    for (form, ids) in [
        ("", json!([4, 3, 2, 1])),
        ("jobGroup=-1&triggerStatus=-1&jobDesc=&author=&executorHandler=", json!([4, 3, 2, 1])),
        ("jobGroup=2", json!([4])),
        ("jobGroup=99", json!([])),
        ("triggerStatus=1", json!([2])),
        ("triggerStatus=0&jobGroup=1", json!([3, 1])),
        ("jobDesc= 账 ", json!([3, 2])),
        ("name=äRGER", json!([1])),
        ("jobDesc=%25", json!([1])),
        // Job 3 is stored as "对账 #3".
        ("jobDesc=3", json!([4])),
        ("author=O", json!([1])),
        ("executorHandler=S", json!([4, 1])),
        ("start=1&length=2", json!([3, 2])),
        ("start=3&length=2147483647", json!([1])),
        ("start=9223372036854775807", json!([])),
    ] {
        assert_eq!(each(&client.rows("jobinfo", form).await?, "id"), ids, "{form}");
    }
    let page = client.post("/jobinfo/pageList", "jobGroup=1&length=0").await?.body;
    assert_eq!(page, json!({"recordsTotal": 3, "recordsFiltered": 3, "data": []}));
    Ok(())
}

on_each_database!(namesakes_get_stable_names_and_read_as_they_were_sent);
async fn namesakes_get_stable_names_and_read_as_they_were_sent(engine: Engine) -> Result<()> {
    let (rig, client) = logged_in(engine).await?;
    let names = async |id| {
        let stored = rig.get(&format!("/jobs/{id}")).await?["name"].clone();
        anyhow::Ok(json!([stored, client.row("jobinfo", id).await?["jobDesc"]]))
    };
    try_join_all((0..3).map(|_| client.add("jobDesc=Sync"))).await?;
    assert_eq!(names(1).await?, json!(["Sync", "Sync"]));
    assert_eq!(names(3).await?, json!(["Sync #3", "Sync"]));
    let parent = client.add("jobDesc=Step %234&childJobId=3,2").await?;
    assert_eq!(names(parent).await?, json!(["Step #4 #4", "Step #4"]));
    assert_eq!(client.row("jobinfo", parent).await?["childJobId"], "3,2");

    client.post("/jobinfo/remove", "id=1").await?.done();
    client.update(2, "jobDesc=Sync&author=Bob").await?.done();
    assert_eq!(names(2).await?, json!(["Sync #2", "Sync"]));
    client.update(2, "jobDesc=Other").await?.done();
    client.update(3, "jobDesc=OTHER").await?.done();
    assert_eq!(names(2).await?, json!(["Other", "Other"]));
    assert_eq!(names(3).await?, json!(["OTHER #3", "OTHER"]));
    Ok(())
}

fn as_form(row: &Value) -> String {
    let fields = row.as_object().into_iter().flatten();
    let written = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    Serializer::new(String::new())
        .extend_pairs(fields.map(|(name, value)| (name, written(value))))
        .finish()
}

#[tokio::test]
async fn what_the_routes_do_not_know_survives_an_update() -> Result<()> {
    let (rig, client) = logged_in(Engine::Sqlite).await?;
    let own = json!({
        "description": "Sends invoices", "tags": ["finance"], "max_concurrent": 2, "copy_logs": "all",
        "misfire": "fire_all", "retry": {"count": 3, "delay_seconds": 60, "max_delay_seconds": 900},
        "schedule": {"type": "cron", "expression": "0 2 * * *", "zone": "Europe/Berlin"},
    });
    for (name, fields) in [("own", own.clone()), ("plain", json!({}))] {
        let job = rig.job(name, fields).await?;
        let before = rig.get(&format!("/jobs/{job}")).await?;
        client.post("/jobinfo/update", &as_form(&client.row("jobinfo", job).await?)).await?.done();
        assert_eq!(rig.get(&format!("/jobs/{job}")).await?, before);
    }

    // As 2.2 writes it, without a misfire strategy.
    let form = "id=1&jobDesc=own&jobCron=0 0 3 * * ?&executorHandler=work&executorFailRetryCount=5";
    client.post("/jobinfo/update", form).await?.done();
    let mut changed = own;
    changed["schedule"]["expression"] = "0 0 3 * * ?".into();
    changed["retry"]["count"] = 5.into();
    assert_has(&rig.get("/jobs/1").await?, changed);
    Ok(())
}

#[tokio::test]
async fn only_start_and_stop_change_whether_a_job_fires() -> Result<()> {
    let (rig, client) = logged_in(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    let status = async |id| anyhow::Ok(client.row("jobinfo", id).await?["triggerStatus"].clone());
    let manual = client.add("scheduleType=NONE&triggerStatus=1").await?;
    let once = client.add("scheduleConf=1 0 0 1 1 ? 2027&triggerStatus=1").await?;
    assert_eq!(json!([status(manual).await?, status(once).await?]), json!([0, 1]));
    rig.run_for(1).await?;
    client.post("/jobinfo/start", "id=1").await?.refused("id: job 1 has no schedule");
    client.post("/jobinfo/start", "ids[]=2").await?.refused("ids[]: job 2 has no further due time");

    for job in [manual, once] {
        client.update(job, "scheduleType=FIX_RATE&scheduleConf=2").await?.done();
        assert_eq!(status(job).await?, 0);
    }
    client.post("/jobinfo/start", "ids%5B%5D=1").await?.done();
    rig.run_for(2).await?;
    let fired = json!({"triggerLastTime": START + 3_000, "triggerNextTime": START + 5_000});
    assert_has(&client.row("jobinfo", manual).await?, fired);
    client.post("/jobinfo/stop", "id=1").await?.done();
    rig.run_for(4).await?;
    assert_eq!(executor.received().len(), 2);
    Ok(())
}

#[tokio::test]
async fn a_script_may_follow_its_job() -> Result<()> {
    let (rig, client) = logged_in(Engine::Sqlite).await?;
    let job = client.add("glueType=GLUE_PYTHON&executorHandler=").await?;
    assert_has(
        &client.row("jobinfo", job).await?,
        json!({"glueType": "GLUE_PYTHON", "glueSource": ""}),
    );
    rig.clock.advance(MINUTE);
    client.post("/jobcode/save", "id=1&glueSource=print(1)%0D%0A&glueRemark=初版").await?.done();
    rig.clock.advance(MINUTE);
    client.update(job, "author=Bob&glueSource=ignored").await?.done();
    let saved = json!({"glueSource": "print(1)\n", "glueRemark": "初版", "executorHandler": "",
                       "glueUpdatetime": "2027-01-01T00:01:00.000+00:00"});
    assert_has(&client.row("jobinfo", job).await?, saved);

    client.post("/jobcode/save", "id=1&glueSource= ").await?.refused("glueSource: is required");
    client.add("").await?;
    client.post("/jobcode/save", "id=2&glueSource=true").await?.refused("id: job 2 runs a handler");
    Ok(())
}

#[tokio::test]
async fn a_trigger_has_its_own_params_and_only_the_groups_executors() -> Result<()> {
    let (rig, client) = logged_in(Engine::Sqlite).await?;
    let executors = rig.executors::<3>().await?;
    let [a, b, c] = executors.each_ref().map(|executor| &executor.address);
    let trigger = async |form: String| {
        let reply = client.post("/jobinfo/trigger", &form).await?;
        rig.settle().await.map(|()| reply)
    };
    let received = || executors.each_ref().map(|executor| executor.received().len());
    client.add("executorParam=own").await?;
    client.add("executorRouteStrategy=SHARDING_BROADCAST").await?;

    trigger("id=1".into()).await?.done();
    assert_eq!(executors[0].last_trigger()?.executor_params, "");
    trigger(format!("id=1&executorParam=世界&addressList= {b} ")).await?.done();
    assert_eq!(executors[1].last_trigger()?.executor_params, "世界");
    trigger(format!("id=1&addressList={c},{b}")).await?.done();
    trigger(format!("id=2&addressList={c},{b},{a}")).await?.done();
    assert_eq!(received(), [2, 2, 2]);

    trigger(format!("id=2&addressList={a},{b}")).await?.refused("addressList: a broadcast");
    for list in [format!("{a}other"), format!("{a},{a}other")] {
        trigger(format!("id=1&addressList={list}")).await?.refused("addressList: \"http");
    }
    assert_eq!(received(), [2, 2, 2]);
    Ok(())
}

#[tokio::test]
async fn only_a_job_that_is_known_to_be_gone_is_deleted_twice() -> Result<()> {
    let (rig, admin) = logged_in(Engine::Sqlite).await?;
    rig.post("/groups", json!({"app": "shop"})).await?;
    Visitor::with_roles(&rig, "eve", &[("billing", "editor")]).await?;
    let mut editor = Client::new(&rig, "")?;
    editor.log_in("/login", "eve").await?.done();
    let (child, hidden) = (
        editor.add("").await?,
        rig.job("x", json!({"group": "shop", "schedule": every(9)})).await?,
    );
    let parent = editor.add(&format!("childJobId={child}")).await?;
    editor.update(parent, "childJobId=2").await?.refused("childJobId: there is no job 2");
    editor.update(parent, "jobGroup=2").await?.refused("jobGroup: there is no group 2");
    editor.post("/jobinfo/remove", "id=1").await?.refused("childJobId: the job is a child of");

    for id in [parent, parent, child] {
        editor.post("/jobinfo/remove", &format!("id={id}")).await?.done();
    }
    for id in [hidden, 99] {
        editor.post("/jobinfo/remove", &format!("id={id}")).await?.refused("there is no job");
    }
    admin.post("/jobinfo/delete", "ids[]=99").await?.done();
    assert_eq!(each(&admin.rows("jobinfo", "").await?, "id"), json!([hidden]));
    Ok(())
}

#[tokio::test]
async fn schedules_are_read_and_written_in_the_default_zone() -> Result<()> {
    let zone = TimeZone::get("Asia/Shanghai")?;
    let rig = Rig::with_settings(Engine::Sqlite, |settings| settings.default_zone = zone).await?;
    let client = administrator(&rig).await?;
    let next = async |form| anyhow::Ok(client.post("/jobinfo/nextTriggerTime", form).await?.done());
    assert_eq!(
        next("cron=0 0 9 1,2 1 ? 2027").await?,
        json!(["2027-01-01 09:00:00", "2027-01-02 09:00:00"])
    );
    assert_eq!(next("scheduleType=FIX_RATE&scheduleConf=30").await?[4], "2027-01-01 08:02:30");
    client.post("/jobinfo/insert", JOB).await?.done();
    assert_eq!(rig.get("/jobs/1").await?["schedule"]["zone"], "Asia/Shanghai");
    Ok(())
}
