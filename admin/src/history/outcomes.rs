//! What a transaction's ended runs mean for the totals, and for which jobs are failing.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::streak::{Recount, Streak, is_news};
use super::totals;
use crate::base::time::MINUTE;
use crate::base::{JobId, RunId};
use crate::db::{Conn, Result};
use crate::runs::RunSearch;
use crate::runs::run::{Run, State};
use crate::runs::scheduler::Scheduler;
use crate::runs::transaction::{LockedJob, RunTransaction};

/// How many runs of each job are read in each round. The first round nearly always settles it.
const DEPTHS: [usize; 6] = [2, 8, 32, 128, 400, 400];

/// To the minute, so that a frequent job's results seldom cost a write of its cursor.
pub fn note_successes(transaction: &mut RunTransaction<'_>) {
    let now = transaction.now;
    for locked_job in transaction.locked_jobs() {
        let is_stale = locked_job.cursor.succeeded_at.is_none_or(|at| (now - at).abs() >= MINUTE);
        if is_stale
            && locked_job
                .changes()
                .iter()
                .any(|entry| entry.became(|state| state == State::Succeeded))
        {
            locked_job.cursor.succeeded_at = Some(now);
        }
    }
}

/// The last write before the commit, as other transactions may want the same rows.
pub async fn add_to_totals(transaction: &mut RunTransaction<'_>, stripe: u8) -> Result<()> {
    let runs = transaction.changes().map(|entry| (entry.stored.as_ref(), &entry.run));
    let changes = totals::changes(runs);
    transaction.tx.add_to_totals(stripe, &changes).await
}

/// Reads the runs as they have just been written. A healthy job's success costs no write.
/// Returns the streaks of the jobs that have news and are failing.
pub async fn update_streaks(
    transaction: &mut RunTransaction<'_>,
) -> Result<HashMap<JobId, Streak>> {
    let scheduler = transaction.scheduler;
    let (tx, held) = transaction.split();
    let mut news: Vec<_> = held
        .values()
        .flat_map(LockedJob::changes)
        .map(|entry| (&entry.run, entry.stored.as_ref().map(|stored| stored.state)))
        .filter(|(run, before)| is_news(*before, run.state))
        .collect();
    let jobs: Vec<_> = news.iter().map(|(run, _)| run.job_id).collect();
    let stored = tx.streaks(&jobs).await?;
    let (mut streaks, mut unheard) = (HashMap::new(), Vec::new());
    for (run, _) in news.iter().filter(|(run, _)| run.state == State::Succeeded) {
        let Some(&streak) = stored.get(&run.job_id) else { continue };
        if run.cause.is_belated() && has_later_failure(tx, run, streak).await?
            || run.has_picked_items() && leaves_items_undone(scheduler, tx, run, streak).await?
        {
            streaks.insert(run.job_id, streak);
            unheard.push(run.id);
        }
    }
    news.retain(|(run, _)| !unheard.contains(&run.id));
    let mut recounts: BTreeMap<JobId, Recount> = (news.iter().map(|(run, _)| run))
        .filter(|run| run.state.is_failure() || stored.contains_key(&run.job_id))
        .map(|run| (run.job_id, Recount::new(stored.get(&run.job_id).copied())))
        .collect();
    for (run, before) in news {
        if let Some(recount) = recounts.get_mut(&run.job_id) {
            recount.note_change(run.id, before, run.state, run.finished_at());
        }
    }
    read_back(transaction, &mut recounts).await?;

    let (mut failing, mut recovered) = (Vec::new(), Vec::new());
    for (job, recount) in recounts {
        let streak = recount.streak();
        streaks.remove(&job);
        streaks.extend(streak.map(|streak| (job, streak)));
        match (streak, stored.get(&job).copied()) {
            (now, before) if now == before => {}
            (Some(streak), _) => failing.push((job, streak)),
            (None, _) => recovered.push(job),
        }
    }
    transaction.tx.save_streaks(&failing, &recovered).await?;
    Ok(streaks)
}

async fn read_back(
    transaction: &mut RunTransaction<'_>,
    recounts: &mut BTreeMap<JobId, Recount>,
) -> Result<()> {
    let head = |job: &JobId| Some((*job, transaction.held(*job)?.cursor.last_run_id?));
    let mut unread: BTreeMap<JobId, RunId> = recounts.keys().filter_map(head).collect();
    for depth in DEPTHS {
        let starts: Vec<_> = std::mem::take(&mut unread).into_values().collect();
        for link in transaction.tx.links_from(&starts, depth).await? {
            let Some(recount) = recounts.get_mut(&link.job_id) else { continue };
            recount.see(link.id, link.state, link.finished_at);
            match link.previous_id.filter(|_| !recount.is_settled()) {
                Some(previous) => unread.insert(link.job_id, previous),
                None => unread.remove(&link.job_id),
            };
        }
    }
    Ok(())
}

/// Whether the streak has a later due time than the one that `success` has made up for.
async fn has_later_failure(conn: &mut Conn, success: &Run, streak: Streak) -> Result<bool> {
    const COMPARED: usize = 100;
    let states = vec![State::Failed, State::TimedOut, State::Lost];
    let search = RunSearch { job_id: Some(success.job_id), states, ..RunSearch::default() };
    let ids = conn.run_ids(&search, COMPARED.min(streak.failures as usize), 1).await?;
    let is_later = |run: &Run| !run.is_by_hand() && run.scheduled_for > success.scheduled_for;
    Ok(conn.runs(&ids).await?.iter().any(is_later))
}

/// Whether the latest failure has left items undone that `success` did not have.
async fn leaves_items_undone(
    scheduler: &Scheduler,
    conn: &mut Conn,
    success: &Run,
    streak: Streak,
) -> Result<bool> {
    let Some(mut failure) = conn.run(streak.run_id).await? else { return Ok(false) };
    scheduler.make_whole(conn, &mut failure).await?;
    let done =
        HashSet::<_>::from_iter(success.details.items.iter().flat_map(|own| &*own.list.texts));
    Ok(failure.undone_items().any(|item| !done.contains(item)))
}
