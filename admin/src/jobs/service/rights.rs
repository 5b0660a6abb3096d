//! What saving a job takes: rights on the stored job, on the new one, and on what they refer to.

use crate::access::Actor;
use crate::access::rights::Need;
use crate::base::GroupId;
use crate::db::Conn;
use crate::error::{Error, Result};
use crate::executors::directory::Directory;
use crate::executors::group::Group;
use crate::jobs::job::{Job, JobSpec, Task};
use crate::texts;

/// The stored job's own group was checked when it was opened, and the new children are when
/// their names are resolved.
pub async fn check_save(
    conn: &mut Conn,
    directory: &Directory,
    actor: &Actor,
    old: Option<&Job>,
    group: &Group,
    spec: &JobSpec,
) -> Result<()> {
    actor.require(Need::Edit, group.id, &group.app)?;
    // A variable can make a program load other code.
    let changes_env = !spec.env.is_empty()
        && old.is_none_or(|old| old.group_id != group.id || old.spec.task != spec.task);
    let changes_env = changes_env || old.is_some_and(|old| old.spec.env != spec.env);
    if places_script(old, group.id, spec) || places_secrets(old, group.id, spec) || changes_env {
        actor.require(Need::Script, group.id, &group.app)?;
    }
    let Some(old) = old else { return Ok(()) };
    if matches!(old.spec.task, Task::Script { .. }) && old.spec.task != spec.task {
        actor.require_on(Need::Script, old)?;
    }
    // Whoever edits a parent decides when its children start.
    let children = conn.job_entries(&old.child_ids).await?;
    match children.iter().find(|child| !actor.may(Need::Operate, child.group_id)) {
        Some(child) => Err(Error::Forbidden(texts::needs_role_for_child(
            match actor.sees(child.group_id) {
                true => texts::named_group(directory.app(child.group_id)),
                false => texts::another_group(),
            },
            Need::Operate.words(),
        ))),
        None => Ok(()),
    }
}

/// Whether the save gives the group's executors a script that they did not have.
pub fn places_script(old: Option<&Job>, group: GroupId, spec: &JobSpec) -> bool {
    matches!(spec.task, Task::Script { .. })
        && old.is_none_or(|old| old.group_id != group || old.spec.task != spec.task)
}

/// Whether the save changes what gets the group's secrets, or what it is told to do with them.
pub fn places_secrets(old: Option<&Job>, group: GroupId, spec: &JobSpec) -> bool {
    let is_same = |Job { group_id, spec: old, .. }: &Job| {
        (*group_id, &old.task, &old.params, &old.env)
            == (group, &spec.task, &spec.params, &spec.env)
    };
    spec.secret_names().next().is_some() && !old.is_some_and(is_same)
}
