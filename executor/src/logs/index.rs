//! One day's index: a hash table on disk, from `logId` to blocks of lines.
//!
//! The file `index` is a list of entries of one size, only ever appended to. Each
//! points back to the previous entry of its hash bucket and of its attempt. The
//! newest entry of each bucket is held in memory, and saved to `index.heads` now
//! and then so that opening need not read the whole list.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use belfry_common::native::AttemptKey;
use bytes::{Buf, BufMut};

use super::Query;
use super::layout::{MAX_OWN_FILES, SHARED_FILES, TextFile};

pub const FILE_NAMES: [&str; 2] = ["index", "index.heads"];
pub const ENTRY_BYTES: usize = 60;
const BUCKET_BITS: u32 = 16;
const HEADS_MAGIC: &[u8; 8] = b"BELFRYH1";
/// Every so many of an attempt's blocks is a milestone, by which a reader skips ahead.
const MILESTONE_SPACING: u32 = 64;
/// Set in a stored offset that is in a shared file.
const SHARED_BIT: u64 = 1 << 63;

/// An entry's place in the file, from 1. 0 stands for none.
type Link = u32;

/// Consecutive lines of one attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block {
    pub key: AttemptKey,
    pub file: TextFile,
    pub offset: u64,
    pub length: u32,
    pub lines: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub block: Block,
    pub first_line: u32,
    /// How many blocks of the attempt come before this one.
    ordinal: u32,
    previous_in_bucket: Link,
    previous: Link,
    milestone: Link,
}

impl Entry {
    pub fn next_line(&self) -> u32 {
        self.first_line.saturating_add(self.block.lines)
    }

    fn encode(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.put_i32_le(self.block.key.job_id);
        out.put_i64_le(self.block.key.log_id);
        out.put_i64_le(self.block.key.log_date_time);
        out.put_u64_le(pack(self.block.file, self.block.offset).1);
        for field in [self.block.length, self.block.lines, self.first_line, self.ordinal] {
            out.put_u32_le(field);
        }
        for link in [self.previous_in_bucket, self.previous, self.milestone] {
            out.put_u32_le(link);
        }
        out.put_u32_le(crc32fast::hash(&out[start..]));
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let mut bytes = checked(bytes)?;
        let key = AttemptKey {
            job_id: bytes.get_i32_le(),
            log_id: bytes.get_i64_le(),
            log_date_time: bytes.get_i64_le(),
        };
        let (file, offset) = unpack(key.job_id, bytes.get_u64_le());
        let (length, lines) = (bytes.get_u32_le(), bytes.get_u32_le());
        Some(Self {
            block: Block { key, file, offset, length, lines },
            first_line: bytes.get_u32_le(),
            ordinal: bytes.get_u32_le(),
            previous_in_bucket: bytes.get_u32_le(),
            previous: bytes.get_u32_le(),
            milestone: bytes.get_u32_le(),
        })
    }
}

/// A place in a file as it is stored: the id of a job that uses the file, and the offset.
fn pack(file: TextFile, offset: u64) -> (i32, u64) {
    match file {
        TextFile::Own(job_id) => (job_id, offset),
        TextFile::Shared(number) => (number, offset | SHARED_BIT),
    }
}

fn unpack(job_id: i32, offset: u64) -> (TextFile, u64) {
    match offset & SHARED_BIT {
        0 => (TextFile::Own(job_id), offset),
        _ => (TextFile::shared_by(job_id), offset & !SHARED_BIT),
    }
}

/// The bytes before a trailing checksum, if it is right.
fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (body, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(body)
}

fn bucket(log_id: i64) -> usize {
    ((log_id as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - BUCKET_BITS)) as usize
}

pub struct Index {
    heads_path: PathBuf,
    /// Absent only for a reader that found none.
    file: Option<File>,
    stored: u32,
    /// Entries after the stored ones.
    unwritten: Vec<u8>,
    heads: Vec<Link>,
    /// Where the last indexed block of each file ends.
    ends: HashMap<TextFile, u64>,
    /// How many entries `index.heads` covers.
    saved: u32,
}

