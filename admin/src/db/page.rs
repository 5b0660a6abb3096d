//! A page of a list.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The cursor for the next page, unless this is the last.
    pub next: Option<i64>,
}

impl<T> Page<T> {
    /// Cuts `items`, of which up to one more than `limit` were asked for.
    pub(crate) fn of(mut items: Vec<T>, limit: usize, key: impl Fn(&T) -> i64) -> Self {
        let has_more = items.len() > limit;
        items.truncate(limit);
        Self { next: items.last().map(key).filter(|_| has_more), items }
    }
}
