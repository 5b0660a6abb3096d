//! Running programs, and ending them.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::{env, io};

use anyhow::{Context, Result, ensure};
use rustix::process::Pid;
pub use rustix::process::Signal;
use tempfile::TempDir;

use crate::wait;

/// How much of each stream is shown when a process is dropped.
const LINES_SHOWN: usize = 60;

/// The folder of the running executable's profile, such as `target/debug`.
pub fn build_folder() -> Result<PathBuf> {
    let executable = env::current_exe()?;
    let folder = executable.ancestors().skip(1).find(|folder| !folder.ends_with("deps"));
    Ok(folder.context("the running executable has no folder")?.to_owned())
}

/// Builds the programs that a release trial starts.
pub fn build_release() -> Result<()> {
    ensure!(build_folder()?.ends_with("release"), "run this with `cargo run --release`");
    let cargo = env::var_os("CARGO").map_or("cargo".into(), PathBuf::from);
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut build = Command::new(cargo);
    build.args(["build", "--release", "--workspace"]).current_dir(workspace);
    build.args(["--bin", "belfry", "--bin", "belfry-executor"]);
    // `cargo run` sets these for this program. Build scripts watch them, and would run again.
    for (name, _) in env::vars_os() {
        let starts_with = |prefix: &str| name.as_encoded_bytes().starts_with(prefix.as_bytes());
        if starts_with("CARGO_PKG_") || starts_with("CARGO_MANIFEST_") {
            build.env_remove(name);
        }
    }
    ensure!(build.status().context("cannot run cargo")?.success(), "the build failed");
    Ok(())
}

/// A command line with a working directory of its own, which outlasts a restart.
#[derive(Clone)]
pub struct Program {
    path: PathBuf,
    args: Vec<OsString>,
    variables: Vec<(String, String)>,
    folder: Arc<TempDir>,
}

impl Program {
    pub fn new(path: impl Into<PathBuf>) -> Result<Self> {
        let folder = Arc::new(TempDir::new()?);
        Ok(Self { path: path.into(), args: Vec::new(), variables: Vec::new(), folder })
    }

    pub fn belfry() -> Result<Self> {
        Self::built("belfry")
    }

    pub fn executor() -> Result<Self> {
        Self::built("belfry-executor")
    }

    fn built(name: &str) -> Result<Self> {
        let path = build_folder()?.join(name);
        ensure!(path.is_file(), "{} is not built; run `cargo build --workspace`", path.display());
        Self::new(path)
    }

    /// Has it start under the limit that `ulimit` sets with `flags`, such as `-n 200`.
    pub fn limited(mut self, flags: &str) -> Self {
        let script = format!("ulimit {flags} && exec \"$0\" \"$@\"");
        let path = std::mem::replace(&mut self.path, "/bin/sh".into());
        self.args.splice(..0, ["-c".into(), script.into(), path.into()]);
        self
    }

    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn spawn(&self) -> Result<Process> {
        // Files rather than pipes, so that a talkative process never blocks.
        let output = TempDir::new()?;
        let mut command = Command::new(&self.path);
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"BELFRY_") {
                command.env_remove(name);
            }
        }
        let child = command
            .args(&self.args)
            .envs(self.variables.iter().cloned())
            .current_dir(self.folder())
            .stdin(Stdio::null())
            .stdout(File::create(output.path().join("stdout"))?)
            .stderr(File::create(output.path().join("stderr"))?)
            .spawn()
            .with_context(|| format!("cannot start {}", self.path.display()))?;
        Ok(Process { child, output, program: self.clone(), shows_output: true })
    }

    /// Runs it to its end.
    pub async fn run(&self) -> Result<Outcome> {
        let mut process = self.spawn()?;
        let code = process.ended().await?.code();
        process.shows_output = false;
        Ok(Outcome { code, stdout: process.stdout()?, stderr: process.stderr()? })
    }
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Its stdout, if it succeeded.
    pub fn success(self) -> Result<String> {
        ensure!(self.code == Some(0), "the command failed: {self:?}");
        Ok(self.stdout)
    }
}