impl Index {
    /// Reads up to the first torn entry. A writer cuts the file there.
    pub fn open(dir: &Path, writable: bool) -> io::Result<Self> {
        let path = dir.join(FILE_NAMES[0]);
        let opened =
            File::options().read(true).write(writable).create(writable).truncate(false).open(path);
        let mut index = Self {
            heads_path: dir.join(FILE_NAMES[1]),
            file: None,
            stored: 0,
            unwritten: Vec::new(),
            heads: vec![0; 1 << BUCKET_BITS],
            ends: HashMap::new(),
            saved: 0,
        };
        let file = match opened {
            Err(error) if error.kind() == ErrorKind::NotFound && !writable => return Ok(index),
            other => other?,
        };
        let length = file.metadata()?.len();
        let entries = length / ENTRY_BYTES as u64;
        if index.load_heads(entries).is_none() && writable {
            // It would seem valid again once the index has grown past it.
            let _usually_absent = fs::remove_file(&index.heads_path);
        }
        let mut reader = BufReader::with_capacity(64 << 10, &file);
        reader.seek(SeekFrom::Start(position(index.stored)))?;
        let mut bytes = [0; ENTRY_BYTES];
        while u64::from(index.stored) < entries {
            reader.read_exact(&mut bytes)?;
            let Some(entry) = Entry::decode(&bytes) else { break };
            index.stored += 1;
            index.note(&entry.block, index.stored);
        }
        if writable && position(index.stored) < length {
            file.set_len(position(index.stored))?;
        }
        index.file = Some(file);
        Ok(index)
    }

