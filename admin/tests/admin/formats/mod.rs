//! The databases that released admins wrote open whole. `data/format-1/README.md` describes them.

mod upgrade;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use belfry_admin::access::accounts;
use belfry_admin::alarms::duties;
use belfry_admin::base::Millis;
use belfry_admin::base::clock::ManualClock;
use belfry_admin::base::time::{DAY, MINUTE};
use belfry_admin::history::clearing::duty;
use belfry_trials::database::{Database, Engine};
use belfry_trials::on_each_database;
use jiff::Timestamp;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fake_executor::FakeExecutor;
use crate::rig::{Rig, each, id, items, text};

/// Where a reply differs from format 1's on purpose, each with a comment that says why: its path,
/// and a JSON pointer to a field or to all that is under it. `*` stands for any text, and a job
/// goes by its name, as in `("/jobs/spread-twice/due-times?*", "/items/*/state")`.
const DELIBERATE_DIFFERENCES: &[(&str, &str)] = &[
    // What was cleared is forgotten. It was "no run", "not due", or a flow that had succeeded.
    ("/backfills/2/due-times", "/items/*/state"),
    ("/flows/100000040", "*/state"),
    ("/jobs/cleared-*/due-times?*", "/items/*/state"),
    ("/jobs/cleared-*/due-times?*", "/to_run"),
    ("/jobs/cleared-cron/answer?*", "/explanation"),
    ("/jobs/cleared-rate/answer?*", ""),
    // Its join was skipped.
    ("/flows/100000036", "/state"),
    // Each time of a missed stretch has that record, and not only the first.
    ("/jobs/missed-*/due-times?*", "/items/*/state"),
    ("/jobs/missed-*/due-times?*", "/items/*/run_id"),
    // A moved time is answered by its run, and has no second record on its own day.
    ("/jobs/moved-*/answer?*", ""),
    ("/jobs/moved-*/due-times?*", "/skipped_by_calendar"),
    ("/jobs/moved-previous/preview?*", ""),
    ("/jobs/moved-spread/preview?*", ""),
    // A time that is both an own time and another's firing is taken as the own time.
    ("/jobs/spread-frequent/answer?*", ""),
    ("/jobs/spread-rate/answer?*", ""),
    // Format 1 ran one of these times twice, and dropped the other.
    ("/jobs/spread-twice/answer?*", ""),
    ("/jobs/spread-removed/answer?*", ""),
];

/// The lists that begin with the token which the rig makes for itself.
const WITH_THE_RIGS_TOKEN: [&str; 2] = ["/tokens", "/audit?limit=1000"];

#[derive(Deserialize)]
struct Capture {
    captured_at: Millis,
    public_url: String,
    token: String,
    password: String,
    cookie: String,
    /// The host and port of each executor and receiver, in order.
    peers: Vec<String>,
    jobs: BTreeMap<String, i64>,
    replies: BTreeMap<String, Value>,
}

/// An admin on a recorded database, at the time of its capture.
struct Reopened {
    rig: Rig,
    capture: Capture,
    peers: Vec<FakeExecutor>,
}

impl Reopened {
    async fn format_1(engine: Engine) -> Result<Self> {
        Self::after(engine, async |_| Ok(())).await
    }

    /// `prepare` gets the database of format 1 before any admin does.
    async fn after(
        engine: Engine,
        prepare: impl AsyncFnOnce(&Database) -> Result<()>,
    ) -> Result<Self> {
        let (dump, capture) = (read(engine, "sql")?, read(engine, "json")?);
        // The recorded ports may be anybody's by now, so fakes take their places, in their order.
        let recorded = serde_json::from_str::<Capture>(&capture)?.peers;
        let mut peers = Vec::new();
        for _ in &recorded {
            peers.push(FakeExecutor::start().await?);
        }
        peers.sort_by(|a, b| a.address.cmp(&b.address));
        let capture: Capture = serde_json::from_str(&readdressed(capture, &recorded, &peers))?;

        let database = Database::fresh(engine).await?;
        if let Some(file) = database.url().strip_prefix("sqlite://") {
            fs::File::create(file)?;
        }
        database.execute(readdressed(dump, &recorded, &peers)).await?;
        prepare(&database).await?;
        let clock = Arc::new(ManualClock::new(capture.captured_at));
        let public_url = capture.public_url.clone();
        let mut rig =
            Rig::on(Arc::new(database), clock, |settings| settings.public_url = public_url).await?;
        rig.api_token.clone_from(&capture.token);
        Ok(Self { rig, capture, peers })
    }

