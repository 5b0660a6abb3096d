//! Which roles the members of a directory's groups get. Only administrators see and change that.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Membership;
use crate::access::Actor;
use crate::access::rights::{NamedGrant, Rights};
use crate::access::users::{clean_rights, noting_rights};
use crate::audit::event::{Action, AuditEvent};
use crate::base::Invalid;
use crate::base::input::{self, name_key, quote};
use crate::base::version::{Version, digest};
use crate::db::{Counter, Tx};
use crate::error::{Error, Result};
use crate::executors::directory::Directory;
use crate::node::Node;
use crate::texts;

const MAX_MAPPINGS: usize = 2_000;
const MAX_GROUP_CHARS: usize = 1_000;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RoleMapping {
    pub id: i64,
    /// As the OIDC claim has it, or an LDAP group's whole DN.
    pub directory_group: String,
    pub rights: Rights,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RoleMappingSpec {
    /// As the OIDC claim has it, or an LDAP group's whole DN.
    pub directory_group: String,
    #[serde(default)]
    pub administrator: bool,
    #[serde(default)]
    pub grants: Vec<NamedGrant>,
}

impl RoleMappingSpec {
    pub fn rights(&self, directory: &Directory) -> Result<Rights> {
        Ok(Rights::of_names(self.administrator, &self.grants, |app| {
            Some(directory.named(app)?.id)
        })?)
    }
}

impl RoleMapping {
    pub fn spec(&self, directory: &Directory) -> RoleMappingSpec {
        RoleMappingSpec {
            directory_group: self.directory_group.clone(),
            administrator: self.rights.administrator,
            grants: self.rights.named(|id| Some(&directory.get(id)?.app)),
        }
    }
}

impl Version for RoleMapping {
    fn version(&self) -> String {
        digest(&(&self.directory_group, &self.rights))
    }
}

/// Neither letter case nor the spaces that people put into a DN tell two groups apart.
pub(crate) fn group_key(group: &str) -> String {
    let part = |part: &str| Vec::from_iter(part.split('=').map(str::trim)).join("=");
    Vec::from_iter(name_key(group).split(',').map(part)).join(",")
}

pub(super) fn rights_for(mappings: &[RoleMapping], groups: &[String]) -> Rights {
    let keys: HashSet<_> = groups.iter().map(|group| group_key(group)).collect();
    let matching = mappings.iter().filter(|one| keys.contains(&group_key(&one.directory_group)));
    matching.fold(Rights::default(), |all, mapping| all.with(&mapping.rights))
}

pub async fn list(node: &Node, actor: &Actor) -> Result<Vec<RoleMapping>> {
    actor.require_administrator()?;
    Ok(node.store.read().await?.role_mappings().await?)
}

pub async fn get(node: &Node, actor: &Actor, id: i64) -> Result<RoleMapping> {
    find(&list(node, actor).await?, id).cloned()
}

/// Creates one, or with `id` replaces one. It holds at once, also for those who are signed in.
pub async fn save(
    node: &Node,
    actor: &Actor,
    id: Option<i64>,
    directory_group: &str,
    rights: Rights,
) -> Result<RoleMapping> {
    actor.require_administrator()?;
    let mut tx = node.store.begin().await?;
    let (unused_id, all) = (tx.advance(Counter::UserId).await?, tx.role_mappings().await?);
    let old = id.map(|id| find(&all, id)).transpose()?;
    old.map_or(Ok(()), |old| actor.require_expected(old))?;
    if namesake(&all, directory_group).is_some_and(|other| Some(other.id) != id) {
        let cause = texts::mapping_exists(quote(input::trim(directory_group)));
        return Err(Error::Conflict(Invalid::new("directory_group", cause)));
    }
    let directory = node.directory.current(&mut tx).await?;
    let mapping = RoleMapping {
        id: id.unwrap_or(unused_id),
        ..checked(&directory, directory_group, rights)?
    };
    store(node, actor, &mut tx, (&directory, &all), &mapping).await?;
    apply_to_members(&mut tx).await?;
    tx.commit().await?;
    Ok(mapping)
}

/// Replaces those for the same directory groups, and adds the others. They are [`checked`].
pub(crate) async fn put_all(
    node: &Node,
    actor: &Actor,
    tx: &mut Tx,
    directory: &Directory,
    mappings: Vec<RoleMapping>,
) -> Result<()> {
    if mappings.is_empty() {
        return Ok(());
    }
    for mapping in mappings {
        let (unused_id, all) = (tx.advance(Counter::UserId).await?, tx.role_mappings().await?);
        let id = namesake(&all, &mapping.directory_group).map_or(unused_id, |old| old.id);
        store(node, actor, tx, (directory, &all), &RoleMapping { id, ..mapping }).await?;
    }
    apply_to_members(tx).await
}

pub(crate) fn namesake<'a>(
    all: &'a [RoleMapping],
    directory_group: &str,
) -> Option<&'a RoleMapping> {
    let key = group_key(directory_group);
    all.iter().find(|other| group_key(&other.directory_group) == key)
}

