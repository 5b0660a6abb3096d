//! All groups and executors. The registry duty checks them every few seconds.

use std::collections::HashMap;
use std::sync::Arc;

use super::group::Group;
use crate::base::input::{name_key, quote};
use crate::base::{GroupId, Invalid};
use crate::db::versioned::Counted;
use crate::db::{Conn, Counter, Result};
use crate::texts;

/// Heartbeats do not renew it, so `last_seen_at` is stale here.
#[derive(Debug, Default)]
pub struct Directory {
    /// Shared with the directory before, so that one group's change copies no other.
    groups: HashMap<GroupId, Arc<Group>>,
    ids: Arc<HashMap<String, GroupId>>,
}

impl Directory {
    pub fn get(&self, id: GroupId) -> Option<&Group> {
        self.groups.get(&id).map(Arc::as_ref)
    }

    pub fn named(&self, app: &str) -> Option<&Group> {
        self.get(*self.ids.get(&name_key(app))?)
    }

    /// The group that the field `group` names.
    pub fn require(&self, app: &str) -> std::result::Result<&Group, Invalid> {
        self.named(app).ok_or_else(|| Self::unknown(app))
    }

    pub fn unknown(app: &str) -> Invalid {
        Invalid::new("group", texts::no_such_group(quote(app)))
    }

    /// The group's app name, also for a group that is gone.
    pub fn app(&self, id: GroupId) -> &str {
        self.get(id).map_or("(deleted group)", |group| &group.app)
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.groups.values().map(Arc::as_ref)
    }
}

impl Counted for Directory {
    const COUNTER: Counter = Counter::Directory;

    async fn load(conn: &mut Conn) -> Result<Self> {
        Ok(conn.groups().await?.into_iter().collect())
    }

    async fn renewed(&self, conn: &mut Conn, (after, through): (i64, i64)) -> Result<Self> {
        let Some(changed) = conn.groups_changed(after, through).await? else {
            return Self::load(conn).await;
        };
        let (mut groups, mut ids) = (self.groups.clone(), self.ids.clone());
        for group in conn.groups_by_id(&changed).await? {
            if !groups.contains_key(&group.id) {
                Arc::make_mut(&mut ids).insert(name_key(&group.app), group.id);
            }
            groups.insert(group.id, Arc::new(group));
        }
        Ok(Self { groups, ids })
    }
}

impl FromIterator<Group> for Directory {
    /// Of two with one id, the later stays.
    fn from_iter<I: IntoIterator<Item = Group>>(groups: I) -> Self {
        let groups: HashMap<_, _> =
            groups.into_iter().map(|group| (group.id, Arc::new(group))).collect();
        Self {
            ids: Arc::new(groups.values().map(|group| (name_key(&group.app), group.id)).collect()),
            groups,
        }
    }
}
