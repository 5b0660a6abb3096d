use askama::Template;

use super::jobs::JobLink;
use crate::widgets::{Badge, Choice, Fact, Pager, Time};
use crate::{Form, Frame};

pub struct IncidentRow {
    pub id: i64,
    pub headline: String,
    pub reason: String,
    pub state: Badge,
    pub owner: String,
    pub failures: String,
    pub opened: Time,
    pub may_handle: bool,
    pub is_acknowledged: bool,
}

pub struct DeliveryRow {
    pub id: i64,
    pub at: Time,
    pub event: &'static str,
    /// Its id and headline.
    pub incident: Option<(i64, String)>,
    pub to: String,
    pub state: Badge,
    pub tries: i64,
    pub problem: String,
}

/// A place that alarms do not reach.
pub struct Break {
    pub address: Option<String>,
    pub since: Time,
    pub problem: String,
    pub waiting: i64,
    pub next_try: Option<Time>,
}

pub struct Channel {
    pub id: i64,
    pub name: String,
    pub kind: &'static str,
    /// The host, or the mail addresses.
    pub place: String,
    pub all_groups: bool,
    pub groups: Vec<String>,
    pub breaks: Vec<Break>,
    pub warning: Option<String>,
}

#[derive(Template)]
#[template(path = "alarms/incidents.html")]
pub struct IncidentList<'a> {
    pub f: &'a Frame,
    pub form: Form,
    pub groups: Vec<Choice>,
    pub phases: Vec<Choice>,
    pub incidents: Vec<IncidentRow>,
    pub pager: Pager,
    /// If some can be acknowledged: how many are open, and the newest.
    pub to_acknowledge: Option<(i64, i64)>,
    /// Both only for an administrator.
    pub has_no_channel: bool,
    pub has_breaks: bool,
}

#[derive(Template)]
#[template(path = "alarms/incident.html")]
pub struct IncidentPage<'a> {
    pub f: &'a Frame,
    pub incident: IncidentRow,
    pub is_open: bool,
    pub is_silenced: bool,
    pub group: String,
    pub job: Option<JobLink>,
    pub run_id: Option<i64>,
    pub facts: Vec<Fact>,
    /// The first of an outage's jobs that have not succeeded since, and how many more.
    pub unrecovered: (Vec<JobLink>, usize),
    pub deliveries: Vec<DeliveryRow>,
    pub pager: Pager,
    /// The form that silences it, and the zone of its time.
    pub form: Form,
    pub zone: String,
    pub silences: Vec<Choice>,
}

#[derive(Template)]
#[template(path = "alarms/channels.html")]
pub struct ChannelList<'a> {
    pub f: &'a Frame,
    pub channels: Vec<Channel>,
    /// Of the jobs' own addresses.
    pub breaks: Vec<Break>,
}

#[derive(Template)]
#[template(path = "alarms/channel.html")]
pub struct ChannelPage<'a> {
    pub f: &'a Frame,
    pub channel: Channel,
    pub facts: Vec<Fact>,
    pub has_passed_test: bool,
    /// How much depends on it.
    pub reach: String,
    pub deliveries: Vec<DeliveryRow>,
    pub pager: Pager,
}

#[derive(Template)]
#[template(path = "alarms/editor.html")]
pub struct ChannelEditor<'a> {
    pub f: &'a Frame,
    /// `None` for a new channel.
    pub id: Option<i64>,
    pub form: Form,
    pub kinds: Vec<Choice>,
    pub languages: Vec<Choice>,
    /// `None` for mail, which has addresses instead.
    pub url_hint: Option<String>,
    /// `None` if its service has no signatures.
    pub secret_hint: Option<&'static str>,
    /// The label of the box that does away with the stored secret.
    pub secret_reset: Option<&'static str>,
}
