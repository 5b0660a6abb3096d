mod admin;
mod caller;
mod process;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use belfry_common::native::RunContext;
pub use belfry_common::native::{Outcome, Phase, Verdict};
use belfry_common::wire::GlueType;
pub use belfry_common::wire::{Trigger, route};
use belfry_executor::{Builder, Executor};
use tempfile::TempDir;
use tokio::net::TcpListener;

pub use self::admin::{Admin, Mood};
pub use self::caller::Caller;
pub use self::process::{BINARY, Process, is_alive};

pub const APP: &str = "billing";
pub const TOKEN: &str = "test-token";
/// Shell code that waits until the file `$1` exists, for two minutes at most.
pub const WAIT_FOR_FILE: &str = r#"until [ -e "$1" ] || [ $SECONDS -gt 120 ]; do sleep 0.05; done"#;

pub async fn until<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

/// Serves on a free loopback port, and returns the URL.
pub async fn serve(router: axum::Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    url
}

pub fn trigger(job_id: i32, log_id: i64, handler: &str) -> Trigger {
    static NOW: LazyLock<i64> = LazyLock::new(|| jiff::Timestamp::now().as_millisecond());
    let executor_handler = handler.into();
    let belfry = Some(RunContext { run_id: log_id, due_at: *NOW, attempt: 1, lists_items: false });
    Trigger { job_id, log_id, log_date_time: *NOW, executor_handler, belfry, ..Trigger::default() }
}

pub fn with_params(trigger: Trigger, params: impl ToString) -> Trigger {
    Trigger { executor_params: params.to_string(), ..trigger }
}

pub fn shell(job_id: i32, log_id: i64, source: &str) -> Trigger {
    let (glue_type, glue_source) = (GlueType::GlueShell, source.into());
    Trigger { glue_type, glue_source, ..trigger(job_id, log_id, "") }
}

/// The texts of a log's lines from one source.
pub fn texts<'a>(log: &'a str, source: &str) -> Vec<&'a str> {
    let source = format!(" {source}: ");
    log.lines().filter_map(|line| Some(line.split_once(&source)?.1)).collect()
}

/// A setup for [`Process::start_after`] that keeps its stderr, and the file that gets it.
pub fn keep_stderr(dir: &TempDir) -> (String, PathBuf) {
    let file = dir.path().join("stderr");
    (format!("exec 2>'{}'", file.display()), file)
}

pub async fn admin_and_dir() -> (Admin, TempDir) {
    (Admin::start().await, TempDir::new().unwrap())
}

/// Has the handlers `echo`, which logs its params, and `hang`, which never returns.
pub fn builder(admin: &Admin, dir: &TempDir) -> Builder {
    Executor::builder()
        .admin(&admin.url)
        .app(APP)
        .token(TOKEN)
        .listen(([127, 0, 0, 1], 0).into())
        .data_dir(dir.path())
        .handler("echo", |context| async move {
            context.log(context.params());
            Ok(())
        })
        .handler("hang", |context| async move {
            context.log("hanging");
            std::future::pending().await
        })
}

/// An executor in this process, with its mock admin.
pub struct Rig {
    pub admin: Admin,
    pub caller: Caller,
    pub executor: Executor,
    pub dir: TempDir,
}

impl Rig {
    pub async fn start() -> Self {
        Self::with(|builder| builder.allow_scripts(true)).await
    }

    pub async fn with(configure: impl FnOnce(Builder) -> Builder) -> Self {
        let (admin, dir) = admin_and_dir().await;
        let executor = configure(builder(&admin, &dir)).start().await.unwrap();
        Self { admin, caller: Caller::new(executor.address()), executor, dir }
    }

    /// Runs a trigger, checks its result, and returns its log.
    pub async fn run(&self, trigger: &Trigger, outcome: Outcome, message_part: &str) -> String {
        self.caller.send(trigger).await;
        self.admin.expect(trigger.log_id, outcome, message_part).await;
        self.caller.log(trigger).await
    }

    /// Starts an attempt of `hang`.
    pub async fn hang(&self, job_id: i32, log_id: i64) -> Trigger {
        let hanging = trigger(job_id, log_id, "hang");
        self.caller.send(&hanging).await;
        self.caller.logged(&hanging, "hanging").await;
        hanging
    }
}
