//! Runs a program as an attempt.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use belfry_common::native::AttemptKey;
use futures_util::FutureExt;
use futures_util::future::FusedFuture;
use parking_lot::Mutex;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use tokio::process::Command;
use tokio::time::{sleep, timeout};
use tracing::Level;

use super::census::{Census, MARK_VARIABLE};
use super::environment::is_private;
use super::last_words::{LastWords, Tail};
use super::output::Output;
use super::tree::{self, Tree};
use crate::{Context, HandlerResult, clock};

const EXIT_POLL: Duration = Duration::from_secs(1);
/// After a kill, how long to read on: a process outside the tree may hold the pipes open.
const LAST_OUTPUT: Duration = Duration::from_secs(1);

/// Starts programs, marked as this executor's so that it can find their processes again.
#[derive(Clone)]
pub struct Launcher(Arc<Shared>);

struct Shared {
    journal_id: String,
    token: String,
    grace: Duration,
    census: Census,
    /// The leaders of the groups of running attempts.
    leaders: Mutex<HashSet<Pid>>,
}

/// Keeps a leader listed for as long as its attempt runs.
struct Listed<'a>(&'a Shared, Pid);

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        self.0.leaders.lock().remove(&self.1);
    }
}

impl Launcher {
    pub fn new(journal_id: &str, token: &str, grace: Duration) -> Self {
        let (census, leaders) = Default::default();
        Self(Arc::new(Shared {
            journal_id: journal_id.into(),
            token: token.into(),
            grace,
            census,
            leaders,
        }))
    }

    /// Returns once the program has exited and its output is closed or, if the attempt
    /// is stopped, once its whole process tree is gone.
    pub async fn run(&self, command: Command, context: &Context) -> HandlerResult {
        run(&self.0, command, context).await
    }

    /// Ends what the attempts of a crashed executor, whose journal had this id, left running.
    /// Returns a remark for the result of each attempt that had something.
    pub async fn end_leftovers(
        &self,
        journal_id: &str,
        started: Vec<AttemptKey>,
    ) -> HashMap<AttemptKey, &'static str> {
        tree::end_leftovers(&self.0.census, journal_id, started, self.0.grace).await
    }

    /// Sends KILL to every running attempt's group, however far its own task has come.
    pub fn kill_groups(&self) {
        for &leader in self.0.leaders.lock().iter() {
            let _already_gone = kill_process_group(leader, Signal::KILL);
        }
    }
}

async fn run(shared: &Shared, mut command: Command, context: &Context) -> HandlerResult {
    if context.is_cancelled() {
        return Err("the program was not started".into());
    }
    let mark = &tree::mark(&shared.journal_id, context.0.key);
    set_environment(&mut command, context, mark, &shared.token);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let mut child = command.spawn().map_err(|error| describe_spawn_error(&command, &error))?;
    let leader = child.id().and_then(|id| Pid::from_raw(id as i32));
    let (Some(leader), Some(stdout), Some(stderr)) =
        (leader, child.stdout.take(), child.stderr.take())
    else {
        unreachable!("a child that was just spawned has an id and the pipes it was given");
    };
    shared.leaders.lock().insert(leader);
    let _listed = Listed(shared, leader);

    let log = &context.0.log;
    let (mut last_words, mut last_output) = (LastWords::default(), Tail::default());
    let status = {
        let mut output = pin!(
            async {
                let mut hear_result = |text: &str| {
                    note_result(text, context);
                    last_output.hear(text);
                };
                let mut hear_errors = |text: &str| last_words.hear(text);
                let text = Output::new(log, Level::INFO, "stdout", &mut hear_result);
                let errors = Output::new(log, Level::WARN, "stderr", &mut hear_errors);
                tokio::join!(text.pump(stdout), errors.pump(stderr));
            }
            .fuse()
        );
        // The leader is reaped last. Until then its id, which is also the group's, cannot be reused.
        let finished = async {
            tokio::select! {
                () = &mut output => {}
                () = note_if_only_output_remains(leader, context) => {}
            }
            child.wait().await
        };
        let status = tokio::select! {
            status = finished => Some(status),
            () = context.cancelled() => None,
        };
        match status {
            Some(status) => status,
            None => {
                let mut tree = Tree::new(&shared.census, mark, Some(leader));
                // Read meanwhile, or a process that cleans up could block on a full pipe.
                let mut ending = pin!(tree.end(shared.grace, log));
                tokio::select! {
                    () = &mut ending => {}
                    () = &mut output => ending.await,
                }
                if !output.is_terminated() {
                    let _still_open = timeout(LAST_OUTPUT, output).await;
                }
                child.wait().await
            }
        }
    };
    match status? {
        status if status.success() => Ok(()),
        status => {
            let mut error = last_words.summary();
            // What a program printed before a signal ended it is no cause.
            if error.is_empty() && status.code().is_some() {
                error = last_output.summary();
            }
            Err(describe_exit(status, &error).into())
        }
    }
}

/// A program has no other way to give its success a message.
fn note_result(output: &str, context: &Context) {
    if let Some(message) = output.lines().rev().find_map(|line| line.strip_prefix("belfry-result:"))
    {
        context.set_message(message.trim());
    }
}

fn set_environment(command: &mut Command, context: &Context, mark: &str, token: &str) {
    for (name, value) in std::env::vars_os() {
        if is_private(&name, &value, token) {
            command.env_remove(name);
        }
    }
    command.envs([
        ("BELFRY_JOB_ID", context.job_id().to_string()),
        ("BELFRY_RUN_ID", context.run_id().to_string()),
        ("BELFRY_DUE_AT", clock::timestamp(context.0.run.due_at).to_string()),
        ("BELFRY_ATTEMPT", context.attempt().to_string()),
        ("BELFRY_SHARD_INDEX", context.shard().index.to_string()),
        ("BELFRY_SHARD_TOTAL", context.shard().total.to_string()),
        (MARK_VARIABLE, mark.to_owned()),
    ]);
}

/// Explains an attempt that goes on after its program has exited. Never returns.
async fn note_if_only_output_remains(leader: Pid, context: &Context) {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while matches!(waitid(WaitId::Pid(leader), peek), Ok(None)) {
        sleep(EXIT_POLL).await;
    }
    sleep(EXIT_POLL).await;
    let note = "the program has exited; waiting for the background processes that hold its output";
    context.0.log.note(Level::INFO, note);
    std::future::pending().await
}

fn describe_spawn_error(command: &Command, error: &io::Error) -> String {
    let program = command.as_std().get_program().to_string_lossy();
    match error.kind() {
        ErrorKind::NotFound if program.contains('/') => {
            format!("cannot start {program}: the file, or the interpreter it names, does not exist")
        }
        ErrorKind::NotFound => {
            format!("cannot start {program}: there is no such program on the executor's PATH")
        }
        ErrorKind::ArgumentListTooLong => {
            format!("cannot start {program}: the params are too long to be an argument")
        }
        ErrorKind::InvalidInput => format!("cannot start {program}: the params contain a NUL"),
        _ => format!("cannot start {program}: {error}"),
    }
}

fn describe_exit(status: ExitStatus, last_error: &str) -> String {
    let exit = match status.code() {
        Some(code) => format!("exit code {code}"),
        None => format!("ended by {status}"),
    };
    if last_error.is_empty() { exit } else { format!("{exit}: {last_error}") }
}
