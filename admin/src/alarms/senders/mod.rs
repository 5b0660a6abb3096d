//! One file for each kind of channel, and what they share.

mod dingtalk;
mod exchange;
mod failure;
mod lark;
mod layout;
pub mod mail;
pub mod message;
pub mod post;

mod secrets;
mod signature;
mod slack;
pub mod webhook;
mod wecom;
pub mod wording;

pub use self::failure::Failure;
