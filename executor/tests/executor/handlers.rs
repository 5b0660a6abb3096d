//! The Rust API.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use belfry_common::native::{self, RunContext};
use belfry_common::wire::BlockStrategy;
use belfry_executor::{Context, Handler, HandlerResult, Listener, Refusal, Report, TestAttempt};
use parking_lot::Mutex;
use serde_json::json;
use tracing::{Instrument, Level};
use tracing_subscriber::prelude::*;

use crate::support::*;

#[derive(Clone, Default)]
struct Diary(Arc<Mutex<Vec<String>>>);

impl Diary {
    fn add(&self, entry: impl Into<String>) {
        self.0.lock().push(entry.into());
    }
}

impl Handler for Diary {
    async fn init(&mut self) -> HandlerResult {
        self.add("init");
        Ok(())
    }

    async fn run(&self, _: Context) -> HandlerResult {
        self.add("run");
        Ok(())
    }

    async fn destroy(&self) {
        self.add("destroy");
    }
}

impl Listener for Diary {
    fn before(&self, context: &Context) {
        self.add(format!("before {}", context.attempt_id()));
        panic!("a listener's panic changes nothing");
    }

    fn after(&self, context: &Context, report: &Report) {
        self.add(format!("after {} {:?}", context.attempt_id(), report.outcome));
    }

    fn refused(&self, refusal: &Refusal) {
        self.add(format!("refused {} {} {:?}", refusal.attempt_id, refusal.handler, refusal.kind));
    }
}

#[tokio::test]
async fn hooks_and_listeners_are_called_in_order() {
    let diary = Diary::default();
    let rig = Rig::with(|builder| {
        builder.stateful_handler("diary", diary.clone()).listener(diary.clone())
    })
    .await;
    rig.run(&trigger(1, 1, "diary"), Outcome::Succeeded, "").await;
    rig.caller.offer(&trigger(1, 2, "missing")).await;
    rig.executor.shutdown().await.unwrap();
    let expected = [
        "init",
        "before 1",
        "run",
        "after 1 Succeeded",
        "refused 2 missing UnknownHandler",
        "destroy",
    ];
    assert_eq!(*diary.0.lock(), expected);
}

#[tokio::test]
async fn a_failed_init_stops_the_start_and_frees_what_it_took() {
    struct Broken;
    impl Handler for Broken {
        async fn init(&mut self) -> HandlerResult {
            Err("no database".into())
        }

        async fn run(&self, _: Context) -> HandlerResult {
            unreachable!("it never initialised")
        }
    }
    let ((admin, dir), diary) = (admin_and_dir().await, Diary::default());
    let broken = builder(&admin, &dir).stateful_handler("a", diary.clone());
    let error = broken.stateful_handler("b", Broken).start().await.unwrap_err();
    assert_eq!(error.to_string(), "the handler \"b\" failed to initialise");
    assert_eq!(std::error::Error::source(&error).unwrap().to_string(), "no database");
    assert_eq!(*diary.0.lock(), ["init", "destroy"]);
    builder(&admin, &dir).start().await.unwrap().shutdown().await.unwrap();
}

