//! Every route, as nobody and as each role, against the objects of the group `billing`.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use belfry_admin::server;
use reqwest::Method;
use serde_json::{Value, json};
use url::form_urlencoded;

use crate::rig::{GROUP, Rig, SHARED_TOKEN, TOKEN, items};
use crate::route_rules::{Fixture, Request, Rule, SECRET, rules};
use crate::visitor::{Visitor, signed_in};
use crate::xxl::Client;

const OTHER_TOKEN: &str = "token-of-elsewhere";
/// Each may do more in the group than the one before. The outsider has every right in another.
const CALLERS: [&str; 7] =
    ["nobody", "outsider", "viewer", "operator", "editor", "scripter", "admin"];

#[tokio::test]
async fn every_route_has_a_rule() -> Result<()> {
    let (rig, mut admin) = signed_in().await?;
    // The router lists its paths only in its debug form, and a refused method lists the others.
    let described = format!("{:?}", server::router(rig.node()));
    let paths =
        described.split('"').filter(|text| text.starts_with('/') && !text.contains("__private__"));
    let mut served = BTreeSet::new();
    for path in paths.filter(|path| !["/api/v1", "/api/v1/"].contains(path)) {
        let refusal =
            admin.send(Method::OPTIONS, &path.replace(['{', '}', '*'], ""), &[], &[]).await?;
        ensure!(refusal.status == 405, "{path} takes any method");
        let methods = refusal.header("allow").split(',').filter(|method| *method != "HEAD");
        served.extend(methods.map(|method| format!("{method} {path}")));
    }
    let ruled = rules()?.iter().map(|rule| format!("{} {}", rule.method, rule.path)).collect();
    let unmatched: Vec<_> = served.symmetric_difference(&ruled).collect();
    assert!(unmatched.is_empty(), "only the router or only routes.txt has {unmatched:#?}");
    Ok(())
}

#[tokio::test]
async fn every_route_takes_what_its_rule_says() -> Result<()> {
    let fixture = Fixture::start().await?;
    let Fixture { rig, admin, .. } = &fixture;
    rig.post("/groups", json!({"app": "elsewhere", "token": OTHER_TOKEN, "job_api": true})).await?;
    let mut callers = Vec::new();
    for name in CALLERS {
        let mut visitor = match name {
            "nobody" => Visitor::new(rig).await?,
            "outsider" => Visitor::with_roles(rig, name, &[("elsewhere", "scripter")]).await?,
            "admin" => admin.clone(),
            role => Visitor::with_roles(rig, name, &[(GROUP, role)]).await?,
        };
        let token = if name == "nobody" { String::new() } else { visitor.api_token("").await? };
        let mut client = Client::new(rig, "")?;
        if name != "nobody" {
            client.log_in("/login", name).await?.done();
        }
        callers.push(Caller { name, visitor, client, token });
    }
    let mut walk = Walk { fixture, callers, faults: Vec::new() };
    for rule in rules()?.iter().filter(|rule| rule.takes != "public") {
        walk.check(rule).await.with_context(|| format!("{} {}", rule.method, rule.path))?;
    }
    assert!(walk.faults.is_empty(), "{:#?}", walk.faults);
    Ok(())
}

struct Caller {
    name: &'static str,
    visitor: Visitor,
    client: Client,
    token: String,
}

