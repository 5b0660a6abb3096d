//! Ordering history to be cleared, and watching that happen.

use axum::http::StatusCode;
use belfry_web::chart::thousands;
use belfry_web::views::Question;
use belfry_web::views::history::{ClearPage, ClearingRow};
use belfry_web::widgets::Choice;
use belfry_web::{Form, Messages};

use super::list::FILTERS;
use super::{groups_for, in_group, job_link};
use crate::base::input::{name_key, quote};
use crate::base::{Invalid, Millis};
use crate::console::forms::{self, Typed};
use crate::console::present::{self, Label};
use crate::console::problem::Reply;
use crate::console::visit::{User, show, show_as};
use crate::error::{Error, Result};
use crate::history::clearing::order::{Clearing, Filter, MAX_DAYS, MAX_KEPT, Rule};
use crate::history::clearing::{self, Estimate, Target};
use crate::history::run_query::States;
use crate::texts::{self, Text};

const BY_AGE: &str = "age";
const BY_COUNT: &str = "newest";
const ROWS: usize = 20;

pub async fn page(user: User, Typed(mut form): Typed) -> Reply {
    clearing::check(user.node(), &user.actor, target(&user, &form)?).await?;
    for (field, value) in [("rule", BY_AGE), ("days", "7"), ("keep", "100")] {
        form.set(field, value);
    }
    render(&user, StatusCode::OK, form).await
}

/// Asks first, with what would be deleted.
pub async fn order(user: User, Typed(mut form): Typed) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let outcome = async {
        let (target, rule, filter) =
            (target(&user, &form)?, rule(&form, t)?, filter(&user, &form)?);
        if form.holds("confirmed", "true") {
            return clearing::order_matching(node, actor, target, rule, filter)
                .await
                .map(|()| None);
        }
        let estimate = clearing::estimate(node, actor, target, rule, filter).await?;
        if estimate.runs == 0 && !estimate.is_partial {
            return Err(Error::Conflict(Invalid::new("rule", Text::plain(t.clear_nothing()))));
        }
        Ok(Some((estimate, rule)))
    };
    match outcome.await {
        Ok(None) => {
            Ok(user.redirect(&in_group(&form, "/runs/clear", &[("job", form.value("job"))])))
        }
        Ok(Some((estimate, rule))) => ask(&user, &form, estimate, rule).await,
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            render(&user, status, form).await
        }
    }
}

async fn ask(user: &User, form: &Form, estimate: Estimate, rule: Rule) -> Reply {
    let (t, runs) = (user.f.t, thousands(estimate.runs));
    let job = job_link(user, forms::number(form, "job", t)?).await?.map(|job| job.path);
    let subject = job.or(forms::text(form, "group")).unwrap_or_else(|| all_groups(user).to_owned());
    let scope = t.clear_scope(subject, rule_words(rule, t));
    let sent =
        FILTERS.into_iter().chain(["rule", "days", "keep"]).map(|name| (name, form.value(name)));
    show(Question {
        f: &user.f,
        title: match estimate.is_partial {
            true => t.clear_question_at_least(runs),
            false => t.clear_question(runs, thousands(estimate.jobs)),
        },
        lines: [Some(scope), filter_words(user, form)?, Some(t.clear_warning().to_owned())]
            .into_iter()
            .flatten()
            .collect(),
        typed: Vec::new(),
        path: "/runs/clear".to_owned(),
        fields: sent
            .chain([("confirmed", "true"), ("counted_at", &estimate.at.to_string())])
            .map(|(name, value)| (name.into(), value.into()))
            .collect(),
        passwords: Vec::new(),
        action: t.delete().to_owned(),
        is_destructive: true,
        back: forms::with_query("/runs/clear", FILTERS.map(|name| (name, form.value(name)))),
    })
}

fn filter(user: &User, form: &Form) -> Result<Filter> {
    let at = |field| forms::moment(form, field, &user.zone);
    Ok(Filter {
        states: forms::word(form, "state")?.map(States::members).unwrap_or_default(),
        cause: forms::word(form, "cause")?,
        fired: [at("from")?, at("until")?],
        due: [at("due_from")?, at("due_until")?],
        counted_at: forms::number(form, "counted_at", user.f.t)?,
    })
}

