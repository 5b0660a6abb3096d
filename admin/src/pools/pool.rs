//! A pool, as it is entered and as it is stored.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::input::{self, name_key, quote};
use crate::base::version::{Version, digest};
use crate::base::{GroupId, Invalid};
use crate::executors::directory::Directory;
use crate::texts;

pub const MAX_POOLS: usize = 1_000;
pub const MAX_SLOTS: u32 = 10_000;
const MAX_GROUPS: usize = 1_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PoolSpec {
    #[serde(default)]
    pub name: String,
    /// With 0, nothing that needs the pool starts.
    pub slots: u32,
    /// The groups whose jobs may use it. Without it, all may.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pool {
    pub name: String,
    pub slots: u32,
    /// `None` for all.
    pub group_ids: Option<Vec<GroupId>>,
}

impl Pool {
    /// `find` gives the id of a group that the caller may know of.
    pub fn new(spec: &PoolSpec, find: impl Fn(&str) -> Option<GroupId>) -> Result<Self, Invalid> {
        let name = crate::jobs::job::clean_pool_name("name", &spec.name)?;
        input::within("slots", spec.slots, 0..=MAX_SLOTS)?;
        let ids = |apps: &Vec<String>| {
            let id = |app: &String| {
                find(app).ok_or_else(|| Invalid::new("groups", texts::no_such_group(quote(app))))
            };
            let apps = input::list("groups", apps, MAX_GROUPS, |app| Ok(app.to_owned()))?;
            apps.iter().map(id).collect::<Result<BTreeSet<_>, _>>().map(Vec::from_iter)
        };
        Ok(Self { name, slots: spec.slots, group_ids: spec.groups.as_ref().map(ids).transpose()? })
    }

    pub fn key(&self) -> String {
        name_key(&self.name)
    }

    pub fn is_open_to(&self, group: GroupId) -> bool {
        self.group_ids.as_ref().is_none_or(|ids| ids.contains(&group))
    }

    /// With those of its groups that `is_shown`.
    pub fn spec(&self, directory: &Directory, is_shown: impl Fn(GroupId) -> bool) -> PoolSpec {
        let app = |&id: &GroupId| Some(directory.get(id).filter(|_| is_shown(id))?.app.clone());
        let apps =
            |ids: &Vec<GroupId>| Vec::from_iter(BTreeSet::from_iter(ids.iter().filter_map(app)));
        PoolSpec {
            name: self.name.clone(),
            slots: self.slots,
            groups: self.group_ids.as_ref().map(apps),
        }
    }
}

impl Version for Pool {
    fn version(&self) -> String {
        digest(&(self.slots, &self.group_ids))
    }
}

/// Respells the pools that a job of the group names as they are stored.
pub fn resolve(names: &mut [String], pools: &[Pool], group: GroupId) -> Result<(), Invalid> {
    for name in names {
        let pool = pools.iter().find(|pool| pool.key() == name_key(name) && pool.is_open_to(group));
        let refuse = || Invalid::new("pools", texts::no_pool_for_group(quote(name)));
        *name = pool.ok_or_else(refuse)?.name.clone();
    }
    Ok(())
}