    fn job(&self, name: &str) -> Result<i64> {
        self.capture.jobs.get(name).copied().with_context(|| format!("no job {name}"))
    }

    async fn runs_of(&self, name: &str) -> Result<Vec<Value>> {
        self.rig.runs_of(self.job(name)?).await
    }

    async fn states_of(&self, name: &str) -> Result<Value> {
        Ok(each(&self.runs_of(name).await?, "state"))
    }

    /// The params of the job's triggers since the database was opened.
    fn sent(&self, name: &str) -> Result<Vec<String>> {
        let job = self.job(name)?;
        let triggers = self.peers.iter().flat_map(|peer| peer.script().triggers.clone());
        let own = triggers.filter(|trigger| i64::from(trigger.job_id) == job);
        Ok(own.map(|trigger| trigger.executor_params).collect())
    }

    /// Moves the clock to when the job was next due, as the recorded reply has it.
    async fn go_to_next_due_time(&self, name: &str) -> Result<()> {
        let job = &self.capture.replies[&format!("/jobs/{}", self.job(name)?)];
        self.rig.jump(millis(text(&job["next_due_at"]))? - self.rig.node().now()).await
    }

    /// The body as JSON, or else as a string.
    async fn reply(&self, path: &str) -> Result<Value> {
        let body = self.rig.request(Method::GET, path).send().await?.text().await?;
        let mut reply = serde_json::from_str(&body).unwrap_or(Value::String(body));
        if WITH_THE_RIGS_TOKEN.contains(&path) {
            reply["items"] = items(&reply).into_iter().skip(1).collect();
        }
        Ok(reply)
    }

    /// The path with the name of its job, if it has one, in place of the id.
    fn named(&self, path: &str) -> String {
        let by_name = self.capture.jobs.iter().find_map(|(name, id)| {
            ["/jobs/", "/runs?job="].into_iter().find_map(|start| {
                let rest = path.strip_prefix(&format!("{start}{id}"))?;
                (rest.is_empty() || rest.starts_with('/')).then(|| format!("{start}{name}{rest}"))
            })
        });
        by_name.unwrap_or_else(|| path.to_owned())
    }
}

fn read(engine: Engine, extension: &str) -> Result<String> {
    let name = match engine {
        Engine::Sqlite => "sqlite",
        Engine::Postgres => "postgres",
        Engine::MySql => "mysql",
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1");
    Ok(fs::read_to_string(folder.join(name).with_extension(extension))?)
}

/// In two steps, as a fake may have got one of the recorded ports.
fn readdressed(mut content: String, recorded: &[String], fakes: &[FakeExecutor]) -> String {
    for (number, address) in recorded.iter().enumerate() {
        content = content.replace(address, &format!("<peer {number}>"));
    }
    for (number, fake) in fakes.iter().enumerate() {
        let address = fake.address.trim_start_matches("http://").trim_end_matches('/');
        content = content.replace(&format!("<peer {number}>"), address);
    }
    content
}

fn millis(time: &str) -> Result<Millis> {
    Ok(time.parse::<Timestamp>()?.as_millisecond())
}

/// The pointers to what `new` lacks or has changed, each with both values. It may add fields.
fn differences(pointer: &str, old: &Value, new: Option<&Value>) -> Vec<(String, String)> {
    match (old, new) {
        (Value::Object(old), Some(Value::Object(new))) => old
            .iter()
            .flat_map(|(name, old)| differences(&format!("{pointer}/{name}"), old, new.get(name)))
            .collect(),
        (Value::Array(old), Some(Value::Array(new))) if old.len() == new.len() => (0..old.len())
            .flat_map(|at| differences(&format!("{pointer}/{at}"), &old[at], new.get(at)))
            .collect(),
        _ if new == Some(old) => Vec::new(),
        _ => {
            let new = new.map_or("missing".to_owned(), Value::to_string);
            vec![(pointer.to_owned(), format!("was {old}, and is {new}"))]
        }
    }
}

fn fits(pattern: &str, candidate: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == candidate };
    candidate.strip_prefix(start).is_some_and(|tail| {
        (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|end| fits(rest, end))
    })
}

