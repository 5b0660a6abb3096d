//! All calls to executors, in all dialects. Nothing here touches the database:
//! what the executors answer becomes [`Notice`]s in the admin's inbox.

pub use crate::executors::transport::Target;

mod call;
mod holders;
mod logs;
mod probe;
mod queue;
mod send;
pub mod trigger;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use belfry_common::native::AttemptKey;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::TaskTracker;

pub use self::call::is_refused_connection;
pub use self::logs::LogText;
pub use self::probe::{Search, Watched};
pub use self::queue::{Order, Slot};
pub use self::trigger::{attempt_key, trigger};

use self::queue::SendQueue;
use super::attempt::{Event, Notice};
use crate::base::clock::Clock;
use crate::base::hashing::QuickMap;
use crate::base::{GroupId, Millis};
use crate::executors::directory::Directory;
use crate::executors::group::Group;
use crate::executors::transport::Transport;

/// Notices on their way to being recorded.
pub struct Inbound {
    pub notices: Vec<Notice>,
    /// `None` for one that speaks for all groups.
    pub sender: Option<Sender>,
    /// Told after the commit.
    pub stored: Option<oneshot::Sender<()>>,
}

/// An executor's token, with the groups that had it as far as this admin knew.
#[derive(Clone)]
pub struct Sender {
    pub token: String,
    pub groups: Vec<GroupId>,
}

impl Sender {
    /// `directory` is the present one, in which a further group may have the same token.
    pub fn speaks_for(&self, group: GroupId, directory: &Directory, now: Millis) -> bool {
        let has_token = |group: &Group| group.number_of_token(&self.token, now).is_some();
        self.groups.contains(&group) || directory.get(group).is_some_and(has_token)
    }
}

impl Inbound {
    /// What this admin has learned itself.
    pub fn unawaited(notices: Vec<Notice>) -> Self {
        Self { notices, sender: None, stored: None }
    }
}

#[derive(Clone)]
pub struct Dispatcher(Arc<Shared>);

struct Shared {
    transport: Arc<dyn Transport>,
    clock: Arc<dyn Clock>,
    inbox: mpsc::Sender<Inbound>,
    send_queues: Mutex<QuickMap<String, Arc<SendQueue>>>,
    burst_moved_at: Mutex<Option<Instant>>,
    tasks: TaskTracker,
    /// How many tasks were ever started.
    calls: AtomicU64,
}

impl Dispatcher {
    pub fn new(
        inbox: mpsc::Sender<Inbound>,
        transport: Arc<dyn Transport>,
        clock: Arc<dyn Clock>,
    ) -> Self {
        let tasks = TaskTracker::new();
        // Closed from the start, so that `wait` returns whenever no call is under way.
        tasks.close();
        Self(Arc::new(Shared {
            transport,
            clock,
            inbox,
            send_queues: Mutex::default(),
            burst_moved_at: Mutex::default(),
            tasks,
            calls: AtomicU64::new(0),
        }))
    }

    /// Waits until no call is under way and all that the calls learned is recorded,
    /// along with whatever that set off.
    pub async fn settled(&self) {
        loop {
            self.0.tasks.wait().await;
            let calls_before = self.0.calls.load(Ordering::SeqCst);
            self.record(Vec::new(), None, Duration::MAX).await;
            if self.0.calls.load(Ordering::SeqCst) == calls_before && self.0.tasks.is_empty() {
                return;
            }
        }
    }

    fn spawn(&self, call: impl Future<Output = ()> + Send + 'static) {
        self.0.calls.fetch_add(1, Ordering::SeqCst);
        self.0.tasks.spawn(call);
    }

    /// Queues notices that an executor sent. True once they are stored; false if that
    /// takes longer than `wait_limit`, though they may still be stored later.
    pub async fn record(
        &self,
        notices: Vec<Notice>,
        sender: Option<Sender>,
        wait_limit: Duration,
    ) -> bool {
        let (stored, confirmation) = oneshot::channel();
        let recorded = async {
            self.0.inbox.send(Inbound { notices, sender, stored: Some(stored) }).await.ok()?;
            confirmation.await.ok()
        };
        matches!(tokio::time::timeout(wait_limit, recorded).await, Ok(Some(())))
    }

    async fn tell(&self, notices: Vec<Notice>) {
        if !notices.is_empty() {
            // Fails only at shutdown; the attempts' wake times then bring another admin to them.
            let _ = self.0.inbox.send(Inbound::unawaited(notices)).await;
        }
    }

    /// Reports that triggers which were stored as sent will not be sent after all.
    pub fn withdraw(&self, keys: Vec<AttemptKey>) {
        let dispatcher = self.clone();
        let notices = keys.into_iter().map(|key| notice(key, Event::Withdrawn)).collect();
        self.spawn(async move { dispatcher.tell(notices).await });
    }

    fn send_queue(&self, address: &str) -> Arc<SendQueue> {
        let mut send_queues = self.0.send_queues.lock();
        match send_queues.get(address) {
            Some(send_queue) => send_queue.clone(),
            None => send_queues.entry(address.to_owned()).or_default().clone(),
        }
    }

    /// Frees what is kept for executors that have gone and that nothing is being sent to.
    pub fn forget_queues(&self, still_listed: impl Fn(&str) -> bool) {
        self.0.send_queues.lock().retain(|address, send_queue| {
            Arc::strong_count(send_queue) > 1 || still_listed(address)
        });
    }
}

fn notice(key: AttemptKey, event: Event) -> Notice {
    Notice { attempt_id: key.log_id, sent_at: Some(key.log_date_time), event, left_at: None }
}
