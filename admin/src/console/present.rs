//! The model's values in the words and shapes that pages show.

use std::fmt::Display;

use belfry_web::Messages;
use belfry_web::views::jobs::JobLink;
use belfry_web::views::runs::RunRow;
use belfry_web::widgets::{Badge, Choice, Fact, Time};
use jiff::civil::Weekday;
use jiff::tz::TimeZone;

use super::visit::Visit;
use crate::access::rights::Role;
use crate::access::scope::TokenRole;
use crate::alarms::channel::{AlarmLanguage, ChannelKind};
use crate::alarms::incident::{Event, Phase, Standing};
use crate::alarms::outbox::DeliveryState;
use crate::alarms::senders::wording;
use crate::audit::event::Action;
use crate::backfills::due_time::Outcome;
use crate::base::Millis;
use crate::base::time::{rfc3339, timestamp, zone_name};
use crate::calendars::calendar::ical::{Doubt, Kind as EventKind, Reading};
use crate::calendars::calendar::{Day, DaysOff};
use crate::executors::groups::GroupView;
use crate::executors::routing::Routing;
use crate::history::answers::verdict::Verdict;
use crate::jobs::job::{Blocking, CopyLogs, Job, Language, Misfire, When};
use crate::runs::RunView;
use crate::runs::run::{Cause, State};
use crate::texts::ToText;
use crate::webhooks::signature::Signature;

impl Visit {
    /// In the reader's language.
    pub fn say(&self, text: impl ToText) -> String {
        let write = |at: jiff::Timestamp| {
            let Time { text, zone, .. } = self.time(at.as_millisecond());
            format!("{text} {zone}")
        };
        text.to_text().with_times(&write).render(self.f.t.locale)
    }

    pub fn say_all(&self, texts: impl IntoIterator<Item: ToText>) -> Vec<String> {
        texts.into_iter().map(|text| self.say(text)).collect()
    }

    /// In the reader's zone, so that the times on a page can be compared.
    pub fn time(&self, at: Millis) -> Time {
        self.time_in(at, &self.zone)
    }

    /// With the time in the job's own zone beside it, which is how its schedule is written.
    pub fn job_time(&self, job: &Job, at: Millis) -> Time {
        let time = self.time(at);
        let own = job.zone().and_then(|zone| {
            let own = self.time_in(at, zone);
            let (date, clock) = own.text.split_once(' ').filter(|_| own.zone != time.zone)?;
            let shown = if time.text.starts_with(date) { clock } else { &own.text };
            Some(format!("{shown} {}", zone_name(zone)))
        });
        Time { own, ..time }
    }

    pub fn time_in(&self, at: Millis, zone: &TimeZone) -> Time {
        let local = timestamp(at).to_zoned_datetime(zone.clone());
        Time {
            rfc3339: rfc3339(timestamp(at), zone),
            text: local.strftime("%Y-%m-%d %H:%M:%S").to_string(),
            zone: offset_name(local.offset().seconds()),
            relative: self.f.t.relative(at - self.node().now()),
            own: None,
        }
    }

    /// So far, if it has not ended.
    pub fn duration(&self, start: Option<Millis>, end: Option<Millis>) -> Option<String> {
        Some(self.f.t.duration(end.unwrap_or_else(|| self.node().now()) - start?))
    }

    pub fn run_row(&self, RunView { run, job, repaired_by }: &RunView) -> RunRow {
        RunRow {
            id: run.id,
            job: job_link(job),
            state: badge(run.state, self.f.t),
            reason: run.reason.as_ref().map(|reason| self.say(reason)),
            cause: run.cause.label(self.f.t),
            due: self.job_time(job, run.due_at),
            fired: self.time(run.created_at),
            repaired_by: *repaired_by,
            duration: self.duration(run.started_at(), run.finished_at()),
        }
    }
}

/// Not the zone's abbreviation: CST is both Shanghai and Chicago.
fn offset_name(seconds: i32) -> String {
    let sign = if seconds < 0 { '-' } else { '+' };
    match (seconds.abs() / 3_600, seconds.abs() / 60 % 60) {
        (0, 0) => "UTC".to_owned(),
        (hours, 0) => format!("UTC{sign}{hours}"),
        (hours, minutes) => format!("UTC{sign}{hours}:{minutes:02}"),
    }
}

pub fn job_link(job: &Job) -> JobLink {
    JobLink { id: job.id, path: job.spec.path() }
}

