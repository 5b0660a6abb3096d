//! Templates, messages and assets of Belfry's console. Internal: the only stable Rust API is
//! `belfry-executor`'s.
//!
//! A view is plain data, which the admin fills in and renders. Templates escape all of it.

mod actors;
pub mod assets;
pub mod chart;
mod form;
mod frame;
mod labels;
mod locale;
mod messages;
pub mod views;
pub mod widgets;

pub use askama::Template;
pub use form::{FieldError, Form};
pub use frame::{Frame, Session, Theme};
pub use locale::Locale;
pub use messages::Messages;
