//! Editing jobs and their scripts.

use anyhow::Result;
use serde_json::json;

use crate::Console;

const EDITOR: &str = "document.querySelector('.CodeMirror')?.CodeMirror";
// WebDriver's names for keys. A modifier stays down until `RELEASE`.
const TAB: char = '\u{e004}';
const ENTER: char = '\u{e007}';
const CONTROL: char = '\u{e009}';
const ESCAPE: char = '\u{e00c}';
const RELEASE: char = '\u{e000}';

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_script_is_edited_by_keyboard_run_and_rolled_back() -> Result<()> {
    let console = Console::with_script("echo first").await?;
    let browser = &console.browser;
    browser.click("[value=manual]").await?;
    browser.click("#submit").await?;
    browser.click("#script").await?;
    browser.wait_for_text(".cm-builtin", "echo").await?;

    let keys = format!(
        "{CONTROL}a{RELEASE}if true; then{ENTER}{TAB}echo second $((6*7)); fi{ESCAPE}{TAB}"
    );
    browser.type_into(".CodeMirror textarea", &keys).await?;
    browser.wait_for("document.activeElement.id == 'remark'").await?;
    browser.type_into("#remark", "改为 <b>second</b>").await?;
    browser.click("#save-and-run").await?;
    browser.wait_for_text("#trial", "second 42\n").await?;
    browser.wait_for_text("#trial", "Succeeded").await?;
    browser.wait_for_text("#revision-2", "改为 <b>second</b>").await?;
    let typed = "if true; then\n    echo second $((6*7)); fi";
    assert_eq!(browser.evaluate(&format!("{EDITOR}.getValue()")).await?, typed);

    browser.click("#revision-1 .back").await?;
    browser.wait_for_text(".hunk .added", "echo first").await?;
    browser.click("#roll-back").await?;
    browser.wait_for(&format!("{EDITOR}?.getValue() == 'echo first'")).await?;
    browser.wait_for_text("#revision-3", "back to revision 1").await?;

    for (language, mode) in [
        ("python", "python"),
        ("python2", "python"),
        ("node", "javascript"),
        ("php", "clike"),
        ("powershell", "powershell"),
        ("groovy", "groovy"),
    ] {
        browser.click(&format!("option[value={language}]")).await?;
        browser.wait_for(&format!("{EDITOR}.getMode().name == '{mode}'")).await?;
    }
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_job_is_edited_cloned_and_paused_with_its_copy() -> Result<()> {
    let console = Console::with_script("true").await?;
    let browser = &console.browser;
    browser.click("[value=manual]").await?;
    browser.click("#submit").await?;
    browser.click("#edit").await?;
    browser.click("[value=cron]").await?;
    browser.type_into("[name='schedule.expression']", "0/2 * * * * ?").await?;
    browser.wait_for_text("#preview", "Every 2 seconds").await?;
    browser.type_into("#remark", "now on a schedule").await?;
    browser.click("#submit").await?;
    browser.wait_for_text("#versions", "now on a schedule").await?;

    browser.open(&format!("{}/jobs", console.server.url())).await?;
    browser.click("#job-1 .more").await?;
    browser.click("#more-1 a[href$=clone]").await?;
    browser.click("#enabled").await?;
    browser.click("#submit").await?;
    browser.wait_for_text("h1", "-copy").await?;

    browser.open(&format!("{}/jobs", console.server.url())).await?;
    browser.click("#select-all").await?;
    // The selection outlasts an update of the list.
    let marks = "document.querySelectorAll('.strip a').length";
    let before = browser.evaluate(marks).await?;
    browser.wait_for(&format!("{marks} > {before}")).await?;
    browser.wait_for_text("#selected", "2").await?;
    browser.click("#bulk-pause").await?;
    browser.wait_for_text("main", "Done for 2 of 2").await?;
    browser.click("#back").await?;
    browser.wait_for("document.querySelectorAll('.state.paused').length == 2").await?;

    // A job that a filter hides is no longer selected.
    browser.click("#select-all").await?;
    browser.type_into("[name=q]", "COPY").await?;
    browser.wait_for_text("thead", "1 in all").await?;
    browser.wait_for_text("#selected", "1").await?;
    browser.wait_for("location.search.includes('q=COPY')").await?;
    assert_eq!(browser.complaints().await?, json!([]));
    console.close().await
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn a_script_outlasts_its_session_and_saving_keeps_the_cursor() -> Result<()> {
    let console = Console::with_script("echo first").await?;
    let browser = &console.browser;
    browser.click("[value=manual]").await?;
    browser.click("#submit").await?;
    browser.click("#script").await?;
    browser.wait_for_text(".cm-builtin", "echo").await?;
    browser.forget_cookies().await?;
    let save = format!("{CONTROL}s{RELEASE}");
    browser.type_into(".CodeMirror textarea", &format!("# one{ENTER}{save}")).await?;
    browser.wait_for_text("[role=alert]", "session had ended").await?;
    console.sign_in().await?;
    browser.wait_for_text("#typed", "# one").await?;
    browser.click("#confirmed").await?;
    browser.wait_for_text("#saved", "revision 2").await?;
    browser.wait_for(&format!("{EDITOR}?.hasFocus() && {EDITOR}.getCursor().line == 1")).await?;
    assert_eq!(browser.evaluate(&format!("{EDITOR}.getValue()")).await?, "# one\necho first");
    console.close().await
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH"]
async fn going_back_to_the_editor_shows_what_is_stored_now() -> Result<()> {
    let console = Console::with_script("true").await?;
    let browser = &console.browser;
    browser.click("[value=manual]").await?;
    browser.click("#submit").await?;
    browser.click("#edit").await?;
    browser.type_into("#params", "mine").await?;
    browser.click("#submit").await?;
    browser.click("#edit").await?;
    browser.type_into("#params", &format!("{CONTROL}a{RELEASE}theirs")).await?;
    browser.click("#submit").await?;
    browser.wait_for_text(".source", "theirs").await?;
    browser.evaluate("history.go(-3)").await?;
    // A browser may instead bring the whole old page back, whose save is then a conflict.
    let shown =
        "['params', 'revision'].map(name => document.querySelector(`[name=${name}]`)?.value)";
    browser.wait_for(&format!("['theirs,3', 'mine,1'].includes({shown}.join())")).await?;
    console.close().await
}
