//! Sends the end of each running attempt's log, so that it survives the loss of this executor.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use belfry_common::client::json;
use belfry_common::logs::route;
use belfry_common::native::AttemptKey;
use tokio::time::{Instant, sleep};

use super::{Admins, Uploader};
use crate::clock;
use crate::engine::Engine;

const INTERVAL: Duration = Duration::from_secs(2);
/// Most attempts end sooner, and then cost the admin's database nothing.
const WORTH_SENDING_MILLIS: i64 = 1_000;
/// In one round. With more that have news, they take turns.
const MAX_TAILS: usize = 32;

pub async fn post_tails(engine: Arc<Engine>, admins: Arc<Admins>, uploader: Arc<Uploader>) {
    // How many lines each had been given then.
    let mut sent: HashMap<AttemptKey, (u64, Instant)> = HashMap::new();
    loop {
        sleep(INTERVAL).await;
        if !admins.welcome.borrow().log_tails {
            continue;
        }
        let (mut running, now) = (engine.running(), clock::now());
        sent = running.iter().filter_map(|attempt| sent.remove_entry(&attempt.key)).collect();
        running.retain(|attempt| {
            attempt
                .live
                .lock()
                .started_at
                .is_some_and(|at| (now - at).abs() >= WORTH_SENDING_MILLIS)
                && sent.get(&attempt.key).is_none_or(|last| last.0 != attempt.log.lines_given())
                && (attempt.log.is_cut() || !uploader.is_prompt())
        });
        running.sort_by_key(|attempt| sent.get(&attempt.key).map(|last| last.1));

        let (mut tails, mut news) = (Vec::new(), Vec::new());
        for attempt in running.iter().take(MAX_TAILS) {
            news.push((attempt.key, (attempt.log.lines_given(), Instant::now())));
            tails.extend(engine.storage.logs.tail(&attempt.log).await.ok().flatten());
        }
        if !tails.is_empty() && admins.call(route::TAILS, &json(&tails)).await.is_ok() {
            sent.extend(news);
        }
    }
}
