//! What holds for every form of the console. `routes.rs` sees to it that each has a rule.

use anyhow::{Context, Result, ensure};
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::json;
use url::form_urlencoded;

use crate::rig::{Rig, id, items};
use crate::route_rules::{Fixture, Request, Rule, rules};
use crate::visitor::{PASSWORD, Page, Visitor};

/// They only end the session, which the second sending needs. They have tests of their own below.
const END_THE_SESSION: [&str; 2] = ["/account", "/sign-out"];

/// Each editor of a stored object, with one person's input and another's.
const EDITORS: [(&str, &str, &str); 8] = [
    ("/pools/{name}/edit", "slots=7", "slots=8"),
    ("/jobs/{id}/edit", "owner=theirs", "owner=mine"),
    ("/jobs/{id}/script", "run=&task.source=theirs", "run=&task.source=mine"),
    ("/groups/{app}/edit", "title=theirs", "title=mine"),
    ("/channels/{id}/edit", "name=theirs", "name=mine"),
    ("/calendars/{name}/edit", "description=theirs", "description=mine"),
    ("/users/{id}", "role.1=editor", "role.1=operator"),
    ("/role-mappings/{id}", "directory_group=theirs", "directory_group=mine"),
];

/// The other pages that post to themselves. They make or start something, and overwrite nothing.
/// A secret's page cannot show either value, and has its own test of a clash.
const NOT_EDITORS: [&str; 16] = [
    "/holds/new",
    "/pools/_new",
    "/groups/{app}/labels",
    "/jobs/{id}/webhook",
    "/groups/{app}/secrets",
    "/role-mappings/new",
    "/jobs/new",
    "/jobs/{id}/trigger",
    "/jobs/{id}/backfill",
    "/channels/new",
    "/groups/_new",
    "/calendars/_new",
    "/users/new",
    "/runs/clear",
    "/tokens",
    "/account",
];

fn forms() -> Result<Vec<Rule>> {
    let is_walked = |rule: &Rule| rule.is_a_form() && !END_THE_SESSION.contains(&&*rule.path);
    Ok(rules()?.into_iter().filter(is_walked).collect())
}

async fn send(visitor: &mut Visitor, path: &str, input: &str) -> Result<Page> {
    let fields = Vec::from_iter(form_urlencoded::parse(input.as_bytes()));
    let fields = Vec::from_iter(fields.iter().map(|(name, value)| (&**name, &**value)));
    visitor.post(path, &fields).await
}

fn answer(page: &Page) -> (u16, &str, &str) {
    (page.status, page.header("location"), &page.html)
}

/// How many changes have been audited, and how many runs, jobs and messages made.
async fn effects(fixture: &Fixture) -> Result<[i64; 4]> {
    let mut newest = [0; 4];
    for (count, path) in newest.iter_mut().zip(["/audit?limit=1", "/runs?limit=1"]) {
        *count = id(&items(&fixture.rig.get(path).await?)[0])?;
    }
    newest[2] = items(&fixture.rig.get("/jobs?limit=1000").await?).len() as i64;
    for channel in items(&fixture.rig.get("/channels").await?) {
        let sent = fixture.rig.get(&format!("/channels/{}/deliveries", id(&channel)?)).await?;
        newest[3] += items(&sent).len() as i64;
    }
    Ok(newest)
}

/// The rule's request, prepared so that it has something to change.
async fn aim(fixture: &mut Fixture, rule: &Rule) -> Result<Request> {
    let mut request = fixture.aim(rule).await?;
    request.input += "&form_id=0123456789abcdef";
    let before = match rule.path.rsplit('/').next() {
        Some("resume") if rule.path.starts_with("/jobs") => ("resume", "pause", ""),
        Some("end-silence") => ("end-silence", "silence", "hours=1"),
        Some("end-overlap") => ("/end-overlap", "", "overlap_hours=1"),
        _ => return Ok(request),
    };
    let input = format!("{}&{}", request.input, before.2);
    send(&mut fixture.admin, &request.path.replace(before.0, before.1), &input).await?;
    Ok(request)
}

/// Another admin with the same public URL, and so the same sessions.
async fn behind_one_address(rig: &Rig) -> Result<Rig> {
    Rig::on(rig.database.clone(), rig.clock.clone(), |it| it.public_url = rig.url.clone()).await
}

