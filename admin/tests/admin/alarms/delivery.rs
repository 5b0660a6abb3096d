//! The outbox: crashes, several admins, and channels that hang or break.

use anyhow::Result;
use belfry_admin::alarms::duties::incidents;
use belfry_admin::alarms::duties::send::Sender;
use belfry_admin::alarms::outbox::LEASE;
use belfry_admin::alarms::senders::mail::Mailer;
use belfry_admin::base::time::{MINUTE, SECOND};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::mail::MailSink;
use belfry_trials::receiver::Receiver;
use belfry_trials::{on_each_database, on_each_server, wait};
use serde_json::json;
use tokio_util::task::TaskTracker;

use super::{Watch, fold_and_send};
use crate::rig::{Rig, each, every, items, text};

async fn with_mail(sink: &MailSink) -> Result<Watch> {
    let mailer = Mailer::new(&sink.url(), "belfry@example.com", &Default::default())?;
    Watch::over(Rig::with_settings(Sqlite, |settings| settings.mailer = Some(mailer)).await?).await
}

on_each_server!(three_admins_send_one_copy);
async fn three_admins_send_one_copy(engine: Engine) -> Result<()> {
    let watch = Watch::start(engine).await?;
    let _executors = watch.executors::<1>().await?;
    let (second, third) = (watch.peer().await?, watch.peer().await?);
    for number in 0..10 {
        let job = watch.job(&format!("job {number}"), json!({})).await?;
        for error in ["no", ""] {
            watch.complete(job, error).await?;
            tokio::try_join!(fold_and_send(&watch), fold_and_send(&second), fold_and_send(&third))?;
            watch.clock.advance(MINUTE);
        }
    }
    assert_eq!(watch.events(), json!(["opened", "recovered"].repeat(10)));
    Ok(())
}

on_each_server!(another_admin_takes_over_from_one_that_stalls_while_it_sends);
async fn another_admin_takes_over_from_one_that_stalls_while_it_sends(
    engine: Engine,
) -> Result<()> {
    let watch = Watch::start(engine).await?;
    let (_executors, peer) = (watch.executors::<1>().await?, watch.peer().await?);
    watch.complete(watch.job("job", json!({})).await?, "no").await?;
    watch.hook.hang();
    incidents::pass(watch.node()).await?;
    Sender::new(TaskTracker::new()).pass(watch.node()).await?;
    wait::until("the first try", async || Ok(watch.messages().pop())).await?;
    watch.hook.reply_with(200, "");
    for (time, copies) in [(LEASE - 1, 1), (1, 2), (LEASE, 2)] {
        watch.clock.advance(time);
        fold_and_send(&peer).await?;
        assert_eq!(watch.messages().len(), copies);
    }
    assert_eq!(
        watch.messages()[0]["id"],
        watch.messages()[1]["id"],
        "a receiver can tell the repeat"
    );
    Ok(())
}

#[tokio::test]
async fn a_hung_mail_server_delays_neither_webhooks_nor_scheduling() -> Result<()> {
    let sink = MailSink::start().await?;
    sink.hang(true);
    let watch = with_mail(&sink).await?;
    let [executor] = watch.executors().await?;
    let emails: Vec<_> = (0..50).map(|number| format!("person{number}@example.com")).collect();
    let failing = watch.job("failing", json!({"alarm": {"emails": emails}})).await?;
    let later = watch.job("later", json!({})).await?;
    watch.job("ticking", json!({"schedule": every(2)})).await?;
    watch.complete(failing, "no").await?;
    watch.start_duties();
    wait::until("hung mails", async || {
        Ok((sink.connections() > 0 && watch.messages().len() == 1).then_some(()))
    })
    .await?;

    watch.complete(later, "no").await?;
    let triggers = executor.received().len();
    watch.clock.advance(2 * SECOND);
    wait::until("a firing", async || Ok((executor.received().len() > triggers).then_some(())))
        .await?;
    wait::until("the second webhook", async || Ok((watch.messages().len() == 2).then_some(())))
        .await?;
    let mails = items(&watch.get("/incidents/1/deliveries").await?);
    let untried = mails.iter().filter(|mail| mail["address"].is_string() && mail["tries"] == 0);
    assert_eq!(untried.count(), 50, "all this came before the first mail timed out");
    Ok(())
}

