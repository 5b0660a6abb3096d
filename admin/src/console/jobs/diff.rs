//! What differs between two revisions of a job.

use std::time::Duration;

use belfry_web::Messages;
use belfry_web::views::revisions::{Changes, DiffLine, TextChange, ValueChange};
use similar::{ChangeTag, TextDiff};

use super::form as job_form;
use crate::jobs::job::JobSpec;

const VALUES: &str = "group name owner tags enabled draft schedule.type schedule.expression schedule.zone \
    schedule.seconds schedule.at starts_at ends_at spread_seconds calendar.name calendar.days_off \
    after.when misfire task.type task.name task.language routing blocking timeout_seconds \
    max_concurrent retry.count retry.delay_seconds retry.max_delay_seconds alarm.emails \
    alarm.after_failures alarm.every_failure alarm.remind_seconds alarm.deadline_seconds \
    alarm.expected_seconds alarm.ignore_missed alarm.log_lines copy_logs requires pools priority \
    for_each.from for_each.concurrency wait_for.timeout_seconds";
/// Compared line by line.
const TEXTS: &str =
    "task.source params env description children after.parents for_each.items wait_for.jobs";
const CONTEXT_LINES: usize = 3;
const MAX_LINES: usize = 5_000;
/// After this the diff is still right, but may not be the shortest.
const WAIT_LIMIT: Duration = Duration::from_millis(100);

/// Without `old`, everything is new.
pub fn between(old: Option<&JobSpec>, new: &JobSpec, t: &Messages) -> Changes {
    let (old, new) = (old.map(job_form::write).unwrap_or_default(), job_form::write(new));
    let changed = |field: &str| {
        let (label, before, after) = (t.field_label(field)?, old.value(field), new.value(field));
        let shown = |value| job_form::value_label(field, value, t).to_owned();
        (before != after).then(|| ValueChange { label, before: shown(before), after: shown(after) })
    };
    Changes {
        values: VALUES.split_whitespace().filter_map(changed).collect(),
        texts: TEXTS.split_whitespace().filter_map(changed).map(by_line).collect(),
    }
}

fn by_line(ValueChange { label, before, after }: ValueChange) -> TextChange {
    // A last line without its line end would differ from the same line with one.
    let ended = |text: &str| match text.strip_suffix('\n').unwrap_or(text) {
        "" => String::new(),
        text => format!("{text}\n"),
    };
    let (before, after) = (ended(&before), ended(&after));
    let diff =
        TextDiff::configure().timeout(WAIT_LIMIT).diff_lines(before.as_str(), after.as_str());
    let (mut hunks, mut total) = (Vec::new(), 0);
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let room = MAX_LINES.saturating_sub(total);
        let changes: Vec<_> = group.iter().flat_map(|op| diff.iter_changes(op)).collect();
        total += changes.len();
        let lines = changes.iter().take(room).map(|change| {
            let (kind, sign) = match change.tag() {
                ChangeTag::Equal => ("same", ""),
                ChangeTag::Delete => ("removed", "−"),
                ChangeTag::Insert => ("added", "+"),
            };
            DiffLine {
                kind,
                sign,
                old_number: change.old_index().map(|index| index + 1),
                new_number: change.new_index().map(|index| index + 1),
                text: change.value().trim_end_matches('\n').to_owned(),
            }
        });
        hunks.extend((room > 0).then(|| lines.collect()));
    }
    TextChange { label, hunks, left_out: total.saturating_sub(MAX_LINES) }
}

#[cfg(test)]
mod tests {
    use belfry_web::Locale;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_field_of_the_editor_is_compared() {
        for (schedule, task) in [
            (
                json!({"type": "cron", "expression": "@daily", "zone": "UTC"}),
                json!({"type": "handler", "name": "h"}),
            ),
            (
                json!({"type": "fixed_rate", "seconds": 5}),
                json!({"type": "script", "language": "node", "source": "1"}),
            ),
        ] {
            let spec: JobSpec = serde_json::from_value(json!({
                "group": "g", "name": "n", "description": "d", "owner": "o", "tags": ["t"],
                "schedule": schedule, "task": task, "params": "p", "env": {"A": "b"}, "max_concurrent": 1,
                "timeout_seconds": 1, "retry": {"max_delay_seconds": 20}, "children": ["c"],
                "starts_at": "s", "ends_at": "e", "spread_seconds": 1, "calendar": {"name": "c"},
                "after": {"parents": ["p"]}, "requires": ["r"], "pools": ["p"], "priority": 1,
                "for_each": {"items": ["i"], "concurrency": 2},
                "wait_for": {"jobs": ["j"], "timeout_seconds": 1},
                "alarm": {
                    "emails": ["e"], "after_failures": 2, "remind_seconds": 60, "log_lines": 1,
                    "deadline_seconds": 1, "expected_seconds": 1,
                },
            }))
            .unwrap();
            let changes = between(None, &spec, Locale::English.messages());
            assert_eq!(
                changes.values.len() + changes.texts.len(),
                job_form::write(&spec).values.len()
            );
        }
    }

    #[test]
    fn a_huge_diff_is_cut_and_says_by_how_much() {
        let after = "line\n".repeat(MAX_LINES + 7);
        let change = by_line(ValueChange { label: "", before: String::new(), after });
        assert_eq!((change.hunks[0].len(), change.left_out), (MAX_LINES, 7));
    }
}
