//! Keeps due times right when time zone rules change, and warns when admins differ.

pub mod duty;
mod store;
