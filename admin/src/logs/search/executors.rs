//! Searching the logs that native executors hold. Each searches its own disk.

use belfry_common::logs::{Match, Position, Search};

use super::{Findings, Hit, Scope, Source};
use crate::base::{GroupId, input};
use crate::error::Result;
use crate::executors::directory::Directory;
use crate::executors::transport::Target;
use crate::logs::original::Claims;
use crate::node::Node;
use crate::texts::{self, Text};

const MAX_LINE_CHARS: usize = 2_000;

/// Those that can be asked, and what is to be said of the others.
pub async fn sources(
    node: &Node,
    directory: &Directory,
    scope: &Scope,
) -> Result<(Vec<Source>, Vec<Text>)> {
    let of_job = match scope.job_id {
        Some(job_id) => Some(node.store.read().await?.groups_of_job(job_id).await?),
        None => None,
    };
    let is_covered = |id| {
        [&scope.groups, &of_job].iter().all(|ids| ids.as_ref().is_none_or(|ids| ids.contains(&id)))
    };
    let (mut sources, mut unreached, mut with_stock) = (Vec::new(), Vec::new(), Vec::new());
    for group in directory.groups().filter(|group| is_covered(group.id)) {
        for executor in &group.executors {
            if !executor.native.as_ref().is_some_and(|native| native.logs) {
                with_stock.push(group.app.as_str());
            } else if node.dispatcher.is_unresponsive(&executor.address) {
                unreached.push(texts::executor_not_searched(
                    &executor.address,
                    texts::does_not_answer(),
                ));
            } else {
                sources.push(Source::Executor(
                    group.id,
                    Target::of_executor(group, executor, node.shared_token.as_deref()),
                ));
            }
        }
    }
    if !with_stock.is_empty() && node.settings.log_store.is_none() {
        with_stock.sort_unstable();
        with_stock.dedup();
        unreached
            .push(texts::stock_executors_not_searched(input::shorten(&with_stock.join(", "), 300)));
    }
    if node.settings.log_store.is_none() {
        let departed = node.store.read().await?.departed_executors(scope.from).await?;
        let departed =
            departed.into_iter().filter(|(id, _)| is_covered(*id) && directory.get(*id).is_some());
        let addresses = Vec::from_iter(departed.map(|(_, address)| address)).join(", ");
        unreached.extend(
            (!addresses.is_empty())
                .then(|| texts::departed_executors_not_searched(input::shorten(&addresses, 300))),
        );
    }
    Ok((sources, unreached))
}

pub async fn search(
    node: &Node,
    group_id: GroupId,
    target: &Target,
    scope: &Scope,
    after: Position,
) -> Result<Findings> {
    let job_id = scope.job_id.and_then(|id| id.try_into().ok());
    let request =
        Search { text: scope.text.clone(), job_id, from: scope.from, after, limit: scope.limit };
    let not_searched = |cause| texts::executor_not_searched(&target.address, cause);
    let mut found = match node.dispatcher.search_logs(target, &request).await {
        Ok(found) => found,
        Err(cause) => {
            return Ok(Findings { unreached: vec![not_searched(cause)], ..Findings::default() });
        }
    };
    found.matches.retain(|one| one.position > after && one.position.log_date_time >= scope.from);
    found.matches.truncate(scope.limit);
    // One that makes no headway would hold up the search for ever.
    let mut findings = Findings {
        searched_to: found.searched_to.filter(|position| *position > after),
        ..Findings::default()
    };
    if found.matches.is_empty() {
        return Ok(findings);
    }
    let claims =
        Claims::load(node, &Vec::from_iter(found.matches.iter().map(|one| one.position.log_id)))
            .await?;
    for Match { position, text } in found.matches {
        let claim = claims
            .check(position.log_id, position.log_date_time, |group| group == group_id)
            .await?;
        let Some(claim) = claim.filter(|claim| scope.covers(claim.run.job_id, group_id)) else {
            continue;
        };
        match claim.masked(input::shorten(&text, MAX_LINE_CHARS)) {
            // Or a secret could be guessed letter by letter.
            Ok(text) if scope.finder.occurs_in(text.as_bytes()) => {
                findings.hits.insert(
                    position,
                    Hit { run_id: claim.run.id, job_id: claim.run.job_id, group_id, text },
                );
            }
            Ok(_) => {}
            Err(cause) => findings.unreached.push(not_searched(cause)),
        }
    }
    Ok(findings)
}
