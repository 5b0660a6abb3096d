//! Serving HTTP so that connections which send nothing cannot keep out those that do.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ConnectInfo;
use futures_util::future::BoxFuture;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tower_service::Service;

use crate::open_files;
use crate::tls::TlsAcceptor;

/// For the TLS handshake and the head of the first request.
const FIRST_REQUEST: Duration = Duration::from_secs(10);
/// For the head of each further one. Longer than clients and proxies keep an idle connection, as
/// a request that meets a closing one is in doubt.
const NEXT_REQUEST: Duration = Duration::from_secs(120);
/// A client that means to send has had the time to begin.
const NEW_CONNECTION: Duration = Duration::from_millis(100);
const PAUSE: Duration = Duration::from_millis(50);

/// Ends after `stop`, once the requests under way are answered. At the limit of connections, a
/// new one takes the place of an idle one.
pub fn serve(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    routes: Router,
    stop: CancellationToken,
) -> BoxFuture<'static, ()> {
    // Boxed here, so that hyper is compiled once and with this crate's optimisation.
    Box::pin(accept(listener, tls, routes, stop))
}

async fn accept(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    routes: Router,
    stop: CancellationToken,
) {
    let (limit, mut tasks) = (open_files::for_incoming(), JoinSet::new());
    let mut connections: Vec<Arc<Connection>> = Vec::new();
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        let Ok((stream, peer)) = accepted else {
            sleep(PAUSE).await;
            continue;
        };
        while tasks.try_join_next().is_some() {}
        if connections.len() > 2 * tasks.len() || tasks.len() >= limit {
            connections.retain(|connection| Arc::strong_count(connection) > 1);
        }
        while tasks.len() >= limit && !stop.is_cancelled() {
            close_most_idle(&connections);
            let _still_full = timeout(PAUSE, tasks.join_next()).await;
        }
        let connection = Arc::new(Connection::new(peer));
        connections.push(connection.clone());
        tasks.spawn(connection.run(stream, tls.clone(), routes.clone(), stop.clone()));
    }
    drop(listener);
    while tasks.join_next().await.is_some() {}
}

/// One that has never asked for anything goes first.
fn close_most_idle(connections: &[Arc<Connection>]) {
    let rank = |connection: &Connection| {
        let Activity { is_busy, has_asked, since } = *connection.activity.lock();
        let is_silent = !has_asked && since.elapsed() > NEW_CONNECTION;
        (!is_busy && (has_asked || is_silent) && !connection.close.is_cancelled())
            .then_some((!is_silent, since))
    };
    let idle = connections.iter().filter_map(|connection| Some((rank(connection)?, connection)));
    if let Some((_, connection)) = idle.min_by_key(|(rank, _)| *rank) {
        connection.close.cancel();
    }
}

struct Connection {
    peer: SocketAddr,
    activity: Mutex<Activity>,
    close: CancellationToken,
}

#[derive(Clone, Copy)]
struct Activity {
    is_busy: bool,
    has_asked: bool,
    since: Instant,
}

impl Connection {
    fn new(peer: SocketAddr) -> Self {
        let activity = Activity { is_busy: false, has_asked: false, since: Instant::now() };
        Self { peer, activity: Mutex::new(activity), close: CancellationToken::new() }
    }

    fn note_request(&self, is_busy: bool) {
        *self.activity.lock() = Activity { is_busy, has_asked: true, since: Instant::now() };
    }

    async fn run(
        self: Arc<Self>,
        stream: TcpStream,
        tls: Option<TlsAcceptor>,
        routes: Router,
        stop: CancellationToken,
    ) {
        let _only_slower = stream.set_nodelay(true);
        let serving = async {
            match tls {
                None => self.answer(stream, routes, &stop).await,
                Some(tls) => {
                    if let Some(Ok(stream)) = stop.run_until_cancelled(tls.accept(stream)).await {
                        Box::pin(self.answer(stream, routes, &stop)).await;
                    }
                }
            }
        };
        let silence = async {
            sleep(FIRST_REQUEST).await;
            if self.activity.lock().has_asked {
                std::future::pending().await
            }
        };
        let closed = async {
            self.close.cancelled().await;
            // A request may have come just then.
            while self.activity.lock().is_busy {
                sleep(PAUSE).await;
            }
        };
        tokio::select! {
            biased;
            () = serving => {}
            () = silence => {}
            () = closed => {}
        }
    }

    async fn answer(
        self: &Arc<Self>,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        routes: Router,
        stop: &CancellationToken,
    ) {
        let this = self.clone();
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(this.peer));
            this.note_request(true);
            let (this, response) = (this.clone(), routes.clone().call(request));
            async move { response.await.inspect(|_| this.note_request(false)) }
        });
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(NEXT_REQUEST);
        let mut serving = pin!(builder.serve_connection(TokioIo::new(stream), service));
        if stop.run_until_cancelled(serving.as_mut()).await.is_none() {
            serving.as_mut().graceful_shutdown();
            let _client_may_have_left = serving.await;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::time;

    use super::*;

    const HALF_A_HEAD: &str = "GET / HTTP/1.1\r\nHost: belfry\r\n";

    /// Sends `text`, lets `deadline` pass, and returns all that came before the connection's end.
    async fn received_until_closed(text: &str, deadline: Duration) -> io::Result<String> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?;
        tokio::spawn(serve(listener, None, Router::new(), CancellationToken::new()));
        let mut stalled = TcpStream::connect(address).await?;
        stalled.write_all(text.as_bytes()).await?;
        // Once a later connection has its answer, the first one's deadline is set.
        let mut later = TcpStream::connect(address).await?;
        later.write_all(format!("{HALF_A_HEAD}\r\n").as_bytes()).await?;
        later.read_u8().await?;

        time::pause();
        time::advance(deadline).await;
        // Paused time would leap ahead while the socket is waited for.
        time::resume();
        let mut received = String::new();
        timeout(NEXT_REQUEST / 2, stalled.read_to_string(&mut received)).await??;
        Ok(received)
    }

    #[tokio::test]
    async fn a_connection_that_sends_half_a_head_is_closed() {
        assert_eq!(received_until_closed(HALF_A_HEAD, FIRST_REQUEST).await.unwrap(), "");
    }

    #[tokio::test]
    async fn so_is_one_that_does_it_after_a_whole_request() {
        let text = format!("{HALF_A_HEAD}\r\n{HALF_A_HEAD}");
        let received = received_until_closed(&text, NEXT_REQUEST).await.unwrap();
        assert_eq!(received.matches("HTTP/1.1 404").count(), 1, "{received}");
    }
}
