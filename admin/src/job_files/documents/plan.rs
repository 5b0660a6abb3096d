//! What a document would change, worked out without a write.

use std::collections::HashSet;
use std::sync::Arc;

use super::Options;
use crate::access::Actor;
use crate::access::accounts::new_secret;
use crate::access::sign_on::mappings::{RoleMapping, group_key};
use crate::alarms::channel::Channel;
use crate::base::input::{name_key, quote};
use crate::base::{ChannelId, GroupId, Invalid, JobId};
use crate::calendars::calendar::{Calendar, CalendarSpec, Calendars, MAX_CALENDARS};
use crate::db::{Conn, Counter};
use crate::error::{Error, Result};
use crate::executors::directory::Directory;
use crate::executors::group::{Group, GroupSpec};
use crate::executors::groups::{self, MAX_GROUPS};
use crate::job_files::document::{Change, Changes, Document, GroupEntry};
use crate::jobs::JobEntry;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::pools::pool::{MAX_POOLS, Pool, PoolSpec};
use crate::texts;

const MAX_PROBLEMS: usize = 100;
const WATCHED: [Counter; 5] =
    [Counter::JobEdits, Counter::Directory, Counter::JobId, Counter::GroupId, Counter::ChannelId];

pub struct ApplyPlan {
    pub changes: Changes,
    /// Each as it is to be, with the spec that makes it so.
    pub groups: Vec<(Group, GroupSpec)>,
    pub calendars: Vec<(Option<Arc<Calendar>>, Calendar)>,
    /// All that there will be, and those of them that change, each with what it was.
    pub pools: Vec<Pool>,
    pub changed_pools: Vec<(Option<Pool>, Pool)>,
    pub jobs: Vec<(Option<Arc<Job>>, Job)>,
    pub deleted: Vec<JobId>,
    /// The jobs whose `enabled` in the document is not yet known as the one last applied.
    pub applied: Vec<(JobId, bool)>,
    /// As `pools` and `changed_pools`.
    pub channels: Vec<Channel>,
    pub changed_channels: Vec<(Option<Channel>, Channel)>,
    /// Those that are new or change.
    pub role_mappings: Vec<RoleMapping>,
    /// With the new groups.
    pub directory: Directory,
    /// The highest ids, with those of the new jobs and groups.
    pub last_job_id: JobId,
    pub last_group_id: GroupId,
    pub last_channel_id: ChannelId,
    /// The same before the new groups and channels.
    pub stored_group_id: GroupId,
    pub stored_channel_id: ChannelId,
    counters: [i64; 5],
    problems: Vec<Invalid>,
}

