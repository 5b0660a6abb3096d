//! All calls to executors, in all dialects. Nothing here touches the database:
//! what the executors answer becomes [`Notice`]s in the admin's inbox.

mod call;
mod lane;
mod logs;
mod probe;
mod send;
mod trigger;

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use belfry_common::client::{Client, Peer};
use belfry_common::native::AttemptKey;
use belfry_common::tls::Authorities;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::TaskTracker;

pub use lane::{Order, Slot};
pub use logs::LogText;
pub use probe::{Search, Watched};
pub use trigger::{attempt_key, trigger};

use crate::clock::Clock;
use crate::directory::Directory;
use crate::hashing::QuickMap;
use crate::model::attempt::{Delivery, Event, Notice};
use crate::model::group::{Executor, Group};
use crate::model::{GroupId, Millis};
use lane::Lane;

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

/// An executor as it is called. Built only from a group's own list, or from a
/// delivery to that list, so a token never goes to an address from a request.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Target(Arc<Callee>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Callee {
    address: String,
    app: String,
    token: String,
    /// To try if that is refused.
    other_token: Option<String>,
    /// `None` for a stock executor.
    journal: Option<String>,
}

impl Deref for Target {
    type Target = Callee;

    fn deref(&self) -> &Callee {
        &self.0
    }
}

impl Target {
    pub fn of_executor(group: &Group, executor: &Executor, shared_token: Option<&str>) -> Self {
        Self(Arc::new(Callee {
            address: executor.address.clone(),
            app: group.app.clone(),
            token: shared_token
                .filter(|_| executor.shared_token)
                .unwrap_or_else(|| group.token_numbered(executor.token_number))
                .to_owned(),
            other_token: group.other_token(executor).map(str::to_owned),
            journal: executor.native.as_ref().map(|native| native.journal.clone()),
        }))
    }

    /// The executor that holds a delivery. A native one is followed to a new address by its journal.
    pub fn of_delivery(group: &Group, delivery: &Delivery, shared_token: Option<&str>) -> Self {
        let has_journal = |executor: &&Executor| {
            executor.native.as_ref().is_some_and(|n| Some(&n.journal) == delivery.journal.as_ref())
        };
        let in_place = group.executor(&delivery.executor);
        let departed = Executor {
            address: delivery.executor.clone(),
            shared_token: delivery.shared_token,
            token_number: delivery.token_number,
            ..Executor::default()
        };
        let executor = in_place
            .filter(has_journal)
            .or_else(|| group.executors.iter().find(has_journal))
            .or(in_place)
            .unwrap_or(&departed);
        let mut target = Self::of_executor(group, executor, shared_token);
        Arc::make_mut(&mut target.0).journal.clone_from(&delivery.journal);
        target
    }

    /// As [`Self::of_delivery`], and then any other executor with its journal: one that has crashed
    /// stays listed for a while after it is back at another address.
    pub fn all_of_delivery(
        group: &Group,
        delivery: &Delivery,
        shared_token: Option<&str>,
    ) -> Vec<Self> {
        let first = Self::of_delivery(group, delivery, shared_token);
        let all = group.executors.iter().map(|one| Self::of_executor(group, one, shared_token));
        let others: Vec<_> = all
            .filter(|other| {
                other.journal.is_some() && other.journal == first.journal && *other != first
            })
            .collect();
        [vec![first], others].concat()
    }

    /// For finding out which token it has.
    pub fn with_one_token(mut self) -> Self {
        Arc::make_mut(&mut self.0).other_token = None;
        self
    }

    fn peer(&self) -> Peer<'_> {
        Peer { address: &self.address, app: &self.app, token: &self.token }
    }
}

#[derive(Clone)]
pub struct Link(Arc<Shared>);

struct Shared {
    client: Client,
    clock: Arc<dyn Clock>,
    inbox: mpsc::Sender<Inbound>,
    lanes: Mutex<QuickMap<String, Arc<Lane>>>,
    crowd_moved_at: Mutex<Option<Instant>>,
    tasks: TaskTracker,
    /// How many tasks were ever started.
    calls: AtomicU64,
}

impl Link {
    pub fn new(
        inbox: mpsc::Sender<Inbound>,
        authorities: &Authorities,
        clock: Arc<dyn Clock>,
    ) -> std::io::Result<Self> {
        let tasks = TaskTracker::new();
        // Closed from the start, so that `wait` returns whenever no call is under way.
        tasks.close();
        Ok(Self(Arc::new(Shared {
            client: Client::new(authorities)?,
            clock,
            inbox,
            lanes: Mutex::default(),
            crowd_moved_at: Mutex::default(),
            tasks,
            calls: AtomicU64::new(0),
        })))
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
    /// takes longer than `patience`, though they may still be stored later.
    pub async fn record(
        &self,
        notices: Vec<Notice>,
        sender: Option<Sender>,
        patience: Duration,
    ) -> bool {
        let (stored, confirmation) = oneshot::channel();
        let recorded = async {
            self.0.inbox.send(Inbound { notices, sender, stored: Some(stored) }).await.ok()?;
            confirmation.await.ok()
        };
        matches!(tokio::time::timeout(patience, recorded).await, Ok(Some(())))
    }

    async fn tell(&self, notices: Vec<Notice>) {
        if !notices.is_empty() {
            // Fails only at shutdown; the attempts' wake times then bring another admin to them.
            let _ = self.0.inbox.send(Inbound::unawaited(notices)).await;
        }
    }

    /// Reports that triggers which were stored as sent will not be sent after all.
    pub fn withdraw(&self, keys: Vec<AttemptKey>) {
        let link = self.clone();
        let notices = keys.into_iter().map(|key| notice(key, Event::Withdrawn)).collect();
        self.spawn(async move { link.tell(notices).await });
    }

    fn lane(&self, address: &str) -> Arc<Lane> {
        let mut lanes = self.0.lanes.lock();
        match lanes.get(address) {
            Some(lane) => lane.clone(),
            None => lanes.entry(address.to_owned()).or_default().clone(),
        }
    }

    /// Frees what is kept for executors that have gone and that nothing is being sent to.
    pub fn forget_lanes(&self, still_listed: impl Fn(&str) -> bool) {
        self.0
            .lanes
            .lock()
            .retain(|address, lane| Arc::strong_count(lane) > 1 || still_listed(address));
    }
}

fn notice(key: AttemptKey, event: Event) -> Notice {
    Notice { attempt_id: key.log_id, sent_at: Some(key.log_date_time), event, left_at: None }
}
