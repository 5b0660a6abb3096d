//! Clicking twice, reloading, and acting on more than a page shows.

use anyhow::Result;
use serde_json::json;

use crate::Console;

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_double_click_on_a_slow_line_acts_once_and_loses_no_secret() -> Result<()> {
    let console = Console::with_script("true").await?;
    let (browser, url) = (&console.browser, console.server.url());
    browser.click("[value=manual]").await?;
    browser.set_latency(400).await?;
    browser.double_click("#submit").await?;
    browser.wait_for("location.pathname == '/jobs/1'").await?;
    browser.double_click("#run-now").await?;
    browser.wait_for("location.pathname == '/runs/1'").await?;
    browser.wait_for_text("h1", "Succeeded").await?;
    browser.double_click("#again").await?;
    browser.wait_for("location.pathname == '/runs/2'").await?;
    browser.open(&format!("{url}/runs")).await?;
    assert_eq!(browser.evaluate("document.querySelectorAll('tbody tr').length").await?, 2);

    browser.open(&format!("{url}/users/new")).await?;
    browser.type_into("#name", "bo").await?;
    browser.double_click("#submit").await?;
    browser.wait_for("document.querySelector('.secret') != null").await?;
    let shown = "document.querySelector('.secret').textContent";
    let password = browser.evaluate(shown).await?;
    browser.reload().await?;
    assert_eq!(browser.evaluate(shown).await?, password);
    console.close().await
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn an_action_reaches_all_matches_and_a_reload_does_not_repeat_it() -> Result<()> {
    let console = Console::with_script("true").await?;
    let (browser, url) = (&console.browser, console.server.url());
    browser.click("[value=manual]").await?;
    browser.click("#submit").await?;
    browser.wait_for("location.pathname == '/jobs/1'").await?;
    for count in [1, 2, 4, 8, 16, 32] {
        browser.open(&format!("{url}/jobs")).await?;
        browser.click("#select-all").await?;
        browser.click("[formaction$='/bulk/clone']").await?;
        browser.wait_for_text("main", &format!("Done for {count} of {count}")).await?;
        browser.reload().await?;
    }
    browser.open(&format!("{url}/jobs")).await?;
    browser.type_into("[name=q]", "copy").await?;
    browser.wait_for_text("thead", "63 in all").await?;
    browser.click("#select-all").await?;
    browser.wait_for_text("#selected", "63").await?;
    browser.click("#bulk-edit").await?;
    browser.wait_for_text("h1", "jobs: 63").await?;
    browser.type_into("#owner", "支付组").await?;
    browser.click("#submit").await?;
    browser.wait_for_text("main", "Done for 63 of 63").await?;
    browser.open(&format!("{url}/jobs?owner=支付")).await?;
    browser.wait_for_text("thead", "63 in all").await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}
