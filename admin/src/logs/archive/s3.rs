//! The three calls that the log store makes to S3. It uses only the keys that it is given, and
//! never looks for others.

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::time::Duration;

use belfry_common::client::{CallError, proxies, strict_trusting};
use belfry_common::tls::Authorities;
use bytes::Bytes;
use reqwest::{ClientBuilder, RequestBuilder, StatusCode, header};
use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use url::Url;

use crate::base::{Secret, input};

const SIGNATURE_LIFETIME: Duration = Duration::from_secs(900);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct S3Settings {
    pub bucket: String,
    /// Empty, or with a slash at its end.
    pub prefix: String,
    pub region: String,
    /// `None` for Amazon's own.
    pub endpoint: Option<Url>,
    pub access_key: String,
    pub secret_key: Secret,
    pub session_token: Option<Secret>,
}

pub struct S3 {
    client: reqwest::Client,
    bucket: Bucket,
    prefix: String,
    credentials: Credentials,
}

impl S3 {
    pub fn new(settings: S3Settings, authorities: &Authorities) -> io::Result<Self> {
        let S3Settings { bucket, prefix, region, endpoint, access_key, secret_key, session_token } =
            settings;
        let (endpoint, style) = match endpoint {
            Some(endpoint) => split_endpoint(endpoint, &bucket),
            None => {
                let china = if region.starts_with("cn-") { ".cn" } else { "" };
                let url = format!("https://s3.{region}.amazonaws.com{china}")
                    .parse()
                    .map_err(io::Error::other)?;
                // Amazon's certificate does not cover a name with further dots.
                (url, if bucket.contains('.') { UrlStyle::Path } else { UrlStyle::VirtualHost })
            }
        };
        let proxies = proxies::from_environment()?;
        let client = strict_trusting(authorities, |builder| {
            proxies.into_iter().fold(
                builder.connect_timeout(CONNECT_TIMEOUT).timeout(TIMEOUT),
                ClientBuilder::proxy,
            )
        })?;
        let credentials = match session_token {
            Some(token) => Credentials::new_with_token(access_key, secret_key.0, token.0),
            None => Credentials::new(access_key, secret_key.0),
        };
        let bucket = Bucket::new(endpoint, style, bucket, region).map_err(io::Error::other)?;
        Ok(Self { client, bucket, prefix, credentials })
    }

    pub(super) async fn put(&self, name: &str, bytes: Bytes) -> io::Result<()> {
        let url = self
            .bucket
            .put_object(Some(&self.credentials), &self.key(name))
            .sign(SIGNATURE_LIFETIME);
        send(self.client.put(url).body(bytes)).await.map(drop)
    }

    pub(super) async fn get(&self, name: &str, range: Range<usize>) -> io::Result<Bytes> {
        let url = self
            .bucket
            .get_object(Some(&self.credentials), &self.key(name))
            .sign(SIGNATURE_LIFETIME);
        let bytes = send(
            self.client
                .get(url)
                .header(header::RANGE, format!("bytes={}-{}", range.start, range.end - 1)),
        )
        .await?;
        if bytes.len() == range.len() { Ok(bytes) } else { Err(ErrorKind::UnexpectedEof.into()) }
    }

    pub(super) async fn delete(&self, name: &str) -> io::Result<()> {
        let url = self
            .bucket
            .delete_object(Some(&self.credentials), &self.key(name))
            .sign(SIGNATURE_LIFETIME);
        send(self.client.delete(url)).await.map(drop)
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}

/// Most servers take the bucket in the path. For one that wants it in the host, as Alibaba's and
/// Tencent's do, the endpoint is given with it.
fn split_endpoint(mut endpoint: Url, bucket: &str) -> (Url, UrlStyle) {
    let rest = endpoint
        .domain()
        .and_then(|host| host.strip_prefix(bucket)?.strip_prefix('.'))
        .map(str::to_owned);
    let is_in_host = rest.is_some_and(|rest| endpoint.set_host(Some(&rest)).is_ok());
    (endpoint, if is_in_host { UrlStyle::VirtualHost } else { UrlStyle::Path })
}

/// No error has the URL, as that is signed.
async fn send(request: RequestBuilder) -> io::Result<Bytes> {
    let failed = |error: reqwest::Error| io::Error::other(CallError::from(error.without_url()));
    let response = request.send().await.map_err(failed)?;
    let (status, body) = (response.status(), response.bytes().await.map_err(failed)?);
    if status.is_success() {
        return Ok(body);
    }
    let text = String::from_utf8_lossy(&body);
    let code = text
        .split_once("<Code>")
        .and_then(|(_, rest)| rest.split_once('<'))
        .map_or("", |(code, _)| code);
    let kind = if status == StatusCode::NOT_FOUND && code != "NoSuchBucket" {
        ErrorKind::NotFound
    } else {
        ErrorKind::Other
    };
    Err(io::Error::new(
        kind,
        format!("it answered HTTP {} {}", status.as_u16(), input::shorten(code, 80)).trim_end(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bucket_is_in_the_path_unless_the_endpoint_has_it() {
        for (endpoint, base) in [
            ("http://127.0.0.1:9000", "http://127.0.0.1:9000/logs/"),
            ("https://logs.oss.example", "https://logs.oss.example/"),
            ("https://logstore.example", "https://logstore.example/logs/"),
        ] {
            let (endpoint, style) = split_endpoint(endpoint.parse().unwrap(), "logs");
            assert_eq!(
                Bucket::new(endpoint, style, "logs", "r").unwrap().base_url().as_str(),
                base
            );
        }
    }
}
