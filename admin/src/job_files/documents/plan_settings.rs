//! The channels and role mappings of an [`ApplyPlan`]. Only administrators may know of either.

use super::plan::ApplyPlan;
use crate::access::Actor;
use crate::access::sign_on::mappings::{self, RoleMapping, RoleMappingSpec};
use crate::alarms::channel::{Channel, ChannelKind, ChannelSpec};
use crate::alarms::channels;
use crate::base::input::name_key;
use crate::base::{Invalid, Secret};
use crate::error::Result;
use crate::executors::directory::Directory;
use crate::job_files::document::Change;
use crate::texts;

impl ApplyPlan {
    pub(super) fn add_channel(&mut self, actor: &Actor, spec: &ChannelSpec) -> Result<()> {
        actor.require_administrator()?;
        let is_named = |channel: &&Channel| name_key(&channel.spec.name) == name_key(&spec.name);
        let old = self.channels.iter().find(is_named).cloned();
        let spec = channels::checked(&self.channels, old.as_ref(), spec.clone())?;
        // One that is generated could never be shown.
        if spec.kind == ChannelKind::Webhook && spec.secret.is_none() {
            return Err(Invalid::new("secret", texts::required_by_channel(spec.kind)).into());
        }
        let before = old.as_ref().map(|old| &old.spec);
        if before == Some(&spec) {
            self.changes.unchanged += 1;
            return Ok(());
        }
        self.changes.channels.push(Change {
            name: spec.name.clone(),
            before: before.map(|before| without_secrets(before, None)),
            after: Some(without_secrets(&spec, before)),
        });
        self.last_channel_id += i64::from(old.is_none());
        let id = old.as_ref().map_or(self.last_channel_id, |old| old.id);
        let channel = Channel { id, spec, unreadable: None };
        self.channels.retain(|other| other.id != id);
        self.channels.push(channel.clone());
        self.changed_channels.push((old, channel));
        Ok(())
    }

    pub(super) fn add_role_mapping(
        &mut self,
        (stored, directory): (&[RoleMapping], &Directory),
        actor: &Actor,
        spec: &RoleMappingSpec,
    ) -> Result<()> {
        actor.require_administrator()?;
        let old = mappings::namesake(stored, &spec.directory_group);
        let mapping = mappings::checked(directory, &spec.directory_group, spec.rights(directory)?)?;
        let [before, after] = [old, Some(&mapping)].map(|one| one.map(|one| one.spec(directory)));
        if before == after {
            self.changes.unchanged += 1;
        } else {
            self.changes.role_mappings.push(Change {
                name: mapping.directory_group.clone(),
                before,
                after,
            });
            self.role_mappings.push(mapping);
        }
        Ok(())
    }
}

/// In their place it says whether they differ from those `before`.
fn without_secrets(spec: &ChannelSpec, before: Option<&ChannelSpec>) -> ChannelSpec {
    let hidden = |field: fn(&ChannelSpec) -> &Option<Secret>| {
        let has_changed = before.is_some_and(|before| field(before) != field(spec));
        let word = if has_changed { "(hidden, and changed)" } else { "(hidden)" };
        field(spec).as_ref().map(|_| Secret(word.to_owned()))
    };
    ChannelSpec {
        url: hidden(|spec| &spec.url),
        secret: hidden(|spec| &spec.secret),
        ..spec.clone()
    }
}
