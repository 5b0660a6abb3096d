//! The routes of executors that open no port.

use axum::Json;
use axum::extract::{Request, State};
use belfry_common::outbound::{Answer, Call};
use belfry_common::wire::{self, Reply};

use super::{App, Incoming, reply, reply_with, text};
use crate::executors::outbound;

pub async fn poll(State(node): App, request: Request) -> Json<Reply<Vec<Call>>> {
    reply_with(async {
        let incoming = Incoming::read(&node, request).await?;
        outbound::poll(&node, text(&incoming.headers, wire::TOKEN_HEADER), &incoming.parse()?)
            .await
            .map(Some)
    })
    .await
}

pub async fn answer(State(node): App, request: Request) -> Json<Reply> {
    reply(async {
        let Answer { id, reply } = Incoming::read(&node, request).await?.parse()?;
        node.mailboxes.answer(&id, reply);
        Ok(())
    })
    .await
}
