//! Why an attempt went where it did, and how a failed run differs from the last success.

use belfry_web::Messages;
use belfry_web::views::runs::{Comparison, Difference};

use crate::base::input::shorten;
use crate::console::present::Label;
use crate::console::visit::User;
use crate::error;
use crate::executors::routing::{PassedOver, Routing};
use crate::runs::attempt::{Attempt, Delivery};
use crate::runs::{self, RunView};

pub const SHOWN_PARAMS_CHARS: usize = 2_000;

pub fn placement(RunView { run, job, .. }: &RunView, delivery: &Delivery, t: &Messages) -> String {
    let (placement, routing) = (&delivery.placement, job.spec.routing);
    let choice = match placement.rivals {
        _ if run.details.is_imported => return t.placed_by_xxl_job().to_owned(),
        _ if run.details.executor.is_some() => return t.placed_by_name().to_owned(),
        _ if routing == Routing::Broadcast => routing.label(t).to_owned(),
        0 if placement.passed_over.is_empty() => t.placed_alone().to_owned(),
        0 => t.placed_last_left().to_owned(),
        rivals => t.placed_among(routing.label(t), rivals + 1),
    };
    let passed_over = placement.passed_over.iter().map(|&(cause, count)| match cause {
        PassedOver::Resting => t.passed_resting(count),
        PassedOver::LacksLabels => t.passed_lacks_labels(count),
        PassedOver::BusyWithItem => t.passed_busy_with_item(count),
        PassedOver::Declined => t.passed_declined(count),
        PassedOver::LacksTask => t.passed_lacks_task(count),
        PassedOver::Unresponsive => t.passed_unresponsive(count),
        PassedOver::JustFailed => t.passed_just_failed(count),
    });
    [choice].into_iter().chain(passed_over).collect::<Vec<_>>().join(" · ")
}

/// `None` unless the run is a failure.
pub async fn comparison(user: &User, view: &RunView) -> error::Result<Option<Comparison>> {
    if !view.run.state.is_failure() {
        return Ok(None);
    }
    let Some(success) = runs::success_before(user.node(), &user.actor, &view.run).await? else {
        return Ok(Some(Comparison::default()));
    };
    let (t, run) = (user.f.t, &view.run);
    let aspect = |label, of: fn(&RunView) -> String| {
        let (then, now) = (of(&success), of(view));
        let shown = |text| shorten(text, SHOWN_PARAMS_CHARS);
        Difference { label, is_changed: then != now, then: shown(&then), now: shown(&now) }
    };
    let from = success.run.revision;
    // A pause makes a revision too.
    let is_edited = !view.job.spec.runs_like(&success.job.spec);
    let revision = aspect(t.revision(), |view| view.run.revision.to_string());
    Ok(Some(Comparison {
        success: Some((success.run.id, user.time(success.run.due_at))),
        aspects: vec![
            Difference { is_changed: is_edited, ..revision },
            aspect(t.params(), |view| view.params().to_owned()),
            aspect(t.executor(), executors),
        ],
        diff_path: is_edited
            .then(|| format!("/jobs/{}/revisions/{}?from={from}", run.job_id, run.revision)),
    }))
}

/// Where each shard had its last word.
fn executors(RunView { run, .. }: &RunView) -> String {
    let mut addresses: Vec<_> =
        run.last_sent().into_values().filter_map(Attempt::executor).collect();
    addresses.sort_unstable();
    addresses.dedup();
    addresses.join("\n")
}
