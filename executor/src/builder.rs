use std::collections::HashSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use belfry_common::labels;
use belfry_common::tls::{self, Authorities, IdentityError, TlsAcceptor};
use belfry_common::{address, shutdown, token};
use encoding_rs::{Encoding, UTF_8};

use crate::builtin::AllowLists;
use crate::engine::Limits;
use crate::handler::{AsyncClosure, BlockingClosure, DynHandler};
use crate::listener::Listeners;
use crate::logs::{self, Retention};
use crate::{Context, Error, Executor, Handler, HandlerResult, Listener, properties};

const MAX_NAME_BYTES: usize = 255;
const BRIDGE_PORT: u16 = 9990;

pub struct Settings {
    pub admins: Vec<String>,
    pub app: String,
    pub token: String,
    pub listen: SocketAddr,
    pub outbound: bool,
    /// False for an outbound executor that was given no address.
    pub listens: bool,
    pub bridge: Option<SocketAddr>,
    pub bridge_log_dir: Option<PathBuf>,
    pub labels: Vec<String>,
    pub advertise: Option<String>,
    /// Advertised with the port listened on, if there is no whole URL.
    pub advertised_host: Option<String>,
    pub tls: Option<TlsAcceptor>,
    pub authorities: Authorities,
    pub data_dir: PathBuf,
    pub allow_scripts: bool,
    pub allow_lists: AllowLists,
    pub drain_deadline: Duration,
    pub limits: Limits,
    pub retention: Retention,
    pub max_attempt_log_bytes: u64,
    pub output_encoding: &'static Encoding,
    pub handlers: Vec<(String, Box<dyn DynHandler>)>,
    pub listeners: Listeners,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            admins: Vec::new(),
            app: String::new(),
            token: String::new(),
            listen: (Ipv4Addr::UNSPECIFIED, 9999).into(),
            outbound: false,
            listens: true,
            bridge: None,
            bridge_log_dir: None,
            labels: Vec::new(),
            advertise: None,
            advertised_host: None,
            tls: None,
            authorities: Authorities::default(),
            data_dir: "belfry-executor-data".into(),
            allow_scripts: false,
            allow_lists: AllowLists::default(),
            drain_deadline: Duration::from_secs(20),
            limits: Limits {
                running: 1_000,
                queued_per_job: 1_000,
                stop_grace: Duration::from_secs(5),
            },
            retention: Retention { days: Some(30), total_bytes: Some(10 << 30) },
            max_attempt_log_bytes: 100 << 20,
            output_encoding: UTF_8,
            handlers: Vec::new(),
            listeners: Listeners::default(),
        }
    }
}

impl Settings {
    pub fn advertise_at(&mut self, url: &str) {
        self.advertise = Some(format!("{}/", url.trim().trim_end_matches('/')));
    }
}

/// Which settings were set, of those whose value does not show it.
#[derive(Clone, Copy, Default)]
pub struct Chosen {
    pub listen: bool,
    pub data_dir: bool,
    pub log_retention_days: bool,
}

/// The settings of an [`Executor`]. An admin, the app and the token are required.
/// They are checked when it starts.
#[must_use]
pub struct Builder {
    settings: Settings,
    chosen: Chosen,
    properties: Option<PathBuf>,
    certificate_and_key: Option<(PathBuf, PathBuf)>,
    authorities: Option<PathBuf>,
    output_encoding: Option<String>,
}

impl Builder {
    pub(crate) fn new() -> Self {
        Self {
            settings: Settings::default(),
            chosen: Chosen::default(),
            properties: None,
            certificate_and_key: None,
            authorities: None,
            output_encoding: None,
        }
    }

    /// Reads the `xxl.job.*` keys of a Java application's `application.yml` or
    /// `application.properties` at the start, with those of its active profiles.
    ///
    /// They give the admins, app, token, port, advertised URL, data directory and log retention.
    /// Whatever you set with another method wins, in any order. A `${name:default}` is looked up
    /// in the environment and then in the file.
    pub fn properties(mut self, file: impl Into<PathBuf>) -> Self {
        self.properties = Some(file.into());
        self
    }

    /// Adds an admin's base URL. With several, a call goes to the next when one fails.
    pub fn admin(mut self, url: impl Into<String>) -> Self {
        self.settings.admins.push(url.into().trim().to_owned());
        self
    }

