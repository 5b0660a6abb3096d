//! Tells the admin early that an attempt is running, and how far it has come.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use belfry_common::client::json;
use belfry_common::native::{AttemptKey, MAX_BATCH, Status, route};
use tokio::time::sleep;

use super::Admins;
use crate::clock;
use crate::engine::Engine;

const TICK: Duration = Duration::from_millis(100);
/// For shorter attempts the result says it all.
const WORTH_TELLING_MILLIS: i64 = 200;
const SPACING: Duration = Duration::from_secs(1);
/// Also without news, since an admin that could not hear us for a while takes the attempt for lost.
const REMINDER: Duration = Duration::from_secs(15);
/// An admin without the route makes the pause grow up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

pub async fn post_progress(engine: Arc<Engine>, admins: Arc<Admins>) {
    let mut told: HashMap<AttemptKey, (Status, Instant)> = HashMap::new();
    let mut pause = TICK;
    loop {
        sleep(pause).await;
        let now = clock::now();
        let mut earlier = std::mem::take(&mut told);
        let mut news = Vec::new();
        let running = engine.running().into_iter().filter(|attempt| !attempt.is_stock);
        for status in running.map(|attempt| attempt.status()) {
            let last = earlier.remove(&status.key);
            let is_news = match &last {
                Some((last, at)) => {
                    at.elapsed() >= if *last == status { REMINDER } else { SPACING }
                }
                None => {
                    status.progress.is_some()
                        || status.started_at.is_some_and(|at| now - at >= WORTH_TELLING_MILLIS)
                }
            };
            if is_news && news.len() < MAX_BATCH {
                news.push(status);
            } else if let Some(last) = last {
                told.insert(status.key, last);
            }
        }
        if news.is_empty() {
            pause = TICK;
            continue;
        }
        pause = match admins.call(route::PROGRESS, &json(&news)).await {
            Ok(()) => {
                told.extend(news.into_iter().map(|status| (status.key, (status, Instant::now()))));
                TICK
            }
            Err(failure) if failure.unknown_route => (pause * 2).clamp(SPACING, LONGEST_PAUSE),
            Err(_) => SPACING,
        };
    }
}
