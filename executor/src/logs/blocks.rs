//! Reading a day's blocks in bulk, beside the thread that writes them.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use encoding_rs::Encoding;

use super::day::read_block;
use super::index::Block;
use super::layout;
use super::line::{self, Tag};

pub struct BlockReader {
    dir: PathBuf,
    /// The job's file that was read last, unless it is gone.
    open: Option<(i32, Option<File>)>,
}

impl BlockReader {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, open: None }
    }

    /// As it is stored. `None` if it is no longer on the disk.
    pub fn read(&mut self, block: &Block) -> io::Result<Option<Vec<u8>>> {
        let job_id = block.key.job_id;
        let file = match self.open.take() {
            Some((open, file)) if open == job_id => file,
            _ => match File::open(layout::job_file(&self.dir, job_id)) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                other => Some(other?),
            },
        };
        read_block(self.open.insert((job_id, file)).1.as_ref(), block)
    }
}

/// A stored block's lines as a person reads them.
pub fn text(block: &[u8], encoding: &'static Encoding) -> String {
    let untagged =
        line::each(block).map(|stored| Tag::strip(stored).map_or(stored, |(_, line)| line));
    untagged.map(|line| line::decode(line, encoding)).collect()
}