fn is_deliberate(path: &str, pointer: &str) -> bool {
    DELIBERATE_DIFFERENCES.iter().any(|(paths, field)| {
        fits(paths, path) && (fits(field, pointer) || fits(&format!("{field}/*"), pointer))
    })
}

#[test]
fn a_reply_may_only_gain_fields() {
    let old = json!({"same": 1, "changed": [{"a": 1}], "gone": null, "longer": []});
    let new = json!({"same": 1, "changed": [{"a": 2, "b": 3}], "longer": [1], "added": 4});
    let mut found = Vec::from_iter(differences("", &old, Some(&new)).into_iter().map(|one| one.0));
    found.sort();
    assert_eq!(found, ["/changed/0/a", "/gone", "/longer"]);
    assert!(fits("/items/*/state", "/items/12/state") && !fits("/items/*/state", "/items/1/id"));
}

on_each_database!(format_1_reads_as_it_did);
async fn format_1_reads_as_it_did(engine: Engine) -> Result<()> {
    reads_as_it_did(&Reopened::format_1(engine).await?).await
}

async fn reads_as_it_did(old: &Reopened) -> Result<()> {
    ensure!(!old.capture.replies.is_empty());
    let mut faults = Vec::new();
    for (path, then) in &old.capture.replies {
        let (now, path) = (old.reply(path).await?, old.named(path));
        for (pointer, change) in differences("", then, Some(&now)) {
            if !is_deliberate(&path, &pointer) {
                faults.push(format!("{path} at {pointer}: {change}"));
            }
        }
    }
    ensure!(faults.is_empty(), "{} differences:\n{}", faults.len(), faults.join("\n"));
    Ok(())
}

on_each_database!(format_1_gets_its_tokens_and_channels_encrypted);
async fn format_1_gets_its_tokens_and_channels_encrypted(engine: Engine) -> Result<()> {
    let (rig, before) = (Reopened::format_1(engine).await?.rig, read(engine, "sql")?);
    let mut conn = rig.node().store.read().await?;
    let tokens = conn.groups().await?.into_iter().flat_map(|group| {
        group.former_token.map(|former| former.token).into_iter().chain([group.token])
    });
    let signing = conn.channels().await?.into_iter().filter_map(|channel| channel.spec.secret);
    let secrets = Vec::from_iter(tokens.chain(signing.map(|secret| secret.0)));
    let after = rig.database.dump().await?;
    assert!(secrets.len() >= 3, "{secrets:?}");
    for secret in secrets {
        assert!(
            !secret.is_empty() && before.contains(&secret) && !after.contains(&secret),
            "{secret}"
        );
    }
    Ok(())
}

on_each_database!(format_1_keeps_its_secrets_and_keys);
async fn format_1_keeps_its_secrets_and_keys(engine: Engine) -> Result<()> {
    let old = Reopened::format_1(engine).await?;
    let (rig, capture) = (&old.rig, &old.capture);
    accounts::sign_in(rig.node(), "admin", &capture.password, [127, 0, 0, 1].into()).await?;
    let page = rig.http.get(format!("{}/jobs", rig.url)).header("cookie", &capture.cookie);
    let page = page.send().await?.error_for_status()?;
    assert_eq!(page.url().path(), "/jobs");

    let first = &old.runs_of("typed").await?[0];
    let repeat = rig.request(Method::POST, &format!("/jobs/{}/trigger", old.job("typed")?));
    let repeat = repeat.header("idempotency-key", "first");
    let repeat = repeat.json(&json!({"params": first["params"]})).send().await?;
    assert_eq!(id(&repeat.json().await?)?, id(first)?);
    Ok(())
}

