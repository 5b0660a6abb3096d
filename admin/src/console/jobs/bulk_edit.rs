//! The fields that can be changed on many jobs at once. A blank one leaves each job as it is.

use belfry_web::{Form, Messages};
use jiff::tz::TimeZone;

use crate::base::Invalid;
use crate::base::input::{self, name_key};
use crate::console::forms;
use crate::jobs::alarm::clean_emails;
use crate::jobs::job::{JobSpec, Task, limits};
use crate::texts::Text;

pub struct Edit {
    spread_seconds: Option<u32>,
    owner: Option<String>,
    tags: ListEdit,
    emails: ListEdit,
}

struct ListEdit {
    added: Vec<String>,
    removed: Vec<String>,
}

impl ListEdit {
    fn apply(&self, list: &mut Vec<String>) {
        let is_in = |list: &[String], item: &str| {
            list.iter().any(|other| name_key(other) == name_key(item))
        };
        list.retain(|item| !is_in(&self.removed, item));
        let new = Vec::from_iter(self.added.iter().filter(|item| !is_in(list, item)).cloned());
        list.extend(new);
    }
}

impl Edit {
    pub fn read(form: &Form, t: &Messages) -> Result<Self, Invalid> {
        let tags = |field| {
            let clean = |tag: &str| input::line(field, tag, limits::TAG_CHARS);
            input::list(field, &forms::items(form, field), limits::TAGS, clean)
        };
        let emails = |field| clean_emails(field, &forms::items(form, field));
        if form.holds("clear_owner", "true") && forms::text(form, "owner").is_some() {
            return Err(Invalid::new("owner", Text::plain(t.bulk_owner_twice())));
        }
        let edit = Self {
            spread_seconds: forms::number(form, "spread_seconds", t)?,
            owner: forms::text(form, "owner")
                .or(form.holds("clear_owner", "true").then(String::new)),
            tags: ListEdit { added: tags("add_tags")?, removed: tags("remove_tags")? },
            emails: ListEdit { added: emails("add_emails")?, removed: emails("remove_emails")? },
        };
        // What no job could take is said once, and not for each.
        edit.apply(JobSpec::new("any", "any", Task::Handler { name: "any".into() }))
            .cleaned(&TimeZone::UTC)?;
        Ok(edit)
    }

    pub fn apply(&self, mut spec: JobSpec) -> JobSpec {
        // Without a schedule it would only earn the job a warning.
        spec.spread_seconds = match self.spread_seconds {
            Some(seconds) if spec.schedule.is_some() || seconds > limits::SPREAD_SECONDS => {
                Some(seconds)
            }
            _ => spec.spread_seconds,
        };
        spec.owner = self.owner.clone().unwrap_or(spec.owner);
        self.tags.apply(&mut spec.tags);
        self.emails.apply(&mut spec.alarm.emails);
        spec
    }
}
