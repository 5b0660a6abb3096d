//! The flags that several commands share.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Context;
use belfry_common::tls::{Authorities, TlsAcceptor};
use belfry_common::{address, token};
use jiff::tz::TimeZone;
use tokio::net::TcpListener;

use crate::alarms::channel::check_url;
use crate::alarms::senders::mail::Mailer;
use crate::base::Secret;
use crate::base::proxies::TrustedProxies;
use crate::base::time::{self, DAY, SECOND};
use crate::base::zones::{self, host};
use crate::base::{Invalid, Millis, input};
use crate::db::Store;
use crate::db::keys::KeyRing;
use crate::jobs::alarm;
use crate::node::Settings;
use crate::texts::Text;

pub const DEFAULT_DATA_DIR: &str = "belfry-data";
pub const DATABASE_FILE: &str = "belfry.db";

#[derive(clap::Args)]
pub struct Database {
    /// sqlite://FILE, postgres://USER:PASSWORD@HOST/NAME or mysql://USER:PASSWORD@HOST/NAME
    #[arg(long, value_name = "URL", hide_env_values = true)]
    #[arg(default_value_t = format!("sqlite://{DEFAULT_DATA_DIR}/{DATABASE_FILE}"))]
    pub database_url: String,
    #[command(flatten)]
    pub key: Key,
}

impl Database {
    pub async fn open(&self) -> anyhow::Result<Store> {
        Ok(Store::open_with_keys(&self.database_url, self.key.ring()?).await?)
    }
}

#[derive(clap::Args)]
pub struct Key {
    /// The key that encrypts secrets, from `openssl rand -hex 32`; NEW,OLD to rotate it [default: on SQLite, a file beside the database]
    #[arg(long, value_name = "KEY", hide_env_values = true)]
    secret_key: Option<String>,
}

impl Key {
    pub fn ring(&self) -> Result<KeyRing, Invalid> {
        given(&self.secret_key)
            .map_or(Ok(KeyRing::default()), |text| KeyRing::parse("--secret-key", text))
    }
}

#[derive(clap::Args)]
pub struct Admin {
    /// The address and port to serve on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Begin with a hold on everything, as is needed after a restore of the database
    #[arg(long)]
    hold: bool,
    /// The URL at which people reach the console, for links [default: the listening address]
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// The proxies whose X-Forwarded-For names the client: addresses or networks, such as 10.0.0.0/8,::1
    #[arg(long, value_name = "LIST")]
    trusted_proxies: Option<String>,
    /// Also trust executors, mail servers, webhooks and directories whose certificates the authorities in this PEM file have signed
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// A token that the executors of all groups may use; with it, registering creates the group
    #[arg(long, value_name = "TOKEN", hide_env_values = true)]
    access_token: Option<String>,
    /// The password of the first user, `admin` [default: generated, and shown once]
    #[arg(long, value_name = "PASSWORD", hide_env_values = true)]
    admin_password: Option<String>,
    /// The server for alarm mail: smtp://HOST:25, smtp://USER:PASSWORD@HOST:587?tls=required or smtps://…
    #[arg(long, value_name = "URL", hide_env_values = true)]
    smtp_url: Option<String>,
    /// The sender of alarm mail
    #[arg(long, value_name = "ADDRESS")]
    mail_from: Option<String>,
    /// The language of alarms, unless their channel names one: en or zh
    #[arg(long, value_name = "LANGUAGE")]
    alarm_language: Option<String>,
    /// How often an open incident is reminded of, unless its job says otherwise; 0 for never
    #[arg(long, value_name = "SECONDS")]
    #[arg(default_value_t = Settings::DEFAULT_REMIND_SECONDS)]
    alarm_remind_seconds: u32,
    /// A monitor that this admin calls with GET for as long as it does its work
    #[arg(long, value_name = "URL", hide_env_values = true)]
    heartbeat_url: Option<String>,
    /// How often that monitor is called
    #[arg(long, value_name = "SECONDS")]
    #[arg(default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=86_400))]
    heartbeat_seconds: u32,
    /// The zone of a cron schedule that is saved without one [default: this host's]
    #[arg(long, value_name = "ZONE")]
    default_zone: Option<String>,
    /// How long ended runs are kept; 0 keeps them for ever
    #[arg(long, value_name = "DAYS")]
    #[arg(default_value_t = Settings::DEFAULT_RETENTION_DAYS)]
    retention_days: u32,
    /// How long a due run waits for an executor before it fails
    #[arg(long, value_name = "SECONDS")]
    #[arg(default_value_t = Settings::DEFAULT_EXECUTOR_WAIT_SECONDS)]
    executor_wait_seconds: u32,
    /// How much of an attempt's log is copied into the database, from 1 to 4096
    #[arg(long, value_name = "KIB")]
    #[arg(default_value_t = Settings::DEFAULT_LOG_COPY_KIB, value_parser = clap::value_parser!(u16).range(1..=4_096))]
    log_copy_kib: u16,
    #[command(flatten)]
    sign_on: super::sign_on::Flags,
    #[command(flatten)]
    log_store: super::log_store::Flags,
}

/// An empty variable, as compose files and unit files leave them, counts as unset.
pub fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(input::trim).filter(|value| !value.is_empty())
}