    /// Adds several admins.
    pub fn admins(self, urls: impl IntoIterator<Item = impl Into<String>>) -> Self {
        entries(urls).fold(self, Self::admin)
    }

    /// The app name of the group to join.
    pub fn app(mut self, app: impl Into<String>) -> Self {
        self.settings.app = app.into().trim().to_owned();
        self
    }

    /// The group's access token, which is shown to the admins and demanded of them.
    pub fn token(mut self, token: impl Into<String>) -> Self {
        self.settings.token = token.into().trim().to_owned();
        self
    }

    /// Where to listen; port 0 picks a free one. The default is `0.0.0.0:9999`.
    pub fn listen(mut self, address: SocketAddr) -> Self {
        self.settings.listen = address;
        self.chosen.listen = true;
        self
    }

    /// The URL at which the admins reach this executor. By default it is the address
    /// listened on or, if that is a wildcard, the local address that faces an admin.
    pub fn advertise(mut self, url: impl Into<String>) -> Self {
        self.settings.advertise_at(&url.into());
        self
    }

    /// Fetches its work from the admins, which then need not be able to connect to it. It calls
    /// them through the proxies in `HTTPS_PROXY` and `HTTP_PROXY`, if those are set.
    ///
    /// It opens no port, unless [`listen`](Self::listen) is set: that then serves only the health
    /// checks and the metrics. XXL-JOB's admin does not support this.
    pub fn outbound(mut self, outbound: bool) -> Self {
        self.settings.outbound = outbound;
        self
    }

    /// Acts as the admin of an application on an XXL-JOB library, at this address. The application
    /// gets every job that this executor cannot run itself, and must have its app name and token.
    ///
    /// The default port to [`listen`](Self::listen) on is then 9990, as 9999 is the application's.
    pub fn bridge(mut self, address: SocketAddr) -> Self {
        self.settings.bridge = Some(address);
        self
    }

