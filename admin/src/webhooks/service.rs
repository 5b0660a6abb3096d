//! Giving a job a webhook, changing it, and taking it away.

use std::sync::Arc;

use serde::Deserialize;
use utoipa::ToSchema;

use super::Webhook;
use super::signature::Signature;
use crate::access::Actor;
use crate::access::accounts::{new_secret, secret_hash};
use crate::access::rights::Need;
use crate::alarms::senders::webhook as signing;
use crate::audit::event::{Action, AuditEvent};
use crate::base::time::HOUR;
use crate::base::{Invalid, JobId, Millis, Secret, input};
use crate::db::SealedTable;
use crate::error::{Error, Result};
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::transaction::RunTransaction;
use crate::{jobs, texts};

pub const PATH: &str = "/hooks";
pub const USUAL_PER_MINUTE: u32 = 600;
const MAX_PER_MINUTE: u32 = 60_000;
const MAX_OVERLAP_HOURS: u32 = 90 * 24;
const MAX_SECRET_CHARS: usize = 1_000;

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct WebhookSpec {
    /// Without it, an existing webhook keeps its own, and a new one asks for none.
    pub signature: Option<Signature>,
    /// To sign with. Without it, an existing webhook keeps its own, and otherwise one is generated.
    pub secret: Option<Secret>,
    /// The most deliveries. Without it, an existing webhook keeps its own, and a new one has 600.
    pub per_minute: Option<u32>,
}

/// A webhook, with what can be seen only when it is made.
#[derive(Debug, Clone)]
pub struct IssuedWebhook {
    pub webhook: Webhook,
    pub url: Option<Secret>,
    pub secret: Option<Secret>,
}

/// `None` if the job has none, or had it in another group.
pub async fn find(node: &Node, actor: &Actor, job_id: JobId) -> Result<Option<Webhook>> {
    let mut conn = node.store.read().await?;
    jobs::existing(&mut conn, actor, job_id).await?;
    Ok(conn.webhook_of(job_id).await?)
}

/// Creates or changes it. Only a new one gets a URL.
pub async fn set(
    node: &Node,
    actor: &Actor,
    job_id: JobId,
    spec: WebhookSpec,
) -> Result<IssuedWebhook> {
    let (mut transaction, job, stored) = lock(node, actor, job_id).await?;
    input::within("per_minute", spec.per_minute.unwrap_or(1), 1..=MAX_PER_MINUTE)?;
    let token = stored.is_none().then(new_secret);
    let mut webhook = stored.unwrap_or_else(|| Webhook {
        job_id,

        token_hash: secret_hash(token.as_deref().unwrap_or_default()),
        former_hash: None,
        former_until: 0,
        signature: Signature::None,
        sealed_secret: None,
        per_minute: USUAL_PER_MINUTE.into(),
        minute_at: 0,
        deliveries: 0,
        issued_by: actor.name().to_owned(),
        issued_at: transaction.now,
    });
    webhook.per_minute = spec.per_minute.map_or(webhook.per_minute, i64::from);
    webhook.signature = spec.signature.unwrap_or(webhook.signature);

    let typed =
        spec.secret.map(|secret| input::line("secret", &secret.0, MAX_SECRET_CHARS)).transpose()?;
    let (typed, is_signed) =
        (typed.filter(|secret| !secret.is_empty()), webhook.signature != Signature::None);
    let generated =
        (is_signed && typed.is_none() && webhook.sealed_secret.is_none()).then(signing::new_secret);
    match typed.as_ref().or(generated.as_ref()) {
        Some(_) if !is_signed => {
            return Err(Invalid::new("signature", texts::secret_without_signature()).into());
        }
        Some(secret) => {
            if webhook.signature == Signature::Standard {
                signing::check_secret(secret).map_err(|cause| Invalid::new("secret", cause))?;
            }
            let sealed = transaction.tx.seal(SealedTable::Webhooks, job_id, secret).await?;
            let lacks_key =
                || Error::Conflict(Invalid::new("signature", crate::secrets::why_no_key(node)));
            webhook.sealed_secret = Some(sealed.ok_or_else(lacks_key)?);
        }
        None => webhook.sealed_secret = webhook.sealed_secret.filter(|_| is_signed),
    }
    let audit_event = AuditEvent::on_job(Action::WebhookSave, &job)
        .noting(texts::field_value("signature", webhook.signature.as_str()))
        .noting(texts::field_value("per_minute", webhook.per_minute));
    let issued = save(node, actor, transaction, audit_event, webhook, token).await?;
    Ok(IssuedWebhook { secret: generated.map(Secret), ..issued })
}

/// Gives it a new URL. The present one goes on working for `overlap_hours`.
pub async fn rotate(
    node: &Node,
    actor: &Actor,
    job_id: JobId,
    overlap_hours: u32,
) -> Result<IssuedWebhook> {
    let (transaction, job, stored) = lock(node, actor, job_id).await?;
    input::within("overlap_hours", overlap_hours, 0..=MAX_OVERLAP_HOURS)?;
    let (old, token, now) =
        (stored.ok_or_else(|| not_found(job_id))?, new_secret(), transaction.now);
    let webhook = Webhook {
        token_hash: secret_hash(&token),
        former_hash: Some(old.token_hash.clone()).filter(|_| overlap_hours > 0),
        former_until: now + Millis::from(overlap_hours) * HOUR,
        issued_by: actor.name().to_owned(),
        issued_at: now,
        ..old
    };
    let overlap =
        if overlap_hours > 0 { texts::overlap(overlap_hours) } else { texts::no_overlap() };
    let audit_event = AuditEvent::on_job(Action::WebhookRotate, &job).noting(overlap);
    save(node, actor, transaction, audit_event, webhook, Some(token)).await
}

pub async fn delete(node: &Node, actor: &Actor, job_id: JobId) -> Result<()> {
    let (mut transaction, job, stored) = lock(node, actor, job_id).await?;
    stored.ok_or_else(|| not_found(job_id))?;
    transaction.tx.delete_webhook(job_id).await?;
    actor
        .record(
            &mut transaction.tx,
            transaction.now,
            AuditEvent::on_job(Action::WebhookDelete, &job),
        )
        .await?;
    Ok(transaction.commit().await?)
}

async fn lock<'a>(
    node: &'a Node,
    actor: &Actor,
    job_id: JobId,
) -> Result<(RunTransaction<'a>, Arc<Job>, Option<Webhook>)> {
    let mut transaction = RunTransaction::lock(node, &[job_id]).await?;
    jobs::existing(&mut transaction.tx, actor, job_id).await?;
    let job = jobs::locked_job(&mut transaction, job_id)?.job.clone();
    actor.require_on(Need::Edit, &job)?;
    let stored = transaction.tx.webhook_of(job_id).await?;
    Ok((transaction, job, stored))
}

async fn save(
    node: &Node,
    actor: &Actor,
    mut transaction: RunTransaction<'_>,
    audit_event: AuditEvent,
    webhook: Webhook,
    token: Option<String>,
) -> Result<IssuedWebhook> {
    transaction.tx.save_webhook(&webhook).await?;
    actor.record(&mut transaction.tx, transaction.now, audit_event).await?;
    transaction.commit().await?;
    let url = token.map(|token| Secret(format!("{}{PATH}/{token}", node.settings.public_url)));
    Ok(IssuedWebhook { webhook, url, secret: None })
}

pub fn not_found(job_id: JobId) -> Error {
    Error::NotFound(texts::job_has_no_webhook(job_id))
}
