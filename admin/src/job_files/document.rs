//! Jobs and what they need, by name, as a file holds them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::sign_on::mappings::RoleMappingSpec;
use crate::alarms::channel::ChannelSpec;
use crate::base::or_default;
use crate::calendars::calendar::CalendarSpec;
use crate::jobs::job::JobSpec;
use crate::pools::pool::PoolSpec;

/// For one export or apply.
pub const MAX_JOBS: usize = 20_000;
pub const MAX_BYTES: usize = 32 << 20;
/// Room for that many jobs with every field set.
pub const MAX_VALUES: usize = 3_000_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Document {
    #[serde(deserialize_with = "or_default")]
    pub groups: Vec<GroupEntry>,
    #[serde(deserialize_with = "or_default")]
    pub calendars: Vec<CalendarSpec>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub pools: Vec<PoolSpec>,
    /// Like `role_mappings`, they belong to one installation, and are not exported.
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub channels: Vec<ChannelSpec>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub role_mappings: Vec<RoleMappingSpec>,
    /// Without it, the document says nothing about jobs, and none is pruned.
    pub jobs: Option<Vec<JobSpec>>,
}

/// A group without its token. A field that is absent stays as the admin has it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupEntry {
    pub app: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sort_order: Option<i32>,
    /// Like `channels`, it belongs to one installation, and is not exported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub addresses: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channels: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job_api: Option<bool>,
}

/// What applying a document changes. What stays as it is does not appear.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Changes {
    #[schema(inline)]
    pub groups: Vec<Change<GroupEntry>>,
    #[schema(inline)]
    pub calendars: Vec<Change<CalendarSpec>>,
    #[schema(inline)]
    #[serde(default)]
    pub pools: Vec<Change<PoolSpec>>,
    /// Without their URLs and secrets.
    #[schema(inline)]
    #[serde(default)]
    pub channels: Vec<Change<ChannelSpec>>,
    #[schema(inline)]
    #[serde(default)]
    pub role_mappings: Vec<Change<RoleMappingSpec>>,
    #[schema(inline)]
    pub jobs: Vec<Change<JobSpec>>,
    pub unchanged: usize,
    /// Where the admin goes on differing from the document: pauses that stay, and jobs that are not pruned.
    #[serde(default)]
    pub notes: Vec<String>,
    /// What would keep a changed job from running as things stand, or make it run twice.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Change<T> {
    /// For a job, `group/name`.
    pub name: String,
    /// Null for what is created.
    pub before: Option<T>,
    /// Null for what is deleted.
    pub after: Option<T>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
            && self.calendars.is_empty()
            && self.pools.is_empty()
            && self.channels.is_empty()
            && self.role_mappings.is_empty()
            && self.jobs.is_empty()
    }
}
