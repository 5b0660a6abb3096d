//! A process that is killed, frozen and started again, and that never outlives the drill.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use belfry_trials::wait;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, geteuid, kill_process, kill_process_group, waitid,
};
use tokio::net::TcpSocket;

use crate::clock;

const RESPAWN_PAUSE: Duration = Duration::from_millis(300);
/// A slow process runs for this long, and then stands still for four times as long.
const SLOW_TURN: Duration = Duration::from_millis(100);
const LINES_SHOWN: usize = 15;

/// A loopback port that refuses connections while its server is down, and that nothing else is
/// given meanwhile: it stays bound, without listening.
pub struct Port {
    pub address: SocketAddr,
    _bound: TcpSocket,
}

impl Port {
    pub fn reserve() -> Result<Self> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        socket.set_reuseaddr(true)?;
        Ok(Self { address: socket.local_addr()?, _bound: socket })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }
}

/// A command whose process the kernel kills should the drill itself be killed. That is tied to
/// the spawning thread, which must therefore be the main one. Root runs it as `user`, if given.
pub fn command(program: impl AsRef<OsStr>, user: Option<&str>) -> Command {
    let mut command = Command::new("setpriv");
    if let Some(user) = user.filter(|_| geteuid().is_root()) {
        command.args(["--reuid", user, "--regid", user, "--clear-groups"]);
    }
    command.args(["--pdeathsig", "KILL"]).arg(program);
    // A group of its own, so that Ctrl-C reaches only the drill.
    command.env_clear().env("PATH", search_path()).current_dir("/").process_group(0);
    command
}

/// Debian keeps the database servers' programs off a user's PATH.
fn search_path() -> String {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let postgres = versions.map(|version| version.path().join("bin")).max().unwrap_or_default();
    format!("{}:/usr/sbin:{}", std::env::var("PATH").unwrap_or_default(), postgres.display())
}

pub struct Daemon {
    name: String,
    pub command: Command,
    /// What ends it at once when it is dropped.
    pub last_signal: Signal,
    log: PathBuf,
    child: Option<Child>,
}

impl Daemon {
    /// The output of all its lives goes to `NAME.log` in `logs`.
    pub fn new(name: &str, mut command: Command, logs: &Path) -> Result<Self> {
        let log = logs.join(format!("{name}.log"));
        let file = File::options().create(true).append(true).open(&log)?;
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file);
        Ok(Self { name: name.to_owned(), command, last_signal: Signal::KILL, log, child: None })
    }

    /// Runs it to its end.
    pub async fn run(mut self) -> Result<()> {
        self.spawn()?;
        self.succeeded().await
    }

    /// Starts it as often as a service manager would: an admin exits if its database fails just then.
    /// `serves` is shown what it has printed since.
    pub async fn start(&mut self, serves: impl AsyncFn(&str) -> bool) -> Result<()> {
        let earlier = self.output().len();
        self.spawn()?;
        let started = wait::until(&format!("{} to serve", self.name), async || {
            if self.running().is_err() {
                tokio::time::sleep(RESPAWN_PAUSE).await;
                self.spawn()?;
            }
            Ok(serves(self.output().get(earlier..).unwrap_or_default()).await.then_some(()))
        })
        .await;
        started.with_context(|| self.last_words())
    }

    fn spawn(&mut self) -> Result<()> {
        self.child = Some(self.command.spawn().context("cannot run setpriv, from util-linux")?);
        Ok(())
    }

    /// Its id, which cannot pass to a stranger before it has been waited for.
    pub fn running(&mut self) -> Result<Pid> {
        let Some(child) = &mut self.child else { bail!("{} is not started", self.name) };
        match child.try_wait()? {
            None => Ok(Pid::from_child(child)),
            Some(status) => {
                bail!("{} ended by itself ({status}); {}", self.name, self.last_words())
            }
        }
    }

    /// Asks it to stop, and waits until it has.
    pub async fn stop(&mut self, signal: Signal) -> Result<()> {
        kill_process(self.running()?, signal)?;
        self.succeeded().await
    }

    /// As Kubernetes would. Java does not end before it has tried each unsent result once more.
    pub async fn stop_or_kill(&mut self) -> Result<()> {
        match tokio::time::timeout(Duration::from_secs(30), self.stop(Signal::TERM)).await {
            Ok(stopped) => stopped,
            Err(_) => self.kill(),
        }
    }

    async fn succeeded(&mut self) -> Result<()> {
        let child = self.child.as_mut().context("it is not started")?;
        let what = format!("{} to end", self.name);
        let status = wait::until(&what, async || Ok(child.try_wait()?)).await?;
        ensure!(status.success(), "{} failed ({status}); {}", self.name, self.last_words());
        Ok(())
    }

    /// `kill -9`.
    pub fn kill(&mut self) -> Result<()> {
        self.signal_all(Signal::KILL)?;
        let mut child = self.child.take().context("it is not started")?;
        clock::clean_up_after(Pid::from_child(&child));
        child.wait()?;
        Ok(())
    }

    pub async fn freeze(&mut self, hold: Duration) -> Result<()> {
        self.signal_all(Signal::STOP)?;
        tokio::time::sleep(hold).await;
        self.signal_all(Signal::CONT)
    }

    pub async fn slow_down(&mut self, hold: Duration) -> Result<()> {
        let end = tokio::time::Instant::now() + hold;
        while tokio::time::Instant::now() < end {
            self.freeze(4 * SLOW_TURN).await?;
            tokio::time::sleep(SLOW_TURN).await;
        }
        Ok(())
    }

    /// Signals its children too, since each of PostgreSQL's leaves the process group.
    fn signal_all(&mut self, signal: Signal) -> Result<()> {
        let leader = self.running()?;
        // While it is stopped it neither gains a child nor frees the id of one.
        kill_process(leader, Signal::STOP)?;
        let halted = WaitIdOptions::STOPPED | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(leader), halted)?;
        let children = fs::read_to_string(format!("/proc/{leader}/task/{leader}/children"))?;
        for child in children.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)) {
            kill_process(child, signal)?;
        }
        Ok(kill_process_group(leader, signal)?)
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    fn last_words(&self) -> String {
        let log = self.output();
        let lines: Vec<_> = log.lines().collect();
        let last = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n");
        format!("the log of {} ends:\n{last}", self.name)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let Ok(leader) = self.running() else { return };
        let _may_have_just_ended = self.signal_all(Signal::CONT);
        let _ = kill_process_group(leader, self.last_signal);
        let _ = kill_process_group(leader, Signal::CONT);
        clock::clean_up_after(leader);
        let _ = self.child.as_mut().map(Child::wait);
    }
}
