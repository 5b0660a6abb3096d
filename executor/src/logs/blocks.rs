//! Reading a day's blocks in bulk, beside the thread that writes them.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use encoding_rs::Encoding;

use super::day::read_block;
use super::index::Block;
use super::layout::TextFile;
use super::line::{self, Tag};

pub struct BlockReader {
    dir: PathBuf,
    /// The file that was read last, unless it is gone.
    open: Option<(TextFile, Option<File>)>,
}

impl BlockReader {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, open: None }
    }

    /// As it is stored. `None` if it is no longer on the disk.
    pub fn read(&mut self, block: &Block) -> io::Result<Option<Vec<u8>>> {
        let file = match self.open.take() {
            Some((open, file)) if open == block.file => file,
            _ => match File::open(block.file.path(&self.dir)) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                other => Some(other?),
            },
        };
        read_block(self.open.insert((block.file, file)).1.as_ref(), block)
    }
}

/// A stored block's lines as a person reads them.
pub fn text(block: &[u8], encoding: &'static Encoding) -> String {
    let untagged =
        line::each(block).map(|stored| Tag::strip(stored).map_or(stored, |(_, line)| line));
    untagged.map(|line| line::decode(line, encoding)).collect()
}