impl Request {
    /// The status and the body. Being sent to sign in counts as 401, and so does XXL-JOB's refusal.
    async fn send(&self, rig: &Rig, caller: &mut Caller, token: &str) -> Result<(u16, String)> {
        let (Self { method, path, input, .. }, Caller { visitor, client, .. }) = (self, caller);
        if self.is_automation {
            let reply = if path.contains("/api/") {
                client.with_token(path, "elsewhere", token, input).await?
            } else {
                client.send(method.clone(), path, input).await?
            };
            return Ok((reply.meant_status()?, reply.body.to_string()));
        }
        if path.starts_with("/api/v1/") {
            let query = if method == Method::GET { input.as_str() } else { "" };
            let request = rig.http.request(method.clone(), format!("{}{path}?{query}", rig.url));
            let response = request.bearer_auth(token).body(input.clone()).send().await?;
            return Ok((response.status().as_u16(), response.text().await?));
        }
        if path.contains("/api/") {
            let reply = rig.xxl(path, token, serde_json::from_str(input)?).await?;
            return Ok((if reply["code"] == 200 { 200 } else { 401 }, reply.to_string()));
        }
        let page = if method == Method::GET {
            visitor.get(&format!("{path}?{input}")).await?
        } else {
            let fields: Vec<_> = form_urlencoded::parse(input.as_bytes()).collect();
            let fields: Vec<_> = fields.iter().map(|(name, value)| (&**name, &**value)).collect();
            visitor.post(path, &fields).await?
        };
        let must_sign_in = page.header("location").starts_with("/sign-in?");
        // A refusal gives back what the caller typed.
        let typed = page.between(r#"id="typed""#, "</section>").unwrap_or_default();
        Ok((if must_sign_in { 401 } else { page.status }, page.html.replacen(&typed, "", 1)))
    }
}

struct Walk {
    fixture: Fixture,
    callers: Vec<Caller>,
    faults: Vec<String>,
}

impl Walk {
    /// Tries each caller that must be refused, and then the least one that must not.
    async fn check(&mut self, rule: &Rule) -> Result<()> {
        let request = self.fixture.aim(rule).await?;
        let least = match rule.takes {
            "executor" => CALLERS.len(),
            "user" => 1,
            role => CALLERS.iter().position(|name| *name == role).context("no such role")?,
        };
        let before = self.state().await?;
        let fault =
            |who: &str, what: &str| format!("{} {} as {who}: {what}", rule.method, rule.path);
        for caller in &mut self.callers[..least] {
            let (name, token) = (caller.name, caller.token.clone());
            let (status, body) = request.send(&self.fixture.rig, caller, &token).await?;
            let refusals: &[u16] = match (name, rule.takes) {
                ("nobody", _) | (_, "executor") => &[401],
                (_, "admin") => &[403, 404],
                // It is not even told that the object exists.
                ("outsider", _) => &[404, 422],
                _ => &[403],
            };
            let leaks = ["nobody", "outsider"].contains(&name) && body.contains(SECRET);
            if !refusals.contains(&status) || leaks || body.contains(TOKEN) {
                self.faults.push(fault(name, &format!("{status}, leaking: {leaks}")));
            }
        }
        for token in [TOKEN, SHARED_TOKEN].into_iter().filter(|_| rule.takes != "executor") {
            if request.send(&self.fixture.rig, &mut self.callers[0], token).await?.0 != 401 {
                self.faults.push(fault("an executor", "not refused"));
            }
        }
        // The job API takes a group's token, but only for that group's jobs.
        if rule.is_automation && rule.path.contains("/api/") {
            let (status, body) =
                request.send(&self.fixture.rig, &mut self.callers[0], OTHER_TOKEN).await?;
            if ![404, 422].contains(&status) || body.contains(SECRET) {
                self.faults.push(fault("another group's executor", &status.to_string()));
            }
        }
        let is_unchanged = self.state().await? == before;

        let (who, token) = match self.callers.get(least) {
            Some(caller) => (least, caller.token.clone()),
            None => (0, TOKEN.to_owned()),
        };
        let name = self.callers[who].name;
        let (status, body) =
            request.send(&self.fixture.rig, &mut self.callers[who], &token).await?;
        let is_served = status < 400 || (rule.takes == "user" && status == 422);
        let leaks = (name == "outsider" && body.contains(SECRET))
            || (name != "admin" && body.contains(TOKEN));
        if !is_served || leaks || !is_unchanged {
            let what =
                format!("{status}, leaking: {leaks}, unchanged by those refused: {is_unchanged}");
            self.faults.push(fault(name, &what));
        }
        Ok(())
    }

    /// Every change is audited, so the newest entry stands for much of it.
    async fn state(&mut self) -> Result<(String, [Value; 3])> {
        let entry = self.fixture.admin.get("/audit").await?.between(r#"<tr id="entry-"#, "\"")?;
        let run = items(&self.fixture.rig.get("/runs?limit=1").await?).pop().context("a run")?;
        let job = self.fixture.rig.get(&format!("/jobs/{}", run["job_id"])).await?;
        Ok((entry, [run, job, self.fixture.rig.get("/groups").await?]))
    }
}