on_each_database!(a_broken_channel_backs_off_shows_as_broken_and_gets_one_digest);
async fn a_broken_channel_backs_off_shows_as_broken_and_gets_one_digest(
    engine: Engine,
) -> Result<()> {
    let mut watch = Watch::start(engine).await?;
    let (_executors, chat) = (watch.executors::<1>().await?, Receiver::start().await?);
    chat.reply_with(200, r#"{"errcode": -1, "errmsg": "system busy"}"#);
    watch
        .post(
            "/channels",
            json!({"name": "chat", "type": "wecom", "url": chat.url(), "all_groups": true}),
        )
        .await?;
    let mut jobs = Vec::new();
    for number in 0..6 {
        jobs.push(watch.job(&format!("job {number}"), json!({})).await?);
        watch.outcome(jobs[number], "no").await?;
    }
    watch.outcome(jobs[0], "").await?;
    assert_eq!(
        (watch.messages().len(), chat.requests().len()),
        (7, 2),
        "tried at once, and after 5 s"
    );
    let channel = watch.get("/channels/2").await?;
    assert!(text(&channel["broken"][0]["problem"]).contains("system busy"), "{channel}");
    assert_eq!(channel["waiting"], 7);

    chat.reply_with(200, r#"{"errcode": 0}"#);
    for _ in 0..3 {
        watch.pass(5 * MINUTE).await?;
    }
    let [_, _, digest] = &chat.requests()[..] else { panic!("{:#?}", chat.requests()) };
    let digest = digest.json();
    for part in ["5 open, 1 over", "#6 billing/job 5 failed", "#1 Recovered: billing/job 0"] {
        assert!(text(&digest["text"]["content"]).contains(part), "{part} is not in {digest}");
    }
    assert_eq!(watch.get("/channels/2").await?["broken"], json!([]));
    assert_eq!(
        each(&items(&watch.get("/channels/2/deliveries").await?), "state"),
        json!(["digested"; 7].to_vec())
    );
    Ok(())
}

#[tokio::test]
async fn a_burst_of_incidents_is_one_digest() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _executors = watch.executors::<1>().await?;
    for number in 0..40 {
        watch
            .complete(watch.job(&format!("job {number}"), json!({})).await?, "database is down")
            .await?;
    }
    watch.pass(SECOND).await?;
    watch.pass(MINUTE).await?;
    assert_eq!(watch.events(), json!(["digest"]));
    assert_eq!(
        (&watch.latest()?["count"], &watch.latest()?["entries"][39]["event"]),
        (&json!(40), &json!("opened"))
    );
    Ok(())
}

#[tokio::test]
async fn a_refused_mailbox_neither_silences_nor_repeats_the_mail_to_the_others() -> Result<()> {
    let sink = MailSink::start().await?;
    sink.refuse(&[("full@example.com", 452), ("gone@example.com", 550)]);
    let mut watch = with_mail(&sink).await?;
    let _executors = watch.executors::<1>().await?;
    watch.post("/channels", json!({"name": "team", "type": "mail", "emails": ["oncall@example.com"], "all_groups": true})).await?;
    let emails = ["full@example.com", "gone@example.com", "OnCall@example.com"];
    watch.complete(watch.job("job", json!({"alarm": {"emails": emails}})).await?, "no").await?;
    let both = ["oncall@example.com", emails[0]];
    for expected in [&both[..1], &both, &both] {
        watch.pass(MINUTE).await?;
        assert_eq!(
            sink.received().into_iter().flat_map(|mail| mail.recipients).collect::<Vec<_>>(),
            expected
        );
        sink.refuse(&[("gone@example.com", 550)]);
    }
    let mut told = items(&watch.get("/incidents/1/deliveries").await?);
    told.retain(|delivery| delivery["state"] == "waiting");
    assert_eq!(each(&told, "address"), json!([emails[1]]));
    Ok(())
}

#[tokio::test]
async fn a_text_that_a_chat_refuses_is_followed_by_its_link_alone() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let (_executors, chat) = (watch.executors::<1>().await?, Receiver::start().await?);
    chat.reply_with(200, r#"{"errcode": 430102, "errmsg": "unsuitable"}"#);
    watch
        .post(
            "/channels",
            json!({"name": "chat", "type": "dingtalk", "url": chat.url(), "all_groups": true}),
        )
        .await?;
    watch.outcome(watch.job("unsuitable", json!({})).await?, "no").await?;
    let texts: Vec<_> = chat.requests().iter().map(|one| one.json()["text"].to_string()).collect();
    let holding = |part| texts.iter().map(|text| text.contains(part)).collect::<Vec<_>>();
    assert_eq!(
        (holding("unsuitable"), holding("/incidents/1")),
        (vec![true, false], vec![true, true])
    );
    Ok(())
}
