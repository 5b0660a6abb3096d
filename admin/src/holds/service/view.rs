//! Holds as one person may see them, and how their runs stand.

use crate::access::Actor;
use crate::access::rights::Need;
use crate::base::{GroupId, RunId};
use crate::db::Conn;
use crate::error::Result;
use crate::holds::hold::{Hold, HoldId, Target};
use crate::node::Node;
use crate::runs::attempt::{Attempt, PARKED};
use crate::runs::{self, RunView};

/// Of the runs that are under way, and of those that wait.
pub const MAX_LISTED: usize = 1_000;

#[derive(Debug, Clone)]
pub struct HoldView {
    pub hold: Hold,
    /// Also that of a held job, with its app name. `None` for everything.
    pub group: Option<(GroupId, String)>,
    /// As `group/name`.
    pub job: Option<String>,
}

impl HoldView {
    /// Of what is held, unless that is everything.
    pub fn name(&self) -> Option<&str> {
        self.job.as_deref().or(self.group.as_ref().map(|group| group.1.as_str()))
    }

    pub fn may_be_released_by(&self, actor: &Actor) -> bool {
        super::require_operator(actor, self).is_ok()
    }
}

/// The live runs that a hold concerns, in the groups that the actor sees.
#[derive(Debug, Clone, Default)]
pub struct Standing {
    /// Those that an executor has. The hold has drained when there are none.
    pub under_way: Vec<RunId>,
    pub waiting: Vec<RunId>,
}

impl Standing {
    /// The oldest of each.
    pub async fn runs(&self, node: &Node, actor: &Actor) -> Result<[Vec<RunView>; 2]> {
        let first = async |ids: &[RunId]| {
            runs::get_many(node, actor, &ids[..ids.len().min(MAX_LISTED)]).await
        };
        Ok([first(&self.under_way).await?, first(&self.waiting).await?])
    }
}

/// Those that are on, oldest first.
pub async fn list(node: &Node, actor: &Actor) -> Result<Vec<HoldView>> {
    let mut conn = node.store.read().await?;
    let holds = node.holds.current(&mut conn).await?;
    Ok(of(node, actor, &mut conn, holds.on(node.common_now()).cloned().collect()).await?)
}

pub async fn get(node: &Node, actor: &Actor, id: HoldId) -> Result<HoldView> {
    let found = list(node, actor).await?.into_iter().find(|view| view.hold.id == id);
    found.ok_or_else(|| super::not_found(id))
}

pub async fn standing(node: &Node, actor: &Actor, hold: &Hold) -> Result<Standing> {
    let mut conn = node.store.read().await?;
    let live = conn.live_runs_under(hold.target, actor.groups_for(Need::View).as_deref()).await?;
    // A trigger that has left, and has had no answer yet, is in a run that reads `waiting`.
    let active = Vec::from_iter(live.iter().filter(|run| run.2 < PARKED).map(|run| run.0));
    let mut under_way = Vec::new();
    for ids in active.chunks(MAX_LISTED) {
        let runs = conn.runs(ids).await?.into_iter();
        let sent = runs.filter(|run| run.attempts.iter().any(Attempt::is_in_flight));
        under_way.extend(sent.map(|run| run.id));
    }
    let ids = live.into_iter().map(|run| run.0);
    Ok(Standing {
        waiting: ids.filter(|id| under_way.binary_search(id).is_err()).collect(),
        under_way,
    })
}

/// Leaves out those whose job or group is deleted, or hidden from the actor.
pub(super) async fn of(
    node: &Node,
    actor: &Actor,
    conn: &mut Conn,
    holds: Vec<Hold>,
) -> crate::db::Result<Vec<HoldView>> {
    if holds.is_empty() {
        return Ok(Vec::new());
    }
    let directory = node.directory.current(conn).await?;
    let jobs = Vec::from_iter(holds.iter().filter_map(|hold| hold.target.job_id()));
    let jobs = conn.job_entries(&jobs).await?;
    let view = |hold: Hold| {
        let (group_id, name) = match hold.target {
            Target::Everything => return Some(HoldView { hold, group: None, job: None }),
            Target::Group(id) => (id, None),
            Target::Job(id) => {
                let job = jobs.iter().find(|job| job.id == id && !job.deleted)?;
                (job.group_id, Some(&job.name))
            }
        };
        let app = &directory.get(group_id).filter(|_| actor.sees(group_id))?.app;
        let job = name.map(|name| format!("{app}/{name}"));
        Some(HoldView { hold, group: Some((group_id, app.clone())), job })
    };
    Ok(holds.into_iter().filter_map(view).collect())
}
