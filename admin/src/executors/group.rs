//! Groups and their executors.

use std::collections::{BTreeMap, HashSet};

use belfry_common::native::Announcement;
use belfry_common::{address, outbound, token};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::input::{self, quote};
use crate::base::version::{Version, digest};
use crate::base::{ChannelId, GroupId, Invalid, Millis};
use crate::db::Unreadable;
use crate::jobs::job::{JobSpec, Language, Task, limits};
use crate::texts::{self, Text, ToText};

pub const MAX_APP_CHARS: usize = 64;
pub const MAX_TITLE_CHARS: usize = 200;
pub const MAX_EXECUTORS: usize = 1_000;
pub const MAX_HANDLERS: usize = 10_000;
const MAX_OUTBOUND_NAME: usize = 200;

/// A group as it is entered.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct GroupSpec {
    pub app: String,
    /// The app name, if empty.
    pub title: String,
    pub sort_order: i32,
    /// Hand-entered executors. With none, executors register themselves.
    pub addresses: Vec<String>,
    /// Without it, a new group gets a generated token and an existing one keeps its own.
    pub token: Option<String>,
    /// The names of the channels that get its alarms. Without it, an existing group keeps its own.
    pub channels: Option<Vec<String>>,
    /// Lets its token change its jobs through XXL-JOB 3.5's job API. Without it, an existing group
    /// keeps its own, and a new one has it off.
    pub job_api: Option<bool>,
}

impl GroupSpec {
    pub fn cleaned(self) -> Result<Self, Invalid> {
        let app = clean_app("app", &self.app)?;
        let title = input::line("title", &self.title, MAX_TITLE_CHARS)?;
        let token = self.token.as_deref().map(clean_token).transpose()?;
        let mut addresses = input::list("addresses", &self.addresses, MAX_EXECUTORS, |text| {
            clean_address("addresses", text)
        })?;
        // With and without its slash it is one executor, and must not get two shards.
        let mut seen = HashSet::new();
        addresses.retain(|address| seen.insert(address.trim_end_matches('/').to_lowercase()));
        Ok(Self {
            title: if title.is_empty() { app.clone() } else { title },
            app,
            addresses,
            token,
            ..self
        })
    }
}

pub fn clean_token(text: &str) -> Result<String, Invalid> {
    let text = input::trim(text);
    let cause = |fault| match fault {
        token::Fault::Empty => texts::token_is_empty(),
        token::Fault::TooLong => texts::token_too_long(token::MAX_LENGTH),
        token::Fault::NotAscii => texts::token_not_ascii(),
    };
    token::check(text).map_err(|fault| Invalid::new("token", cause(fault)))?;
    Ok(text.to_owned())
}

/// An app name is a path segment, a header value and the first half of `group/name`.
pub fn clean_app(field: &str, text: &str) -> Result<String, Invalid> {
    let app = input::required_line(field, text, MAX_APP_CHARS)?;
    if app.starts_with(char::is_alphanumeric)
        && app.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c))
    {
        return Ok(app);
    }
    Err(Invalid::new(field, texts::bad_app_name(quote(&app))))
}

/// The spelling is kept, because it is the executor's identity and the consistent hash's input.
pub fn clean_address(field: &str, text: &str) -> Result<String, Invalid> {
    let text = input::trim(text);
    let quoting = |cause| texts::bad_address(format!("{text:?}"), cause);
    let cause = |fault| match fault {
        address::Fault::TooLong => texts::address_too_long(address::MAX_LENGTH),
        address::Fault::HasLogin => texts::address_has_login(),
        address::Fault::NotHttp(_) => quoting(texts::not_http()),
        address::Fault::HasSpace(_) => quoting(texts::address_has_space()),
        address::Fault::NotUrl(_, error) => quoting(error.to_text()),
        address::Fault::HasQuery(_) => quoting(texts::address_has_query()),
    };
    address::check(text).map_err(|fault| Invalid::new(field, cause(fault)))?;
    Ok(text.to_owned())
}

/// As [`clean_address`], but a native executor may also register under an outbound name.
pub fn clean_registered_address(text: &str, is_native: bool) -> Result<String, Invalid> {
    const FIELD: &str = "registryValue";
    let text = input::trim(text);
    match text.strip_prefix(outbound::SCHEME).filter(|_| is_native) {
        None => clean_address(FIELD, text),
        Some(name)
            if (1..=MAX_OUTBOUND_NAME).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_graphic()) =>
        {
            Ok(text.to_owned())
        }
        Some(_) => Err(Invalid::new(FIELD, texts::bad_outbound_name(MAX_OUTBOUND_NAME))),
    }
}