/// Killed when dropped. The end of its output is then printed, which a test shows if it fails.
pub struct Process {
    child: Child,
    output: TempDir,
    program: Program,
    shows_output: bool,
}

impl Process {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// For a process that did its work, whose output would only be noise.
    pub fn hide_output(&mut self) {
        self.shows_output = false;
    }

    pub fn stdout(&self) -> io::Result<String> {
        self.read("stdout")
    }

    pub fn stderr(&self) -> io::Result<String> {
        self.read("stderr")
    }

    fn read(&self, stream: &str) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.output.path().join(stream))?).into_owned())
    }

    /// Waits for a whole line of stdout that contains `marker`, and returns what follows that.
    pub async fn printed_after(&mut self, marker: &str) -> Result<String> {
        wait::until(&format!("{} to print {marker:?}", self.name()), async || {
            let status = self.child.try_wait()?;
            let stdout = self.stdout()?;
            let rest = stdout.split_once(marker).and_then(|(_, rest)| rest.split_once('\n'));
            ensure!(rest.is_some() || status.is_none(), "it ended: {}", self.stderr()?);
            Ok(rest.map(|(line, _)| line.trim().to_owned()))
        })
        .await
    }

    pub fn signal(&mut self, signal: Signal) -> Result<()> {
        // Once it has been waited for, its id may belong to a stranger.
        ensure!(self.child.try_wait()?.is_none(), "{} has already ended", self.name());
        Ok(rustix::process::kill_process(Pid::from_child(&self.child), signal)?)
    }

    /// `kill -9`.
    pub async fn kill(&mut self) -> Result<()> {
        self.signal(Signal::KILL)?;
        self.ended().await.map(drop)
    }

    pub async fn terminate(&mut self) -> Result<ExitStatus> {
        self.signal(Signal::TERM)?;
        self.ended().await
    }

    pub async fn ended(&mut self) -> Result<ExitStatus> {
        wait::until(&format!("{} to end", self.name()), async || Ok(self.child.try_wait()?)).await
    }

    fn name(&self) -> String {
        let file = self.program.path.file_name().unwrap_or_default();
        format!("{} ({})", file.display(), self.id())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _already_ended = self.child.kill().and_then(|()| self.child.wait());
        if !self.shows_output {
            return;
        }
        for stream in ["stdout", "stderr"] {
            let text = self.read(stream).unwrap_or_else(|error| error.to_string());
            for line in text.lines().skip(text.lines().count().saturating_sub(LINES_SHOWN)) {
                eprintln!("{} {stream}: {line}", self.name());
            }
        }
    }
}

/// One of Belfry's programs, listening on a free loopback port.
pub struct Server {
    pub process: Process,
    program: Program,
    url: String,
}

impl Server {
    pub async fn start(program: Program) -> Result<Self> {
        Self::start_on(program, 0).await
    }

    /// Starts it again with the same port and data, once it has been killed or terminated.
    pub async fn restart(&mut self) -> Result<()> {
        self.restart_as(self.program.clone()).await
    }

    /// Starts `program` on its port.
    pub async fn restart_as(&mut self, program: Program) -> Result<()> {
        let port = url::Url::parse(&self.url)?.port().context("its URL has no port")?;
        *self = Self::start_on(program, port).await?;
        Ok(())
    }

    async fn start_on(program: Program, port: u16) -> Result<Self> {
        let mut process =
            program.clone().args(["--listen", &format!("127.0.0.1:{port}")]).spawn()?;
        let line = process.printed_after("listening on ").await?;
        let url = line.split_whitespace().next().context("it printed no URL")?.to_owned();
        Ok(Self { process, program, url })
    }

    /// As it printed it.
    pub fn url(&self) -> &str {
        &self.url
    }
}
