//! The flags of the log store.

use std::path::Path;
use std::sync::Arc;

use belfry_common::address;
use belfry_common::tls::Authorities;

use super::options::given;
use crate::base::time::DAY;
use crate::base::{Invalid, Millis, Secret, input};
use crate::logs::archive::{LogStore, Objects, S3, S3Settings};

const FLAG: &str = "--log-store";

#[derive(clap::Args)]
#[command(next_help_heading = "Log store")]
#[group(id = "log_store_flags")]
pub struct Flags {
    /// Keep the logs of all runs in file://DIR or s3://BUCKET/PREFIX
    #[arg(long, value_name = "URL")]
    log_store: Option<String>,
    /// How long they are kept there; 0 keeps them for ever
    #[arg(long, value_name = "DAYS", default_value_t = LogStore::DEFAULT_RETENTION_DAYS)]
    log_store_retention_days: u32,
    /// The S3 server [default: AWS_ENDPOINT_URL, or else Amazon's]
    #[arg(long, value_name = "URL")]
    log_store_endpoint: Option<String>,
    /// Its region [default: AWS_REGION, or else us-east-1]
    #[arg(long, value_name = "NAME")]
    log_store_region: Option<String>,
    /// [default: AWS_ACCESS_KEY_ID]
    #[arg(long, value_name = "KEY", hide_env_values = true)]
    log_store_access_key: Option<String>,
    /// [default: AWS_SECRET_ACCESS_KEY]
    #[arg(long, value_name = "KEY", hide_env_values = true)]
    log_store_secret_key: Option<String>,
}

impl Flags {
    pub fn settings(&self, authorities: &Authorities) -> Result<Option<Arc<LogStore>>, Invalid> {
        let Some(url) = given(&self.log_store) else { return Ok(None) };
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let objects = match scheme.to_ascii_lowercase().as_str() {
            "file" if !rest.is_empty() => Objects::in_folder(Path::new(rest)).map_err(|error| {
                Invalid::untranslated(FLAG, format!("cannot create {rest}: {error}"))
            })?,
            "s3" => {
                let s3 = S3::new(self.s3(rest)?, authorities)
                    .map_err(|error| Invalid::untranslated(FLAG, error))?;
                Objects::S3(Box::new(s3))
            }
            _ => {
                return Err(Invalid::untranslated(
                    FLAG,
                    "must be file://DIR or s3://BUCKET/PREFIX",
                ));
            }
        };
        let retention =
            Some(Millis::from(self.log_store_retention_days) * DAY).filter(|&time| time > 0);
        Ok(Some(Arc::new(LogStore::new(objects, retention))))
    }

    fn s3(&self, place: &str) -> Result<S3Settings, Invalid> {
        let (bucket, prefix) = place.split_once('/').unwrap_or((place, ""));
        let is_plain = |name: &str| {
            !name.is_empty()
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
        };
        // Not quoted, in case a key was typed into it.
        if !is_plain(bucket)
            || prefix.contains(['?', '#'])
            || prefix.split('/').any(|part| part == "." || part == "..")
        {
            return Err(Invalid::untranslated(
                FLAG,
                "must be s3://BUCKET/PREFIX; the endpoint and the keys have flags of their own",
            ));
        }
        let region = or_variable(&self.log_store_region, &["AWS_REGION", "AWS_DEFAULT_REGION"])
            .unwrap_or("us-east-1".into());
        if !is_plain(&region) {
            return Err(Invalid::untranslated(
                "--log-store-region",
                format!("{} is no region's name", input::quote(&region)),
            ));
        }
        let endpoint = or_variable(
            &self.log_store_endpoint,
            &["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"],
        );
        endpoint
            .as_deref()
            .map_or(Ok(()), address::check)
            .map_err(|cause| Invalid::untranslated("--log-store-endpoint", cause))?;
        let key = |flag, value, variable| {
            or_variable(value, &[variable]).ok_or_else(|| {
                Invalid::untranslated(flag, format!("is required for S3, unless {variable} is set"))
            })
        };
        // It belongs to the keys in the environment.
        let session_token = or_variable(&None, &["AWS_SESSION_TOKEN"])
            .filter(|_| given(&self.log_store_access_key).is_none());
        Ok(S3Settings {
            bucket: bucket.to_owned(),
            prefix: prefix
                .split('/')
                .filter(|part| !part.is_empty())
                .map(|part| format!("{part}/"))
                .collect(),
            region,
            endpoint: endpoint.and_then(|endpoint| endpoint.parse().ok()),
            access_key: key(
                "--log-store-access-key",
                &self.log_store_access_key,
                "AWS_ACCESS_KEY_ID",
            )?,
            secret_key: Secret(key(
                "--log-store-secret-key",
                &self.log_store_secret_key,
                "AWS_SECRET_ACCESS_KEY",
            )?),
            session_token: session_token.map(Secret),
        })
    }
}

fn or_variable(flag: &Option<String>, variables: &[&str]) -> Option<String> {
    let variable = |name: &&str| given(&std::env::var(name).ok()).map(str::to_owned);
    given(flag).map(str::to_owned).or_else(|| variables.iter().find_map(variable))
}