/// The zone that `flag` names, or else the admin's default if it is set here, or else the host's.
pub fn zone_or_host(flag: &str, name: &Option<String>) -> Result<TimeZone, Invalid> {
    let default = std::env::var("BELFRY_DEFAULT_ZONE").ok();
    match given(name).or(given(&default)) {
        Some(name) => time::zone(name),
        None => host::zone().map_err(|cause| {
            Text::plain(format!("is required, as this host's zone is unclear: {cause}"))
        }),
    }
    .map_err(|cause| Invalid::new(flag, cause))
}

/// The stored jobs have their zones, so an admin starts even if it has no default.
fn default_zone(name: &Option<String>) -> Result<TimeZone, Invalid> {
    let zone = match given(name) {
        Some(_) => zone_or_host("--default-zone", name)?,
        None => host::zone().unwrap_or_else(|cause| {
            tracing::warn!(
                "this host's time zone is unclear: {cause}. Until --default-zone is set, times are \
                 shown in UTC, and a time without a zone is refused"
            );
            TimeZone::unknown()
        }),
    };
    tracing::info!(default = zone.iana_name(), rules = zones::version(), "time zones");
    Ok(zone)
}

impl Admin {
    pub fn admin_password(&self) -> Option<&str> {
        given(&self.admin_password)
    }

    /// Checks every flag and takes the port, before anything is stored.
    pub async fn prepare(
        &self,
        tls: Option<TlsAcceptor>,
    ) -> anyhow::Result<(Settings, TcpListener)> {
        let mut settings = Settings { tls, starts_held: self.hold, ..self.settings()? };
        let listen = input::trim(&self.listen);
        let addresses: Vec<_> = tokio::net::lookup_host(listen)
            .await
            .map_err(|error| {
                let cause = format!(
                    "{} is not an address such as 127.0.0.1:8080: {error}",
                    input::quote(listen)
                );
                Invalid::untranslated("--listen", cause)
            })?
            .collect();
        let listener = TcpListener::bind(addresses.as_slice())
            .await
            .with_context(|| format!("cannot listen on {listen} (choose another with --listen)"))?;
        if settings.public_url.is_empty() {
            let address = listener.local_addr()?;
            settings.public_url = local_url(&settings, address);
            if address.ip().is_unspecified() {
                tracing::warn!(
                    "links in alarms will lead to {}; set --public-url",
                    settings.public_url
                );
            }
        }
        Ok((settings, listener))
    }

    fn settings(&self) -> Result<Settings, Invalid> {
        let (public_url, shared_token) = (given(&self.public_url), given(&self.access_token));
        public_url
            .map_or(Ok(()), address::check)
            .map_err(|cause| Invalid::untranslated("--public-url", cause))?;
        shared_token
            .map_or(Ok(()), token::check)
            .map_err(|cause| Invalid::untranslated("--access-token", cause))?;
        let heartbeat_url = given(&self.heartbeat_url);
        heartbeat_url.map_or(Ok(()), |url| check_url("--heartbeat-url", url))?;
        alarm::check_reminder("--alarm-remind-seconds", self.alarm_remind_seconds)?;
        let language = given(&self.alarm_language).map(str::parse).transpose();
        let authorities = Authorities::read(self.tls_ca.as_deref())
            .map_err(|cause| Invalid::untranslated("--tls-ca", cause))?;
        Ok(Settings {
            alarm_language: language
                .map_err(|cause| Invalid::new("--alarm-language", cause))?
                .unwrap_or_default(),
            remind_after: Some(Millis::from(self.alarm_remind_seconds) * SECOND)
                .filter(|&time| time > 0),
            heartbeat: heartbeat_url
                .map(|url| (Secret(url.to_owned()), Millis::from(self.heartbeat_seconds) * SECOND)),
            default_zone: default_zone(&self.default_zone)?,
            trusted_proxies: TrustedProxies::parse(
                given(&self.trusted_proxies).unwrap_or_default(),
            )
            .map_err(|cause| Invalid::untranslated("--trusted-proxies", cause))?,
            shared_token: shared_token.map(str::to_owned),
            mailer: match (given(&self.smtp_url), given(&self.mail_from)) {
                (Some(url), Some(from)) => Some(Mailer::new(url, from, &authorities)?),
                (Some(_), None) => {
                    return Err(Invalid::untranslated(
                        "--mail-from",
                        "is required with --smtp-url",
                    ));
                }
                (None, _) => None,
            },
            sign_on: self.sign_on.settings(&authorities)?,
            log_store: self.log_store.settings(&authorities)?,
            authorities,
            retention: Some(Millis::from(self.retention_days) * DAY).filter(|&time| time > 0),
            executor_wait: Millis::from(self.executor_wait_seconds) * SECOND,
            log_copy_bytes: usize::from(self.log_copy_kib) << 10,
            ..Settings::new(public_url.unwrap_or_default().trim_end_matches('/').to_owned())
        })
    }
}

/// How this host reaches what listens on `address`.
pub fn local_url(settings: &Settings, address: SocketAddr) -> String {
    let address = belfry_common::health::reachable(address);
    format!("{}://{address}", if settings.tls.is_some() { "https" } else { "http" })
}
