//! Backfills, the answer for a time, and the forecast.

use askama::Template;

use super::jobs::JobLink;
use super::runs::RunRow;
use crate::chart::Chart;
use crate::widgets::{Badge, Fact, Pager, Time};
use crate::{Form, Frame};

pub struct SlotRow {
    /// The schedule's own time.
    pub due: Time,
    pub moved_to: Option<Time>,
    pub run_id: Option<i64>,
    pub state: Badge,
    pub will_run: bool,
}

pub struct BackfillRow {
    pub id: i64,
    pub state: Badge,
    pub from: Time,
    pub to: Time,
    pub total: usize,
    pub ended: usize,
    pub failed: i64,
}

pub struct BackfillPlan {
    pub notes: Vec<String>,
    pub slots: Vec<SlotRow>,
    pub pager: Pager,
    pub to_run: usize,
}

#[derive(Template)]
#[template(path = "planning/backfill_form.html")]
pub struct BackfillForm<'a> {
    pub f: &'a Frame,
    pub job: JobLink,
    pub form: Form,
    pub may_operate: bool,
    pub plan: Option<BackfillPlan>,
    pub earlier: Vec<BackfillRow>,
}

#[derive(Template)]
#[template(path = "planning/backfill.html")]
pub struct BackfillPage<'a> {
    pub f: &'a Frame,
    pub job: JobLink,
    pub backfill: BackfillRow,
    pub is_live: bool,
    pub may_cancel: bool,
    pub not_started: usize,
    pub facts: Vec<Fact>,
    pub slots: Vec<SlotRow>,
    pub pager: Pager,
}

pub struct Answer {
    pub at: Time,
    pub outcome: Option<Badge>,
    pub verdict: Badge,
    pub explanation: String,
    pub runs: Vec<RunRow>,
}

#[derive(Template)]
#[template(path = "planning/answer.html")]
pub struct AnswerPage<'a> {
    pub f: &'a Frame,
    pub job: JobLink,
    pub form: Form,
    pub zone: String,
    pub answer: Option<Answer>,
}

pub struct Crowd {
    pub at: Time,
    pub count: usize,
    pub jobs: Vec<JobLink>,
    /// The ids of all its jobs with commas between, if the visitor may edit them.
    pub to_spread: Option<String>,
}

pub struct Overrun {
    pub job: JobLink,
    pub usual: String,
    pub period: String,
}

#[derive(Template)]
#[template(path = "planning/forecast.html")]
pub struct ForecastPage<'a> {
    pub f: &'a Frame,
    pub app: String,
    pub basis: String,
    pub chart: Chart,
    pub crowds: Vec<Crowd>,
    pub overruns: Vec<Overrun>,
}
