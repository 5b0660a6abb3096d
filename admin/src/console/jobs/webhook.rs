//! A job's webhook.

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::starts::{WebhookPage, WebhookShown};
use belfry_web::widgets::Choice;

use crate::base::time::HOUR;
use crate::base::{JobId, Millis, Secret};
use crate::console::forms::{self, Typed};
use crate::console::present;
use crate::console::present::Label;
use crate::console::problem::Reply;
use crate::console::visit::{User, show_as};
use crate::error::Error;
use crate::jobs;
use crate::webhooks::signature::Signature;
use crate::webhooks::{self, IssuedWebhook, WebhookSpec};

const OVERLAP_HOURS: [u32; 3] = [1, 24, 7 * 24];

pub async fn page(user: User, Path(id): Path<JobId>) -> Reply {
    show_page(&user, id, (StatusCode::OK, Form::default()), None).await
}

pub async fn set(user: User, Path(id): Path<JobId>, Typed(mut form): Typed) -> Reply {
    let secret = form.values.remove("secret").map(Secret);
    let saved = async {
        let (signature, per_minute) =
            (forms::word(&form, "signature")?, forms::number(&form, "per_minute", user.f.t)?);
        webhooks::set(user.node(), &user.actor, id, WebhookSpec { signature, secret, per_minute })
            .await
    };
    let outcome = saved.await;
    answer(&user, id, form, outcome).await
}

pub async fn rotate(user: User, Path(id): Path<JobId>, Typed(form): Typed) -> Reply {
    let hours = forms::number(&form, "overlap_hours", user.f.t)?.unwrap_or(0);
    let outcome = webhooks::rotate(user.node(), &user.actor, id, hours).await;
    answer(&user, id, form, outcome).await
}

pub async fn delete(user: User, Path(id): Path<JobId>) -> Reply {
    webhooks::delete(user.node(), &user.actor, id).await?;
    Ok(user.redirect(&format!("/jobs/{id}/webhook")))
}

async fn answer(
    user: &User,
    id: JobId,
    mut form: Form,
    outcome: Result<IssuedWebhook, Error>,
) -> Reply {
    match outcome {
        Ok(IssuedWebhook { url: None, secret: None, .. }) => {
            Ok(user.redirect(&format!("/jobs/{id}/webhook")))
        }
        Ok(issued) => show_page(user, id, (StatusCode::OK, Form::default()), Some(issued)).await,
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            show_page(user, id, (status, form), None).await
        }
    }
}

async fn show_page(
    user: &User,
    id: JobId,
    (status, mut form): (StatusCode, Form),
    issued: Option<IssuedWebhook>,
) -> Reply {
    let (node, t) = (user.node(), user.f.t);
    let (job, webhook) =
        (jobs::get(node, &user.actor, id).await?.job, webhooks::find(node, &user.actor, id).await?);
    let (signature, per_minute) =
        webhook.as_ref().map_or((Signature::None, webhooks::USUAL_PER_MINUTE.into()), |hook| {
            (hook.signature, hook.per_minute)
        });
    form.values.entry("signature".into()).or_insert(signature.to_string());
    form.values.entry("per_minute".into()).or_insert(per_minute.to_string());
    let overlaps =
        OVERLAP_HOURS.map(|hours| Choice::new(hours, t.duration(Millis::from(hours) * HOUR)));
    let (url, secret) = issued.map(|issued| (issued.url, issued.secret)).unwrap_or_default();
    let page = WebhookPage {
        f: &user.f,
        job: present::job_link(&job),
        may_edit: user.may(job.group_id).edit,
        webhook: webhook.map(|hook| WebhookShown {
            signature: hook.signature.label(t),
            per_minute: hook.per_minute,
            issued: user.time(hook.issued_at),
            issued_by: t.actor(&hook.issued_by),
            former_until: hook
                .former_hash
                .filter(|_| hook.former_until > node.common_now())
                .map(|_| user.time(hook.former_until)),
        }),
        url: url.map(|url| url.0),
        secret: secret.map(|secret| secret.0),
        signatures: present::choices(Signature::ALL, t),
        overlaps: [Choice::new(0, t.webhook_no_overlap())].into_iter().chain(overlaps).collect(),
        form,
    };
    show_as(status, page)
}
