//! An object of the log store: pieces of logs, sorted by job and attempt, in zstd frames that can
//! each be read alone.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::{AttemptId, GroupId, JobId, Millis, RunId};
use crate::runs::attempt::Attempt;
use crate::runs::run::Run;

/// Of text. It is what reading one job's logs from an object takes, and enough to compress well.
const FRAME_BYTES: usize = 256 << 10;
const LEVEL: i32 = 3;
const MARKER: &str = "#belfry1";
const MAX_SPANS: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Head {
    pub job_id: JobId,
    pub group_id: GroupId,
    pub run_id: RunId,
    pub attempt_id: AttemptId,
    pub sent_at: Millis,
    /// The executor's numbers for its first line, and for the one after its last.
    pub first_line: i64,
    pub next_line: i64,
    /// The number of its first line here, where a stock executor's line may be several.
    pub first_shown: i64,
}

impl Head {
    pub fn new(run: &Run, attempt: &Attempt, lines: Range<i64>, first_shown: i64) -> Self {
        Self {
            job_id: run.job_id,
            group_id: run.group_id,
            run_id: run.id,
            attempt_id: attempt.id,
            sent_at: attempt.delivery.as_ref().map_or(0, |delivery| delivery.sent_at),
            first_line: lines.start,
            next_line: lines.end,
            first_shown,
        }
    }

    fn log(&self) -> (JobId, AttemptId, Millis) {
        (self.job_id, self.attempt_id, self.sent_at)
    }
}

/// Consecutive lines of one attempt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chunk<T = String> {
    pub head: Head,
    pub text: T,
}

impl From<Chunk<&str>> for Chunk {
    fn from(Chunk { head, text }: Chunk<&str>) -> Self {
        Self { head, text: text.to_owned() }
    }
}

/// A job, an attempt and a line.
pub type Place = (JobId, AttemptId, i64);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Frame {
    /// In the object.
    pub bytes: Range<usize>,
    pub text_bytes: usize,
    /// Of its first line, and just past its last.
    pub places: [Place; 2],
    /// The earliest and the latest of its attempts.
    pub sent_at: [Millis; 2],
}

/// Some ranges that hold all of a set of numbers. An object has the attempts of one stretch of
/// time, and a few that have been running for long, which a single range would not tell apart.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Spans(Vec<[i64; 2]>);

impl Spans {
    fn of(numbers: impl Iterator<Item = i64>) -> Self {
        let mut numbers: Vec<_> = numbers.collect();
        numbers.sort_unstable();
        numbers.dedup();
        // The ranges begin after the widest gaps.
        let mut starts: Vec<_> = (1..numbers.len()).collect();
        starts.sort_unstable_by_key(|&at| Reverse(numbers[at].abs_diff(numbers[at - 1])));
        starts.truncate(MAX_SPANS - 1);
        starts.extend([0, numbers.len()]);
        starts.sort_unstable();
        starts.dedup();
        Self(starts.windows(2).map(|pair| [numbers[pair[0]], numbers[pair[1] - 1]]).collect())
    }

    pub fn bounds(&self) -> [i64; 2] {
        [self.0.first().map_or(0, |span| span[0]), self.0.last().map_or(0, |span| span[1])]
    }

    /// The highest number up to `limit` that may be among them.
    pub fn highest_up_to(&self, limit: i64) -> Option<i64> {
        self.0.iter().rfind(|span| span[0] <= limit).map(|span| span[1].min(limit))
    }
}

/// What the database knows of an object's contents.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Layout {
    pub attempts: Spans,
    pub sent_at: Spans,
    pub frames: Vec<Frame>,
}

impl Layout {
    pub fn text_bytes(&self) -> usize {
        self.frames.iter().map(|frame| frame.text_bytes).sum()
    }
}

/// Lines that were sent twice are kept once.
pub fn pack(mut chunks: Vec<Chunk>) -> io::Result<(Vec<u8>, Layout)> {
    chunks.sort_by_key(|Chunk { head, .. }| (head.log(), head.first_line, Reverse(head.next_line)));
    chunks.dedup_by(|later, earlier| {
        let is_same_log = later.head.log() == earlier.head.log();
        let continues =
            later.head.first_line == earlier.head.next_line && earlier.text.len() < FRAME_BYTES;
        if is_same_log && continues {
            earlier.text += &later.text;
            earlier.head.next_line = later.head.next_line;
        }
        is_same_log && later.head.next_line <= earlier.head.next_line
    });

    let (mut compressor, mut text) = (zstd::bulk::Compressor::new(LEVEL)?, Vec::new());
    compressor.include_checksum(true)?;
    let (mut object, mut frames, mut first) = (Vec::new(), Vec::new(), 0);
    for (last, Chunk { head, text: lines }) in chunks.iter().enumerate() {
        let Head {
            job_id,
            group_id,
            run_id,
            attempt_id,
            sent_at,
            first_line,
            next_line,
            first_shown,
        } = head;
        let length = lines.len();
        writeln!(
            text,
            "{MARKER} {job_id} {group_id} {run_id} {attempt_id} {sent_at} {first_line} {next_line} {first_shown} {length}"
        )?;
        text.extend_from_slice(lines.as_bytes());
        if text.len() >= FRAME_BYTES || last + 1 == chunks.len() {
            let (start, opening) = (object.len(), chunks[first].head);
            object.extend(compressor.compress(&text)?);
            let times = || chunks[first..=last].iter().map(|chunk| chunk.head.sent_at);
            frames.push(Frame {
                bytes: start..object.len(),
                text_bytes: text.len(),
                places: [
                    (opening.job_id, opening.attempt_id, opening.first_line),
                    (*job_id, *attempt_id, *next_line),
                ],
                sent_at: [times().min(), times().max()].map(Option::unwrap_or_default),
            });
            text.clear();
            first = last + 1;
        }
    }
    let spans =
        |number: fn(&Head) -> i64| Spans::of(chunks.iter().map(|chunk| number(&chunk.head)));
    Ok((
        object,
        Layout {
            attempts: spans(|head| head.attempt_id),
            sent_at: spans(|head| head.sent_at),
            frames,
        },
    ))
}

