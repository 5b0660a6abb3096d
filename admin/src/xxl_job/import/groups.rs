//! The source's groups, each matched to one of Belfry's by its app name.

use std::collections::{BTreeMap, HashMap};

use super::Report;
use super::model::{GroupMemo, Reservation, Source, SourceGroup};
use crate::access::accounts::new_secret;
use crate::base::input::name_key;
use crate::base::{GroupId, Invalid};
use crate::db::{Conn, Counter, Tx};
use crate::error::Result;
use crate::executors::group::{Group, GroupSpec};
use crate::executors::groups::{MAX_GROUPS, changed};

/// Left free for the groups that the source gets until the last one has moved.
const ID_GAP: GroupId = 1_000;
const STOCK_TOKEN: &str = "default_token";

pub struct GroupsPlan {
    /// Belfry's id for each of the source's.
    pub own_ids: HashMap<GroupId, GroupId>,
    /// Of all groups, the planned ones too.
    pub apps: HashMap<GroupId, String>,
    pub memos: BTreeMap<GroupId, GroupMemo>,
    /// As they were stored.
    pub former_memos: BTreeMap<GroupId, GroupMemo>,
    saves: BTreeMap<GroupId, GroupSpec>,
    reservation: Reservation,
    last_id: GroupId,
}

impl GroupsPlan {
    pub async fn new(conn: &mut Conn, source: &Source, report: &mut Report) -> Result<Self> {
        let stored = conn.groups().await?;
        let mut memos = conn.memos::<GroupMemo>().await?;
        let mut reservation = conn.memos::<Reservation>().await?.remove(&0).unwrap_or_default();
        let mut last_id = conn.counter(Counter::GroupId).await?;
        let highest = source.groups.iter().map(|group| group.id).max().unwrap_or_default();
        if highest + ID_GAP / 2 > last_id {
            reservation.group_ids.push(last_id + 1..=highest + ID_GAP);
            last_id = highest + ID_GAP;
        }
        let apps: HashMap<_, _> =
            stored.iter().map(|group| (group.id, group.app.clone())).collect();
        memos.retain(|id, memo| apps.contains_key(id) || memo.has_moved);
        let mut plan = Self {
            own_ids: HashMap::new(),
            apps,
            former_memos: memos.clone(),
            memos,
            saves: BTreeMap::new(),
            reservation,
            last_id,
        };
        let stored: HashMap<_, _> =
            stored.iter().map(|group| (name_key(&group.app), group)).collect();
        let mut first_with_app = HashMap::new();
        for group in &source.groups {
            let (key, subject) = (name_key(&group.spec.app), format!("group {}", group.spec.app));
            let own_id = match first_with_app.get(&key) {
                Some(&own_id) => {
                    let text = format!(
                        "XXL-JOB's group {} has the same app name, so its jobs are in this one",
                        group.id
                    );
                    report.note(&subject, text);
                    own_id
                }
                None => plan.add(group, stored.get(&key).copied(), &source.cron_zone, report),
            };
            if own_id != group.id && !plan.has_moved(own_id) {
                let text = format!(
                    "its id is {own_id} here, not {}; change automation that names it by id",
                    group.id
                );
                report.note(&subject, text);
            }
            first_with_app.insert(key, own_id);
            plan.own_ids.insert(group.id, own_id);
        }
        if plan.apps.len() > MAX_GROUPS {
            return Err(Invalid::untranslated(
                "groups",
                format!("there would be more than {MAX_GROUPS}"),
            )
            .into());
        }
        Ok(plan)
    }

    /// As things were before this import.
    pub fn has_moved(&self, id: GroupId) -> bool {
        self.former_memos.get(&id).is_some_and(|memo| memo.has_moved)
    }

    pub fn app(&self, id: GroupId) -> &str {
        self.apps.get(&id).map_or("(deleted group)", String::as_str)
    }

    fn add(
        &mut self,
        theirs: &SourceGroup,
        stored: Option<&Group>,
        zone: &str,
        report: &mut Report,
    ) -> GroupId {
        let id = stored.map_or_else(|| self.new_id(theirs.id), |group| group.id);
        if self.has_moved(id) {
            report.groups.left_alone += 1;
            return id;
        }
        let subject = format!("group {}", theirs.spec.app);
        theirs.notes.iter().for_each(|note| report.note(&subject, note));
        let is_belfrys_own = stored.is_some() && !self.memos.contains_key(&id);
        let before = stored.map_or_else(|| theirs.spec.clone(), spec_of);
        let (mut spec, memo) = (before.clone(), self.memos.entry(id).or_default());
        zone.clone_into(&mut memo.cron_zone);
        memo.prints.carry("title", &theirs.spec.title, &mut spec.title);
        memo.prints.carry("addresses", &theirs.spec.addresses, &mut spec.addresses);
        if theirs.spec.token.is_some() {
            memo.prints.carry("token", &theirs.spec.token, &mut spec.token);
        }
        if is_belfrys_own {
            report.groups.left_alone += 1;
            report.note(
                &subject,
                "Belfry has it already, and keeps its own title, addresses and token",
            );
            return id;
        }
        match spec.token.as_deref() {
            None => report
                .note(&subject, "no token was given, so one is generated; its executors need it"),
            Some(STOCK_TOKEN) => report.note(
                &subject,
                "anyone knows the token default_token; rotate it after the cut-over",
            ),
            Some(_) => {}
        }
        report.groups.count(stored.is_none(), spec != before);
        if stored.is_none() || spec != before {
            self.apps.insert(id, spec.app.clone());
            self.saves.insert(id, spec);
        }
        id
    }

    /// The source's own, unless a group of Belfry's has had it.
    fn new_id(&mut self, wanted: GroupId) -> GroupId {
        let is_reserved = self.reservation.group_ids.iter().any(|range| range.contains(&wanted));
        if is_reserved && !self.apps.contains_key(&wanted) {
            return wanted;
        }
        self.last_id += 1;
        self.last_id
    }

    /// Reads the groups again, as executors may have joined meanwhile.
    pub async fn apply(&self, tx: &mut Tx) -> Result<()> {
        let mut stored: HashMap<_, _> =
            tx.groups().await?.into_iter().map(|group| (group.id, group)).collect();
        for (&id, spec) in &self.saves {
            let old = stored.remove(&id).unwrap_or_else(|| Group {
                id,
                app: spec.app.clone(),
                token: spec.token.clone().unwrap_or_else(new_secret),
                ..Group::default()
            });
            tx.save_group(&changed(&old, spec.clone())).await?;
        }
        tx.raise(Counter::GroupId, self.last_id).await?;
        tx.save_memos(&BTreeMap::from([(0, self.reservation.clone())])).await?;
        Ok(tx.save_memos(&self.memos).await?)
    }
}

fn spec_of(group: &Group) -> GroupSpec {
    let entered = group.executors.iter().filter(|_| group.hand_entered);
    GroupSpec {
        app: group.app.clone(),
        title: group.title.clone(),
        sort_order: group.sort_order,
        addresses: entered.map(|executor| executor.address.clone()).collect(),
        token: Some(group.token.clone()),
        channels: None,
        job_api: None,
    }
}
