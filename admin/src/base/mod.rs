//! What everything else builds on: ids, time, and the cleaning of input.

pub mod clock;
pub mod cookies;
pub mod duty_health;
pub mod hashing;
pub mod input;
pub mod moment;
pub mod proxies;
mod secret;
pub mod time;
pub mod version;
pub mod warnings;
pub mod window;
pub mod words;
pub mod zones;

pub use self::input::Invalid;
pub use self::time::Millis;

pub use self::secret::Secret;

pub type UserId = i64;
pub type GroupId = i64;
/// Fits in 32 bits, which is all that stock executors read.
pub type JobId = i64;
pub type RunId = i64;
pub type IncidentId = i64;
pub type ChannelId = i64;
pub type BackfillId = i64;
/// Drawn from the same counter as run ids. A run's first attempt shares the run's id.
pub type AttemptId = i64;

/// For serde: keeps a field at its default out of the stored form.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// For serde: a field that was left blank in a file has its default.
pub(crate) fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de> + Default,
{
    serde::Deserialize::deserialize(deserializer).map(Option::unwrap_or_default)
}
