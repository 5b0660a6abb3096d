//! The demo's calendar and diamond, and the pages around them.

use anyhow::Result;
use jiff::civil::Weekday;
use serde_json::json;

use crate::Console;

/// The demo's jobs `close-month` and `count-sales`.
const TOP: i64 = 7;
const SIDE: i64 = 8;

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_file_adds_holidays_to_the_calendar_and_the_preview_marks_them() -> Result<()> {
    let (console, folder) = (Console::start(&["--demo"]).await?, tempfile::tempdir()?);
    let (browser, url) = (&console.browser, console.server.url());
    browser.click("nav a[href='/calendars']").await?;
    browser.click("a[href='/calendars/office']").await?;
    browser.wait_for("document.querySelectorAll('.month .holiday').length == 2").await?;
    browser.wait_for_text("#jobs", "default/close-month").await?;

    let file = folder.path().join("days.ics");
    // Past the demo's own dates, and in midweek: a holiday on a weekend would be asked about too.
    let day = jiff::Timestamp::now().in_tz("UTC")?.date().nth_weekday(6, Weekday::Wednesday)?;
    let event = format!(
        "BEGIN:VEVENT\r\nDTSTART;VALUE=DATE:{}\r\nSUMMARY:<b>假日\r\nEND:VEVENT",
        day.strftime("%Y%m%d")
    );
    // A Saturday whose title says nothing that Belfry knows.
    let doubtful =
        "BEGIN:VEVENT\r\nDTSTART;VALUE=DATE:SATURDAY\r\nSUMMARY:Työlauantai\r\nEND:VEVENT";
    let saturday = day.nth_weekday(2, Weekday::Saturday)?;
    let doubtful = doubtful.replace("SATURDAY", &saturday.strftime("%Y%m%d").to_string());
    let text = format!("\u{feff}BEGIN:VCALENDAR\r\n{event}\r\n{doubtful}\r\nEND:VCALENDAR\r\n");
    let (before, after) = text.as_bytes().split_at(text.find('假').unwrap_or_default() + 1);
    std::fs::write(&file, [before, b"\r\n ", after].concat())?;
    browser.click("#edit").await?;
    browser.type_into("#choose", &file.display().to_string()).await?;
    browser.wait_for("document.getElementById('file').value.includes('假日')").await?;
    browser.click("#read").await?;
    browser.wait_for_text(".notice", "holidays 2").await?;
    browser.wait_for_text("#titles", "Is it a make-up working day?").await?;
    browser.click("#titles tbody tr:first-child option[value=working_days]").await?;
    browser.click("#submit").await?;
    browser
        .wait_for("document.querySelector('.month .made-up[title=Työlauantai]') != null")
        .await?;
    browser
        .wait_for("document.querySelector('.month .holiday[title=\"<b>假日\"]') != null")
        .await?;

    browser.open(&format!("{url}/jobs/new")).await?;
    browser.type_into("[name='calendar.name']", "office").await?;
    browser.type_into("[name='schedule.expression']", "0 0 9 * * ?").await?;
    browser.wait_for_text("#preview", "skipped, until").await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn the_diamond_is_drawn_live_and_resumed_after_a_kill() -> Result<()> {
    let console = Console::start(&["--demo"]).await?;
    let (browser, url) = (&console.browser, console.server.url());
    let set_script = async |source: &str| {
        browser.open(&format!("{url}/jobs/{SIDE}/edit")).await?;
        browser
            .evaluate(&format!("document.getElementById('task.source').value = '{source}'"))
            .await?;
        browser.click("#submit").await?;
        browser.wait_for_text("#summary", "After its parents").await
    };
    set_script("sleep 600").await?;
    browser.open(&format!("{url}/jobs/{TOP}")).await?;
    browser.click("#run-now").await?;
    browser.wait_for_text("h1", "Run").await?;
    browser.click("#flow").await?;
    browser
        .wait_for("document.querySelector('#graph .running + .succeeded + .pending') != null")
        .await?;
    let flow = browser.evaluate("location.href").await?;
    browser.click(&format!("#node-{SIDE}")).await?;
    browser.click("#ask").await?;
    browser.click("#confirmed").await?;
    browser.wait_for_text("h1", "Killed").await?;

    set_script("true").await?;
    browser.open(flow.as_str().unwrap_or_default()).await?;
    browser.wait_for_text("#members", "its parent default/count-sales was killed").await?;
    browser.click("#ask").await?;
    browser.click("#confirmed").await?;
    browser.wait_for("document.querySelectorAll('#graph .succeeded').length == 4").await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_past_month_is_backfilled_and_looked_up_and_the_forecast_is_drawn() -> Result<()> {
    let console = Console::start(&["--demo"]).await?;
    let (browser, url) = (&console.browser, console.server.url());
    browser.open(&format!("{url}/jobs/{TOP}")).await?;
    browser.click("#backfill").await?;
    browser.type_into("#from", "2020-02-01").await?;
    browser.type_into("#to", "2020-02-29").await?;
    browser.click("#look").await?;
    browser.wait_for_text("#plan", "2020-02-28 18:00:00").await?;
    browser.click("#submit").await?;
    browser.wait_for_text("h1", "Finished").await?;

    browser.open(&format!("{url}/jobs/{TOP}")).await?;
    browser.click("#ask-time").await?;
    browser.type_into("#at", "2020-02-28 18:00").await?;
    browser.click("#submit").await?;
    browser.wait_for_text("#answer", "admin started it").await?;

    browser.open(&format!("{url}/groups/default")).await?;
    browser.click("#forecast").await?;
    browser.wait_for("document.querySelectorAll('#load .chart-bar').length >= 144").await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}
