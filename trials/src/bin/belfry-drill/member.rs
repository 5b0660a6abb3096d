//! One admin or executor under trial: how it is started, and how it suffers a fault.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use belfry_common::outbound::is_outbound;
use belfry_trials::cluster::new_secret;
use belfry_trials::process::{Signal, build_folder};
use tokio::time::sleep;

use crate::clock::Clock;
use crate::daemon::{Daemon, Port, command};
use crate::database::Database;
use crate::faults::{Action, NATIVE_EXECUTORS};
use crate::fleet::{Extras, Folders};
use crate::jobs::{BRIDGED_GROUP, STOCK_GROUP};
use crate::proxy::Proxy;
use crate::worker::LIFE_VARIABLE;

const TOKEN_VARIABLE: &str = "BELFRY_ACCESS_TOKEN";

/// An admin or an executor, behind its proxy.
pub struct Member {
    daemon: Daemon,
    pub proxy: Proxy,
    pub clock: Option<Clock>,
    life: u32,
    data_dir: Option<PathBuf>,
    is_java: bool,
    bridge: Option<Bridge>,
}

/// It stands between a Java application and the admins.
struct Bridge {
    daemon: Daemon,
    /// Faults strike the application, the bridge and both in turn.
    faults: usize,
    _ports: [Port; 2],
}

impl Bridge {
    async fn start(&mut self) -> Result<()> {
        self.daemon
            .start(async |output| {
                output.contains("listening on") || output.contains("fetching work")
            })
            .await
    }
}

impl Member {
    fn new(name: &str, command: Command, proxy: Proxy, folders: &Folders) -> Result<Self> {
        let daemon = Daemon::new(name, command, &folders.logs)?;
        Ok(Self {
            daemon,
            proxy,
            clock: None,
            life: 0,
            data_dir: None,
            is_java: false,
            bridge: None,
        })
    }

    pub fn admin(
        number: usize,
        proxy: Proxy,
        database: &Database,
        folders: &Folders,
        extras: &Extras,
    ) -> Result<Self> {
        let name = format!("admin-{number}");
        let mut serve = command(build_folder()?.join("belfry"), None);
        serve.args(["serve", "--listen", &proxy.back.address.to_string()]);
        serve.env("BELFRY_DATABASE_URL", &database.url).env("BELFRY_ADMIN_PASSWORD", new_secret());
        let clock = extras.clock(&name, folders, &mut serve)?;
        Ok(Self { clock, ..Self::new(&name, serve, proxy, folders)? })
    }

    pub async fn executor(
        number: usize,
        mut proxy: Proxy,
        admins: &[Self],
        token: &str,
        folders: &Folders,
        extras: &Extras,
    ) -> Result<Self> {
        let name = format!("executor-{number}");
        let data_dir = folders.data.join(&name);
        // Each prefers another admin, so that all of them take results.
        let admins = Vec::from_iter(
            admins.iter().cycle().skip(number).take(admins.len()).map(|admin| &admin.proxy.front),
        );
        let java = number.checked_sub(NATIVE_EXECUTORS);
        let bridged = java.and_then(|java| java.checked_sub(extras.java.len()));
        // One outbound executor polls each admin. Another has a single address for them all.
        let (is_balanced, mut urls) = (number + 1 == NATIVE_EXECUTORS, Vec::new());
        let is_outbound = is_balanced || number + 2 == NATIVE_EXECUTORS || bridged == Some(1);
        for admins in admins.chunks(if is_balanced { admins.len() } else { 1 }) {
            let servers = admins.iter().map(|admin| admin.address).collect();
            urls.push(if is_outbound { proxy.way_out(servers).await? } else { admins[0].url() });
        }
        let (listen, advertise) = (proxy.back.address.to_string(), proxy.front.url());
        let reach = ["--listen", &listen, "--advertise", &advertise];

        let (mut bridge, mut clock) = (None, None);
        let mut work;
        if let Some(java) = java {
            work = java_command(&extras.java[java % extras.java.len()], number);
            if bridged.is_some() {
                let ports = [Port::reserve()?, Port::reserve()?];
                work.args([
                    ports[0].url(),
                    BRIDGED_GROUP.into(),
                    ports[1].address.port().to_string(),
                    ports[1].url(),
                ]);
                let mut command = command(build_folder()?.join("belfry-executor"), None);
                command
                    .args(["--admin", &urls.join(","), "--app", BRIDGED_GROUP])
                    .env(TOKEN_VARIABLE, token);
                command.args(if is_outbound { &["--outbound"][..] } else { &reach });
                command
                    .args(["--bridge", &ports[0].address.to_string()])
                    .arg("--bridge-log-dir")
                    .arg(&data_dir);
                command.arg("--data-dir").arg(data_dir.join("bridge"));
                let daemon = Daemon::new(&format!("{name}-bridge"), command, &folders.logs)?;
                bridge = Some(Bridge { daemon, faults: number, _ports: ports });
            } else {
                work.args([
                    urls.join(","),
                    STOCK_GROUP.into(),
                    proxy.back.address.port().to_string(),
                    advertise,
                ]);
            }
            work.args([&data_dir, &folders.notes]);
        } else {
            work = command(std::env::current_exe()?, None);
            work.args(["executor", "--number", &number.to_string()]).args(if is_outbound {
                &reach[..2]
            } else {
                &reach
            });
            work.args(urls.iter().flat_map(|admin| ["--admin", admin]));
            work.arg("--data-dir").arg(&data_dir).arg("--notes").arg(&folders.notes);
            clock = extras.clock(&name, folders, &mut work)?;
        }
        work.env(TOKEN_VARIABLE, token);
        Ok(Self {
            clock,
            bridge,
            data_dir: Some(data_dir),
            is_java: java.is_some(),
            ..Self::new(&name, work, proxy, folders)?
        })
    }