/// It has no id yet.
pub(crate) fn checked(
    directory: &Directory,
    directory_group: &str,
    rights: Rights,
) -> Result<RoleMapping> {
    let directory_group =
        input::required_line("directory_group", directory_group, MAX_GROUP_CHARS)?;
    let rights = clean_rights(directory, rights)?;
    if rights.is_empty() {
        return Err(Invalid::new("grants", texts::mapping_gives_nothing()).into());
    }
    Ok(RoleMapping { id: 0, directory_group, rights })
}

async fn store(
    node: &Node,
    actor: &Actor,
    tx: &mut Tx,
    (directory, all): (&Directory, &[RoleMapping]),
    mapping: &RoleMapping,
) -> Result<()> {
    let old = all.iter().find(|old| old.id == mapping.id);
    if old.is_none() && all.len() >= MAX_MAPPINGS {
        return Err(Invalid::new("directory_group", texts::too_many_entries(MAX_MAPPINGS)).into());
    }
    tx.save_role_mapping(mapping).await?;
    let mut audit_event = AuditEvent::new(Action::RoleMappingSave, &mapping.directory_group);
    if let Some(old) = old {
        audit_event =
            audit_event.changing("directory_group", &old.directory_group, &mapping.directory_group);
    }
    let before = old.cloned().unwrap_or_default().rights;
    actor
        .record(
            tx,
            node.common_now(),
            noting_rights(audit_event, directory, &before, &mapping.rights),
        )
        .await
}

pub async fn delete(node: &Node, actor: &Actor, id: i64) -> Result<()> {
    actor.require_administrator()?;
    let mut tx = node.store.begin().await?;
    tx.advance(Counter::UserId).await?;
    let mapping = find(&tx.role_mappings().await?, id)?.clone();
    actor.require_expected(&mapping)?;
    tx.delete_role_mapping(id).await?;
    actor
        .record(
            &mut tx,
            node.common_now(),
            AuditEvent::new(Action::RoleMappingDelete, mapping.directory_group),
        )
        .await?;
    apply_to_members(&mut tx).await?;
    Ok(tx.commit().await?)
}

async fn apply_to_members(tx: &mut Tx) -> Result<()> {
    let mappings = tx.role_mappings().await?;
    for user in tx.users().await? {
        let Some(Membership { person, rights: before }) = user.membership else { continue };
        let rights = rights_for(&mappings, &person.groups);
        if rights != before {
            tx.save_membership(user.id, &Membership { person, rights }).await?;
        }
    }
    Ok(())
}

fn find(all: &[RoleMapping], id: i64) -> Result<&RoleMapping> {
    all.iter()
        .find(|mapping| mapping.id == id)
        .ok_or_else(|| Error::NotFound(texts::no_such_mapping(id)))
}
