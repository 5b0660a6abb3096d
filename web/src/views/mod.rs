//! One struct for each page or fragment. Paths in them leave out the frame's `base`.

pub mod access;
pub mod alarms;
pub mod calendars;
pub mod flows;
pub mod groups;
pub mod history;
pub mod holds;
pub mod jobs;
pub mod planning;
pub mod pools;
pub mod revisions;
pub mod runs;
pub mod starts;

use askama::Template;

use crate::widgets::Fact;
use crate::{Form, Frame};

#[derive(Template)]
#[template(path = "sign_in.html")]
pub struct SignIn<'a> {
    pub f: &'a Frame,
    pub form: Form,
    pub refusal: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "problem.html")]
pub struct ProblemPage<'a> {
    pub f: &'a Frame,
    pub status: u16,
    pub title: &'static str,
    pub cause: String,
    pub advice: &'static str,
    /// Of the form that met the problem, so that it is not lost.
    pub typed: Vec<Fact>,
}

/// Asks before a form is acted on, and sends it on if the answer is yes.
#[derive(Template)]
#[template(path = "question.html")]
pub struct Question<'a> {
    pub f: &'a Frame,
    pub title: String,
    pub lines: Vec<String>,
    pub typed: Vec<Fact>,
    pub path: String,
    pub fields: Vec<(String, String)>,
    /// The fields that must be typed again.
    pub passwords: Vec<String>,
    pub action: String,
    pub is_destructive: bool,
    pub back: String,
}

/// For a form that was acted on in a session that has since ended.
#[derive(Template)]
#[template(path = "sent_before.html")]
pub struct SentBefore<'a> {
    pub f: &'a Frame,
}
