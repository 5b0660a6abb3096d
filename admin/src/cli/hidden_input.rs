//! Asks at the terminal for a value that must not show.
//!
//! The terminal's own line editing is not used, because it silently cuts a line at 4 KiB and would
//! take only the first line of a pasted key.

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

/// Lines that follow each other within this many tenths of a second are one paste.
const PASTE_TENTHS: u8 = 3;

pub fn ask(prompt: &str, max_bytes: usize) -> Result<String> {
    let before = termios::tcgetattr(io::stdin())?;
    let mut mode = before.clone();
    mode.local_modes -= LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG;
    termios::tcsetattr(io::stdin(), OptionalActions::Flush, &mode)?;
    let typed = write!(io::stderr(), "{prompt}").map_err(Into::into);
    let typed = typed.and_then(|()| read(mode, max_bytes));
    termios::tcsetattr(io::stdin(), OptionalActions::Flush, &before)?;
    writeln!(io::stderr())?;
    typed
}

fn read(mut mode: Termios, max_bytes: usize) -> Result<String> {
    let (mut typed, mut chunk) = (Vec::new(), [0; 4096]);
    loop {
        let may_end = typed.ends_with(b"\n");
        mode.special_codes[SpecialCodeIndex::VMIN] = u8::from(!may_end);
        mode.special_codes[SpecialCodeIndex::VTIME] = if may_end { PASTE_TENTHS } else { 0 };
        termios::tcsetattr(io::stdin(), OptionalActions::Now, &mode)?;
        let length = rustix::io::read(io::stdin(), &mut chunk)?;
        if length == 0 {
            ensure!(may_end, "the terminal was closed");
            return Ok(String::from_utf8(typed)?);
        }
        chunk[..length].iter().try_for_each(|&key| edit(&mut typed, key))?;
        ensure!(typed.len() <= max_bytes, "value: is longer than {max_bytes} bytes");
    }
}

fn edit(typed: &mut Vec<u8>, key: u8) -> Result<()> {
    match key {
        // Ctrl-C and Ctrl-D.
        0x03 | 0x04 => bail!("cancelled"),
        // Ctrl-U.
        0x15 => typed.clear(),
        // Backspace takes all the bytes of a character.
        0x08 | 0x7f => while typed.pop().is_some_and(|byte| byte & 0xc0 == 0x80) {},
        b'\n' | b'\t' | b' '.. => typed.push(key),
        _ => bail!("value: an arrow or control key was pressed; type it again"),
    }
    Ok(())
}
