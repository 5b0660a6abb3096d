//! New ids for those of the source's jobs whose own ids Belfry has used, as after a pilot.
//!
//! Belfry's jobs keep theirs: their history, tokens and executors' logs all go by those.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::jobs::ID_GAP;
use super::model::{JobMemo, Source};
use super::{Report, Request};
use crate::base::{Invalid, JobId};
use crate::db::{Conn, Counter};
use crate::error::{Error, Result};

const CLASHES_NAMED: usize = 10;

/// The source with Belfry's id for each of its jobs.
pub async fn translate<'a>(
    conn: &mut Conn,
    source: &'a Source,
    request: &Request,
    report: &mut Report,
) -> Result<Cow<'a, Source>> {
    let (entries, memos) = (conn.all_job_entries().await?, conn.memos::<JobMemo>().await?);
    let mut own_ids =
        BTreeMap::from_iter(memos.iter().filter_map(|(&own, memo)| Some((memo.their_id?, own))));
    let is_taken = |id: &JobId| match memos.get(id) {
        Some(memo) => memo.their_id.is_some(),
        None => entries.contains_key(id),
    };
    let clashes = Vec::from_iter(
        source.jobs.iter().filter(|job| !own_ids.contains_key(&job.id) && is_taken(&job.id)),
    );
    if !clashes.is_empty() && !request.gives_new_ids {
        let named = clashes
            .iter()
            .take(CLASHES_NAMED)
            .map(|job| format!("{} ({})", job.id, job.spec.path()));
        let cause = format!(
            "Belfry has, or had, jobs of its own with {} of XXL-JOB's ids, such as {}. With \
             --new-ids, Belfry's jobs stay as they are, and just these of XXL-JOB's get other ids",
            clashes.len(),
            Vec::from_iter(named).join(", ")
        );
        return Err(Error::Conflict(Invalid::untranslated("job ids", cause)));
    }
    let highest = source.jobs.last().map_or(0, |job| job.id);
    let last_id = conn.counter(Counter::JobId).await?.max(highest + ID_GAP);
    for (own, job) in (last_id + 1..).zip(clashes) {
        let text =
            format!("its id is {own} here, not {}; change automation that names it by id", job.id);
        report.note(&format!("job {own} {}", job.spec.path()), text);
        own_ids.insert(job.id, own);
    }
    if own_ids.is_empty() {
        return Ok(Cow::Borrowed(source));
    }
    let (mut source, own) = (source.clone(), |id| own_ids.get(&id).copied().unwrap_or(id));
    for job in &mut source.jobs {
        job.id = own(job.id);
        job.child_ids.iter_mut().for_each(|id| *id = own(*id));
    }
    source.jobs.sort_by_key(|job| job.id);
    source.runs.iter_mut().for_each(|run| run.job_id = own(run.job_id));
    Ok(Cow::Owned(source))
}
