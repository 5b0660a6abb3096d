//! The rules of `routes.txt`, and the objects that make a valid request of each.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use belfry_admin::access::rights::Rights;
use belfry_admin::access::{Actor, tokens, users};
use belfry_admin::alarms::duties::incidents;
use belfry_admin::executors::groups;
use belfry_admin::logs::archive::{LogStore, Objects};
use belfry_admin::runs::attempt::{Event, Notice};
use belfry_trials::database::Engine;
use reqwest::Method;
use serde_json::json;
use tempfile::TempDir;
use url::form_urlencoded::Serializer;

use crate::fake_executor::FakeExecutor;
use crate::rig::{GROUP, Rig, every, id};
use crate::visitor::Visitor;
use crate::xxl;

/// In every name, message and log of the group, and in nothing that is sent to read them.
pub const SECRET: &str = "confidential";

pub struct Rule {
    pub method: Method,
    pub path: String,
    pub takes: &'static str,
    pub input: String,
    /// One of XXL-JOB's routes for automation, which have a login of their own.
    pub is_automation: bool,
}

pub fn rules() -> Result<Vec<Rule>> {
    let (ours, theirs) =
        include_str!("routes.txt").split_once("[automation]").context("no heading")?;
    let mut rules = Vec::new();
    for (text, base, is_automation) in
        [(ours, "", false), (theirs, "", true), (theirs, xxl::BASE, true)]
    {
        for line in text.lines().filter(|line| line.starts_with(char::is_uppercase)) {
            let [methods, path, takes, ref input @ ..] =
                line.split_whitespace().collect::<Vec<_>>()[..]
            else {
                bail!("not a rule: {line}");
            };
            for method in methods.split('|') {
                let (path, input) = (format!("{base}{path}"), input.join(" "));
                rules.push(Rule { method: method.parse()?, path, takes, input, is_automation });
            }
        }
    }
    // These would take away what the others need.
    rules.sort_by_key(|rule| {
        ["/rotation", "/sign-out"].iter().position(|end| rule.path.ends_with(end))
    });
    Ok(rules)
}

impl Rule {
    /// A POST of the console that takes a session.
    pub fn is_a_form(&self) -> bool {
        let is_for_programs = self.is_automation || self.path.contains("/api/");
        self.method == Method::POST && self.takes != "public" && !is_for_programs
    }
}

pub struct Request {
    pub method: Method,
    pub path: String,
    pub input: String,
    pub is_automation: bool,
}

/// An admin with an executor, and a signed-in administrator.
pub struct Fixture {
    pub rig: Rig,
    pub admin: Visitor,
    executor: FakeExecutor,
    serial: usize,
    _log_folder: TempDir,
}

impl Fixture {
    pub async fn start() -> Result<Self> {
        Self::on(Engine::Sqlite).await
    }

    pub async fn on(engine: Engine) -> Result<Self> {
        let log_folder = TempDir::new()?;
        let log_store = Arc::new(LogStore::new(Objects::in_folder(log_folder.path())?, None));
        let rig =
            Rig::with_settings(engine, |settings| settings.log_store = Some(log_store)).await?;
        let mut admin = Visitor::new(&rig).await?;
        admin.sign_in("").await?;
        let [executor] = rig.executors().await?;
        executor.script().log = vec![SECRET.into()];
        rig.must(Method::PUT, "/groups/billing", json!({"job_api": true})).await?;
        let failed = rig.trigger(rig.job(&format!("{SECRET} failure"), json!({})).await?).await?;
        rig.finish(failed, 500, SECRET).await?;
        Ok(Self { rig, admin, executor, serial: 0, _log_folder: log_folder })
    }

