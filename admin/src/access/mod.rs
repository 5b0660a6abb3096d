//! Who may do what: users, sessions, API tokens and roles. Every service checks an [`Actor`].

pub mod accounts;
mod actor;
pub mod automation;
pub mod passwords;
pub mod rights;
mod store;
pub mod throttle;
pub mod tokens;
pub mod users;
pub use self::actor::Actor;
pub use self::store::{ApiToken, User};
