//! The record of who did what.

use crate::base::words::word_enum;
use crate::base::{GroupId, JobId, Millis, RunId};
use crate::executors::group::Group;
use crate::jobs::job::Job;
use crate::texts::{self, Text, ToText};

word_enum!(Action {
    SignIn = "sign_in",
    SignInRefused = "sign_in_refused",
    SignOut = "sign_out",
    JobCreate = "job_create",
    JobUpdate = "job_update",
    JobPause = "job_pause",
    JobResume = "job_resume",
    JobDelete = "job_delete",
    ScriptEdit = "script_edit",
    Trigger = "trigger",
    Kill = "kill",
    Release = "release",
    TriggerMove = "trigger_move",
    TriggerCancel = "trigger_cancel",
    WebhookSave = "webhook_save",
    WebhookRotate = "webhook_rotate",
    WebhookDelete = "webhook_delete",
    HoldBegin = "hold_begin",
    HoldRelease = "hold_release",
    PoolSave = "pool_save",
    PoolDelete = "pool_delete",
    SlotsFree = "slots_free",
    FlowResume = "flow_resume",
    BackfillStart = "backfill_start",
    BackfillCancel = "backfill_cancel",
    CalendarCreate = "calendar_create",
    CalendarUpdate = "calendar_update",
    CalendarDelete = "calendar_delete",
    HistoryClear = "history_clear",
    GroupCreate = "group_create",
    GroupUpdate = "group_update",
    GroupDelete = "group_delete",
    GroupTokenChange = "group_token_change",
    SecretCreate = "secret_create",
    SecretReplace = "secret_replace",
    SecretDelete = "secret_delete",
    SecretUse = "secret_use",
    ExecutorOut = "executor_out",
    ExecutorIn = "executor_in",
    ExecutorLabels = "executor_labels",
    UserCreate = "user_create",
    UserUpdate = "user_update",
    UserDelete = "user_delete",
    RoleMappingSave = "role_mapping_save",
    RoleMappingDelete = "role_mapping_delete",
    PasswordChange = "password_change",
    TokenCreate = "token_create",
    TokenRevoke = "token_revoke",
    IncidentAcknowledge = "incident_acknowledge",
    IncidentSilence = "incident_silence",
    IncidentClose = "incident_close",
    ChannelCreate = "channel_create",
    ChannelUpdate = "channel_update",
    ChannelDelete = "channel_delete",
    Import = "import",
    CutOver = "cut_over",
    MoveBack = "move_back",
});

/// What was done, and to what.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AuditEvent {
    pub action: Action,
    /// The name of the job, group, user or token, as it was then.
    pub subject: String,
    pub group_id: Option<GroupId>,
    pub job_id: Option<JobId>,
    /// The job's revision that it made, which holds the before and after.
    pub revision: Option<i64>,
    pub run_id: Option<RunId>,
    /// Never a secret.
    pub detail: Text,
}

impl AuditEvent {
    pub fn new(action: Action, subject: impl Into<String>) -> Self {
        Self {
            action,
            subject: subject.into(),
            group_id: None,
            job_id: None,
            revision: None,
            run_id: None,
            detail: Text::default(),
        }
    }

    pub fn on_group(action: Action, group: &Group) -> Self {
        Self { group_id: Some(group.id), ..Self::new(action, &group.app) }
    }

    pub fn on_job(action: Action, job: &Job) -> Self {
        Self {
            group_id: Some(job.group_id),
            job_id: Some(job.id),
            ..Self::new(action, job.spec.path())
        }
    }

    /// Adds a line to the detail.
    pub fn noting(self, line: impl ToText) -> Self {
        Self { detail: Text::lines([self.detail, line.to_text()]), ..self }
    }

    /// Adds a line if the field has changed.
    pub fn changing<T: ToText + PartialEq>(self, field: &str, before: T, after: T) -> Self {
        if before == after { self } else { self.noting(texts::changed(field, &before, &after)) }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub id: i64,
    pub at: Millis,
    pub actor: String,
    pub audit_event: AuditEvent,
}
