//! A real admin beside the oracle. Each step is taken on both.

use anyhow::{Context, Result, bail, ensure};
use belfry_admin::runs::duties::clock::ClockMonitor;
use belfry_common::wire;
use belfry_trials::database::Engine;
use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use serde_json::{Value, json};

use super::checks::time;
use super::oracle::Oracle;
use super::steps::{Backfill, Clearing, Opening, RETENTION, Step};
use super::timetable::seconds;
use super::work::{CHILD_LABEL, Role, Run};
use crate::fake_executor::FakeExecutor;
use crate::rig::{Rig, TOKEN, id};

pub struct World {
    pub rig: Rig,
    pub oracle: Oracle,
    pub root: i64,
    pub child: Option<i64>,
    pub backfills: Vec<StartedBackfill>,
    /// It has `wait_for` on the root.
    pub waiter: i64,
    pub executor: FakeExecutor,
    clock_monitor: ClockMonitor,
}

pub struct StartedBackfill {
    pub id: i64,
    pub at: Timestamp,
    /// Its own times, each with the oracle's flow that it started or resumed.
    pub times: Vec<(Timestamp, usize)>,
}

impl World {
    pub async fn start(engine: Engine, opening: Opening) -> Result<Self> {
        let Opening { now, job, calendar, has_child } = opening;
        let rig = Rig::start(engine).await?;
        rig.clock.advance(now.as_millisecond() - rig.node().now());
        let [executor] = rig.executors().await?;
        rig.post("/calendars", calendar.fields()).await?;
        let (mut fields, mut child) = (job.fields(), None);
        if has_child {
            let params = format!("{CHILD_LABEL} ${{belfry.due_at}}");
            child = Some(rig.job("child", json!({"params": params})).await?);
            fields["children"] = json!(["child"]);
        }
        let root = rig.job(&job.name, fields).await?;
        let waiter = rig.job("waiter", json!({"wait_for": {"jobs": [job.name]}})).await?;
        let oracle = Oracle::new(now, job, calendar, has_child);
        let (backfills, clock_monitor) = (Vec::new(), ClockMonitor::default());
        let mut world =
            Self { rig, oracle, root, child, backfills, waiter, executor, clock_monitor };
        world.go_to(now).await?;
        Ok(world)
    }

    pub fn job_id(&self, role: Role) -> Option<i64> {
        if role == Role::Root { Some(self.root) } else { self.child }
    }

    /// Takes the step, and lets all runs end.
    pub async fn take(mut self, step: Step) -> Result<Self> {
        let now = self.oracle.now;
        match step {
            Step::WaitUntil(end) => self.wait_until(end).await?,
            Step::OutageUntil(end) => self.go_to(end).await?,
            Step::Restart => {
                self.rig = self.rig.restart().await?;
                self.clock_monitor = ClockMonitor::default();
                self.go_to(now).await?;
            }
            Step::Edit(edit) => {
                let job = edit.applied_to(self.oracle.timetable.job.clone());
                let (status, reply) = self.rig.edit(self.root, job.fields()).await?;
                ensure!(status == 200, "the edit was refused: {reply}");
                self.oracle.save(job);
            }
            Step::ToggleHoliday(day) => {
                self.oracle.toggle_holiday(day);
                let fields = self.oracle.timetable.calendar.fields();
                self.rig.must(Method::PUT, "/calendars/office", fields).await?;
            }
            Step::Pause => {
                self.rig.act(&format!("/jobs/{}/pause", self.root)).await?;
                self.oracle.pause();
            }
            Step::Resume => {
                self.rig.act(&format!("/jobs/{}/resume", self.root)).await?;
                self.oracle.resume();
            }
            Step::LetFail(role) => self.oracle.work.failing = role,
            Step::Repair(run) => self.repair(run).await?,
            Step::Backfill(request) => self.backfill(request).await?,
            Step::Clear(order) => self.clear(order).await?,
            Step::ClearDuringNextFlow => self.clear_during_next_flow().await?,
            Step::PruneAt(time) => self.prune_at(time).await?,
            Step::ClockBack { by, lasting } => {
                self.go_to(now - by).await?;
                self.wait_until(now - by + lasting).await?;
                self.go_to(now + lasting).await?;
            }
            Step::ClockAhead { by } => {
                self.go_to(now + by).await?;
                self.go_to(now).await?;
                // By then the admin takes the step for good.
                self.wait_until(now + seconds(125)).await?;
            }
        }
        self.work().await?;
        Ok(self)
    }

