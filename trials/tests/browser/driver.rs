//! Headless Chromium, driven through ChromeDriver's WebDriver protocol.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use belfry_trials::api::http_client;
use belfry_trials::process::{Process, Program};
use belfry_trials::wait::until;
use reqwest::{Client, Method};
use serde_json::{Value, json};

/// The key under which WebDriver names an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--accept-lang=en",
    "--window-size=1280,900",
    // Chromium then ends with its driver, even if that is killed.
    "--remote-debugging-pipe",
];

pub struct Browser {
    http: Client,
    url: String,
    _driver: Process,
}

impl Browser {
    pub async fn start() -> Result<Self> {
        let program = Program::new(on_path("chromedriver")?)?.args(["--port=0"]);
        let mut driver = program.spawn()?;
        let port = driver.printed_after("started successfully on port ").await?;
        let mut flags = FLAGS.map(str::to_owned).to_vec();
        flags.push(format!("--user-data-dir={}", program.folder().display()));
        if rustix::process::geteuid().is_root() {
            flags.push("--no-sandbox".into());
        }
        let url = format!("http://127.0.0.1:{}/session", port.trim().trim_end_matches('.'));
        let mut browser = Self { http: http_client()?, url, _driver: driver };
        let wanted = json!({
            "goog:chromeOptions": {"binary": on_path("chromium")?, "args": flags},
            "goog:loggingPrefs": {"browser": "WARNING"},
        });
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}})).await?;
        browser.url += &format!("/{}", session["sessionId"].as_str().context("no session id")?);
        Ok(browser)
    }

    pub async fn open(&self, url: &str) -> Result<()> {
        self.post("/url", json!({"url": url})).await.map(drop)
    }

    pub async fn click(&self, selector: &str) -> Result<()> {
        let path = format!("{}/click", self.element(selector).await?);
        // The driver's own scrolling may leave it under a sticky bar.
        let found = format!("document.querySelector({})", json!(selector));
        self.evaluate(&format!("{found}.scrollIntoView({{block: 'center'}})")).await?;
        self.post(&path, json!({})).await.map(drop)
    }

    /// Two clicks, the second while the first one's request is on its way.
    pub async fn double_click(&self, selector: &str) -> Result<()> {
        let found = format!("document.querySelector({})", json!(selector));
        self.element(selector).await?;
        let click = format!("{found}?.click()");
        self.evaluate(&format!("[0, 100].map(delay => setTimeout(() => {click}, delay))")).await?;
        Ok(())
    }

    pub async fn set_latency(&self, milliseconds: u32) -> Result<()> {
        let conditions = json!({"latency": milliseconds, "throughput": 100 << 20});
        self.post("/chromium/network_conditions", json!({"network_conditions": conditions}))
            .await?;
        Ok(())
    }

    pub async fn reload(&self) -> Result<()> {
        self.post("/refresh", json!({})).await.map(drop)
    }

    pub async fn type_into(&self, selector: &str, text: &str) -> Result<()> {
        let path = format!("{}/value", self.element(selector).await?);
        self.post(&path, json!({"text": text})).await.map(drop)
    }

    pub async fn evaluate(&self, expression: &str) -> Result<Value> {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
            .await
    }

    pub async fn wait_for(&self, condition: &str) -> Result<()> {
        until(condition, async || Ok((self.evaluate(condition).await? == true).then_some(()))).await
    }

    pub async fn wait_for_text(&self, selector: &str, text: &str) -> Result<()> {
        let (selector, text) = (json!(selector), json!(text));
        self.wait_for(&format!("document.querySelector({selector})?.textContent.includes({text})"))
            .await
    }

    pub async fn forget_cookies(&self) -> Result<()> {
        self.call(Method::DELETE, "/cookie", json!({})).await.map(drop)
    }

    /// The warnings and errors in the browser's console since the last call.
    pub async fn complaints(&self) -> Result<Value> {
        self.post("/se/log", json!({"type": "browser"})).await
    }

    pub async fn quit(self) -> Result<()> {
        self.call(Method::DELETE, "", json!({})).await.map(drop)
    }

    async fn element(&self, selector: &str) -> Result<String> {
        let query = json!({"using": "css selector", "value": selector});
        until(selector, async || {
            let found = self.post("/elements", query.clone()).await?;
            Ok(found[0][ELEMENT].as_str().map(|id| format!("/element/{id}")))
        })
        .await
    }

    async fn post(&self, path: &str, body: Value) -> Result<Value> {
        self.call(Method::POST, path, body).await
    }

    async fn call(&self, method: Method, path: &str, body: Value) -> Result<Value> {
        let response =
            self.http.request(method, format!("{}{path}", self.url)).json(&body).send().await?;
        let status = response.status();
        let value = response.json::<Value>().await?["value"].take();
        ensure!(status.is_success(), "{path} {body}: {}", value["message"]);
        Ok(value)
    }
}

fn on_path(name: &str) -> Result<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let found =
        env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    found.with_context(|| format!("{name} is not on PATH"))
}