#[tokio::test]
async fn a_wrong_setting_is_named() {
    let (admin, dir) = admin_and_dir().await;
    let sound = || builder(&admin, &dir);
    for (builder, expected) in [
        (sound().token(" "), "token: a token cannot be empty"),
        (sound().app(""), "app: a name has"),
        (sound().admin("admin:8080"), "admin: \"admin:8080\" must start with http://"),
        (sound().max_running(0), "max_running: must be at least 1"),
        (sound().allow_http_hosts(["a/b"]), "allow_http_hosts: \"a/b\" is not a host"),
        (sound().blocking_handler("echo", |_| Ok(())), "handler: \"echo\" was added twice"),
        (
            sound().allow_commands(["ls"]).blocking_handler("command", |_| Ok(())),
            "handler: \"command\"",
        ),
    ] {
        let error = builder.start().await.unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[tokio::test]
async fn the_context_describes_the_attempt() {
    #[derive(serde::Deserialize)]
    struct Params {
        days: u8,
    }
    let describe = |context: Context| async move {
        let Params { days } = context.json_params()?;
        let due = context.due_at().duration_since(SystemTime::UNIX_EPOCH)?;
        let (run, attempt, shard) = (context.run_id(), context.attempt(), context.shard());
        context
            .set_message(format!("{days} {due:?} {run} {attempt} {}/{}", shard.index, shard.total));
        Ok(())
    };
    let rig = Rig::with(|builder| builder.handler("describe", describe)).await;
    let native = Trigger {
        belfry: Some(RunContext { run_id: 40, due_at: 5_000, attempt: 2, lists_items: false }),
        broadcast_index: 1,
        broadcast_total: 3,
        ..with_params(trigger(1, 1, " describe "), "\u{feff}{\"days\": 7}\r\n")
    };
    rig.run(&native, Outcome::Succeeded, "7 5s 40 2 1/3").await;
    let wrong = with_params(trigger(1, 2, "describe"), r#"{"days": 700}"#);
    rig.run(&wrong, Outcome::Failed, "the params are wrong: days: invalid value").await;
}

#[tokio::test]
async fn a_panic_fails_only_its_attempt() {
    let rig = Rig::with(|builder| {
        builder
            .handler("async", |_| async { panic!("boom") })
            .blocking_handler("blocking", |_| panic!("bang"))
    })
    .await;
    rig.run(&trigger(1, 1, "async"), Outcome::Failed, "the handler panicked: boom").await;
    rig.run(&trigger(1, 2, "blocking"), Outcome::Failed, "the handler panicked: bang").await;
    rig.run(&trigger(1, 3, "echo"), Outcome::Succeeded, "").await;
}

#[tokio::test]
async fn a_blocking_handler_counts_as_running_until_it_returns() {
    let (release, released) = std::sync::mpsc::channel::<()>();
    let released = Mutex::new(released);
    let block = move |context: Context| {
        context.log("blocked");
        released.lock().recv()?;
        context.log(format!("cancelled is {}", context.is_cancelled()));
        Ok(())
    };
    let rig =
        Rig::with(|builder| builder.stop_grace(Duration::ZERO).blocking_handler("block", block))
            .await;
    let blocked = trigger(1, 1, "block");
    rig.caller.send(&blocked).await;
    rig.caller.logged(&blocked, "blocked").await;
    rig.caller.kill(&blocked).await;
    rig.run(&trigger(2, 2, "echo"), Outcome::Succeeded, "").await;
    assert_eq!(rig.caller.status(&blocked).await.phase, Phase::Running);

    release.send(()).unwrap();
    rig.admin.expect(1, Outcome::Killed, "killed by ann").await;
    assert_eq!(rig.caller.logged(&blocked, "cancelled is ").await, "true");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_handler_that_a_kill_did_not_stop_has_its_own_result() {
    let (release, released) = std::sync::mpsc::channel::<HandlerResult>();
    let released = Arc::new(Mutex::new(released));
    let block = move |context: Context| {
        context.log("blocked");
        released.lock().recv()?
    };
    let in_one_poll = block.clone();
    let in_one_poll =
        move |context| std::future::ready(tokio::task::block_in_place(|| in_one_poll(context)));
    let rig = Rig::with(|builder| {
        builder.blocking_handler("thread", block).handler("future", in_one_poll)
    })
    .await;
    for (id, name, outcome) in [
        (1, "thread", Outcome::Succeeded),
        (2, "future", Outcome::Succeeded),
        (3, "future", Outcome::Failed),
    ] {
        let blocked = trigger(1, id, name);
        rig.caller.send(&blocked).await;
        rig.caller.logged(&blocked, "blocked").await;
        rig.caller.kill(&blocked).await;
        release
            .send(if outcome == Outcome::Failed { Err("disk full".into()) } else { Ok(()) })
            .unwrap();
        rig.admin.expect(id, outcome, "").await;
    }
}

#[tokio::test]
async fn lines_of_a_covered_or_ended_attempt_stay_in_its_own_log() {
    let kept = Arc::new(Mutex::new(None));
    let keeper = kept.clone();
    let tidy = move |context: Context| {
        *keeper.lock() = Some(context.clone());
        async move {
            context.log("working");
            context.cancelled().await;
            tokio::task::yield_now().await;
            context.log("tidied up");
            Ok(())
        }
    };
    let rig = Rig::with(|builder| builder.handler("tidy", tidy)).await;
    let old = trigger(1, 1, "tidy");
    rig.caller.send(&old).await;
    rig.caller.logged(&old, "working").await;
    let new =
        Trigger { executor_block_strategy: BlockStrategy::CoverEarly, ..trigger(1, 2, "hang") };
    rig.caller.send(&new).await;
    rig.caller.logged(&new, "hanging").await;
    rig.caller.log(&old).await;

    kept.lock().take().unwrap().log("an afterthought");
    let expected = ["working", "tidied up", "an afterthought"];
    assert_eq!(texts(&rig.caller.log(&old).await, "tidy"), expected);
    assert_eq!(rig.caller.page(&new, 1).await.to_line_num, 2);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn tracing_events_go_to_their_own_attempt_and_no_other() {
    // It succeeds only as no executor in this process has installed a subscriber.
    tracing_subscriber::registry().with(belfry_executor::log_layer(Level::INFO)).init();
    let all_running = Arc::new(tokio::sync::Barrier::new(20));
    let traced = move |context: Context| {
        let (id, all_running) = (context.attempt_id(), all_running.clone());
        async move {
            all_running.wait().await;
            tracing::info!(target: "app", id, "direct");
            tracing::debug!(target: "app", "too fine");
            tokio::spawn(async { tracing::info!(target: "app", "outside the span") }).await?;
            let inner = async move { tracing::warn!(target: "app", id, "spawned") };
            Ok(tokio::spawn(inner.instrument(tracing::debug_span!("step"))).await?)
        }
    };
    let threaded = |_| {
        tracing::info!(target: "app", "on a thread");
        Ok(())
    };
    let rig = Rig::with(|builder| {
        builder.handler("traced", traced).blocking_handler("threaded", threaded)
    })
    .await;
    let triggers: Vec<_> = (1..=20).map(|id| trigger(id, id.into(), "traced")).collect();
    rig.caller.offer_all(&triggers).await;
    for trigger in &triggers {
        let (log, id) = (rig.caller.log(trigger).await, trigger.log_id);
        assert_eq!(texts(&log, "app"), [format!("direct id={id}"), format!("spawned id={id}")]);
        assert!(log.contains("WARN  app: spawned"), "{log}");
    }
    let log = rig.run(&trigger(1, 21, "threaded"), Outcome::Succeeded, "").await;
    assert_eq!(texts(&log, "app"), ["on a thread"]);

    let attempt = TestAttempt::new();
    attempt.span().in_scope(|| tracing::info!("in a unit test"));
    assert_eq!(attempt.logged(), ["in a unit test"]);
}

#[tokio::test]
async fn progress_reaches_the_admin() {
    let halfway = |context: Context| async move {
        context.progress(5, 10, "halfway");
        std::future::pending().await
    };
    let rig = Rig::with(|builder| builder.handler("halfway", halfway)).await;
    rig.caller.send(&trigger(1, 1, "halfway")).await;
    let status = &rig.admin.first_call(native::route::PROGRESS).await[0];
    assert_eq!(status["progress"], json!({"done": 5, "total": 10, "note": "halfway"}));
}

#[tokio::test]
async fn the_routes_can_be_mounted_beside_the_applications_own() {
    let (admin, dir) = admin_and_dir().await;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    let mounted = builder(&admin, &dir).advertise(format!("{base}/jobs"));
    let (executor, routes) = mounted.mount().await.unwrap();
    let app = axum::Router::new().route("/own", axum::routing::post(async || "7"));
    tokio::spawn(async { axum::serve(listener, app.nest("/jobs", routes)).await });

    assert_eq!(executor.address(), format!("{base}/jobs/"));
    Caller::new(executor.address()).send(&trigger(1, 1, "echo")).await;
    admin.expect(1, Outcome::Succeeded, "").await;
    assert_eq!(Caller::new(&base).post::<u8>("", "/own", Vec::new()).await, 7);
}

#[tokio::test]
async fn the_application_can_still_install_its_own_tls_provider() {
    let rig = Rig::with(|builder| builder.allow_http_hosts(["127.0.0.1"])).await;
    rig.run(&trigger(1, 1, "echo"), Outcome::Succeeded, "").await;
    assert!(rustls::crypto::CryptoProvider::get_default().is_none());
}

#[test]
fn a_handler_can_be_tested_without_an_executor() {
    let due_at = SystemTime::UNIX_EPOCH + Duration::from_secs(5);
    let attempt = TestAttempt::new().with_run_id(40).with_params("[7]").with_attempt(2);
    let attempt = attempt.with_shard(1, 3).with_due_at(due_at);
    let context = attempt.context();
    assert_eq!(context.json_params::<[u8; 1]>().unwrap(), [7]);
    assert_eq!((context.run_id(), context.attempt(), context.due_at()), (40, 2, due_at));
    assert_eq!((context.shard().index, context.shard().total), (1, 3));

    context.log("key: value\n".repeat(50_000));
    let logged = attempt.logged();
    assert_eq!((logged.len(), &*logged[0]), (50_000, "key: value"));

    context.progress(1, 2, "half");
    context.set_message("done");
    assert_eq!(
        (attempt.progress(), attempt.message()),
        (Some((1, 2, "half".into())), "done".into())
    );
    assert!(!context.is_cancelled());
    attempt.cancel();
    assert!(context.is_cancelled());
}

#[tokio::test]
async fn a_handler_reads_its_item_and_can_have_nothing_to_do() {
    let bill = |context: Context| async move {
        context.skip(format_args!("{} has paid", context.item().ok_or("no item")?));
        Ok(())
    };
    let rig = Rig::with(|builder| builder.handler("bill", bill)).await;
    let variables = [("BELFRY_ITEM".to_owned(), "甲".to_owned())].into();
    let environment = belfry_common::native::Environment { variables, secrets: Vec::new() };
    let item = Trigger { belfry_env: Some(environment.into()), ..trigger(1, 1, "bill") };
    rig.run(&item, Outcome::Succeeded, "belfry-skip: 甲 has paid").await;
    rig.run(&trigger(1, 2, "bill"), Outcome::Failed, "no item").await;
}
