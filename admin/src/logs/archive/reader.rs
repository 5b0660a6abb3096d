//! Reading one attempt's log from the log store.

use std::cmp::Reverse;
use std::io;
use std::ops::Range;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::format::{self, Chunk, Frame, Head, Unpacker};
use super::{LogObject, LogStore};
use crate::base::{AttemptId, JobId, Millis};
use crate::error::{Error, Result};
use crate::node::Node;
use crate::runs::dispatch::LogText;
use crate::texts;

const PAGE_BYTES: usize = 1 << 20;
/// Of the frames that lie wholly within the log, this many of each object make a page and more.
const INNER_FRAMES: usize = 6;
const READS_AT_ONCE: usize = 8;

#[derive(Clone, Copy)]
pub struct Wanted {
    pub attempt_id: AttemptId,
    /// Its job, and when it was sent. They are unknown once its run is pruned.
    pub delivery: Option<(JobId, Millis)>,
    pub from_line: i64,
}

impl Wanted {
    /// Which of the attempt's lines the frame may have.
    fn lines_in(&self, frame: &Frame) -> Option<Range<i64>> {
        let [first, last] = frame.places;
        let is_within =
            |job_id| ((first.0, first.1)..=(last.0, last.1)).contains(&(job_id, self.attempt_id));
        let line = |(_, attempt_id, line), otherwise| {
            if attempt_id == self.attempt_id { line } else { otherwise }
        };
        self.delivery
            .is_none_or(|(job_id, _)| is_within(job_id))
            .then(|| line(first, 0)..line(last, i64::MAX))
    }

    fn is_of(&self, head: &Head) -> bool {
        head.attempt_id == self.attempt_id
            && self.delivery.is_none_or(|(_, sent_at)| sent_at == head.sent_at)
    }
}

/// Some lines, with the head of a piece of this log. `None` if there is no store, or it has none of it.
pub async fn page(node: &Node, wanted: Wanted) -> Result<Option<(Head, LogText)>> {
    let Some(log_store) = node.settings.log_store.as_deref() else { return Ok(None) };
    let id = wanted.attempt_id;
    let objects = node.store.read().await?.log_objects_around_attempt(id).await?;
    let (mut reads, mut unread_from) = (Vec::new(), i64::MAX);
    for object in
        objects.iter().filter(|object| object.layout.attempts.highest_up_to(id) == Some(id))
    {
        let (mut frames, mut inner) = (Vec::new(), 0);
        for frame in &object.layout.frames {
            // One that ends just before is read too, so that the end of a log can be told from none.
            let Some(lines) = wanted.lines_in(frame).filter(|lines| lines.end >= wanted.from_line)
            else {
                continue;
            };
            inner += usize::from(lines.start > 0);
            if inner > INNER_FRAMES && lines.start > wanted.from_line {
                unread_from = unread_from.min(lines.start);
                break;
            }
            frames.push(frame.clone());
        }
        reads.push(chunks_in(log_store, object, frames, wanted));
    }
    let chunks = stream::iter(reads).buffer_unordered(READS_AT_ONCE).try_concat().await;
    let chunks =
        chunks.map_err(|error| Error::Executor(texts::log_store_unreadable(error.to_string())))?;
    Ok(chunks
        .first()
        .map(|chunk| chunk.head)
        .map(|head| (head, join(chunks, wanted.from_line, unread_from))))
}

async fn chunks_in(
    log_store: &LogStore,
    object: &LogObject,
    frames: Vec<Frame>,
    wanted: Wanted,
) -> io::Result<Vec<Chunk>> {
    let frames = log_store.read(object, &frames).await?;
    let unpack = move || {
        let (mut unpacker, mut own) = (Unpacker::new()?, Vec::new());
        for (frame, bytes) in frames {
            let chunks = format::chunks(unpacker.text(&frame, &bytes)?)?.into_iter();
            own.extend(chunks.filter(|chunk| wanted.is_of(&chunk.head)).map(Chunk::from));
        }
        Ok(own)
    };
    tokio::task::spawn_blocking(unpack).await?
}

/// The pieces may overlap, as lines can be sent twice. Those from `unread_from` on are not all here.
fn join(mut chunks: Vec<Chunk>, from_line: i64, unread_from: i64) -> LogText {
    chunks.sort_by_key(|Chunk { head, .. }| (head.first_line, Reverse(head.next_line)));
    let mut page = LogText::nothing_from(from_line);
    for Chunk { head, text } in chunks {
        if head.next_line <= page.next_line {
            continue;
        }
        if page.text.len() >= PAGE_BYTES || head.first_line > unread_from && !page.text.is_empty() {
            break;
        }
        match head.first_line - page.next_line {
            missing @ 1.. => {
                page.text += &format!("[Belfry] {missing} lines are not in the log store\n{text}")
            }
            seen => page.text.extend(text.split_inclusive('\n').skip(seen.unsigned_abs() as usize)),
        }
        page.next_line = head.next_line;
    }
    page
}
