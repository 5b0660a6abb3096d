//! A run's log: piece by piece for its page, or whole as a file.
//!
//! Each piece ends with the element that asks for the next, so the page holds the only state.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::IntoResponse;
use belfry_web::Form;
use belfry_web::views::runs::{Log, LogMode, LogPiece, LogStatus};
use futures_util::StreamExt;
use serde::Deserialize;

use super::search::{Bookmark, clean_sought};
use super::{ansi, attempt_name};
use crate::base::{AttemptId, Invalid, RunId};
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::error::{self, Error};
use crate::logs;
use crate::runs;
use crate::runs::attempt::Attempt;
use crate::runs::run::Run;

/// One request reads on for this long, so that a large log reaches its end in a few.
pub const READING_TIME: Duration = Duration::from_millis(500);
/// Of what it read, a request sends only this much, from the end.
pub const MAX_PIECE_BYTES: usize = 128 << 10;
/// Where the executor tells a log's length, lines further than this from its end are not read.
const LAST_LINES: i64 = 5_000;

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Place {
    attempt: AttemptId,
    line: i64,
    /// Go on with the shard's next attempt when this one has ended.
    follow: bool,
}

impl Place {
    fn path(self, run_id: RunId) -> String {
        let Self { attempt, line, follow } = self;
        format!("/runs/{run_id}/log/more?attempt={attempt}&line={line}&follow={follow}")
    }
}

/// What the query asks for: the end of the log, the lines that hold a text, or a place in it.
/// `None` if nothing was tried.
pub fn shown(user: &User, run: &Run, query: &Form) -> Result<Option<Log>, Invalid> {
    let t = user.f.t;
    let pinned = forms::number(query, "attempt", t)?;
    let asked = run.attempts.iter().find(|attempt| Some(attempt.id) == pinned);
    let Some(attempt) = asked.or_else(|| most_telling(run)) else { return Ok(None) };
    let line = forms::number(query, "line", t)?;
    let at = Bookmark {
        attempt: attempt.id,
        line: line.unwrap_or(1),
        skip: forms::number(query, "skip", t)?.unwrap_or_default(),
        passed: forms::number(query, "passed", t)?.unwrap_or_default(),
        find: clean_sought(query.value("find"))?,
    };
    let (mode, path) = match line {
        Some(_) => (
            LogMode::From(at.passed.saturating_add(at.skip).saturating_add(1)),
            at.path(&format!("/runs/{}/log/from", run.id)),
        ),
        None if !at.find.is_empty() => {
            (LogMode::Hits, at.path(&format!("/runs/{}/log/find", run.id)))
        }
        None => (
            LogMode::End,
            Place { attempt: attempt.id, line: 1, follow: asked.is_none() }.path(run.id),
        ),
    };
    let is_named = run.attempts.len() > 1 && mode != LogMode::End;
    let name = is_named.then(|| attempt_name(run, attempt, t));
    Ok(Some(Log { mode, path, attempt: attempt.id, name, sought: at.find }))
}

/// The latest attempt that was sent, of a shard that went wrong if there is one.
fn most_telling(run: &Run) -> Option<&Attempt> {
    let last_sent = run.last_sent();
    let mut of_each_shard = last_sent.values().copied();
    let wrong =
        of_each_shard.clone().find(|attempt| attempt.state.has_ended() && !attempt.is_done());
    let unsent = run.attempts.first().filter(|_| !run.state.has_ended());
    wrong.or(of_each_shard.next()).or(unsent)
}

pub async fn more(user: User, Path(id): Path<RunId>, Query(from): Query<Place>) -> Reply {
    let mut reading = Reading { place: from, text: String::new(), is_cut: false };
    let mut status = reading.read_on(&user, id).await?;
    // Read after the log, so that an attempt which has ended already has its retry.
    let run = runs::get_with(user.node(), &user.actor, id, from.attempt).await?.run;
    let attempt = run.attempts.iter().find(|attempt| attempt.id == from.attempt);
    if matches!(status, LogStatus::Ended)
        && let Some(retry) =
            attempt.and_then(|attempt| retry_of(&run, attempt)).filter(|_| from.follow)
    {
        reading.place = Place { attempt: retry.id, line: 1, follow: true };
        status = LogStatus::Behind;
    }
    let needs_heading = from.line == 1 && !reading.text.is_empty() && run.attempts.len() > 1;
    show(LogPiece {
        f: &user.f,
        heading: attempt
            .filter(|_| needs_heading)
            .map(|attempt| attempt_name(&run, attempt, user.f.t)),
        spans: ansi::spans(&reading.text, ""),
        is_cut: reading.is_cut,
        status,
        next_path: reading.place.path(id),
    })
}

pub async fn download(user: User, Path(id): Path<RunId>, Typed(query): Typed) -> Reply {
    let attempt = forms::number(&query, "attempt", user.f.t)?;
    let log = logs::whole(user.node(), &user.actor, id, attempt).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/plain; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"run-{id}.log\"")),
    ];
    Ok((headers, Body::from_stream(log.map(Ok::<_, Infallible>))).into_response())
}

fn retry_of<'a>(run: &'a Run, attempt: &Attempt) -> Option<&'a Attempt> {
    run.attempts.iter().find(|next| next.shard == attempt.shard && next.number > attempt.number)
}

struct Reading {
    place: Place,
    text: String,
    is_cut: bool,
}

impl Reading {
    async fn read_on(&mut self, user: &User, run_id: RunId) -> error::Result<LogStatus> {
        let began = Instant::now();
        while began.elapsed() < READING_TIME {
            let Place { attempt, line, .. } = self.place;
            let page = match logs::page(user.node(), &user.actor, run_id, attempt, line).await {
                Err(Error::Executor(cause)) => return Ok(LogStatus::Unreadable(user.say(cause))),
                page => page?,
            };
            if page.text.is_empty() {
                return Ok(if page.is_last { LogStatus::Ended } else { LogStatus::Following });
            }
            let near_end = page.lines.map_or(0, |lines| lines.saturating_sub(LAST_LINES));
            self.place.line = page.next_line.max(near_end);
            if near_end > page.next_line {
                (self.text, self.is_cut) = (String::new(), true);
                continue;
            }
            self.text.push_str(&page.text);
            self.is_cut |= keep_end(&mut self.text, MAX_PIECE_BYTES);
        }
        Ok(LogStatus::Behind)
    }
}

/// Cuts at the start of a line, unless the last line alone is too long. Says whether it cut.
fn keep_end(text: &mut String, max_bytes: usize) -> bool {
    if text.len() <= max_bytes {
        return false;
    }
    let start = text.ceil_char_boundary(text.len() - max_bytes);
    let rest_of_line = text[start..].trim_end().find('\n').map_or(0, |end| end + 1);
    text.drain(..start + rest_of_line);
    true
}

#[cfg(test)]
mod tests {
    use super::keep_end;

    #[test]
    fn a_long_piece_keeps_its_last_lines_and_whole_characters() {
        for (text, kept) in [
            ("one\ntwo\n", "one\ntwo\n"),
            ("first\nsecond\nend\n", "end\n"),
            ("日志很长很长\n", "很长\n"),
        ] {
            let mut piece = text.to_owned();
            assert_eq!(keep_end(&mut piece, 8), text != kept);
            assert_eq!(piece, kept);
        }
    }
}