    /// The folder in which the [bridged](Self::bridge) application writes a file for each run.
    /// The bridge reads the logs from there, and removes each file once it is copied.
    pub fn bridge_log_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.settings.bridge_log_dir = Some(dir.into());
        self
    }

    /// Adds a label such as `gpu` or `site=berlin`, which a job can require. Without one for `host`,
    /// the executor has `host=` and its host's name.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.settings.labels.push(label.into());
        self
    }

    /// Serves HTTPS, with a certificate chain and its key from PEM files that are read at the
    /// start. The certificate must name the advertised host. It has no effect on
    /// [mounted](Self::mount) routes.
    pub fn tls(mut self, certificate: impl Into<PathBuf>, key: impl Into<PathBuf>) -> Self {
        self.certificate_and_key = Some((certificate.into(), key.into()));
        self
    }

    /// Also trusts admins whose certificates the authorities in this PEM file have signed.
    pub fn tls_ca(mut self, file: impl Into<PathBuf>) -> Self {
        self.authorities = Some(file.into());
        self
    }

    /// The folder for the journal and the logs, which only one executor can use at a time.
    /// The default is `belfry-executor-data`.
    pub fn data_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.settings.data_dir = dir.into();
        self.chosen.data_dir = true;
        self
    }

    /// Whether to run script jobs. Whoever may edit one then has a shell here. Off by default.
    pub fn allow_scripts(mut self, allow: bool) -> Self {
        self.settings.allow_scripts = allow;
        self
    }

    /// Turns on the built-in handler `command`, which runs these programs without a shell.
    ///
    /// A job's params are its command line, whose first word must be spelled as it is here.
    pub fn allow_commands(mut self, programs: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.settings.allow_lists.programs.extend(entries(programs));
        self
    }

    /// Turns on the built-in handler `http`, which calls these hosts.
    ///
    /// An entry is `host`, `*.domain` or either with `:port`. Without a port, it allows only
    /// the default one of the URL's scheme. A job's params are a URL, or a request as JSON.
    pub fn allow_http_hosts(mut self, hosts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.settings.allow_lists.hosts.extend(entries(hosts));
        self
    }

    /// How long a shutdown lets running attempts go on, and waits for an admin to take their
    /// results. The default is 20 s.
    pub fn drain_deadline(mut self, deadline: Duration) -> Self {
        self.settings.drain_deadline = deadline;
        self
    }

    /// How long stopped work has to clean up: a script between TERM and KILL, or an async
    /// handler that [watches for cancellation](Context::is_cancelled). The default is 5 s.
    pub fn stop_grace(mut self, grace: Duration) -> Self {
        self.settings.limits.stop_grace = grace;
        self
    }

    /// How many attempts run at once; the others wait. The default is 1,000.
    /// A running script or command holds three file descriptors.
    pub fn max_running(mut self, attempts: usize) -> Self {
        self.settings.limits.running = attempts;
        self
    }

    /// How many attempts of one job may wait; more are refused. The default is 1,000.
    pub fn max_queued_per_job(mut self, attempts: usize) -> Self {
        self.settings.limits.queued_per_job = attempts;
        self
    }

    /// For how many days before today logs are kept; `None` sets no limit. The default is 30.
    pub fn log_retention_days(mut self, days: Option<u32>) -> Self {
        self.settings.retention.days = days;
        self.chosen.log_retention_days = true;
        self
    }

    /// The size of all logs above which the oldest are removed; `None` sets no limit.
    /// The default is 10 GiB.
    pub fn max_total_log_bytes(mut self, bytes: Option<u64>) -> Self {
        self.settings.retention.total_bytes = bytes;
        self
    }

    /// The encoding in which scripts and commands write, such as `gbk`. The default is UTF-8.
    ///
    /// Their bytes are stored as they are, so this also applies to the logs that exist.
    pub fn output_encoding(mut self, name: impl Into<String>) -> Self {
        self.output_encoding = Some(name.into());
        self
    }

    /// The size above which one attempt's log keeps only its start and its end.
    /// The default is 100 MiB.
    pub fn max_attempt_log_bytes(mut self, bytes: u64) -> Self {
        self.settings.max_attempt_log_bytes = bytes;
        self
    }

    /// Adds an async handler.
    pub fn handler<F, Fut>(self, name: impl Into<String>, handler: F) -> Self
    where
        F: Fn(Context) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = HandlerResult> + Send,
    {
        self.stateful_handler(name, AsyncClosure(handler))
    }

    /// Adds a handler that runs on a thread where it may block.
    ///
    /// A thread cannot be interrupted, so long work should check [`Context::is_cancelled`].
    /// Until the handler returns, its attempt counts as running.
    pub fn blocking_handler<F>(self, name: impl Into<String>, handler: F) -> Self
    where
        F: Fn(Context) -> HandlerResult + Send + Sync + 'static,
    {
        self.add(name.into(), Box::new(BlockingClosure(Arc::new(handler))))
    }

    /// Adds a value that implements [`Handler`].
    pub fn stateful_handler(self, name: impl Into<String>, handler: impl Handler) -> Self {
        self.add(name.into(), Box::new(handler))
    }

    /// Adds a listener.
    pub fn listener(mut self, listener: impl Listener) -> Self {
        self.settings.listeners.0.push(Box::new(listener));
        self
    }

    /// Starts listening. Registration goes on in the background until an admin answers.
    pub async fn start(self) -> Result<Executor, Error> {
        Executor::start(self.check()?).await
    }

    /// Starts without a server, and returns the routes for you to serve.
    ///
    /// The URL at which you do so must be set with [`advertise`](Self::advertise).
    /// Keep serving them until [`Executor::shutdown`] has returned.
    ///
    /// The router is axum 0.8's. With any other server, use [`start`](Self::start).
    pub async fn mount<S>(self) -> Result<(Executor, axum::Router<S>), Error>
    where
        S: Clone + Send + Sync + 'static,
    {
        Executor::mount(self.check()?).await
    }

    /// Starts, waits for SIGTERM, SIGHUP or Ctrl-C, and then [shuts down](Executor::shutdown).
    /// A SIGHUP that the process ignores, as under `nohup`, stays ignored.
    pub async fn run_until_signal(self) -> Result<(), Error> {
        let signal = shutdown::signal().map_err(Error::io("listen for signals"))?;
        let executor = self.start().await?;
        signal.await;
        executor.shutdown().await
    }

    fn add(mut self, name: String, handler: Box<dyn DynHandler>) -> Self {
        self.settings.handlers.push((name.trim().to_owned(), handler));
        self
    }

    fn check(self) -> Result<Settings, Error> {
        let mut settings = self.settings;
        settings.labels = clean_labels(&settings.labels)?;
        if settings.outbound && settings.advertise.is_some() {
            return Err(Error::setting(
                "advertise",
                "an outbound executor has no address to advertise",
            ));
        }
        if settings.bridge.is_none() && settings.bridge_log_dir.is_some() {
            return Err(Error::setting("bridge_log_dir", "is only for a bridge"));
        }
        if settings.bridge.is_some() && self.properties.is_some() {
            let problem = "a bridge cannot use its application's settings, which name the bridge as the admin";
            return Err(Error::setting("properties", problem));
        }
        if settings.bridge.is_some() && !self.chosen.listen {
            settings.listen.set_port(BRIDGE_PORT);
        }
        settings.listens = !settings.outbound || self.chosen.listen;
        if let Some(file) = &self.properties {
            properties::apply(file, &mut settings, self.chosen)?;
        }
        if let Some(name) = &self.output_encoding {
            settings.output_encoding = logs::encoding(name)
                .map_err(|problem| Error::setting("output_encoding", problem))?;
        }
        settings.authorities = Authorities::read(self.authorities.as_deref())
            .map_err(|problem| Error::setting("tls_ca", problem))?;
        if let Some((certificate, key)) = &self.certificate_and_key {
            settings.tls = Some(tls::acceptor(certificate, key).map_err(|error| match error {
                IdentityError::Certificate(problem) => Error::setting("tls_cert", problem),
                IdentityError::Key(problem) => Error::setting("tls_key", problem),
            })?);
        }
        if settings.admins.is_empty() {
            return Err(Error::setting("admin", "at least one admin's URL is required"));
        }
        for admin in &settings.admins {
            address::check(admin).map_err(|fault| Error::setting("admin", fault.to_string()))?;
        }
        check_name("app", &settings.app)?;
        token::check(&settings.token)
            .map_err(|fault| Error::setting("token", fault.to_string()))?;
        if let Some(url) = &settings.advertise {
            address::check(url).map_err(|fault| Error::setting("advertise", fault.to_string()))?;
        }
        for (setting, limit) in [
            ("max_running", settings.limits.running),
            ("max_queued_per_job", settings.limits.queued_per_job),
        ] {
            if limit == 0 {
                return Err(Error::setting(setting, "must be at least 1"));
            }
        }
        let mut names: HashSet<_> = settings.allow_lists.names().collect();
        for (name, _) in &settings.handlers {
            check_name("handler", name)?;
            if !names.insert(name.as_str()) {
                return Err(Error::setting("handler", format!("{name:?} was added twice")));
            }
        }
        Ok(settings)
    }
}

