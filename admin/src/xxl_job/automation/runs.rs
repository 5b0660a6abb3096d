//! The routes that act on runs, which XXL-JOB calls logs.

use jiff::tz::TimeZone;
use serde_json::json;

use super::params::Params;
use super::reply::Answer;
use super::{Call, groups, rows};
use crate::base::input::quote;
use crate::base::moment::{Edge, Moment};
use crate::base::{Invalid, Millis};
use crate::error::Result;
use crate::history::clearing::order::Rule;
use crate::history::clearing::{self, Target};
use crate::history::numbered::{self, RunSelection};
use crate::jobs;
use crate::logs;
use crate::runs;
use crate::runs::run::State;

/// By `type`, from 1. Months are taken at their longest, so that no more goes than was asked.
const CLEARING_RULES: [Rule; 9] = [
    Rule::OlderThanDays(31),
    Rule::OlderThanDays(92),
    Rule::OlderThanDays(184),
    Rule::OlderThanDays(366),
    Rule::KeepNewest(1_000),
    Rule::KeepNewest(10_000),
    Rule::KeepNewest(30_000),
    Rule::KeepNewest(100_000),
    Rule::KeepNewest(0),
];

pub async fn list(call: Call) -> Result<Answer> {
    let Call { node, actor, params, .. } = &call;
    let status = params.number("logStatus")?;
    let has_status = |state: &State| match status {
        Some(1) => *state == State::Succeeded,
        Some(2) => state.ended_without_success(),
        Some(3) => !state.has_ended(),
        _ => false,
    };
    let (from, until) = period(params, &node.settings.default_zone)?.unzip();
    let selection = RunSelection {
        group_id: params.narrowing_id("jobGroup")?,
        job_id: params.narrowing_id("jobId")?,
        states: State::ALL.iter().copied().filter(has_status).collect(),
        from,
        until,
    };
    let window = params.window()?;
    let page = numbered::list(node, actor, selection, window).await?;
    Ok(Answer::page(&call, window, page, |view, _| rows::run(view)))
}

/// Its start, and the end of its last second.
fn period(params: &Params, zone: &TimeZone) -> Result<Option<(Millis, Millis)>> {
    const FIELD: &str = "filterTime";
    let Some(text) = params.filled(FIELD) else { return Ok(None) };
    let form = "2027-01-31 00:00:00 - 2027-01-31 23:59:59";
    let refusal =
        || Invalid::untranslated(FIELD, format!("{} is not a period such as {form}", quote(text)));
    let read = |time: &str, edge| {
        let time = time.parse::<Moment>().map_err(|_| refusal())?;
        time.resolve(zone, edge).map_err(|cause| Invalid::new(FIELD, cause))
    };
    let (from, to) = text.split_once(" - ").ok_or_else(refusal)?;
    Ok(Some((read(from, Edge::Start)?, read(to, Edge::End)? + 1)))
}

pub async fn log(call: Call) -> Result<Answer> {
    let Call { node, actor, params, .. } = &call;
    let attempt = params.required_number("logId")?;
    let from_line = params.number("fromLineNum")?.unwrap_or(1).clamp(1, i32::MAX.into());
    let run = runs::of_attempt(node, actor, attempt).await?.run;
    let (text, next_line, is_last) = if run.attempts.is_empty() {
        (String::new(), from_line, true)
    } else {
        let page = logs::page(node, actor, run.id, attempt, from_line).await?;
        (page.text, page.next_line, page.is_last)
    };
    Ok(Answer::Payload(json!({
        "fromLineNum": from_line,
        "toLineNum": next_line - 1,
        "logContent": rows::html(&text),
        "end": is_last,
    })))
}

pub async fn kill(call: Call) -> Result<Answer> {
    let run = runs::of_attempt(&call.node, &call.actor, call.params.target()?).await?.run;
    runs::kill(&call.node, &call.actor, run.id).await?;
    Ok(Answer::DONE)
}

pub async fn clear(call: Call) -> Result<Answer> {
    let Call { node, actor, params, .. } = &call;
    let kind = params.required_number("type")?;
    let rule = (1..).zip(CLEARING_RULES).find(|(number, _)| *number == kind);
    let (_, rule) = rule.ok_or_else(|| Invalid::untranslated("type", "must be from 1 to 9"))?;
    // Both are required, so that a misspelt one does not widen what is cleared.
    let target = match (params.required_number("jobGroup")?, params.required_number("jobId")?) {
        (..=0, ..=0) => Target::All,
        (group, ..=0) => Target::Group(groups::find(&call, "jobGroup", group).await?.app),
        (group, job) if group <= 0 || jobs::get(node, actor, job).await?.job.group_id == group => {
            Target::Job(job)
        }
        (group, job) => {
            return Err(Invalid::untranslated(
                "jobId",
                format!("job {job} is not in group {group}"),
            )
            .into());
        }
    };
    clearing::order(node, actor, target, rule).await?;
    Ok(Answer::DONE)
}
