//! What makes runs wait: the demo's pool and fan-out, the editor's fields for them, and holds.

use anyhow::Result;
use serde_json::json;

use crate::{Console, ENTER};

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_pool_shows_who_holds_it_and_who_waits() -> Result<()> {
    let console = Console::start(&["--demo"]).await?;
    let (browser, url) = (&console.browser, console.server.url());
    browser.open(&format!("{url}/jobs/11")).await?;
    browser.wait_for_text("h1", "bill-tenants").await?;
    browser.click("#run-now").await?;
    browser.wait_for_text("h1", "Run").await?;
    browser.open(&format!("{url}/pools")).await?;
    browser.click("a[href='/pools/warehouse']").await?;
    browser.wait_for_text("#holders", "bill-tenants").await?;
    browser.wait_for_text("#waiters", "bill-tenants").await?;

    browser.click("#edit").await?;
    browser.evaluate("document.getElementById('slots').value = '0'").await?;
    browser.click("#submit").await?;
    browser
        .wait_for("document.getElementById('holders')?.innerText.includes('bill-') === false")
        .await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_fan_out_is_typed_in_and_shows_its_failed_item_first() -> Result<()> {
    let console =
        Console::with_script("echo \"at $BELFRY_ITEM\"; [ \"$BELFRY_ITEM\" != '<b>乙' ]").await?;
    let browser = &console.browser;
    browser.click("[value=manual]").await?;
    browser.wait_for("!document.getElementById('placing').open").await?;
    browser.click("#placing summary").await?;
    browser.type_into("#requires", "gpu").await?;
    browser.wait_for_text("#matches", "has the labels gpu").await?;
    browser.evaluate("document.getElementById('requires').value = ''").await?;
    browser.click("[name='for_each.from'][value=list]").await?;
    browser.type_into("[name='for_each.items']", "one\n<b>乙\nthree").await?;
    browser.click("#submit").await?;
    browser.click("#run-now").await?;
    browser.wait_for_text("#items", "3 / 3").await?;
    browser.wait_for_text("#attempts tbody tr", "<b>乙").await?;
    browser.type_into("#item", &format!("three{ENTER}")).await?;
    browser.wait_for_text("#attempts tbody tr", "three").await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_held_job_waits_until_its_hold_is_released() -> Result<()> {
    let console = Console::with_script("echo done").await?;
    let (browser, url) = (&console.browser, console.server.url());
    browser.click("[value=manual]").await?;
    browser.click("#submit").await?;
    browser.click("#hold").await?;
    browser.type_into("#reason", &format!("<b>升级{ENTER}")).await?;
    browser.wait_for_text("#drained", "Drained").await?;
    browser.open(&format!("{url}/jobs/1")).await?;
    browser.wait_for_text(".notice.hold", "<b>升级").await?;
    browser.click("#run-now").await?;
    browser.wait_for_text("#reason", "held by admin").await?;
    browser.open(&format!("{url}/holds/1")).await?;
    browser.wait_for_text("#waiting", "release: 1").await?;
    browser.click("#ask-release").await?;
    browser.click("#confirmed-release").await?;
    browser.wait_for_text("#live", "Nothing is held").await?;
    browser.open(&format!("{url}/runs/1")).await?;
    browser.wait_for_text("h1", "Succeeded").await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}