/// The entries of a list that are not blank, trimmed.
fn entries(list: impl IntoIterator<Item = impl Into<String>>) -> impl Iterator<Item = String> {
    list.into_iter().map(|entry| entry.into().trim().to_owned()).filter(|entry| !entry.is_empty())
}

fn check_name(setting: &'static str, name: &str) -> Result<(), Error> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        Err(Error::setting(setting, format!("a name has 1 to {MAX_NAME_BYTES} bytes")))
    } else if name.contains(char::is_control) {
        Err(Error::setting(setting, format!("{name:?} contains a control character")))
    } else {
        Ok(())
    }
}

fn clean_labels(typed: &[String]) -> Result<Vec<String>, Error> {
    let clean = |label: &String| {
        let problem = format!("{label:?} is not a label such as gpu or site=berlin");
        labels::clean(label).ok_or_else(|| Error::setting("labels", problem))
    };
    let mut all = typed
        .iter()
        .filter(|label| !label.trim().is_empty())
        .map(clean)
        .collect::<Result<Vec<_>, _>>()?;
    if !all.iter().any(|label| labels::meets(label, labels::HOST)) {
        all.extend(labels::of_this_host());
    }
    if all.len() > labels::MAX_LABELS {
        return Err(Error::setting("labels", format!("more than {}", labels::MAX_LABELS)));
    }
    Ok(all)
}