on_each_database!(format_1_finishes_what_was_under_way);
async fn format_1_finishes_what_was_under_way(engine: Engine) -> Result<()> {
    let old = Reopened::format_1(engine).await?;
    let rig = &old.rig;
    rig.settle().await?;
    assert_eq!(old.sent("step-child")?.len(), 1);
    duties::incidents::pass(rig.node()).await?;
    let incidents = rig.get(&format!("/incidents?job={}", old.job("signal-pending")?)).await?;
    assert_eq!(each(&items(&incidents), "state"), json!(["open"]));
    while duty::pass(rig.node()).await? == 0 {}
    assert_eq!(old.states_of("clearing-pending").await?, json!([]));

    for (name, next) in
        [("live", "live-child"), ("live-held", "live-held"), ("backfill-live", "backfill-live")]
    {
        let runs = old.runs_of(name).await?;
        let running = runs.iter().find(|run| run["state"] == "running").context(name)?;
        assert_eq!(old.sent(next)?.len(), 0, "{next}");
        rig.finish(id(&running["attempts"][0])?, 200, "done").await?;
        rig.expect(id(running)?, "succeeded", "").await?;
        assert_eq!(old.sent(next)?.len(), 1, "{next}");
    }

    rig.finish(id(&old.runs_of("live-delay").await?[0])?, 200, "done").await?;
    rig.run_for(2).await?;
    assert_eq!(old.sent("live-delay")?.len(), 1);
    assert_eq!(old.sent("live-retry")?.len(), 0);
    rig.jump(11 * MINUTE).await?;
    assert_eq!(old.sent("live-retry")?.len(), 1);
    Ok(())
}

on_each_database!(format_1_fires_what_comes_due_and_nothing_twice);
async fn format_1_fires_what_comes_due_and_nothing_twice(engine: Engine) -> Result<()> {
    let old = Reopened::format_1(engine).await?;
    // These jobs' params are the time that the task is told, and `daily` has run for today's.
    let today = text(&old.runs_of("daily").await?[0]["params"]).to_owned();
    let tomorrow = millis(&today)? + DAY;
    old.go_to_next_due_time("spread-pending").await?;
    assert_eq!(old.sent("spread-pending")?, [today]);

    old.go_to_next_due_time("moved-pending").await?;
    assert_eq!(old.sent("moved-pending")?.len(), 1);
    old.go_to_next_due_time("spread-twice").await?;
    for name in ["daily", "spread-daily", "spread-twice"] {
        let told: Result<Vec<_>> = old.sent(name)?.iter().map(|time| millis(time)).collect();
        assert_eq!(told?, [tomorrow], "{name}");
    }
    for name in ["moved-previous", "moved-next", "moved-spread", "spread-frequent", "once"] {
        assert_eq!(old.sent(name)?.len(), 0, "{name}");
    }
    Ok(())
}

on_each_database!(format_1_gets_its_own_times_and_can_be_repaired);
async fn format_1_gets_its_own_times_and_can_be_repaired(engine: Engine) -> Result<()> {
    let old = Reopened::format_1(engine).await?;
    let today = millis(text(&old.runs_of("daily").await?[0]["scheduled_for"]))?;
    for (name, days, verdict) in [
        ("spread-twice", 0, "ran"),
        ("spread-removed", 0, "forgotten"),
        ("spread-child", 0, "ran"),
        ("moved-previous", 1, "ran"),
        ("moved-spread", 1, "ran"),
        ("moved-next", -1, "ran"),
        ("moved-pending", 0, "upcoming"),
        ("cleared-rate", 0, "forgotten"),
    ] {
        let time = Timestamp::from_millisecond(today + days * DAY)?;
        let answer = old.rig.get(&format!("/jobs/{}/answer?at={time}", old.job(name)?)).await?;
        assert_eq!(
            json!([answer["verdict"], answer["scheduled_for"]]),
            json!([verdict, time]),
            "{name}"
        );
    }
    for run in old.runs_of("spread-frequent").await? {
        assert_eq!(millis(text(&run["scheduled_for"]))?, millis(text(&run["params"]))?);
    }

    let job = old.job("dated")?;
    old.rig.edit(job, json!({"params": "mended"})).await?;
    let mut params = Vec::new();
    for run in old.runs_of("dated").await? {
        let again = old.rig.post(&format!("/runs/{}/again", run["id"]), Value::Null).await?;
        params.push(if again["params"] == run["params"] {
            "kept".into()
        } else {
            again["params"].clone()
        });
    }
    assert_eq!(params, ["kept", "mended"]);
    Ok(())
}
