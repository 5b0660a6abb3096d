//! The routes by which native executors send their logs.

use axum::Json;
use axum::extract::{Request, State};
use belfry_common::logs::{MAX_UPLOAD_ITEMS, Receipt};
use belfry_common::wire::Reply;

use super::{App, Incoming, reply, reply_with};
use crate::logs::intake;

/// An object counts as ten values, and its fields as one each.
const MAX_UPLOAD_VALUES: usize = 20 * MAX_UPLOAD_ITEMS;

pub async fn upload(State(node): App, request: Request) -> Json<Reply<Receipt>> {
    reply_with(async {
        let incoming = Incoming::read(&node, request).await?;
        let upload = incoming.parse_up_to(MAX_UPLOAD_VALUES)?;
        drop(incoming.body);
        intake::upload(&node, incoming.sender.as_ref(), upload).await.map(Some)
    })
    .await
}

pub async fn tails(State(node): App, request: Request) -> Json<Reply> {
    reply(async {
        let incoming = Incoming::read(&node, request).await?;
        intake::tails(&node, incoming.sender.as_ref(), incoming.parse()?).await
    })
    .await
}
