//! Searching the log store.

use std::cmp::Reverse;
use std::io;
use std::sync::Arc;
use std::time::Instant;

use belfry_common::logs::Position;
use futures_util::{StreamExt, stream};

use super::{Findings, Scope};
use crate::base::Millis;
use crate::error::Result;
use crate::logs::archive::format::{self, Chunk, Frame, Unpacker};
use crate::logs::archive::{LogObject, LogStore};
use crate::node::Node;
use crate::texts;

const OBJECTS_LISTED: usize = 256;
const OBJECTS_AT_ONCE: usize = 8;

pub async fn search(node: &Node, scope: &Arc<Scope>, after: Position) -> Result<Findings> {
    let (began, mut findings) = (Instant::now(), Findings::default());
    let Some(log_store) = node.settings.log_store.as_deref() else { return Ok(findings) };
    let until = after.log_date_time;
    let objects =
        node.store.read().await?.log_objects_up_to(scope.from, until, OBJECTS_LISTED).await?;
    let ends =
        objects.iter().map(|object| object.layout.sent_at.bounds()[1]).filter(|&end| end < until);
    // Objects that were not listed may have attempts up to then.
    let unlisted = ends.clone().min().filter(|_| ends.count() == OBJECTS_LISTED);

    let latest = |object: &LogObject| {
        object
            .layout
            .sent_at
            .highest_up_to(until)
            .filter(|&at| at >= scope.from && Some(at) > unlisted)
    };
    let mut objects: Vec<(Millis, &LogObject)> =
        objects.iter().filter_map(|object| Some((latest(object)?, object))).collect();
    objects.sort_unstable_by_key(|&(latest, _)| Reverse(latest));
    let scans = Vec::from_iter(
        objects.iter().map(|(_, object)| scan(node, log_store, object, scope.clone(), after)),
    );
    let mut scans = stream::iter(scans).buffered(OBJECTS_AT_ONCE).enumerate();
    while let Some((index, scan)) = scans.next().await {
        match scan {
            Ok(found) => findings.add(found.hits, scope.limit),
            Err(error) if error.kind() == io::ErrorKind::Other => {
                findings.unreached.push(texts::log_store_unreadable(error.to_string()));
                return Ok(findings.complete(scope.limit));
            }
            // One says enough.
            Err(_) if !findings.unreached.is_empty() => {}
            Err(error) => findings
                .unreached
                .push(texts::log_object_unreadable(&objects[index].1.name, error.to_string())),
        }
        let next = objects.get(index + 1).map(|&(latest, _)| Position::before_time(latest));
        if next.is_some_and(|next| next > after && findings.stops_at(next, scope.limit, began)) {
            return Ok(findings);
        }
    }
    let mut findings = findings.complete(scope.limit);
    findings.searched_to =
        findings.searched_to.into_iter().chain(unlisted.map(Position::before_time)).min();
    Ok(findings)
}

async fn scan(
    node: &Node,
    log_store: &LogStore,
    object: &LogObject,
    scope: Arc<Scope>,
    after: Position,
) -> io::Result<Findings> {
    let is_wanted = |frame: &&Frame| {
        let ([first, last], [earliest, latest]) = (frame.places, frame.sent_at);
        scope.job_id.is_none_or(|job_id| (first.0..=last.0).contains(&job_id))
            && earliest <= after.log_date_time
            && latest >= scope.from
    };
    let frames = log_store
        .read(object, &Vec::from_iter(object.layout.frames.iter().filter(is_wanted).cloned()))
        .await?;
    let scan = move || {
        let (mut unpacker, mut findings) = (Unpacker::new()?, Findings::default());
        for (frame, bytes) in frames {
            let text = unpacker.text(&frame, &bytes)?;
            if !scope.finder.occurs_in(text) {
                continue;
            }
            for Chunk { head, text } in format::chunks(text)? {
                if scope.covers(head.job_id, head.group_id)
                    && (scope.from..=after.log_date_time).contains(&head.sent_at)
                {
                    let line = head.first_shown.try_into().unwrap_or(u32::MAX);
                    let start =
                        Position { log_date_time: head.sent_at, log_id: head.attempt_id, line };
                    findings.search(
                        &scope,
                        after,
                        start,
                        (head.run_id, head.job_id, head.group_id),
                        text,
                    );
                }
            }
        }
        Ok(findings)
    };
    node.background.run(scan).await?
}