    /// Makes the objects that the rule's route acts on.
    pub async fn aim(&mut self, rule: &Rule) -> Result<Request> {
        self.serial += 1;
        let (rig, node, local) = (&self.rig, self.rig.node(), Actor::local("test"));
        let name = format!("{SECRET}-{}", self.serial);
        let task = match rule.path.contains("script") || rule.path.contains("/jobcode/") {
            true => json!({"type": "script", "language": "shell", "source": SECRET}),
            false => json!({"type": "handler", "name": SECRET}),
        };
        let fields =
            json!({"task": task, "owner": SECRET, "tags": [SECRET], "schedule": every(60)});
        let job = rig.job(&name, fields).await?;
        let mut change = json!({"params": SECRET});
        if rule.path.ends_with("/roll-back-script") {
            change["task"] = json!({"type": "script", "language": "shell", "source": "newer"});
        }
        if rule.path.ends_with("/release") {
            rig.job(&format!("{name} awaited"), json!({})).await?;
            change["wait_for"] = json!({"jobs": [format!("{name} awaited")]});
        }
        if rule.path.contains("/free-slots") {
            rig.post("/pools", json!({"name": job.to_string(), "slots": 1})).await?;
            change["pools"] = json!([job.to_string()]);
        }
        if rule.path.contains("/webhook") {
            rig.must(Method::PUT, &format!("/jobs/{job}/webhook"), json!({})).await?;
        }
        rig.edit(job, change).await?;
        let run = rig.trigger(job).await?;
        let kind = rule.path.trim_start_matches("/api/v1").split('/').nth(1).unwrap_or_default();
        let object = match kind {
            "runs" if rule.path.ends_with("/again") => {
                rig.finish(run, 500, SECRET).await?;
                run
            }
            "runs" if rule.path.contains("/free-slots") => {
                let event = Event::Silent(Default::default());
                let silence = Notice { attempt_id: run, sent_at: None, event, left_at: None };
                node.dispatcher.record(vec![silence; 7], None, Duration::MAX).await;
                let page = self.admin.get(&format!("/pools/{job}")).await?.html;
                ensure!(page.contains(&format!("/runs/{run}/free-slots/{run}\"")), "{page}");
                run
            }
            "runs" => run,
            "incidents" => {
                rig.finish(run, 500, SECRET).await?;
                incidents::pass(node).await?;
                id(&rig.get(&format!("/incidents?job={job}")).await?["items"][0])?
            }
            "flows" => {
                rig.job(&format!("{name} next"), json!({"after": {"parents": [name]}})).await?;
                rig.finish(run, 500, SECRET).await?;
                run
            }
            "backfills" => {
                let range = json!({"from": "2026-12-31 23:58", "to": "2026-12-31"});
                id(&rig.post(&format!("/jobs/{job}/backfills"), range).await?)?
            }
            "calendars" => {
                rig.post("/calendars", json!({"name": job.to_string()})).await?;
                job
            }
            "holds" => id(&rig.post("/holds", json!({"job": job, "reason": SECRET})).await?)?,
            "pools" => {
                rig.post("/pools", json!({"name": job.to_string(), "slots": 1})).await?;
                job
            }
            "triggers" => id(&rig
                .post(
                    &format!("/jobs/{job}/trigger"),
                    json!({"at": "2027-02-01 12:00", "params": SECRET}),
                )
                .await?)?,
            "channels" => {
                let channel = json!({"name": name, "type": "mail", "emails": ["a@example.com"]});
                id(&rig.post("/channels", channel).await?)?
            }
            "users" => {
                let user = users::create(node, &local, &name, None, Rights::default()).await?.0.id;
                if rule.path.ends_with("/enable") {
                    self.admin.post(&format!("/users/{user}/disable"), &[]).await?;
                }
                user
            }
            "groups" if rule.path.contains("/secrets") => {
                rig.must(
                    Method::PUT,
                    &format!("/groups/{GROUP}/secrets/{job}"),
                    json!({"value": "hunter2"}),
                )
                .await?;
                job
            }
            "role-mappings" => id(&rig
                .post("/role-mappings", json!({"directory_group": name, "administrator": true}))
                .await?)?,
            "tokens" => {
                tokens::create_local(&node.store, &name, None, node.now()).await?;
                tokens::list(node, &local).await?[0].token.id
            }
            _ => job,
        };
        // Only an empty group can be deleted, and the executor needs its group's token.
        let is_drastic = rule.method == Method::DELETE
            || rule.path.contains("/delete")
            || rule.path.contains("/remove")
            || rule.path.contains("/token");
        let mut app = GROUP.to_owned();
        if (kind == "groups" || rule.path.contains("/jobgroup/"))
            && is_drastic
            && !rule.path.contains("/secrets")
        {
            app = format!("spare-{}", self.serial);
            rig.post("/groups", json!({"app": app})).await?;
        }
        let group = groups::get(node, &local, &app).await?.group.id;
        let fill = |text: &str| {
            let ids = [
                ("{id}", object),
                ("{attempt}", run),
                ("{name}", object),
                ("{group}", group),
                ("{job}", job),
                ("{run}", run),
                ("{revision}", 1),
            ];
            let text = ids
                .iter()
                .fold(text.to_owned(), |text, (name, id)| text.replace(name, &id.to_string()));
            let text = text.replace(
                "{calendar}",
                "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270501\nEND:VEVENT\nEND:VCALENDAR",
            );
            text.replace("{app}", &app).replace("{address}", &self.executor.address)
        };
        let (path, mut input) = (fill(&rule.path), fill(&rule.input));
        if rule.is_a_form() {
            let editor = self.admin.get(&path).await?;
            let version = editor.hidden_fields().into_iter().filter(|field| field.0 == "version");
            let start = input.len();
            input = Serializer::for_suffix(input + "&", start).extend_pairs(version).finish();
        }
        Ok(Request { method: rule.method.clone(), path, input, is_automation: rule.is_automation })
    }
}
