//! Searching what the database has of logs.

use std::time::Instant;

use belfry_common::logs::Position;

use super::{Findings, Scope};
use crate::base::{AttemptId, GroupId, JobId, RunId};
use crate::db::sql::{Row, args};
use crate::db::{self, Conn};
use crate::error::Result;
use crate::logs::excerpt;
use crate::node::Node;

const LISTED: usize = 2_000;
/// Few, as each may be large, and the connection is given back in between.
const READ_AT_ONCE: usize = 16;

#[derive(Clone, Copy)]
pub enum Table {
    Copies,
    Tails,
}

impl Table {
    /// With the column of its first line's number.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Copies => ("log_copies", "next_line - next_line + 1"),
            Self::Tails => ("log_tails", "first_line"),
        }
    }
}

struct Listed {
    start: Position,
    of: (RunId, JobId, GroupId),
}

impl Listed {
    fn end(&self) -> Position {
        Position { line: u32::MAX, ..self.start }
    }
}

pub async fn search(node: &Node, table: Table, scope: &Scope, after: Position) -> Result<Findings> {
    let (began, mut findings, mut listed_to) = (Instant::now(), Findings::default(), after);
    loop {
        let mut listed =
            node.store.read().await?.copies_after(table, scope.from, listed_to).await?;
        let last = listed.last().map(Listed::end).filter(|_| listed.len() == LISTED);
        listed.retain(|one| scope.covers(one.of.1, one.of.2) && one.end() > listed_to);
        for some in listed.chunks(READ_AT_ONCE) {
            let ids: Vec<_> = some.iter().map(|one| one.start.log_id).collect();
            for (id, lines, text) in node.store.read().await?.copies_text(table, &ids).await? {
                let Some(one) = some.iter().find(|one| one.start.log_id == id) else { continue };
                for (line, part) in excerpt::numbered_parts(&text, lines) {
                    let start = Position { line: line.try_into().unwrap_or(u32::MAX), ..one.start };
                    findings.search(scope, after, start, one.of, part);
                }
            }
            if findings.stops_at(some[some.len() - 1].end(), scope.limit, began) {
                return Ok(findings);
            }
        }
        match last {
            Some(last) if !findings.stops_at(last, scope.limit, began) => listed_to = last,
            _ => return Ok(findings),
        }
    }
}

impl Conn {
    async fn copies_after(
        &mut self,
        table: Table,
        from: i64,
        after: Position,
    ) -> db::Result<Vec<Listed>> {
        let sql = format!(
            "SELECT c.sent_at, c.attempt_id, r.id, r.job_id, r.group_id FROM (\
             SELECT sent_at, attempt_id, run_id FROM {} WHERE sent_at BETWEEN ? AND ? AND (sent_at < ? OR attempt_id <= ?) \
             ORDER BY sent_at DESC, attempt_id DESC LIMIT ?) c \
             LEFT JOIN runs r ON r.id = c.run_id ORDER BY c.sent_at DESC, c.attempt_id DESC",
            table.names().0
        );
        let read = |row: &Row| {
            let id = |column| row.optional_int(column).map(Option::unwrap_or_default);
            let start = Position { log_date_time: row.int(0)?, log_id: row.int(1)?, line: 0 };
            Ok(Listed { start, of: (id(2)?, id(3)?, id(4)?) })
        };
        let time = after.log_date_time;
        self.all(&sql, &args![from, time, time, after.log_id, LISTED], read).await
    }

    async fn copies_text(
        &mut self,
        table: Table,
        ids: &[AttemptId],
    ) -> db::Result<Vec<(AttemptId, std::ops::Range<i64>, String)>> {
        let (name, first_line) = table.names();
        let sql = format!(
            "SELECT attempt_id, {first_line}, next_line, content FROM {name} WHERE content IS NOT NULL AND attempt_id IN ({{ids}})"
        );
        self.all_in(&sql, &[], ids, |row| {
            Ok((row.int(0)?, row.int(1)?..row.int(2)?, row.text(3)?.to_owned()))
        })
        .await
    }
}