    /// As the admins have known it.
    pub fn addresses(&self) -> Vec<String> {
        let output = self.bridge.as_ref().map_or(&self.daemon, |bridge| &bridge.daemon).output();
        let names = output
            .lines()
            .filter_map(|line| line.rsplit(' ').next())
            .filter(|word| is_outbound(word));
        names.map(str::to_owned).chain([self.proxy.front.url()]).collect()
    }

    /// Fails if it has ended by itself.
    pub fn check_alive(&mut self) -> Result<()> {
        self.bridge.iter_mut().try_for_each(|bridge| bridge.daemon.running().map(drop))?;
        self.daemon.running().map(drop)
    }

    pub async fn start(&mut self) -> Result<()> {
        if let Some(bridge) = &mut self.bridge {
            bridge.start().await?;
        }
        self.start_main().await?;
        self.proxy.open().await
    }

    async fn start_main(&mut self) -> Result<()> {
        self.life += 1;
        self.daemon.command.env(LIFE_VARIABLE, self.life.to_string());
        self.daemon.start(async |output| output.contains("listening on")).await
    }

    /// Returns once it serves again, with the life of the process that was struck.
    pub async fn suffer(&mut self, action: Action, hold: Duration) -> Result<u32> {
        let life = self.life;
        if let Some(bridge) = self.bridge.as_mut().filter(|_| action != Action::Wipe) {
            bridge.faults += 1;
            match bridge.faults % 3 {
                0 => {
                    if strike(&mut self.daemon, action, hold, true).await? {
                        sleep(hold).await;
                        self.start_main().await?;
                    }
                    return Ok(life);
                }
                2 if action.ends_process() => {}
                _ => {
                    if strike(&mut bridge.daemon, action, hold, false).await? {
                        self.proxy.close().await;
                        sleep(hold).await;
                        bridge.start().await?;
                        self.proxy.open().await?;
                    }
                    return Ok(0);
                }
            }
        }
        if let Some(bridge) = &mut self.bridge {
            strike(&mut bridge.daemon, action, hold, false).await?;
        }
        if strike(&mut self.daemon, action, hold, self.is_java).await? {
            self.proxy.close().await;
            if let (Action::Wipe, Some(data_dir)) = (action, &self.data_dir) {
                fs::remove_dir_all(data_dir)?;
            }
            sleep(hold).await;
            self.start().await?;
        }
        Ok(life)
    }
}

/// Returns whether the process has ended.
async fn strike(
    daemon: &mut Daemon,
    action: Action,
    hold: Duration,
    is_java: bool,
) -> Result<bool> {
    match action {
        Action::Freeze => return daemon.freeze(hold).await.map(|()| false),
        Action::Slow => return daemon.slow_down(hold).await.map(|()| false),
        Action::Terminate if is_java => daemon.stop_or_kill().await?,
        Action::Terminate => daemon.stop(Signal::TERM).await?,
        _ => daemon.kill()?,
    }
    Ok(true)
}

fn java_command(classes: &Path, number: usize) -> Command {
    let mut java = command("java", None);
    java.args(["-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]);
    java.args(["-cp", &format!("{0}:{0}/*", classes.display()), "Drill", &number.to_string()]);
    java
}