/// Keeps its buffers from frame to frame.
pub struct Unpacker {
    decompressor: zstd::bulk::Decompressor<'static>,
    text: Vec<u8>,
}

impl Unpacker {
    pub fn new() -> io::Result<Self> {
        Ok(Self { decompressor: zstd::bulk::Decompressor::new()?, text: Vec::new() })
    }

    pub fn text(&mut self, frame: &Frame, compressed: &[u8]) -> io::Result<&[u8]> {
        self.text.clear();
        self.text.reserve(frame.text_bytes);
        self.decompressor
            .decompress_to_buffer(compressed, &mut self.text)
            .map_err(|_| damaged())?;
        Ok(&self.text)
    }
}

/// Those in a frame's text.
pub fn chunks(text: &[u8]) -> io::Result<Vec<Chunk<&str>>> {
    let (mut rest, mut chunks) = (str::from_utf8(text).map_err(|_| damaged())?, Vec::new());
    while !rest.is_empty() {
        chunks.push(take_chunk(&mut rest).ok_or_else(damaged)?);
    }
    Ok(chunks)
}

fn take_chunk<'a>(rest: &mut &'a str) -> Option<Chunk<&'a str>> {
    let (line, after) = rest.strip_prefix(MARKER)?.split_once('\n')?;
    let mut words = line.split_ascii_whitespace();
    let mut number = || words.next()?.parse::<i64>().ok();
    let head = Head {
        job_id: number()?,
        group_id: number()?,
        run_id: number()?,
        attempt_id: number()?,
        sent_at: number()?,
        first_line: number()?,
        next_line: number()?,
        first_shown: number()?,
    };
    let text;
    (text, *rest) = after.split_at_checked(number()?.try_into().ok()?)?;
    Some(Chunk { head, text })
}

fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it is damaged")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunk(job_id: JobId, attempt_id: AttemptId, first_line: i64, text: &str) -> Chunk {
        let next_line = first_line + text.lines().count() as i64;
        let head = Head {
            job_id,
            group_id: 1,
            run_id: attempt_id,
            attempt_id,
            sent_at: attempt_id * 10,
            first_line,
            next_line,
            first_shown: first_line,
        };
        Chunk { head, text: text.into() }
    }

    fn unpacked((object, layout): &(Vec<u8>, Layout)) -> Vec<Chunk> {
        let mut unpacker = Unpacker::new().unwrap();
        let of_frame = |frame: &Frame| {
            let text = unpacker.text(frame, &object[frame.bytes.clone()]).unwrap();
            Vec::from_iter(chunks(text).unwrap().into_iter().map(Chunk::from))
        };
        layout.frames.iter().flat_map(of_frame).collect()
    }

    #[test]
    fn pieces_are_joined_and_repeats_dropped_and_no_text_is_taken_for_a_head() {
        let forged = "#belfry1 9 9 9 9 9 1 2 1 2\n";
        let sent = [
            (7, 2, 3, "三\n"),
            (7, 2, 1, "a\nb\n"),
            (3, 5, 1, forged),
            (7, 2, 2, "b\n"),
            (7, 2, 3, "三\n"),
            (7, 2, 9, "z\n"),
        ];
        let packed =
            pack(sent.map(|(job, attempt, line, text)| chunk(job, attempt, line, text)).into())
                .unwrap();
        assert_eq!(
            unpacked(&packed),
            [chunk(3, 5, 1, forged), chunk(7, 2, 1, "a\nb\n三\n"), chunk(7, 2, 9, "z\n")]
        );
    }

    #[test]
    fn a_long_running_attempt_does_not_stand_for_all_that_came_after_it() {
        let line = "x".repeat(1_000) + "\n";
        let all = Vec::from_iter(
            [5].into_iter().chain(90_000..91_000).map(|id| chunk(id % 50, id, 1, &line)),
        );
        let packed = pack(all.clone()).unwrap();
        let Layout { attempts, sent_at, frames } = &packed.1;
        assert_eq!((frames.len(), unpacked(&packed).len()), (4, all.len()));
        assert_eq!((attempts.bounds(), attempts.highest_up_to(89_999)), ([5, 90_999], Some(5)));
        assert!(
            all.iter().all(|one| sent_at.highest_up_to(one.head.sent_at) == Some(one.head.sent_at))
        );
    }

    #[test]
    fn a_changed_byte_is_noticed() {
        let (mut object, layout) = pack(vec![chunk(1, 1, 1, "paid 100\n")]).unwrap();
        let at = object.len() - 7;
        object[at] ^= 1;
        assert!(Unpacker::new().unwrap().text(&layout.frames[0], &object).is_err());
    }
}
