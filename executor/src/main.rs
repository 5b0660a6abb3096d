//! The `belfry-executor` binary.

use std::io::{self, ErrorKind, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use belfry_common::cli::{self, Logging};
use belfry_common::health::Probe;
use belfry_executor::{Builder, Error, Executor};
use clap::{Args, Parser, Subcommand};

/// Runs the jobs that a Belfry or XXL-JOB admin sends.
#[derive(Parser)]
#[command(name = "belfry-executor", version, subcommand_negates_reqs = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Serve,
    /// Folder for the journal and the logs; one per executor [default: belfry-executor-data]
    #[arg(long, value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// The encoding in which scripts and commands write, such as gbk
    #[arg(long, value_name = "NAME", global = true, default_value = "utf-8")]
    output_encoding: String,
    #[command(flatten)]
    logging: Logging,
}

#[derive(Subcommand)]
enum Command {
    /// Print an attempt's log straight from the data directory
    Logs {
        /// The attempt's id, which XXL-JOB calls logId
        attempt_id: i64,
    },
    /// Exit with 0 if the executor on this host is ready, and with 1 if not
    Health {
        #[command(flatten)]
        probe: Probe,
        /// It is outbound. Without --listen, this then only checks that it runs on the data directory
        #[arg(long)]
        outbound: bool,
        /// It is a bridge, whose default port is 9990
        #[arg(long, value_name = "ADDR")]
        bridge: Option<String>,
    },
}

#[derive(Args)]
struct Serve {
    /// A Java application's application.yml or .properties, whose xxl.job.* keys stand in for absent flags
    #[arg(long, value_name = "FILE")]
    properties: Option<PathBuf>,
    /// Base URLs of the admins, separated by commas
    #[arg(long, value_name = "URL", value_delimiter = ',')]
    #[arg(required_unless_present = "properties")]
    admin: Vec<String>,
    /// App name of the group to join
    #[arg(long, value_name = "NAME", required_unless_present = "properties")]
    app: Option<String>,
    /// The group's token; prefer the variable or BELFRY_ACCESS_TOKEN_FILE, as other users can see a command line
    #[arg(long, value_name = "TOKEN", hide_env_values = true)]
    access_token: Option<String>,
    /// Address and port to listen on [default: 0.0.0.0:9999; for a bridge 0.0.0.0:9990; if outbound none]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// URL at which the admins reach this executor [default: worked out]
    #[arg(long, value_name = "URL")]
    advertise: Option<String>,
    /// Labels that jobs can require, such as gpu,site=berlin. It also has host=NAME
    #[arg(long, value_name = "LABEL", value_delimiter = ',')]
    labels: Vec<String>,
    /// Open no port, and fetch work from the admins, through HTTPS_PROXY or HTTP_PROXY if that is set
    #[arg(long)]
    outbound: bool,
    /// Be the admin of an application on an XXL-JOB library, at an address such as 127.0.0.1:9998
    #[arg(long, value_name = "ADDR")]
    bridge: Option<SocketAddr>,
    /// That application's log folder, from which each run's file is copied and then removed
    #[arg(long, value_name = "DIR")]
    bridge_log_dir: Option<PathBuf>,
    /// Serve HTTPS with this PEM certificate, which must name the advertised host
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// That certificate's private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Also trust admins whose certificates the authorities in this PEM file have signed
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// Run script jobs, which gives whoever may edit one a shell on this host
    #[arg(long)]
    allow_scripts: bool,
    /// Programs that the built-in handler `command` may run, separated by commas
    #[arg(long, value_name = "PROGRAM", value_delimiter = ',')]
    allow_commands: Vec<String>,
    /// Hosts that the built-in handler `http` may call, separated by commas
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    allow_http_hosts: Vec<String>,
    /// How long a shutdown lets running attempts go on, and waits for an admin to take results
    #[arg(long, value_name = "N", default_value_t = 20)]
    drain_seconds: u32,
    /// Time between TERM and KILL when a script is stopped
    #[arg(long, value_name = "N", default_value_t = 5)]
    stop_grace_seconds: u32,
    /// How many attempts run at once; the others wait
    #[arg(long, value_name = "N", default_value_t = 250)]
    max_running: usize,
    /// How many attempts of one job may wait; more are refused
    #[arg(long, value_name = "N", default_value_t = 1_000)]
    max_queued_per_job: usize,
    /// Days before today for which logs are kept; 0 for no limit [default: 30]
    #[arg(long, value_name = "N")]
    log_retention_days: Option<u32>,
    /// Size of all logs, kept by removing the oldest day's largest files; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 10_240)]
    max_total_log_mib: u32,
    /// Size above which one attempt's log keeps only its start and its end
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_attempt_log_mib: u32,
}

