use askama::Template;

use super::jobs::JobLink;
use super::runs::RunRow;
use crate::widgets::{Choice, Time};
use crate::{Form, Frame};

/// A hold, as other pages tell of it.
#[derive(Clone)]
pub struct HoldNotice {
    pub id: i64,
    pub target: String,
    pub reason: String,
    pub author: String,
    pub until: Option<Time>,
}

pub struct HoldRow {
    pub notice: HoldNotice,
    pub job_id: Option<i64>,
    pub since: Time,
    pub under_way: usize,
    pub waiting: usize,
}

#[derive(Template)]
#[template(path = "holds/list.html")]
pub struct HoldList<'a> {
    pub f: &'a Frame,
    pub holds: Vec<HoldRow>,
    pub may_add: bool,
}

#[derive(Template)]
#[template(path = "holds/page.html")]
pub struct HoldPage<'a> {
    pub f: &'a Frame,
    pub hold: HoldRow,
    pub may_release: bool,
    pub is_after_restore: bool,
    /// The form that gives it another end.
    pub change_path: String,
    /// The oldest of each.
    pub under_way: Vec<RunRow>,
    pub waiting: Vec<RunRow>,
}

#[derive(Template)]
#[template(path = "holds/editor.html")]
pub struct HoldEditor<'a> {
    pub f: &'a Frame,
    /// With one, there is no choice of what to hold.
    pub job: Option<JobLink>,
    pub targets: Vec<Choice>,
    pub form: Form,
}
