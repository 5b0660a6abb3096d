//! The demo's pool and fan-out, and the editor's fields for them.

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
