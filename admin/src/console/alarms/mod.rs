//! The pages of incidents and channels.

mod channel_editor;
mod channels;
pub mod incidents;

use axum::routing::{get, post};
use belfry_web::views::alarms::DeliveryRow;
use belfry_web::widgets::Badge;

use super::Route;
use super::present::Label;
use super::visit::User;
use crate::alarms::channels::DeliveryView;
use crate::alarms::outbox::DeliveryState;
use crate::alarms::senders::wording::headline;

pub fn routes() -> Vec<Route> {
    vec![
        ("/incidents", get(incidents::list)),
        ("/incidents/acknowledge", post(incidents::acknowledge_all)),
        ("/incidents/{id}", get(incidents::page)),
        ("/incidents/{id}/acknowledge", post(incidents::acknowledge)),
        ("/incidents/{id}/silence", post(incidents::silence)),
        ("/incidents/{id}/end-silence", post(incidents::end_silence)),
        ("/incidents/{id}/close", post(incidents::close)),
        ("/channels", get(channels::list)),
        ("/channels/new", get(channel_editor::blank).post(channel_editor::create)),
        ("/channels/{id}", get(channels::page)),
        ("/channels/{id}/edit", get(channel_editor::open).post(channel_editor::update)),
        ("/channels/{id}/test", post(channels::test)),
        ("/channels/{id}/delete", post(channels::delete)),
    ]
}

fn delivery_rows(user: &User, views: Vec<DeliveryView>) -> Vec<DeliveryRow> {
    let t = user.f.t;
    let row = |DeliveryView { delivery, channel }| {
        let gone = delivery.recipient.channel_id.map(|_| t.delivery_channel_gone().to_owned());
        let to: Vec<_> = channel.or(gone).into_iter().chain(delivery.recipient.address).collect();
        let tone = match delivery.state {
            DeliveryState::Sent | DeliveryState::Digested => "succeeded",
            DeliveryState::Waiting => "warn",
            DeliveryState::Superseded => "",
            DeliveryState::Dropped => "bad",
        };
        DeliveryRow {
            id: delivery.id,
            at: user.time(delivery.created_at),
            event: delivery.notice.event.label(t),
            incident: delivery
                .notice
                .incident
                .map(|incident| (incident.id, headline(&incident, t))),
            to: to.join(" · "),
            state: Badge { word: tone, label: delivery.state.label(t) },
            tries: delivery.tries,
            problem: user.say(delivery.problem.unwrap_or_default()),
        }
    };
    views.into_iter().map(row).collect()
}