on_each_database!(every_form_that_is_sent_twice_acts_once_and_gets_one_answer);
async fn every_form_that_is_sent_twice_acts_once_and_gets_one_answer(engine: Engine) -> Result<()> {
    let (mut once, mut twice) = (Fixture::start().await?, Fixture::on(engine).await?);
    let peer =
        if engine == Engine::Sqlite { None } else { Some(behind_one_address(&twice.rig).await?) };
    for rule in forms()? {
        let Request { path, input, .. } = aim(&mut once, &rule).await?;
        let before = effects(&once).await?;
        let alone = send(&mut once.admin, &path, &input).await?;
        assert!(alone.status < 400, "{path}: {}", alone.html);
        let after = effects(&once).await?;
        assert_ne!(before, after, "{path} had no effect");

        let Request { path, input, .. } = aim(&mut twice, &rule).await?;
        let start = effects(&twice).await?;
        let (mut here, mut there) =
            (twice.admin.clone(), twice.admin.at(peer.as_ref().unwrap_or(&twice.rig)));
        let (first, second) =
            tokio::try_join!(send(&mut here, &path, &input), send(&mut there, &path, &input))?;
        let reloaded = send(&mut here, &path, &input).await?;
        assert_eq!(first.status, alone.status, "{path}: {}", first.html);
        assert_eq!([answer(&second), answer(&reloaded)], [answer(&first); 2], "{path}");
        let end = effects(&twice).await?;
        let growth = |from: [i64; 4], to: [i64; 4]| [0, 1, 2, 3].map(|at| to[at] - from[at]);
        assert_eq!(growth(start, end), growth(before, after), "{path}");
    }
    Ok(())
}