pub fn badge(state: State, t: &Messages) -> Badge {
    Badge { word: state.as_str(), label: state.label(t) }
}

pub fn outcome_badge(outcome: Outcome, t: &Messages) -> Badge {
    let forgotten = Badge { word: "", label: t.verdict_forgotten() };
    outcome.state().map_or(forgotten, |state| badge(state, t))
}

/// Leaves out what is absent or empty.
pub fn facts(lines: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Vec<Fact> {
    let present =
        lines.into_iter().filter_map(|(label, value)| Some(Fact { label, value: value? }));
    present.filter(|fact| !fact.value.is_empty()).collect()
}

pub fn choices<T: Label + Display>(all: &[T], t: &Messages) -> Vec<Choice> {
    all.iter().map(|value| Choice::new(value, value.label(t))).collect()
}

pub fn group_choices(groups: &[GroupView]) -> Vec<Choice> {
    let choice = |GroupView { group, .. }: &GroupView| {
        if group.title == group.app {
            Choice::new(&group.app, &group.app)
        } else {
            Choice::new(&group.app, format!("{} ({})", group.title, group.app))
        }
    };
    groups.iter().map(choice).collect()
}

pub trait Label {
    fn label(&self, t: &Messages) -> &'static str;
}

macro_rules! labels {
    ($($kind:ident { $($variant:ident => $message:ident),+ })+) => {
        $(impl Label for $kind {
            fn label(&self, t: &Messages) -> &'static str {
                match self {
                    $(Self::$variant => t.$message(),)+
                }
            }
        })+
    };
}

