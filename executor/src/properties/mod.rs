//! Settings from the `xxl.job.*` keys of a Java application's Spring configuration.

mod profiles;
mod syntax;
#[cfg(test)]
mod tests;
mod values;

use std::net::Ipv6Addr;
use std::path::Path;

use belfry_common::{address, token};
use url::Host;

use self::syntax::relaxed;
use self::values::Values;
use crate::Error;
use crate::builder::{Chosen, Settings};

const PREFIX: &str = "xxl";
const ADMINS: &str = "xxl.job.admin.addresses";
/// Up to 2.4, up to 3.4, and from 3.5.
const TOKENS: [&str; 3] =
    ["xxl.job.accessToken", "xxl.job.admin.accessToken", "xxl.job.executor.accessToken"];
const APP: &str = "xxl.job.executor.appname";
const ADDRESS: &str = "xxl.job.executor.address";
const IP: &str = "xxl.job.executor.ip";
const PORT: &str = "xxl.job.executor.port";
const LOG_PATH: &str = "xxl.job.executor.logpath";
const LOG_DAYS: &str = "xxl.job.executor.logretentiondays";
const ENABLED: &str = "xxl.job.executor.enabled";
/// Known, and without effect here. A file never turns scripts on.
const UNUSED: [&str; 3] =
    ["xxl.job.admin.timeout", "xxl.job.executor.excludedpackage", "xxl.job.executor.glueenabled"];
/// These bring in settings from elsewhere.
const IMPORTS: [&str; 2] = ["spring.config.import", "spring.cloud.nacos.config.server-addr"];
/// With fewer days, Java's executor keeps its logs for ever.
const MIN_LOG_DAYS: u32 = 3;

/// Fills in the settings that were not chosen otherwise. Only their keys are evaluated.
pub fn apply(path: &Path, settings: &mut Settings, chosen: Chosen) -> Result<(), Error> {
    profiles::load(path, |name| std::env::var(name).ok())
        .and_then(|file| fill(&file, settings, chosen))
        .map_err(|problem| Error::setting("properties", format!("{}: {problem}", path.display())))
}

fn fill(file: &Values, settings: &mut Settings, chosen: Chosen) -> Result<(), String> {
    review_keys(file);
    if let Some(enabled) = file.get(ENABLED)?
        && !["true", "on", "yes", "1"].contains(&enabled.to_lowercase().as_str())
    {
        return Err(file.blame(ENABLED, format!("it is {enabled:?}, so no executor is started")));
    }
    if settings.admins.is_empty() {
        settings.admins = admins(file)?;
    }
    if settings.app.is_empty() {
        settings.app = required(file, APP)?;
    }
    if settings.token.is_empty() {
        settings.token = access_token(file)?;
    }
    if settings.advertise.is_none() {
        match file.get(ADDRESS)? {
            Some(url) => {
                address::check(&url).map_err(|cause| file.blame(ADDRESS, cause))?;
                settings.advertise_at(&url);
            }
            None => {
                let host = file.get(IP)?.as_deref().map(host).transpose();
                settings.advertised_host = host.map_err(|cause| file.blame(IP, cause))?;
            }
        }
    }
    if !chosen.listen
        && let Some(port) = number(file, PORT)?
    {
        let too_high = |_| file.blame(PORT, format!("{port} is above 65535"));
        settings.listen.set_port(port.try_into().map_err(too_high)?);
    }
    if !chosen.data_dir
        && let Some(log_path) = file.get(LOG_PATH)?
    {
        // A folder of its own, so that neither executor's retention touches the other's logs.
        settings.data_dir = Path::new(&log_path).join("belfry");
    }
    if !chosen.log_retention_days
        && let Some(days) = number(file, LOG_DAYS)?
    {
        settings.retention.days = (days >= MIN_LOG_DAYS).then_some(days);
    }
    Ok(())
}

fn review_keys(file: &Values) {
    let used = [ADMINS, APP, ADDRESS, IP, PORT, LOG_PATH, LOG_DAYS, ENABLED];
    for key in file.keys() {
        let is_among = |keys: &[&str]| keys.iter().any(|other| relaxed(other) == relaxed(key));
        if is_among(&IMPORTS) {
            tracing::warn!("the properties have {key}, but nothing is read from there");
        } else if key.starts_with(PREFIX) && !is_among(&[&used[..], &TOKENS, &UNUSED].concat()) {
            tracing::warn!("the properties have the unknown key {key}, which is ignored");
        }
    }
}

fn required(file: &Values, key: &str) -> Result<String, String> {
    let cause = match file.keys().any(|key| key.starts_with("xxl.")) {
        true => "it is missing or blank",
        false => {
            "it is missing, like all xxl.job keys. A YAML file's name must end in .yml or \
                  .yaml, and SPRING_PROFILES_ACTIVE chooses among profiles"
        }
    };
    file.get(key)?.ok_or_else(|| file.blame(key, cause))
}

fn admins(file: &Values) -> Result<Vec<String>, String> {
    let list = required(file, ADMINS)?;
    let urls = list.split(',').map(str::trim).filter(|url| !url.is_empty());
    urls.map(|url| address::check(url).map(|()| url.to_owned()))
        .collect::<Result<_, _>>()
        .map_err(|cause| file.blame(ADMINS, cause))
}

fn access_token(file: &Values) -> Result<String, String> {
    let mut found: Option<(&str, String)> = None;
    for key in TOKENS {
        let Some(value) = file.get(key)? else { continue };
        token::check(&value).map_err(|cause| file.blame(key, cause))?;
        if let Some((other, _)) = found.filter(|(_, other)| *other != value) {
            return Err(
                file.blame(key, format!("it differs from {other}; remove the one not in use"))
            );
        }
        found = Some((key, value));
    }
    found.map(|(_, value)| value).ok_or_else(|| {
        format!("{}: all are missing or blank, and a token is required", TOKENS.join(", "))
    })
}

/// As it is written in a URL.
fn host(text: &str) -> Result<String, String> {
    let host = text.parse::<Ipv6Addr>().map(Host::Ipv6).or_else(|_| Host::parse(text));
    host.map(|host| host.to_string()).map_err(|_| format!("{text:?} is not a host"))
}

/// A negative number means what 0 does.
fn number(file: &Values, key: &str) -> Result<Option<u32>, String> {
    let parse = |text: String| match text.parse::<i32>() {
        Ok(number) => Ok(number.max(0).unsigned_abs()),
        Err(_) => Err(file.blame(key, format!("{text:?} is not a whole number of 32 bits"))),
    };
    file.get(key)?.map(parse).transpose()
}
