use std::sync::Arc;
use std::time::SystemTime;

use belfry_common::native::RunContext;
use belfry_common::wire::Trigger;

use crate::engine::Attempt;
use crate::handler::BlockingClosure;
use crate::logs::AttemptLog;
use crate::{Context, clock, layer};

/// An attempt for a handler's unit test. It needs no executor, disk or async runtime.
///
/// It is the first try of run 1 of job 1, due now, without params. Each `with_` method
/// begins a new attempt, so call those first.
///
/// ```
/// use belfry_executor::{Context, HandlerResult, TestAttempt};
///
/// async fn greet(context: Context) -> HandlerResult {
///     context.log(format!("hello {}", context.params()));
///     Ok(())
/// }
///
/// # #[tokio::main]
/// # async fn main() -> HandlerResult {
/// let attempt = TestAttempt::new().with_params("Ann");
/// greet(attempt.context()).await?;
/// assert_eq!(attempt.logged(), ["hello Ann"]);
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use]
pub struct TestAttempt {
    trigger: Trigger,
    context: Context,
}

impl Default for TestAttempt {
    fn default() -> Self {
        Self::new()
    }
}

impl TestAttempt {
    /// Begins with the defaults.
    pub fn new() -> Self {
        let (log_date_time, executor_handler) = (clock::now(), "test".into());
        Self::of(Trigger {
            job_id: 1,
            log_id: 1,
            log_date_time,
            executor_handler,
            ..Trigger::default()
        })
    }

    /// Sets [`Context::params`].
    pub fn with_params(self, params: impl Into<String>) -> Self {
        Self::of(Trigger { executor_params: params.into(), ..self.trigger })
    }

    /// Sets a variable for [`Context::env`].
    pub fn with_env(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.trigger.belfry_env.get_or_insert_default().variables.insert(name.into(), value.into());
        Self::of(self.trigger)
    }

    /// Sets [`Context::shard`].
    pub fn with_shard(self, index: u32, total: u32) -> Self {
        let [broadcast_index, broadcast_total] =
            [index, total].map(|number| number.try_into().unwrap_or(i32::MAX));
        Self::of(Trigger { broadcast_index, broadcast_total, ..self.trigger })
    }

    /// Sets [`Context::run_id`].
    pub fn with_run_id(self, run_id: i64) -> Self {
        self.with_run(|run| RunContext { run_id, ..run })
    }

    /// Sets [`Context::attempt`], the number of the try.
    pub fn with_attempt(self, attempt: u32) -> Self {
        self.with_run(|run| RunContext { attempt, ..run })
    }

    /// Sets [`Context::due_at`], to the millisecond.
    pub fn with_due_at(self, due_at: SystemTime) -> Self {
        let since_1970 = due_at.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let due_at = since_1970.as_millis().try_into().unwrap_or(i64::MAX);
        self.with_run(|run| RunContext { due_at, ..run })
    }

    /// The context to call the handler with.
    pub fn context(&self) -> Context {
        self.context.clone()
    }

    /// A span whose events are [logged](Self::logged), if the subscriber has the
    /// [`log_layer`](crate::log_layer).
    pub fn span(&self) -> tracing::Span {
        layer::attempt_span(&self.context.0)
    }

    /// Makes [`Context::is_cancelled`] true, as a kill does.
    pub fn cancel(&self) {
        self.context.0.cancel.cancel();
    }

    /// The text of each line in the attempt's log, without its time, level and source.
    pub fn logged(&self) -> Vec<String> {
        self.context.0.log.unwritten_texts()
    }

    /// What was last given to [`Context::set_message`], or nothing.
    pub fn message(&self) -> String {
        self.context.0.live.lock().message.clone()
    }

    /// The `done`, `total` and `note` that were last given to [`Context::progress`].
    pub fn progress(&self) -> Option<(u64, u64, String)> {
        let progress = self.context.0.live.lock().progress.clone()?;
        Some((progress.done, progress.total, progress.note))
    }

    fn with_run(self, change: impl FnOnce(RunContext) -> RunContext) -> Self {
        Self::of(Trigger { belfry: Some(change(self.context.0.run)), ..self.trigger })
    }

    fn of(trigger: Trigger) -> Self {
        let never_run = Arc::new(BlockingClosure(Arc::new(|_| Ok(()))));
        let log = Arc::new(AttemptLog::in_memory(trigger.key()));
        Self { context: Context(Arc::new(Attempt::new(trigger.clone(), never_run, log))), trigger }
    }
}
