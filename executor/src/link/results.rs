//! Sends results until an admin has acknowledged them.

use std::sync::Arc;
use std::time::Duration;

use belfry_common::client::json;
use belfry_common::native::{MAX_BATCH, Outcome};
use belfry_common::wire::{self, Callback, LogDate, Reply, route};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{sleep, timeout};

use super::Uploader;
use super::{Admins, Complaint};
use crate::engine::{Engine, Finished};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// A batch ends with the result that takes it past this. One result is under 200 KiB.
const BATCH_BYTES: usize = wire::MAX_REQUEST_BYTES - (1 << 20);
/// How long results wait for a journal that cannot be written.
const JOURNAL_PATIENCE: Duration = Duration::from_secs(2);

pub async fn deliver_results(
    engine: Arc<Engine>,
    admins: Arc<Admins>,
    uploader: Arc<Uploader>,
    mut results: UnboundedReceiver<Finished>,
) {
    let mut courier = Courier { admins, wrapped: false, complaint: Complaint::default() };
    while let Some(first) = results.recv().await {
        // Those that finish during the sync join the batch.
        let _failing =
            timeout(JOURNAL_PATIENCE, engine.storage.journal.durable(first.ticket)).await;
        let mut list = b"[".to_vec();
        list.extend(json(&callback(&first)));
        let mut batch = vec![first];
        while batch.len() < MAX_BATCH
            && list.len() < BATCH_BYTES
            && let Ok(next) = results.try_recv()
        {
            list.push(b',');
            list.extend(json(&callback(&next)));
            batch.push(next);
        }
        list.push(b']');

        // "It never started" stays true after a crash only if the journal has it. Any other
        // result may go first: at worst a restart reports it again, which the admin ignores.
        let unstarted = batch.iter().filter(|result| result.ending.started_at.is_none());
        let ticket = unstarted.map(|result| result.ticket).max().unwrap_or_default();
        if engine.storage.journal.durable(ticket).await.is_err() {
            return;
        }
        engine.storage.logs.flush().await;
        // So that the log of a run that is seen to have ended no longer depends on this disk.
        uploader.go_first().await;
        courier.deliver(&list).await;
        engine.acknowledge(&batch);
    }
}

struct Courier {
    admins: Arc<Admins>,
    /// XXL-JOB 3.5 wants the list inside an object, and earlier versions refuse that.
    wrapped: bool,
    complaint: Complaint,
}

impl Courier {
    async fn deliver(&mut self, list: &[u8]) {
        let mut pause = FIRST_PAUSE;
        loop {
            let mut sent = self.send(list, self.wrapped).await;
            if sent.as_ref().is_err_and(|failure| failure.refused)
                && self.send(list, !self.wrapped).await.is_ok()
            {
                self.wrapped = !self.wrapped;
                sent = Ok(());
            }
            let Err(failure) = sent else { break };
            if self.complaint.is_new(&failure) {
                tracing::warn!("cannot deliver results, and will keep trying: {failure}");
            }
            sleep(pause.mul_f64(rand::random_range(0.5..1.0))).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
        if self.complaint.withdraw() {
            tracing::info!("results are being delivered again");
        }
    }

    async fn send(&self, list: &[u8], wrapped: bool) -> Result<(), super::Failure> {
        if wrapped {
            self.admins.call(route::CALLBACK, &[br#"{"callbackList":"#, list, b"}"].concat()).await
        } else {
            self.admins.call(route::CALLBACK, list).await
        }
    }
}

fn callback(result: &Finished) -> Callback {
    let code = match result.ending.outcome {
        Outcome::Succeeded => wire::SUCCESS,
        Outcome::TimedOut => wire::TIMEOUT,
        Outcome::Failed | Outcome::Killed | Outcome::Interrupted | Outcome::Returned => {
            wire::FAILURE
        }
    };
    let message = (!result.message.is_empty()).then(|| result.message.to_string());
    Callback {
        log_id: result.key.log_id,
        date: LogDate::new(result.key.log_date_time),
        handle_code: Some(code),
        handle_msg: message.clone(),
        execute_result: Some(Reply { code, msg: message, ..Reply::ok() }),
        belfry: Some(result.ending),
    }
}
