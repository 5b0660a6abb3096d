//! Turns what a process writes into log lines, in bounded memory.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use belfry_common::mask;
use encoding_rs::Encoding;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::logs::{AttemptLog, MAX_TEXT_BYTES, Stream};

/// How long text waits for its newline before it is shown without.
const PARTIAL_LINE_PATIENCE: Duration = Duration::from_secs(2);
/// In any encoding that is supported.
const MAX_CHARACTER_BYTES: usize = 4;

type Listener<'a> = &'a mut (dyn FnMut(&str) + Send);

pub struct Output<'a> {
    log: &'a Arc<AttemptLog>,
    stream: Stream,
    encoding: &'static Encoding,
    masking: Option<mask::Stream<'a>>,
    pending: Vec<u8>,
    /// The pending text continues a line that is in the log already.
    continued: bool,
    /// Also hears all that is logged.
    listener: Listener<'a>,
}

impl<'a> Output<'a> {
    pub fn new(
        log: &'a Arc<AttemptLog>,
        stream: Stream,
        encoding: &'static Encoding,
        listener: Listener<'a>,
    ) -> Self {
        Self {
            log,
            stream,
            encoding,
            masking: log.mask().map(mask::Stream::new),
            pending: Vec::new(),
            continued: false,
            listener,
        }
    }

    /// Reads until the pipe is closed or, after `enough`, until what it held then is read.
    /// Returns the pipe if it may still be open.
    pub async fn pump<P>(mut self, mut pipe: P, enough: &CancellationToken) -> Option<P>
    where
        P: AsyncRead + AsFd + Unpin,
    {
        let (mut show_at, mut unread, mut piece) = (None, None, Vec::with_capacity(MAX_TEXT_BYTES));
        while unread != Some(0) {
            piece.clear();
            let read = tokio::select! {
                biased;
                () = enough.cancelled(), if unread.is_none() => {
                    unread = Some(rustix::io::ioctl_fionread(&pipe).unwrap_or(0));
                    continue;
                }
                read = pipe.read_buf(&mut piece) => Some(read),
                () = sleep_until(show_at.unwrap_or_else(Instant::now)), if show_at.is_some() => None,
            };
            let has_shown = match read {
                Some(Ok(0) | Err(_)) => {
                    self.finish();
                    return None;
                }
                Some(Ok(count)) => {
                    unread = unread.map(|unread| unread.saturating_sub(count as u64));
                    let masked = self.masking.as_mut().map(|stream| stream.push(&piece));
                    self.add(masked.as_ref().unwrap_or(&piece))
                }
                None => self.emit(self.whole_characters()),
            };
            if has_shown || show_at.is_none_or(|at| at <= Instant::now()) {
                show_at =
                    (!self.pending.is_empty()).then(|| Instant::now() + PARTIAL_LINE_PATIENCE);
            }
            self.log.keep_pace().await;
        }
        self.finish();
        Some(pipe)
    }

    /// Logs the lines that these bytes complete, and tells whether there were any.
    fn add(&mut self, mut bytes: &[u8]) -> bool {
        let mut has_shown = false;
        while !bytes.is_empty() {
            let (first, rest) =
                bytes.split_at(bytes.len().min(MAX_TEXT_BYTES - self.pending.len()));
            self.pending.extend_from_slice(first);
            bytes = rest;
            has_shown |= self.emit(match self.pending.iter().rposition(|&byte| byte == b'\n') {
                Some(newline) => newline + 1,
                None if self.pending.len() == MAX_TEXT_BYTES => self.whole_characters(),
                None => 0,
            });
        }
        has_shown
    }

    fn finish(&mut self) {
        let held = self.masking.as_mut().map(mask::Stream::finish);
        self.add(&held.unwrap_or_default());
        self.emit(self.pending.len());
    }

    fn emit(&mut self, length: usize) -> bool {
        if length == 0 {
            return false;
        }
        let mut bytes = &self.pending[..length];
        if std::mem::replace(&mut self.continued, !bytes.ends_with(b"\n")) {
            bytes = bytes.strip_prefix(b"\r\n").or(bytes.strip_prefix(b"\n")).unwrap_or(bytes);
        }
        if !bytes.is_empty() {
            self.log.write_output(self.stream, bytes);
        }
        (self.listener)(&self.encoding.decode_without_bom_handling(bytes).0);
        self.pending.drain(..length);
        true
    }

    /// The length of the pending text without a character that may be cut off at its end.
    fn whole_characters(&self) -> usize {
        let ends_well = |&length: &usize| {
            let text = self.encoding.decode_without_bom_handling(&self.pending[..length]).0;
            !text.ends_with(char::REPLACEMENT_CHARACTER)
        };
        let all = self.pending.len();
        (0..=all).rev().take(MAX_CHARACTER_BYTES).find(ends_well).unwrap_or(all)
    }
}

/// Reads and drops all that is written to the pipe from now on. Without a reader, the writer
/// would block or die of SIGPIPE, so the reader is a process that outlives this executor.
pub fn discard(pipe: OwnedFd) -> io::Result<()> {
    let mut cat = Command::new("/bin/cat");
    cat.stdin(pipe.try_clone()?).stdout(Stdio::null()).stderr(Stdio::null());
    if cat.env_clear().current_dir("/").process_group(0).spawn().is_err() {
        // An image without a shell has no cat, and its processes end with the executor anyway.
        std::thread::Builder::new()
            .spawn(move || io::copy(&mut File::from(pipe), &mut io::sink()))?;
    }
    Ok(())
}
