//! Who is calling a service. Every service checks its rights, and records its changes through it.

use std::sync::Arc;

use super::rights::{Grant, Need, Rights, Role};
use super::scope::{Scope, TokenRole};
use super::{ApiToken, User};
use crate::audit::event::AuditEvent;
use crate::base::version::Version;
use crate::base::{GroupId, Invalid, JobId, Millis, UserId};
use crate::db::{Store, Tx};
use crate::error::{Error, Result};
use crate::executors::directory::Directory;
use crate::executors::group::Group;
use crate::jobs::job::Job;
use crate::runs::run::Cause;
use crate::texts;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Actor {
    name: String,
    /// Who stands behind it. `None` for the command line, its tokens and those of groups.
    user: Option<(UserId, String)>,
    rights: Arc<Rights>,
    /// Set for a program's token.
    scope: Option<Arc<Scope>>,
    /// The cause of the runs that it starts.
    pub(crate) cause: Cause,
    /// When its API token ends.
    pub(crate) expires_at: Option<Millis>,
    /// It means to change an object only if that has one of these versions.
    expected: Option<Vec<String>>,
}

impl Actor {
    /// Whoever can open the database may do anything with it, as the command line does.
    pub fn local(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            user: None,
            rights: Arc::new(Rights::ADMINISTRATOR),
            scope: None,
            cause: Cause::Manual,
            expires_at: None,
            expected: None,
        }
    }

    pub(crate) fn of_user(user: &User) -> Self {
        Self {
            user: Some((user.id, user.name.clone())),
            rights: Arc::new(user.all_rights()),
            ..Self::local(&user.name)
        }
    }

    pub(crate) fn of_token(token: &ApiToken, owner: Option<&User>) -> Self {
        let name = &token.name;
        let actor = match owner {
            Some(user) => {
                Self { name: format!("{} (token {name})", user.name), ..Self::of_user(user) }
            }
            None => Self {
                rights: Arc::new(token.scope.as_ref().map_or(Rights::ADMINISTRATOR, Scope::rights)),
                scope: token.scope.clone().map(Arc::new),
                ..Self::local(&format!("token {name}"))
            },
        };
        Self { cause: Cause::Api, expires_at: token.expires_at, ..actor }
    }

    pub(crate) fn of_automation(user: &User) -> Self {
        let name = format!("{} (XXL-JOB routes)", user.name);
        Self { name, cause: Cause::Api, ..Self::of_user(user) }
    }

    /// Whoever has the token of the group's executors: an editor there, but not of scripts.
    pub(crate) fn of_group(group: &Group) -> Self {
        let grants = vec![Grant { group_id: group.id, role: Role::Editor, scripts: false }];
        Self {
            rights: Arc::new(Rights { administrator: false, grants }),
            cause: Cause::Api,
            ..Self::local(&format!("(token of group {})", group.app))
        }
    }

    pub fn is_program(&self) -> bool {
        self.scope.is_some()
    }

    /// The only jobs that it may know of, if it is the token of some jobs.
    pub(crate) fn only_jobs(&self) -> Option<&[JobId]> {
        Some(self.scope.as_ref()?.jobs.as_slice()).filter(|jobs| !jobs.is_empty())
    }

    /// For a service that does to these jobs, and to nothing else, what needs `role`. A program's token
    /// that allows that gets the rights for it in their groups. Any other actor stays as it is.
    pub(crate) async fn for_jobs(
        &self,
        store: &Store,
        role: TokenRole,
        jobs: &[JobId],
    ) -> Result<Self> {
        let Some(scope) = &self.scope else { return Ok(self.clone()) };
        let entries = store.read().await?.job_entries(jobs).await?;
        let lent = entries.iter().filter_map(|job| scope.lends(role, job.id, job.group_id));
        Ok(Self {
            rights: Arc::new(lent.fold(Rights::clone(&self.rights), |all, more| all.with(&more))),
            ..self.clone()
        })
    }

    pub fn expecting(self, versions: Vec<String>) -> Self {
        Self { expected: Some(versions), ..self }
    }

    /// Call it under the lock that guards `stored`.
    pub(crate) fn require_expected(&self, stored: &impl Version) -> Result<()> {
        match &self.expected {
            Some(expected) if !expected.contains(&stored.version()) => Err(Error::Stale),
            _ => Ok(()),
        }
    }

    pub fn user_name(&self) -> Option<&str> {
        self.user.as_ref().map(|user| user.1.as_str())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn user_id(&self) -> Option<UserId> {
        self.user.as_ref().map(|user| user.0)
    }

    pub fn rights(&self) -> &Rights {
        &self.rights
    }

    pub fn is_administrator(&self) -> bool {
        self.rights.administrator
    }

    pub fn may(&self, need: Need, group: GroupId) -> bool {
        self.rights.allow(need, group)
    }

    pub fn sees(&self, group: GroupId) -> bool {
        self.may(Need::View, group)
    }

    /// The groups in which it may do that; `None` for all, those that are gone included.
    pub fn groups_for(&self, need: Need) -> Option<Vec<GroupId>> {
        let granted = self.rights.grants.iter().map(|grant| grant.group_id);
        (!self.is_administrator()).then(|| granted.filter(|&id| self.may(need, id)).collect())
    }

    /// The groups that a list covers: the one that its `group` filter names, or all that it sees.
    pub fn scope(&self, directory: &Directory, app: Option<&str>) -> Result<Option<Vec<GroupId>>> {
        Ok(match app {
            Some(app) => Some(vec![self.group(directory, app)?.id]),
            None => self.groups_for(Need::View),
        })
    }

    /// As [`Self::scope`] for a group's id. One that it may not see leaves the list empty.
    pub fn scope_of_id(&self, group: Option<GroupId>) -> Option<Vec<GroupId>> {
        match group {
            Some(id) => Some(Vec::from_iter(self.sees(id).then_some(id))),
            None => self.groups_for(Need::View),
        }
    }

    /// The group that the field `group` names. One that it may not see does not exist for it.
    pub fn group<'a>(
        &self,
        directory: &'a Directory,
        app: &str,
    ) -> std::result::Result<&'a Group, Invalid> {
        directory
            .named(app)
            .filter(|group| self.sees(group.id))
            .ok_or_else(|| Directory::unknown(app))
    }

    /// `app` names the group in the refusal, so check first that the actor [`sees`](Self::sees) it.
    pub fn require(&self, need: Need, group: GroupId, app: &str) -> Result<()> {
        if self.may(need, group) {
            return Ok(());
        }
        Err(Error::Forbidden(texts::needs_role(need.words(), app)))
    }

    pub fn require_on(&self, need: Need, job: &Job) -> Result<()> {
        self.require(need, job.group_id, &job.spec.group)
    }

    pub fn require_administrator(&self) -> Result<()> {
        if self.is_administrator() {
            return Ok(());
        }
        Err(Error::Forbidden(texts::needs_administrator()))
    }

    /// Writes to the audit log, in the transaction that does the deed.
    pub(crate) async fn record(
        &self,
        tx: &mut Tx,
        now: Millis,
        audit_event: AuditEvent,
    ) -> Result<()> {
        let user = self.user.as_ref().map_or(&self.name, |user| &user.1);
        Ok(tx.add_audit_entry(now, &self.name, user, &audit_event).await?)
    }
}