labels! {
    Role { Viewer => role_viewer, Operator => role_operator, Editor => role_editor }
    Action {
        SignIn => did_sign_in, SignInRefused => did_sign_in_refused, SignOut => did_sign_out,
        JobCreate => did_job_create, JobUpdate => did_job_update, JobPause => did_job_pause,
        JobResume => did_job_resume, JobDelete => did_job_delete, ScriptEdit => did_script_edit,
        Trigger => did_trigger, Kill => did_kill, HistoryClear => did_history_clear,
        GroupCreate => did_group_create, GroupUpdate => did_group_update,
        GroupDelete => did_group_delete, GroupTokenChange => did_group_token_change,
        ExecutorOut => did_executor_out, ExecutorIn => did_executor_in,
        UserCreate => did_user_create, UserUpdate => did_user_update, UserDelete => did_user_delete,
        PasswordChange => did_password_change, TokenCreate => did_token_create,
        TokenRevoke => did_token_revoke,
        IncidentAcknowledge => did_incident_acknowledge, IncidentSilence => did_incident_silence,
        IncidentClose => did_incident_close, ChannelCreate => did_channel_create,
        ChannelUpdate => did_channel_update, ChannelDelete => did_channel_delete,
        Release => did_release, TriggerMove => did_trigger_move, TriggerCancel => did_trigger_cancel,
        WebhookSave => did_webhook_save, WebhookRotate => did_webhook_rotate, WebhookDelete => did_webhook_delete,
        HoldBegin => did_hold_begin, HoldRelease => did_hold_release,
        PoolSave => did_pool_save, PoolDelete => did_pool_delete, SlotsFree => did_slots_free,
        ExecutorLabels => did_executor_labels,
        FlowResume => did_flow_resume, BackfillStart => did_backfill_start,
        BackfillCancel => did_backfill_cancel, CalendarCreate => did_calendar_create,
        CalendarUpdate => did_calendar_update, CalendarDelete => did_calendar_delete,
        SecretCreate => did_secret_create, SecretReplace => did_secret_replace,
        SecretDelete => did_secret_delete, SecretUse => did_secret_use,
        RoleMappingSave => did_role_mapping_save, RoleMappingDelete => did_role_mapping_delete,
        Import => did_import, CutOver => did_cut_over, MoveBack => did_move_back
    }
    TokenRole {
        Viewer => role_viewer, Trigger => role_trigger, Operator => role_operator,
        Editor => role_editor
    }
    State {
        Waiting => waiting, Queued => queued, Running => running, Succeeded => succeeded,
        Failed => failed, TimedOut => timed_out, Killed => killed, Lost => lost, Skipped => skipped
    }
    Cause {
        Schedule => cause_schedule, Misfire => cause_misfire, Manual => manual, Api => cause_api,
        Parent => cause_parent, Calendar => cause_calendar, Backfill => backfill, Resume => cause_resume,
        Repair => cause_repair,
        Delayed => cause_delayed, Webhook => webhook
    }
    Signature { None => webhook_unsigned, Github => webhook_github, Standard => webhook_standard }
    Routing {
        First => routing_first, Last => routing_last, Round => routing_round,
        Random => routing_random, ConsistentHash => routing_consistent_hash, Lfu => routing_lfu,
        Lru => routing_lru, Failover => routing_failover, Busyover => routing_busyover,
        Broadcast => routing_broadcast
    }
    Blocking {
        Serial => blocking_serial, DiscardLater => blocking_discard_later,
        CoverEarly => blocking_cover_early
    }
    Misfire { Skip => misfire_skip, FireOnce => misfire_fire_once, FireAll => misfire_fire_all }
    CopyLogs { Failed => copy_logs_failed, All => copy_logs_all, None => copy_logs_none }
    Phase { Open => incident_open, Closed => incident_closed }
    Standing {
        Open => incident_open, Acknowledged => incident_acknowledged, Silenced => incident_silenced,
        Recovering => incident_recovering, Closed => incident_closed
    }
    Event {
        Opened => event_opened, Worsened => event_worsened, FailedAgain => event_failed_again,
        Flapping => incident_flapping, Reminder => event_reminder, Recovered => event_recovered,
        Closed => incident_closed, Held => held, SlotKept => pool_slot_kept, Test => event_test
    }
    ChannelKind {
        Mail => channel_mail, Webhook => channel_webhook, Slack => channel_slack,
        Dingtalk => channel_dingtalk, Wecom => channel_wecom, Lark => channel_lark
    }
    DeliveryState {
        Waiting => delivery_waiting, Sent => delivery_sent, Digested => delivery_digested,
        Superseded => delivery_superseded, Dropped => delivery_dropped
    }
    Day {
        Mon => monday, Tue => tuesday, Wed => wednesday, Thu => thursday, Fri => friday,
        Sat => saturday, Sun => sunday
    }
    DaysOff { Skip => days_off_skip, Next => days_off_next, Previous => days_off_previous }
    Reading {
        Auto => calendar_reading_auto, Holidays => holidays, WorkingDays => working_days,
        Blackouts => blackouts
    }
    EventKind {
        Holiday => holidays, WorkingDay => working_days, Blackout => blackouts,
        Nothing => event_nothing
    }
    Doubt {
        SaysBoth => doubt_says_both, OnlyInDetails => doubt_only_in_details,
        WorkedAnyway => doubt_worked_anyway, OffAnyway => doubt_off_anyway,
        Unmarked => doubt_unmarked, PartOfDay => doubt_part_of_day, Clash => doubt_clash
    }
    When { AllSucceeded => when_all_succeeded, AnyFailed => when_any_failed, AllEnded => when_all_ended }
    Verdict {
        Ran => verdict_ran, Late => verdict_late, NotStarted => backfill_not_started,
        SkippedForOverlap => verdict_overlap, SkippedForCalendar => verdict_calendar,
        SkippedForOutage => verdict_outage, SkippedForParent => verdict_parent, Paused => paused,
        SkippedForHold => verdict_hold, SkippedForEdit => verdict_edit, SkippedForExecutor => verdict_executor,
        NotDue => verdict_not_due, Upcoming => verdict_upcoming, Forgotten => verdict_forgotten
    }
}

impl Label for Weekday {
    fn label(&self, t: &Messages) -> &'static str {
        Day::from(*self).label(t)
    }
}

impl Label for AlarmLanguage {
    fn label(&self, _: &Messages) -> &'static str {
        wording::locale(*self).name()
    }
}

impl Label for Language {
    fn label(&self, _: &Messages) -> &'static str {
        match self {
            Self::Shell => "Shell",
            Self::Python => "Python",
            Self::Python2 => "Python 2",
            Self::Node => "Node.js",
            Self::Php => "PHP",
            Self::Powershell => "PowerShell",
            Self::Groovy => "Groovy",
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_offset_has_minutes_only_if_it_needs_them() {
        let names = [0, 28_800, 20_700, -12_600].map(super::offset_name);
        assert_eq!(names, ["UTC", "UTC+8", "UTC+5:45", "UTC-3:30"]);
    }
}
