//! Compares each of the admin's views with the oracle.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::listing::Entry;
use super::oracle::{Fate, Oracle};
use super::timetable::{DueTime, LONGEST_SHIFT, seconds, whole_second};
use super::work::{Role, Run};
use super::world::World;
use crate::rig::{each, id, items, text};

/// How many of the latest times, flows and backfills are looked at one by one after each step.
const LATEST: usize = 4;
/// How many answered times `/due-times` is asked for after each step.
const LISTED: usize = 30;

pub fn time(value: &Value) -> Result<Timestamp> {
    text(value).parse().with_context(|| format!("{value} is not a time"))
}

/// Checks the fields that `expected` has.
fn expect(what: &str, found: &Value, expected: Value) -> Result<()> {
    for (field, value) in expected.as_object().into_iter().flatten() {
        ensure!(found[field] == *value, "{what}: {field} should be {value} in {found}");
    }
    Ok(())
}

impl World {
    pub async fn check(&mut self) -> Result<()> {
        self.check_run_lists().await?;
        self.check_preview().await?;
        let Oracle { now, answers, eras, work, .. } = &self.oracle;
        let first = answers.keys().rev().nth(LISTED).copied();
        let from = whole_second(first.unwrap_or(eras[0].since - seconds(120)).min(*now));
        let from = self.oracle.listable_from(from);
        let listed = self.check_due_times(from, whole_second(*now) + LONGEST_SHIFT).await?;

        let mut asked = BTreeSet::new();
        asked.extend(listed.iter().rev().take(LATEST).map(|time| time.own));
        asked.extend(listed.get(listed.len() / 2).map(|time| time.own));
        asked.extend(answers.keys().rev().take(LATEST));
        asked.extend(work.runs.iter().rev().take(LATEST).map(|run| run.time.own));
        asked.extend(self.oracle.paused_times.last());
        asked.extend(self.oracle.coming().take(2).map(|time| time.own));
        for own in asked {
            self.check_answer(own).await?;
        }
        self.check_answer_at_fire_time().await?;
        self.check_flows().await?;
        self.check_backfills().await
    }

    /// Every record is one that the oracle has, and the other way round. Notes their ids.
    pub async fn check_run_lists(&mut self) -> Result<()> {
        let (stretches, runs): (Vec<_>, Vec<_>) =
            (self.root_runs().await?.into_iter()).partition(|run| !run["missed"].is_null());
        self.check_stretches(&stretches)?;
        self.check_runs(Role::Root, &runs)?;
        if let Some(child) = self.child {
            let runs = self.rig.runs_of(child).await?;
            self.check_runs(Role::Child, &runs)?;
        }
        Ok(())
    }

    /// Also checks the filter on `due_at`.
    async fn root_runs(&self) -> Result<Vec<Value>> {
        let runs = self.rig.runs_of(self.root).await?;
        let mut due_times =
            runs.iter().map(|run| time(&run["due_at"])).collect::<Result<Vec<_>>>()?;
        let in_list_order = due_times.clone();
        due_times.sort();
        if let [.., from, _, _, until] = due_times[..] {
            let path = format!("/runs?job={}&due_from={from}&due_until={until}", self.root);
            let found = each(&items(&self.rig.get(&path).await?), "id");
            let within =
                runs.iter().zip(in_list_order).filter(|(_, due)| (from..until).contains(due));
            let expected = Value::from_iter(within.rev().map(|(run, _)| run["id"].clone()));
            ensure!(found == expected, "{path} gave {found}, not {expected}");
        }
        Ok(runs)
    }

    fn check_stretches(&mut self, records: &[Value]) -> Result<()> {
        let Oracle { answers, eras, .. } = &mut self.oracle;
        let mut claimed = BTreeSet::new();
        for record in records.iter().filter(|record| record["missed"]["count"] != 0) {
            let missed = &record["missed"];
            let (first, last) =
                (time(&record["scheduled_for"])?, time(&missed["last_scheduled_for"])?);
            let head = answers.get(&first).with_context(|| format!("not due: {record}"))?;
            let expected = json!({"state": "skipped", "due_at": head.time.fires});
            expect("a skipped record", record, expected)?;
            let own_times = eras[head.era].timetable.own_times_in(first, last);
            expect("a stretch", missed, json!({"count": own_times.len()}))?;
            for own in own_times {
                let answer = answers.get_mut(&own).with_context(|| format!("{own} in {record}"))?;
                let is_right = !answer.fate.is_run() && record["cause"] == answer.fate.cause();
                ensure!(is_right && !answer.is_gone, "{answer:?} is claimed by {record}");
                ensure!(claimed.insert(own), "{own} has a second record in {record}");
                answer.record = Some(id(record)?);
            }
        }
        for (own, answer) in answers.iter().filter(|(_, one)| !one.fate.is_run() && !one.is_gone) {
            ensure!(claimed.contains(own), "no record has {answer:?}");
        }
        Ok(())
    }