    pub fn is_in_place(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.metadata().is_ok_and(|file| file.nlink() > 0))
    }

    pub fn indexed_end(&self, file: TextFile) -> u64 {
        self.ends.get(&file).copied().unwrap_or(0)
    }

    /// The file for the job's lines. Once any job shares one, all further jobs do, even if files
    /// were removed since. So no job moves to a file of its own while it has lines in a shared one.
    pub fn assign_file(&mut self, job_id: i32) -> TextFile {
        let is_known = |file| self.ends.contains_key(&file);
        let has_own = is_known(TextFile::Own(job_id))
            || self.ends.len() < MAX_OWN_FILES
                && !(0..SHARED_FILES).map(TextFile::Shared).any(is_known);
        let file = if has_own { TextFile::Own(job_id) } else { TextFile::shared_by(job_id) };
        self.ends.entry(file).or_insert(0);
        file
    }

    /// Adds a block. `first` spares the search for the attempt's earlier ones.
    pub fn push(&mut self, block: Block, first: bool) -> io::Result<()> {
        let link = self.len().checked_add(1).ok_or(io::Error::other("the day's index is full"))?;
        let head = self.heads[bucket(block.key.log_id)];
        let mut entry = Entry {
            block,
            first_line: 1,
            ordinal: 0,
            previous_in_bucket: head,
            previous: 0,
            milestone: 0,
        };
        if !first && let Some((last_link, last)) = self.search(block.key.into())? {
            entry.first_line = last.next_line();
            entry.ordinal = last.ordinal + 1;
            entry.previous = last_link;
            let last_is_milestone = last.ordinal.is_multiple_of(MILESTONE_SPACING);
            entry.milestone = if last_is_milestone { last_link } else { last.milestone };
            if last_link == head {
                // Keeps a talkative attempt from lengthening its neighbours' searches.
                entry.previous_in_bucket = last.previous_in_bucket;
            }
        }
        entry.encode(&mut self.unwritten);
        self.note(&block, link);
        Ok(())
    }

    /// Stores the new entries. If that fails they stay readable from memory.
    pub fn flush(&mut self) -> io::Result<()> {
        if let Some(file) = &self.file
            && !self.unwritten.is_empty()
        {
            file.write_all_at(&self.unwritten, position(self.stored))?;
            self.stored = self.len();
            self.unwritten.clear();
        }
        Ok(())
    }

    /// The newest entry of the attempt that matches.
    pub fn find(&self, query: Query) -> io::Result<Option<Entry>> {
        Ok(self.search(query)?.map(|(_, entry)| entry))
    }

    /// The entries of `newest`'s attempt that hold any of `lines`, in order.
    pub fn covering(&self, newest: Entry, lines: std::ops::Range<u32>) -> io::Result<Vec<Entry>> {
        let mut entry = newest;
        while entry.first_line >= lines.end && entry.milestone != 0 {
            let milestone = self.entry(entry.milestone)?;
            if milestone.next_line() < lines.end {
                break;
            }
            entry = milestone;
        }
        let mut found = Vec::new();
        loop {
            if entry.first_line < lines.end && entry.next_line() > lines.start {
                found.push(entry);
            }
            if entry.first_line <= lines.start || entry.previous == 0 {
                found.reverse();
                return Ok(found);
            }
            entry = self.entry(entry.previous)?;
        }
    }

    /// Saves the heads if opening would otherwise have to read `worthwhile` entries or more.
    pub fn save_heads(&mut self, worthwhile: u32) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        if self.stored - self.saved < worthwhile || !self.unwritten.is_empty() {
            return Ok(());
        }
        self.saved = self.stored;
        // After a power cut, the heads must not vouch for entries that never reached the disk.
        file.sync_data()?;
        let mut bytes = HEADS_MAGIC.to_vec();
        bytes.put_u32_le(self.stored);
        self.heads.iter().for_each(|&head| bytes.put_u32_le(head));
        for (job_id, end) in self.ends.iter().map(|(&file, &end)| pack(file, end)) {
            bytes.put_i32_le(job_id);
            bytes.put_u64_le(end);
        }
        bytes.put_u32_le(crc32fast::hash(&bytes));
        fs::write(&self.heads_path, bytes)
    }

    fn load_heads(&mut self, entries: u64) -> Option<()> {
        let bytes = fs::read(&self.heads_path).ok()?;
        let mut bytes = checked(&bytes)?.strip_prefix(HEADS_MAGIC)?;
        let covered = bytes.try_get_u32_le().ok().filter(|&count| u64::from(count) <= entries)?;
        let mut heads = bytes.split_off(..self.heads.len() * size_of::<Link>())?;
        self.heads.fill_with(|| heads.get_u32_le());
        while let (Ok(job_id), Ok(end)) = (bytes.try_get_i32_le(), bytes.try_get_u64_le()) {
            let (file, end) = unpack(job_id, end);
            self.ends.insert(file, end);
        }
        (self.stored, self.saved) = (covered, covered);
        Some(())
    }

    fn len(&self) -> u32 {
        self.stored + (self.unwritten.len() / ENTRY_BYTES) as u32
    }

    fn note(&mut self, block: &Block, link: Link) {
        self.heads[bucket(block.key.log_id)] = link;
        self.ends.insert(block.file, block.offset + u64::from(block.length));
    }

    fn search(&self, query: Query) -> io::Result<Option<(Link, Entry)>> {
        let mut link = self.heads[bucket(query.log_id)];
        while link != 0 {
            let entry = self.entry(link)?;
            if query.matches(entry.block.key) {
                return Ok(Some((link, entry)));
            }
            link = entry.previous_in_bucket;
        }
        Ok(None)
    }

    fn entry(&self, link: Link) -> io::Result<Entry> {
        let entry = match &self.file {
            Some(file) if link <= self.stored => {
                let mut bytes = [0; ENTRY_BYTES];
                file.read_exact_at(&mut bytes, position(link - 1))?;
                Entry::decode(&bytes)
            }
            _ => {
                let mut unwritten = self.unwritten.chunks_exact(ENTRY_BYTES);
                unwritten.nth((link - self.stored - 1) as usize).and_then(Entry::decode)
            }
        };
        // Links only point back, which is what makes every walk end.
        entry
            .filter(|entry| {
                entry.previous_in_bucket.max(entry.previous).max(entry.milestone) < link
            })
            .ok_or_else(|| io::Error::other("the day's index is damaged; delete it to rebuild it"))
    }
}

/// The entries in the day's index from that number on, each with its number from 0. They end
/// before one that is still being written.
pub fn entries(dir: &Path, first: u32) -> io::Result<impl Iterator<Item = (u32, Entry)> + use<>> {
    let mut reader = match File::open(dir.join(FILE_NAMES[0])) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        other => Some(BufReader::new(other?)),
    };
    reader.as_mut().map(|reader| reader.seek(SeekFrom::Start(position(first)))).transpose()?;
    Ok((first..).map_while(move |number| {
        let mut bytes = [0; ENTRY_BYTES];
        reader.as_mut()?.read_exact(&mut bytes).ok()?;
        Some((number, Entry::decode(&bytes)?))
    }))
}

fn position(entries: u32) -> u64 {
    u64::from(entries) * ENTRY_BYTES as u64
}
