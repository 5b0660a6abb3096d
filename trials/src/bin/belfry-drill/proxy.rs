//! Stands in front of one admin or executor, and drops or delays what passes.
//!
//! It needs no HTTP parser: the two sides take turns, so a message begins where the turn changes.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::daemon::Port;

/// Well past the 5 s after which a caller gives up and sends again.
const LONGEST_DELAY: Duration = Duration::from_secs(10);
/// How long a request whose sender has left is given to take effect.
const LINGER: Duration = Duration::from_secs(2);
const BUFFER_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Leg {
    Request,
    Reply,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Harm {
    /// Half are dropped. Mostly the connection is cut; otherwise the caller is left waiting.
    Drop(Leg),
    /// Half are held back, at most until the fault ends. A request arrives even if its sender left.
    Delay(Leg),
    /// No request arrives, and each caller is left waiting.
    Swallow,
}

enum Fate {
    Pass,
    Cut,
    Hang,
    Delay(Duration),
}

/// What the network does to the calls to one process.
pub struct Network {
    harm: watch::Sender<Option<Harm>>,
    dice: Mutex<StdRng>,
    harmed: AtomicUsize,
}

impl Network {
    pub async fn suffer(&self, harm: Harm, hold: Duration) {
        self.harm.send_replace(Some(harm));
        sleep(hold).await;
        self.harm.send_replace(None);
    }

    /// How many messages were dropped or delayed.
    pub fn harmed(&self) -> usize {
        self.harmed.load(Ordering::Relaxed)
    }

    fn fate(&self, harm: Option<Harm>, leg: Leg) -> Fate {
        let mut dice = self.dice.lock();
        let fate = match harm {
            Some(Harm::Swallow) if leg == Leg::Request => Fate::Hang,
            Some(Harm::Drop(hit)) if hit == leg && dice.random() => {
                if dice.random_ratio(1, 4) {
                    Fate::Hang
                } else {
                    Fate::Cut
                }
            }
            Some(Harm::Delay(hit)) if hit == leg && dice.random() => {
                Fate::Delay(LONGEST_DELAY.mul_f64(dice.random()))
            }
            _ => return Fate::Pass,
        };
        self.harmed.fetch_add(1, Ordering::Relaxed);
        fate
    }

    async fn relay(self: Arc<Self>, mut caller: TcpStream, server: SocketAddr) -> io::Result<()> {
        let mut server = TcpStream::connect(server).await?;
        caller.set_nodelay(true)?;
        server.set_nodelay(true)?;
        let (mut request, mut reply) = (vec![0; BUFFER_BYTES], vec![0; BUFFER_BYTES]);
        let mut turn = Leg::Reply;
        loop {
            let (leg, length) = tokio::select! {
                length = caller.read(&mut request) => (Leg::Request, length.unwrap_or(0)),
                length = server.read(&mut reply) => (Leg::Reply, length?),
            };
            if length == 0 {
                if (turn, leg) == (Leg::Request, Leg::Request) {
                    let _nobody_hears = timeout(LINGER, server.read(&mut reply)).await;
                }
                return Ok(());
            }
            if std::mem::replace(&mut turn, leg) != leg {
                let mut harm = self.harm.subscribe();
                let present = *harm.borrow_and_update();
                match self.fate(present, leg) {
                    Fate::Pass => {}
                    Fate::Cut => return Ok(()),
                    Fate::Hang => return io::copy(&mut caller, &mut io::sink()).await.map(drop),
                    Fate::Delay(delay) => drop(timeout(delay, harm.changed()).await),
                }
            }
            match leg {
                Leg::Request => server.write_all(&request[..length]).await?,
                Leg::Reply => caller.write_all(&reply[..length]).await?,
            }
        }
    }
}

pub struct Proxy {
    pub front: Port,
    pub back: Port,
    pub network: Arc<Network>,
    listening: JoinSet<()>,
    ways_out: JoinSet<()>,
}

impl Proxy {
    pub fn new(seed: u64) -> Result<Self> {
        let network = Arc::new(Network {
            harm: watch::Sender::new(None),
            dice: Mutex::new(StdRng::seed_from_u64(seed)),
            harmed: AtomicUsize::new(0),
        });
        let (front, back) = (Port::reserve()?, Port::reserve()?);
        Ok(Self { front, back, network, listening: JoinSet::new(), ways_out: JoinSet::new() })
    }

    pub async fn open(&mut self) -> Result<()> {
        let listener = TcpListener::bind(self.front.address).await?;
        let (network, server) = (self.network.clone(), self.back.address);
        self.listening.spawn(async move {
            while let Ok((caller, _)) = listener.accept().await {
                tokio::spawn(network.clone().relay(caller, server));
            }
        });
        Ok(())
    }

    /// For an outbound executor, whose calls travel on its own connections: a URL that leads to
    /// each of these servers in turn, as a load balancer does, and that suffers this network's harm.
    pub async fn way_out(&mut self, servers: Vec<SocketAddr>) -> Result<String> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let (url, network) = (format!("http://{}/", listener.local_addr()?), self.network.clone());
        self.ways_out.spawn(async move {
            for server in servers.into_iter().cycle() {
                let Ok((caller, _)) = listener.accept().await else { return };
                tokio::spawn(network.clone().relay(caller, server));
            }
        });
        Ok(url)
    }

    /// Refuses connections, as the dead process behind it would.
    pub async fn close(&mut self) {
        self.listening.shutdown().await;
    }
}