impl ApplyPlan {
    pub async fn make(
        node: &Node,
        conn: &mut Conn,
        actor: &Actor,
        document: &Document,
        options: Options,
    ) -> Result<Self> {
        let counters @ [_, _, last_job_id, last_group_id, last_channel_id] =
            conn.counters(WATCHED).await?;
        let mut plan = Self {
            changes: Changes::default(),
            groups: Vec::new(),
            calendars: Vec::new(),
            pools: conn.pools().await?,
            changed_pools: Vec::new(),
            jobs: Vec::new(),
            deleted: Vec::new(),
            applied: Vec::new(),
            channels: conn.channels().await?,
            last_job_id,
            last_group_id,
            stored_group_id: last_group_id,
            last_channel_id,
            stored_channel_id: last_channel_id,
            changed_channels: Vec::new(),
            role_mappings: Vec::new(),
            directory: Directory::default(),
            counters,
            problems: Vec::new(),
        };
        let stored = node.directory.current(conn).await?;
        let mut seen = HashSet::new();
        for (index, spec) in document.channels.iter().enumerate() {
            let outcome = first_mention(&mut seen, "name", &spec.name)
                .and_then(|()| plan.add_channel(actor, spec));
            plan.note("channels", index, outcome)?;
        }
        // A wrong channel would be blamed again on each of its groups.
        plan.stop_at_problems()?;
        seen.clear();
        for (index, entry) in document.groups.iter().enumerate() {
            let outcome = first_mention(&mut seen, "app", &entry.app)
                .and_then(|()| plan.add_group(&stored, actor, entry));
            plan.note("groups", index, outcome)?;
        }
        let planned = plan.groups.iter().map(|(group, _)| group);
        let directory: Directory = stored.groups().chain(planned).cloned().collect();

        let mut calendars = Calendars::clone(&*node.calendars.current(conn).await?);
        seen.clear();
        for (index, spec) in document.calendars.iter().enumerate() {
            let outcome = first_mention(&mut seen, "name", &spec.name)
                .and_then(|()| plan.add_calendar(node, &mut calendars, actor, spec));
            plan.note("calendars", index, outcome)?;
        }
        seen.clear();
        for (index, spec) in document.pools.iter().enumerate() {
            let outcome = first_mention(&mut seen, "name", &spec.name)
                .and_then(|()| plan.add_pool(&directory, actor, spec));
            plan.note("pools", index, outcome)?;
        }
        seen.clear();
        let mappings = conn.role_mappings().await?;
        for (index, spec) in document.role_mappings.iter().enumerate() {
            let outcome =
                first_mention(&mut seen, "directory_group", &group_key(&spec.directory_group))
                    .and_then(|()| plan.add_role_mapping((&mappings, &directory), actor, spec));
            plan.note("role_mappings", index, outcome)?;
        }
        // A wrong group, calendar or pool would be blamed again on each of its jobs.
        plan.stop_at_problems()?;
        plan.add_jobs(node, conn, actor, (&directory, &calendars), document, options).await?;
        for (_, pool) in &plan.changed_pools {
            let is_kept =
                |id| !plan.deleted.contains(&id) && plan.jobs.iter().all(|job| job.1.id != id);
            let shut_out = |job: &JobEntry| !pool.is_open_to(job.group_id) && is_kept(job.id);
            crate::pools::refuse_users(node, actor, conn, pool, "pools", shut_out).await?;
        }
        Ok(Self { directory, ..plan })
    }

    /// For a transaction that has just locked the definitions.
    pub async fn still_holds(&self, conn: &mut Conn) -> Result<bool> {
        let mut expected = self.counters;
        expected[0] += 1;
        Ok(conn.counters(WATCHED).await? == expected)
    }

