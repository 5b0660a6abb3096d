//! The admin's side of the executor's routes.

use std::time::Duration;

use belfry_common::client::{Client, Peer, json};
use belfry_common::native::{self, Announcement, Kill, Status, TriggerBatch, Verdict};
use belfry_common::wire::{LogPage, Reply, Trigger, route};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{APP, TOKEN, until};

pub struct Caller {
    pub address: String,
    client: Client,
}

impl Caller {
    pub fn new(address: &str) -> Self {
        Self { address: address.into(), client: Client::new(&Default::default()).unwrap() }
    }

    pub async fn post<R: DeserializeOwned>(&self, token: &str, route: &str, body: Vec<u8>) -> R {
        let peer = Peer { address: &self.address, app: APP, token };
        self.client.post(peer, route, body, Duration::from_secs(60)).await.unwrap()
    }

    pub async fn call(&self, route: &str, body: impl Serialize) -> Result<(), String> {
        self.post::<Reply>(TOKEN, route, json(&body)).await.into_result().map(drop)
    }

    async fn ask<R: DeserializeOwned>(&self, route: &str, body: impl Serialize) -> R {
        self.post::<Reply<R>>(TOKEN, route, json(&body)).await.into_result().unwrap().unwrap()
    }

    pub async fn info(&self) -> Announcement {
        self.ask(native::route::INFO, ()).await
    }

    pub async fn offer_to(&self, journal: String, triggers: &[Trigger]) -> Vec<Verdict> {
        self.ask(native::route::RUN, TriggerBatch { journal, triggers: triggers.into() }).await
    }

    pub async fn offer_all(&self, triggers: &[Trigger]) -> Vec<Verdict> {
        self.offer_to(self.info().await.journal, triggers).await
    }

    pub async fn offer(&self, trigger: &Trigger) -> Verdict {
        self.offer_all(std::slice::from_ref(trigger)).await.remove(0)
    }

    pub async fn send(&self, trigger: &Trigger) {
        assert_eq!(self.offer(trigger).await, Verdict::Accepted);
    }

    pub async fn status(&self, trigger: &Trigger) -> Status {
        self.ask::<Vec<Status>>(native::route::STATUS, [trigger.key()]).await.remove(0)
    }

    pub async fn kill(&self, trigger: &Trigger) {
        let kill = Kill { key: trigger.key(), reason: "killed by ann".into(), journal: None };
        self.call(native::route::KILL, kill).await.unwrap();
    }

    pub async fn page(&self, trigger: &Trigger, from_line: i64) -> LogPage {
        let Trigger { job_id, log_id, log_date_time, .. } = trigger;
        let body = json!({"jobId": job_id, "logId": log_id, "logDateTim": log_date_time,
            "fromLineNum": from_line});
        self.ask(route::LOG, body).await
    }

    /// Follows the log to its end.
    pub async fn log(&self, trigger: &Trigger) -> String {
        let (mut text, mut from_line) = (String::new(), 1);
        loop {
            let page = until("more of the log", async || {
                let page = self.page(trigger, from_line).await;
                (page.is_end || page.to_line_num >= from_line).then_some(page)
            })
            .await;
            let lines = page.log_content.lines().count();
            assert!(lines <= 1_000 && page.log_content.len() <= 256 << 10);
            from_line += lines as i64;
            assert_eq!(page.to_line_num, from_line - 1);
            text += &page.log_content;
            if page.is_end {
                return text;
            }
        }
    }

    /// Waits for a line that holds `part`, and returns the rest of that line.
    pub async fn logged(&self, trigger: &Trigger, part: &str) -> String {
        until(part, async || {
            let text = self.page(trigger, 1).await.log_content;
            text.lines().find_map(|line| Some(line.split_once(part)?.1.to_owned()))
        })
        .await
    }
}
