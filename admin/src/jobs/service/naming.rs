//! A name is unique in its group. Callers that know no such rule get one derived for them.

use super::{JobView, insert, revise};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::base::input::{self, quote};
use crate::base::{Invalid, JobId};
use crate::db::Conn;
use crate::error::{Error, Result};
use crate::executors::group::Group;
use crate::jobs::job::{Job, JobSpec, distinct_name, given_name, limits};
use crate::node::Node;
use crate::texts::{self, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    /// A name that is taken is refused.
    Unique,
    /// It is made distinct, such that [`given_name`] gives it back.
    Derived,
}

/// As [`create`](super::create), but the name may be taken.
pub async fn create_namesake(
    node: &Node,
    actor: &Actor,
    spec: JobSpec,
    remark: &str,
) -> Result<JobView> {
    insert(node, actor, Naming::Derived, spec, remark).await
}

/// Changes some fields under the job's lock, so that another's edit of the rest is kept.
/// `change` gets the job and its spec with the [`given_name`], and may set a name that is taken.
pub async fn amend(
    node: &Node,
    actor: &Actor,
    id: JobId,
    change: impl FnOnce(&Job, JobSpec) -> Result<JobSpec>,
) -> Result<JobView> {
    revise(node, actor, id, Need::Edit, Naming::Derived, Text::default(), |old, spec| {
        let name = given_name(&old.spec.name, id).to_owned();
        let spec = change(old, JobSpec { name, ..spec })?;
        Ok(spec.cleaned(&node.settings.default_zone)?)
    })
    .await
}

impl Naming {
    /// The name under which job `id` is stored in `group`.
    pub(super) async fn settle(
        self,
        conn: &mut Conn,
        group: &Group,
        id: JobId,
        old: Option<&Job>,
        mut name: String,
    ) -> Result<String> {
        if self == Self::Derived {
            // It stays as it is even when its namesake has gone.
            let is_unchanged =
                |old: &&Job| old.group_id == group.id && given_name(&old.spec.name, id) == name;
            if let Some(old) = old.filter(is_unchanged) {
                return Ok(old.spec.name.clone());
            }
            let looks_derived = given_name(&name, id) != name;
            if looks_derived || holder(conn, group, &name, id).await?.is_some() {
                let room = limits::NAME_CHARS - distinct_name("", id).len();
                name = distinct_name(&input::line("name", &name, room)?, id);
            }
        }
        let Some(other) = holder(conn, group, &name, id).await? else { return Ok(name) };
        let cause = texts::job_exists(&group.app, quote(&name), other);
        Err(Error::Conflict(Invalid::new("name", cause)))
    }
}

async fn holder(
    conn: &mut Conn,
    group: &Group,
    name: &str,
    except: JobId,
) -> Result<Option<JobId>> {
    Ok(conn.job_named(group.id, name).await?.filter(|&id| id != except))
}
