//! Which labels an executor has, and whether those are what a job requires.

use belfry_common::labels::{self, HOST, MAX_LABELS};
use url::Url;

use super::group::{Executor, Group};
use crate::base::Invalid;
use crate::base::input::{self, quote};
use crate::texts::{self, Text};

pub fn cleaned(field: &str, typed: &[String]) -> Result<Vec<String>, Invalid> {
    input::list(field, typed, MAX_LABELS, |label| {
        labels::clean(label).ok_or_else(|| Invalid::new(field, texts::bad_label(quote(label))))
    })
}

impl Group {
    /// Those that an administrator has given it, and those that it announces. One that has no
    /// `host` among them gets that of its address.
    pub fn labels_of(&self, executor: &Executor) -> Vec<String> {
        let announced = executor.native.iter().flat_map(|native| &native.labels);
        let given = self.labels.get(&executor.address).into_iter().flatten();
        let mut all = Vec::from_iter(announced.chain(given).cloned());
        if !all.iter().any(|label| labels::meets(label, HOST)) {
            let url = Url::parse(&executor.address).ok();
            let host =
                url.as_ref().and_then(Url::host_str).map(|host| host.trim_matches(['[', ']']));
            all.extend(host.and_then(|host| labels::clean(&format!("{HOST}={host}"))));
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn has_labels(&self, executor: &Executor, required: &[String]) -> bool {
        if required.is_empty() {
            return true;
        }
        let own = self.labels_of(executor);
        required.iter().all(|wanted| own.iter().any(|label| labels::meets(label, wanted)))
    }

    /// Those in rotation that have all the labels.
    pub fn matching<'a>(&'a self, required: &'a [String]) -> impl Iterator<Item = &'a Executor> {
        self.in_rotation().filter(move |executor| self.has_labels(executor, required))
    }

    /// Set if it has executors in rotation, and none of them has the labels.
    pub fn why_none_matches(&self, required: &[String]) -> Option<Text> {
        (self.in_rotation().next().is_some() && self.matching(required).next().is_none())
            .then(|| texts::no_executor_matches(&self.app, required.join(", ")))
    }
}
