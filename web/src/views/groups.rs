use askama::Template;

use crate::widgets::{Choice, May, Time};
use crate::{Form, Frame};

pub struct Group {
    pub app: String,
    pub title: String,
    pub hand_entered: bool,
    pub job_count: i64,
    pub may: May,
    pub executors: Vec<Executor>,
    /// The executors' loads may be higher than shown.
    pub load_is_partial: bool,
    /// Addresses that are out of rotation, and that the group does not list now.
    pub absent: Vec<String>,
    pub overlap: Option<Overlap>,
}

/// The time in which a group's former token works too.
pub struct Overlap {
    pub until: Time,
    /// How many executors still use it.
    pub behind: usize,
}

pub struct Executor {
    pub address: String,
    /// `None` for a stock executor, which tells nothing about itself.
    pub native: Option<Native>,
    pub last_seen: Option<Time>,
    pub is_resting: bool,
    pub labels: Vec<String>,
    pub is_unresponsive: bool,
    /// Why no admin can connect to it, and what to do.
    pub unreachable: Option<String>,
    pub has_old_token: bool,
    pub running: usize,
    pub queued: usize,
}

pub struct Native {
    pub version: String,
    pub handlers: Vec<String>,
    /// How many more it has than `handlers` shows.
    pub more_handlers: usize,
    pub scripts: bool,
    pub is_bridge: bool,
}

#[derive(Template)]
#[template(path = "groups/list.html")]
pub struct GroupList<'a> {
    pub f: &'a Frame,
    pub groups: Vec<Group>,
}

#[derive(Template)]
#[template(path = "groups/page.html")]
pub struct GroupPage<'a> {
    pub f: &'a Frame,
    pub group: Group,
    pub token: String,
    /// The names of those that get its alarms.
    pub channels: String,
    pub public_url: &'a str,
    /// The form that rotates the token.
    pub form: Form,
    pub overlaps: Vec<Choice>,
}

#[derive(Template)]
#[template(path = "groups/editor.html")]
pub struct GroupEditor<'a> {
    pub f: &'a Frame,
    /// `None` for a new group.
    pub app: Option<String>,
    pub form: Form,
    /// The name of each one's box, and its label.
    pub channels: Vec<Choice>,
}

#[derive(Template)]
#[template(path = "groups/labels.html")]
pub struct LabelEditor<'a> {
    pub f: &'a Frame,
    pub app: String,
    pub form: Form,
}

pub struct SecretRow {
    pub id: i64,
    pub name: String,
    pub is_readable: bool,
    pub set_by: String,
    pub set: Time,
    /// The id and name of each that uses it.
    pub jobs: Vec<(i64, String)>,
}

#[derive(Template)]
#[template(path = "groups/secrets.html")]
pub struct SecretList<'a> {
    pub f: &'a Frame,
    pub app: String,
    pub secrets: Vec<SecretRow>,
    /// Named by a job, and not set.
    pub missing: Vec<String>,
    /// The one that has just been set.
    pub saved: Option<String>,
    pub may_change: bool,
    /// Why none can be saved.
    pub obstacle: Option<String>,
    /// The form names one that exists.
    pub is_replacing: bool,
    pub form: Form,
}