    fn check_runs(&mut self, role: Role, found: &[Value]) -> Result<()> {
        let work = &mut self.oracle.work;
        let mut unmatched = BTreeMap::<_, Vec<_>>::new();
        for run in found.iter().rev() {
            unmatched.entry(time(&run["scheduled_for"])?).or_default().push(run);
        }
        let mut pairs = Vec::new();
        for (position, run) in work.runs.iter_mut().enumerate() {
            if run.role == role && !run.is_gone {
                let found = unmatched.get_mut(&run.time.own).and_then(Vec::pop);
                let found = found.with_context(|| format!("the run list lacks {run:?}"))?;
                ensure!(*run.id.get_or_insert(id(found)?) == id(found)?, "{run:?} is not {found}");
                pairs.push((position, found));
            }
        }
        if let Some(extra) = unmatched.values().flatten().next() {
            bail!("the run list should not have {extra}");
        }
        for (position, found) in pairs {
            let Run { time, cause, state, flow, .. } = work.runs[position];
            expect("a run", found, json!({"due_at": time.fires, "cause": cause}))?;
            if work.has_child {
                expect("a run", found, json!({"root_id": work.runs[flow].id}))?;
            }
            if state != "running" {
                expect("a run", found, json!({"state": state}))?;
            }
            if state == "failed" {
                let successes = Vec::from_iter(work.successes_after(position).map(|run| run.id));
                let is_right = match found["repaired_by"].as_i64() {
                    None => successes.is_empty(),
                    by => successes.contains(&by),
                };
                ensure!(is_right, "repaired_by should be among {successes:?} in {found}");
            }
        }
        Ok(())
    }

    async fn check_preview(&self) -> Result<()> {
        let found = items(&self.rig.get(&format!("/jobs/{}/preview?limit=5", self.root)).await?);
        let coming = self.oracle.coming().take_while(|_| !self.oracle.is_paused);
        let coming = Vec::from_iter(coming.take(12));
        let mut rest = coming.iter();
        for item in &found {
            let count = item["count"].as_u64().context("a count")? as usize;
            let times = Vec::from_iter(rest.by_ref().take(count));
            let Some(first) = times.first() else {
                ensure!(coming.len() == 12, "the preview should not have {item}");
                break;
            };
            let is_moved = first.told != first.own;
            let expected =
                json!({"scheduled_for": first.own, "due_at": first.fires, "moved": is_moved});
            expect("the preview", item, expected)?;
            let is_skipped = !item["skipped"].is_null();
            ensure!(times.iter().all(|time| time.is_day_off == is_skipped), "{item} for {times:?}");
        }
        if let Some(time) = rest.next().filter(|_| found.len() < 5) {
            bail!("the preview lacks {time:?}");
        }
        if let Some(next) = coming.iter().find(|time| !time.is_day_off) {
            let job = self.rig.get(&format!("/jobs/{}", self.root)).await?;
            expect("the job", &job, json!({"next_due_at": next.fires}))?;
        }
        Ok(())
    }

    /// Returns the times that are listed.
    pub async fn check_due_times(&self, from: Timestamp, to: Timestamp) -> Result<Vec<DueTime>> {
        if from > to.min(self.oracle.now) {
            return Ok(Vec::new());
        }
        let mut expected = self.oracle.listing(from, to);
        let path = format!("/jobs/{}/due-times?from={from}&to={to}", self.root);
        let mut listed = Vec::<DueTime>::new();
        for item in items(&self.rig.get(&path).await?) {
            let (own, fires) = (time(&item["scheduled_for"])?, time(&item["due_at"])?);
            let Entry { readings, .. } =
                expected.remove(&own).with_context(|| format!("{path} should not have {item}"))?;
            ensure!(listed.last().is_none_or(|last| last.own < own), "{item} is out of order");
            expect(&path, &item, json!({"state": self.oracle.state(own)}))?;
            let time = readings.iter().find(|time| time.fires == fires);
            listed.push(*time.with_context(|| format!("{path}: {item} is none of {readings:?}"))?);
        }
        if let Some((&own, _)) = expected.iter().find(|(_, entry)| entry.is_required) {
            bail!("{path} lacks {own}, which is {:?}", self.oracle.state(own));
        }
        Ok(listed)
    }

    async fn answer_at(&self, at: Timestamp) -> Result<Value> {
        self.rig.get(&format!("/jobs/{}/answer?at={at}", self.root)).await
    }

