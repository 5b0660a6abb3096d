//! Sends the logs to the admins' log store.
//!
//! An admin takes lines into its memory at once, and gives a receipt. They count as sent only when
//! a later upload learns that the receipt is in the store. So a result can wait until an admin has
//! its attempt's last lines, and still never waits for the store.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use belfry_common::client::json;
use belfry_common::logs::{Receipt, UPLOAD_BYTES, Upload, route};
use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout};

use super::{Admins, Complaint, Failure};
use crate::logs::{Batch, Marks, Spool};

const INTERVAL: Duration = Duration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(30);
/// Lines that are not in the store by then have died with their admin.
const SEND_AGAIN_AFTER: Duration = Duration::from_secs(15);
/// How long a result waits for its log to go first.
const HEAD_START: Duration = Duration::from_millis(250);
/// A proxy may refuse large requests, and then they shrink down to this.
const SMALLEST_UPLOAD_BYTES: usize = 64 << 10;
const MAX_RECEIPTS: usize = 500;

pub struct Uploader {
    admins: Arc<Admins>,
    /// Its last upload was taken, and held all that was waiting.
    is_keeping_up: AtomicBool,
    is_delayed: AtomicBool,
    /// Each is told after the next round whether all is in the store.
    waiting: Mutex<Vec<oneshot::Sender<bool>>>,
    hurry: Notify,
}

/// Lines that an admin has taken.
struct Unconfirmed {
    receipt: Option<String>,
    marks: Marks,
    sent_at: Instant,
}

struct Progress {
    spool: Spool,
    stored: Marks,
    unconfirmed: VecDeque<Unconfirmed>,
    max_bytes: usize,
    is_delayed: bool,
}

#[derive(PartialEq)]
enum Round {
    AllStored,
    AllSent,
    MoreToSend,
}

impl Uploader {
    pub fn new(admins: Arc<Admins>) -> Arc<Self> {
        let (is_keeping_up, waiting, hurry) = (true.into(), Mutex::default(), Notify::new());
        Arc::new(Self { admins, is_keeping_up, is_delayed: false.into(), waiting, hurry })
    }

    /// Lines reach the store within seconds.
    pub fn is_prompt(&self) -> bool {
        self.is_keeping_up() && !self.is_delayed.load(Ordering::Relaxed)
    }

    fn is_keeping_up(&self) -> bool {
        self.admins.welcome.borrow().log_store && self.is_keeping_up.load(Ordering::Relaxed)
    }

    /// Gives the lines so far a moment to reach an admin, unless they are behind anyway.
    pub async fn go_first(&self) {
        if self.is_keeping_up() && timeout(HEAD_START, self.after_next_round()).await.is_err() {
            self.is_keeping_up.store(false, Ordering::Relaxed);
        }
    }

    pub async fn all_stored(&self) {
        while self.admins.welcome.borrow().log_store && !self.after_next_round().await {
            sleep(INTERVAL / 5).await;
        }
    }

    async fn after_next_round(&self) -> bool {
        let (tell, told) = oneshot::channel();
        self.waiting.lock().push(tell);
        self.hurry.notify_one();
        told.await.unwrap_or_default()
    }

