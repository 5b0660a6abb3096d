//! The SQL of users, sessions and API tokens.

mod tokens;
mod users;
pub use self::tokens::ApiToken;
pub use self::users::User;
