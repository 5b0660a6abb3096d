//! The crons in use, which read some lines differently.

use crate::base::words::word_enum;

word_enum!(Dialect {
    Debian = "debian",
    Cronie = "cronie",
    BusyBox = "busybox",
});

/// The notes about one line.
pub struct Notes {
    /// The cron that has read the file, if that is known.
    pub dialect: Option<Dialect>,
    pub texts: Vec<String>,
}

impl Notes {
    pub fn add(&mut self, text: impl Into<String>) {
        self.texts.push(text.into());
    }

    /// Adds a note that only matters to the users of these crons.
    pub fn add_for(&mut self, crons: &[Dialect], text: impl Into<String>) {
        if self.dialect.is_none_or(|dialect| crons.contains(&dialect)) {
            self.add(text);
        }
    }
}
