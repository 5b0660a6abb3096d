//! All that speaks XXL-JOB's words: its console's routes, its database, and the import of that.

mod automation;
pub mod import;
pub mod source;
mod spelling;

pub use self::automation::router;
