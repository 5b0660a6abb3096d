//! Logs as their executors have them, and masking those that an executor does not mask itself.

use std::sync::Arc;

use belfry_common::mask::Mask;

use crate::base::hashing::QuickMap;
use crate::base::{AttemptId, GroupId, JobId, Millis};
use crate::db::Result;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::attempt::Attempt;
use crate::runs::dispatch::{self, LogText, Target};
use crate::runs::masking::unmasked_since;
use crate::runs::run::{Run, State};
use crate::texts::{self, Text};

/// `None` if nothing is to be masked, and an error if the secrets cannot be read.
type Masking = Option<std::result::Result<Mask, Text>>;

/// The executor answered the trigger with a no, so it has no log.
pub fn was_refused(attempt: &Attempt) -> bool {
    attempt.state == State::Skipped && !attempt.had_nothing_to_do() || attempt.refused
}

/// Some lines of an attempt's log, from the executor that ran it, and without its job's secrets.
pub async fn from_executor(
    node: &Node,
    run: &Run,
    attempt: &Attempt,
    from_line: i64,
) -> std::result::Result<LogText, Text> {
    let Some(delivery) = attempt.delivery.as_ref().filter(|_| !was_refused(attempt)) else {
        return Ok(LogText::nothing_from(from_line));
    };
    let directory = node.directory.last_known();
    let shared_token = node.settings.shared_token.as_deref();
    let holders = directory
        .get(run.group_id)
        .map(|group| Target::all_of_delivery(group, delivery, shared_token));
    let mut page = Err(texts::group_deleted());
    for target in holders.unwrap_or_default() {
        page = node.dispatcher.log(&target, dispatch::attempt_key(run, attempt), from_line).await;
        if page.is_ok() {
            break;
        }
    }
    let masking = async {
        let job = node.jobs.get(&mut node.store.read().await?, run.job_id, run.revision).await?;
        masking(node, &job, attempt).await
    };
    let mask = masking
        .await
        .map_err(|_| texts::database_failed())?
        .transpose()
        .map_err(texts::cannot_mask)?;
    let masked =
        |text: &str| mask.as_ref().map_or_else(|| text.to_owned(), |mask| mask.cut_text(text));
    match page {
        Ok(page) if mask.is_none() => Ok(page),
        Ok(page) => Ok(LogText { text: masked(&page.text), ..page }),
        Err(cause) => Err(texts::log_unreadable(&delivery.executor, cause.map_plain(&masked))),
    }
}

async fn masking(node: &Node, job: &Job, attempt: &Attempt) -> Result<Masking> {
    let Some(sent_at) = unmasked_since(job, attempt) else { return Ok(None) };
    node.store.read().await?.mask_for(job, (sent_at, sent_at)).await.map(Some)
}

/// The attempts that an executor says some lines are of. It is believed only about its own.
pub struct Claims<'a> {
    node: &'a Node,
    runs: Vec<Run>,
    /// Each attempt's place in `runs`, and in its run.
    places: QuickMap<AttemptId, (usize, usize)>,
    jobs: QuickMap<(JobId, i64), Arc<Job>>,
}

pub struct Claim<'a> {
    pub run: &'a Run,
    pub attempt: &'a Attempt,
    pub job: &'a Job,
    masking: Masking,
}

impl<'a> Claims<'a> {
    pub async fn load(node: &'a Node, attempt_ids: &[AttemptId]) -> Result<Self> {
        let mut conn = node.store.read().await?;
        let located = conn.locate_attempts(attempt_ids).await?;
        let mut runs =
            conn.runs(&Vec::from_iter(located.values().map(|&(run_id, _)| run_id))).await?;
        conn.add_settled(&mut runs, attempt_ids).await?;
        let revisions: Vec<_> = runs.iter().map(|run| (run.job_id, run.revision)).collect();
        let jobs = node.jobs.get_all(&mut conn, &revisions).await?;
        let mut places = QuickMap::default();
        for (position, run) in runs.iter().enumerate() {
            places.extend(
                run.attempts
                    .iter()
                    .enumerate()
                    .map(|(index, attempt)| (attempt.id, (position, index))),
            );
        }
        Ok(Self { node, runs, places, jobs })
    }

    /// `None` unless such a trigger was sent to a group that the executor speaks for.
    pub async fn check(
        &self,
        attempt_id: AttemptId,
        sent_at: Millis,
        speaks_for: impl Fn(GroupId) -> bool,
    ) -> Result<Option<Claim<'_>>> {
        let Some(&(position, index)) = self.places.get(&attempt_id) else { return Ok(None) };
        let run = &self.runs[position];
        let (attempt, job) = (&run.attempts[index], &*self.jobs[&(run.job_id, run.revision)]);
        if attempt.delivery.as_ref().is_none_or(|sent| sent.sent_at != sent_at)
            || !speaks_for(run.group_id)
        {
            return Ok(None);
        }
        Ok(Some(Claim { run, attempt, job, masking: masking(self.node, job, attempt).await? }))
    }
}

impl Claim<'_> {
    pub fn masked(&self, text: String) -> std::result::Result<String, Text> {
        match &self.masking {
            None => Ok(text),
            Some(Ok(mask)) => Ok(mask.cut_text(&text)),
            Some(Err(cause)) => Err(texts::cannot_mask(cause)),
        }
    }
}
