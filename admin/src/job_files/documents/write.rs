//! Storing a [`ApplyPlan`].

use super::plan::ApplyPlan;
use crate::access::Actor;
use crate::access::sign_on::mappings;
use crate::alarms::channels;
use crate::base::Invalid;
use crate::calendars;
use crate::db::{Counter, Tx};
use crate::error::{Error, Result};
use crate::executors::group::Group;
use crate::executors::groups;
use crate::job_files::document::Changes;
use crate::jobs::changes::{record_revision, retire, take_effect};
use crate::node::Node;
use crate::runs::transaction::RunTransaction;
use crate::texts;

/// `tx` has locked the definitions.
pub async fn carry_out(node: &Node, mut tx: Tx, actor: &Actor, plan: ApplyPlan) -> Result<Changes> {
    let mut held = plan.deleted.clone();
    held.extend(plan.jobs.iter().filter_map(|(old, _)| Some(old.as_ref()?.id)));
    for (_, calendar) in &plan.calendars {
        held.extend(tx.jobs_with_calendar(&calendar.spec.name).await?.iter().map(|job| job.0));
    }
    let cursors = tx.lock_jobs(&held).await?;
    let mut transaction = RunTransaction::open(node, tx, cursors).await?;
    transaction.answer_due_times(usize::MAX).await?;

    save_channels(node, &mut transaction.tx, actor, &plan).await?;
    save_groups(node, &mut transaction.tx, actor, &plan).await?;
    mappings::put_all(node, actor, &mut transaction.tx, &plan.directory, plan.role_mappings)
        .await?;
    for (old, calendar) in &plan.calendars {
        calendars::save(&mut transaction, actor, old.as_ref().map(|old| &old.spec), calendar)
            .await?;
    }
    for (old, pool) in &plan.changed_pools {
        crate::pools::save(node, actor, &mut transaction.tx, old.as_ref(), pool).await?;
    }
    // Each look goes through all live runs, so one serves all the jobs that stop.
    let paused = plan.jobs.iter().filter(|(old, job)| old.is_some() && !job.spec.enabled);
    let stopping = paused.map(|(_, job)| job.id).chain(plan.deleted.iter().copied());
    transaction.load_live(&Vec::from_iter(stopping)).await?;
    for &id in &plan.deleted {
        retire(&mut transaction, actor, id).await?;
    }
    transaction.tx.raise(Counter::JobId, plan.last_job_id).await?;
    transaction.tx.save_applied_jobs(&plan.applied).await?;
    let remark = texts::applied_from_file();
    let revisions: Vec<_> = plan.jobs.iter().map(|(_, job)| (job, &remark)).collect();
    transaction.tx.save_revisions(&revisions).await?;
    for (old, job) in plan.jobs {
        record_revision(&mut transaction.tx, actor, old.as_deref(), &job, &remark).await?;
        if old.is_some() {
            take_effect(&mut transaction, actor, job).await?;
        } else {
            transaction.adopt(job);
        }
    }
    transaction.commit().await?;

    node.directory.current(&mut node.store.read().await?).await?;
    node.hints.registry.notify_one();
    node.wake_schedule.notify_one();
    Ok(plan.changes)
}

async fn save_channels(node: &Node, tx: &mut Tx, actor: &Actor, plan: &ApplyPlan) -> Result<()> {
    if plan.changed_channels.is_empty() {
        return Ok(());
    }
    tx.advance(Counter::Directory).await?;
    if tx.counter(Counter::ChannelId).await? != plan.stored_channel_id {
        return Err(Error::Conflict(Invalid::new("channels", texts::channel_created_meanwhile())));
    }
    tx.raise(Counter::ChannelId, plan.last_channel_id).await?;
    for (old, channel) in &plan.changed_channels {
        channels::store(node, actor, tx, old.as_ref(), channel).await?;
    }
    Ok(())
}

/// Executors may have come and gone since the plan was made, and even have made a group.
async fn save_groups(node: &Node, tx: &mut Tx, actor: &Actor, plan: &ApplyPlan) -> Result<()> {
    if plan.groups.is_empty() {
        return Ok(());
    }
    tx.advance(Counter::Directory).await?;
    if tx.counter(Counter::GroupId).await? != plan.stored_group_id {
        let cause = texts::group_created_meanwhile();
        return Err(Error::Conflict(Invalid::new("groups", cause)));
    }
    tx.raise(Counter::GroupId, plan.last_group_id).await?;
    let stored = tx.groups().await?;
    for (planned, spec) in &plan.groups {
        let old = stored.iter().find(|group| group.id == planned.id);
        let channel_ids = planned.channel_ids.clone();
        let group = Group { channel_ids, ..groups::changed(old.unwrap_or(planned), spec.clone()) };
        groups::save(node, actor, tx, old, &group, &plan.channels).await?;
    }
    Ok(())
}
