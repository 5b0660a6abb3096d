//! `belfry-executor --outbound`.

use std::net::TcpListener;

use anyhow::{Context, Result};
use belfry_trials::api::Api;
use belfry_trials::cluster::{Admin, Cluster, GROUP, new_secret, shell_job};
use belfry_trials::database::{Database, Engine};
use belfry_trials::process::{Process, Program};
use belfry_trials::wait::until;
use serde_json::{Value, json};

const FLAGS: [&str; 4] = ["--outbound", "--allow-scripts", "--app", GROUP];

/// Starts a run through one admin, and follows and kills it through another.
async fn runs_logs_and_is_killed(starts: &Api, follows: &Api, name: &str) -> Result<()> {
    let job = starts
        .create_job(&shell_job(name, "echo 你好; sleep 600", json!({"routing": "busyover"})))
        .await?;
    let run = starts.trigger(job).await?;
    follows.run_in_state(run, "running").await?;
    follows.log_with(run, "stdout: 你好").await?;
    let found: Value = follows.get(&format!("/logs/search?q=你好&job={job}")).await?;
    assert_eq!(found["items"][0]["run_id"], run, "{found}");
    follows.kill(run).await?;
    starts.run_in_state(run, "killed").await.map(drop)
}

#[tokio::test]
async fn it_opens_no_port_and_is_no_lesser_executor() -> Result<()> {
    let mut cluster = Cluster::start(Engine::Sqlite, 1).await?;
    let program = Program::executor()?
        .env("BELFRY_ACCESS_TOKEN", &cluster.token)
        .env("BELFRY_OUTBOUND", "true");
    let health = program.clone().args(["health"]);
    let mut executor =
        program.args(&FLAGS[1..]).args(["--admin", cluster.admin.server.url()]).spawn()?;
    let name = executor.printed_after("fetching work as ").await?;
    assert_eq!(cluster.api().executors(GROUP, 2).await?[1], name);
    assert_eq!(health.run().await?.success()?, "running\n");
    #[cfg(target_os = "linux")]
    assert_eq!(listening_sockets(executor.id())?, 0);

    let job = cluster
        .api()
        .create_job(&shell_job("all", "true", json!({"routing": "broadcast"})))
        .await?;
    let run = cluster.api().run_in_state(cluster.api().trigger(job).await?, "succeeded").await?;
    assert_eq!(run.attempts[1].executor, Some(name));
    cluster.executors[0].process.terminate().await?;
    cluster.admin.server.process.terminate().await?;
    cluster.admin.server.restart().await?;
    let api = cluster.api();
    runs_logs_and_is_killed(api, api, "alone").await?;

    // While it drains it has left its group, and still gives its log and takes a kill.
    let run = api
        .trigger(api.create_job(&shell_job("drained", "echo begun; sleep 600", json!({}))).await?)
        .await?;
    api.run_in_state(run, "running").await?;
    executor.signal(belfry_trials::process::Signal::TERM)?;
    api.executors(GROUP, 0).await?;
    api.log_with(run, "begun").await?;
    api.kill(run).await?;
    assert!(
        api.run_in_state(run, "killed").await?.has_ended() && executor.ended().await?.success()
    );
    assert_eq!(health.run().await?.code, Some(1));
    Ok(())
}

#[cfg(target_os = "linux")]
fn listening_sockets(process: u32) -> Result<usize> {
    let links = std::fs::read_dir(format!("/proc/{process}/fd"))?
        .flatten()
        .flat_map(|fd| fd.path().read_link());
    let links = Vec::from_iter(links.map(|link| link.to_string_lossy().into_owned()));
    let table = std::fs::read_to_string("/proc/net/tcp")?;
    let sockets = table.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    Ok(sockets
        .filter(|fields| fields[3] == "0A" && links.contains(&format!("socket:[{}]", fields[9])))
        .count())
}

/// A network namespace that drops all incoming connections, and may connect only to one port of
/// this host.
struct Branch {
    name: String,
    host: String,
    own: String,
}

