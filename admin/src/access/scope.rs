//! What a program's token may do: one role, in some groups or on some jobs.

use serde::{Deserialize, Serialize};

use super::rights::{Grant, Rights, Role};
use crate::base::input::{self, name_key, quote};
use crate::base::words::word_enum;
use crate::base::{GroupId, Invalid, JobId};
use crate::db::Conn;
use crate::error::Result;
use crate::executors::directory::Directory;
use crate::texts::{self, Text};

const MAX_ENTRIES: usize = 1_000;

word_enum!(
    /// Each includes the one before.
    #[derive(PartialOrd, Ord)]
    TokenRole {
        Viewer = "viewer",
        /// May also start runs, but not kill or pause.
        Trigger = "trigger",
        Operator = "operator",
        Editor = "editor",
    }
);

/// With groups and jobs by their names, as it is entered and shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScopeSpec {
    pub role: TokenRole,
    /// Lets an editor edit scripts, and use secrets.
    pub scripts: bool,
    pub groups: Vec<String>,
    /// As `group/name`.
    pub jobs: Vec<String>,
}

/// It has groups or jobs, never both.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    role: TokenRole,
    scripts: bool,
    groups: Vec<GroupId>,
    pub jobs: Vec<JobId>,
}

impl ScopeSpec {
    /// For the fields as a caller gives them. `None` if they ask for no limit.
    pub fn of(
        role: Option<TokenRole>,
        scripts: bool,
        groups: &[String],
        jobs: &[String],
    ) -> std::result::Result<Option<Self>, Invalid> {
        let list =
            |field, items| input::list(field, items, MAX_ENTRIES, |item| Ok(item.to_owned()));
        let (groups, jobs) = (list("groups", groups)?, list("jobs", jobs)?);
        let refuse = |field, cause| Err(Invalid::new(field, cause));
        match role {
            None if groups.is_empty() && jobs.is_empty() && !scripts => Ok(None),
            None => refuse("role", texts::required()),
            Some(_) if groups.is_empty() == jobs.is_empty() => {
                refuse("groups", texts::scope_needs_groups_or_jobs())
            }
            Some(TokenRole::Editor) if !jobs.is_empty() => {
                refuse("role", texts::editor_needs_groups())
            }
            Some(role) if scripts && role != TokenRole::Editor => {
                refuse("scripts", texts::only_editor_has_scripts())
            }
            Some(role) => Ok(Some(Self { role, scripts, groups, jobs })),
        }
    }

    pub async fn resolve(&self, conn: &mut Conn) -> Result<Scope> {
        let directory: Directory = conn.groups().await?.into_iter().collect();
        let mut scope =
            Scope { role: self.role, scripts: self.scripts, groups: Vec::new(), jobs: Vec::new() };
        for app in &self.groups {
            let unknown = || Invalid::new("groups", texts::no_such_group(quote(app)));
            scope.groups.push(directory.named(app).ok_or_else(unknown)?.id);
        }
        for path in &self.jobs {
            let named = path
                .split_once('/')
                .and_then(|(app, name)| Some((directory.named(app)?.id, name_key(name))));
            let found = conn
                .jobs_named(&Vec::from_iter(
                    named.iter().map(|(group, name)| (*group, name.as_str())),
                ))
                .await?;
            scope.jobs.push(
                *found.first().ok_or_else(|| {
                    Invalid::new("jobs", texts::scope_has_unknown_job(quote(path)))
                })?,
            );
        }
        Ok(scope)
    }

    pub fn describe(&self) -> Text {
        let role = match self.role {
            TokenRole::Viewer => texts::role_viewer(),
            TokenRole::Trigger => texts::role_trigger(),
            TokenRole::Operator => texts::role_operator(),
            TokenRole::Editor if self.scripts => texts::editor_with_scripts(),
            TokenRole::Editor => texts::role_editor(),
        };
        texts::about(role, [&self.groups[..], &self.jobs].concat().join(", "))
    }
}

impl Scope {
    /// By their present names, and without those that are gone.
    pub async fn named(&self, conn: &mut Conn, directory: &Directory) -> Result<ScopeSpec> {
        let jobs = conn.job_entries(&self.jobs).await?.into_iter().filter(|job| !job.deleted);
        Ok(ScopeSpec {
            role: self.role,
            scripts: self.scripts,
            groups: self
                .groups
                .iter()
                .filter_map(|&id| Some(directory.get(id)?.app.clone()))
                .collect(),
            jobs: jobs.map(|job| format!("{}/{}", directory.app(job.group_id), job.name)).collect(),
        })
    }

    /// Those that hold for whole groups.
    pub fn rights(&self) -> Rights {
        let role = match self.role {
            TokenRole::Viewer | TokenRole::Trigger => Role::Viewer,
            TokenRole::Operator => Role::Operator,
            TokenRole::Editor => Role::Editor,
        };
        let grant = |&group_id| Grant { group_id, role, scripts: self.scripts };
        Rights { administrator: false, grants: self.groups.iter().map(grant).collect() }
    }

    /// The role in the job's group that it takes to do what needs `role`, if this allows that.
    pub fn lends(&self, role: TokenRole, job: JobId, group_id: GroupId) -> Option<Rights> {
        let is_covered = self.jobs.contains(&job) || self.groups.contains(&group_id);
        let lent = if self.role >= role && role > TokenRole::Viewer {
            Role::Operator
        } else {
            Role::Viewer
        };
        is_covered.then(|| Rights {
            administrator: false,
            grants: vec![Grant { group_id, role: lent, scripts: false }],
        })
    }
}