impl Serve {
    fn builder(self, data_dir: Option<PathBuf>) -> Builder {
        let mib = |count: u32| u64::from(count) << 20;
        let limit = |count: u32| (count > 0).then_some(count);
        let mut builder = Executor::builder()
            .admins(self.admin)
            .app(self.app.unwrap_or_default())
            .token(self.access_token.unwrap_or_default())
            .outbound(self.outbound)
            .allow_scripts(self.allow_scripts)
            .allow_commands(self.allow_commands)
            .allow_http_hosts(self.allow_http_hosts)
            .drain_deadline(Duration::from_secs(self.drain_seconds.into()))
            .stop_grace(Duration::from_secs(self.stop_grace_seconds.into()))
            .max_running(self.max_running)
            .max_queued_per_job(self.max_queued_per_job)
            .max_total_log_bytes(limit(self.max_total_log_mib).map(mib))
            .max_attempt_log_bytes(mib(self.max_attempt_log_mib));
        if let Some(file) = self.properties {
            builder = builder.properties(file);
        }
        if let Some(address) = self.listen {
            builder = builder.listen(address);
        }
        if let Some(url) = self.advertise.filter(|url| !url.trim().is_empty()) {
            builder = builder.advertise(url);
        }
        if let Some((certificate, key)) = self.tls_cert.zip(self.tls_key) {
            builder = builder.tls(certificate, key);
        }
        builder = self.labels.into_iter().fold(builder, |builder, label| builder.label(label));
        if let Some(address) = self.bridge {
            builder = builder.bridge(address);
        }
        if let Some(dir) = self.bridge_log_dir {
            builder = builder.bridge_log_dir(dir);
        }
        if let Some(file) = self.tls_ca {
            builder = builder.tls_ca(file);
        }
        if let Some(dir) = data_dir {
            builder = builder.data_dir(dir);
        }
        if let Some(days) = self.log_retention_days {
            builder = builder.log_retention_days(limit(days));
        }
        builder
    }
}

type Failure = Box<dyn std::error::Error>;

fn main() -> ExitCode {
    let cli: Cli = cli::parse();
    cli.logging.start();
    belfry_common::open_files::raise_limit();
    let data_dir = cli.data_dir.clone().unwrap_or_else(|| "belfry-executor-data".into());
    let result = match cli.command {
        Some(Command::Logs { attempt_id }) => belfry_executor::copy_log_decoded(
            data_dir,
            attempt_id,
            &cli.output_encoding,
            io::stdout().lock(),
        )
        .map_err(Failure::from),
        Some(Command::Health { probe, outbound: true, .. }) if !probe.has_address() => {
            health_without_port(&data_dir)
        }
        Some(Command::Health { probe, bridge, .. }) => {
            health(probe, if bridge.is_some() { 9990 } else { 9999 })
        }
        None => serve(cli.serve.builder(cli.data_dir).output_encoding(cli.output_encoding)),
    };
    let Err(failure) = result else { return ExitCode::SUCCESS };
    let (code, message) = match failure.downcast_ref() {
        Some(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Some(Error::Setting { setting: "token", problem, .. }) => {
            let place = "the console shows it on the group's page";
            (2, format!("BELFRY_ACCESS_TOKEN or --access-token: {problem}; {place}"))
        }
        Some(Error::Setting { setting, problem, .. }) => {
            (2, format!("--{}: {problem}", setting.replace('_', "-")))
        }
        Some(Error::Advertise { .. }) => (1, format!("{failure} with --advertise")),
        _ => {
            let chain = std::iter::successors(Some(&*failure), |error| error.source());
            (1, chain.map(ToString::to_string).collect::<Vec<_>>().join(": "))
        }
    };
    cli.logging.last_words(&message);
    ExitCode::from(code)
}

fn health_without_port(data_dir: &Path) -> Result<(), Failure> {
    if !belfry_executor::is_running_on(data_dir) {
        return Err(format!("no executor runs on {}", data_dir.display()).into());
    }
    Ok(writeln!(io::stdout(), "running")?)
}

fn health(probe: Probe, default_port: u16) -> Result<(), Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(writeln!(io::stdout(), "{}", runtime.block_on(probe.run(default_port))?)?)
}

fn announce(executor: &Executor) -> io::Result<()> {
    let (mut out, address) = (io::stdout(), executor.address());
    if let Some(bridge) = executor.bridge_addr() {
        writeln!(out, "the application's admin address is http://{bridge}/xxl-job-admin")?;
    }
    if !belfry_common::outbound::is_outbound(address) {
        return writeln!(out, "listening on {address}");
    }
    if let Some(bound) = executor.local_addr() {
        writeln!(out, "listening on {bound} for health checks and metrics")?;
    }
    writeln!(out, "fetching work as {address}")
}

fn serve(builder: Builder) -> Result<(), Failure> {
    // The work is done by child processes, so more threads would only cost memory.
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(2).enable_all().build()?;
    let result = runtime.block_on(async {
        let signal = belfry_common::shutdown::signal()?;
        let executor = builder.start().await?;
        let _nobody_reads = announce(&executor);
        signal.await;
        tracing::info!("draining");
        Ok(executor.shutdown().await?)
    });
    runtime.shutdown_background();
    result
}