    pub async fn run(self: Arc<Self>, spool: Spool) {
        let mut welcome = self.admins.welcome.subscribe();
        let mut progress = Progress {
            stored: spool.load(),
            spool,
            unconfirmed: VecDeque::new(),
            max_bytes: UPLOAD_BYTES,
            is_delayed: false,
        };
        let mut complaint = Complaint::default();
        // Until an admin has answered, what the last one said holds.
        let _ends_with_the_executor = welcome.wait_for(|welcome| welcome.log_tails).await.map(drop);
        loop {
            let is_wanted = welcome.borrow_and_update().log_store;
            if is_wanted != progress.stored.is_wanted {
                progress.unconfirmed.clear();
                progress.stored.is_wanted = is_wanted;
                progress.save().await;
            }
            let waiting = std::mem::take(&mut *self.waiting.lock());
            if !is_wanted {
                drop(waiting);
                let _ends_with_the_executor = welcome.changed().await;
                continue;
            }
            let round = progress.round(&self.admins).await;
            self.is_keeping_up
                .store(matches!(round, Ok(Round::AllStored | Round::AllSent)), Ordering::Relaxed);
            self.is_delayed.store(progress.is_delayed, Ordering::Relaxed);
            for tell in waiting {
                let _may_have_left = tell.send(matches!(round, Ok(Round::AllStored)));
            }
            match round {
                Ok(Round::MoreToSend) => {}
                Ok(_) => {
                    if complaint.withdraw() {
                        tracing::info!("logs are being sent to the store again");
                    }
                    let _is_due_anyway = timeout(INTERVAL, self.hurry.notified()).await;
                }
                Err(failure) => {
                    if complaint.is_new(&failure) {
                        tracing::warn!("cannot send logs, which wait on this disk: {failure}");
                    }
                    sleep(INTERVAL).await;
                }
            }
        }
    }
}

impl Progress {
    async fn round(&mut self, admins: &Admins) -> Result<Round, Failure> {
        let sent = self.unconfirmed.back().map_or(&self.stored, |last| &last.marks).clone();
        let (spool, from) = (self.spool.clone(), sent.clone());
        let max_bytes = if self.unconfirmed.len() < MAX_RECEIPTS { self.max_bytes } else { 0 };
        let batch = spawn_blocking(move || spool.next(from, max_bytes)).await;
        let Batch { lines, marks, is_full } =
            batch.map_err(Failure::local)?.map_err(Failure::local)?;
        if marks == sent && self.unconfirmed.is_empty() {
            return Ok(Round::AllStored);
        }
        let receipts = self.unconfirmed.iter().filter_map(|one| one.receipt.clone()).collect();
        let upload = json(&Upload { lines, receipts });
        let answer = admins.ask::<Receipt>(route::UPLOAD, &upload, TIMEOUT).await;
        self.is_delayed = answer
            .as_ref()
            .map_or(true, |receipt| receipt.as_ref().is_some_and(|receipt| receipt.is_delayed));
        if self.is_delayed {
            // An admin keeps what it has taken for as long as its store is down.
            self.unconfirmed.iter_mut().for_each(|one| one.sent_at = Instant::now());
        }
        if answer.as_ref().is_err_and(|failure| failure.too_large) {
            self.max_bytes = SMALLEST_UPLOAD_BYTES.max(upload.len() / 4);
        }
        let Receipt { receipt, stored, .. } = answer?.unwrap_or_default();
        let has_moved = marks != sent;
        match self.unconfirmed.back_mut() {
            _ if !has_moved => {}
            Some(last) if last.receipt == receipt => last.marks = marks,
            _ => {
                self.unconfirmed.push_back(Unconfirmed { receipt, marks, sent_at: Instant::now() })
            }
        }
        self.confirm(&stored).await;
        Ok(if is_full && has_moved { Round::MoreToSend } else { Round::AllSent })
    }

    async fn confirm(&mut self, stored: &[String]) {
        let is_stored =
            |one: &mut Unconfirmed| one.receipt.as_ref().is_none_or(|id| stored.contains(id));
        let confirmed = std::iter::from_fn(|| self.unconfirmed.pop_front_if(is_stored)).last();
        if self.unconfirmed.front().is_some_and(|first| first.sent_at.elapsed() > SEND_AGAIN_AFTER)
        {
            self.unconfirmed.clear();
        }
        if let Some(confirmed) = confirmed {
            self.stored = confirmed.marks;
            self.save().await;
        }
    }

    async fn save(&self) {
        let (spool, marks) = (self.spool.clone(), self.stored.clone());
        let _only_sent_again_after_a_restart = spawn_blocking(move || spool.save(&marks)).await;
    }
}
