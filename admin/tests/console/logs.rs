//! A run's log on its page: following, colours, search, and reading from a place.

use anyhow::Result;
use belfry_admin::base::time::MINUTE;
use serde_json::json;

use crate::visitor::{Page, Visitor, signed_in};

/// Asks for what the page's or piece's last element asks for.
async fn next_piece(user: &mut Visitor, page: &Page) -> Result<Page> {
    let (_, tail) = page.html.rsplit_once(r#"class="tail"#).unwrap_or_default();
    let tail = Page { html: tail.to_owned(), status: 200, headers: page.headers.clone() };
    user.get(&tail.between(r#"hx-get=""#, "\"")?).await
}

fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("line {number}")).collect()
}

#[tokio::test]
async fn the_log_follows_into_a_retry_and_a_piece_is_bounded() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [executor] = rig.executors().await?;
    let run = rig.trigger(rig.job("nightly", json!({"retry": {"count": 1}})).await?).await?;
    executor.script().log = numbered(30_000);
    let mut piece = user.get("/runs/1").await?;
    piece.shows(200, &["A stock executor also kills"]);
    while !piece.html.contains("Following") {
        piece = next_piece(&mut user, &piece).await?;
        assert!(piece.html.len() < 130 << 10);
    }

    rig.finish(run, 500, "no space left").await?;
    rig.jump(MINUTE).await?;
    let retry = executor.received()[1];
    let piece = next_piece(&mut user, &piece).await?;
    piece.shows(200, &[&format!("attempt={retry}&#38;line=1&")]);

    rig.finish(retry, 500, "still no space").await?;
    belfry_admin::alarms::duties::incidents::pass(rig.node()).await?;
    let page = user.get("/runs/1").await?;
    page.shows(200, &["/incidents/1", "Attempt 2", "no space left", "still no space", "Run again"]);
    page.hides(&["every 1s"]);
    executor.crash().await?;
    next_piece(&mut user, &piece).await?.shows(200, &["cannot read the log"]);
    Ok(())
}

#[tokio::test]
async fn the_end_of_a_long_log_is_reached_without_reading_all_of_it() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [executor] = rig.executors().await?;
    rig.trigger(rig.job("nightly", json!({})).await?).await?;
    {
        let mut script = executor.script();
        (script.log, script.counts_lines, script.pages_left) = (numbered(100_000), true, Some(12));
    }
    let (mut piece, mut seen) = (user.get("/runs/1").await?, String::new());
    while !piece.html.contains("Following") {
        piece = next_piece(&mut user, &piece).await?;
        piece.hides(&["cannot read"]);
        seen.push_str(&piece.html);
    }
    assert!(seen.contains("data-cut") && seen.contains("line 100000\n"));
    Ok(())
}

#[tokio::test]
async fn colours_and_a_stock_line_break_show_and_all_else_is_text() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [executor] = rig.executors().await?;
    executor.script().log = vec!["one<br>\x1b[31m<b>two</b>\x1b[0m three".into()];
    rig.trigger(rig.job("nightly", json!({})).await?).await?;
    let page = user.get("/runs/1/live").await?;
    let piece = next_piece(&mut user, &page).await?;
    piece.shows(200, &["one\n<span class=\"fg1\">&#60;b&#62;two&#60;/b&#62;</span> three\n"]);
    Ok(())
}

#[tokio::test]
async fn a_search_covers_the_whole_log_and_a_hit_leads_to_its_place() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [executor] = rig.executors().await?;
    let mut log = numbered(3_000);
    log[0] = "first<br>second".into();
    log[2_499] = "\x1b[1mDisk\x1b[0m 已满".into();
    executor.script().log = log;
    let run = rig.trigger(rig.job("nightly", json!({})).await?).await?;
    rig.finish(run, 200, "").await?;
    let mut search = async |sought: &str| {
        let (mut piece, mut all) =
            (user.get(&format!("/runs/1?find={sought}")).await?, String::new());
        while !piece.html.contains("tail ended") {
            piece = next_piece(&mut user, &piece).await?;
            assert!(piece.html.matches("class=\"hit\"").count() <= 200);
            all.push_str(&piece.html);
        }
        anyhow::Ok(Page { html: all, ..piece })
    };
    assert_eq!(search("LINE").await?.html.matches("class=\"hit\"").count(), 2_998);
    search("nowhere").await?.shows(200, &["No line matches", "Lines searched: 3001."]);
    let hits = search("+disk+%E5%B7%B2").await?;
    hits.shows(200, &[r#"<span class="number">2501</span><span><mark>Disk 已</mark>满"#]);

    let place = user.get(&hits.between(r#"class="hit" href=""#, "#log-card")?).await?;
    place.shows(200, &["from line 2496"]);
    next_piece(&mut user, &place).await?.shows(200, &[r#"<div class="lines">line 2495"#]);
    user.get(&format!("/runs/1?find={}", "x".repeat(201))).await?.shows(422, &["find: is longer"]);
    Ok(())
}

#[tokio::test]
async fn reading_from_the_start_leaves_nothing_out() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [executor] = rig.executors().await?;
    executor.script().log = numbered(30_000);
    let run = rig.trigger(rig.job("nightly", json!({})).await?).await?;
    rig.finish(run, 200, "").await?;
    let (mut piece, mut pieces) = (user.get("/runs/1?line=1").await?, Vec::new());
    while !piece.html.contains("tail ended") {
        piece = next_piece(&mut user, &piece).await?;
        pieces.extend(piece.between(r#"<div class="lines">"#, "</div>"));
    }
    assert!(pieces.len() > 2 && pieces.iter().all(|piece| piece.len() <= 128 << 10));
    assert_eq!(pieces.concat(), numbered(30_000).join("\n") + "\n");
    Ok(())
}
