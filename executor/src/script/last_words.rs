//! The part of a failed program's output that says why it failed.
//!
//! That is seldom the very last line: Node and PHP follow an error with its stack
//! and a footer. Runtimes indent the detail, so lines at the margin get the room first.

use std::collections::VecDeque;

/// With the exit code before it, this fits the 500 characters of a run's reason.
const MAX_CHARS: usize = 450;
const MAX_LINE_CHARS: usize = 300;
const LINES_OF_EACH_KIND: usize = 5;
const TAIL_BYTES: usize = 16 << 10;
const TAIL_LINES: usize = 3;
const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";

/// Each line has its number, by which the two kinds are merged again.
type Lines = VecDeque<(u64, String)>;

#[derive(Default)]
pub struct LastWords {
    at_margin: Lines,
    indented: Lines,
    count: u64,
    is_in_traceback: bool,
}

impl LastWords {
    pub fn hear(&mut self, text: &str) {
        // Of a line that redraws itself, only the last state counts.
        for line in text.lines().filter_map(|line| line.rsplit('\r').find(|part| !part.is_empty()))
        {
            let line = anstream::adapter::strip_str(line).to_string();
            if !line.contains(char::is_alphanumeric) || is_stack_frame(&line) {
                continue;
            }
            // Python names the error last, and it should lead.
            if line.ends_with(PYTHON_TRACEBACK) {
                *self = Self { is_in_traceback: true, ..Self::default() };
                continue;
            }
            let is_indented = line.starts_with([' ', '\t']);
            self.is_in_traceback &= is_indented;
            if self.is_in_traceback {
                continue;
            }
            let lines = if is_indented { &mut self.indented } else { &mut self.at_margin };
            if lines.len() == LINES_OF_EACH_KIND {
                lines.pop_front();
            }
            self.count += 1;
            lines.push_back((self.count, shorten(line.trim())));
        }
    }

    /// The latest lines that fit, in the order they were written.
    pub fn summary(&self) -> String {
        let mut room = MAX_CHARS;
        let mut fits = |(_, line): &&(u64, String)| {
            room.checked_sub(line.chars().count() + 1).map(|left| room = left).is_some()
        };
        let mut kept: Vec<_> = self.at_margin.iter().rev().take_while(&mut fits).collect();
        let first = kept.last().map_or(0, |(number, _)| *number);
        let detail = self.indented.iter().rev().filter(|(number, _)| *number > first);
        kept.extend(detail.take_while(fits));
        kept.sort_unstable();
        kept.iter().map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n")
    }
}

/// The end of stdout, for a program that reports its errors there. It is read only after a failure,
/// as stdout can be vast.
#[derive(Default)]
pub struct Tail(String);

impl Tail {
    pub fn hear(&mut self, text: &str) {
        self.0.push_str(text);
        if self.0.len() > 2 * TAIL_BYTES {
            self.0.drain(..self.0.ceil_char_boundary(self.0.len() - TAIL_BYTES));
        }
    }

    pub fn summary(&self) -> String {
        let mut last_words = LastWords::default();
        last_words.hear(&self.0);
        // What comes before the last few lines is progress, which would tell equal failures apart.
        last_words.at_margin.drain(..last_words.at_margin.len().saturating_sub(TAIL_LINES));
        last_words.summary()
    }
}

/// As Node and Java write them, or as PHP does.
fn is_stack_frame(line: &str) -> bool {
    let numbered = line.strip_prefix('#').and_then(|rest| rest.split_once(' '));
    line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ")
        || numbered.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
        || line == "Stack trace:"
}

fn shorten(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(stderr: &str) -> String {
        let mut last_words = LastWords::default();
        last_words.hear(stderr);
        last_words.summary()
    }

    #[test]
    fn the_error_outlasts_noise_a_deep_stack_and_a_footer() {
        let noise = format!("{}\n", "警告".repeat(200)).repeat(50);
        let node_stack = "    at f (/a.js:1:7)\n".repeat(200) + &"  field: 'value',\n".repeat(40);
        let php_stack = "#12 /a.php(3): f()\n".repeat(200);
        let python_stack = "  File \"a.py\", line 1, in f\n    f()\n".repeat(200);
        for stderr in [
            format!("/a.js:1\nf()\n^\n\nError: db is down\n{node_stack}}}\n\nNode.js v20.20.2\n"),
            format!("Uncaught Error: db is down\nStack trace:\n{php_stack}  thrown in /a.php\n"),
            format!("Traceback (most recent call last):\n{python_stack}OSError: db is down\n"),
            "cannot go on:\r\n  Error: db is down\r\n".into(),
        ] {
            let summary = summary(&(noise.clone() + &stderr));
            assert!(summary.contains("Error: db is down"), "{summary}");
            assert!(summary.chars().count() <= MAX_CHARS, "{summary}");
        }
    }

    #[test]
    fn of_a_python_traceback_only_the_last_exception_is_kept() {
        let raised = |error| format!("{PYTHON_TRACEBACK}\n  File \"a.py\"\n    f()\n{error}\n");
        let (first, last) = (raised("KeyError: 1"), raised("OSError: no disk\n  on /data"));
        let stderr = format!("INFO started\n{first}\nDuring handling:\n\n{last}");
        assert_eq!(summary(&stderr), "OSError: no disk\non /data");
    }

    #[test]
    fn lines_keep_their_order_and_lose_colours_and_redrawn_states() {
        assert_eq!(summary("10%\r90%\n  why\n\x1b[31mfailed\x1b[0m\n\n"), "90%\nwhy\nfailed");
    }
}
