//! The pages of jobs.

mod actions;
mod bulk;
mod bulk_edit;
mod diff;
mod editor;
mod form;
mod list;
mod page;
mod preview;
mod revisions;
mod script;
mod triggers;
mod webhook;
mod words;

pub use self::actions::trigger_form;

use axum::routing::{get, post};

use self::bulk::Action;
use super::Route;

pub fn routes() -> Vec<Route> {
    let many = |action| post(move |user, form| bulk::act(action, user, form));
    vec![
        ("/jobs", get(list::show_list)),
        ("/jobs/new", get(editor::blank).post(editor::create)),
        ("/jobs/schedule-preview", get(preview::show_preview)),
        ("/jobs/handlers", get(editor::handlers)),
        ("/jobs/bulk/run", many(Action::Run)),
        ("/jobs/bulk/pause", many(Action::Pause)),
        ("/jobs/bulk/resume", many(Action::Resume)),
        ("/jobs/bulk/edit", many(Action::Edit)),
        ("/jobs/bulk/spread", post(bulk::spread)),
        ("/jobs/bulk/clone", many(Action::Clone)),
        ("/jobs/bulk/delete", many(Action::Delete)),
        ("/jobs/{id}", get(page::show_job)),
        ("/jobs/{id}/edit", get(editor::open).post(editor::update)),
        ("/jobs/{id}/clone", get(editor::clone)),
        ("/jobs/{id}/script", get(script::open).post(script::save)),
        ("/jobs/{id}/revisions", get(revisions::list)),
        ("/jobs/{id}/revisions/{revision}", get(revisions::compare)),
        ("/jobs/{id}/revisions/{revision}/revert", post(revisions::revert)),
        ("/jobs/{id}/revisions/{revision}/roll-back-script", post(revisions::roll_back_script)),
        ("/jobs/{id}/trigger", get(actions::trigger_page).post(actions::trigger)),
        ("/jobs/matches", get(editor::matches)),
        ("/jobs/{id}/triggers", get(triggers::list)),
        ("/triggers/{id}/move", post(triggers::reschedule)),
        ("/triggers/{id}/cancel", post(triggers::cancel)),
        ("/jobs/{id}/webhook", get(webhook::page).post(webhook::set)),
        ("/jobs/{id}/webhook/rotate", post(webhook::rotate)),
        ("/jobs/{id}/webhook/delete", post(webhook::delete)),
        ("/jobs/{id}/pause", post(actions::set_enabled::<false>)),
        ("/jobs/{id}/resume", post(actions::set_enabled::<true>)),
        ("/jobs/{id}/kill", post(actions::kill)),
        ("/jobs/{id}/delete", post(actions::delete)),
    ]
}
