//! Bringing a healed cluster to rest, and judging it then.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use belfry_trials::api::Api;
use belfry_trials::wait;
use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use crate::compare::{Verdict, compare};
use crate::evidence::{Evidence, Run};
use crate::worker::{read_notes, size_of_notes};

const PAUSED_AT_ONCE: usize = 4;
/// An admin that is working off a backlog may answer 503.
const PAUSE_TRIES: usize = 10;
/// A run that is live after this long never ended. Losing one on a stock executor takes half of it.
const LONGEST_REST: Duration = Duration::from_secs(240);
const QUIET: Duration = Duration::from_secs(1);
/// A result that corrects `lost` is not a live run, and may still be on its way. So damage
/// stands only if it is still there after each of these.
const SECOND_LOOKS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(35)];

#[derive(Deserialize)]
struct Timetable {
    next_due_at: Option<Timestamp>,
}

/// Waits until every job has fired again, as seen through every admin. Pausing answers what is
/// overdue, and would hide a schedule that had stopped for good.
pub async fn await_firing(apis: &[Api]) -> Result<()> {
    let mark = Timestamp::now() + Duration::from_secs(2);
    for api in apis {
        wait::until("every job to fire after the last fault", async || {
            let Ok(jobs) = api.list::<Timetable>("/jobs").await else { return Ok(None) };
            Ok(jobs.iter().filter_map(|job| job.next_due_at).all(|due| due > mark).then_some(()))
        })
        .await?;
    }
    Ok(())
}

pub async fn pause(api: &Api, evidence: &Evidence) -> Result<()> {
    let scheduled = evidence.jobs.iter().filter(|(_, job)| job.is_scheduled());
    let pause = async |id| {
        let mut outcome = api.pause(id).await;
        for _ in 1..PAUSE_TRIES {
            if outcome.is_err() {
                outcome = api.pause(id).await;
            }
        }
        outcome
    };
    let pauses = stream::iter(scheduled).map(|(&id, _)| pause(id));
    pauses.buffer_unordered(PAUSED_AT_ONCE).try_collect().await
}

/// Adds the runs and the notes to the evidence.
pub async fn judge(api: &Api, notes: &Path, evidence: &mut Evidence) -> Result<Verdict> {
    let deadline = Instant::now() + LONGEST_REST;
    let mut looks = SECOND_LOOKS.into_iter();
    loop {
        await_rest(api, notes, deadline).await?;
        let (placing, runs) = (&mut evidence.placing, api.list::<Run>("/runs").await?);
        (placing.runs, evidence.runs) = runs.into_iter().partition(|run| placing.has(run.job_id));
        (placing.notes, evidence.notes) =
            read_notes(notes)?.into_iter().partition(|note| placing.has(note.job));
        let verdict = compare(evidence);
        match looks.next() {
            Some(pause) if !verdict.damage.is_empty() => sleep(pause).await,
            _ => return Ok(verdict),
        }
    }
}

/// Until no run is live and no handler notes anything, or until the deadline.
async fn await_rest(api: &Api, notes: &Path, deadline: Instant) -> Result<()> {
    while Instant::now() < deadline {
        let size = size_of_notes(notes)?;
        sleep(QUIET).await;
        let mut is_live = false;
        for state in ["waiting", "queued", "running"] {
            let page: Value = api.get(&format!("/runs?state={state}&limit=1")).await?;
            is_live |= !(page["items"][0].is_null() && page["next"].is_null());
        }
        if !is_live && size == size_of_notes(notes)? {
            break;
        }
    }
    Ok(())
}