pub fn clean_announcement(announced: Announcement) -> Result<Announcement, Invalid> {
    const ID_CHARS: usize = 100;
    if announced.handlers.len() > MAX_HANDLERS {
        return Err(Invalid::new("belfry.handlers", texts::too_many_entries(MAX_HANDLERS)));
    }
    let handler = |name: &String| input::line("belfry.handlers", name, limits::HANDLER_CHARS);
    Ok(Announcement {
        version: input::line("belfry.version", &announced.version, ID_CHARS)?,
        incarnation: input::required_line("belfry.incarnation", &announced.incarnation, ID_CHARS)?,
        journal: input::required_line("belfry.journal", &announced.journal, ID_CHARS)?,
        handlers: announced.handlers.iter().map(handler).collect::<Result<_, _>>()?,
        labels: super::labels::cleaned("belfry.labels", &announced.labels)?,
        ..announced
    })
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Group {
    pub id: GroupId,
    pub app: String,
    pub title: String,
    pub sort_order: i32,
    pub token: String,
    /// Set if its tokens are empty for want of a key.
    pub unreadable: Option<Box<Unreadable>>,
    /// How often the token was changed.
    pub token_number: i64,
    /// The token before, while the two overlap.
    pub former_token: Option<FormerToken>,
    /// The addresses that are out of rotation. They stay so when their executors restart.
    pub resting: Vec<String>,
    /// Those that an administrator has given, by address. They too outlast a restart.
    pub labels: BTreeMap<String, Vec<String>>,
    pub channel_ids: Vec<ChannelId>,
    /// Its token may change its jobs through XXL-JOB 3.5's job API.
    pub job_api: bool,
    /// Its executors were entered by address, and registrations are ignored.
    pub hand_entered: bool,
    /// In routing order: as entered, or sorted as strings like XXL-JOB's.
    pub executors: Vec<Executor>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FormerToken {
    pub token: String,
    pub until: Millis,
}

impl Group {
    /// The [`token_number`](Self::token_number) of `presented`, if the group accepts it.
    pub fn number_of_token(&self, presented: &str, now: Millis) -> Option<i64> {
        if self.unreadable.is_some() {
            return None;
        }
        if token::matches(&self.token, presented) {
            return Some(self.token_number);
        }
        let former = self.former_token.as_ref().filter(|former| now < former.until)?;
        token::matches(&former.token, presented).then_some(self.token_number - 1)
    }

    /// The token to call with, for an executor that was last known to have that number. One that
    /// registered is never told a newer token than it has shown: the old one may have leaked.
    pub fn token_numbered(&self, number: i64) -> &str {
        match &self.former_token {
            Some(former) if number + 1 == self.token_number => &former.token,
            _ if number == self.token_number || self.hand_entered => &self.token,
            _ => "",
        }
    }

    /// A hand-entered executor does not say when it gets the new token, so during an overlap it may
    /// have either. This is the one that it was not last known to have.
    pub fn other_token(&self, executor: &Executor) -> Option<&str> {
        let former = self.former_token.as_ref().filter(|_| self.hand_entered)?;
        Some(if self.token_numbered(executor.token_number) == self.token {
            &former.token
        } else {
            &self.token
        })
    }

    /// The executor has not yet shown that it has the group's present token.
    pub fn has_old_token(&self, executor: &Executor) -> bool {
        !executor.shared_token && executor.token_number < self.token_number
    }

    /// Without `overlap_until`, the present token stops working at once.
    pub fn replace_token(&mut self, token: String, overlap_until: Option<Millis>) {
        let replaced = std::mem::replace(&mut self.token, token);
        let overlap_until = overlap_until.filter(|_| self.unreadable.is_none());
        self.unreadable = None;
        self.former_token = overlap_until.map(|until| FormerToken { token: replaced, until });
        self.token_number += 1;
        self.drop_locked_out();
    }

    pub fn end_overlap(&mut self) {
        self.former_token = None;
        self.drop_locked_out();
    }

    /// Removes the executors that registered with a token which no longer works.
    fn drop_locked_out(&mut self) {
        let oldest = self.token_number - i64::from(self.former_token.is_some());
        if !self.hand_entered {
            self.executors
                .retain(|executor| executor.shared_token || executor.token_number >= oldest);
        }
    }

    pub fn is_resting(&self, executor: &Executor) -> bool {
        self.resting.contains(&executor.address)
    }

    /// The executors that routing may choose, in routing order.
    pub fn in_rotation(&self) -> impl Iterator<Item = &Executor> {
        self.executors.iter().filter(|executor| !self.is_resting(executor))
    }

    pub fn why_token_is_unreadable(&self) -> Option<Text> {
        self.unreadable.as_ref().map(|token| texts::token_unreadable(&self.app, &token.cause))
    }

    /// Why it has no executor in rotation.
    pub fn why_empty(&self) -> Text {
        match self.executors.len() {
            0 => self.why_token_is_unreadable().unwrap_or_else(|| texts::no_executor(&self.app)),
            _ => texts::all_out_of_rotation(&self.app),
        }
    }

    pub fn executor(&self, address: &str) -> Option<&Executor> {
        self.executors.iter().find(|executor| executor.address == address)
    }

    /// A later heartbeat has come from another address with its journal. So it has moved there,
    /// unless its data directory was copied.
    pub fn seems_moved(&self, executor: &Executor) -> bool {
        let is_successor = |other: &Executor| {
            other.last_seen_at > executor.last_seen_at && other.journal() == executor.journal()
        };
        executor.journal().is_some() && self.executors.iter().any(is_successor)
    }

    /// Why none of its executors could run the job. Stock ones and bridges do not say what they can run.
    pub fn obstacle_to(&self, JobSpec { task, env, requires, .. }: &JobSpec) -> Option<Text> {
        let app = &self.app;
        if let Some(cause) = self.why_none_matches(requires) {
            return Some(cause);
        }
        if !env.is_empty()
            && self.in_rotation().next().is_some()
            && !self.matching(requires).any(|executor| executor.gives_variables_to(task))
        {
            return Some(texts::env_needs_native(app));
        }
        let announced = self
            .matching(requires)
            .map(|executor| executor.native.as_ref().filter(|native| !native.bridge));
        let announced: Vec<_> = announced.collect::<Option<_>>()?;
        match task {
            _ if announced.is_empty() => Some(self.why_empty()),
            Task::Handler { name } if !announced.iter().any(|a| a.handlers.contains(name)) => {
                let known = match announced[0].handlers.join(", ") {
                    names if names.is_empty() => texts::no_handlers_announced(),
                    names => texts::handlers_announced(input::shorten(&names, 300)),
                };
                Some(texts::unknown_handler(app, quote(name), &known))
            }
            Task::Script { language: Language::Groovy, .. } => Some(texts::groovy_needs_java(app)),
            Task::Script { .. } if !announced.iter().any(|a| a.scripts) => {
                Some(texts::scripts_not_allowed(app))
            }
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Executor {
    pub address: String,
    /// `None` for a stock executor.
    pub native: Option<Announcement>,
    /// It registered with the shared token, so it is called with that.
    pub shared_token: bool,
    /// Which of its group's tokens it was last known to have.
    pub token_number: i64,
    /// Its last heartbeat or, if hand-entered, its last answer to a probe.
    pub last_seen_at: Option<Millis>,
    pub reach: Reach,
}

/// Whether an admin has been able to connect to an executor since it registered.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    Unchecked,
    Reached,
    /// With the cause, and what to do about it.
    Failed(Text),
}

impl Executor {
    /// A native executor's identity, which it keeps when its address changes.
    pub fn journal(&self) -> Option<&str> {
        self.native.as_ref().map(|native| native.journal.as_str())
    }

    pub fn why_unreachable(&self) -> Option<&Text> {
        if let Reach::Failed(advice) = &self.reach { Some(advice) } else { None }
    }

    /// It masks the secrets that it is given.
    pub fn takes_env(&self) -> bool {
        self.native.as_ref().is_some_and(|native| native.env)
    }

    /// A bridge has no way to give variables to its application.
    pub fn gives_variables_to(&self, task: &Task) -> bool {
        self.native
            .as_ref()
            .is_some_and(|native| native.env && (!native.bridge || runs_itself(native, task)))
    }

    /// The others queue a job's attempts or refuse them, so each is sent one item at a time.
    pub fn runs_items_together(&self, task: &Task) -> bool {
        self.gives_variables_to(task)
    }

    /// False only if it has announced that it cannot.
    pub fn may_run(&self, task: &Task) -> bool {
        self.native.as_ref().is_none_or(|native| native.bridge || runs_itself(native, task))
    }
}

fn runs_itself(native: &Announcement, task: &Task) -> bool {
    match task {
        Task::Handler { name } => native.handlers.contains(name),
        Task::Script { language, .. } => native.scripts && *language != Language::Groovy,
    }
}

impl Version for Group {
    /// Executors that come and go on their own do not change it.
    fn version(&self) -> String {
        let entered = self.executors.iter().filter(|_| self.hand_entered);
        let addresses: Vec<_> = entered.map(|executor| &executor.address).collect();
        let (channels, token) = (&self.channel_ids, self.token_number);
        digest(&(&self.title, self.sort_order, addresses, channels, token, self.job_api))
    }
}
