//! Runs a program as an attempt.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use belfry_common::native::AttemptKey;
use belfry_common::native::SKIP_PREFIX;
use belfry_common::wire::MAX_MESSAGE_CHARS;
use encoding_rs::Encoding;
use futures_util::FutureExt;
use futures_util::future::FusedFuture;
use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{ChildStderr, ChildStdout, Command};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::Level;

use super::census::{Census, MARK_VARIABLE};
use super::environment::is_private;
use super::last_words::{LastWords, Tail};
use super::memory::OomKills;
use super::output::{self, Output};
use super::tree::{self, Tree};
use crate::logs::Stream;
use crate::{Context, HandlerResult, clock};

/// After the exit, how long to wait for the output of processes in the background, such as `tee`.
const LAST_OUTPUT: Duration = Duration::from_secs(2);
const OOM_KILL: &str = "out of memory: the kernel killed a process of this executor's container \
    or service during the attempt";

/// Starts programs, marked as this executor's so that it can find their processes again.
#[derive(Clone)]
pub struct Launcher(Arc<Shared>);

struct Shared {
    journal_id: String,
    token: String,
    grace: Duration,
    /// Of what programs write.
    encoding: &'static Encoding,
    oom_kills: OomKills,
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
    pub fn new(
        journal_id: &str,
        token: &str,
        grace: Duration,
        encoding: &'static Encoding,
    ) -> Self {
        let (census, leaders) = Default::default();
        Self(Arc::new(Shared {
            journal_id: journal_id.into(),
            token: token.into(),
            grace,
            encoding,
            oom_kills: OomKills::find(),
            census,
            leaders,
        }))
    }

    /// Returns once the program has exited or, if the attempt is stopped before that, once its
    /// whole process tree is gone.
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
    let oom_kills = shared.oom_kills.count();
    let mut child = command.spawn().map_err(|error| describe_spawn_error(&command, &error))?;
    let leader = child.id().and_then(|id| Pid::from_raw(id as i32));
    let (Some(leader), Some(stdout), Some(stderr)) =
        (leader, child.stdout.take(), child.stderr.take())
    else {
        unreachable!("a child that was just spawned has an id and the pipes it was given");
    };
    shared.leaders.lock().insert(leader);
    let listed = Listed(shared, leader);

    let log = &context.0.log;
    let (mut last_words, mut last_output) = (LastWords::default(), Tail::default());
    let status = {
        let enough = CancellationToken::new();
        let mut output = pin!(
            async {
                let mut hear_result = |text: &str| {
                    note_result(text, context);
                    last_output.hear(text);
                };
                let mut hear_errors = |text: &str| last_words.hear(text);
                let text = Output::new(log, Stream::Out, shared.encoding, &mut hear_result);
                let errors = Output::new(log, Stream::Err, shared.encoding, &mut hear_errors);
                let (stdout, stderr) =
                    tokio::join!(text.pump(stdout, &enough), errors.pump(stderr, &enough));
                let open = [
                    stdout.map(ChildStdout::into_owned_fd),
                    stderr.map(ChildStderr::into_owned_fd),
                ];
                release(open.into_iter().flatten().collect(), context);
            }
            .fuse()
        );
        // Output is read all along, or a process could block on a full pipe.
        let exit = loop {
            tokio::select! {
                biased;
                () = context.cancelled() => break None,
                status = child.wait() => break Some(status),
                () = &mut output => {}
            }
        };
        let has_ended_by_itself = exit.is_some() && context.0.refuse_stops();
        if !has_ended_by_itself {
            // Once the leader is reaped, its id, which is also the group's, may be reused.
            let mut tree = Tree::new(&shared.census, mark, Some(leader).filter(|_| exit.is_none()));
            let mut ending = pin!(tree.end(shared.grace, log));
            tokio::select! {
                () = &mut ending => {}
                () = &mut output => ending.await,
            }
        }
        drop(listed);
        if !output.is_terminated() && timeout(LAST_OUTPUT, &mut output).await.is_err() {
            enough.cancel();
            output.await;
        }
        child.wait().await?
    };
    let has_lacked_memory = oom_kills.is_some() && shared.oom_kills.count() > oom_kills;
    if has_lacked_memory {
        log.note(Level::WARN, OOM_KILL);
    }
    if status.success() {
        return Ok(());
    }
    let mut error = last_words.summary();
    // A shell exits with 128 and the number of the signal that ended its command.
    let kill = Signal::KILL.as_raw();
    if has_lacked_memory && (status.signal() == Some(kill) || status.code() == Some(128 + kill)) {
        error = OOM_KILL.into();
    } else if has_lacked_memory {
        error = format!("{error} ({OOM_KILL})").trim_start().to_owned();
    }
    // What a program printed before a signal ended it is no cause.
    if error.is_empty() && status.code().is_some() {
        error = last_output.summary();
    }
    Err(describe_exit(status, &error).into())
}

/// Lets go of the pipes that processes in the background still hold.
fn release(pipes: Vec<io::Result<OwnedFd>>, context: &Context) {
    if pipes.is_empty() {
        return;
    }
    let note = "the program has left processes running; their further output is not logged";
    context.0.log.note(Level::INFO, note);
    for error in pipes.into_iter().filter_map(|pipe| pipe.and_then(output::discard).err()) {
        context.0.log.note(Level::WARN, &format!("their output has no reader: {error}"));
    }
}

/// A program has no other way to give its success a message, or to say that it had nothing to do.
fn note_result(output: &str, context: &Context) {
    for line in output.lines() {
        let Some(said) = line.strip_prefix("belfry-result:") else {
            if line.starts_with(SKIP_PREFIX) {
                context.set_message(line.trim());
            }
            continue;
        };
        let message = &mut context.0.live.lock().message;
        if !context.0.run.lists_items || message.starts_with(SKIP_PREFIX) {
            message.clear();
        }
        // Enough for the admin to see that the list was cut.
        if message.len() <= MAX_MESSAGE_CHARS * char::MAX_LEN_UTF8 {
            message.extend((!message.is_empty()).then_some('\n'));
            message.push_str(said.trim());
        }
    }
}

fn set_environment(command: &mut Command, context: &Context, mark: &str, token: &str) {
    for (name, value) in std::env::vars_os() {
        if is_private(&name, &value, token) {
            command.env_remove(name);
        }
    }
    command.envs(&context.0.env).envs([
        ("BELFRY_JOB_ID", context.job_id().to_string()),
        ("BELFRY_RUN_ID", context.run_id().to_string()),
        ("BELFRY_DUE_AT", clock::timestamp(context.0.run.due_at).to_string()),
        ("BELFRY_ATTEMPT", context.attempt().to_string()),
        ("BELFRY_SHARD_INDEX", context.shard().index.to_string()),
        ("BELFRY_SHARD_TOTAL", context.shard().total.to_string()),
        (MARK_VARIABLE, mark.to_owned()),
    ]);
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
