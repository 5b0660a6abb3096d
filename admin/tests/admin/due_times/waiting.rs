//! After each step, a job with `wait_for` is started, and must go on or wait as the oracle says.

use anyhow::{Result, ensure};

use super::oracle::Fate;
use super::timetable::DueTime;
use super::work::Role;
use super::world::World;

impl World {
    /// The root's latest time that is not on a day off, if the present timetable accounts for it.
    fn awaited_time(&self) -> Option<DueTime> {
        let (oracle, timetable) = (&self.oracle, &self.oracle.timetable);
        let answered = oracle.answers.values().filter(|answer| answer.fate != Fate::DayOff);
        let paused = oracle.paused_times.iter().map(|&own| timetable.due_time(own));
        let times =
            answered.map(|answer| answer.time).chain(paused).chain(oracle.coming().take(40));
        let due = times.filter(|time| time.told <= oracle.now && !time.is_day_off);
        let latest = due.max_by_key(|time| (time.told, time.own))?;
        // An edit of the calendar also changes which earlier days count as worked.
        let is_as_now = |time: &DueTime| {
            let now = timetable.due_time(time.own);
            (now.told, now.is_day_off) == (time.told, time.is_day_off)
        };
        let mut recent = oracle.answers.values().rev().take(8);
        (timetable.has(latest.own) && recent.all(|answer| is_as_now(&answer.time)))
            .then_some(latest)
    }

    /// Returns whether the waiter went on, if the oracle has an opinion.
    pub async fn check_waiter(&mut self) -> Result<Option<bool>> {
        let Some(time) = self.awaited_time() else { return Ok(None) };
        let runs = self.oracle.work.runs_for(Role::Root, time.own);
        let successes = Vec::from_iter(runs.filter(|run| run.state == "succeeded"));
        let run = self.rig.trigger(self.waiter).await?;
        let went_on = !std::mem::take(&mut self.executor.script().triggers).is_empty();
        let record = self.rig.run(run).await?;
        // A success whose record was deleted may or may not be known.
        let is_right = match went_on {
            true => !successes.is_empty(),
            false => successes.iter().all(|run| run.is_gone),
        };
        ensure!(
            is_right,
            "for {time:?} with {successes:?}, the waiter is {} {}",
            record["state"],
            record["reason"]
        );
        match went_on {
            true => self.rig.finish(run, 200, "").await?,
            false => drop(self.rig.act(&format!("/runs/{run}/kill")).await?),
        }
        Ok(Some(went_on))
    }
}