#[tokio::test]
async fn a_form_that_ends_its_own_session_gets_one_answer_too() -> Result<()> {
    let mut fixture = Fixture::start().await?;
    let new = "another long password";
    let change =
        [("current_password", PASSWORD), ("new_password", new), ("repeated_password", new)];
    for (path, fields) in END_THE_SESSION.into_iter().zip([&change[..], &[]]) {
        let opened = fixture.admin.get("/account").await?;
        let mut second_click = fixture.admin.clone();
        let first = fixture.admin.submit(&opened, path, fields).await?;
        assert_eq!(first.status, 303, "{}", first.html);
        assert_eq!(answer(&second_click.submit(&opened, path, fields).await?), answer(&first));
        fixture.admin.sign_in_as("admin", new, "").await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_form_that_has_acted_is_not_offered_again_in_a_later_session() -> Result<()> {
    let mut fixture = Fixture::start().await?;
    let (mut tab, input) = (fixture.admin.clone(), "job.1=on&form_id=1");
    send(&mut tab, "/jobs/bulk/clone", input).await?.shows(200, &["Done for 1 of 1"]);
    fixture.admin.post("/sign-out", &[]).await?;
    let reloaded = send(&mut tab, "/jobs/bulk/clone", input).await?;
    reloaded.shows(409, &["This form was sent before"]);
    reloaded.hides(&["unsaved_form"]);
    Ok(())
}

#[tokio::test]
async fn every_page_gives_each_of_its_forms_an_id() -> Result<()> {
    let mut fixture = Fixture::start().await?;
    let is_page = |rule: &&Rule| {
        rule.method == Method::GET && !rule.is_automation && !rule.path.contains("/api/")
    };
    for rule in rules()?.iter().filter(is_page) {
        let Request { path, input, .. } = fixture.aim(rule).await?;
        let fields = fixture.admin.get(&format!("{path}?{input}")).await?.hidden_fields();
        let count = |name| fields.iter().filter(|field| field.0 == name).count();
        assert_eq!(count("form_id"), count("csrf"), "{path}");
    }
    Ok(())
}

#[tokio::test]
async fn every_editor_refuses_a_stale_form_and_keeps_what_was_typed() -> Result<()> {
    let (mut fixture, all) = (Fixture::start().await?, rules()?);
    let has_page =
        |rule: &&Rule| all.iter().any(|it| it.method == Method::GET && it.path == rule.path);
    let forms = all.iter().filter(|rule| rule.is_a_form()).filter(has_page);
    for rule in forms.filter(|rule| !NOT_EDITORS.contains(&&*rule.path)) {
        let editor = EDITORS.iter().find(|editor| editor.0 == rule.path);
        let (_, theirs, mine) = editor.with_context(|| format!("is {} an editor?", rule.path))?;
        let Request { path, input, .. } = fixture.aim(rule).await?;
        let opened = fixture.admin.get(&path).await?.hidden_fields();
        let opened = form_urlencoded::Serializer::new(String::new()).extend_pairs(opened).finish();
        let saved = send(&mut fixture.admin, &path, &format!("{opened}&{input}&{theirs}")).await?;
        assert_eq!(saved.status, 303, "{path}: {}", saved.html);

        let before = effects(&fixture).await?;
        let stale = send(&mut fixture.admin, &path, &format!("{opened}&{input}&{mine}")).await?;
        let value = |input: &str| input.rsplit('=').next().unwrap_or_default().to_owned();
        assert_eq!(stale.status, 409, "{path}");
        stale.shows(409, &[&value(mine), &value(theirs)]);
        assert_eq!(effects(&fixture).await?, before, "{path}");
    }
    Ok(())
}

#[tokio::test]
async fn every_form_with_input_outlasts_the_end_of_its_login() -> Result<()> {
    let mut fixture = Fixture::start().await?;
    for rule in forms()?.iter().filter(|rule| !rule.input.is_empty()) {
        let Request { path, input, .. } = aim(&mut fixture, rule).await?;
        let mut tab = fixture.admin.clone();
        fixture.admin.post("/sign-out", &[]).await?;
        let before = effects(&fixture).await?;
        let refusal = send(&mut tab, &path, &input).await?;
        refusal.shows(401, &["unsaved_form"]);
        assert_eq!(effects(&fixture).await?, before, "{path}");

        let login = [("name", "admin"), ("password", PASSWORD)];
        let offer = tab.submit(&refusal, "/sign-in", &login).await?;
        offer.shows(200, &[&format!(r#"action="{path}""#)]);
        let before = effects(&fixture).await?;
        // No page may hold a secret's value, so that alone is typed again.
        let retyped = path.ends_with("/secrets").then_some(("secret_value", "hunter2"));
        offer.hides(&["hunter2"]);
        let sent = tab.submit(&offer, &path, retyped.as_slice()).await?;
        ensure!(sent.status < 400, "{path}: {}", sent.html);
        assert_ne!(effects(&fixture).await?, before, "{path} had no effect");
        tab.learn_csrf().await?;
        fixture.admin = tab;
    }
    Ok(())
}

#[tokio::test]
async fn edits_of_different_fields_and_lines_are_both_saved() -> Result<()> {
    let Fixture { rig, mut admin, .. } = Fixture::start().await?;
    let opened = admin.get("/groups/billing/edit").await?;
    let theirs = json!({"addresses": ["http://127.0.0.1:1/"], "job_api": true});
    rig.must(Method::PUT, "/groups/billing", theirs).await?;
    let mine = [("title", "mine"), ("job_api", "true")];
    let merged = admin.submit(&opened, "/groups/billing/edit", &mine).await?;
    merged.shows(409, &["http://127.0.0.1:1/", r#"value="mine""#, "Save both"]);

    let script =
        |source| json!({"task": {"type": "script", "language": "shell", "source": source}});
    let job = rig.job("script", script("one\ntwo\nthree\nfour\n")).await?;
    rig.edit(job, script("one\ntwo\nthree\ntheirs\n")).await?;
    let input = "revision=1&group=billing&name=script&enabled=true&schedule.type=manual\
                 &task.type=script&task.language=shell&task.source=";
    let path = format!("/jobs/{job}/edit");
    let merged = send(&mut admin, &path, &format!("{input}mine\ntwo\nthree\nfour\n")).await?;
    merged.shows(409, &["mine\ntwo\nthree\ntheirs\n</textarea>"]);
    let clash = send(&mut admin, &path, &format!("{input}one\ntwo\nthree\nmine\n")).await?;
    clash.shows(409, &["three\nmine\n</textarea>", "overwrit"]);
    clash.hides(&["Save both"]);

    admin.post(&format!("/jobs/{job}/delete"), &[]).await?;
    let orphan = send(&mut admin, &path, &format!("{input}an hour of work")).await?;
    assert!(orphan.status >= 400 && orphan.html.contains("an hour of work"), "{}", orphan.html);
    Ok(())
}

#[tokio::test]
async fn all_errors_of_a_form_come_at_once_under_their_labels() -> Result<()> {
    let mut fixture = Fixture::start().await?;
    let input = "group=billing&name=&schedule.type=cron&schedule.expression=never\
                 &task.type=handler&task.name=work&timeout_seconds=ten&alarm.emails=oncall";
    let page = send(&mut fixture.admin, "/jobs/new", input).await?;
    for field in ["name", "schedule.expression", "timeout_seconds", "alarm.emails"] {
        page.shows(422, &[&format!(r##"<a href="#{field}">"##)]);
        page.hides(&[&format!(">{field}</a>")]);
    }
    Ok(())
}
