//! What an alarm says, before a channel gives it a form.

/// Every text here may hold users' words, and a channel must keep it text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Message {
    /// The same for every try, so that a receiver can tell a repeat. Letters, digits and `-`.
    pub id: String,
    /// Shared by the messages about one incident, and formed like `id`.
    pub thread: Option<String>,
    pub is_good_news: bool,
    pub title: String,
    /// Labels with their values, the most important first.
    pub facts: Vec<(String, String)>,
    /// A label, and the jobs or incidents that the message sums up.
    pub list: Option<(String, Vec<String>)>,
    /// A label, and the last lines of a log.
    pub log: Option<(String, String)>,
    /// A label, and an address in the console.
    pub link: (String, String),
    /// The same for programs: an object, which the generic webhook sends.
    pub data: serde_json::Value,
}