    async fn check_answer(&self, own: Timestamp) -> Result<()> {
        let (oracle, state) = (&self.oracle, self.oracle.state(own));
        let is_coming = oracle.is_coming(own) && !oracle.is_paused;
        if state.is_none() && !is_coming && !oracle.paused_times.contains(&own) {
            // It may be the fire time of another own time.
            let found = self.answer_at(own).await?;
            let is_right = found["scheduled_for"] != json!(own)
                && !found["scheduled_for"].is_null()
                || ["not_due", "paused"].contains(&text(&found["verdict"]));
            ensure!(is_right, "{own} was not due, but the answer is {found}");
            return Ok(());
        }
        let first_run = oracle.work.runs_for(Role::Root, own).next();
        let verdicts: &[&str] = match oracle.answers.get(&own) {
            // Only a backfill had run it.
            None if state == Some("forgotten") => &["forgotten", "paused"],
            _ if state == Some("forgotten") => &["forgotten"],
            Some(answer) if !answer.is_gone && !answer.fate.is_run() => match answer.fate {
                Fate::DayOff => &["skipped_for_calendar"],
                Fate::MissedByEdit => &["skipped_for_edit"],
                _ => &["skipped_for_outage"],
            },
            Some(answer)
                if answer.fate == Fate::Ran && first_run.is_some_and(|run| !run.is_gone) =>
            {
                &["ran"]
            }
            Some(_) => &["ran", "late"],
            None if first_run.is_some() => &["ran", "paused"],
            None if !is_coming => &["paused"],
            None if oracle.timetable.due_time(own).is_day_off => &["skipped_for_calendar"],
            None => &["upcoming"],
        };
        let found = self.answer_at(own).await?;
        let verdict = text(&found["verdict"]);
        ensure!(verdicts.contains(&verdict), "the answer should be {verdicts:?} in {found}");
        expect("the answer", &found, json!({"state": state}))?;
        if verdict != "paused" {
            expect("the answer", &found, json!({"scheduled_for": own}))?;
        }
        Ok(())
    }

    /// The latest scheduled run is found by its fire time too, if no other time can be meant.
    async fn check_answer_at_fire_time(&self) -> Result<()> {
        let Oracle { answers, eras, work, .. } = &self.oracle;
        let is_scheduled = |run: &&Run| run.cause == "schedule" && !run.is_gone;
        let Some(&Run { time, .. }) = work.runs.iter().rfind(is_scheduled) else { return Ok(()) };
        // A time without seconds stands for its minute.
        let end = time.fires + seconds(if time.fires.as_second() % 60 == 0 { 59 } else { 0 });
        let others =
            answers.values().map(|answer| answer.time).chain(work.runs.iter().map(|run| run.time));
        let is_ambiguous =
            eras.iter().any(|era| !era.timetable.own_times_in(time.fires, end).is_empty())
                || others
                    .filter(|other| other.own != time.own)
                    .any(|other| (time.fires..=end).contains(&other.fires));
        if is_ambiguous {
            return Ok(());
        }
        let expected = json!({"scheduled_for": time.own, "state": self.oracle.state(time.own)});
        expect("the answer at a fire time", &self.answer_at(time.fires).await?, expected)
    }

    async fn check_flows(&self) -> Result<()> {
        let (work, Some(child)) = (&self.oracle.work, self.child) else { return Ok(()) };
        let kept = work.runs.iter().filter(|run| !run.is_gone).map(|run| run.flow);
        // The oldest are those that a clearing has taken a part of.
        let flows = BTreeSet::from_iter(kept.clone().rev().take(LATEST).chain(kept.take(2)));
        for flow in flows {
            let first = &work.runs[flow];
            let found = self.rig.get(&format!("/flows/{}", first.id.context("an id")?)).await?;
            let expected = json!({"state": work.flow_state(flow), "due_at": first.time.fires});
            expect("a flow", &found, expected)?;
            for (position, (role, job)) in
                [(Role::Root, self.root), (Role::Child, child)].into_iter().enumerate()
            {
                let run = work.latest_in(flow, role).context("a run")?;
                let expected = json!({"job_id": job, "state": run.state});
                expect("a job in a flow", &found["jobs"][position], expected)?;
            }
        }
        Ok(())
    }

    async fn check_backfills(&self) -> Result<()> {
        let work = &self.oracle.work;
        for backfill in self.backfills.iter().rev().take(2) {
            let path = format!("/backfills/{}", backfill.id);
            let found = items(&self.rig.get(&format!("{path}/due-times?limit=1000")).await?);
            let own_times = Vec::from_iter(backfill.times.iter().map(|(own, _)| own));
            let listed = each(&found, "scheduled_for");
            ensure!(listed == json!(own_times), "{path} has {listed}, not {own_times:?}");
            for (item, &(own, flow)) in found.iter().zip(&backfill.times) {
                let successes = work
                    .runs_for(Role::Root, own)
                    .filter(|run| work.flow_state(run.flow) == "succeeded");
                let causes = Vec::from_iter(successes.map(|run| run.cause));
                let states: &[&str] = match work.flow_state(flow) {
                    "succeeded" => &["succeeded"],
                    _ if causes.is_empty() => &["failed"],
                    // Without a child, a repair has no flow to share with the run that it repairs.
                    _ if !work.has_child && causes[0] == "repair" => &["succeeded"],
                    // The time has succeeded, though not in this backfill's flow.
                    _ => &["succeeded", "failed"],
                };
                ensure!(states.contains(&text(&item["state"])), "{path}: {item} is not {states:?}");
            }
            let succeeded = found.iter().filter(|item| item["state"] == "succeeded").count();
            let expected = json!({"state": "finished", "total": found.len(), "succeeded": succeeded, "failed": found.len() - succeeded});
            expect("a backfill", &self.rig.get(&path).await?, expected)?;
        }
        Ok(())
    }
}
