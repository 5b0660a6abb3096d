//! The log store: all attempts' logs, as compressed objects in a folder or in S3.
//! docs/internals/log-format.md describes them.
//!
//! Each admin writes at most an object a second, with whatever has arrived. Those are merged, first
//! by the minute and then by the hour, so that a week is a few hundred objects. The database has a
//! row for each object, and none for a run.

pub mod format;
mod objects;
pub mod reader;
mod s3;
mod store;
pub mod upkeep;
pub mod writer;

use std::io;

use self::format::Frame;
pub use self::objects::Objects;
pub use self::s3::{S3, S3Settings};
pub use self::store::LogObject;
use self::writer::Writer;
use crate::base::Millis;

pub struct LogStore {
    objects: Objects,
    /// How long an object is kept; `None` for ever.
    retention: Option<Millis>,
    pub writer: Writer,
}

impl LogStore {
    pub const DEFAULT_RETENTION_DAYS: u32 = 30;

    pub fn new(objects: Objects, retention: Option<Millis>) -> Self {
        Self { objects, retention, writer: Writer::default() }
    }

    /// Those frames of the object, still compressed. Neighbours are read together.
    pub(super) async fn read(
        &self,
        object: &LogObject,
        frames: &[Frame],
    ) -> io::Result<Vec<(Frame, bytes::Bytes)>> {
        let mut read = Vec::new();
        for adjacent in frames.chunk_by(|a, b| a.bytes.end == b.bytes.start) {
            let start = adjacent[0].bytes.start;
            let bytes = self
                .objects
                .get(&object.name, start..adjacent[adjacent.len() - 1].bytes.end)
                .await?;
            let part =
                |frame: &Frame| bytes.slice(frame.bytes.start - start..frame.bytes.end - start);
            read.extend(adjacent.iter().map(|frame| (frame.clone(), part(frame))));
        }
        Ok(read)
    }
}
