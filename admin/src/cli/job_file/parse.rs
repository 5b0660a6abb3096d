//! Reading one job file, within limits.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, MessageFormatter, NonFiniteFloatPolicy, Options, UserMessageFormatter};

use super::outline::{Outline, Shape};
use super::{Faults, LISTS, faults};
use crate::access::sign_on::mappings::RoleMappingSpec;
use crate::alarms::channel::ChannelSpec;
use crate::base::Invalid;
use crate::calendars::calendar::CalendarSpec;
use crate::job_files::document::{Document, GroupEntry, MAX_BYTES};
use crate::jobs::job::JobSpec;
use crate::pools::pool::PoolSpec;

const MAX_DEPTH: usize = 32;
const MAX_ALIASES: usize = 100_000;
/// Keys and values, with aliases written out. The most jobs with every field have fewer.
const MAX_VALUES: usize = 2_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DocumentFile {
    /// A place for anchors.
    #[serde(rename = "templates")]
    _templates: Option<IgnoredAny>,
    groups: Option<Vec<GroupEntry>>,
    calendars: Option<Vec<CalendarSpec>>,
    pools: Option<Vec<PoolSpec>>,
    channels: Option<Vec<ChannelSpec>>,
    role_mappings: Option<Vec<RoleMappingSpec>>,
    jobs: Option<Vec<JobSpec>>,
}

/// The document, and the outline of each entry of each of its [`LISTS`].
pub fn parse(name: &str, text: &str) -> Result<(Document, [Vec<Outline>; LISTS.len()]), Faults> {
    let mut outline: Outline =
        serde_saphyr::from_str_with_options(text, options()).map_err(|error| {
            Faults::one(name, error.location().map_or(1, |at| at.line()), explain(&error))
        })?;
    let (is_list, is_one_job) = (
        matches!(outline.shape, Shape::List(_)),
        ["group", "name", "task"].iter().any(|key| outline.get(key).is_some()),
    );
    let of_jobs = |jobs| Document { jobs: Some(jobs), ..Document::default() };
    let document = match outline.shape {
        Shape::List(_) => typed(text).map(of_jobs),
        Shape::Map(_) if is_one_job => typed(text).map(|job| of_jobs(vec![job])),
        Shape::Map(_) => typed(text).map(|file: DocumentFile| Document {
            groups: file.groups.unwrap_or_default(),
            calendars: file.calendars.unwrap_or_default(),
            pools: file.pools.unwrap_or_default(),
            channels: file.channels.unwrap_or_default(),
            role_mappings: file.role_mappings.unwrap_or_default(),
            jobs: file.jobs,
        }),
        Shape::Empty | Shape::Scalar => {
            return Err(Faults::one(
                name,
                1,
                "holds neither a list of jobs nor groups, calendars and jobs",
            ));
        }
    };
    let document = document.map_err(|first| {
        let mut all = all_faults(text, is_one_job);
        all.retain(|fault| fault.field != first.field);
        all.insert(0, first);
        all.sort_by_cached_key(|fault| outline.line_of(&fault.field));
        let line = |Invalid { field: path, cause }: &Invalid| {
            // The line says which entry it is.
            let field = path.split_once("].").map_or(path.as_str(), |(_, within)| within);
            format!("{name}:{}: {field}: {}", outline.line_of(path), cause.english())
        };
        let mut lines = Vec::from_iter(all.iter().map(line));
        lines.dedup();
        lines.truncate(faults::MAX_OF_FILE);
        Faults(lines)
    })?;
    let mut entries = LISTS.map(|list| outline.take(list).into_items());
    if let [.., jobs] = &mut entries
        && (is_list || is_one_job)
    {
        *jobs = if is_list { outline.into_items() } else { vec![outline] };
    }
    Ok((document, entries))
}

fn all_faults(text: &str, is_one_job: bool) -> Vec<Invalid> {
    let mut whole = match serde_saphyr::from_str_with_options(text, options()) {
        Ok(list @ Value::Array(_)) => return faults::of_list::<JobSpec>("", list),
        Ok(job) if is_one_job => return faults::of_entry::<JobSpec>(job),
        whole => whole.unwrap_or_default(),
    };
    let mut take = |list| {
        whole.get_mut(list).filter(|list| list.is_array()).map(Value::take).unwrap_or_default()
    };
    let within = [
        faults::of_list::<ChannelSpec>("channels", take("channels")),
        faults::of_list::<GroupEntry>("groups", take("groups")),
        faults::of_list::<RoleMappingSpec>("role_mappings", take("role_mappings")),
        faults::of_list::<CalendarSpec>("calendars", take("calendars")),
        faults::of_list::<PoolSpec>("pools", take("pools")),
        faults::of_list::<JobSpec>("jobs", take("jobs")),
    ];
    within.into_iter().flatten().chain(faults::of_entry::<DocumentFile>(whole)).collect()
}

/// A refusal has the whole path of its field.
pub fn typed<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    let mut track = serde_path_to_error::Track::new();
    let read = serde_saphyr::with_deserializer_from_str_with_options(text, options(), |yaml| {
        T::deserialize(serde_path_to_error::Deserializer::new(yaml, &mut track))
    });
    read.map_err(|error| Invalid::from_serde(&track.path().to_string(), &explain(&error)))
}

fn options() -> Options {
    serde_saphyr::options! {
        with_snippet: false,
        reject_unsupported_tags: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_aliases: MAX_ALIASES,
            max_merge_keys: MAX_ALIASES,
            max_anchors: MAX_ALIASES,
            enforce_alias_anchor_ratio: false,
            max_nodes: MAX_VALUES,
            max_events: 2 * MAX_VALUES,
            max_total_scalar_bytes: MAX_BYTES,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_VALUES },
    }
}

fn explain(error: &Error) -> String {
    let error = error.original_error();
    let message = UserMessageFormatter.format_message(error);
    let too_deep = format!("is nested more than {MAX_DEPTH} deep");
    match (error, error.budget_breach()) {
        (Error::MultipleDocuments { .. }, _) => {
            "a second document begins here; put each in a file of its own".into()
        }
        (_, Some(BudgetBreach::Depth { .. })) => too_deep,
        (
            _,
            Some(
                BudgetBreach::Aliases { .. }
                | BudgetBreach::Anchors { .. }
                | BudgetBreach::MergeKeys { .. },
            ),
        ) => {
            format!("has more than {MAX_ALIASES} anchors or aliases")
        }
        (Error::AliasReplayLimitExceeded { .. }, _) | (_, Some(_)) => format!(
            "comes to more than {MAX_VALUES} values or {} MiB with its aliases written out",
            MAX_BYTES >> 20
        ),
        // The scanner meets too many brackets before the budget does.
        _ if message.contains("recursion limit") => too_deep,
        (Error::UnknownAnchor { .. }, _) => {
            "no anchor has this name; put a value that begins with * in quotes".into()
        }
        _ => (message.replace("expected sequence start", "must be a list, such as [a, b]"))
            .replace("expected mapping start", "must have fields, written as {field: value}")
            .replace("invalid boolean", "must be true or false")
            .replace("expected string scalar", "must be text"),
    }
}
