//! Reading the audit log. [`Actor::record`] writes it.

use super::AuditFilter;
use super::event::Entry;
use crate::access::Actor;
use crate::base::input;
use crate::db::Page;
use crate::error::{Result, check_page_size};
use crate::node::Node;

const MAX_ACTOR_CHARS: usize = 500;

/// Newest first, from the one before `before`. `app` narrows it to one group.
pub async fn list(
    node: &Node,
    actor: &Actor,
    mut filter: AuditFilter,
    app: Option<&str>,
    before: Option<i64>,
    limit: usize,
) -> Result<Page<Entry>> {
    actor.require_administrator()?;
    check_page_size(limit)?;
    for name in [&mut filter.actor, &mut filter.part_of_actor].into_iter().flatten() {
        *name = input::line("user", name, MAX_ACTOR_CHARS)?;
    }
    let mut conn = node.store.read().await?;
    if let Some(app) = app {
        filter.group_id = Some(node.directory.current(&mut conn).await?.require(app)?.id);
    }
    Ok(conn.audit_entries(&filter, before, limit).await?)
}