    /// Keeps what is wrong with an entry, so that one answer can tell of all.
    pub fn note<T>(&mut self, list: &str, index: usize, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(
                Error::Invalid(Invalid { field, cause })
                | Error::Conflict(Invalid { field, cause }),
            ) => self
                .complain(Invalid::new(format!("{list}[{index}].{field}"), cause))
                .map(|()| None),
            Err(Error::Forbidden(cause)) => {
                Err(Error::Forbidden(texts::about(format!("{list}[{index}]"), cause)))
            }
            Err(other) => Err(other),
        }
    }

    pub fn complain(&mut self, problem: Invalid) -> Result<()> {
        self.problems.push(problem);
        if self.problems.len() < MAX_PROBLEMS { Ok(()) } else { self.stop_at_problems() }
    }

    pub fn stop_at_problems(&mut self) -> Result<()> {
        match std::mem::take(&mut self.problems) {
            none if none.is_empty() => Ok(()),
            problems => Err(Error::Several(problems)),
        }
    }

    fn add_group(&mut self, stored: &Directory, actor: &Actor, entry: &GroupEntry) -> Result<()> {
        let old = actor.group(stored, &entry.app).ok();
        let entered = |group: &Group| {
            let executors = group.executors.iter().filter(|_| group.hand_entered);
            executors.map(|executor| executor.address.clone()).collect()
        };
        let spec = GroupSpec {
            app: old.map_or(&entry.app, |old| &old.app).clone(),
            title: entry.title.clone().or(old.map(|old| old.title.clone())).unwrap_or_default(),
            sort_order: entry.sort_order.or(old.map(|old| old.sort_order)).unwrap_or(0),
            addresses: entry.addresses.clone().or(old.map(entered)).unwrap_or_default(),
            token: None,
            channels: entry.channels.clone(),
            job_api: entry.job_api,
        }
        .cleaned()?;
        let blank = Group {
            id: self.last_group_id + 1,
            app: spec.app.clone(),
            token: new_secret(),
            ..Group::default()
        };
        let mut group = groups::changed(old.unwrap_or(&blank), spec.clone());
        // Only an administrator may learn which channels there are.
        let named = groups::channel_ids(&self.channels, &spec);
        let named = named.or_else(|unknown| actor.require_administrator().and(Err(unknown)));
        group.channel_ids = named?.unwrap_or(group.channel_ids);
        let shown = |group: &Group| {
            let own =
                self.channels.iter().filter(|channel| group.channel_ids.contains(&channel.id));
            GroupEntry {
                app: group.app.clone(),
                title: Some(group.title.clone()),
                sort_order: Some(group.sort_order).filter(|&order| order != 0),
                job_api: group.job_api.then_some(true),
                addresses: entry.addresses.as_ref().map(|_| entered(group)),
                channels: entry
                    .channels
                    .as_ref()
                    .map(|_| own.map(|one| one.spec.name.clone()).collect()),
            }
        };
        let change =
            Change { name: group.app.clone(), before: old.map(shown), after: Some(shown(&group)) };
        if change.before == change.after {
            self.changes.unchanged += 1;
            return Ok(());
        }
        actor.require_administrator()?;
        self.last_group_id += i64::from(old.is_none());
        if stored.groups().count() as i64 + self.last_group_id - self.stored_group_id
            > MAX_GROUPS as i64
        {
            return Err(Invalid::new("app", texts::too_many_groups(MAX_GROUPS)).into());
        }
        self.changes.groups.push(change);
        self.groups.push((group, spec));
        Ok(())
    }

    fn add_pool(&mut self, directory: &Directory, actor: &Actor, spec: &PoolSpec) -> Result<()> {
        let old = self.pools.iter().find(|pool| pool.key() == name_key(&spec.name)).cloned();
        let name = old.as_ref().map_or(&spec.name, |old| &old.name).clone();
        let pool = Pool::new(&PoolSpec { name, ..spec.clone() }, |app| {
            Some(actor.group(directory, app).ok()?.id)
        })?;
        let shown = |pool: &Pool| pool.spec(directory, |group| actor.sees(group));
        let change = Change {
            name: pool.name.clone(),
            before: old.as_ref().map(shown),
            after: Some(shown(&pool)),
        };
        if change.before == change.after {
            self.changes.unchanged += 1;
            return Ok(());
        }
        actor.require_administrator()?;
        self.pools.retain(|other| other.key() != pool.key());
        if self.pools.len() >= MAX_POOLS {
            return Err(Invalid::new("name", texts::too_many_pools(MAX_POOLS)).into());
        }
        self.changes.pools.push(change);
        self.pools.push(pool.clone());
        self.changed_pools.push((old, pool));
        Ok(())
    }

    fn add_calendar(
        &mut self,
        node: &Node,
        calendars: &mut Calendars,
        actor: &Actor,
        spec: &CalendarSpec,
    ) -> Result<()> {
        let old = calendars.get(&spec.name).cloned();
        let name = old.as_ref().map_or(&spec.name, |old| &old.spec.name).clone();
        let calendar =
            Calendar::new(CalendarSpec { name, ..spec.clone() }, &node.settings.default_zone)?;
        let before = old.as_ref().map(|old| old.spec.clone());
        if before.as_ref() == Some(&calendar.spec) {
            self.changes.unchanged += 1;
            return Ok(());
        }
        actor.require_administrator()?;
        if old.is_none() && calendars.all().len() >= MAX_CALENDARS {
            let cause = texts::too_many_calendars(MAX_CALENDARS);
            return Err(Invalid::new("name", cause).into());
        }
        let (name, after) = (calendar.spec.name.clone(), Some(calendar.spec.clone()));
        self.changes.calendars.push(Change { name, before, after });
        calendars.put(calendar.clone());
        self.calendars.push((old, calendar));
        Ok(())
    }
}

pub fn first_mention(seen: &mut HashSet<String>, field: &str, name: &str) -> Result<()> {
    if seen.insert(name_key(name)) {
        return Ok(());
    }
    Err(Invalid::new(field, texts::listed_twice(quote(name))).into())
}