impl Branch {
    async fn create(open_port: u16) -> Result<Self> {
        // From the range that is set aside for tests of networks.
        let number = rand::random::<u8>();
        let branch = Self {
            name: format!("belfry{number}"),
            host: format!("198.18.{number}.1"),
            own: format!("198.18.{number}.2"),
        };
        let Self { name, host, own } = &branch;
        let script = format!(
            "ip netns add {name}
             ip link add {name} type veth peer name wan netns {name}
             ip address add {host}/30 dev {name}; ip link set {name} up
             ip -n {name} address add {own}/30 dev wan; ip -n {name} link set wan up
             ip netns exec {name} nft 'table inet firewall {{
                 chain input {{ type filter hook input priority 0; policy drop; ct state established accept; }}
                 chain output {{ type filter hook output priority 0; policy drop; tcp dport {open_port} accept; }}
             }}'"
        );
        Program::new("sh")?
            .args(["-ec", &format!("PATH=$PATH:/usr/sbin\n{script}")])
            .run()
            .await?
            .success()?;
        Ok(branch)
    }

    fn executor(&self, token: &str) -> Result<Program> {
        let path = belfry_trials::process::build_folder()?.join("belfry-executor");
        Ok(Program::new("ip")?
            .args(["netns", "exec", &self.name])
            .args([path])
            .env("BELFRY_ACCESS_TOKEN", token))
    }
}

impl Drop for Branch {
    fn drop(&mut self) {
        let _gone_with_the_machine_otherwise =
            std::process::Command::new("ip").args(["netns", "delete", &self.name]).status();
    }
}

fn free_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

fn with_config(program: Program, flags: &[&str], config: &str) -> Result<Process> {
    std::fs::write(program.folder().join("config"), config)?;
    let home = program.folder().display().to_string();
    program.env("HOME", &home).args(flags).args(["config"]).spawn()
}

#[tokio::test]
#[ignore = "needs root, nft, tinyproxy, Caddy at BELFRY_TEST_CADDY and PostgreSQL at BELFRY_TEST_POSTGRES_URL"]
async fn behind_a_firewall_it_works_through_a_proxy_a_load_balancer_and_two_admins() -> Result<()> {
    let database = Database::fresh(Engine::Postgres).await?;
    let mut admins = [Admin::start(&database, &[]).await?, Admin::start(&database, &[]).await?];
    let (token, proxy_port, balancer_port) = (new_secret(), free_port()?, free_port()?);
    admins[0].api.create_group(GROUP, &token).await?;
    let branch = Branch::create(proxy_port).await?;
    let (host, [first, second]) = (&branch.host, admins.each_ref().map(|admin| admin.server.url()));

    let caddy = Program::new(std::env::var("BELFRY_TEST_CADDY").context("set BELFRY_TEST_CADDY")?)?;
    let config = format!(
        "{{\nadmin off\npersist_config off\n}}\nhttp://:{balancer_port} {{\nbind {host}\n\
         reverse_proxy {first} {second} {{\nlb_policy round_robin\nlb_try_duration 1s\n}}\n}}\n"
    );
    let _balancer = with_config(caddy, &["run", "--adapter", "caddyfile", "--config"], &config)?;
    let config =
        format!("Listen {host}\nPort {proxy_port}\nBasicAuth branch s3cret\nLogLevel Error\n");
    let _proxy = with_config(Program::new("tinyproxy")?, &["-d", "-c"], &config)?;

    let executor = branch
        .executor(&token)?
        .args(FLAGS)
        .args(["--admin", &format!("http://{host}:{balancer_port}")]);
    let proxy = format!("http://branch:s3cret@{host}:{proxy_port}");
    let _executor = executor.env("HTTP_PROXY", &proxy).env("NO_PROXY", "none.invalid").spawn()?;
    admins[0].api.executors(GROUP, 1).await?;
    runs_logs_and_is_killed(&admins[0].api, &admins[1].api, "one way").await?;
    runs_logs_and_is_killed(&admins[1].api, &admins[0].api, "the other way").await?;

    // One that listens there is seen to be out of reach before any run fails.
    let listening = json!({"registryGroup": "EXECUTOR", "registryKey": GROUP, "registryValue": format!("http://{}:9999/", branch.own)});
    let register = belfry_trials::api::http_client()?.post(format!("{first}/api/registry"));
    register.header("XXL-JOB-ACCESS-TOKEN", &token).json(&listening).send().await?;
    until("the advice", async || {
        let group: Value = admins[1].api.get(&format!("/groups/{GROUP}")).await?;
        Ok(group["executors"][0]["unreachable"]
            .as_str()
            .filter(|advice| advice.contains("--outbound"))
            .map(drop))
    })
    .await?;

    admins[0].server.process.kill().await?;
    runs_logs_and_is_killed(&admins[1].api, &admins[1].api, "with one admin left").await
}
