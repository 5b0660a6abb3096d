//! The CPU time of a call through our pool, and through hyper-util's client. Needs Linux.

use std::error::Error;
use std::time::Duration;

use axum::routing::post;
use belfry_common::client::{Client, Peer};
use belfry_common::tls::Authorities;
use belfry_common::{address, wire};
use http_body_util::{BodyExt, Full};
use hyper::Request;
use hyper::body::Bytes;
use hyper_util::client::legacy;
use hyper_util::rt::TokioExecutor;
use tokio::task::JoinSet;

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const ROUNDS: usize = 7;
const CALLS_AT_ONCE: u32 = 128;
const CALLS_EACH: u32 = 500;
const TIMEOUT: Duration = Duration::from_secs(10);

/// This thread makes all the calls, and the server has another.
fn cpu_time() -> Result<Duration> {
    let counters = std::fs::read_to_string("/proc/thread-self/schedstat")?;
    Ok(Duration::from_nanos(counters.split(' ').next().unwrap_or_default().parse()?))
}

async fn per_call<F>(call: impl Fn() -> F + Clone + Send + 'static) -> Result<Duration>
where
    F: Future<Output = Result> + Send,
{
    let (start, mut callers) = (cpu_time()?, JoinSet::<Result>::new());
    for _ in 0..CALLS_AT_ONCE {
        let call = call.clone();
        callers.spawn(async move {
            for _ in 0..CALLS_EACH {
                call().await?;
            }
            Ok(())
        });
    }
    callers.join_all().await.into_iter().collect::<Result>()?;
    Ok((cpu_time()? - start) / (CALLS_AT_ONCE * CALLS_EACH))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result {
    let server =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let server = Box::leak(Box::new(server));
    let listener = server.spawn(tokio::net::TcpListener::bind("127.0.0.1:0")).await??;
    let base: &str = format!("http://{}", listener.local_addr()?).leak();
    let routes = axum::Router::new().route("/run", post(async |_: Bytes| "200"));
    server.spawn(axum::serve(listener, routes).into_future());

    let client = Client::new(&Authorities::default())?;
    let ours = move || {
        let client = client.clone();
        let peer = Peer { address: base, app: "app", token: "token" };
        async move { Ok(client.post::<u16>(peer, "/run", vec![0; 400], TIMEOUT).await.map(drop)?) }
    };
    let mut connector = legacy::connect::HttpConnector::new();
    connector.set_nodelay(true);
    let client = legacy::Client::builder(TokioExecutor::new()).build(connector);
    let theirs = move || {
        let client = client.clone();
        let exchange = async move {
            let request = Request::post(address::join(base, "/run"))
                .header("content-type", "application/json;charset=UTF-8")
                .header("user-agent", "belfry")
                .header(wire::TOKEN_HEADER, "token")
                .header(wire::APP_HEADER, "app")
                .body(Full::<Bytes>::from(vec![0; 400]))?;
            let reply = client.request(request).await?.collect().await?.to_bytes();
            Ok(serde_json::from_slice::<u16>(&reply).map(drop)?)
        };
        async { tokio::time::timeout(TIMEOUT, exchange).await? }
    };

    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        times[0].push(per_call(ours.clone()).await?);
        times[1].push(per_call(theirs.clone()).await?);
    }
    for (name, mut times) in ["our pool", "hyper-util"].into_iter().zip(times) {
        times.sort();
        println!("{name}: median {:?} of {times:?}", times[ROUNDS / 2]);
    }
    Ok(())
}
