//! Reading one job file, within limits.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, MessageFormatter, NonFiniteFloatPolicy, Options, UserMessageFormatter};

use super::outline::{Outline, Shape};
use super::{Faults, LISTS};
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
    jobs: Option<Vec<JobSpec>>,
}

/// The document, and the outline of each entry of each of its [`LISTS`].
pub fn parse(name: &str, text: &str) -> Result<(Document, [Vec<Outline>; 4]), Faults> {
    let mut outline: Outline =
        serde_saphyr::from_str_with_options(text, options()).map_err(|error| {
            Faults::one(name, error.location().map_or(1, |at| at.line()), explain(&error))
        })?;
    let of_jobs = |jobs| Document { jobs: Some(jobs), ..Document::default() };
    match outline.shape {
        Shape::List(_) => Ok((
            of_jobs(typed(name, text, &outline)?),
            [vec![], vec![], vec![], outline.into_items()],
        )),
        Shape::Map(_) if ["group", "name", "task"].iter().any(|key| outline.get(key).is_some()) => {
            Ok((
                of_jobs(vec![typed(name, text, &outline)?]),
                [vec![], vec![], vec![], vec![outline]],
            ))
        }
        Shape::Map(_) => {
            let DocumentFile { groups, calendars, pools, jobs, .. } = typed(name, text, &outline)?;
            let (groups, calendars) = (groups.unwrap_or_default(), calendars.unwrap_or_default());
            Ok((
                Document { groups, calendars, pools: pools.unwrap_or_default(), jobs },
                LISTS.map(|list| outline.take(list).into_items()),
            ))
        }
        Shape::Empty | Shape::Scalar => {
            Err(Faults::one(name, 1, "holds neither a list of jobs nor groups, calendars and jobs"))
        }
    }
}

fn typed<T: DeserializeOwned>(name: &str, text: &str, outline: &Outline) -> Result<T, Faults> {
    let mut track = serde_path_to_error::Track::new();
    let read = serde_saphyr::with_deserializer_from_str_with_options(text, options(), |yaml| {
        T::deserialize(serde_path_to_error::Deserializer::new(yaml, &mut track))
    });
    read.map_err(|error| {
        let path = track.path().to_string();
        let Invalid { field, cause } = Invalid::from_serde(&path, &explain(&error));
        // The line says which entry it is.
        let field = field.split_once("].").map_or(field.as_str(), |(_, within)| within);
        Faults::one(name, outline.line_of(&path), format_args!("{field}: {}", cause.english()))
    })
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
            .replace("expected mapping start", "must have fields, such as {name: a}"),
    }
}
