//! Importing XXL-JOB, and moving its groups over one at a time.
//!
//! All is planned from what is read outside any transaction, which a database server would not
//! keep open so long. One transaction then checks that nothing has changed, and stores the plan.

mod children;
mod groups;
mod history;
mod job_ids;
mod jobs;
pub mod model;
mod moving;
mod report;
mod store;
mod users;

use std::collections::BTreeMap;

use self::model::{JobMemo, Source};
use crate::base::input::name_key;
use crate::base::time::SECOND;

pub use self::report::{Moved, Note, Report, Tally};
use crate::access::Actor;
use crate::access::accounts::COMMAND_LINE;
use crate::audit::event::{Action, AuditEvent};
use crate::base::{Millis, RunId};
use crate::db::{Conn, Counter, Store};
use crate::error::{Error, Result};
use crate::texts::Text;

const TRIES: usize = 3;
/// Between XXL-JOB's run ids and ours: months of its runs, and a twentieth of the 32-bit ids.
const RUN_ID_GAP: RunId = 100_000_000;
/// What the plan rests on. The order is that in which others lock them.
const GUARDS: [Counter; 3] = [Counter::JobEdits, Counter::GroupId, Counter::UserId];

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The app names of the groups to cut over, after the import. Their jobs must have been stopped
    /// for [`model::READ_AHEAD`] when the source was read.
    pub cut_over: Vec<String>,
    /// Those of groups that were cut over, and are to be XXL-JOB's again.
    pub move_back: Vec<String>,
    /// To those of the source's jobs whose ids Belfry has used.
    pub gives_new_ids: bool,
    pub is_dry_run: bool,
}

struct ImportPlan {
    guards: Vec<i64>,
    groups: groups::GroupsPlan,
    jobs: jobs::JobsPlan,
    users: users::UsersPlan,
    runs: history::HistoryPlan,
    report: Report,
}

/// When an import last saw the jobs of these groups started. What fired since then is in the source's log.
pub async fn last_seen_started(store: &Store, apps: &[String]) -> Result<Option<Millis>> {
    let mut conn = store.read().await?;
    let mut groups = conn.groups().await?;
    groups.retain(|group| apps.iter().any(|app| name_key(app) == name_key(&group.app)));
    let (entries, memos) = (conn.all_job_entries().await?, conn.memos::<JobMemo>().await?);
    let members =
        entries.values().filter(|job| groups.iter().any(|group| group.id == job.group_id));
    let since = |memo: &JobMemo| {
        memo.started
            .map(|started| started.seen_at)
            .or(memo.handed_back_from.map(|from| from - SECOND))
    };
    Ok(members.filter_map(|job| since(memos.get(&job.id)?)).min())
}

/// For the command line. `now` is asked again just before jobs are resumed.
pub async fn import(
    store: &Store,
    source: &Source,
    request: &Request,
    now: impl Fn() -> Millis,
    progress: impl Fn(String),
) -> Result<Report> {
    for _ in 0..TRIES {
        progress("comparing with what Belfry has".into());
        let mut plan = plan(&mut store.read().await?, source, request, now()).await?;
        if request.is_dry_run {
            return Ok(plan.report);
        }
        plan.users.hash_passwords().await?;
        progress(format!(
            "storing {} revisions and {} runs",
            plan.jobs.revision_count(),
            plan.report.runs
        ));
        if apply(store, source, &mut plan, &now).await? {
            return Ok(plan.report);
        }
    }
    Err(Error::Unavailable(Text::plain(
        "jobs, groups or users kept changing in Belfry, so nothing was imported",
    )))
}

async fn plan(
    conn: &mut Conn,
    source: &Source,
    request: &Request,
    now: Millis,
) -> Result<ImportPlan> {
    let mut guards = Vec::new();
    for counter in GUARDS {
        guards.push(conn.counter(counter).await?);
    }
    let mut report = Report::default();
    let source = &*job_ids::translate(conn, source, request, &mut report).await?;
    let mut groups = groups::GroupsPlan::new(conn, source, &mut report).await?;
    let moves = moving::Moves::check(&groups, source, request)?;
    let mut jobs = jobs::JobsPlan::new(conn, source, &groups, now, &mut report).await?;
    moves.add_to(conn, source, &mut groups, &mut jobs, now, &mut report).await?;
    let users = users::UsersPlan::new(conn, source, &groups, &mut report).await?;
    let runs = history::HistoryPlan::new(conn, source, &jobs, &mut report).await?;
    if source.last_run_id + 2 * RUN_ID_GAP > RunId::from(i32::MAX) {
        let warning = "they pass 2,147,483,647 at or soon after the cut-over, and .NET's executor \
                       then gives no logs";
        report.note("run ids", warning);
    }
    Ok(ImportPlan { guards, groups, jobs, users, runs, report })
}

/// False if Belfry has changed since the plan was made. Nothing is stored then.
async fn apply(
    store: &Store,
    source: &Source,
    plan: &mut ImportPlan,
    now: impl Fn() -> Millis,
) -> Result<bool> {
    let mut tx = store.begin().await?;
    tx.advance(Counter::JobEdits).await?;
    tx.advance(Counter::Directory).await?;
    for (counter, &planned) in GUARDS.into_iter().zip(&plan.guards) {
        let found = match counter {
            Counter::JobEdits => tx.counter(counter).await?,
            _ => tx.advance(counter).await?,
        };
        if found != planned + 1 {
            return Ok(false);
        }
    }
    tx.skip_run_ids(source.last_run_id + RUN_ID_GAP / 2, source.last_run_id + RUN_ID_GAP).await?;
    plan.groups.apply(&mut tx).await?;
    plan.users.apply(&mut tx).await?;
    plan.runs.apply(&mut tx, source).await?;
    // Last, so that the resumed jobs' first due times are still ahead at the commit.
    let Some(were_due) = plan.jobs.apply(&mut tx, &plan.runs, &now).await? else {
        return Ok(false);
    };
    let mut handed_back = BTreeMap::new();
    for moved in plan.report.moved.iter_mut().filter(|moved| moved.is_back && !moved.is_repeat) {
        for (id, next_due_at) in &mut moved.jobs {
            *next_due_at = were_due.get(id).copied().flatten();
            let memo = plan.jobs.memos.get(id).cloned().unwrap_or_default();
            handed_back.insert(*id, JobMemo { handed_back_from: *next_due_at, ..memo });
        }
    }
    tx.save_memos(&handed_back).await?;
    let actor = Actor::local(COMMAND_LINE);
    actor
        .record(
            &mut tx,
            now(),
            AuditEvent::new(Action::Import, "XXL-JOB").noting(plan.report.summary()),
        )
        .await?;
    for moved in plan.report.moved.iter().filter(|moved| !moved.is_repeat) {
        actor.record(&mut tx, now(), moved.audit_event()).await?;
    }
    tx.commit().await?;
    Ok(true)
}
