//! Someone who is signed in to the console, and times its pages.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use reqwest::{Client, header, redirect};
use url::form_urlencoded::Serializer;

use crate::wait::PATIENCE;

pub struct Visitor {
    client: Client,
    url: String,
    cookie: String,
}

pub struct Timing {
    pub median: Duration,
    pub worst: Duration,
}

impl Visitor {
    pub async fn sign_in(url: &str, name: &str, password: &str) -> Result<Self> {
        let client = Client::builder().no_proxy().redirect(redirect::Policy::none());
        let client = client.timeout(PATIENCE).build()?;
        let form = Serializer::new(String::new())
            .extend_pairs([("name", name), ("password", password)])
            .finish();
        let request = client.post(format!("{url}/sign-in")).body(form);
        let reply = request
            .header(header::CONTENT_TYPE, "application/x-www-form-urlencoded")
            .send()
            .await?;
        let cookie = reply.headers().get(header::SET_COOKIE);
        let cookie =
            cookie.with_context(|| format!("{name} cannot sign in: {}", reply.status()))?;
        let cookie = cookie.to_str()?.split(';').next().unwrap_or_default().to_owned();
        Ok(Self { client, url: url.to_owned(), cookie })
    }

    pub async fn page(&self, path: &str) -> Result<String> {
        let request =
            self.client.get(format!("{}{path}", self.url)).header(header::COOKIE, &self.cookie);
        let reply = request.send().await?;
        ensure!(reply.status() == 200, "{path} answered {}", reply.status());
        Ok(reply.text().await?)
    }

    /// From sending each request until its last byte. The first, with cold caches, counts too.
    pub async fn time(&self, path: &str, requests: u32) -> Result<Timing> {
        let mut times = Vec::new();
        for _ in 0..requests {
            let request = self.client.get(format!("{}{path}", self.url));
            let start = Instant::now();
            let reply = request.header(header::COOKIE, &self.cookie).send().await?;
            let status = reply.status();
            reply.bytes().await?;
            times.push(start.elapsed());
            ensure!(status == 200, "{path} answered {status}");
        }
        times.sort_unstable();
        Ok(Timing { median: times[times.len() / 2], worst: times[times.len() - 1] })
    }
}
