//! Finding text in a log of any size, and reading on from a place in it.

use std::time::Instant;

use axum::extract::{Path, Query};
use belfry_web::views::runs::{Hit, LogHits, LogPiece, LogStatus};
use serde::Deserialize;

use super::ansi;
use super::log::{MAX_PIECE_BYTES, READING_TIME};
use crate::base::{AttemptId, Invalid, RunId, input};
use crate::console::forms::with_query;
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::error::{self, Error};
use crate::logs;

const MAX_SOUGHT_CHARS: usize = 200;
/// After this many hits, the search waits to be asked for more.
const HITS_AT_ONCE: usize = 200;
const LINES_BEFORE_A_HIT: usize = 5;
/// Of a long line, a hit shows this much on either side.
const CHARS_AROUND_A_HIT: usize = 200;

/// A place in a log. An executor's line may be several here, so `skip` counts on from `line`.
#[derive(Debug, Clone, Deserialize)]
pub struct Bookmark {
    pub attempt: AttemptId,
    pub line: i64,
    #[serde(default)]
    pub skip: usize,
    /// How many lines come before `line`, as they are counted here.
    #[serde(default)]
    pub passed: usize,
    #[serde(default)]
    pub find: String,
}

impl Bookmark {
    pub fn path(&self, base: &str) -> String {
        let numbers = [self.attempt.to_string(), self.line.to_string()];
        let [skip, passed] =
            [self.skip, self.passed].map(|n| if n == 0 { String::new() } else { n.to_string() });
        let values = [&numbers[0], &numbers[1], &skip, &passed, &self.find].map(String::as_str);
        with_query(base, ["attempt", "line", "skip", "passed", "find"].into_iter().zip(values))
    }

    fn turn_page(&mut self, page: &logs::LogPage) {
        self.passed = self.passed.saturating_add(page.text.lines().count());
        (self.line, self.skip) = (page.next_line, 0);
    }

    /// The page at this place, or why there is none.
    async fn read(
        &self,
        user: &User,
        run: RunId,
    ) -> error::Result<Result<logs::LogPage, LogStatus>> {
        Ok(match logs::page(user.node(), &user.actor, run, self.attempt, self.line).await {
            Err(Error::Executor(cause)) => Err(LogStatus::Unreadable(user.say(cause))),
            Err(error) => return Err(error),
            Ok(page) if page.is_last => Err(LogStatus::Ended),
            Ok(page) if page.text.is_empty() => Err(LogStatus::Following),
            Ok(page) => Ok(page),
        })
    }
}

pub fn clean_sought(text: &str) -> Result<String, Invalid> {
    input::line("find", text, MAX_SOUGHT_CHARS)
}

/// The next lines that hold the text, in any letter case.
pub async fn find(user: User, Path(id): Path<RunId>, Query(mut at): Query<Bookmark>) -> Reply {
    at.find = input::required_line("find", &at.find, MAX_SOUGHT_CHARS)?;
    let (began, sought, mut hits) = (Instant::now(), at.find.to_lowercase(), Vec::new());
    let status = 'reading: loop {
        let page = match at.read(&user, id).await? {
            Ok(page) => page,
            Err(status) => break status,
        };
        let text = ansi::plain(&page.text);
        let lowered = text.to_lowercase();
        for (index, (line, lowered)) in text.lines().zip(lowered.lines()).enumerate().skip(at.skip)
        {
            let Some(start) = lowered.find(&sought) else { continue };
            if hits.len() == HITS_AT_ONCE {
                at.skip = index;
                break 'reading LogStatus::Paused;
            }
            let before = Bookmark { skip: index.saturating_sub(LINES_BEFORE_A_HIT), ..at.clone() };
            hits.push(Hit {
                number: at.passed.saturating_add(index + 1),
                path: before.path(&format!("/runs/{id}")),
                spans: ansi::spans(&around(line, lowered[..start].chars().count()), &at.find),
            });
        }
        at.turn_page(&page);
        if began.elapsed() >= READING_TIME {
            break LogStatus::Behind;
        }
    };
    let next_path = at.path(&format!("/runs/{id}/log/find"));
    show(LogHits {
        f: &user.f,
        hits,
        searched: at.passed.saturating_add(at.skip),
        status,
        next_path,
    })
}

fn around(line: &str, position: usize) -> String {
    match line.char_indices().nth(position.saturating_sub(CHARS_AROUND_A_HIT)) {
        Some((start @ 1.., _)) => {
            format!("…{}", input::shorten(&line[start..], 3 * CHARS_AROUND_A_HIT))
        }
        _ => input::shorten(line, 3 * CHARS_AROUND_A_HIT),
    }
}

/// One piece from a place, with nothing left out. The next comes when it is asked for.
pub async fn read_on(user: User, Path(id): Path<RunId>, Query(mut at): Query<Bookmark>) -> Reply {
    at.find = clean_sought(&at.find)?;
    let (began, mut text) = (Instant::now(), String::new());
    let status = 'reading: loop {
        let page = match at.read(&user, id).await? {
            Ok(page) => page,
            Err(status) => break status,
        };
        for line in page.text.split_inclusive('\n').skip(at.skip) {
            if !text.is_empty() && text.len() + line.len() > MAX_PIECE_BYTES {
                break 'reading LogStatus::Paused;
            }
            text.push_str(&input::shorten(line, MAX_PIECE_BYTES));
            at.skip += 1;
        }
        at.turn_page(&page);
        if began.elapsed() >= READING_TIME {
            break LogStatus::Paused;
        }
    };
    let (spans, next_path) =
        (ansi::spans(&text, &at.find), at.path(&format!("/runs/{id}/log/from")));
    show(LogPiece { f: &user.f, heading: None, spans, is_cut: false, status, next_path })
}
