//! The console of a real `belfry standalone`, in a real browser.

mod alarms;
mod driver;
mod forms;
mod jobs;
mod logs;
mod placing;
mod planning;
mod roles;
mod sign_on;

use anyhow::Result;
use belfry_trials::cluster::new_secret;
use belfry_trials::process::{Program, Server};
use serde_json::json;

use crate::driver::Browser;

/// WebDriver's name for the key.
const ENTER: char = '\u{e007}';
const LOG_LENGTH: &str = "document.getElementById('log').textContent.length";

struct Console {
    browser: Browser,
    server: Server,
    password: String,
}

impl Console {
    /// Signed in, on the list of jobs.
    async fn start(flags: &[&str]) -> Result<Self> {
        let password = new_secret();
        let program = Program::belfry()?
            .args(["standalone"])
            .args(flags)
            .env("BELFRY_ADMIN_PASSWORD", &password);
        let console = Self {
            server: Server::start(program).await?,
            browser: Browser::start().await?,
            password,
        };
        console.browser.open(&format!("{}/jobs", console.server.url())).await?;
        console.sign_in().await?;
        console.browser.wait_for("location.pathname == '/jobs'").await?;
        Ok(console)
    }

    /// Signed in, with a new shell job in the editor.
    async fn with_script(source: &str) -> Result<Self> {
        let console = Self::start(&[]).await?;
        let browser = &console.browser;
        browser.click("#new-job").await?;
        browser.type_into("[name=name]", "每日 <b>tick</b>").await?;
        browser.wait_for("document.getElementById('handlers').options.length > 0").await?;
        browser.click("[value=script]").await?;
        browser.type_into("[name='task.source']", source).await?;
        Ok(console)
    }

    async fn sign_in(&self) -> Result<()> {
        self.browser.type_into(".sign-in #name", "admin").await?;
        self.browser.type_into("#password", &self.password).await?;
        self.browser.click("#submit").await
    }

    async fn close(mut self) -> Result<()> {
        self.browser.quit().await?;
        self.server.process.terminate().await.map(drop)
    }
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_shell_job_is_created_fires_logs_live_and_is_killed() -> Result<()> {
    let ticking = "for i in $(seq 900); do\n  echo \"<i>tick</i> $i\"; sleep 0.2\ndone";
    let console = Console::with_script(ticking).await?;
    let browser = &console.browser;
    browser.type_into("[name='schedule.expression']", "0/2 * * * * ?").await?;
    browser.wait_for("document.querySelectorAll('#preview li').length == 5").await?;
    browser.click("[value=discard_later]").await?;
    browser.click("#submit").await?;

    browser.wait_for_text("h1", "每日 <b>tick</b>").await?;
    browser.wait_for_text("#details", "Running").await?;
    browser.click("#pause-1").await?;
    browser.wait_for_text("#summary", "Paused").await?;
    browser.open(&format!("{}/runs?job=1", console.server.url())).await?;
    browser.type_into("[name=state]", "Running").await?;
    browser.wait_for("location.search.includes('state=running')").await?;
    browser.click("tr:has(.running) a.name").await?;

    browser.wait_for_text("#log", "<i>tick</i> 1\n").await?;
    let seen = browser.evaluate(LOG_LENGTH).await?;
    browser.click("#ask").await?;
    // The question stays open while the page updates behind it.
    browser.wait_for(&format!("{LOG_LENGTH} > {seen} + 150")).await?;
    browser.click("#confirmed").await?;
    browser.wait_for_text("h1", "Killed").await?;
    browser.wait_for_text("#reason", "killed by admin").await?;
    browser.wait_for_text("#log", "End of the log").await?;
    assert_eq!(browser.complaints().await?, json!([]));

    // A session that ends during a poll leads to sign-in, and from there back.
    browser.open(&format!("{}/jobs/1", console.server.url())).await?;
    browser.forget_cookies().await?;
    console.sign_in().await?;
    browser.wait_for("location.pathname == '/jobs/1'").await?;
    console.close().await
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_large_log_stays_bounded_and_scrolled_to_its_end() -> Result<()> {
    let flood = "seq 50000; for i in $(seq 8); do sleep 1.2; seq 2500; done; echo the last line";
    let console = Console::with_script(flood).await?;
    let browser = &console.browser;
    browser.click("[value=manual]").await?;
    browser.click("#submit").await?;
    browser.click("#run-now").await?;

    browser.wait_for_text("#log .ended", "End of the log").await?;
    browser.wait_for_text("#log", "the last line\n").await?;
    browser.wait_for("log.scrollHeight - log.scrollTop - log.clientHeight < 2").await?;
    let is_bounded =
        format!("{LOG_LENGTH} < 700 * 1024 && !document.getElementById('log-cut').hidden");
    assert_eq!(browser.evaluate(&is_bounded).await?, true);

    // What the page has dropped can still be found.
    browser.type_into("#find", &format!("31415{ENTER}")).await?;
    browser.click("#log .hit").await?;
    browser.wait_for_text("#log .lines", "31414\n").await?;
    browser.wait_for_text("#log mark", "31415").await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}
