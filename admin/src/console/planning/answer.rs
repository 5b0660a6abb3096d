//! What a job did at some time.

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::views::planning::{Answer, AnswerPage};
use belfry_web::widgets::Badge;

use crate::base::JobId;
use crate::base::time::zone_name;
use crate::console::forms::{self, Typed};
use crate::console::present::{Label, job_link, outcome_badge};
use crate::console::problem::Reply;
use crate::console::visit::{User, show_as};
use crate::history::answers;
use crate::history::answers::verdict::Verdict;
use crate::jobs;

pub async fn page(user: User, Path(id): Path<JobId>, Typed(mut form): Typed) -> Reply {
    let (node, actor) = (user.node(), &user.actor);
    let job = jobs::get(node, actor, id).await?.job;
    let zone = &answers::zone(node, &job).await?;
    let (mut status, mut answer) = (StatusCode::OK, None);
    if let Some(time) = forms::text(&form, "at") {
        match answers::answer(node, actor, id, &time).await {
            Ok(found) => answer = Some(found),
            Err(error) => status = forms::refuse(&mut form, user.f.t, error)?,
        }
    }
    let shown = |found: answers::Answer| Answer {
        at: user.time_in(found.timing.map_or(found.at, |timing| timing.scheduled_for), zone),
        outcome: found
            .outcome
            .filter(|_| !found.runs.is_empty())
            .map(|one| outcome_badge(one, user.f.t)),
        verdict: Badge { word: tone(found.verdict), label: found.verdict.label(user.f.t) },
        explanation: user.say(found.explanation),
        runs: found.runs.iter().map(|run| user.run_row(run)).collect(),
    };
    show_as(
        status,
        AnswerPage {
            f: &user.f,
            job: job_link(&job),
            form,
            zone: if zone.is_unknown() { "±hh:mm".into() } else { zone_name(zone) },
            answer: answer.map(shown),
        },
    )
}

/// Never green, as a run on time may well have failed.
fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ran | Verdict::Upcoming => "note",
        Verdict::NotDue
        | Verdict::Forgotten
        | Verdict::SkippedForCalendar
        | Verdict::SkippedForHold => "",
        _ => "warn",
    }
}
