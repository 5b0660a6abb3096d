//! Who may do what: users, sessions, API tokens and roles. Every service checks an [`Actor`].

pub mod accounts;
mod actor;
pub mod automation;
pub mod passwords;
pub mod rights;
pub mod scope;
pub mod sign_on;
mod store;
pub mod throttle;
pub mod tokens;
pub mod users;
pub use self::actor::Actor;
pub use self::store::{ApiToken, User};
