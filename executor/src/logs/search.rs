//! Finding a text in the logs of all attempts.

use std::collections::BinaryHeap;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use belfry_common::logs::{Finder, Match, Matches, Position, Search};
use encoding_rs::{Encoding, UTF_8};

use super::blocks::{self, BlockReader};
use super::index::{self, Block};
use super::layout::{self, TextFile};

/// After reading blocks for this long, it answers with how far it has come.
const READING_TIME: Duration = Duration::from_millis(500);
/// About as many blocks as can be read in that time.
const MAX_BLOCKS: usize = 200_000;
const MAX_MATCHES: usize = 1_000;

/// A block, by the position of its first line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(Position, Block);

impl Candidate {
    fn end(&self) -> Position {
        Position { line: self.0.line.saturating_add(self.1.lines).saturating_sub(1), ..self.0 }
    }
}

/// Blocks.
pub fn search(root: &Path, encoding: &'static Encoding, search: &Search) -> io::Result<Matches> {
    let (finder, limit) = (Finder::new(&search.text), search.limit.clamp(1, MAX_MATCHES));
    let days = layout::date_of(search.from)..=layout::date_of(search.after.log_date_time);
    let (began, mut matches) = (Instant::now(), Vec::<Match>::new());
    for date in layout::dates(root)?.into_iter().rev().filter(|date| days.contains(date)) {
        let dir = layout::day_dir(root, date);
        let has_file =
            |job_id| TextFile::either(job_id).iter().any(|file| file.path(&dir).exists());
        if !search.job_id.is_none_or(has_file) {
            continue;
        }
        let listing = Instant::now();
        let candidates = first_candidates(&dir, search)?;
        // A large index must not take all the time, or each call would read a single block.
        let deadline = began + READING_TIME + listing.elapsed();
        let mut reader = BlockReader::new(dir);
        for (count, candidate) in (1..).zip(&candidates) {
            let Candidate(start, block) = candidate;
            let stored = reader.read(block)?;
            if let Some(stored) =
                stored.filter(|bytes| encoding != UTF_8 || finder.occurs_in(bytes))
            {
                for found in finder.lines(&blocks::text(&stored, encoding)) {
                    let position =
                        Position { line: start.line.saturating_add(found.index), ..*start };
                    if position > matches.last().map_or(search.after, |last| last.position) {
                        matches.push(Match { position, text: found.text });
                    }
                    if matches.len() == limit {
                        return Ok(Matches { matches, searched_to: Some(position) });
                    }
                }
            }
            if count == MAX_BLOCKS || Instant::now() > deadline {
                return Ok(Matches { matches, searched_to: Some(candidate.end()) });
            }
        }
    }
    Ok(Matches { matches, searched_to: None })
}

/// In the order of the search.
fn first_candidates(dir: &Path, search: &Search) -> io::Result<Vec<Candidate>> {
    let mut first = BinaryHeap::new();
    for (_, entry) in index::entries(dir, 0)? {
        let key = entry.block.key;
        let start = Position {
            log_date_time: key.log_date_time,
            log_id: key.log_id,
            line: entry.first_line,
        };
        let candidate = Candidate(start, entry.block);
        if key.log_date_time >= search.from
            && search.job_id.is_none_or(|job_id| job_id == key.job_id)
            && candidate.end() > search.after
        {
            first.push(candidate);
            if first.len() > MAX_BLOCKS {
                first.pop();
            }
        }
    }
    Ok(first.into_sorted_vec())
}
