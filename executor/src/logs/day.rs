//! One day's folder: the text files, and their index.
//!
//! Text is written before its index entries and names its attempt on every line,
//! so whatever a crash leaves unindexed is found again when the day is opened.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use belfry_common::native::AttemptKey;
use encoding_rs::Encoding;

use super::index::{Block, Entry, Index};
use super::layout::{self, TextFile};
use super::line::{self, Tag};
use super::{PAGE_BYTES, PAGE_LINES, Page, Query};

/// A block ends at the first line that takes it past this size.
const BLOCK_BYTES: usize = 64 << 10;
const MAX_OPEN_FILES: usize = 128;
const SAVE_HEADS_WHILE_OPEN: u32 = 1 << 19;
const SAVE_HEADS_AT_CLOSE: u32 = 1 << 13;

/// Lines of one attempt on their way to the disk.
pub struct Chunk {
    pub key: AttemptKey,
    pub lines: Vec<u8>,
    /// The attempt has no lines on disk yet.
    pub first: bool,
}

pub struct Day {
    dir: PathBuf,
    writable: bool,
    index: Index,
    files: HashMap<TextFile, File>,
}

impl Day {
    /// A reader changes nothing on disk, so it is safe beside a running executor.
    pub fn open(dir: PathBuf, writable: bool) -> io::Result<Self> {
        if writable {
            layout::create_dir(&dir)?;
        }
        let index = Index::open(&dir, writable)?;
        let mut day = Self { dir, writable, index, files: HashMap::new() };
        for (file, metadata) in layout::text_files(&day.dir)? {
            if metadata.len() != day.index.indexed_end(file) {
                day.repair(file, metadata.len())?;
            }
        }
        Ok(day)
    }

    pub fn assign_file(&mut self, job_id: i32) -> TextFile {
        self.index.assign_file(job_id)
    }

    /// Appends chunks to the file that was assigned to them with a single write, or none of them.
    pub fn append<'a>(
        &mut self,
        file: TextFile,
        chunks: impl Iterator<Item = &'a Chunk>,
        text: &mut Vec<u8>,
    ) -> io::Result<()> {
        text.clear();
        let mut blocks = Vec::new();
        for chunk in chunks {
            tag_lines(chunk, file, text, &mut blocks);
        }
        let mut file = self.opened(file)?;
        let end = file.seek(SeekFrom::End(0))?;
        if let Err(error) = file.write_all(text) {
            let _repaired_at_next_open = file.set_len(end);
            return Err(error);
        }
        blocks.into_iter().try_for_each(|(block, first)| {
            self.index.push(Block { offset: end + block.offset, ..block }, first)
        })
    }

    pub fn flush_index(&mut self) -> io::Result<()> {
        self.index.flush()?;
        let _only_speeds_up_opening = self.index.save_heads(SAVE_HEADS_WHILE_OPEN);
        Ok(())
    }

    /// False once someone has deleted the index or the whole folder, as people do on a full disk.
    pub fn is_in_place(&self) -> bool {
        self.index.is_in_place()
    }

    pub fn close_files(&mut self) {
        self.files.clear();
    }

    pub fn find(&self, query: Query) -> io::Result<Option<Entry>> {
        self.index.find(query)
    }

    /// Reads a page of the attempt whose newest entry is given. Lines count from 1.
    pub fn read(
        &self,
        newest: Entry,
        from_line: u32,
        encoding: &'static Encoding,
    ) -> io::Result<Page> {
        let file = match File::open(newest.block.file.path(&self.dir)) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            other => Some(other?),
        };
        let wanted = from_line..from_line.saturating_add(PAGE_LINES);
        let mut text = String::new();
        let mut next_line = from_line;
        // Its first line, and where the text tells of it.
        let (mut gap, mut has_gaps) = (None, false);
        'page: for entry in self.index.covering(newest, wanted.clone())? {
            let Some(block) = read_block(file.as_ref(), &entry.block)? else {
                let last = entry.next_line().min(wanted.end) - 1;
                let (first, place) = *gap.get_or_insert((next_line, text.len()));
                text.truncate(place);
                text += &format!("(lines {first} to {last} are no longer on the disk)\n");
                (next_line, has_gaps) = (last + 1, true);
                continue;
            };
            gap = None;
            for stored in line::each(&block).skip((next_line - entry.first_line) as usize) {
                let line =
                    line::decode(Tag::strip(stored).map_or(stored, |(_, line)| line), encoding);
                let full = !text.is_empty() && text.len() + line.len() > PAGE_BYTES;
                if full || next_line == wanted.end {
                    break 'page;
                }
                text += &line;
                next_line += 1;
            }
        }
        Ok(Page {
            text,
            next_line,
            more: next_line < newest.next_line(),
            lines: newest.next_line() - 1,
            has_gaps,
        })
    }

    /// Rewrites a file of `length` bytes to hold only these attempts, unless they are most
    /// of it. Returns how many bytes that freed.
    pub fn keep_only(
        &mut self,
        file: TextFile,
        keys: &[AttemptKey],
        length: u64,
    ) -> io::Result<u64> {
        let mut blocks = Vec::new();
        for &key in keys {
            if let Some(newest) = self.find(key.into())?.filter(|one| one.block.file == file) {
                blocks
                    .extend(self.index.covering(newest, 1..u32::MAX)?.iter().map(|one| one.block));
            }
        }
        if blocks.iter().map(|block| u64::from(block.length)).sum::<u64>() > length / 8 * 7 {
            return Ok(0);
        }
        let (path, new_path) = (file.path(&self.dir), self.dir.join(layout::REWRITE));
        let (old, mut new) = (File::open(&path)?, File::create(&new_path)?);
        let (mut moved, mut offset) = (Vec::new(), 0);
        for block in blocks {
            if let Some(text) = read_block(Some(&old), &block)? {
                new.write_all(&text)?;
                moved.push(Block { offset, ..block });
                offset += u64::from(block.length);
            }
        }
        fs::rename(new_path, path)?;
        self.files.remove(&file);
        // Each attempt starts anew in the index, where a search meets the newest entries first.
        for of_attempt in moved.chunk_by(|a, b| a.key == b.key) {
            for (number, &block) in of_attempt.iter().enumerate() {
                self.index.push(block, number == 0)?;
            }
        }
        self.index.flush()?;
        Ok(length.saturating_sub(offset))
    }

    fn opened(&mut self, file: TextFile) -> io::Result<&File> {
        if !self.files.contains_key(&file) {
            if self.files.len() >= MAX_OPEN_FILES {
                self.files.extract_if(|open, _| !open.is_shared()).next();
            }
            let path = file.path(&self.dir);
            self.files.insert(file, File::options().append(true).create(true).open(path)?);
        }
        Ok(&self.files[&file])
    }

    /// Indexes the text after the file's last indexed block, and cuts off a torn last line.
    fn repair(&mut self, file: TextFile, length: u64) -> io::Result<()> {
        let path = file.path(&self.dir);
        let mut offset = self.index.indexed_end(file);
        if length < offset {
            // The index outlived the text, as after a power cut. Reading notices what is gone.
            return if self.writable { end_last_line(&path, length) } else { Ok(()) };
        }
        let mut reader = BufReader::new(File::open(&path)?);
        reader.seek(SeekFrom::Start(offset))?;
        let mut reader = reader.take(length - offset);
        let mut block: Option<Block> = None;
        let mut stored = Vec::new();
        while reader.read_until(b'\n', &mut stored)? > 0 && stored.ends_with(b"\n") {
            let tag = Tag::strip(&stored).map(|(tag, _)| tag);
            let continues = |block: &Block| tag == Some(Tag::further(block.key));
            if let Some(ended) = block.take_if(|block| !continues(block)) {
                self.index.push(ended, false)?;
            }
            if let Some(key) = tag.and_then(|tag| tag.begins(file)) {
                block = Some(Block { key, file, offset, length: 0, lines: 0 });
            }
            if let Some(block) = &mut block {
                block.length += stored.len() as u32;
                block.lines += 1;
            }
            offset += stored.len() as u64;
            stored.clear();
        }
        if let Some(last) = block {
            self.index.push(last, false)?;
        }
        if self.writable {
            if offset < length {
                File::options().write(true).open(&path)?.set_len(offset)?;
            }
            let _readable_from_memory = self.index.flush();
        }
        Ok(())
    }
}

