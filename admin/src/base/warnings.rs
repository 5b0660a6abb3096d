//! What is amiss with an admin, but does not stop its work.

use parking_lot::Mutex;

use crate::texts::Text;

#[derive(Default)]
pub struct Warnings(Mutex<Vec<Text>>);

impl Warnings {
    pub fn all(&self) -> Vec<Text> {
        self.0.lock().clone()
    }

    /// Those that are new are logged.
    pub fn set(&self, warnings: Vec<Text>) {
        let before = std::mem::replace(&mut *self.0.lock(), warnings.clone());
        for new in warnings.iter().filter(|new| !before.contains(new)) {
            tracing::warn!("{}", new.english());
        }
    }
}
