//! Puts the client's address in place of a trusted proxy's.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use crate::node::Node;

/// Puts the client in the place of the peer, for all that follows.
pub async fn find_client(State(node): State<Arc<Node>>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    if let Some(ConnectInfo(peer)) = parts.extensions.get_mut::<ConnectInfo<SocketAddr>>() {
        peer.set_ip(node.settings.trusted_proxies.client(peer.ip(), &parts.headers));
    }
    next.run(Request::from_parts(parts, body)).await
}