    /// Stops at each fire time on the way.
    async fn wait_until(&mut self, end: Timestamp) -> Result<()> {
        while self.oracle.now < end {
            let next = self.oracle.coming().next().filter(|_| !self.oracle.is_paused);
            self.go_to(next.map_or(end, |next| next.fires.min(end))).await?;
        }
        Ok(())
    }

    async fn go_to(&mut self, now: Timestamp) -> Result<()> {
        self.set_clock(now).await?;
        self.work().await
    }

    async fn set_clock(&mut self, now: Timestamp) -> Result<()> {
        self.rig.clock.advance(now.as_millisecond() - self.rig.node().now());
        self.clock_monitor.pass(self.rig.node()).await?;
        self.oracle.set_clock(now);
        Ok(())
    }

    /// Ends all that is sent until nothing more is. That must be all that the oracle has started.
    async fn work(&mut self) -> Result<()> {
        while self.end_what_was_sent().await? {}
        match self.oracle.work.runs.iter().find(|run| run.state == "running") {
            Some(run) => bail!("at {}, the executor was not sent {run:?}", self.oracle.now),
            None => Ok(()),
        }
    }

    /// Returns whether there was any.
    async fn end_what_was_sent(&mut self) -> Result<bool> {
        self.rig.settle().await?;
        let mut sent = std::mem::take(&mut self.executor.script().triggers);
        sent.sort_by_key(|trigger| trigger.log_id);
        let mut results = Vec::new();
        for trigger in sent {
            let (label, told) = trigger.executor_params.split_once(' ').context("two words")?;
            let told: Timestamp = told.parse()?;
            let mut running = self.oracle.work.runs.iter().filter(|run| run.state == "running");
            let is_it = |run: &Run| {
                (run.state, &*run.label, run.time.told) == ("running", label, told)
                    && self.job_id(run.role) == Some(trigger.job_id.into())
            };
            let Some(position) = self.oracle.work.runs.iter().position(is_it) else {
                let (now, run, expected) = (self.oracle.now, trigger.log_id, running.next());
                bail!("at {now}, run {run} was sent for {label} {told}; expected {expected:?}");
            };
            let code = if self.oracle.work.finish(position) { 200 } else { 500 };
            results.push(json!({"logId": trigger.log_id, "handleCode": code}));
        }
        if results.is_empty() {
            return Ok(false);
        }
        let reply = self.rig.xxl(wire::route::CALLBACK, TOKEN, results.into()).await?;
        ensure!(reply["code"] == 200, "{reply}");
        Ok(true)
    }

    async fn repair(&mut self, id: i64) -> Result<()> {
        let Oracle { work, answers, timetable, .. } = &mut self.oracle;
        let label = &timetable.job.label;
        let is_allowed = match work.runs.iter().position(|run| run.id == Some(id)) {
            Some(position) => {
                let Run { role, time, state, flow, .. } = work.runs[position];
                let is_allowed =
                    state == "succeeded" || work.successes_after(position).next().is_none();
                if is_allowed {
                    let flow = if work.has_child { flow } else { work.runs.len() };
                    work.start(role, time, "repair", label, flow);
                }
                is_allowed
            }
            None => {
                let held = Vec::from_iter(answers.values().filter(|one| one.record == Some(id)));
                let time = held[0].time;
                let is_allowed = held.len() == 1
                    && work.runs_for(Role::Root, time.own).all(|run| run.state != "succeeded");
                if is_allowed {
                    work.start_flow(time, "repair", label);
                }
                is_allowed
            }
        };
        // The second press meets the run that the first has started.
        for expected in [if is_allowed { 201 } else { 409 }, 409] {
            let path = format!("/runs/{id}/again");
            let (status, reply) = self.rig.call(Method::POST, &path, Value::Null).await?;
            ensure!(status == expected, "{path} gave {status}, not {expected}: {reply}");
        }
        Ok(())
    }

