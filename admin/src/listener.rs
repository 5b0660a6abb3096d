//! Serving routes on the admin's port, with or without TLS.

use std::net::SocketAddr;

use axum::Router;
use axum::serve::ListenerExt;
use belfry_common::tls::TlsAcceptor;
use tls_listener::TlsListener;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

/// Ends after `stop`, once the requests under way are answered.
pub async fn serve(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    routes: Router,
    stop: CancellationToken,
) -> std::io::Result<()> {
    let service = routes.into_make_service_with_connect_info::<SocketAddr>();
    let stop = stop.cancelled_owned();
    if let Some(acceptor) = tls {
        let listener = TlsListener::new(acceptor, listener)
            .tap_io(|tls| drop(tls.get_ref().0.set_nodelay(true)));
        axum::serve(listener, service).with_graceful_shutdown(stop).await
    } else {
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, service).with_graceful_shutdown(stop).await
    }
}