impl Drop for Day {
    fn drop(&mut self) {
        if self.writable && self.is_in_place() {
            let _only_speeds_up_opening = self.index.save_heads(SAVE_HEADS_AT_CLOSE);
        }
    }
}

/// Appends the chunk's lines to `text` as blocks, whose offsets count from the start of `text`.
fn tag_lines(chunk: &Chunk, file: TextFile, text: &mut Vec<u8>, blocks: &mut Vec<(Block, bool)>) {
    let key = chunk.key;
    let mut first = chunk.first;
    let mut lines = line::each(&chunk.lines).peekable();
    while lines.peek().is_some() {
        let start = text.len();
        let mut count = 0;
        while let Some(line) = lines.next_if(|_| text.len() - start < BLOCK_BYTES) {
            let tag = if count == 0 { Tag::first(key, file) } else { Tag::further(key) };
            tag.write(text);
            text.extend_from_slice(line);
            count += 1;
        }
        let length = (text.len() - start) as u32;
        let block = Block { key, file, offset: start as u64, length, lines: count };
        blocks.push((block, std::mem::take(&mut first)));
    }
}

/// `None` if the file no longer holds the block, because it was removed or emptied.
pub(super) fn read_block(file: Option<&File>, block: &Block) -> io::Result<Option<Vec<u8>>> {
    let Some(file) = file else { return Ok(None) };
    let mut bytes = vec![0; block.length as usize];
    match file.read_exact_at(&mut bytes, block.offset) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
        other => other?,
    }
    let mut expected = Tag::first(block.key, block.file);
    let own_lines = line::each(&bytes).try_fold(0, |count, stored| {
        let own = Tag::strip(stored)?.0 == expected && stored.ends_with(b"\n");
        expected = Tag::further(block.key);
        own.then_some(count + 1)
    });
    Ok((own_lines == Some(block.lines)).then_some(bytes))
}

fn end_last_line(path: &Path, length: u64) -> io::Result<()> {
    let Some(last) = length.checked_sub(1) else { return Ok(()) };
    let file = File::options().read(true).write(true).open(path)?;
    let mut byte = [0];
    file.read_exact_at(&mut byte, last)?;
    if byte == *b"\n" { Ok(()) } else { file.write_all_at(b"\n", length) }
}
