use askama::Template;

use super::jobs::JobLink;
use super::runs::RunRow;
use crate::widgets::{Badge, Time};
use crate::{Form, Frame};

pub struct PoolRow {
    pub name: String,
    pub slots: usize,
    /// `None` for all.
    pub groups: Option<String>,
    pub held: usize,
    pub lost: usize,
    pub waiting: usize,
}

/// An attempt that holds a slot, or waits for one.
pub struct ClaimantRow {
    pub attempt_id: i64,
    /// `None` if the visitor may not see its group.
    pub run: Option<RunRow>,
    pub state: Option<Badge>,
    pub item: Option<String>,
    pub priority: i64,
    pub is_lost: bool,
    pub executor: String,
    pub lost_until: Option<Time>,
    pub may_free: bool,
}

#[derive(Template)]
#[template(path = "pools/list.html")]
pub struct PoolList<'a> {
    pub f: &'a Frame,
    pub pools: Vec<PoolRow>,
}

#[derive(Template)]
#[template(path = "pools/page.html")]
pub struct PoolPage<'a> {
    pub f: &'a Frame,
    pub pool: PoolRow,
    pub holders: Vec<ClaimantRow>,
    pub waiters: Vec<ClaimantRow>,
    pub jobs: Vec<JobLink>,
}

#[derive(Template)]
#[template(path = "pools/editor.html")]
pub struct PoolEditor<'a> {
    pub f: &'a Frame,
    /// `None` for a new pool.
    pub name: Option<String>,
    pub form: Form,
}
