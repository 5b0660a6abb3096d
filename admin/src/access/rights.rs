//! Who may do what.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::input::quote;
use crate::base::version::{Version, digest};
use crate::base::words::word_enum;
use crate::base::{GroupId, Invalid};
use crate::texts::{self, Text};

word_enum!(
    /// Each includes the one before.
    #[derive(PartialOrd, Ord)]
    Role {
        Viewer = "viewer",
        Operator = "operator",
        Editor = "editor",
    }
);

/// What an action takes, in the group of the object that it touches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// See jobs, runs, logs and executors.
    View,
    /// Run, kill, pause and resume; take an executor out of rotation; handle incidents.
    Operate,
    /// Create, change and delete jobs; clear history.
    Edit,
    /// Put a script on the group's executors, which is as good as a shell there; set and use secrets.
    Script,
}

impl Need {
    /// Completes "this needs".
    pub fn words(self) -> Text {
        match self {
            Self::View => texts::need_viewer(),
            Self::Operate => texts::need_operator(),
            Self::Edit => texts::need_editor(),
            Self::Script => texts::need_scripts(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    pub group_id: GroupId,
    pub role: Role,
    /// Counts only for an editor.
    pub scripts: bool,
}

/// A [`Grant`] as people write it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Grant)]
pub struct NamedGrant {
    group: String,
    role: Role,
    /// Lets an editor edit scripts.
    #[serde(default)]
    scripts: bool,
}

/// The default allows nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rights {
    pub administrator: bool,
    /// At most one for each group. A group's id is never used again, so a stale one is harmless.
    pub grants: Vec<Grant>,
}

impl Rights {
    pub const ADMINISTRATOR: Self = Self { administrator: true, grants: Vec::new() };

    /// `find` gives the id of a group's app name.
    pub fn of_names(
        administrator: bool,
        grants: &[NamedGrant],
        find: impl Fn(&str) -> Option<GroupId>,
    ) -> Result<Self, Invalid> {
        let mut rights = Self { administrator, grants: Vec::new() };
        for NamedGrant { group: app, role, scripts } in grants {
            let refuse = |cause| Invalid::new("grants", cause);
            let group_id = find(app).ok_or_else(|| refuse(texts::no_such_group(quote(app))))?;
            if rights.grant(group_id).is_some() {
                return Err(refuse(texts::granted_twice(quote(app))));
            }
            rights.grants.push(Grant { group_id, role: *role, scripts: *scripts });
        }
        Ok(rights)
    }

    /// Those grants for whose group `find` gives an app name.
    pub fn named<'a>(&self, find: impl Fn(GroupId) -> Option<&'a String>) -> Vec<NamedGrant> {
        let named = |&Grant { group_id, role, scripts }| {
            Some(NamedGrant { group: find(group_id)?.clone(), role, scripts })
        };
        self.grants.iter().filter_map(named).collect()
    }

    pub fn grant(&self, group: GroupId) -> Option<Grant> {
        self.grants.iter().copied().find(|grant| grant.group_id == group)
    }

    pub fn is_empty(&self) -> bool {
        !self.administrator && self.grants.is_empty()
    }

    /// All that either allows.
    pub fn with(&self, other: &Self) -> Self {
        if self.administrator || other.administrator {
            return Self::ADMINISTRATOR;
        }
        let mut grants = [&self.grants[..], &other.grants].concat();
        grants
            .sort_by_key(|grant| (grant.group_id, std::cmp::Reverse((grant.role, grant.scripts))));
        grants.dedup_by_key(|grant| grant.group_id);
        Self { administrator: false, grants }
    }

    /// These rights after an edit from `seen` to `wanted`. What that left alone stays as it is here.
    pub fn edited(&self, seen: &Self, wanted: &Self) -> Self {
        let is_edited = |grant: &&Grant| seen.grant(grant.group_id) != wanted.grant(grant.group_id);
        let kept = self.grants.iter().filter(|grant| !is_edited(grant));
        let source = if seen.administrator == wanted.administrator { self } else { wanted };
        Self {
            administrator: source.administrator,
            grants: kept.chain(wanted.grants.iter().filter(is_edited)).copied().collect(),
        }
    }

    pub fn allow(&self, need: Need, group: GroupId) -> bool {
        self.administrator
            || self.grant(group).is_some_and(|grant| match need {
                Need::View => true,
                Need::Operate => grant.role >= Role::Operator,
                Need::Edit => grant.role == Role::Editor,
                Need::Script => grant.role == Role::Editor && grant.scripts,
            })
    }
}

impl Version for Rights {
    fn version(&self) -> String {
        digest(self)
    }
}