    async fn backfill(&mut self, request: Backfill) -> Result<()> {
        let Backfill { from, to, concurrency, run_forgotten, repeat_succeeded } = request;
        let (from, mut times) = (self.oracle.listable_from(from), Vec::new());
        if from > to {
            return Ok(());
        }
        for time in self.check_due_times(from, to).await? {
            let is_wanted = match self.oracle.state(time.own) {
                Some("succeeded") => repeat_succeeded,
                Some("forgotten") => repeat_succeeded || run_forgotten,
                _ => true,
            };
            if !is_wanted {
                continue;
            }
            let Oracle { work, timetable, .. } = &mut self.oracle;
            let flow = match work.best_run(time.own) {
                // Only its child has failed.
                Some(&Run { state: "succeeded", time, flow, .. }) if !repeat_succeeded => {
                    work.start(Role::Child, time, "resume", "", flow);
                    flow
                }
                _ => work.start_flow(time, "backfill", &timetable.job.label),
            };
            times.push((time.own, flow));
        }
        let body = json!({
            "from": from,
            "to": to,
            "concurrency": concurrency,
            "run_forgotten": run_forgotten,
            "repeat_succeeded": repeat_succeeded,
        });
        let path = format!("/jobs/{}/backfills", self.root);
        let (status, reply) = self.rig.call(Method::POST, &path, body).await?;
        let expected = if times.is_empty() { 409 } else { 201 };
        ensure!(status == expected, "a backfill of {times:?} gave {status}: {reply}");
        if !times.is_empty() {
            self.backfills.push(StartedBackfill { id: id(&reply)?, at: self.oracle.now, times });
        }
        Ok(())
    }

    async fn clear(&mut self, Clearing { of, keep }: Clearing) -> Result<()> {
        let job = of.and_then(|role| self.job_id(role));
        let mut doomed = Vec::new();
        for cleared in [Some(self.root), self.child].into_iter().flatten() {
            if job.is_none_or(|job| job == cleared) {
                let mut runs = self.rig.runs_of(cleared).await?;
                runs.truncate(runs.len().saturating_sub(keep));
                doomed.extend(self.ended_by(&runs, self.oracle.now)?);
            }
        }
        let backfills = self.backfill_pages().await?;
        self.rig.post("/clearings", json!({"job": job, "keep": keep})).await?;
        self.rig.clear_all_ordered().await?;
        self.forget(&doomed);
        let after = self.backfill_pages().await?;
        ensure!(after == backfills, "clearing changed {backfills} to {after}");
        Ok(())
    }

    async fn clear_during_next_flow(&mut self) -> Result<()> {
        let next = self.oracle.coming().take(10).find(|time| !time.is_day_off);
        let Some(next) = next else { return Ok(()) };
        self.wait_until(next.fires - SignedDuration::from_millis(1)).await?;
        self.set_clock(next.fires).await?;
        self.end_what_was_sent().await?;
        self.rig.settle().await?;
        self.check_run_lists().await?;
        self.clear(Clearing::default()).await?;
        self.check_run_lists().await
    }

    /// Pruning may take its time, so the oracle forgets what has gone, if that was old enough.
    async fn prune_at(&mut self, now: Timestamp) -> Result<()> {
        self.go_to(now).await?;
        self.check_run_lists().await?;
        let mut old = self.ended_by(&self.all_runs().await?, now - RETENTION)?;
        self.rig.prune_all().await?;
        let left = self.all_runs().await?;
        old.retain(|&id| left.iter().all(|run| run["id"] != id));
        self.forget(&old);
        self.backfills.retain(|backfill| backfill.at > now - RETENTION);
        Ok(())
    }

    /// The ids of those that had ended by `limit`, and whose flows are not under way.
    fn ended_by(&self, runs: &[Value], limit: Timestamp) -> Result<Vec<i64>> {
        let (work, mut ids) = (&self.oracle.work, Vec::new());
        for run in runs.iter().filter(|run| !run["finished_at"].is_null()) {
            let id = id(run)?;
            let known = work.runs.iter().find(|known| known.id == Some(id));
            let is_under_way = known.is_some_and(|run| work.flow_state(run.flow) == "running");
            if time(&run["finished_at"])? <= limit && !is_under_way {
                ids.push(id);
            }
        }
        Ok(ids)
    }

    fn forget(&mut self, ids: &[i64]) {
        let is_among = |id: Option<i64>| id.is_some_and(|id| ids.contains(&id));
        for run in &mut self.oracle.work.runs {
            run.is_gone |= is_among(run.id);
        }
        for answer in self.oracle.answers.values_mut() {
            answer.is_gone |= is_among(answer.record);
        }
    }

    async fn all_runs(&self) -> Result<Vec<Value>> {
        let mut runs = Vec::new();
        for job in [Some(self.root), self.child].into_iter().flatten() {
            runs.extend(self.rig.runs_of(job).await?);
        }
        Ok(runs)
    }

    async fn backfill_pages(&self) -> Result<Value> {
        self.rig.get(&format!("/jobs/{}/backfills", self.root)).await
    }
}
