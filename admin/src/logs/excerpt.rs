//! The start and the end of a text that may be too long to keep.

/// So that a few long lines before a jump do not leave too little of the end.
const FEWEST_LAST_LINES: usize = 200;

const GAP_NOTE: [&str; 2] = ["\n[Belfry] ", " are left out of this copy\n"];

/// The parts of a text that may be an excerpt of those lines, each with its first line's number.
pub fn numbered_parts(text: &str, lines: std::ops::Range<i64>) -> Vec<(i64, &str)> {
    let parts = text
        .split_once(GAP_NOTE[1])
        .and_then(|(before, end)| Some((before.rsplit_once(GAP_NOTE[0])?.0, end)));
    let Some((start, end)) = parts else { return vec![(lines.start, text)] };
    let count = |part: &str| part.lines().count() as i64;
    vec![(lines.start, start), ((lines.end - count(end)).max(lines.start + count(start)), end)]
}

pub struct Excerpt {
    head: String,
    tail: String,
    head_limit: usize,
    tail_limit: usize,
    bytes_cut: usize,
    lines: usize,
    /// Some lines were never seen, so only lines can be counted, not bytes.
    has_skipped: bool,
}

impl Excerpt {
    /// The end gets most of the room, as that is where a failure shows.
    pub fn new(limit: usize) -> Self {
        let (head, tail, head_limit) = (String::new(), String::new(), limit / 4);
        Self {
            head,
            tail,
            head_limit,
            tail_limit: limit - head_limit,
            bytes_cut: 0,
            lines: 0,
            has_skipped: false,
        }
    }

    pub fn push(&mut self, text: &str) {
        self.lines = self.lines.saturating_add(text.matches('\n').count());
        let room = if self.tail.is_empty() && !self.has_skipped {
            self.head_limit - self.head.len()
        } else {
            0
        };
        let (head, rest) = text.split_at(text.floor_char_boundary(room));
        self.head.push_str(head);
        self.tail.push_str(rest);
        let excess = self.tail.ceil_char_boundary(self.tail.len().saturating_sub(self.tail_limit));
        self.bytes_cut += excess;
        self.tail.drain(..excess);
    }

    /// About how many lines like those of `sample` fill the end.
    /// `None` while the whole text may still fit.
    pub fn last_lines_wanted(&self, sample: &str) -> Option<usize> {
        let line_bytes = sample.len().checked_div(sample.lines().count())?;
        (self.bytes_cut > 0).then(|| (self.tail_limit / line_bytes).max(FEWEST_LAST_LINES))
    }

    /// Leaves out lines unseen, and with them the end so far.
    pub fn skip_lines(&mut self, count: usize) {
        if count > 0 {
            self.lines = self.lines.saturating_add(count);
            self.has_skipped = true;
            self.tail.clear();
        }
    }

    /// Cuts between lines, unless a part is all one line.
    pub fn finish(self) -> String {
        let Self { head, tail, bytes_cut, lines, has_skipped, .. } = self;
        if bytes_cut == 0 && !has_skipped {
            return head + &tail;
        }
        let kept_head = head.rsplit_once('\n').map_or(head.as_str(), |(lines, _)| lines);
        let after_first_line = tail.split_once('\n').map(|(_, lines)| lines);
        let kept_tail = after_first_line.filter(|lines| !lines.is_empty()).unwrap_or(&tail);
        let left_out = if has_skipped {
            let kept = kept_head.lines().count() + kept_tail.lines().count();
            format!("{} lines", lines.saturating_sub(kept))
        } else {
            let dropped =
                (head.len() - kept_head.len()).saturating_sub(1) + tail.len() - kept_tail.len();
            format!("{} bytes", bytes_cut + dropped)
        };
        [kept_head, GAP_NOTE[0], &left_out, GAP_NOTE[1], kept_tail].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excerpt(limit: usize, pieces: &[&str]) -> String {
        let mut excerpt = Excerpt::new(limit);
        pieces.iter().for_each(|piece| excerpt.push(piece));
        excerpt.finish()
    }

    #[test]
    fn a_text_within_the_limit_is_kept_whole() {
        assert_eq!(excerpt(16, &["ab中", "c\n", "defghi\n"]), "ab中c\ndefghi\n");
    }

    #[test]
    fn a_longer_one_keeps_whole_lines_from_both_ends_and_counts_the_rest() {
        let kept = excerpt(20, &["one\ntwo\n", "three\nfour\nfive\n", "six\nseven\n"]);
        assert_eq!(kept, "one\n[Belfry] 20 bytes are left out of this copy\nsix\nseven\n");
    }

    #[test]
    fn skipped_lines_are_counted_with_those_that_were_cut() {
        let mut excerpt = Excerpt::new(20);
        excerpt.push("one\ntwo\n");
        assert_eq!(excerpt.last_lines_wanted("two\n"), None);
        excerpt.push("three\nfour\nfive\n");
        assert_eq!(excerpt.last_lines_wanted("five\n"), Some(FEWEST_LAST_LINES));
        excerpt.skip_lines(3);
        excerpt.push("nine\nten\n");
        assert_eq!(excerpt.finish(), "one\n[Belfry] 8 lines are left out of this copy\nten\n");
    }

    #[test]
    fn one_long_line_is_cut_between_characters() {
        let kept = excerpt(16, &[&"中".repeat(100), "\n"]);
        assert_eq!(kept, "中\n[Belfry] 288 bytes are left out of this copy\n中中中\n");
    }
}