fn filter_words(user: &User, form: &Form) -> Result<Option<String>> {
    let (t, Filter { states, cause, fired, due, .. }) = (user.f.t, filter(user, form)?);
    let time =
        |at: Option<Millis>| at.map(|at| format!("{} {}", user.time(at).text, user.time(at).zone));
    let facts = present::facts([
        (t.state(), Some(Vec::from_iter(states.iter().map(|state| state.label(t))).join(", "))),
        (t.cause(), cause.map(|cause| cause.label(t).to_owned())),
        (t.runs_due_from(), time(due[0])),
        (t.runs_until(), time(due[1].map(|limit| limit - 1))),
        (t.runs_fired_from(), time(fired[0])),
        (t.runs_until(), time(fired[1].map(|limit| limit - 1))),
    ]);
    let words = Vec::from_iter(facts.iter().map(|fact| format!("{} {}", fact.label, fact.value)));
    Ok((!words.is_empty()).then(|| format!("{} {}", t.clear_only(), words.join(" · "))))
}

fn all_groups(user: &User) -> &'static str {
    if user.actor.is_administrator() {
        user.f.t.clear_all_groups()
    } else {
        user.f.t.clear_own_groups()
    }
}

fn rule_words(rule: Rule, t: &Messages) -> String {
    match rule {
        Rule::OlderThanDays(days) => t.clear_older_than(days),
        Rule::KeepNewest(count) => t.clear_keep_newest(count),
    }
}

fn target(user: &User, form: &Form) -> Result<Target> {
    Ok(match (forms::number(form, "job", user.f.t)?, forms::text(form, "group")) {
        (Some(job), _) => Target::Job(job),
        (None, Some(app)) => Target::Group(app),
        (None, None) => Target::All,
    })
}

fn rule(form: &Form, t: &Messages) -> Result<Rule> {
    let required = |field| {
        forms::number(form, field, t)?.ok_or_else(|| Invalid::new(field, texts::required()))
    };
    Ok(match name_key(form.value("rule")).as_str() {
        BY_AGE => Rule::OlderThanDays(required("days")?),
        BY_COUNT => Rule::KeepNewest(required("keep")?),
        other => {
            let cause = texts::not_one_of(quote(other), [BY_AGE, BY_COUNT].join(", "));
            return Err(Invalid::new("rule", cause).into());
        }
    })
}

async fn render(user: &User, status: StatusCode, mut form: Form) -> Reply {
    let t = user.f.t;
    let clearings = clearing::list(user.node(), &user.actor).await?;
    let mut groups = groups_for(user, &mut form).await?;
    groups.retain(|view| user.may(view.group.id).edit);
    let mut choices = vec![Choice::new("", all_groups(user))];
    choices.extend(present::group_choices(&groups));
    // Left out, it would make the select fall back to clearing every group.
    if !choices.iter().any(|choice| form.holds("group", &choice.value)) {
        choices.push(Choice::new(form.value("group"), form.value("group")));
    }
    let view = ClearPage {
        f: &user.f,
        job: job_link(user, forms::number(&form, "job", t)?).await?,
        groups: choices,
        filter: filter_words(user, &form)?,
        unfiltered_path: in_group(&form, "/runs/clear", &[("job", form.value("job"))]),
        rules: vec![
            Choice::new(BY_AGE, t.clear_by_age()),
            Choice::new(BY_COUNT, t.clear_by_count()),
        ],
        days_hint: t.clear_days_hint(MAX_DAYS),
        keep_hint: t.clear_keep_hint(MAX_KEPT),
        is_under_way: clearings.iter().any(|clearing| clearing.finished_at.is_none()),
        clearings: clearings.into_iter().take(ROWS).map(|clearing| row(user, clearing)).collect(),
        form,
    };
    show_as(status, view)
}

fn row(user: &User, Clearing { id, request, progress, finished_at }: Clearing) -> ClearingRow {
    let t = user.f.t;
    let all =
        if request.groups.is_none() { t.clear_all_groups() } else { t.clear_editable_groups() };
    ClearingRow {
        id,
        subject: request.subject.unwrap_or_else(|| all.to_owned()),
        rule: match request.filter.notes().next().is_none() {
            true => rule_words(request.rule, t),
            false => format!("{} · {}", rule_words(request.rule, t), t.clear_filtered()),
        },
        asked_by: user.f.t.actor(&request.asked_by),
        asked_at: user.time(request.asked_at),
        deleted: thousands(progress.deleted),
        progress: finished_at
            .is_none()
            .then_some((progress.jobs_done.min(request.jobs), request.jobs)),
    }
}
