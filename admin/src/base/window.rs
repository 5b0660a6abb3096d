//! Paging by position, for clients that cannot page by key.

use super::Invalid;
use crate::texts;

/// The most rows in one reply.
pub const MAX_ROWS: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    pub offset: usize,
    pub length: usize,
}

/// The rows in a window, and how many there are in all.
#[derive(Debug, Clone)]
pub struct Numbered<T> {
    pub items: Vec<T>,
    pub total: usize,
}

impl Window {
    pub const ALL: Self = Self { offset: 0, length: usize::MAX };

    /// How many of `total` rows it holds. Too many are refused rather than cut: a client that
    /// asks for all its jobs would add again those that it did not see.
    pub fn rows_of(self, total: usize) -> Result<usize, Invalid> {
        match total.saturating_sub(self.offset).min(self.length) {
            rows @ ..=MAX_ROWS => Ok(rows),
            rows => Err(Invalid::new("length", texts::too_many_rows(rows, MAX_ROWS))),
        }
    }

    pub fn cut<T>(self, all: Vec<T>) -> Result<Numbered<T>, Invalid> {
        let total = all.len();
        let items = all.into_iter().skip(self.offset).take(self.rows_of(total)?).collect();
        Ok(Numbered { items, total })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_length_is_refused_only_if_the_reply_would_be_huge() {
        assert_eq!(Window::ALL.rows_of(MAX_ROWS), Ok(MAX_ROWS));
        assert_eq!(Window::ALL.rows_of(MAX_ROWS + 1).unwrap_err().field, "length");
        assert_eq!(Window { offset: MAX_ROWS, ..Window::ALL }.rows_of(MAX_ROWS + 1), Ok(1));
        assert_eq!(Window { offset: 9, length: 2 }.rows_of(5), Ok(0));
    }
}
