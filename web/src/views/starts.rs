//! The ways in which other systems start a job: delayed triggers, and its webhook.

use askama::Template;

use super::jobs::JobLink;
use crate::widgets::{Choice, Pager, Time};
use crate::{Form, Frame};

pub struct TriggerRow {
    pub id: i64,
    pub at: Time,
    pub is_pending: bool,
    pub is_overdue: bool,
    pub run_id: Option<i64>,
    pub key: Option<String>,
    pub params: Option<String>,
    pub created_by: String,
}

#[derive(Template)]
#[template(path = "jobs/triggers.html")]
pub struct TriggerList<'a> {
    pub f: &'a Frame,
    pub job: JobLink,
    pub may_operate: bool,
    /// On all pages.
    pub pending: i64,
    pub triggers: Vec<TriggerRow>,
    pub pager: Pager,
    /// The one that the form moves.
    pub moved: Option<i64>,
    pub form: Form,
}

pub struct WebhookShown {
    pub signature: &'static str,
    pub per_minute: i64,
    pub issued: Time,
    pub issued_by: String,
    pub former_until: Option<Time>,
}

#[derive(Template)]
#[template(path = "jobs/webhook.html")]
pub struct WebhookPage<'a> {
    pub f: &'a Frame,
    pub job: JobLink,
    pub may_edit: bool,
    pub webhook: Option<WebhookShown>,
    /// Each only when it has just been made.
    pub url: Option<String>,
    pub secret: Option<String>,
    pub signatures: Vec<Choice>,
    pub overlaps: Vec<Choice>,
    pub form: Form,
}
