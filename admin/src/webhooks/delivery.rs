//! Turning a request to a webhook's URL into one run.

use axum::http::HeaderMap;

use super::Webhook;
use super::signature::header;
use crate::access::accounts::secret_hash;
use crate::base::time::{DAY, MINUTE, SECOND};
use crate::base::{Invalid, Millis, RunId};
use crate::db::{Conn, SealedTable};
use crate::error::{Error, Result};
use crate::jobs;
use crate::jobs::job::limits;
use crate::node::Node;
use crate::runs::Keyed;
use crate::runs::run::{Cause, Run};
use crate::runs::transaction::RunTransaction;
use crate::texts::{self, Text};

pub const MAX_BODY_BYTES: usize = 1 << 20;
/// By which senders name a delivery. The first is signed, where it is used.
const ID_HEADERS: [&str; 3] = ["webhook-id", "X-GitHub-Delivery", "Idempotency-Key"];
/// Senders repeat for days, so its id is kept this much longer than other keys.
const KEPT_LONGER: Millis = 6 * DAY;

pub enum Delivered {
    Started(RunId),
    /// An earlier delivery with the same id has started that run.
    Repeated(RunId),
    /// GitHub only tries the URL.
    Ping,
    /// With the seconds until more are taken.
    TooMany(i64, Text),
    TooLarge(Text),
}

/// For before the body is read.
pub async fn find(node: &Node, token: &str) -> Result<Webhook> {
    with_token(&mut node.store.read().await?, token, node.common_now()).await
}

async fn with_token(conn: &mut Conn, token: &str, now: Millis) -> Result<Webhook> {
    let found = conn.webhook_with(&secret_hash(token), now).await?;
    found.ok_or_else(|| Error::NotFound(texts::no_such_webhook()))
}

impl Webhook {
    /// When its present minute began, and the deliveries since.
    fn minute(&self, now: Millis) -> (Millis, i64) {
        if (0..MINUTE).contains(&(now - self.minute_at)) {
            (self.minute_at, self.deliveries)
        } else {
            (now, 0)
        }
    }

    /// Set while it has had all the deliveries of its minute.
    pub fn throttled(&self, now: Millis) -> Option<Delivered> {
        let (began, count) = self.minute(now);
        let seconds = (began + MINUTE - now + SECOND - 1) / SECOND;
        (count >= self.per_minute)
            .then(|| Delivered::TooMany(seconds, texts::too_many_deliveries(self.per_minute)))
    }
}

/// Returns once the run is stored. `seen` is what [`find`] gave for the token.
pub async fn deliver(
    node: &Node,
    (seen, token): (Webhook, &str),
    headers: &HeaderMap,
    body: &[u8],
) -> Result<Delivered> {
    let job_id = seen.job_id;
    let open = |conn: Conn, sealed| conn.unseal(SealedTable::Webhooks, job_id, sealed);
    let secret = match &seen.sealed_secret {
        Some(sealed) => open(node.store.read().await?, sealed).map_err(Error::Unavailable)?,
        None => String::new(),
    };
    seen.signature.verify(&secret, headers, body, node.common_now()).map_err(Error::Forbidden)?;
    if header(headers, "X-GitHub-Event") == Some("ping") {
        return Ok(Delivered::Ping);
    }
    let id =
        ID_HEADERS.iter().find_map(|name| header(headers, name)).map(|id| format!("webhook {id}"));
    let key =
        Keyed::new(id.as_deref(), &hex::encode(<sha2::Sha256 as sha2::Digest>::digest(body)))?;

    let mut transaction = RunTransaction::lock(node, &[job_id]).await?;
    let now = transaction.trusted_now()?;
    let webhook = with_token(&mut transaction.tx, token, now).await?;
    let job = jobs::locked_job(&mut transaction, job_id)?.job.clone();

    job.require_turned_on().map_err(Error::Conflict)?;
    if let Some(run_id) = key.earlier_run(&mut transaction.tx, job_id).await? {
        return Ok(Delivered::Repeated(run_id));
    } else if let Some(refusal) = webhook.throttled(now) {
        return Ok(refusal);
    }
    let mut run = Run::new(&job, Cause::Webhook, now, now);
    if job.spec.reads_event() {
        if body.len() > limits::PARAMS_BYTES {
            return Ok(Delivered::TooLarge(texts::event_too_large(limits::PARAMS_BYTES >> 10)));
        }
        run.details.event = Some(text_of(body)?);
    }
    let run_id = transaction.add(vec![run]).await?[0];
    key.keep(&mut transaction.tx, job_id, run_id, now + KEPT_LONGER).await?;
    let (minute_at, count) = webhook.minute(now);
    transaction.tx.count_delivery(job_id, minute_at, count + 1).await?;
    transaction.commit().await?;
    Ok(Delivered::Started(run_id))
}

fn text_of(body: &[u8]) -> std::result::Result<String, Invalid> {
    match str::from_utf8(body) {
        Ok(text) if text.contains('\0') => Err(Invalid::new("body", texts::contains_nul())),
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').to_owned()),
        Err(_) => Err(Invalid::new("body", texts::not_utf8())),
    }
}
