//! Which attempts a run's page lists. Of a run with items that is one page, with trouble first.

use std::collections::BTreeMap;

use belfry_web::Form;
use belfry_web::views::runs::ItemProgress;
use belfry_web::widgets::{Badge, Pager};

use crate::base::Invalid;
use crate::base::input::name_key;
use crate::console::forms;
use crate::console::visit::User;
use crate::runs::attempt::Attempt;
use crate::runs::run::{ItemCounts, Run};

const ATTEMPTS_ON_A_PAGE: usize = 50;

/// `run` is whole. The query may have `item`, a part of the items to list, and `from`, an offset.
pub fn listed<'a>(
    user: &User,
    run: &'a Run,
    query: &Form,
) -> Result<(Vec<&'a Attempt>, Option<ItemProgress>), Invalid> {
    let mut attempts = Vec::from_iter(&run.attempts);
    let Some(counts) = run.item_counts() else { return Ok((attempts, None)) };
    let urgency =
        |last: &Attempt| (!last.state.is_failure(), last.is_done(), last.state.has_ended());
    let urgencies =
        BTreeMap::from_iter(run.last_words().map(|(shard, last)| (shard, urgency(last))));
    let sought = name_key(query.value("item"));
    attempts.retain(|attempt| {
        attempt.item.as_deref().unwrap_or_default().to_lowercase().contains(&sought)
    });
    attempts.sort_by_key(|attempt| (urgencies.get(&attempt.shard), attempt.shard, attempt.number));

    let from = forms::number(query, "from", user.f.t)?.unwrap_or(0_usize).min(attempts.len());
    let until = attempts.len().min(from + ATTEMPTS_ON_A_PAGE);
    let path = |from: &str| {
        forms::with_query(
            &format!("/runs/{}", run.id),
            [("item", query.value("item")), ("from", from)],
        )
    };
    let ItemCounts { total, succeeded, failed, killed, skipped, under_way, not_begun } = counts;
    let t = user.f.t;
    let parts = [
        ("failed", t.failed(), failed),
        ("running", t.items_under_way(), under_way),
        ("succeeded", t.succeeded(), succeeded),
        ("skipped", t.skipped(), skipped),
        ("killed", t.killed(), killed),
        ("", t.items_not_begun(), not_begun),
    ];
    let progress = ItemProgress {
        ended: total - under_way - not_begun,
        total,
        counts: parts
            .into_iter()
            .filter(|part| part.2 > 0)
            .map(|(word, label, count)| (Badge { word, label }, count))
            .collect(),
        sought: query.value("item").to_owned(),
        pager: Pager {
            first: (from > 0).then(|| path("")),
            next: (until < attempts.len()).then(|| path(&until.to_string())),
        },
    };
    Ok((attempts[from..until].to_vec(), Some(progress)))
}
