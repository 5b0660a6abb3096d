//! Searching the logs of all runs.

use anyhow::Result;
use serde_json::json;

use crate::{Console, ENTER};

const FOUND: &str = "document.querySelectorAll('.found-line').length";

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_line_is_found_across_runs_and_opened() -> Result<()> {
    let source = "seq 3000; for i in $(seq 150); do echo \"<i>订单</i> 4711-$i\"; done";
    let console = Console::with_script(source).await?;
    let browser = &console.browser;
    browser.click("[value=manual]").await?;
    browser.click("#submit").await?;
    browser.click("#run-now").await?;
    browser.wait_for_text("#log .ended", "End of the log").await?;

    browser.click("nav a[href$='/logs']").await?;
    browser.type_into("#log-search [name=q]", &format!("</I> 4711{ENTER}")).await?;
    browser.wait_for_text(".found-line code", "<i>订单</i> 4711-1").await?;
    for shown in [100, 150] {
        browser.click("#found button").await?;
        browser.wait_for(&format!("{FOUND} == {shown}")).await?;
    }

    browser.click(".found-line").await?;
    browser.wait_for_text("#log", "<i>订单</i> 4711-1").await?;
    browser.wait_for_text("#log mark", "</i> 4711").await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}
